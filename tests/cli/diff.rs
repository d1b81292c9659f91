use serde_json::json;

use crate::run::{Done, Folder, RULES, piped, robotest};
use crate::support::{Server, ok, reply};

fn diff(old: &str, new: &str, more: &[&str]) -> Done {
    piped(
        &[&["diff", &Folder::new().file("old.txt", old), "-"], more].concat(),
        new,
    )
}

#[test]
fn the_review() {
    let args = [
        "diff",
        "fixtures/shop.txt",
        "fixtures/shop-edited.txt",
        "--text",
        "--urls",
        "fixtures/lists/sitemap.xml",
    ];
    insta::assert_snapshot!("review", robotest(&args).exits(1).out);
}

#[test]
fn a_new_group_opens_what_the_wildcard_group_blocked() {
    let old = "User-agent: *\nDisallow: /checkout/\n";
    let found = diff(
        old,
        &format!("{old}User-agent: Googlebot\nAllow: /*.js"),
        &["--json"],
    )
    .exits(1)
    .json();
    let change = &found["changes"][0];
    assert_eq!(
        (&found["equivalent"], &change["path"]),
        (&json!(false), &json!("/checkout/"))
    );
    assert_eq!(
        (&change["old"]["rule"]["line"], &change["new"]),
        (&json!(2), &json!({"verdict": "allowed", "rule": null}))
    );
    let has = |name: &str| change["agents"].as_array().unwrap().contains(&json!(name));
    assert!(
        has("Googlebot")
            && has("Googlebot-Image")
            && has("Applebot")
            && !has("Bingbot")
            && !has("*")
    );
}

#[test]
fn order_comments_duplicates_and_sitemaps_are_no_change() {
    let old =
        "User-agent: a\nUser-agent: b\nDisallow: /x\nAllow: /x/y\nSitemap: https://a.example/1";
    let new = "Sitemap: https://a.example/2\nuser-agent: B # b\nallow: /x/y\ndisallow: /x\ndisallow: /x/z\n\
               User-agent: a\nDisallow: /x*\nDisallow: /x*\nAllow: /x/y";
    let found = diff(old, new, &["--json"]).exits(0).json();
    assert_eq!(found["equivalent"], true);
    assert_eq!(
        found["sitemaps"],
        json!({"added": ["https://a.example/2"], "removed": ["https://a.example/1"]})
    );
}

#[test]
fn a_name_that_only_the_files_know_is_covered() {
    let new = "User-agent: Wombat (reader)\nDisallow: /";
    assert_eq!(
        diff("", new, &["--json"]).exits(1).json()["changes"][0]["agents"],
        json!(["Wombat (reader)"])
    );
    piped(&["/", "-a", "Wombat (reader)", "-f", "-"], new).exits(1);
    diff("", new, &["-a", "@all"]).exits(0);
}

#[test]
fn a_gate_never_passes_on_a_guess() {
    let live = |response, new| piped(&["diff", &Server::robots(response).url, "-", "--json"], new);
    live(ok(RULES), RULES).exits(0);
    live(reply(404, &[], RULES), "").exits(0);
    live(reply(404, &[], RULES), RULES).exits(1);
    for response in [reply(403, &[], ""), reply(503, &[], ""), ok("<html>")] {
        assert_eq!(
            live(response, "").exits(3).says("/robots.txt").json()["equivalent"],
            json!(null)
        );
    }
    diff(RULES, RULES, &["-a", "Goglebot"]).refuses("Did you mean Googlebot");
    diff(RULES, RULES, &["-a", "search"]).refuses("Did you mean @search");
    diff(RULES, RULES, &["-a", "Bingbot Googlebot"]).refuses("unknown-crawler");
    assert!(
        !diff("", "Sitemap: https://jo:hunter2@a.example/s", &[])
            .prints("***@a.example")
            .out
            .contains("hunter2")
    );
    robotest(&["diff", "-", "-"]).refuses("only once");
    robotest(&["diff", "missing.txt", "-"]).refuses("there is no file missing.txt");
}

#[test]
fn real_urls_that_flip_are_counted_and_listed() {
    let folder = Folder::new();
    let list = folder.file("list.txt", "/vault/a\n/b\nN/A\n");
    let found = diff("", RULES, &["--urls", &list, "-a", "x", "--json"])
        .exits(2)
        .says("line 3")
        .json();
    assert_eq!(
        [&found["urls"]["checked"], &found["urls"]["flipped"]],
        [2, 1]
    );
    assert_eq!(found["urls"]["flips"][0]["url"], "/vault/a");
    diff("", "", &["--urls", &folder.file("empty.txt", "")])
        .exits(2)
        .says("no URL");
}

fn compared(old: &str, new: &str, more: &[&str]) -> crate::run::Done {
    crate::run::piped(
        &[
            &["diff", &crate::run::Folder::new().file("old.txt", old), "-"],
            more,
        ]
        .concat(),
        new,
    )
}

#[test]
fn the_gravest_headline_comes_first_and_a_closed_site_takes_two_lines() {
    let rules = "User-agent: *\nDisallow: /a\nDisallow: /b\nAllow: /b/c\n";
    let view = compared(
        rules,
        &format!("{rules}User-agent: GPTBot\nDisallow: /"),
        &[],
    )
    .exits(1)
    .out;
    assert!(
        view.starts_with("GPTBot is now blocked from the whole site\n  by line 6, Disallow: /\n\n")
            && view.lines().count() <= 8,
        "{view}"
    );
    let view = compared(
        rules,
        "User-agent: GPTBot\nAllow: /\nUser-agent: *\nDisallow: /",
        &[],
    )
    .prints("GPTBot is now allowed everywhere")
    .out;
    assert!(
        view.starts_with("All crawlers but GPTBot are now blocked from the whole site")
            && !view.contains('✓'),
        "{view}"
    );
}

#[test]
fn what_is_folded_is_counted() {
    let many: String = (0..40).map(|n| format!("Disallow: /p{n}/\n")).collect();
    let diff = |more: &[&str]| compared("", &format!("User-agent: *\n{many}"), more).exits(1);
    diff(&[])
        .prints("have 40 changes")
        .prints("and 32 more newly blocked");
    assert_eq!(diff(&["--all"]).out.matches("newly blocked").count(), 40);
}

#[test]
fn records_are_listed_and_leave_the_exit_code_alone() {
    let diff = |more| {
        compared(
            "User-agent: a\nCrawl-delay: 5\nAllow: /",
            "User-agent: a\nCrawl-delay: 9\nAllow: /",
            more,
        )
        .exits(0)
    };
    diff(&[])
        .prints("Crawl-delay is now 9, and was 5, for a")
        .prints("but there are changes to Crawl-delay");
    assert_eq!(
        diff(&["--json"]).json()["records"],
        serde_json::json!([{"key": "Crawl-delay", "agents": ["a"], "old": "5", "new": "9"}])
    );
}

#[test]
fn text_from_a_file_stays_text_in_markdown() {
    let view = compared(
        "",
        "User-agent: <b>@me\nDisallow: /`[x](y)``<img>",
        &["--format", "markdown", "--text"],
    )
    .exits(1);
    view.prints("**`<b>@me` has 1 change**")
        .prints("``` Disallow: /`[x](y)``<img> ```")
        .prints("\n```diff\n");
}

#[test]
fn a_migration_is_ranked_by_rule_and_has_a_row_for_each_flip() {
    let folder = crate::run::Folder::new();
    let lists = [
        folder.file("a.csv", "URL,Clicks\n/a/1,5\n/b/1,6\n/c,7"),
        folder.file("b.csv", "URL,Clicks\n/b/2,8"),
    ];
    let diff = |format| {
        let flags = [
            "-a", "x,y", "--urls", &lists[0], "--urls", &lists[1], "--format", format,
        ];
        compared(
            "User-agent: *\nDisallow: /a",
            "User-agent: *\nDisallow: /b",
            &flags,
        )
        .exits(1)
    };
    diff("text").prints("3 of 4 URLs would get another verdict\n  ✗ newly blocked    2  by line 2, Disallow: /b\n      /b/1\n      /b/2\n");
    let csv = diff("csv").out;
    assert!(csv.starts_with("URL,Clicks,agent,old_verdict,old_line,old_rule,new_verdict,new_line,new_rule\n/a/1,5,x,blocked,2,Disallow: /a,allowed,,\n"), "{csv}");
    assert_eq!(csv.lines().count(), 7);
}

#[test]
fn the_delay_that_counts_is_the_first_number() {
    let [old, new] = [5, 60].map(|seconds| {
        format!(
            "User-agent: a\nCrawl-delay: soon\nCrawl-delay: {seconds}\nCrawl-delay: 1\nAllow: /"
        )
    });
    diff(&old, &new, &[]).prints("Crawl-delay is now 60, and was 5");
}

#[test]
fn urls_are_held_to_hundreds_of_crawlers_that_share_a_huge_group() {
    let each = |make: &dyn Fn(usize) -> String| (0..300).map(make).collect::<String>();
    let shared: String = (0..2000)
        .map(|n| format!("Disallow: /shared/{n}/\n"))
        .collect();
    let old = each(&|n| format!("User-agent: b{n}\nAllow: /new/{n}\n"))
        + &each(&|n| format!("User-agent: b{n}\n"))
        + &shared;
    let folder = Folder::new();
    let list = folder.file("list.txt", "/new/299\n/shared/5/\n");
    let found = diff(
        &old,
        &format!("{old}Disallow: /new\n"),
        &["--urls", &list, "--json"],
    )
    .exits(1)
    .json();
    let [flip] = &found["urls"]["flips"].as_array().unwrap()[..] else {
        panic!("{}", found["urls"])
    };
    // The rules of b2, b29 and b299 allow it.
    assert_eq!(flip["agents"].as_array().unwrap().len(), 297);
}

use insta::assert_snapshot;
use serde_json::json;

use crate::run::{Done, Folder, RULES, command, piped, robotest, utf16};
use crate::support::{Server, ok, reply};

fn check(robots: impl AsRef<[u8]>, agent: &str, path: &str, more: &[&str]) -> Done {
    piped(&[&[path, "-a", agent, "-f", "-"], more].concat(), robots)
}

#[test]
fn the_view() {
    let shop = |args: &[&str]| robotest(&[args, &["-f", "fixtures/shop.txt"]].concat());
    assert_snapshot!(
        "blocked",
        shop(&["/shop/cart", "-a", "Googlebot"]).exits(1).out
    );
    assert_snapshot!(
        "allowed_with_a_loser",
        shop(&["/shop/public", "-a", "Bingbot"]).exits(0).out
    );
    assert_snapshot!(
        "context",
        shop(&["/a?sort=b", "-a", "*", "-C", "0"]).exits(1).out
    );
    let coloured = shop(&["/shop/public", "-a", "Bingbot", "--color", "always"]).out;
    assert_snapshot!("coloured", coloured.replace('\x1b', "␛"));
    assert_snapshot!(
        "soft_404",
        check("<html>\nDisallow: /", "*", "/", &[]).exits(3).out
    );
}

#[test]
fn json_has_the_documented_keys() {
    let expected = json!({
        "url": "https://example.com/vault/é", "agent": "Googlebot", "verdict": "blocked", "reason": "rule",
        "path": "/vault/%C3%A9", "rule": {"line": 2, "directive": "disallow", "pattern": "/vault/"},
        "dialect": "google", "group": {"token": "*", "lines": [1]},
        "robots": {"source": "standard input", "status": null, "redirects": [], "size": 32,
                   "truncated": false, "error": null, "text": RULES},
        "sitemaps": [], "notes": [], "also_blocking": [], "crawl_delay": null,
            "usage": {"content_signal": null, "content_usage": null, "licenses": []},
    });
    assert_eq!(
        check(RULES, "googlebot/2.1", "example.com/vault/é", &["--json"])
            .exits(1)
            .json(),
        expected
    );
}

#[test]
fn each_note_appears_only_when_it_bears_on_the_verdict() {
    let own_group = "User-agent: *\nDisallow: /a\nUser-agent: x\nDisallow: /b";
    let joined = "User-agent: x\nCrawl-delay: 1\nUser-agent: y\nDisallow: /a";
    let all = "User-agent: *\nDisallow: /a";
    for (robots, agent, path, expected) in [
        (
            "User-agent: *\nDisalow: /a",
            "x",
            "/a",
            &["dialects-differ"][..],
        ),
        ("User-agent: *\nDisalow: /a", "x", "/b", &[]),
        (joined, "x", "/a", &["groups-joined", "crawl-delay"]),
        (joined, "y", "/a", &["crawl-delay"]),
        (joined, "z", "/a", &[]),
        (own_group, "x", "/a", &["wildcard-group-ignored"]),
        (own_group, "x", "/c", &[]),
        (
            "User-agent: spider\nDisallow: /a",
            "ExampleSpider",
            "/a",
            &["partial-name"],
        ),
        (
            "User-agent: spider\nDisallow: /a",
            "ExampleSpider",
            "/b",
            &[],
        ),
        (all, "Goglebot", "/", &["unknown-crawler"]),
        (
            "User-agent: Wombat\nDisallow: /a",
            "Wombta",
            "/",
            &["unknown-crawler"],
        ),
        ("User-agent: Goglebot\nDisallow: /a", "Goglebot", "/", &[]),
        (all, "Bytespider", "/a", &["may-ignore-robots"]),
        (all, "Bytespider", "/b", &[]),
        (all, "Google-Extended", "/", &["control-token"]),
        (all, "x", "/robots.txt", &["robots-url"]),
        (all, "x", "//example.com/a", &["path-like-url"]),
        (all, "x", "//b/a", &[]),
    ] {
        let found = check(robots, agent, path, &["--json"]).json();
        let codes: Vec<_> = found["notes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|note| &note["code"])
            .collect();
        assert_eq!(codes, expected, "{robots:?} {agent} {path}");
    }
}

#[test]
fn a_disagreement_of_dialects_names_its_line_and_cause() {
    for (robots, agent, path, cause) in [
        (
            "User-agent: *\nDisallow /a",
            "x",
            "/a",
            "only Google accepts the way that line 2",
        ),
        (
            "useragent: *\nDisallow: /a",
            "Googlebot",
            "/a",
            "only Google accepts the way that line 1",
        ),
        (
            "User-agent: MJ12bot\nDisallow: /",
            "MJ12bot",
            "/",
            "cuts the name on line 1",
        ),
        (
            "User-agent: *\nDisallow: /a b",
            "Googlebot",
            "/a b",
            "raw space on line 2",
        ),
        (
            "User-agent: *\nDisallow: /\nAllow: /index.html",
            "x",
            "/",
            "index page on line 3",
        ),
        (
            "User-agent: *\nDisallow: /%7Ea",
            "Googlebot",
            "/~a",
            "compares line 2 as written",
        ),
    ] {
        check(robots, agent, path, &[]).prints(cause);
    }
}

#[test]
fn a_body_that_is_not_rules_is_undetermined() {
    let script = "<script>\nuserAgent: ua,\nallowFullScreen: true\n";
    for (body, reason) in [
        (b"\xEF\xBB\xBF \n<!doctype html>".to_vec(), "html"),
        (script.into(), "html"),
        (utf16(RULES), "utf-16"),
        (utf16(RULES)[2..].to_vec(), "utf-16"),
        (br"{\rtf1 User-agent: *}".to_vec(), "not-text"),
        (b"\x89PNG\0\0".to_vec(), "not-text"),
    ] {
        assert_eq!(
            check(body, "Googlebot", "/vault/", &["--json"])
                .exits(3)
                .json()["reason"],
            reason
        );
    }
    check(format!("<b>Warning</b>\n{RULES}"), "x", "/vault/", &[]).exits(1);
}

#[test]
fn only_the_first_500_kib_count() {
    let padded = |rule: &str| {
        format!(
            "User-agent: *\n{}\n{rule}",
            "#".repeat(512_000 - 15 - "Disallow: /a".len())
        )
    };
    assert_eq!(
        check(padded("Disallow: /a"), "x", "/a", &["--json"])
            .exits(1)
            .json()["robots"]["truncated"],
        false
    );
    check(padded("Disallow: /ab"), "x", "/ac", &[])
        .exits(1)
        .prints("crawlers stop reading here")
        .prints("truncated");
}

#[test]
fn text_from_a_file_never_reaches_the_terminal_raw() {
    let robots = "User-agent: *\nDisallow: /*\x1b[2J\u{9b}\u{202e}\nDisallow: /\nSitemap: \x07\x7f";
    for format in [&[][..], &["--json"]] {
        let done = check(robots, "a\x1bb", "/\u{202e}", format).exits(1);
        assert!(
            !done
                .out
                .contains(['\x1b', '\x07', '\x7f', '\u{9b}', '\u{202e}']),
            "{}",
            done.out
        );
    }
}

#[test]
fn several_urls_or_crawlers_give_rows() {
    let done = robotest(&[
        "/shop",
        "/a",
        "-a",
        "Bingbot,GPTBot",
        "-f",
        "fixtures/shop.txt",
    ])
    .exits(1);
    assert_eq!(
        done.out,
        "blocked\t2\tBingbot\t/shop\nblocked\t8\tGPTBot\t/shop\nallowed\t-\tBingbot\t/a\nblocked\t8\tGPTBot\t/a\n"
    );
    assert_eq!(
        piped(&["/a", "N/A", "-a", "x", "-f", "-"], RULES)
            .exits(2)
            .says("URL 2")
            .rows(),
        ["allowed -", "invalid -"]
    );
}

#[test]
fn quiet_prints_nothing() {
    for more in [&["-q"][..], &["-q", "-a", "Goglebot"]] {
        let done = check(RULES, "x", "/vault/", more).exits(1);
        assert_eq!((done.out, done.err), Default::default());
    }
}

#[test]
fn save_writes_the_exact_bytes_or_nothing() {
    let (folder, body) = (Folder::new(), b"\xEF\xBB\xBFUser-agent: *\r\n# caf\xE9");
    let copy = folder.file("copy", "old");
    for response in [reply(404, &[], "gone"), ok("<html>")] {
        robotest(&[&Server::robots(response).url, "-a", "x", "--save", &copy])
            .says("left as it is");
        assert_eq!(std::fs::read(&copy).unwrap(), b"old");
    }
    let server = Server::robots(ok(body));
    robotest(&[
        &server.at("/a"),
        &server.at("/b"),
        "-a",
        "x",
        "--save",
        &copy,
    ])
    .exits(0);
    assert_eq!(
        (std::fs::read(&copy).unwrap(), server.requests().len()),
        (body.to_vec(), 1)
    );
    robotest(&[&server.url, "-a", "x", "--save", &folder.path("no/such")]).refuses("cannot save");
}

#[test]
fn misuse_names_the_cause_and_the_remedy() {
    for (args, message) in [
        (&["/a", "-f", "-"][..], "--agent Googlebot"),
        (&["/a", "-a", ""], "name is empty"),
        (&["/a", "-a", "@robots"], "@search"),
        (&["/a", "-a", "x"], "--file"),
        (&["shop/cart", "-a", "x"], "has no host"),
        (
            &["ftp://jo:pw@example.com/", "-a", "x"],
            "'ftp://***@example.com/'",
        ),
        (
            &["/a", "-a", "x", "-f", "no-such.txt"],
            "there is no file no-such.txt",
        ),
        (&["/a", "-a", "x", "-f", "fixtures"], "is a folder"),
        (&["/a", "-a", "x", "-f", "-", "--timeout", "0"], "above 0"),
        (
            &["/a", "-a", "x", "-f", "-", "-H", "secret"],
            "--header number 1",
        ),
        (
            &["/a", "-a", "x", "-f", "-", "-H", "X-Key:", "secret"],
            "in quotes",
        ),
        (&["crawlrs", "x"], "`robotest crawlers`"),
        (&["--json", "crawlers"], "comes before its options"),
        (
            &["crawlers", "/", "https://jo:pw@example.com"],
            "https://***@example.com",
        ),
        (&[&"/a".repeat(40_000), "-a", "x", "-f", "-"], "64 KiB"),
    ] {
        robotest(args).refuses(message);
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let mut child = command(&["/vault/", "-a", "x", "-f", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), RULES.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn a_block_names_the_rules_behind_it() {
    let file = "User-agent: *\nDisallow: /\nAllow: /a\nDisallow: /a/b\nDisallow: /*.pdf\nDisallow: /a/b/c.pdf";
    check(file, "x", "/a/b/c.pdf", &["-C", "0"])
        .prints("still blocked by line 5 (Disallow: /*.pdf), line 4");
    assert_eq!(
        check(file, "x", "/a/b/c.pdf", &["--json"]).json()["also_blocking"],
        serde_json::json!([5, 4])
    );
}

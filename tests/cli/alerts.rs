//! What cron hears, and the formats of a whole report.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::report::Watch;
use crate::run::{Folder, RULES, Web};
use crate::support::{ok, reply};

const CLOSED: &str = "User-agent: *\nDisallow: /";

#[test]
fn of_300_domains_the_three_that_matter_alert_once() {
    let is_later = Arc::new(AtomicBool::new(false));
    let later = Arc::clone(&is_later);
    let web =
        Web::new(
            move |host, _| match host.trim_start_matches("www.").trim_end_matches(":443") {
                _ if !later.load(Ordering::Relaxed) => ok(RULES),
                "s290.test" => ok(CLOSED),
                "s200.test" => reply(503, &[], ""),
                "s100.test" => ok(format!(
                    "{RULES}User-agent: GPTBot\nDisallow: /vault/\nDisallow: /premium/"
                )),
                "s50.test" => ok(format!("# a comment\n{RULES}")),
                _ => ok(RULES),
            },
        );
    let folder = Folder::new();
    let sites = folder.file(
        "sites",
        (0..300)
            .map(|n| format!("http://s{n}.test\nhttp://www.s{n}.test\n"))
            .collect::<String>(),
    );
    let report = |more: &[&str]| {
        web.run(
            &[
                &["report", "--from", &sites, "--store", &folder.path("store")],
                more,
            ]
            .concat(),
        )
    };
    assert_eq!(report(&["--alerts"]).exits(0).out, "");
    is_later.store(true, Ordering::Relaxed);
    // A look by hand uses up no alert.
    report(&[]).exits(3);
    let alerts = report(&["--alerts"]).exits(1).out;
    let [critical, down, changed, rest] = Vec::from_iter(alerts.lines())[..] else {
        panic!("{alerts}")
    };
    assert!(
        critical.starts_with("critical  s290.test  Googlebot, Bingbot")
            && critical.ends_with("whole site (line 2, Disallow: /)"),
        "{critical}"
    );
    assert!(
        down.starts_with("down      s200.test")
            && down.contains("503")
            && down.contains("12 hours"),
        "{down}"
    );
    assert_eq!(
        [changed, rest],
        [
            "changed   s100.test  GPTBot is now blocked from /premium/",
            "297 other sites: no change that matters"
        ]
    );
    assert_eq!(report(&["--alerts"]).exits(0).out, "");
}

#[test]
fn each_kind_of_event_alerts_once() {
    let watch = Watch::new();
    for (response, expected) in [
        (ok(CLOSED), json!([["critical", "closed"]])),
        (ok(RULES), json!([["changed", "change"]])),
        (
            ok(format!("{RULES}Crawl-delay: 9")),
            json!([["changed", "change"]]),
        ),
        (
            ok(format!("{RULES}Crawl-delay: 9\nDisallow: oops")),
            json!([["changed", "change"]]),
        ),
        (ok("<html>"), json!([["changed", "unreadable"]])),
        (reply(500, &[], ""), json!([["down", "outage"]])),
        (reply(502, &[], ""), json!([])),
        (
            ok(format!("{CLOSED}\nAllow: /$")),
            json!([["critical", "closed"], ["recovered", "recovery"]]),
        ),
    ] {
        watch.serve(response);
        let alerts = watch.run("report", &["--alerts", "--json"]).json()["alerts"].take();
        let kinds = alerts
            .as_array()
            .unwrap()
            .iter()
            .map(|alert| json!([alert["severity"], alert["kind"]]));
        assert_eq!(json!(Vec::from_iter(kinds)), expected, "{alerts}");
        assert_eq!(watch.run("report", &["--alerts"]).exits(0).out, "");
    }
}

#[test]
fn a_closed_site_never_looks_fine() {
    let watch = Watch::new();
    watch.serve(ok(format!(
        "{CLOSED}\nUser-agent: Bingbot\nUser-agent: GPTBot\nAllow: /"
    )));
    watch
        .run("report", &[])
        .exits(0)
        .prints("closed      to search");
    let access = watch.run("report", &["--json"]).json()["origins"][0]["access"].take();
    let training = access["ai_training"]["of"].as_u64().unwrap();
    assert_eq!(
        access,
        json!({"googlebot": "blocked", "bingbot": "open", "ai_training": {"blocked": training - 1, "of": training}})
    );
    watch
        .run("report", &["--format", "csv"])
        .prints(",false,blocked,open,");
    let page = watch
        .run("report", &["--format", "html", "--offline"])
        .prints("Googlebot is blocked from the whole site");
    assert_eq!(page.out.matches("default-src 'none'").count(), 1);
}

#[test]
fn origins_share_an_alert_only_if_just_their_line_numbers_differ() {
    for (above, alerts) in [("# moved", 1), ("Sitemap: http://a.test/map.xml", 2)] {
        let is_later = Arc::new(AtomicBool::new(false));
        let later = Arc::clone(&is_later);
        let web = Web::new(move |host, _| match host {
            _ if !later.load(Ordering::Relaxed) => ok(RULES),
            "a.test" => ok(CLOSED),
            _ => ok(format!("{above}\n{CLOSED}")),
        });
        let folder = Folder::new();
        let report = || {
            web.run(&[
                "report",
                "http://a.test",
                "http://www.a.test",
                "--alerts",
                "--store",
                &folder.path("store"),
            ])
        };
        report().exits(0);
        is_later.store(true, Ordering::Relaxed);
        assert_eq!(report().exits(1).out.lines().count(), alerts);
    }
}

//! Real crawlers' requests, held to the rules.

use std::fs;

use jiff::{SignedDuration, Timestamp};
use robotest::io::source::Retrieval;
use robotest::io::store::{Observation, Store};
use robotest::model::urls::Target;
use serde_json::{Value, json};

use crate::run::{Done, Folder, RULES, Web, gzip, piped, robotest, utf16};
use crate::support::{Server, ok, reply};

const ROBOTS: &str = "fixtures/logs/robots.txt";

fn logs(log: impl AsRef<[u8]>, more: &[&str]) -> Done {
    piped(&[&["logs", "-f", ROBOTS], more].concat(), log)
}

fn line(time: Timestamp, request: &str, agent: &str) -> String {
    format!(
        "192.0.2.1 - - [{}] \"{request}\" 200 5 \"-\" \"{agent}\"\n",
        time.strftime("%d/%b/%Y:%H:%M:%S %z")
    )
}

fn get(path: &str, agent: &str) -> String {
    line(
        Timestamp::UNIX_EPOCH,
        &format!("GET {path} HTTP/1.1"),
        agent,
    )
}

#[test]
fn each_format_gives_the_same_result_however_it_is_saved() {
    let names = "combined.log nginx-main.log vhost-combined.log iis.log cloudfront.log alb.log caddy.jsonl cloudflare.jsonl traefik.jsonl nginx.jsonl";
    for name in names.split(' ') {
        let text = fs::read_to_string(format!("fixtures/logs/{name}"))
            .unwrap()
            .replace("\r\n", "\n");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
        for saved in [
            text.clone().into(),
            gzip(&text),
            windows.into(),
            text.replace('\n', "\r").into(),
            utf16(text.trim_end()),
        ] {
            let answer = logs(
                saved,
                &[
                    "--json",
                    "--ranges",
                    "Googlebot=fixtures/logs/google-ranges.json",
                ],
            )
            .exits(1)
            .json();
            let brief = |entry: &Value| {
                json!([
                    entry["agent"],
                    entry["requests"],
                    entry["disallowed"],
                    entry["rules"][0]["line"],
                    entry["robots_txt"],
                    entry["verified"],
                    entry["verified_disallowed"]
                ])
            };
            assert_eq!(
                [
                    &answer["crawlers"][0],
                    &answer["crawlers"][1],
                    &answer["unknown"][0]
                ]
                .map(brief),
                [
                    json!(["GPTBot", 3, 2, 6, {"503": 1}, null, null]),
                    json!(["Googlebot", 3, 1, 3, {"200": 1}, 2, 0]),
                    json!(["ExampleBot", 1, 1, 2, {}, null, null])
                ],
                "{name}"
            );
            assert_eq!(
                json!([answer["requests"], answer["unreadable"], answer["from"]]),
                json!([8, 0, "2026-12-01T10:00:00Z"]),
                "{name}"
            );
        }
    }
    robotest(&[
        "logs",
        "fixtures/logs/combined.log",
        "fixtures/logs/bad-common.log",
        "-f",
        ROBOTS,
    ])
    .refuses("combined format");
}

#[test]
fn every_line_is_accounted_for_and_a_bad_one_costs_only_itself() {
    let odd = [
        get("/", "GPTBot")[..60].to_owned() + "\n",
        "x".repeat(3 << 20) + "\n",
        line(Timestamp::UNIX_EPOCH, r"\x16\x03", "-"),
        "# note\n".to_owned(),
    ];
    let log = |good| {
        [
            get("/", "Googlebot").repeat(good),
            odd.concat(),
            get("/", "Googlebot"),
        ]
        .concat()
    };
    let answer = logs(log(9000), &["--json"]).exits(0).json();
    assert_eq!(
        ["lines", "requests", "no_request", "unreadable", "skipped"]
            .map(|key| answer[key].as_u64().unwrap()),
        [9005, 9001, 1, 2, 1]
    );
    logs(log(10), &[]).exits(3).says("over 1%");
    let packed = gzip(get("/", "Googlebot").repeat(90_000));
    logs(&packed[..packed.len() - 200], &[])
        .exits(3)
        .says("to its end");
    logs("", &[]).refuses("no line holds a request");
}

#[test]
fn only_those_that_claim_to_obey_or_are_named_decide() {
    let log = get("/checkout/", "ExampleBot/1.0")
        + &get("/checkout/", "Perplexity-User/1.0")
        + &get("/checkout/", "Mozilla/5.0 (X11) Vivaldi/7");
    assert!(
        !logs(&log, &[])
            .exits(0)
            .prints("never promised to obey")
            .out
            .contains("Vivaldi")
    );
    assert!(
        !logs(&log, &["-a", "ExampleBot"])
            .exits(1)
            .out
            .contains("Perplexity")
    );
    insta::assert_snapshot!(
        "text",
        robotest(&["logs", "fixtures/logs/combined.log", "-f", ROBOTS]).out
    );
}

#[test]
fn escapes_fields_hosts_and_times_are_read() {
    let rows = logs(
        get(r#"/checkout/\"\xC3\xa9 \xE9"#, "Googlebot") + &get("//checkout/", "Googlebot"),
        &["--format", "csv"],
    )
    .exits(1)
    .out;
    assert_eq!(
        rows.lines().skip(1).collect::<Vec<_>>(),
        [
            "1970-01-01T00:00:00Z,Googlebot,192.0.2.1,/checkout/%22%C3%A9%20%E9,200,2,Disallow: /checkout/,false,"
        ]
    );
    let own = r#"{"ua": {"header": "GPTBot\/1"}, "url.path": "\/caf\u00e9"}"#;
    logs(
        own,
        &["--field", "agent=ua.header", "--field", "path=url.path"],
    )
    .exits(1)
    .prints("/caf%C3%A9");
    let sample = fs::read("fixtures/logs/vhost-combined.log").unwrap();
    logs(&sample, &["--base", "other.example"]).refuses("the log's hosts");
    assert_eq!(
        logs(
            &sample,
            &[
                "--base",
                "www.example.com",
                "--since",
                "2026-12-01T10:06",
                "--until",
                "2026-12-01",
                "--json"
            ]
        )
        .json()["requests"],
        2
    );
}

#[test]
fn many_blocks_come_out_in_order_and_many_names_in_bounded_memory() {
    let log: String = (0..20_000)
        .map(|n| get(&format!("/checkout/{n}"), &format!("Bot{n}/1.0")))
        .collect();
    let rows = logs(&log, &["--format", "csv"]).out;
    assert!(
        rows.lines()
            .skip(1)
            .map(|row| row.split(',').nth(3).unwrap().to_owned())
            .eq((0..20_000).map(|n| format!("/checkout/{n}")))
    );
    assert_eq!(
        logs(&log, &["--json"]).json()["unknown"]
            .as_array()
            .unwrap()
            .len(),
        1001
    );
}

#[test]
fn a_request_is_disallowed_only_if_every_version_that_could_be_held_blocks_it() {
    let (folder, server, now) = (Folder::new(), Server::robots(ok(RULES)), Timestamp::now());
    let (origin, ago) = (
        Target::parse(&server.url).unwrap().origin().unwrap(),
        |hours| now - SignedDuration::from_hours(hours),
    );
    let mut store = Store::open_or_create(folder.path("store").as_ref()).unwrap();
    for (hours, file) in [
        (500, "User-agent: *\nDisallow: /vault/old"),
        (300, "User-agent: *\nDisallow: /vault/old"),
        (200, RULES),
    ] {
        let (ticket, retrieval) = (store.ticket(&origin).unwrap(), &Retrieval::of_bytes(file));
        store
            .record(
                [Observation {
                    origin: &origin,
                    ticket,
                    retrieval,
                }],
                &|| ago(hours),
            )
            .unwrap();
    }
    let judge = |site: &str, hours, path: &str| {
        piped(
            &["logs", "--base", site, "--store", &folder.path("store")],
            line(ago(hours), &format!("GET {path} HTTP/1.1"), "Googlebot"),
        )
    };
    assert_eq!(
        [400, 250, 177, 175, 0].map(|hours| judge(&server.url, hours, "/vault/").code),
        [0, 0, 0, 1, 1]
    );
    assert_eq!(
        [900, 477, 475, 250].map(|hours| judge(&server.url, hours, "/vault/old").code),
        [3, 3, 1, 1]
    );
    judge(&Server::robots(ok(RULES)).url, 5, "/vault/")
        .exits(3)
        .prints("`robotest report` builds the history");
    judge(&Server::robots(reply(404, &[], "")).url, 5, "/vault/").exits(0);
    judge(&Server::robots(reply(503, &[], "")).url, 5, "/vault/").exits(3);
}

#[test]
fn ranges_that_cannot_be_read_leave_their_crawlers_unverified() {
    let done = Web::new(|_, _| reply(502, &[], "")).run(&[
        "logs",
        "fixtures/logs/combined.log",
        "-f",
        ROBOTS,
        "--verify",
        "--json",
    ]);
    assert_eq!(
        done.exits(1).says("Googlebot stays unverified").json()["crawlers"][1]["verified"],
        Value::Null
    );
    logs("", &["--ranges", &format!("Googlebot={ROBOTS}")]).refuses("no list of ranges");
}

#[test]
fn diff_counts_the_requests_that_a_draft_would_flip() {
    let diff = |format| {
        piped(
            &[
                "diff",
                ROBOTS,
                "-",
                "--logs",
                "fixtures/logs/combined.log",
                "--format",
                format,
            ],
            "User-agent: *\nDisallow: /blog/",
        )
        .exits(1)
    };
    diff("text")
        .prints("3 of 7 crawler requests")
        .prints("for Googlebot, by line 2, Disallow: /blog/");
    diff("csv").prints("Googlebot,1,blocked,2,Disallow: /blog/,false,/blog/a");
    assert_eq!(diff("json").json()["logs"]["flipped"], 3);
}

#[test]
fn a_log_that_is_misread_never_passes() {
    let request = get("/checkout/pay", "Googlebot/2.1");
    for instead in ["-", "https://a.test/from", "192.0.2.7, 192.0.2.8"] {
        logs(
            get("/checkout/pay", instead).replace('\n', " \"Googlebot/2.1\"\n"),
            &[],
        )
        .refuses("no request has a User-Agent");
    }
    let fine = get("/", "Googlebot/2.1");
    logs([&fine, fine.trim_end(), &request].concat(), &[])
        .exits(3)
        .says("1 of 2 lines are unreadable");
    let json = |key: &str, path: &str| {
        format!("{{\"{key}\":\"{path}\",\"http_user_agent\":\"Googlebot/2.1\"}}\n")
    };
    logs(
        json("request_uri", "/") + &json("uri", "/checkout/pay"),
        &[],
    )
    .exits(3);
    logs(json("request", "GET /checkout/pay HTTP/1.1"), &[]).exits(1);
    logs(&request, &["-a", "*"]).exits(1);
    logs(&request, &["--ranges", "Googlebot=-"]).refuses("standard input");
    robotest(&["diff", ROBOTS, ROBOTS, "--since", "2026-12-01"]).refuses("--logs");
}

#[test]
fn the_hosts_that_a_file_redirects_to_count_too() {
    let web = Web::new(|host, _| match host {
        "a.test" => crate::support::moved("http://www.a.test/robots.txt"),
        _ => ok(""),
    });
    let folder = Folder::new();
    let log = folder.file(
        "log",
        format!("www.a.test:80 {}", get("/checkout/pay", "Googlebot/2.1")),
    );
    web.run(&["diff", "http://a.test", ROBOTS, "--logs", &log])
        .exits(1)
        .prints("1 of 1");
}

#[test]
fn bots_that_share_a_huge_group_keep_their_own_rules() {
    let each = |make: &dyn Fn(usize) -> String| (0..60).map(make).collect::<String>();
    let own = each(&|n| format!("User-agent: b{n}\nAllow: /shared/{n}/\nAllow: /\n"));
    let shared: String = (0..2000)
        .map(|n| format!("Disallow: /shared/{n}\n"))
        .collect();
    let folder = Folder::new();
    let file = folder.file(
        "robots.txt",
        own + &each(&|n| format!("User-agent: b{n}\n")) + &shared,
    );
    let log = each(&|n| {
        get(&format!("/shared/{n}/a"), &format!("b{n}/1.0"))
            + &get("/shared/99/a", &format!("b{n}/1.0"))
    });
    let answer = piped(&["logs", "-f", &file, "--json"], log).json();
    let counts = Vec::from_iter(
        answer["unknown"]
            .as_array()
            .unwrap()
            .iter()
            .map(|bot| json!([bot["requests"], bot["disallowed"]])),
    );
    assert_eq!(counts, vec![json!([2, 1]); 60]);
}

#[test]
fn a_json_log_may_change_the_names_of_its_time_and_path() {
    let entry = |fields: &str| format!("{{{fields},\"http_user_agent\":\"GPTBot/1.0\"}}\n");
    let log =
        entry(r#""time_local":"01/Dec/2026:10:00:00 +0000","request":"GET /robots.txt HTTP/1.1""#)
            + &entry(r#""time_iso8601":"2026-12-01T10:00:01Z","request":"GET /a HTTP/1.1""#)
            + &entry(r#""time_iso8601":"2026-12-01T10:00:02Z","request_uri":"/b","request":"GET""#);
    let found = logs(&log, &["--since", "2026-12-01", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        [&found["requests"], &found["crawlers"][0]["disallowed"]],
        [3, 2]
    );
    logs(&log, &["--until", "2026-11-30"]).refuses("no request is from the time");
    logs(&log, &["-a", "ClaudeBot"])
        .exits(0)
        .prints("made any request");
}

#[test]
fn a_line_just_past_the_limit_is_unreadable_wherever_it_falls() {
    let long = get("/a", &"x".repeat(robotest::model::limits::RECORD));
    let log = (0..4)
        .map(|n| get("/b", "GPTBot/1.0").repeat(700 * n + 1) + &long)
        .collect::<String>();
    assert_eq!(logs(log, &["--json"]).json()["unreadable"], 4);
}

#[test]
fn a_named_field_may_lie_under_a_key_that_nginx_uses_for_the_path() {
    let log = r#"{"request_uri":"/a","request":{"ua":"GPTBot/1.0"}}"#;
    logs(log, &["--field", "agent=request.ua"])
        .exits(1)
        .prints("GPTBot");
}

//! Why a page is not in search.

use serde_json::{Value, json};

use crate::run::{Done, Folder, RULES, Web, gzip, robotest, utf16};
use crate::support::{Server, html, moved, ok, reply};

/// `/page` gives the response, `/vault/` leads on to `/end`, and cdn.test is closed.
fn page_for(agent: &str, response: Vec<u8>, more: &[&str]) -> Done {
    let web = Web::new(move |host, path| match (host, path) {
        ("cdn.test", "/robots.txt") => ok("User-agent: *\nDisallow: /"),
        ("down.test", "/robots.txt") => reply(503, &[], ""),
        (_, "/robots.txt") => ok(format!("{RULES}Content-Usage: train-ai=y, search=y")),
        (_, "/page") => response.clone(),
        (_, "/vault/") => moved("/end"),
        (_, "/vault/noindex") => html("<meta name=robots content=noindex>"),
        (_, path) if path.starts_with("/on") => moved(&format!("{path}x")),
        _ => html("<p>"),
    });
    web.run(&[&["page", "http://a.test/page", "-a", agent], more].concat())
}

fn page(response: Vec<u8>) -> (i32, Value) {
    let done = page_for("Googlebot", response, &["--json"]);
    (done.code, done.json())
}

fn each(list: &Value, key: &str) -> String {
    Vec::from_iter(list.as_array().unwrap().iter().map(|item| {
        item[key]
            .to_string()
            .replace('"', "")
            .replace("http://a.test", "")
    }))
    .join(" ")
}

fn tagged(lines: &[&str], body: &str) -> Vec<u8> {
    reply(200, lines, body)
}

#[test]
fn each_ending_has_its_result() {
    let (yes, no, unknown) = (json!(true), json!(false), Value::Null);
    for (response, code, crawlable, indexable) in [
        (html("<p>"), 0, &yes, &yes),
        (
            html("<img src=//cdn.test/a><img src=//down.test/a>"),
            0,
            &yes,
            &yes,
        ),
        (
            html(
                "<meta name=bingbot content=noindex><meta name=robots content='max-image-preview: none'>",
            ),
            0,
            &yes,
            &yes,
        ),
        (
            html("<meta http-equiv=refresh content='5; url=/vault/'>"),
            0,
            &yes,
            &yes,
        ),
        (
            tagged(
                &[
                    "X-Robots-Tag: bingbot: noindex",
                    "X-Robots-Tag: unavailable_after: 2999-01-01",
                ],
                "",
            ),
            0,
            &yes,
            &yes,
        ),
        (
            tagged(
                &["X-Robots-Tag: bingbot: nofollow", "X-Robots-Tag: NONE"],
                "",
            ),
            1,
            &yes,
            &no,
        ),
        (
            tagged(&["X-Robots-Tag: unavailable_after: 2001-01-01"], ""),
            1,
            &yes,
            &no,
        ),
        (
            tagged(
                &[
                    "Content-Type: application/pdf",
                    "Content-Length: 999999",
                    "X-Robots-Tag: noindex",
                ],
                "",
            ),
            1,
            &yes,
            &no,
        ),
        (
            html("<body><svg><title/></svg><META NAME=GoogleBot CONTENT=NoIndex>"),
            1,
            &yes,
            &no,
        ),
        (
            html(utf16("<meta name=robots content=noindex>")),
            1,
            &yes,
            &no,
        ),
        (reply(404, &[], ""), 1, &yes, &no),
        (moved("/page"), 1, &yes, &no),
        (moved("/on"), 1, &yes, &no),
        (moved("/vault/"), 1, &no, &unknown),
        (moved("http://cdn.test/"), 1, &no, &unknown),
        (
            html("<meta http-equiv=Refresh content=\"0;URL='/vault/'\">"),
            1,
            &no,
            &unknown,
        ),
        (moved("http://down.test/"), 3, &unknown, &unknown),
        (reply(503, &[], ""), 3, &yes, &unknown),
        (reply(429, &[], ""), 3, &yes, &unknown),
        (
            reply(403, &["cf-mitigated: challenge"], ""),
            3,
            &yes,
            &unknown,
        ),
        (tagged(&["Content-Length: 99"], "<p>"), 3, &yes, &unknown),
        (
            reply(
                200,
                &["Content-Encoding: gzip"],
                &gzip("<p>".repeat(9000))[..60],
            ),
            3,
            &yes,
            &unknown,
        ),
    ] {
        let (found, answer) = page(response.clone());
        // After a 429 the origin is left alone, so its file may be unknown too.
        let is_paused = response.starts_with(b"HTTP/1.1 429");
        assert_eq!((found, &answer["indexable"]), (code, indexable), "{answer}");
        assert!(is_paused || answer["crawlable"] == *crawlable, "{answer}");
    }
}

#[test]
fn the_walk_goes_on_past_a_blocked_hop() {
    let (_, answer) = page(moved("/vault/"));
    assert_eq!(
        [
            each(&answer["hops"], "url"),
            each(&answer["hops"], "verdict")
        ],
        ["/page /vault/ /end", "allowed blocked allowed"]
    );
    assert_eq!(page(moved("/on")).1["hops"].as_array().unwrap().len(), 11);
    assert_eq!(
        each(&page(moved("/vault/noindex")).1["notes"], "code"),
        "hidden-noindex"
    );
    insta::assert_snapshot!("blocked", page_for("Googlebot", moved("/vault/"), &[]).out);
    page_for(
        "Googlebot",
        moved("/vault/"),
        &["-f", &Folder::new().file("draft.txt", "")],
    )
    .exits(0);
}

#[test]
fn directives_canonical_and_usage_are_told() {
    let headers = [
        "X-Robots-Tag: googlebot: nosnippet, max-snippet: 50",
        "Content-Usage: train-ai=n",
    ];
    let response = tagged(
        &headers,
        "<meta name=robots content=max-snippet:20,noarchive><link rel=canonical href=/vault/><link rel=stylesheet href=//cdn.test/a.css>",
    );
    let (_, answer) = page(response.clone());
    assert_eq!(
        answer["directives"][1],
        json!({"name": "max-snippet", "value": "50", "source": "header"})
    );
    assert_eq!(
        each(&answer["notes"], "code"),
        "other-canonical blocked-canonical ai-use"
    );
    assert_eq!(
        answer["usage"]["content_usage"]["values"],
        json!({"search": "y", "train-ai": "n"})
    );
    insta::assert_snapshot!(
        "indexable",
        page_for("Googlebot", response.clone(), &[]).exits(0).out
    );
    page_for("Bingbot", response.clone(), &[]).prints("out of Bing's chat answers");
    page_for("Amazonbot", response.clone(), &[]).prints("Amazon's training");
    assert!(
        !page_for("Applebot", response, &[])
            .out
            .contains("nosnippet")
    );
    page_for(
        "Bingbot",
        tagged(&["X-Robots-Tag: noarchive, nocache"], ""),
        &[],
    )
    .prints("nocache limits");
    assert_eq!(
        page(tagged(
            &["Link: </b>; rel=next, </c>; rel=\"canonical\""],
            ""
        ))
        .1["canonical"],
        "http://a.test/c"
    );
}

#[test]
fn every_kind_of_resource_is_found() {
    let body = b"<meta charset=windows-1252><svg><title/><image href=1 /></svg><img src='caf\xE9?a&amp;b' srcset='2 1x, 3,4 2x'>\
        <style>@import 'a.css'; @import url(b.css); @font-face { src: url(f) format('woff') } p { background: url(\"5\"); content: 'no' }</style>\
        <link rel=preload as=image imagesrcset='6 1x'><link rel='shortcut icon' href=7><input type=image src=8>\
        <p style='background: url(9)'><script src=s>'<img src=no>'</script><noscript><img src=no></noscript><img src=data:,x><img src=1>";
    let resources = page(html(body)).1["resources"].take();
    assert_eq!(
        each(&resources, "url"),
        "/1 /caf%C3%A9?a&b /2 /3,4 /a.css /b.css /f /5 /6 /7 /8 /9 /s"
    );
    assert_eq!(
        each(&resources, "kind").replace("image", "-"),
        "- - - - stylesheet stylesheet font - - - - - script"
    );
}

#[test]
fn an_endless_page_ends_with_the_timeout() {
    let server = Server::start(None, |path, out| {
        out.write_all(if path == "/robots.txt" {
            b"HTTP/1.1 404 X\r\nContent-Length: 0\r\n\r\n"
        } else {
            b"HTTP/1.1 200 OK\r\n\r\n"
        })?;
        (0..500).try_for_each(|_| {
            out.write_all(b"<p>")
                .map(|()| std::thread::sleep(std::time::Duration::from_millis(20)))
        })
    });
    robotest(&["page", &server.url, "-a", "x", "--timeout", "0.5"])
        .exits(3)
        .prints("timed out");
}

#[test]
fn no_corner_of_a_page_hides_a_noindex() {
    const NOINDEX: &str = "<meta name=\"robots\" content=\"noindex\"/>";
    assert_eq!(
        page(html(format!("<head><noscript>{NOINDEX}</noscript>"))).0,
        1
    );
    assert_eq!(
        page(tagged(
            &["Content-Type: application/xhtml+xml"],
            &format!("<script src=\"a.js\"/>{NOINDEX}")
        ))
        .0,
        3
    );
    assert_eq!(
        page(reply(206, &["Content-Type: text/html"], "<html><hea")).0,
        3
    );
    let links =
        "Link: </guide>; rel=alternate; title=\"Canonical guide\", </real>; rel=\"canonical\"";
    assert_eq!(
        page(tagged(&[links], "<p>")).1["canonical"],
        "http://a.test/real"
    );
}

#[test]
fn a_garbled_noindex_is_no_pass() {
    for (response, code) in [
        (html("<meta name=”robots” content=”noindex, nofollow”>"), 3),
        (html("<meta name=robots content=“none”>"), 3),
        (html("<meta name=“robots” content=“follow, noindex”>"), 3),
        (html("<meta name=\"robots content=\"noindex\">"), 3),
        (html("<meta name=robots content=noindex/>"), 3),
        (html("<meta name=robots content='googlebot: noindex'>"), 3),
        (
            html("<meta name='bingbot|\ngooglebot' content=«noindex»>"),
            3,
        ),
        (
            tagged(&["X-Robots-Tag: googlebot, bingbot: noindex"], "<p>"),
            3,
        ),
        (
            tagged(&["X-Robots-Tag: \"googlebot\" \"bingbot\": noindex"], "<p>"),
            3,
        ),
        (
            tagged(
                &["X-Robots-Tag: unavailable_after: 25 Jun 2999 15:00:00 GMT, 'none'"],
                "<p>",
            ),
            3,
        ),
        (
            tagged(
                &["X-Robots-Tag: googlebot: nofollow, bingbot: noindex"],
                "<p>",
            ),
            0,
        ),
        (
            tagged(&["X-Robots-Tag: 'max-image-preview' : none"], "<p>"),
            0,
        ),
        (
            html("<meta name=description content='googlebot: noindex'>"),
            0,
        ),
        (html("<meta name='bingbot, googlebot' content=noindex>"), 3),
        (tagged(&["X-Robots-Tag: \"noindex\""], "<p>"), 3),
        (tagged(&["X-Robots-Tag: 'googlebot: noindex'"], "<p>"), 3),
        (tagged(&["X-Robots-Tag: 'bingbot: noindex'"], "<p>"), 0),
        (tagged(&["X-Robots-Tag: \"nofollow\""], "<p>"), 0),
        (html("<meta name='bingbot, yandex' content=noindex>"), 0),
        (
            html("<meta name=description content='“noindex” explained'>"),
            0,
        ),
        (
            html("<meta name=robots content=“none”><meta name=robots content=noindex>"),
            1,
        ),
    ] {
        let (found, json) = page(response.clone());
        let has_note = each(&json["notes"], "code").contains("garbled-noindex");
        assert_eq!(
            (found, has_note),
            (code, code == 3),
            "{}",
            response.escape_ascii()
        );
    }
}

#[test]
fn a_delayed_refresh_to_another_url_is_noted() {
    for (content, notes) in [
        ("5; url=/new", "delayed-refresh"),
        ("300; url=/page", ""),
        ("300", ""),
    ] {
        let (code, json) = page(html(format!(
            "<meta http-equiv=refresh content='{content}'>"
        )));
        assert_eq!((code, &*each(&json["notes"], "code")), (0, notes));
    }
}

#[test]
fn batch_and_page_agree_on_a_noindex_behind_a_blocked_hop() {
    let web = Web::new(|_, path| match path {
        "/robots.txt" => ok(RULES),
        "/vault/" => moved("/end"),
        _ => html("<meta name=robots content=noindex>"),
    });
    let url = "http://a.test/vault/";
    web.run(&["page", url, "-a", "Googlebot", "--json"])
        .exits(1)
        .prints("hidden-noindex");
    web.run(&["batch", "--page", url, "-a", "Googlebot"])
        .exits(1)
        .says("carries noindex");
}

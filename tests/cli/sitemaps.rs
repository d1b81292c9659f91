//! Sitemaps, their indexes, and pages.

use std::sync::{Arc, OnceLock};

use crate::lists::batch;
use crate::run::{RULES, gzip, robotest};
use crate::support::{Server, ok, reply};

fn urlset(urls: &[&str]) -> String {
    format!(
        "<urlset>{}</urlset>",
        urls.iter()
            .flat_map(|url| ["<url><loc>", url, "</loc></url>"])
            .collect::<String>()
    )
}

fn index(urls: &[&str]) -> String {
    urlset(urls)
        .replace("urlset>", "sitemapindex>")
        .replace("url>", "sitemap>")
}

/// A site whose bodies hold `@` for its own origin. A path that ends in `.gz` is compressed.
fn site(files: Vec<(&'static str, String)>) -> Server {
    let origin = Arc::new(OnceLock::<String>::new());
    let known = Arc::clone(&origin);
    let server = Server::start(None, move |path, out| {
        let body = files
            .iter()
            .find(|(name, _)| *name == path)
            .map(|(_, body)| body.replace('@', known.wait()));
        out.write_all(&body.map_or(reply(404, &[], ""), |body| {
            if path.ends_with(".gz") {
                ok(gzip(body))
            } else {
                ok(body)
            }
        }))
    });
    origin.set(server.url.clone()).unwrap();
    server
}

#[test]
fn declared_sitemaps_are_followed_and_each_file_is_fetched_once() {
    let server = site(vec![
        (
            "/robots.txt",
            format!("{RULES}Sitemap: @/index.xml\nSitemap: /list.txt"),
        ),
        (
            "/index.xml",
            index(&["@/a.xml.gz", "@/index.xml", "@/a.xml.gz"]),
        ),
        ("/a.xml.gz", urlset(&["@/vault/1", "@/2"])),
        ("/list.txt", "@/vault/3,4\n".to_owned()),
    ]);
    let done = robotest(&["batch", "--sitemaps", &server.url, "-a", "x"]).exits(1);
    assert_eq!(done.rows(), ["blocked 2", "allowed -", "blocked 2"]);
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn an_unreadable_sitemap_is_never_a_pass() {
    let server = site(vec![
        (
            "/index.xml",
            index(&[
                "@/missing.xml",
                "@/page.xml",
                "@/empty.xml",
                "nonsense",
                "@/good.xml",
            ]),
        ),
        ("/page.xml", "<!doctype html><html></html>".to_owned()),
        ("/empty.xml", String::new()),
        ("/good.xml", urlset(&["@/a"])),
        ("/busy.xml", "Service unavailable".to_owned()),
        ("/1", index(&["@/2"])),
        ("/2", index(&["@/3"])),
        ("/3", index(&["@/4"])),
        ("/4", index(&["@/good.xml"])),
    ]);
    let done = batch(&[&server.at("/index.xml")], "")
        .exits(3)
        .says("404")
        .says("<html>")
        .says("empty")
        .says("nonsense");
    assert_eq!(done.rows(), ["allowed -"]);
    batch(&[&server.at("/missing.xml")], "").exits(3);
    batch(&[&server.at("/busy.xml")], "").exits(3);
    batch(&[&server.at("/2")], "").exits(0);
    batch(&[&server.at("/1")], "").exits(3).says("limit of 3");
    batch(&["--sitemaps", &server.url], "").refuses("declares no sitemap");
    batch(&[], index(&["/"; 50_001]))
        .exits(3)
        .says("limit of 50000");
}

#[test]
fn a_sitemap_that_is_cut_anywhere_is_undetermined() {
    let whole = urlset(&["/a?b&amp;c"]);
    for end in 1..whole.len() {
        batch(&[], &whole[..end]).exits(3);
    }
}

#[test]
fn xml_is_read_as_xml() {
    let sitemap = "\n<?xml version='1.0'?><!-- <loc>/no</loc> --><s:urlset xmlns:s='s'>\
                   <s:url><s:loc>/a&#63;b=1&c=2&amp;<![CDATA[d<]]>&e;</s:loc><i:loc>/no</i:loc></s:url><s:url/></s:urlset>";
    assert_eq!(
        batch(&[], sitemap).exits(2).out,
        "allowed\t-\tGooglebot\t/a?b=1&c=2&d<&e;\ninvalid\t-\tGooglebot\t\n"
    );
    batch(&[], format!("\n{}<br>", urlset(&["/a"; 4000]))).exits(0);
    batch(
        &[],
        "<urlset><url><loc>/a</loc></url><sitemap><loc>/b</loc></sitemap></urlset>",
    )
    .exits(3)
    .says("<url> belongs");
    let atom =
        "<feed><entry><link rel='edit' href='/no'/><link href='/a?b&amp;c'></link></entry></feed>";
    assert_eq!(
        batch(&[], atom).exits(0).out,
        "allowed\t-\tGooglebot\t/a?b&c\n"
    );
}

#[test]
fn a_page_and_its_resources_are_checked_against_their_own_origins() {
    let cdn = Server::robots(ok("User-agent: *\n\nDisallow: /*.js"));
    let html = format!(
        "<base href=/assets/><link rel='Preload Stylesheet' href=a.css><link rel=canonical href=/no>\
         <script src={}></script><script>'<img src=/no>'</script>\
         <img src='data:,' data-srcset='/vault/a,b.png 1x, a.css 2x'><meta name=ROBOTS content='NOINDEX,follow'>",
        cdn.at("/app.js")
    );
    let server = site(vec![
        ("/robots.txt", RULES.to_owned()),
        ("/vault/", html.clone()),
        ("/open", html),
    ]);
    let page = |path| {
        robotest(&[
            "batch",
            "--page",
            &server.at(path),
            "-a",
            "x",
            "-H",
            "X-Key: sesame",
        ])
    };
    let done = page("/vault/")
        .exits(1)
        .prints("/assets/a.css")
        .prints("/vault/a,b.png")
        .says("noindex");
    assert_eq!(
        done.rows(),
        ["blocked 2", "allowed -", "blocked 3", "blocked 2"]
    );
    assert!(!page("/open").err.contains("noindex"));
    assert!(server.requests()[0].contains("sesame") && !cdn.requests()[0].contains("sesame"));
    page("/missing").exits(3).says("404");
}

#[test]
fn noindex_in_a_header_counts_for_the_crawler_that_it_names() {
    let page = reply(
        200,
        &["X-Robots-Tag: max-snippet: 9, googlebot: noindex"],
        "",
    );
    let server = Server::routes([("/robots.txt", ok(RULES)), ("/vault/", page)]);
    robotest(&[
        "batch",
        "--page",
        &server.at("/vault/"),
        "-a",
        "Googlebot,Bingbot",
    ])
    .says("keeps Googlebot from seeing it");
}

#[test]
fn the_shortcut_for_usual_entries_agrees_with_the_parser() {
    const TEXT: [&str; 10] = [
        "a",
        "/",
        "?",
        "&amp;",
        "&amp;",
        "&",
        "&#65;",
        "é",
        " ",
        "<![CDATA[&amp;]]>",
    ];
    const AFTER: [&str; 7] = [
        "\r\n  ",
        "<lastmod>1</lastmod>",
        "<priority>1&amp;</priority>",
        "<priority/>",
        "<loc>/b</loc>",
        "<!-- -->",
        "",
    ];
    let mut rng = fastrand::Rng::with_seed(6);
    let mut some = |pieces: &[&str]| {
        (0..rng.usize(..4))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect::<String>()
    };
    let entries: String = (0..8000)
        .map(|_| format!("\n<url><loc>/{}</loc>{}</url>", some(&TEXT), some(&AFTER)))
        .collect();
    // The blank in `<url >` leaves every entry to the parser.
    let [fast, slow] = ["<url>", "<url >"].map(|tag| {
        batch(
            &[],
            format!("<urlset>{}</urlset>", entries.replace("<url>", tag)),
        )
    });
    assert!(fast.rows().len() > 8000 && fast.out == slow.out && fast.err == slow.err);
}

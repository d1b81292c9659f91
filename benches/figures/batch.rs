//! `batch`: against the peer, through each format, and at scale.

use std::time::Duration;

use robotest::model::limits::ROBOTS_MATCHED;

use crate::inputs::{ORIGIN, paths, robots, tenfold};
use crate::measure::{Bench, ROBOTEST};
use crate::peer;
use crate::support::{Server, ok};

const DISTINCT: usize = 100_000;
const BATCH: &str = "batch -a x -f robots.txt";

pub fn race(bench: &Bench, files: &[String]) {
    let made = [(14, 15), (170, 30), (1000, 50), (50_000, 0)].map(|(rules, percent)| {
        (
            format!("up to {rules} rules, {percent}% wildcards"),
            robots(5, rules, percent).into_bytes(),
        )
    });
    let given: Vec<_> = files
        .iter()
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect();
    let (us, mut ratios) = (std::env::current_exe().unwrap(), Vec::new());
    for (name, body) in if given.is_empty() { &made[..] } else { &given } {
        let body = &body[..body.len().min(ROBOTS_MATCHED)];
        bench.file("robots.txt", body);
        bench.file("urls", tenfold(&paths(body, DISTINCT), ORIGIN, "\n"));
        let (ours, theirs) = (
            format!("{BATCH} <urls"),
            format!("{} robots.txt <urls", peer::COMMAND),
        );
        let costs = bench.in_turn(5, &[(ROBOTEST, &ours), (us.to_str().unwrap(), &theirs)]);
        let (wall, cpu) = (costs[1].wall / costs[0].wall, costs[1].cpu / costs[0].cpu);
        println!(
            "{name:40} {:4.0} ns a URL, {wall:5.2}x fast-robots by wall time, {cpu:5.2}x by CPU time",
            costs[0].wall * 1e3
        );
        ratios.push(wall);
    }
    println!(
        "geometric mean {:.2}x",
        ratios
            .iter()
            .product::<f64>()
            .powf(1.0 / ratios.len() as f64)
    );
}

fn workbook(urls: &str) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["Address", "Status Code", "Title"])
        .unwrap();
    for (row, url) in (1..).zip(urls.lines()) {
        sheet
            .write_row(row, 0, [url, "200", "A page title"])
            .unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

pub fn formats(bench: &Bench) {
    let file = robots(6, 40, 20);
    let paths = paths(file.as_bytes(), DISTINCT / 2);
    let escaped: Vec<_> = paths
        .iter()
        .map(|path| path.replace('&', "&amp;"))
        .collect();
    let accented: Vec<_> = paths
        .iter()
        .map(|path| path.replacen('e', "é", 2))
        .collect();
    bench.file("robots.txt", &file);
    bench.file("edited.txt", file.replacen("Disallow", "Allow", 3));
    bench.file("urls", tenfold(&paths, ORIGIN, "\n"));
    bench.file("accented", tenfold(&accented, ORIGIN, "\n"));
    bench.file(
        "export.csv",
        "Address,Status Code,Title\r\n".to_owned()
            + &tenfold(&paths, &format!("\"{ORIGIN}"), "\",200,A page title\r\n"),
    );
    bench.file("export.xlsx", workbook(&tenfold(&paths, ORIGIN, "\n")));
    let entries = tenfold(
        &escaped,
        &format!("  <url>\n    <loc>{ORIGIN}"),
        "</loc>\n    <lastmod>2026-12-24</lastmod>\n  </url>\n",
    );
    let sitemap = format!("<urlset>\n{entries}</urlset>");
    bench.file("sitemap.xml", &sitemap);
    let served = Server::routes([("/sitemap.xml", ok(sitemap))]);
    // Origins that serve the same bytes share an index, so each file is made different.
    let servers: Vec<_> = (0..100)
        .map(|n| Server::robots(ok(format!("{file}# {n}"))))
        .collect();
    for (name, count) in [("1-origin", 1), ("100-origins", 100)] {
        let urls: Vec<_> = paths
            .iter()
            .zip(servers[..count].iter().cycle())
            .map(|(path, server)| server.at(path))
            .collect();
        bench.file(name, tenfold(&urls, "", "\n"));
        bench.file(&format!("{name}-once"), urls[..count].join("\n"));
    }
    let fetched = served.at("/sitemap.xml");
    let inputs = [
        "urls",
        "<urls",
        "urls --json",
        "urls --format csv",
        "export.csv",
        "export.csv --format csv",
        "export.xlsx",
        "sitemap.xml",
        &fetched,
        "accented",
    ];
    let others = [
        "batch -a x 1-origin",
        "batch -a x 100-origins",
        "diff robots.txt edited.txt -a x --urls urls",
    ];
    let lines: Vec<_> = inputs
        .iter()
        .map(|input| format!("{BATCH} {input}"))
        .chain(others.map(str::to_owned))
        .collect();
    let costs = bench.in_turn(
        7,
        &lines
            .iter()
            .map(|line| (ROBOTEST, line.as_str()))
            .collect::<Vec<_>>(),
    );
    for (line, cost) in lines.iter().zip(&costs) {
        println!(
            "{line:62} {cost} {:5.2}x the first",
            cost.wall / costs[0].wall
        );
    }
    let lines = [
        "1-origin",
        "1-origin-once",
        "100-origins",
        "100-origins-once",
    ]
    .map(|list| format!("batch -a x {list}"));
    let costs = bench.in_turn(7, &lines.each_ref().map(|line| (ROBOTEST, line.as_str())));
    let ratio = (costs[2].wall - costs[3].wall) / (costs[0].wall - costs[1].wall);
    println!("100 origins in turn, less the time to fetch their files: {ratio:.2}x one origin");
}

pub fn scale(bench: &Bench) {
    let file = robots(7, 40, 20);
    let million = tenfold(&paths(file.as_bytes(), DISTINCT), ORIGIN, "\n");
    bench.file("robots.txt", &file);
    bench.file("ten-million", million.repeat(10));
    bench.file("million", million);
    let costs = bench.in_turn(
        3,
        &[
            (ROBOTEST, &format!("{BATCH} million")),
            (ROBOTEST, &format!("{BATCH} ten-million")),
        ],
    );
    println!(
        "a million URLs {}, ten million {}: {:.1}x",
        costs[0],
        costs[1],
        costs[1].wall / costs[0].wall
    );
}

pub fn origins(bench: &Bench) {
    let file = robots(7, 40, 20);
    let proxy = Server::start(None, move |url, out| {
        if url.contains("slow") {
            std::thread::sleep(Duration::from_millis(200));
        }
        // A rule with its own name keeps each origin's rules apart.
        out.write_all(&ok(format!("{file}Disallow: /{url}")))
    });
    bench.use_proxy(&proxy.url);
    let list = |name: &str, count| {
        bench.file(
            name,
            (0..count)
                .map(|n| format!("http://{name}{n}.test/cart\n"))
                .collect::<String>(),
        )
    };
    list("fast", 100_000);
    list("slow", 5120);
    println!(
        "batch of 100,000 origins {}",
        bench.robotest(1, "batch -a Googlebot fast")
    );
    for line in [
        "batch -a Googlebot slow",
        "report --from slow --store store",
    ] {
        let cost = bench.robotest(1, line);
        let least = 5120.0 / 256.0 * 0.2;
        println!(
            "5,120 origins at 200 ms, {line:34} {cost}: {:.2}x what latency and jobs allow",
            cost.wall / least
        );
    }
}

pub fn slow_servers(count: usize, delay: Duration, file: &str) -> Vec<Server> {
    let server = |response: Vec<u8>| {
        Server::start(None, move |_, out| {
            std::thread::sleep(delay);
            out.write_all(&response)
        })
    };
    std::iter::repeat_n(ok(file), count).map(server).collect()
}

//! Every command on 500 KiB files that are built to be slow.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use robotest::model::crawlers::KnownCrawler;

use crate::inputs::fill;
use crate::measure::Bench;
use crate::support::{Server, ok};

const ALL: &str = "User-agent: *\n";

fn letters(rng: &mut Rng, count: usize, joint: &str) -> String {
    (0..count)
        .map(|_| if rng.bool() { "a" } else { "b" })
        .collect::<Vec<_>>()
        .join(joint)
}

/// Two seeds give two files of the same kind.
fn files(seed: u64) -> Vec<(&'static str, String)> {
    let make = |head: &str, piece: &dyn Fn(usize, &str, &mut Rng) -> String| {
        let mut rng = Rng::with_seed(seed);
        fill(
            head,
            (0..).map(|n| piece(n, if rng.bool() { "allow" } else { "disallow" }, &mut rng)),
        )
    };
    let names: String = (0..6000).map(|n| format!("user-agent:b{n}\n")).collect();
    let known: String = KnownCrawler::all()
        .map(|known| format!("user-agent:{}\n", known.name))
        .collect();
    let each_alone = |names: &str| names.replace('\n', &format!("\nallow:/{seed}\n")) + names;
    let sitemaps: String = (0..3000)
        .map(|n| format!("sitemap:http://a.b/{}{n}\n", "ab".repeat(30)))
        .collect();
    vec![
        (
            "thousands of groups",
            make("", &|n, rule, _| format!("user-agent:b{n}\n{rule}:/*{n}\n")),
        ),
        (
            "thousands of * groups",
            make("", &|n, rule, _| {
                format!("{ALL}user-agent:b{n}\n{rule}:/{n}\n")
            }),
        ),
        (
            "names that share rules",
            make(&names, &|n, rule, _| format!("{rule}:/{n}\n")),
        ),
        (
            "and have their own",
            make(&each_alone(&names), &|n, rule, _| format!("{rule}:/{n}\n")),
        ),
        (
            "known names, wildcards",
            make(&each_alone(&known), &|n, rule, _| format!("{rule}:*{n}\n")),
        ),
        (
            "names, a few wildcards",
            fill(
                &each_alone(&names),
                (0..450).map(|n| format!("disallow:*{:x}\n", (n + seed) * 9_876_543_211)),
            ),
        ),
        (
            "many stars",
            make(ALL, &|_, rule, rng| {
                format!("{rule}:/*{}*c\n", letters(rng, 24, "*"))
            }),
        ),
        (
            "stars that change nothing",
            make(ALL, &|n, _, rng| match n % 2 {
                0 => format!("disallow:/*{}\n", letters(rng, 20, "*")),
                _ => format!("allow:/*{}\"\n", letters(rng, 20, "*")),
            })
            .replacen("\n", "\ndisallow:/\n", 1),
        ),
        (
            "near misses",
            make(ALL, &|_, rule, rng| {
                format!("{rule}:*{}\n", letters(rng, 22, ""))
            }),
        ),
        (
            "runs of one letter",
            make(ALL, &|n, rule, _| format!("{rule}:/*{}c\n", "a".repeat(n))),
        ),
        (
            "nested prefixes",
            make(ALL, &|n, rule, _| format!("{rule}:/{}\n", "a".repeat(n))),
        ),
        (
            "query spellings",
            make(ALL, &|n, rule, _| format!("{rule}:*?/%3A{n}\n")),
        ),
        ("duplicates", make(ALL, &|_, rule, _| format!("{rule}:*\n"))),
        (
            "one long rule",
            make("User-agent: *\nDisallow: /", &|_, _, rng| {
                letters(rng, 1, "") + "*"
            }),
        ),
        (
            "one-letter lines",
            make("", &|_, _, rng| letters(rng, 1, "") + "\n"),
        ),
        ("empty lines", make("", &|_, _, _| "\n".to_owned())),
        (
            "unknown keys",
            make(ALL, &|_, _, rng| letters(rng, 8, "") + ":\n"),
        ),
        (
            "three findings a line",
            make(ALL, &|n, _, _| format!("allowx:/{n} \u{a0}$$#\n")),
        ),
        (
            "sitemaps",
            make(&(sitemaps + ALL), &|_, rule, rng| {
                format!("{rule}:/*a*b*{}\n", letters(rng, 12, "*"))
            }),
        ),
    ]
}

pub fn worst(bench: &Bench) {
    let mut rng = Rng::with_seed(0);
    let urls = [letters(&mut rng, 8000, ""), "a".repeat(8000)].map(|path| format!("/{path}"));
    bench.file(
        "expect",
        "blocked /*a*b* @all\nallowed /b* *\nallowed / @all",
    );
    bench.file(
        "urls",
        (0..200)
            .map(|_| format!("/{}\n", letters(&mut rng, 50, "")))
            .collect::<String>(),
    );
    let request = |n| {
        let (path, bot) = (letters(&mut rng, 50, ""), n % 1000);
        format!("::1 - - [01/Dec/2026:10:00:00 +0000] \"GET /{path}\" 200 5 \"-\" \"b{bot}/1.0\"\n")
    };
    bench.file("log", (0..2000).map(request).collect::<String>());
    println!(
        "{:26} {:>18}  {:>18}  {:>7}  slowest command",
        "", "quiet, 8 KB URL", "worst of the rest", "diff"
    );
    for ((name, old), (_, new)) in files(1).into_iter().zip(files(2)) {
        bench.file("old", &old);
        bench.file("new", &new);
        let (bodies, turn) = ([old, new].map(ok), AtomicUsize::new(0));
        let server = Server::start(None, move |_, out| {
            out.write_all(&bodies[turn.fetch_add(1, Ordering::Relaxed) % 2])
        });
        let quiet = urls.iter().flat_map(|url| {
            ["x", "Googlebot"]
                .map(|agent| bench.robotest(3, &format!("{url} -a {agent} -f old -q")))
        });
        let quiet = quiet.max_by(|a, b| a.wall.total_cmp(&b.wall)).unwrap();
        let lines = [
            "diff old new --text",
            "diff old new --json",
            "$ -a b1 -f old",
            "$ -a Googlebot -f old --json",
            "crawlers $ -f old",
            "batch urls -a Googlebot -f old",
            "batch urls -a @all -f old",
            "show old",
            "show old --json",
            "lint old",
            "lint old --format short",
            "lint old --json",
            "lint old --format sarif",
            "lint old --format github",
            "lint old --diff",
            "edit old -a Googlebot --allow /a*b",
            "edit old -a @all --block /*.pdf",
            "edit old -a @ai --block /*",
            "diff old new --format csv",
            "diff old new --urls urls",
            "diff old new --format markdown",
            "crawlers / -f old --json",
            "assert expect old",
            "page @0/a -a Googlebot -f old",
            "logs log -f old",
            "diff old new --logs log",
            "report @0 --store store",
            "report @0 --store store --json",
            "report @0 --store store --format html",
            "history @0 --store store --show 1",
        ];
        let run =
            |line: &str| bench.robotest(1, &line.replace('$', &urls[0]).replace("@0", &server.url));
        let costs = lines.map(|line| (run(line), line));
        let (mut worst, slowest) = *costs
            .iter()
            .max_by(|a, b| a.0.wall.total_cmp(&b.0.wall))
            .unwrap();
        worst.memory = costs
            .iter()
            .map(|(cost, _)| cost.memory)
            .fold(0.0, f64::max);
        let answer = ["same", "changed", "", "undecided"][costs[0].0.code as usize];
        println!("{name:26} {quiet}  {worst}  {answer:>9}  {slowest}");
    }
}

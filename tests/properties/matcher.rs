use std::cmp::Reverse;

use fastrand::Rng;
use robotest::model::crawlers::Crawler;
use robotest::model::robots::{Dialect, Robots};

use crate::generate::{file, rule, text};
use crate::rules_of;

/// RFC 9309 §2.2.3, by backtracking.
fn naive_match(pattern: &[u8], path: &[u8]) -> bool {
    match pattern {
        [] => true,
        b"$" => path.is_empty(),
        [b'*', rest @ ..] => (0..=path.len()).any(|skip| naive_match(rest, &path[skip..])),
        [byte, rest @ ..] => path.first() == Some(byte) && naive_match(rest, &path[1..]),
    }
}

/// RFC 9309 §2.2.2, by trying every rule.
fn naive_line(rules: &[String], path: &str) -> Option<u32> {
    let rules = rules
        .iter()
        .zip(2..)
        .map(|(rule, line)| (rule.split_once(": ").unwrap(), line));
    rules
        .filter(|((_, pattern), _)| {
            !pattern.is_empty() && naive_match(pattern.as_bytes(), path.as_bytes())
        })
        .max_by_key(|&((directive, pattern), line)| {
            (pattern.len(), directive == "Allow", Reverse(line))
        })
        .map(|(_, line)| line)
}

#[test]
fn the_matcher_agrees_with_a_naive_one() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let rules: Vec<_> = (0..rng.usize(..12))
            .map(|_| rule(&mut rng, &["a", "b", "/", "*"], 6))
            .collect();
        let robots = Robots::new(file(&rules));
        let sets =
            Dialect::ALL.map(|dialect| rules_of(&Crawler::named("*", Some(dialect)), &robots));
        for _ in 0..20 {
            let path = format!("/{}", text(&mut rng, &["a", "b", "/"], 9));
            for set in &sets {
                assert_eq!(
                    set.decide(&path).map(|rule| rule.line),
                    naive_line(&rules, &path),
                    "{rules:?} {path}"
                );
            }
        }
    }
}

#[test]
fn the_index_agrees_with_the_scan() {
    const PIECES: [&str; 12] = [
        "a",
        "b",
        "/",
        "*",
        "*",
        "?",
        "%2F",
        "é",
        "$",
        "/index.htm",
        "aaaaaaaaaaaaaaaaa",
        "ab",
    ];
    let mut rng = Rng::with_seed(4);
    for (size, pieces) in std::iter::repeat_n((60, 5), 300).chain([(9000, 12)]) {
        let rules: Vec<_> = (0..rng.usize(size / 2..size))
            .map(|_| rule(&mut rng, &PIECES, pieces))
            .collect();
        let robots = Robots::new(file(&rules));
        for dialect in Dialect::ALL {
            let set = rules_of(&Crawler::named("*", Some(dialect)), &robots);
            for _ in 0..50 {
                let path = format!("/{}", text(&mut rng, &PIECES, 2 * pieces));
                let matches = Crawler::named("*", Some(dialect)).matches(&robots, &path);
                let path = dialect.normalise_path(path.as_bytes());
                let indexed = set
                    .rank_among(&path, |_| true)
                    .map(|rank| &set.entries()[rank].rule);
                let scanned = set
                    .entries()
                    .iter()
                    .find(|entry| entry.pattern.matches(&path))
                    .map(|entry| &entry.rule);
                assert_eq!(
                    (indexed, matches.winner()),
                    (scanned, scanned),
                    "{rules:?} {path:?}"
                );
            }
        }
    }
}

#[test]
fn wildcards_that_crowd_under_a_prefix_are_found_only_through_it() {
    const PREFIXES: [&str; 3] = ["/a/", "/a/b", "/bb"];
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let mut under_prefix = |pieces: &[&str], most| {
            PREFIXES[rng.usize(..3)].to_owned() + &text(&mut rng, pieces, most)
        };
        let rules = Vec::from_iter((0..25).map(|n| {
            format!(
                "{}: {}",
                ["Allow", "Disallow"][n % 2],
                under_prefix(&["a", "b", "*", "*c"], 4)
            )
        }));
        let set = rules_of(&Crawler::named("*", None), &Robots::new(file(&rules)));
        for _ in 0..60 {
            let path = under_prefix(&["a", "b", "c"], 8);
            assert_eq!(
                set.decide(&path).map(|rule| rule.line),
                naive_line(&rules, &path),
                "{rules:?} {path}"
            );
        }
    }
}

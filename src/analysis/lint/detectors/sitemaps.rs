//! Sitemap lines.

use std::collections::HashMap;

use super::text::second_record;
use crate::analysis::lint::Severity::{Error, Note, Warning};
use crate::analysis::lint::{Detector, Example, Hit, Lint, Subject};
use crate::io::http::Scope;
use crate::model::crawlers::MAJOR_CRAWLERS;
use crate::model::robots::{Key, Line, Meaning, Record, Verdict};
use crate::model::urls::{Origin, Target};

pub const SITEMAP_NOT_ABSOLUTE: Lint = Lint {
    code: "sitemap-not-absolute",
    severity: Error,
    summary: "a Sitemap value that is no absolute URL",
    explanation: "The sitemap protocol asks for a whole URL, and crawlers may skip anything less.",
    fix: "give the whole URL, such as https://example.com/sitemap.xml",
    detector: Detector::Line(sitemap_not_absolute),
};

fn sitemap_not_absolute(line: &Line, meaning: &Meaning) -> Option<Hit> {
    let record = meaning
        .effective()
        .filter(|record| record.key == Key::Sitemap && second_record(record).is_none())?;
    let hit = || {
        Hit::new(
            line.number,
            "this is no absolute URL, so crawlers may skip the sitemap",
        )
    };
    Target::parse_whole_url(record.value).is_none().then(|| {
        if record.value.is_empty() {
            hit()
        } else {
            hit().at(record.value_span.clone())
        }
    })
}

pub const BLOCKS_SITEMAP: Lint = Lint {
    code: "blocks-sitemap",
    severity: Warning,
    summary: "a sitemap that the same file blocks",
    explanation: "Search crawlers obey robots.txt when they fetch a sitemap too, so they cannot read this one. \
                  A local file is taken to belong to the sitemap's host.",
    fix: "add an Allow for the sitemap's path, or move the sitemap",
    detector: Detector::Thorough(blocks_sitemap),
};

fn blocks_sitemap(subject: &Subject) -> Vec<Hit> {
    let own_host = subject.retrieval.source.url().map(Origin::of);
    let mut sitemaps: Vec<_> = (subject.robots.records(Key::Sitemap))
        .filter_map(|(line, record)| {
            Some((
                line.number,
                record.value_span,
                Target::parse_whole_url(record.value)?,
            ))
        })
        .filter(|(.., (_, origin))| {
            own_host
                .as_ref()
                .is_none_or(|own| own.authority() == origin.authority())
        })
        .map(|(line, span, (target, _))| (line, span, target, None))
        .collect();
    for name in MAJOR_CRAWLERS.into_iter().take(if sitemaps.is_empty() {
        0
    } else {
        MAJOR_CRAWLERS.len()
    }) {
        subject.search(|budget| {
            let searchable = subject.searchable(&subject.crawler(name), budget)?;
            for (.., target, example) in sitemaps
                .iter_mut()
                .filter(|(.., example)| example.is_none())
            {
                if searchable.verdict(
                    &searchable
                        .rules()
                        .dialect()
                        .normalise_path(target.path().as_bytes()),
                    budget,
                )? == Verdict::Blocked
                {
                    *example = Some(Example::new(target.path().to_owned(), name, &searchable));
                }
            }
            Ok(())
        });
    }
    let hit = |(line, span, _, example): (_, _, _, Option<Example>)| {
        let example = example?;
        let message = format!(
            "line {} blocks this sitemap for {}",
            example.line?, example.agent
        );
        Some(Hit::new(line, message).at(span).showing(example))
    };
    sitemaps.into_iter().filter_map(hit).collect()
}

pub const DUPLICATE_SITEMAP: Lint = Lint {
    code: "duplicate-sitemap",
    severity: Note,
    summary: "a sitemap that is listed twice",
    explanation: "A Sitemap line belongs to the file, not to a group, so once is enough for every crawler.",
    fix: "delete the line",
    detector: Detector::File(duplicate_sitemap),
};

fn duplicate_sitemap(subject: &Subject) -> Vec<Hit> {
    let mut first_lines = HashMap::new();
    let records = subject
        .robots
        .records(Key::Sitemap)
        .filter(|(_, record)| !record.value.is_empty());
    let repeats = records.filter_map(|(line, record)| {
        let first = *first_lines.entry(record.value).or_insert(line.number);
        let hit = Hit::new(
            line.number,
            format!("line {first} lists this sitemap already"),
        );
        // In a file past the size limit, a deletion would bring other rules into effect.
        (first != line.number).then(|| {
            if subject.robots.is_truncated() {
                hit
            } else {
                hit.mended_by(crate::analysis::lint::Repair::DeleteLine)
            }
        })
    });
    repeats.collect()
}

pub const LOCAL_SITEMAP: Lint = Lint {
    code: "local-sitemap",
    severity: Warning,
    summary: "a sitemap on localhost or a private address",
    explanation: "No crawler can reach it. The URL usually comes from a build that ran with development settings.",
    fix: "give the sitemap's public URL",
    detector: Detector::File(|subject| {
        let is_local = |url| Scope::of_host(url) != Scope::Public;
        let hit = |(line, record): (Line, Record)| {
            let (sitemap, _) = Target::parse_whole_url(record.value)?;
            (Scope::of_host(sitemap.url()) != Scope::Public).then(|| {
                Hit::new(line.number, "no crawler can reach this host").at(record.value_span)
            })
        };
        // On a development server, such a URL is the right one.
        let is_in_development = subject.retrieval.source.url().is_some_and(is_local);
        subject
            .robots
            .records(Key::Sitemap)
            .filter(|_| !is_in_development)
            .filter_map(hit)
            .collect()
    }),
};

//! One self-contained page. The table is plain HTML. Each origin's versions and each distinct body
//! follow as inert data, which the script reads only when a file is opened.

mod data;

use std::io::Write;

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::{ReportView, Tone, access_word, ai_share, cause};
use crate::analysis::access::SiteAccess;
use crate::analysis::report::OriginState;
use crate::cli::render::escape::Safe;
use crate::cli::render::layout::{count, number, time};
use crate::io::store::Store;
use crate::model::robots::Dialect;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

#[derive(Template)]
#[template(path = "report.html", config = ".askama.toml")]
struct Page<'a> {
    view: &'a ReportView<'a>,
    now: Timestamp,
}

impl Page<'_> {
    /// Lets the page run its own style and script, and load nothing.
    fn policy(&self) -> String {
        let [style, script] =
            [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
        format!(
            "default-src 'none'; img-src data:; style-src 'sha256-{style}'; script-src 'sha256-{script}'; base-uri 'none'; form-action 'none'"
        )
    }

    /// Each figure of the summary: its count, its label, and how it looks unless it is 0.
    fn figures(&self) -> [(usize, &'static str, &'static str); 4] {
        let with =
            |test: fn(&OriginState) -> bool| self.view.rows.iter().filter(|row| test(row)).count();
        [
            (with(OriginState::is_closed), "closed to search", "bad"),
            (with(OriginState::is_down), "not fetched", "bad"),
            (with(|row| row.lints.errors > 0), "with errors", "bad"),
            (with(OriginState::has_changed), "changed", "warn"),
        ]
    }

    fn conclusion(&self) -> String {
        let sites = crate::cli::render::layout::grouped(&self.view.rows, |row| &row.domain).len();
        let alerts = if self.view.alerts.is_empty() {
            "No alerts".to_owned()
        } else {
            count(self.view.alerts.len(), "alert")
        };
        format!(
            "{alerts} for {} on {}",
            count(self.view.rows.len(), "file"),
            count(sites, "site")
        )
    }

    fn status_tone(&self, row: &OriginState) -> &'static str {
        match Tone::of(&row.version) {
            Tone::Good => "good",
            Tone::Plain => "plain",
            Tone::Caution => "warn",
            Tone::Bad => "bad",
        }
    }

    fn access_tone(&self, access: &SiteAccess) -> &'static str {
        if *access == SiteAccess::Blocked {
            "bad"
        } else {
            ""
        }
    }
}

pub fn write(
    out: &mut impl Write,
    view: &ReportView,
    store: &Store,
    dialect: Option<Dialect>,
    now: Timestamp,
) -> Result<()> {
    Page { view, now }.write_into(out)?;
    let mut data = data::Writer::new(store, dialect, now);
    for (index, row) in view.rows.iter().enumerate() {
        data.origin(out, index, row)?;
    }
    Ok(writeln!(out, "</body>\n</html>")?)
}

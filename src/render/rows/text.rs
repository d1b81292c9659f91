//! `VERDICT<TAB>LINE<TAB>AGENT<TAB>URL`.

use super::{INVALID, write_number};
use crate::batch::{Row, RowFormat};
use crate::crawlers::Crawler;
use crate::render::escape::Safe;
use crate::render::theme::Theme;
use crate::robots::Verdict;

pub struct TextRows {
    /// Each verdict, styled, with the tab after it.
    verdicts: [String; 3],
    invalid: String,
    /// Each crawler's name, between tabs.
    agents: Vec<String>,
}

impl TextRows {
    pub fn new(theme: Theme, crawlers: &[Crawler]) -> Self {
        Self {
            verdicts: Verdict::ALL.map(|verdict| format!("{}\t", theme.verdict(verdict).style(verdict))),
            invalid: format!("{}\t", theme.caution().style(INVALID)),
            agents: crawlers.iter().map(|crawler| format!("\t{}\t", Safe(crawler.name()))).collect(),
        }
    }
}

impl RowFormat for TextRows {
    fn write(&self, out: &mut Vec<u8>, row: &Row) {
        let decision = row.answer.map(|(_, decision)| decision);
        let verdict = decision.map_or(&self.invalid, |decision| &self.verdicts[decision.verdict as usize]);
        out.extend_from_slice(verdict.as_bytes());
        match decision.and_then(|decision| decision.line) {
            Some(line) => write_number(out, line),
            None => out.push(b'-'),
        }
        out.extend_from_slice(self.agents[row.crawler].as_bytes());
        row.write_url(out, |out, text| Safe(text).append_to(out));
        out.push(b'\n');
    }
}

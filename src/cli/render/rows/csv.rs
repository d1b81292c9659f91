//! CSV: a table's own columns, or the URL, and then ours.

use crate::analysis::batch::{Row, RowFormat};
use crate::cli::render::csv::{Cells, redacted};
use crate::io::lists::{Item, List};
use crate::model::crawlers::Crawler;
use crate::model::urls::{ResolvedUrl, redact};

pub struct CsvRows {
    cells: Cells,
    /// Each crawler's name, between commas.
    agents: Vec<Vec<u8>>,
}

impl CsvRows {
    pub fn new(crawlers: &[Crawler]) -> Self {
        let cells = Cells::for_stdout();
        let agent = |crawler: &Crawler| {
            let mut text = vec![b','];
            cells.write(&mut text, &[crawler.name().as_bytes()]);
            text.push(b',');
            text
        };
        Self {
            cells,
            agents: crawlers.iter().map(agent).collect(),
        }
    }
}

impl Cells {
    /// The header: a list's own columns, or `url`, and then `ours`.
    pub fn header(self, list: &List, ours: &[&str]) -> Vec<u8> {
        let (mut header, url) = (Vec::new(), [b"url".to_vec()]);
        let own = list
            .columns
            .as_deref()
            .unwrap_or(&url)
            .iter()
            .map(Vec::as_slice);
        self.row(
            &mut header,
            own.chain(ours.iter().map(|name| name.as_bytes())),
        );
        header
    }

    /// A row: its own cells, or its URL, and then whatever `ours` writes.
    #[inline]
    pub fn list_row(
        self,
        out: &mut Vec<u8>,
        list: &List,
        item: Item,
        page: Option<&ResolvedUrl>,
        ours: impl FnOnce(&mut Vec<u8>),
    ) {
        let write_own = |out: &mut Vec<u8>, cell: &[u8]| match page {
            None if cell.trim_ascii() == item.url => self.write(out, &[&redacted(cell, redact)]),
            _ => self.write(out, &[cell]),
        };
        let mut cells = item.cells();
        match (&list.columns, page) {
            (Some(columns), _) => {
                for _ in columns {
                    write_own(out, cells.next().unwrap_or_default());
                    out.push(b',');
                }
            }
            (None, Some(page)) => {
                self.write(out, &page.shown);
                out.push(b',');
            }
            (None, None) => {
                write_own(out, item.url);
                out.push(b',');
            }
        }
        ours(out);
        // Cells beyond the header go last, so that ours stay under their names.
        for cell in cells {
            out.push(b',');
            write_own(out, cell);
        }
        out.push(b'\n');
    }
}

impl RowFormat for CsvRows {
    fn header(&self, list: &List) -> Option<Vec<u8>> {
        Some(
            self.cells
                .header(list, &["verdict", "line", "agent", "reason", "rule"]),
        )
    }

    fn write(&self, out: &mut Vec<u8>, row: &Row) {
        self.cells.list_row(
            out,
            row.list(),
            row.item(),
            row.answer.map(|(page, _)| page),
            |out| {
                let rule = row.answer.and_then(|(_, decision)| decision.rule);
                out.extend_from_slice(row.verdict().as_bytes());
                out.push(b',');
                Cells::line(out, rule);
                out.extend_from_slice(&self.agents[row.crawler]);
                out.extend_from_slice(row.reason().as_bytes());
                out.push(b',');
                self.cells.rule(out, rule);
            },
        );
    }
}

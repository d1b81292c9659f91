//! CSV: a table's own columns, or the URL, and then ours.

use super::{redacted, write_number};
use crate::batch::{Row, RowFormat};
use crate::crawlers::Crawler;
use crate::lists::List;
use crate::render::escape::{Safe, is_surely_safe};
use crate::scan;

const OUR_COLUMNS: &[u8] = b"verdict,line,agent,reason,rule\n";

pub struct CsvRows {
    /// Each crawler's name, between commas.
    agents: Vec<Vec<u8>>,
}

impl CsvRows {
    pub fn new(crawlers: &[Crawler]) -> Self {
        let agent = |crawler: &Crawler| {
            let mut text = vec![b','];
            write_cell(&mut text, &[crawler.name().as_bytes()]);
            text.push(b',');
            text
        };
        Self { agents: crawlers.iter().map(agent).collect() }
    }
}

impl RowFormat for CsvRows {
    fn header(&self, list: &List) -> Option<Vec<u8>> {
        let mut header = Vec::new();
        for name in list.columns.as_deref().unwrap_or(&[b"url".to_vec()]) {
            write_cell(&mut header, &[name]);
            header.push(b',');
        }
        header.extend_from_slice(OUR_COLUMNS);
        Some(header)
    }

    fn write(&self, out: &mut Vec<u8>, row: &Row) {
        let mut cells = row.item.cells();
        match (&row.list.columns, row.answer) {
            (Some(columns), _) => {
                for _ in columns {
                    write_cell(out, &[cells.next().unwrap_or_default()]);
                    out.push(b',');
                }
            }
            (None, answer) => {
                write_cell(out, &answer.map_or([row.item.url, b""], |(page, _)| page.shown));
                out.push(b',');
            }
        }
        let rule = row.answer.and_then(|(_, decision)| decision.rule);
        out.extend_from_slice(row.verdict().as_bytes());
        out.push(b',');
        rule.inspect(|rule| write_number(out, rule.line));
        out.extend_from_slice(&self.agents[row.crawler]);
        out.extend_from_slice(row.reason().as_bytes());
        out.push(b',');
        rule.inspect(|rule| write_cell(out, &[rule.directive.as_str().as_bytes(), b": ", &rule.pattern]));
        // Cells beyond the header go last, so that ours stay under their names.
        for cell in cells {
            out.push(b',');
            write_cell(out, &[cell]);
        }
        out.push(b'\n');
    }
}

/// Writes one cell from its pieces. Most cells need no more than the copy.
#[inline]
fn write_cell(out: &mut Vec<u8>, pieces: &[&[u8]]) {
    let start = out.len();
    pieces.iter().for_each(|piece| out.extend_from_slice(piece));
    let cell = &out[start..];
    let is_special = |b| (b == b'"') | (b == b',') | (b == b';') | (b == b'@');
    if matches!(cell.first(), Some(b'=' | b'+' | b'-' | b' '))
        || scan::any(cell, is_special)
        || !is_surely_safe(cell)
    {
        let cell = out.split_off(start);
        write_special(out, &redacted(&cell));
    }
}

fn write_special(out: &mut Vec<u8>, cell: &[u8]) {
    // Semicolons and tabs are separators to some spreadsheets, so they are quoted too.
    let quote: &[u8] = if cell.iter().any(|byte| b"\",;\t\r\n".contains(byte)) { b"\"" } else { b"" };
    out.extend_from_slice(quote);
    if is_formula(cell) {
        out.push(b'\'');
    }
    for piece in cell.split_inclusive(|byte| b"\"\t\n".contains(byte)) {
        let (text, kept): (_, &[u8]) = match piece {
            [text @ .., b'"'] => (text, b"\"\""),
            [text @ .., b'\r', b'\n'] => (text, b"\r\n"),
            [text @ .., b'\t' | b'\n'] => (text, &piece[text.len()..]),
            text => (text, b""),
        };
        Safe(text).append_to(out);
        out.extend_from_slice(kept);
    }
    out.extend_from_slice(quote);
}

/// Whether a spreadsheet would run the cell. A signed number is just a number.
fn is_formula(cell: &[u8]) -> bool {
    match cell.trim_ascii_start() {
        [b'+' | b'-', rest @ ..] => !rest.iter().all(|byte| byte.is_ascii_digit() || b".,%".contains(byte)),
        [b'=' | b'@', ..] => true,
        _ => matches!(cell, [b'\t' | b'\r', ..]),
    }
}

#[cfg(test)]
mod tests {
    use super::write_cell;

    #[test]
    fn a_cell_stays_text() {
        for (cell, expected) in [
            ("plain é", "plain é"),
            ("a,\"b\"\r\nc", "\"a,\"\"b\"\"\r\nc\""),
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-2+cmd|x", "'-2+cmd|x"),
            ("-2.5%", "-2.5%"),
            ("\x1b[2J", "\\x1b[2J"),
            ("https://jo:pw@example.com/", "https://***@example.com/"),
        ] {
            let mut out = Vec::new();
            write_cell(&mut out, &[cell.as_bytes()]);
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }
}

//! Writes CSV cells that stay text in a spreadsheet and in a terminal.

use std::borrow::Cow;

use super::escape::{Safe, is_surely_safe};
use crate::model::robots::Rule;
use crate::model::scan;
use crate::model::urls::redact_urls;

/// Writes cells as they came, but for formulas, the passwords of URLs, and control characters.
#[derive(Clone, Copy)]
pub struct Cells {
    /// Elsewhere, bytes that are not UTF-8 and the marks of right-to-left text stay as they are.
    pub is_for_terminal: bool,
}

impl Cells {
    pub fn for_stdout() -> Self {
        Self {
            is_for_terminal: std::io::IsTerminal::is_terminal(&std::io::stdout()),
        }
    }

    /// Writes one cell from its pieces. Most cells need no more than the copy.
    #[inline]
    pub fn write(self, out: &mut Vec<u8>, pieces: &[&[u8]]) {
        let start = out.len();
        pieces.iter().for_each(|piece| out.extend_from_slice(piece));
        let cell = &out[start..];
        let is_special = |b| (b == b'"') | (b == b',') | (b == b';') | (b == b'@');
        if matches!(cell.first(), Some(b'=' | b'+' | b'-' | b' '))
            || scan::any(cell, is_special)
            || !is_surely_safe(cell)
        {
            let cell = out.split_off(start);
            self.write_special(out, &redacted(&cell, redact_urls));
        }
    }

    /// Writes the cell for a rule's line, which is empty if there is no rule.
    #[inline]
    pub fn line(out: &mut Vec<u8>, rule: Option<&Rule>) {
        if let Some(rule) = rule {
            out.extend_from_slice(itoa::Buffer::new().format(rule.line).as_bytes());
        }
    }

    /// Writes the cell for a rule's text.
    #[inline]
    pub fn rule(self, out: &mut Vec<u8>, rule: Option<&Rule>) {
        if let Some(rule) = rule {
            self.write(out, &rule.written());
        }
    }

    /// Writes a whole row.
    pub fn row(self, out: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        for cell in cells {
            self.write(out, &[cell.as_ref()]);
            out.push(b',');
        }
        out.pop();
        out.push(b'\n');
    }

    fn write_special(self, out: &mut Vec<u8>, cell: &[u8]) {
        // Semicolons and tabs are separators to some spreadsheets, so they are quoted too.
        let quote: &[u8] = if cell.iter().any(|byte| b"\",;\t\r\n".contains(byte)) {
            b"\""
        } else {
            b""
        };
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
            self.write_text(out, text);
            out.extend_from_slice(kept);
        }
        out.extend_from_slice(quote);
    }

    fn write_text(self, out: &mut Vec<u8>, text: &[u8]) {
        if self.is_for_terminal {
            return Safe(text).append_to(out);
        }
        for chunk in text.utf8_chunks() {
            let is_kept = |c| matches!(c, '\r' | '\u{61c}' | '\u{200e}' | '\u{200f}');
            for piece in chunk.valid().split_inclusive(is_kept) {
                let before = piece.trim_end_matches(is_kept);
                Safe(before).append_to(out);
                out.extend_from_slice(&piece.as_bytes()[before.len()..]);
            }
            out.extend_from_slice(chunk.invalid());
        }
    }
}

/// Applies `redact` to bytes, which stay as they are unless it finds something.
pub fn redacted(text: &[u8], redact: fn(&str) -> Cow<str>) -> Cow<'_, [u8]> {
    match redact(&String::from_utf8_lossy(text)) {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(redacted) => redacted.into_bytes().into(),
    }
}

/// Whether a spreadsheet would run the cell. A signed number is just a number.
fn is_formula(cell: &[u8]) -> bool {
    match cell.trim_ascii_start() {
        [b'+' | b'-', rest @ ..] => !rest
            .iter()
            .all(|byte| byte.is_ascii_digit() || b".,%".contains(byte)),
        [b'=' | b'@', ..] => true,
        _ => matches!(cell, [b'\t' | b'\r', ..]),
    }
}

#[cfg(test)]
mod tests {
    use super::Cells;

    fn written(cell: &[u8], is_for_terminal: bool) -> Vec<u8> {
        let mut out = Vec::new();
        Cells { is_for_terminal }.write(&mut out, &[cell]);
        out
    }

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
            ("Contact: info@example.com", "Contact: info@example.com"),
        ] {
            assert_eq!(
                [true, false].map(|is_for_terminal| written(cell.as_bytes(), is_for_terminal)),
                [expected.as_bytes(); 2]
            );
        }
    }

    #[test]
    fn another_encoding_is_escaped_only_for_a_terminal() {
        assert_eq!(
            (
                &written(b"caf\xE9", true)[..],
                &written(b"caf\xE9", false)[..]
            ),
            (&b"caf\\xe9"[..], &b"caf\xE9"[..])
        );
    }
}

//! Tells from the start of a list what kind it is.

mod column;
mod header;
mod sample;

use std::io::{self, Cursor, Read};

use self::sample::Sample;
use super::ListError;
use super::plain::Plain;
use super::table::Table;

/// The most that is looked at.
const SAMPLE_BYTES: usize = 64 * 1024;

/// What is known of a list besides its bytes.
pub struct Hints<'a> {
    pub name: &'a str,
    /// The `--column` flag.
    pub column: Option<&'a str>,
    pub is_fetched: bool,
}

impl Hints<'_> {
    /// Whether the user has said, by a flag or a file name, that this is a table.
    fn says_table(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        self.column.is_some()
            || [".csv", ".tsv"].iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending))
    }
}

#[derive(Debug)]
pub enum Layout {
    Xml,
    Plain(Plain),
    Table(Table),
}

/// The bytes that were looked at, then the error that stopped the looking, if one did.
pub struct Head(Cursor<Vec<u8>>, Option<io::Error>);

impl Read for Head {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 => self.1.take().map_or(Ok(0), Err),
            length => Ok(length),
        }
    }
}

impl Layout {
    /// Reads no further than it must, as the next line of a pipe may be long in coming.
    pub fn sniff(reader: &mut impl Read, hints: &Hints) -> Result<(Self, Head), ListError> {
        let (mut head, mut filled, mut judged) = (vec![0; SAMPLE_BYTES], 0, 0);
        loop {
            let read = reader.read(&mut head[filled..]);
            let at_end = matches!(read, Ok(0));
            filled += read.as_ref().unwrap_or(&0);
            let must_decide = at_end || read.is_err() || filled == head.len();
            let whole_lines = memchr::memrchr2(b'\n', b'\r', &head[..filled]).map_or(0, |at| at + 1);
            // A line that is still coming could mislead, unless it is all that there is.
            let has_no_line = head[..whole_lines].trim_ascii().is_empty();
            let seen = &head[..if at_end || must_decide && has_no_line { filled } else { whole_lines }];
            let layout = if head[..filled].trim_ascii_start().starts_with(b"<") {
                Some(Self::Xml)
            } else if must_decide || seen.len() > judged {
                Self::of_text(seen, hints, must_decide)?
            } else {
                None
            };
            if let Some(layout) = layout {
                head.truncate(filled);
                return Ok((layout, Head(Cursor::new(head), read.err())));
            }
            judged = seen.len();
        }
    }

    /// None if more text could change the answer, and it can wait.
    fn of_text(text: &[u8], hints: &Hints, must_decide: bool) -> Result<Option<Self>, ListError> {
        if text.contains(&0) {
            let cause = "it is not text; save a spreadsheet as \"CSV UTF-8\", and a list as UTF-8".to_owned();
            return Err(if hints.is_fetched { ListError::Broken(cause) } else { ListError::Unusable(cause) });
        }
        if matches!(text.trim_ascii_start(), [b'[' | b'{', b'"' | b'{' | b'\r' | b'\n' | b' ', ..])
            && !hints.is_fetched
        {
            return Err(ListError::Unusable(
                "it is JSON; give one URL a line, as `jq -r` prints them".to_owned(),
            ));
        }
        let sample = Sample::best(text, hints.column);
        if must_decide && hints.is_fetched && !sample.has_urls() {
            return Err(ListError::Broken("it is text with no URL in it, so it is no sitemap".to_owned()));
        }
        let is_table = !hints.is_fetched && sample.is_table(hints.says_table());
        let is_clear = sample.has_named_header() || !is_table && !hints.says_table();
        if !(must_decide || is_clear && sample.has_urls()) {
            Ok(None)
        } else if is_table {
            sample.table(hints.column).map(|table| Some(Self::Table(table)))
        } else {
            sample.plain(hints.column, hints.says_table()).map(|plain| Some(Self::Plain(plain)))
        }
    }
}

//! One URL a line.

use std::io::Read;

use memchr::memchr2_iter;

use super::ListError;
use super::feed::{Feed, List};
use super::tap::{BUFFER, Tap, record_too_long};
use crate::exit::Exit;
use crate::{limits, target};

#[derive(Debug, Default)]
pub struct Plain {
    /// The heading, if the list is a table of one column.
    pub heading: Option<Vec<u8>>,
    /// Non-blank lines before the first URL: the heading, and any title above it.
    pub skip: usize,
    /// A separator that every line seen has equally often, as a table without a header would.
    pub suspect: Option<char>,
}

impl Plain {
    pub fn read(mut self, mut tap: Tap<impl Read>, name: &str) -> Result<(), ListError> {
        let columns = self.heading.clone().map(|heading| vec![heading]);
        tap.feed.start(List { name: name.to_owned(), unit: "line", columns })?;
        if let Some(separator) = self.suspect {
            let advice = "which is read as part of the URL; if it separates columns, add --column 1";
            tap.feed.report(Exit::Pass, format!("{name}: the first lines all hold '{separator}', {advice}"));
        }
        let mut buffer = vec![0; BUFFER];
        let (mut kept, mut number, mut after_cr) = (0, 0, false);
        loop {
            buffer.resize(buffer.len().max(kept + BUFFER / 2), 0);
            let filled = kept + tap.read(&mut buffer[kept..])?;
            if filled == kept {
                return self.line(tap.feed, number + 1, &buffer[..kept]);
            }
            let mut start = 0;
            for end in memchr2_iter(b'\n', b'\r', &buffer[kept..filled]).map(|at| kept + at) {
                if !(after_cr && end == start && buffer[end] == b'\n') {
                    number += 1;
                    self.line(tap.feed, number, &buffer[start..end])?;
                }
                (start, after_cr) = (end + 1, buffer[end] == b'\r');
            }
            buffer.copy_within(start..filled, 0);
            kept = filled - start;
            if kept > limits::RECORD {
                return Err(record_too_long());
            }
        }
    }

    #[inline(always)]
    fn line(&mut self, feed: &mut Feed, number: u64, line: &[u8]) -> Result<(), ListError> {
        if matches!(line, [b'h' | b'/', .., b'!'..=b'~'])
            && self.heading.is_none()
            && line.len() <= limits::RECORD
        {
            feed.push(number, line);
            return Ok(());
        }
        self.untidy_line(feed, number, line)
    }

    fn untidy_line(&mut self, feed: &mut Feed, number: u64, line: &[u8]) -> Result<(), ListError> {
        match trim(line) {
            _ if line.len() > limits::RECORD => return Err(record_too_long()),
            [] => {}
            _ if self.skip > 0 => self.skip -= 1,
            // A comment, but not a spreadsheet's `#N/A`.
            [b'#'] | [b'#', b' ' | b'\t' | b'#', ..] => {}
            [b'"', quoted @ .., b'"'] => match str::from_utf8(quoted) {
                Ok(text) if text.replace("\"\"", "").contains('"') => self.push(feed, number, line),
                Ok(text) => self.push(feed, number, trim(text.replace("\"\"", "\"").as_bytes())),
                Err(_) => self.push(feed, number, quoted),
            },
            url => self.push(feed, number, url),
        }
        Ok(())
    }

    #[inline]
    fn push(&self, feed: &mut Feed, number: u64, url: &[u8]) {
        if !url.is_empty() {
            feed.push_with_cells(number, url, self.heading.is_some().then_some(url));
        }
    }
}

/// [`target::trim`], for bytes that nearly always need none.
#[inline]
pub fn trim(bytes: &[u8]) -> &[u8] {
    match bytes {
        [b'!'..=b'~', .., b'!'..=b'~'] => bytes,
        _ => str::from_utf8(bytes).map_or(bytes.trim_ascii(), |text| target::trim(text).as_bytes()),
    }
}

//! One URL a line.

use std::io::Read;

use memchr::memchr_iter;

use super::limited::{BUFFER, LimitedReader};
use super::sink::Span;
use super::{Caution, Invalid, List, ProblemKind, RowSink};
use crate::model::{limits, scan, urls};

/// The lines that are searched for signs of a table.
const LINES_WATCHED: u64 = 200;
const SEPARATORS: [u8; 2] = [b',', b';'];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Plain {
    /// The heading, if the list is a table of one column.
    pub heading: Option<Vec<u8>>,
    /// The lines of the heading, and of any titles above it.
    pub skipped: Vec<u64>,
}

/// For each separator, how often it is in each of the first URLs.
#[derive(Default)]
struct SeparatorCounts(Vec<[usize; 2]>);

impl SeparatorCounts {
    /// Warns of one that they all hold equally often, as the rows of a table without a header would.
    fn report(&mut self, sink: &mut RowSink) {
        let counts = std::mem::take(&mut self.0);
        let is_regular = |&at: &usize| {
            counts.len() > 1
                && counts
                    .iter()
                    .all(|row| row[at] > 0 && row[at] == counts[0][at])
        };
        if let Some(at) = (0..SEPARATORS.len()).find(is_regular) {
            sink.report_here(None, Caution::MaybeTable(SEPARATORS[at].into()));
        }
    }
}

impl Plain {
    pub fn read(self, mut reader: LimitedReader<impl Read>, list: List) -> Result<(), ProblemKind> {
        let columns = self.heading.clone().map(|heading| vec![heading]);
        reader.sink.start(List {
            unit: "line",
            columns,
            ..list
        })?;
        let (mut buffer, mut separators) = (vec![0; BUFFER], SeparatorCounts::default());
        let (mut kept, mut number, mut after_cr, mut ends) = (0, 0, false, Vec::new());
        // Lines that need no closer look are set aside, and handed on together.
        let mut clean = Vec::new();
        let last_watched = if self.heading.is_some() {
            u64::MAX
        } else {
            LINES_WATCHED
        };
        loop {
            buffer.resize(buffer.len().max(kept + BUFFER / 2), 0);
            let filled = kept + reader.read(&mut buffer[kept..])?;
            if filled == kept {
                self.any_line(reader.sink, number + 1, &buffer[..kept], &mut separators)?;
                separators.report(reader.sink);
                return Ok(());
            }
            let mut start = 0;
            for end in scan::positions(&buffer[kept..filled], b'\n', b'\r', &mut ends)
                .iter()
                .map(|&at| kept + at as usize)
            {
                if !(after_cr && end == start && buffer[end] == b'\n') {
                    number += 1;
                    let line = &buffer[start..end];
                    if matches!(line, [b'h' | b'/', .., b'!'..=b'~'])
                        && number > last_watched
                        && line.len() <= limits::RECORD
                    {
                        clean.push(Span {
                            number,
                            start: start as u32,
                            end: end as u32,
                        });
                    } else {
                        reader.sink.push_spans(&buffer, &clean);
                        clean.clear();
                        self.any_line(reader.sink, number, line, &mut separators)?;
                    }
                }
                (start, after_cr) = (end + 1, buffer[end] == b'\r');
            }
            reader.sink.push_spans(&buffer, &clean);
            clean.clear();
            buffer.copy_within(start..filled, 0);
            kept = filled - start;
            if kept > limits::RECORD {
                return Err(Invalid::RecordTooLong.into());
            }
        }
    }

    fn any_line(
        &self,
        sink: &mut RowSink,
        number: u64,
        line: &[u8],
        separators: &mut SeparatorCounts,
    ) -> Result<(), Invalid> {
        let unquoted;
        let url = match trim(line) {
            _ if line.len() > limits::RECORD => return Err(Invalid::RecordTooLong),
            text if is_comment(text) || self.skipped.contains(&number) => &[][..],
            [b'"', quoted @ .., b'"'] => match str::from_utf8(quoted) {
                Ok(text) if text.replace("\"\"", "").contains('"') => line,
                Ok(text) => {
                    unquoted = text.replace("\"\"", "\"");
                    trim(unquoted.as_bytes())
                }
                Err(_) => quoted,
            },
            url => url,
        };
        if !url.is_empty() {
            sink.push_with_cells(number, url, self.heading.is_some().then_some(url));
            if number <= LINES_WATCHED {
                separators
                    .0
                    .push(SEPARATORS.map(|separator| memchr_iter(separator, url).count()));
            }
        }
        Ok(())
    }
}

/// Whether a trimmed line is a comment. A spreadsheet's `#N/A` is none.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#'] | [b'#', b' ' | b'\t' | b'#', ..])
}

/// [`urls::trim`], for bytes that nearly always need none.
#[inline]
pub fn trim(bytes: &[u8]) -> &[u8] {
    match bytes {
        [b'!'..=b'~', .., b'!'..=b'~'] => bytes,
        _ => str::from_utf8(bytes).map_or(bytes.trim_ascii(), |text| urls::trim(text).as_bytes()),
    }
}

//! CSV and TSV.

use std::io::Read;

use csv::{ByteRecord, ReaderBuilder};

use super::ListError;
use super::feed::List;
use super::plain::trim;
use super::tap::{BUFFER, Tap, record_too_long};
use crate::exit::Exit;
use crate::{limits, target};

#[derive(Debug)]
pub struct Table {
    pub delimiter: u8,
    /// Records before the first row of data: the header, and any titles above it.
    pub skip: usize,
    /// The header's names, or made-up ones.
    pub columns: Vec<Vec<u8>>,
    pub url_column: usize,
}

pub fn parser<R: Read>(delimiter: u8, reader: R) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(BUFFER)
        .from_reader(reader)
}

pub fn is_blank(record: &ByteRecord) -> bool {
    record.iter().all(|cell| trim(cell).is_empty())
}

impl Table {
    pub fn read(self, tap: Tap<impl Read>, name: &str) -> Result<(), ListError> {
        let mut parser = parser(self.delimiter, tap);
        let list = List { name: name.to_owned(), unit: "row", columns: Some(self.columns.clone()) };
        parser.get_mut().feed.start(list)?;
        let (mut record, mut told_of_surplus) = (ByteRecord::new(), false);
        for number in 1.. {
            parser.get_mut().start_record();
            if !parser.read_byte_record(&mut record).map_err(io_error)? {
                break;
            }
            let spans_lines = memchr::memchr2(b'\n', b'\r', record.as_slice()).is_some();
            let feed = &mut *parser.get_mut().feed;
            let url = trim(record.get(self.url_column).unwrap_or_default());
            if record.as_slice().len() > limits::RECORD {
                return Err(record_too_long());
            } else if number as usize <= self.skip || url.is_empty() && is_blank(&record) {
                continue;
            } else if url == trim(&self.columns[self.url_column]) && !url.is_empty() {
                // The header again, where two exports were joined.
                continue;
            }
            feed.push_with_cells(number, url, &record);
            if spans_lines && record.iter().any(|cell| self.holds_a_row(cell)) {
                let cause =
                    "a quote is not closed, so the rows after it were read as one cell; close the quote";
                feed.report(Exit::Misuse, format!("{name}, row {number}: {cause}"));
            }
            if !told_of_surplus && record.iter().skip(self.columns.len()).any(|cell| !trim(cell).is_empty()) {
                told_of_surplus = true;
                let cause = "it has more cells than the header; a URL that holds the separator needs quotes";
                feed.report(Exit::Pass, format!("{name}, row {number}: {cause}"));
            }
        }
        Ok(())
    }

    /// Whether a later line of a cell has the shape of one of this table's rows.
    fn holds_a_row(&self, cell: &[u8]) -> bool {
        cell.split(|byte| b"\r\n".contains(byte)).skip(1).any(|line| {
            let cells = || line.split(|&byte| byte == self.delimiter);
            let url = cells().nth(self.url_column).and_then(|url| str::from_utf8(url).ok());
            cells().count() >= self.columns.len()
                && url.is_some_and(|url| {
                    url.starts_with('/') || target::after_scheme(url.trim_start_matches('"')).is_some()
                })
        })
    }
}

fn io_error(error: csv::Error) -> ListError {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => ListError::Broken(format!("it cannot be read as a table: {other:?}")),
    }
}

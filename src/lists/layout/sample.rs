//! The first records of a list, read with one separator, and what they suggest.

use std::collections::BTreeMap;

use csv::ByteRecord;

use super::column::{self, Likeness};
use super::header::Header;
use crate::lists::ListError;
use crate::lists::plain::Plain;
use crate::lists::table::{self, Table};

/// The most records that are looked at.
const RECORDS: usize = 200;

pub struct Sample {
    delimiter: u8,
    records: Vec<ByteRecord>,
    /// The records that hold a URL.
    data: Vec<usize>,
    /// How many cells most of those have.
    width: usize,
    header: Option<Header>,
    /// How many of the data records could not be a single URL.
    clearly_split: usize,
}

/// The evidence for a separator, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// By Excel's `sep=` line.
    is_declared: bool,
    splits_named_header: bool,
    /// No URL holds a tab.
    splits_at_tabs: bool,
    rows_match_header: bool,
    regular_rows: usize,
    /// Where both fit, the commas are more likely decimal ones.
    is_semicolon_under_header: bool,
    width: usize,
}

impl Sample {
    /// The reading with the separator that fits best.
    pub fn best(text: &[u8], column: Option<&str>) -> Self {
        let samples = [b';', b',', b'\t'].map(|delimiter| Self::new(text, delimiter, column));
        samples.into_iter().max_by_key(|sample| sample.fit(text)).expect("there are three samples")
    }

    fn fit(&self, text: &[u8]) -> Fit {
        let rows_match_header = self.header_width() > 1 && self.is_usual(self.header_width());
        Fit {
            is_declared: text.strip_prefix(b"sep=").is_some_and(|rest| rest.first() == Some(&self.delimiter)),
            splits_named_header: self.has_named_header() && self.header_width() > 1,
            splits_at_tabs: self.delimiter == b'\t' && self.width > 1,
            rows_match_header,
            regular_rows: if self.width > 1 { self.with_width(self.width) } else { 0 },
            is_semicolon_under_header: rows_match_header && self.delimiter == b';',
            width: self.width,
        }
    }

    fn new(text: &[u8], delimiter: u8, column: Option<&str>) -> Self {
        let records: Vec<_> =
            table::parser(delimiter, text).into_byte_records().flatten().take(RECORDS).collect();
        let likeness: Vec<_> = records.iter().map(|record| record.iter().map(Likeness::of).max()).collect();
        let bar = likeness.iter().flatten().copied().max().unwrap_or_default().max(Likeness::Host);
        let data: Vec<_> = (0..records.len()).filter(|&index| likeness[index] >= Some(bar)).collect();

        let mut widths = BTreeMap::<usize, usize>::new();
        data.iter().for_each(|&index| *widths.entry(records[index].len()).or_default() += 1);
        let width =
            widths.into_iter().max_by_key(|&(width, count)| (count, width)).map_or(0, |(width, _)| width);

        let is_quoted = text.trim_ascii_start().starts_with(b"\"");
        let rows = data.iter().map(|&index| &records[index]).filter(|row| row.len() > 1);
        let clearly_split = rows.filter(|row| is_quoted || cannot_be_one_url(row, delimiter, bar)).count();
        let header = Header::find(&records, &data, width, column);
        Self { delimiter, records, data, width, header, clearly_split }
    }

    pub fn has_urls(&self) -> bool {
        !self.data.is_empty()
    }

    pub fn has_named_header(&self) -> bool {
        self.header.is_some_and(|header| header.is_named)
    }

    fn header_width(&self) -> usize {
        self.header.map_or(0, |header| self.records[header.index].len())
    }

    fn with_width(&self, width: usize) -> usize {
        self.data.iter().filter(|&&index| self.records[index].len() == width).count()
    }

    fn is_usual(&self, width: usize) -> bool {
        self.with_width(width) * 2 > self.data.len()
    }

    /// A URL may hold commas and semicolons, so they separate columns only on some evidence.
    pub fn is_table(&self, user_says_so: bool) -> bool {
        match self.header_width() {
            1 if self.has_named_header() => false,
            2.. if self.has_named_header() || self.is_usual(self.header_width()) => true,
            2.. if self.width > 1 && self.is_usual(self.width) => true,
            _ => {
                self.clearly_split * 2 > self.data.len()
                    || user_says_so && self.is_uniform() && self.header.is_none()
            }
        }
    }

    fn is_uniform(&self) -> bool {
        self.width > 1 && self.with_width(self.width) == self.data.len()
    }

    pub fn table(&self, wanted: Option<&str>) -> Result<Table, ListError> {
        // A lone cell above rows of several is a title, and no header.
        let header = self.header.map(|header| &self.records[header.index]).filter(|header| header.len() > 1);
        let skip = self.header.map_or(0, |header| header.index + 1);
        let columns = match header {
            Some(header) => header.iter().map(<[u8]>::to_vec).collect(),
            None => {
                (1..=self.width).map(|number| format!("column {number}").into_bytes()).collect::<Vec<_>>()
            }
        };
        let url_column = column::choose(&columns, &self.records[skip..], wanted)?;
        Ok(Table { delimiter: self.delimiter, skip, columns, url_column })
    }

    pub fn plain(&self, wanted: Option<&str>, user_says_table: bool) -> Result<Plain, ListError> {
        let is_lone = |&index: &usize| self.records[index].len() == 1;
        // Of a title and a heading that nobody knows, the heading is the later.
        let last_above = || {
            (0..*self.data.first()?)
                .rfind(|&index| !table::is_blank(&self.records[index]))
                .filter(|&index| Likeness::of(&self.records[index][0]) == Likeness::None)
        };
        let named = self.header.filter(|header| header.is_named).map(|header| header.index);
        let header = named.or_else(|| last_above().filter(|_| user_says_table)).filter(is_lone);
        let heading = header.map(|index| self.records[index][0].to_vec());
        if wanted.is_some() {
            column::choose(&[heading.clone().unwrap_or_else(|| b"column 1".to_vec())], &[], wanted)?;
        }
        let skip = header.map_or(0, |index| {
            self.records[..=index].iter().filter(|r| r.len() > 1 || !table::is_blank(r)).count()
        });
        let suspect = (self.is_uniform() && self.data.len() > 1 && self.delimiter != b'\t')
            .then_some(self.delimiter.into());
        Ok(Plain { heading, skip, suspect })
    }
}

/// Whether a row of several cells would be a strange URL if it were not split. `bar` is what the
/// list's URLs look like.
fn cannot_be_one_url(row: &ByteRecord, delimiter: u8, bar: Likeness) -> bool {
    let has_scheme = |cell: &[u8]| cell.starts_with(b"https://") || cell.starts_with(b"http://");
    let has_tabs = delimiter == b'\t' && row.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let has_second_url = !row[0].contains(&b'?') && row.iter().skip(1).any(has_scheme);
    has_tabs || has_second_url || Likeness::of(&row[0]) < bar || row.iter().any(|cell| cell.starts_with(b" "))
}

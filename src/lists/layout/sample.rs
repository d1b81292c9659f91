//! The first records of a list, read with one separator, and what they suggest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use csv::ByteRecord;

use super::column::{self, Likeness};
use crate::lists::ListError;
use crate::lists::plain::{Plain, trim};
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
    header: Option<usize>,
    /// Whether the header has a name that is well known, or that the user gave.
    is_named: bool,
    /// How many of the data records could not be a single URL.
    clearly_split: usize,
}

impl Sample {
    /// The reading with the separator that fits best.
    pub fn best(text: &[u8], column: Option<&str>) -> Self {
        let samples = [b';', b',', b'\t'].map(|delimiter| Self::new(text, delimiter, column));
        let fit = |sample: &Self| {
            let declared =
                text.strip_prefix(b"sep=").is_some_and(|rest| rest.first() == Some(&sample.delimiter));
            let fits_header = sample.header_width() > 1 && sample.is_usual(sample.header_width());
            let is_tab = sample.delimiter == b'\t' && sample.width > 1;
            let regular = if sample.width > 1 { sample.with_width(sample.width) } else { 0 };
            (
                declared,
                sample.is_named && sample.header_width() > 1,
                is_tab,
                fits_header,
                regular,
                sample.width,
            )
        };
        samples.into_iter().max_by_key(fit).expect("there are three samples")
    }

    fn new(text: &[u8], delimiter: u8, column: Option<&str>) -> Self {
        let records: Vec<_> =
            table::parser(delimiter, text).into_byte_records().flatten().take(RECORDS).collect();
        let likeness: Vec<_> = records.iter().map(|record| record.iter().map(Likeness::of).max()).collect();
        let bar = likeness.iter().flatten().copied().max().unwrap_or_default().max(Likeness::Host);
        let (data, other): (Vec<_>, Vec<_>) =
            (0..records.len()).partition(|&index| likeness[index] >= Some(bar));

        let mut widths = BTreeMap::<usize, usize>::new();
        data.iter().for_each(|&index| *widths.entry(records[index].len()).or_default() += 1);
        let width =
            widths.into_iter().max_by_key(|&(width, count)| (count, width)).map_or(0, |(width, _)| width);

        // A title above the header may hold a URL too, but has fewer cells than the rows.
        let filled = |index: usize| records[index].iter().filter(|cell| !trim(cell).is_empty()).count();
        let first_data =
            data.iter().copied().find(|&index| records[index].len() >= width).unwrap_or(records.len());
        let named = other.iter().copied().find(|&index| {
            let is_early = index < first_data
                || data.iter().take_while(|&&row| row < index).all(|&row| filled(row) < filled(index));
            is_early && column::named(&records[index], column).is_some()
        });
        let fullest = (other.iter().copied())
            .filter(|&index| {
                index < first_data && filled(index) > 0 && !records[index].as_slice().starts_with(b"sep=")
            })
            .min_by_key(|&index| Reverse(filled(index)));
        let header = named.or(fullest);

        let is_quoted = text.trim_ascii_start().starts_with(b"\"");
        let is_split = |record: &ByteRecord| {
            record.len() > 1
                && (delimiter == b'\t' && record.iter().filter(|cell| !cell.is_empty()).count() > 1
                    || is_quoted
                    || Likeness::of(&record[0]) < bar
                    || record.iter().any(|cell| cell.starts_with(b" ")))
        };
        let clearly_split = data.iter().filter(|&&index| is_split(&records[index])).count();
        Self { delimiter, records, data, width, header, is_named: named.is_some(), clearly_split }
    }

    pub fn has_urls(&self) -> bool {
        !self.data.is_empty()
    }

    pub fn has_named_header(&self) -> bool {
        self.is_named
    }

    fn header_width(&self) -> usize {
        self.header.map_or(0, |index| self.records[index].len())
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
            1 if self.is_named => false,
            2.. if self.is_named || self.is_usual(self.header_width()) => true,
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
        let header = self.header.map(|index| &self.records[index]).filter(|header| header.len() > 1);
        let skip = self.header.map_or(0, |index| index + 1);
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
        let last_above = || (0..*self.data.first()?).rfind(|&index| !table::is_blank(&self.records[index]));
        let header = if self.is_named { self.header } else { last_above().filter(|_| user_says_table) }
            .filter(is_lone);
        let heading = header.map(|index| self.records[index][0].to_vec());
        if wanted.is_some() {
            column::choose(&[heading.clone().unwrap_or_default()], &[], wanted)?;
        }
        let skip = header.map_or(0, |index| {
            self.records[..=index].iter().filter(|r| r.len() > 1 || !table::is_blank(r)).count()
        });
        let suspect = (self.is_uniform() && self.data.len() > 1 && self.delimiter != b'\t')
            .then_some(self.delimiter.into());
        Ok(Plain { heading, skip, suspect })
    }
}

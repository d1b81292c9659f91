//! Finds the header among the first records of a table.

use std::cmp::Reverse;

use csv::ByteRecord;

use super::column::{self, Likeness};
use crate::lists::plain::trim;

#[derive(Clone, Copy)]
pub struct Header {
    pub index: usize,
    /// Whether it has a name that is well known, or that the user gave.
    pub is_named: bool,
}

impl Header {
    /// `data` lists the records that hold a URL, and most of those have `width` cells.
    pub fn find(records: &[ByteRecord], data: &[usize], width: usize, wanted: Option<&str>) -> Option<Self> {
        let filled = |index: usize| records[index].iter().filter(|cell| !trim(cell).is_empty()).count();
        let candidates = || (0..records.len()).filter(|index| !data.contains(index) && filled(*index) > 0);
        // A title above the header may hold a URL too, but has fewer cells than the rows.
        let first_row =
            data.iter().copied().find(|&index| records[index].len() >= width).unwrap_or(records.len());
        let has_only_titles_above = |index: usize| {
            index < first_row
                || data.iter().take_while(|&&row| row < index).all(|&row| filled(row) < filled(index))
        };
        let is_named = |index: usize| column::is_header(&records[index], wanted);
        if let Some(index) = candidates().find(|&index| has_only_titles_above(index) && is_named(index)) {
            return Some(Self { index, is_named: true });
        }
        let above = candidates()
            .filter(|&index| index < first_row && !records[index].as_slice().starts_with(b"sep="));
        let index = above.min_by_key(|&index| Reverse(filled(index)))?;
        // A row whose URL is a bare host is no header.
        let mut columns = records[index].iter().zip(records.get(first_row).into_iter().flatten());
        let is_row = columns.any(|(cell, below)| {
            Likeness::of(cell) == Likeness::Host && Likeness::of(below) == Likeness::Url
        });
        (!is_row).then_some(Self { index, is_named: false })
    }
}

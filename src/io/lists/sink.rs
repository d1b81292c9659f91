//! Gathers the rows of lists into chunks, and hands each chunk on.

use std::ops::Range;
use std::sync::Arc;

use url::Url;

use super::{Invalid, LeftOut, Problem, ProblemKind};
use crate::io::http::Supplier;

/// Bytes that weigh as much as one row.
const ROW_BYTES: usize = 96;

/// Where rows come from.
#[derive(Debug, Default)]
pub struct List {
    pub name: String,
    /// What a row's number counts, such as `line`.
    pub unit: &'static str,
    /// The names of a table's columns.
    pub columns: Option<Vec<Vec<u8>>>,
    /// Where it was fetched from, after any redirects.
    pub url: Option<Url>,
    pub supplier: Supplier,
    /// Whether its rows are words of the command line, where `//a/b` is a path, as in a single check.
    pub is_typed: bool,
}

/// A row's number, and where its URL is in some text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub number: u64,
    pub start: u32,
    pub end: u32,
}

/// Consecutive rows of one list.
#[derive(Debug, Default)]
pub struct Chunk {
    pub list: Arc<List>,
    /// Problems met after the last row.
    pub problems: Vec<Problem>,
    text: Vec<u8>,
    rows: Vec<Span>,
    cells: Vec<Range<u32>>,
    /// The index of each row's first cell, up to the last row that has any.
    first_cells: Vec<usize>,
}

/// One row of a chunk.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub number: u64,
    pub url: &'a [u8],
    chunk: &'a Chunk,
    index: usize,
}

impl<'a> Item<'a> {
    /// The row's own cells, if it comes from a table and they were kept.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let Chunk {
            text,
            cells,
            first_cells,
            ..
        } = self.chunk;
        let first = |row: usize| first_cells.get(row).copied().unwrap_or(cells.len());
        cells[first(self.index)..first(self.index + 1)]
            .iter()
            .map(|cell| &text[cell.start as usize..cell.end as usize])
    }
}

impl Chunk {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Its size in rows, with long rows counting as several.
    pub fn weight(&self) -> usize {
        self.rows
            .len()
            .max(self.text.len() / ROW_BYTES)
            .max(self.problems.len())
    }

    #[inline(always)]
    pub fn item(&self, index: usize) -> Item<'_> {
        let Span { number, start, end } = self.rows[index];
        Item {
            number,
            url: &self.text[start as usize..end as usize],
            chunk: self,
            index,
        }
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.row_count()).map(|index| self.item(index))
    }

    fn reset(&mut self, list: Arc<List>) {
        self.list = list;
        self.problems.clear();
        self.text.clear();
        self.rows.clear();
        self.cells.clear();
        self.first_cells.clear();
    }

    #[inline(always)]
    fn push_text(&mut self, text: &[u8]) -> Range<u32> {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        start..self.text.len() as u32
    }
}

/// Takes rows from the readers of lists.
pub struct RowSink {
    chunk: Chunk,
    chunk_weight: usize,
    keeps_cells: bool,
    /// The first list that gave a row.
    first: Option<Arc<List>>,
    /// The rows and problems that have been handed on.
    given: usize,
    pub left_out: LeftOut,
    /// Takes a full chunk, and gives a spent one to fill again.
    send: Box<dyn FnMut(Chunk) -> Chunk + Send>,
}

impl RowSink {
    pub fn new(
        chunk_weight: usize,
        keeps_cells: bool,
        send: impl FnMut(Chunk) -> Chunk + Send + 'static,
    ) -> Self {
        Self {
            chunk: Chunk::default(),
            chunk_weight,
            keeps_cells,
            first: None,
            given: 0,
            left_out: LeftOut::default(),
            send: Box::new(send),
        }
    }

    /// Says where the next rows come from.
    pub(super) fn start(&mut self, list: List) -> Result<(), ProblemKind> {
        self.flush();
        if let Some(first) = self
            .first
            .as_ref()
            .filter(|first| self.keeps_cells && first.columns != list.columns)
        {
            return Err(Invalid::OtherColumns(first.name.clone()).into());
        }
        self.chunk.list = Arc::new(list);
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, number: u64, url: &[u8]) {
        self.push_with_cells(number, url, []);
    }

    #[inline(always)]
    pub fn push_with_cells<'a>(
        &mut self,
        number: u64,
        url: &[u8],
        cells: impl IntoIterator<Item = &'a [u8]>,
    ) {
        let chunk = &mut self.chunk;
        let Range { start, end } = chunk.push_text(url);
        chunk.rows.push(Span { number, start, end });
        if self.keeps_cells {
            chunk
                .first_cells
                .resize(chunk.rows.len(), chunk.cells.len());
            for cell in cells {
                let cell = chunk.push_text(cell);
                chunk.cells.push(cell);
            }
        }
        self.flush_if_full();
    }

    /// Takes rows that lie in order in `text`, with one copy for each chunk.
    pub(super) fn push_spans(&mut self, text: &[u8], mut spans: &[Span]) {
        while let [first, more @ ..] = spans {
            let (chunk, from) = (&mut self.chunk, first.start);
            let bytes_left = self.chunk_weight * ROW_BYTES - chunk.text.len();
            let fitting = more.partition_point(|span| ((span.end - from) as usize) < bytes_left);
            let taken;
            (taken, spans) =
                spans.split_at((1 + fitting).min(self.chunk_weight - chunk.rows.len()));
            let to = chunk
                .push_text(&text[from as usize..taken[taken.len() - 1].end as usize])
                .start;
            chunk.rows.extend(taken.iter().map(|span| Span {
                number: span.number,
                start: span.start - from + to,
                end: span.end - from + to,
            }));
            self.flush_if_full();
        }
    }

    #[inline(always)]
    fn flush_if_full(&mut self) {
        if self.chunk.weight() >= self.chunk_weight {
            self.flush();
        }
    }

    /// Takes a whole list that is at hand.
    pub fn push_all(&mut self, list: List, urls: &[String]) {
        let name = list.name.clone();
        match self.start(list) {
            Ok(()) => urls
                .iter()
                .zip(1..)
                .for_each(|(url, number)| self.push(number, url.as_bytes())),
            Err(kind) => self.report(Problem::new(name, kind)),
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.chunk.problems.push(problem);
        self.flush();
    }

    /// Reports a problem with a row of the current list, or with all of it.
    pub(super) fn report_here(&mut self, row: Option<u64>, kind: impl Into<ProblemKind>) {
        let list = &self.chunk.list;
        self.report(match row {
            Some(number) => Problem::in_row(list, number, kind),
            None => Problem::new(&list.name, kind),
        });
    }

    /// How many rows there have been, and problems that are more than a caution.
    pub fn given(&mut self) -> usize {
        self.flush();
        self.given
    }

    /// Hands on what has been gathered. Readers call it before they might wait for input.
    pub fn flush(&mut self) {
        if self.chunk.weight() > 0 {
            let list = Arc::clone(&self.chunk.list);
            if self.first.is_none() && self.chunk.row_count() > 0 {
                self.first = Some(Arc::clone(&list));
            }
            let is_grave = |problem: &&Problem| !matches!(problem.kind, ProblemKind::Caution(_));
            self.given +=
                self.chunk.row_count() + self.chunk.problems.iter().filter(is_grave).count();
            self.chunk = (self.send)(std::mem::take(&mut self.chunk));
            self.chunk.reset(list);
        }
    }
}

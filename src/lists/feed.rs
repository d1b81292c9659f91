//! Gathers the rows of lists into chunks, and hands each chunk on.

use std::sync::Arc;

use super::ListError;
use crate::exit::Exit;
use crate::target::{UrlError, quote};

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
}

/// Something to tell the user, and the least exit code that it calls for.
#[derive(Debug)]
pub struct Problem {
    pub exit: Exit,
    pub message: String,
}

impl Problem {
    /// A raw space is more often followed by a remark than by more of the URL.
    pub fn raw_space(list: &List, item: Item) -> Self {
        let cause = "a space and all after it are read as part of the URL, here and in any later row";
        Self { exit: Exit::Pass, message: format!("{}, {} {}: {cause}", list.name, list.unit, item.number) }
    }

    pub fn bad_row(list: &List, item: Item, error: &UrlError) -> Self {
        let quoted = quote(&String::from_utf8_lossy(item.url));
        let message =
            format!("{}, {} {}: '{quoted}' is no usable URL: {error}", list.name, list.unit, item.number);
        Self { exit: Exit::Misuse, message }
    }
}

/// Consecutive rows of one list.
#[derive(Debug, Default)]
pub struct Chunk {
    pub list: Arc<List>,
    /// Problems met after the last row.
    pub problems: Vec<Problem>,
    /// Each row's URL, then its cells, end to end.
    text: Vec<u8>,
    /// Where each of those fields starts, and where the last one ends.
    bounds: Vec<u32>,
    /// Each row's number, and the index of its first field.
    rows: Vec<(u64, u32)>,
}

/// One row of a chunk.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub number: u64,
    pub url: &'a [u8],
    text: &'a [u8],
    cell_bounds: &'a [u32],
}

impl<'a> Item<'a> {
    /// The row's own cells, if it comes from a table and they were kept.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a> {
        let text = self.text;
        self.cell_bounds.windows(2).map(move |bounds| &text[bounds[0] as usize..bounds[1] as usize])
    }
}

impl Chunk {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Its size in rows, with long rows counting as several.
    pub fn weight(&self) -> usize {
        self.rows.len().max(self.text.len() / ROW_BYTES).max(self.problems.len())
    }

    #[inline]
    pub fn item(&self, index: usize) -> Item<'_> {
        let (number, first) = self.rows[index];
        let last = self.rows.get(index + 1).map_or(self.bounds.len() - 1, |&(_, next)| next as usize);
        let bounds = &self.bounds[first as usize..=last];
        let url = &self.text[bounds[0] as usize..bounds[1] as usize];
        Item { number, url, text: &self.text, cell_bounds: &bounds[1..] }
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.row_count()).map(|index| self.item(index))
    }

    fn reset(&mut self, list: Arc<List>) {
        self.list = list;
        self.problems.clear();
        self.text.clear();
        self.rows.clear();
        self.bounds.clear();
        self.bounds.push(0);
    }

    #[inline]
    fn push_field(&mut self, field: &[u8]) {
        self.text.extend_from_slice(field);
        self.bounds.push(self.text.len() as u32);
    }
}

/// Takes rows from the readers of lists.
pub struct Feed {
    chunk: Chunk,
    chunk_weight: usize,
    keeps_cells: bool,
    /// The first list that gave a row.
    first: Option<Arc<List>>,
    /// Takes a full chunk, and gives a spent one to fill again.
    outlet: Box<dyn FnMut(Chunk) -> Chunk + Send>,
}

impl Feed {
    pub fn new(
        chunk_weight: usize,
        keeps_cells: bool,
        outlet: impl FnMut(Chunk) -> Chunk + Send + 'static,
    ) -> Self {
        let mut chunk = Chunk::default();
        chunk.reset(Arc::default());
        Self { chunk, chunk_weight, keeps_cells, first: None, outlet: Box::new(outlet) }
    }

    /// Says where the next rows come from.
    pub(super) fn start(&mut self, list: List) -> Result<(), ListError> {
        self.flush();
        if let Some(first) =
            self.first.as_ref().filter(|first| self.keeps_cells && first.columns != list.columns)
        {
            let cause =
                format!("its columns differ from those of {}, and CSV output has one header", first.name);
            return Err(ListError::Unusable(format!("{cause}; check it on its own")));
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
        self.chunk.rows.push((number, self.chunk.bounds.len() as u32 - 1));
        self.chunk.push_field(url);
        if self.keeps_cells {
            cells.into_iter().for_each(|cell| self.chunk.push_field(cell));
        }
        if self.chunk.rows.len() >= self.chunk_weight
            || self.chunk.text.len() >= self.chunk_weight * ROW_BYTES
        {
            self.flush();
        }
    }

    /// Takes a whole list that is at hand.
    pub fn push_all(&mut self, name: &str, unit: &'static str, urls: &[String]) {
        match self.start(List { name: name.to_owned(), unit, columns: None }) {
            Ok(()) => urls.iter().zip(1..).for_each(|(url, number)| self.push(number, url.as_bytes())),
            Err(error) => self.report(Exit::Misuse, format!("{name}: {error}")),
        }
    }

    pub fn report(&mut self, exit: Exit, message: String) {
        self.chunk.problems.push(Problem { exit, message });
        self.flush();
    }

    /// Hands on what has been gathered. Readers call it before they might wait for input.
    pub fn flush(&mut self) {
        if self.chunk.weight() > 0 {
            let list = Arc::clone(&self.chunk.list);
            if self.first.is_none() && self.chunk.row_count() > 0 {
                self.first = Some(Arc::clone(&list));
            }
            self.chunk = (self.outlet)(std::mem::take(&mut self.chunk));
            self.chunk.reset(list);
        }
    }
}

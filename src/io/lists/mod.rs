//! Reads URLs out of lists, tables, workbooks and sitemaps.
//!
//! Every record that is not blank, a comment, the header or a title becomes a row or a problem.

mod declared;
mod detect;
mod limited;
mod locate;
mod plain;
mod problem;
mod quotes;
mod reader;
mod remarks;
mod sink;
mod table;
mod workbook;
mod xml;

use std::io::Read;

pub use declared::DeclaredSitemaps;
pub use locate::ListContext;

pub use problem::{Caution, Incomplete, Invalid, Problem, ProblemKind};
pub use reader::{ListOptions, ListSource, Lists, chunks};
pub use sink::{Chunk, Item, List, RowSink};
pub use xml::{Extension, LeftOut};

use self::detect::{Hints, Layout};
use self::limited::LimitedReader;
use crate::io::input::{self, Peeked};
use crate::model::limits;

/// Rows in a chunk: enough to make a hand-over cheap, few enough to stay in cache.
pub const CHUNK_ROWS: usize = 4096;

/// Reads a list in whatever format it has. The sitemaps that an index names go to `children`.
pub fn read(
    raw: impl Read + Send,
    list: List,
    options: &ListOptions,
    sink: &mut RowSink,
    children: &mut Vec<String>,
) -> Result<(), ProblemKind> {
    let bytes = Peeked::new(input::unzipped(raw), xml::LONGEST_DECLARATION, |head| {
        !workbook::MAGIC[..3].starts_with(head) && xml::settles_encoding(head)
    });
    let is_fetched = list.url.is_some();
    if !is_fetched && bytes.head().starts_with(workbook::MAGIC) {
        return workbook::read(bytes, list, options, sink);
    }
    let declared = xml::declared_encoding(bytes.head());
    let hints = Hints {
        name: &list.name,
        column: options.column.as_deref().filter(|_| !is_fetched),
        is_fetched,
    };
    let text = Peeked::new(
        input::decoded(bytes, declared),
        detect::SAMPLE_BYTES,
        |head| Layout::of_first_lines(head, &hints).is_some(),
    );
    let layout = Layout::detect(text.head(), text.is_whole(), &hints)?;
    let most = if is_fetched || layout == Layout::Xml {
        limits::DOCUMENT
    } else {
        usize::MAX
    };
    let reader = LimitedReader::new(text, most, sink);
    match layout {
        Layout::Xml => xml::read(reader, list, &options.include, children),
        Layout::Plain(plain) => plain.read(reader, list),
        Layout::Table(table) => table.read(reader, list),
    }
}

//! Reads URLs out of lists, tables, sitemaps and pages.

mod feed;
mod layout;
mod page;
mod plain;
mod reader;
mod table;
mod tap;
mod xml;

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

pub use feed::{Chunk, Feed, Item, List, Problem};
pub use page::Page;
pub use reader::{ListSource, Lists, chunks};

use self::layout::{Hints, Layout};
use self::tap::Tap;
use crate::exit::Exit;
use crate::{input, limits};

/// Rows in a chunk: enough to make a hand-over cheap, few enough to stay in cache.
pub const CHUNK_ROWS: usize = 2048;
/// What to say of input that turns out to be empty.
pub const NO_URL: &str = "the input holds no URL; give a list with one URL a line, a table or a sitemap";

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";

/// Why a list could not be read to its end.
#[derive(Debug, thiserror::Error)]
enum ListError {
    /// The user can put it right.
    #[error("{0}")]
    Unusable(String),
    /// Some of its URLs may never be seen.
    #[error("{0}")]
    Broken(String),
}

impl ListError {
    fn exit(&self) -> Exit {
        match self {
            Self::Unusable(_) => Exit::Misuse,
            Self::Broken(_) => Exit::Undetermined,
        }
    }
}

impl From<io::Error> for ListError {
    fn from(error: io::Error) -> Self {
        match error.downcast() {
            Ok(ours) => ours,
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Broken("it is cut short".to_owned())
            }
            Err(error) => Self::Broken(format!("it cannot be read to its end: {error}")),
        }
    }
}

/// Reads a list in whatever format it has. The sitemaps that an index names go to `children`.
fn read(
    mut raw: impl Read,
    hints: &Hints,
    feed: &mut Feed,
    children: &mut Vec<String>,
) -> Result<(), ListError> {
    let mut magic = Vec::new();
    raw.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic)?;
    let is_gzip = magic == GZIP_MAGIC;
    let raw = Cursor::new(magic).chain(raw);
    let bytes: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    let mut text = input::decoded(bytes);
    let (layout, head) = Layout::sniff(&mut text, hints)?;
    let mut tap = Tap::new(head.chain(text), feed);
    if hints.is_fetched || matches!(layout, Layout::Xml) {
        tap.limit_total(limits::DOCUMENT);
    }
    match layout {
        Layout::Xml => xml::read(tap, hints.name, children),
        Layout::Plain(plain) => plain.read(tap, hints.name),
        Layout::Table(table) => table.read(tap, hints.name),
    }
}

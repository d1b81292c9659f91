//! Reads URLs out of lists, tables, sitemaps and pages.

mod feed;

pub use feed::{Chunk, Feed, Item, List, Problem};

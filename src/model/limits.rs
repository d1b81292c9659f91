//! Every size limit, in one place. `docs/commands.md` lists them for users.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Bytes of a robots.txt that crawlers match against (RFC 9309 §2.5).
pub const ROBOTS_MATCHED: usize = 500 * KIB;
/// Bytes of a robots.txt that are kept for saving, linting and storing.
pub const ROBOTS_KEPT: usize = 8 * MIB;
/// Redirects followed in a row (RFC 9309 §2.3.1.2).
pub const REDIRECTS: usize = 5;
/// Bytes of one URL.
pub const URL: usize = 64 * KIB;
/// Bytes of one line or record of a list.
pub const RECORD: usize = MIB;
/// Bytes of one sitemap or page, after decompression.
pub const DOCUMENT: usize = 100 * MIB;
/// Bytes of a workbook, unpacked. Packed, it is held to [`DOCUMENT`].
pub const WORKBOOK: usize = 1024 * MIB;
/// Redirects and refreshes on the way to a page, as Google's crawlers follow them.
pub const PAGE_HOPS: usize = 10;
/// Bytes of one tag or inline stylesheet of a page.
pub const PAGE_TOKEN: usize = 32 * MIB;
/// Bytes of a page's distinct resource URLs and directives together, each counting at least 100.
pub const PAGE_FACTS: usize = 16 * MIB;
/// Elements of a sitemap that may nest. The parser keeps every open name.
pub const XML_DEPTH: usize = 256;
/// Rules of one file that are indexed for each crawler apart. Hundreds of crawlers can each have a
/// group of their own and share a huge one too, so past this they share an index.
pub const SEPARATE_RULES: usize = 100_000;
/// Sitemap indexes that may nest.
pub const INDEX_LEVELS: usize = 3;
/// Sitemaps that one index may list.
pub const INDEX_CHILDREN: usize = 50_000;
/// Bytes of an expectations file.
pub const EXPECTATIONS: usize = MIB;

/// Claims of an expectations file, counting each of a line's crawlers.
pub const CHECKS: usize = 200_000;

/// Names of unknown bots that are counted apart in a log.
pub const UNKNOWN_BOTS: usize = 1000;

/// A limit as its messages name it.
pub fn describe(bytes: usize) -> String {
    match bytes {
        MIB.. => format!("{} MiB", bytes / MIB),
        _ => format!("{} KiB", bytes / KIB),
    }
}

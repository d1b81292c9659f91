//! Finds the column of a table that holds the URLs.

use csv::ByteRecord;

use crate::lists::ListError;
use crate::lists::plain::trim;
use crate::target::{self, Target};

/// What crawl tools and Search Console call it, the likeliest first.
const WELL_KNOWN: [&str; 5] = ["Address", "URL", "Target URL", "Top pages", "Destination"];
/// What people write above a list of one column.
const HEADINGS: [&str; 10] =
    ["URLs", "Page", "Pages", "Page URL", "Landing page", "Site", "Link", "Links", "Path", "loc"];

/// How much a cell looks like a URL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    #[default]
    None,
    /// Such as `example.com`, though `St.Louis` looks the same.
    Host,
    /// It has a scheme or a path.
    Url,
}

impl Likeness {
    pub fn of(cell: &[u8]) -> Self {
        let text = String::from_utf8_lossy(trim(cell));
        if target::after_scheme(&text).is_some() || text.starts_with('/') {
            Self::Url
        } else if text.contains('.') && !text.contains(' ') && Target::parse(&text).is_ok() {
            if text.contains('/') || text.starts_with("www.") { Self::Url } else { Self::Host }
        } else {
            Self::None
        }
    }
}

fn is_called(cell: &[u8], name: &str) -> bool {
    String::from_utf8_lossy(trim(cell)).to_lowercase() == name.trim().to_lowercase()
}

/// Whether a cell has a name that marks the record as a header.
pub fn is_header(record: &ByteRecord, wanted: Option<&str>) -> bool {
    let headings = if record.len() == 1 { &HEADINGS[..] } else { &[] };
    let wanted = wanted.filter(|wanted| wanted.parse::<usize>().is_err());
    let names: Vec<&str> = wanted.into_iter().chain(WELL_KNOWN).chain(headings.iter().copied()).collect();
    record.iter().any(|cell| names.iter().any(|name| is_called(cell, name)))
}

/// The column that the user wants, else one with a well-known name, else the only one with URLs.
pub fn choose(columns: &[Vec<u8>], rows: &[ByteRecord], wanted: Option<&str>) -> Result<usize, ListError> {
    let all = || 0..columns.len();
    let called = |name: &str| all().filter(|&index| is_called(&columns[index], name)).collect::<Vec<_>>();
    let candidates = match wanted {
        Some(wanted) => match wanted.parse::<usize>() {
            Ok(number @ 1..) if number <= columns.len() => vec![number - 1],
            _ => called(wanted),
        },
        None => {
            let with_urls = holding_urls(columns.len(), rows);
            let has_any = |&index: &usize| {
                with_urls.is_empty() || cells(rows, index).any(|cell| Likeness::of(cell) > Likeness::None)
            };
            WELL_KNOWN.into_iter().map(called).find(|found| found.iter().any(has_any)).unwrap_or(with_urls)
        }
    };
    let names = |indexes: &mut dyn Iterator<Item = usize>| {
        let name = |index: usize| {
            format!("'{}' ({})", target::quote(&String::from_utf8_lossy(&columns[index])), index + 1)
        };
        indexes.take(40).map(name).collect::<Vec<_>>().join(", ")
    };
    Err(ListError::Unusable(match (&candidates[..], wanted) {
        ([only], _) => return Ok(*only),
        ([], Some(wanted)) => {
            format!("it has no column '{wanted}'; --column takes one of {}", names(&mut all()))
        }
        ([], None) => format!("no column holds URLs; name one with --column: {}", names(&mut all())),
        (several, _) => format!(
            "several columns hold URLs: {}; choose one with --column",
            names(&mut several.iter().copied())
        ),
    }))
}

fn cells(rows: &[ByteRecord], column: usize) -> impl Iterator<Item = &[u8]> {
    rows.iter().filter_map(move |row| row.get(column)).filter(|cell| !trim(cell).is_empty())
}

/// The columns that are mostly URLs, or failing that, those that have any.
fn holding_urls(width: usize, rows: &[ByteRecord]) -> Vec<usize> {
    let find = |(bar, mostly): (Likeness, bool)| {
        let holds = |&column: &usize| {
            let urls = cells(rows, column).filter(|cell| Likeness::of(cell) >= bar).count();
            urls > 0 && (!mostly || urls * 2 >= cells(rows, column).count())
        };
        Some((0..width).filter(holds).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    [(Likeness::Url, true), (Likeness::Host, true), (Likeness::Url, false)]
        .into_iter()
        .find_map(find)
        .unwrap_or_default()
}

//! Rows, in each format. They are put together from bytes, as this is the hot path of `batch`.

mod csv;
mod json;
mod text;

use super::csv::redacted;

pub use self::csv::CsvRows;
pub use self::json::JsonRows;
pub use self::text::TextRows;
use crate::analysis::batch::Row;
use crate::model::urls::{ResolvedUrl, redact};

const INVALID: &str = "invalid";
const INVALID_REASON: &str = "invalid-url";

impl Row<'_> {
    fn verdict(&self) -> &'static str {
        self.answer
            .map_or(INVALID, |(_, decision)| decision.verdict.as_str())
    }

    fn reason(&self) -> &'static str {
        self.answer
            .map_or(INVALID_REASON, |(_, decision)| decision.reason.code())
    }

    /// Writes the URL, or the text that should have been one, through `escape` unless it is plain.
    #[inline]
    fn write_url(&self, out: &mut Vec<u8>, escape: impl Fn(&mut Vec<u8>, &[u8])) {
        match self.answer {
            Some((
                ResolvedUrl {
                    shown: [[], whole],
                    is_plain: true,
                    ..
                },
                _,
            )) => out.extend_from_slice(whole),
            Some((page, _)) => page.shown.iter().for_each(|piece| escape(out, piece)),
            None => escape(out, &redacted(self.item().url, redact)),
        }
    }
}

#[inline]
fn write_number(out: &mut Vec<u8>, number: u32) {
    match number {
        ..10 => out.push(b'0' + number as u8),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

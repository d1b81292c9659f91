//! Strips the `#` comments that may end the lines of a list of sites.

use std::io::Read;

use super::{Incomplete, ProblemKind};
use crate::io::input;
use crate::model::limits;

/// The text of a list, with each line cut at a `#` that stands after a blank and outside quotes.
pub(super) fn without_remarks(reader: impl Read + Send) -> Result<Vec<u8>, ProblemKind> {
    let text = input::read_within(
        input::decoded(input::unzipped(reader), None),
        limits::DOCUMENT,
    )?
    .ok_or(Incomplete::TooLarge)?;
    let (mut kept, mut in_quotes, mut in_remark) = (Vec::with_capacity(text.len()), false, false);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'\r' | b'\n' => (in_quotes, in_remark) = (false, false),
            b'"' => in_quotes = !in_quotes,
            b'#' if !in_quotes && at > 0 && text[at - 1] == b' ' => {
                in_remark |= text.get(at + 1).is_none_or(u8::is_ascii_whitespace);
            }
            _ => {}
        }
        if !in_remark {
            kept.push(byte);
        }
    }
    Ok(kept)
}

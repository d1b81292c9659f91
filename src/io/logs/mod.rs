//! Access logs: blocks of whole lines, and the request on each line.
//!
//! A parser only finds where the fields are. Most lines are a browser's and need few of them, so
//! escapes are undone, and addresses read, only when asked for.

mod blocks;
mod clock;
mod json;
mod layouts;
mod ranges;
mod request;
mod text;
mod w3c;

pub use blocks::{Block, Blocks};
pub use layouts::{Field, JsonLayouts};
pub use ranges::{AddressRanges, RangesError};
pub use request::{Escapes, LogRequest};

use self::clock::Clock;
use self::json::JsonReader;
use self::w3c::Columns;
use crate::model::{limits, scan};

/// What a line of a log turned out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum LogLine<'a> {
    Request(LogRequest<'a>),
    /// Well formed, but with no path, such as a TLS handshake sent to a plain port.
    NoRequest,
    /// Well formed, in a format that has no User-Agent field.
    NoAgentField,
    /// Blank, or a comment.
    Nothing,
}

/// Reads lines in any of the formats. Each thread has its own.
///
/// All of it is inlined into its caller. A request that passes through memory costs a tenth more.
pub struct LineParser<'a> {
    clock: Clock,
    json: JsonReader<'a>,
    /// Those of the last `#Fields:` line.
    columns: Option<Columns>,
    line_ends: Vec<u32>,
}

impl<'a> LineParser<'a> {
    pub fn new(layouts: &'a JsonLayouts) -> Self {
        Self {
            clock: Clock::default(),
            json: JsonReader::new(layouts),
            columns: None,
            line_ends: Vec::new(),
        }
    }

    /// Calls `visit` for each line of a block.
    #[inline(always)]
    pub fn read<'b>(&mut self, block: &'b Block, mut visit: impl FnMut(Option<LogLine<'b>>)) {
        self.columns.clone_from(&block.columns);

        let (text, mut start) = (block.text(), 0);
        let mut room = std::mem::take(&mut self.line_ends);
        let mut ends = scan::positions(text, block.line_end, block.line_end, &mut room).iter();
        while start < text.len() {
            let end = ends.next().map_or(text.len(), |&end| end as usize);
            // A line somewhat past the limit may or may not have fitted in its block.
            visit(if end - start > limits::RECORD {
                None
            } else {
                self.line(&text[start..end])
            });
            start = end + 1;
        }
        self.line_ends = room;
    }

    /// None if it is unreadable.
    #[inline(always)]
    pub fn line<'b>(&mut self, line: &'b [u8]) -> Option<LogLine<'b>> {
        // Logs that are joined end to end may each have a byte order mark.
        let line = line
            .strip_prefix(b"\xEF\xBB\xBF")
            .unwrap_or(line)
            .trim_ascii();
        match (line.first(), &self.columns) {
            (None, _) => Some(LogLine::Nothing),
            (Some(b'#'), _) => {
                self.columns = self
                    .columns
                    .take()
                    .map(|old| Columns::named_in(line).unwrap_or(old));
                Some(LogLine::Nothing)
            }
            (Some(b'{'), _) => self.json.read(line, &mut self.clock),
            (_, Some(columns)) => columns.read(line, &mut self.clock),
            _ if text::is_load_balancer(line) => text::load_balancer(line, &mut self.clock),
            _ => text::combined(line, &mut self.clock),
        }
    }
}

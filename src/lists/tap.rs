//! Sits between a list's bytes and its parser: it keeps the limits, and keeps rows moving.

use std::io::{self, Read};

use super::ListError;
use super::feed::Feed;
use crate::limits;

/// The size of every parser's buffer.
pub const BUFFER: usize = 128 * 1024;

pub struct Tap<'a, R> {
    reader: R,
    pub feed: &'a mut Feed,
    total: usize,
    most: usize,
    /// What `total` may reach before the next record ends.
    record_deadline: usize,
}

impl<'a, R: Read> Tap<'a, R> {
    pub fn new(reader: R, feed: &'a mut Feed) -> Self {
        Self { reader, feed, total: 0, most: usize::MAX, record_deadline: usize::MAX }
    }

    pub fn limit_total(&mut self, most: usize) {
        self.most = most;
    }

    /// Starts a record. One that never ends is refused before it fills the memory.
    pub fn start_record(&mut self) {
        self.record_deadline = self.total + limits::RECORD;
    }

    pub fn end_record(&mut self) {
        self.record_deadline = usize::MAX;
    }
}

impl<R: Read> Read for Tap<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.total > self.record_deadline {
            return Err(io::Error::other(record_too_long()));
        }
        // The read may wait, and the rows so far should not wait with it.
        self.feed.flush();
        let length = self.reader.read(buffer)?;
        self.total += length;
        if self.total > self.most {
            return Err(io::Error::other(too_large()));
        }
        Ok(length)
    }
}

pub fn record_too_long() -> ListError {
    let limit = limits::describe(limits::RECORD);
    ListError::Unusable(format!(
        "a line or record is longer than the limit of {limit}; look for an unclosed quote, or give one URL a line"
    ))
}

pub fn too_large() -> ListError {
    ListError::Broken(format!("it is larger than the limit of {}", limits::describe(limits::DOCUMENT)))
}

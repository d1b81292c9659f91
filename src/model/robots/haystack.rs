//! A path that is searched for many literals.
//!
//! A substring search can take a few nanoseconds for each byte of the path, and 500 KiB of rules
//! ask for tens of thousands of searches: half a second on a long URL. So a path that is searched
//! often gets a table of where each byte occurs, which tests 1,024 positions in one step.

use std::cell::{Cell, OnceCell};

use memchr::{memchr_iter, memmem};

/// Searches after which the table pays for itself.
const SEARCHES_BEFORE_TABLE: u32 = 100;
/// With fewer places than this for a needle to start, setting up `memmem` costs more than it saves.
const FEW_STARTS: usize = 128;
/// Words of positions tested together.
const WORDS: usize = 16;
const BLOCK_BYTES: usize = WORDS * 8;

pub struct Haystack<'a> {
    bytes: &'a [u8],
    searches: Cell<u32>,
    table: OnceCell<Box<Positions>>,
}

impl<'a> Haystack<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            searches: Cell::new(0),
            table: OnceCell::new(),
        }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Where a non-empty `needle` first starts, at or after `from`.
    pub fn find(&self, needle: &[u8], from: usize) -> Option<usize> {
        let last_start = self
            .bytes
            .len()
            .checked_sub(needle.len())
            .filter(|&last| last >= from)?;
        let rest = &self.bytes[from..];
        let found = if last_start - from < FEW_STARTS {
            memchr_iter(needle[0], &self.bytes[from..=last_start])
                .find(|&at| rest[at..].starts_with(needle))
        } else if self.searches.get() < SEARCHES_BEFORE_TABLE {
            self.searches.set(self.searches.get() + 1);
            memmem::find(rest, needle)
        } else {
            return self
                .table
                .get_or_init(|| Positions::of(self.bytes))
                .find(needle, from, last_start);
        };
        found.map(|at| from + at)
    }
}

/// For each byte value, the set of its positions, in eight copies shifted by 0 to 7 bits, so that
/// any run of positions can be loaded from a byte boundary.
struct Positions {
    /// Where each byte value's copies start. It is 0 for those that do not occur.
    rows: [usize; 256],
    stride: usize,
    bits: Vec<u8>,
}

impl Positions {
    fn of(text: &[u8]) -> Box<Self> {
        let stride = text.len() / 8 + 1 + BLOCK_BYTES;
        let (mut rows, mut bits) = ([0; 256], vec![0]);
        for (at, &byte) in text.iter().enumerate() {
            let row = &mut rows[usize::from(byte)];
            if *row == 0 {
                *row = bits.len();
                bits.resize(*row + 8 * stride, 0);
            }
            for shift in 0..=at.min(7) {
                bits[*row + shift * stride + (at - shift) / 8] |= 1 << ((at - shift) % 8);
            }
        }
        Box::new(Self { rows, stride, bits })
    }

    fn find(&self, needle: &[u8], from: usize, last_start: usize) -> Option<usize> {
        if needle.iter().any(|&byte| self.rows[usize::from(byte)] == 0) {
            return None;
        }
        (from..=last_start).step_by(WORDS * 64).find_map(|base| {
            let mut starts = [u64::MAX; WORDS];
            for (&byte, at) in needle.iter().zip(base..) {
                let offset = self.rows[usize::from(byte)] + at % 8 * self.stride + at / 8;
                let (words, _) = self.bits[offset..offset + BLOCK_BYTES].as_chunks();
                for (start, word) in starts.iter_mut().zip(words) {
                    *start &= u64::from_le_bytes(*word);
                }
                if starts.iter().fold(0, |any, word| any | word) == 0 {
                    return None;
                }
            }
            let word = starts.iter().position(|&word| word != 0)?;
            Some(base + word * 64 + starts[word].trailing_zeros() as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_strategy_finds_the_first_occurrence() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let text: Vec<u8> = (0..rng.usize(1..2500))
                .map(|_| rng.u8(b'a'..=b'b'))
                .collect();
            let haystack = Haystack::new(&text);
            for _ in 0..3 * SEARCHES_BEFORE_TABLE {
                let needle: Vec<u8> = (0..rng.usize(1..11))
                    .map(|_| b"aaaaabbbbbc"[rng.usize(..11)])
                    .collect();
                let from = rng.usize(..=text.len());
                let expected = (from..text.len()).find(|&at| text[at..].starts_with(&needle));
                assert_eq!(haystack.find(&needle, from), expected);
            }
        }
    }
}

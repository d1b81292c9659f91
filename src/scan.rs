//! Tests every byte of a short text, in a form that the compiler turns into vector instructions.

const LANES: usize = 16;

/// Whether `test`, which must be free of branches, holds for any byte.
#[inline(always)]
pub fn any(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    let in_block = |block: &[u8]| block.iter().fold(false, |found, &byte| found | test(byte));
    match bytes.last_chunk::<LANES>() {
        // The last block overlaps the one before it, which spares a loop over the odd bytes.
        Some(last) => in_block(last) || bytes.as_chunks::<LANES>().0.iter().any(|block| in_block(block)),
        None => in_block(bytes),
    }
}

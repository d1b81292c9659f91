//! Tests every byte of a short text, in a form that the compiler turns into vector instructions.
//!
//! A test must be free of branches. The last block overlaps the one before it, which spares a
//! loop over the odd bytes.

use wide::u8x16;

const LANES: usize = 16;

/// Whether `test` holds for any byte.
#[inline(always)]
pub fn any(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    any_across(bytes, bytes, |byte, _| test(byte))
}

/// Whether `test` holds for any byte and the one after it.
#[inline(always)]
pub fn any_pair(bytes: &[u8], test: impl Fn(u8, u8) -> bool) -> bool {
    !bytes.is_empty() && any_across(&bytes[..bytes.len() - 1], &bytes[1..], test)
}

/// Whether `test` holds at any position of two texts of one length.
#[inline(always)]
pub fn any_across(left: &[u8], right: &[u8], test: impl Fn(u8, u8) -> bool) -> bool {
    let (Some(last_left), Some(last_right)) =
        (left.last_chunk::<LANES>(), right.last_chunk::<LANES>())
    else {
        return left.iter().zip(right).any(|(&a, &b)| test(a, b));
    };
    let mut found = [0_u8; LANES];
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        mark(&mut found, left, right, &test);
    }
    mark(&mut found, last_left, last_right, &test);
    found != [0; LANES]
}

#[inline(always)]
fn mark(
    found: &mut [u8; LANES],
    left: &[u8; LANES],
    right: &[u8; LANES],
    test: &impl Fn(u8, u8) -> bool,
) {
    for lane in 0..LANES {
        found[lane] |= u8::from(test(left[lane], right[lane]));
    }
}

/// Calls `visit` with each position at which `test` holds, until it gives None.
#[inline(always)]
pub fn each(
    bytes: &[u8],
    test: impl Fn(u8) -> bool,
    mut visit: impl FnMut(usize) -> Option<()>,
) -> Option<()> {
    let Some(last) = bytes.len().checked_sub(LANES) else {
        return (0..bytes.len())
            .filter(|&at| test(bytes[at]))
            .try_for_each(visit);
    };
    for start in (0..bytes.len()).step_by(4 * LANES) {
        let marks = |block: usize| {
            let (wanted, mut marked) = (start + block * LANES, [0; LANES]);
            let from = wanted.min(last);
            for (mark, &byte) in marked.iter_mut().zip(&bytes[from..from + LANES]) {
                *mark = u8::from(test(byte)).wrapping_neg();
            }
            u64::from(u8x16::from_array(marked).to_bitmask()) >> (wanted - from) << (block * LANES)
        };
        let mut found = marks(0) | marks(1) | marks(2) | marks(3);
        while found != 0 {
            visit(start + found.trailing_zeros() as usize)?;
            found &= found - 1;
        }
    }
    Some(())
}

/// `==`, without a call into the C library for up to 32 bytes. That call is slowest on no bytes at all.
#[inline(always)]
pub fn same(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (bytes.first_chunk(), bytes.last_chunk())
    }
    left.len() == right.len()
        && match left.len() {
            0..8 => left.iter().eq(right),
            8..16 => ends::<8>(left) == ends(right),
            16..=32 => ends::<16>(left) == ends(right),
            _ => left == right,
        }
}

/// A bit for each byte of up to four blocks that is one of two.
#[inline(always)]
fn marks<const BLOCKS: usize>(blocks: &[[u8; LANES]; BLOCKS], one: u8, other: u8) -> u64 {
    blocks.iter().rev().fold(0, |found, &block| {
        let block = u8x16::from_array(block);
        let equal = block.simd_eq(u8x16::splat(one)) | block.simd_eq(u8x16::splat(other));
        found << LANES | u64::from(equal.to_bitmask())
    })
}

/// Every position of either byte, in `room`. With lines of 64 bytes or more, finding their ends like
/// this takes no branch that depends on their lengths.
#[inline(always)]
pub fn positions<'a>(bytes: &[u8], one: u8, other: u8, room: &'a mut Vec<u32>) -> &'a [u32] {
    let (runs, mut count) = (bytes.as_chunks::<LANES>().0.as_chunks::<4>().0, 0);
    for (run, start) in runs.iter().zip((0..).step_by(4 * LANES)) {
        if room.len() < count + 4 * LANES {
            room.resize(2 * (count + 4 * LANES), 0);
        }
        let mut found = marks(run, one, other);
        loop {
            room[count] = start + found.trailing_zeros();
            count += usize::from(found != 0);
            found &= found.wrapping_sub(1);
            if found == 0 {
                break;
            }
        }
    }
    for at in (runs.len() * 4 * LANES..bytes.len()).filter(|&at| [one, other].contains(&bytes[at]))
    {
        room.resize(room.len().max(count + 1), 0);
        room[count] = at as u32;
        count += 1;
    }
    &room[..count]
}

/// Where the first of two bytes is. On a field of a few dozen bytes, this beats a call to `memchr2`.
///
/// It tests `BLOCKS` blocks between two branches. With enough for most fields, the branch is predictable.
#[inline(always)]
pub fn find_either<const BLOCKS: usize>(bytes: &[u8], one: u8, other: u8) -> Option<usize> {
    let mut start = 0;
    while let Some(blocks) = bytes[start..].as_chunks().0.first_chunk::<BLOCKS>() {
        let found = marks(blocks, one, other);
        if found != 0 {
            return Some(start + found.trailing_zeros() as usize);
        }
        start += BLOCKS * LANES;
    }
    if let Some(last) = bytes.len().checked_sub(BLOCKS * LANES) {
        let found = marks(
            bytes[last..].as_chunks().0.first_chunk::<BLOCKS>()?,
            one,
            other,
        );
        return (found != 0).then(|| last + found.trailing_zeros() as usize);
    }
    let Some(last) = bytes.len().checked_sub(LANES) else {
        return bytes.iter().position(|&byte| byte == one || byte == other);
    };
    loop {
        start = start.min(last);
        match marks(&[*bytes[start..].first_chunk()?], one, other) {
            0 if start == last => return None,
            0 => start += LANES,
            found => return Some(start + found.trailing_zeros() as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_searches_agree_with_a_loop_over_the_bytes() {
        let (mut rng, mut room) = (fastrand::Rng::with_seed(4), Vec::new());
        for _ in 0..5000 {
            let rarity = rng.u8(3..);
            let text = Vec::from_iter((0..rng.usize(..300)).map(|_| rng.u8(..rarity)));
            let expected =
                Vec::from_iter((0..text.len() as u32).filter(|&at| text[at as usize] < 2));
            assert_eq!(positions(&text, 0, 1, &mut room), expected);
            let mut visited = Vec::new();
            each(
                &text,
                |byte| byte < 2,
                |at| {
                    visited.push(at as u32);
                    Some(())
                },
            );
            assert_eq!(visited, expected);
            let first = expected.first().map(|&at| at as usize);
            assert_eq!(
                [find_either::<1>(&text, 0, 1), find_either::<4>(&text, 0, 1)],
                [first; 2]
            );
            let short = &text[..text.len() % 40];
            let mut changed = short.to_vec();
            changed
                .get_mut(rng.usize(..60))
                .into_iter()
                .for_each(|byte| *byte ^= 1);
            assert_eq!(same(short, &changed), short == changed);
        }
    }
}

//! Random inputs over alphabets so small that rules often collide.

use fastrand::Rng;

/// Up to `most` pieces, end to end.
pub fn text(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

/// An Allow or Disallow line.
pub fn rule(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    let directive = if rng.bool() { "Allow" } else { "Disallow" };
    let start = ["/", "/", "/", "/", "/*", "*", ""][rng.usize(..7)];
    format!("{directive}: {start}{}{}", text(rng, pieces, most), if rng.u8(..4) == 0 { "$" } else { "" })
}

/// A file with one `*` group, whose rules start on line 2.
pub fn file(rules: &[String]) -> String {
    format!("User-agent: *\n{}", rules.join("\n"))
}

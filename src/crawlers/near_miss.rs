//! Spots a mistyped name, which would otherwise get the `*` group without a word.

use super::{Crawler, Known};
use crate::robots::Robots;

/// No real name is longer, and edit distance is quadratic.
const LONGEST_NAME: usize = 64;

impl Crawler {
    /// The name that was probably meant, if neither the catalogue nor any of `files` has this one.
    pub fn near_miss(&self, files: &[&Robots]) -> Option<String> {
        if self.known.is_some() || self.name == "*" {
            return None;
        }
        let groups = files.iter().flat_map(|robots| robots.groups(self.dialect).all());
        let in_files = groups.flat_map(|group| &group.agents).map(|agent| &*agent.name);
        let names: Vec<&str> =
            Known::all().iter().flat_map(Known::tokens).map(|name| name as &str).chain(in_files).collect();
        if names.iter().any(|name| name.eq_ignore_ascii_case(&self.name)) {
            return None;
        }
        let with_bot = format!("{}bot", self.name);
        let shortened = || names.iter().copied().find(|name| name.eq_ignore_ascii_case(&with_bot));
        closest(&self.name, names.iter().copied()).or_else(shortened).map(str::to_owned)
    }
}

/// The candidate that `word` is most likely a typo of, ignoring case: one slip away, or two in a
/// word of eight letters or more.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let slips = match word.len() {
        4..8 => 1,
        8..=LONGEST_NAME => 2,
        _ => return None,
    };
    let word = word.to_ascii_lowercase();
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= slips);
    near.map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

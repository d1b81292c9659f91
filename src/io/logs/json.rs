//! Reads a request from a line of JSON.
//!
//! A general parser takes several times as long as all else on a line, so this only walks the
//! structure. A property test holds it to serde_json, which also undoes the escapes.

use std::ptr;

use smallvec::SmallVec;

use super::layouts::{Field, JsonLayouts, Keys, Wanted};
use super::text::{quoted, target};
use super::{Clock, Escapes, LogLine, LogRequest};
use crate::model::scan;

/// Deeper nesting makes a line unreadable, which bounds the stack.
const DEEPEST: usize = 64;

/// Members of a line whose names are remembered, and the bytes that such a name may take.
const REMEMBERED: usize = 256;
const LONGEST_NAME: usize = 64;

type Values<'a> = [Option<&'a [u8]>; Field::ALL.len()];

pub struct JsonReader<'a> {
    layouts: &'a JsonLayouts,
    /// The one that fitted last.
    current: Option<&'a Keys>,
    names: Vec<Name<'a>>,
}

impl<'a> JsonReader<'a> {
    pub fn new(layouts: &'a JsonLayouts) -> Self {
        Self {
            layouts,
            current: None,
            names: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn read<'b>(&mut self, line: &'b [u8], clock: &mut Clock) -> Option<LogLine<'b>> {
        let mut found = Values::default();
        if let Some(keys) = self.current {
            self.walk(line, keys, &mut found)?;
        }
        if found[Field::Path as usize].is_none() {
            let each = self
                .layouts
                .0
                .iter()
                .map(|keys| {
                    let mut found = Values::default();
                    self.walk(line, keys, &mut found).map(|()| (keys, found))
                })
                .collect::<Option<Vec<_>>>()?;
            let has_agent = each
                .iter()
                .any(|(_, found)| found[Field::Agent as usize].is_some());
            let with_path = each
                .into_iter()
                .filter(|(_, found)| found[Field::Path as usize].is_some());
            let Some(best) = with_path.max_by_key(|(_, found)| found.iter().flatten().count())
            else {
                // With a User-Agent it is a request, whose path has a name that is not known.
                return (!has_agent).then_some(LogLine::NoRequest);
            };
            (self.current, found) = (Some(best.0), best.1);
        }
        let text = |field: Field| found[field as usize].unwrap_or_default();
        Some(
            LogRequest {
                time: clock.any(text(Field::Time)),
                address: text(Field::Address),
                host: text(Field::Host),
                target: match text(Field::Path) {
                    request @ [b'A'..=b'Z', ..] => target(request),
                    path => path,
                },
                query: b"",
                agent: found[Field::Agent as usize],
                status: text(Field::Status),
                escapes: Escapes::Json,
            }
            .into_line(),
        )
    }

    /// None if the line is not one object.
    #[inline]
    fn walk<'b>(&mut self, line: &'b [u8], keys: &'a Keys, found: &mut Values<'b>) -> Option<()> {
        let mut walk = LinePass {
            found,
            names: &mut self.names,
            members: 0,
        };
        walk.object(&line[1..], Some(keys), 0)?
            .is_empty()
            .then_some(())
    }
}

#[inline(always)]
fn after(text: &[u8], byte: u8) -> Option<&[u8]> {
    match text {
        [first, rest @ ..] if *first == byte => Some(rest),
        _ => text.trim_ascii_start().strip_prefix(&[byte]),
    }
}

/// A member's name, as an earlier line had it. The next line nearly always has it in the same place.
struct Name<'k> {
    /// Up to and with its colon.
    written: SmallVec<[u8; LONGEST_NAME]>,
    /// What it was looked up in, and what that gave.
    among: Option<&'k Keys>,
    wanted: Option<&'k Wanted>,
}

/// One pass over a line. Each step takes the text that is left, and returns what follows its part.
struct LinePass<'a, 'k, 'n> {
    found: &'n mut Values<'a>,
    names: &'n mut Vec<Name<'k>>,
    /// How many have been passed, at any depth.
    members: usize,
}

impl<'a, 'k> LinePass<'a, 'k, '_> {
    /// Its `{` is gone already.
    fn object(
        &mut self,
        mut text: &'a [u8],
        keys: Option<&'k Keys>,
        depth: usize,
    ) -> Option<&'a [u8]> {
        if let Some(rest) = after(text, b'}') {
            return Some(rest);
        }
        loop {
            let (wanted, rest) = match self.known_name(text, keys) {
                Some(known) => known,
                None => self.new_name(text, keys)?,
            };
            self.members += 1;
            let rest = self.value(rest, wanted, depth)?;
            match after(rest, b',') {
                Some(next) => text = next,
                None => return after(rest, b'}'),
            }
        }
    }

    #[inline(always)]
    fn known_name(
        &self,
        text: &'a [u8],
        keys: Option<&Keys>,
    ) -> Option<(Option<&'k Wanted>, &'a [u8])> {
        let name = self.names.get(self.members)?;
        let (written, rest) = text.split_at_checked(name.written.len())?;
        let is_same = name.among.map(ptr::from_ref) == keys.map(ptr::from_ref)
            && scan::same(written, &name.written);
        is_same.then_some((name.wanted, rest))
    }

    #[inline(never)]
    fn new_name(
        &mut self,
        text: &'a [u8],
        keys: Option<&'k Keys>,
    ) -> Option<(Option<&'k Wanted>, &'a [u8])> {
        let (name, rest) = quoted::<2>(after(text, b'"')?)?;
        let rest = after(rest, b':')?;
        let wanted = keys
            .and_then(|keys| keys.0.iter().find(|(key, _)| scan::same(key, name)))
            .map(|(_, wanted)| wanted);
        let written = &text[..text.len() - rest.len()];
        if self.members < REMEMBERED && written.len() <= LONGEST_NAME {
            let name = Name {
                written: SmallVec::from_slice(written),
                among: keys,
                wanted,
            };
            match self.names.get_mut(self.members) {
                Some(earlier) => *earlier = name,
                None => self.names.push(name),
            }
        }
        Some((wanted, rest))
    }

    #[inline(always)]
    fn value(
        &mut self,
        text: &'a [u8],
        wanted: Option<&'k Wanted>,
        depth: usize,
    ) -> Option<&'a [u8]> {
        let text = if text.first() == Some(&b'"') {
            text
        } else {
            text.trim_ascii_start()
        };
        let (content, rest) = match text.split_first()? {
            (b'"', rest) => quoted::<4>(rest)?,
            (b'{' | b'[', _) if depth == DEEPEST => return None,
            (b'{', rest) => {
                let keys = if let Some(Wanted::Object(keys)) = wanted {
                    Some(keys)
                } else {
                    None
                };
                return self.object(rest, keys, depth + 1);
            }
            (b'[', rest) => return self.array(rest, wanted, depth + 1),
            _ => {
                let length = text
                    .iter()
                    .take_while(|&&byte| {
                        byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+')
                    })
                    .count();
                let (word, rest) = text.split_at(Some(length).filter(|&length| length > 0)?);
                (if word == b"null" { b"" } else { word }, rest)
            }
        };
        match wanted {
            Some(&Wanted::Value(field)) => self.found[field as usize] = Some(content),
            Some(&Wanted::Fallback(field)) => _ = self.found[field as usize].get_or_insert(content),
            _ => {}
        }
        Some(rest)
    }

    fn array(
        &mut self,
        mut text: &'a [u8],
        mut wanted: Option<&'k Wanted>,
        depth: usize,
    ) -> Option<&'a [u8]> {
        if let Some(rest) = after(text, b']') {
            return Some(rest);
        }
        loop {
            let rest = self.value(text, wanted.take(), depth)?;
            match after(rest, b',') {
                Some(next) => text = next,
                None => return after(rest, b']'),
            }
        }
    }
}

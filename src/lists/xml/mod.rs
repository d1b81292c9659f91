//! XML sitemaps and their indexes, RSS and Atom.

mod shortcut;

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Error, Reader, XmlVersion};

use super::ListError;
use super::feed::{Feed, List};
use super::plain::trim;
use super::tap::{BUFFER, Tap};
use crate::limits;
use crate::target::quote;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sitemap,
    Index,
    Rss,
    Atom,
}

/// Each root element, and the elements that lead from it to a URL.
const FORMATS: [(&str, Kind, &[&str]); 5] = [
    ("urlset", Kind::Sitemap, &["url", "loc"]),
    ("sitemapindex", Kind::Index, &["sitemap", "loc"]),
    ("rss", Kind::Rss, &["channel", "item", "link"]),
    ("RDF", Kind::Rss, &["item", "link"]),
    ("feed", Kind::Atom, &["entry", "link"]),
];

/// Follows the open elements, to know when it is inside one that holds a URL.
struct Walker<'a> {
    kind: Kind,
    /// The root and the elements under it, with the root's prefix, so `image:loc` is never `loc`.
    trail: Vec<String>,
    depth: usize,
    /// How many of the open elements lie on the trail.
    on_trail: usize,
    /// The parser gives text in pieces, split at each entity and CDATA section.
    text: String,
    entry_has_url: bool,
    count: u64,
    children: &'a mut Vec<String>,
}

/// Pages go to the feed, and the sitemaps that an index names go to `children`.
pub fn read(tap: Tap<impl Read>, name: &str, children: &mut Vec<String>) -> Result<(), ListError> {
    let mut parser = Reader::from_reader(BufReader::with_capacity(BUFFER, tap));
    parser.config_mut().allow_dangling_amp = true;
    parser.get_mut().get_mut().feed.start(List { name: name.to_owned(), unit: "entry", columns: None })?;
    let (trail, text) = Default::default();
    let mut walker = Walker {
        kind: Kind::Sitemap,
        trail,
        depth: 0,
        on_trail: 0,
        text,
        entry_has_url: false,
        count: 0,
        children,
    };
    let mut buffer = Vec::new();
    let mut after_tag = false;
    loop {
        if after_tag && walker.is_between_usual_entries() {
            let mut stream = parser.stream();
            while let Some(rest) = shortcut::entry(stream.get_ref().buffer(), &mut buffer) {
                stream.consume(stream.get_ref().buffer().len() - rest.len());
                walker.count += 1;
                stream.get_mut().get_mut().feed.push(walker.count, trim(&buffer));
            }
        }
        buffer.clear();
        match (walker.is_in_url(), parser.get_mut().get_mut()) {
            (true, tap) if walker.text.is_empty() => tap.start_record(),
            (true, _) => {}
            (false, tap) => tap.end_record(),
        }
        // Outside a URL, the blanks between elements need not become events.
        parser.config_mut().trim_text_start = !walker.is_in_url();
        let event =
            parser.read_event_into(&mut buffer).map_err(|error| explain(error, parser.buffer_position()))?;
        let feed = &mut *parser.get_mut().get_mut().feed;
        after_tag = matches!(event, Event::Start(_) | Event::End(_));
        match event {
            Event::Start(element) => walker.open(&element, feed)?,
            Event::End(_) => walker.close(feed)?,
            Event::Empty(element) => walker.open(&element, feed).and_then(|()| walker.close(feed))?,
            Event::Text(text) if walker.is_in_url() => walker.text.push_str(&text),
            Event::CData(text) if walker.is_in_url() => walker.text.push_str(&text),
            Event::GeneralRef(entity) if walker.is_in_url() => push_entity(&mut walker.text, &entity),
            // A document that is cut between two tags ends like any other.
            Event::Eof if walker.on_trail > 0 || walker.trail.is_empty() => return Err(cut_short()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

impl Walker<'_> {
    fn is_in_url(&self) -> bool {
        self.depth > 0 && self.on_trail == self.trail.len()
    }

    fn is_between_usual_entries(&self) -> bool {
        self.depth == 1 && self.on_trail == 1 && self.trail[0] == "urlset"
    }

    fn open(&mut self, element: &BytesStart, feed: &mut Feed) -> Result<(), ListError> {
        if self.depth == 0 {
            self.open_root(element)?;
        } else if self.depth == limits::XML_DEPTH {
            return Err(ListError::Broken(format!(
                "its elements nest deeper than the limit of {}",
                limits::XML_DEPTH
            )));
        }
        let name = element.name().0;
        let next_step = self.trail.get(self.depth).filter(|_| self.on_trail == self.depth);
        match next_step {
            Some(step) if step == name => {
                self.on_trail += 1;
                let is_atom_link = self.kind == Kind::Atom && self.is_in_url();
                if is_atom_link && attribute(element, "rel").is_none_or(|rel| rel == "alternate") {
                    self.text = attribute(element, "href").unwrap_or_default();
                    self.emit(feed)?;
                }
            }
            // An entry of the wrong kind would vanish without a word. Extensions have other names.
            Some(step)
                if self.depth == 1
                    && matches!(self.kind, Kind::Sitemap | Kind::Index)
                    && is_entry(element) =>
            {
                return Err(ListError::Broken(format!("it has <{}> where <{step}> belongs", quote(name))));
            }
            _ => {}
        }
        self.depth += 1;
        Ok(())
    }

    fn open_root(&mut self, root: &BytesStart) -> Result<(), ListError> {
        let (name, local) = (root.name().0, root.local_name().into_inner());
        match FORMATS.into_iter().find(|(known, ..)| *known == local) {
            Some((_, kind, steps)) => {
                let prefix = if kind == Kind::Rss { "" } else { &name[..name.len() - local.len()] };
                let steps = steps.iter().map(|step| format!("{prefix}{step}"));
                (self.kind, self.trail) = (kind, std::iter::once(name.to_owned()).chain(steps).collect());
            }
            // Some servers append a script or a comment to every response.
            None if !self.trail.is_empty() => {}
            None => {
                let name = quote(name);
                return Err(ListError::Broken(format!(
                    "it starts with <{name}>, so it is no sitemap or feed; for a web page, use --page"
                )));
            }
        }
        Ok(())
    }

    fn close(&mut self, feed: &mut Feed) -> Result<(), ListError> {
        if self.on_trail == self.depth && self.depth > 0 {
            let ends_entry = self.depth + 1 == self.trail.len();
            // An entry without its URL gives an empty one, which is then reported.
            let (ends_url, lacks_url) =
                (self.is_in_url() && self.kind != Kind::Atom, ends_entry && !self.entry_has_url);
            if ends_url || lacks_url {
                self.emit(feed)?;
            }
            self.text.clear();
            self.entry_has_url &= !ends_entry;
            self.on_trail -= 1;
        }
        self.depth = self.depth.saturating_sub(1);
        Ok(())
    }

    fn emit(&mut self, feed: &mut Feed) -> Result<(), ListError> {
        self.count += 1;
        self.entry_has_url = true;
        if self.kind != Kind::Index {
            feed.push(self.count, trim(self.text.as_bytes()));
        } else if self.children.len() < limits::INDEX_CHILDREN {
            self.children.push(self.text.clone());
        } else {
            self.children.clear();
            return Err(ListError::Broken(format!(
                "it lists more sitemaps than the limit of {}",
                limits::INDEX_CHILDREN
            )));
        }
        Ok(())
    }
}

fn is_entry(element: &BytesStart) -> bool {
    ["url", "sitemap", "loc"].iter().any(|name| name.eq_ignore_ascii_case(element.local_name().into_inner()))
}

/// What only looks like an entity, such as the `&b;` of `?a=1&b;c`, stays as written.
fn push_entity(text: &mut String, entity: &BytesRef) {
    match (entity.resolve_char_ref(), resolve_predefined_entity(entity)) {
        (Ok(Some(c)), _) => text.push(c),
        (_, Some(value)) => text.push_str(value),
        _ => text.extend(["&", entity, ";"]),
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    Some(
        attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .unwrap_or_else(|_| attribute.value.clone())
            .into_owned(),
    )
}

fn cut_short() -> ListError {
    ListError::Broken("the sitemap is cut short: it ends before its closing tag".to_owned())
}

fn explain(error: Error, position: u64) -> ListError {
    match error {
        Error::Io(error) => Arc::into_inner(error).unwrap_or_else(|| io::ErrorKind::Other.into()).into(),
        Error::Syntax(_) => {
            ListError::Broken(format!("the sitemap is cut short or malformed near byte {position}: {error}"))
        }
        Error::Encoding(_) => ListError::Broken(format!(
            "it is not UTF-8 near byte {position}; save it as UTF-8, as sitemaps must be"
        )),
        _ => ListError::Broken(format!("it is not well-formed XML near byte {position}: {error}")),
    }
}

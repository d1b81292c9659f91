//! XML sitemaps and their indexes, RSS and Atom.

mod role;
mod shortcut;
mod text;
mod walker;

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use quick_xml::events::Event;
use quick_xml::{Error, Reader};

pub use text::{LONGEST_DECLARATION, declared_encoding, settles_encoding};

use self::walker::Walker;
use super::limited::{BUFFER, LimitedReader};
use super::{Incomplete, List, ProblemKind};

/// URLs that a sitemap's entry may list beside its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Images,
    Videos,
    Alternates,
}

/// How many URLs of each extension were not asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut([usize; 3]);

impl LeftOut {
    pub fn of(&self, extension: Extension) -> usize {
        self.0[extension as usize]
    }
}

/// Pages go to the sink, and the sitemaps that an index names go to `children`.
pub fn read(
    reader: LimitedReader<impl Read>,
    list: List,
    include: &[Extension],
    children: &mut Vec<String>,
) -> Result<(), ProblemKind> {
    let mut walker = Walker::new(list.url.clone(), include, children);
    reader.sink.start(List {
        unit: "entry",
        ..list
    })?;
    let mut parser = Reader::from_reader(BufReader::with_capacity(BUFFER, reader));
    parser.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut after_tag) = (Vec::new(), false);
    loop {
        if after_tag && walker.is_between_usual_entries() {
            let mut stream = parser.stream();
            while let Some(rest) = shortcut::entry(stream.get_ref().buffer(), &mut buffer) {
                stream.consume(stream.get_ref().buffer().len() - rest.len());
                walker.usual_entry(&buffer, stream.get_mut().get_mut().sink);
            }
        }
        buffer.clear();
        match (walker.url_so_far(), parser.get_mut().get_mut()) {
            (Some(""), reader) => reader.start_record(),
            (Some(_), _) => {}
            (None, reader) => reader.end_record(),
        }
        // Outside a URL, the blanks between elements need not become events.
        parser.config_mut().trim_text_start = walker.url_so_far().is_none();
        let event = parser
            .read_event_into(&mut buffer)
            .map_err(|error| explain(error, parser.buffer_position()))?;
        let sink = &mut *parser.get_mut().get_mut().sink;
        after_tag = matches!(event, Event::Start(_) | Event::End(_));
        match event {
            Event::Start(element) => walker.open(&element, sink)?,
            Event::End(_) => walker.close(sink)?,
            Event::Empty(element) => walker
                .open(&element, sink)
                .and_then(|()| walker.close(sink))?,
            Event::Text(text) => walker.text(&text, sink),
            Event::CData(text) => walker.text(&text, sink),
            Event::GeneralRef(entity) => walker.entity(&entity),
            Event::Eof => return Ok(walker.end(sink)?),
            _ => {}
        }
    }
}

fn explain(error: Error, position: u64) -> ProblemKind {
    match error {
        Error::Io(error) => Arc::into_inner(error)
            .unwrap_or_else(|| io::ErrorKind::Other.into())
            .into(),
        Error::Encoding(_) => Incomplete::Encoding(position).into(),
        _ => {
            Incomplete::Malformed(position, crate::model::urls::excerpt(&error.to_string())).into()
        }
    }
}

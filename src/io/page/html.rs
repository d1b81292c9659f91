//! Reads a page's HTML as a stream, in its own encoding.

use std::cell::{Cell, RefCell};
use std::io::Read;

use encoding_rs::Encoding;
use lol_html::html_content::{Element, TextChunk};
use lol_html::{HtmlRewriter, MemorySettings, Settings, element, text};

use super::ResourceKind::{Font, Image, Script, Stylesheet};
use super::contents::Collector;
use super::{Shortfall, css};
use crate::io::http::Failure;
use crate::io::input::{self, Peeked};
use crate::model::limits;

pub(super) fn read(
    body: impl Read,
    content_type: &str,
    found: &mut Collector,
) -> Result<(), Shortfall> {
    let label = content_type
        .to_ascii_lowercase()
        .split_once("charset=")
        .map(|(_, rest)| rest.replace('"', ""));
    let declared = label.and_then(|label| Encoding::for_label(label.split(';').next()?.as_bytes()));
    let body = Peeked::new(body, 64, |_| false);
    if content_type.to_ascii_lowercase().starts_with("text/plain")
        && !body.head().trim_ascii_start().starts_with(b"<")
    {
        return Ok(());
    }
    found.start_html();
    // A byte order mark outranks the header, and both outrank a meta tag.
    let heeds_meta = declared.is_none() && Encoding::for_bom(body.head()).is_none();
    let (found, mut style, mut noscript) = (RefCell::new(found), String::new(), String::new());
    let (is_xhtml, is_lost) = (
        content_type.to_ascii_lowercase().contains("xhtml"),
        Cell::new(false),
    );
    let settings = Settings::new()
        .with_strict(false)
        .with_adjust_charset_on_meta_tag(heeds_meta)
        .with_memory_settings(
            MemorySettings::new().with_max_allowed_memory_usage(limits::PAGE_TOKEN),
        )
        .append_element_content_handler(element!(
            "base, link, meta, script, img, source, video, input, image, use, [style]",
            |tag| {
                read_tag(tag, &mut found.borrow_mut());
                Ok(())
            }
        ))
        .append_element_content_handler(element!(
            "script, style, title, textarea, iframe, noscript",
            |tag| {
                // To an HTML parser, all that follows is this element's text.
                is_lost.update(|is_lost| is_lost || is_xhtml && tag.is_self_closing());
                Ok(())
            }
        ))
        .append_element_content_handler(text!("style", |piece| {
            Ok(whole_text(piece, &mut style, |text| {
                css::read(text, &mut found.borrow_mut())
            })?)
        }))
        .append_element_content_handler(text!("noscript", |piece| {
            Ok(whole_text(piece, &mut noscript, |text| {
                read_noscript(text, &mut found.borrow_mut())
            })?)
        }));
    let mut parser = HtmlRewriter::new(settings, |_: &[u8]| {});
    let (mut text, mut buffer, mut total) =
        (input::decoded(body, declared), vec![0; 128 * 1024], 0);
    loop {
        let length = text
            .read(&mut buffer)
            .map_err(|_| Shortfall::Failed(Failure::CutShort))?;
        total += length;
        match length {
            0 if is_lost.get() => return Err(Shortfall::SelfClosedTag),
            0 => return parser.end().map_err(|_| Shortfall::TooIntricate),
            _ if total > limits::DOCUMENT => return Err(Shortfall::TooLarge),
            _ => parser
                .write(&buffer[..length])
                .map_err(|_| Shortfall::TooIntricate)?,
        }
    }
}

/// Gathers an element's text in `gathered`, and hands it over with the last piece.
fn whole_text(
    piece: &TextChunk,
    gathered: &mut String,
    read: impl FnOnce(&str),
) -> Result<(), Shortfall> {
    gathered.push_str(piece.as_str());
    if gathered.len() > limits::PAGE_TOKEN {
        return Err(Shortfall::TooIntricate);
    } else if piece.last_in_text_node() {
        read(&std::mem::take(gathered));
    }
    Ok(())
}

/// A crawler reads a page before it runs any script, so a directive counts here too.
fn read_noscript(html: &str, found: &mut Collector) {
    if html
        .as_bytes()
        .windows(5)
        .any(|tag| tag.eq_ignore_ascii_case(b"<meta"))
    {
        let settings = Settings::new()
            .with_strict(false)
            .append_element_content_handler(element!("meta[name]", |tag| {
                read_tag(tag, found);
                Ok(())
            }));
        lol_html::rewrite_str(html, settings).expect("a lenient parser takes any text");
    }
}

fn read_tag(tag: &Element, found: &mut Collector) {
    let get = |name| {
        tag.get_attribute(name)
            .map(|value| htmlize::unescape_attribute(value).into_owned())
    };
    let has_word = |name, word: &str| {
        get(name).is_some_and(|value| {
            value
                .split_whitespace()
                .any(|each| each.eq_ignore_ascii_case(word))
        })
    };
    // Lazy-loading scripts keep the real address in `data-` attributes.
    let (kind, single, sets): (_, &[&str], &[&str]) = match &*tag.tag_name() {
        "script" => (Script, &["src"], &[]),
        "img" => (Image, &["src", "data-src"], &["srcset", "data-srcset"]),
        "source" => (Image, &[], &["srcset", "data-srcset"]),
        "video" => (Image, &["poster"], &[]),
        "image" | "use" => (Image, &["href", "xlink:href", "src"], &[]),
        "input" if has_word("type", "image") => (Image, &["src"], &[]),
        "link" if has_word("rel", "stylesheet") => (Stylesheet, &["href"], &[]),
        "link" if has_word("rel", "modulepreload") => (Script, &["href"], &[]),
        "link" if has_word("rel", "icon") || has_word("rel", "apple-touch-icon") => {
            (Image, &["href"], &[])
        }
        "link" if has_word("rel", "preload") => {
            let kinds = [
                ("style", Stylesheet),
                ("script", Script),
                ("image", Image),
                ("font", Font),
            ];
            let Some((_, kind)) = kinds.into_iter().find(|(name, _)| has_word("as", name)) else {
                return;
            };
            (kind, &["href"], &["imagesrcset"])
        }
        name => {
            match (name, get("href"), get("content")) {
                ("base", Some(link), _) => found.base(&link),
                ("link", Some(link), _) if has_word("rel", "canonical") => found.canonical(&link),
                ("meta", _, Some(value)) if has_word("http-equiv", "refresh") => {
                    found.refresh(&value)
                }
                ("meta", _, content) if let Some(name) = get("name") => {
                    let strays = tag
                        .attributes()
                        .iter()
                        .filter(|attribute| attribute.value().is_empty());
                    let strays = Vec::from_iter(strays.map(|attribute| attribute.name())).join(" ");
                    found.meta(&name, &content.unwrap_or_default(), &strays);
                }
                _ => {}
            }
            (Image, &[], &[])
        }
    };
    let in_sets = sets
        .iter()
        .filter_map(|name| get(name))
        .flat_map(|set| srcset(&set));
    single
        .iter()
        .filter_map(|name| get(name))
        .chain(in_sets)
        .for_each(|link| found.resource(&link, kind));
    if let Some(style) = get("style") {
        css::read(&style, found);
    }
}

/// The URLs of `a.png 1x, b,c.png 2x`. A URL runs to the next blank, so it may hold commas.
fn srcset(text: &str) -> impl Iterator<Item = String> + use<> {
    let (text, mut at) = (text.to_owned(), 0);
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let (url, after) = rest
            .split_once(|c: char| c.is_ascii_whitespace())
            .unwrap_or((rest, ""));
        let next = if url.ends_with(',') {
            after
        } else {
            after.split_once(',').map_or("", |(_, next)| next)
        };
        at = text.len() - next.len();
        (!url.is_empty()).then(|| url.trim_end_matches(',').to_owned())
    })
}

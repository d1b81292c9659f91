//! What else bears on a page's place in search, and on its use by AI.

use super::{PageAudit, PageResult};
use crate::analysis::batch::Notice;
use crate::analysis::check::{Note, NoteCode};
use crate::model::robots::Verdict;

const NO_CONTENT: &str = "It answers 204, with nothing to index.";
const NOT_HTML: &str = "It is not served as HTML, so only its headers count.";
const BAD_DATE: &str = "The date of unavailable_after is in no standard form, so it is ignored; \
                        write it like 2030-06-25.";

impl PageAudit {
    /// The canonical URL, if it is not the page's own.
    pub fn other_canonical(&self) -> Option<&url::Url> {
        self.walk
            .contents
            .canonical
            .as_ref()
            .filter(|&url| *url != self.walk.last().url)
    }

    pub fn notes(&self) -> Vec<Note> {
        let name = self.crawler.name();
        let is_hidden =
            matches!(self.result(), PageResult::Blocked(_)) && self.forbidding().is_some();
        let is_canonical_blocked = self
            .canonical
            .iter()
            .any(|judged| judged.decision.verdict == Verdict::Blocked);
        let is_other_type = !self.walk.contents.is_html && self.walk.shortfall.is_none();
        let hidden = format!(
            "The page forbids indexing, but {name} is blocked and cannot see that, \
             so it may keep the URL indexed."
        );
        let (canonical, is_empty) = (self.other_canonical(), self.walk.last().status == Some(204));
        let replaced = |url| format!("Search will probably show {url} in this page's place.");
        let blocked = |url| format!("The canonical URL {url} is blocked for {name}.");
        let moves_on = |url| {
            format!(
                "After a delay it sends visitors on to {url}. Google takes that for a temporary redirect, so check that URL too."
            )
        };
        let garbled = |written| {
            format!(
                "The page has {written}, which is in no form that an operator documents. Remove it, \
                 or write it with plain quotes, and with one tag or header for each name."
            )
        };
        let has_bad_date = self
            .directives
            .iter()
            .any(|directive| directive.has_unreadable_date());
        let own = [
            NoteCode::HiddenNoindex.note(is_hidden.then_some(hidden)),
            NoteCode::GarbledNoindex.note(
                self.forbidding()
                    .and_then(|directive| directive.garbled.as_ref())
                    .map(garbled),
            ),
            NoteCode::OtherCanonical.note(canonical.map(replaced)),
            NoteCode::BlockedCanonical
                .note(canonical.filter(|_| is_canonical_blocked).map(blocked)),
            NoteCode::DelayedRefresh
                .note(self.walk.contents.delayed_refresh.as_ref().map(moves_on)),
            NoteCode::NoContent.note(is_empty.then(|| NO_CONTENT.to_owned())),
            NoteCode::NotHtml.note(is_other_type.then(|| NOT_HTML.to_owned())),
            NoteCode::UnreadableDate.note(has_bad_date.then(|| BAD_DATE.to_owned())),
            NoteCode::AiUse.note(self.ai_use().map(str::to_owned)),
        ];
        let of_files = self.notices.iter().filter_map(|notice| {
            if let Notice::Note(note) = notice {
                Some(note.clone())
            } else {
                None
            }
        });
        let mut notes: Vec<_> = own.into_iter().flatten().chain(of_files).collect();
        notes.dedup_by(|a, b| a.message == b.message);
        notes
    }

    /// What the directives mean for AI, where the operator says so.
    fn ai_use(&self) -> Option<&'static str> {
        let has = |name| {
            self.directives
                .iter()
                .any(|directive| directive.name == name)
        };
        match self.crawler.operator()? {
            "Google" if has("nosnippet") => {
                Some("nosnippet keeps the page out of Google's AI Overviews.")
            }
            "Microsoft" if has("nocache") => Some(
                "nocache limits Bing's chat answers and training to the page's URL, title and snippet.",
            ),
            "Microsoft" if has("noarchive") => {
                Some("noarchive keeps the page out of Bing's chat answers and training.")
            }
            "Amazon" if has("noarchive") => {
                Some("noarchive keeps the page out of Amazon's training.")
            }
            _ => None,
        }
    }
}

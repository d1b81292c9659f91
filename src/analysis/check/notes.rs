//! Things that bear on a verdict and that its reader might not expect.

use serde::{Serialize, Serializer};

use super::{Check, Decision, Reason, dialects};
use crate::io::source::Retrieval;
use crate::model::crawlers::Crawler;
use crate::model::limits;
use crate::model::robots::{ExtraKind, ROBOTS_PATH, Robots, Rule, Selection, Token, Verdict};
use crate::model::urls::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteCode {
    DialectsDiffer,
    GroupsJoined,
    WildcardGroupIgnored,
    PartialName,
    UnknownCrawler,
    MayIgnoreRobots,
    ControlToken,
    AccessDenied,
    Truncated,
    CrawlDelay,
    RobotsUrl,
    PathLikeUrl,
    HiddenNoindex,
    GarbledNoindex,
    OtherCanonical,
    BlockedCanonical,
    DelayedRefresh,
    NoContent,
    NotHtml,
    UnreadableDate,
    AiUse,
}

impl NoteCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::DialectsDiffer => "dialects-differ",
            Self::GroupsJoined => "groups-joined",
            Self::WildcardGroupIgnored => "wildcard-group-ignored",
            Self::PartialName => "partial-name",
            Self::UnknownCrawler => "unknown-crawler",
            Self::MayIgnoreRobots => "may-ignore-robots",
            Self::ControlToken => "control-token",
            Self::AccessDenied => "access-denied",
            Self::Truncated => "truncated",
            Self::CrawlDelay => "crawl-delay",
            Self::RobotsUrl => "robots-url",
            Self::PathLikeUrl => "path-like-url",
            Self::HiddenNoindex => "hidden-noindex",
            Self::GarbledNoindex => "garbled-noindex",
            Self::OtherCanonical => "other-canonical",
            Self::BlockedCanonical => "blocked-canonical",
            Self::DelayedRefresh => "delayed-refresh",
            Self::NoContent => "no-content",
            Self::NotHtml => "not-html",
            Self::UnreadableDate => "unreadable-date",
            Self::AiUse => "ai-use",
        }
    }

    pub fn note(self, message: Option<String>) -> Option<Note> {
        Some(Note {
            code: self,
            message: message?,
        })
    }
}

impl Serialize for NoteCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Note {
    pub code: NoteCode,
    pub message: String,
}

impl Note {
    /// The notes about an origin and the crawlers that ask it, which hold for any path.
    pub fn for_any_path(retrieval: &Retrieval, crawlers: &[Crawler]) -> Vec<Self> {
        let files = Vec::from_iter(retrieval.rules());
        let mistyped = crawlers
            .iter()
            .map(|crawler| Self::unknown_crawler(crawler, &files));
        mistyped
            .chain([
                Self::access_denied(retrieval),
                Self::truncated(retrieval, crawlers),
            ])
            .flatten()
            .collect()
    }

    pub fn unknown_crawler(crawler: &Crawler, files: &[&Robots]) -> Option<Self> {
        let name = crawler.name();
        let message =
            |meant| format!("No known crawler and no group is named {name}. Did you mean {meant}?");
        NoteCode::UnknownCrawler.note(crawler.near_miss(files).map(message))
    }

    pub fn access_denied(retrieval: &Retrieval) -> Option<Self> {
        NoteCode::AccessDenied.note(retrieval.status.filter(|_| retrieval.is_access_denied()).map(|status| {
            format!(
                "{} answered {status}. The standard counts that as no file, but a real crawler may be \
                 served one.",
                retrieval.source
            )
        }))
    }

    pub fn truncated(retrieval: &Retrieval, crawlers: &[Crawler]) -> Option<Self> {
        NoteCode::Truncated.note(retrieval.rules().is_ok_and(Robots::is_truncated).then(|| {
            let limit = limits::describe(limits::ROBOTS_MATCHED);
            let is_yandex = crawlers.iter().any(|crawler| crawler.operator() == Some("Yandex"));
let exception = if is_yandex { " Yandex takes such a file to allow everything." } else { "" };
format!(
    "{} is longer than {limit}. The standard lets crawlers ignore the rest, as Google and robotest do.{exception}",
    retrieval.source
)
        }))
    }
}

impl Check<'_> {
    pub fn notes(&self) -> Vec<Note> {
        let decision = self.decision();
        let mut notes = Note::for_any_path(self.retrieval, std::slice::from_ref(self.crawler));
        let mut add = |code: NoteCode, message| notes.extend(code.note(message));
        if let Ok(robots) = self.retrieval.rules() {
            add(
                NoteCode::DialectsDiffer,
                dialects::disagreement(self, decision, robots),
            );
            add(
                NoteCode::GroupsJoined,
                decision
                    .rule
                    .and_then(|rule| self.groups_joined(robots, rule)),
            );
            add(
                NoteCode::WildcardGroupIgnored,
                self.wildcard_group_ignored(robots, decision),
            );
            add(NoteCode::PartialName, self.partial_name(robots, decision));
            add(NoteCode::CrawlDelay, self.delay_note(robots));
        }
        add(NoteCode::MayIgnoreRobots, self.may_ignore_robots(decision));
        add(NoteCode::ControlToken, self.control_token());
        add(NoteCode::RobotsUrl, self.robots_url(decision));
        add(NoteCode::PathLikeUrl, self.path_like_url());
        notes
    }

    fn groups_joined(&self, robots: &Robots, rule: &Rule) -> Option<String> {
        let (_, group) = robots.groups(self.crawler.dialect()).at_line(rule.line)?;
        let joint = group.joint?;
        let named_at = self
            .selection()?
            .agents()
            .take_while(|agent| agent.line < rule.line)
            .last()?
            .line;
        (named_at < joint).then(|| {
            format!(
                "Line {} applies only because line {joint} does not end the group that line {named_at} \
                 starts: only Allow and Disallow do. To end it, add an empty \"Disallow:\" after line {joint}.",
                rule.line
            )
        })
    }

    fn wildcard_group_ignored(&self, robots: &Robots, decision: Decision) -> Option<String> {
        let own = self
            .selection()
            .filter(|own| own.is_by_name() && decision.verdict == Verdict::Allowed)?;
        let wildcard = robots
            .groups(self.crawler.dialect())
            .select(&[Token::wildcard()])?;
        let (Verdict::Blocked, Some(line)) = self.verdict_under(wildcard) else {
            return None;
        };
        Some(format!(
            "The * group blocks this path on line {line}, but {} has a group of its own (line {}) and \
             reads no other. Repeat the rule there if it should apply.",
            self.crawler.name(),
            own.first_agent().line
        ))
    }

    fn partial_name(&self, robots: &Robots, decision: Decision) -> Option<String> {
        let name = Token::new(self.crawler.name());
        let chosen = self.selection().filter(|chosen| chosen.is_by_name());
        let part = (robots
            .groups(self.crawler.dialect())
            .selections()
            .into_iter())
        .filter(|other| other.is_by_name() && name.as_str().contains(other.token().as_str()))
        .chain(chosen)
        .max_by_key(|other| other.token().as_str().len())?;
        let (verdict, _) = self.verdict_under(part);
        let agent = part.first_agent();
        (verdict != decision.verdict).then(|| {
            format!(
                "Line {} names \"{}\", which is only part of {}. Names must match whole, but a tester that \
                 matches substrings would say {verdict}.",
                agent.line,
                agent.name,
                self.crawler.name()
            )
        })
    }

    fn verdict_under(&self, selection: Selection) -> (Verdict, Option<u32>) {
        let matches = selection.matches(self.target.path());
        let rule = matches.winner();
        (Verdict::of(rule), rule.map(|rule| rule.line))
    }

    fn delay_note(&self, robots: &Robots) -> Option<String> {
        let delay = *robots
            .extras_for(
                self.selection(),
                self.crawler.dialect(),
                ExtraKind::CrawlDelay,
            )
            .first()?;
        let name = self.crawler.name();
        let stance = match self.crawler.known().and_then(|known| known.crawl_delay) {
            Some(true) => format!("{name} honours it"),
            Some(false) => format!("{name} ignores it"),
            None => format!("It is not standard, and whether {name} honours it is not known"),
        };
        Some(format!(
            "Line {} sets a Crawl-delay of {}. {stance}.",
            delay.line,
            String::from_utf8_lossy(&delay.value)
        ))
    }

    fn may_ignore_robots(&self, decision: Decision) -> Option<String> {
        let known = self
            .crawler
            .known()
            .filter(|known| known.may_ignore_robots())?;
        (decision.verdict == Verdict::Blocked).then(|| {
            format!(
                "{} does not always obey robots.txt. To keep it out, refuse it at the server.",
                known.name
            )
        })
    }

    fn control_token(&self) -> Option<String> {
        let known = self.crawler.known().filter(|known| known.control_token)?;
        Some(format!(
            "{} is no crawler. Its rules say how pages that others fetch may be used.",
            known.name
        ))
    }

    fn path_like_url(&self) -> Option<String> {
        let (meant, _) = Target::parse_absolute(self.target.shown().strip_prefix("//")?).ok()?;
        Some(format!(
            "All of this counts as a path. If it is a URL without its scheme, give {}.",
            meant.shown()
        ))
    }

    fn robots_url(&self, decision: Decision) -> Option<String> {
        (decision.reason == Reason::RobotsTxt || self.target.path().as_bytes() == ROBOTS_PATH)
            .then(|| "This URL is the robots.txt itself.".to_owned())
    }
}

//! The records beside the rules that say something to a group's crawlers. None changes a verdict.

use std::ops::Range;

use bytes::Bytes;

use super::{Dialect, Line, Robots, Selection};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ExtraKind {
    CrawlDelay,
    ContentSignal,
    ContentUsage,
    License,
}

impl ExtraKind {
    pub const ALL: [Self; 4] = [
        Self::CrawlDelay,
        Self::ContentSignal,
        Self::ContentUsage,
        Self::License,
    ];

    pub fn named(key: &[u8]) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| key.eq_ignore_ascii_case(kind.key().as_bytes()))
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::CrawlDelay => "Crawl-delay",
            Self::ContentSignal => "Content-Signal",
            Self::ContentUsage => "Content-Usage",
            Self::License => "License",
        }
    }

    /// Whether one that stands before any group applies to the crawlers whose groups have none.
    fn can_be_global(self) -> bool {
        matches!(self, Self::ContentSignal | Self::License)
    }
}

#[derive(Clone, Debug)]
pub struct Extra {
    pub kind: ExtraKind,
    pub line: u32,
    pub value: Bytes,
}

impl Extra {
    /// `line` is a line of `file`.
    pub(super) fn read(line: &Line, file: &Bytes) -> Option<Self> {
        let record = line.record(Dialect::Rfc)?;
        Some(Self {
            kind: ExtraKind::named(record.name)?,
            line: line.number,
            value: file.slice_ref(record.value),
        })
    }

    /// The value of a Crawl-delay, if it is a number of seconds.
    pub fn seconds(value: &[u8]) -> Option<f64> {
        let is_decimal = value
            .iter()
            .all(|byte| byte.is_ascii_digit() || *byte == b'.');
        str::from_utf8(value)
            .ok()?
            .parse()
            .ok()
            .filter(|seconds: &f64| is_decimal && seconds.is_finite())
    }
}

impl Robots {
    /// The records of one kind that apply to a crawler which follows `selection`.
    /// Of several delays that is the first that is a number, or else the first.
    pub fn extras_for(
        &self,
        selection: Option<Selection>,
        dialect: Dialect,
        kind: ExtraKind,
    ) -> Vec<&Extra> {
        let all = self.extras();
        let within = |lines: Range<u32>| {
            let [start, end] =
                [lines.start, lines.end].map(|line| all.partition_point(|extra| extra.line < line));
            all[start..end]
                .iter()
                .filter(move |extra| extra.kind == kind)
        };
        let own: Vec<_> = selection
            .iter()
            .filter(|_| !all.is_empty())
            .flat_map(Selection::stretches)
            .flat_map(within)
            .collect();
        if kind == ExtraKind::CrawlDelay {
            return Vec::from_iter(
                own.into_iter()
                    .min_by_key(|delay| Extra::seconds(&delay.value).is_none()),
            );
        } else if own.is_empty() && kind.can_be_global() {
            let first_group = self.groups(dialect).all().first();
            return within(0..first_group.map_or(u32::MAX, |group| group.first_line())).collect();
        }
        own
    }

    /// In seconds.
    pub fn crawl_delay(&self, selection: Option<Selection>, dialect: Dialect) -> Option<f64> {
        Extra::seconds(
            &self
                .extras_for(selection, dialect, ExtraKind::CrawlDelay)
                .first()?
                .value,
        )
    }
}

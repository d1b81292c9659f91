//! What is worth an alert.

use std::collections::HashSet;

use serde::Serialize;

use super::{OriginState, Report, VersionChange};
use crate::analysis::diff::Gravity;
use crate::io::store::{Channel, Status};

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Urgency {
    Critical,
    Down,
    Changed,
    Recovered,
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// It is closed to search, with no change to show for it.
    Closed,
    /// An outage has begun, or reached a later stage.
    Down,
    Changed(&'a VersionChange),
    /// The server answers, but no longer with anything that is known to be the file.
    Unreadable(&'a VersionChange),
    Recovered(&'a VersionChange),
}

impl Event<'_> {
    pub fn urgency(self) -> Urgency {
        match self {
            Self::Closed => Urgency::Critical,
            Self::Changed(change) if closes_to_search(change) => Urgency::Critical,
            Self::Down => Urgency::Down,
            Self::Changed(_) | Self::Unreadable(_) => Urgency::Changed,
            Self::Recovered(_) => Urgency::Recovered,
        }
    }
}

fn closes_to_search(change: &VersionChange) -> bool {
    let mut audiences = change.access.iter().flat_map(|(_, diff)| &diff.audiences);
    audiences.any(|audience| audience.gravity() == Gravity::SearchLosesSite)
}

impl Report {
    /// For alerts, the events that are new. For a report, also the outages and closed sites that last.
    pub fn events(&self, channel: Channel) -> Vec<(&OriginState, Event<'_>)> {
        let up: HashSet<_> = self
            .rows
            .iter()
            .filter(|row| !row.is_down())
            .map(|row| &row.domain)
            .collect();
        let each = self.rows.iter().map(|row| {
            (
                row,
                row.events(channel == Channel::Report, up.contains(&row.domain)),
            )
        });
        each.flat_map(|(row, events)| events.into_iter().map(move |event| (row, event)))
            .collect()
    }
}

impl OriginState {
    fn events(&self, repeats: bool, is_site_up: bool) -> Vec<Event<'_>> {
        let mut events = Vec::new();
        for change in &self.changes {
            let (was, now) = (&change.previous, &change.version);
            if !was.good && now.good {
                events.push(Event::Recovered(change));
            }
            if change.matters() {
                events.push(Event::Changed(change));
            } else if !now.good
                && now.status != Status::NotFetched
                && (was.good || was.status == Status::NotFetched)
            {
                events.push(Event::Unreadable(change));
            }
        }
        let is_first = repeats || self.told.version == 0;
        let is_first_good = self
            .changes
            .iter()
            .any(|change| change.version.good && change.access.is_none());
        let has_said_closed = events
            .iter()
            .any(|event| event.urgency() == Urgency::Critical);
        if (is_first || is_first_good) && !has_said_closed && self.is_closed() {
            events.push(Event::Closed);
        }
        // Many domains have a twin or a scheme that has never answered, which is no outage.
        let is_news = if self.has_broken {
            let has_begun = self
                .changes
                .iter()
                .any(|change| change.previous.status != Status::NotFetched);
            is_first || has_begun || self.in_effect.stage_at(self.told.seen) != self.in_effect.stage
        } else {
            is_first && !is_site_up
        };
        if self.is_down() && is_news {
            events.push(Event::Down);
        }
        events
    }
}

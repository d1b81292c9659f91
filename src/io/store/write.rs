//! Records what a check found.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Cause, Status, Store, StoreError};
use crate::io::http::Failure;
use crate::io::source::{Outcome, Retrieval};
use crate::model::robots::{ForeignContent, Robots};
use crate::model::urls::Origin;

/// Where an origin's history stood before a request. It orders overlapping runs, as no clock could.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(i64);

impl Ticket {
    /// The ticket for a request that follows the one which had this.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What one request found.
pub struct Observation<'a> {
    pub origin: &'a Origin,
    pub ticket: Ticket,
    pub retrieval: &'a Retrieval,
}

/// The latest version, as far as it bears on recording.
struct Latest {
    number: u32,
    last_seen: i64,
    is_same: bool,
}

impl Store {
    pub fn ticket(&self, origin: &Origin) -> Result<Ticket, StoreError> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT checks FROM origins WHERE origin = ?1")?;
            Ok(Ticket(
                query
                    .query_row([origin.as_str()], |row| row.get(0))
                    .optional()?
                    .unwrap_or(0),
            ))
        })
    }

    /// Records all the observations or none, and returns the version that each belongs to. One starts
    /// a version only if its bytes or its result differ from the last. It gets None, and is dropped,
    /// if another run has recorded something else since its ticket, as either may be the newer.
    pub fn record<'a>(
        &mut self,
        observations: impl IntoIterator<Item = Observation<'a>>,
        clock: &dyn Fn() -> Timestamp,
    ) -> Result<Vec<Option<u32>>, StoreError> {
        self.write(|db| {
            let now = clock().as_second();
            observations
                .into_iter()
                .map(|observation| record(db, observation, now))
                .collect()
        })
    }
}

fn record(db: &Connection, observation: Observation, now: i64) -> Result<Option<u32>, Cause> {
    let Observation {
        origin,
        ticket,
        retrieval,
    } = observation;
    db.prepare_cached("INSERT OR IGNORE INTO origins (origin) VALUES (?1)")?
        .execute([origin.as_str()])?;
    let mut query = db.prepare_cached("SELECT id, checks FROM origins WHERE origin = ?1")?;
    let (id, checks): (i64, i64) = query.query_row([origin.as_str()], |row| row.try_into())?;
    let latest = latest(db, id, retrieval)?.unwrap_or(Latest {
        number: 0,
        last_seen: now,
        is_same: false,
    });
    if Ticket(checks) != ticket && !latest.is_same {
        return Ok(None);
    }
    db.prepare_cached(
        "UPDATE origins SET checks = ?3, alerted_at = min(alerted_at, ?2) WHERE id = ?1",
    )?
    .execute([id, now, Ticket(checks).next().0])?;
    if latest.last_seen > now {
        // The clock was wrong, then or now. Only the times that the present state is counted from are
        // brought back, as the wrong clock may be this one.
        db.prepare_cached(
            "UPDATE versions SET first_seen = min(first_seen, ?3), last_seen = min(last_seen, ?3)
             WHERE origin = ?1 AND number >= min(?2, 1 + (
                 SELECT coalesce(max(number), 0) FROM versions WHERE origin = ?1 AND status <> 'not-fetched'))",
        )?
        .execute(params![id, latest.number, now])?;
    }
    if latest.is_same {
        db.prepare_cached("UPDATE versions SET last_seen = ?3 WHERE origin = ?1 AND number = ?2")?
            .execute(params![id, latest.number, now])?;
        return Ok(Some(latest.number));
    }
    let body = retrieval
        .contents()
        .map(|contents| body_id(db, contents.robots.bytes()))
        .transpose()?;
    db.prepare_cached(
        "INSERT INTO versions VALUES (?1, ?2, ?3, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
    )?
    .execute(params![
        id,
        latest.number + 1,
        now,
        Status::of(retrieval).as_str(),
        retrieval.certain_rules().is_ok(),
        outcome_name(&retrieval.outcome),
        retrieval.status,
        retrieval.failure().map(Failure::to_string),
        body,
        retrieval.content_type,
        serde_json::to_string(&retrieval.redirects)?,
    ])?;
    Ok(Some(latest.number + 1))
}

fn latest(db: &Connection, id: i64, retrieval: &Retrieval) -> Result<Option<Latest>, Cause> {
    let mut query = db.prepare_cached(
        "SELECT number, last_seen, outcome, http_status, error, (SELECT bytes FROM bodies WHERE id = body)
         FROM versions WHERE origin = ?1 ORDER BY number DESC LIMIT 1",
    )?;
    let Some(row) = query.query_row([id], |row| row.try_into()).optional()? else {
        return Ok(None);
    };
    let (number, last_seen, outcome, status, error, body): (
        _,
        _,
        String,
        Option<u16>,
        Option<String>,
        Option<Vec<u8>>,
    ) = row;
    let failure = retrieval.failure().map(ToString::to_string);
    let is_same_failure =
        error.as_deref().map(super::bare_cause) == failure.as_deref().map(super::bare_cause);
    let is_same_body = body.as_deref() == retrieval.contents().map(|contents| contents.robots.bytes())
        // An error page may differ each time, by a nonce or a date.
        || retrieval.is_web_page() && body.is_some_and(|bytes| Robots::new(bytes).foreign_content() == Some(ForeignContent::Html));
    let is_same = outcome == outcome_name(&retrieval.outcome)
        && status == retrieval.status
        && is_same_failure
        && is_same_body;
    Ok(Some(Latest {
        number,
        last_seen,
        is_same,
    }))
}

fn body_id(db: &Connection, bytes: &[u8]) -> rusqlite::Result<i64> {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    let key = params![crc.sum(), bytes];
    match db
        .prepare_cached("SELECT id FROM bodies WHERE crc32 = ?1 AND bytes = ?2")?
        .query_row(key, |row| row.get(0))
        .optional()?
    {
        Some(id) => Ok(id),
        None => db
            .prepare_cached("INSERT INTO bodies (crc32, bytes) VALUES (?1, ?2)")?
            .insert(key),
    }
}

fn outcome_name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Body(contents) if contents.complete => "body",
        Outcome::Body(_) => "partial-body",
        Outcome::NoFile => "no-file",
        Outcome::TooManyRedirects => "too-many-redirects",
        Outcome::Challenge => "challenge",
        Outcome::Unreachable(_) => "unreachable",
    }
}

/// The reverse of [`outcome_name`].
pub(super) fn outcome_named(
    name: &str,
    bytes: Option<Vec<u8>>,
    error: Option<String>,
) -> Option<Outcome> {
    Some(match name {
        "body" | "partial-body" => Outcome::body(bytes?, name == "body"),
        "no-file" => Outcome::NoFile,
        "too-many-redirects" => Outcome::TooManyRedirects,
        "challenge" => Outcome::Challenge,
        "unreachable" => Outcome::Unreachable(Failure::Recorded(error?)),
        _ => return None,
    })
}

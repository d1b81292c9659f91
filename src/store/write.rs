//! Records what a check found.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use super::{Cause, Status, Store, StoreError};
use crate::source::{Outcome, Retrieval};
use crate::target::Origin;

/// The version that a check belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recorded {
    pub number: u32,
    /// Whether this check started the version.
    pub is_new: bool,
}

impl Store {
    /// Records all the checks or none. One starts a version only if its bytes or its result differ
    /// from the last.
    pub fn record<'a>(
        &mut self,
        checks: impl IntoIterator<Item = (&'a Origin, &'a Retrieval)>,
        now: Timestamp,
    ) -> Result<Vec<Recorded>, StoreError> {
        let write = || {
            // A transaction that began as a reader could fail to become the writer.
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let recorded = checks
                .into_iter()
                .map(|(origin, retrieval)| record(&transaction, origin, retrieval, now.as_second()));
            let recorded = recorded.collect::<Result<_, Cause>>()?;
            transaction.commit()?;
            Ok(recorded)
        };
        write().map_err(|cause| StoreError::new(&self.path, cause))
    }
}

fn record(db: &Connection, origin: &Origin, retrieval: &Retrieval, now: i64) -> Result<Recorded, Cause> {
    db.prepare_cached("INSERT OR IGNORE INTO origins (origin) VALUES (?1)")?.execute([origin.as_str()])?;
    let id: i64 = db
        .prepare_cached("SELECT id FROM origins WHERE origin = ?1")?
        .query_row([origin.as_str()], |row| row.get(0))?;
    let body = retrieval.contents().map(|contents| body_id(db, contents.robots.bytes())).transpose()?;
    let (outcome, http_status, error) =
        (outcome_name(&retrieval.outcome), retrieval.status, retrieval.error());
    let last: Option<(u32, i64, bool)> = db
        .prepare_cached(
            "SELECT number, last_seen, (outcome, http_status, error, body) IS (?2, ?3, ?4, ?5)
             FROM versions WHERE origin = ?1 ORDER BY number DESC LIMIT 1",
        )?
        .query_row(params![id, outcome, http_status, error, body], |row| row.try_into())
        .optional()?;
    let (number, last_seen, is_same) = last.unwrap_or((0, now, false));
    // A clock that was set back, or a slower run that started earlier, must not reorder the history.
    let now = now.max(last_seen);
    if is_same {
        db.prepare_cached("UPDATE versions SET last_seen = ?3 WHERE origin = ?1 AND number = ?2")?
            .execute(params![id, number, now])?;
        return Ok(Recorded { number, is_new: false });
    }
    db.prepare_cached("INSERT INTO versions VALUES (?1, ?2, ?3, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)")?
        .execute(params![
            id,
            number + 1,
            now,
            Status::of(retrieval).as_str(),
            retrieval.for_gate().is_ok(),
            outcome,
            http_status,
            error,
            body,
            retrieval.content_type,
            serde_json::to_string(&retrieval.redirects)?,
        ])?;
    Ok(Recorded { number: number + 1, is_new: true })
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
        None => db.prepare_cached("INSERT INTO bodies (crc32, bytes) VALUES (?1, ?2)")?.insert(key),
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
pub(super) fn outcome_named(name: &str, bytes: Option<Vec<u8>>, error: Option<String>) -> Option<Outcome> {
    Some(match name {
        "body" | "partial-body" => Outcome::body(bytes?, name == "body"),
        "no-file" => Outcome::NoFile,
        "too-many-redirects" => Outcome::TooManyRedirects,
        "challenge" => Outcome::Challenge,
        "unreachable" => Outcome::Unreachable(error?),
        _ => return None,
    })
}

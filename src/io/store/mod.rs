//! Each origin's history, in one SQLite file. All of SQLite is here.
//!
//! Every query for one origin goes by an index, so none slows down as the history grows.

mod error;
mod marks;
mod open;
mod version;
mod write;

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use url::Url;

pub use error::{StoreError, StoreErrorKind};
pub use marks::{Channel, LastTold};
pub use version::{Status, Version, bare_cause};
pub use write::{Observation, Ticket};

use self::error::Cause;
use crate::io::http::{Scope, Supplier};
use crate::io::source::{Location, Retrieval};
use crate::model::urls::Origin;

/// How far back the versions go that are shown unasked.
pub const RECENT: jiff::SignedDuration = jiff::SignedDuration::from_hours(30 * 24);

const OF_ORIGIN: &str = "origin = (SELECT id FROM origins WHERE origin = ?1)";

/// Which version of an origin to look up.
#[derive(Clone, Copy, Debug)]
pub enum VersionQuery {
    Latest,
    Number(u32),
    /// The last good version below this number.
    GoodBefore(u32),
    /// The last version below this number for which the server gave an answer.
    AnsweredBefore(u32),
}

pub struct Store {
    connection: Connection,
    path: PathBuf,
    format: u32,
}

impl Store {
    /// Makes all of a change or none.
    fn write<T>(
        &mut self,
        change: impl FnOnce(&Connection) -> Result<T, Cause>,
    ) -> Result<T, StoreError> {
        let write = || {
            // A transaction that began as a reader could fail to become the writer.
            let transaction = self
                .connection
                .transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        write().map_err(|cause| StoreError::new(&self.path, cause))
    }

    fn read<T>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T, Cause>,
    ) -> Result<T, StoreError> {
        query(&self.connection).map_err(|cause| StoreError::new(&self.path, cause))
    }

    pub fn version(
        &self,
        origin: &Origin,
        query: VersionQuery,
    ) -> Result<Option<Version>, StoreError> {
        // Left to itself, the planner prefers the primary key, and would walk a long run of failures.
        let (index, condition, number) = match query {
            VersionQuery::Latest => ("", "number <= ?2", u32::MAX),
            VersionQuery::Number(number) => ("", "number = ?2", number),
            VersionQuery::GoodBefore(number) => {
                ("INDEXED BY good_versions", "good AND number < ?2", number)
            }
            VersionQuery::AnsweredBefore(number) => (
                "INDEXED BY answered_versions",
                "status <> 'not-fetched' AND number < ?2",
                number,
            ),
        };
        let columns = Version::COLUMNS;
        let sql = format!(
            "SELECT {columns} FROM versions {index} WHERE {OF_ORIGIN} AND {condition} ORDER BY number DESC LIMIT 1"
        );
        self.read(|db| {
            Ok(db
                .prepare_cached(&sql)?
                .query_row(params![origin.as_str(), number], Version::from_row)
                .optional()?)
        })
    }

    /// The versions that were seen at or after `since`, oldest first.
    pub fn versions_since(
        &self,
        origin: &Origin,
        since: Timestamp,
    ) -> Result<Vec<Version>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare(&format!(
                "SELECT {} FROM versions WHERE {OF_ORIGIN} ORDER BY number DESC",
                Version::COLUMNS
            ))?;
            let newest_first = query.query_map([origin.as_str()], Version::from_row)?;
            let recent = newest_first.take_while(|found| {
                !found
                    .as_ref()
                    .is_ok_and(|version| version.last_seen < since)
            });
            let mut versions = recent.collect::<Result<Vec<_>, _>>()?;
            versions.reverse();
            Ok(versions)
        })
    }

    /// What the fetch that started a version came to.
    pub fn retrieval(&self, origin: &Origin, version: &Version) -> Result<Retrieval, StoreError> {
        let columns =
            "outcome, (SELECT bytes FROM bodies WHERE id = body), content_type, redirects";
        let sql = format!("SELECT {columns} FROM versions WHERE {OF_ORIGIN} AND number = ?2");
        self.read(|db| {
            let (outcome, bytes, content_type, redirects): (String, _, _, String) = db
                .prepare_cached(&sql)?
                .query_row(params![origin.as_str(), version.number], |row| {
                    row.try_into()
                })?;
            Ok(Retrieval {
                source: Location::Stored {
                    url: origin.robots_url().clone(),
                    version: version.number,
                },
                supplier: Supplier::Server(Scope::Public),
                status: version.http_status,
                redirects: serde_json::from_str(&redirects)?,
                content_type,
                outcome: write::outcome_named(&outcome, bytes, version.error.clone())
                    .ok_or(Cause::Damaged)?,
            })
        })
    }

    /// Every origin, in the order first seen.
    pub fn origins(&self) -> Result<Vec<Origin>, StoreError> {
        self.read(|db| {
            let mut query = db.prepare("SELECT origin FROM origins ORDER BY id")?;
            let texts = query.query_map([], |row| row.get::<_, String>(0))?;
            texts.map(|text| parse_origin(&text?)).collect()
        })
    }
}

fn parse_origin(text: &str) -> Result<Origin, Cause> {
    Ok(Origin::of(&Url::parse(text).map_err(|_| Cause::Damaged)?))
}

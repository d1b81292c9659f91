//! One recorded state of an origin's robots.txt.

use jiff::Timestamp;
use rusqlite::Row;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::{Serialize, Serializer};

use crate::io::source::{Outcome, Retrieval};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fetched,
    NotFound,
    NotFetched,
}

impl Status {
    pub fn of(retrieval: &Retrieval) -> Self {
        match retrieval.outcome {
            Outcome::Body(_) => Self::Fetched,
            Outcome::NoFile | Outcome::TooManyRedirects => Self::NotFound,
            Outcome::Challenge | Outcome::Unreachable(_) => Self::NotFetched,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fetched => "fetched",
            Self::NotFound => "not-found",
            Self::NotFetched => "not-fetched",
        }
    }
}

/// A stored failure, without any remedy that was stored after it.
pub fn bare_cause(text: &str) -> &str {
    text.split_once("; ").map_or(text, |(cause, _)| cause)
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let text = value.as_str()?;
        let all = [Self::Fetched, Self::NotFound, Self::NotFetched];
        all.into_iter()
            .find(|status| status.as_str() == text)
            .ok_or(FromSqlError::InvalidType)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Version {
    #[serde(rename = "version")]
    pub number: u32,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
    pub status: Status,
    pub http_status: Option<u16>,
    pub size: u32,
    /// Whether it is rules, or a plain absence of them, that a crawler could fall back on.
    pub good: bool,
    /// The cause, if the fetch failed.
    pub error: Option<String>,
}

impl Version {
    /// A time that lies in the future counts as `now`, so that a clock that was once wrong freezes nothing.
    pub fn as_of(self, now: Timestamp) -> Self {
        Self {
            first_seen: self.first_seen.min(now),
            last_seen: self.last_seen.min(now),
            ..self
        }
    }

    /// The columns that [`Version::from_row`] reads.
    pub(super) const COLUMNS: &str = "number, first_seen, last_seen, status, http_status, \
         coalesce((SELECT length(bytes) FROM bodies WHERE id = body), 0), good, error";

    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let time = |column| {
            let seconds = row.get(column)?;
            Timestamp::from_second(seconds)
                .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, seconds))
        };
        Ok(Self {
            number: row.get(0)?,
            first_seen: time(1)?,
            last_seen: time(2)?,
            status: row.get(3)?,
            http_status: row.get(4)?,
            size: row.get(5)?,
            good: row.get(6)?,
            error: row.get(7)?,
        })
    }
}

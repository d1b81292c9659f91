//! Opens or creates a store, and refuses any other file without touching it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::{Cause, Store, StoreError};

/// The format that this release reads and writes.
pub(super) const FORMAT: u32 = 1;
/// SQLite's `application_id`, which spells `rbts`.
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"rbts");
/// How long to wait for other runs. Each holds the lock for a few milliseconds.
const PATIENCE: Duration = Duration::from_secs(60);

impl Store {
    /// Opens the store at `path`, creating it and its folder if need be.
    pub fn open_or_create(path: &Path) -> Result<Self, StoreError> {
        let open = || {
            vet(path)?;
            path::absolute(path)?.parent().map(fs::create_dir_all).transpose()?;
            let mut connection = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
            // Taking the write lock at once keeps two first runs from both creating the tables.
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if !has_tables(&transaction)? {
                transaction.execute_batch(include_str!("schema.sql"))?;
                transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
                transaction.pragma_update(None, "user_version", FORMAT)?;
            }
            transaction.commit()?;
            Ok(Self { connection, path: path.to_owned() })
        };
        open().map_err(|cause| StoreError::new(path, cause))
    }

    /// Opens the store at `path` for reading. None if nothing was ever recorded there.
    pub fn open_existing(path: &Path) -> Result<Option<Self>, StoreError> {
        let open = || {
            if !vet(path)? {
                return Ok(None);
            }
            // Not read-only, as undoing the half-done write of a killed run takes a write.
            let connection = connect(path, OpenFlags::empty())?;
            connection.pragma_update(None, "query_only", true)?;
            Ok(has_tables(&connection)?.then(|| Self { connection, path: path.to_owned() }))
        };
        open().map_err(|cause| StoreError::new(path, cause))
    }
}

/// Whether there is a store at `path`, by its header. SQLite is not asked, because merely opening
/// another program's database can change it.
fn vet(path: &Path) -> Result<bool, Cause> {
    let mut header = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        Ok(found) if !found.is_file() => return Err(Cause::NotAStore),
        _ => File::open(path)?.take(100).read_to_end(&mut header)?,
    };
    let field = |offset: usize| header.get(offset..)?.first_chunk().copied().map(u32::from_be_bytes);
    match (field(60), field(68)) {
        _ if header.is_empty() => Ok(false),
        (Some(format), Some(APPLICATION_ID)) if header.starts_with(b"SQLite format 3\0") => {
            is_current(format)
        }
        _ => Err(Cause::NotAStore),
    }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, Cause> {
    // An absolute path is never taken for `:memory:` or a `file:` URI.
    let connection =
        Connection::open_with_flags(path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

fn has_tables(connection: &Connection) -> Result<bool, Cause> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => Ok(false),
        format => is_current(format),
    }
}

fn is_current(format: u32) -> Result<bool, Cause> {
    match format {
        FORMAT => Ok(true),
        0 => Err(Cause::NotAStore),
        newer => Err(Cause::Newer(newer)),
    }
}

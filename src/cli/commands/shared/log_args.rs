//! The flags that say how to read access logs, for `logs` and `diff`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::Result;
use clap::Args;
use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

use super::args::AgentArgs;
use crate::analysis::logs::{LineCounts, LogSet};
use crate::cli::exit::Exit;
use crate::cli::render::console::Messages;
use crate::cli::render::progress::Progress;
use crate::io::input::Input;
use crate::io::logs::{Field, JsonLayouts};

#[derive(Args, Debug)]
pub struct LogArgs {
    /// Count no request before this date or time, which is UTC unless it says otherwise
    #[arg(long, value_name = "TIME", value_parser = |text: &str| time(text, Time::MIN))]
    since: Option<i64>,

    /// Count no request after this date or time
    #[arg(long, value_name = "TIME", value_parser = |text: &str| time(text, Time::MAX))]
    until: Option<i64>,

    /// Name a field of a JSON log, as in agent=ua.header (repeatable)
    #[arg(long, value_name = "FIELD=NAME", value_parser = field)]
    field: Vec<(Field, String)>,
}

impl LogArgs {
    /// A path that is wrong is refused before any log is read.
    pub fn logs(&self, paths: &[PathBuf], agents: &AgentArgs) -> Result<LogSet> {
        let inputs: Vec<_> = paths.iter().map(|path| Input::new(path)).collect();
        inputs.iter().try_for_each(Input::check)?;
        Ok(LogSet {
            inputs,
            layouts: JsonLayouts::new(&self.field),
            crawlers: agents.optional()?,
            dialect: agents.dialect.forced(),
            hosts: Vec::new(),
            times: self
                .since
                .or(self.until)
                .map(|_| self.since.unwrap_or(i64::MIN)..=self.until.unwrap_or(i64::MAX)),
            progress: Arc::default(),
        })
    }
}

pub fn progress(logs: &LogSet) -> Progress {
    let size = |input: &Input| {
        if let Input::File(path) = input {
            path.metadata().map_or(0, |file| file.len() as usize)
        } else {
            0
        }
    };
    let (read, total) = (
        Arc::clone(&logs.progress),
        logs.inputs.iter().map(size).sum(),
    );
    Progress::start("MiB", move || {
        let read = read.load(Ordering::Relaxed);
        (read >> 20, read.max(total) >> 20)
    })
}

/// Warns if too much went unread, and returns the exit code that that calls for.
pub fn completeness(counts: &LineCounts, messages: Messages) -> Exit {
    for cause in &counts.cut_short {
        messages.warning(format_args!("a log cannot be read to its end: {cause}"));
    }
    if counts.is_incomplete() && counts.cut_short.is_empty() {
        messages.warning(format_args!(
            "{} of {} lines are unreadable, which is over 1%",
            counts.unreadable, counts.lines
        ));
    }
    Exit::undetermined_if(counts.is_incomplete())
}

/// Unix seconds. A date alone stands for this time of that day.
fn time(text: &str, time_of_day: Time) -> Result<i64, &'static str> {
    let in_utc = |time: DateTime| {
        Offset::UTC.to_timestamp(if text.len() <= 10 {
            time.date().to_datetime(time_of_day)
        } else {
            time
        })
    };
    text.parse()
        .or_else(|_| text.parse().and_then(in_utc))
        .map(Timestamp::as_second)
        .map_err(|_| "write it like 2026-12-01 or 2026-12-01T10:00:00Z")
}

fn field(text: &str) -> Result<(Field, String), &'static str> {
    let found = text
        .split_once('=')
        .filter(|(_, name)| !name.is_empty())
        .and_then(|(wanted, name)| {
            Field::ALL
                .into_iter()
                .find(|(_, known)| *known == wanted)
                .map(|(field, _)| (field, name.to_owned()))
        });
    found.ok_or(
        "write it like agent=ua.header; the fields are time, address, host, path, agent and status",
    )
}

//! Prints the rows of a run as they come, for `batch` and for a check of several things.

use std::io::Write;

use anyhow::Result;

use crate::batch::{Notice, Run, Summary};
use crate::exit::Exit;
use crate::render::console::Console;
use crate::render::progress::Progress;

/// How loud a run is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Volume {
    Normal,
    /// Only errors that give exit code 2.
    Quiet,
}

impl Volume {
    pub fn quiet_if(quiet: bool) -> Self {
        if quiet { Self::Quiet } else { Self::Normal }
    }
}

/// The exit code, and the summary unless the output was closed early.
pub fn print(mut run: Run, volume: Volume, console: &mut Console) -> Result<(Exit, Option<Summary>)> {
    let progress = (volume == Volume::Normal).then(|| Progress::start("URLs", run.gauge()));
    while let Some(piece) = run.next_piece() {
        let mut print = || {
            if volume == Volume::Normal {
                console.out.write_all(piece.header.as_deref().unwrap_or_default())?;
                console.out.write_all(piece.rows)?;
                console.out.flush()?;
            }
            for notice in &piece.notices {
                match notice {
                    Notice::Problem(problem) | Notice::Once(problem)
                        if volume == Volume::Normal || problem.exit == Exit::Misuse =>
                    {
                        console.messages.problem(problem)
                    }
                    Notice::Note(note) if volume == Volume::Normal => console.messages.note(note),
                    _ => {}
                }
            }
            anyhow::Ok(())
        };
        match &progress {
            Some(progress) => progress.suspend(print)?,
            None => print()?,
        }
        if console.out.is_closed() {
            return Ok((run.abandon(), None));
        }
    }
    Ok((run.exit(), Some(run.summary())))
}

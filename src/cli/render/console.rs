//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};

use super::advice::{self, Advice};
use super::escape::Safe;
use super::layout::{count, some_of};
use super::theme::Theme;
use crate::analysis::batch::Notice;
use crate::analysis::check::Note;
use crate::cli::exit::Exit;
use crate::io::lists::Problem;
use crate::io::source::Retrieval;
use crate::model::limits;

/// Standard output, buffered. Once its reader has gone it takes writes and drops them, so that a
/// command ends quietly with the exit code that it would have had.
pub struct Output {
    stream: BufWriter<AutoStream<Stdout>>,
    closed: bool,
}

impl Output {
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    fn attempt(
        &mut self,
        action: impl FnOnce(&mut BufWriter<AutoStream<Stdout>>) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.closed {
            match action(&mut self.stream) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.closed = true,
                result => result.map_err(|error| {
                    io::Error::other(format!("cannot write the output: {error}"))
                })?,
            }
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write_all(bytes))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}

/// Standard error. A failure to write there has nowhere to be reported, so none is.
#[derive(Clone, Copy)]
pub struct Messages {
    pub theme: Theme,
}

impl Messages {
    pub fn error(self, message: impl Display) {
        self.labelled(self.theme.bad().style("error:"), message);
    }

    pub fn warning(self, message: impl Display) {
        self.labelled(self.theme.caution().style("warning:"), message);
    }

    pub fn problem(self, problem: &Problem) {
        self.graded(problem.into(), problem.advised());
    }

    pub fn notice(self, notice: &Notice) {
        let message = match notice {
            Notice::Note(note) => return self.note(note),
            Notice::List(problem) => problem.advised(),
            Notice::Unreadable(unreadable) => unreadable.advised(),
            Notice::Local(Some(source), fault) => format!("{source}: {}", fault.advised()),
            Notice::Local(None, fault) => fault.advised(),
            Notice::BlockedSitemap(url, crawlers) => {
                format!(
                    "the sitemap {url} is blocked for {}, which therefore cannot read it; allow it",
                    some_of(crawlers, 5)
                )
            }
            Notice::HiddenNoindex(url, crawlers) => format!(
                "{url} carries noindex, but a block keeps {} from seeing it, so the blocked URL may stay \
                 indexed; lift the block so that the noindex takes effect",
                some_of(crawlers, 5)
            ),
            Notice::DraftUnused(source) => format!(
                "{source} judged no URL, as all are on other origins than those named; name the site as its URLs write it"
            ),
        };
        self.graded(notice.into(), message);
    }

    fn graded(self, exit: Exit, message: String) {
        if exit == Exit::Error {
            self.error(message)
        } else {
            self.warning(message)
        }
    }

    pub fn note(self, note: &Note) {
        self.labelled(
            self.theme
                .caution()
                .style(format_args!("note[{}]:", note.code.as_str())),
            advice::note(note).message,
        );
    }

    /// Says so if a body went on past what was kept of it.
    pub fn warn_if_incomplete(self, retrieval: &Retrieval) {
        if retrieval.is_cut() {
            let (source, kept) = (&retrieval.source, count(retrieval.size(), "byte"));
            let limit = limits::describe(limits::ROBOTS_KEPT);
            self.warning(format_args!(
                "the copy of {source} is incomplete: only {kept} were read (the limit is {limit})"
            ));
        }
    }

    fn labelled(self, label: impl Display, message: impl Display) {
        let message = Safe(message.to_string()).to_string();
        let lines = super::layout::wrap(&message, self.theme, "warning: ".len());
        self.write(format!("{label} {}\n", lines.join("\n  ")).as_bytes());
    }

    /// Writes whatever a renderer makes, in one piece.
    pub fn render(
        self,
        render: impl FnOnce(&mut Vec<u8>, Theme) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut rendered = Vec::new();
        render(&mut rendered, self.theme).map(|()| self.write(&rendered))
    }

    fn write(self, rendered: &[u8]) {
        let _ = AutoStream::always(io::stderr()).write_all(rendered);
    }
}

/// Where a command's results and messages go.
pub struct Console {
    pub out: Output,
    pub theme: Theme,
    pub messages: Messages,
}

impl Console {
    /// Gives notes after the results so far.
    pub fn notes(&mut self, notes: &[Note]) -> io::Result<()> {
        self.out.flush()?;
        notes.iter().for_each(|note| self.messages.note(note));
        Ok(())
    }

    pub fn new(choice: ColorChoice) -> Self {
        choice.write_global();
        let theme = |choice, is_terminal: bool| Theme {
            coloured: choice != ColorChoice::Never,
            width: is_terminal
                .then(terminal_size::terminal_size)
                .flatten()
                .map(|(width, _)| width.0.into()),
        };
        let (stdout, stderr) = (io::stdout(), io::stderr());
        Self {
            theme: theme(AutoStream::choice(&stdout), stdout.is_terminal()),
            messages: Messages {
                theme: theme(AutoStream::choice(&stderr), stderr.is_terminal()),
            },
            // The theme decides on colour, so the stream need not scan for it.
            out: Output {
                stream: BufWriter::with_capacity(32 * 1024, AutoStream::always(stdout)),
                closed: false,
            },
        }
    }
}

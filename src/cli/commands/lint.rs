//! `robotest lint SOURCE`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum, ValueHint};

use super::shared::args::{DialectArg, FetchArgs};
use super::shared::validate;
use crate::analysis::lint::{Findings, LINTS, Lint};
use crate::analysis::lint::{Fixed, Fixer};
use crate::cli::exit::Exit;
use crate::cli::render::advice::{self, Advice};
use crate::cli::render::console::Console;
use crate::cli::render::edit;
use crate::cli::render::{json, lint as render};
use crate::io::input::Input;
use crate::io::replace::replace;
use crate::io::source::{Location, Retrieval};
use crate::model::typo::closest;

pub const EXAMPLES: &str = "\
Errors give exit code 1. Warnings do so only with --deny-warnings, and notes never do.

Examples:
  robotest lint example.com
  robotest lint robots.txt --deny-warnings --ignore blocks-css-js
  robotest lint robots.txt --fix
  robotest lint --explain groups-joined";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LintFormat {
    Text,
    Short,
    Json,
    Github,
    Sarif,
}

#[derive(Args, Debug)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true))]
pub struct LintArgs {
    /// Each robots.txt: a file, a site, a URL, or - for standard input
    #[arg(value_name = "SOURCE", value_hint = ValueHint::FilePath, required_unless_present = "explain", conflicts_with = "explain")]
    sources: Vec<PathBuf>,

    /// Leave out the findings with this code (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,

    /// Apply the fixes that are proven to change no verdict, then report what is left
    #[arg(long, group = "fixing")]
    fix: bool,

    /// Show what --fix would change, and write nothing
    #[arg(long, group = "fixing")]
    diff: bool,

    /// With --fix or --diff, also do what the author plainly meant, which may change verdicts
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,

    /// Explain a code, or list them all
    #[arg(long, value_name = "CODE")]
    explain: Option<Option<String>>,

    /// How to print the findings; short is FILE:LINE:COLUMN, for editors; github annotates a pull request
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: LintFormat,

    /// Print JSON
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    #[command(flatten)]
    dialect: DialectArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl LintArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let format = self.format;
        if let Some(code) = self.explain {
            return explain(code, format, console);
        }
        let ignored = self
            .ignore
            .iter()
            .map(|code| Ok(lint(code)?.code))
            .collect::<Result<Vec<_>>>()?;
        validate::stdin_once(
            self.sources
                .iter()
                .map(|source| Input::new(source) == Input::Stdin),
        )?;
        let (mut exit, mut sarif) = (Exit::Pass, render::sarif::Log::default());
        for (turn, source) in self.sources.iter().enumerate() {
            if turn > 0 && matches!(format, LintFormat::Text) {
                writeln!(console.out)?;
            }
            // One file that cannot be read does not keep the others from being linted.
            let ended = self
                .lint_one(source, &ignored, format, &mut sarif, console)
                .unwrap_or_else(|error| {
                    console.messages.error(advice::of_error(&error));
                    Exit::Error
                });
            exit = exit.max(ended);
        }
        if matches!(format, LintFormat::Sarif) {
            sarif.is_incomplete |= exit > Exit::Fail;
            sarif.write(&mut console.out)?;
        }
        Ok(exit)
    }

    /// Fixes a file, and returns it as it now stands.
    fn fixed(
        &self,
        old: Retrieval,
        ignored: &[&str],
        format: LintFormat,
        console: &mut Console,
    ) -> Result<Retrieval> {
        let path = match &old.source {
            _ if self.diff => None,
            Location::Local(Input::File(path)) => Some(path),
            _ => bail!(
                "--fix needs a file on this machine; --diff shows the fixes for {}",
                old.source
            ),
        };
        let Fixed {
            retrieval: new,
            count,
            effect,
        } = Fixer {
            dialect: self.dialect.forced(),
            ignored,
            takes_unsafe: self.unsafe_fixes,
        }
        .fix(&old)
        .with_context(|| format!("{} is not fixed", old.source))?;
        let files = [old.bytes(), new.bytes()];
        if count == 0 {
            return Ok(old);
        }

        if let Some(path) = path {
            replace(path, files[1], Some(files[0]))?;
        }
        let tell = |mut out: &mut dyn Write, theme| {
            if self.diff {
                edit::patch(&mut out, theme, Some(&old.source), files)?;
            }
            if let Some(effect) = &effect {
                edit::effect_of_fixes(&mut out, theme, effect)?;
            }
            render::text::fixed(&mut out, theme, count, &old.source, !self.diff)
        };
        match format {
            LintFormat::Text => tell(&mut console.out, console.theme)?,
            _ => console.messages.render(|out, theme| tell(out, theme))?,
        }
        Ok(if self.diff { old } else { new })
    }

    fn lint_one(
        &self,
        source: &Path,
        ignored: &[&str],
        format: LintFormat,
        sarif: &mut render::sarif::Log,
        console: &mut Console,
    ) -> Result<Exit> {
        let mut retrieval = self.fetch.retrieve(source, &[])?;
        if (self.fix || self.diff) && retrieval.contents().is_some() {
            retrieval = self.fixed(retrieval, ignored, format, console)?;
        }
        let mut findings = Findings::of(&retrieval, self.dialect.forced());
        findings
            .all
            .retain(|finding| !ignored.contains(&finding.lint.code));
        let out = &mut console.out;
        match format {
            LintFormat::Text => render::text::full(out, console.theme, &findings, &retrieval)?,
            LintFormat::Short => render::text::short(out, &findings, &retrieval)?,
            LintFormat::Json => render::json::write(out, &findings, &retrieval)?,
            LintFormat::Github => render::github::write(out, &findings, &retrieval)?,
            LintFormat::Sarif => sarif.add(&findings, &retrieval)?,
        }
        out.flush()?;
        console.messages.warn_if_incomplete(&retrieval);
        if findings.is_partial {
            console.messages.warning(
                "the file is too intricate to search in full, so some findings may be missing",
            );
        }
        if let (None, Err(cause)) = (retrieval.contents(), retrieval.certain_rules()) {
            console.messages.error(cause.advised());
            return Ok(Exit::Undetermined);
        }
        let tally = findings.tally();
        // Only warnings and notes need a search, so one that ran out matters only if warnings do.
        let is_unsure = findings.is_partial && self.deny_warnings;
        Ok(
            Exit::fail_if(tally.errors > 0 || self.deny_warnings && tally.warnings > 0)
                .max(Exit::undetermined_if(is_unsure)),
        )
    }
}

fn explain(code: Option<String>, format: LintFormat, console: &mut Console) -> Result<Exit> {
    let Console { out, theme, .. } = console;
    match (code.as_deref().map(lint).transpose()?, format) {
        (Some(lint), LintFormat::Json) => json::write_line(out, lint)?,
        (Some(lint), _) => render::codes::explain(out, *theme, lint)?,
        (None, LintFormat::Json) => json::write_line(out, &LINTS)?,
        (None, _) => render::codes::list(out, *theme, LINTS)?,
    }
    Ok(Exit::Pass)
}

fn lint(code: &str) -> Result<&'static Lint> {
    Lint::named(code).ok_or_else(|| match closest(code, LINTS.iter().map(|lint| lint.code)) {
        Some(meant) => anyhow!("there is no lint '{code}'; did you mean {meant}?"),
        None => anyhow!("there is no lint '{code}'; `robotest lint --explain` lists them"),
    })
}

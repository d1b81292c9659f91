//! `robotest assert EXPECTATIONS SOURCE`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, ValueHint};

use super::shared::args::{DialectArg, FetchArgs, SourceArg};
use super::shared::validate;
use crate::analysis::assert::{self, Expectation};
use crate::analysis::check::Note;
use crate::cli::exit::Exit;
use crate::cli::render::advice::Advice;
use crate::cli::render::assert as render;
use crate::cli::render::console::Console;
use crate::io::input::{self, Input};
use crate::model::limits;
use crate::model::witness::Budget;

pub const EXAMPLES: &str = "\
Each line of EXPECTATIONS is a verdict, a path and crawlers. With *, the claim is about every
path that fits, and is proven or refuted:

  blocked  /checkout/*  Googlebot, Bingbot
  allowed  /blog/*      @search
  allowed  /            *

Examples:
  robotest assert robots.expect robots.txt
  robotest assert robots.expect example.com --format junit > robots.xml";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum AssertFormat {
    Text,
    Json,
    Junit,
}

#[derive(Args, Debug)]
pub struct AssertArgs {
    /// The file of expectations, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    expectations: PathBuf,

    #[command(flatten)]
    source: SourceArg,

    /// How to print the results
    #[arg(long, default_value = "text", default_value_if("json", "true", "json"))]
    format: AssertFormat,

    /// Print JSON
    #[arg(id = "json", long, conflicts_with = "format")]
    _json: bool,

    #[command(flatten)]
    dialect: DialectArg,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl AssertArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let input = Input::new(&self.expectations);
        validate::stdin_once([input == Input::Stdin, self.source.is_stdin()])?;
        let expectations = self.read(&input)?;
        let retrieval = self.source.retrieve(&self.fetch, &[])?;
        let robots = retrieval.certain_rules();
        if let Err(unreadable) = &robots {
            console.messages.error(unreadable.advised());
        }
        let robots = robots.ok();
        // A name that the file has is no typo, so without the file none can be called one.
        if let Some(robots) = robots {
            let mut seen = std::collections::HashSet::new();
            for Expectation { line, crawlers, .. } in &expectations {
                let unseen = crawlers
                    .iter()
                    .filter(|crawler| seen.insert(crawler.name()));
                validate::refuse_mistyped(unseen, &[robots])
                    .with_context(|| format!("{input}, line {line}"))?;
            }
        }
        let outcomes = assert::evaluate(&expectations, robots, &mut Budget::standard());
        match self.format {
            AssertFormat::Text => {
                render::text::write(&mut console.out, console.theme, &outcomes, &retrieval)?
            }
            AssertFormat::Json => render::json::write(&mut console.out, &outcomes, &retrieval)?,
            AssertFormat::Junit => render::junit::write(&mut console.out, &outcomes, &retrieval)?,
        }
        console.notes(Note::truncated(&retrieval, &[]).as_slice())?;
        Ok(outcomes
            .iter()
            .map(|outcome| Exit::from(outcome.conclusion.holds()))
            .max()
            .unwrap_or_default())
    }

    fn read(&self, input: &Input) -> Result<Vec<Expectation>> {
        let limit = limits::describe(limits::EXPECTATIONS);
        let text = input::read_within(input::decoded(input.open()?, None), limits::EXPECTATIONS)
            .with_context(|| format!("cannot read {input}"))?
            .with_context(|| format!("{input} is larger than the limit of {limit}; split it"))?;
        let expectations = assert::parse(&text, self.dialect.forced())
            .map_err(|error| anyhow::anyhow!("{input}, {error}"))?;
        ensure!(
            !expectations.is_empty(),
            "{input} holds no expectation; add a line like: allowed / Googlebot"
        );
        Ok(expectations)
    }
}

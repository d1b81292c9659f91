//! `robotest URL --agent NAME`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};

use super::batch::RowsFormat;
use super::shared::args::{AgentArgs, DraftArg, FetchArgs};
use super::shared::rows::{self, Volume};
use super::shared::validate;
use crate::analysis::batch::{BatchOptions, RobotsFiles, Run};
use crate::analysis::check::Check;
use crate::analysis::lint;
use crate::cli::exit::Exit;
use crate::cli::render;
use crate::cli::render::console::Console;
use crate::io::lists::List;
use crate::io::source::Retrieval;
use crate::model::crawlers::Crawler;
use crate::model::urls::Target;

#[derive(Args, Debug)]
pub struct CheckArgs {
    /// The page to check; with --file, a path such as /shop?x=1 will do
    #[arg(value_name = "URL", required = true, value_hint = ValueHint::Url)]
    pub urls: Vec<String>,

    #[command(flatten)]
    agents: AgentArgs,

    #[command(flatten)]
    draft: DraftArg,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Show only N lines around the deciding line and its group's User-agent lines
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<u32>,

    /// Write the robots.txt that was tested to FILE, unchanged
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,

    /// Print nothing; the exit code is the answer
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    fetch: FetchArgs,
}

impl CheckArgs {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        let crawlers = self.agents.required()?;
        match &self.urls[..] {
            [url] if self.agents.is_single(&crawlers) => {
                self.single(&validate::target(url)?, &crawlers[0], console)
            }
            _ => self.several(crawlers, console),
        }
    }

    fn single(&self, target: &Target, crawler: &Crawler, console: &mut Console) -> Result<Exit> {
        let fetcher = self
            .fetch
            .fetcher(std::slice::from_ref(crawler), [target])?;
        let retrieval = self.draft.read_or_fetch(target, &fetcher)?;
        self.save(&retrieval, console)?;
        let check = Check::new(target, crawler, &retrieval);
        match (self.quiet, self.json) {
            (true, _) => {}
            (false, true) => render::check::json(&mut console.out, &check)?,
            (false, false) => render::check::text(
                &mut console.out,
                console.theme,
                &check,
                lint::quick_tally(&retrieval),
                self.context,
            )?,
        }
        Ok(check.decision().verdict.into())
    }

    fn several(self, crawlers: Vec<Crawler>, console: &mut Console) -> Result<Exit> {
        // A bad URL gets an `invalid` row.
        let targets: Vec<_> = self
            .urls
            .iter()
            .filter_map(|url| Target::parse(url).ok())
            .collect();
        let fetcher = self.fetch.fetcher(&crawlers, &targets)?;
        let format = if self.json {
            RowsFormat::Json
        } else {
            RowsFormat::Text
        }
        .rows(console.theme, &crawlers);
        let draft = self.draft.read()?.map(std::sync::Arc::new);
        let files = RobotsFiles::new(crawlers, fetcher.clone(), draft.clone(), &[]);
        if let Some(draft) = &draft {
            self.save(draft, console)?;
        } else if self.save.is_some() {
            let mut origins = targets.iter().filter_map(Target::origin);
            let Some(origin) = origins
                .next()
                .filter(|first| origins.all(|other| other == *first))
            else {
                bail!("--save writes one robots.txt, so the URLs must share one origin");
            };
            let retrieval = Retrieval::fetch(&fetcher, origin.robots_url())?;
            self.save(&retrieval, console)?;
            files.insert(origin, &retrieval);
        }
        let run = Run::start(
            BatchOptions {
                files,
                base: None,
                only: None,
                format,
            },
            move |sink| {
                let list = List {
                    name: "command line".to_owned(),
                    unit: "URL",
                    is_typed: true,
                    ..List::default()
                };
                sink.push_all(list, &self.urls);
            },
        );
        Ok(rows::print(run, Volume::quiet_if(self.quiet), console)?.0)
    }

    fn save(&self, retrieval: &Retrieval, console: &Console) -> Result<()> {
        let Some(path) = &self.save else {
            return Ok(());
        };
        if retrieval.save(path).context("cannot save the robots.txt")? {
            console.messages.warn_if_incomplete(retrieval);
        } else {
            console.messages.warning(format_args!(
                "there is no robots.txt to save, so {} is left as it is",
                path.display()
            ));
        }
        Ok(())
    }
}

//! The state of each origin's robots.txt, recorded. Time and the network are arguments.

mod course;
mod row;
mod site;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::Timestamp;

pub use course::{InEffect, Stage};
pub use row::{Change, Row};
pub use site::Site;

use self::row::Reading;
use crate::exit::Exit;
use crate::fetch::SetupError;
use crate::pool::Pool;
use crate::robots::Dialect;
use crate::source::Retrieval;
use crate::store::{Recorded, Status, Store, Which};
use crate::target::Origin;

/// Origins that are recorded in one transaction, and so held in memory together.
const ORIGINS_AT_ONCE: usize = 256;

/// Fetches an origin's robots.txt.
pub type Network = Arc<dyn Fn(&Origin) -> Result<Retrieval, SetupError> + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub most_hosts: usize,
    pub jobs: usize,
    pub dialect: Option<Dialect>,
}

/// Origins of one site that do not all serve the same rules.
#[derive(Debug)]
pub struct Disagreement {
    pub domain: String,
    /// Each holds the origins that agree with one another.
    pub camps: Vec<Vec<Origin>>,
}

#[derive(Debug)]
pub struct Report {
    /// Site by site.
    pub rows: Vec<Row>,
    pub disagreements: Vec<Disagreement>,
    /// The domains that have more hosts than the cap.
    pub capped: Vec<String>,
}

impl Report {
    /// Fetches every origin of `sites`, and records what it finds as seen at `now`.
    pub fn recheck(
        store: &mut Store,
        sites: Vec<Site>,
        options: Options,
        network: &Network,
        now: Timestamp,
    ) -> Result<Self> {
        let pool = Pool::new(options.jobs);
        Self::gather(sites, options, |origins| {
            let start = |origin: &Origin| {
                let (origin, network) = (origin.clone(), Arc::clone(network));
                pool.submit(move || {
                    network(&origin).map(|retrieval| Reading::new(retrieval, options.dialect))
                })
            };
            let started: Vec<_> = origins.iter().map(start).collect();
            let readings = started.into_iter().map(|wait| wait()).collect::<Result<Vec<_>, _>>()?;
            let recorded =
                store.record(origins.iter().zip(readings.iter().map(|reading| &reading.retrieval)), now)?;
            let row = |((origin, reading), recorded): ((&Origin, _), Recorded)| {
                let version = store
                    .version(origin, Which::Number(recorded.number))?
                    .context("a recorded version has vanished")?;
                Ok(Row::new(store, origin.clone(), version, reading, recorded.is_new, options.dialect)?)
            };
            origins.iter().zip(readings).zip(recorded).map(row).collect()
        })
    }

    /// What is stored about `sites`. Origins that were never checked are left out.
    pub fn stored(store: &Store, sites: Vec<Site>, options: Options) -> Result<Self> {
        Self::gather(sites, options, |origins| {
            let mut rows = Vec::new();
            for origin in origins {
                if let Some(version) = store.version(origin, Which::Latest)? {
                    let reading = Reading::new(store.retrieval(origin, &version)?, options.dialect);
                    rows.push(Row::new(store, origin.clone(), version, reading, false, options.dialect)?);
                }
            }
            Ok(rows)
        })
    }

    /// Asks for rows in rounds, until they lead to no new host.
    fn gather(
        mut sites: Vec<Site>,
        options: Options,
        mut rows_of: impl FnMut(&[Origin]) -> Result<Vec<Row>>,
    ) -> Result<Self> {
        let (mut asked, mut rows) = (HashSet::new(), BTreeMap::new());
        loop {
            let wanted: Vec<_> = sites
                .iter()
                .flat_map(|site| &site.origins)
                .filter(|&origin| asked.insert(origin.clone()))
                .cloned()
                .collect();
            if wanted.is_empty() {
                break;
            }
            for origins in wanted.chunks(ORIGINS_AT_ONCE) {
                rows.extend(rows_of(origins)?.into_iter().map(|row| (row.origin.clone(), row)));
            }
            for site in &mut sites {
                let known: Vec<&Row> = site.origins.iter().filter_map(|origin| rows.get(origin)).collect();
                known
                    .into_iter()
                    .flat_map(|row| &row.leads)
                    .for_each(|lead| site.admit(lead, options.most_hosts));
            }
        }
        let disagreements = disagreements(&sites, &rows);
        Ok(Self {
            rows: sites
                .iter()
                .flat_map(|site| &site.origins)
                .filter_map(|origin| rows.remove(origin))
                .collect(),
            disagreements,
            capped: sites.into_iter().filter(|site| site.is_capped).map(|site| site.domain).collect(),
        })
    }

    pub fn exit(&self) -> Exit {
        let all_down = self.rows.iter().all(|row| row.version.status == Status::NotFetched);
        let broken = Exit::undetermined_if(all_down || self.rows.iter().any(|row| row.has_broken));
        broken.max(Exit::fail_if(self.rows.iter().any(|row| row.change.is_some())))
    }
}

fn disagreements(sites: &[Site], rows: &BTreeMap<Origin, Row>) -> Vec<Disagreement> {
    let mut by_domain = BTreeMap::<&str, Vec<(u64, Vec<Origin>)>>::new();
    for site in sites {
        let camps = by_domain.entry(&site.domain).or_default();
        for (origin, rules) in
            site.origins.iter().filter_map(|origin| Some((origin, rows.get(origin)?.rules?)))
        {
            match camps.iter_mut().find(|(theirs, _)| *theirs == rules) {
                Some((_, camp)) if camp.contains(origin) => {}
                Some((_, camp)) => camp.push(origin.clone()),
                None => camps.push((rules, vec![origin.clone()])),
            }
        }
    }
    let split = by_domain.into_iter().filter(|(_, camps)| camps.len() > 1);
    split
        .map(|(domain, camps)| Disagreement {
            domain: domain.to_owned(),
            camps: camps.into_iter().map(|(_, camp)| camp).collect(),
        })
        .collect()
}

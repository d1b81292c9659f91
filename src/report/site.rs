//! A SITE argument, and the origins that it stands for.

use std::sync::Arc;

use anyhow::{bail, ensure};
use url::{Host, Url};

use crate::exit::Exit;
use crate::fetch::Fetcher;
use crate::input::Input;
use crate::lists::{self, ListSource, Problem};
use crate::target::{self, Origin, Target, UrlError};

#[derive(Clone, Debug)]
pub struct Site {
    /// The host without any `www.`. Origins that share it belong together.
    pub domain: String,
    /// Its origins so far.
    pub(super) origins: Vec<Origin>,
    /// Whether it is a bare domain, which takes in the hosts under it.
    is_open: bool,
    hosts: Vec<String>,
    /// Whether a host was left out for the cap.
    pub(super) is_capped: bool,
}

impl Site {
    /// With a scheme, that one origin. Without, the host and its `www` twin over both schemes.
    pub fn parse(text: &str, most_hosts: usize) -> Result<Self, UrlError> {
        let (target, origin) = Target::parse_absolute(text)?;
        let mut site = Self::of(origin);
        if target::after_scheme(target::trim(text)).is_none() {
            let first = site.origins.remove(0);
            site.is_open = true;
            site.admit(&first, most_hosts);
            if matches!(target.url().host(), Some(Host::Domain(name)) if name.contains('.')) {
                let twin = first
                    .authority()
                    .strip_prefix("www.")
                    .map_or_else(|| format!("www.{}", first.authority()), str::to_owned);
                site.admit_authority(&twin, most_hosts);
            }
        }
        Ok(site)
    }

    /// The sites of a list. One bad row fails it all, so that no site goes unwatched.
    pub fn listed(input: Input, fetcher: Arc<Fetcher>, most_hosts: usize) -> anyhow::Result<Vec<Self>> {
        let mut sites = Vec::new();
        for chunk in lists::chunks(ListSource::Local(input.clone()), fetcher, None) {
            for item in chunk.items() {
                match target::as_text(item.url).and_then(|text| Self::parse(text, most_hosts)) {
                    Ok(site) => sites.push(site),
                    Err(error) => bail!(Problem::bad_row(&chunk.list, item, &error).message),
                }
            }
            if let Some(problem) = chunk.problems.into_iter().find(|problem| problem.exit != Exit::Pass) {
                bail!(problem.message);
            }
        }
        ensure!(!sites.is_empty(), "{input} lists no site; give one a line");
        Ok(sites)
    }

    /// Just this origin.
    pub fn of(origin: Origin) -> Self {
        let domain = origin.domain().to_owned();
        Self { domain, origins: vec![origin], is_open: false, hosts: Vec::new(), is_capped: false }
    }

    pub fn origin_count(&self) -> usize {
        self.origins.len()
    }

    /// Takes in the host of `found`, if it lies under a bare domain and there is room.
    pub(super) fn admit(&mut self, found: &Origin, most_hosts: usize) {
        let above = found.host().strip_suffix(&self.domain);
        if self.is_open && above.is_some_and(|labels| labels.is_empty() || labels.ends_with('.')) {
            self.admit_authority(found.authority(), most_hosts);
        }
    }

    fn admit_authority(&mut self, authority: &str, most_hosts: usize) {
        if self.hosts.iter().any(|known| known == authority) {
            return;
        }
        if self.hosts.len() == most_hosts {
            self.is_capped = true;
            return;
        }
        self.hosts.push(authority.to_owned());
        let urls = ["https", "http"].map(|scheme| Url::parse(&format!("{scheme}://{authority}")));
        self.origins.extend(urls.iter().flatten().map(Origin::of));
    }
}

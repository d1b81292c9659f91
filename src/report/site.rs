//! A SITE argument, and the origins that it stands for.

use url::{Host, Url};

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

    /// Just this origin.
    pub fn of(origin: Origin) -> Self {
        let domain = origin.host().strip_prefix("www.").unwrap_or(origin.host()).to_owned();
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

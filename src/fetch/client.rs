//! The HTTP clients, and what each request carries.

use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Certificate, Url};

use super::failure::root_cause;
use crate::target::{Credentials, Origin, Target};

/// A fault on this machine that keeps a request from being made. It is never a verdict.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SetupError {
    // The text may be a secret, so only its position is named.
    #[error("--header number {0} is not valid; write it as 'Name: value', in quotes")]
    Header(usize),
    #[error("the crawler's User-Agent header holds a control character; put it on one line")]
    UserAgent,
    #[error("the --cacert file holds no certificate; give a file in PEM format")]
    Certificate,
    #[error("cannot set up HTTPS ({0}); install the system's CA certificates, or give --cacert FILE")]
    Client(String),
}

/// How to fetch.
pub struct Settings<'a> {
    pub timeout: Duration,
    /// Each as `Name: value`.
    pub headers: &'a [String],
    /// Certificates to trust besides the system's.
    pub ca_pem: Option<&'a [u8]>,
    pub insecure: bool,
    /// Sent in place of robotest's own User-Agent header.
    pub user_agent: Option<&'a str>,
}

/// Dropping a client waits for its DNS lookups, which can outlast any deadline, so none is dropped.
type LazyClient = OnceLock<Result<ManuallyDrop<Client>, SetupError>>;

/// Makes requests. Secrets go only to the origins that it was told to trust.
pub struct Fetcher {
    timeout: Duration,
    user_agent: HeaderValue,
    headers: HeaderMap,
    roots: Vec<Certificate>,
    insecure: bool,
    trusted: HashMap<Origin, Option<Credentials>>,
    /// Loading the trust store is slow, and fails where there is none, so http does without it.
    http: LazyClient,
    https: LazyClient,
}

impl Fetcher {
    pub fn new(settings: &Settings) -> Result<Self, SetupError> {
        let own_name = concat!("robotest/", env!("CARGO_PKG_VERSION"));
        let headers =
            settings.headers.iter().zip(1..).map(|(text, n)| parse_header(text).ok_or(SetupError::Header(n)));
        let parse_roots = |pem| Certificate::from_pem_bundle(pem).ok().filter(|roots| !roots.is_empty());
        Ok(Self {
            timeout: settings.timeout,
            user_agent: settings.user_agent.unwrap_or(own_name).parse().map_err(|_| SetupError::UserAgent)?,
            headers: headers.collect::<Result<_, _>>()?,
            roots: settings.ca_pem.map_or(Some(Vec::new()), parse_roots).ok_or(SetupError::Certificate)?,
            insecure: settings.insecure,
            trusted: HashMap::new(),
            http: OnceLock::new(),
            https: OnceLock::new(),
        })
    }

    /// Lets the origin of a URL that the user typed have the extra headers and its own credentials.
    pub fn trust(&mut self, typed: &Target) {
        if let Some(origin) = typed.origin() {
            let credentials = self.trusted.entry(origin).or_default();
            *credentials = typed.credentials().cloned().or(credentials.take());
        }
    }

    pub(super) fn timeout(&self) -> Duration {
        self.timeout
    }

    pub(super) fn request(&self, url: &Url, deadline: Instant) -> Result<RequestBuilder, SetupError> {
        let secure = url.scheme() == "https" || has_https_proxy();
        let slot = if secure { &self.https } else { &self.http };
        let client = slot.get_or_init(|| self.build(secure)).as_ref().map_err(Clone::clone)?;
        // Only a request's own timeout covers its body; a client's starts again at each read.
        let mut request = client
            .get(url.clone())
            .timeout(deadline.saturating_duration_since(Instant::now()))
            .header(ACCEPT_ENCODING, "gzip");
        if let Some(credentials) = self.trusted.get(&Origin::of(url)) {
            if let Some((user, password)) = credentials.as_ref().map(Credentials::expose) {
                request = request.basic_auth(user, Some(password));
            }
            request = request.headers(self.headers.clone());
        }
        Ok(request)
    }

    fn build(&self, secure: bool) -> Result<ManuallyDrop<Client>, SetupError> {
        let builder = Client::builder()
            .user_agent(self.user_agent.clone())
            .redirect(Policy::none())
            // Most origins are asked once, and idle connections to thousands would use up the descriptors.
            .pool_max_idle_per_host(0)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .tls_danger_accept_invalid_certs(self.insecure);
        let roots = self.roots.iter().cloned();
        let builder = if secure { builder.tls_certs_merge(roots) } else { builder.tls_certs_only(roots) };
        builder.build().map(ManuallyDrop::new).map_err(|error| SetupError::Client(root_cause(&error)))
    }
}

/// A proxy that is reached over TLS needs the trust store even for an http URL.
fn has_https_proxy() -> bool {
    let is_https = |name| std::env::var(name).is_ok_and(|proxy| proxy.starts_with("https://"));
    ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].into_iter().any(is_https)
}

fn parse_header(text: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = text.split_once(':')?;
    let mut value: HeaderValue = Some(value.trim()).filter(|value| !value.is_empty())?.parse().ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}

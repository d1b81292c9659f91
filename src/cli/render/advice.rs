//! What the user can do about each problem. The lower layers name the cause, and know no flag.

use std::fmt::Display;

use crate::analysis::check::{Note, NoteCode};
use crate::analysis::logs::LogError;
use crate::io::http::{Failure, LocalFault, SettingError};
use crate::io::lists::{Caution, Incomplete, Invalid, Problem, ProblemKind};
use crate::io::source::{Explanation, NoRules, Unreadable};
use crate::io::store::{StoreError, StoreErrorKind};
use crate::model::robots::ForeignContent;
use crate::model::urls::UrlError;

pub trait Advice: Display {
    fn remedy(&self) -> Option<&'static str>;

    /// The cause, then its remedy.
    fn advised(&self) -> String {
        with_remedy(self, self.remedy())
    }
}

fn with_remedy(cause: impl Display, remedy: Option<&str>) -> String {
    remedy.map_or_else(|| cause.to_string(), |remedy| format!("{cause}; {remedy}"))
}

/// An error that ends a command, with its causes and the remedy for the first that has one.
pub fn of_error(error: &anyhow::Error) -> String {
    fn as_type<T: Advice + std::error::Error + 'static>(
        cause: &(dyn std::error::Error + 'static),
    ) -> Option<&'static str> {
        cause.downcast_ref::<T>()?.remedy()
    }
    let types = [
        as_type::<LocalFault>,
        as_type::<SettingError>,
        as_type::<StoreError>,
        as_type::<UrlError>,
        as_type::<Problem>,
        as_type::<LogError>,
    ];
    let remedy = error
        .chain()
        .find_map(|cause| types.iter().find_map(|remedy_of| remedy_of(cause)));
    with_remedy(format_args!("{error:#}"), remedy)
}

/// A note, with the next step if it calls for one.
pub fn note(note: &Note) -> Note {
    let next_step = match note.code {
        NoteCode::AccessDenied => " Try --as-crawler, or give credentials.",
        NoteCode::RobotsUrl => " Give the URL of a page, or read the file with `robotest show`.",
        _ => "",
    };
    Note {
        code: note.code,
        message: format!("{}{next_step}", note.message),
    }
}

const AS_CRAWLER: &str = "try --as-crawler, or give credentials";

impl Advice for Failure {
    fn remedy(&self) -> Option<&'static str> {
        Some(match self {
            Self::Timeout => "--timeout allows it longer",
            Self::AddressRefused { .. } => "to allow it, name that origin on the command line too",
            Self::CertificateExpired | Self::CertificateName => "--insecure skips this check",
            Self::CertificateNotYetValid => {
                "check this machine's clock, or skip this check with --insecure"
            }
            Self::CertificateIssuerUnknown => {
                "the server may have left out an intermediate certificate, or --cacert FILE trusts a private authority"
            }
            Self::CertificateIsAuthority => {
                "reissue it with CA:FALSE, or skip this check with --insecure"
            }
            Self::TlsOutdated(_) => "robotest needs TLS 1.2 or later, with a modern cipher",
            _ => return None,
        })
    }
}

impl Advice for LocalFault {
    fn remedy(&self) -> Option<&'static str> {
        Some(match self {
            Self::Proxy { .. } => {
                "check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and the system's proxy settings"
            }
            Self::ProxyPassword(_) => {
                "put them in the proxy's URL, as in http://user:password@host:port"
            }
            Self::NoRoute | Self::Resolver => "check its network connection, and run it again",
            Self::Resources(_) => "raise `ulimit -n`, or lower --jobs",
            Self::TemporaryFile(_) => "free some space there, or set TMPDIR",
            Self::TrustStore(_) => "install the system's CA certificates, or give --cacert FILE",
        })
    }
}

impl Advice for SettingError {
    fn remedy(&self) -> Option<&'static str> {
        Some(match self {
            Self::UserAgent => "put it on one line",
            Self::Certificates => "give --cacert a file in PEM format",
        })
    }
}

impl Advice for Explanation {
    fn remedy(&self) -> Option<&'static str> {
        match self {
            Self::Failed(failure) => failure.remedy(),
            Self::AccessDenied(_) | Self::Other(NoRules::Challenge) => Some(AS_CRAWLER),
            Self::Other(NoRules::Content(ForeignContent::Html)) => {
                Some("the server should send plain text, or status 404")
            }
            Self::Other(NoRules::Content(ForeignContent::Utf16 | ForeignContent::NotText)) => {
                Some("save it as plain text in UTF-8")
            }
            Self::Other(_) => None,
        }
    }
}

impl Advice for crate::io::page::Shortfall {
    fn remedy(&self) -> Option<&'static str> {
        match self {
            Self::Failed(failure) => failure.remedy(),
            Self::Challenge | Self::Gone(401 | 403) => Some(AS_CRAWLER),
            _ => None,
        }
    }
}

impl Advice for LogError {
    fn remedy(&self) -> Option<&'static str> {
        match self {
            Self::NoAgentField(_) => Some(
                "have Apache or nginx write the combined format, have IIS or Traefik log the User-Agent header, \
                 or name a JSON field with --field agent=NAME",
            ),
            Self::NoUsableAgent => Some(
                "have the server write the User-Agent header where the combined format has it, right after the referrer",
            ),
            Self::NoRequest(counts) if counts.other_hosts > 0 => {
                Some("name the site as the log's hosts write it")
            }
            Self::NoRequest(_) => Some(
                "give a combined, W3C, load balancer or JSON log, or name the JSON field that holds the path and query with --field path=NAME",
            ),
            Self::OtherTimes => Some("widen --since and --until"),
            _ => None,
        }
    }
}

impl Advice for Unreadable {
    fn remedy(&self) -> Option<&'static str> {
        self.explanation.remedy()
    }
}

impl Advice for UrlError {
    fn remedy(&self) -> Option<&'static str> {
        (*self == Self::BarePath)
            .then_some("give a whole URL, or a draft with --file, or in batch a site with --base")
    }
}

impl Advice for Problem {
    fn remedy(&self) -> Option<&'static str> {
        match &self.kind {
            ProblemKind::Caution(Caution::MaybeTable(_)) => {
                Some("if it is a table, add --column 1")
            }
            ProblemKind::Caution(Caution::OtherSheets(_)) => Some("--sheet reads another"),
            ProblemKind::Invalid(Invalid::Url { error, .. }) => error.remedy(),
            ProblemKind::Invalid(
                Invalid::NoSuchColumn { .. }
                | Invalid::NoUrlColumn(_)
                | Invalid::SeveralUrlColumns(_),
            ) => Some("choose one with --column"),
            ProblemKind::Invalid(
                Invalid::NoSuchSheet { .. } | Invalid::NoUrlSheet(_) | Invalid::SeveralUrlSheets(_),
            ) => Some("choose one with --sheet"),
            ProblemKind::Incomplete(Incomplete::Fetch(failure)) => failure.remedy(),
            ProblemKind::Incomplete(Incomplete::NoRobots(explanation)) => explanation.remedy(),
            ProblemKind::Incomplete(Incomplete::OtherXml(_)) => Some("for a web page, use --page"),
            ProblemKind::Incomplete(Incomplete::Page(shortfall)) => shortfall.remedy(),
            ProblemKind::Local(fault) => fault.remedy(),
            _ => None,
        }
    }
}

impl Advice for StoreError {
    fn remedy(&self) -> Option<&'static str> {
        Some(match self.kind() {
            StoreErrorKind::Newer => "upgrade robotest, or choose another file with --store",
            StoreErrorKind::DiskFull => "free some disk space, and run it again",
            StoreErrorKind::NoLocks => "choose a file on a local disk with --store",
            StoreErrorKind::Failing => {
                "check for free disk space and a faulty disk, or choose another file with --store"
            }
            StoreErrorKind::Unmarked => {
                "if it is robotest's, run those statements in sqlite3; next time, copy it with .backup"
            }
            StoreErrorKind::Busy => "close whatever else holds it, and run it again",
            StoreErrorKind::NotWritable => {
                "make it and its folder writable, or choose another file with --store"
            }
            StoreErrorKind::Unusable => "choose another file with --store",
        })
    }
}

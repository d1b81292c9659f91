//! Names the cause of a failed fetch, from the types of the errors and never from their text.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::iter::successors;

use rustls::CertificateError;

use super::describe_status;
use crate::limits;

/// Why a fetch gave no body.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("the server answered {}", describe_status(*.0))]
    Status(u16),
    #[error("the fetch timed out; --timeout allows it longer")]
    Timeout,
    #[error("the DNS lookup failed; check the host name")]
    Dns,
    #[error("the TLS certificate has expired; --insecure skips this check")]
    CertificateExpired,
    #[error("the TLS certificate is for another host; --insecure skips this check")]
    CertificateName,
    #[error("the TLS certificate is not trusted; --cacert FILE trusts a private authority")]
    CertificateUntrusted,
    #[error("the TLS handshake failed ({0}); the server may speak only http")]
    Tls(String),
    #[error("the connection was refused; check the scheme and the port")]
    Refused,
    #[error("the connection failed ({0})")]
    Connection(String),
    #[error("the body was cut short")]
    CutShort,
    #[error("the body cannot be decoded as '{0}', which its Content-Encoding names")]
    Undecodable(String),
    #[error("a redirect has no Location with an http or https URL")]
    BadRedirect,
    #[error("the redirects loop, or number more than {}", limits::REDIRECTS)]
    TooManyRedirects,
}

impl Failure {
    pub(super) fn of(error: &reqwest::Error) -> Self {
        if error.is_timeout() {
            Self::Timeout
        } else if error.is_dns() {
            Self::Dns
        } else if let Some(tls) = causes(error).find_map(|cause| cause.downcast_ref()) {
            Self::of_tls(tls)
        } else if io_kinds(error).any(|kind| kind == ErrorKind::ConnectionRefused) {
            Self::Refused
        } else {
            Self::Connection(root_cause(error))
        }
    }

    pub(super) fn of_body(error: &io::Error) -> Self {
        let timed_out =
            causes(error).any(|cause| cause.downcast_ref().is_some_and(reqwest::Error::is_timeout));
        if timed_out { Self::Timeout } else { Self::CutShort }
    }

    fn of_tls(error: &rustls::Error) -> Self {
        use CertificateError::{Expired, ExpiredContext, NotValidForName, NotValidForNameContext};
        match error {
            rustls::Error::InvalidCertificate(Expired | ExpiredContext { .. }) => Self::CertificateExpired,
            rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
                Self::CertificateName
            }
            rustls::Error::InvalidCertificate(_) => Self::CertificateUntrusted,
            other => Self::Tls(other.to_string()),
        }
    }
}

/// An error and all that lies under it. `io::Error::source` skips the error that it wraps.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

pub(super) fn io_kinds<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = ErrorKind> + 'a {
    causes(error).filter_map(|cause| cause.downcast_ref().map(io::Error::kind))
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}

//! Reads a body up to a limit, and undoes its content coding.

use std::io::{self, Read};

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use reqwest::Version;
use reqwest::blocking::Response;
use reqwest::header::{CONTENT_ENCODING, CONTENT_LENGTH, TRANSFER_ENCODING};

use super::failure::{Failure, io_kinds};

/// As much of a body as could be had.
#[derive(Debug)]
pub struct Body {
    pub bytes: Vec<u8>,
    pub ending: Ending,
}

/// Why a body ends where it does.
#[derive(Debug)]
pub enum Ending {
    Complete,
    OverLimit,
    Broken(Failure),
}

impl Body {
    /// The limit holds both before and after decoding.
    pub(super) fn read(response: Response, limit: usize) -> Self {
        let headers = response.headers();
        let codings: Vec<String> = headers
            .get_all(CONTENT_ENCODING)
            .iter()
            .flat_map(|value| value.as_bytes().split(|&byte| byte == b','))
            .map(|coding| String::from_utf8_lossy(coding).trim().to_ascii_lowercase())
            .collect();
        // Many servers end such a body by closing the connection without TLS's close_notify.
        let ends_at_close = response.version() <= Version::HTTP_11
            && !headers.contains_key(CONTENT_LENGTH)
            && !headers.contains_key(TRANSFER_ENCODING);
        let raw = Self::take(response, limit, |error| {
            if ends_at_close && io_kinds(error).any(|kind| kind == io::ErrorKind::UnexpectedEof) {
                Ending::Complete
            } else {
                Ending::Broken(Failure::of_body(error))
            }
        });
        codings.iter().rev().fold(raw, |body, coding| body.decode(coding, limit))
    }

    fn take(reader: impl Read, limit: usize, on_error: impl FnOnce(&io::Error) -> Ending) -> Self {
        let mut bytes = Vec::new();
        let ending = match reader.take(limit as u64 + 1).read_to_end(&mut bytes) {
            Ok(length) if length > limit => Ending::OverLimit,
            Ok(_) => Ending::Complete,
            Err(error) => on_error(&error),
        };
        bytes.truncate(limit);
        Self { bytes, ending }
    }

    fn decode(self, coding: &str, limit: usize) -> Self {
        let undecodable = || Ending::Broken(Failure::Undecodable(coding.to_owned()));
        let decoded = match coding {
            _ if self.bytes.is_empty() => return self,
            "" | "identity" => return self,
            "gzip" | "x-gzip" => Self::take(MultiGzDecoder::new(&self.bytes[..]), limit, |_| undecodable()),
            "deflate" => Self::take(ZlibDecoder::new(&self.bytes[..]), limit, |_| undecodable()),
            _ => Self { bytes: Vec::new(), ending: undecodable() },
        };
        match self.ending {
            Ending::Complete => decoded,
            ending => Self { ending, ..decoded },
        }
    }
}

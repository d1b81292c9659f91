//! A local file, or standard input.

use std::fmt;
use std::fs::File;
use std::io::{self, Chain, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::model::urls::redact;

/// Why an input cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("{0} is a folder; name a file in it")]
    Folder(Input),
    #[error("there is no file {0}; check the path, or give - for standard input")]
    Missing(Input),
    #[error("cannot read {0}: {1}")]
    Unreadable(Input, io::Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    /// `-` is standard input.
    pub fn new(path: &Path) -> Self {
        if path == Path::new("-") {
            Self::Stdin
        } else {
            Self::File(path.to_owned())
        }
    }

    /// Fails as [`Input::open`] would for a wrong path, without opening what may be a pipe.
    pub fn check(&self) -> Result<(), InputError> {
        let Self::File(path) = self else {
            return Ok(());
        };
        match path.metadata() {
            Ok(found) if found.is_dir() => Err(InputError::Folder(self.clone())),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(InputError::Missing(self.clone()))
            }
            _ => Ok(()),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, InputError> {
        self.check()?;
        Ok(match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(
                File::open(path).map_err(|error| InputError::Unreadable(self.clone(), error))?,
            ),
        })
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => f.write_str(&redact(&path.to_string_lossy())),
        }
    }
}

/// Decodes by the byte order mark, else from the `declared` encoding, and else passes the bytes through.
pub fn decoded<R: Read>(reader: R, declared: Option<&'static Encoding>) -> impl Read {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder
        .encoding(declared)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// All the bytes, or None if there are more than `most`.
pub fn read_within(reader: impl Read, most: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let length = reader.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok((length <= most).then_some(bytes))
}

/// Unpacks gzip, and passes all else through.
pub fn unzipped<'a>(reader: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    const MAGIC: &[u8] = b"\x1F\x8B";
    let peeked = Peeked::new(reader, MAGIC.len(), |_| false);
    if peeked.head() == MAGIC {
        Box::new(MultiGzDecoder::new(peeked))
    } else {
        Box::new(peeked)
    }
}

/// A reader whose first bytes can be looked at before they are read.
pub struct Peeked<R> {
    bytes: Chain<Cursor<Vec<u8>>, R>,
    /// The error that stopped the looking. It is given once the head has been read.
    error: Option<io::Error>,
    has_ended: bool,
}

impl<R: Read> Peeked<R> {
    /// Reads until it has `most` bytes or the head `is_enough`, as a pipe's next line may be long in coming.
    pub fn new(mut reader: R, most: usize, mut is_enough: impl FnMut(&[u8]) -> bool) -> Self {
        let (mut head, mut filled, mut error, mut has_ended) = (vec![0; most], 0, None, false);
        while filled < most && error.is_none() && !has_ended && !is_enough(&head[..filled]) {
            match reader.read(&mut head[filled..]) {
                Ok(length) => (filled, has_ended) = (filled + length, length == 0),
                Err(failure) => error = Some(failure),
            }
        }
        head.truncate(filled);
        Self {
            bytes: Cursor::new(head).chain(reader),
            error,
            has_ended,
        }
    }

    pub fn head(&self) -> &[u8] {
        self.bytes.get_ref().0.get_ref()
    }

    /// Whether the head is all that there is.
    pub fn is_whole(&self) -> bool {
        self.has_ended
    }
}

impl<R: Read> Read for Peeked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.error.is_none() && !self.has_ended {
            return self.bytes.read(buffer);
        }
        match self.bytes.get_mut().0.read(buffer)? {
            0 => self.error.take().map_or(Ok(0), Err),
            length => Ok(length),
        }
    }
}

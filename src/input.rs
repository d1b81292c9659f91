//! A local file, or standard input.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::target::redact;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    /// `-` is standard input.
    pub fn new(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        let Self::File(path) = self else { return Ok(Box::new(io::stdin())) };
        match File::open(path) {
            _ if path.is_dir() => bail!("{self} is a folder; name a file in it"),
            Ok(file) => Ok(Box::new(file)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("there is no file {self}; check the path, or give - for standard input")
            }
            Err(error) => bail!("cannot read {self}: {error}"),
        }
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

/// Decodes UTF-16 by its byte order mark, and passes all else through without the mark.
pub fn decoded<R: Read>(reader: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

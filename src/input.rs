//! A local file, or standard input.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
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

    /// Fails as [`Input::open`] would for a wrong path, without opening what may be a pipe.
    pub fn check(&self) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        match path.metadata() {
            Ok(found) if found.is_dir() => bail!("{self} is a folder; name a file in it"),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("there is no file {self}; check the path, or give - for standard input")
            }
            _ => Ok(()),
        }
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        self.check()?;
        Ok(match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).with_context(|| format!("cannot read {self}"))?),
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

/// Decodes UTF-16 by its byte order mark, and passes all else through without the mark.
pub fn decoded<R: Read>(reader: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

//! Keeps a copy of the file that was tested.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Retrieval;
use crate::io::replace::{ReplaceError, replace};

impl Retrieval {
    /// Writes the exact bytes to `path`. False if there is no file to save, and then `path` is left alone.
    pub fn save(&self, path: &Path) -> Result<bool, ReplaceError> {
        // A soft 404 is an error page, and must not replace a real file.
        let Some(contents) = self.contents().filter(|_| !self.is_web_page()) else {
            return Ok(false);
        };
        let bytes = contents.robots.bytes();
        // A draft that is past the limit would lose its end by being written over itself, under any name.
        if contents.complete || !starts_with(path, bytes) {
            replace(path, bytes, None)?;
        }
        Ok(true)
    }
}

fn starts_with(path: &Path, bytes: &[u8]) -> bool {
    let mut start = vec![0; bytes.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == bytes
}

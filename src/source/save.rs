//! Keeps a copy of the file that was tested.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Retrieval;
use crate::robots::NotRules;

impl Retrieval {
    /// Writes the exact bytes to `path`. False if there is no file to save, and then `path` is left alone.
    pub fn save(&self, path: &Path) -> Result<bool> {
        // A soft 404 is an error page, and must not replace a real file.
        let Some(contents) = self.contents().filter(|contents| contents.not_rules != Some(NotRules::Html))
        else {
            return Ok(false);
        };
        // A draft that is past the limit would lose its end by being written over itself.
        let is_the_draft = path
            .canonicalize()
            .is_ok_and(|path| Path::new(&self.source).canonicalize().is_ok_and(|draft| draft == path));
        if !is_the_draft {
            fs::write(path, contents.robots.bytes())
                .with_context(|| format!("cannot save the robots.txt to {}", path.display()))?;
        }
        Ok(true)
    }
}

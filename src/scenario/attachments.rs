//! The personalities and theories that a scenario names, each read once.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::prepare::Read;
use crate::diagnostic::{Diagnostics, Problem};
use crate::document::Document;
use crate::source::Span;

pub struct Attachments<T> {
    loaded: HashMap<PathBuf, Option<T>>,
    parse: fn(Document<'_>) -> Result<T, Diagnostics>,
    warnings: fn(&T) -> &Diagnostics,
}

impl<T: Clone> Attachments<T> {
    pub fn new(
        parse: fn(Document<'_>) -> Result<T, Diagnostics>,
        warnings: fn(&T) -> &Diagnostics,
    ) -> Self {
        Attachments { loaded: HashMap::default(), parse, warnings }
    }

    /// `span` is where the scenario names the file.
    pub fn load(
        &mut self,
        path: &Path,
        span: Span,
        read: Read<'_>,
        problems: &mut Vec<Problem>,
        found: &mut Diagnostics,
    ) -> Option<T> {
        let load = || {
            let refuse =
                |error| Problem::error(span, format!("cannot read `{}`: {error}", path.display()));
            let bytes = read(path).map_err(|error| problems.push(refuse(error))).ok()?;
            let loaded = (self.parse)(Document::of_bytes(path, bytes));
            found.merge(loaded.as_ref().map_or_else(|errors| errors, self.warnings));
            loaded.ok()
        };
        self.loaded.entry(path.to_owned()).or_insert_with(load).clone()
    }
}

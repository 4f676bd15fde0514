//! Loads the single files that go with plans: theories, scenes, personalities and maps.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::load::{decode, read_file};
use crate::source::{Sources, Span};
use crate::syntax::explain::Advice;
use crate::syntax::file::{blank_comments, joined, lines_of, whole_line};
use crate::syntax::tokens::{Parsed, Reader, keyword};

/// A file's name, and its bytes or the reason that there are none.
pub struct Document<'a>(&'a Path, io::Result<Vec<u8>>);

impl<'a> Document<'a> {
    pub fn given(name: &'a str, text: &str) -> Self {
        Document(Path::new(name), Ok(text.into()))
    }

    #[cfg(feature = "scenario")]
    pub fn of_bytes(path: &'a Path, bytes: Vec<u8>) -> Self {
        Document(path, Ok(bytes))
    }

    pub fn on_disk(path: &'a Path) -> Self {
        Document(path, read_file(path))
    }

    /// What `build` makes of the text at a span, with its warnings; or else all its problems.
    pub fn load<T>(
        self,
        build: impl FnOnce(&Arc<Sources>, Span, &mut Vec<Problem>) -> Option<T>,
    ) -> Result<(T, Diagnostics), Diagnostics> {
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        let whole = decode(&mut sources, self.0, self.1, None);
        let sources = Arc::new(sources);
        let whole = whole.map_err(|problem| problems.push(*problem)).ok();
        let built = whole.and_then(|whole| build(&sources, whole, &mut problems));
        let diagnostics = Diagnostics::new(sources, problems);
        match built.filter(|_| diagnostics.count(Severity::Error) == 0) {
            Some(built) => Ok((built, diagnostics)),
            None => Err(diagnostics),
        }
    }
}

/// A format of one statement a line, with the words, numbers, strings and comments of plans.
pub struct Grammar<T> {
    pub statement: for<'a> fn(&Reader<'a>, &'a str) -> Parsed<'a, T>,
    /// A line that starts with one of these keywords goes on with the statement above it.
    pub continuations: &'static [&'static str],
    pub advice: Advice,
}

impl<T> Grammar<T> {
    /// Each statement is read on its own, so an error never hides the next.
    pub fn read(&self, sources: &Sources, whole: Span, problems: &mut Vec<Problem>) -> Vec<T> {
        let (code, _) = blank_comments(sources.text(whole), whole);
        let mut reader = Reader::new(&code, whole);
        reader.advice = self.advice;
        let goes_on = |line| self.continuations.iter().any(|word| keyword(word)(line).is_ok());
        let read = |lines| {
            let statement = whole_line(&reader, joined(&code, lines), self.statement);
            statement.map_err(|problem| problems.push(*problem)).ok()
        };
        lines_of(&code).chunk_by(|_, next| goes_on(next)).filter_map(read).collect()
    }
}

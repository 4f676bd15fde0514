//! Source texts and places in them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A run of bytes in one file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, range: Range<usize>) -> Self {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in a file, as an editor shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The name under which the file was loaded.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// The line that holds a byte, counted from 0.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_starts[line] as usize;
        let next = self.line_starts.get(line + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Adds a file, and returns the span of its text after any byte-order mark.
    pub fn add(&mut self, name: &str, text: String) -> Span {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let ends = text
            .match_indices(['\r', '\n'])
            .filter(|&(at, _)| !text[at..].starts_with("\r\n"))
            .map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(ends).collect();
        let span = Span::new(self.files.len() as u32, first..text.len());
        self.files.push(SourceFile { name: name.to_owned(), text, line_starts });
        span
    }

    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[span.file as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.range()]
    }

    pub fn locate(&self, span: Span) -> Location {
        let file = self.file(span);
        let line = file.line_of(span.start);
        let before = &file.text[file.line(line).start..span.start as usize];
        let column = before.trim_start_matches('\u{feff}').chars().count();
        Location { file: file.name.clone(), line: line as u32 + 1, column: column as u32 + 1 }
    }
}

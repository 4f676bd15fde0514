//! Reads a TOML table key by key, so that every mistake in it is found in one pass.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::diagnostic::Problem;
use crate::source::Span;

pub struct Fields<'i, 'p> {
    table: DeTable<'i>,
    pub span: Span,
    /// The keys that have been asked for, which are the ones allowed.
    known: Vec<&'static str>,
    pub problems: &'p mut Vec<Problem>,
}

pub fn problem_of(error: &toml::de::Error, within: Span) -> Problem {
    let span = error.span().map_or(within, |span| Span::new(within.file, span));
    let message =
        (error.message().replace("invalid type: ", "found ").replace("invalid value: ", "found "))
            .replace("a nonzero u32", "a whole number from 1 up")
            .replace("a sequence", "a list in `[…]`")
            .replace("expected u32", "expected a whole number")
            .replace("expected u64", "expected a whole number");
    Problem::error(span, message)
}

impl<'i, 'p> Fields<'i, 'p> {
    pub fn new(table: DeTable<'i>, span: Span, problems: &'p mut Vec<Problem>) -> Self {
        Fields { table, span, known: Vec::new(), problems }
    }

    pub fn span_of<T>(&self, value: &Spanned<T>) -> Span {
        Span::new(self.span.file, value.span())
    }

    fn raw(&mut self, key: &'static str) -> Option<Spanned<DeValue<'i>>> {
        self.known.push(key);
        self.table.remove(key)
    }

    pub fn optional<T: Deserialize<'i>>(&mut self, key: &'static str) -> Option<T> {
        let value = self.raw(key)?;
        self.convert(value)
    }

    pub fn convert<T: Deserialize<'i>>(&mut self, value: Spanned<DeValue<'i>>) -> Option<T> {
        let span = self.span_of(&value);
        let converted = T::deserialize(ValueDeserializer::from(value));
        converted.map_err(|error| self.problems.push(problem_of(&error, span))).ok()
    }

    pub fn required<T: Deserialize<'i>>(&mut self, key: &'static str, example: &str) -> Option<T> {
        // A misspelt key is reported once, as unknown.
        let is_misspelt = || {
            crate::diagnostic::closest(key, self.table.keys().map(|key| key.get_ref().as_ref()))
                .is_some()
        };
        if !self.table.contains_key(key) && !is_misspelt() {
            let problem = Problem::error(self.span, format!("`{key}` is missing"));
            self.problems.push(problem.help(format!("add `{key} = {example}`")));
        }
        self.optional(key)
    }

    /// Reads one table inside this one.
    pub fn inner<T>(
        &mut self,
        value: Spanned<DeValue<'i>>,
        read: impl FnOnce(&mut Fields<'i, '_>) -> T,
    ) -> Option<T> {
        let span = self.span_of(&value);
        let DeValue::Table(table) = value.into_inner() else {
            self.problems.push(Problem::error(span, "expected a table, such as `{ key = value }`"));
            return None;
        };
        let mut fields = Fields::new(table, span, self.problems);
        let found = read(&mut fields);
        fields.finish();
        Some(found)
    }

    /// Reads each `[[key]]`.
    pub fn list<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Fields<'i, '_>) -> T,
    ) -> Vec<T> {
        let Some(value) = self.raw(key) else { return Vec::new() };
        let span = self.span_of(&value);
        let DeValue::Array(tables) = value.into_inner() else {
            self.problems
                .push(Problem::error(span, format!("expected `[[{key}]]`, with two brackets")));
            return Vec::new();
        };
        tables.into_iter().filter_map(|table| self.inner(table, &mut read)).collect()
    }

    /// Reads a table whose keys are the author's own.
    pub fn entries<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Fields<'i, '_>, Spanned<DeValue<'i>>) -> Option<T>,
    ) -> Vec<(Spanned<String>, T)> {
        let read_all = |fields: &mut Fields<'i, '_>| {
            let entries = std::mem::take(&mut fields.table).into_iter();
            entries
                .filter_map(|(key, value)| {
                    Some((
                        Spanned::new(key.span(), key.get_ref().to_string()),
                        read(fields, value)?,
                    ))
                })
                .collect()
        };
        self.raw(key).and_then(|table| self.inner(table, read_all)).unwrap_or_default()
    }

    /// Reports the keys that nothing asked for.
    pub fn finish(self) {
        for key in self.table.keys() {
            let problem = Problem::error(self.span_of(key), format!("unknown key `{key}`"));
            let help = format!(
                "the keys here are {}; a key belongs to the last `[table]` above it",
                self.known.join(", ")
            );
            self.problems.push(problem.suggest(key.get_ref(), self.known.iter().copied(), help));
        }
    }
}

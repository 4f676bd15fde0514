//! A scenario as it is written.

use std::num::NonZeroU32;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fields::{Fields, problem_of};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::{Limits, Value};

pub const MOST_TICKS: u32 = 10_000_000;

pub type Text = Spanned<String>;

#[derive(Default)]
pub struct Written {
    pub common: Cast,
    pub agents: Vec<(Option<Text>, Cast)>,
    pub ticks: u32,
    pub level: Vec<Text>,
    pub seed: u64,
    pub tick_length: Option<f64>,
    pub limits: Limits,
    pub expect: Option<String>,
    pub faults: Option<Vec<String>>,
    pub actions: Vec<(Text, Behaviour)>,
    pub answers: Vec<(Text, Answer)>,
    pub changes: Vec<Change>,
}

/// What an agent starts with.
#[derive(Default)]
pub struct Cast {
    pub plans: Vec<Text>,
    pub source: Option<Text>,
    pub facts: Vec<Text>,
    pub personality: Option<Text>,
    pub role: Option<Text>,
    pub theory: Option<Text>,
}

#[derive(Debug, Clone, Copy)]
pub struct Behaviour {
    /// Zero if it finishes at once.
    pub takes: u32,
    pub fails: bool,
}

#[derive(Debug, Clone)]
pub enum Answer {
    Truth(bool),
    Value(Value),
}

pub struct Change {
    pub tick: Option<Spanned<NonZeroU32>>,
    pub agent: Option<Text>,
    pub remove: Vec<Text>,
    pub add: Vec<Text>,
    /// What the player observes, for a theory.
    pub known: Vec<Text>,
    pub unknown: Vec<Text>,
    pub answers: Vec<(Text, Answer)>,
}

/// Returns `None` if the text is not TOML at all.
pub fn read(text: &str, file: u32, problems: &mut Vec<Problem>) -> Option<Written> {
    let start = Span::new(file, 0..0);
    let (table, errors) = DeTable::parse_recoverable(text);
    if !errors.is_empty() {
        problems.extend(errors.iter().map(|error| explain_quotes(problem_of(error, start), text)));
        return None;
    }
    let mut fields = Fields::new(table.into_inner(), start, problems);
    let written = Written {
        common: cast(&mut fields),
        ticks: within(
            &mut fields,
            "ticks",
            |fields| fields.required("ticks", "10"),
            0..=MOST_TICKS,
        )
        .unwrap_or(MOST_TICKS),
        expect: fields.optional("expect"),
        faults: fields.optional("faults"),
        level: fields.optional("level").unwrap_or_default(),
        seed: fields.optional("seed").unwrap_or_default(),
        tick_length: within(
            &mut fields,
            "tick_length",
            |fields| fields.optional("tick_length"),
            1e-9..=1e9,
        ),
        limits: fields.optional("limits").unwrap_or_default(),
        actions: fields.entries("actions", |fields, table| fields.inner(table, behaviour)),
        answers: fields.entries("answers", answer),
        agents: fields.list("agent", |fields| (fields.required("name", "\"ann\""), cast(fields))),
        changes: fields.list("at", |fields| Change {
            tick: fields.required("tick", "3"),
            agent: fields.optional("agent"),
            remove: fields.optional("remove").unwrap_or_default(),
            add: fields.optional("add").unwrap_or_default(),
            known: fields.optional("known").unwrap_or_default(),
            unknown: fields.optional("unknown").unwrap_or_default(),
            answers: fields.entries("answers", answer),
        }),
    };
    fields.finish();
    Some(written)
}

fn explain_quotes(problem: Problem, text: &str) -> Problem {
    let rest_of_line = text.get(problem.span.start as usize..).and_then(|rest| rest.lines().next());
    match rest_of_line.unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            problem.help("TOML takes straight quotes, not curly ones")
        }
        line if line.contains('\u{a0}') => {
            problem.help("this line has a no-break space; TOML takes only plain ones")
        }
        _ => problem,
    }
}

fn within<'i, T: Deserialize<'i> + PartialOrd + std::fmt::Display>(
    fields: &mut Fields<'i, '_>,
    key: &str,
    read: impl FnOnce(&mut Fields<'i, '_>) -> Option<Spanned<T>>,
    range: std::ops::RangeInclusive<T>,
) -> Option<T> {
    let value = read(fields)?;
    if !range.contains(value.get_ref()) {
        let message = format!("`{key}` must be from {} to {}", range.start(), range.end());
        fields.problems.push(Problem::error(fields.span_of(&value), message));
    }
    Some(value.into_inner())
}

fn cast(fields: &mut Fields<'_, '_>) -> Cast {
    Cast {
        plans: fields.optional("plans").unwrap_or_default(),
        source: fields.optional("source"),
        facts: fields.optional("facts").unwrap_or_default(),
        personality: fields.optional("personality"),
        role: fields.optional("role"),
        theory: fields.optional("theory"),
    }
}

fn behaviour(fields: &mut Fields<'_, '_>) -> Behaviour {
    let takes: Option<NonZeroU32> = fields.optional("takes");
    let instant = fields.optional("instant").unwrap_or(false);
    if instant && takes.is_some() {
        fields.problems.push(
            Problem::error(fields.span, "an instant action takes no ticks")
                .help("remove `takes` or `instant`"),
        );
    }
    Behaviour {
        takes: if instant { 0 } else { takes.map_or(1, NonZeroU32::get) },
        fails: fields.optional("fails").unwrap_or(false),
    }
}

fn answer<'i>(fields: &mut Fields<'i, '_>, value: Spanned<DeValue<'i>>) -> Option<Answer> {
    let span = fields.span_of(&value);
    match value.get_ref() {
        DeValue::Boolean(truth) => Some(Answer::Truth(*truth)),
        DeValue::String(text) => {
            let parsed = format!("Answer {text}")
                .parse::<crate::Fact>()
                .ok()
                .filter(|fact| fact.args().len() == 1);
            let problem = || {
                Problem::error(
                    span,
                    "expected one value: a word, a term, or a string in its own quotes",
                )
            };
            parsed
                .map(|fact| Answer::Value(fact.args()[0].clone()))
                .ok_or_else(|| fields.problems.push(problem()))
                .ok()
        }
        _ => fields.convert::<f64>(value).map(|number| Answer::Value(number.into())),
    }
}

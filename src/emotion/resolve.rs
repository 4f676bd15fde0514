//! Checks a personality's names and numbers, one at a time.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::personality::Names;
use super::syntax::{Clause, List, Number, Pair};
use super::weights::scale_to_one;
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::syntax::tree::Name;

/// Of each kind: goals, desires, actions, events and roles.
const MOST_NAMES: usize = 256;
/// Looking for a name's likeness is slow, and a report shows no more than this.
const MOST_SUGGESTIONS: usize = 200;
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;

pub struct Compiler<'p> {
    pub problems: &'p mut Vec<Problem>,
    /// Whether every line could be read. If not, what seems to be missing may be on one of them.
    pub is_complete: bool,
    /// Where each setting was given.
    settings: HashMap<String, Span>,
}

impl<'p> Compiler<'p> {
    /// `problems` holds those of the syntax.
    pub fn new(problems: &'p mut Vec<Problem>) -> Self {
        Compiler { is_complete: problems.is_empty(), problems, settings: HashMap::default() }
    }

    pub fn require_sum_of_one(&mut self, span: Span, weights: &mut [f64]) {
        let sum: f64 = weights.iter().sum();
        if (sum - 1.0).abs() > 1e-6 {
            let message = format!("these weights sum to {}, not to 1", (sum * 1e7).round() / 1e7);
            let help = "a weight that is left out is 0, and one can be a fraction such as `1/3`";
            self.problems.push(Problem::error(span, message).help(help));
        } else if (sum - 1.0).abs() > 1e-12 {
            scale_to_one(weights);
        }
    }

    /// Numbers by the format's own names, each with its place in `names`.
    pub fn fields(
        &mut self,
        title: &str,
        names: &[&str],
        pairs: &[Pair],
        range: RangeInclusive<f64>,
    ) -> Vec<(usize, f64)> {
        let field = |(name, number): &Pair| {
            let value = self.within(number, range.clone());
            let at = self.keyword(&format!("value of {title}"), names, name)?;
            Some(self.once(&format!("{title} {}", names[at]), name.span, (at, value)))
        };
        pairs.iter().filter_map(field).collect()
    }

    pub fn keyword(&mut self, what: &str, names: &[&str], name: &Name) -> Option<usize> {
        let found = names.iter().position(|known| known.eq_ignore_ascii_case(&name.text));
        if found.is_none() {
            let problem = Problem::error(name.span, format!("`{}` is not a {what}", name.text));
            let help = format!("there are {}", names.join(", "));
            self.problems.push(problem.suggest(&name.text, names.iter().copied(), help));
        }
        found
    }

    /// Numbers by the author's names, from all the clauses of one kind.
    pub fn entries(&mut self, clauses: &[Clause], list: List, names: &Names) -> Vec<(usize, f64)> {
        let mut seen = HashMap::default();
        let pairs = clauses.iter().filter(|clause| clause.list == list).flat_map(|one| &one.pairs);
        let entry = |(name, number): &Pair| {
            let (value, index) = (self.within(number, SHARE), self.find(names, name)?);
            if let Some(first) = seen.insert(index, name.span) {
                self.twice(&format!("`{}` is listed", name.text), name.span, first);
            }
            Some((index, value))
        };
        pairs.filter_map(entry).collect()
    }

    pub fn table(
        &mut self,
        clauses: &[Clause],
        list: List,
        names: &Names,
        unlisted: f64,
    ) -> Vec<f64> {
        let mut table = vec![unlisted; names.len()];
        self.entries(clauses, list, names).into_iter().for_each(|(at, value)| table[at] = value);
        table
    }

    pub fn desire(
        &mut self,
        names: &mut Names,
        name: &Name,
        start: &Option<Number>,
    ) -> Option<f64> {
        let start = start.as_ref().map_or(0.5, |start| self.within(start, SHARE));
        self.add(names, name).then_some(start)
    }

    pub fn add(&mut self, names: &mut Names, name: &Name) -> bool {
        let kind = names.kind;
        if let Some(first) = names.get(&name.text) {
            let what = format!("the {kind} `{}` is declared", name.text);
            self.twice(&what, name.span, names.declared[first].span);
            return false;
        }
        if names.len() == MOST_NAMES {
            if self.settings.insert(kind.into(), name.span).is_none() {
                let message = format!("a personality may have at most {MOST_NAMES} {kind}s");
                self.problems.push(Problem::error(name.span, message));
            }
            self.is_complete = false;
            return false;
        }
        names.index.insert(name.text.clone(), names.len());
        names.declared.push(name.clone());
        true
    }

    pub fn find(&mut self, names: &Names, name: &Name) -> Option<usize> {
        let found = names.get(&name.text);
        if found.is_none() && self.is_complete {
            let (kind, text) = (names.kind, &name.text);
            let problem = Problem::error(name.span, format!("there is no {kind} `{text}`"));
            let help = format!("declare it: `{} {text}`", kind.to_uppercase());
            let candidates = names.iter().take_while(|_| self.problems.len() < MOST_SUGGESTIONS);
            self.problems.push(problem.suggest(text, candidates, help));
        }
        found
    }

    pub fn within(&mut self, number: &Number, range: RangeInclusive<f64>) -> f64 {
        if !range.contains(&number.value) {
            let message = format!("this must be from {} to {}", range.start(), range.end());
            self.problems.push(Problem::error(number.span, message));
        }
        number.value
    }

    pub fn once<T>(&mut self, setting: &str, span: Span, value: T) -> T {
        if let Some(first) = self.settings.insert(setting.into(), span) {
            self.twice(&format!("{setting} is given"), span, first);
        }
        value
    }

    fn twice(&mut self, what: &str, span: Span, first: Span) {
        self.problems.push(Problem::error(span, format!("{what} twice")).note(first, "also here"));
    }
}

//! A theory file to a graph.

mod check;
mod ground;
mod pattern;
mod syntax;

pub use pattern::{matches, walk};

use super::graph::Graph;
use crate::diagnostic::Problem;
use crate::source::{Sources, Span};
use crate::syntax::tokens::is_word_char;

/// A graph with errors is good only for finding more of them.
pub fn read(sources: &Sources, whole: Span, problems: &mut Vec<Problem>) -> Option<Graph> {
    let mut statements = syntax::GRAMMAR.read(sources, whole, problems);
    let all_read = problems.is_empty();
    if all_read && statements.is_empty() {
        let problem = Problem::error(Span { end: whole.start, ..whole }, "this theory is empty");
        problems.push(problem.help("start with a line such as `OBSERVATION alarm`"));
    }
    // A broken line may have declared any name in it, and one slip should give one error.
    let mut excused = foldhash::HashSet::default();
    if !all_read {
        let starts = [whole.start].into_iter().chain(statements.iter().map(|read| read.span.end));
        let ends = statements.iter().map(|read| read.span.start).chain([whole.end]);
        let unread =
            starts.zip(ends).map(|(start, end)| sources.text(Span { start, end, ..whole }));
        let is_in_name = |c| is_word_char(c) || "$-.'".contains(c);
        excused.extend(unread.flat_map(|text| text.split(|c| !is_in_name(c))));
    }
    let ranges = check::ranges(&statements, problems);
    statements.retain(|statement| {
        let sound = check::parameters(statement, &ranges, &excused, problems);
        if !sound {
            excused.extend(check::names(statement, sources));
        }
        sound
    });
    let graph = ground::ground(&statements, &ranges, &excused, problems)?;
    if problems.is_empty() {
        check::slips(&statements, &graph, problems);
        check::vain_parameters(&statements, &ranges, problems);
    }
    Some(graph)
}

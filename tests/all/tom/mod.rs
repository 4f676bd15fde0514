//! Theories: their answers against truth tables, their diagnostics, and their use in play.

mod answers;
mod in_play;
mod oracle;
mod random_defaults;
mod random_graphs;
mod reading;

use mentalis::tom::{Error, Reasoner, Solver, Theory};

use crate::support::texts;

const PLAYER: &str = include_str!("../../../theories/player.theory");

fn theory(text: &str) -> Theory {
    Theory::parse("test.theory", text).unwrap()
}

/// One for each solver that is built in and serves the theory.
fn reasoners(theory: &Theory) -> Vec<Reasoner> {
    let start = |solver| match Reasoner::with_solver(theory, solver) {
        Err(Error::NoClingo | Error::Cycle { .. }) => None,
        other => Some(other.unwrap()),
    };
    [Solver::Embedded, Solver::Clingo].into_iter().filter_map(start).collect()
}

fn minimal_answers(reasoner: &mut Reasoner) -> Vec<Vec<String>> {
    reasoner.minimal_answers().filter_map(|answer| answer.unwrap().manipulate).map(texts).collect()
}

/// The literals of each extension, all sorted.
fn extensions(reasoner: &mut Reasoner) -> Vec<Vec<String>> {
    sorted(reasoner.extensions().map(|extension| sorted(texts(extension.unwrap().holds))).collect())
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

//! Random graphs, with and without cycles, against the definition of a stable set.

use std::fmt::Write;

use proptest::prelude::*;

use super::oracle::{self, Extension, literal};
use crate::support::seeded;

const OBSERVATIONS: usize = 5;
const STATES: usize = OBSERVATIONS + 6;

type Conditions = Vec<(usize, bool)>;

#[derive(Debug)]
struct Graph {
    links: Vec<(usize, Conditions)>,
    choices: Vec<Vec<usize>>,
    aims: Vec<(bool, Conditions)>,
}

fn graphs(cycles: bool) -> impl Strategy<Value = Graph> {
    let conditions = |among: std::ops::Range<usize>, most| {
        prop::collection::vec((among, prop::bool::weighted(0.7)), 1..=most)
    };
    let links_to = move |state| {
        let from = move |far| conditions(0..if far { STATES } else { state }, 3);
        let link = prop::bool::weighted(if cycles { 0.3 } else { 0.0 }).prop_flat_map(from);
        prop::collection::vec(link.prop_map(move |conditions| (state, conditions)), 1..=2)
    };
    let options = prop::sample::subsequence(Vec::from_iter(OBSERVATIONS..STATES), 2..=3);
    (
        (OBSERVATIONS..STATES).map(links_to).collect::<Vec<_>>(),
        prop::collection::vec(options, 0..=2),
        prop::collection::vec(
            (prop::bool::weighted(0.2), conditions(OBSERVATIONS..STATES, 2)),
            1..=4,
        ),
    )
        .prop_map(|(links, choices, aims)| Graph { links: links.concat(), choices, aims })
}

fn has(set: u32, state: usize) -> bool {
    set >> state & 1 == 1
}

impl Graph {
    fn text(&self) -> String {
        let all = |conditions: &Conditions| {
            conditions
                .iter()
                .map(|&(state, holds)| literal(state, holds))
                .collect::<Vec<_>>()
                .join(" AND ")
        };
        let mut text = String::new();
        for (state, conditions) in &self.links {
            writeln!(text, "ACTION s{state} IF {}", all(conditions)).unwrap();
        }
        for options in &self.choices {
            let names: Vec<_> = options.iter().map(|&option| literal(option, true)).collect();
            writeln!(text, "CHOICE {}", names.join(", ")).unwrap();
        }
        for (wanted, conditions) in &self.aims {
            writeln!(text, "{} {}", if *wanted { "ENSURE" } else { "AVOID" }, all(conditions))
                .unwrap();
        }
        text
    }

    /// Whether a set is exactly what the links derive when it decides what is absent.
    fn is_stable(&self, set: u32) -> bool {
        let is_excluded = |state| {
            let mut rivals =
                self.choices.iter().filter(|options| options.contains(&state)).flatten();
            rivals.any(|&rival| rival != state && has(set, rival))
        };
        let mut derived = set % (1 << OBSERVATIONS);
        for (state, conditions) in std::iter::repeat_n(&self.links, STATES - OBSERVATIONS).flatten()
        {
            let is_met = |&(other, holds): &(usize, bool)| {
                if holds { has(derived, other) } else { !has(set, other) }
            };
            derived |= u32::from(conditions.iter().all(is_met) && !is_excluded(*state)) << state;
        }
        derived == set
    }

    fn extensions(&self) -> Vec<Extension> {
        let extension = |set| Extension {
            literals: (0..STATES)
                .filter(|&state| state < OBSERVATIONS || has(set, state))
                .map(|state| literal(state, has(set, state)))
                .collect(),
            misses_an_aim: self.aims.iter().any(|(wanted, conditions)| {
                conditions.iter().all(|&(state, holds)| has(set, state) == holds) != *wanted
            }),
        };
        (0..1 << STATES).filter(|&set| self.is_stable(set)).map(extension).collect()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn solvers_agree_with_the_truth_table(
        graph in any::<bool>().prop_flat_map(graphs),
        handles in oracle::handles(OBSERVATIONS),
    ) {
        let theory = super::theory(&(oracle::declarations(&handles) + &graph.text()));
        oracle::check(&theory, &handles, &graph.extensions());
    }
}

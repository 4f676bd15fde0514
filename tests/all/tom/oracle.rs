//! Manipulations found by trying every one against a list of all extensions.

use std::fmt::Write;

use mentalis::tom::Theory;
use proptest::prelude::*;

use super::{extensions, minimal_answers, reasoners, sorted};

/// What the NPC can do about the observation `s{its place}`, and what it knows of it.
#[derive(Debug, Clone)]
pub struct Handle {
    costs: [Option<u32>; 2],
    known: Option<bool>,
}

pub fn handles(observations: usize) -> impl Strategy<Value = Vec<Handle>> {
    let cost = || prop::option::weighted(0.8, prop_oneof![3 => Just(1), 1 => 0..4_u32]);
    let handle = ([cost(), cost()], prop::option::weighted(0.15, any::<bool>()));
    prop::collection::vec(handle.prop_map(|(costs, known)| Handle { costs, known }), observations)
}

pub struct Extension {
    pub literals: Vec<String>,
    pub misses_an_aim: bool,
}

pub fn literal(state: usize, holds: bool) -> String {
    format!("{}s{state}", if holds { "" } else { "~" })
}

pub fn declarations(handles: &[Handle]) -> String {
    let mut text = String::new();
    for (state, handle) in handles.iter().enumerate() {
        writeln!(text, "OBSERVATION s{state}").unwrap();
        for (keyword, cost) in ["ESTABLISH", "PREVENT"].iter().zip(handle.costs) {
            cost.inspect(|cost| writeln!(text, "{keyword} s{state} COST {cost}").unwrap());
        }
    }
    text
}

/// Observations, each with `true` to prevent it, so that they sort as ties are broken.
type Manipulation = Vec<(usize, bool)>;

impl Handle {
    fn is_lever(&self) -> bool {
        self.costs != [None; 2]
    }

    fn cost(&self, prevent: bool) -> Option<u32> {
        let is_so = self.is_lever() && self.known == Some(!prevent);
        if is_so { Some(0) } else { self.costs[usize::from(prevent)] }
    }
}

fn works(manipulation: &Manipulation, handles: &[Handle], all: &[Extension]) -> bool {
    let agrees = |extension: &Extension, with_known_levers: bool| {
        handles.iter().enumerate().all(|(state, handle)| {
            let set = manipulation.iter().find(|pulled| pulled.0 == state).map(|pulled| !pulled.1);
            let value = set.or(handle.known.filter(|_| with_known_levers || !handle.is_lever()));
            value.is_none_or(|holds| extension.literals.contains(&literal(state, holds)))
        })
    };
    all.iter().any(|one| agrees(one, true))
        && !all.iter().any(|one| one.misses_an_aim && agrees(one, false))
}

fn best_first(handles: &[Handle], all: &[Extension]) -> Vec<Vec<String>> {
    let mut every = vec![(0, 0, Manipulation::new())];
    for (state, handle) in handles.iter().enumerate() {
        for (cost, size, pulled) in every.clone() {
            for prevent in [false, true] {
                let more = [&pulled[..], &[(state, prevent)]].concat();
                every.extend(handle.cost(prevent).map(|extra| (cost + extra, size + 1, more)));
            }
        }
    }
    let mut minimal: Vec<Manipulation> = Vec::new();
    for (_, _, pulled) in sorted(every) {
        let has_spare =
            minimal.iter().any(|smaller| smaller.iter().all(|one| pulled.contains(one)));
        minimal.extend((!has_spare && works(&pulled, handles, all)).then_some(pulled));
    }
    let named = |pulled: Manipulation| {
        let own = pulled
            .into_iter()
            .filter(|&(state, prevent)| handles[state].costs[usize::from(prevent)].is_some());
        own.map(|(state, prevent)| literal(state, !prevent)).collect()
    };
    minimal.into_iter().map(named).collect()
}

/// Holds every solver, and the printed steps of the translation, to the true extensions.
pub fn check(theory: &Theory, handles: &[Handle], all: &[Extension]) {
    let literals = sorted(all.iter().map(|one| sorted(one.literals.clone())).collect());
    for mut reasoner in reasoners(&super::theory(&theory.to_defaults())) {
        assert_eq!(extensions(&mut reasoner), literals, "the printed default theory");
    }
    #[cfg(feature = "clingo")]
    assert_eq!(stable_sets(&theory.to_program()), literals, "the printed program");
    for mut reasoner in reasoners(theory) {
        assert_eq!(extensions(&mut reasoner), literals);
        for (state, handle) in handles.iter().enumerate() {
            reasoner.learn(&format!("s{state}"), handle.known).unwrap();
        }
        assert_eq!(minimal_answers(&mut reasoner), best_first(handles, all));
        let answer = reasoner.answer().unwrap();
        assert!(answer.manipulate.is_some() || !answer.reason.is_empty());
        for situation in answer.situations {
            let shows = |one: &Extension| {
                situation.observations.iter().all(|seen| one.literals.contains(&seen.to_string()))
            };
            assert!(all.iter().any(|one| one.misses_an_aim && shows(one)), "{situation}");
        }
    }
}

/// What clingo's own parser and grounder make of a program.
#[cfg(feature = "clingo")]
pub fn stable_sets(program: &str) -> Vec<Vec<String>> {
    let mut control = clingo::control(vec!["0".into()]).unwrap();
    control.add("base", &[], program).unwrap();
    control.ground(&[clingo::Part::new("base", vec![]).unwrap()]).unwrap();
    let mut handle = control.solve(clingo::SolveMode::YIELD, &[]).unwrap();
    let mut sets = Vec::new();
    while let Some(model) = handle.model().unwrap() {
        let name = |atom: &clingo::Symbol| {
            let sign = if atom.is_negative().unwrap() { "~" } else { "" };
            Some(format!("{sign}{}", atom.arguments().unwrap().first()?.string().unwrap()))
        };
        sets.push(sorted(
            model.symbols(clingo::ShowType::SHOWN).unwrap().iter().filter_map(name).collect(),
        ));
        handle.resume().unwrap();
    }
    handle.close().unwrap();
    sorted(sets)
}

//! Random default theories against Reiter's definition, worked out over all possible worlds.

use mentalis::tom::Theory;
use proptest::prelude::*;

use super::oracle::{self, Extension, literal};
use crate::support::seeded;

const OBSERVATIONS: usize = 2;
const STATES: usize = 5;

/// Its text, and a bit for each world in which it is true.
type Formula = (String, u32);

fn worlds_of(state: usize) -> u32 {
    (0..1 << STATES).map(|world| (world >> state & 1) << world).sum()
}

fn formulas() -> impl Strategy<Value = Formula> {
    let literals = (0..STATES, any::<bool>()).prop_map(|(state, holds)| {
        (literal(state, holds), if holds { worlds_of(state) } else { !worlds_of(state) })
    });
    literals.prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), inner, 0..4).prop_map(|((a, x), (b, y), connective)| match connective {
            0 => (format!("({a} & {b})"), x & y),
            1 => (format!("({a} | {b})"), x | y),
            2 => (format!("({a} -> {b})"), !x | y),
            _ => (format!("~({a} AND {b})"), !(x & y)),
        })
    })
}

#[derive(Debug, Clone)]
struct Rule {
    prerequisite: Option<Formula>,
    justifications: Vec<Formula>,
    conclusion: Formula,
}

fn rules() -> impl Strategy<Value = Rule> {
    (
        prop::option::of(formulas()),
        prop::collection::vec(formulas(), 0..2),
        any::<bool>(),
        formulas(),
    )
        .prop_map(|(prerequisite, mut justifications, is_normal, conclusion)| {
            justifications.extend(is_normal.then(|| conclusion.clone()));
            Rule { prerequisite, justifications, conclusion }
        })
}

/// Each extension as the worlds in which all of it is true.
fn extensions(facts: u32, rules: &[Rule]) -> Vec<u32> {
    let is_extension = |&guess: &u32| {
        let mut derived = facts;
        for rule in std::iter::repeat_n(rules, rules.len()).flatten() {
            let is_met = rule.prerequisite.as_ref().is_none_or(|needed| derived & !needed.1 == 0);
            if is_met && rule.justifications.iter().all(|assumed| guess & assumed.1 != 0) {
                derived &= rule.conclusion.1;
            }
        }
        derived == guess
    };
    let mut guesses = std::collections::BTreeSet::from([facts]);
    for rule in rules {
        guesses.extend(guesses.clone().into_iter().map(|guess| guess & rule.conclusion.1));
    }
    guesses.into_iter().filter(is_extension).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn solvers_agree_with_the_definition(
        facts in prop::collection::vec(formulas(), 0..3),
        mut rules in prop::collection::vec(rules(), 1..6),
        handles in oracle::handles(OBSERVATIONS),
        wanted in any::<bool>(),
    ) {
        let mut text = oracle::declarations(&handles) + "FACT s4 | ~s4\n";
        text += if wanted { "ENSURE s4\n" } else { "AVOID s4\n" };
        text.extend(facts.iter().map(|fact| format!("FACT {}\n", fact.0)));
        for Rule { prerequisite, justifications, conclusion } in &rules {
            let justifications: Vec<_> = justifications.iter().map(|formula| &*formula.0).collect();
            let prerequisite = prerequisite.as_ref().map_or("", |formula| &formula.0);
            text += &format!("DEFAULT {prerequisite}:{}/{}\n", justifications.join(","), conclusion.0);
        }
        for worlds in (0..OBSERVATIONS).flat_map(|state| [worlds_of(state), !worlds_of(state)]) {
            let conclusion = (String::new(), worlds);
            rules.push(Rule { prerequisite: None, justifications: vec![conclusion.clone()], conclusion });
        }
        let all = extensions(facts.iter().fold(u32::MAX, |worlds, fact| worlds & fact.1), &rules);
        let extension = |&worlds: &u32| Extension {
            literals: (0..STATES)
                .filter(|&state| [0, worlds].contains(&(worlds & worlds_of(state))))
                .map(|state| literal(state, worlds & worlds_of(state) != 0))
                .collect(),
            misses_an_aim: (worlds & !worlds_of(4) == 0) != wanted,
        };
        match Theory::parse("random.theory", &text) {
            Err(errors) => prop_assert!(all == [0] && errors.to_string().contains("inconsistent"), "{errors}"),
            Ok(theory) => oracle::check(&theory, &handles, &all.iter().map(extension).collect::<Vec<_>>()),
        }
    }
}

//! Damaged files load or are refused with a report, and never panic.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use mentalis::{Agent, Fact, Scenario, Value};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Recorder, files, seeded, try_library};

fn read_all(folders: [&str; 2], extension: &str) -> Vec<String> {
    let paths = folders.into_iter().flat_map(|folder| files(folder, extension));
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

static PLANS: LazyLock<Vec<String>> =
    LazyLock::new(|| read_all(["plans", "tests/diagnostics"], "plan"));
static SCENARIOS: LazyLock<Vec<String>> =
    LazyLock::new(|| read_all(["tests/scenarios", "tests/diagnostics"], "toml"));

const SPLINTERS: [&str; 30] = [
    "",
    "",
    "",
    "\n",
    "\r",
    " ",
    "(",
    ")",
    "[",
    "]",
    ",",
    "\"",
    "~",
    "¬",
    "$X",
    "$_",
    "@",
    "=>",
    "->",
    "//",
    " OR ",
    " = ",
    "-",
    "é",
    "\u{feff}",
    "\0",
    "\nRULE A IF ",
    " count(A $_) ",
    " 0 ",
    "\nON DROP [1]\n",
];

/// Cuts pieces out, and puts splinters or other lines of the file in their place.
fn damaged(samples: &'static [String]) -> impl Strategy<Value = String> {
    let cut = (
        any::<Index>(),
        0..8_usize,
        select(&SPLINTERS[..]),
        prop::option::weighted(0.3, any::<Index>()),
    );
    (select(samples), prop::collection::vec(cut, 1..4)).prop_map(|(mut text, cuts)| {
        for (at, length, splinter, line) in cuts {
            let start = text.floor_char_boundary(at.index(text.len()));
            match line.map(|line| line.get(&text.lines().collect::<Vec<_>>()).to_string()) {
                Some(line) => {
                    text.insert_str(text[..start].rfind('\n').unwrap_or(0), &format!("\n{line}"))
                }
                None => {
                    text.replace_range(start..text.floor_char_boundary(start + length), splinter)
                }
            }
        }
        text
    })
}

fn value() -> impl Strategy<Value = Value> {
    let word = || "[a-zé][a-zA-Z0-9_]{0,4}(-[a-z0-9])?";
    let leaf = prop_oneof![
        (prop::num::f64::NORMAL | prop::num::f64::ZERO)
            .prop_map(|number| Value::Number(number + 0.0)),
        (0..1_u64 << 60).prop_map(|whole| Value::Number(whole as f64)),
        word().prop_map(Value::from),
        "[ -~¬]{0,8}".prop_map(Value::text),
    ];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        (word(), prop::collection::vec(inner, 0..3))
            .prop_map(|(name, args)| Value::term(name, args))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damaged_plans(source in damaged(&PLANS)) {
        match try_library(&source) {
            Ok(library) => {
                let mut agent = Agent::new(&library);
                library.fact_names().for_each(|name| drop(agent.believe(name)));
                Recorder::after_tick(&mut agent);
            }
            Err(errors) => {
                prop_assert!(errors.iter().all(|error| source.get(error.bytes).is_some()));
                prop_assert!(errors.to_string().contains("test.plan:"));
            }
        }
    }

    #[test]
    fn damaged_scenarios(text in damaged(&SCENARIOS)) {
        match Scenario::load_with("test.toml", |_| Some(text.clone())) {
            Ok(scenario) => {
                let mut events = 0..2000;
                let played = scenario.run(|_| events.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(())));
                prop_assert_eq!(played, Ok(()));
            }
            Err(errors) => prop_assert!(errors.to_string().contains("error")),
        }
    }

    #[test]
    fn a_printed_fact_reads_back(args in prop::collection::vec(value(), 0..4)) {
        let fact = Fact::new("Holds", args);
        prop_assert_eq!(fact.to_string().parse(), Ok(fact));
    }
}

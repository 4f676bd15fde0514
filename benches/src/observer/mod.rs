//! The observer against trace enumeration, over a long history, and on plans of many traces.

mod enumeration;

use std::fmt::Write;

use cpu_time::ProcessTime;
use mentalis::observer::{Observer, Settings};
use mentalis::{Fact, Library};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::Outcome;
use crate::timing::{Clock, Contender, contender, race, require};
use enumeration::Traces;

const CHOICES: usize = 10;
/// All plans draw their actions from this many, so that each action fits hundreds of places.
const ACTIONS: u8 = 50;

/// At each step, the two actions that it chooses between.
type Plan = [[u8; 2]; CHOICES];

pub fn compare() -> Outcome {
    let mut dice = SplitMix64::seed_from_u64(1);
    let plans: Vec<Plan> = (0..1000).map(|_| std::array::from_fn(|_| choice(&mut dice))).collect();
    let library = library(plans.iter().map(|plan| &plan[..]))?;
    against_enumeration(&library, &plans, &mut dice)?;
    many_traces(&mut dice)?;
    long_history(&library, &plans, &mut dice)
}

fn choice(dice: &mut SplitMix64) -> [u8; 2] {
    let first = dice.random_range(0..ACTIONS);
    [first, (first + dice.random_range(1..ACTIONS)) % ACTIONS]
}

fn library<'a>(plans: impl Iterator<Item = &'a [[u8; 2]]>) -> Outcome<Library> {
    let mut text = String::new();
    for (number, plan) in plans.enumerate() {
        writeln!(text, "@Plan {number}\nSG_Goal {number}\n=>")?;
        for (at, [left, right]) in plan.iter().enumerate() {
            let next = if at + 1 == plan.len() { "done".into() } else { format!("q{}", at + 1) };
            writeln!(text, "[q{at}] QUERY Prefers {number} {at} [l{at}, r{at}]")?;
            writeln!(
                text,
                "[l{at}] EXECUTE Act {left} [{next}]\n[r{at}] EXECUTE Act {right} [{next}]"
            )?;
        }
    }
    Ok(Library::compile("choices.plan", &text, &["Act"])?)
}

/// The actions of so many plans, each picked at random and run to its end.
fn stream(plans: &[impl AsRef<[[u8; 2]]>], count: usize, dice: &mut SplitMix64) -> Vec<u8> {
    let mut actions = Vec::new();
    for _ in 0..count {
        let plan = plans[dice.random_range(0..plans.len())].as_ref();
        actions.extend(plan.iter().map(|choice| choice[dice.random_range(0..2)]));
    }
    actions
}

fn fact(action: u8) -> Fact {
    Fact::new("Act", [u32::from(action).into()])
}

fn observer(library: &Library, orderly: bool) -> Observer {
    let mut settings = Settings::default();
    settings.orderly = orderly;
    Observer::new(library).with_settings(settings)
}

fn watching<'a>(
    name: &str,
    mut observer: Observer,
    actions: &'a [u8],
    reports: bool,
) -> Contender<'a> {
    contender(name, actions.len(), move || {
        for &action in actions {
            observer.saw("him", fact(action))?;
            if reports {
                require("the cap", observer.report("him").capped, false)?;
            }
        }
        Ok(())
    })
}

fn against_enumeration(library: &Library, plans: &[Plan], dice: &mut SplitMix64) -> Outcome {
    let (short, long) = (stream(plans, 2, dice), stream(plans, 20, dice));
    let started = ProcessTime::now();
    let mut orderly = observer(library, true);
    orderly.saw("first", fact(short[0]))?;
    let (first_answer, started) = (started.elapsed(), ProcessTime::now());
    let mut traces = [Traces::of(plans), Traces::of(plans), Traces::of(plans)];
    let listing = started.elapsed() / 3;
    for &action in &short {
        orderly.saw("him", fact(action))?;
        let found = orderly.report("him").explanations.len();
        require("the rivals", [traces[0].search(action), traces[1].filter(action)], [found; 2])?;
    }
    let mut lenient = observer(library, false);
    long.iter().try_for_each(|&action| lenient.saw("him", fact(action)).map(drop))?;
    let [searched, filtered, told] = &mut traces;
    let all = |step: fn(&mut Traces, u8) -> usize, traces: &mut Traces, actions: &[u8]| {
        actions.iter().for_each(|&action| _ = std::hint::black_box(step(traces, action)));
        Ok(())
    };
    let contenders = vec![
        watching("observer, orderly, with a report", orderly.clone(), &long, true),
        watching("observer, orderly", orderly, &long, false),
        watching("observer, with a report", lenient.clone(), &long, true),
        watching("observer", lenient, &long, false),
        contender("enumeration", short.len(), || all(Traces::search, searched, &short)),
        contender("enumeration that keeps what fits", short.len(), || {
            all(Traces::filter, filtered, &short)
        }),
        contender("the same, told where plans end", short.len(), || {
            short.chunks(CHOICES).try_for_each(|plan| {
                told.begin_again();
                all(Traces::filter, told, plan)
            })
        }),
    ];
    race("One action, with 1,000 plans of ten choices each", Clock::Processor, contenders)?;
    println!(
        "  from the library to the first answer: {first_answer:.1?}; listing the traces: {listing:.1?}"
    );
    Ok(())
}

fn long_history(library: &Library, plans: &[Plan], dice: &mut SplitMix64) -> Outcome {
    let (warm_up, timed) = (stream(plans, 1000, dice), stream(plans, 200, dice));
    let mut observer = observer(library, false);
    warm_up.iter().try_for_each(|&action| observer.saw("him", fact(action)).map(drop))?;
    let early = observer.clone();
    for action in stream(plans, 99_000, dice) {
        observer.saw("him", fact(action))?;
    }
    require("the cap", observer.report("him").capped, false)?;
    let contenders = vec![
        watching("after 10,000 actions", early, &timed, false),
        watching("after 1,000,000", observer, &timed, false),
    ];
    race("One more action, with those plans", Clock::Processor, contenders)
}

fn many_traces(dice: &mut SplitMix64) -> Outcome {
    let mut contenders = Vec::new();
    for choices in [10, 20, 40] {
        let plan = [(0..choices).map(|_| choice(dice)).collect::<Vec<_>>()];
        let (library, actions) = (library(plan.iter().map(Vec::as_slice))?, stream(&plan, 1, dice));
        contenders.push(contender(format!("2^{choices} traces"), choices, move || {
            let mut observer = observer(&library, false);
            actions.iter().try_for_each(|&action| observer.saw("him", fact(action)).map(drop))?;
            require("the run", observer.report("him").explanations[0].run as usize, choices)
        }));
    }
    race(
        "One action of one plan, with a new observer for each run of it",
        Clock::Processor,
        contenders,
    )
}

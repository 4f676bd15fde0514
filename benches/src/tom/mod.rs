//! From a theory's text to its answer, at once and spread over ticks.

mod graph;
#[cfg(feature = "clingo")]
mod subsets;

use cpu_time::ProcessTime;
use mentalis::tom::{Manipulator, Reasoner, Solver, Theory};
use mentalis::{Agent, Library};

use self::graph::Size;
use crate::Outcome;
use crate::timing::{Clock, contender, race, require};

const SIZES: [Size; 4] = [
    Size { observations: 100, manipulable: 20, answer: 3 },
    Size { observations: 200, manipulable: 50, answer: 4 },
    Size { observations: 2000, manipulable: 200, answer: 8 },
    Size { observations: 5000, manipulable: 1000, answer: 50 },
];
const BUDGET: u64 = 10_000;

pub fn compare() -> Outcome {
    for size in SIZES {
        let text = graph::theory(size, 1);
        let solve = |solver| {
            let theory = Theory::parse("random.theory", &text)?;
            let answer = Reasoner::with_solver(&theory, solver)?.answer()?;
            require("the search", answer.manipulate.map(|found| found.len()), Some(size.answer))
        };
        let mut contenders = vec![contender("embedded solver", 1, || solve(Solver::Embedded))];
        contenders.extend(
            cfg!(feature = "clingo").then(|| contender("clingo", 1, || solve(Solver::Clingo))),
        );
        let Size { observations, manipulable, answer } = size;
        let title = format!(
            "theory: {observations} observations, {manipulable} manipulable, an answer of {answer}"
        );
        race(&title, Clock::Processor, contenders)?;
        let theory = Theory::parse("random.theory", &text)?;
        #[cfg(feature = "clingo")]
        if size.answer <= 3 {
            let start = ProcessTime::now();
            require(
                "subsets",
                subsets::smallest(&theory.to_program(), manipulable)?,
                Some(answer),
            )?;
            println!("  subset by subset, once: {:.2?}", start.elapsed());
        }
        in_play(&theory)?;
    }
    let player = Theory::parse("player.theory", include_str!("../../../theories/player.theory"))?;
    println!("\ntheory: the arena's player");
    in_play(&player)
}

fn in_play(theory: &Theory) -> Outcome {
    let mut agent = Agent::new(&Library::builder().build()?);
    let mut manipulator = Manipulator::new(theory, "player")?;
    let mut ticks = Vec::new();
    while !manipulator.is_settled() {
        let start = ProcessTime::now();
        manipulator.think(&mut agent, BUDGET)?;
        ticks.push(start.elapsed());
    }
    let (all, slowest) = (ticks.iter().sum::<std::time::Duration>(), ticks.iter().max());
    let slowest = slowest.copied().unwrap_or_default();
    println!(
        "  {BUDGET} units a tick: {} ticks, {all:.2?} in all, the slowest {slowest:.2?}",
        ticks.len()
    );
    Ok(())
}

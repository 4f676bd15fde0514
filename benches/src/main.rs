//! `make bench`, or `make bench ONLY="npc ring"` for some of it.

mod emotion;
mod interfaces;
mod npc;
mod observer;
mod reasoning;
mod rivals;
mod scale;
mod soccer;
mod timing;
mod tom;
#[path = "../../examples/crowd/workload.rs"]
mod workload;

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Benchmark = (&'static str, fn() -> Outcome);

const BENCHMARKS: [Benchmark; 13] = [
    ("npc", npc::against_rivals),
    ("threads", npc::on_threads),
    ("interfaces", interfaces::compare),
    ("select", reasoning::select),
    ("subgoal", reasoning::subgoal),
    ("ring", reasoning::ring),
    ("scale", scale::untouched_plans_and_facts),
    ("memory", scale::changing_values),
    ("compile", scale::compiling),
    ("tom", tom::compare),
    ("observer", observer::compare),
    ("emotion", emotion::compare),
    ("soccer", soccer::compare),
];

fn main() -> Outcome {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names = BENCHMARKS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("no benchmark `{unknown}`; there are {}", names.join(", ")).into());
    }
    let chosen =
        BENCHMARKS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name));
    chosen.into_iter().try_for_each(|(_, run)| run())
}

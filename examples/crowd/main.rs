//! Many agents on one thread, by way of handles and level facts.
//!
//! `cargo run --release --example crowd -- AGENTS TICKS`

mod workload;

use std::alloc::System;

use cpu_time::ProcessTime;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use workload::{ACTIONS, Level};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A batch is at least this many agent-ticks, so that the clock's grain does not show.
const BATCH: usize = 2_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sizes: Result<Vec<usize>, _> = std::env::args().skip(1).map(|size| size.parse()).collect();
    let (agents, ticks) = match sizes.as_deref() {
        Ok([]) => (10_000, 20),
        Ok(&[agents @ 1..=usize::MAX, ticks]) => (agents, ticks),
        _ => return Err("usage: crowd AGENTS TICKS".into()),
    };
    let level = Level::load()?;
    let memory = Region::new(ALLOCATOR);
    let mut crowd = level.crowd(agents)?;
    let mut run = |ticks: usize, counts: &mut [u64; 4]| {
        (0..ticks).try_for_each(|_| {
            crowd.iter_mut().try_for_each(|(agent, body)| level.frame(agent, body, counts))
        })
    };
    let mut counts = [0; 4];
    run(ticks, &mut counts)?;

    let (batch, mut times) = (BATCH.div_ceil(agents), [0.0; 5]);
    for time in &mut times {
        let start = ProcessTime::now();
        run(batch, &mut [0; 4])?;
        *time = start.elapsed().as_nanos() as f64 / (batch * agents) as f64;
    }
    times.sort_by(f64::total_cmp);
    let used = memory.change();
    let bytes = (used.bytes_allocated - used.bytes_deallocated) as f64 / agents as f64;

    println!("{agents} agents, {ticks} ticks. The counts are of {}.", ACTIONS.join(", "));
    println!(
        "Time is the median of five further batches. Bytes include the game's own data for each agent."
    );
    let counts = counts.map(|count| count.to_string()).join(",");
    println!(
        r#"{{"counts":[{counts}],"ns_per_agent_tick":{:.1},"bytes_per_agent":{bytes:.0}}}"#,
        times[2]
    );
    Ok(())
}

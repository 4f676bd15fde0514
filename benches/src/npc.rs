//! The crowd of `examples/crowd`, against other ways to write it and on several threads.

use std::num::NonZeroUsize;

use mentalis::World;
use stats_alloc::Region;

use crate::timing::{Clock, Contender, contender, race, require};
use crate::workload::{Body, Level};
use crate::{ALLOCATOR, Outcome, rivals};

pub type Counts = [u64; 4];

const CHECKED_TICKS: usize = 50;

/// Runs a fresh crowd for a while, and holds its actions to those of the state machine.
pub fn checked<'a>(
    name: &str,
    agents: usize,
    mut tick: impl FnMut(&mut Counts) -> Outcome + 'a,
) -> Outcome<Contender<'a>> {
    let (mut counts, mut wanted, mut reference) = ([0; 4], [0; 4], rivals::state_machines(agents));
    for _ in 0..CHECKED_TICKS {
        tick(&mut counts)?;
        reference(&mut wanted)?;
    }
    require(name, counts, wanted)?;
    Ok(contender(name, agents, move || tick(std::hint::black_box(&mut counts))))
}

pub fn by_handles(level: &Level, agents: usize) -> Outcome<impl FnMut(&mut Counts) -> Outcome> {
    let mut crowd = level.crowd(agents)?;
    Ok(move |counts: &mut Counts| {
        Ok(crowd.iter_mut().try_for_each(|(agent, body)| level.frame(agent, body, counts))?)
    })
}

pub fn against_rivals() -> Outcome {
    let level = Level::load()?;
    for agents in [100, 10_000, 100_000] {
        let memory = Region::new(ALLOCATOR);
        let ours = checked("Mentalis", agents, by_handles(&level, agents)?)?;
        let used = memory.change();
        let (lua, lua_bytes) = rivals::coroutines(agents)?;
        let contenders = vec![
            ours,
            checked("LuaJIT coroutines", agents, lua)?,
            checked("bonsai-bt", agents, rivals::behaviour_trees(agents))?,
            checked("hand-written state machine", agents, rivals::state_machines(agents))?,
        ];
        race(
            &format!("npc: one agent for one tick, among {agents}"),
            Clock::Processor,
            contenders,
        )?;
        let bytes = (used.bytes_allocated - used.bytes_deallocated) / agents;
        println!("  bytes an agent: Mentalis {bytes}, LuaJIT {}", lua_bytes / agents);
    }
    Ok(())
}

fn in_a_world<'a>(level: &'a Level, agents: usize, threads: usize) -> Outcome<Contender<'a>> {
    let mut world = World::new();
    world.set_threads(NonZeroUsize::try_from(threads)?)?;
    for number in 0..agents {
        let id =
            world.spawn(format!("hunter{number}"), &level.library, (Body::new(number), [0; 4]))?;
        level.brief(world.agent_mut(id)?, number)?;
    }
    let mut ticks = 0;
    checked(&format!("World, {threads} thread(s)"), agents, move |counts| {
        world.tick_all_with(|turn| {
            let (body, counts) = turn.body;
            level.frame(turn.agent, body, counts).expect("the handles are this library's");
        });
        ticks += 1;
        if ticks == CHECKED_TICKS {
            *counts =
                std::array::from_fn(|action| world.iter().map(|(_, _, body)| body.1[action]).sum());
        }
        Ok(())
    })
}

pub fn on_threads() -> Outcome {
    let level = Level::load()?;
    for agents in [10_000, 100_000] {
        let contenders = vec![
            in_a_world(&level, agents, 2)?,
            in_a_world(&level, agents, 1)?,
            checked("a plain loop over agents", agents, by_handles(&level, agents)?)?,
        ];
        race(
            &format!("threads: one agent for one tick, among {agents}, by the wall clock"),
            Clock::Wall,
            contenders,
        )?;
    }
    Ok(())
}

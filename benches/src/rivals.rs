//! The hunter of `plans/hunter.plan`, written in three other ways.

use std::hint::black_box;

use bonsai_bt::{ActionArgs, BT, Behavior, Event, RUNNING, Status, UpdateArgs};
use mlua::{Function, Lua, RegistryKey, Table};

use crate::Outcome;
use crate::npc::Counts;
use crate::workload::Senses;

const VISIBLE: usize = 0;
const IN_REACH: usize = 1;
const ARRIVED: usize = 2;

/// In the order of `workload::ACTIONS`.
#[derive(Debug, Clone, Copy)]
enum Deed {
    Chase,
    Kill,
    Patrol,
    Move,
}

pub fn state_machines(agents: usize) -> impl FnMut(&mut Counts) -> Outcome {
    let mut crowd: Vec<_> = (0..agents).map(|agent| (Senses::new(agent), Deed::Kill)).collect();
    move |counts| {
        for (senses, deed) in &mut crowd {
            senses.flicker();
            *deed = match *deed {
                Deed::Chase if senses.holds(IN_REACH) => Deed::Kill,
                _ if senses.holds(VISIBLE) => Deed::Chase,
                Deed::Patrol => Deed::Move,
                _ => Deed::Patrol,
            };
            black_box(senses.room);
            counts[*deed as usize] += 1;
        }
        Ok(())
    }
}

/// Also returns how many bytes Lua holds for the crowd.
pub fn coroutines(agents: usize) -> Outcome<(impl FnMut(&mut Counts) -> Outcome, usize)> {
    let lua = Lua::new();
    let (spawn, tick): (Function, Function) = lua.load(include_str!("hunter.lua")).eval()?;
    lua.gc_collect()?;
    let before = lua.used_memory();
    // Through the registry, since LuaJIT's stack cannot hold a handle for each of a large crowd.
    let mind = |agent| {
        Ok((Senses::new(agent), lua.create_registry_value(spawn.call::<Table>(agent % 4 + 1)?)?))
    };
    let mut crowd: Vec<(Senses, RegistryKey)> = (0..agents).map(mind).collect::<Outcome<_>>()?;
    lua.gc_collect()?;
    let bytes = lua.used_memory() - before;
    let keys = [
        lua.create_string("visible")?,
        lua.create_string("in_reach")?,
        lua.create_string("arrived")?,
    ];
    let tick = move |counts: &mut Counts| {
        for (senses, mind) in &mut crowd {
            if let Some((percept, holds)) = senses.flicker() {
                lua.registry_value::<Table>(mind)?.raw_set(&keys[percept], holds)?;
            }
        }
        let done: [u64; 4] = tick.call::<(u64, u64, u64, u64)>(())?.into();
        counts.iter_mut().zip(done).for_each(|(count, done)| *count += done);
        Ok(())
    };
    Ok((tick, bytes))
}

#[derive(Debug, Clone, Copy)]
enum Leaf {
    Sees(usize),
    Does(Deed),
    Pass,
}

pub fn behaviour_trees(agents: usize) -> impl FnMut(&mut Counts) -> Outcome {
    use Behavior::{Action, If, Sequence, WaitForever, While};
    let when =
        |percept, yes, no| If(Box::new(Action(Leaf::Sees(percept))), Box::new(yes), Box::new(no));
    let then = |deed, rest| Sequence(vec![Action(Leaf::Does(deed)), rest]);
    let pursue =
        || then(Deed::Chase, when(IN_REACH, Action(Leaf::Does(Deed::Kill)), Action(Leaf::Pass)));
    let move_on = then(Deed::Move, when(ARRIVED, Action(Leaf::Pass), Action(Leaf::Pass)));
    let tree = While(
        Box::new(WaitForever),
        vec![when(VISIBLE, pursue(), then(Deed::Patrol, when(VISIBLE, pursue(), move_on)))],
    );
    let mut crowd: Vec<_> =
        (0..agents).map(|agent| BT::new(tree.clone(), (Senses::new(agent), false))).collect();
    let update: Event = UpdateArgs { dt: 1.0 }.into();
    move |counts| {
        for tree in &mut crowd {
            tree.blackboard_mut().0.flicker();
            tree.tick(
                &update,
                &mut |leaf: ActionArgs<Event, Leaf>, (senses, is_busy): &mut (Senses, bool)| {
                    match *leaf.action {
                        Leaf::Sees(percept) if !senses.holds(percept) => (Status::Failure, leaf.dt),
                        Leaf::Does(deed) if !std::mem::take(is_busy) => {
                            *is_busy = true;
                            counts[deed as usize] += 1;
                            RUNNING
                        }
                        _ => (Status::Success, leaf.dt),
                    }
                },
            );
        }
        Ok(())
    }
}

//! What agents allocate. The count is the whole process's, so this binary has one test.

#[path = "../examples/crowd/workload.rs"]
mod workload;

use std::alloc::System;

use mentalis::{Agent, Fact, Library, Value};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};
use workload::Level;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn measure(work: impl FnOnce()) -> Stats {
    let region = Region::new(ALLOCATOR);
    work();
    region.change()
}

fn held(stats: Stats) -> isize {
    stats.bytes_allocated as isize - stats.bytes_deallocated as isize
}

fn a_crowd_is_small_and_allocates_nothing() {
    let (level, mut crowd, mut counts) = (Level::load().unwrap(), Vec::new(), [0; 4]);
    let made = measure(|| crowd = level.crowd(100).unwrap());
    let mut tick = || {
        crowd.iter_mut().for_each(|(agent, body)| level.frame(agent, body, &mut counts).unwrap())
    };
    let ticked = measure(|| (0..1000).for_each(|_| tick()));
    assert_eq!(counts, [37_860, 12_400, 25_325, 24_415]);
    assert_eq!((ticked.allocations, ticked.reallocations), (0, 0));
    assert!(held(made) <= 330 * 100, "{made:?}");
}

const BUSY: &str = "
ACTION Walk $To NEEDS legs
FACT Clock -> $Tick
RULE Leads $A $B IF Door $A $B OR Leads $A $M AND Door $M $B
INITIALLY Door 1 2
INITIALLY Door 2 3
@React\nClock $Tick\nON REPEAT RESTART\n=>\nACHIEVE ALL SG_Go 1 -> $Far, SG_Go 2\nWITHIN 5 WAIT Clock > $Tick + count(Leads $_ $Far)
@Go\nSG_Go $From -> $To\nHIGHEST $To WHERE Leads $From $To\nUTILITY = random()\n=>\nEXECUTE Walk $To [done, done]
";

fn a_steady_tick_allocates_nothing_whatever_it_uses() {
    let library = Library::compile("busy.plan", BUSY, &["Walk"]).unwrap();
    let (mut agent, mut clock) = (Agent::new(&library), library.fact("Clock 0").unwrap());
    let mut tick = |number: u32| {
        agent.perceive([clock.set_number(0, number).unwrap()]).unwrap();
        agent.tick(&mut ());
    };
    (0..10).for_each(&mut tick);
    let steady = measure(|| (10..1000).for_each(&mut tick));
    assert_eq!((steady.allocations, steady.reallocations), (0, 0));
}

fn changing_strings_and_terms_are_freed() {
    let source = "FACT Said -> $Words\nFACT Noted -> $Entry\n@Note\nSaid $Words\n=>\nASSERT Noted entry((text($Words, now())))";
    let mut agent = Agent::new(&Library::compile("notes.plan", source, &[]).unwrap());
    let used = measure(|| {
        for number in 0..50_000 {
            agent
                .believe(Fact::new("Said", [Value::text(format!("remark {number} at "))]))
                .unwrap();
            agent.tick(&mut ());
        }
    });
    assert!(agent.believes("Noted entry(\"remark 49999 at 50000\")").unwrap());
    assert!(held(used) < 20_000, "{used:?}");
}

#[test]
fn memory() {
    a_crowd_is_small_and_allocates_nothing();
    a_steady_tick_allocates_nothing_whatever_it_uses();
    changing_strings_and_terms_are_freed();
}

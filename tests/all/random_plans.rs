//! Random libraries that use the whole language, held to what must be true of any run.

use std::collections::BTreeMap;

use mentalis::{Action, ActionId, Agent, Call, Fault, Host, Library, Outcome, Status};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{limited, seeded, texts};

const DECLARATIONS: &str = "
ACTION Walk $X NEEDS legs
ACTION Carry $X NEEDS legs, hands
ACTION Wave $X NEEDS hands
ACTION Look $X
ACTION Blink $X
FACT Level -> $N
PREDICATE Lit $X
RULE Odd $X IF Sees $X AND ~Holds $X OR Near $X $Y AND Odd $Y
GOAL SG_Get $X UNTIL Holds $X AND Alarm
GOAL SG_Keep $X KEEPS Level < 2 UNTIL Level = 0
";

const GOALS: [&str; 4] = ["SG_Guard", "SG_Guard", "SG_Get", "SG_Keep"];
const CONDITIONS: [&str; 12] = [
    "Alarm",
    "~Alarm",
    "Sees $X",
    "~Sees $X",
    "Holds a",
    "~Holds $_",
    "Near $X $_",
    "Odd $X",
    "Lit $X",
    "Level > 1",
    "Sees a OR Holds $X",
    "count(Sees $_) < 2",
];

fn thing() -> impl Strategy<Value = &'static str> {
    select(&["$X", "$X", "a", "b"][..])
}

fn assertion() -> impl Strategy<Value = String> {
    let names = select(&["Sees", "Holds", "SG_Guard", "SG_Get"][..]);
    prop_oneof![
        4 => (select(&["", "~"][..]), names, thing()).prop_map(|(not, name, thing)| format!("ASSERT {not}{name} {thing}")),
        1 => select(&["ASSERT Level ((Level + 1) % 4)", "FOR Sees $S DO ASSERT Near $S (text($X, Level))"][..]).prop_map(str::to_owned),
    ]
}

fn step() -> impl Strategy<Value = String> {
    let goal = || (select(&GOALS[..]), thing()).prop_map(|(name, thing)| format!("{name} {thing}"));
    let action = (select(&["Walk", "Carry", "Wave", "Look", "Look", "Look", "Blink"][..]), thing());
    let slow = prop_oneof![
        8 => action.prop_map(|(name, thing)| format!("EXECUTE {name} {thing}")),
        2 => goal().prop_map(|goal| format!("ACHIEVE {goal}")),
        2 => (select(&["ALL", "FIRST"][..]), goal(), goal()).prop_map(|(join, a, b)| format!("ACHIEVE {join} {a}, {b}")),
        1 => select(&CONDITIONS[..]).prop_map(|condition| format!("WAIT {condition}")),
    ];
    prop_oneof![
        8 => (select(&["", "", "", "WITHIN 2 "][..]), slow).prop_map(|(within, step)| format!("{within}{step}")),
        5 => select(&CONDITIONS[..]).prop_map(|condition| format!("QUERY {condition}")),
        3 => assertion(),
        1 => Just("SLEEP random(0, 2)".to_owned()),
    ]
}

fn sometimes(line: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::option::weighted(0.25, line).prop_map(Option::unwrap_or_default)
}

fn plan() -> impl Strategy<Value = String> {
    let one_of = |lines: &'static [&'static str]| sometimes(select(lines).prop_map(str::to_owned));
    let for_goal = (select(&GOALS[..]), one_of(&["INTERRUPTS", "INTERRUPTS", "UTILITY = Level"]));
    let for_event = (
        select(&["Sees", "~Holds"][..]),
        one_of(&["ON REPEAT QUEUE", "ON REPEAT RESTART", "ON REPEAT IGNORE"]),
    );
    let first = prop_oneof![3 => for_goal, 1 => for_event]
        .prop_map(|(name, clause)| format!("{name} $X\n{clause}"));
    let guard =
        sometimes(select(&CONDITIONS[..]).prop_map(|condition| format!("WHILE {condition}")));
    let head = (
        first,
        one_of(&CONDITIONS),
        one_of(&["Near $X $Z", "Sees $Z"]),
        guard,
        one_of(&["PRIORITY 1", "PRIORITY 2"]),
    );
    let steps = prop::collection::vec(
        (step(), prop::option::weighted(0.4, [0..7_usize, 0..7_usize])),
        1..6,
    );
    let handler =
        prop::option::weighted(0.4, (select(&["SUCCESS", "FAILURE", "DROP"][..]), assertion()));
    (head, steps, handler).prop_map(|((first, context, choice, guard, priority), steps, handler)| {
        let target = |to: usize| if to < steps.len() { format!("s{to}") } else { ["done", "fail"][to % 2].to_owned() };
        let line = |(at, (step, jumps)): (usize, &(String, Option<[usize; 2]>))| {
            format!("[s{at}] {step} {}\n", jumps.map(|[yes, no]| format!("[{}, {}]", target(yes), target(no))).unwrap_or_default())
        };
        let body: String = steps.iter().enumerate().map(line).collect();
        let (on, block) = handler.map(|(end, step)| (format!("ON {end} [end]"), format!("[end] {step}"))).unwrap_or_default();
        format!("@Plan\n{first}\n{context}\n{choice}\n{guard}\n{priority}\n{on}\n=>\n{body}{block}\n")
    })
}

/// Checks the life cycle of actions and resources as it goes.
#[derive(Default)]
struct Referee {
    tick: usize,
    log: Vec<String>,
    /// Each action's text, and the tick in which it ends.
    running: BTreeMap<ActionId, (String, usize)>,
    newest: Option<ActionId>,
}

fn needs(action: &str) -> u8 {
    ["Walk", "Wave", "Carry"]
        .iter()
        .position(|name| action.starts_with(name))
        .map_or(0, |at| at as u8 + 1)
}

impl Host for Referee {
    fn start(&mut self, action: Action<'_>) -> Status {
        let text = action.to_string();
        assert!(self.newest.replace(action.id()) < Some(action.id()), "an id came twice");
        assert!(
            self.running.values().all(|(other, _)| needs(other) & needs(&text) == 0),
            "a resource is held twice"
        );
        self.log.push(format!("{} {text}", self.tick));
        if action.name() == "Blink" {
            return if self.log.len().is_multiple_of(3) {
                Status::Failure
            } else {
                Status::Success
            };
        }
        self.running.insert(action.id(), (text, self.tick + 1 + self.log.len() % 4 / 2));
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        assert_eq!(
            self.running.remove(&action.id()).map(|(text, _)| text),
            Some(action.to_string())
        );
        self.log.push(format!("{} cancel {action}", self.tick));
    }

    fn predicate(&mut self, _: Call<'_>) -> Option<bool> {
        Some(self.tick % 5 < 2)
    }

    fn fault(&mut self, fault: &Fault) {
        self.log.push(format!("{} {fault}", self.tick));
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    Plainly,
    /// Tracing also turns the inner loop off, so this compares the two paths.
    Tracing,
    SkippingIdleTicks,
    /// Once it has had many intentions, an agent finds those to review by an index.
    AfterACrowd,
}

fn play(library: &Library, changes: &[Vec<(bool, &str)>], way: Way) -> Vec<String> {
    let (mut agent, mut host) = (Agent::new(library), Referee::default());
    agent.set_tracing(way == Way::Tracing);
    if way == Way::AfterACrowd {
        (0..36).for_each(|n| agent.believe(format!("SG_Get {n}")).unwrap());
        agent.forget("SG_Get $_").unwrap();
    }
    for fact in ["Level 1", "Near a b", "Near b a", "SG_Guard a"] {
        agent.believe(fact).unwrap();
    }
    for (tick, changes) in changes.iter().enumerate() {
        host.tick = tick;
        for &(added, fact) in changes {
            let result = if added { agent.believe(fact) } else { agent.forget(fact) };
            host.log.extend(result.err().map(|refusal| refusal.to_string()));
        }
        for (id, _) in host.running.extract_if(.., |_, (_, end)| *end <= tick) {
            assert!(
                agent.finish(id, if tick % 4 == 0 { Outcome::Failure } else { Outcome::Success })
            );
        }
        agent.set_time(tick as f64).unwrap();
        let is_due = !agent.is_idle()
            || agent.next_deadline().is_some_and(|deadline| deadline <= tick as f64);
        if is_due || way != Way::SkippingIdleTicks {
            agent.tick(&mut host);
        }
    }
    host.log.extend(texts(agent.facts()));
    agent.retire(&mut host);
    assert!(host.running.is_empty(), "an action was left running");
    host.log
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn actions_end_once_and_no_shortcut_changes_a_run(
        plans in prop::collection::vec(plan(), 1..7),
        changes in prop::collection::vec(prop::collection::vec((prop::bool::weighted(0.55), select(&[
            "Alarm", "Sees a", "Sees b", "Holds a", "Holds b", "Level 0", "Level 3", "SG_Guard a", "SG_Get b", "SG_Keep a",
        ][..])), 0..2), 40),
    ) {
        let source = format!("{DECLARATIONS}{}", plans.concat());
        let library = limited(&source, |limits| {
            (limits.intention_steps, limits.agent_steps, limits.stack, limits.intentions) = (40, 300, 8, 36);
        });
        let plainly = play(&library, &changes, Way::Plainly);
        for way in [Way::Tracing, Way::SkippingIdleTicks, Way::AfterACrowd] {
            prop_assert_eq!(&plainly, &play(&library, &changes, way), "{:?} {}", way, source);
        }
    }
}

//! The interpreter runs random libraries, and the observer must never lose what it is doing.

use std::cell::Cell;

use mentalis::observer::{Sighting, UNKNOWN};
use mentalis::{Agent, EventKind, Fact, IntentionView, Outcome, PlanView, Value};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::*;
use crate::support::{Recorder, limited, seeded};

const DECLARATIONS: &str = "
ACTION Go $X NEEDS legs
ACTION Push $X $Y NEEDS legs
ACTION Say $X
ACTION Hum
FACT Cost $X -> $N
RULE Leads $A $B IF Road $A $B OR Road $A $C AND Leads $C $B
RULE Cheapest $X IF LOWEST $N WHERE Cost $X $N
RULE Quiet IF ~Bell AND ~Spots $_
GOAL SG_Own $X UNTIL Owns $X
";

const GOALS: &[&str] = &["SG_Roam", "SG_Own", "SG_Tend"];
const VALUES: &[&str] = &["$X", "$X", "$V", "$V", "a", "b", "at($X)"];
const TESTS: &[&str] = &[
    "Bell",
    "~Bell",
    "Quiet",
    "Spots $X",
    "~Owns $X",
    "Leads $X b",
    "~Leads a $X",
    "Cheapest $X",
    "$X != a",
    "Cost($X) > 1",
    "Spots b OR Road $X $_",
    "count(Road $_ $_) = 2",
    "~(Road $X $Far AND Spots $Far)",
];
const FINDS: &[&str] = &[
    "Spots $V",
    "Road $X $V",
    "Leads $X $V",
    "Cheapest $V",
    "Cost $X $V",
    "RANDOM $V WHERE Road $V $_",
    "HIGHEST $N WHERE Cost $V $N",
    "$V = $X",
    "Spots at($V) OR $V = b",
];
const CHANGES: &[&str] = &[
    "Bell",
    "Spots a",
    "Spots b",
    "Spots at(a)",
    "Owns a",
    "Road a b",
    "Road b c",
    "Road c a",
    "Cost a 1",
    "Cost a 2",
    "Cost b 1",
    "SG_Roam a",
    "SG_Own b",
    "SG_Tend c",
];

fn step() -> impl Strategy<Value = String> {
    let forms = &[
        "EXECUTE Go {a}",
        "EXECUTE Go {a}",
        "EXECUTE Push {a} {b}",
        "EXECUTE Say {a}",
        "EXECUTE Say {b}",
        "EXECUTE Hum",
        "EXECUTE Say {a}",
        "EXECUTE Push {b} {a}",
        "EXECUTE Go {b}",
        "EXECUTE Hum",
        "WITHIN 1 EXECUTE Go {a}",
        "QUERY {test}",
        "QUERY {test}",
        "WITHIN 2 WAIT {test}",
        "WAIT {test}",
        "SLEEP 1",
        "SET $V = {a}",
        "SET $V = $V + 1",
        "SET $V = text($X, count(Spots $_))",
        "ACHIEVE {g} {a}",
        "WITHIN 2 ACHIEVE {g} {a}",
        "ACHIEVE SG_Pick {a} -> $V",
        "ACHIEVE ALL {g} {a}, SG_Pick {b} -> $V",
        "ACHIEVE FIRST {g} {a}, {h} {b}",
        "ASSERT Owns {a}",
        "ASSERT ~Owns {a}",
        "ASSERT ~Spots $_",
        "ASSERT Cost {a} 2",
        "ASSERT {g} {a}",
        "ASSERT ~{g} {a}",
        "FOR Road $X $To DO ASSERT Owns $To",
    ][..];
    let parts = (
        select(forms),
        [select(VALUES), select(VALUES)],
        [select(GOALS), select(GOALS)],
        select(TESTS),
    );
    parts.prop_map(|(form, [a, b], [g, h], test)| {
        let fills = [("{a}", a), ("{b}", b), ("{g}", g), ("{h}", h), ("{test}", test)];
        fills.iter().fold(form.to_owned(), |text, (gap, fill)| text.replace(gap, fill))
    })
}

/// Everything after a plan's name. Its first step gives `$V` a value.
fn plan() -> impl Strategy<Value = String> {
    let first = select(
        &[
            "SG_Roam $X",
            "SG_Roam $X\nINTERRUPTS",
            "SG_Own $X",
            "SG_Tend $X\nPRIORITY 1",
            "SG_Tend at($X)",
            "SG_Pick $X -> $V",
            "SG_Pick $X -> $V\nINTERRUPTS",
            "Owns $X\nPRIORITY 2",
            "~Owns $X\nON REPEAT RESTART",
            "Spots $X\nON REPEAT QUEUE",
        ][..],
    );
    let clause = |keyword: &'static str, chance| {
        let test = prop::option::weighted(chance, select(TESTS));
        test.prop_map(move |test| test.map_or(String::new(), |test| format!("{keyword}{test}\n")))
    };
    let ending =
        prop::option::weighted(0.2, (select(&["SUCCESS", "FAILURE", "DROP"][..]), select(GOALS)));
    let jumps = prop::option::weighted(0.35, [0..6_usize, 0..6_usize]);
    let steps = prop::collection::vec((step(), jumps), 1..5);
    let parts = (first, clause("", 0.4), clause("WHILE ", 0.2), select(FINDS), steps, ending);
    parts.prop_map(|(first, context, guard, find, steps, ending)| {
        let on = ending.map_or(String::new(), |(end, _)| format!("ON {end} [last]\n"));
        let mut text = format!(
            "{first}\n{context}{guard}{on}=>\nQUERY {find} [l0, else]\n[else] SET $V = 0\n"
        );
        let label = |to: usize| match to.checked_sub(steps.len()) {
            None => format!("l{to}"),
            Some(beyond) => ["done", "fail"][beyond % 2].to_owned(),
        };
        for (at, (step, jumps)) in steps.iter().enumerate() {
            let jumps =
                jumps.map_or(String::new(), |[yes, no]| format!("[{}, {}]", label(yes), label(no)));
            text += &format!("[l{at}] {step} {jumps}\n");
        }
        text + &ending.map_or(String::new(), |(_, goal)| format!("[last] ASSERT {goal} $X\n"))
    })
}

/// Whether the observer's fact, in which some values are unknown, allows the true one.
fn allows(guess: &Fact, truth: &Fact) -> bool {
    fn all(guesses: &[Value], truths: &[Value]) -> bool {
        let one = |pair: (&Value, &Value)| match pair {
            (Value::Term(guess), Value::Term(truth)) => {
                guess.name == truth.name && all(&guess.args, &truth.args)
            }
            (guess, truth) => guess == truth || *guess == Value::from(UNKNOWN),
        };
        guesses.len() == truths.len() && guesses.iter().zip(truths).all(one)
    }
    guess.name() == truth.name() && all(guess.args(), truth.args())
}

/// The first and the last plan of an intention, through any `ACHIEVE ALL` and `FIRST`.
fn ends_of(id: u64, all: &[IntentionView]) -> [&PlanView; 2] {
    let own = all.iter().find(|one| one.id == id).unwrap();
    [own.parent.map_or(&own.stack[0], |parent| ends_of(parent, all)[0]), own.stack.last().unwrap()]
}

#[derive(Debug, Clone)]
struct Moment {
    change: Option<(bool, &'static str)>,
    outcome: Option<bool>,
    looks_away: bool,
}

fn moment() -> impl Strategy<Value = Moment> {
    let change = prop::option::weighted(0.4, (prop::bool::weighted(0.7), select(CHANGES)));
    let outcome = prop::option::weighted(0.8, prop::bool::weighted(0.75));
    (change, outcome, prop::bool::weighted(0.2)).prop_map(|(change, outcome, looks_away)| Moment {
        change,
        outcome,
        looks_away,
    })
}

/// Returns how many actions were checked, and whether the cap ended that.
fn follow(source: &str, moments: &[Moment], knows: usize, has_gaps: bool) -> (usize, bool) {
    let library = limited(source, |limits| (limits.stack, limits.intentions) = (12, 16));
    let (mut agent, mut host) = (Agent::new(&library), Recorder::default());
    let mut observer = capped(Observer::new(&library), 300);
    agent.set_tracing(true);
    ["Bell", "Spots", "Road", "Cost"]
        .iter()
        .filter(|_| knows == 2)
        .for_each(|name| observer.know_all(name));
    let first = ["Road a b", "Cost b 1", "SG_Roam a", "SG_Tend at(b)", "SG_Own c"]
        .map(|fact| Some((true, fact)));
    let first = first.map(|change| Moment { change, outcome: None, looks_away: false });
    let mut seen = Vec::new();
    for (time, moment) in first.iter().chain(moments).enumerate() {
        if let Some((holds, fact)) = moment.change {
            let changed = if holds { agent.believe(fact) } else { agent.forget(fact) };
            if changed.is_ok() && knows > 0 {
                if holds { observer.know(fact) } else { observer.know_not(fact) }.unwrap();
            }
        }
        if let Some(succeeds) = moment.outcome.filter(|_| !host.running.is_empty()) {
            let action = host.running.remove(time % host.running.len());
            agent.finish(action, if succeeds { Outcome::Success } else { Outcome::Failure });
        }
        observer.report(HIM);
        agent.set_time(time as f64).unwrap();
        // One step at a time, so that the plans behind each action can be looked at.
        for _ in 0..40 {
            agent.tick_within(1, &mut host);
            for event in host.events.drain(..) {
                let EventKind::ActionStarted { action, .. } = event.kind else { continue };
                if has_gaps && moment.looks_away {
                    seen.push(format!("(missed {action})"));
                    observer.missed(HIM);
                    continue;
                }
                seen.push(action.to_string());
                let was_predicted =
                    observer.report(HIM).predictions.iter().any(|it| allows(&it.fact, &action));
                let sighting = observer.saw(HIM, &action).unwrap();
                let (report, intentions) = (observer.report(HIM), agent.intentions());
                if report.capped {
                    return (seen.len(), true);
                }
                let [root, top] = ends_of(event.intention.unwrap(), &intentions);
                let is_explained = report.explanations.iter().any(|one| {
                    let mut plans = one
                        .via
                        .iter()
                        .map(|it| (&it.plan, &it.goal))
                        .chain([(&one.plan, &one.goal)]);
                    one.plan == root.plan
                        && allows(&one.goal, &root.cause)
                        && plans.any(|(plan, goal)| *plan == top.plan && allows(goal, &top.cause))
                });
                assert!(
                    was_predicted && is_explained && sighting == Sighting::Explained,
                    "{source}\n{seen:?}\n{sighting:?}, predicted: {was_predicted}\n{root:?}\n{top:?}"
                );
            }
        }
    }
    (seen.len(), false)
}

#[test]
fn the_true_plan_is_explained_and_the_true_action_predicted() {
    let runs = (
        prop::collection::vec(plan(), 2..7),
        prop::collection::vec(moment(), 20),
        0..3_usize,
        any::<bool>(),
    );
    let counts = Cell::new([0; 3]);
    let result = TestRunner::new(seeded(80)).run(&runs, |(plans, moments, knows, has_gaps)| {
        let named = plans.iter().enumerate().map(|(at, plan)| format!("@P{at}\n{plan}\n"));
        let source = DECLARATIONS.to_owned() + &named.collect::<String>();
        let (actions, was_capped) = follow(&source, &moments, knows, has_gaps);
        let [runs, all_actions, capped] = counts.get();
        counts.set([runs + 1, all_actions + actions, capped + usize::from(was_capped)]);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    let [runs, actions, capped] = counts.get();
    println!("{runs} runs, {actions} actions, {capped} capped");
    assert!(actions > 4 * runs && capped < runs / 4, "too little was checked");
}

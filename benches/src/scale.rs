//! Whether cost stays flat as what a tick does not touch grows, and as time goes on.

use mentalis::{Agent, Fact, Library, Value};
use stats_alloc::Region;

use crate::reasoning::Report;
use crate::timing::{Clock, Contender, contender, race, require};
use crate::{ALLOCATOR, Outcome};

/// Half the plans are other ways to the very goal in use, and half are for events that never come.
fn errands(plans: usize) -> String {
    let pair = |n| {
        format!(
            "@Errand {n}\nSG_Run errand{n} $Item -> $Price\nPrice $Item $Price\nWHILE ~Alarm{n}\n=>\nQUERY $Price >= 0\n\n\
             @Reaction {n}\nSignal{n} $From\nTrusts $From\n=>\nASSERT Alarm{n}\n\n"
        )
    };
    let order = "@Take an order\nOrder $Item\n=>\nACHIEVE SG_Run errand7 $Item -> $Price\nEXECUTE Report $Price\nASSERT ~Order $Item";
    (0..plans / 2).map(pair).chain([order.to_owned()]).collect()
}

fn shopkeeper(plans: usize, facts: u32) -> Outcome<Contender<'static>> {
    const ORDERS: u32 = 500;
    let library = Library::compile("errands.plan", &errands(plans), &["Report"])?;
    let (mut agent, mut price, mut order) =
        (Agent::new(&library), library.fact("Price 0 0")?, library.fact("Order 0")?);
    (0..facts)
        .try_for_each(|item| agent.believe(price.set_number(0, item)?.set_number(1, 2 * item)?))?;
    Ok(contender(format!("{plans} plans, {facts} facts"), ORDERS as usize, move || {
        (0..ORDERS).map(|n| n * (facts / ORDERS)).try_for_each(|item| {
            let mut report = Report::default();
            agent.believe(order.set_number(0, item)?)?;
            agent.tick(&mut report);
            require("an order", report.0, Some(f64::from(2 * item)))
        })
    }))
}

pub fn untouched_plans_and_facts() -> Outcome {
    let contenders =
        vec![shopkeeper(100, 1_000)?, shopkeeper(10_000, 1_000)?, shopkeeper(100, 1_000_000)?];
    race(
        "scale: one tick with an event, a sub-goal, a lookup and an action",
        Clock::Processor,
        contenders,
    )
}

const DIARIST: &str = r#"
FACT Heard -> $Words $When
FACT Noted -> $Entry

@Take a note
Heard $Words $When
=>
ASSERT Noted entry((text($Words, " at ", $When)), ($When / 7))
EXECUTE Report $When
"#;

pub fn changing_values() -> Outcome {
    let mut agent = Agent::new(&Library::compile("diarist.plan", DIARIST, &["Report"])?);
    println!("\nmemory: an agent whose numbers, strings and terms change in every tick");
    let (memory, mut most) = (Region::new(ALLOCATOR), 0);
    for tick in 1..=10_000_000_u32 {
        let mut report = Report::default();
        agent.believe(Fact::new(
            "Heard",
            [Value::text(format!("a rumour that has gone round {tick} times")), tick.into()],
        ))?;
        agent.tick(&mut report);
        require("a note", report.0, Some(tick.into()))?;
        let used = memory.change();
        most = (used.bytes_allocated - used.bytes_deallocated).max(most);
        if [1_000, 100_000, 10_000_000].contains(&tick) {
            println!("  most bytes held up to tick {tick:<17}{most:10}");
        }
    }
    Ok(())
}

pub fn compiling() -> Outcome {
    let of_size = |plans| {
        let source = errands(plans);
        let lines = source.lines().count();
        contender(format!("{lines} lines"), lines, move || {
            Ok(Library::compile("errands.plan", &source, &["Report"]).map(drop)?)
        })
    };
    race("compile: one line", Clock::Processor, [20, 2_000, 20_000].map(of_size).into())
}

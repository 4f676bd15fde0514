//! Choosing among many plans, sub-goals with outputs, and messages.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use mentalis::{Action, Agent, Fact, Host, Library, Status, World};

use crate::Outcome;
use crate::timing::{Clock, Contender, contender, race, require};

/// Keeps the argument of the last action.
#[derive(Default)]
pub struct Report(pub Option<f64>);

impl Host for Report {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.0 = action.number(0);
        Status::Success
    }

    fn cancel(&mut self, _: Action<'_>) {}
}

const PLANS: u32 = 100;

/// Each owner, and the one plan that applies to it.
fn questions() -> impl Iterator<Item = (u32, u32)> {
    (0..PLANS).flat_map(|j| {
        [37 * j % PLANS, PLANS - 1 - 37 * j % PLANS].map(|plan| (plan + 100 * (j % 10), plan))
    })
}

pub fn select() -> Outcome {
    let owns = || (0..4000).map(|item: u32| (item / 4, item));
    let kinds = || (0..4000).map(|item: u32| (item, item % 2000));
    let ranks = || (0..2000).map(|kind: u32| (kind, kind / 4 % PLANS));

    let mut source = String::new();
    for plan in 0..PLANS {
        let context = format!("Owns $Owner $Item\nKind $Item $Kind\nRank $Kind {plan}");
        writeln!(
            source,
            "@Rank {plan}\nSG_Rank $Owner\n{context}\n=>\nEXECUTE Report {plan}\nASSERT ~SG_Rank $Owner"
        )?;
    }
    let library = Library::compile("select.plan", &source, &["Report"])?;
    let (mut agent, mut goal) = (Agent::new(&library), library.fact("SG_Rank 0")?);
    let named =
        |name| move |(first, second): (u32, u32)| Fact::new(name, [first.into(), second.into()]);
    let facts = owns()
        .map(named("Owns"))
        .chain(kinds().map(named("Kind")))
        .chain(ranks().map(named("Rank")));
    facts.into_iter().try_for_each(|fact| agent.believe(fact))?;

    let (owns, kinds, ranks_of) = (grouped(owns()), grouped(kinds()), grouped(ranks()));
    let ranks: HashSet<_> = ranks().collect();
    let kinds_owned =
        |owner| owns.get(&owner).into_iter().flatten().filter_map(|item| kinds.get(item)).flatten();
    let contenders = vec![
        answering("a Rust hash join for each plan in turn", |owner| {
            Ok((0..PLANS).find(|&plan| {
                kinds_owned(std::hint::black_box(owner)).any(|&kind| ranks.contains(&(kind, plan)))
            }))
        }),
        answering("Mentalis", |owner| {
            let mut report = Report::default();
            agent.believe(goal.set_number(0, owner)?)?;
            agent.tick(&mut report);
            Ok(report.0.map(|plan| plan as u32))
        }),
        answering("one Rust hash join for all plans", |owner| {
            Ok(kinds_owned(owner).filter_map(|kind| ranks_of.get(kind)).flatten().copied().min())
        }),
    ];
    race("select: one goal, with 100 plans and 10,000 facts", Clock::Processor, contenders)
}

fn grouped(pairs: impl Iterator<Item = (u32, u32)>) -> HashMap<u32, Vec<u32>> {
    let mut groups = HashMap::<_, Vec<_>>::default();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

fn answering<'a>(
    name: &'static str,
    mut answer: impl FnMut(u32) -> Outcome<Option<u32>> + 'a,
) -> Contender<'a> {
    contender(name, questions().count(), move || {
        questions().try_for_each(|(owner, plan)| require(name, answer(owner)?, Some(plan)))
    })
}

const FIBONACCI: &str = "
@Small
SG_Fib $N -> $N
$N < 2
=>
DONE

@Sum of two
SG_Fib $N -> ($A + $B)
=>
ACHIEVE SG_Fib ($N - 1) -> $A
ACHIEVE SG_Fib ($N - 2) -> $B

@Work it out
Wanted $N
=>
ACHIEVE SG_Fib $N -> $Result
EXECUTE Report $Result
ASSERT ~Wanted $N
";

pub fn subgoal() -> Outcome {
    let mut agent = Agent::new(&Library::compile("subgoal.plan", FIBONACCI, &["Report"])?);
    let ours = contender("Mentalis", 21_891, || {
        let mut report = Report::default();
        agent.believe("Wanted 20")?;
        while !agent.is_idle() {
            agent.tick(&mut report);
        }
        require("subgoal", report.0, Some(6765.0))
    });
    race("subgoal: one of the 21,891 goals of Fibonacci 20", Clock::Processor, vec![ours])
}

const RING: &str = "
@Start
Token $N
=>
ASSERT ~Token $N
ACHIEVE SG_Pass $N

@Keep it
SG_Pass 0
=>
EXECUTE Report 0

@Pass it on
SG_Pass $N
Next $Neighbour
=>
REQUEST $Neighbour SG_Pass ($N - 1)
";

pub fn ring() -> Outcome {
    const PASSES: usize = 50_000;
    const MEMBERS: usize = 500;
    let library = Library::compile("ring.plan", RING, &["Report"])?;
    let with_bystanders = |name: &'static str, bystanders: usize| -> Outcome<_> {
        let mut world = World::new();
        for number in 0..MEMBERS + bystanders {
            let id = world.spawn(format!("a{number}"), &library, Report::default())?;
            world.agent_mut(id)?.believe(format!("Next a{}", (number + 1) % MEMBERS))?;
        }
        let first = world.find("a0").ok_or("no first agent")?;
        Ok(contender(name, PASSES, move || {
            world.agent_mut(first)?.believe(format!("Token {PASSES}"))?;
            (0..=PASSES).for_each(|_| drop(world.tick()));
            require(name, world.body_mut(first)?.0.take(), Some(0.0))
        }))
    };
    let contenders = vec![
        with_bystanders("Mentalis", 0)?,
        with_bystanders("with 100,000 more agents that are idle", 100_000)?,
    ];
    race(
        "ring: one message, and the world's tick that carries it, among 500 agents",
        Clock::Processor,
        contenders,
    )
}

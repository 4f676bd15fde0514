//! The contract net: a world, messages, time-outs and utilities.
//!
//! `cargo run --example contract_net`

use mentalis::{Action, ActionId, AgentId, Fact, Host, Library, Outcome, Status, World};

type Outcomes<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Reliable,
    Botches,
    NeverFinishes,
}

struct Worker {
    habit: Habit,
    job: Option<ActionId>,
}

impl Host for Worker {
    fn start(&mut self, action: Action<'_>) -> Status {
        if self.habit == Habit::Botches {
            return Status::Failure;
        }
        self.job = Some(action.id());
        Status::Running
    }

    fn cancel(&mut self, _: Action<'_>) {
        self.job = None;
    }
}

/// A name, a habit, and what it charges for each task.
type Contractor<'a> = (&'a str, Habit, &'a [&'a str]);

fn tender(contractors: &[Contractor<'_>], tasks: &[&str]) -> Outcomes<(World<Worker>, AgentId)> {
    let library = Library::compile(
        "contract-net.plan",
        include_str!("../plans/contract-net.plan"),
        &["Work"],
    )?;
    let mut world = World::new();
    let manager = world.spawn("manager", &library, Worker { habit: Habit::Reliable, job: None })?;
    for &(name, habit, charges) in contractors {
        let id = world.spawn(name, &library, Worker { habit, job: None })?;
        charges
            .iter()
            .try_for_each(|charge| world.agent_mut(id)?.believe(format!("Charges {charge}")))?;
        world.agent_mut(manager)?.believe(Fact::new("Contractor", [name.into()]))?;
    }
    tasks.iter().try_for_each(|&task| {
        world.agent_mut(manager)?.believe(Fact::new("Task", [task.into()]))
    })?;
    for _ in 0..60 {
        world.tick();
        let working = world.iter().filter(|(_, _, worker)| worker.habit == Habit::Reliable);
        for (id, job) in
            working.filter_map(|(id, _, worker)| Some((id, worker.job?))).collect::<Vec<_>>()
        {
            world.body_mut(id)?.job = None;
            world.agent_mut(id)?.finish(job, Outcome::Success);
        }
    }
    Ok((world, manager))
}

fn results(world: &mut World<Worker>, manager: AgentId) -> Outcomes<Vec<String>> {
    let manager = world.agent_mut(manager)?;
    let facts =
        [manager.query("Completed $_ $_ $_", &mut ())?, manager.query("Unplaced $_", &mut ())?];
    Ok(facts.iter().flatten().map(Fact::to_string).collect())
}

const CONTRACTORS: [Contractor<'_>; 4] = [
    ("mason", Habit::Reliable, &["wall 30", "roof 45", "well 50"]),
    ("thatcher", Habit::Reliable, &["roof 40"]),
    ("bodger", Habit::Botches, &["wall 10", "gate 5"]),
    ("dawdler", Habit::NeverFinishes, &["well 20"]),
];

fn main() -> Outcomes<()> {
    let (mut world, manager) = tender(&CONTRACTORS, &["wall", "roof", "well", "gate", "moat"])?;
    println!("{}", results(&mut world, manager)?.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome_of(task: &str) -> Vec<String> {
        let (mut world, manager) = tender(&CONTRACTORS, &[task]).unwrap();
        results(&mut world, manager).unwrap()
    }

    #[test]
    fn the_cheapest_wins_and_the_others_are_told() {
        let (mut world, manager) = tender(&CONTRACTORS, &["roof"]).unwrap();
        assert_eq!(results(&mut world, manager).unwrap(), ["Completed roof thatcher 40"]);
        let lost =
            |name| world.agent(world.find(name).unwrap()).unwrap().believes("Lost roof").unwrap();
        assert_eq!(["mason", "thatcher", "bodger"].map(lost), [true, false, false]);
    }

    #[test]
    fn the_next_cheapest_takes_over_after_a_failure_or_a_delay() {
        assert_eq!(outcome_of("wall"), ["Completed wall mason 30"]);
        assert_eq!(outcome_of("well"), ["Completed well mason 50"]);
    }

    #[test]
    fn a_task_that_nobody_can_do_is_left_unplaced() {
        assert_eq!(outcome_of("gate"), ["Unplaced gate"]);
        assert_eq!(outcome_of("moat"), ["Unplaced moat"]);
    }
}

//! Blocks world: rules, single-valued facts, a maintenance goal, and whole percept sets.
//!
//! `cargo run --example blocks_world`

use std::collections::BTreeMap;

use mentalis::{Action, ActionId, Agent, Fact, Host, Library, Outcome, Status};

type Outcomes<T> = Result<T, Box<dyn std::error::Error>>;

/// What each block stands on.
#[derive(Debug, Clone, PartialEq)]
struct Layout(BTreeMap<String, String>);

impl Layout {
    /// Each tower is listed from the bottom up.
    fn of<'a>(towers: impl IntoIterator<Item = &'a str>) -> Layout {
        let stacked = |tower: &'a str| {
            tower.split_whitespace().zip(["table"].into_iter().chain(tower.split_whitespace()))
        };
        Layout(
            towers
                .into_iter()
                .flat_map(stacked)
                .map(|(block, under)| (block.into(), under.into()))
                .collect(),
        )
    }

    fn facts(&self, name: &str) -> impl Iterator<Item = Fact> {
        self.0.iter().map(move |(block, under)| {
            Fact::new(name, [block.as_str().into(), under.as_str().into()])
        })
    }

    fn is_clear(&self, place: &str) -> bool {
        place == "table" || !self.0.values().any(|under| under == place)
    }
}

struct Table {
    layout: Layout,
    moving: Option<(ActionId, String, String)>,
    moves: Vec<String>,
}

impl Host for Table {
    fn start(&mut self, action: Action<'_>) -> Status {
        let (Some(block), Some(onto)) = (action.str(0), action.str(1)) else {
            return Status::Failure;
        };
        self.moves.push(action.to_string());
        if !self.layout.is_clear(block) || !self.layout.is_clear(onto) {
            return Status::Failure;
        }
        self.moving = Some((action.id(), block.into(), onto.into()));
        Status::Running
    }

    fn cancel(&mut self, _: Action<'_>) {
        self.moving = None;
    }
}

fn builder(wanted: &Layout) -> Outcomes<Agent> {
    let library =
        Library::compile("blocks.plan", include_str!("../plans/blocks.plan"), &["Move/2"])?;
    let mut agent = Agent::new(&library);
    wanted.facts("Wanted").try_for_each(|fact| agent.believe(fact))?;
    Ok(agent)
}

/// Lets the builder work on a layout until it rests.
fn build(agent: &mut Agent, layout: Layout) -> Outcomes<Table> {
    let mut table = Table { layout, moving: None, moves: Vec::new() };
    loop {
        agent.perceive(table.layout.facts("On"))?;
        agent.tick(&mut table);
        let Some((action, block, onto)) = table.moving.take() else { return Ok(table) };
        table.layout.0.insert(block, onto);
        agent.finish(action, Outcome::Success);
    }
}

fn main() -> Outcomes<()> {
    let mut agent = builder(&Layout::of(["c b a", "e d"]))?;
    for (story, towers) in
        [("From a muddle:", ["a c", "d b e"]), ("After a gust:", ["c b d", "e a"])]
    {
        println!("{story}\n  {}", build(&mut agent, Layout::of(towers))?.moves.join("\n  "));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::SplitMix64;

    use super::*;

    #[test]
    fn the_sussman_anomaly_takes_three_moves() {
        let table =
            build(&mut builder(&Layout::of(["c b a"])).unwrap(), Layout::of(["a c", "b"])).unwrap();
        assert_eq!(table.moves, ["Move c table", "Move b c", "Move a b"]);
    }

    fn shuffled(blocks: usize, dice: &mut SplitMix64) -> Layout {
        let mut names: Vec<_> = (0..blocks).map(|block| format!("b{block}")).collect();
        names.shuffle(dice);
        let towers: Vec<_> =
            names.chunk_by(|_, _| dice.random_bool(0.7)).map(|tower| tower.join(" ")).collect();
        Layout::of(towers.iter().map(String::as_str))
    }

    #[test]
    fn any_layout_is_built_and_rebuilt_in_two_moves_a_block() {
        let mut dice = SplitMix64::seed_from_u64(1);
        for blocks in 1..30 {
            let wanted = shuffled(blocks, &mut dice);
            let mut agent = builder(&wanted).unwrap();
            for _ in 0..2 {
                let table = build(&mut agent, shuffled(blocks, &mut dice)).unwrap();
                assert_eq!(table.layout, wanted);
                assert!(table.moves.len() <= 2 * blocks);
            }
        }
    }
}

//! A thousand farmers and bakers with needs, trade and a wolf, ticked on all cores.
//!
//! `cargo run --release --example village`

mod game;

use std::collections::BTreeMap;

use game::{Body, Game, HOST_NAMES};
use mentalis::{Library, World};

type Outcomes<T> = Result<T, Box<dyn std::error::Error>>;

const PEOPLE: usize = 1000;
/// People know and trade with those of their own street.
const STREET: usize = 10;
const BAKERS_IN_A_STREET: usize = 3;

fn library() -> Outcomes<Library> {
    let library = Library::builder()
        .source("villager.plan", include_str!("../../plans/village/villager.plan"))
        .source("trade.plan", include_str!("../../plans/village/trade.plan"))
        .source("vocabulary.plan", include_str!("../../plans/village/vocabulary.plan"))
        .host_names(HOST_NAMES)
        .build()?;
    Ok(library.with_level([
        "Price grain 7",
        "Price bread 3",
        "Recipe bread grain 3",
        "Shelter barn",
        "Shelter chapel",
    ])?)
}

fn trade_of(person: usize) -> (&'static str, &'static str) {
    match person % STREET {
        house if house < BAKERS_IN_A_STREET => ("bread", "market"),
        house => ("grain", if house % 2 == 0 { "field" } else { "meadow" }),
    }
}

fn settle(seed: u64) -> Outcomes<World<Body>> {
    let (library, mut world) = (library()?, World::with_seed(seed));
    for person in 0..PEOPLE {
        let (home, (item, workplace)) =
            (if person % 2 == 0 { "west-end" } else { "east-end" }, trade_of(person));
        let id = world.spawn(format!("p{person}"), &library, Body::at(home))?;
        let agent = world.agent_mut(id)?;
        for fact in
            [format!("Home {home}"), format!("Makes {item}"), format!("Workplace {workplace}")]
        {
            agent.believe(fact)?;
        }
        let first = person - person % STREET;
        for other in (first..first + STREET).filter(|&other| other != person) {
            let (item, workplace) = trade_of(other);
            agent.believe(format!("Neighbour p{other}"))?;
            agent.believe(format!("Seller {item} p{other} {workplace}"))?;
        }
    }
    Ok(world)
}

fn live(world: &mut World<Body>, ticks: std::ops::Range<u32>) {
    for tick in ticks {
        let game = Game { tick };
        world.tick_all_with(|turn| {
            turn.body.live(turn.agent, &game, turn.steps).expect("the percepts are declared")
        });
    }
}

fn deeds(world: &World<Body>) -> BTreeMap<&str, u32> {
    let mut all = BTreeMap::new();
    for (deed, count) in world.iter().flat_map(|(_, _, body)| &body.deeds) {
        *all.entry(deed.as_str()).or_default() += count;
    }
    all
}

fn main() -> Outcomes<()> {
    const TICKS: u32 = 2000;
    let mut world = settle(1)?;
    live(&mut world, 0..TICKS);
    println!("What {PEOPLE} people did in {TICKS} ticks:");
    deeds(&world).iter().for_each(|(deed, count)| println!("{count:8}  {deed}"));
    let mut faults = world.iter().flat_map(|(_, _, body)| &body.faults);
    faults.next().map_or(Ok(()), |fault| Err(fault.to_string().into()))
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use mentalis::{Agent, Value};

    use super::*;

    fn reading(agent: &Agent, prefix: &str) -> f64 {
        let fact =
            agent.facts().into_iter().find(|fact| fact.to_string().starts_with(prefix)).unwrap();
        fact.args().last().and_then(Value::as_number).unwrap()
    }

    #[test]
    fn people_eat_sleep_trade_and_flee_and_no_coin_is_lost() {
        let mut world = settle(1).unwrap();
        live(&mut world, 0..700);
        for deed in ["Work grain", "Work bread", "Eat bread", "Doze", "Run", "cancelled"] {
            assert!(
                deeds(&world).get(deed).is_some_and(|&count| count > 100),
                "{deed} in {:?}",
                deeds(&world)
            );
        }
        for (id, agent, body) in world.iter() {
            assert_eq!(body.faults, []);
            assert!(reading(agent, "Hunger") < 12.0, "{:?} starves: {agent:#?}", world.name(id));
        }
        // With the game standing still, deals that were under way come to their end.
        (0..10).for_each(|_| live(&mut world, 699..700));
        let purses: Vec<_> = world.iter().map(|(_, agent, _)| reading(agent, "Has coin")).collect();
        assert_eq!(purses.iter().sum::<f64>(), 30.0 * PEOPLE as f64);
        assert!(purses.iter().all(|&coins| coins >= 0.0));
        assert!(purses.iter().filter(|&&coins| coins != 30.0).count() > PEOPLE / 2);
    }

    #[test]
    fn the_seed_decides_everything_and_the_threads_nothing() {
        let ending = |seed, threads| {
            let mut world = settle(seed).unwrap();
            world.set_threads(NonZeroUsize::new(threads).unwrap()).unwrap();
            live(&mut world, 0..250);
            world
                .iter()
                .map(|(_, agent, body)| (agent.facts(), agent.intentions(), body.deeds.clone()))
                .collect::<Vec<_>>()
        };
        let alone = ending(1, 1);
        assert!(alone == ending(1, 4));
        assert!(alone != ending(2, 1));
    }
}

//! One update, and one choice among 30 actions for 10 team-mates.

mod plain;

use std::hint::black_box;

use mentalis::emotion::{Candidate, HOST_NAMES, Note, Personality, Psyche};
use mentalis::{Action, ActionId, Agent, Host, Library, Status};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use stats_alloc::Region;

use crate::timing::{Clock, contender, race, require};
use crate::{ALLOCATOR, Outcome};
use plain::{ACTIONS, OPTIONS, PLAYERS, Plain, option};

const NAMES: [&str; PLAYERS] =
    ["kim", "ada", "ben", "cleo", "dan", "eva", "finn", "gus", "hana", "ivo", "jo"];
const MOMENTS: usize = 1000;

/// What a player sees, and how feasible each option then is.
struct Moment {
    who: usize,
    action: usize,
    outcome: f64,
    feasibility: [f64; OPTIONS],
}

fn moments() -> Vec<Moment> {
    let mut dice = SplitMix64::seed_from_u64(1);
    let moment = |_| Moment {
        who: dice.random_range(0..PLAYERS),
        action: dice.random_range(0..ACTIONS.len()),
        outcome: dice.random_range(-1.0..1.0),
        feasibility: std::array::from_fn(|_| dice.random_range(0.1..1.0)),
    };
    (0..MOMENTS).map(moment).collect()
}

struct Player {
    psyche: Psyche,
    candidates: Vec<Candidate>,
}

impl Player {
    fn new(personality: &Personality) -> Outcome<Self> {
        let mut psyche = Psyche::new(personality, NAMES[0]);
        let candidate = |(action, mate): (usize, usize)| {
            psyche.candidate(ACTIONS[action], (mate > 0).then_some(NAMES[mate]))
        };
        let candidates = (0..OPTIONS).map(option).map(candidate).collect::<Result<_, _>>()?;
        Ok(Player { psyche, candidates })
    }

    fn live(&mut self, moment: &Moment) -> Outcome {
        self.psyche.witness(NAMES[moment.who], ACTIONS[moment.action], moment.outcome)?;
        for (candidate, feasibility) in self.candidates.iter_mut().zip(moment.feasibility) {
            candidate.feasibility = feasibility;
        }
        black_box(self.psyche.choose(&self.candidates)?);
        Ok(())
    }
}

fn live_plainly(plain: &mut Plain, moment: &Moment) {
    plain.update(moment.who, moment.action, moment.outcome);
    black_box(plain.choose(&moment.feasibility));
}

fn require_the_same_values(personality: &Personality, moments: &[Moment]) -> Outcome {
    let (mut player, mut plain) = (Player::new(personality)?, Plain::new());
    player.psyche.set_tracing(true);
    for moment in moments {
        player.live(moment)?;
        live_plainly(&mut plain, moment);
        let [Note::Decision(decision)] = &player.psyche.take_notes()[..] else {
            return Err("the psyche made no decision".into());
        };
        let values = decision.options.iter().map(|option| option.value).zip(plain.values);
        let trust = (player.psyche.trust(NAMES[moment.who]), plain.trust[moment.who]);
        let mut pairs = values.chain([trust, (player.psyche.mood(), plain.mood)]);
        require("the psyche and the plain loop", pairs.find(|(a, b)| (a - b).abs() > 1e-9), None)?;
    }
    Ok(())
}

/// Takes a tick over every action. Without a psyche, it picks the last instance.
#[derive(Default)]
struct Legs(Option<ActionId>);

impl Host for Legs {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.0 = Some(action.id());
        Status::Running
    }

    fn cancel(&mut self, _: Action<'_>) {}

    fn chooses(&mut self, _: &str) -> bool {
        true
    }

    fn choose(&mut self, choice: mentalis::Choice<'_>) -> Option<usize> {
        Some(choice.instances().len() - 1)
    }
}

fn agent() -> Outcome<Agent> {
    let plan = |(at, name): (usize, &&str)| {
        let (context, mate) = if at < 10 { ("", "") } else { ("Mate $Mate", "$Mate") };
        format!("@Go for {name}\nSG_Play\n{context}\n=>\nEXECUTE {name} {mate} [done, done]\n")
    };
    let plans: String = ACTIONS.iter().enumerate().map(plan).collect();
    let mut agent =
        Agent::new(&Library::compile("play.plan", &plans, &[&ACTIONS[..], &HOST_NAMES].concat())?);
    NAMES[1..].iter().try_for_each(|mate| agent.believe(format!("Mate {mate}")))?;
    agent.believe("SG_Play")?;
    Ok(agent)
}

fn require_no_allocation(what: &str, mut work: impl FnMut() -> Outcome) -> Outcome {
    work()?;
    let region = Region::new(ALLOCATOR);
    work()?;
    require(what, region.change().allocations + region.change().reallocations, 0)
}

pub fn compare() -> Outcome {
    let soccer = include_str!("../../../theories/soccer.personality");
    let (personality, moments) = (Personality::parse("soccer.personality", soccer)?, moments());
    require_the_same_values(&personality, &moments)?;

    let (mut plain, mut player) = (Plain::new(), Player::new(&personality)?);
    let mut directly = || moments.iter().try_for_each(|moment| player.live(moment));
    require_no_allocation("the count of allocations in updates and choices", &mut directly)?;
    let plainly = || {
        moments.iter().for_each(|moment| live_plainly(&mut plain, moment));
        black_box(&plain);
        Ok(())
    };
    race(
        "An update and a choice among 30 actions for 10 team-mates (no allocation)",
        Clock::Processor,
        vec![contender("a plain loop", MOMENTS, plainly), contender("a psyche", MOMENTS, directly)],
    )?;

    let (mut bare, mut bare_legs) = (agent()?, Legs::default());
    let without = || {
        for _ in &moments {
            bare.tick(&mut bare_legs);
            bare.finish(bare_legs.0.take().ok_or("no action began")?, mentalis::Outcome::Success);
        }
        Ok(())
    };
    let (mut agent, mut legs, mut psyche) =
        (agent()?, Legs::default(), Player::new(&personality)?.psyche);
    let mut with = || {
        for moment in &moments {
            agent.tick(&mut psyche.attach(&mut legs));
            let action = legs.0.take().ok_or("no action began")?;
            agent.finish(action, psyche.conclude(action, moment.outcome)?);
        }
        Ok(())
    };
    require_no_allocation("the count of allocations in an agent with a psyche", &mut with)?;
    race(
        "A tick that picks among 30 plan instances (no allocation)",
        Clock::Processor,
        vec![
            contender("a chooser that takes the last", MOMENTS, without),
            contender("a psyche", MOMENTS, with),
        ],
    )
}

//! The same crowd through each way of giving it percepts.

use mentalis::Agent;

use crate::Outcome;
use crate::npc::{Counts, by_handles, checked};
use crate::timing::{Clock, Contender, race};
use crate::workload::{Body, Level, think};

const AGENTS: usize = 1_000;

pub fn compare() -> Outcome {
    let level = Level::load()?;
    let texts: Vec<_> = (0..4)
        .map(|room| {
            [
                "IsVisible player".into(),
                "IsInReach player".into(),
                format!("ArrivedAt r{}", (room + 1) % 4),
            ]
        })
        .collect();
    let present = |body: &Body| {
        let senses = body.senses;
        (0..3)
            .filter(move |&percept| senses.holds(percept))
            .map(move |percept| (usize::from(senses.room), percept))
    };
    let by_text = |agent: &mut Agent, body: &mut Body| match body.senses.flicker() {
        Some((percept, true)) => agent.believe(&texts[usize::from(body.senses.room)][percept]),
        Some((percept, false)) => agent.forget(&texts[usize::from(body.senses.room)][percept]),
        None => Ok(()),
    };
    let contenders = vec![
        checked("changes, by handle", AGENTS, by_handles(&level, AGENTS)?)?,
        well_informed(&level)?,
        sensing("changes, by text", &level, by_text)?,
        sensing("whole percept sets, by handle", &level, |agent, body| {
            body.senses.flicker();
            agent.perceive(present(body).map(|(room, percept)| &level.percepts[room][percept]))
        })?,
        sensing("whole percept sets, by text", &level, |agent, body| {
            body.senses.flicker();
            agent.perceive(present(body).map(|(room, percept)| &texts[room][percept]))
        })?,
        sensing("changes, by text, with tracing on", &level, |agent, body| {
            agent.set_tracing(true);
            by_text(agent, body)
        })?,
    ];
    race(
        &format!("interfaces: one agent for one tick, among {AGENTS}"),
        Clock::Processor,
        contenders,
    )
}

fn sensing<'a>(
    name: &str,
    level: &Level,
    sense: impl Fn(&mut Agent, &mut Body) -> Result<(), mentalis::Error> + 'a,
) -> Outcome<Contender<'a>> {
    let mut crowd = level.crowd(AGENTS)?;
    checked(name, AGENTS, move |counts: &mut Counts| {
        Ok(crowd.iter_mut().try_for_each(|(agent, body)| {
            sense(agent, body).map(|()| think(agent, body, counts))
        })?)
    })
}

/// More facts than fit inside an agent, so that every test goes to a table.
fn well_informed(level: &Level) -> Outcome<Contender<'_>> {
    let mut crowd = level.crowd(AGENTS)?;
    for (agent, _) in &mut crowd {
        for name in ["IsVisible", "IsInReach", "ArrivedAt"] {
            (0..10).try_for_each(|other| agent.believe(format!("{name} {other}")))?;
        }
    }
    checked("changes, by handle, among 30 more such facts", AGENTS, move |counts: &mut Counts| {
        Ok(crowd.iter_mut().try_for_each(|(agent, body)| level.frame(agent, body, counts))?)
    })
}

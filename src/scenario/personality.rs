//! The `personality` key: gives an agent a psyche, and shows it what the others do.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::play::Actor;
use super::{Member, Scenario};
use crate::diagnostic::Diagnostics;
use crate::emotion::{Note, Personality, Psyche};
use crate::{ActionEnd, AgentId, Error, Event, EventKind, Fact, Value, World};

impl Member {
    pub fn give(&mut self, personality: &Personality, seed: u64, warnings: &mut Diagnostics) {
        let mut psyche = Psyche::new(personality, self.name.as_deref().unwrap_or("agent"));
        psyche.set_seed(seed);
        psyche.set_tracing(true);
        warnings.merge(&personality.check(&self.library));
        self.psyche = Some(psyche);
    }
}

impl Scenario {
    /// Tells each psyche every agent's role, where its personality has one of that name.
    pub(super) fn introduce(&mut self) {
        let role_of =
            |one: &Member| Some((one.name.clone().unwrap_or("self".into()), one.role.clone()?));
        let roles: Vec<_> = self.members.iter().filter_map(role_of).collect();
        for psyche in self.psyches_mut() {
            roles.iter().for_each(|(who, role)| _ = psyche.assign_role(who, role));
        }
    }

    /// Gives every agent this personality, in place of any that the file names.
    pub fn set_personality(&mut self, personality: &Personality) {
        for member in &mut self.members {
            member.give(personality, self.seed, &mut self.warnings);
        }
        self.introduce();
    }

    /// The psyches that its agents start each run with.
    pub fn psyches_mut(&mut self) -> impl Iterator<Item = &mut Psyche> {
        self.members.iter_mut().filter_map(|member| member.psyche.as_mut())
    }

    /// How many ticks it runs for.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Shows each action that has just ended to the other agents that believe `Sees` its agent.
    pub(super) fn show_deeds(
        &self,
        world: &mut World<Actor>,
        ids: &[AgentId],
    ) -> Result<(), Error> {
        let members = || ids.iter().copied().zip(&self.members);
        let onlookers: Vec<_> = members().filter(|(_, one)| one.psyche.is_some()).collect();
        for (actor, member) in members().filter(|_| !onlookers.is_empty()) {
            let deeds: Vec<_> = world.body(actor)?.events.iter().filter_map(deed).collect();
            let Some(name) = member.name.as_deref().filter(|_| !deeds.is_empty()) else { continue };
            let number = name.parse::<u32>().ok();
            let sight = Fact::new("Sees", [number.map_or(name.into(), Value::from)]).to_string();
            for &(id, _) in &onlookers {
                if id != actor
                    && self.holds(&sight, world, id)?
                    && let Some(psyche) = &mut world.body_mut(id)?.psyche
                {
                    // An action that the personality lacks is nothing to it.
                    deeds.iter().for_each(|(action, how)| _ = psyche.witness(name, action, *how));
                }
            }
        }
        Ok(())
    }
}

fn deed(event: &Event) -> Option<(String, f64)> {
    match &event.kind {
        EventKind::ActionEnded { action, end, .. } if *end != ActionEnd::Cancelled => {
            Some((action.name().into(), if *end == ActionEnd::Succeeded { 1.0 } else { -1.0 }))
        }
        _ => None,
    }
}

/// One tick's notes, by the event that each explains.
pub struct Explanations<'a>(HashMap<Subject, VecDeque<&'a Note>>);

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Plan { name: String, goal: String },
    Action(String),
    Function,
}

impl<'a> Explanations<'a> {
    pub fn new(notes: &'a [Note]) -> Self {
        let subject = |note: &Note| match note {
            Note::Decision(decision) => Some(Subject::Plan {
                name: decision.options[decision.chosen?].plan.clone()?,
                goal: decision.goal.as_ref()?.to_string(),
            }),
            Note::Refusal { call, .. } if call.name().starts_with(char::is_lowercase) => {
                Some(Subject::Function)
            }
            Note::Refusal { call, .. } => Some(Subject::Action(call.to_string())),
        };
        let mut filed: HashMap<_, VecDeque<_>> = HashMap::default();
        for (subject, note) in notes.iter().filter_map(|note| Some((subject(note)?, note))) {
            filed.entry(subject).or_default().push_back(note);
        }
        Explanations(filed)
    }

    pub fn take(&mut self, event: &Event) -> Option<Note> {
        let subject = match &event.kind {
            _ if self.0.is_empty() => return None,
            EventKind::PlanStarted { plan, cause, .. } => {
                Subject::Plan { name: plan.clone(), goal: cause.to_string() }
            }
            EventKind::ActionEnded { action, .. } => Subject::Action(action.to_string()),
            EventKind::Fault(_) => Subject::Function,
            _ => return None,
        };
        let fits = |note: &mut &Note| match (note, &event.kind) {
            (Note::Refusal { call, .. }, EventKind::Fault(fault)) => {
                fault.reason.contains(call.name())
            }
            _ => true,
        };
        self.0.get_mut(&subject)?.pop_front_if(fits).cloned()
    }
}

//! Stands between an agent and its game, as a host like any other.

use arrayvec::ArrayVec;
use smol_str::{SmolStr, ToSmolStr};

use super::learn::Undertaking;
use super::personality::Model;
use super::psyche::ONESELF;
use super::{Error, Note, Psyche, Quantity};
use crate::{Action, Call, Choice, Event, Fault, Host, Instance, Status, Value};

/// The actions and functions that a psyche gives to plans. Compile them with these after the
/// game's own names.
pub const HOST_NAMES: [&str; 23] = [
    "Appraise/3",
    "AppraiseEvent/1",
    "AppraiseEventBy/2",
    "Anticipate/2",
    "RuleOut/1",
    "AssignRole/2",
    "mood/0",
    "trust/1",
    "emotion/1",
    "capability/2",
    "desire/1",
    "attitude/1",
    "hope/0",
    "disappointment/0",
    "relief/0",
    "happiness/0",
    "happiness_towards/1",
    "sadness/0",
    "sadness_towards/1",
    "fear/0",
    "fear_towards/1",
    "anger/0",
    "anger_towards/1",
];

/// A game's host with a psyche in front of it. Get one from [`Psyche::attach`].
pub struct Attached<'a, H> {
    psyche: &'a mut Psyche,
    game: &'a mut H,
}

impl Psyche {
    /// The host to tick the agent with. The psyche chooses its plans, answers [`HOST_NAMES`], and
    /// notes the actions that it starts. All else goes on to `game`.
    pub fn attach<'a, H: Host>(&'a mut self, game: &'a mut H) -> Attached<'a, H> {
        Attached { psyche: self, game }
    }

    /// `None` if the action is not one of [`HOST_NAMES`].
    fn perform(&mut self, call: Call<'_>) -> Option<Result<(), String>> {
        let name = |position| call.arg(position).as_ref().map(name_of).unwrap_or_default();
        let done = |result: Result<(), Error>| result.map_err(|error| error.to_string());
        let last = call.args().len().checked_sub(1).and_then(|last| call.number(last));
        let usage = |usage: &str| Err(format!("write `{} {usage}`", call.name()));
        Some(match (call.name(), call.args().len(), last) {
            ("Appraise", 3, Some(outcome)) => done(self.witness(&name(0), &name(1), outcome)),
            ("Appraise", ..) => usage("$Who $Action $Outcome`, with a number such as `-1"),
            ("AppraiseEvent", 1, _) => done(self.appraise_event(&name(0), None)),
            ("AppraiseEvent", ..) => usage("$Event`, or `AppraiseEventBy $Event $Who"),
            ("AppraiseEventBy", 2, _) => done(self.appraise_event(&name(0), Some(&name(1)))),
            ("AppraiseEventBy", ..) => usage("$Event $Who"),
            ("Anticipate", 2, Some(chance)) => done(self.anticipate(&name(0), chance)),
            ("Anticipate", ..) => usage("$Event $Chance"),
            ("RuleOut", 1, _) => done(self.rule_out(&name(0))),
            ("RuleOut", ..) => usage("$Event"),
            ("AssignRole", 2, _) => done(self.assign_role(&name(0), &name(1))),
            ("AssignRole", ..) => usage("$Who $Role"),
            _ => return None,
        })
    }

    #[cold]
    fn refuse(&mut self, call: Call<'_>, reason: String) {
        log::warn!("{}: `{call}`: {reason}", self.name());
        if let Some(notes) = &mut self.notes {
            notes.push(Note::Refusal { call: call.to_fact(), reason });
        }
    }

    /// Weighs the instances of the highest priority that has a feasible one.
    fn choose_plan(&mut self, choice: Choice<'_>) -> Option<usize> {
        let mut candidates = std::mem::take(&mut self.scratch.candidates);
        let mut instances = choice.instances().enumerate().peekable();
        let (mut chosen, mut plan, mut action) = (None, "", None);
        while let (None, Some((_, first))) = (chosen, instances.peek()) {
            let (priority, mut fallback) = (first.priority(), None);
            candidates.clear();
            self.scratch.positions.clear();
            while let Some((position, instance)) =
                instances.next_if(|(_, instance)| instance.priority() == priority)
            {
                let model = &*self.personality.0;
                // A plan's instances mostly come together, and share their action.
                if !std::ptr::eq(plan, instance.plan()) {
                    (plan, action) = (instance.plan(), action_of(model, instance));
                }
                let Some(action) = action else {
                    fallback = fallback.or(Some(position));
                    continue;
                };
                let row =
                    partner_of(model, instance, action).map_or(ONESELF, |who| match who.as_str() {
                        Some(name) => self.state.row_of(name),
                        None => self.state.row_of(&name_of(&who)),
                    });
                let feasibility = if instance.has_utility() { instance.utility() } else { 1.0 };
                candidates.push(self.state.candidate(action, row, feasibility));
                self.scratch.positions.push(position);
            }
            // Utilities on another scale keep their order.
            let scale = candidates.iter().fold(1.0, |most, one| one.feasibility.max(most));
            if scale > 1.0 {
                candidates.iter_mut().for_each(|one| one.feasibility /= scale);
            }
            if !candidates.is_empty() {
                chosen = self.decide(&candidates).map(|at| self.scratch.positions[at]);
                self.name_plans(choice, priority);
            }
            chosen = chosen.or(fallback);
        }
        self.scratch.candidates = candidates;
        chosen
    }

    /// Adds to the note of a decision what only the plans know.
    fn name_plans(&mut self, choice: Choice<'_>, priority: i32) {
        let Some([.., Note::Decision(decision)]) = self.notes.as_deref_mut() else { return };
        let (model, instances) = (&*self.personality.0, Vec::from_iter(choice.instances()));
        decision.goal = Some(choice.goal());
        let is_fallback =
            |one: &&Instance<'_>| one.priority() == priority && action_of(model, **one).is_none();
        decision.fallbacks =
            instances.iter().filter(is_fallback).map(|one| one.plan().into()).collect();
        decision.fallbacks.dedup();
        for (option, &position) in decision.options.iter_mut().zip(&self.scratch.positions) {
            let instance = instances[position];
            let partner = action_of(model, instance).and_then(|at| partner_of(model, instance, at));
            option.plan = Some(instance.plan().into());
            option.partner = partner.map(|who| name_of(&who).into());
        }
    }
}

/// The action that a plan is named after, or else the first known one that it executes.
fn action_of(model: &Model, instance: Instance<'_>) -> Option<usize> {
    let names = &model.action_names;
    names.get(instance.plan()).or_else(|| instance.actions().find_map(|name| names.get(name)))
}

/// `None` unless the instance has settled who it is.
#[inline]
fn partner_of(model: &Model, instance: Instance<'_>, action: usize) -> Option<Value> {
    let (partner, name) =
        (model.actions[action].partner.as_ref()?, model.action_names.name(action));
    let by_variable = || instance.value(&partner.variable).filter(|_| instance.plan() == name);
    instance.argument(name, partner.position).or_else(by_variable)
}

/// Any value can name a character: a shirt number as well as a word.
fn name_of(value: &Value) -> SmolStr {
    match value {
        Value::Word(name) | Value::Text(name) => name.clone(),
        // Printing a float is several times slower.
        Value::Number(number) if f64::from(*number as u32) == *number => {
            (*number as u32).to_smolstr()
        }
        other => other.to_smolstr(),
    }
}

impl<H: Host> Host for Attached<'_, H> {
    fn start(&mut self, action: Action<'_>) -> Status {
        match self.psyche.perform(*action) {
            Some(Ok(())) => return Status::Success,
            Some(Err(reason)) => {
                self.psyche.refuse(*action, reason);
                return Status::Failure;
            }
            None => {}
        }
        let status = self.game.start(action);
        let (model, state) = (&*self.psyche.personality.0, &mut self.psyche.state);
        if let Some(index) = model.action_names.get(action.name()) {
            let partner = model.actions[index].partner.as_ref();
            let partner = partner.and_then(|partner| action.arg(partner.position));
            let undertaking = Undertaking {
                id: action.id(),
                action: index,
                partner: partner.as_ref().map(name_of),
            };
            match status {
                Status::Running => state.undertake(undertaking),
                Status::Success => state.conclude(model, &undertaking, 1.0),
                Status::Failure => state.conclude(model, &undertaking, -1.0),
            }
        }
        status
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.psyche.state.give_up(action.id());
        self.game.cancel(action);
    }

    fn predicate(&mut self, call: Call<'_>) -> Option<bool> {
        self.game.predicate(call)
    }

    fn function(&mut self, call: Call<'_>) -> Option<Value> {
        let blanks = ["", ""].get(..call.args().len());
        if blanks.and_then(|blanks| Quantity::called(call.name(), blanks)).is_none() {
            return self.game.function(call);
        }
        let names: ArrayVec<_, 2> = call.args().map(|value| name_of(&value)).collect();
        let names: ArrayVec<_, 2> = names.iter().map(SmolStr::as_str).collect();
        let value = self.psyche.get(Quantity::called(call.name(), &names)?);
        value.map(Value::from).map_err(|error| self.psyche.refuse(call, error.to_string())).ok()
    }

    fn chooses(&mut self, name: &str) -> bool {
        self.psyche.personality.0.goals.get(name).is_some() || self.game.chooses(name)
    }

    fn choose(&mut self, choice: Choice<'_>) -> Option<usize> {
        match self.psyche.personality.0.goals.get(choice.name()) {
            Some(_) => self.psyche.choose_plan(choice),
            None => self.game.choose(choice),
        }
    }

    fn fault(&mut self, fault: &Fault) {
        self.game.fault(fault);
    }

    fn trace(&mut self, event: Event) {
        self.game.trace(event);
    }
}

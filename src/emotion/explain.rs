//! The record of a choice: the terms that added up to each value.

use std::fmt;

use serde::Serialize;

use super::choose::{UNWEIGHED, odds};
use super::personality::Model;
use super::psyche::{ONESELF, State};
use super::weights::{TERMS, mix};
use super::{Candidate, Selection};
use crate::Fact;

/// What a psyche records while it is [tracing](super::Psyche::set_tracing).
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// It made a choice.
    Decision(Decision),
    /// It could not do what a plan asked. The action failed, or the function had no value.
    Refusal {
        /// The action or function, with its arguments.
        call: Fact,
        /// What was wrong with it.
        reason: String,
    },
}

/// One choice. It prints as a table of each option's terms, times their weights.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The goal or event, if the choice was among plans.
    pub goal: Option<Fact>,
    /// In the order given.
    pub options: Vec<Weighed>,
    /// A position in `options`. `None` if none was feasible.
    pub chosen: Option<usize>,
    /// Plans that applied too, but stand for none of the personality's actions.
    pub fallbacks: Vec<String>,
}

/// One option of a [`Decision`]. It prints as its action and partner.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Weighed {
    /// The personality's action.
    pub action: String,
    /// The other character in it.
    pub partner: Option<String>,
    /// The plan's name, if the choice was among plans.
    pub plan: Option<String>,
    /// The desire that it serves best, if it serves any.
    pub desire: Option<String>,
    /// Those that have a weight. An option that is not feasible has none.
    pub terms: Vec<Term>,
    /// The sum of the terms, each times its weight.
    pub value: f64,
    /// Of being selected.
    pub chance: f64,
}

/// One part of an option's value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// As in `WEIGHTS together`, or `earlier` for the value that the intention last had.
    pub name: &'static str,
    /// From 0 to 1.
    pub value: f64,
    /// Its share in the option's value.
    pub weight: f64,
}

const EARLIER: &str = "earlier";

impl State {
    #[cold]
    pub fn explain(
        &self,
        model: &Model,
        candidates: &[Candidate],
        values: &[f64],
        chosen: Option<usize>,
    ) -> Decision {
        let total: f64 = values.iter().copied().map(odds).sum();
        let option = |(position, (candidate, &value)): (usize, (&Candidate, &f64))| {
            let (action, row) = (usize::from(candidate.action), usize::from(candidate.row));
            let (desire, terms) = self.terms(model, candidate);
            let partner = self.characters[row].name.as_ref().filter(|_| row != ONESELF);
            Weighed {
                action: model.action_names.name(action).to_string(),
                partner: partner.map(ToString::to_string),
                plan: None,
                desire: desire.map(|desire| model.desire_names.name(desire).to_string()),
                terms,
                value: value.max(0.0),
                chance: match self.selection {
                    Selection::Draw if total > 0.0 => odds(value) / total,
                    _ => f64::from(chosen == Some(position)),
                },
            }
        };
        let options = candidates.iter().zip(values).enumerate().map(option).collect();
        Decision { goal: None, options, chosen, fallbacks: Vec::new() }
    }

    /// The desire that gives a candidate its value, if it serves that one, and the terms of that value.
    fn terms(&self, model: &Model, candidate: &Candidate) -> (Option<usize>, Vec<Term>) {
        let (index, row) = (usize::from(candidate.action), usize::from(candidate.row));
        let (own, partner) = (&self.characters[ONESELF], &self.characters[row]);
        let (action, sets) = (&model.actions[index], self.weights(model));
        let weights = if row == ONESELF { &sets.alone } else { &sets.together };
        let values_for = |(desire, contribution): (usize, f64)| {
            let strength = self.desires[desire];
            [
                // Identifier 2.
                mix(&sets.feasibility, &[candidate.feasibility.min(1.0), own.trust]),
                own.capabilities[index],
                own.trust,
                strength * self.importance(model)[desire] * contribution,
                contribution,
                strength,
                self.mood,
                own.emotion,
                partner.capabilities[action.part(index)],
                partner.trust,
                partner.emotion,
            ]
        };
        // Of the desires that it does not serve, only the strongest can give the highest value.
        let strongest = self.strongest_desire();
        let unserved = self.desires.iter().position(|&strength| strength == strongest);
        let motives = action.serves.iter().copied().chain(unserved.map(|desire| (desire, 0.0)));
        let sums = motives.map(|motive| (motive, mix(weights, &values_for(motive))));
        let motive = sums.min_by(|a, b| b.1.total_cmp(&a.1)).map_or((0, 0.0), |best| best.0);
        let shared = self.shared[usize::from(row != ONESELF)].earlier;
        let own_part = match partner.intentions[index].earlier {
            UNWEIGHED => mix(weights, &values_for(motive)) - self.common(model, weights),
            earlier => earlier,
        };
        let earlier = (shared + own_part).clamp(0.0, 1.0);
        let [old, new] = if shared == UNWEIGHED { [0.0, 1.0] } else { sets.intention };
        let terms = (TERMS.into_iter().zip(values_for(motive)).zip(weights))
            .map(|((name, value), weight)| Term { name, value, weight: weight * new })
            .chain([Term { name: EARLIER, value: earlier, weight: old }]);
        (
            (motive.1 > 0.0).then_some(motive.0),
            terms.filter(|term| term.weight > 0.0 && candidate.is_feasible()).collect(),
        )
    }
}

impl fmt::Display for Weighed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let partner = self.partner.as_deref().map(crate::Value::from);
        f.pad(&Fact::new(&self.action, partner).to_string())
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |option: &Weighed, name| option.terms.iter().find(|t| t.name == name).copied();
        let is_used =
            |name: &&'static str| self.options.iter().any(|one| term(one, *name).is_some());
        let names: Vec<_> = TERMS.into_iter().chain([EARLIER]).filter(is_used).collect();
        let width = |option: &Weighed| option.to_string().chars().count().min(60);
        let widest = self.options.iter().map(width).max().unwrap_or(0);
        let heading = |name: &str| name.replace("partner_", "p.");
        write!(f, "  {:widest$}  value chance", "")?;
        names.iter().try_for_each(|name| write!(f, " {:>5}", heading(name)))?;
        write!(f, "  for")?;
        for (position, option) in self.options.iter().enumerate() {
            let mark = if self.chosen == Some(position) { '>' } else { ' ' };
            write!(f, "\n{mark} {option:widest$}  {:.3} {:6.3}", option.value, option.chance)?;
            for name in &names {
                let width = heading(name).len().max(5);
                match term(option, name) {
                    Some(term) => write!(f, " {:width$.3}", term.value * term.weight)?,
                    None => write!(f, " {:>width$}", "-")?,
                }
            }
            let is_feasible = !option.terms.is_empty() || option.chance > 0.0;
            let desire = option.desire.as_deref().unwrap_or("-");
            write!(f, "  {}", if is_feasible { desire } else { "(not feasible)" })?;
        }
        let mut fallbacks = self.fallbacks.iter();
        fallbacks.try_for_each(|plan| {
            write!(f, "\n  @{plan} is not weighed: the personality has none of its actions")
        })
    }
}

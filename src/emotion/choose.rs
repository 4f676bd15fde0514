//! Gives each possible action a value, and selects one.

use std::hint::cold_path;

use rand::RngExt;

use super::learn::stake;
use super::personality::{Action, Model};
use super::psyche::{Character, ONESELF, State};
use super::weights::{Terms, at_most_one, higher};
use super::{Error, Note, Psyche, Selection};

/// An action that a psyche could take, with any partner. Get one from [`Psyche::candidate`], and
/// keep it for as many choices as you like.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    /// How far the situation allows it, from 0 to 1. At 0 or below, or NaN, it is not considered.
    pub feasibility: f64,
    pub(super) action: u16,
    /// The partner's row, or [`ONESELF`].
    pub(super) row: u16,
    stamp: u32,
}

/// The value of what has not been weighed.
pub const UNWEIGHED: f64 = -1.0;

/// One part of a value, over the choices. Each action with each partner has its own part. What all
/// of them share is kept apart, or an action would go by the mood in which it was last considered.
#[derive(Debug, Clone, Copy)]
pub struct Intention {
    /// The last choice that weighed it. If several candidates stood for it, the first counts.
    choice: u64,
    value: f64,
    /// Its value before that choice.
    pub earlier: f64,
}

impl Intention {
    pub const NEW: Self = Intention { choice: 0, value: UNWEIGHED, earlier: UNWEIGHED };
    /// A stranger's, which no choice changes.
    pub const FIXED: Self = Intention { choice: u64::MAX, ..Intention::NEW };

    /// Appendix 2's blend of the old value with the new.
    #[inline]
    fn renew(&mut self, choice: u64, value: f64, [old, new]: [f64; 2]) -> f64 {
        let blend = |earlier| {
            if earlier < 0.0 {
                cold_path();
                return value;
            }
            old * earlier + new * value
        };
        if self.choice >= choice {
            cold_path();
            return blend(self.earlier);
        }
        *self = Intention { choice, value: blend(self.value), earlier: self.value };
        self.value
    }
}

#[derive(Clone, Copy)]
struct Desires<'a> {
    strengths: &'a [f64],
    importance: &'a [f64],
    strongest: f64,
}

impl Desires<'_> {
    /// Identifier 9: the weighted terms of the desire that gives an action its highest value.
    #[inline(always)]
    fn motive(self, weights: &Terms, action: &Action) -> f64 {
        let &[_, _, _, desire, contribution, strength, ..] = weights;
        if contribution + strength == 0.0 {
            return desire * stake(self.strengths, self.importance, &action.serves);
        }
        let appeal = |&(at, by): &(usize, f64)| {
            self.strengths[at] * (desire * self.importance[at] * by + strength) + contribution * by
        };
        action.serves.iter().map(appeal).fold(strength * self.strongest, higher)
    }
}

/// Buffers that make a steady choice free of allocation.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    /// Of each candidate of the last choice, or [`UNWEIGHED`].
    pub values: Vec<f64>,
    pub candidates: Vec<Candidate>,
    /// Of each of those candidates, among the plan instances.
    pub positions: Vec<usize>,
}

impl Candidate {
    #[inline]
    pub(super) fn is_feasible(&self) -> bool {
        self.feasibility > 0.0
    }
}

impl Psyche {
    /// A fully feasible candidate, for a game that chooses without plans. It meets the partner.
    ///
    /// # Errors
    /// If there is no such action, it takes no partner, or there is no room for another character.
    pub fn candidate(&mut self, action: &str, partner: Option<&str>) -> Result<Candidate, Error> {
        let model = &*self.personality.0;
        let index = model.action_names.find(action)?;
        if partner.is_some() && model.actions[index].partner.is_none() {
            return Err(Error::NoPartner(action.into()));
        }
        let row = partner.map_or(Ok(ONESELF), |who| self.state.meet(model, who))?;
        Ok(self.state.candidate(index, row, 1.0))
    }

    /// Selects an intention, and gives its position. `None` means that none is feasible.
    ///
    /// # Errors
    /// If a candidate is another psyche's, or its partner has been forgotten.
    pub fn choose(&mut self, candidates: &[Candidate]) -> Result<Option<usize>, Error> {
        let is_own = |candidate: &Candidate| {
            let character = self.state.characters.get(usize::from(candidate.row));
            character.is_some_and(|character| character.stamp == candidate.stamp)
        };
        if !candidates.iter().all(is_own) {
            return Err(Error::ForeignCandidate);
        }
        Ok(self.decide(candidates))
    }

    pub(super) fn decide(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let (model, state, values) =
            (&*self.personality.0, &mut self.state, &mut self.scratch.values);
        let total = state.weigh(model, candidates, values);
        let chosen = state.select(values, total);
        if let Some(notes) = &mut self.notes {
            notes.push(Note::Decision(state.explain(model, candidates, values, chosen)));
        }
        chosen
    }
}

impl State {
    pub fn candidate(&self, action: usize, row: usize, feasibility: f64) -> Candidate {
        let stamp = self.characters[row].stamp;
        Candidate { feasibility, action: action as u16, row: row as u16, stamp }
    }

    /// Identifier 8. Each value is the sum of the terms in its explanation, with what candidates
    /// share worked out once. Returns the sum of their odds.
    #[inline]
    fn weigh(&mut self, model: &Model, candidates: &[Candidate], values: &mut Vec<f64>) -> f64 {
        self.choices += 1;
        let (weights, choice) = (self.weights(model), self.choices);
        let desires = Desires {
            strengths: &self.desires,
            importance: &self.importance(model)[..self.desires.len()],
            strongest: self.strongest_desire(),
        };
        let (situation, blend) = (weights.feasibility[0], weights.intention);
        let common = [self.common(model, &weights.alone), self.common(model, &weights.together)];
        let [alone, together] =
            [0, 1].map(|set| self.shared[set].renew(choice, common[set], blend));
        let (own, others) = self.characters.split_at_mut(1);
        let Character { capabilities, intentions, .. } = &mut own[ONESELF];
        let slopes = [weights.alone[0] * situation, weights.together[0] * situation];
        let [.., partner_capability, partner_trust, partner_emotion] = weights.together;
        // The last action with a partner, the partner's part in it, and what its candidates share.
        let (mut last, mut part, mut of_action, mut total) = (usize::MAX, 0, 0.0, 0.0);
        values.resize(candidates.len(), 0.0);
        for (candidate, result) in candidates.iter().zip(values) {
            if !candidate.is_feasible() {
                *result = UNWEIGHED;
                continue;
            }
            let (action, row) = (usize::from(candidate.action), usize::from(candidate.row));
            let feasibility = at_most_one(candidate.feasibility);
            let value = if row == ONESELF {
                let motive = desires.motive(&weights.alone, &model.actions[action]);
                let value =
                    weights.alone[1] * capabilities[action] + slopes[0] * feasibility + motive;
                alone + intentions[action].renew(choice, value, blend)
            } else {
                if action != last {
                    (last, part) = (action, model.actions[action].part(action));
                    of_action = weights.together[1] * capabilities[action]
                        + desires.motive(&weights.together, &model.actions[action]);
                }
                let partner = &mut others[row - 1];
                let of_partner = partner_capability * partner.capabilities[part]
                    + partner_trust * partner.trust
                    + partner_emotion * partner.emotion;
                let value = of_action + slopes[1] * feasibility + of_partner;
                together + partner.intentions[action].renew(choice, value, blend)
            };
            *result = at_most_one(value);
            total += *result * *result;
        }
        total
    }

    /// The weighted terms that are the same for every action.
    #[inline]
    pub fn common(&self, model: &Model, weights: &Terms) -> f64 {
        let (&[feasibility, _, trust, _, _, _, mood, emotion, ..], own) =
            (weights, &self.characters[ONESELF]);
        let trust = trust + feasibility * model.weights.feasibility[1];
        trust * own.trust + mood * self.mood + emotion * own.emotion
    }

    #[inline]
    pub fn strongest_desire(&self) -> f64 {
        self.desires.iter().copied().fold(0.0, higher)
    }

    /// Identifier 10, or section 7.4.4.
    #[inline]
    fn select(&mut self, values: &[f64], total: f64) -> Option<usize> {
        if self.selection == Selection::Draw && total > 0.0 {
            let (drawn, mut sum) = (self.dice.random::<f64>() * total, 0.0);
            let reaches = |&value| {
                sum += odds(value);
                drawn < sum
            };
            if let Some(position) = values.iter().position(reaches) {
                return Some(position);
            }
        }
        let keep_first_highest = |best: (Option<usize>, f64), (position, &value)| {
            if value > best.1 { (Some(position), value) } else { best }
        };
        values.iter().enumerate().fold((None, UNWEIGHED), keep_first_highest).0
    }
}

#[inline]
pub fn odds(value: f64) -> f64 {
    higher(value, 0.0).powi(2)
}

//! Gives each possible action a value, and selects one.

use rand::RngExt;

use super::personality::Model;
use super::psyche::{ONESELF, STRANGER, State, UNWEIGHED};
use super::weights::{DESIRE_TERMS, Terms, Weights, mix};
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

/// Buffers that make a steady choice free of allocation.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    /// Of each candidate of the last choice, or [`UNWEIGHED`].
    pub values: Vec<f64>,
    pub candidates: Vec<Candidate>,
    /// Of each of those candidates, among the plan instances.
    pub positions: Vec<usize>,
}

/// The desire that an action serves best, and its three terms.
#[derive(Clone, Copy)]
pub struct Motive {
    pub desire: usize,
    terms: [f64; 3],
}

impl Candidate {
    #[inline]
    pub(super) fn is_feasible(&self) -> bool {
        self.feasibility > 0.0
    }

    #[inline]
    pub(super) fn weights<'w>(&self, weights: &'w Weights) -> &'w Terms {
        if usize::from(self.row) == ONESELF { &weights.alone } else { &weights.together }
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
        state.weigh(model, candidates, values);
        let chosen = state.select(values);
        if let Some(notes) = &mut self.notes {
            notes.push(Note::Decision(state.explain(model, candidates, values, chosen)));
        }
        // Backwards, so that of several for one action and partner, the first is remembered.
        for (candidate, &value) in candidates.iter().zip(&*values).rev() {
            let row = usize::from(candidate.row);
            if value != UNWEIGHED && row != STRANGER {
                state.characters[row].intentions[usize::from(candidate.action)] = value;
            }
        }
        chosen
    }
}

impl State {
    pub fn candidate(&self, action: usize, row: usize, feasibility: f64) -> Candidate {
        let stamp = self.characters[row].stamp;
        Candidate { feasibility, action: action as u16, row: row as u16, stamp }
    }

    /// Identifier 8, and Appendix 2's blend with the intention's last value.
    fn weigh(&self, model: &Model, candidates: &[Candidate], values: &mut Vec<f64>) {
        let weights = self.weights(model);
        // One action with many partners has one motive.
        let mut last: Option<((u16, bool), Motive)> = None;
        values.clear();
        values.extend(candidates.iter().map(|candidate| {
            if !candidate.is_feasible() {
                return UNWEIGHED;
            }
            let kind = (candidate.action, usize::from(candidate.row) == ONESELF);
            let motive = match last {
                Some((same, motive)) if same == kind => motive,
                _ => last.insert((kind, self.motive(model, candidate))).1,
            };
            let value = mix(candidate.weights(weights), &self.terms(model, candidate, motive));
            self.earlier(candidate).map_or(value, |old| mix(&weights.intention, &[old, value]))
        }));
    }

    #[inline]
    pub fn earlier(&self, candidate: &Candidate) -> Option<f64> {
        let partner = &self.characters[usize::from(candidate.row)];
        Some(partner.intentions[usize::from(candidate.action)]).filter(|&old| old != UNWEIGHED)
    }

    /// Identifier 9: the desire that gives the intention its highest value.
    #[inline]
    pub fn motive(&self, model: &Model, candidate: &Candidate) -> Motive {
        let weights = &candidate.weights(self.weights(model))[DESIRE_TERMS..][..3];
        let importance = &model.roles[self.characters[ONESELF].role].importance;
        let contribution = &model.actions[usize::from(candidate.action)].contribution;
        let (mut best, mut highest) = (Motive { desire: 0, terms: [0.0; 3] }, -1.0);
        for (desire, ((&strength, importance), &contribution)) in
            self.desires.iter().zip(importance).zip(contribution).enumerate()
        {
            let terms = [strength * importance * contribution, contribution, strength];
            let value = mix(weights, &terms);
            if value > highest {
                (best, highest) = (Motive { desire, terms }, value);
            }
        }
        best
    }

    #[inline]
    pub fn terms(&self, model: &Model, candidate: &Candidate, motive: Motive) -> Terms {
        let (own, partner) =
            (&self.characters[ONESELF], &self.characters[usize::from(candidate.row)]);
        let action = usize::from(candidate.action);
        let part = model.actions[action].partner.as_ref().map_or(action, |partner| partner.part);
        let [desire, contribution, strength] = motive.terms;
        [
            // Identifier 2.
            mix(&model.weights.feasibility, &[candidate.feasibility.min(1.0), own.trust]),
            own.capabilities[action],
            own.trust,
            desire,
            contribution,
            strength,
            self.mood,
            own.emotion,
            partner.capabilities[part],
            partner.trust,
            partner.emotion,
        ]
    }

    /// Identifier 10, or section 7.4.4.
    fn select(&mut self, values: &[f64]) -> Option<usize> {
        let total = if self.selection == Selection::Draw { total_odds(values) } else { 0.0 };
        if total > 0.0 {
            let (drawn, mut sum) = (self.dice.random::<f64>() * total, 0.0);
            let reaches = |&value| {
                sum += odds(value);
                drawn < sum
            };
            if let Some(position) = values.iter().position(reaches) {
                return Some(position);
            }
        }
        let higher = |best: (Option<usize>, f64), (position, &value)| {
            if value > best.1 { (Some(position), value) } else { best }
        };
        values.iter().enumerate().fold((None, UNWEIGHED), higher).0
    }
}

#[inline]
pub fn odds(value: f64) -> f64 {
    if value > 0.0 { value * value } else { 0.0 }
}

#[inline]
pub fn total_odds(values: &[f64]) -> f64 {
    values.iter().copied().map(odds).sum()
}

//! What an action's outcome does to beliefs, trust, emotion, frustration and mood.

use smol_str::SmolStr;

use super::personality::{ByDesire, Judge, Model};
use super::psyche::{ONESELF, State};
use super::weights::{higher, mix, nudge};
use super::{Emotions, Error, Psyche};
use crate::{ActionId, Outcome};

/// Past this many the oldest is dropped, so a game that never concludes them loses no memory.
const MOST_UNDERTAKINGS: usize = 1024;

/// An action of one's own that is running.
#[derive(Debug, Clone)]
pub struct Undertaking {
    pub id: ActionId,
    pub action: usize,
    pub partner: Option<SmolStr>,
}

impl Psyche {
    /// Learns from an action that this character has seen `who` do. The outcome goes from -1, a
    /// complete failure, to 1. At 0, the action ended through nobody's doing.
    ///
    /// # Errors
    /// If there is no such action, no such outcome, or no room for another character.
    #[inline]
    pub fn witness(&mut self, who: &str, action: &str, outcome: f64) -> Result<(), Error> {
        let model = &*self.personality.0;
        let (action, outcome) = (model.action_names.find(action)?, checked(outcome)?);
        let row = self.state.meet(model, who)?;
        self.state.learn(model, &[(row, action)], outcome);
        Ok(())
    }

    /// Learns from the outcome of an action that the agent started through
    /// [`attach`](Psyche::attach), about this character and any partner. Returns what to give
    /// [`Agent::finish`](crate::Agent::finish): success if the outcome is above 0.
    ///
    /// Nothing is learnt from an action that the personality lacks, or that has ended already.
    ///
    /// # Errors
    /// If the outcome is not from -1 to 1.
    pub fn conclude(&mut self, action: ActionId, outcome: f64) -> Result<Outcome, Error> {
        let outcome = checked(outcome)?;
        if let Some(undertaking) = self.state.give_up(action) {
            self.state.conclude(&self.personality.0, &undertaking, outcome);
        }
        Ok(if outcome > 0.0 { Outcome::Success } else { Outcome::Failure })
    }
}

#[inline]
fn checked(outcome: f64) -> Result<f64, Error> {
    if (-1.0..=1.0).contains(&outcome) { Ok(outcome) } else { Err(Error::NotAnOutcome(outcome)) }
}

impl State {
    pub fn undertake(&mut self, undertaking: Undertaking) {
        if self.undertakings.len() == MOST_UNDERTAKINGS {
            self.undertakings.pop_front();
        }
        self.undertakings.push_back(undertaking);
    }

    pub fn give_up(&mut self, id: ActionId) -> Option<Undertaking> {
        self.undertakings.remove(self.undertakings.iter().rposition(|running| running.id == id)?)
    }

    pub fn conclude(&mut self, model: &Model, undertaking: &Undertaking, outcome: f64) {
        let own = (ONESELF, undertaking.action);
        let partner = undertaking.partner.as_ref().zip(model.actions[own.1].partner.as_ref());
        let other = partner.and_then(|(name, partner)| {
            let row = self.meet(model, name).inspect_err(|full| log::warn!("{full}")).ok()?;
            (row != ONESELF).then_some((row, partner.part))
        });
        match other {
            Some(other) => self.learn(model, &[own, other], outcome),
            None => self.learn(model, &[own], outcome),
        }
    }

    /// `parts` are the characters who shared in the outcome, each with its action.
    #[inline]
    fn learn(&mut self, model: &Model, parts: &[(usize, usize)], outcome: f64) {
        if outcome == 0.0 && model.judge == Judge::Outcomes {
            return;
        }
        let (mut disappointment, mut relief) = (0.0, 0.0);
        for &(row, action) in parts {
            let expected = 2.0 * self.characters[row].capabilities[action] - 1.0;
            let surprise = if outcome == 0.0 { 0.0 } else { (outcome - expected) / 2.0 };
            let felt = surprise * self.stake(model, &model.actions[action].serves);
            (disappointment, relief) = (higher(disappointment, -felt), higher(relief, felt));
            let worth = self.worth(model, row, action);
            if outcome != 0.0 {
                self.update_trust(model, row, action, outcome);
            }
            if row == ONESELF {
                self.update_frustration(model, action, outcome);
            }
            if self.emotions == Emotions::On {
                self.update_emotion(model, row, worth, [outcome, surprise]);
            }
        }
        self.feel_surprise(model, disappointment, relief);
        if self.emotions == Emotions::On {
            self.update_mood(model);
        }
    }

    /// How well this character takes things, given its emotion towards whoever did them.
    #[inline]
    fn receptiveness(&self, row: usize, outcome: f64) -> f64 {
        let (mood, emotion) = (self.mood, self.characters[row].emotion);
        match self.emotions {
            Emotions::Off => 1.0,
            _ if outcome > 0.0 => mood * emotion,
            _ => (1.0 - mood) * (1.0 - emotion),
        }
    }

    /// Identifiers 3 to 5.
    #[inline]
    fn update_trust(&mut self, model: &Model, row: usize, action: usize, outcome: f64) {
        let step = outcome * self.receptiveness(row, outcome) / model.capability_pace;
        let capability = &mut self.characters[row].capabilities[action];
        *capability = nudge(*capability, step);
        let deserved = self.deserved_trust(model, row);
        let character = &mut self.characters[row];
        character.trust = mix(&model.weights.trust, &[character.trust, deserved]);
        character.is_judged = true;
    }

    /// Identifiers 13 and 14: how much this character cares for that one doing the action.
    #[inline]
    fn worth(&self, model: &Model, row: usize, action: usize) -> f64 {
        let concern = &model.roles[self.characters[row].role].concern;
        let served = model.actions[action].serves.iter().map(|&(desire, by)| concern[desire] * by);
        mix(&model.weights.worth, &[served.sum(), mix(concern, &self.desires)])
    }

    #[inline]
    fn update_emotion(&mut self, model: &Model, row: usize, worth: f64, news: [f64; 2]) {
        let (emotion, rate) = (self.characters[row].emotion, 1.0 / model.emotion_pace);
        let emotion = match model.judge {
            Judge::Actions => mix(&[1.0 - rate, rate], &[emotion, worth]),
            Judge::Outcomes => nudge(emotion, worth * mix(&model.weights.appraisal, &news) * rate),
        };
        self.set_emotion(row, emotion);
    }

    /// Section 7.5.1.4. A bad temper makes failures count and successes not, unless the action is
    /// one that releases frustration.
    #[inline]
    fn update_frustration(&mut self, model: &Model, action: usize, outcome: f64) {
        let Some(frustration) = model.frustration else { return };
        let calm = (self.mood + self.characters[ONESELF].emotion) / 2.0;
        let release = model.actions[action].contribution(frustration);
        let effect = if outcome > 0.0 { nudge(calm, release) } else { 1.0 - calm };
        let desire = &mut self.desires[frustration];
        *desire = nudge(*desire, -outcome * effect / model.capability_pace);
    }

    /// Identifier 12.
    #[inline]
    fn update_mood(&mut self, model: &Model) {
        let own = self.characters[ONESELF].emotion;
        let target = mix(&model.weights.mood_target, &[own, self.mean_emotion().unwrap_or(own)]);
        self.mood = mix(&model.weights.mood, &[self.mood, target]);
    }

    /// Earlier disappointment and relief fade as the earlier mood does.
    #[inline]
    pub fn feel_surprise(&mut self, model: &Model, disappointment: f64, relief: f64) {
        if self.emotions != Emotions::Off {
            // Arithmetic on numbers too small to matter is very slow.
            let fade = |old: f64| if old < 1e-9 { 0.0 } else { old * model.weights.mood[0] };
            self.disappointment = fade(self.disappointment).max(disappointment) + 0.0;
            self.relief = fade(self.relief).max(relief) + 0.0;
        }
    }

    #[inline]
    pub fn stake(&self, model: &Model, serves: &ByDesire) -> f64 {
        stake(&self.desires, self.importance(model), serves)
    }

    #[inline]
    pub fn importance<'m>(&self, model: &'m Model) -> &'m [f64] {
        &model.roles[self.characters[ONESELF].role].importance
    }
}

/// Section 7.4.3: the greatest product of a desire's strength, importance and contribution.
#[inline(always)]
pub fn stake(strengths: &[f64], importance: &[f64], serves: &ByDesire) -> f64 {
    serves.iter().map(|&(desire, by)| strengths[desire] * importance[desire] * by).fold(0.0, higher)
}

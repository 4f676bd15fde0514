//! What events, and the prospect of them, do to desires and emotion.

use super::personality::Model;
use super::psyche::{ONESELF, State};
use super::weights::{mix, nudge};
use super::{Emotions, Error, Psyche, share};

impl Psyche {
    /// Takes in an event that has happened. `who` is the character that it is owed to, if any.
    ///
    /// # Errors
    /// If there is no such event, or no room for another character.
    pub fn appraise_event(&mut self, event: &str, who: Option<&str>) -> Result<(), Error> {
        let (model, state) = (&*self.personality.0, &mut self.state);
        let event = model.event_names.find(event)?;
        let row = who.map(|who| state.meet(model, who)).transpose()?;
        let (valence, chance) = (state.valence(model, event), state.prospects[event].take());
        let surprise = valence * (1.0 - chance.unwrap_or(0.0));
        state.update_desires(model, event, row);
        if chance.is_some() {
            state.feel_surprise(model, -surprise, surprise);
        }
        if state.emotions == Emotions::On {
            let step = mix(&model.weights.appraisal, &[valence, surprise]) / model.emotion_pace;
            state.attitudes[event] = nudge(state.attitudes[event], step);
            if let Some(row) = row {
                state.set_emotion(row, nudge(state.characters[row].emotion, step));
            }
            let attitude = state.attitudes[event];
            state.mood =
                nudge(state.mood, step * if step > 0.0 { attitude } else { 1.0 - attitude });
        }
        Ok(())
    }

    /// Expects an event with this chance, until it happens or is ruled out.
    ///
    /// # Errors
    /// If there is no such event, or the chance is not from 0 to 1.
    pub fn anticipate(&mut self, event: &str, chance: f64) -> Result<(), Error> {
        let event = self.personality.0.event_names.find(event)?;
        self.state.prospects[event] = Some(share(chance)?);
        Ok(())
    }

    /// Takes in that an event will not happen after all. It matters only if it was anticipated.
    ///
    /// # Errors
    /// If there is no such event.
    pub fn rule_out(&mut self, event: &str) -> Result<(), Error> {
        let (model, state) = (&*self.personality.0, &mut self.state);
        let event = model.event_names.find(event)?;
        let Some(chance) = state.prospects[event].take() else { return Ok(()) };
        let surprise = -state.valence(model, event) * chance;
        state.feel_surprise(model, -surprise, surprise);
        if state.emotions == Emotions::On {
            let step = model.weights.appraisal[1] * surprise / model.emotion_pace;
            state.mood = nudge(state.mood, step);
        }
        Ok(())
    }
}

impl State {
    /// From -1 to 1: how good an event is for this character's desires.
    fn valence(&self, model: &Model, event: usize) -> f64 {
        let event = &model.events[event];
        self.stake(model, &event.serves) - self.stake(model, &event.harms)
    }

    /// Identifiers 6 and 7.
    fn update_desires(&mut self, model: &Model, event: usize, row: Option<usize>) {
        let weights = self.weights(model);
        let emotion = row.map_or(self.attitudes[event], |row| self.characters[row].emotion);
        for &(desire, believed) in &model.events[event].wants {
            let target = mix(&weights.desire_target, &[believed, self.mood, emotion]);
            self.desires[desire] = mix(&weights.desire, &[self.desires[desire], target]);
        }
    }

    /// The greatest hope: that a running action succeeds, that a good event happens, or that a bad
    /// one does not.
    pub fn hope(&self, model: &Model) -> f64 {
        let for_actions = self.undertakings.iter().map(|running| {
            let stake = self.stake(model, &model.actions[running.action].serves);
            stake * self.characters[ONESELF].capabilities[running.action]
        });
        let for_events = self.prospects.iter().enumerate().filter_map(|(event, chance)| {
            let (chance, valence) = ((*chance)?, self.valence(model, event));
            Some(valence.abs() * if valence > 0.0 { chance } else { 1.0 - chance })
        });
        match self.emotions {
            Emotions::Off => 0.0,
            _ => for_actions.chain(for_events).fold(0.0, f64::max),
        }
    }
}

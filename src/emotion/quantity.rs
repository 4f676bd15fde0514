//! Reading and setting a psyche's values.

use std::fmt;

use super::psyche::{ONESELF, State};
use super::{Error, Psyche, share};
use crate::Value;

/// One of a psyche's values. It prints as the function that gives it in a plan: `trust(ann)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity<'a> {
    /// The overall feeling. 0.5 is neutral.
    Mood,
    /// In a character.
    Trust(&'a str),
    /// Towards a character. 0.5 is neutral.
    Emotion(&'a str),
    /// How good a character is believed to be at an action.
    Capability(&'a str, &'a str),
    /// A desire's strength.
    Desire(&'a str),
    /// The emotion about an event. 0.5 is neutral.
    Attitude(&'a str),
    /// A basic emotion: towards a character, or else overall.
    Feeling(Feeling, Option<&'a str>),
    /// For the running actions and the anticipated events.
    Hope,
    /// At recent outcomes that were worse than expected.
    Disappointment,
    /// At recent outcomes that were better than expected.
    Relief,
}

/// The four basic emotions. Each is 0 at a neutral mood.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feeling {
    /// Feeling good.
    Happiness,
    /// Feeling bad, and wanting little.
    Sadness,
    /// Feeling bad and wanting much, with little trust in oneself.
    Fear,
    /// Feeling bad and wanting much, with much trust in oneself.
    Anger,
}

/// In the enum's order, with the function for each: overall, and towards a character.
const FEELINGS: [(Feeling, [&str; 2]); 4] = [
    (Feeling::Happiness, ["happiness", "happiness_towards"]),
    (Feeling::Sadness, ["sadness", "sadness_towards"]),
    (Feeling::Fear, ["fear", "fear_towards"]),
    (Feeling::Anger, ["anger", "anger_towards"]),
];

impl<'a> Quantity<'a> {
    /// What a plan's call of this function asks for.
    pub(super) fn called(function: &str, arguments: &[&'a str]) -> Option<Self> {
        Some(match (function, arguments) {
            ("mood", []) => Quantity::Mood,
            ("trust", [who]) => Quantity::Trust(who),
            ("emotion", [who]) => Quantity::Emotion(who),
            ("capability", [who, action]) => Quantity::Capability(who, action),
            ("desire", [desire]) => Quantity::Desire(desire),
            ("attitude", [event]) => Quantity::Attitude(event),
            ("hope", []) => Quantity::Hope,
            ("disappointment", []) => Quantity::Disappointment,
            ("relief", []) => Quantity::Relief,
            (_, [] | [_]) => {
                let (feeling, _) =
                    FEELINGS.iter().find(|(_, names)| names[arguments.len()] == function)?;
                Quantity::Feeling(*feeling, arguments.first().copied())
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Quantity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (function, arguments) = match *self {
            Quantity::Mood => ("mood", [None, None]),
            Quantity::Trust(who) => ("trust", [Some(who), None]),
            Quantity::Emotion(who) => ("emotion", [Some(who), None]),
            Quantity::Capability(who, action) => ("capability", [Some(who), Some(action)]),
            Quantity::Desire(desire) => ("desire", [Some(desire), None]),
            Quantity::Attitude(event) => ("attitude", [Some(event), None]),
            Quantity::Feeling(feeling, who) => {
                (FEELINGS[feeling as usize].1[usize::from(who.is_some())], [who, None])
            }
            Quantity::Hope => ("hope", [None, None]),
            Quantity::Disappointment => ("disappointment", [None, None]),
            Quantity::Relief => ("relief", [None, None]),
        };
        Value::term(function, arguments.into_iter().flatten().map(Value::from)).fmt(f)
    }
}

impl Psyche {
    /// The overall feeling. 0.5 is neutral.
    pub fn mood(&self) -> f64 {
        self.state.mood
    }

    /// The trust in a character. A stranger has the trust that everyone starts with.
    pub fn trust(&self, who: &str) -> f64 {
        self.state.characters[self.state.row_of(who)].trust
    }

    /// The emotion towards a character. 0.5 is neutral.
    pub fn emotion(&self, who: &str) -> f64 {
        self.state.characters[self.state.row_of(who)].emotion
    }

    /// Any of its values.
    ///
    /// # Errors
    /// If the personality has no such action, desire or event.
    pub fn get(&self, quantity: Quantity<'_>) -> Result<f64, Error> {
        let (model, state) = (&*self.personality.0, &self.state);
        Ok(match quantity {
            Quantity::Mood => state.mood,
            Quantity::Trust(who) => self.trust(who),
            Quantity::Emotion(who) => self.emotion(who),
            Quantity::Capability(who, action) => {
                state.characters[state.row_of(who)].capabilities[model.action_names.find(action)?]
            }
            Quantity::Desire(desire) => state.desires[model.desire_names.find(desire)?],
            Quantity::Attitude(event) => state.attitudes[model.event_names.find(event)?],
            Quantity::Feeling(feeling, who) => {
                state.feeling(feeling, who.map_or(state.mood, |who| self.emotion(who)))
            }
            Quantity::Hope => state.hope(model),
            Quantity::Disappointment => state.disappointment,
            Quantity::Relief => state.relief,
        })
    }

    /// Sets one value and nothing else, as for a character's past or a turn in the story.
    ///
    /// # Errors
    /// If there is no such name, the value is not from 0 to 1, or it follows from others.
    pub fn set(&mut self, quantity: Quantity<'_>, value: f64) -> Result<(), Error> {
        let (model, state, value) = (&*self.personality.0, &mut self.state, share(value)?);
        match quantity {
            Quantity::Mood => state.mood = value,
            Quantity::Emotion(who) => {
                let row = state.meet(model, who)?;
                state.set_emotion(row, value);
            }
            Quantity::Trust(who) => {
                let row = state.meet(model, who)?;
                let character = &mut state.characters[row];
                (character.trust, character.is_judged) = (value, true);
            }
            Quantity::Capability(who, action) => {
                let (action, row) = (model.action_names.find(action)?, state.meet(model, who)?);
                let character = &mut state.characters[row];
                (character.capabilities[action], character.is_judged) = (value, true);
            }
            Quantity::Desire(desire) => state.desires[model.desire_names.find(desire)?] = value,
            Quantity::Attitude(event) => state.attitudes[model.event_names.find(event)?] = value,
            _ => return Err(Error::Derived(quantity.to_string())),
        }
        Ok(())
    }

    /// Every value, but for the feelings towards single characters. It has itself first among the
    /// characters.
    pub fn readings(&self) -> impl Iterator<Item = (Quantity<'_>, f64)> {
        let model = &*self.personality.0;
        let names = || self.state.characters.iter().filter_map(|one| one.name.as_deref());
        let capabilities =
            |who| model.action_names.iter().map(move |action| Quantity::Capability(who, action));
        ([Quantity::Mood].into_iter())
            .chain(FEELINGS.map(|(feeling, _)| Quantity::Feeling(feeling, None)))
            .chain([Quantity::Hope, Quantity::Disappointment, Quantity::Relief])
            .chain(names().map(Quantity::Trust))
            .chain(names().map(Quantity::Emotion))
            .chain(model.desire_names.iter().map(Quantity::Desire))
            .chain(model.event_names.iter().map(Quantity::Attitude))
            .chain(names().flat_map(capabilities))
            .filter_map(|quantity| Some((quantity, self.get(quantity).ok()?)))
    }
}

impl State {
    fn feeling(&self, feeling: Feeling, valence: f64) -> f64 {
        let distress = (1.0 - 2.0 * valence).max(0.0);
        let care = self.strongest_desire();
        let confidence = self.characters[ONESELF].trust;
        match feeling {
            Feeling::Happiness => (2.0 * valence - 1.0).max(0.0),
            Feeling::Sadness => distress * (1.0 - care),
            Feeling::Fear => distress * care * (1.0 - confidence),
            Feeling::Anger => distress * care * confidence,
        }
    }
}

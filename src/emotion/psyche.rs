//! One character's state, and the characters that it knows.

use std::collections::VecDeque;

use foldhash::HashMap;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use smol_str::SmolStr;

use super::choose::{Intention, Scratch};
use super::learn::Undertaking;
use super::personality::Model;
use super::weights::{Weights, mix};
use super::{Emotions, Error, Note, Personality, Selection, share};

pub const MOST_CHARACTERS: usize = 4096;
/// Rows of [`State::characters`]. The stranger stands for everyone who has not been met.
pub const ONESELF: usize = 0;
pub const STRANGER: usize = 1;
/// [`MOST_CHARACTERS`] of these fit in an `i64`.
const UNIT: f64 = (1_u64 << 50) as f64;

/// What one character believes of itself and others, what it wants, and how it feels.
///
/// Characters go by name, and `self` is always this one. Every value is from 0 to 1.
#[derive(Debug, Clone)]
pub struct Psyche {
    pub(super) personality: Personality,
    pub(super) state: State,
    pub(super) scratch: Scratch,
    /// `None` unless it is tracing.
    pub(super) notes: Option<Vec<Note>>,
}

#[derive(Debug, Clone)]
pub struct State {
    pub selection: Selection,
    pub emotions: Emotions,
    pub dice: SplitMix64,
    /// How many it has made.
    pub choices: u64,
    /// What the intentions without a partner share, and those with one.
    pub shared: [Intention; 2],
    pub mood: f64,
    pub disappointment: f64,
    pub relief: f64,
    pub desires: Vec<f64>,
    /// The emotion about each event.
    pub attitudes: Vec<f64>,
    /// The chance of each event that is anticipated.
    pub prospects: Vec<Option<f64>>,
    pub undertakings: VecDeque<Undertaking>,
    pub characters: Vec<Character>,
    /// The other characters' rows.
    pub others: HashMap<SmolStr, usize>,
    free_rows: Vec<usize>,
    /// Of the emotions towards the others, in [`UNIT`]s. Whole numbers do not drift.
    emotion_sum: i64,
}

#[derive(Debug, Clone, Default)]
pub struct Character {
    /// `None` for the stranger, and in a free row.
    pub name: Option<SmolStr>,
    /// Tells this row from any other, in any psyche.
    pub stamp: u32,
    pub role: usize,
    pub trust: f64,
    /// Changed only through [`State::set_emotion`].
    pub emotion: f64,
    pub capabilities: Box<[f64]>,
    /// For each action with this partner; in one's own row, with none.
    pub intentions: Box<[Intention]>,
    pub is_judged: bool,
}

impl Psyche {
    /// A character in the personality's first role, who knows nobody else yet.
    pub fn new(personality: &Personality, name: &str) -> Self {
        let model = &*personality.0;
        let mut state = State {
            selection: model.selection,
            emotions: Emotions::On,
            dice: SplitMix64::seed_from_u64(stir(0, name)),
            choices: 0,
            shared: [Intention::NEW; 2],
            mood: model.first_mood,
            disappointment: 0.0,
            relief: 0.0,
            desires: model.roles[0].first_desires.clone(),
            attitudes: vec![model.first_attitude; model.events.len()],
            prospects: vec![None; model.events.len()],
            undertakings: VecDeque::new(),
            characters: Vec::with_capacity(2),
            others: HashMap::default(),
            free_rows: Vec::new(),
            emotion_sum: 0,
        };
        let stamp = model.action_names.iter().fold(stir(1, name), stir) as u32;
        for (row, name, intention) in
            [(ONESELF, Some(name.into()), Intention::NEW), (STRANGER, None, Intention::FIXED)]
        {
            let intentions = vec![intention; model.actions.len()].into();
            let emotion = model.first_emotion;
            state.characters.push(Character {
                name,
                stamp,
                emotion,
                intentions,
                capabilities: model.roles[0].first_capabilities[..].into(),
                ..Character::default()
            });
            state.cast(model, row, 0);
        }
        state.set_emotions(model, model.emotions);
        Psyche { personality: personality.clone(), state, scratch: Scratch::default(), notes: None }
    }

    /// The character's own name.
    pub fn name(&self) -> &str {
        self.state.characters[ONESELF].name.as_deref().unwrap_or_default()
    }

    /// Seeds its draws. Characters of different names draw differently from the same seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.state.dice = SplitMix64::seed_from_u64(stir(seed, self.name()));
    }

    /// Overrides the personality's `SELECT`.
    pub fn set_selection(&mut self, selection: Selection) {
        self.state.selection = selection;
    }

    /// Overrides the personality's `EMOTIONS`. [`Emotions::On`] goes on from the present values.
    ///
    /// # Errors
    /// If they are to be held at a value that is not from 0 to 1.
    pub fn set_emotions(&mut self, emotions: Emotions) -> Result<(), Error> {
        if let Emotions::Held(value) = emotions {
            share(value)?;
        }
        self.state.set_emotions(&self.personality.0, emotions);
        Ok(())
    }

    /// Gives a character a role. Each value that has already been learnt is kept, and the others
    /// start from that role's.
    ///
    /// # Errors
    /// If there is no such role, or no room for another character.
    pub fn assign_role(&mut self, who: &str, role: &str) -> Result<(), Error> {
        let model = &*self.personality.0;
        let role = model.role_names.find(role)?;
        let row = self.state.meet(model, who)?;
        self.state.cast(model, row, role);
        Ok(())
    }

    /// Makes another character a stranger again, and says whether it was known.
    pub fn forget(&mut self, who: &str) -> bool {
        let state = &mut self.state;
        let Some(row) = state.others.remove(who) else { return false };
        state.set_emotion(row, 0.0);
        let stamp = !state.characters[row].stamp;
        state.characters[row] = Character { stamp, ..Character::default() };
        state.free_rows.push(row);
        true
    }

    /// Turns on or off the notes for [`take_notes`](Psyche::take_notes). Choices stay the same.
    pub fn set_tracing(&mut self, on: bool) {
        self.notes = on.then(|| self.notes.take().unwrap_or_default());
    }

    /// Each decision and refusal since the last call, in order, if tracing is on.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

impl State {
    #[inline]
    pub fn weights<'m>(&self, model: &'m Model) -> &'m Weights {
        match self.emotions {
            Emotions::Off => &model.weights_without_emotion,
            _ => &model.weights,
        }
    }

    /// [`STRANGER`] for one who has not been met.
    #[inline]
    pub fn row_of(&self, who: &str) -> usize {
        let is_oneself = || who == "self" || self.characters[ONESELF].name.as_deref() == Some(who);
        match self.others.get(who) {
            Some(&row) => row,
            None if is_oneself() => ONESELF,
            None => STRANGER,
        }
    }

    #[inline]
    pub fn meet(&mut self, model: &Model, who: &str) -> Result<usize, Error> {
        match self.row_of(who) {
            STRANGER => self.add(model, who),
            row => Ok(row),
        }
    }

    #[cold]
    fn add(&mut self, model: &Model, who: &str) -> Result<usize, Error> {
        if self.others.len() == MOST_CHARACTERS {
            return Err(Error::TooManyCharacters);
        }
        let character = Character {
            name: Some(who.into()),
            stamp: stir(self.characters[ONESELF].stamp.into(), who) as u32,
            intentions: vec![Intention::NEW; model.actions.len()].into(),
            emotion: 0.0,
            ..self.characters[STRANGER].clone()
        };
        let row = self.free_rows.pop().unwrap_or(self.characters.len());
        match self.characters.get_mut(row) {
            Some(free) => *free = character,
            None => self.characters.push(character),
        }
        self.others.insert(who.into(), row);
        self.set_emotion(row, self.characters[STRANGER].emotion);
        Ok(row)
    }

    fn cast(&mut self, model: &Model, row: usize, role: usize) {
        let character = &mut self.characters[row];
        let [old, new] =
            [std::mem::replace(&mut character.role, role), role].map(|at| &model.roles[at]);
        replace_unchanged(
            &mut character.capabilities,
            &old.first_capabilities,
            &new.first_capabilities,
        );
        if !character.is_judged {
            self.characters[row].trust = self.deserved_trust(model, row);
        }
        if row == ONESELF {
            replace_unchanged(&mut self.desires, &old.first_desires, &new.first_desires);
        }
    }

    /// Identifier 4.
    #[inline]
    pub fn deserved_trust(&self, model: &Model, row: usize) -> f64 {
        let character = &self.characters[row];
        let role = &model.roles[character.role];
        mix(if row == ONESELF { &role.self_trust } else { &role.trust }, &character.capabilities)
    }

    #[inline]
    pub fn set_emotion(&mut self, row: usize, value: f64) {
        let old = std::mem::replace(&mut self.characters[row].emotion, value);
        if row > STRANGER {
            self.emotion_sum += (value * UNIT) as i64 - (old * UNIT) as i64;
        }
    }

    /// Towards the other characters, if it knows any.
    #[inline]
    pub fn mean_emotion(&self) -> Option<f64> {
        (!self.others.is_empty())
            .then(|| self.emotion_sum as f64 / (UNIT * self.others.len() as f64))
    }

    fn set_emotions(&mut self, model: &Model, emotions: Emotions) {
        if std::mem::replace(&mut self.emotions, emotions) != emotions {
            // Earlier values may have been weighed otherwise.
            self.shared = [Intention::NEW; 2];
            let known = self.characters.iter_mut().filter(|one| one.name.is_some());
            known.for_each(|one| one.intentions.fill(Intention::NEW));
        }
        self.characters[STRANGER].emotion = model.first_emotion;
        let value = match emotions {
            Emotions::On => return,
            Emotions::Off => 0.5,
            Emotions::Held(value) => value,
        };
        (self.mood, self.disappointment, self.relief) = (value, 0.0, 0.0);
        self.attitudes.fill(value);
        for row in 0..self.characters.len() {
            if row == STRANGER || self.characters[row].name.is_some() {
                self.set_emotion(row, value);
            }
        }
    }
}

fn replace_unchanged(values: &mut [f64], old: &[f64], new: &[f64]) {
    for ((value, _), &new) in
        values.iter_mut().zip(old).zip(new).filter(|((value, old), _)| *value == *old)
    {
        *value = new;
    }
}

/// A hash that is the same on every machine, so that runs repeat.
fn stir(seed: u64, text: &str) -> u64 {
    let step = |seed: u64| SplitMix64::seed_from_u64(seed).next_u64();
    text.bytes().fold(step(seed), |hash, byte| step(hash ^ u64::from(byte)))
}

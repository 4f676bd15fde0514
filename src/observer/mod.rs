//! Explains and predicts other characters from the plans that drive them.
//!
//! Tell an [`Observer`] the actions that you see, and read its [`Report`] or
//! [`publish`](Observer::publish) it as beliefs. The repository's `docs/observer.md` is the manual.
//!
//! ```
//! use mentalis::Library;
//! use mentalis::observer::Observer;
//!
//! let plans = "@Steal \n SG_Have $Item \n Lies $Item $Place \n => \n \
//!              EXECUTE Walk $Place \n EXECUTE Steal $Item";
//! let mut observer = Observer::new(&Library::compile("thief.plan", plans, &["Walk", "Steal"])?);
//! observer.know("Lies ring cabinet")?;
//! observer.saw("gent", "Walk cabinet")?;
//! let best = &observer.report("gent").explanations[0];
//! assert_eq!(best.goal.to_string(), "SG_Have ring");
//! assert_eq!(best.next[0].fact.to_string(), "Steal ring");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automaton;
mod character;
mod courses;
mod explain;
mod guess;
mod odds;
mod outlook;
mod publish;
mod rank;
mod report;
mod spelling;
mod stage;
mod story;
mod tally;
mod track;
mod view;

use std::borrow::Cow;
use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::handle::{AsFact, Form};
use crate::store::Values;
use crate::{Error, Fact, Library};
use automaton::Automaton;
use character::Character;
use guess::Truth;
pub use rank::{Attitude, Conformance, Obedience};
pub use report::{Belief, Course, Explanation, Guess, Report, RoleGuess, Sighting, Subplan};
pub use stage::NotInStory;
use stage::Stage;
pub use story::{Role, Scene, Story};
use track::Merger;

/// The word that stands for an argument which the observer cannot tell.
pub const UNKNOWN: &str = "$_";

/// What an [`Observer`] assumes, and how much it keeps.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The most hypotheses kept for one character in one role. It also bounds the work of a call.
    pub hypotheses: usize,
    /// Assumes, as Sindlar et al. do, that characters follow one plan at a time from its start.
    /// Only the plans that account for the longest run of actions are reported then.
    pub orderly: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { hypotheses: 4096, orderly: false }
    }
}

impl Settings {
    /// The plan frames that one search may make. Any library can be gone through a few times.
    fn budget(&self, steps: usize) -> usize {
        self.hypotheses.saturating_mul(32).saturating_add(32 * steps + 1024)
    }
}

/// Watches any number of characters, each known by a name of the host's choosing.
#[derive(Clone)]
pub struct Observer {
    settings: Settings,
    automata: Vec<Automaton>,
    characters: BTreeMap<SmolStr, Character>,
    merger: Merger,
    stage: Option<Stage>,
}

impl Observer {
    /// An observer of characters that follow these plans. It knows the library's level facts.
    pub fn new(library: &Library) -> Self {
        Observer::of_automata(vec![Automaton::new(library)])
    }

    fn of_automata(automata: Vec<Automaton>) -> Self {
        Observer {
            settings: Settings::default(),
            automata,
            stage: None,
            characters: BTreeMap::new(),
            merger: Merger::default(),
        }
    }

    /// The same observer with other settings.
    #[must_use]
    pub fn with_settings(self, settings: Settings) -> Self {
        Observer { settings, ..self }
    }

    /// A character was seen to start an action.
    ///
    /// # Errors
    /// If the action cannot be read as a fact. One that no plan explains is no error.
    pub fn saw(&mut self, who: &str, action: impl AsFact) -> Result<Sighting, Error> {
        let action = self.read(&action)?;
        self.tidy(who);
        let sighting = self.with(who, |character, watch| character.saw(&action, watch))?;
        self.cue_by_action(who, &action);
        Ok(sighting)
    }

    /// The character may have done any number of actions unseen, since its last one or before its
    /// first. Saying so again changes nothing.
    pub fn missed(&mut self, who: &str) {
        self.with(who, |character, _| character.note_gap());
    }

    /// What the character is up to, and what it will do. It is worked out once for each change.
    pub fn report(&mut self, who: &str) -> &Report {
        self.tidy(who);
        self.with(who, |character, watch| character.make_report(watch));
        self.characters[who].report()
    }

    /// The report that there would be after these actions. The observer stays as it is.
    ///
    /// # Errors
    /// As for [`saw`](Observer::saw).
    pub fn suppose(
        &mut self,
        who: &str,
        actions: impl IntoIterator<Item = impl AsFact>,
    ) -> Result<Report, Error> {
        let read = |action| self.read(&action).map(Cow::into_owned);
        let actions = actions.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        self.tidy(who);
        self.with(who, |character, watch| {
            let mut imagined = character.clone();
            actions.iter().try_for_each(|action| imagined.saw(action, watch).map(drop))?;
            imagined.make_report(watch);
            Ok(imagined.report().clone())
        })
    }

    /// The characters that it watches, in the order of their names.
    pub fn characters(&self) -> impl Iterator<Item = &str> {
        self.characters.keys().map(SmolStr::as_str)
    }

    /// Drops all that it has on a character.
    pub fn dismiss(&mut self, who: &str) {
        self.characters.remove(who);
    }

    /// A fact holds now, and characters are taken to believe it.
    ///
    /// # Errors
    /// If it cannot be read as a fact.
    pub fn know(&mut self, fact: impl AsFact) -> Result<(), Error> {
        self.learn(None, &fact, Truth::Holds)
    }

    /// A fact does not hold now.
    ///
    /// # Errors
    /// As for [`know`](Observer::know).
    pub fn know_not(&mut self, fact: impl AsFact) -> Result<(), Error> {
        self.learn(None, &fact, Truth::Fails)
    }

    /// The observer no longer knows whether a fact holds.
    ///
    /// # Errors
    /// As for [`know`](Observer::know).
    pub fn forget(&mut self, fact: impl AsFact) -> Result<(), Error> {
        self.learn(None, &fact, Truth::Unknown)
    }

    /// It knows every fact of this name, now and from now on, so any other is false.
    pub fn know_all(&mut self, name: &str) {
        self.automata_of(None).for_each(|automaton| automaton.know_all(name));
    }

    /// A fact holds for one character only, such as where it stands. With `None`, the observer no
    /// longer knows.
    ///
    /// # Errors
    /// As for [`know`](Observer::know).
    pub fn know_of(
        &mut self,
        who: &str,
        fact: impl AsFact,
        holds: Option<bool>,
    ) -> Result<(), Error> {
        self.learn(Some(who), &fact, holds.map_or(Truth::Unknown, Truth::from))
    }

    fn learn(&mut self, who: Option<&str>, fact: &impl AsFact, truth: Truth) -> Result<(), Error> {
        let fact = self.read(fact)?;
        self.automata_of(who).try_for_each(|automaton| automaton.know(&fact, truth))?;
        if who.is_none() {
            self.cue_by_fact(&fact, truth);
        }
        Ok(())
    }

    /// The automata that knowledge of one character, or of the world, goes to.
    fn automata_of(&mut self, who: Option<&str>) -> impl Iterator<Item = &mut Automaton> {
        if let Some(who) = who {
            self.with(who, |_, _| ());
            let character = self.characters.get_mut(who).filter(|it| it.automata.is_empty());
            if let Some(character) = character {
                character.automata = self.automata.clone();
            }
        }
        let concerned =
            self.characters.iter_mut().filter(move |(name, _)| who.is_none_or(|who| who == *name));
        let own = concerned.flat_map(|(_, character)| &mut character.automata);
        self.automata.iter_mut().filter(move |_| who.is_none()).chain(own)
    }

    fn read<'a>(&self, fact: &'a impl AsFact) -> Result<Cow<'a, Fact>, Error> {
        Ok(match fact.form() {
            Form::Text(text) => Cow::Owned(text.parse()?),
            Form::Parts(fact) => Cow::Borrowed(fact),
            Form::Handle(handle) => {
                let mut programs = self.automata.iter().map(Automaton::program);
                let program = programs.find(|it| it.identity == handle.library);
                let program = program.ok_or(Error::ForeignHandle)?;
                let mut symbols = &program.symbols;
                let (relation, row) = handle.fact.clone().into_row(&mut symbols)?;
                Cow::Owned(program.export(relation, &row, Values { symbols, heap: &None }))
            }
        })
    }

    /// Works on a character, who is watched from now on.
    fn with<T>(&mut self, who: &str, work: impl FnOnce(&mut Character, &mut Watch<'_>) -> T) -> T {
        let Observer { settings, automata, characters, merger, stage } = self;
        let stage = stage.as_ref();
        let character = match characters.get_mut(who) {
            Some(known) => known,
            None => characters.entry(who.into()).or_insert_with(|| Character::new(automata, stage)),
        };
        let mut own = std::mem::take(&mut character.automata);
        let automata = if own.is_empty() { automata } else { &mut own };
        let result = work(character, &mut Watch { settings, automata, merger, stage });
        character.automata = own;
        result
    }

    /// Keeps the memory of the automata that this character uses in step with what is in use.
    fn tidy(&mut self, who: &str) {
        if let Some(character) = self.characters.get_mut(who).filter(|it| !it.automata.is_empty()) {
            let mut own = std::mem::take(&mut character.automata);
            for (at, automaton) in own.iter_mut().enumerate() {
                automaton.tidy(character.states_in(at));
            }
            character.automata = own;
            return;
        }
        for (at, automaton) in self.automata.iter_mut().enumerate() {
            let users = self.characters.values_mut().filter(|it| it.automata.is_empty());
            automaton.tidy(users.flat_map(|character| character.states_in(at)));
        }
    }
}

/// What one character is watched with.
struct Watch<'a> {
    settings: &'a Settings,
    automata: &'a mut [Automaton],
    merger: &'a mut Merger,
    stage: Option<&'a Stage>,
}

impl std::fmt::Debug for Observer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Observer")
            .field("characters", &self.characters.keys())
            .finish_non_exhaustive()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/observer.md")]
struct Manual;

//! A personality file, loaded.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Error;
use super::weights::Weights;
use crate::Diagnostics;
use crate::document::Document;
use crate::source::Sources;
use crate::syntax::tree::Name;

/// Actions, desires, events, roles and weights. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Personality(pub(super) Arc<Model>);

/// How an intention is selected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    /// The one of the highest value, or the first of equals.
    Highest,
    /// At random, each with a chance in proportion to the square of its value.
    Draw,
}

/// Whether mood and emotions take part, and whether they change.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Emotions {
    /// They follow what happens.
    On,
    /// They are all 0.5, and no formula uses them. Trust and desires still change.
    Off,
    /// They are all this value, whatever happens.
    Held(f64),
}

/// What the emotion towards a character follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judge {
    Outcomes,
    Actions,
}

/// The declared names of one kind, each with its index.
pub struct Names {
    pub kind: &'static str,
    pub declared: Vec<Name>,
    pub index: HashMap<SmolStr, usize>,
}

impl Names {
    pub fn new(kind: &'static str) -> Self {
        Names { kind, declared: Vec::new(), index: HashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.declared.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.declared.iter().map(|name| name.text.as_str())
    }

    pub fn name(&self, index: usize) -> &SmolStr {
        &self.declared[index].text
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    #[inline]
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.get(name).ok_or_else(|| Error::Unknown { kind: self.kind, name: name.into() })
    }
}

/// Some desires, each with a number. For all others, it is 0.
pub type ByDesire = Vec<(usize, f64)>;

pub struct Action {
    pub serves: ByDesire,
    pub partner: Option<Partner>,
}

impl Action {
    /// The action that a partner does, or else `otherwise`.
    #[inline]
    pub fn part(&self, otherwise: usize) -> usize {
        self.partner.as_ref().map_or(otherwise, |partner| partner.part)
    }

    pub fn contribution(&self, desire: usize) -> f64 {
        self.serves.iter().find(|served| served.0 == desire).map_or(0.0, |served| served.1)
    }
}

pub struct Partner {
    pub variable: SmolStr,
    pub position: usize,
    /// The action that the partner does.
    pub part: usize,
}

pub struct Event {
    pub serves: ByDesire,
    pub harms: ByDesire,
    /// Desires, and the strengths that they move towards.
    pub wants: Vec<(usize, f64)>,
}

pub struct Role {
    /// Of each desire.
    pub importance: Vec<f64>,
    /// The same, scaled to a sum of one.
    pub concern: Vec<f64>,
    pub first_desires: Vec<f64>,
    pub first_capabilities: Vec<f64>,
    /// The weight of each capability in the trust in another, and in oneself.
    pub trust: Vec<f64>,
    pub self_trust: Vec<f64>,
}

pub struct Model {
    pub sources: Arc<Sources>,
    pub warnings: Diagnostics,
    pub goals: Names,
    pub desire_names: Names,
    pub action_names: Names,
    pub event_names: Names,
    pub role_names: Names,
    pub actions: Vec<Action>,
    pub events: Vec<Event>,
    /// At least one.
    pub roles: Vec<Role>,
    pub frustration: Option<usize>,
    pub selection: Selection,
    pub judge: Judge,
    pub emotions: Emotions,
    pub first_mood: f64,
    pub first_emotion: f64,
    pub first_attitude: f64,
    pub capability_pace: f64,
    pub emotion_pace: f64,
    pub weights: Weights,
    pub weights_without_emotion: Weights,
}

impl Personality {
    /// Reads a personality from text. `name` is what messages call it.
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostics> {
        Personality::read(Document::given(name, text))
    }

    /// Reads a personality file.
    ///
    /// # Errors
    /// As for [`parse`](Personality::parse), or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Personality::read(Document::on_disk(path.as_ref()))
    }

    pub(crate) fn read(document: Document<'_>) -> Result<Self, Diagnostics> {
        let (model, warnings) = document.load(super::compile::compile)?;
        Ok(Personality(Arc::new(Model { warnings, ..model })))
    }

    /// What was found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }
}

impl fmt::Debug for Personality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let actions: Vec<_> = self.0.action_names.iter().collect();
        f.debug_struct("Personality").field("actions", &actions).finish_non_exhaustive()
    }
}

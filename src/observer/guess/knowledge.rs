//! What the observer knows of the facts that one library tests.

use foldhash::HashSet;

use crate::library::Shared;
use crate::program::Op;
use crate::store::{Beliefs, Key, RelationId, Row, Val};

/// Counts changes to knowledge.
pub type Stamp = u64;

/// The stamp of a path that goes against no knowledge.
pub const BEYOND_DOUBT: Stamp = Stamp::MAX;
/// The stamp of facts that the character may change unseen, at any time.
pub const UNSETTLED: Stamp = Stamp::MAX - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Holds,
    Fails,
    Unknown,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Truth::Holds } else { Truth::Fails }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct About {
    is_told: bool,
    /// Any fact that is not known is false.
    is_complete: bool,
    /// The character's own plans add or remove such facts.
    is_written: bool,
    changed: Stamp,
}

#[derive(Debug, Clone)]
pub struct Knowledge {
    pub facts: Beliefs,
    denied: HashSet<(RelationId, Row)>,
    about: Vec<About>,
    pub now: Stamp,
}

impl Knowledge {
    /// Starts with the level, and with `INITIALLY` facts as a hint, since a host may remove them.
    pub fn new(library: &Shared) -> Self {
        let program = &library.program;
        let in_level = |relation: &crate::program::Relation| About {
            is_told: library.level.has(&relation.shape),
            ..About::default()
        };
        let mut about: Vec<_> = program.relations.iter().map(in_level).collect();
        for step in &program.steps {
            let (Op::Effect(effect) | Op::ForEach(_, effect)) = &step.op else { continue };
            if let Some(id) = effect.written() {
                about[id as usize].is_written = true;
            }
        }
        let mut knowledge =
            Knowledge { facts: Beliefs::default(), denied: HashSet::default(), about, now: 0 };
        for (relation, row) in &program.first_facts {
            if !knowledge.about[*relation as usize].is_written {
                knowledge.set(library, *relation, row, Truth::Holds);
                knowledge.about[*relation as usize].changed = UNSETTLED;
            }
        }
        knowledge
    }

    pub fn set(&mut self, library: &Shared, id: RelationId, row: &[Val], truth: Truth) {
        let (relation, level) = (library.program.relation(id), &library.level);
        let (shape, searched) = (&relation.shape, &relation.searched[..]);
        let entry = (id, Row::from_slice(row));
        let mut is_news = match truth {
            Truth::Fails => self.denied.insert(entry),
            _ => self.denied.remove(&entry),
        };
        if truth != Truth::Holds {
            is_news |= self.facts.remove(level, shape, row, searched);
        } else if !self.facts.contains(level, shape, row) {
            let same_keys = |keys| self.facts.rows(level, shape, Key::prefix(&row[..keys])).next();
            if let Some(old) = relation.keys.and_then(same_keys).map(Row::from_slice) {
                self.facts.remove(level, shape, &old, searched);
            }
            self.facts.insert(shape, row, searched);
            is_news = true;
        }
        // Where all else is false, there is no need to remember this one.
        if self.is_complete(id) && truth == Truth::Fails {
            self.denied.remove(&(id, Row::from_slice(row)));
        }
        if is_news {
            self.note_change(id);
        }
    }

    pub fn complete(&mut self, id: RelationId) {
        if !std::mem::replace(&mut self.about[id as usize].is_complete, true) {
            self.note_change(id);
        }
    }

    fn note_change(&mut self, id: RelationId) {
        self.now += 1;
        let about = &mut self.about[id as usize];
        (about.is_told, about.changed) = (true, self.now);
    }

    /// When such facts last changed, if anything is known of them.
    pub fn changed(&self, id: RelationId) -> Option<Stamp> {
        let about = self.about[id as usize];
        about.is_told.then_some(if about.is_written { UNSETTLED } else { about.changed })
    }

    pub fn last_news(&self, id: RelationId) -> Stamp {
        self.about[id as usize].changed
    }

    pub fn is_complete(&self, id: RelationId) -> bool {
        self.about[id as usize].is_complete
    }

    pub fn is_denied(&self, id: RelationId, row: &[Val]) -> bool {
        self.denied.contains(&(id, Row::from_slice(row)))
    }

    pub fn denied_rows(&self) -> impl Iterator<Item = &[Val]> {
        self.denied.iter().map(|(_, row)| &row[..])
    }
}

//! What an intention has itself added and removed, which is newer than what the observer knows.

use super::{Knowledge, Stamp, Term};
use crate::program::Relation;
use crate::store::{Key, RelationId, Row, Val};

/// Changes that one state remembers. Each more would multiply the states.
const REMEMBERED: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Change {
    /// The facts with these values in these columns went, and perhaps one took their place.
    Replaced { columns: u32, values: Row, by: Option<Row> },
    /// Any of the relation's facts may have come or gone.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Write {
    relation: RelationId,
    /// Any later news of the relation outdates it.
    after: Stamp,
    change: Change,
}

fn known(terms: &[Term]) -> Option<Row> {
    terms.iter().map(Term::known).collect()
}

impl Write {
    pub fn unknown(relation: RelationId, knowledge: &Knowledge) -> Self {
        Write { relation, after: knowledge.last_news(relation), change: Change::Unknown }
    }

    pub fn adding(self, relation: &Relation, args: &[Term]) -> Self {
        let change = known(args).map_or(Change::Unknown, |row| {
            let Key { columns, values } = Key::prefix(&row[..relation.keys.unwrap_or(row.len())]);
            Change::Replaced { columns, values: values.into(), by: Some(row.clone()) }
        });
        Write { change, ..self }
    }

    pub fn removing(self, columns: u32, key: &[Term]) -> Self {
        let removal = |values| Change::Replaced { columns, values, by: None };
        Write { change: known(key).map_or(Change::Unknown, removal), ..self }
    }

    /// Whether an earlier one can no longer matter.
    fn hides(&self, earlier: &Write) -> bool {
        self.relation == earlier.relation
            && match (&self.change, &earlier.change) {
                (Change::Unknown, _) => true,
                (
                    Change::Replaced { columns, values, .. },
                    Change::Replaced { columns: own, values: key, .. },
                ) => covers(Key { columns: *columns, values }, Key { columns: *own, values: key }),
                _ => false,
            }
    }
}

/// Whether every row that `narrow` matches is matched by `wide`.
fn covers(wide: Key<'_>, narrow: Key<'_>) -> bool {
    wide.columns & !narrow.columns == 0
        && narrow.narrowed(wide.columns).eq(wide.values.iter().copied())
}

/// Oldest first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Writes(Vec<Write>);

impl Writes {
    pub fn push(&mut self, write: Write) {
        self.0.retain(|earlier| !write.hides(earlier));
        self.0.push(write);
        if self.0.len() > REMEMBERED {
            // Forgetting one of a series would bring back a fact that the series has used up.
            let oldest = self.0.remove(0);
            if let Some(next) = self.0.iter_mut().find(|it| it.relation == oldest.relation) {
                next.change = Change::Unknown;
            }
        }
    }

    pub fn drop_outdated(&mut self, knowledge: &Knowledge) {
        self.0.retain(|write| write.after == knowledge.last_news(write.relation));
    }

    pub fn touch(&self, relation: RelationId) -> bool {
        self.0.iter().any(|write| write.relation == relation)
    }

    /// Brings up to date the rows that match a key, and whether there can be no other.
    pub fn apply(&self, relation: &Relation, key: Key<'_>, (rows, is_all): &mut (Vec<Val>, bool)) {
        for write in self.0.iter().filter(|write| write.relation == relation.shape.id) {
            let Change::Replaced { columns, values, by } = &write.change else {
                (*rows, *is_all) = (Vec::new(), false);
                continue;
            };
            let gone = Key { columns: *columns, values };
            let kept = rows.chunks(relation.shape.width as usize).filter(|row| !gone.matches(row));
            *rows = kept
                .chain(by.as_deref().filter(|row| key.matches(row)))
                .flatten()
                .copied()
                .collect();
            *is_all |= covers(gone, key);
        }
    }

    pub fn each_known(&self, visit: &mut impl FnMut(Val)) {
        for write in &self.0 {
            if let Change::Replaced { values, by, .. } = &write.change {
                values.iter().chain(by.iter().flatten()).copied().for_each(&mut *visit);
            }
        }
    }
}

//! One agent's facts, seen together with the level's.

use std::ops::ControlFlow;

use hashbrown::HashTable;

use super::heap::Marks;
use super::pocket::{self, Pocket, Tag};
use super::table::{Key, Table};
use super::val::{Val, hash_vals};

pub type RelationId = u32;

/// What the store needs to know of a relation: all facts of one name and number of arguments.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub id: RelationId,
    /// The number of arguments, but at least one.
    pub width: u32,
    tag: Tag,
    summary_bit: u64,
}

/// The summary bit of every relation with several columns.
const WIDE: u64 = 1 << 63;

impl Shape {
    pub fn new(id: RelationId, arity: usize) -> Self {
        let summary_bit = if arity > 1 { WIDE } else { 1 << (id % 63) };
        Shape { id, width: arity.max(1) as u32, tag: Tag::of(id), summary_bit }
    }
}

/// Facts that many agents share, by relation. They are older than any agent's own.
#[derive(Debug, Clone, Default)]
pub struct Level {
    tables: Vec<Table>,
    /// Has the summary bit of each relation with facts.
    summary: u64,
}

impl Level {
    #[inline]
    fn table(&self, relation: RelationId) -> Option<&Table> {
        self.tables.get(relation as usize).filter(|table| !table.is_unused())
    }

    /// Adds a fact. If it is single-valued, `keys` says how many columns identify it.
    pub fn insert(&mut self, shape: &Shape, row: &[Val], keys: Option<usize>, searched: &[u32]) {
        self.tables.resize_with(self.tables.len().max(shape.id as usize + 1), Table::default);
        self.summary |= shape.summary_bit;
        let table = &mut self.tables[shape.id as usize];
        let key = Key::prefix(&row[..keys.unwrap_or(row.len())]);
        match table.each(key, |old| ControlFlow::Break(super::Row::from_slice(old))) {
            ControlFlow::Break(old) if old[..] == *row => return,
            ControlFlow::Break(old) => drop(table.remove(&old)),
            ControlFlow::Continue(()) => {}
        }
        table.insert(row, searched);
    }
}

#[derive(Debug, Clone, Default)]
struct Spilled {
    relation: RelationId,
    own: Table,
    /// Level facts that this agent has removed.
    hidden: Option<Box<Table>>,
}

#[derive(Debug, Clone, Default)]
struct Tables {
    by_relation: HashTable<Spilled>,
    rows: u32,
}

/// A relation's own rows are all in the pocket or, once they have not fitted, all in its table.
#[derive(Debug, Clone, Default)]
pub struct Beliefs {
    pocket: Pocket,
    tables: Option<Box<Tables>>,
}

/// Answers the most common questions from the pocket alone.
#[derive(Clone, Copy)]
pub struct Glance<'a> {
    pocket: &'a Pocket,
    /// The summary bits of the relations for which the pocket is not enough.
    elsewhere: u64,
}

impl Glance<'_> {
    /// Whether a fact of one column is there, if the pocket settles that. No branch depends on the
    /// answer, since a processor cannot guess what each of many agents believes.
    #[inline(always)]
    pub fn contains(self, shape: &Shape, value: Val) -> Option<bool> {
        if self.elsewhere & shape.summary_bit != 0 {
            None
        } else {
            self.pocket.sole_row_is(shape.tag, value)
        }
    }
}

#[inline]
fn hash(relation: RelationId) -> u64 {
    hash_vals([Val::tag(relation)])
}

impl Beliefs {
    #[inline]
    fn spilled(&self, relation: RelationId) -> Option<&Spilled> {
        self.tables.as_ref()?.by_relation.find(hash(relation), |entry| entry.relation == relation)
    }

    /// Moves a relation out of the pocket, unless that has happened already.
    fn spill(&mut self, shape: &Shape, searched: &[u32]) -> (&mut Spilled, &mut u32) {
        let tables = &mut **self.tables.get_or_insert_default();
        let spilled = (tables.by_relation)
            .entry(hash(shape.id), |entry| entry.relation == shape.id, |entry| hash(entry.relation))
            .or_insert_with(|| Spilled { relation: shape.id, ..Spilled::default() })
            .into_mut();
        while let Some(start) = self.pocket.starts(shape.tag).next() {
            spilled.own.insert(self.pocket.row(start, shape.width as usize), searched);
            self.pocket.remove(start, shape.width as usize);
            tables.rows += 1;
        }
        (spilled, &mut tables.rows)
    }

    /// Visits the facts that match, oldest first.
    #[inline(always)]
    pub fn each<B>(
        &self,
        level: &Level,
        shape: &Shape,
        key: Key<'_>,
        mut visit: impl FnMut(&[Val]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let spilled = self.spilled(shape.id);
        if let Some(shared) = level.table(shape.id) {
            let hidden = spilled.and_then(|spilled| spilled.hidden.as_deref());
            shared.each(key, |row| match hidden {
                Some(hidden) if hidden.contains(row) => ControlFlow::Continue(()),
                _ => visit(row),
            })?;
        }
        match spilled {
            Some(spilled) => spilled.own.each(key, visit),
            None => (self.pocket.starts(shape.tag))
                .map(|start| self.pocket.row(start, shape.width as usize))
                .filter(|row| key.matches(row))
                .try_for_each(visit),
        }
    }

    #[inline(always)]
    fn in_pocket(&self, shape: &Shape, value: impl Fn(usize) -> Val) -> Option<usize> {
        let same = |start: usize, column| self.pocket.word(start + column) == value(column);
        let mut starts = self.pocket.starts(shape.tag);
        starts.find(|&start| same(start, 0) && (1..shape.width as usize).all(|at| same(start, at)))
    }

    #[inline(always)]
    pub fn glance(&self, level: &Level) -> Glance<'_> {
        let elsewhere = if self.tables.is_some() { u64::MAX } else { level.summary | WIDE };
        Glance { pocket: &self.pocket, elsewhere }
    }

    /// Whether the fact with `value(column)` in each column is there.
    #[inline(always)]
    pub fn contains(&self, level: &Level, shape: &Shape, value: impl Fn(usize) -> Val) -> bool {
        self.in_pocket(shape, &value).is_some()
            || (self.tables.is_some() || level.table(shape.id).is_some()) && {
                self.gathered_in_tables(level, shape, &value)
            }
    }

    #[inline(never)]
    fn gathered_in_tables(
        &self,
        level: &Level,
        shape: &Shape,
        value: &impl Fn(usize) -> Val,
    ) -> bool {
        let mut row = super::Row::new();
        (0..shape.width as usize).for_each(|column| row.push(value(column)));
        self.in_tables(level, shape, &row)
    }

    #[inline(never)]
    fn in_tables(&self, level: &Level, shape: &Shape, row: &[Val]) -> bool {
        let spilled = self.spilled(shape.id);
        let is_hidden = || {
            spilled
                .and_then(|spilled| spilled.hidden.as_ref())
                .is_some_and(|hidden| hidden.contains(row))
        };
        spilled.is_some_and(|spilled| spilled.own.contains(row))
            || level.table(shape.id).is_some_and(|shared| shared.contains(row) && !is_hidden())
    }

    /// Adds a fact that is not there yet.
    #[inline]
    pub fn insert(&mut self, shape: &Shape, row: &[Val], searched: &[u32]) {
        if self.spilled(shape.id).is_some() || !self.pocket.push(shape.tag, row) {
            self.insert_in_table(shape, row, searched);
        }
    }

    #[inline(never)]
    fn insert_in_table(&mut self, shape: &Shape, row: &[Val], searched: &[u32]) {
        let (spilled, rows) = self.spill(shape, searched);
        spilled.own.insert(row, searched);
        *rows += 1;
    }

    /// Removes a fact, and says whether it was there.
    #[inline(always)]
    pub fn remove(&mut self, level: &Level, shape: &Shape, row: &[Val], searched: &[u32]) -> bool {
        match self.in_pocket(shape, |column| row[column]) {
            Some(start) => {
                self.pocket.remove(start, row.len());
                true
            }
            None => self.remove_from_tables(level, shape, row, searched),
        }
    }

    #[inline(never)]
    fn remove_from_tables(
        &mut self,
        level: &Level,
        shape: &Shape,
        row: &[Val],
        searched: &[u32],
    ) -> bool {
        if !self.in_tables(level, shape, row) {
            return false;
        }
        let (spilled, rows) = self.spill(shape, searched);
        if spilled.own.remove(row) {
            *rows -= 1;
        } else {
            spilled.hidden.get_or_insert_default().insert(row, &[]);
        }
        true
    }

    /// Whether the agent has `limit` facts of its own.
    #[inline]
    pub fn reaches(&self, limit: u32) -> bool {
        let in_tables = self.tables.as_ref().map_or(0, |tables| tables.rows);
        in_tables + pocket::WORDS as u32 >= limit && in_tables + self.pocket.rows() >= limit
    }

    pub fn mark(&self, marks: &mut Marks) {
        marks.keep(self.pocket.in_use());
        let spilled = self.tables.iter().flat_map(|tables| &tables.by_relation);
        spilled.for_each(|spilled| marks.keep(spilled.own.words()));
    }
}

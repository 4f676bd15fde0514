//! One agent's facts, seen together with the level's.

use hashbrown::HashTable;

use super::heap::Marks;
use super::pocket::{self, Pocket, Tag};
use super::table::{Key, Matches, Table};
use super::val::Val;

pub type RelationId = u32;

/// What the store needs to know of a relation: all facts of one name and number of arguments.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub id: RelationId,
    /// The number of arguments, but at least one.
    pub width: u32,
    pub tag: Tag,
}

impl Shape {
    pub fn new(id: RelationId, arity: usize) -> Self {
        Shape { id, width: arity.max(1) as u32, tag: Tag::of(id) }
    }
}

/// Facts that many agents share, by relation. They are older than any agent's own.
#[derive(Debug, Clone, Default)]
pub struct Level {
    tables: Vec<Table>,
}

impl Level {
    #[inline]
    pub fn has(&self, shape: &Shape) -> bool {
        self.table(shape.id).is_some()
    }

    #[inline]
    fn table(&self, relation: RelationId) -> Option<&Table> {
        self.tables.get(relation as usize).filter(|table| !table.is_unused())
    }

    #[inline(always)]
    fn seen_through(&self, spilled: Option<&Spilled>, shape: &Shape) -> Option<&Table> {
        self.table(shape.id).filter(|_| spilled.is_none_or(|spilled| !spilled.replaces_level))
    }

    /// Adds a fact. If it is single-valued, `keys` says how many columns identify it.
    pub fn insert(&mut self, shape: &Shape, row: &[Val], keys: Option<usize>, searched: &[u32]) {
        self.tables.resize_with(self.tables.len().max(shape.id as usize + 1), Table::default);

        let table = &mut self.tables[shape.id as usize];
        let key = Key::prefix(&row[..keys.unwrap_or(row.len())]);
        match table.matches(key).next(key).map(super::Row::from_slice) {
            Some(old) if old[..] == *row => return,
            Some(old) => drop(table.remove(&old)),
            None => {}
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
    /// What was left of the level's facts has been copied into `own`.
    replaces_level: bool,
}

impl Spilled {
    /// Every search steps over the hidden facts. Once that costs as much as a copy would, the agent
    /// takes a copy of the rest. Returns how many facts have become its own.
    fn hide(&mut self, row: &[Val], shared: &Table, searched: &[u32]) -> u32 {
        const ALWAYS_HIDDEN: usize = 32;
        let hidden = self.hidden.get_or_insert_default();
        hidden.insert(row, &[]);
        let count = hidden.words().len() / row.len();
        if count <= ALWAYS_HIDDEN || count * count < shared.words().len() {
            return 0;
        }
        let (mut whole, mut copied) = (Table::default(), 0);
        for row in shared.all().filter(|row| !hidden.contains(row)) {
            whole.insert(row, searched);
            copied += 1;
        }
        self.own.all().for_each(|row| whole.insert(row, searched));
        (self.own, self.hidden, self.replaces_level) = (whole, None, true);
        copied
    }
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

fn next_in_level<'a>(
    rows: &mut Matches<'a>,
    hidden: Option<&Table>,
    key: Key<'_>,
) -> Option<&'a [Val]> {
    std::iter::from_fn(|| rows.next(key))
        .find(|row| hidden.is_none_or(|hidden| !hidden.contains(row)))
}

#[inline]
fn hash(relation: RelationId) -> u64 {
    // Ids are small and dense. The table needs them to differ in their lowest and highest bits.
    u64::from(relation).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Beliefs {
    #[inline(always)]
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

    /// The facts that match, oldest first.
    #[inline(always)]
    pub fn rows<'a, 'k>(
        &'a self,
        level: &'a Level,
        shape: &Shape,
        key: Key<'k>,
    ) -> impl Iterator<Item = &'a [Val]> + use<'a, 'k> {
        let (spilled, width) = (self.spilled(shape.id), shape.width as usize);
        let mut in_level = level.seen_through(spilled, shape).map(|table| table.matches(key));
        let mut in_table = spilled.map(|spilled| spilled.own.matches(key));
        let mut in_pocket = self.pocket.starts(shape.tag);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if let Some(shared) = &mut in_level {
                    let hidden = spilled.and_then(|spilled| spilled.hidden.as_deref());
                    match next_in_level(shared, hidden, key) {
                        None => in_level = None,
                        found => return found,
                    }
                }
                match &mut in_table {
                    Some(own) => own.next(key),
                    None => loop {
                        let row = self.pocket.row(in_pocket.next()?, width);
                        if key.matches(row) {
                            break Some(row);
                        }
                    },
                }
            },
        )
    }

    #[inline(always)]
    fn in_pocket(&self, shape: &Shape, row: &[Val]) -> Option<usize> {
        self.pocket
            .starts(shape.tag)
            .find(|&start| (start..).zip(row).all(|(at, &val)| self.pocket.word(at) == val))
    }

    /// Whether the agent has a fact of one column, if the first look in the pocket settles that.
    #[inline(always)]
    pub fn glance(&self, tag: Tag, value: impl FnOnce() -> Val) -> Option<bool> {
        match self.pocket.starts(tag).next() {
            Some(start) => (self.pocket.word(start) == value()).then_some(true),
            None => self.tables.is_none().then_some(false),
        }
    }

    #[inline(always)]
    pub fn contains(&self, level: &Level, shape: &Shape, row: &[Val]) -> bool {
        self.in_pocket(shape, row).is_some()
            || (self.tables.is_some() || level.has(shape)) && self.in_tables(level, shape, row)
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
            || level
                .seen_through(spilled, shape)
                .is_some_and(|shared| shared.contains(row) && !is_hidden())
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
        match self.in_pocket(shape, row) {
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
        } else if let Some(shared) = level.table(shape.id) {
            *rows += spilled.hide(row, shared, searched);
        }
        true
    }

    /// Prepares for searches that no plan makes, and that the host may repeat.
    pub fn index_by(&mut self, relation: RelationId, columns: u32) {
        let found = self.tables.as_mut().and_then(|tables| {
            tables.by_relation.find_mut(hash(relation), |entry| entry.relation == relation)
        });
        if let Some(spilled) = found {
            spilled.own.index_by(columns);
        }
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

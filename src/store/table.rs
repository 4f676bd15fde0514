//! The rows of one relation, oldest first, with hash indexes once there are enough to need them.

use hashbrown::HashTable;

use super::val::{Val, hash_vals};

/// Up to this many rows, a scan beats a hash.
const SCANNED_ROWS: usize = 24;

/// Each index slows every change. A search without its own uses the best of the others.
pub const MOST_INDEXES: usize = 16;

/// The values wanted in some columns.
#[derive(Debug, Clone, Copy)]
pub struct Key<'a> {
    /// One bit for each column that is given.
    pub columns: u32,
    /// One value for each such bit, lowest first.
    pub values: &'a [Val],
}

impl<'a> Key<'a> {
    pub const ANY: Key<'static> = Key { columns: 0, values: &[] };

    /// The leading columns, which may be all of them.
    #[inline]
    pub fn prefix(values: &'a [Val]) -> Self {
        Key { columns: ((1u64 << values.len()) - 1) as u32, values }
    }

    #[inline]
    pub fn matches(self, row: &[Val]) -> bool {
        let mut columns = self.columns;
        self.values.iter().all(|&wanted| {
            let column = columns.trailing_zeros() as usize;
            columns &= columns - 1;
            row[column] == wanted
        })
    }

    /// The values for `columns`, which must be among those given.
    pub fn narrowed(self, columns: u32) -> impl Iterator<Item = Val> + 'a {
        let given = self.values.iter().zip(ones(self.columns));
        given.filter(move |(_, column)| columns >> column & 1 != 0).map(|(&val, _)| val)
    }
}

#[inline]
fn ones(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

#[derive(Debug, Clone, Copy, Default)]
struct Link {
    previous: u32,
    next: u32,
}

/// Rows that agree on `columns` form a ring in order of arrival, so adding and removing cost the
/// same however many there are.
#[derive(Debug, Clone)]
struct Index {
    columns: u32,
    oldest: HashTable<u32>,
    links: Vec<Link>,
}

#[derive(Debug, Clone, Default)]
struct Rows {
    width: usize,
    words: Vec<Val>,
}

impl Rows {
    #[inline]
    fn get(&self, id: u32) -> &[Val] {
        &self.words[id as usize * self.width..][..self.width]
    }

    fn hash(&self, id: u32, columns: u32) -> u64 {
        let row = self.get(id);
        hash_vals(ones(columns).map(|column| row[column]))
    }

    fn agree(&self, first: u32, second: u32, columns: u32) -> bool {
        let (first, second) = (self.get(first), self.get(second));
        ones(columns).all(|column| first[column] == second[column])
    }
}

impl Index {
    fn on(columns: u32) -> Self {
        Index { columns, oldest: HashTable::new(), links: Vec::new() }
    }
    #[inline(always)]
    fn find(&self, rows: &Rows, key: Key<'_>) -> Option<u32> {
        let hash = hash_vals(key.values.iter().copied());
        self.oldest.find(hash, |&id| key.matches(rows.get(id))).copied()
    }

    fn link(&mut self, rows: &Rows, id: u32) {
        let (columns, hash) = (self.columns, rows.hash(id, self.columns));
        let same = |&other: &u32| rows.agree(id, other, columns);
        let oldest =
            *self.oldest.entry(hash, same, |&id| rows.hash(id, columns)).or_insert(id).get();
        self.links.resize(self.links.len().max(id as usize + 1), Link::default());
        let newest = if oldest == id { id } else { self.links[oldest as usize].previous };
        self.links[id as usize] = Link { previous: newest, next: oldest };
        self.links[newest as usize].next = id;
        self.links[oldest as usize].previous = id;
    }

    fn unlink(&mut self, rows: &Rows, id: u32) {
        let Link { previous, next } = self.links[id as usize];
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
        match self.oldest.find_entry(rows.hash(id, self.columns), |&oldest| oldest == id) {
            Ok(entry) if next == id => drop(entry.remove()),
            Ok(mut entry) => *entry.get_mut() = next,
            Err(_) => {}
        }
    }
}

#[derive(Debug, Clone)]
struct Indexed {
    /// The first is on every column. The last is on none, and so holds every row.
    indexes: Vec<Index>,
    free: Vec<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    rows: Rows,
    indexed: Option<Box<Indexed>>,
}

/// A place among a table's rows. It does not hold the key, which its caller has at hand anyway.
pub struct Matches<'a> {
    rows: &'a Rows,
    /// Empty if the rows are scanned in order.
    links: &'a [Link],
    oldest: u32,
    next: u32,
    /// Whether every row of the ring matches.
    is_exact: bool,
}

const END: u32 = u32::MAX;

impl<'a> Matches<'a> {
    #[inline(always)]
    pub fn next(&mut self, key: Key<'_>) -> Option<&'a [Val]> {
        loop {
            let row = self
                .rows
                .words
                .get(self.next as usize * self.rows.width.max(1)..)?
                .get(..self.rows.width.max(1))?;
            self.next = match self.links.get(self.next as usize) {
                Some(link) if link.next == self.oldest => END,
                Some(link) => link.next,
                None => self.next + 1,
            };
            if self.is_exact || key.matches(row) {
                return Some(row);
            }
        }
    }
}

impl Table {
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.rows.words.is_empty()
    }

    /// The rows that match, oldest first.
    #[inline(always)]
    pub fn matches(&self, key: Key<'_>) -> Matches<'_> {
        let mut found =
            Matches { rows: &self.rows, links: &[], oldest: 0, next: 0, is_exact: false };
        if let Some(indexed) = &self.indexed {
            found.next = END;
            if let Some((index, oldest)) = indexed.ring(&self.rows, key) {
                found = Matches {
                    links: &index.links,
                    oldest,
                    next: oldest,
                    is_exact: index.columns == key.columns,
                    ..found
                };
            }
        }
        found
    }

    #[inline]
    fn position(&self, row: &[Val]) -> Option<u32> {
        match &self.indexed {
            Some(indexed) => indexed.indexes[0].find(&self.rows, Key::prefix(row)),
            None if let [only] = row => {
                self.rows.words.iter().position(|own| own == only).map(|id| id as u32)
            }
            None => (self.rows.words.chunks_exact(row.len()).position(|own| own.iter().eq(row)))
                .map(|id| id as u32),
        }
    }

    #[inline]
    pub fn contains(&self, row: &[Val]) -> bool {
        self.position(row).is_some()
    }

    /// Adds a row that is not there yet. `searched` lists the sets of columns that plans look up.
    pub fn insert(&mut self, row: &[Val], searched: &[u32]) {
        self.rows.width = row.len();
        let reused = self.indexed.as_mut().and_then(|indexed| indexed.free.pop());
        let id = reused.unwrap_or((self.rows.words.len() / row.len()) as u32);
        match reused {
            Some(id) => {
                self.rows.words[id as usize * row.len()..][..row.len()].copy_from_slice(row)
            }
            None => self.rows.words.extend_from_slice(row),
        }
        let unlinked = match self.indexed {
            Some(_) => id..=id,
            None if id as usize == SCANNED_ROWS => 0..=id,
            None => return,
        };
        let indexed = self.indexed.get_or_insert_with(|| Indexed::new(row, searched));
        for index in &mut indexed.indexes {
            unlinked.clone().for_each(|id| index.link(&self.rows, id));
        }
    }

    pub fn remove(&mut self, row: &[Val]) -> bool {
        let Some(id) = self.position(row) else { return false };
        let words = id as usize * row.len()..(id as usize + 1) * row.len();
        match &mut self.indexed {
            None => drop(self.rows.words.drain(words)),
            Some(indexed) => {
                indexed.indexes.iter_mut().for_each(|index| index.unlink(&self.rows, id));
                indexed.free.push(id);
                self.rows.words[words].fill(Val::NOTHING);
            }
        }
        true
    }

    pub fn all(&self) -> impl Iterator<Item = &[Val]> {
        let mut rows = self.matches(Key::ANY);
        std::iter::from_fn(move || rows.next(Key::ANY))
    }

    pub fn index_by(&mut self, columns: u32) {
        let Some(Indexed { indexes, .. }) = self.indexed.as_deref_mut() else { return };
        if indexes.len() > MOST_INDEXES || indexes.iter().any(|index| index.columns == columns) {
            return;
        }
        let (mut index, all) = (Index::on(columns), &indexes[indexes.len() - 1]);
        let oldest = all.find(&self.rows, Key::ANY);
        let in_order = std::iter::successors(oldest, |&id| {
            Some(all.links[id as usize].next).filter(|&next| Some(next) != oldest)
        });
        in_order.for_each(|id| index.link(&self.rows, id));
        indexes.insert(1, index);
    }

    /// Every value held, in no order.
    pub fn words(&self) -> &[Val] {
        &self.rows.words
    }
}

impl Indexed {
    fn new(row: &[Val], searched: &[u32]) -> Box<Self> {
        let all = Key::prefix(row).columns;
        let partial = searched.iter().copied().filter(|&columns| columns != all && columns != 0);
        let indexes = (std::iter::once(all).chain(partial).chain([0])).map(Index::on).collect();
        Box::new(Indexed { indexes, free: Vec::new() })
    }

    /// An index and the oldest row of a ring in it that holds every match.
    #[inline(never)]
    fn ring(&self, rows: &Rows, key: Key<'_>) -> Option<(&Index, u32)> {
        match self.indexes.iter().find(|index| index.columns == key.columns) {
            Some(index) => Some((index, index.find(rows, key)?)),
            None => self.wider_ring(rows, key),
        }
    }

    /// The host and other agents may ask in ways that no plan of this library does.
    #[cold]
    fn wider_ring(&self, rows: &Rows, key: Key<'_>) -> Option<(&Index, u32)> {
        let usable = self.indexes.iter().filter(|index| index.columns & !key.columns == 0);
        let index = usable.max_by_key(|index| index.columns.count_ones())?;
        let values: super::Row = key.narrowed(index.columns).collect();
        Some((index, index.find(rows, Key { columns: index.columns, values: &values })?))
    }
}

//! A set of rows of any length, which keeps its memory when cleared.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::val::{Val, hash_vals};

/// Rows are numbered from 0 in order of arrival.
#[derive(Debug, Clone, Default)]
pub struct RowSet {
    words: Vec<Val>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

fn row_at<'a>(words: &'a [Val], ends: &[usize], number: u32) -> &'a [Val] {
    let start = number.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &words[start..ends[number as usize]]
}

impl RowSet {
    /// The row's number, and whether it is new.
    pub fn insert(&mut self, row: impl IntoIterator<Item = Val>) -> (u32, bool) {
        let start = self.words.len();
        self.words.extend(row);
        let stored = |&number: &u32| row_at(&self.words, &self.ends, number);
        let hash = |row: &[Val]| hash_vals(row.iter().copied());
        let row = &self.words[start..];
        match self.numbers.entry(hash(row), |n| stored(n) == row, |n| hash(stored(n))) {
            Entry::Occupied(known) => {
                let number = *known.get();
                self.words.truncate(start);
                (number, false)
            }
            Entry::Vacant(place) => {
                let number = *place.insert(self.ends.len() as u32).get();
                self.ends.push(self.words.len());
                (number, true)
            }
        }
    }

    pub fn contains(&self, row: &[Val]) -> bool {
        self.numbers
            .find(hash_vals(row.iter().copied()), |&number| self.get(number) == row)
            .is_some()
    }

    pub fn get(&self, number: u32) -> &[Val] {
        row_at(&self.words, &self.ends, number)
    }

    pub fn clear(&mut self) {
        // Clearing a table costs its capacity, so one large use must not tax every small one after it.
        if self.numbers.capacity() > 1024.max(16 * self.ends.len()) {
            *self = RowSet::default();
        }
        self.words.clear();
        self.ends.clear();
        self.numbers.clear();
    }
}

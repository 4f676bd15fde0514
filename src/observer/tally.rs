//! Adds up weights by key.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// Most tallies have a key or two, and so few are found sooner with no hashing.
const FEW: usize = 4;

/// Keeps one value for each key, in the order in which they first came.
pub struct Tally<K, V> {
    keys: Vec<K>,
    /// Of the keys after the first few.
    places: HashTable<(u64, usize)>,
    pub entries: Vec<(V, f64)>,
}

impl<K: Hash + Eq, V> Tally<K, V> {
    pub fn new() -> Self {
        Tally { keys: Vec::new(), places: HashTable::new(), entries: Vec::new() }
    }

    pub fn reserve(&mut self, more: usize) {
        self.keys.reserve(more);
        self.entries.reserve(more);
        self.places.reserve(more.saturating_sub(FEW), |&(hash, _)| hash);
    }

    pub fn add(&mut self, key: K, weight: f64, value: impl FnOnce() -> V) -> &mut V {
        let Tally { keys, places, entries } = self;
        let place = keys.iter().take(FEW).position(|known| *known == key).unwrap_or_else(|| {
            if keys.len() < FEW {
                return keys.len();
            }
            let hash = FixedState::default().hash_one(&key);
            let entry = places.entry(hash, |&(_, place)| keys[place] == key, |&(hash, _)| hash);
            entry.or_insert((hash, keys.len())).get().1
        });
        if place == keys.len() {
            keys.push(key);
            entries.push((value(), 0.0));
        }
        entries[place].1 += weight;
        &mut entries[place].0
    }

    pub fn best_first(mut self) -> Vec<(V, f64)> {
        self.entries.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.entries
    }
}

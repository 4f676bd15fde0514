//! Adds up weights by key.

use std::hash::Hash;

use foldhash::HashMap;

/// Keeps one value for each key, in the order in which they first came.
pub struct Tally<K, V> {
    places: HashMap<K, usize>,
    pub entries: Vec<(V, f64)>,
}

impl<K: Hash + Eq, V> Tally<K, V> {
    pub fn new() -> Self {
        Tally { places: HashMap::default(), entries: Vec::new() }
    }

    pub fn add(&mut self, key: K, weight: f64, value: impl FnOnce() -> V) -> &mut V {
        let place = *self.places.entry(key).or_insert_with(|| {
            self.entries.push((value(), 0.0));
            self.entries.len() - 1
        });
        self.entries[place].1 += weight;
        &mut self.entries[place].0
    }

    pub fn best_first(mut self) -> Vec<(V, f64)> {
        self.entries.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.entries
    }
}

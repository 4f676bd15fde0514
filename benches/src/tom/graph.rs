//! Random BDI graphs with an answer hidden in them.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy)]
pub struct Size {
    pub observations: usize,
    pub manipulable: usize,
    pub answer: usize,
}

/// The manipulable observations are the first, from `o0` on. A few of them, chosen at random, between
/// them cut every link to every avoided action; other conditions are decoys.
pub fn theory(size: Size, seed: u64) -> String {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut keys: Vec<_> = (0..size.manipulable).collect();
    keys.shuffle(&mut dice);
    keys.truncate(size.answer);
    let mut lines = Vec::new();
    for number in 0..size.observations {
        lines.push(format!("OBSERVATION o{number}\nBELIEF b{number} IF o{number}"));
    }
    let mut decoy = || {
        let among = if dice.random_bool(0.5) { size.manipulable } else { size.observations };
        format!("{}b{}", if dice.random_bool(0.25) { "~" } else { "" }, dice.random_range(0..among))
    };
    for number in 0..(size.observations / 4).max(4 * size.answer) {
        let key = keys[number % keys.len()];
        let key = format!("{}b{key}", if key % 2 == 0 { "~" } else { "" });
        lines.push(format!("BELIEF c{number} IF {} AND {} OR {}", decoy(), decoy(), decoy()));
        lines.push(format!("INTENTION i{number} IF c{number} AND {} AND {key}", decoy()));
        lines.push(format!("ACTION a{number}, h{number} IF i{number} AND {}", decoy()));
        lines.push(format!("CHOICE a{number}, h{number}\nAVOID a{number}"));
    }
    lines.extend((0..size.manipulable).map(|number| format!("MANIPULATE o{number}")));
    lines.join("\n")
}

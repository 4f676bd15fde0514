//! Ranges of seeds, and playing through one.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::mpsc;

use rayon::iter::{ParallelBridge, ParallelIterator};

pub fn seeds(text: &str) -> Result<Range<u64>, String> {
    let number = |text: &str| {
        text.trim().parse::<u64>().map_err(|_| "write a range such as 0..200, or one seed")
    };
    let range = match text.split_once("..") {
        Some((from, to)) => number(from)?..number(to)?,
        None => number(text)?..number(text)?.saturating_add(1),
    };
    if range.is_empty() {
        Err("it holds no seed, since the end is left out".into())
    } else {
        Ok(range)
    }
}

/// Results that may wait for a slow reader of the output.
const BACKLOG: usize = 96;

/// Plays the seeds on all cores. Each result is handed on as soon as all before it are, so an
/// interrupted series keeps what it has.
pub fn play_in_order<T: Send>(
    seeds: Range<u64>,
    play: impl Fn(u64) -> io::Result<T> + Send + Sync,
    mut each: impl FnMut(T) -> io::Result<()>,
) -> io::Result<()> {
    let ((finished, results), mut next) = (mpsc::sync_channel(BACKLOG), seeds.start);
    rayon::in_place_scope(move |scope| {
        scope.spawn(move |_| {
            // Sending fails once the reporting has, and that ends the series.
            let _ = seeds.par_bridge().try_for_each(|seed| finished.send((seed, play(seed))).ok());
        });
        let mut early = BTreeMap::new();
        for (seed, result) in results {
            early.insert(seed, result?);
            while let Some(result) = early.remove(&next) {
                each(result)?;
                next += 1;
            }
        }
        Ok(())
    })
}

//! The `--seeds` option.

use std::ops::Range;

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

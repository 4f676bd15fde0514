//! Times contenders in turn, round after round, so that a noisy moment hits them all alike.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use crate::Outcome;

const ROUNDS: usize = 15;
const BATCH: Duration = Duration::from_millis(60);

#[derive(Clone, Copy)]
pub enum Clock {
    Processor,
    Wall,
}

pub struct Contender<'a> {
    name: String,
    operations: usize,
    run: Box<dyn FnMut() -> Outcome + 'a>,
}

/// Each call of `run` does this many operations.
pub fn contender<'a>(
    name: impl Into<String>,
    operations: usize,
    run: impl FnMut() -> Outcome + 'a,
) -> Contender<'a> {
    Contender { name: name.into(), operations, run: Box::new(run) }
}

impl Contender<'_> {
    fn calls_in_a_batch(&mut self) -> Outcome<usize> {
        let (start, mut calls) = (Instant::now(), 0);
        while start.elapsed() < BATCH {
            (self.run)()?;
            calls += 1;
        }
        Ok(calls)
    }

    fn nanoseconds(&mut self, calls: usize, clock: Clock) -> Outcome<f64> {
        let (processor, wall) = (ProcessTime::now(), Instant::now());
        (0..calls).try_for_each(|_| (self.run)())?;
        let elapsed = match clock {
            Clock::Processor => processor.elapsed(),
            Clock::Wall => wall.elapsed(),
        };
        Ok(elapsed.as_nanos() as f64 / (calls * self.operations) as f64)
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints each contender's median time, and the median of its ratios to the first.
pub fn race(title: &str, clock: Clock, mut contenders: Vec<Contender<'_>>) -> Outcome {
    let calls =
        contenders.iter_mut().map(Contender::calls_in_a_batch).collect::<Outcome<Vec<_>>>()?;
    let round = |_| {
        contenders
            .iter_mut()
            .zip(&calls)
            .map(|(one, &calls)| one.nanoseconds(calls, clock))
            .collect()
    };
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect::<Outcome<_>>()?;
    println!("\n{title}");
    for (at, Contender { name, .. }) in contenders.iter().enumerate() {
        let time = median(rounds.iter().map(|round| round[at]));
        let ratio = median(rounds.iter().map(|round| round[at] / round[0]));
        let ratio = if at == 0 { String::new() } else { format!("{ratio:9.2}x the first") };
        println!("  {name:<44}{time:10.1} ns{ratio}");
    }
    Ok(())
}

/// A benchmark of the wrong work is worth nothing.
pub fn require<T: PartialEq + std::fmt::Debug>(what: &str, found: T, wanted: T) -> Outcome {
    if found == wanted {
        Ok(())
    } else {
        Err(format!("{what} gave {found:?}, not {wanted:?}").into())
    }
}

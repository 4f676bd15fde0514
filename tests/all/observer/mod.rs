mod definitions;
mod gaps;
mod real_runs;

use mentalis::observer::{Guess, Observer, Report};

use crate::support::{library, texts};

/// Who is watched, where there is only one.
const HIM: &str = "him";

/// Each entry is an action, or `...` for a gap.
fn watch(observer: &mut Observer, seen: &[&str]) -> Report {
    for &action in seen {
        match action {
            "..." => observer.missed(HIM),
            action => drop(observer.saw(HIM, action).unwrap()),
        }
    }
    observer.report(HIM).clone()
}

fn observer(plans: &str) -> Observer {
    Observer::new(&library(plans))
}

fn facts(guesses: &[Guess]) -> Vec<String> {
    texts(guesses.iter().map(|guess| &guess.fact))
}

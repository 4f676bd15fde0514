mod command;
mod definitions;
mod files;
mod gaps;
mod knowledge;
mod limits;
mod real_runs;
mod scenes;
mod store;
mod watching;

use mentalis::observer::{Guess, Observer, Report, Settings, Story};

use crate::support::{library, texts, try_library};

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

/// The name of each explanation's plan, best first.
fn plans(report: &Report) -> Vec<&str> {
    report.explanations.iter().map(|one| one.plan.as_str()).collect()
}

/// A story whose roles all have these plans.
fn story(text: &str, plans: &str) -> Story {
    Story::parse("test.scene", text, |_| try_library(plans)).unwrap()
}

fn orderly(observer: Observer) -> Observer {
    let mut settings = Settings::default();
    settings.orderly = true;
    observer.with_settings(settings)
}

fn capped(observer: Observer, hypotheses: usize) -> Observer {
    let mut settings = Settings::default();
    settings.hypotheses = hypotheses;
    observer.with_settings(settings)
}

/// A plan for each entry. Its name and goal are the first word, and each other word is an action.
fn routines(entries: &[&str]) -> String {
    let plan = |entry: &&str| {
        let (name, actions) = entry.split_once(' ').unwrap();
        let steps: String = actions.split(' ').map(|it| format!("EXECUTE {it}\n")).collect();
        format!("@{name}\nSG_{name}\n=>\n{steps}ASSERT ~SG_{name}\n")
    };
    entries.iter().map(plan).collect()
}

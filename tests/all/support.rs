use std::path::{Path, PathBuf};

use mentalis::{Action, ActionId, Agent, Diagnostics, Event, Fault, Host, Library, Limits, Status};
use proptest::test_runner::{Config, RngSeed};

pub fn try_library(source: &str) -> Result<Library, Diagnostics> {
    Library::builder().source("test.plan", source).any_host_names().build()
}

pub fn library(source: &str) -> Library {
    try_library(source).unwrap()
}

pub fn limited(source: &str, change: impl FnOnce(&mut Limits)) -> Library {
    let mut limits = Limits::default();
    change(&mut limits);
    Library::builder().source("test.plan", source).any_host_names().limits(limits).build().unwrap()
}

pub fn agent(library: &Library, facts: &[&str]) -> Agent {
    let mut agent = Agent::new(library);
    facts.iter().for_each(|fact| agent.believe(fact).unwrap());
    agent
}

pub fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// Notes all that it is told. Actions whose name starts with `Now` succeed at once.
#[derive(Debug, Default)]
pub struct Recorder {
    pub log: Vec<String>,
    pub running: Vec<ActionId>,
    pub faults: Vec<Fault>,
    pub events: Vec<Event>,
}

impl Recorder {
    pub fn after_tick(agent: &mut Agent) -> Recorder {
        let mut host = Recorder::default();
        agent.tick(&mut host);
        host
    }
}

impl Host for Recorder {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.log.push(action.to_string());
        if action.name().starts_with("Now") {
            return Status::Success;
        }
        self.running.push(action.id());
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        self.log.push(format!("cancel {action}"));
        self.running.retain(|&id| id != action.id());
    }

    fn fault(&mut self, fault: &Fault) {
        self.faults.push(fault.clone());
    }

    fn trace(&mut self, event: Event) {
        self.events.push(event);
    }
}

/// The same cases in every run, unless `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for others.
pub fn seeded(cases: u32) -> Config {
    let fixed = Config { cases, rng_seed: RngSeed::Fixed(1), ..Config::default() };
    let config =
        if std::env::var_os("PROPTEST_RNG_SEED").is_some() { Config::default() } else { fixed };
    Config { failure_persistence: None, ..config }
}

/// The files with this extension in a folder of the project, and in the folders inside it.
pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found =
        entries.flat_map(|path| if path.is_dir() { files(path, extension) } else { vec![path] });
    let mut found: Vec<_> =
        found.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    found.sort();
    found
}

/// The same file, as other editors and typists would save it.
pub fn resaved(text: &str, keywords: &[&str]) -> [String; 6] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
        text.replace(' ', "\u{a0}"),
        format!("\u{feff}{}", text.trim_end()),
        keywords.iter().fold(text.into(), |text, word| text.replace(word, &word.to_lowercase())),
    ]
}

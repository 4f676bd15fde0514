//! TOML files that stand in for a game. It plays them through the API that a game would use.

mod attachments;
mod fields;
mod file;
mod personality;
mod play;
mod prepare;
mod theory;

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;

use crate::emotion::{Note, Psyche};
use crate::{ActionEnd, Diagnostics, Error, Event, EventKind, Fault, Library, MessageKind};

/// Agents, their first facts, and what happens to them tick by tick. See `docs/scenarios.md`.
#[derive(Debug)]
pub struct Scenario {
    members: Vec<Member>,
    ticks: u32,
    seed: u64,
    tick_length: Option<f64>,
    actions: HashMap<String, file::Behaviour>,
    /// In order of their ticks.
    changes: Vec<Timed>,
    expect: Option<String>,
    faults: Option<Vec<String>>,
    warnings: Diagnostics,
}

#[derive(Debug)]
struct Member {
    name: Option<String>,
    library: Library,
    facts: Vec<String>,
    psyche: Option<Psyche>,
    role: Option<String>,
}

#[derive(Debug, Default)]
struct Timed {
    tick: u32,
    /// `None` is for everyone.
    member: Option<usize>,
    remove: Vec<String>,
    add: Vec<String>,
    answers: Vec<(String, file::Answer)>,
}

/// One event of a scenario's run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Record<'a> {
    /// Whose it is, if the scenario names its agents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<&'a str>,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// Why the agent's psyche chose this plan, or refused this call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub psyche: Option<Note>,
}

impl Record<'_> {
    /// The call that a psyche refused, and why, if that is what happened.
    pub fn refusal(&self) -> Option<String> {
        let Some(Note::Refusal { call, reason }) = &self.psyche else { return None };
        Some(format!("`{call}`: {reason}"))
    }

    /// Its line in the form that `expect` has, if it is of a kind that `expect` lists.
    pub fn plain(&self) -> Option<String> {
        let by_plan = self.event.intention.is_some();
        let what = match &self.event.kind {
            EventKind::ActionStarted { action, .. } => format!("start {action}"),
            EventKind::ActionEnded { action, end: ActionEnd::Cancelled, .. } => {
                format!("cancel {action}")
            }
            EventKind::FactAdded { fact } if by_plan => format!("+{fact}"),
            EventKind::FactRemoved { fact } if by_plan => format!("-{fact}"),
            EventKind::MessageSent { to, kind, fact } => {
                let to = crate::Value::from(to.as_str());
                match kind {
                    MessageKind::Tell => format!("tell {to} {fact}"),
                    MessageKind::Untell => format!("tell {to} ~{fact}"),
                    MessageKind::Request => format!("request {to} {fact}"),
                    MessageKind::Ask => format!("ask {to} {fact}"),
                }
            }
            _ => return None,
        };
        let agent = self.agent.map(|name| format!("{name}: ")).unwrap_or_default();
        Some(format!("{} {agent}{what}", self.event.tick))
    }
}

/// What a scenario expected, beside what happened.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The lines of `expect`, then one for each entry of `faults`.
    pub expected: Vec<String>,
    /// What happened, in the same form.
    pub actual: Vec<String>,
    /// The faults of a scenario that has no `faults` key. They do not fail it.
    pub unlisted_faults: Vec<Fault>,
    /// The calls that a psyche refused, and why. They do not fail it either.
    pub refusals: Vec<String>,
}

impl Verdict {
    /// Whether all went as expected.
    pub fn passed(&self) -> bool {
        self.expected == self.actual
    }
}

impl Scenario {
    /// Reads a scenario and the plans that it names.
    ///
    /// # Errors
    /// Every error and warning in all of those files, if there is at least one error.
    pub fn load(path: impl AsRef<Path>) -> Result<Scenario, Diagnostics> {
        Scenario::load_with(path, |_| None)
    }

    /// As [`load`](Scenario::load), but each file is first asked of `stand_in`.
    ///
    /// # Errors
    /// As for [`load`](Scenario::load).
    pub fn load_with(
        path: impl AsRef<Path>,
        stand_in: impl Fn(&Path) -> Option<String>,
    ) -> Result<Scenario, Diagnostics> {
        let mut read = |path: &Path| -> io::Result<_> {
            stand_in(path)
                .map_or_else(|| crate::load::read_file(path), |text| Ok(text.into_bytes()))
        };
        prepare::load(path.as_ref(), &mut read)
    }

    /// What the checker found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Runs it and compares. Gives `None` if it has no `expect`.
    ///
    /// # Errors
    /// As for [`run`](Scenario::run).
    pub fn test(&self) -> Result<Option<Verdict>, Error> {
        // A run that has gone this far past what was expected cannot pass, and need not fill memory.
        const SURPLUS: usize = 1000;
        let Some(expect) = &self.expect else { return Ok(None) };
        let mut expected: Vec<_> =
            expect.lines().map(even_spacing).filter(|line| !line.is_empty()).collect();
        let (mut actual, mut faults, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        let most_faults = self.faults.as_ref().map_or(0, Vec::len) + SURPLUS;
        self.run(|record| {
            actual.extend(record.plain().as_deref().map(even_spacing));
            refusals.extend(record.refusal().filter(|_| refusals.len() < SURPLUS));
            if let (EventKind::Fault(fault), true) = (record.event.kind, faults.len() < most_faults)
            {
                faults.push(fault);
            }
            if actual.len() > expected.len() + SURPLUS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if let Some(listed) = &self.faults {
            expected.extend(listed.iter().map(|part| format!("fault: {part}")));
            for (at, fault) in faults.drain(..).map(|fault| fault.to_string()).enumerate() {
                actual.push(format!(
                    "fault: {}",
                    listed.get(at).filter(|part| fault.contains(*part)).unwrap_or(&fault)
                ));
            }
        }
        Ok(Some(Verdict { expected, actual, unlisted_faults: faults, refusals }))
    }
}

/// Outside strings, a run of spaces counts as one.
fn even_spacing(line: &str) -> String {
    let even = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.split_whitespace().collect::<Vec<_>>().join(" "),
        _ => format!("\"{piece}\""),
    };
    let pieces = line.split('"').enumerate().map(even).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}

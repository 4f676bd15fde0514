//! Trace events as a story that a plan's author can follow.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use mentalis::emotion::Note;
use mentalis::{ActionEnd, EventKind, PlanEnd, Record};

const QUIET: Style = Style::new().dimmed();
const HEADING: Style = Style::new().bold();
const PLAN: Style = AnsiColor::Cyan.on_default();
const ACTION: Style = AnsiColor::Green.on_default().bold();
const CHANGE: Style = AnsiColor::Magenta.on_default();
const SETBACK: Style = AnsiColor::Yellow.on_default();
const FAULT: Style = AnsiColor::Red.on_default().bold();

/// Deeper plans are not indented further, or a long recursion would fill the screen with spaces.
const DEEPEST_INDENT: u32 = 12;

#[derive(Default)]
pub struct Narrator {
    tick: u64,
    /// Each agent's running intentions: a short number for each, and how many plans it has.
    intentions: HashMap<(Option<String>, u64), (usize, u32)>,
    numbered: usize,
    saw_a_plan: bool,
}

impl Narrator {
    pub fn saw_a_plan(&self) -> bool {
        self.saw_a_plan
    }

    pub fn tell(&mut self, record: &Record<'_>, out: &mut impl Write) -> io::Result<()> {
        let Some((style, text)) = describe(record) else { return Ok(()) };
        if std::mem::replace(&mut self.tick, record.event.tick) != record.event.tick {
            writeln!(out, "{HEADING}tick {}{HEADING:#}", self.tick)?;
        }
        let (number, depth) = self.place(record);
        let who = record.agent.map(|name| format!("{name} ")).unwrap_or_default();
        let indent = 2 * depth.min(DEEPEST_INDENT) as usize;
        let margin = format!("  {who}{QUIET}{number:<4}{QUIET:#} {:indent$}", "");
        writeln!(out, "{margin}{style}{text}{style:#}")?;
        match &record.psyche {
            Some(Note::Decision(decision)) => {
                writeln!(
                    out,
                    "{margin}  {QUIET}chose {}{QUIET:#}",
                    crate::emotion::summary(decision)
                )
            }
            Some(Note::Refusal { reason, .. }) => {
                writeln!(out, "{margin}  {FAULT}{reason}{FAULT:#}")
            }
            _ => Ok(()),
        }
    }

    /// The label and indentation of an event's line.
    fn place(&mut self, record: &Record<'_>) -> (String, u32) {
        let Some(id) = record.event.intention else { return (String::new(), 0) };
        let key = (record.agent.map(str::to_owned), id);
        let (number, depth) = match record.event.kind {
            EventKind::PlanStarted { depth, .. } => {
                self.saw_a_plan = true;
                let entry = self.intentions.entry(key).or_insert_with(|| {
                    self.numbered += 1;
                    (self.numbered, 0)
                });
                entry.1 = depth + 1;
                (Some(entry.0), depth)
            }
            EventKind::PlanEnded { depth: 0, .. } => {
                (self.intentions.remove(&key).map(|entry| entry.0), 0)
            }
            EventKind::PlanEnded { depth, .. } => {
                let entry = self.intentions.get_mut(&key);
                (entry.map(|entry| std::mem::replace(entry, (entry.0, depth)).0), depth)
            }
            _ => self
                .intentions
                .get(&key)
                .map_or((None, 0), |&(number, depth)| (Some(number), depth)),
        };
        (number.map(|number| format!("#{number}")).unwrap_or_default(), depth)
    }
}

fn describe(record: &Record<'_>) -> Option<(Style, String)> {
    Some(match &record.event.kind {
        EventKind::FactAdded { fact } => (CHANGE, format!("+ {fact}")),
        EventKind::FactRemoved { fact } => (CHANGE, format!("- {fact}")),
        EventKind::PlanStarted { plan, cause, removed, bindings, .. } => {
            let values: String =
                bindings.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
            (PLAN, format!("@{plan}  (for {}{cause}{values})", if *removed { "~" } else { "" }))
        }
        EventKind::PlanEnded { plan, end, .. } => match end {
            PlanEnd::Succeeded => (PLAN, format!("@{plan} succeeded")),
            PlanEnd::Failed => (SETBACK, format!("@{plan} failed")),
            PlanEnd::Stopped => (SETBACK, format!("@{plan} stopped: a WHILE no longer holds")),
            PlanEnd::Dropped => (SETBACK, format!("@{plan} was dropped")),
        },
        EventKind::NoPlan { goal } => (SETBACK, format!("no untried plan applies to {goal}")),
        EventKind::StepEnded { step, succeeded, .. } => {
            let words: Vec<_> = step.split_whitespace().collect();
            // The other kinds of step show themselves by what they do.
            let is_test = |word: &&str| {
                ["QUERY", "WAIT", "SLEEP", "ASK"].iter().any(|verb| word.eq_ignore_ascii_case(verb))
            };
            words.iter().any(is_test).then(|| {
                (QUIET, format!("{}: {}", words.join(" "), if *succeeded { "yes" } else { "no" }))
            })?
        }
        EventKind::TimedOut { at } => (SETBACK, format!("time ran out at {at}")),
        EventKind::ActionStarted { action, .. } => (ACTION, format!("start {action}")),
        EventKind::ActionEnded { action, end, .. } => match end {
            ActionEnd::Succeeded => (QUIET, format!("{action} succeeded")),
            ActionEnd::Failed => (SETBACK, format!("{action} failed")),
            ActionEnd::Cancelled => (SETBACK, format!("cancel {action}")),
        },
        EventKind::ActionBlocked { action } => (SETBACK, format!("{action} waits for a resource")),
        EventKind::Fault(fault) => (FAULT, format!("fault: {fault}")),
        _ => (
            ACTION,
            Record { agent: None, ..record.clone() }.plain()?.split_once(' ')?.1.to_owned(),
        ),
    })
}

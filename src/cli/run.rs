//! `mentalis run`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use mentalis::{Diagnostics, EventKind, Record, Scenario};

use crate::narrate::Narrator;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario (.toml), or a plan file to try out with --fact
    file: PathBuf,
    /// Print only the lines that `expect` holds
    #[arg(long, conflicts_with = "json")]
    plain: bool,
    /// Print every trace event, as one JSON object a line
    #[arg(long)]
    json: bool,
    /// For a plan file: a fact or goal to start with (repeatable)
    #[arg(long, value_name = "TEXT")]
    fact: Vec<String>,
    /// For a plan file: how many ticks to run [default: 10]
    #[arg(long)]
    ticks: Option<u32>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let loaded = if !crate::is_scenario(&arguments.file) {
        improvise(arguments)
    } else if arguments.fact.is_empty() && arguments.ticks.is_none() {
        Scenario::load(&arguments.file)
    } else {
        return Err(io::Error::other(
            "--fact and --ticks are for a plan file; a scenario has `facts` and `ticks`",
        ));
    };
    if arguments.json {
        play(loaded, |record| writeln!(out, "{}", serde_json::to_string(record)?))
    } else if arguments.plain {
        play(loaded, |record| {
            if let EventKind::Fault(fault) = &record.event.kind {
                crate::complain(format_args!("fault in tick {}: {fault}", record.event.tick));
            }
            if let Some(refusal) = record.refusal() {
                crate::complain(format_args!("refused in tick {}: {refusal}", record.event.tick));
            }
            record.plain().map_or(Ok(()), |line| writeln!(out, "{line}"))
        })
    } else {
        narrate(loaded, out)
    }
}

/// The scenario that the command line describes.
fn improvise(arguments: &Arguments) -> Result<Scenario, Diagnostics> {
    let name = Path::new("(command line)");
    let plans = toml::Value::from(vec![arguments.file.to_string_lossy().into_owned()]);
    let (facts, ticks) = (toml::Value::from(arguments.fact.clone()), arguments.ticks.unwrap_or(10));
    Scenario::load_with(name, |path| {
        (path == name).then(|| format!("plans = {plans}\nfacts = {facts}\nticks = {ticks}"))
    })
}

fn narrate(loaded: Result<Scenario, Diagnostics>, out: &mut impl Write) -> io::Result<bool> {
    let mut narrator = Narrator::default();
    let played = play(loaded, |record| narrator.tell(record, out))?;
    if played && !narrator.saw_a_plan() {
        writeln!(
            out,
            "No plan started. A plan needs a goal or a fact that matches its first line, and its context."
        )?;
    }
    Ok(played)
}

fn play(
    loaded: Result<Scenario, Diagnostics>,
    mut show: impl FnMut(&Record<'_>) -> io::Result<()>,
) -> io::Result<bool> {
    crate::report(loaded.as_ref().map_or_else(|errors| errors, Scenario::warnings));
    let Ok(scenario) = loaded else { return Ok(false) };
    let mut shown = Ok(());
    let played = scenario.run(|record| {
        shown = show(&record);
        if shown.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    shown.and(played.map_err(io::Error::other)).map(|()| true)
}

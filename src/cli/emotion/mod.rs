//! `mentalis emotion`

mod plot;
mod story;

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use mentalis::Scenario;
use mentalis::emotion::{Emotions, Note, Personality, Psyche, Selection};

use plot::Plot;
use story::Story;
pub use story::summary;

/// Play a scenario, and show how its characters choose and what they come to feel
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mentalis emotion plans/emotion/companion.toml --terms\n  \
    mentalis emotion plans/emotion/bad.toml --plot bad.svg --csv bad.csv\n  \
    mentalis emotion plans/emotion/bad.toml --without-emotion")]
pub struct Arguments {
    /// A scenario (.toml)
    scenario: PathBuf,
    /// Give every agent this personality, in place of the scenario's
    #[arg(long, value_name = "FILE")]
    personality: Option<PathBuf>,
    /// Show, plot and export only this agent (repeatable)
    #[arg(long, value_name = "NAME")]
    agent: Vec<String>,
    /// Show the terms that added up to each choice
    #[arg(long)]
    terms: bool,
    /// Leave mood and emotion out of every formula
    #[arg(long)]
    without_emotion: bool,
    /// Hold mood and all emotions at this value, from 0 to 1
    #[arg(long, value_name = "VALUE", conflicts_with = "without_emotion")]
    hold: Option<f64>,
    /// How to select an intention [default: the personality's]
    #[arg(long, value_name = "RULE")]
    select: Option<Rule>,
    /// Seed the draws [default: the scenario's]
    #[arg(long)]
    seed: Option<u64>,
    /// Plot mood, trust, emotion and desire over time
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Export every value at every tick
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rule {
    /// The highest value
    Highest,
    /// At random, by the squares of the values
    Draw,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    for (path, kind) in [(&arguments.plot, "svg"), (&arguments.csv, "csv")] {
        crate::check_output(path.as_deref(), kind)?;
    }
    let Some(mut scenario) = load(arguments)? else { return Ok(false) };
    let is_shown = |psyche: &Psyche| {
        arguments.agent.is_empty() || arguments.agent.iter().any(|name| name == psyche.name())
    };
    let first: Vec<_> =
        scenario.psyches_mut().filter(|one| is_shown(one)).map(|one| one.clone()).collect();
    let plot = arguments.plot.as_ref().map(|_| Plot::new(first.len(), scenario.ticks()));
    let mut plot = plot.transpose()?;
    let mut csv = arguments.csv.as_deref().map(create).transpose()?.map(csv::Writer::from_writer);
    csv.iter_mut().try_for_each(|csv| csv.write_record(["tick", "agent", "quantity", "value"]))?;
    let mut story = Story::new(arguments.terms, first.len() > 1, scenario.ticks());
    let mut show = |tick: u32, psyche: &Psyche, notes: &[Note]| -> io::Result<()> {
        plot.iter_mut().for_each(|plot| plot.add(tick, psyche));
        csv.iter_mut().try_for_each(|csv| export(csv, tick, psyche))?;
        story.tell(tick, psyche, notes, out)
    };
    first.iter().try_for_each(|psyche| show(0, psyche, &[]))?;
    let mut shown = Ok(());
    let played = scenario.watch(|tick, psyche, notes| {
        shown = if is_shown(psyche) { show(tick, psyche, notes) } else { Ok(()) };
        if shown.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    shown.and(played.map_err(io::Error::other))?;
    csv.iter_mut().try_for_each(csv::Writer::flush)?;
    if let Some((plot, path)) = plot.zip(arguments.plot.as_ref()) {
        let svg = plot.svg().map_err(|error| io::Error::other(error.to_string()))?;
        create(path)?.write_all(svg.as_bytes())?;
    }
    story.end(out).map(|()| true)
}

/// The scenario, with the options applied. `None` if its errors have been reported.
fn load(arguments: &Arguments) -> io::Result<Option<Scenario>> {
    if !crate::is_scenario(&arguments.scenario) {
        return Err(io::Error::other(
            "this command plays a scenario (.toml); name a personality in it, or with --personality",
        ));
    }
    let scenario = Scenario::load(&arguments.scenario).inspect_err(crate::report);
    let personality = arguments.personality.as_ref().map(Personality::load).transpose();
    let (Ok(mut scenario), Ok(personality)) = (scenario, personality.inspect_err(crate::report))
    else {
        return Ok(None);
    };
    personality.inspect(|personality| scenario.set_personality(personality));
    crate::report(scenario.warnings());
    let off = arguments.without_emotion.then_some(Emotions::Off);
    let mut names = Vec::new();
    for psyche in scenario.psyches_mut() {
        if let Some(emotions) = arguments.hold.map(Emotions::Held).or(off) {
            let refuse = |error| io::Error::other(format!("--hold: {error}"));
            psyche.set_emotions(emotions).map_err(refuse)?;
        }
        match arguments.select {
            Some(Rule::Highest) => psyche.set_selection(Selection::Highest),
            Some(Rule::Draw) => psyche.set_selection(Selection::Draw),
            None => {}
        }
        arguments.seed.inspect(|&seed| psyche.set_seed(seed));
        names.push(psyche.name().to_owned());
    }
    let problem = match arguments.agent.iter().find(|name| !names.contains(name)) {
        _ if names.is_empty() => {
            "no agent has a personality; add `personality = \"FILE\"`, or pass --personality".into()
        }
        Some(name) => {
            format!("no agent `{name}` has a personality; these do: {}", names.join(", "))
        }
        None => return Ok(Some(scenario)),
    };
    Err(io::Error::other(problem))
}

fn create(path: &Path) -> io::Result<File> {
    let refuse = |error| io::Error::other(format!("cannot write `{}`: {error}", path.display()));
    File::create(path).map_err(refuse)
}

fn export(csv: &mut csv::Writer<File>, tick: u32, psyche: &Psyche) -> csv::Result<()> {
    // A spreadsheet would run such a name as a formula.
    let quote = if psyche.name().starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    let agent = format!("{quote}{}", psyche.name());
    let mut readings = psyche.readings();
    readings.try_for_each(|(quantity, value)| {
        csv.serialize((tick, &agent, quantity.to_string(), value))
    })
}

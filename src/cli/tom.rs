//! `mentalis tom`

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use mentalis::tom::{Error, Reasoner, Solver, Theory};
use serde::Serialize;

/// Work out what to make a player observe, so that they never do what must be avoided
#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 on an error. That no manipulation works is a result, not an error.\n\n\
    Examples:\n  mentalis tom theories/player.theory\n  \
    mentalis tom theories/player.theory --known \"~near_item(red)\" --all\n  \
    mentalis tom theories/player.theory --emit graph | dot -Tsvg > player.svg"
)]
#[group(skip)]
pub struct Arguments {
    /// A model of the player's mind (.theory)
    file: PathBuf,
    /// An observation that the player is known to make, or with `~` not to make (repeatable)
    #[arg(long, value_name = "OBSERVATION")]
    known: Vec<String>,
    /// List every manipulation that works with nothing to spare, cheapest first
    #[arg(long, group = "question")]
    all: bool,
    /// List the extensions of the default theory
    #[arg(long, group = "question")]
    extensions: bool,
    /// Print a step of the translation
    #[arg(long, group = "question", value_name = "STEP", conflicts_with = "json")]
    emit: Option<Step>,
    /// How many answers or extensions to list
    #[arg(long, default_value_t = 100, value_name = "N")]
    most: usize,
    /// Print one JSON object for each answer or extension
    #[arg(long)]
    json: bool,
    /// [default: embedded, or clingo for a theory with cycles]
    #[arg(long)]
    solver: Option<SolverName>,
    /// Give up on an answer or extension after this much work [default: 500000000]
    #[arg(long, value_name = "UNITS")]
    work: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Step {
    /// The graph, with the answer marked, for Graphviz
    #[value(alias = "dot")]
    Graph,
    /// The default theory, as a theory file
    Defaults,
    /// The answer-set program, for clingo
    #[value(alias = "asp")]
    Program,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SolverName {
    Embedded,
    Clingo,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let loaded = Theory::load(&arguments.file);
    crate::report(loaded.as_ref().map_or_else(|errors| errors, Theory::warnings));
    let Ok(theory) = loaded else { return Ok(false) };
    let reasoner = || reasoner(&theory, arguments);
    match arguments.emit {
        Some(Step::Defaults | Step::Program) if !arguments.known.is_empty() => {
            return Err(io::Error::other(
                "--known is no part of this step; add FACT lines to the theory",
            ));
        }
        Some(Step::Defaults) => write!(out, "{}", theory.to_defaults())?,
        Some(Step::Program) => write!(out, "{}", theory.to_program())?,
        Some(Step::Graph) => {
            let answer =
                reasoner().and_then(|mut reasoner| reasoner.answer().map_err(io::Error::other));
            write!(out, "{}", theory.to_dot(answer.as_ref().ok()))?;
            answer?;
        }
        None if arguments.extensions => {
            if list(reasoner()?.extensions(), arguments, out)? == 0 && !arguments.json {
                writeln!(out, "There is no extension.")?;
            }
        }
        None => {
            let wanted = if arguments.all { usize::MAX } else { 1 };
            list(reasoner()?.minimal_answers().take(wanted), arguments, out)?;
        }
    }
    Ok(true)
}

fn reasoner(theory: &Theory, arguments: &Arguments) -> io::Result<Reasoner> {
    let mut reasoner = match arguments.solver {
        None => Reasoner::new(theory),
        Some(SolverName::Embedded) => Reasoner::with_solver(theory, Solver::Embedded),
        Some(SolverName::Clingo) => Reasoner::with_solver(theory, Solver::Clingo),
    }
    .map_err(io::Error::other)?;
    arguments.work.inspect(|&units| reasoner.set_work_limit(units));
    let mut learn = |literal, observed| reasoner.learn(literal, observed).map_err(io::Error::other);
    arguments.known.iter().try_for_each(|literal| learn(literal, Some(true)).map(drop))?;
    // The second time round, only what a later literal has overturned is news.
    for literal in &arguments.known {
        if learn(literal, Some(true))? {
            return Err(io::Error::other(format!(
                "--known gives both `{literal}` and its opposite"
            )));
        }
    }
    Ok(reasoner)
}

fn list(
    items: impl Iterator<Item = Result<impl Display + Serialize, Error>>,
    arguments: &Arguments,
    out: &mut impl Write,
) -> io::Result<usize> {
    let mut found = 0;
    for item in items {
        let item = item.map_err(|error| match error {
            Error::TooHard(_) => io::Error::other(format!("{error}; --work allows more")),
            _ => io::Error::other(error),
        })?;
        found += 1;
        if found > arguments.most {
            out.flush()?;
            crate::complain(format_args!(
                "There are more than these {}; --most lists more.",
                arguments.most
            ));
            break;
        }
        match arguments.json {
            true => writeln!(out, "{}", serde_json::to_string(&item)?)?,
            false => writeln!(out, "{item}")?,
        }
    }
    Ok(found)
}

//! The `mentalis` command.

mod arena;
mod check;
mod emotion;
mod narrate;
mod observe;
mod run;
mod screen;
mod seeds;
mod soccer;
mod table;
mod test;
mod tom;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use mentalis::Diagnostics;

/// Checks, runs and tests the .plan files that drive game characters.
///
/// With no command, it starts the arena game.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Report the errors and warnings in plans and the files that go with them
    #[command(
        after_help = "Exits with 1 if there is an error.\n\nExample:\n  mentalis check plans/guard.plan"
    )]
    Check(check::Arguments),
    /// Play a scenario, and show what its agents think and do
    #[command(after_help = "Examples:\n  mentalis run plans/guard.toml\n  \
        mentalis run plans/guard.plan --fact \"SG_Guard\" --fact \"Post gate\" --ticks 5")]
    Run(run::Arguments),
    /// Play scenarios, and compare what happens with their `expect`
    #[command(
        after_help = "Exits with 1 on any difference.\n\nExample:\n  mentalis test plans/*.toml"
    )]
    Test {
        /// Scenario files (.toml)
        #[arg(required = true, value_name = "SCENARIO")]
        files: Vec<PathBuf>,
    },
    Tom(tom::Arguments),
    Observe(observe::Arguments),
    Emotion(emotion::Arguments),
    Arena(arena::Arguments),
    Soccer(soccer::Arguments),
}

fn main() -> ExitCode {
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    let succeeded = match Arguments::parse().command {
        Some(Command::Check(arguments)) => check::check(&arguments, &mut out),
        Some(Command::Run(arguments)) => run::run(&arguments, &mut out),
        Some(Command::Test { files }) => test::test(&files, &mut out),
        Some(Command::Tom(arguments)) => tom::run(&arguments, &mut out),
        Some(Command::Observe(arguments)) => observe::run(&arguments, &mut out),
        Some(Command::Emotion(arguments)) => emotion::run(&arguments, &mut out),
        Some(Command::Arena(arguments)) => arena::run(&arguments, &mut out),
        Some(Command::Soccer(arguments)) => soccer::run(&arguments, &mut out),
        None => arena::demonstrate(&mut out),
    };
    match succeeded.and_then(|succeeded| out.flush().map(|()| succeeded)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::from(141),
        Err(error) => {
            complain(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// With standard error closed there is nobody to tell, which is no reason to panic.
fn complain(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

fn report(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        complain(format_args!("{}\n", diagnostics.coloured()));
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A slip such as `--plot guard.plan` must not overwrite the user's work.
fn check_output(path: Option<&Path>, extension: &str) -> io::Result<()> {
    let wrong = path.filter(|path| !has_extension(path, extension));
    wrong.map_or(Ok(()), |path| {
        Err(io::Error::other(format!("`{}` must end in .{extension}", path.display())))
    })
}

fn is_scenario(path: &Path) -> bool {
    has_extension(path, "toml")
}

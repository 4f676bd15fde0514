//! `mentalis check`

use std::io::{self, Write};
use std::path::PathBuf;

use mentalis::{Diagnostics, Library, Scenario, Severity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Plan files, each checked with what it includes; or scenarios (.toml), with their plans
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check the plan files as one library, as a game that loads them all would
    #[arg(long)]
    together: bool,
    /// Print one JSON object for each error and warning
    #[arg(long)]
    json: bool,
}

pub fn check(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let (scenarios, plans): (Vec<_>, Vec<_>) =
        arguments.files.iter().partition(|file| crate::is_scenario(file));
    let mut found = Diagnostics::default();
    for files in plans.chunks(if arguments.together { usize::MAX } else { 1 }) {
        let built = files
            .iter()
            .fold(Library::builder().any_host_names(), |builder, file| builder.file(file))
            .build();
        found.merge(built.as_ref().map_or_else(|errors| errors, Library::warnings));
    }
    for file in scenarios {
        found.merge(Scenario::load(file).as_ref().map_or_else(|errors| errors, Scenario::warnings));
    }
    let (errors, warnings) = (found.count(Severity::Error), found.count(Severity::Warning));
    if arguments.json {
        found
            .iter()
            .try_for_each(|diagnostic| writeln!(out, "{}", serde_json::to_string(&diagnostic)?))?;
    } else if found.is_empty() {
        writeln!(out, "no errors or warnings")?;
    } else {
        let plural = |count| if count == 1 { "" } else { "s" };
        writeln!(
            out,
            "{}\n\n{errors} error{}, {warnings} warning{}",
            found.coloured(),
            plural(errors),
            plural(warnings)
        )?;
    }
    Ok(errors == 0)
}

//! `mentalis check`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mentalis::arena::Map;
use mentalis::emotion::Personality;
use mentalis::observer::Story;
use mentalis::soccer::Team;
use mentalis::tom::Theory;
use mentalis::{Diagnostics, Library, Scenario, Severity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Plan files, each checked with what it includes; scenarios (.toml), with their plans; or
    /// .theory, .scene, .personality and .map files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check the plan files as one library, as a game that loads them all would
    #[arg(long)]
    together: bool,
    /// Check each FILE, which can then be a folder, as a soccer team's plans
    #[arg(long, conflicts_with = "together")]
    soccer: bool,
    /// Print one JSON object for each error and warning
    #[arg(long)]
    json: bool,
}

/// `None` for a file that is taken to hold plans.
fn check_by_extension(file: &Path) -> Option<Result<Diagnostics, Diagnostics>> {
    Some(match file.extension()?.to_ascii_lowercase().to_str()? {
        "toml" => Scenario::load(file).map(|scenario| scenario.warnings().clone()),
        "theory" => Theory::load(file).map(|theory| theory.warnings().clone()),
        "scene" => Story::load(file).map(|story| story.warnings().clone()),
        "personality" => Personality::load(file).map(|it| it.warnings().clone()),
        "map" => Map::load(file).map(|map| map.warnings().clone()),
        _ => return None,
    })
}

pub fn check(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let (mut found, mut plans) = (Diagnostics::default(), Vec::new());
    for file in &arguments.files {
        if file.is_dir() && !arguments.soccer {
            let why = "is a folder; name its files, or pass --soccer if it is a team";
            return Err(io::Error::other(format!("`{}` {why}", file.display())));
        }
        let as_team = || Some(Team::load(file).map(|team| team.warnings().clone()));
        match if arguments.soccer { as_team() } else { check_by_extension(file) } {
            Some(Ok(diagnostics) | Err(diagnostics)) => found.merge(&diagnostics),
            None => plans.push(file),
        }
    }
    for files in plans.chunks(if arguments.together { usize::MAX } else { 1 }) {
        let built = files
            .iter()
            .fold(Library::builder().any_host_names(), |builder, file| builder.file(file))
            .reader(Team::reader())
            .build();
        found.merge(built.as_ref().map_or_else(|errors| errors, Library::warnings));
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

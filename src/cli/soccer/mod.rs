//! `mentalis soccer`

mod link;
mod team;

use std::io::{self, Write};
use std::path::Path;

use mentalis::soccer::Team;

/// Play RoboCup 2D soccer with a team that plans drive
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Team(team::TeamArguments),
    Player(team::PlayerArguments),
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    match &arguments.command {
        Command::Team(arguments) => team::team(arguments, out),
        Command::Player(arguments) => team::player(arguments, out),
    }
}

/// The built-in team if no plans are named. `None` if they have errors, which are then reported.
fn load_team(plans: Option<&Path>) -> Option<Team> {
    let loaded = plans.map_or_else(|| Ok(Team::built_in()), Team::load);
    crate::report(loaded.as_ref().map_or_else(|errors| errors, Team::warnings));
    loaded.ok()
}

//! `mentalis soccer`

mod fixture;
mod link;
mod matches;
mod pitch_view;
mod results;
mod serve;
mod team;
mod watch;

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
    Match(matches::Arguments),
    Team(team::TeamArguments),
    Player(team::PlayerArguments),
    Serve(serve::Arguments),
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    match &arguments.command {
        Command::Match(arguments) => matches::run(arguments, out),
        Command::Serve(arguments) => serve::run(arguments, out),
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

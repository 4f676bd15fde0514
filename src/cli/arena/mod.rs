//! `mentalis arena`

mod board_view;
mod cast;
mod panel;
mod play;
mod ratings;
mod report;
mod statistics;
mod study;
mod tournament;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use crate::screen::has_terminal;
use crate::seeds::seeds;
use cast::{Cast, Choices};

/// Play against an NPC that hunts you, or compare NPCs against simulated players
///
/// In a terminal this starts a game: take four items, and lose as few lives as you can. With
/// --seeds or --json, or with no terminal, it plays a tournament.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mentalis arena\n  mentalis arena --watch --npc tom --map warren\n  \
    mentalis arena --seeds 0..200\n  mentalis arena --npc my.plan --seeds 0..200 --json\n  \
    mentalis arena --study"
)]
pub struct Arguments {
    #[command(flatten)]
    choices: Choices,
    /// Watch a simulated player
    #[arg(long, group = "mode")]
    watch: bool,
    /// Play a tournament: for each NPC one game a seed, with the maps and players in rotation.
    /// `0..200` is 200 seeds, and `7` is one [default: 0..200]
    #[arg(long, value_name = "FROM..TO", value_parser = seeds, conflicts_with_all = ["study", "report"])]
    seeds: Option<Range<u64>>,
    /// Print a tournament as one JSON object a game
    #[arg(long, conflicts_with = "mode")]
    json: bool,
    /// Have a person play three unnamed NPCs and rate each, and add the ratings to a file
    #[arg(long, group = "mode", value_name = "FILE.csv", num_args = 0..=1, default_missing_value = RATINGS)]
    #[arg(conflicts_with = "player")]
    study: Option<PathBuf>,
    /// Print the means, deviations and pairwise ANOVA of a study's file
    #[arg(long, group = "mode", value_name = "FILE.csv", num_args = 0..=1, default_missing_value = RATINGS)]
    #[arg(conflicts_with = "Choices")]
    report: Option<PathBuf>,
}

const RATINGS: &str = "ratings.csv";

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    if let Some(file) = &arguments.report {
        return report::print(&ratings::read(file)?, out).map(|()| true);
    }
    let Some(cast) = Cast::load(&arguments.choices)? else { return Ok(false) };
    let wants_a_tournament = arguments.json || arguments.seeds.is_some() || !has_terminal();
    if let Some(file) = &arguments.study {
        study::conduct(&arguments.choices.for_a_study(cast), file, out)?;
    } else if arguments.watch || !wants_a_tournament {
        let seed = arguments.seeds.as_ref().map(|seeds| seeds.start);
        play::freely(&cast, arguments.watch || arguments.choices.names_a_player(), seed, out)?;
    } else {
        tournament::hold(&cast, arguments.seeds.clone().unwrap_or(0..200), arguments.json, out)?;
    }
    Ok(true)
}

/// A game in a terminal, and a short tournament elsewhere.
pub fn demonstrate(out: &mut impl Write) -> io::Result<bool> {
    let Some(cast) = Cast::load(&Choices::default())? else { return Ok(false) };
    if has_terminal() {
        play::freely(&cast, false, None, out)?;
    } else {
        tournament::hold(&cast, 0..cast.pairings() as u64, false, out)?;
        writeln!(out, "\nIn a terminal, you can play these NPCs yourself.")?;
    }
    writeln!(out, "For your own plans, maps and tournaments, see `mentalis --help`.")?;
    Ok(true)
}

/// The standard library keys each hasher from the system's dice.
fn random_seed() -> u64 {
    RandomState::new().hash_one(())
}

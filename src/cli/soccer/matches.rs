//! `mentalis soccer match`

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mentalis::soccer::rules::is_team_name;
use mentalis::soccer::{Match, Team};

use super::fixture::{LogFile, Rules};
use super::results::{Record, Summary};
use super::{load_team, watch};
use crate::seeds::{play_in_order, seeds};

/// Cycles before each half. Nobody has to connect, so they are few.
const LINING_UP: u32 = 10;

/// Play matches on the embedded pitch, which needs no server
///
/// A seed fixes its match exactly. Several seeds are played on all cores, and reported in order.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mentalis soccer match --watch\n  \
    mentalis soccer match --left my-team --seeds 0..10\n  mentalis soccer match --seeds 0..10 --json\n  \
    mentalis soccer match --seeds 7 --rcg match.rcg")]
pub struct Arguments {
    /// The left team's plans: a folder or one .plan file [default: the built-in team]
    #[arg(long, value_name = "DIR")]
    left: Option<PathBuf>,
    /// The right team's plans [default: the built-in team]
    #[arg(long, value_name = "DIR")]
    right: Option<PathBuf>,
    /// One match a seed. `0..10` is ten seeds, and `7` is one
    #[arg(long, value_name = "FROM..TO", value_parser = seeds, default_value = "0")]
    seeds: Range<u64>,
    /// Print one JSON object a match
    #[arg(long)]
    json: bool,
    /// Show the matches in the terminal
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    rules: Rules,
    /// Write a game log, which rcssmonitor replays. Several seeds give FILE-SEED.rcg
    #[arg(long, value_name = "FILE.rcg")]
    rcg: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    let paths = [arguments.left.as_deref(), arguments.right.as_deref()];
    let Some(left) = load_team(paths[0]) else { return Ok(false) };
    let Some(right) = (if paths[0] == paths[1] { Some(left.clone()) } else { load_team(paths[1]) })
    else {
        return Ok(false);
    };
    let series = Series { arguments, teams: [left, right], names: names(paths) };
    if arguments.watch { watch::all(&series, out) } else { series.report(out) }.map(|()| true)
}

/// Teams are called after their plans, where the protocol allows that.
fn names(paths: [Option<&Path>; 2]) -> [String; 2] {
    let [left, right] = paths.map(|path| match path {
        Some(path) => path.file_stem()?.to_str().filter(|name| is_team_name(name)),
        None => Some("built-in"),
    });
    match [left.unwrap_or("left"), right.unwrap_or("right")] {
        [left, right] if left == right => ["left", "right"],
        names => names,
    }
    .map(String::from)
}

pub struct Series<'a> {
    arguments: &'a Arguments,
    teams: [Team; 2],
    names: [String; 2],
}

impl Series<'_> {
    pub fn seeds(&self) -> Range<u64> {
        self.arguments.seeds.clone()
    }

    pub fn start(&self, seed: u64) -> io::Result<(Match, LogFile)> {
        let teams = [0, 1].map(|side| (self.names[side].as_str(), &self.teams[side]));
        let mut setup = self.arguments.rules.setup();
        setup.params.kick_off_wait = LINING_UP;
        let game = Match::new(teams, setup, seed).map_err(io::Error::other)?;
        let log = LogFile::create(self.log_path(seed).as_deref(), game.pitch())?;
        Ok((game, log))
    }

    fn log_path(&self, seed: u64) -> Option<PathBuf> {
        let path = self.arguments.rcg.as_ref()?;
        if self.seeds().nth(1).is_none() {
            return Some(path.clone());
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{seed}.rcg"));
        Some(path.with_file_name(name))
    }

    fn report(&self, out: &mut impl Write) -> io::Result<()> {
        let cycles = 2 * u64::from(self.arguments.rules.setup().params.half_cycles());
        let progress =
            ProgressBar::new((self.seeds().end - self.seeds().start).saturating_mul(cycles))
                .with_style(
                    ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} to go")
                        .map_err(io::Error::other)?,
                )
                .with_finish(ProgressFinish::AndClear);
        let (mut summary, mut told) = (Summary::default(), HashSet::new());
        play_in_order(
            self.seeds(),
            |seed| self.play(seed, &progress),
            |record| {
                progress.suspend(|| {
                    record.warn(&mut told);
                    if self.arguments.json {
                        writeln!(out, "{}", serde_json::to_string(&record)?)?;
                        return out.flush();
                    }
                    summary.add(&record);
                    Ok(())
                })
            },
        )?;
        progress.finish_and_clear();
        if self.arguments.json { Ok(()) } else { summary.print(&self.names, out) }
    }

    fn play(&self, seed: u64, progress: &ProgressBar) -> io::Result<Record> {
        let (mut game, mut log) = self.start(seed)?;
        let mut goes_on = true;
        while goes_on {
            let before = game.pitch().time();
            goes_on = game.step();
            log.record(game.pitch())?;
            progress.inc(game.pitch().time().saturating_sub(before).into());
        }
        log.finish()?;
        Ok(Record::of(&mut game, seed))
    }
}

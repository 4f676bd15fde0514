//! `mentalis soccer team` and `mentalis soccer player`

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use mentalis::soccer::rules::{Side, TEAM_SIZE};
use mentalis::soccer::{Entry, Player, Standing};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::link::{Link, Server};
use crate::complain;

#[derive(clap::Args)]
struct Options {
    /// A folder of .plan files, or one such file [default: the built-in team]
    #[arg(long, value_name = "DIR")]
    plans: Option<PathBuf>,
    /// The server's address
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The server's port for players
    #[arg(long, default_value_t = 6000, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// The team's name: up to 15 letters, digits, `-` or `_`
    #[arg(long, default_value = "Mentalis")]
    name: String,
    /// Give up when the server has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 6)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Believe the true state, if the server sends it (server::fullstate_l or _r)
    #[arg(long)]
    fullstate: bool,
}

/// Field eleven players on an rcssserver, each with its own connection and mind
#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 if a player cannot join, or loses the server.\n\nExample:\n  \
    mentalis soccer team --plans plans/soccer/starter --name Rovers"
)]
pub struct TeamArguments {
    #[command(flatten)]
    options: Options,
    /// Take over all shirts of the team of this name, once the ball is out of open play
    #[arg(long)]
    reconnect: bool,
}

/// Field one player on an rcssserver
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mentalis soccer player --keeper\n  \
    mentalis soccer player --reconnect 7")]
pub struct PlayerArguments {
    #[command(flatten)]
    options: Options,
    /// Join as the keeper. Start it first: the plans expect number 1 in goal
    #[arg(long)]
    keeper: bool,
    /// Take over this shirt, from whoever has or had it, once the ball is out of open play
    #[arg(long, value_name = "NUMBER")]
    reconnect: Option<u8>,
}

pub fn team(arguments: &TeamArguments, out: &mut impl Write) -> io::Result<bool> {
    let entry = |number| Entry {
        keeper: number == 1,
        reconnect: arguments.reconnect.then_some(number),
        ..Entry::default()
    };
    field(&arguments.options, (1..=TEAM_SIZE as u8).map(entry), out)
}

pub fn player(arguments: &PlayerArguments, out: &mut impl Write) -> io::Result<bool> {
    let PlayerArguments { keeper, reconnect, .. } = *arguments;
    let keeper = keeper || reconnect == Some(1);
    field(&arguments.options, [Entry { keeper, reconnect, ..Entry::default() }].into_iter(), out)
}

fn field(
    options: &Options,
    entries: impl Iterator<Item = Entry>,
    out: &mut impl Write,
) -> io::Result<bool> {
    let Some(team) = super::load_team(options.plans.as_deref()) else { return Ok(false) };
    let entries: Vec<_> = entries.collect();
    let is_returning = entries.iter().any(|entry| entry.reconnect.is_some());
    let make =
        |entry| Player::new(&team, &options.name, Entry { fullstate: options.fullstate, ..entry });
    let players =
        entries.into_iter().map(make).collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let (wanted, stop) = (players.len(), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    if is_returning {
        complain("A server takes players back only outside open play, so this may wait.");
    }
    let patience = Duration::from_secs(options.timeout.into());
    let server = Server { address: resolve(options)?, patience, stop: &stop };
    let (finishers, announced) = thread::scope(|scope| {
        let (mut threads, mut shirts) = (Vec::new(), Vec::new());
        // One at a time, since shirts go by the order of arrival.
        for player in players {
            match Link::join(player, server) {
                Ok(link) => {
                    shirts.extend(link.player.shirt());
                    threads.push(scope.spawn(|| play(link)));
                }
                Err(why) => {
                    let others = format!("; players who have joined play on: {}", threads.len());
                    let others = if threads.is_empty() { "" } else { &others };
                    complain(format_args!("error: {why}{others}"));
                    break;
                }
            }
        }
        let announced = announce(&options.name, &shirts, out);
        let finishers = threads.into_iter().filter_map(|thread| thread.join().ok()?);
        (finishers.collect::<Vec<_>>(), announced)
    });
    announced?;
    sum_up(&options.name, &finishers, out)?;
    Ok(finishers.len() == wanted)
}

fn announce(name: &str, shirts: &[(Side, u8)], out: &mut impl Write) -> io::Result<()> {
    let who = match shirts {
        [] => return Ok(()),
        [(_, number)] => format!("number {number}"),
        _ => format!("{} players", shirts.len()),
    };
    writeln!(out, "{name}: {who} on the {}", ["left", "right"][shirts[0].0.index()])?;
    out.flush()
}

fn sum_up(name: &str, finishers: &[Player], out: &mut impl Write) -> io::Result<()> {
    let joined = finishers.iter().filter(|player| player.shirt().is_some());
    let Some(last) = joined.max_by_key(|player| player.time()) else { return Ok(()) };
    let ([ours, theirs], time) = (last.score(), last.time());
    write!(out, "{name} {ours}-{theirs}")?;
    if let Some([ours, theirs]) = last.shoot_out_score() {
        write!(out, " ({ours}-{theirs} on penalties)")?;
    }
    let missed: u32 = finishers.iter().map(Player::missed_cycles).sum();
    writeln!(out, " after {time} cycles; {missed} missed")
}

/// The server speaks only IPv4.
fn resolve(Options { host, port, .. }: &Options) -> io::Result<SocketAddr> {
    let unknown = |why: &dyn std::fmt::Display| {
        io::Error::other(format!("cannot use the host {host:?}: {why}"))
    };
    let mut addresses = (host.as_str(), *port).to_socket_addrs().map_err(|why| unknown(&why))?;
    addresses.find(SocketAddr::is_ipv4).ok_or_else(|| unknown(&"it has no IPv4 address"))
}

/// The player as it leaves, or `None` if it has lost the server.
fn play(mut link: Link) -> Option<Player> {
    let number = link.player.shirt().map_or(0, |(_, number)| number);
    while link.player.standing() == Standing::Playing && !link.is_stopped() {
        link.serve().map_err(|why| complain(format_args!("error: player {number}: {why}"))).ok()?;
        for note in link.player.take_notes() {
            complain(format_args!("warning: player {number}: {note}"));
        }
    }
    Some(link.player.clone())
}

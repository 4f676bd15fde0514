//! What a match costs on the embedded pitch, and beside rcssserver and a rival team if they are named.

mod real_server;

use cpu_time::ProcessTime;
use mentalis::soccer::pitch::{Pitch, PlayerId, Setup};
use mentalis::soccer::rules::PlayMode;
use mentalis::soccer::{Entry, Player, Team};

use crate::Outcome;
use crate::timing::{median, require};

const SEEDS: u64 = 3;

/// All that the players sent in a match, so that the pitch can play it again without them.
#[derive(Default)]
struct Script {
    greetings: Vec<Vec<u8>>,
    cycles: Vec<Vec<(PlayerId, Vec<u8>)>>,
}

fn play(team: &Team, seed: u64) -> Outcome<(Pitch, Script)> {
    let (mut pitch, mut script) = (Pitch::new(Setup::default(), seed), Script::default());
    let mut players = Vec::new();
    for id in PlayerId::all() {
        let entry = Entry { keeper: id.number() == 1, seed, ..Entry::default() };
        let mut player = Player::new(team, &id.side().to_string(), entry)?;
        script.greetings.push(player.greeting().to_vec());
        players.push((pitch.join(player.greeting())?, player));
    }
    while pitch.mode() != PlayMode::TimeOver {
        pitch.step();
        let mut orders = Vec::new();
        for (id, player) in &mut players {
            pitch.deliver(*id, |datagram| _ = player.receive(datagram));
            orders.extend(player.act().map(|datagram| (*id, datagram.to_vec())));
        }
        orders.iter().for_each(|(id, datagram)| pitch.receive(*id, datagram));
        script.cycles.push(orders);
    }
    Ok((pitch, script))
}

fn replay(script: &Script, seed: u64) -> Outcome<Pitch> {
    let mut pitch = Pitch::new(Setup::default(), seed);
    script.greetings.iter().try_for_each(|greeting| pitch.join(greeting).map(drop))?;
    for orders in &script.cycles {
        pitch.step();
        for id in PlayerId::all() {
            pitch.deliver(id, |datagram| _ = std::hint::black_box(datagram));
        }
        orders.iter().for_each(|(id, datagram)| pitch.receive(*id, datagram));
    }
    Ok(pitch)
}

/// Seconds for the pitch, and for one player in one cycle.
fn time_a_match(team: &Team, seed: u64) -> Outcome<(f64, f64)> {
    let start = ProcessTime::now();
    let (played, script) = play(team, seed)?;
    let whole = start.elapsed();
    let replayed = replay(&script, seed)?;
    let pitch = start.elapsed() - whole;
    require("the replay", (replayed.calls(), replayed.ball()), (played.calls(), played.ball()))?;
    let player_cycles = f64::from(played.time()) * script.greetings.len() as f64;
    Ok((pitch.as_secs_f64(), (whole - pitch).as_secs_f64() / player_cycles))
}

pub fn compare() -> Outcome {
    let team = Team::built_in();
    let times = (0..SEEDS).map(|seed| time_a_match(&team, seed)).collect::<Outcome<Vec<_>>>()?;
    let pitch = median(times.iter().map(|(pitch, _)| *pitch));
    let player = median(times.iter().map(|(_, player)| *player));
    println!("\nA soccer match in one process");
    println!("  {:<44}{pitch:10.2} s", "the pitch, players aside");
    println!("  {:<44}{:10.1} µs", "a player's cycle", player * 1e6);
    real_server::compare(pitch)
}

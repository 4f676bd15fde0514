//! The pitch on a loopback port, and teams that reach it over a bad network.

use std::collections::HashMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::loopback::{Server, receive, socket};
use crate::command_line::mentalis;

#[test]
fn players_join_at_one_port_and_play_at_another() {
    let mut server = Server::start(&["--alone", "--synch", "--wait", "2", "--speed", "20"]);
    assert!(server.door.ip().is_loopback());
    let player = socket(Duration::from_secs(20));
    let ask = |request: &str, port, answer: &str| {
        player.send_to(request.as_bytes(), port).unwrap();
        let mut replies = std::iter::from_fn(|| receive(&player));
        replies.find(|(reply, _)| reply.starts_with(answer.as_bytes())).unwrap().1
    };
    assert_eq!(ask("(hello)\0", server.door, "(error unknown_command)"), server.door);
    let inside = ask("(init Solo (version 19))\0", server.door, "(init l 1 ");
    assert_ne!(inside, server.door);
    ask("(turn 10)\0", server.door, "(error only_init_allowed_on_init_port)");
    ask("(done)\0", inside, "(hear 0 referee kick_off_l)");
    let (code, _, errors) =
        mentalis(&["soccer", "serve", "--port", &server.door.port().to_string()]);
    assert!(code == 1 && errors.contains("cannot listen on 127.0.0.1:"), "{errors}");
    player.send_to(b"(bye)\0", inside).unwrap();
    let (code, out, errors) = server.process.finish();
    assert_eq!((code, out.as_str()), (1, "Solo 0 : 0 nobody\n"));
    assert!(errors.contains("all players left"), "{errors}");
}

/// One direction of one player's traffic.
struct Wire {
    dice: SplitMix64,
    delayed: Vec<Vec<u8>>,
}

impl Wire {
    fn new(seed: u64) -> Wire {
        Wire { dice: SplitMix64::seed_from_u64(seed), delayed: Vec::new() }
    }

    /// What arrives as this is sent. One datagram in five meets with some harm.
    fn carry(&mut self, mut datagram: Vec<u8>) -> Vec<Vec<u8>> {
        // Without these there is no match to join, or no way to know that it has ended.
        if datagram.starts_with(b"(init") || datagram.ends_with(b"time_over)\0") {
            return vec![datagram];
        }
        let at = self.dice.random_range(0..datagram.len());
        match self.dice.random_range(0..25) {
            0 => return Vec::new(),
            1 => return vec![datagram; 2],
            2 => {
                self.delayed.push(datagram);
                return Vec::new();
            }
            3 => datagram.truncate(at),
            4 => datagram[at] = self.dice.random(),
            5..10 => return [datagram].into_iter().chain(self.delayed.drain(..)).collect(),
            _ => {}
        }
        vec![datagram]
    }
}

/// Stands between the players who send to `front` and the server, with a socket for each of them.
fn relay(front: &UdpSocket, door: SocketAddr, stop: &AtomicBool) {
    let inside = &std::sync::OnceLock::new();
    thread::scope(|scope| {
        let mut lines = HashMap::new();
        while !stop.load(Relaxed) {
            let Some((datagram, player)) = receive(front) else { continue };
            let seed = 2 * lines.len() as u64;
            let (back, up) = lines.entry(player).or_insert_with(|| {
                let back = socket(Duration::from_millis(100));
                let (replies, mut down) = (back.try_clone().unwrap(), Wire::new(seed));
                scope.spawn(move || {
                    while !stop.load(Relaxed) {
                        let Some((reply, sender)) = receive(&replies) else { continue };
                        inside.get_or_init(|| sender);
                        down.carry(reply)
                            .iter()
                            .for_each(|reply| drop(front.send_to(reply, player)));
                    }
                });
                (back, Wire::new(seed + 1))
            });
            let port = if datagram.starts_with(b"(init") { door } else { *inside.wait() };
            up.carry(datagram).iter().for_each(|datagram| drop(back.send_to(datagram, port)));
        }
    });
}

#[test]
fn two_teams_finish_a_match_although_datagrams_are_lost_doubled_late_and_garbled() {
    let log = tempfile::NamedTempFile::with_suffix(".rcg").unwrap();
    let mut server = Server::start(&[
        "--half-time",
        "6",
        "--speed",
        "3",
        "--wait",
        "20",
        "--rcg",
        log.path().to_str().unwrap(),
    ]);
    let (front, stop) = (socket(Duration::from_millis(100)), AtomicBool::new(false));
    let port = &front.local_addr().unwrap().port().to_string();
    let teams = thread::scope(|scope| {
        scope.spawn(|| relay(&front, server.door, &stop));
        let team = |name| {
            scope.spawn(move || mentalis(&["soccer", "team", "--port", port, "--name", name]))
        };
        let teams = ["Reds", "Blues"].map(team).map(|team| team.join());
        stop.store(true, Relaxed);
        teams.map(Result::unwrap)
    });
    assert!(teams.iter().all(|(code, ..)| *code == 0), "{teams:#?}");
    let (code, commentary, _) = server.process.finish();
    assert!(code == 0 && commentary.contains("120  full time"), "{commentary}");
    let log = std::fs::read_to_string(log.path()).unwrap();
    let last = log.lines().rfind(|line| line.starts_with("(show 119 ")).unwrap();
    let body_commands = |counts: &str| {
        counts.split(' ').take(3).map(|count| count.parse::<u32>().unwrap()).sum::<u32>()
    };
    let busy = last.split(" (c ").skip(1).filter(|counts| body_commands(counts) >= 5);
    assert_eq!(busy.count(), 22, "{last}");
}

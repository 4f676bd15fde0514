//! `mentalis soccer team` and `player`, against the embedded pitch and scripted servers on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use super::loopback::{Process, Server, join, receive, socket};

const STARTER: &str = "--plans plans/soccer/starter";

fn assert_fails(mut process: Process, reason: &str) {
    let (code, _, errors) = process.finish();
    assert!(code == 1 && errors.contains(reason), "{code}: {errors}");
}

/// A server that has let one player in, and then does only what the test does.
struct Scripted {
    socket: UdpSocket,
    player: SocketAddr,
    process: Process,
}

impl Scripted {
    fn start(words: &str) -> Scripted {
        let socket = socket(Duration::from_secs(30));
        let mut process = join(socket.local_addr().unwrap(), words);
        let (greeting, player) = receive(&socket).unwrap();
        assert_eq!(greeting, b"(init Mentalis (version 19))\0");
        socket.send_to(b"(init r 4 play_on)\0", player).unwrap();
        assert_eq!(process.line(), "Mentalis: number 4 on the right");
        Scripted { socket, player, process }
    }

    fn send(&self, messages: &[&str]) {
        for message in messages {
            self.socket.send_to(format!("{message}\0").as_bytes(), self.player).unwrap();
        }
    }

    fn reply(&self) -> String {
        String::from_utf8(receive(&self.socket).unwrap().0).unwrap()
    }
}

#[test]
fn two_teams_play_a_match_in_synch_mode() {
    let mut server = Server::start(&["--synch", "--half-time", "3", "--wait", "40"]);
    let mut left = join(server.door, "team --name Reds");
    assert_eq!(left.line(), "Reds: 11 players on the left");
    let mut right = join(server.door, &format!("team --name Blues {STARTER}"));
    assert_eq!(right.line(), "Blues: 11 players on the right");
    assert_eq!(left.finish(), (0, "Reds 0-0 after 60 cycles; 0 missed\n".into(), String::new()));
    assert_eq!(right.finish(), (0, "Blues 0-0 after 60 cycles; 0 missed\n".into(), String::new()));
    assert_eq!(server.process.finish().0, 0);
}

#[test]
fn a_player_who_is_refused_says_why() {
    let server = Server::start(&["--wait", "9999"]);
    let mut full = join(server.door, &format!("team --name Reds {STARTER}"));
    full.line();
    let mut keeper = join(server.door, "player --keeper --name Blues");
    keeper.line();
    for (words, reason) in [
        ("player --name Reds", "the team is full"),
        ("team --name Blues", "has a keeper already"),
        ("team --name Greens", "two other teams are on the pitch"),
        ("player --name Blues --reconnect 5", "no player of this team has had that number"),
        ("player --reconnect 12", "shirts go from 1 to 11"),
        ("team --name a)(bye", "cannot name a team"),
        ("team --name SixteenLettersXY", "1 to 15 letters"),
        ("team --plans nowhere", "cannot read it"),
        ("team --host ::1", "no IPv4 address"),
    ] {
        assert_fails(join(server.door, words), reason);
    }
}

#[test]
fn a_server_that_is_absent_silent_or_gone_is_reported() {
    let deaf = socket(Duration::from_secs(1));
    assert_fails(join(deaf.local_addr().unwrap(), "team --timeout 1"), "no answer from 127.0.0.1:");
    let silent = Scripted::start("player --timeout 2");
    assert_fails(silent.process, "has gone silent for 2 s");
    let server = Server::start(&[]);
    let mut player = join(server.door, "player --timeout 2");
    player.line();
    drop(server);
    assert_fails(player, "has gone");
}

#[test]
fn one_player_loses_its_place_to_another_and_the_rest_play_on() {
    let mut server = Server::start(&["--alone", "--half-time", "2", "--wait", "10"]);
    let mut team = join(server.door, &format!("team --timeout 2 {STARTER}"));
    team.line();
    let (code, out, errors) = join(server.door, "player --reconnect 7").finish();
    assert!(code == 0 && out.contains("number 7") && out.contains("after 40 cycles"), "{errors}");
    let (code, out, errors) = team.finish();
    assert!(code == 1 && out.contains("after 40 cycles"), "{out}");
    assert!(errors.starts_with("error: player 7: ") && errors.lines().count() == 1, "{errors}");
    assert_eq!(server.process.finish().0, 0);
}

#[test]
fn a_reconnecting_player_waits_for_a_stoppage() {
    let door = socket(Duration::from_secs(30));
    let mut process = join(door.local_addr().unwrap(), "player --reconnect 3");
    for answer in ["(error cannot_reconnect_while_playon)\0", "(reconnect l kick_in_r)\0"] {
        let (request, player) = receive(&door).unwrap();
        assert_eq!(request, b"(reconnect Mentalis 3)\0");
        door.send_to(answer.as_bytes(), player).unwrap();
    }
    assert_eq!(process.line(), "Mentalis: number 3 on the left");
}

#[test]
fn a_player_answers_without_a_view_reports_errors_and_leaves_at_the_end() {
    let mut server = Scripted::start("player");
    server.send(&["(sense_body 8 (speed 0 0) (head_angle 0))"]);
    assert!(server.reply().contains("(turn_neck "));
    server.send(&[
        "(error too_many_moves)",
        "(hear 9 referee penalty_onfield_l)",
        "(hear 9 referee penalty_score_r)",
        "(hear 9 referee time_over)",
    ]);
    assert_eq!(server.reply(), "(bye)\0");
    let (code, out, errors) = server.process.finish();
    assert_eq!((code, &*out), (0, "Mentalis 0-0 (1-0 on penalties) after 9 cycles; 0 missed\n"));
    assert_eq!(errors, "warning: player 4: server error: too_many_moves\n");
}

#[cfg(unix)]
#[test]
fn an_interrupted_player_says_goodbye() {
    let mut server = Scripted::start("player");
    let id = server.process.child.id().to_string();
    std::process::Command::new("sh").args(["-c", "kill -INT $0", &id]).status().unwrap();
    assert_eq!(server.reply(), "(bye)\0");
    assert_eq!(server.process.finish().0, 0);
}

//! The pitch against traffic recorded from rcssserver 19.0.0. With `RCSS_CAPTURES` naming a
//! folder of longer recordings in the same form, those are replayed as well.

use mentalis::soccer::rules::{DVec2, Motion, PlayMode};

use super::{Stage, id, still_air};
use crate::support::files;

fn recordings(own: &[&str], longer: &[&str]) -> Vec<String> {
    let own = own.iter().map(|name| format!("tests/recorded/pitch/{name}.txt").into());
    let found = std::env::var("RCSS_CAPTURES").into_iter().flat_map(|folder| files(folder, "txt"));
    let wanted =
        found.filter(|path| longer.iter().any(|name| path.to_string_lossy().contains(name)));
    own.chain(wanted).map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The tag and the message of each line.
fn lines(recording: &str) -> impl Iterator<Item = (&str, &str)> {
    let traffic = recording.lines().filter(|line| !line.starts_with('#'));
    traffic.filter_map(|line| line.split_once(" > ").or(line.split_once(" < ")))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '(', ')']).filter(|word| !word.is_empty())
}

fn numbers(text: &str) -> Vec<f64> {
    words(text).filter_map(|word| word.parse().ok()).collect()
}

fn motion(position: &[f64], velocity: &[f64]) -> Motion {
    Motion { position: DVec2::from_slice(position), velocity: DVec2::from_slice(velocity) }
}

/// The same words, and numbers that differ by no more than printing does.
fn agree(ours: &str, theirs: &str) -> bool {
    words(ours).count() == words(theirs).count()
        && words(ours).zip(words(theirs)).all(|(a, b)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() <= 2e-6 + 2e-5 * b.abs(),
            _ => a == b,
        })
}

/// Plays a recording's commands from its start, and counts the states compared.
fn replay(recording: &str) -> usize {
    let mut setup = still_air();
    (setup.has_referee, setup.params.fullstate_l) = (false, true);
    let mut stage = Stage::new(setup, 0, [0, 0]);
    let (mut compared, mut is_on_the_ball) = (0, false);
    for (tag, message) in lines(recording) {
        let at = numbers(message);
        match (tag, words(message).take(2).collect::<Vec<_>>().as_slice()) {
            ("L1", ["init", _]) => drop(stage.0.join(message.as_bytes()).unwrap()),
            ("T", ["change_mode", mode]) => stage.0.set_mode(mode.parse().unwrap()),
            ("T", ["move", "ball"]) => stage.0.place_ball(motion(&at, &at[3..])),
            ("T", ["move", "player"]) => {
                is_on_the_ball = stage.0.ball().position == DVec2::from_slice(&at[1..]);
                stage.0.place_player(id("L1"), motion(&at[1..], &at[4..]), at[3]);
            }
            // Chance decides which way a player that is put right on the ball is pushed.
            ("L1", ["fullstate", _]) if std::mem::take(&mut is_on_the_ball) => {
                let at = numbers(message.split_once("((p").unwrap().1);
                stage.wait(1).mail("L1", "");
                stage.0.place_player(id("L1"), motion(&at[2..], &at[4..]), at[6]);
            }
            ("L1", ["fullstate", _]) => {
                let ours = stage.wait(1).mail("L1", "(fullstate").remove(0);
                let [ours, theirs] =
                    [&ours, message].map(|state| state.split_once("(score").unwrap().1);
                assert!(agree(ours, theirs), "{message}\n{ours}");
                compared += 1;
            }
            ("L1", [command, _]) if *command != "player_type" => drop(stage.send("L1", message)),
            _ => {}
        }
    }
    compared
}

#[test]
fn dashes_turns_kicks_tackles_and_collisions_move_things_as_on_the_real_server() {
    for recording in recordings(&["running", "kicking", "tackling"], &["physics"]) {
        let compared = replay(&recording);
        println!("{compared} states");
        assert!(compared >= 15);
    }
}

/// A pitch that stands still in this state, as `viewer` is about to see it.
fn staged(fullstate: &str, viewer: &str) -> Stage {
    let mut setup = still_air();
    (setup.params.player_size, setup.params.ball_size) = (0.0, 0.0);
    let sizes = ["((p l ", "((p r "].map(|side| fullstate.matches(side).count() as u32);
    let mut stage = Stage::new(setup, 0, sizes);
    stage.0.set_mode(PlayMode::TimeOver);
    let mut things = fullstate.split(" ((").skip(1);
    let ball = numbers(things.next().unwrap());
    stage.0.place_ball(motion(&ball, &ball[2..]));
    for player in things {
        let (tag, at) = (words(player).skip(1).take(2).collect::<String>(), numbers(player));
        stage.0.place_player(id(&tag), motion(&at[2..], &at[4..]), at[6]);
        stage.send(&tag, &format!("(turn_neck {})", at[7]));
    }
    let width = words(fullstate).skip_while(|&word| word != "vmode").nth(2).unwrap();
    stage.send(viewer, &format!("(change_view {width})"));
    stage
}

/// What chance decides is left out: details beyond 20 m that only one view has, and pointing.
fn same_sighting(ours: &str, theirs: &str) -> bool {
    let [(our_name, ours), (their_name, theirs)] = [ours, theirs].map(|object| {
        let (name, measures) = object.split_once(')').unwrap();
        let mut measures = numbers(measures);
        measures.truncate(measures.len() / 2 * 2);
        (if name.starts_with("p ") { "p" } else { name }, measures)
    });
    let is_as_detailed = ours.len() == theirs.len() || (20.0..40.0).contains(&theirs[0]);
    our_name == their_name
        && is_as_detailed
        && ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() % 360.0 < 1e-6)
}

#[test]
fn players_see_what_they_see_on_the_real_server() {
    for recording in
        recordings(&["seeing"], &["truth-left", "truth-right", "truth-random", "truth-11v11"])
    {
        let (mut truth, mut sightings, mut misses) = (None, 0, Vec::new());
        for (tag, message) in lines(&recording) {
            if message.starts_with("(fullstate") {
                truth = Some(message);
            } else if let Some(truth) = truth.take_if(|_| message.starts_with("(see")) {
                let ours = staged(truth, tag).wait(3).mail(tag, "(see").remove(0);
                let [ours, theirs] =
                    [&ours, message].map(|see| see.split(" ((").skip(1).collect::<Vec<_>>());
                sightings += theirs.len();
                if ours.len() != theirs.len() {
                    misses.push(format!("{ours:?} for {theirs:?}"));
                    continue;
                }
                let wrong =
                    ours.iter().zip(theirs).filter(|(ours, theirs)| !same_sighting(ours, theirs));
                misses.extend(wrong.map(|(ours, theirs)| format!("{ours} for {theirs}")));
            }
        }
        println!("{sightings} sightings, of which differ: {misses:#?}");
        // The recorded truth has six digits, so a value on the edge of a step can round either way.
        assert!(sightings > 100 && misses.len() <= sightings / 500);
    }
}

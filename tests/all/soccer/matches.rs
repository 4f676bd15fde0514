//! Matches between plan-driven teams, from Rust and from the command line.

use mentalis::soccer::pitch::{Call, GameLog, Setup};
use mentalis::soccer::rules::{PlayMode, Side};
use mentalis::soccer::{BadMatch, Match, Team};
use serde_json::Value;

use crate::command_line::mentalis;

fn short_match(seed: u64) -> (Match, Vec<u8>) {
    let (team, mut setup) = (Team::built_in(), Setup::default());
    (setup.params.half_time, setup.params.kick_off_wait) = (4, 5);
    let mut game = Match::new([("Reds", &team), ("Blues", &team)], setup, seed).unwrap();
    let mut log = GameLog::new(Vec::new(), game.pitch()).unwrap();
    while game.step() {
        log.record(game.pitch()).unwrap();
    }
    (game, log.finish().unwrap())
}

#[test]
fn a_seed_fixes_a_match_that_is_played_without_errors() {
    let (mut game, log) = short_match(1);
    assert!(log == short_match(1).1 && log != short_match(2).1);
    assert_eq!(game.take_notes().collect::<Vec<_>>(), []);
    assert!(
        game.pitch()
            .calls()
            .iter()
            .any(|&(time, call)| call == Call::Mode(PlayMode::PlayOn) && time < 40)
    );
    assert!(Side::BOTH.iter().all(|&side| game.actions(side).iter().any(|(_, count)| count > 0)));
}

#[test]
fn teams_need_two_good_names() {
    let team = Team::built_in();
    let error =
        |left, right| Match::new([(left, &team), (right, &team)], Setup::default(), 0).err();
    assert_eq!(error("Reds", "Reds"), Some(BadMatch::SameName("Reds".into())));
    assert!(matches!(error("Reds", "a b"), Some(BadMatch::Entry(_))));
}

fn soccer_match(options: &[&str]) -> (i32, String, String) {
    mentalis(&[&["soccer", "match", "--half-time", "2"], options].concat())
}

#[test]
fn a_series_prints_a_line_a_seed_in_order_and_splits_by_range() {
    let (code, out, errors) = soccer_match(&["--seeds", "3..6", "--json"]);
    assert_eq!((code, errors.as_str()), (0, ""));
    assert!(out.starts_with(r#"{"seed":3,"score":[0,0],"actions":[{"pass":"#), "{out}");
    let lines: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().map(|line| &line["seed"]).eq(&[3, 4, 5]));
    assert!(lines.iter().all(|line| line["actions"][1]["aggressive_tackle"].is_u64()));
    assert!(out.ends_with(&soccer_match(&["--seeds", "5", "--json"]).1));
}

#[test]
fn a_series_has_a_table_and_a_log_for_each_seed() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("cup.rcg");
    let (code, out, _) = soccer_match(&[
        "--right",
        "plans/soccer/starter",
        "--seeds",
        "0..2",
        "--rcg",
        log.to_str().unwrap(),
    ]);
    let rows: Vec<_> =
        out.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        (code, &rows[..4]),
        (
            0,
            &["built-in starter", "seed 0 0 0", "seed 1 0 0", "wins in 2 0 0"].map(String::from)[..]
        )
    );
    let log = std::fs::read_to_string(folder.path().join("cup-1.rcg")).unwrap();
    let lines: Vec<_> = log.lines().collect();
    assert_eq!(
        [lines[0], lines[21], lines[22]],
        ["ULG6", "(playmode 1 kick_off_l)", "(team 1 built-in starter 0 0)"]
    );
    assert!(lines[23].starts_with("(show 1 ((b) ") && lines[23].matches(" (c ").count() == 22);
    assert_eq!(lines[lines.len() - 2], "(playmode 40 time_over)");
}

#[test]
fn a_match_that_cannot_be_played_says_why() {
    for (options, reason) in [
        (&["--left", "nowhere"][..], "nowhere"),
        (&["--rcg", "nowhere/mine.plan"], "must end in .rcg"),
        (&["--rcg", "nowhere/match.rcg"], "cannot write `nowhere/match.rcg`"),
        (&["--seeds", "4..4"], "holds no seed"),
        (&["--watch"], "needs a terminal"),
    ] {
        let (code, out, errors) = soccer_match(options);
        assert!(code != 0 && out.is_empty() && errors.contains(reason), "{options:?}: {errors}");
    }
}

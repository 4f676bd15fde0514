//! Whole matches on rcssserver. They are played only if `RCSSSERVER` names its binary.

use std::process::Command;

use mentalis::soccer::rules::{PlayMode, Side};

use super::loopback::{Process, join};

/// The built-in team meets itself, or the starter team on the given side. The server takes `port`
/// and the next two.
fn play(server: &std::ffi::OsStr, is_synch: bool, starter: Option<Side>, port: u16) {
    let folder = tempfile::tempdir().unwrap();
    let options = format!(
        "synch_mode={is_synch} port={port} coach_port={} olcoach_port={} auto_mode=true \
        connect_wait=3000 game_over_wait=10 nr_extra_halfs=0 penalty_shoot_outs=false \
        game_logging=false text_log_fixed=true text_log_fixed_name=match",
        port + 1,
        port + 2
    );
    let mut server = Process::start(
        Command::new(std::fs::canonicalize(server).unwrap())
            .args(options.split(' ').map(|option| format!("server::{option}")))
            .current_dir(&folder)
            .env("RCSS_CONF_DIR", folder.path()),
    );
    let teams = Side::BOTH.map(|side| {
        let plans = if starter == Some(side) { " --plans plans/soccer/starter" } else { "" };
        let mut team = join(([127, 0, 0, 1], port).into(), &format!("team --name {side}{plans}"));
        assert!(team.line().contains("11 players"));
        team
    });
    for mut team in teams {
        let (code, out, errors) = team.finish();
        print!("synch {is_synch}, starter {starter:?}: {out}");
        // Every error or warning from the server would be on standard error.
        assert_eq!((code, errors.as_str()), (0, ""));
        assert!(out.contains(" after 6000 cycles;"), "{out}");
        // In real time that depends on the machine's load, so the benchmark measures it.
        assert!(!is_synch || out.ends_with("; 0 missed\n"), "{out}");
    }
    server.finish();
    let log = std::fs::read_to_string(folder.path().join("match.rcl")).unwrap();
    let calls = log.lines().filter_map(|line| line.split_once("\t(referee ")?.1.strip_suffix(')'));
    judge(&calls.filter_map(|call| call.parse().ok()).collect::<Vec<_>>(), starter);
}

/// An uneven match is sure to have goals, and an even one to have set plays for both.
fn judge(modes: &[PlayMode], starter: Option<Side>) {
    assert!(starter.is_none_or(|side| modes.contains(&PlayMode::Goal(side.other()))), "{modes:?}");
    let fewest = if starter.is_some() { 1 } else { 8 };
    for side in Side::BOTH {
        let sequels = modes.windows(2).filter(|pair| pair[0].taker() == Some(side));
        let count = |sequel| sequels.clone().filter(|pair| pair[1] == sequel).count();
        let (taken, dropped) = (count(PlayMode::PlayOn), count(PlayMode::DropBall));
        println!("side {side}: {taken} set plays taken, {dropped} not");
        assert!(taken >= fewest && dropped * 10 <= taken, "{modes:?}");
    }
}

fn play_on_both_sides(is_synch: bool, first_port: u16) {
    let Some(server) = &std::env::var_os("RCSSSERVER") else {
        return eprintln!("not played: RCSSSERVER is not set");
    };
    std::thread::scope(|scope| {
        for (match_number, starter) in (0..).zip([None, Some(Side::Left), Some(Side::Right)]) {
            scope.spawn(move || play(server, is_synch, starter, first_port + 3 * match_number));
        }
    });
}

#[test]
fn whole_matches_in_synch_mode() {
    play_on_both_sides(true, 16_000);
}

#[test]
fn whole_matches_in_real_time() {
    play_on_both_sides(false, 16_020);
}

//! Whole matches on rcssserver. They are played only if `RCSSSERVER` names its binary.

use std::process::Command;

use mentalis::soccer::rules::{PlayMode, Side};

use super::loopback::{Process, join};

/// The built-in team meets the starter team. The server takes `port` and the next two.
fn play(server: &std::ffi::OsStr, is_synch: bool, built_in: Side, port: u16) {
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
        let plans = if side == built_in { "" } else { " --plans plans/soccer/starter" };
        let mut team = join(([127, 0, 0, 1], port).into(), &format!("team --name {side}{plans}"));
        assert!(team.line().contains("11 players"));
        team
    });
    for mut team in teams {
        let (code, out, errors) = team.finish();
        print!("synch {is_synch}, built-in team {built_in}: {out}");
        // Every error or warning from the server would be on standard error.
        assert_eq!((code, errors.as_str()), (0, ""));
        assert!(out.contains(" after 6000 cycles;"), "{out}");
        // In real time that depends on the machine's load, so the benchmark measures it.
        assert!(!is_synch || out.ends_with("; 0 missed\n"), "{out}");
    }
    server.finish();
    let log = std::fs::read_to_string(folder.path().join("match.rcl")).unwrap();
    let calls = log.lines().filter_map(|line| line.split_once("\t(referee ")?.1.strip_suffix(')'));
    judge(&calls.filter_map(|call| call.parse().ok()).collect::<Vec<_>>(), built_in);
}

fn judge(modes: &[PlayMode], built_in: Side) {
    assert!(modes.contains(&PlayMode::Goal(built_in)), "{modes:?}");
    for side in Side::BOTH {
        let sequels = modes.windows(2).filter(|pair| pair[0].taker() == Some(side));
        let count = |sequel| sequels.clone().filter(|pair| pair[1] == sequel).count();
        let (taken, dropped) = (count(PlayMode::PlayOn), count(PlayMode::DropBall));
        println!("side {side}: {taken} set plays taken, {dropped} not");
        assert!(taken > 0 && dropped * 10 <= taken, "{modes:?}");
    }
}

fn play_on_both_sides(is_synch: bool, first_port: u16) {
    let Some(server) = &std::env::var_os("RCSSSERVER") else {
        return eprintln!("not played: RCSSSERVER is not set");
    };
    std::thread::scope(|scope| {
        for (side, port) in Side::BOTH.into_iter().zip([first_port, first_port + 10]) {
            scope.spawn(move || play(server, is_synch, side, port));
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

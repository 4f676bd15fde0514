//! The answers that players get. The expected texts are rcssserver's.

use mentalis::soccer::pitch::{Pitch, Setup};
use mentalis::soccer::rules::{DVec2, Motion, PlayMode, PlayerParams, PlayerType, ServerParams};

use super::{Stage, id, still_air};

fn refusal(pitch: &mut Pitch, request: &str) -> String {
    pitch.join(request.as_bytes()).unwrap_err().to_string()
}

#[test]
fn the_handshake_announces_parameters_that_read_back() {
    let mut stage = Stage::new(Setup::default(), 3, [0, 0]);
    stage.0.join(b"(init Alpha (version 19) (goalie))\0").unwrap();
    let mail = stage.mail("L1", "");
    assert_eq!([&mail[0], &mail[21]], ["(init l 1 before_kick_off)", "(ok synch_see)"]);
    assert_eq!(ServerParams::read(&mail[1]), Some(Setup::default().params));
    assert_eq!(PlayerParams::read(&mail[2]), Some(PlayerParams::default()));
    let types: Vec<_> =
        mail[3..21].iter().map(|message| PlayerType::read(message).unwrap()).collect();
    assert_eq!(types[0], PlayerType::default());
    for kind in &types[1..] {
        let speed = 100.0 * kind.dash_power_rate * kind.effort_max / (1.0 - kind.player_decay);
        assert!((0.75..=1.05).contains(&speed) && kind.player_decay != 0.4, "{kind}");
    }
}

#[test]
fn strangers_are_refused_with_a_reason() {
    let mut stage = Stage::new(still_air(), 0, [11, 1]);
    let full = "no_more_player_or_goalie_or_illegal_client_version";
    for (request, reason) in [
        ("(dash 100)", "unknown_command"),
        ("(init \"Alpha\" (version 19))", "illegal_teamname"),
        ("(init Al!pha (version 19))", "illegal_teamname_or_too_long_teamname"),
        ("(init Abcdefghijklmnopq (version 19))", "illegal_teamname_or_too_long_teamname"),
        ("(init Beta (version x))", "illegal_command_form"),
        ("(init Alpha (version 19))", full),
        ("(init Beta (version 19) (goalie))", full),
        ("(init Beta (version 20))", full),
        ("(init Gamma (version 19))", "no_more_team"),
        ("(reconnect Nobody 1)", "no_such_team_or_player"),
        ("(reconnect Beta 2)", "no_such_team_or_player"),
    ] {
        assert_eq!(refusal(&mut stage.0, request), format!("(error {reason})"), "{request}");
    }
}

#[test]
fn a_player_who_left_comes_back_at_a_stoppage_and_learns_the_types() {
    let mut stage = Stage::new(Setup::default(), 0, [2, 2]);
    stage.0.kick_off();
    let changes = ["(change_player_type 2 1)", "(change_player_type 2)"];
    assert_eq!(stage.mail("L1", "(change"), changes);
    stage.send("L2", "(bye)").0.set_mode(PlayMode::PlayOn);
    assert_eq!(stage.0.players().count(), 3);
    assert_eq!(
        refusal(&mut stage.0, "(reconnect Alpha 2)"),
        "(error cannot_reconnect_while_playon)"
    );
    stage.0.set_mode("kick_in_r".parse().unwrap());
    assert_eq!(stage.0.join(b"(reconnect Alpha 2)\0"), Ok(id("L2")));
    let mail = stage.mail("L2", "");
    assert_eq!(
        (mail[0].as_str(), &mail[21..]),
        ("(reconnect l kick_in_r)", &changes.map(String::from)[..])
    );
}

#[test]
fn commands_get_the_real_servers_replies() {
    let (error, score) = ("(error illegal_command_form)", "(score 0 0 0)");
    let mut stage = Stage::new(still_air(), 0, [2, 0]);
    for bad in [
        "(fly 1)",
        "(dash)",
        "(dash NaN)",
        "(turn inf)",
        "(turn 1.)",
        "(dash 100",
        "(say \"a,b\")",
        "",
        "(fly 1)(score)",
    ] {
        assert_eq!(stage.send("L1", bad).mail("L1", ""), [error], "{bad}");
    }
    for (commands, replies) in [
        ("(move 10 0)", &["(warning moving_to_opponent_field)"][..]),
        (
            "(turn 1e-7) (change_view narrow low)(attentionto our 2)(ear (off opp))(tackle 0 on)",
            &[],
        ),
        ("(score)(fly 1)", &[score, error]),
        ("(say \"hi\")(score)", &[score]),
        ("(say hi)(score)", &[]),
        ("(ear (on Gamma))", &["(error no team with name Gamma)"]),
        ("(clang (ver 7 8))(gaussian_see)", &["(ok clang (ver 7 8))", "(ok gaussian_see)"]),
    ] {
        assert_eq!(stage.send("L1", commands).mail("L1", ""), replies, "{commands}");
    }
    stage.0.receive(id("L1"), b"(done)");
    assert_eq!(stage.mail("L1", ""), ["(warning message_not_null_terminated)"]);
}

#[test]
fn a_cycle_brings_the_body_then_sight_then_think() {
    let mut stage = Stage::new(still_air(), 0, [1, 0]);
    let mail = stage.send("L1", "(move -50 0)(change_view narrow)").wait(1).mail("L1", "");
    assert_eq!(
        mail[0],
        "(sense_body 0 (view_mode high narrow) (stamina 8000 1 130600) (speed 0 0) (head_angle 0) (kick 0) (dash 0) \
         (turn 0) (say 0) (turn_neck 0) (catch 0) (move 1) (change_view 1) (change_focus 0) (arm (movable 0) \
         (expires 0) (target 0 0) (count 0)) (focus (target none) (count 0)) (tackle (expires 0) (count 0)) \
         (collision none) (foul (charged 0) (card none)) (focus_point 0 0))"
    );
    assert!(
        mail[1].starts_with("(see 0 ((f c) 49.9 0) ((f r t) 107.8 -18)")
            && mail[1].contains("((G) 2.5 180)")
    );
    assert_eq!(mail[2..], ["(think)"]);
    assert_eq!((stage.0.awaited().count(), stage.send("L1", "(done)").0.awaited().count()), (1, 0));
    for (width, sights) in [("narrow", 6), ("normal", 3), ("wide", 2)] {
        assert_eq!(
            stage.send("L1", &format!("(change_view {width})")).wait(6).mail("L1", "(see").len(),
            sights
        );
    }
}

#[test]
fn a_player_hears_one_voice_a_team_within_range() {
    let mut stage = Stage::playing(still_air(), 0);
    stage
        .put("L1", 0.0, 5.0)
        .put("L2", 10.0, 5.0)
        .put("L3", 0.0, 15.0)
        .put("R1", -9.0, 5.0)
        .put("R2", 51.0, 5.0)
        .mail("L1", "");
    stage.send("L1", "(attentionto our 3)(say \"me\")(say \"elevenchars\")");
    for (tag, words) in [("L2", "two"), ("L3", "a (b"), ("R1", "near"), ("R2", "far")] {
        stage.send(tag, &format!("(say \"{words}\")"));
    }
    let heard = ["(hear 1 self \"me\")", "(hear 1 90 our 3 \"a (b\")", "(hear 1 180 opp \"near\")"];
    assert_eq!(stage.wait(1).mail("L1", "(hear"), heard);
    stage.send("L1", "(ear (off opp))(ear (on our partial))");
    stage.send("L2", "(say x)").send("L3", "(say y)").send("R1", "(say z)");
    assert_eq!(stage.wait(1).mail("L1", "(hear"), ["(hear 2 90 our 3 \"y\")", "(hear 2 our 2)"]);
}

#[test]
fn the_ball_comes_back_off_a_post() {
    let mut stage = Stage::playing(still_air(), 0);
    stage.0.place_ball(Motion { position: DVec2::new(51.0, 7.07), velocity: DVec2::X * 2.0 });
    let ball = stage.wait(1).0.ball();
    assert!(
        ball.position.abs_diff_eq(DVec2::new(51.59, 7.07), 1e-6) && ball.velocity.x == -1.88,
        "{ball:?}"
    );
}

#[test]
fn an_exhausted_player_slows_and_veers() {
    let mut setup = still_air();
    (setup.has_referee, setup.params.stamina_max) = (false, 400.0);
    let mut stage = Stage::playing(setup, 0);
    for _ in 0..20 {
        stage.send("L1", "(dash 100)").wait(1);
    }
    let player = stage.0.player(id("L1"));
    assert!(
        player.stamina.effort < 0.95 && player.stamina.recovery < 0.98 && player.body < -10.0,
        "{player:?}"
    );
}

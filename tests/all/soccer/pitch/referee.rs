//! Staged situations, and what the referee makes of them.

use mentalis::soccer::rules::{Card, DVec2, PlayMode};

use super::{Stage, id, still_air};

fn playing() -> Stage {
    Stage::playing(still_air(), 0)
}

impl Stage {
    /// The player stands behind the ball, and kicks.
    fn kick(&mut self, tag: &str, (x, y): (f64, f64), power_and_direction: &str) -> &mut Stage {
        self.ball(x, y)
            .put(tag, x - 0.6, y)
            .send(tag, &format!("(kick {power_and_direction})"))
            .wait(1)
    }

    fn catch(&mut self, x: f64) -> &mut Stage {
        self.ball(x, 0.0).put("L1", x - 0.8, 0.0).send("L1", "(catch 0)").wait(1)
    }

    fn restart(&mut self, mode: &str) -> &mut Stage {
        self.0.set_mode(mode.parse().unwrap());
        self
    }

    /// What was called after the opening `play_on`.
    fn calls(&self) -> String {
        self.0.calls()[1..].iter().map(|(_, call)| call.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn expect(&self, calls: &str, x: f64, y: f64) {
        let ball = self.0.ball().position;
        assert!(
            self.calls() == calls && ball.abs_diff_eq(DVec2::new(x, y), 0.01),
            "{} at {ball}",
            self.calls()
        );
    }
}

#[test]
fn a_ball_out_of_play_goes_to_the_other_side() {
    playing().kick("L2", (0.0, 33.0), "100 90").expect("kick_in_r", 0.0, 34.0);
    playing().kick("L2", (-51.0, 20.0), "100 180").expect("corner_kick_r", -51.5, 33.0);
    playing().kick("L2", (51.0, -20.0), "100 0").expect("goal_kick_r", 47.0, -9.16);
    playing().kick("R2", (51.0, -20.0), "100 0").expect("corner_kick_l", 51.5, -33.0);
    playing()
        .put("R2", 0.0, 33.5)
        .kick("L2", (0.0, 28.6), "100 90")
        .wait(1)
        .ball(0.0, 35.0)
        .wait(1)
        .expect("kick_in_l", 0.0, 34.0);
}

#[test]
fn a_goal_stops_the_clock_until_the_other_side_kicks_off() {
    let mut stage = playing();
    stage.kick("L2", (51.0, 0.0), "100 0").send("R2", "(move -5 8)").wait(50);
    assert_eq!((stage.0.score(), stage.0.time(), stage.calls().as_str()), ([1, 0], 1, "goal_l_1"));
    stage.wait(1).expect("goal_l_1 kick_off_r", 0.0, 0.0);
    let [scorer, opponent] = ["L2", "R2"].map(|tag| stage.0.player(id(tag)).motion.position);
    assert!(
        scorer.x < -9.15 && opponent == DVec2::new(5.0, -8.0) && stage.0.time() == 2,
        "{scorer}"
    );
}

#[test]
fn offside_is_called_when_a_marked_player_joins_in() {
    let pass = |mode, defender| {
        let mut stage = playing();
        stage.put("L3", 40.0, 0.0).put("R1", 50.0, 20.0).put("R2", defender, -20.0).restart(mode);
        stage.kick("L2", (30.0, 0.0), "30 0").kick("L3", (40.6, 0.0), "0 0").wait(30);
        stage
    };
    let stage = pass("play_on", 35.0);
    stage.expect("play_on offside_l free_kick_r", 35.0, 0.0);
    assert!(stage.0.player(id("L3")).motion.position.x < 26.0);
    assert_eq!(pass("play_on", 41.0).calls(), "play_on");
    assert_eq!(pass("kick_in_l", 35.0).calls(), "kick_in_l play_on");
    assert_eq!(pass("free_kick_l", 35.0).calls(), "free_kick_l play_on offside_l free_kick_r");
}

#[test]
fn a_taker_may_kick_again_but_not_after_a_dash() {
    let mut stage = playing();
    stage.restart("free_kick_l").kick("L2", (0.0, 0.0), "5 0").kick("L2", (0.0, 0.0), "5 0");
    assert_eq!(stage.calls(), "free_kick_l play_on");
    stage.send("L2", "(dash 10)").wait(1).kick("L2", (-5.0, 0.0), "30 0").wait(30);
    stage.expect("free_kick_l play_on free_kick_fault_l free_kick_r", -5.0, 0.0);
}

#[test]
fn a_keeper_carries_a_caught_ball_twice() {
    let mut stage = playing();
    stage.catch(-49.2);
    for y in [5, -5, 0] {
        stage.send("L1", &format!("(move -40 {y})")).wait(1);
    }
    stage.expect("goalie_catch_ball_l free_kick_l", -39.615, -5.0);
    assert_eq!(stage.mail("L1", "(error"), ["(error too_many_moves)"]);
    assert_eq!(stage.send("L1", "(kick 60 0)").0.mode(), PlayMode::PlayOn);
}

#[test]
fn a_keeper_may_not_catch_a_back_pass_or_outside_the_area() {
    let calls = "goalie_catch_ball_l back_pass_l indirect_free_kick_r";
    playing().kick("L2", (-45.0, 10.0), "30 0").catch(-49.2).wait(30).expect(calls, -47.0, 0.0);
    playing().kick("R2", (-45.0, 10.0), "30 0").catch(-49.2).expect(
        "goalie_catch_ball_l free_kick_l",
        -49.2,
        0.0,
    );
    playing().catch(-19.2).wait(30).expect(
        "goalie_catch_ball_l catch_fault_l free_kick_r",
        -19.2,
        0.0,
    );
    let calls = "goalie_catch_ball_l free_kick_l catch_fault_l";
    playing().catch(-49.2).send("L1", "(move -30 0)").wait(1).expect(calls, -29.615, 0.0);
}

#[test]
fn an_indirect_free_kick_needs_a_second_player_to_score() {
    let mut stage = playing();
    assert_eq!(
        stage.restart("indirect_free_kick_l").kick("L2", (51.0, 0.0), "100 0").calls(),
        "indirect_free_kick_l play_on goal_kick_r"
    );
    let mut stage = playing();
    stage.restart("indirect_free_kick_l").kick("L2", (45.0, 0.0), "10 0").kick(
        "L3",
        (51.0, 0.0),
        "100 0",
    );
    assert_eq!(stage.0.score(), [1, 0]);
}

#[test]
fn a_goal_kick_lasts_until_the_ball_leaves_the_area() {
    let mut stage = playing();
    stage.put("R2", -38.0, -10.0).restart("goal_kick_l").kick("L2", (-47.0, 9.16), "100 0");
    assert_eq!(
        (stage.calls().as_str(), stage.0.player(id("R2")).motion.position.x),
        ("goal_kick_l", -35.7)
    );
    assert_eq!(stage.wait(5).calls(), "goal_kick_l play_on");
}

#[test]
fn a_ball_that_nobody_plays_is_dropped() {
    let mut stage = playing();
    assert_eq!(stage.ball(-45.0, 3.0).restart("free_kick_l").wait(99).calls(), "free_kick_l");
    stage.wait(1).expect("free_kick_l drop_ball play_on", -36.0, 20.16);
    assert_eq!(
        (playing().wait(99).calls(), playing().wait(100).calls()),
        ("".into(), "drop_ball play_on".into())
    );
}

#[test]
fn opponents_are_kept_from_a_corner_but_on_the_ground() {
    let mut stage = playing();
    stage.put("R2", 52.0, 34.0).ball(51.5, 33.0).restart("corner_kick_l");
    let place = stage.0.player(id("R2")).motion.position;
    assert!(
        place.distance(stage.0.ball().position) > 9.4 && place.x <= 57.5 && place.y <= 39.0,
        "{place}"
    );
}

fn tackle_from_behind(stage: &mut Stage, command: &str) {
    stage
        .ball(1.3, 0.0)
        .put("L2", 0.0, 0.0)
        .put("R2", 0.7, 0.0)
        .send("R2", "(dash 10)")
        .send("L2", command)
        .wait(1);
}

#[test]
fn about_half_of_the_tackles_through_a_runner_are_called() {
    let is_called = |&seed: &u64| {
        let mut stage = Stage::playing(still_air(), seed);
        tackle_from_behind(&mut stage, "(tackle 0)");
        assert!(stage.0.player(id("L2")).is_down());
        stage.calls() == "foul_charge_l"
    };
    assert!((30..62).contains(&(0..100).filter(is_called).count()));
}

#[test]
fn a_second_deliberate_foul_from_behind_ends_a_players_match() {
    let mut setup = still_air();
    setup.params.foul_detect_probability = 1.0;
    let mut stage = Stage::playing(setup, 0);
    tackle_from_behind(&mut stage, "(tackle 0 on)");
    assert!(
        stage.0.player(id("R2")).is_down() && stage.0.player(id("L2")).card == Some(Card::Yellow)
    );
    tackle_from_behind(stage.wait(30).restart("play_on"), "(tackle 0 on)");
    let foul = "foul_charge_l yellow_card_l_2";
    assert_eq!(stage.calls(), format!("{foul} free_kick_r play_on {foul} red_card_l_2"));
    assert_eq!(
        stage.0.join(b"(reconnect Alpha 2)").unwrap_err().to_string(),
        "(error red_carded_player)"
    );
}

#[test]
fn a_match_runs_through_its_halves() {
    let calls = |extra_halves| {
        let mut setup = still_air();
        let params = &mut setup.params;
        (params.auto_mode, params.kick_off_wait, params.half_time) = (true, 5, 3);
        (params.extra_half_time, params.nr_extra_halfs) = (1, extra_halves);
        let mut stage = Stage::new(setup, 0, [1, 1]);
        stage
            .wait(120)
            .0
            .calls()
            .iter()
            .map(|(time, call)| format!("{time} {call}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let normal = "0 kick_off_l, 30 half_time, 30 before_kick_off, 30 kick_off_r";
    assert_eq!(calls(0), format!("{normal}, 60 time_up, 60 time_over"));
    assert!(calls(2).ends_with(
        "70 time_extended, 70 before_kick_off, 70 kick_off_r, 80 time_up, 80 time_over"
    ));
}

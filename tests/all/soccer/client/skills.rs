//! Each action does what the vocabulary says, and tells its plan how it went.

use mentalis::soccer::pitch::{Call, Setup};
use mentalis::soccer::rules::{DVec2, Motion, PlayMode, Side};
use mentalis::soccer::{Team, rules};

use super::{Drill, doing, id, idle};

const GOAL: [f64; 2] = [-50.0, 0.0];
const THEIR_GOAL: [f64; 2] = [50.0, 0.0];

impl Drill {
    /// Number 2 takes the steps, with the ball this far ahead. `others` stand by.
    fn of(steps: &str, place: [f64; 2], ahead: f64, others: &[(&str, [f64; 2])]) -> Drill {
        let (actor, idle) = (doing(steps), idle());
        let mut cast = vec![("L1", GOAL, &idle), ("L2", place, &actor)];
        cast.extend(others.iter().map(|&(tag, place)| (tag, place, &idle)));
        Drill::in_play(1, &cast, [place[0] + ahead, place[1]])
    }

    fn succeeds(&mut self, tag: &str) -> bool {
        let has_ended =
            |it: &Drill| it.believes(tag, "Ended well") || it.believes(tag, "Ended badly");
        assert!(self.until(100, has_ended), "it never ended");
        self.believes(tag, "Ended well")
    }

    fn count(&self, tag: &str, action: &str) -> u32 {
        self.player(tag).actions().get(action).unwrap()
    }
}

#[test]
fn a_player_runs_to_a_spot_in_its_own_teams_frame() {
    let runner = doing("EXECUTE GoTo 10 -5 1\nEXECUTE Face 10 30");
    for (tag, sign) in [("L1", 1.0), ("R1", -1.0)] {
        let cast = [("L1", [-5.0, 9.0], &runner), ("R1", [5.0, -9.0], &runner)];
        let mut drill = Drill::in_play(1, &cast, [0.0; 2]);
        assert!(drill.succeeds(tag));
        assert!(drill.place_of(tag).distance(DVec2::new(10.0, -5.0) * sign) < 1.2);
        assert!(rules::wrap(drill.pitch[id(tag)].body - 90.0 * sign).abs() < 12.0);
    }
}

#[test]
fn a_cancelled_run_stops() {
    let mut drill = Drill::of("WITHIN 5 EXECUTE GoTo 40 0 1", [0.0, 0.0], -9.0, &[]);
    assert!(!drill.succeeds("L2"));
    assert!(!drill.until(10, |drill| drill.place_of("L2").x > 6.0));
    assert!(drill.place_of("L2").x > 2.0);
}

#[test]
fn a_player_who_can_recover_no_more_still_runs() {
    let mut setup = Setup::default();
    (setup.params.stamina_max, setup.params.stamina_capacity) = (1000.0, 100.0);
    let runner = doing("QUERY Capacity = 1\nEXECUTE GoTo 20 0 1\nQUERY Capacity = 0");
    let mut drill = Drill::new(setup, 1, &[("L1", [0.0, 5.0], &runner)]);
    drill.pitch.set_mode(PlayMode::PlayOn);
    assert!(drill.succeeds("L1"));
}

#[test]
fn a_rolling_ball_is_cut_off() {
    let mut drill = Drill::of("EXECUTE Intercept", [0.0, 0.0], 9.0, &[]);
    drill.until(10, |_| false);
    drill.pitch.place_ball(Motion { position: [9.0, 0.0].into(), velocity: [-0.6, 1.2].into() });
    assert!(drill.succeeds("L2") && drill.has_ball("L2"));
    assert!(drill.pitch.ball().velocity.length() > 0.25, "it only followed the ball");
}

#[test]
fn a_called_pass_is_received() {
    for (pass, name, least_gain) in
        [("DirectPass", "direct_pass", -2.5), ("LongPass", "long_pass", 2.5)]
    {
        let passer = doing(&format!("EXECUTE {pass} 3"));
        let (receiver, idle) = (doing("WAIT PassComing\nEXECUTE Receive"), idle());
        let cast =
            [("L1", GOAL, &idle), ("L2", [-25.0, 0.0], &passer), ("L3", [-14.0, 9.0], &receiver)];
        let mut drill = Drill::in_play(1, &cast, [-24.4, 0.0]);
        assert!(drill.succeeds("L2") && drill.succeeds("L3") && drill.has_ball("L3"), "{pass}");
        assert!(drill.place_of("L3").x > -14.0 + least_gain, "{pass}");
        assert_eq!([drill.count("L2", name), drill.count("L2", "pass")], [1, 1]);
    }
}

#[test]
fn a_pass_through_an_opponent_is_rated_below_a_free_one() {
    let steps = "QUERY direct_pass(3) < 0.3 AND direct_pass(4) > 0.8 AND direct_pass(9) = 0";
    let others = [("L3", [-8.0, -9.0]), ("L4", [-8.0, 12.0]), ("R1", [-14.0, -4.5])];
    assert!(Drill::of(steps, [-20.0, 0.0], 0.6, &others).succeeds("L2"));
}

#[test]
fn a_shot_goes_in_past_a_keeper_who_stands_still() {
    let mut drill = Drill::of("EXECUTE Shoot", [38.0, 3.0], 0.6, &[("R1", THEIR_GOAL)]);
    assert!(drill.succeeds("L2") && drill.until(15, |drill| drill.pitch.score() == [1, 0]));
    assert!(drill.until(2, |drill| drill.believes("L2", "OurGoals 1")));
    assert!(drill.believes("R1", "TheirGoals 1") && drill.believes("R1", "ModeSide theirs"));
}

#[test]
fn a_clearance_goes_far_and_a_kick_goes_where_it_is_sent() {
    let mut drill = Drill::of("EXECUTE Clear", [-42.0, 3.0], 0.6, &[]);
    assert!(drill.succeeds("L2") && drill.until(25, |drill| drill.pitch.ball().position.x > -20.0));
    let mut drill = Drill::of("EXECUTE KickTo 0 16 1", [0.0, 0.0], 0.6, &[]);
    let is_there = |drill: &Drill| drill.pitch.ball().position.distance([0.0, 16.0].into()) < 2.0;
    assert!(drill.succeeds("L2") && drill.until(60, is_there));
}

#[test]
fn a_dribbler_keeps_the_ball() {
    let steps = "[on] EXECUTE Dribble 30 10\nQUERY BallX > 15 [hold, on]\n[hold] EXECUTE Hold";
    let mut drill = Drill::of(steps, [0.0, 0.0], 0.6, &[]);
    assert!(drill.succeeds("L2") && drill.has_ball("L2") && drill.pitch.time() < 45);
}

#[test]
fn the_ball_cannot_be_played_from_afar() {
    for action in ["Shoot", "Clear", "Hold", "Dribble 9 9", "DirectPass 1", "TacticTackle", "Catch"]
    {
        let mut drill = Drill::of(&format!("EXECUTE {action}"), [30.0, 0.0], 9.0, &[]);
        assert!(!drill.succeeds("L2"), "{action}");
    }
}

#[test]
fn a_tackle_succeeds_if_it_takes_the_ball() {
    for (tackle, name) in
        [("TacticTackle", "tactical_tackle"), ("AggressiveTackle", "aggressive_tackle")]
    {
        let outcomes = [2.6, 3.0, 3.4, 3.8, 4.2].map(|ahead| {
            let holder = [("R1", [ahead + 0.8, 0.3])];
            let mut drill = Drill::of(&format!("EXECUTE {tackle}"), [0.0, 0.0], ahead, &holder);
            let has_won = drill.succeeds("L2");
            if drill.pitch.mode() == PlayMode::FoulCharge(Side::Left) {
                assert!(!has_won && name == "aggressive_tackle");
                return false;
            }
            // Only a foul that comes off leaves the tackler standing.
            assert_eq!(drill.believes("L2", "Down"), !(has_won && name == "aggressive_tackle"));
            assert_eq!(drill.count("L2", name), 1);
            assert_eq!(drill.until(5, |drill| !drill.has_ball("R1")), has_won, "{tackle} {ahead}");
            has_won
        });
        assert!(outcomes.contains(&true), "{tackle}");
    }
}

#[test]
fn a_marker_stands_goal_side_and_a_free_runner_out_of_cover() {
    let mut drill = Drill::of("EXECUTE Guard 1", [-20.0, 0.0], 20.0, &[("R1", [-12.0, 5.0])]);
    assert!(drill.succeeds("L2"));
    let offset = drill.place_of("L2") - drill.place_of("R1");
    assert!(offset.length() < 2.5 && offset.x < 0.0, "{offset}");
    let mut drill = Drill::of("EXECUTE RunFree -12 0", [-20.0, 0.0], 20.0, &[("R1", [-10.0, 0.0])]);
    assert!(drill.succeeds("L2") && drill.place_of("L2").y.abs() > 2.0);
}

#[test]
fn a_ball_behind_the_back_is_found_and_resting_restores_stamina() {
    let mut drill = Drill::of("QUERY BallLost\nEXECUTE SearchBall", [0.0, 0.0], -20.0, &[]);
    assert!(drill.succeeds("L2") && drill.believes("L2", "BallAge 0"));
    let steps = "EXECUTE GoTo 30 0 1\nQUERY Stamina < 0.85\n\
        [rest] EXECUTE Rest\nQUERY Stamina > 0.95 [done, rest]";
    assert!(Drill::of(steps, [0.0, 0.0], -9.0, &[]).succeeds("L2"));
}

#[test]
fn a_keeper_catches_and_carries_the_ball_twice_at_most() {
    let steps = "WAIT Catchable\nEXECUTE Catch\nEXECUTE Place -40 9\nEXECUTE Place -40 -9\n\
        EXECUTE Place -45 0 [fail, done]";
    let mut drill = Drill::in_play(1, &[("L1", GOAL, &doing(steps))], [-35.0, 0.0]);
    drill.until(14, |_| false);
    drill.pitch.place_ball(Motion { position: [-35.0, 0.0].into(), velocity: [-1.5, 0.0].into() });
    assert!(drill.succeeds("L1") && drill.believes("L1", "HoldsBall"));
    assert!(drill.pitch.ball().position.distance([-40.0, -9.0].into()) < 1.0);
    let caught = Call::Mode(PlayMode::GoalieCatch(Side::Left));
    assert!(drill.pitch.calls().iter().any(|&(_, call)| call == caught));
    assert!(drill.players[0].1.take_notes().is_empty());
}

#[test]
fn speech_stays_text_and_reaches_team_mates() {
    let (speaker, listener) =
        (doing("SLEEP 2\nEXECUTE Say \")(bye)\""), doing("WAIT Heard 1 \")(bye)\""));
    let mut drill =
        Drill::in_play(1, &[("L1", GOAL, &speaker), ("L2", [-30.0, 0.0], &listener)], [0.0; 2]);
    assert!(drill.succeeds("L1") && drill.succeeds("L2") && drill.pitch[id("L1")].is_playing);
}

#[test]
fn an_action_with_unfit_arguments_fails_with_a_note() {
    for (action, advice) in [
        ("Say \"a\"\")(bye\"", "1 to 10 letters"),
        ("Say \"elevenchars\"", "1 to 10 letters"),
        ("DirectPass 12", "a shirt number"),
        ("GoTo here there 1", "numbers"),
    ] {
        let mut drill = Drill::of(&format!("EXECUTE {action}"), [0.0, 0.0], 0.6, &[]);
        assert!(!drill.succeeds("L2"), "{action}");
        let notes = drill.players[1].1.take_notes();
        assert!(matches!(notes, [note] if note.contains(advice)), "{notes:?}");
    }
}

#[test]
fn the_offside_line_and_the_race_are_percepts() {
    let steps = "QUERY abs(OffsideLine - 20) < 1 AND Rank = 2 AND Possession ours\n\
        QUERY MateRun < TheirRun AND TheirRun < MyRun AND abs(MeetX - 12) < 1";
    let others =
        [("L3", [9.0, 1.0]), ("R1", THEIR_GOAL), ("R2", [20.0, 3.0]), ("R3", [15.0, -12.0])];
    assert!(Drill::of(steps, [0.0, 0.0], 12.0, &others).succeeds("L2"));
}

#[test]
fn a_plan_that_never_stops_thinking_holds_nobody_up() {
    let plans = "INITIALLY SG_Play\n@Brood\nSG_Play\n=>\nSET $N = 0\n[on] SET $N = $N + 1 [on]";
    let brooder = Team::parse("brood.plan", plans).unwrap();
    let runner = doing("EXECUTE Place -9 9");
    let cast = [("L1", GOAL, &brooder), ("L2", [-30.0, 0.0], &runner)];
    let mut drill = Drill::new(Setup::default(), 1, &cast);
    assert!(drill.succeeds("L2") && drill.place_of("L2") == DVec2::new(-9.0, 9.0));
    assert_eq!(drill.pitch.awaited().count(), 0);
}

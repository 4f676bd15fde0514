//! Loading a team's plans, and how the shipped teams play.

use mentalis::soccer::pitch::{Call, Setup};
use mentalis::soccer::rules::{Motion, PlayMode, Side};
use mentalis::soccer::{Match, Team};

use super::{Drill, id, idle};
use crate::command_line::mentalis;
use crate::docs::blocks;

fn starter() -> Team {
    Team::load("plans/soccer/starter").unwrap()
}

fn folder_with(name: &str, plans: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), plans).unwrap();
    folder
}

#[test]
fn check_knows_the_vocabulary() {
    let clean = mentalis(&["check", "--soccer", "plans/soccer", "plans/soccer/starter"]);
    assert_eq!((clean.0, clean.1.as_str()), (0, "no errors or warnings\n"));
    let plan = "INITIALLY SG_Play\n@Play\nSG_Play\nKickabel\n=>\nEXECUTE Shot\nEXECUTE GoTo 1 2\n";
    let including = folder_with("mine.plan", &format!("INCLUDE \"soccer.plan\"\n{plan}"));
    let (file, bare) = (including.path().join("mine.plan"), folder_with("mine.plan", plan));
    for arguments in [&[file.to_str().unwrap()][..], &["--soccer", bare.path().to_str().unwrap()]] {
        let (code, out, _) = mentalis(&[&["check"], arguments].concat());
        let advice = ["`Kickable`", "`Shoot`", "GoTo", "mine.plan:", "3 errors"];
        assert!(code == 1 && advice.iter().all(|part| out.contains(part)), "{out}");
    }
}

#[test]
fn a_file_with_a_built_in_name_replaces_that_file() {
    let formations = std::fs::read_to_string("plans/soccer/formations.plan").unwrap();
    let wide = formations.replace("f433 2 defender -17 -5.5", "f433 2 defender -17 -30");
    let folder = folder_with("formations.plan", &wide);
    std::fs::write(folder.path().join("more.plan"), "@Greet\nMode kick_off\n=>\nEXECUTE Say hi")
        .unwrap();
    let changed = Team::load(folder.path()).unwrap();
    for (team, y) in [(Team::built_in(), -5.5), (changed, -30.0)] {
        let cast = [("L1", [-9.0, 0.0], &team), ("L2", [-20.0, 0.0], &team)];
        let mut drill = Drill::new(Setup::default(), 1, &cast);
        assert!(drill.until(5, |drill| drill.place_of("L2").y == y));
    }
}

#[test]
fn a_team_with_a_goal_of_its_own_stands_alone_whatever_its_files_are_called() {
    let plans = "INITIALLY SG_Play\n@Hide\nSG_Play\n=>\nEXECUTE Place -5 30";
    let team = Team::load(folder_with("keeper.plan", plans).path()).unwrap();
    let cast = [("L1", [-9.0, 0.0], &team)];
    let mut drill = Drill::new(Setup::default(), 1, &cast);
    assert!(drill.until(5, |drill| drill.place_of("L1").y == 30.0));
}

#[test]
fn a_missing_goal_and_a_word_that_never_comes_are_warned_of() {
    let warnings = |head: &str| {
        let team = Team::parse("mine.plan", &format!("{head}\n=>\nEXECUTE Rest")).unwrap();
        team.warnings().iter().map(|warning| warning.message).collect::<Vec<_>>()
    };
    let sleepy = ["the players have no goal, and will stand still"];
    assert_eq!(warnings("@Play\nSG_Play"), sleepy);
    assert_eq!(warnings("@React\nMode play_on\nSetPlay ours"), [""; 0]);
    let slips = warnings("INITIALLY SG_Play\n@Play\nSG_Play\nMode playon OR Possession our");
    assert_eq!(slips, ["`Mode` is never `playon`", "`Possession` is never `our`"]);
}

#[test]
fn a_file_can_add_to_the_built_in_team() {
    let plans =
        "INCLUDE \"team.plan\"\n@Hide\nSG_Play\nNumber = 2\nPRIORITY 99\n=>\nEXECUTE Place -5 30";
    let team = Team::load(folder_with("mine.plan", plans).path()).unwrap();
    let cast = [("L1", [-9.0, 0.0], &team), ("L2", [-20.0, 0.0], &team)];
    let mut drill = Drill::new(Setup::default(), 1, &cast);
    assert!(
        drill.until(5, |drill| drill.place_of("L2").y == 30.0 && drill.place_of("L1").x < -45.0)
    );
}

#[test]
fn a_folder_without_plans_or_with_an_old_vocabulary_is_refused() {
    for (name, reason) in [("notes.txt", "holds no .plan file"), ("soccer.plan", "error")] {
        let errors = Team::load(folder_with(name, "ACTION Fly").path()).unwrap_err().to_string();
        assert!(errors.contains(reason), "{errors}");
    }
}

#[test]
fn the_manual_names_the_whole_vocabulary() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let (vocabulary, manual) = (read("plans/soccer/soccer.plan"), read("docs/soccer.md"));
    let declarations = vocabulary.lines().filter(|line| line.starts_with(char::is_uppercase));
    let names: Vec<_> = declarations.filter_map(|line| line.split(' ').nth(1)).collect();
    let is_named =
        |name| ["`", " ", "("].iter().any(|end| manual.contains(&format!("`{name}{end}")));
    assert!(names.len() > 60);
    assert_eq!(names.into_iter().find(|&name| !is_named(name)), None);
}

#[test]
fn every_shipped_team_scores_from_midfield_against_a_keeper_who_stands_still() {
    let (_, example) =
        blocks().into_iter().find(|(_, text)| text.contains("\"soccer.plan")).unwrap();
    let idle = idle();
    for team in [Team::built_in(), starter(), Team::parse("manual.plan", &example).unwrap()] {
        assert!(team.warnings().is_empty(), "{}", team.warnings());
        let cast =
            [("L1", [-50.0, 0.0], &idle), ("R1", [50.0, 0.0], &idle), ("R2", [5.0, 9.0], &team)];
        let scores = |&seed: &u64| {
            let mut drill = Drill::in_play(seed, &cast, [-5.0, 5.0]);
            drill.until(200, |drill| drill.pitch.mode() != PlayMode::PlayOn);
            drill.pitch.score() == [0, 1]
        };
        assert!((0..5).filter(scores).count() >= 3);
    }
}

#[test]
fn the_built_in_keeper_stops_a_long_shot_and_plays_the_ball_out() {
    let mut drill = Drill::in_play(1, &[("L1", [-50.0, 0.0], &Team::built_in())], [-30.0, 0.0]);
    drill.until(15, |_| false);
    drill.pitch.place_ball(Motion { position: [-30.0, 0.0].into(), velocity: [-2.5, 0.5].into() });
    assert!(drill.until(20, |drill| drill.pitch.mode() == PlayMode::FreeKick(Side::Left)));
    assert!(drill.until(70, |drill| drill.pitch.ball().position.x > -30.0));
}

/// Two built-in teams, from their places for the kick-off. The next call has to be that play goes on.
fn assert_taken(mode: PlayMode, ball: [f64; 2], taker: (&str, [f64; 2])) {
    let (team, mut setup) = (Team::built_in(), Setup::default());
    setup.params.auto_mode = false;
    let mut game = Match::new([("Reds", &team), ("Blues", &team)], setup, 1).unwrap();
    (0..4).for_each(|_| _ = game.step());
    let pitch = game.pitch_mut();
    pitch.place_player(id(taker.0), Motion::at(taker.1.into()), 0.0);
    pitch.place_ball(Motion::at(ball.into()));
    pitch.set_mode(mode);
    while game.pitch().mode() == mode {
        game.step();
    }
    (0..5).for_each(|_| _ = game.step());
    let calls: Vec<_> = game.pitch().calls().iter().map(|&(_, call)| call).collect();
    assert_eq!(calls, [mode, PlayMode::PlayOn].map(Call::Mode));
    assert_eq!(game.take_notes().count(), 0);
}

#[test]
fn kick_offs_kick_ins_and_corners_are_taken() {
    assert_taken(PlayMode::KickOff(Side::Right), [0.0, 0.0], ("R11", [5.0, 0.0]));
    assert_taken(PlayMode::KickIn(Side::Left), [-10.0, 34.0], ("L8", [-12.0, 28.0]));
    assert_taken(PlayMode::CornerKick(Side::Right), [-51.5, -33.0], ("R10", [-46.0, -29.0]));
}

#[test]
fn goal_kicks_and_free_kicks_are_taken() {
    assert_taken(PlayMode::GoalKick(Side::Left), [-47.0, 9.16], ("L3", [-42.0, 8.0]));
    assert_taken(PlayMode::FreeKick(Side::Right), [20.0, 9.0], ("R2", [24.0, 8.0]));
    assert_taken(PlayMode::IndirectFreeKick(Side::Left), [-20.0, 9.0], ("L3", [-24.0, 8.0]));
}

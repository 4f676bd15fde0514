//! What a player makes of rcssserver's own messages.

use mentalis::soccer::rules::{DVec2, Side};
use mentalis::soccer::{Entry, Player, Standing, Team};

use super::idle;

pub fn lines(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("tests/recorded/client/{name}.txt")).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

fn newcomer(entry: Entry) -> Player {
    Player::new(&idle(), "Alpha", entry).unwrap()
}

/// The two numbers after `start` in a `fullstate`.
fn place_after(truth: &str, start: &str) -> DVec2 {
    let (_, values) = truth.split_once(start).unwrap().1.split_once(") ").unwrap();
    let mut numbers = values.split(' ').map(|number| number.parse().unwrap());
    DVec2::new(numbers.next().unwrap(), numbers.next().unwrap())
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn every_message_that_a_player_needs_is_read() {
    let mut player =
        Player::new(&Team::built_in(), "Alpha", Entry { fullstate: true, ..Entry::default() })
            .unwrap();
    for line in lines("messages") {
        let is_needless = ["(ok ", "(player_param ", " self \"", " opp \"", "_type 1)"]
            .iter()
            .any(|mark| line.contains(mark));
        assert_eq!(player.receive(format!("{line}\0").as_bytes()), !is_needless, "{line}");
        player.act();
    }
    assert_eq!((player.shirt(), player.standing()), (Some((Side::Left, 1)), Standing::Finished));
    assert_eq!(player.score(), [1, 0]);
}

/// At each view: how far off it is about itself, and about a ball in sight as a share of its distance.
fn errors(name: &str) -> (Vec<f64>, Vec<f64>) {
    let (mut player, mut truth) = (newcomer(Entry::default()), String::new());
    let (mut own, mut ball) = (Vec::new(), Vec::new());
    for line in lines(name) {
        player.receive(line.as_bytes());
        if line.starts_with("(fullstate") {
            truth = line;
        } else if line.starts_with("(see") {
            let (side, number) = player.shirt().unwrap();
            let place = place_after(&truth, &format!("((p {side} {number} "));
            own.push(player.own_motion().unwrap().position.distance(place));
            if line.contains("((b) ") {
                let true_ball = place_after(&truth, "((b");
                let error = player.ball_motion().unwrap().position.distance(true_ball);
                ball.push(error / true_ball.distance(place));
            }
        }
    }
    (own, ball)
}

#[test]
fn a_running_player_knows_where_it_and_the_ball_are() {
    for name in ["left", "right"] {
        let (own, ball) = errors(name);
        println!("{name}: {:.3} m over {} views; ball {:.3}", mean(&own), own.len(), mean(&ball));
        assert!(own.len() > 10 && mean(&own) <= 0.08, "{name}: {own:?}");
        assert!(ball.len() > 5 && mean(&ball) < 0.04, "{name}: {ball:?}");
    }
}

#[test]
fn one_view_is_enough_to_find_itself() {
    let error = |pair: &[String]| {
        let mut player = newcomer(Entry::default());
        player.receive(b"(init l 1 play_on)");
        player.receive(pair[1].as_bytes());
        player.own_motion().unwrap().position.distance(place_after(&pair[0], "((p l 1 "))
    };
    // A single landmark leaves a whole circle open.
    let landmarks = |view: &str| ["((f ", "((g ", "((l "].map(|it| view.matches(it).count());
    let is_enough = |pair: &&[String]| landmarks(&pair[1]).iter().sum::<usize>() > 1;
    let errors: Vec<_> = lines("poses").chunks(2).filter(is_enough).map(error).collect();
    println!("poses: {:.3} m over {} views", mean(&errors), errors.len());
    assert!(errors.len() > 25 && mean(&errors) <= 0.08, "{errors:?}");
}

#[test]
fn the_true_state_is_believed_only_on_request() {
    let truth = lines("left").into_iter().find(|line| line.starts_with("(fullstate 2 ")).unwrap();
    let ball = |fullstate| {
        let mut player = newcomer(Entry { fullstate, ..Entry::default() });
        for line in ["(init l 1 play_on)", "(sense_body 2 (speed 0 0) (head_angle 0))", &truth] {
            player.receive(line.as_bytes());
        }
        (player.own_motion().is_some(), player.ball_motion().map(|ball| ball.position))
    };
    assert_eq!(ball(false), (false, None));
    assert_eq!(ball(true), (true, Some(place_after(&truth, "((b"))));
}

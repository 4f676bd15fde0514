//! No datagram harms the pitch, and a seed fixes all that it sends.

use mentalis::soccer::pitch::{GameLog, PlayerId, Setup};
use mentalis::soccer::rules::{DVec2, Motion};
use mentalis::soccer::sexp::{self, MAX_DATAGRAM};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Stage, id};
use crate::support::seeded;

/// Each `#` takes a number.
const FORMS: [&str; 22] = [
    "(dash #)",
    "(dash # #)",
    "(dash (l # #) (r # #))",
    "(dash (r # #))",
    "(turn #)",
    "(kick # #)",
    "(kick 100 #)",
    "(tackle #)",
    "(tackle # on)",
    "(catch #)",
    "(move # #)",
    "(turn_neck #)",
    "(change_focus # #)",
    "(pointto # #)",
    "(attentionto opp #)",
    "(say \"#\")",
    "(say #)",
    "(change_view narrow)(gaussian_see)",
    "(ear (on partial))",
    "(bye)",
    "(reconnect Alpha #)",
    "(init Beta (version #))",
];

fn datagram() -> impl Strategy<Value = Vec<u8>> {
    let odd = select(
        &["0", "-0", "1", "2", "19", "1e308", "-1e308", "1e-320", "1e999", "NaN", "4294967297"][..],
    );
    let number = prop_oneof![3 => (-200.0..200.0).prop_map(|number: f64| number.to_string()), 1 => odd.prop_map(String::from)];
    let damage = proptest::option::weighted(0.2, (any::<Index>(), any::<u8>()));
    (select(&FORMS[..]), vec(number, 4), damage).prop_map(|(form, numbers, damage)| {
        let text =
            numbers.iter().fold(format!("{form}\0"), |text, number| text.replacen('#', number, 1));
        let mut bytes = text.into_bytes();
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

/// Six players start around the ball. Gives all that they were sent, and the game log.
fn scramble(seed: u64, place: DVec2, cycles: &[Vec<(Index, Vec<u8>)>]) -> (Vec<String>, Vec<u8>) {
    let mut setup = Setup::default();
    (setup.params.fullstate_r, setup.params.half_time, setup.params.kick_off_wait) = (true, 3, 3);
    let Stage(mut pitch) = Stage::playing(setup, seed);
    let players: Vec<PlayerId> = pitch.players().map(|player| player.id).collect();
    players.iter().for_each(|&player| pitch.place_player(player, Motion::at(place), 0.0));
    pitch.place_ball(Motion::at(place));
    let (mut log, mut mail) = (GameLog::new(Vec::new(), &pitch).unwrap(), Vec::new());
    for datagrams in cycles {
        for (sender, datagram) in datagrams {
            if pitch.join(datagram).is_err() {
                pitch.receive(*sender.get(&players), datagram);
            }
        }
        pitch.step();
        log.record(&pitch).unwrap();
        let motions = pitch.players().map(|player| player.motion).chain([pitch.ball()]);
        assert!(
            motions
                .into_iter()
                .all(|motion| motion.position.length() < 100.0 && motion.velocity.length() < 4.0)
        );
        assert!(
            pitch.players().all(|player| player.body.abs() <= 180.0 && player.neck.abs() <= 90.0)
        );
        for &player in &players {
            pitch.deliver(player, |datagram| {
                let text = sexp::text(datagram).unwrap();
                assert!(
                    datagram.len() <= MAX_DATAGRAM && sexp::skip(text) == Ok(("", text)),
                    "{text}"
                );
                mail.push(text.to_owned());
            });
        }
    }
    (mail, log.finish().unwrap())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_datagrams_give_a_sane_match_that_repeats(
        seed in 0..u64::MAX,
        place in select(&[(0.0, 0.0), (-50.0, 0.0), (52.2, 7.0), (52.0, -33.5), (-36.0, 20.0)][..]),
        cycles in vec(vec((any::<Index>(), datagram()), 0..8), 10..70),
    ) {
        let first = scramble(seed, place.into(), &cycles);
        prop_assert!(first == scramble(seed, place.into(), &cycles));
        prop_assert!(first.0 != scramble(seed + 1, place.into(), &cycles).0);
    }
}

#[test]
fn floods_and_deep_brackets_cost_little() {
    let mut stage = Stage::playing(Setup::default(), 0);
    let deep = "(".repeat(100_000);
    assert!(
        sexp::skip(&deep).is_err() && stage.0.join(format!("(init A {deep}").as_bytes()).is_err()
    );
    assert_eq!(stage.send("L1", &deep).mail("L1", "(error").len(), 1);
    for _ in 0..10 {
        stage.send("L1", &"(sense_body)(say \"x\")".repeat(380));
    }
    let mut bytes = 0;
    stage.wait(1).0.deliver(id("L1"), |datagram| bytes += datagram.len());
    assert!(bytes < 10_000, "{bytes}");
}

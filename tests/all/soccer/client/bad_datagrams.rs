//! No datagram ends a player, or makes it send what a server would refuse.

use std::sync::LazyLock;

use mentalis::soccer::pitch::{Pitch, Setup};
use mentalis::soccer::rules::{Side, is_speakable};
use mentalis::soccer::sexp::MAX_DATAGRAM;
use mentalis::soccer::{Cue, Entry, Player, Standing, Team};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::recorded::lines;
use super::{Drill, doing, id, idle};
use crate::support::seeded;

static TEAM: LazyLock<Team> = LazyLock::new(Team::built_in);

const ODD_NUMBERS: [&str; 14] = [
    "0",
    "-0",
    "1",
    "-1",
    "12",
    "255",
    "9999",
    "-9999",
    "1e-320",
    "1e308",
    "4294967295",
    "NaN",
    "inf",
    "",
];

/// What befalls one datagram.
#[derive(Clone, Debug)]
enum Harm {
    Lost,
    Doubled,
    SwappedWith(Index),
    Cut(Index),
    Byte(Index, u8),
    Numbers(Vec<(Index, &'static str)>),
}

fn harm() -> impl Strategy<Value = Harm> {
    prop_oneof![
        1 => Just(Harm::Lost),
        1 => Just(Harm::Doubled),
        1 => any::<Index>().prop_map(Harm::SwappedWith),
        1 => any::<Index>().prop_map(Harm::Cut),
        1 => any::<(Index, u8)>().prop_map(|(at, byte)| Harm::Byte(at, byte)),
        5 => vec((any::<Index>(), select(&ODD_NUMBERS[..])), 1..30).prop_map(Harm::Numbers),
    ]
}

fn with_number(datagram: &[u8], which: Index, number: &str) -> Vec<u8> {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b".-".contains(byte);
    let mut pieces: Vec<_> = datagram.chunk_by(|a, b| is_numeric(a) == is_numeric(b)).collect();
    let numbers: Vec<_> = (0..pieces.len()).filter(|&at| is_numeric(&pieces[at][0])).collect();
    if !numbers.is_empty() {
        pieces[*which.get(&numbers)] = number.as_bytes();
    }
    pieces.concat()
}

fn apply(harm: Harm, at: usize, all: &mut Vec<Vec<u8>>) {
    let (count, length) = (all.len(), all[at].len().max(1));
    match harm {
        Harm::Lost => all[at].clear(),
        Harm::Doubled => all.insert(at, all[at].clone()),
        Harm::SwappedWith(other) => all.swap(at, other.index(count)),
        Harm::Cut(end) => all[at].truncate(end.index(length)),
        Harm::Byte(place, byte) => {
            all[at].iter_mut().skip(place.index(length)).take(1).for_each(|old| *old = byte)
        }
        Harm::Numbers(changes) => {
            for (which, number) in changes {
                all[at] = with_number(&all[at], which, number);
            }
        }
    }
}

/// The parameters, then a player who has the ball at its feet, then messages of every shape.
fn traffic() -> Vec<Vec<u8>> {
    let shapes = lines("messages");
    let (parameters, others): (Vec<_>, Vec<_>) =
        shapes.into_iter().partition(|line| line.contains("_param ") || line.contains("(id "));
    let play = lines("left").into_iter().skip(1).take(45);
    let others = others.into_iter().filter(|line| !line.contains("referee time_"));
    parameters.into_iter().chain(play).chain(others).map(String::into_bytes).collect()
}

/// Apart from quoted speech, there are only known words and plain decimals.
fn assert_well_formed(datagram: &[u8]) {
    const WORDS: &str = "dash turn kick tackle catch move turn_neck change_view say done score ear \
        on off opp narrow normal wide";
    let text = str::from_utf8(datagram).unwrap().strip_suffix('\0').unwrap();
    for (at, piece) in text.split('"').enumerate() {
        if at % 2 == 1 {
            assert!(piece.len() <= 10 && piece.chars().all(is_speakable), "{text}");
            continue;
        }
        for word in piece.split(['(', ')', ' ']).filter(|word| !word.is_empty()) {
            let is_decimal = word.parse::<f64>().is_ok_and(f64::is_finite);
            assert!(is_decimal || WORDS.split(' ').any(|known| known == word), "{text}");
        }
    }
    assert_eq!(text.matches("(say ").count(), text.matches("(say \"").count(), "{text}");
    let mut pitch = Pitch::new(Setup::default(), 0);
    let player = pitch.join(b"(init Alpha (version 19))\0").unwrap();
    pitch.receive(player, datagram);
    pitch.deliver(player, |reply| assert!(!reply.starts_with(b"(error illegal"), "{text}"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn harmed_traffic_gets_only_well_formed_commands(
        harms in vec((any::<Index>(), harm()), 0..40),
        harm_to_parameters in vec((0..3_usize, harm()), 0..3),
        number in 1..=11_u8,
        fullstate: bool,
    ) {
        let mut datagrams = traffic();
        let count = datagrams.len();
        let harms = harms.into_iter().map(|(at, harm)| (at.index(count), harm));
        harm_to_parameters.into_iter().chain(harms).for_each(|(at, harm)| apply(harm, at, &mut datagrams));
        let entry = Entry { keeper: number == 1, fullstate, ..Entry::default() };
        let mut player = Player::new(&TEAM, "Alpha", entry).unwrap();
        player.receive(format!("(init l {number} play_on)").as_bytes());
        let mut sent = Vec::new();
        for datagram in datagrams {
            player.receive(&datagram);
            if player.cue() == Cue::Now {
                sent.extend(player.act().map(Vec::from));
            }
        }
        prop_assert_eq!(player.standing(), Standing::Playing);
        prop_assert!(!sent.is_empty());
        sent.iter().for_each(|datagram| assert_well_formed(datagram));
    }

    #[test]
    fn any_arguments_give_well_formed_commands(
        action in select(&["GoTo # # #", "KickTo # # #", "Dribble # #", "Cover # #", "Face # #", "LineUp # #", "RunFree # #", "LookAt # #", "Say #", "LongPass #"][..]),
        values in vec(select(&["0", "0.6", "-1e308", "1e308", "1e-320", "BallX", "\"a b\"", "\"\"\"\"", "é", "at(1)"][..]), 3),
    ) {
        let action = values.iter().fold(action.to_owned(), |text, value| {
            text.replacen('#', &value.replace("BallX", "(BallX + 0)"), 1)
        });
        let team = doing(&format!("EXECUTE {action}"));
        let mut drill = Drill::in_play(1, &[("L1", [0.0, 0.0], &team)], [0.6, 0.0]);
        drill.until(11, |_| false);
        for _ in 0..4 {
            drill.pitch.step();
            let (id, player) = &mut drill.players[0];
            drill.pitch.deliver(*id, |datagram| _ = player.receive(datagram));
            let orders = player.act().unwrap();
            assert_well_formed(orders);
            drill.pitch.receive(*id, orders);
        }
    }
}

fn playing() -> Player {
    let mut player = Player::new(&idle(), "Alpha", Entry::default()).unwrap();
    player.receive(b"(init l 2 play_on)\0");
    player
}

fn answers(player: &mut Player, time: u32) -> bool {
    player.receive(format!("(sense_body {time} (speed 0 0) (head_angle 0) (new 1))\0").as_bytes());
    player.act().is_some()
}

#[test]
fn unknown_and_huge_messages_are_ignored() {
    let mut player = playing();
    let deep = format!("(sense_body 1 {}", "(a ".repeat(MAX_DATAGRAM));
    for datagram in
        ["", "(", "(weather 3 rain)", "(hear 3 coach (info))", "(see x)", "\u{1b}", &deep]
    {
        assert!(!player.receive(datagram.as_bytes()), "{datagram}");
    }
    assert!(player.receive(b"(hear 1 referee tea_break_l)\0"));
    assert!(answers(&mut player, 1) && player.agent().believes("Mode play_on").unwrap());
}

#[test]
fn late_and_doubled_cycles_are_not_answered_and_a_garbled_clock_recovers() {
    let mut player = playing();
    let times = [5, 5, 6, 4, 7, 9000, 9, 10, 11, 12];
    let answered = times.map(|time| answers(&mut player, time));
    assert_eq!(answered, [true, false, true, false, true, true, false, false, true, true]);
    assert_eq!(player.time(), 12);
}

#[test]
fn a_player_whose_welcome_is_lost_reads_its_shirt_from_the_bench() {
    let mut pitch = Pitch::new(Setup::default(), 0);
    for team in ["Alpha", "Beta", "Beta", "Beta"] {
        pitch.join(format!("(init {team} (version 19))\0").as_bytes()).unwrap();
    }
    let mut player = Player::new(&idle(), "Beta", Entry::default()).unwrap();
    (0..2).for_each(|_| pitch.step());
    pitch.deliver(id("R3"), |datagram| {
        _ = datagram.starts_with(b"(init") || player.receive(datagram)
    });
    assert_eq!(player.shirt(), Some((Side::Right, 3)));
}

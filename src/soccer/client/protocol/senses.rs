//! `sense_body`, `see` and `fullstate`, after their first word.

use arrayvec::ArrayVec;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, verify};
use nom::multi::many0;
use nom::sequence::preceded;

use crate::soccer::rules::field::{LINES, Line, landmark};
use crate::soccer::rules::sight::ViewWidth;
use crate::soccer::rules::{DVec2, Motion, Side, TEAM_SIZE};
use crate::soccer::sexp::{
    Parsed, atom, close, list, named, number, open, parsed, quoted, rest, word,
};

/// No distance, angle or speed on a pitch is larger. A message that says otherwise is garbled.
const LARGEST_MEASURE: f64 = 1e4;

/// How many commands of each kind the server has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub kick: u32,
    pub dash: u32,
    pub turn: u32,
    pub turn_neck: u32,
    pub place: u32,
    pub tackle: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Feeling {
    pub time: u32,
    pub view: ViewWidth,
    pub stamina: f64,
    pub effort: f64,
    /// What can still be restored in this half. `None` if there is no limit.
    pub capacity: Option<f64>,
    pub speed: f64,
    /// The direction of travel off the face, cut to a whole degree.
    pub course: f64,
    pub neck: f64,
    pub counters: Counters,
    /// Cycles until the body obeys again, after a tackle or a foul.
    pub frozen: u32,
    pub collided: bool,
    pub hit_ball: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub distance: f64,
    /// Off the face.
    pub direction: f64,
    /// How fast the distance and the direction change.
    pub change: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenPlayer<'a> {
    pub at: Sighting,
    pub team: Option<&'a str>,
    pub number: Option<u8>,
    pub is_keeper: bool,
    /// Off the viewer's face.
    pub body: Option<f64>,
    pub is_tackling: bool,
    pub has_kicked: bool,
}

#[derive(Debug, Default)]
pub struct Sight<'a> {
    pub time: u32,
    pub flags: Vec<(DVec2, Sighting)>,
    pub lines: Vec<(Line, Sighting)>,
    pub ball: Option<Sighting>,
    pub players: Vec<SeenPlayer<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TruePlayer {
    pub side: Side,
    pub number: u8,
    pub is_keeper: bool,
    pub motion: Motion,
    pub body: f64,
}

#[derive(Debug, Default)]
pub struct Truth {
    pub time: u32,
    pub ball: Motion,
    pub players: Vec<TruePlayer>,
}

pub fn shirt(input: &str) -> Parsed<'_, u8> {
    verify(parsed, |&number| (1..=TEAM_SIZE as u8).contains(&number)).parse(input)
}

fn measure(input: &str) -> Parsed<'_, f64> {
    verify(number, |value| value.abs() <= LARGEST_MEASURE).parse(input)
}

/// Parts that it does not know are skipped, and it needs the speed and the neck.
pub fn feeling(input: &str) -> Parsed<'_, Feeling> {
    let (mut input, time) = parsed(input)?;
    let mut felt = Feeling { time, effort: 1.0, ..Feeling::default() };
    let mut essentials = 0;
    while let Ok((values, name)) = preceded(open, atom).parse(input) {
        essentials += u32::from(matches!(name, "speed" | "head_angle"));
        let (after, ()) = feeling_part(name, values, &mut felt)?;
        (input, _) = close(after).or_else(|_| preceded(rest, close).parse(after))?;
    }
    if essentials == 2 { Ok((input, felt)) } else { Err(nom::Err::Error(())) }
}

fn feeling_part<'a>(name: &str, input: &'a str, felt: &mut Feeling) -> Parsed<'a, ()> {
    let counters = &mut felt.counters;
    let mut after = input;
    match name {
        "view_mode" => (after, felt.view) = preceded(atom, parsed).parse(input)?,
        "stamina" => {
            let capacity = opt(verify(number, |&left| left >= 0.0));
            (after, (felt.stamina, felt.effort, felt.capacity)) =
                (number, measure, capacity).parse(input)?;
        }
        "speed" => (after, (felt.speed, felt.course)) = (measure, measure).parse(input)?,
        "head_angle" => (after, felt.neck) = measure(input)?,
        "kick" => (after, counters.kick) = parsed(input)?,
        "dash" => (after, counters.dash) = parsed(input)?,
        "turn" => (after, counters.turn) = parsed(input)?,
        "turn_neck" => (after, counters.turn_neck) = parsed(input)?,
        "move" => (after, counters.place) = parsed(input)?,
        "tackle" => {
            (after, (felt.frozen, counters.tackle)) =
                (named("expires", parsed), named("count", parsed)).parse(input)?;
        }
        "foul" => {
            let (_, charged) = named("charged", parsed).parse(input)?;
            felt.frozen = felt.frozen.max(charged);
        }
        "collision" => {
            let (_, what) = rest(input)?;
            (felt.collided, felt.hit_ball) = (what.contains('('), what.contains("ball"));
        }
        _ => {}
    }
    Ok((after, ()))
}

/// Objects that it does not know are skipped.
pub fn sight(input: &str) -> Parsed<'_, Sight<'_>> {
    let (mut input, time) = parsed(input)?;
    let mut sight = Sight { time, flags: Vec::with_capacity(32), ..Sight::default() };
    while let Ok((after, ())) = open(input) {
        let (after, (name, numbers, mark)) =
            (list(object_name), numbers, opt(atom)).parse(after)?;
        (input, _) = close(after)?;
        sight.add(name, &numbers, mark);
    }
    Ok((input, sight))
}

/// No name holds a bracket, since no team's does.
fn object_name(input: &str) -> Parsed<'_, &str> {
    let length = input.bytes().position(|byte| byte == b')').ok_or(nom::Err::Error(()))?;
    Ok((&input[length..], &input[..length]))
}

fn numbers(mut input: &str) -> Parsed<'_, ArrayVec<f64, 8>> {
    let mut numbers = ArrayVec::new();
    while !numbers.is_full()
        && let Ok((after, number)) = measure(input)
    {
        numbers.push(number);
        input = after;
    }
    Ok((input, numbers))
}

impl<'a> Sight<'a> {
    fn add(&mut self, name: &'a str, numbers: &[f64], mark: Option<&str>) {
        let &[distance @ (0.0..), direction, ref more @ ..] = numbers else { return };
        let change = more.first_chunk().map(|&[away, across]| (away, across));
        let at = Sighting { distance, direction, change };
        match name.split_at_checked(1) {
            Some(("f" | "g", _)) => self.flags.extend(landmark(name).map(|spot| (spot, at))),
            Some(("b" | "B", "")) => self.ball = Some(at),
            Some(("l", _)) => {
                let line = LINES.into_iter().find(|line| line.name == name);
                self.lines.extend(line.map(|line| (line, at)));
            }
            Some(("p" | "P", who)) if self.players.len() < 2 * TEAM_SIZE => {
                let identity = (opt(quoted), opt(shirt), opt(word("goalie"))).parse(who);
                let (_, (team, number, keeper)) = identity.unwrap_or_default();
                self.players.push(SeenPlayer {
                    at,
                    team,
                    number,
                    is_keeper: keeper.is_some(),
                    body: more.get(2).copied().filter(|_| more.len() >= 4),
                    is_tackling: mark == Some("t"),
                    has_kicked: mark == Some("k"),
                });
            }
            _ => {}
        }
    }
}

pub fn truth(input: &str) -> Parsed<'_, Truth> {
    let preamble = many0(list((atom, rest)));
    let ball = list(preceded(list(word("b")), motion));
    let (input, (time, _, ball, players)) =
        (parsed, preamble, ball, many0(list(true_player))).parse(input)?;
    Ok((input, Truth { time, ball, players }))
}

fn motion(input: &str) -> Parsed<'_, Motion> {
    let vector = || (measure, measure).map(DVec2::from);
    (vector(), vector()).map(|(position, velocity)| Motion { position, velocity }).parse(input)
}

fn true_player(input: &str) -> Parsed<'_, TruePlayer> {
    let keeper = alt(((word("g"), rest).map(|_| true), rest.map(|_| false)));
    let (input, ((side, number, is_keeper), motion, body, _)) =
        (named("p", (parsed, shirt, keeper)), motion, measure, rest).parse(input)?;
    Ok((input, TruePlayer { side, number, is_keeper, motion, body }))
}

//! Reads a player's commands, as strictly as rcssserver does.

use crate::soccer::rules::sight::ViewWidth;
use crate::soccer::rules::{DVec2, Side, is_speakable};
use crate::soccer::sexp::{Parsed, atom, close, list, named, open, parsed, quoted, word};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::{fail, map_opt, opt, success, value, verify};
use nom::sequence::{preceded, terminated};

/// One leg's part of a dash.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stride {
    pub power: f64,
    pub direction: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Command<'a> {
    Dash(Stride),
    /// Left, then right.
    Legs([Option<Stride>; 2]),
    Turn(f64),
    Kick {
        power: f64,
        direction: f64,
    },
    Tackle {
        direction: f64,
        foul: bool,
    },
    Catch(f64),
    Move(DVec2),
    TurnNeck(f64),
    ChangeView(ViewWidth),
    ChangeFocus {
        distance: f64,
        direction: f64,
    },
    Say(&'a str),
    /// A distance and a direction, or off.
    PointTo(Option<(f64, f64)>),
    AttentionTo(Option<(&'a str, i32)>),
    Ear {
        on: bool,
        team: Option<&'a str>,
        partial: bool,
        complete: bool,
    },
    Clang(i32, i32),
    Compression,
    SynchSee,
    GaussianSee,
    SenseBody,
    Score,
    Done,
    Bye,
    /// Well formed, but of no effect under synchronous sight.
    Nothing,
}

pub(super) fn command(input: &str) -> Parsed<'_, Command<'_>> {
    if let Ok((input, speech)) = unquoted_say(input.trim_ascii_start()) {
        return Ok((input, Command::Say(speech)));
    }
    let (input, name) = preceded(open, atom).parse(input)?;
    terminated(|input| arguments(name, input), close).parse(input)
}

fn arguments<'a>(name: &str, input: &'a str) -> Parsed<'a, Command<'a>> {
    use Command::*;
    let off = || word("off");
    match name {
        "dash" => dash(input),
        "turn" => number.map(Turn).parse(input),
        "turn_neck" => number.map(TurnNeck).parse(input),
        "done" => Ok((input, Done)),
        "kick" => (number, number).map(|(power, direction)| Kick { power, direction }).parse(input),
        "long_kick" => value(Nothing, (number, number)).parse(input),
        "tackle" => {
            let foul = alt((switch, parsed, success(false)));
            (number, foul).map(|(direction, foul)| Tackle { direction, foul }).parse(input)
        }
        "catch" => number.map(Catch).parse(input),
        "move" => (number, number).map(|place| Move(place.into())).parse(input),
        "change_view" => alt((
            value(Nothing, (parsed::<ViewWidth>, word("low"))),
            terminated(parsed, opt(word("high"))).map(ChangeView),
        ))
        .parse(input),
        "change_focus" => (number, number)
            .map(|(distance, direction)| ChangeFocus { distance, direction })
            .parse(input),
        "say" => verify(quoted, |text: &str| !text.is_empty() && text.chars().all(is_speakable))
            .map(Say)
            .parse(input),
        "pointto" => {
            alt((value(None, off()), (number, number).map(Some))).map(PointTo).parse(input)
        }
        "attentionto" => {
            alt((value(None, off()), (team, parsed).map(Some))).map(AttentionTo).parse(input)
        }
        "ear" => list(ear).parse(input),
        "clang" => named("ver", (parsed, parsed)).map(|(from, to)| Clang(from, to)).parse(input),
        "compression" => value(Compression, parsed::<i32>).parse(input),
        "synch_see" => Ok((input, SynchSee)),
        "gaussian_see" => Ok((input, GaussianSee)),
        "sense_body" => Ok((input, SenseBody)),
        "score" => Ok((input, Score)),
        "bye" => Ok((input, Bye)),
        _ => fail().parse(input),
    }
}

/// Brackets are speech too, so this takes all up to the last one that it can reach.
fn unquoted_say(input: &str) -> Parsed<'_, &str> {
    let (text, ()) = value((), tag("(say ")).parse(input)?;
    let (_, end) =
        map_opt(take_while1(is_speakable), |run: &str| run.rfind(')').filter(|&end| end > 0))
            .parse(text)?;
    Ok((&text[end + 1..], &text[..end]))
}

/// A point needs a digit after it.
fn number(input: &str) -> Parsed<'_, f64> {
    let digit_follows =
        |(_, after): (&str, &str)| after.starts_with(|next: char| next.is_ascii_digit());
    let spelt_well = verify(atom, |text: &str| text.split_once('.').is_none_or(digit_follows));
    map_opt(spelt_well, |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite()))
        .parse(input)
}

fn dash(input: &str) -> Parsed<'_, Command<'_>> {
    let stride = |(power, direction)| Stride { power, direction };
    let leg = || list((map_opt(atom, side_named), (number, number).map(stride)));
    let legs = map_opt((leg(), opt(leg())), |((side, first), second)| {
        let mut legs = [None; 2];
        legs[side.index()] = Some(first);
        let repeats =
            second.is_some_and(|(side, second)| legs[side.index()].replace(second).is_some());
        (!repeats).then_some(Command::Legs(legs))
    });
    alt(((number, alt((number, success(0.0)))).map(stride).map(Command::Dash), legs)).parse(input)
}

pub(super) fn side_named(word: &str) -> Option<Side> {
    match word {
        "left" => Some(Side::Left),
        "right" => Some(Side::Right),
        _ => word.parse().ok(),
    }
}

fn switch(input: &str) -> Parsed<'_, bool> {
    alt((value(true, word("on")), value(false, word("off")))).parse(input)
}

fn team(input: &str) -> Parsed<'_, &str> {
    verify(atom, crate::soccer::rules::is_team_name).parse(input)
}

fn ear(input: &str) -> Parsed<'_, Command<'_>> {
    let only = || {
        let partial = value((true, false), alt((word("partial"), word("p"))));
        alt((partial, value((false, true), alt((word("complete"), word("c"))))))
    };
    let whom = alt(((success(None), only()), (opt(team), alt((only(), success((true, true)))))));
    (switch, whom)
        .map(|(on, (team, (partial, complete)))| Command::Ear { on, team, partial, complete })
        .parse(input)
}

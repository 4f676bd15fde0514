//! The messages that a server sends to a player.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, verify};
use nom::sequence::{preceded, terminated};

use super::senses::{Feeling, Sight, Truth, feeling, shirt, sight, truth};
use crate::soccer::rules::{PlayerType, ServerParams, Side};
use crate::soccer::sexp::{Parsed, atom, close, number, open, parsed, quoted, rest, text, word};

#[derive(Debug)]
pub enum Message<'a> {
    /// The answer to `init`, or to `reconnect`, which has no number.
    Welcome {
        side: Side,
        number: Option<u8>,
        mode: &'a str,
    },
    Params(Box<ServerParams>),
    Type(Box<PlayerType>),
    /// One of our players has a new type.
    Substitution {
        number: u8,
        kind: u32,
    },
    Feeling(Feeling),
    Sight(Sight<'a>),
    Truth(Truth),
    Referee {
        time: u32,
        call: &'a str,
    },
    Speech {
        mate: u8,
        words: &'a str,
    },
    Score {
        ours: u32,
        theirs: u32,
    },
    Think,
    Error(&'a str),
    Warning(&'a str),
}

impl<'a> Message<'a> {
    /// `None` for one that is garbled, unknown, or of no use to a player.
    pub fn read(datagram: &'a [u8], wants_truth: bool) -> Option<Message<'a>> {
        let whole = text(datagram)?;
        let (body, name) = preceded(open, atom).parse(whole).ok()?;
        let parsed = match name {
            "sense_body" => feeling.map(Message::Feeling).parse(body),
            "see" => sight.map(Message::Sight).parse(body),
            "think" => Ok((body, Message::Think)),
            "hear" => heard(body),
            "fullstate" if wants_truth => truth.map(Message::Truth).parse(body),
            "init" | "reconnect" => welcome(body),
            "server_param" => return ServerParams::read(whole).map(Box::new).map(Message::Params),
            "player_type" => return PlayerType::read(whole).map(Box::new).map(Message::Type),
            "change_player_type" => substitution(body),
            "score" => score(body),
            "error" => rest.map(Message::Error).parse(body),
            "warning" => rest.map(Message::Warning).parse(body),
            _ => return None,
        };
        let (end, message) = parsed.ok()?;
        close(end).is_ok().then_some(message)
    }
}

fn welcome(input: &str) -> Parsed<'_, Message<'_>> {
    let mode = verify(atom, |mode: &str| mode.starts_with(char::is_alphabetic));
    terminated((parsed, opt(shirt), mode), rest)
        .map(|(side, number, mode)| Message::Welcome { side, number, mode })
        .parse(input)
}

fn heard(input: &str) -> Parsed<'_, Message<'_>> {
    let (input, time) = parsed(input)?;
    let referee = preceded(word("referee"), atom).map(|call| Message::Referee { time, call });
    let mate = preceded((number, word("our")), (shirt, quoted));
    alt((referee, mate.map(|(mate, words)| Message::Speech { mate, words }))).parse(input)
}

fn substitution(input: &str) -> Parsed<'_, Message<'_>> {
    (shirt, parsed).map(|(number, kind)| Message::Substitution { number, kind }).parse(input)
}

fn score(input: &str) -> Parsed<'_, Message<'_>> {
    (atom, parsed, parsed).map(|(_, ours, theirs)| Message::Score { ours, theirs }).parse(input)
}

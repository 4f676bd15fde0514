//! Sides, cards and play modes, with their words in the protocol.

use std::fmt;
use std::str::FromStr;

/// A word that the protocol does not have in this place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown word")]
pub struct UnknownWord;

/// A team, by the goal that it defends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The first to connect. It attacks towards positive x.
    Left,
    /// The second to connect.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The opponents.
    pub fn other(self) -> Side {
        Side::BOTH[1 - self.index()]
    }

    /// 0 for left, 1 for right.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The sign of x where this side attacks. It takes a point into the team's own frame, and back.
    pub fn sign(self) -> f64 {
        [1.0, -1.0][self.index()]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["l", "r"][self.index()])
    }
}

impl FromStr for Side {
    type Err = UnknownWord;

    fn from_str(word: &str) -> Result<Side, UnknownWord> {
        match word {
            "l" => Ok(Side::Left),
            "r" => Ok(Side::Right),
            _ => Err(UnknownWord),
        }
    }
}

/// A booking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Card {
    /// A warning.
    Yellow,
    /// Sent off.
    Red,
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["yellow", "red"][*self as usize])
    }
}

macro_rules! play_modes {
    ($($(#[$doc:meta])* $plain:ident $word:literal,)* ; $($(#[$side_doc:meta])* $sided:ident $stem:literal,)*) => {
        /// The state of play. It prints as, and parses from, the referee's word; `goal_l_2` parses as a goal.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum PlayMode {
            $($(#[$doc])* $plain,)*
            $($(#[$side_doc])* $sided(Side),)*
        }

        impl PlayMode {
            /// The referee's words without their sides.
            pub const WORDS: &[&str] = &[$($word,)* $($stem,)*];

            /// The referee's word without its side, and the side.
            pub fn parts(self) -> (&'static str, Option<Side>) {
                match self {
                    $(PlayMode::$plain => ($word, None),)*
                    $(PlayMode::$sided(side) => ($stem, Some(side)),)*
                }
            }
        }

        impl FromStr for PlayMode {
            type Err = UnknownWord;

            fn from_str(word: &str) -> Result<PlayMode, UnknownWord> {
                let (stem, last) = word.rsplit_once('_').ok_or(UnknownWord)?;
                match (word, stem) {
                    $(($word, _) => Ok(PlayMode::$plain),)*
                    $((_, $stem) => last.parse().map(PlayMode::$sided),)*
                    (_, "goal_l" | "goal_r") => stem.parse(),
                    _ => Err(UnknownWord),
                }
            }
        }
    };
}

play_modes! {
    /// Before each half.
    BeforeKickOff "before_kick_off",
    /// Open play.
    PlayOn "play_on",
    /// The referee frees the ball; open play follows at once.
    DropBall "drop_ball",
    /// The match is over.
    TimeOver "time_over",
    ;
    /// This side kicks off.
    KickOff "kick_off",
    /// This side takes a kick-in.
    KickIn "kick_in",
    /// This side takes a free kick.
    FreeKick "free_kick",
    /// This side takes a free kick that cannot score directly.
    IndirectFreeKick "indirect_free_kick",
    /// This side takes a corner.
    CornerKick "corner_kick",
    /// This side takes a goal kick.
    GoalKick "goal_kick",
    /// This side has scored.
    Goal "goal",
    /// This side's keeper has caught the ball; its free kick follows at once.
    GoalieCatch "goalie_catch_ball",
    /// This side was offside.
    Offside "offside",
    /// This side fouled.
    FoulCharge "foul_charge",
    /// This side pushed.
    FoulPush "foul_push",
    /// This side's keeper caught a team-mate's kick.
    BackPass "back_pass",
    /// This side's taker played the ball twice.
    FreeKickFault "free_kick_fault",
    /// This side's keeper caught outside the penalty area.
    CatchFault "catch_fault",
    /// This side had too many players before its goal.
    IllegalDefense "illegal_defense",
    /// This side is about to take a penalty in a shoot-out.
    PenaltySetup "penalty_setup",
    /// This side may take its penalty.
    PenaltyReady "penalty_ready",
    /// This side's penalty is under way.
    PenaltyTaken "penalty_taken",
    /// This side missed its penalty.
    PenaltyMiss "penalty_miss",
    /// This side scored its penalty.
    PenaltyScore "penalty_score",
}

impl PlayMode {
    /// The side that takes this set play.
    pub fn taker(self) -> Option<Side> {
        use PlayMode::*;
        match self {
            KickOff(side)
            | KickIn(side)
            | FreeKick(side)
            | IndirectFreeKick(side)
            | CornerKick(side)
            | GoalKick(side) => Some(side),
            _ => None,
        }
    }

    /// The side whose offence has stopped play.
    pub fn offender(self) -> Option<Side> {
        use PlayMode::*;
        match self {
            Offside(side) | FoulCharge(side) | FoulPush(side) | BackPass(side)
            | FreeKickFault(side) | CatchFault(side) | IllegalDefense(side) => Some(side),
            _ => None,
        }
    }

    /// Whether game time stands still and the ball cannot be played.
    pub fn is_stopped(self) -> bool {
        self.allows_move() || self == PlayMode::TimeOver || self.offender().is_some()
    }

    /// Whether nobody can be offside from a kick in this mode.
    pub fn suspends_offside(self) -> bool {
        matches!(self, PlayMode::KickIn(_) | PlayMode::CornerKick(_) | PlayMode::GoalKick(_))
    }

    /// Whether every player may `move`.
    pub fn allows_move(self) -> bool {
        matches!(self, PlayMode::BeforeKickOff | PlayMode::Goal(_))
    }
}

impl fmt::Display for PlayMode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.parts() {
            (word, None) => f.write_str(word),
            (stem, Some(side)) => write!(f, "{stem}_{side}"),
        }
    }
}

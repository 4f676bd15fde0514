//! One player's body and senses.

use super::command::Stride;
use super::dice::Dice;
use super::hearing::Ears;
use super::sight::Eyes;
use crate::soccer::rules::field::HALF_WIDTH;
use crate::soccer::rules::{
    Card, DVec2, Motion, PlayerType, ServerParams, Side, Stamina, TEAM_SIZE, direction, polar,
    rotated, wrap,
};

/// A side and a shirt number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u8);

impl PlayerId {
    /// None unless the number is 1 to 11.
    pub fn new(side: Side, number: u32) -> Option<PlayerId> {
        PlayerId::team(side).nth(number.checked_sub(1)? as usize)
    }

    /// All 22, left first.
    pub fn all() -> impl Iterator<Item = PlayerId> {
        (0..2 * TEAM_SIZE as u8).map(PlayerId)
    }

    pub(super) fn team(side: Side) -> impl Iterator<Item = PlayerId> {
        PlayerId::all().skip(side.index() * TEAM_SIZE).take(TEAM_SIZE)
    }

    /// Its place in [`PlayerId::all`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its team.
    pub fn side(self) -> Side {
        Side::BOTH[self.index() / TEAM_SIZE]
    }

    /// Its shirt number.
    pub fn number(self) -> u32 {
        (self.index() % TEAM_SIZE + 1) as u32
    }
}

bitflags::bitflags! {
    /// What happened to a player in a cycle. The values are those of a game log.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(super) struct Marks: u32 {
        const PLAYING = 0x1;
        const KICK = 0x2;
        const KICK_MISSED = 0x4;
        const GOALIE = 0x8;
        const CATCH = 0x10;
        const CATCH_MISSED = 0x20;
        const HIT_BALL = 0x400;
        const HIT_PLAYER = 0x800;
        const TACKLE = 0x1000;
        const TACKLE_MISSED = 0x2000;
        const HIT_POST = 0x1_0000;
        const FOULED = 0x2_0000;
        const YELLOW_CARD = 0x4_0000;
        const RED_CARD = 0x8_0000;
    }
}

/// The commands that have taken effect.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub kick: u32,
    pub dash: u32,
    pub turn: u32,
    pub say: u32,
    pub turn_neck: u32,
    pub catch: u32,
    pub moves: u32,
    pub change_view: u32,
    pub change_focus: u32,
    pub tackle: u32,
    pub point: u32,
    pub attention: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arm {
    pub target: DVec2,
    /// Cycles until it drops, and until it can move.
    pub expires: u32,
    pub locked: u32,
}

/// The truth about a player.
#[derive(Clone, Debug)]
pub struct Footballer {
    /// Its side and number.
    pub id: PlayerId,
    /// False before it joins, after it leaves and once it is sent off.
    pub is_playing: bool,
    /// Whether it may catch.
    pub is_goalie: bool,
    /// Where it is and how it moves.
    pub motion: Motion,
    /// Where its body points.
    pub body: f64,
    /// Its head's angle off the body.
    pub neck: f64,
    /// Its condition.
    pub stamina: Stamina,
    /// Its player type.
    pub kind: PlayerType,
    /// Its worst booking.
    pub card: Option<Card>,
    pub(super) has_joined: bool,
    pub(super) is_done: bool,
    pub(super) has_acted: bool,
    pub(super) next_body: f64,
    pub(super) next_neck: Option<f64>,
    /// Left, then right.
    pub(super) legs: [Option<Stride>; 2],
    pub(super) push: DVec2,
    pub(super) dashed_last_cycle: bool,
    /// Cycles that it stays on the ground after its own tackle, and after a foul on it.
    pub(super) tackling: u32,
    pub(super) fouled: u32,
    pub(super) catch_ban: u32,
    pub(super) moves_with_ball: u32,
    pub(super) marks: Marks,
    /// The marks of the cycle that has just been played.
    pub(super) last_marks: Marks,
    pub(super) counts: Counts,
    pub(super) arm: Arm,
    pub(super) eyes: Eyes,
    pub(super) ears: Ears,
}

impl Footballer {
    pub(super) fn new(id: PlayerId, params: &ServerParams, kind: &PlayerType) -> Footballer {
        Footballer {
            id,
            is_playing: false,
            is_goalie: false,
            motion: bench(id),
            body: 0.0,
            neck: 0.0,
            stamina: Stamina::fresh(params, kind),
            kind: kind.clone(),
            card: None,
            has_joined: false,
            is_done: true,
            has_acted: false,
            next_body: 0.0,
            next_neck: None,
            legs: [None; 2],
            push: DVec2::ZERO,
            dashed_last_cycle: false,
            tackling: 0,
            fouled: 0,
            catch_ban: 0,
            moves_with_ball: 0,
            marks: Marks::empty(),
            last_marks: Marks::empty(),
            counts: Counts::default(),
            arm: Arm::default(),
            eyes: Eyes::default(),
            ears: Ears::default(),
        }
    }

    /// Where it looks.
    pub fn face(&self) -> f64 {
        wrap(self.body + self.neck)
    }

    /// Whether it is on the ground, after its own tackle or a foul.
    pub fn is_down(&self) -> bool {
        self.tackling > 0 || self.fouled > 0
    }

    pub(super) fn position(&self) -> DVec2 {
        self.motion.position
    }

    pub(super) fn in_body_frame(&self, point: DVec2) -> DVec2 {
        rotated(point - self.position(), -self.body)
    }

    /// The distance and the direction off the face of what it points at.
    pub(super) fn pointing(&self) -> Option<(f64, f64)> {
        let offset = self.arm.target - self.position();
        (self.arm.expires > 0).then(|| (offset.length(), wrap(direction(offset) - self.face())))
    }

    /// What onlookers can tell that it is doing.
    pub(super) fn posture(&self) -> &'static str {
        match (self.tackling, self.marks.contains(Marks::KICK)) {
            (1.., _) => " t",
            (0, true) => " k",
            (0, false) => "",
        }
    }

    /// Takes this cycle's one body command, if it is free.
    pub(super) fn act(&mut self) -> bool {
        !std::mem::replace(&mut self.has_acted, true)
    }

    pub(super) fn leave(&mut self) {
        (self.is_playing, self.motion, self.legs) = (false, bench(self.id), [None; 2]);
    }

    /// Turns the legs' strides into a push and a turn.
    pub(super) fn run(&mut self, params: &ServerParams, dice: &mut Dice) {
        let legs = std::mem::take(&mut self.legs);
        self.dashed_last_cycle = legs != [None; 2];
        self.counts.dash += u32::from(self.dashed_last_cycle);
        let [left, right] = legs.map(Option::unwrap_or_default);
        let asked = (left.power + right.power) / 2.0;
        if asked <= 0.0 {
            return;
        }
        // When stamina runs short, rcssserver favours the right leg, and the player veers.
        let paid = self.stamina.spend(&self.kind, asked);
        let left_power = left.power * paid / asked;
        let right_power =
            (2.0 * paid * right.power / (left_power + right.power)).min(params.max_dash_power);
        let [left_push, right_push] =
            [(left_power, left), (right_power, right)].map(|(power, leg)| {
                polar(
                    power * self.kind.dash_rate(params, self.stamina.effort, leg.direction),
                    leg.direction,
                )
            });
        self.push = rotated(left_push.midpoint(right_push), self.body);
        if legs[0].is_some() {
            let radians = (left_push.x - right_push.x) / (2.0 * self.kind.player_size);
            self.next_body =
                wrap(self.body + radians.to_degrees() * dice.factor(params.player_rand));
        }
    }

    pub(super) fn begin_cycle(&mut self) {
        let Footballer { tackling, fouled, catch_ban, arm, .. } = self;
        for timer in [tackling, fouled, catch_ban, &mut arm.expires, &mut arm.locked] {
            *timer = timer.saturating_sub(1);
        }
        (self.has_acted, self.is_done) = (self.is_down(), false);
        self.body = self.next_body;
        self.neck = self.next_neck.take().unwrap_or(self.neck);
    }

    pub(super) fn halt(&mut self) {
        (self.motion.velocity, self.push) = (DVec2::ZERO, DVec2::ZERO);
    }

    pub(super) fn end_cycle(&mut self) {
        self.last_marks = self.marks;
        self.marks &=
            if self.tackling > 0 { Marks::TACKLE | Marks::TACKLE_MISSED } else { Marks::empty() };
    }
}

/// Where a player waits, beside the top line.
fn bench(id: PlayerId) -> Motion {
    Motion::at(DVec2::new(-3.0 * f64::from(id.number()) * id.side().sign(), -HALF_WIDTH - 3.0))
}

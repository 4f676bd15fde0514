//! What a player believes of the match. All is in the team's frame: it attacks towards positive x.

mod ball;
mod locate;
mod me;
mod others;
mod race;
mod referee;
mod restarts;
mod runner;

use smol_str::SmolStr;

pub use others::{Track, Whose};
pub use race::{NEVER, course, is_on_pitch};
pub use runner::{Gait, Runner};

use super::protocol::{Command, Counters, Feeling, PassCall, Sight, Truth};
use crate::soccer::rules::field::{HALF_LENGTH, second_last};
use crate::soccer::rules::{
    DVec2, Motion, PlayMode, PlayerType, ServerParams, Side, TEAM_SIZE, direction, polar, rotated,
    wrap,
};
use ball::Ball;
use me::Me;
use others::Others;
use race::Race;
use referee::Referee;
use restarts::Duties;

/// Types with a higher id are garbled.
const MOST_TYPES: u32 = 256;
/// How far off another player may be thought to be, and still kick the ball.
const CONTEST: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct World {
    pub team: SmolStr,
    pub side: Side,
    /// 0 until the server has given one.
    pub number: u8,
    pub is_keeper: bool,
    pub params: ServerParams,
    pub referee: Referee,
    pub me: Me,
    pub ball: Ball,
    pub others: Others,
    /// As of the last `settle`.
    pub race: Race,
    pub last_touch: Option<Whose>,
    /// The command that was sent in the last cycle, if the server has run it.
    pub done: Command,
    /// Cycles since the last view.
    pub blind: u32,
    /// The receiver of the last pass that was called, and the cycle of the call.
    called: Option<(u8, u32)>,
    duties: Duties,
    sent: Command,
    types: Vec<PlayerType>,
    squad_types: [u32; TEAM_SIZE],
    /// Takes the server's frame into the team's.
    sign: f64,
}

impl World {
    pub fn new(team: &str, is_keeper: bool) -> World {
        World {
            team: team.into(),
            side: Side::Left,
            number: 0,
            is_keeper,
            params: ServerParams::default(),
            referee: Referee::default(),
            me: Me::default(),
            ball: Ball::default(),
            others: Others::default(),
            race: Race::default(),
            last_touch: None,
            done: Command::Stand,
            blind: 1,
            called: None,
            duties: Duties::default(),
            sent: Command::Stand,
            types: Vec::new(),
            squad_types: [0; TEAM_SIZE],
            sign: 1.0,
        }
    }

    pub fn enter(&mut self, side: Side, number: u8) {
        (self.side, self.number) = (side, number);
        self.attack_towards(side.sign());
        self.take_own_type();
    }

    fn attack_towards(&mut self, sign: f64) {
        if sign != self.sign {
            self.sign = sign;
            self.me.mirror();
            (self.ball, self.others) = Default::default();
        }
    }

    /// Between the team's frame and the server's, either way.
    pub fn reframed(&self, motion: Motion) -> Motion {
        Motion { position: motion.position * self.sign, velocity: motion.velocity * self.sign }
    }

    pub fn learn_type(&mut self, kind: PlayerType) {
        if kind.id < MOST_TYPES {
            self.types.retain(|known| known.id != kind.id);
            self.types.push(kind);
            self.take_own_type();
        }
    }

    pub fn substitute(&mut self, number: u8, kind: u32) {
        self.squad_types[usize::from(number) - 1] = kind;
        self.take_own_type();
    }

    fn kind_of(&self, number: u8) -> Option<&PlayerType> {
        let id = *self.squad_types.get(usize::from(number).checked_sub(1)?)?;
        self.types.get(id as usize).filter(|kind| kind.id == id).or_else(|| {
            // A lost or late message has left the list out of order.
            self.types.iter().find(|kind| kind.id == id)
        })
    }

    fn take_own_type(&mut self) {
        self.me.kind = self.kind_of(self.number).cloned().unwrap_or_default();
    }

    pub fn note_sent(&mut self, command: Command) {
        self.sent = command;
        self.duties.note_sent(command, self.referee.cycle);
    }

    /// `felt` is `None` if the cycle's `sense_body` was lost.
    pub fn begin_cycle(&mut self, time: u32, felt: Option<Feeling>) {
        let sent = std::mem::take(&mut self.sent);
        let was_run = felt.is_some_and(|felt| was_run(sent, self.me.felt.counters, felt.counters));
        self.done = if was_run { sent } else { Command::Stand };
        let is_near = |(_, track): (u8, &Track)| {
            track.position.distance(self.ball.position)
                < CONTEST + 0.3 * f64::from(track.age.min(5))
        };
        let contested = self.is_open() && self.everyone().any(is_near);
        self.ball.roll(self.push_of(self.done), contested, &self.params);
        match felt {
            Some(felt) => self.me.feel(felt, self.done, &self.params),
            None => self.me.coast(),
        }
        if felt.is_some_and(|felt| felt.hit_ball) {
            self.ball.bounce(self.me.position, self.me.kind.player_size + self.params.ball_size);
        }
        if let Command::Kick { .. } = self.done {
            self.last_touch = Some(Whose::Ours);
        }
        self.others.age(&self.params);
        self.blind = self.blind.saturating_add(1);
        self.referee.begin_cycle(time, &self.params);
    }

    fn everyone(&self) -> impl Iterator<Item = (u8, &Track)> {
        self.others.of(Whose::Ours).chain(self.others.of(Whose::Theirs))
    }

    pub fn see(&mut self, sight: &Sight) {
        self.blind = 0;
        self.me.see(sight, self.sign, &self.params);
        if !self.me.is_located() {
            return;
        }
        if let Some(seen) = &sight.ball {
            let seen = self.me.bearing(seen, &self.params);
            self.ball.see(&seen, self.me.velocity, &self.params);
            self.notice_restart(seen.velocity);
        } else if self.me.would_see(self.ball.position, 0.5, &self.params) {
            self.ball.is_missing = true;
        }
        self.others.see(sight, &self.me, (&self.team, self.number), &self.params);
    }

    pub fn know(&mut self, truth: &Truth) {
        self.ball = Ball::known(self.reframed(truth.ball), 1e-6, 1e-6);
        self.others = Others::default();
        for player in &truth.players {
            let body = wrap(player.body + if self.sign < 0.0 { 180.0 } else { 0.0 });
            let (motion, whose) = (self.reframed(player.motion), self.whose(player.side));
            if (whose, player.number) == (Whose::Ours, self.number) {
                self.me.know(motion, body);
            } else {
                self.others.set(whose, player.number, Track::known(motion, body, player.is_keeper));
            }
        }
    }

    pub fn hear_pass(&mut self, call: PassCall) {
        if self.ball.age > 0 {
            self.ball = Ball::known(call.ball, 0.03, 0.01);
        }
        self.called = Some((call.receiver, self.referee.cycle));
        self.last_touch = Some(Whose::Ours);
    }

    /// Draws the conclusions from all that the cycle has brought.
    pub fn settle(&mut self) {
        self.carry_ball();
        self.race = self.run_race();
        let has_kicked = |whose| self.others.of(whose).any(|(_, track)| track.has_kicked);
        let touches = |whose, cycles| has_kicked(whose) || cycles == 0.0 && self.ball.age == 0;
        let toucher = [(Whose::Theirs, self.race.theirs), (Whose::Ours, self.race.mates)]
            .into_iter()
            .find(|&(whose, meeting)| touches(whose, meeting.cycles));
        if let Some((whose, _)) = toucher {
            self.last_touch = Some(whose);
            self.duties.took_restart = None;
        }
        let is_over = self.last_touch != Some(Whose::Ours) || self.race.mine.cycles == 0.0;
        self.called.take_if(|&mut (_, cycle)| is_over || self.referee.cycle - cycle > 25);
    }

    pub fn whose(&self, side: Side) -> Whose {
        if side == self.side { Whose::Ours } else { Whose::Theirs }
    }

    pub fn is_pass_coming(&self) -> bool {
        self.called.is_some_and(|(receiver, _)| receiver == self.number)
    }

    /// The ball's place in the body's frame: x ahead, y to the right.
    pub fn ball_off_body(&self) -> DVec2 {
        rotated(self.ball.position - self.me.position, -self.me.body)
    }

    pub fn ball_distance(&self) -> f64 {
        self.ball.position.distance(self.me.position)
    }

    /// The angle that the body would have to turn.
    pub fn angle_to(&self, offset: DVec2) -> f64 {
        wrap(direction(offset) - self.me.body)
    }

    /// The acceleration that a command of this cycle gives the ball for certain.
    pub fn push_of(&self, command: Command) -> DVec2 {
        let Command::Kick { power, direction } = command else { return DVec2::ZERO };
        let rate = self.me.kind.kick_rate(&self.params, self.ball_off_body());
        polar(power * rate, self.me.body + direction)
    }

    pub fn offside_line(&self) -> f64 {
        if !self.params.use_offside || self.referee.shoot_out.is_some() {
            return HALF_LENGTH;
        }
        // A keeper that is out of sight is taken to be in its goal.
        let sees_keeper = self.others.of(Whose::Theirs).any(|(_, track)| track.is_keeper);
        let depths = self.others.of(Whose::Theirs).map(|(_, track)| track.position.x);
        second_last(depths.chain((!sees_keeper).then_some(HALF_LENGTH))).max(self.ball.position.x)
    }

    /// Whether both teams may play the ball.
    pub fn is_open(&self) -> bool {
        matches!(self.referee.mode, PlayMode::PlayOn | PlayMode::PenaltyTaken(_))
    }
}

fn was_run(command: Command, before: Counters, after: Counters) -> bool {
    match command {
        Command::Dash { .. } => before.dash != after.dash,
        Command::Turn(_) => before.turn != after.turn,
        Command::Kick { .. } => before.kick != after.kick,
        Command::Tackle { .. } => before.tackle != after.tackle,
        Command::Place(_) => before.place != after.place,
        Command::Stand | Command::Catch(_) => false,
    }
}

//! A seeded, exactly repeatable server that speaks protocol 19 in process.
//!
//! ```
//! use mentalis::soccer::pitch::{Pitch, Setup};
//!
//! let mut pitch = Pitch::new(Setup::default(), 7);
//! let player = pitch.join(b"(init Reds (version 19))\0")?;
//! pitch.receive(player, b"(move -10 5)(done)\0");
//! pitch.step();
//! let mut mail = Vec::new();
//! pitch.deliver(player, |datagram| mail.push(datagram.to_vec()));
//! assert_eq!(mail[0], b"(init l 1 before_kick_off)\0");
//! assert_eq!(pitch.player(player).motion.position.x, -10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ball_play;
mod command;
mod dice;
mod entry;
mod footballer;
mod hearing;
mod log;
mod mail;
mod obey;
mod physics;
mod referee;
mod reports;
mod setup;
mod sight;

pub use entry::Refusal;
pub use footballer::{Footballer, PlayerId};
pub use log::GameLog;
pub use referee::Call;
pub use setup::Setup;

use super::rules::{DVec2, Motion, PlayMode, PlayerParams, PlayerType, ServerParams, Side, wrap};
use dice::Dice;
use mail::Mailbox;
use referee::Referee;

/// A match: the ball, the players, the referee, and the datagrams that wait for each player.
pub struct Pitch {
    params: ServerParams,
    player_params: PlayerParams,
    types: Vec<PlayerType>,
    teams_to_start: usize,
    has_referee: bool,
    dice: Dice,
    /// Left first.
    team_names: Vec<String>,
    players: Vec<Footballer>,
    mailboxes: Vec<Mailbox>,
    ball: Motion,
    ball_push: DVec2,
    /// The keeper who has the ball in hand.
    holder: Option<PlayerId>,
    speeches: Vec<(PlayerId, smol_str::SmolStr)>,
    referee: Referee,
    mode: PlayMode,
    time: u32,
    /// Unlike `time`, it counts stoppages too.
    steps: u64,
    score: [u32; 2],
    calls: Vec<(u32, Call)>,
}

impl Pitch {
    /// An empty pitch before kick-off. The seed fixes the player types and all noise.
    pub fn new(setup: Setup, seed: u64) -> Pitch {
        let mut dice = Dice::new(seed);
        let types = setup.draw_types(&mut dice);
        let Setup { params, player_params, teams_to_start, has_referee } = setup;
        Pitch {
            players: PlayerId::all().map(|id| Footballer::new(id, &params, &types[0])).collect(),
            mailboxes: PlayerId::all().map(|_| Mailbox::default()).collect(),
            params,
            player_params,
            types,
            teams_to_start,
            has_referee,
            dice,
            team_names: Vec::new(),
            ball: Motion::default(),
            ball_push: DVec2::ZERO,
            holder: None,
            speeches: Vec::new(),
            referee: Referee::default(),
            mode: PlayMode::BeforeKickOff,
            time: 0,
            steps: 0,
            score: [0; 2],
            calls: Vec::new(),
        }
    }

    /// Plays one cycle, and posts what each player senses of it.
    pub fn step(&mut self) {
        self.advance();
        self.post_senses();
    }

    fn advance(&mut self) {
        for player in self.players.iter_mut().filter(|player| player.is_playing) {
            player.run(&self.params, &mut self.dice);
            player.begin_cycle();
        }
        let mode = self.mode;
        match mode {
            PlayMode::TimeOver => {}
            PlayMode::BeforeKickOff => self.players.iter_mut().for_each(Footballer::halt),
            _ => self.move_everything(),
        }
        self.steps += 1;
        self.time += u32::from(!mode.is_stopped());
        if self.has_referee {
            self.review();
        }
        // A stoppage takes one cycle of game time in all, but the wait for a half takes none.
        if mode.is_stopped() && mode != PlayMode::BeforeKickOff && !self.mode.is_stopped() {
            self.time += 1;
        }
        for player in self.players.iter_mut().filter(|player| player.is_playing) {
            player.stamina.recover(&self.params, &player.kind);
        }
    }

    fn post_senses(&mut self) {
        for id in PlayerId::all() {
            if !self[id].is_playing {
                continue;
            }
            self.mailboxes[id.index()].drop_if_neglected();
            self.post_body(id);
            if [self.params.fullstate_l, self.params.fullstate_r][id.side().index()] {
                self.post_fullstate(id);
            }
            self.post_speeches(id);
            if self.players[id.index()].eyes.blink() {
                self.post_sight(id);
            }
            if self.params.synch_mode {
                self.post(id, "(think)");
            }
        }
        self.speeches.clear();
        self.players.iter_mut().for_each(Footballer::end_cycle);
    }

    /// Hands over the datagrams that wait for a player, oldest first, each with its NUL.
    pub fn deliver(&mut self, id: PlayerId, each: impl FnMut(&[u8])) {
        self.mailboxes[id.index()].drain(each);
    }

    /// The players whose `(done)` has not come in this cycle.
    pub fn awaited(&self) -> impl Iterator<Item = PlayerId> {
        self.players().filter(|player| !player.is_done).map(|player| player.id)
    }

    /// The rules of this match.
    pub fn params(&self) -> &ServerParams {
        &self.params
    }

    /// Game time in cycles.
    pub fn time(&self) -> u32 {
        self.time
    }

    /// The state of play.
    pub fn mode(&self) -> PlayMode {
        self.mode
    }

    /// Goals, left first.
    pub fn score(&self) -> [u32; 2] {
        self.score
    }

    /// All that the referee has called, each with its game time.
    pub fn calls(&self) -> &[(u32, Call)] {
        &self.calls
    }

    /// None until a team has joined on that side.
    pub fn team_name(&self, side: Side) -> Option<&str> {
        self.team_names.get(side.index()).map(String::as_str)
    }

    /// The ball as it truly is.
    pub fn ball(&self) -> Motion {
        self.ball
    }

    /// A player as it truly is.
    pub fn player(&self, id: PlayerId) -> &Footballer {
        &self[id]
    }

    /// Those on the pitch, left first.
    pub fn players(&self) -> impl Iterator<Item = &Footballer> {
        self.players.iter().filter(|player| player.is_playing)
    }

    /// Puts the ball somewhere, to stage a situation.
    pub fn place_ball(&mut self, ball: Motion) {
        (self.ball, self.ball_push, self.holder) = (ball, DVec2::ZERO, None);
        self.referee.ball_was = ball.position;
    }

    /// Puts a player somewhere, facing this way, to stage a situation.
    pub fn place_player(&mut self, id: PlayerId, motion: Motion, body: f64) {
        let player = &mut self.players[id.index()];
        (player.motion, player.body, player.next_body) = (motion, wrap(body), wrap(body));
        self.separate();
    }

    fn post(&mut self, id: PlayerId, message: impl std::fmt::Display) {
        self.mailboxes[id.index()].post(message);
    }
}

impl std::ops::Index<PlayerId> for Pitch {
    type Output = Footballer;

    fn index(&self, id: PlayerId) -> &Footballer {
        &self.players[id.index()]
    }
}

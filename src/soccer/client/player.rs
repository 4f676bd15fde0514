//! A player as the server meets it: datagrams in, datagrams out.

use smol_str::SmolStr;

use super::actions::Actions;
use super::mind::Mind;
use super::model::World;
use super::notes::printable;
use super::protocol::{Feeling, Message, PassCall, Sight};
use super::team::Team;
use crate::Agent;
use crate::soccer::rules::field::HALF_WIDTH;
use crate::soccer::rules::{Motion, PlayMode, Side, TEAM_SIZE, is_team_name};

/// How a player joins. The default is a new field player who ignores `fullstate`.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Whether it may catch.
    pub keeper: bool,
    /// The shirt of a player who has left, to take over.
    pub reconnect: Option<u8>,
    /// Whether to believe `fullstate`, if the server sends it.
    pub fullstate: bool,
    /// With the side and the shirt, it seeds the plans' `random` and `RANDOM`.
    pub seed: u64,
}

/// Why a player cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadEntry {
    /// The server would refuse the team's name.
    #[error("{0:?} cannot name a team: use 1 to 15 letters, digits, `-` or `_`")]
    Name(String),
    /// No player has this shirt.
    #[error("there is no number {0}: shirts go from 1 to 11")]
    Number(u8),
}

/// Where a player stands with the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has no shirt yet.
    Joining,
    /// The server has answered its greeting with this error.
    Refused(String),
    /// It is in the match.
    Playing,
    /// The referee has ended the match, or has sent it off.
    Finished,
}

/// When [`Player::act`] should be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Not before more has come from the server.
    Wait,
    /// After this cycle's `see`, or without it if that is late.
    AfterSight,
    /// In a few milliseconds: no `see` is due, but speech may follow.
    Soon,
    /// At once.
    Now,
}

/// One player, with its own world model and mind. It has no socket and no clock.
///
/// Send its [`greeting`](Player::greeting), give it each datagram that comes, and send what
/// [`act`](Player::act) returns. No datagram makes it fail.
///
/// ```
/// use mentalis::soccer::{Entry, Player, Team};
///
/// let mut player = Player::new(&Team::built_in(), "Rovers", Entry::default())?;
/// assert_eq!(player.greeting(), b"(init Rovers (version 19))\0");
/// player.receive(b"(init l 2 before_kick_off)\0");
/// player.receive(b"(sense_body 0 (speed 0 0) (head_angle 0))\0");
/// assert!(player.act().unwrap().starts_with(b"(move -"));
/// # Ok::<(), mentalis::soccer::BadEntry>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    entry: Entry,
    refusal: Option<String>,
    world: World,
    mind: Mind,
    heard: Option<(u8, SmolStr)>,
    /// What the server is still owed for this cycle.
    owes_orders: bool,
    owes_done: bool,
    is_synchronous: bool,
    has_settled_in: bool,
    is_sent_off: bool,
    missed: u32,
    out: String,
}

impl Player {
    /// What a player sends as it leaves.
    pub const FAREWELL: &[u8] = b"(bye)\0";

    /// A player of the team called `name`.
    ///
    /// # Errors
    /// If the server would not take the name or the number.
    pub fn new(team: &Team, name: &str, entry: Entry) -> Result<Player, BadEntry> {
        if !is_team_name(name) {
            return Err(BadEntry::Name(name.into()));
        }
        if let Some(number) = entry.reconnect.filter(|&n| !(1..=TEAM_SIZE).contains(&n.into())) {
            return Err(BadEntry::Number(number));
        }
        Ok(Player {
            world: World::new(name, entry.keeper),
            mind: Mind::new(team),
            entry,
            refusal: None,
            heard: None,
            owes_orders: false,
            owes_done: false,
            is_synchronous: false,
            has_settled_in: false,
            is_sent_off: false,
            missed: 0,
            out: String::new(),
        })
    }

    /// The datagram that asks to join. Asking again forgets an earlier refusal.
    pub fn greeting(&mut self) -> &[u8] {
        let (name, keeper) = (&self.world.team, if self.entry.keeper { " (goalie)" } else { "" });
        self.refusal = None;
        self.out = match self.entry.reconnect {
            Some(number) => format!("(reconnect {name} {number})\0"),
            None => format!("(init {name} (version 19){keeper})\0"),
        };
        self.out.as_bytes()
    }

    /// Takes in a datagram, and says whether it was a message that players use. Others are ignored.
    pub fn receive(&mut self, datagram: &[u8]) -> bool {
        let Some(message) = Message::read(datagram, self.entry.fullstate) else { return false };
        let world = &mut self.world;
        match message {
            Message::Welcome { side, number, mode } => self.welcome(side, number, mode),
            Message::Params(params) => world.params = *params,
            Message::Type(kind) => world.learn_type(*kind),
            Message::Substitution { number, kind } => world.substitute(number, kind),
            Message::Feeling(felt) => self.feel(felt),
            Message::Sight(sight) => self.see(&sight),
            Message::Truth(truth) if truth.time == world.referee.time => world.know(&truth),
            Message::Truth(_) => {}
            Message::Referee { time, call } => {
                self.is_sent_off |= call == format!("red_card_{}_{}", world.side, world.number);
                world.hear_referee(time, call);
            }
            Message::Speech { mate, words } => match PassCall::read(words) {
                Some(call) => world.hear_pass(call),
                None => self.heard = Some((mate, words.into())),
            },
            Message::Score { ours, theirs } => {
                world.referee.goals[world.side.index()] = ours;
                world.referee.goals[world.side.other().index()] = theirs;
            }
            Message::Think => (self.is_synchronous, self.owes_done) = (true, true),
            Message::Error(text) if world.number == 0 => self.refusal = Some(printable(text)),
            Message::Error(text) => self.mind.notes.add(format_args!("server error: {text}")),
            Message::Warning(text) => self.mind.notes.add(format_args!("server warning: {text}")),
        }
        true
    }

    fn welcome(&mut self, side: Side, number: Option<u8>, mode: &str) {
        if let Some(number) = number.or(self.entry.reconnect).filter(|_| self.world.number == 0) {
            self.world.enter(side, number);
            self.world.hear_referee(self.world.referee.time, mode);
            let shirt = (side.index() * TEAM_SIZE) as u64 + u64::from(number);
            self.mind.agent.set_seed(self.entry.seed.wrapping_mul(32).wrapping_add(shirt));
        }
    }

    fn feel(&mut self, felt: Feeling) {
        if self.world.referee.is_new(felt.time) {
            let was_idle = felt.counters.turn_neck == self.world.me.felt.counters.turn_neck;
            let is_running = felt.time > self.world.referee.time && self.has_settled_in;
            self.missed += u32::from(was_idle && is_running);
            self.world.begin_cycle(felt.time, Some(felt));
            self.owes_orders = true;
        }
    }

    fn see(&mut self, sight: &Sight) {
        if sight.time > self.world.referee.time {
            self.world.begin_cycle(sight.time, None);
            self.owes_orders = true;
        }
        if sight.time == self.world.referee.time && self.world.blind > 0 {
            self.world.see(sight);
            self.mind.doing.gaze.note_view(&self.world);
            self.read_shirt_from_bench();
        }
    }

    /// If the welcome was lost: new players wait beside the pitch, three metres apart by number.
    fn read_shirt_from_bench(&mut self) {
        let (me, is_new) = (&self.world.me, self.world.number == 0);
        let number = (me.position.x.abs() / 3.0).round();
        let is_on_bench = me.is_located() && (me.position.y + HALF_WIDTH + 3.0).abs() < 1.0;
        if is_new && is_on_bench && (1.0..=TEAM_SIZE as f64).contains(&number) {
            let side = if me.position.x < 0.0 { Side::Left } else { Side::Right };
            self.welcome(side, Some(number as u8), "");
        }
    }

    /// Whether it is time to act. In synch mode, that is after `(think)`.
    pub fn cue(&self) -> Cue {
        match self.world.blind {
            _ if self.owes_done => Cue::Now,
            _ if !self.owes_orders || self.is_synchronous => Cue::Wait,
            0 => Cue::Now,
            blind if blind >= self.world.me.felt.view.period() => Cue::AfterSight,
            _ => Cue::Soon,
        }
    }

    /// Runs the plans on all that has been received, and gives the datagram to send. That is
    /// `None` if this cycle has been answered already.
    pub fn act(&mut self) -> Option<&[u8]> {
        self.out.clear();
        if std::mem::take(&mut self.owes_orders) && self.standing() == Standing::Playing {
            self.give_orders();
        }
        if std::mem::take(&mut self.owes_done) {
            self.out.push_str("(done)");
        }
        if self.out.is_empty() {
            return None;
        }
        self.out.push('\0');
        Some(self.out.as_bytes())
    }

    fn give_orders(&mut self) {
        self.world.settle();
        let heard = self.heard.take();
        let heard = heard.as_ref().map(|(mate, words)| (*mate, words.as_str()));
        let orders = self.mind.decide(&self.world, heard);
        self.world.note_sent(orders.body);
        orders.write(&mut self.out).expect("writing to a string cannot fail");
        if !std::mem::replace(&mut self.has_settled_in, true) {
            // A late joiner has missed the goals, and opponents' speech would only wake it.
            self.out.push_str("(score)(ear (off opp))");
        }
    }

    /// Where it stands with the server.
    pub fn standing(&self) -> Standing {
        match &self.refusal {
            _ if self.world.referee.mode == PlayMode::TimeOver || self.is_sent_off => {
                Standing::Finished
            }
            _ if self.world.number > 0 => Standing::Playing,
            Some(reason) => Standing::Refused(reason.clone()),
            None => Standing::Joining,
        }
    }

    /// Its side and number, once it has joined.
    pub fn shirt(&self) -> Option<(Side, u8)> {
        (self.world.number > 0).then_some((self.world.side, self.world.number))
    }

    /// Its team's goals, and the other's.
    pub fn score(&self) -> [u32; 2] {
        self.ours_first(self.world.referee.goals)
    }

    /// The same for the shoot-out, once there is one.
    pub fn shoot_out_score(&self) -> Option<[u32; 2]> {
        self.world.referee.shoot_out.map(|_| self.ours_first(self.world.referee.penalty_goals))
    }

    fn ours_first(&self, by_side: [u32; 2]) -> [u32; 2] {
        [self.world.side, self.world.side.other()].map(|side| by_side[side.index()])
    }

    /// The game time.
    pub fn time(&self) -> u32 {
        self.world.referee.time
    }

    /// The cycles of running time in which the server had no command from it.
    pub fn missed_cycles(&self) -> u32 {
        self.missed
    }

    /// Where it believes that it is, in the server's frame.
    pub fn own_motion(&self) -> Option<Motion> {
        self.world.me.is_located().then(|| self.world.reframed(self.world.me.motion()))
    }

    /// Where it believes that the ball is, in the server's frame.
    pub fn ball_motion(&self) -> Option<Motion> {
        (!self.world.ball.is_lost()).then(|| self.world.reframed(self.world.ball.motion()))
    }

    /// What it has done so far.
    pub fn actions(&self) -> &Actions {
        &self.mind.actions
    }

    /// Its facts and intentions.
    pub fn agent(&self) -> &Agent {
        &self.mind.agent
    }

    /// The faults in its plans, and the server's errors and warnings, that are new since the last
    /// call. Each comes once, and a player gives at most 20.
    pub fn take_notes(&mut self) -> &[String] {
        self.mind.notes.take_new()
    }
}

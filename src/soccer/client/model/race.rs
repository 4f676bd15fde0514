//! Who reaches the ball first, and where.

use arrayvec::ArrayVec;

use super::runner::Runner;
use super::{Track, Whose, World};
use crate::soccer::rules::field::{HALF_LENGTH, HALF_WIDTH, in_penalty_area};
use crate::soccer::rules::{DVec2, Motion, PlayerType, ServerParams, Side, TEAM_SIZE};

/// Cycles of the ball's course that are looked at. By then it has all but stopped.
const HORIZON: usize = 50;
/// The cycles of a player who cannot get the ball.
pub const NEVER: f64 = 999.0;

#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// 0 with the ball in reach. The fraction tells players apart who arrive in the same cycle.
    pub cycles: f64,
    pub point: DVec2,
}

#[derive(Clone, Debug, Default)]
pub struct Race {
    pub mine: Meeting,
    /// Of the quickest team-mate, and the quickest opponent.
    pub mates: Meeting,
    pub theirs: Meeting,
    /// How many team-mates are quicker than this player.
    pub rank: u32,
    pub opponents: ArrayVec<Runner, TEAM_SIZE>,
}

impl Default for Meeting {
    fn default() -> Meeting {
        Meeting { cycles: NEVER, point: DVec2::ZERO }
    }
}

pub fn is_on_pitch(point: DVec2, margin: f64) -> bool {
    point.x.abs() <= HALF_LENGTH + margin && point.y.abs() <= HALF_WIDTH + margin
}

/// Where the ball is after 1, 2, … cycles, if it moves by `step` in the first.
pub fn course(from: DVec2, step: DVec2, params: &ServerParams) -> impl Iterator<Item = DVec2> {
    let (mut ball, decay) = (Motion { position: from, velocity: step }, params.ball_decay);
    (0..HORIZON).map(move |_| {
        ball = ball.moved(ball.velocity, decay);
        ball.position
    })
}

impl Runner {
    /// `path` starts with the ball's present place. A ball that is never caught up is met at its end.
    fn meet(&self, path: &[DVec2], reach_now: f64) -> Meeting {
        if self.motion.position.distance(path[0]) <= reach_now && self.delay <= 0.0 {
            return Meeting { cycles: 0.0, point: path[0] };
        }
        for (when, &point) in (1..).zip(&path[1..]) {
            let lateness = self.lateness(point, when, 0.1);
            if lateness <= 0.0 {
                return Meeting { cycles: f64::from(when) + lateness.max(-0.9), point };
            }
        }
        let (point, last) = (path[path.len() - 1], path.len() as u32);
        Meeting { cycles: self.approach(point, last).0.max(f64::from(last)), point }
    }
}

impl Meeting {
    pub fn when(&self) -> u32 {
        self.cycles.ceil() as u32
    }
}

impl World {
    /// The player itself, with a little of its reach kept for noise.
    pub fn runner(&self) -> Runner {
        let me = &self.me;
        let mut runner = Runner::new(me.motion(), Some(me.body), &me.kind, &self.params);
        runner.top_speed = me.kind.top_speed(&self.params, me.felt.effort);
        runner.reach -= 0.15;
        runner.delay = f64::from(me.felt.frozen);
        runner
    }

    /// Doubt about where a player is counts against our side.
    pub fn runner_of(&self, whose: Whose, number: u8, track: &Track) -> Runner {
        let standard = PlayerType::default();
        let kind = self.kind_of(number).filter(|_| whose == Whose::Ours).unwrap_or(&standard);
        let motion = Motion { position: track.position, velocity: track.velocity };
        let mut runner = Runner::new(motion, track.body, kind, &self.params);
        let doubt = f64::from(track.age.min(6));
        runner.delay = f64::from(track.frozen);
        if whose == Whose::Ours {
            runner.reach -= 0.15;
            runner.delay += 0.1 * doubt;
        } else {
            runner.delay -= 0.35 * doubt;
            if track.is_keeper && in_penalty_area(Side::Right, track.position, 1.0) {
                runner.reach = self.params.catchable_area_l + 0.1;
            }
        }
        runner
    }

    pub(super) fn run_race(&self) -> Race {
        let runners = |whose| {
            let tracks = self.others.of(whose);
            tracks.map(move |(number, track)| (track, self.runner_of(whose, number, track)))
        };
        let opponents = runners(Whose::Theirs).map(|(_, runner)| runner).collect();
        let mut race = Race { opponents, ..Race::default() };
        let rolling = course(self.ball.position, self.ball.velocity, &self.params);
        let mut path = ArrayVec::<_, { HORIZON + 1 }>::from_iter([self.ball.position]);
        path.extend(rolling.take_while(|&point| is_on_pitch(point, 0.5)));
        let reach = self.me.kind.kick_reach(&self.params);
        race.mine = self.runner().meet(&path, reach);
        if self.must_leave_ball() || self.ball.is_lost() {
            race.mine.cycles = NEVER;
        }
        for (track, runner) in runners(Whose::Ours) {
            let meeting = runner.meet(&path, reach);
            // A keeper comes for the ball only in open play, and close to its goal.
            if !track.is_keeper || self.is_open() && meeting.point.x < -46.0 {
                race.rank += u32::from(meeting.cycles < race.mine.cycles);
                race.mates = earlier(race.mates, meeting);
            }
        }
        let theirs = race.opponents.iter().map(|runner| runner.meet(&path, runner.reach));
        race.theirs = theirs.fold(Meeting::default(), earlier);
        race
    }
}

fn earlier(one: Meeting, other: Meeting) -> Meeting {
    if other.cycles < one.cycles { other } else { one }
}

impl Race {
    pub fn first(&self) -> Meeting {
        earlier(earlier(self.mine, self.mates), self.theirs)
    }

    pub fn is_ours(&self) -> bool {
        self.mine.cycles.min(self.mates.cycles) <= self.theirs.cycles
    }
}

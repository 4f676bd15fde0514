//! Plan-driven players, with no socket.

mod bad_datagrams;
mod recorded;
mod skills;
mod teams;

use mentalis::soccer::pitch::{Pitch, PlayerId, Setup};
use mentalis::soccer::rules::{DVec2, Motion, PlayMode};
use mentalis::soccer::{Entry, Player, Team};

use super::id;

/// A few players on a pitch with default noise. Number 1 keeps goal.
struct Drill {
    pitch: Pitch,
    players: Vec<(PlayerId, Player)>,
}

impl Drill {
    /// Each is a tag, a place, and the plans that it follows.
    fn new(setup: Setup, seed: u64, cast: &[(&str, [f64; 2], &Team)]) -> Drill {
        let mut drill = Drill { pitch: Pitch::new(setup, seed), players: Vec::new() };
        for &(tag, place, team) in cast {
            let entry = Entry { keeper: tag.ends_with('1'), ..Entry::default() };
            let mut player = Player::new(team, &tag[..1], entry).unwrap();
            assert_eq!(drill.pitch.join(player.greeting()), Ok(id(tag)));
            drill.pitch.place_player(id(tag), Motion::at(place.into()), 0.0);
            drill.players.push((id(tag), player));
        }
        drill
    }

    fn in_play(seed: u64, cast: &[(&str, [f64; 2], &Team)], ball: [f64; 2]) -> Drill {
        let mut drill = Drill::new(Setup::default(), seed, cast);
        drill.pitch.place_ball(Motion::at(ball.into()));
        drill.pitch.set_mode(PlayMode::PlayOn);
        drill
    }

    fn step(&mut self) {
        self.pitch.step();
        for (id, player) in &mut self.players {
            self.pitch.deliver(*id, |datagram| _ = player.receive(datagram));
            self.pitch.receive(*id, player.act().unwrap());
        }
    }

    /// Whether it comes to hold within so many cycles.
    fn until(&mut self, cycles: u32, holds: impl Fn(&Drill) -> bool) -> bool {
        (0..cycles).any(|_| {
            self.step();
            holds(self)
        })
    }

    fn player(&self, tag: &str) -> &Player {
        &self.players.iter().find(|(own, _)| *own == id(tag)).unwrap().1
    }

    fn believes(&self, tag: &str, fact: &str) -> bool {
        self.player(tag).agent().believes(fact).unwrap()
    }

    fn place_of(&self, tag: &str) -> DVec2 {
        self.pitch[id(tag)].motion.position
    }

    fn has_ball(&self, tag: &str) -> bool {
        self.place_of(tag).distance(self.pitch.ball().position) < 1.085
    }
}

fn idle() -> Team {
    Team::parse("idle.plan", "").unwrap()
}

/// Looks around for a while, takes the steps once, and then believes `Ended well` or `Ended badly`.
fn doing(steps: &str) -> Team {
    let plans = format!(
        "FACT Ended $How\nINITIALLY SG_Drill\n\
        @Drill\nSG_Drill\n~Ended $_\n=>\nSLEEP 12\nACHIEVE SG_Steps [well, badly]\n\
        [well] ASSERT Ended well [done]\n[badly] ASSERT Ended badly\n\
        @Steps\nSG_Steps\n=>\n{steps}"
    );
    Team::parse("drill.plan", &plans).unwrap_or_else(|errors| panic!("{errors}"))
}

//! The embedded pitch.

mod protocol;
mod random_commands;
mod recorded;
mod referee;

use mentalis::soccer::pitch::{Pitch, Setup};
use mentalis::soccer::rules::{DVec2, Motion, PlayMode};

use super::id;

/// No noise, standard players, and no kick-off until the test asks for one.
fn still_air() -> Setup {
    let mut setup = Setup::default();
    let params = &mut setup.params;
    (params.ball_rand, params.player_rand, params.kick_rand, params.auto_mode) =
        (0.0, 0.0, 0.0, false);
    setup.player_params.allow_mult_default_type = true;
    setup
}

/// A pitch that tests talk to in text.
struct Stage(Pitch);

impl Stage {
    /// Number 1 keeps goal. The handshakes have been read.
    fn new(setup: Setup, seed: u64, sizes: [u32; 2]) -> Stage {
        let mut pitch = Pitch::new(setup, seed);
        for (team, size) in ["Alpha", "Beta"].into_iter().zip(sizes) {
            for number in 1..=size {
                let goalie = if number == 1 { " (goalie)" } else { "" };
                let player =
                    pitch.join(format!("(init {team} (version 19){goalie})\0").as_bytes()).unwrap();
                pitch.deliver(player, |_| {});
            }
        }
        Stage(pitch)
    }

    /// Three a side in open play, all out of the way.
    fn playing(setup: Setup, seed: u64) -> Stage {
        let mut stage = Stage::new(setup, seed, [3, 3]);
        stage.0.set_mode(PlayMode::PlayOn);
        stage
    }

    fn send(&mut self, tag: &str, commands: &str) -> &mut Stage {
        self.0.receive(id(tag), format!("{commands}\0").as_bytes());
        self
    }

    fn put(&mut self, tag: &str, x: f64, y: f64) -> &mut Stage {
        self.0.place_player(id(tag), Motion::at(DVec2::new(x, y)), 0.0);
        self
    }

    fn ball(&mut self, x: f64, y: f64) -> &mut Stage {
        self.0.place_ball(Motion::at(DVec2::new(x, y)));
        self
    }

    fn wait(&mut self, cycles: u32) -> &mut Stage {
        (0..cycles).for_each(|_| self.0.step());
        self
    }

    /// Empties a mailbox, and gives what starts with `kind`.
    fn mail(&mut self, tag: &str, kind: &str) -> Vec<String> {
        let mut mail = Vec::new();
        self.0.deliver(id(tag), |datagram| {
            mail.push(str::from_utf8(datagram).unwrap().strip_suffix('\0').unwrap().to_owned());
        });
        mail.retain(|message| message.starts_with(kind));
        mail
    }
}

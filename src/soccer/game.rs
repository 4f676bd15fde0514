//! A match between two teams of plan-driven players on the embedded pitch.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::SplitMix64;

use super::pitch::{Pitch, PlayerId, Refusal, Setup};
use super::rules::{PlayMode, Side, TEAM_SIZE};
use super::{Actions, BadEntry, Entry, Player, Team};

/// Why two teams cannot play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadMatch {
    /// A team's name is not allowed.
    #[error(transparent)]
    Entry(#[from] BadEntry),
    /// The pitch would take the two teams for one.
    #[error("both teams are called {0}")]
    SameName(String),
    /// The pitch did not let a player in.
    #[error("the pitch refused a player: {0}")]
    Refused(#[from] Refusal),
}

/// Twenty-two [`Player`]s joined to a [`Pitch`]. They exchange the datagrams that would cross a network.
///
/// ```
/// use mentalis::soccer::{Match, Team, pitch::Setup};
///
/// let (team, mut setup) = (Team::built_in(), Setup::default());
/// (setup.params.half_time, setup.params.kick_off_wait) = (2, 10);
/// let mut game = Match::new([("Reds", &team), ("Blues", &team)], setup, 7)?;
/// while game.step() {}
/// assert_eq!(game.pitch().time(), 40);
/// # Ok::<(), mentalis::soccer::BadMatch>(())
/// ```
pub struct Match {
    pitch: Pitch,
    /// In the order of [`PlayerId::all`].
    players: Vec<Player>,
    /// Who reaches the pitch first matters when two play the ball at once, so it is drawn each cycle.
    order: Vec<PlayerId>,
    dice: SplitMix64,
}

impl Match {
    /// Takes each team's name and plans, left first. Number 1 keeps goal. The seed fixes the whole match.
    ///
    /// Players believe `fullstate` if the setup sends it to their side.
    ///
    /// # Errors
    /// If a name is not allowed, or both are the same.
    pub fn new(teams: [(&str, &Team); 2], setup: Setup, seed: u64) -> Result<Match, BadMatch> {
        if teams[0].0 == teams[1].0 {
            return Err(BadMatch::SameName(teams[0].0.into()));
        }
        let fullstates = [setup.params.fullstate_l, setup.params.fullstate_r];
        let (mut pitch, mut players) = (Pitch::new(setup, seed), Vec::with_capacity(2 * TEAM_SIZE));
        for id in PlayerId::all() {
            let ((name, team), fullstate) =
                (teams[id.side().index()], fullstates[id.side().index()]);
            let entry = Entry { keeper: id.number() == 1, fullstate, seed, ..Entry::default() };
            let mut player = Player::new(team, name, entry)?;
            pitch.join(player.greeting())?;
            players.push(player);
        }
        Ok(Match {
            pitch,
            players,
            order: PlayerId::all().collect(),
            dice: SplitMix64::seed_from_u64(!seed),
        })
    }

    /// Plays one cycle: the players answer what they last sensed, and the pitch moves. False once time is up.
    pub fn step(&mut self) -> bool {
        self.order.shuffle(&mut self.dice);
        for &id in &self.order {
            if let Some(datagram) =
                self.pitch[id].is_playing.then(|| self.players[id.index()].act()).flatten()
            {
                self.pitch.receive(id, datagram);
            }
        }
        self.pitch.step();
        for (id, player) in PlayerId::all().zip(&mut self.players) {
            self.pitch.deliver(id, |datagram| _ = player.receive(datagram));
        }
        self.pitch.mode() != PlayMode::TimeOver
    }

    /// The truth about the match.
    pub fn pitch(&self) -> &Pitch {
        &self.pitch
    }

    /// For staging a situation.
    pub fn pitch_mut(&mut self) -> &mut Pitch {
        &mut self.pitch
    }

    /// A player's mind, and what it has done.
    pub fn player(&self, id: PlayerId) -> &Player {
        &self.players[id.index()]
    }

    /// What a team's players have done in all.
    pub fn actions(&self, side: Side) -> Actions {
        PlayerId::all().filter(|id| id.side() == side).map(|id| self.player(id).actions()).sum()
    }

    /// Each player's [`Player::take_notes`]: faults in its plans, and errors from the pitch.
    pub fn take_notes(&mut self) -> impl Iterator<Item = (PlayerId, &String)> {
        let players = PlayerId::all().zip(&mut self.players);
        players.flat_map(|(id, player)| player.take_notes().iter().map(move |note| (id, note)))
    }
}

//! The other players. Each has a place by shirt number, which is a guess until the number is seen.

use super::me::{Bearing, Me};
use crate::soccer::client::protocol::{SeenPlayer, Sight};
use crate::soccer::rules::{DVec2, Motion, ServerParams, TEAM_SIZE, wrap};

/// Unseen for longer, in cycles, a player is dropped.
const FORGOTTEN: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Ours,
    Theirs,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Track {
    pub position: DVec2,
    pub velocity: DVec2,
    pub body: Option<f64>,
    pub age: u32,
    pub is_keeper: bool,
    /// Cycles for which a tackle is thought to keep it down.
    pub frozen: u32,
    pub has_kicked: bool,
    is_numbered: bool,
    /// Views in a row that should have shown it.
    misses: u8,
}

type Squad = [Option<Track>; TEAM_SIZE];

#[derive(Clone, Debug, Default)]
pub struct Others {
    squads: [Squad; 2],
}

impl Track {
    pub fn known(motion: Motion, body: f64, is_keeper: bool) -> Track {
        let Motion { position, velocity } = motion;
        let body = Some(body);
        Track { position, velocity, body, is_keeper, is_numbered: true, ..Track::default() }
    }

    /// How far it is from a sighting, if it can have got there and has not been seen elsewhere.
    fn gap(&self, seen: &Bearing) -> Option<f64> {
        let gap = self.position.distance(seen.position);
        let possible = 1.1 * f64::from(self.age) + 2.2 * seen.leeway + 0.5;
        (self.age > 0 && gap <= possible).then_some(gap + 0.1 * f64::from(self.age))
    }

    fn see(&mut self, player: &SeenPlayer, seen: &Bearing, me: &Me) {
        // A fresh track tells where in the rounded distance the player is.
        let expected = (self.position - seen.position).dot(seen.toward);
        let trust = if self.gap(seen).is_some() && self.age <= 3 { 0.6 } else { 0.0 };
        let shift = trust * expected.min(seen.leeway).max(-seen.leeway);
        self.position = seen.position + seen.toward * shift;
        self.velocity = seen.velocity.unwrap_or_default().clamp_length_max(0.5);
        self.body = player.body.map(|body| wrap(body + me.face()));
        self.frozen = match (player.is_tackling, self.frozen) {
            (false, _) => 0,
            (true, 0) => 8,
            (true, left) => left,
        };
        (self.age, self.misses, self.has_kicked) = (0, 0, player.has_kicked);
        if player.number.is_some() {
            (self.is_numbered, self.is_keeper) = (true, player.is_keeper);
        }
    }
}

impl Others {
    /// With their shirt numbers.
    pub fn of(&self, whose: Whose) -> impl Iterator<Item = (u8, &Track)> {
        (1..).zip(&self.squads[whose as usize]).filter_map(|(n, track)| Some((n, track.as_ref()?)))
    }

    pub fn get(&self, whose: Whose, number: u8) -> Option<&Track> {
        self.squads[whose as usize].get(usize::from(number).checked_sub(1)?)?.as_ref()
    }

    pub fn set(&mut self, whose: Whose, number: u8, track: Track) {
        self.squads[whose as usize][usize::from(number) - 1] = Some(track);
    }

    pub fn age(&mut self, params: &ServerParams) {
        for place in self.squads.iter_mut().flatten() {
            place.take_if(|track| track.age >= FORGOTTEN);
            if let Some(track) = place {
                track.position += track.velocity;
                track.velocity *= params.player_decay;
                track.body.take_if(|_| track.age >= 2);
                track.age += 1;
                (track.frozen, track.has_kicked) = (track.frozen.saturating_sub(1), false);
            }
        }
    }

    pub fn see(&mut self, sight: &Sight, me: &Me, own: (&str, u8), params: &ServerParams) {
        let (team, own_number) = own;
        // Those of whom most is known choose their tracks first.
        let mut players: Vec<_> = sight.players.iter().collect();
        players.sort_by_key(|player| (player.number.is_none(), player.team.is_none()));
        for player in players {
            let seen = me.bearing(&player.at, params);
            let whose = match player.team {
                Some(name) if name == team => Whose::Ours,
                Some(_) => Whose::Theirs,
                None => self.likelier_team(&seen),
            };
            let barred = (whose == Whose::Ours).then(|| usize::from(own_number).wrapping_sub(1));
            let squad = &mut self.squads[whose as usize];
            let place = match player.number {
                Some(number) => Some(claim(squad, usize::from(number) - 1, &seen)),
                None => nearest(squad, &seen, |_, _| true)
                    .map(|(place, _)| place)
                    .or_else(|| start_track(squad, whose, barred, &seen)),
            };
            if let Some(place) = place.filter(|&place| Some(place) != barred) {
                squad[place].get_or_insert_default().see(player, &seen, me);
            }
        }
        self.drop_ghosts(me, params);
    }

    /// A stranger close behind is safest taken for an opponent.
    fn likelier_team(&self, seen: &Bearing) -> Whose {
        let gap = |squad| nearest(squad, seen, |_, _| true).map_or(f64::MAX, |(_, gap)| gap);
        if gap(&self.squads[0]) < gap(&self.squads[1]) { Whose::Ours } else { Whose::Theirs }
    }

    fn drop_ghosts(&mut self, me: &Me, params: &ServerParams) {
        for place in self.squads.iter_mut().flatten() {
            place.take_if(|track| {
                let is_missed = track.age > 0 && me.would_see(track.position, 1.0, params);
                track.misses += u8::from(is_missed);
                let walk = 1.0 + 0.7 * f64::from(track.age);
                is_missed && (track.misses > 1 || me.would_see(track.position, walk, params))
            });
        }
    }
}

fn nearest(
    squad: &Squad,
    seen: &Bearing,
    allowed: impl Fn(usize, &Track) -> bool,
) -> Option<(usize, f64)> {
    let gaps = squad.iter().enumerate().filter_map(|(place, track)| {
        Some((place, track.filter(|track| allowed(place, track))?.gap(seen)?))
    });
    gaps.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Brings the track that has followed this player under a guessed number to its true place.
fn claim(squad: &mut Squad, own: usize, seen: &Bearing) -> usize {
    let found = nearest(squad, seen, |place, track| place == own || !track.is_numbered);
    if let Some((guessed, _)) = found.filter(|&(place, _)| place != own) {
        squad.swap(guessed, own);
        squad[guessed].take_if(|track| track.is_numbered);
    }
    own
}

/// Takes a free place, or else the stalest. Whoever stands in the goal is taken for number 1.
fn start_track(
    squad: &mut Squad,
    whose: Whose,
    barred: Option<usize>,
    seen: &Bearing,
) -> Option<usize> {
    let depth = if whose == Whose::Ours { -seen.position.x } else { seen.position.x };
    let has_keeper = squad.iter().flatten().any(|track| track.is_keeper);
    let is_keeper =
        !has_keeper && barred != Some(0) && depth > 44.0 && seen.position.y.abs() < 10.0;
    let staleness = |&place: &usize| {
        (squad[place].map_or(u32::MAX, |track| track.age), (place == 0) == is_keeper)
    };
    let places = (0..TEAM_SIZE).filter(|&place| Some(place) != barred);
    let place = places.max_by_key(staleness).filter(|place| staleness(place).0 > 0)?;
    squad[place] = Some(Track { is_keeper, ..Track::default() });
    Some(place)
}

//! The NPCs, players and maps that the command line names.

use std::io;
use std::path::{Path, PathBuf};

use mentalis::Diagnostics;
use mentalis::arena::{Game, Map, Npc, Plans};
use mentalis::tom::Theory;

/// The NPCs that the paper's participants met.
const STUDIED: usize = 3;

#[derive(clap::Args, Default)]
pub struct Choices {
    /// reactive, memory, tom, observer, or a .plan file (repeatable) [default: all that are built in]
    #[arg(long, value_name = "NAME|FILE")]
    npc: Vec<String>,
    /// A simulated player: textbook, greedy, cautious, or a .plan file (repeatable)
    #[arg(long, value_name = "NAME|FILE")]
    player: Vec<String>,
    /// court, cloister, warren, harbour, market, or a .map file (repeatable)
    #[arg(long, value_name = "NAME|FILE")]
    map: Vec<String>,
    /// Give the NPCs another theory of the player
    #[arg(long, value_name = "FILE.theory")]
    theory: Option<PathBuf>,
    /// Take the NPCs' theory of the player away
    #[arg(long, conflicts_with = "theory")]
    no_theory: bool,
}

impl Choices {
    pub fn names_a_player(&self) -> bool {
        !self.player.is_empty()
    }

    pub fn for_a_study(&self, mut cast: Cast) -> Cast {
        if self.npc.is_empty() {
            cast.npcs.truncate(STUDIED);
        }
        cast
    }
}

pub struct Named<T> {
    pub name: String,
    pub it: T,
}

/// No list is empty.
pub struct Cast {
    pub npcs: Vec<Named<Npc>>,
    pub players: Vec<Named<Plans>>,
    pub maps: Vec<Named<Map>>,
}

/// A place in each list of a [`Cast`]. With no player, a person plays.
#[derive(Clone, Copy)]
pub struct Lineup {
    pub npc: usize,
    pub player: Option<usize>,
    pub map: usize,
}

impl Cast {
    /// `None` if a file has errors, which are then reported.
    pub fn load(choices: &Choices) -> io::Result<Option<Cast>> {
        let plans = |path: &Path| checked(Plans::load(path), Plans::warnings);
        let map = |path: &Path| checked(Map::load(path), Map::warnings);
        let map_names: Vec<_> = Map::built_in_names().collect();
        let npcs = gather("NPC", &choices.npc, &Plans::NPCS, Plans::built_in, plans)?;
        let players = gather("player", &choices.player, &Plans::PLAYERS, Plans::built_in, plans)?;
        let maps = gather("map", &choices.map, &map_names, Map::built_in, map)?;
        let theory =
            choices.theory.as_ref().map(|path| checked(Theory::load(path), Theory::warnings));
        let (Some(npcs), Some(players), Some(maps), None | Some(Some(_))) =
            (npcs, players, maps, &theory)
        else {
            return Ok(None);
        };
        let replaces_theory = theory.is_some() || choices.no_theory;
        let npc = |Named { name, it }| {
            let npc = Npc::new(it);
            Named {
                name,
                it: if replaces_theory { npc.with_theory(theory.clone().flatten()) } else { npc },
            }
        };
        let npcs: Vec<_> = npcs.into_iter().map(npc).collect();
        if choices.theory.is_some() && !npcs.iter().any(|npc| npc.it.has_theory()) {
            let why =
                "--theory is of use only to an NPC whose plans mention `establish` or `prevent`";
            return Err(io::Error::other(why));
        }
        let mut warnings = Diagnostics::default();
        npcs.iter().for_each(|npc| warnings.merge(&npc.it.check()));
        crate::report(&warnings);
        Ok(Some(Cast { npcs, players, maps }))
    }

    /// How many seeds it takes for each player to play on each map.
    pub fn pairings(&self) -> usize {
        self.maps.len() * self.players.len()
    }

    /// The map and the player that a seed stands for in a tournament.
    pub fn lineup(&self, npc: usize, seed: u64) -> Lineup {
        let pairing = (seed % self.pairings() as u64) as usize;
        Lineup { npc, player: Some(pairing / self.maps.len()), map: pairing % self.maps.len() }
    }

    pub fn game(&self, lineup: Lineup, seed: u64) -> io::Result<Game> {
        let player = lineup.player.map(|player| &self.players[player].it);
        Game::new(&self.maps[lineup.map].it, &self.npcs[lineup.npc].it, player, seed)
            .map_err(io::Error::other)
    }
}

fn checked<T>(loaded: Result<T, Diagnostics>, warnings: fn(&T) -> &Diagnostics) -> Option<T> {
    crate::report(loaded.as_ref().map_or_else(|errors| errors, warnings));
    loaded.ok()
}

fn gather<T>(
    kind: &str,
    asked: &[String],
    own_names: &[&str],
    built_in: fn(&str) -> Option<T>,
    load: impl Fn(&Path) -> Option<T>,
) -> io::Result<Option<Vec<Named<T>>>> {
    let asked: Vec<&str> = asked.iter().map(String::as_str).collect();
    let mut found = Vec::new();
    for &name in if asked.is_empty() { own_names } else { &asked } {
        let path = Path::new(name);
        let (name, it) = match own_names.iter().find(|own| own.eq_ignore_ascii_case(name)) {
            Some(&own) => (own, built_in(own)),
            None if path.extension().is_some() || path.exists() => (name, load(path)),
            None => {
                let own = own_names.join(", ");
                return Err(io::Error::other(format!(
                    "there is no {kind} `{name}`; name one of {own}, or a file"
                )));
            }
        };
        found.push(it.map(|it| Named { name: name.into(), it }));
    }
    Ok(found.into_iter().collect())
}

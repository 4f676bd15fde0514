//! A game in which an NPC hunts a player.

mod command;
mod maps;
mod npcs;
mod rules;

use mentalis::arena::{Board, Game, Map, Npc, Plans};

fn npc(name: &str) -> Npc {
    Npc::new(Plans::built_in(name).unwrap())
}

/// Each shipped map with each simulated player.
fn pairings() -> impl Iterator<Item = (Map, Plans)> {
    let players = Plans::PLAYERS.map(|name| Plans::built_in(name).unwrap());
    Map::built_in_names().flat_map(move |name| {
        let map = Map::built_in(name).unwrap();
        players.clone().map(|player| (map.clone(), player))
    })
}

/// Plays up to `ticks`, and shows `look` the board before each and the game after it.
fn watch(game: &mut Game, ticks: u32, mut look: impl FnMut(&Board, &Game)) {
    while game.board().ticks() < ticks && game.board().ending().is_none() {
        let before = game.board().clone();
        game.tick();
        look(&before, game);
    }
    assert_eq!(game.fault(), None);
}

use mentalis::arena::{Cell, Game, Map, Plans, Tile};
use proptest::prelude::*;

use super::{npc, watch};
use crate::support::seeded;

const COURT: &str = include_str!("../../../plans/arena/maps/court.map");

fn tiles(text: &str) -> Vec<Tile> {
    let map = Map::parse("test.map", text).unwrap();
    let (columns, rows) = map.size();
    let cell = |at: usize| Cell { column: (at % columns) as i16, row: (at / columns) as i16 };
    (0..columns * rows).map(|at| map.tile(cell(at))).collect()
}

#[test]
fn a_map_is_the_same_however_it_was_saved() {
    let saved = [
        COURT.replace('\n', "\r\n"),
        COURT.replace('\n', " \t\n\n  "),
        COURT.to_lowercase(),
        COURT.replace('.', " "),
        format!("\u{feff}{}", COURT.trim_end()),
    ];
    saved.iter().for_each(|text| assert_eq!(tiles(text), tiles(COURT), "{text:?}"));
}

#[test]
fn a_map_past_the_limit_is_refused() {
    for (text, what) in [("#".repeat(101), "100 columns"), ("#\n".repeat(101), "100 rows")] {
        assert!(Map::parse("test.map", &text).unwrap_err().to_string().contains(what));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_changed_map_is_refused_with_a_place_or_can_be_played(
        changes in prop::collection::vec((any::<prop::sample::Index>(), "[#.#.#.DEPNWR<>^vé]"), 1..5),
    ) {
        let mut cells: Vec<_> = COURT.chars().map(String::from).collect();
        changes.into_iter().for_each(|(at, symbol)| *at.get_mut(&mut cells) = symbol);
        match Map::parse("test.map", &cells.concat()) {
            Err(errors) => prop_assert!(errors.to_string().contains("test.map:")),
            Ok(map) => {
                thread_local!(static CAST: (mentalis::arena::Npc, Plans) =
                    (npc("observer"), Plans::built_in("cautious").unwrap()));
                let game = CAST.with(|(npc, player)| Game::new(&map, npc, Some(player), 0));
                watch(&mut game.unwrap(), 150, |_, _| {});
            }
        }
    }
}

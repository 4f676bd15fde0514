use mentalis::arena::{
    Cell, Direction, Ending, Game, Item, LIVES, Map, Npc, Plans, TICK_LIMIT, TICKS_TO_TAKE, Tile,
};

use super::{npc, pairings, watch};

/// The player starts below red's entry, and red's passage leads back to the corridor.
const CORRIDOR: &str = "
#########################
#RD>v#GD>v#BD>v#YD>v#####
#E##v#E##v#E##v#E##v#####
#P.....................N#
#######################W#
#########################";

fn against(plans: &str) -> Game {
    let plans = Plans::parse("npc.plan", &format!("INCLUDE \"senses.plan\"\n{plans}")).unwrap();
    Game::new(&Map::parse("corridor", CORRIDOR).unwrap(), &Npc::new(plans), None, 0).unwrap()
}

/// Where the player is after holding a key for so long.
fn steer(game: &mut Game, direction: Direction, ticks: u32) -> (i16, i16) {
    game.steer(Some(direction));
    (0..ticks).for_each(|_| _ = game.tick());
    (game.board().player().row, game.board().player().column)
}

#[test]
fn a_door_leads_one_way_and_shuts_with_its_item() {
    let mut game = against("");
    assert_eq!(steer(&mut game, Direction::North, 4), (1, 1));
    assert_eq!(steer(&mut game, Direction::East, 2), (1, 2));
    assert_eq!(steer(&mut game, Direction::North, 20), (3, 4), "the passage carries them out");
    assert!(!game.board().is_taken(Item::Red), "they did not stay to lift it");

    game.steer(None);
    assert_eq!(steer(&mut game, Direction::West, 10), (3, 1));
    assert_eq!(steer(&mut game, Direction::North, 4 + TICKS_TO_TAKE), (1, 1));
    assert!(game.board().is_taken(Item::Red));
    assert_eq!(steer(&mut game, Direction::East, 10), (1, 1));
}

#[test]
fn the_npc_is_slightly_faster_and_kills_by_touch() {
    let mut game = against("INITIALLY SG_Go\n@Go\nSG_Go\n=>\nEXECUTE MoveTo 301");
    let (_, player_column) = steer(&mut game, Direction::East, 16);
    assert_eq!((player_column - 1, 23 - game.board().npc().column), (8, 9));
    assert_eq!(game.board().lives_lost(), 0);
    steer(&mut game, Direction::East, 5);
    assert_eq!(game.board().lives_lost(), 1);
}

#[test]
fn a_game_ends_with_the_lives_or_the_time() {
    let play_out = |mut game: Game| {
        let ending = std::iter::repeat_with(|| game.tick()).flatten().next().unwrap();
        let end = (game.board().lives_lost(), game.board().ticks());
        assert_eq!((game.tick(), game.board().ticks()), (Some(ending), end.1));
        (ending, end)
    };
    assert_eq!(play_out(against("")), (Ending::OutOfTime, (0, TICK_LIMIT)));
    let (ending, (lost, _)) =
        play_out(against("INITIALLY SG_Go\n@Go\nSG_Go\n=>\nEXECUTE MoveTo 301"));
    assert_eq!((ending, lost), (Ending::OutOfLives, LIVES));
}

#[test]
fn sight_is_mutual_and_stops_at_walls() {
    let map = Map::built_in("warren").unwrap();
    let cell = |row, column| Cell { row, column };
    let cells: Vec<_> = (0..21).flat_map(|row| (0..25).map(move |at| cell(row, at))).collect();
    let floor: Vec<_> = cells.into_iter().filter(|&at| map.tile(at) == Tile::Floor).collect();
    for (&one, &other) in floor.iter().flat_map(|one| floor.iter().map(move |to| (one, to))) {
        assert_eq!(map.in_view(one, other), map.in_view(other, one), "{one:?} {other:?}");
    }
    assert!(map.in_view(cell(1, 5), cell(1, 15)));
    assert!(!map.in_view(cell(1, 5), cell(1, 16)), "too far");
    assert!(!map.in_view(cell(1, 5), cell(1, 3)), "a wall is between");
}

#[test]
fn nobody_jumps_and_the_npc_keeps_to_the_floor() {
    let gap = |a: Cell, b: Cell| (a.row - b.row).abs() + (a.column - b.column).abs();
    let (hunter, mut passages_used) = (npc("memory"), 0);
    for (seed, (map, player)) in (0..).zip(pairings()) {
        let mut game = Game::new(&map, &hunter, Some(&player), seed).unwrap();
        watch(&mut game, 400, |before, game| {
            let board = game.board();
            assert_eq!(map.tile(board.npc()), Tile::Floor);
            assert!(gap(before.npc(), board.npc()) <= 1);
            let is_new_life = board.lives_lost() > before.lives_lost();
            assert!(is_new_life || gap(before.player(), board.player()) <= 1);
            passages_used += u32::from(map.tile(board.player()) != Tile::Floor);
        });
    }
    assert!(passages_used > 0);
}

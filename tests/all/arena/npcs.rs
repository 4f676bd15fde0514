use mentalis::arena::{Cell, Game, Map, Npc, Plans, TICK_LIMIT};
use mentalis::tom::Theory;

use super::{npc, pairings, watch};

fn path(npc: &Npc, seed: u64) -> Vec<Cell> {
    let (map, player) = (Map::built_in("court").unwrap(), Plans::built_in("textbook").unwrap());
    let (mut game, mut path) = (Game::new(&map, npc, Some(&player), seed).unwrap(), Vec::new());
    watch(&mut game, 500, |_, game| path.push(game.board().npc()));
    path
}

#[test]
fn the_shipped_plans_and_maps_have_no_warnings() {
    for name in Plans::NPCS.iter().chain(&Plans::PLAYERS) {
        let warnings = Plans::built_in(name).unwrap().warnings().to_string();
        assert_eq!(warnings, "");
    }
    pairings().for_each(|(map, _)| assert_eq!(map.warnings().to_string(), ""));
}

#[test]
fn a_seed_repeats_its_game() {
    assert_eq!(path(&npc("observer"), 3), path(&npc("observer"), 3));
    assert_ne!(path(&npc("observer"), 3), path(&npc("observer"), 4));
}

#[test]
fn without_the_theorys_answer_only_memory_is_left() {
    let player = include_str!("../../../theories/player.theory");
    let unafraid =
        player.replace("collect_items AND ~believes(enemy_approaching)", "collect_items");
    let unafraid = Theory::parse("unafraid.theory", &unafraid).unwrap();
    let memory = path(&npc("memory"), 1);
    for name in ["tom", "observer"] {
        assert_ne!(path(&npc(name), 1), memory);
        assert_eq!(path(&npc(name).with_theory(None), 1), memory);
        assert_eq!(path(&npc(name).with_theory(Some(unafraid.clone())), 1), memory);
    }
}

#[test]
fn the_npc_learns_of_the_player_only_by_sight() {
    let (hunter, mut aims) = (npc("observer"), 0);
    for (seed, (map, player)) in (0..).zip(pairings()) {
        let mut game = Game::new(&map, &hunter, Some(&player), seed).unwrap();
        let mut known = Vec::new();
        watch(&mut game, 300, |before, game| {
            let about = ["SeenAt", "Heading", "LastSeen", "Aim"];
            let mut facts = game.npc().facts();
            facts.retain(|fact| about.contains(&fact.name()));
            assert!(
                before.in_sight() || facts.iter().all(|fact| known.contains(fact)),
                "{facts:?}"
            );
            aims += facts.iter().filter(|fact| fact.name() == "Aim").count();
            known = facts;
        });
    }
    assert!(aims > 0);
}

#[test]
fn the_observer_tells_which_item_an_unwary_player_wants() {
    let plans = |text: &str| {
        let start = "INCLUDE \"senses.plan\"\nINITIALLY SG_Go\n@Go\nSG_Go\n";
        Plans::parse("test.plan", &format!("{start}{text}")).unwrap()
    };
    let watcher = "WatchPoint $Post\n=>\nEXECUTE MoveTo $Post\nFACT MayPursue $Who $Goal $Odds";
    let watcher = Npc::new(plans(watcher));
    for item in ["red", "green", "blue", "yellow"] {
        let stroller = plans(&format!("=>\nEXECUTE MoveTo (Spot({item}))"));
        let (truth, mut was_sure) = (format!("SG_Obtain({item})"), false);
        for (seed, (map, _)) in (0..).zip(pairings()) {
            let mut game = Game::new(&map, &watcher, Some(&stroller), seed).unwrap();
            watch(&mut game, 80, |_, game| {
                let mut guesses = game.npc().facts();
                guesses.retain(|it| it.name() == "MayPursue" && game.board().items_taken() == 0);
                let best = |is_true| {
                    let these = guesses.iter().map(|guess| guess.args());
                    let these = these.filter(|args| (args[1].to_string() == truth) == is_true);
                    these.filter_map(|args| args[2].as_number()).fold(0.0, f64::max)
                };
                assert!(best(true) >= best(false), "{guesses:?}");
                was_sure |= best(true) > 0.9 && best(false) < 0.2;
            });
        }
        assert!(was_sure, "{item}");
    }
}

#[test]
fn each_npc_takes_more_lives_than_the_one_before() {
    let lives = Plans::NPCS.map(npc).map(|npc| {
        let lost = (0..).zip(pairings()).map(|(seed, (map, player))| {
            let mut game = Game::new(&map, &npc, Some(&player), seed).unwrap();
            watch(&mut game, TICK_LIMIT, |_, _| {});
            game.board().lives_lost()
        });
        lost.sum::<u32>()
    });
    // So few games cannot tell the last two apart.
    let [reactive, memory, tom, observer] = lives;
    assert!(reactive < memory && memory < tom && memory < observer, "{lives:?}");
}

#[test]
fn the_manuals_npc_plays_on_the_manuals_map() {
    let block = |kind: &str| crate::docs::blocks().into_iter().find(|it| it.0 == kind).unwrap().1;
    let plans = Plans::parse("lurker.plan", &block("arena")).unwrap();
    let map = Map::parse("manual.map", &block("map")).unwrap();
    assert_eq!(format!("{}{}", plans.warnings(), map.warnings()), "");
    let mut game =
        Game::new(&map, &Npc::new(plans), Plans::built_in("greedy").as_ref(), 0).unwrap();
    watch(&mut game, 600, |_, _| {});
    assert!(game.board().lives_lost() > 0);
}

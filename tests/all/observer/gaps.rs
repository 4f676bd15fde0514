//! A character that is seen now and then.

use mentalis::Agent;

use super::*;

const PLAYER: &str = "
@Fetch
SG_Get $Item
Lies $Item $Zone
=>
ACHIEVE SG_Reach $Zone
EXECUTE Take $Item
ASSERT ~SG_Get $Item

@Be there
SG_Reach $Zone
At $Zone
=>
DONE

@Go on
SG_Reach $Zone
At $Here
Toward $Here $Zone $Next
=>
EXECUTE Walk $Next
ACHIEVE SG_Reach $Zone
";

/// Four corridors of four zones leave a hall, each with an item at its end.
fn hunter() -> Observer {
    let zone = |arm: usize, at: usize| if at == 0 { "hall".into() } else { format!("z{arm}{at}") };
    let mut observer = observer(PLAYER);
    for (goal, item) in ["axe", "bow", "club", "dart"].iter().enumerate() {
        observer.know(format!("Lies {item} {}", zone(goal, 4))).unwrap();
        for (arm, at) in (0..4).flat_map(|arm| (1..=4).map(move |at| (arm, at))) {
            let (from, to) = if arm == goal { (at - 1, at) } else { (at, at - 1) };
            let fact = format!("Toward {} {} {}", zone(arm, from), zone(goal, 4), zone(arm, to));
            observer.know(fact).unwrap();
        }
    }
    ["Lies", "Toward"].iter().for_each(|name| observer.know_all(name));
    observer
}

#[test]
fn glimpses_tell_which_item_a_player_is_after() {
    let mut observer = hunter();
    let report = watch(&mut observer, &["...", "Walk hall", "...", "Walk z14"]);
    let best = report.goals.iter().find(|goal| goal.fact.name() == "SG_Get").unwrap();
    assert!(best.fact.to_string() == "SG_Get bow" && best.confidence > 0.6, "{report:#?}");
    assert!(facts(&report.explanations[0].next).contains(&"Take bow".into()));

    let plans = "@Ambush\nPursues $Who SG_Get($Item)\n=>\nASSERT Guards $Item";
    let mut npc = Agent::new(&library(plans));
    observer.publish(&mut npc).unwrap();
    npc.tick(&mut ());
    assert!(npc.believes("Guards bow").unwrap());
}

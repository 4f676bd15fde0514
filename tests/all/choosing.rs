use std::collections::BTreeMap;

use mentalis::{Action, Agent, Choice, Fault, Host, Status};
use proptest::prelude::*;

use crate::support::{Recorder, agent, library, seeded};

const MEALS: &str = "
@Eat\nSG_Dine $Guest\nFood $Dish $Taste\nSeason $_\nUTILITY = $Taste\n=>\nEXECUTE Serve $Dish
@Fast\nSG_Dine $Guest\nPRIORITY -1\n=>\nEXECUTE Serve nothing
";

/// Every action fails, so that each instance is tried in turn.
#[derive(Default)]
struct Chooser {
    pick: Option<usize>,
    offers: Vec<String>,
    served: Vec<String>,
    faults: usize,
}

impl Host for Chooser {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.served.push(action.to_string());
        Status::Failure
    }

    fn cancel(&mut self, _: Action<'_>) {}

    fn chooses(&mut self, name: &str) -> bool {
        name == "SG_Dine"
    }

    fn choose(&mut self, choice: Choice<'_>) -> Option<usize> {
        let shown = choice.instances().map(|one| {
            format!(
                "{} {:?} {} {}",
                one.plan(),
                one.value("$Dish").map(|dish| dish.to_string()),
                one.priority(),
                one.utility()
            )
        });
        self.offers.push(format!("{}: {}", choice.goal(), shown.collect::<Vec<_>>().join(", ")));
        self.pick
    }

    fn fault(&mut self, _: &Fault) {
        self.faults += 1;
    }
}

fn diner() -> Agent {
    agent(
        &library(MEALS),
        &["Food kale 1", "Food pie 5", "Season salt", "Season pepper", "SG_Dine ann"],
    )
}

#[test]
fn the_host_sees_each_untried_instance_once_and_picks() {
    let mut host = Chooser { pick: Some(1), ..Chooser::default() };
    diner().tick(&mut host);
    assert_eq!(
        host.offers[0],
        r#"SG_Dine ann: Eat Some("pie") 0 5, Eat Some("kale") 0 1, Fast None -1 0"#
    );
    assert_eq!(host.served, ["Serve kale", "Serve nothing"]);
    // With one instance left, there is no second to pick.
    assert_eq!((host.offers.len(), host.faults), (3, 1));
}

#[test]
fn a_host_that_declines_is_asked_again_in_the_next_tick() {
    let (mut agent, mut host) = (diner(), Chooser::default());
    agent.tick(&mut host);
    assert_eq!((host.offers.len(), host.served.len()), (1, 0));
    host.pick = Some(0);
    agent.tick(&mut host);
    assert_eq!(host.served, ["Serve pie", "Serve kale", "Serve nothing"]);
}

#[test]
fn random_choices_are_even_and_repeat_with_their_seed() {
    let library = library(
        "@Draw\nSG_Draw\nRANDOM $Suit WHERE Card $Suit $_\n=>\nEXECUTE NowShow $Suit (random(1, 2))",
    );
    let draws = |seed| {
        let mut agent =
            agent(&library, &["Card a 1", "Card a 2", "Card a 3", "Card b 1", "SG_Draw"]);
        agent.set_seed(seed);
        (0..2000).flat_map(|_| Recorder::after_tick(&mut agent).log).collect::<Vec<_>>()
    };
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
    let mut counts = BTreeMap::new();
    draws(1).into_iter().for_each(|draw| *counts.entry(draw).or_insert(0) += 1);
    assert!(
        counts.len() == 4 && counts.values().all(|count| (420..580).contains(count)),
        "{counts:?}"
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Plans that differ by a constant are indexed. A constant behind `=` hides them from the index.
    #[test]
    fn the_plan_index_changes_no_choice(
        plans in prop::collection::vec((0..14_u8, 0..12_u8), 20..50),
        owned in prop::collection::vec((0..3, 0..80), 0..120),
    ) {
        let tried = |hidden: bool| {
            let source: String = (plans.iter().enumerate()).map(|(number, &(kind, form))| {
                let kind = if hidden { format!("({kind} + 0)") } else { kind.to_string() };
                let context = match form {
                    0 => format!("Owns {kind} $Item"),
                    1 => format!("Owns $Who $Item\n$Item > 40\n~Kind 3 3\nKind $Item {kind}"),
                    _ => format!("Owns $Who $Item\nKind $Item {kind}"),
                };
                format!("@Plan {number}\nSG_Use $Who\n{context}\n=>\nEXECUTE Try {number} $Item\n")
            }).collect();
            let mut agent = Agent::new(&library(&source));
            (0..80).for_each(|item| agent.believe(format!("Kind {item} {}", item % 20)).unwrap());
            owned.iter().for_each(|(who, item)| agent.believe(format!("Owns {who} {item}")).unwrap());
            agent.believe("SG_Use 1").unwrap();
            let mut host = Chooser::default();
            agent.tick(&mut host);
            host.served
        };
        prop_assert_eq!(tried(false), tried(true));
    }
}

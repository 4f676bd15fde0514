use mentalis::{Agent, Error, Fact, Value};
use proptest::prelude::*;

use crate::support::{Recorder, agent, library, seeded, texts};

const WATCHER: &str = "
PERCEPT Sees $Who
PERCEPT Stone $N
FACT Health -> $Points
RULE Alert IF Sees $_
@Came\nSees $Who\n=>\nEXECUTE NowCame $Who
@Went\n~Sees $Who\n=>\nEXECUTE NowWent $Who
";

#[test]
fn a_percept_set_replaces_only_the_last_set() {
    for crowd in [0, 40] {
        let mut agent = agent(&library(WATCHER), &["Health 3"]);
        let mut frame = |seen: &[&str]| {
            agent
                .perceive(texts(seen).into_iter().chain((0..crowd).map(|n| format!("Stone {n}"))))
                .unwrap();
            Recorder::after_tick(&mut agent).log
        };
        assert_eq!(frame(&["Sees ann", "Sees bob"]), ["NowCame ann", "NowCame bob"]);
        assert_eq!(frame(&["Sees bob", "Sees ann", "Sees bob"]), [""; 0]);
        assert_eq!(frame(&["Sees cat", "Sees bob"]), ["NowWent ann", "NowCame cat"]);
        assert_eq!(frame(&[]), ["NowWent cat", "NowWent bob"]);
        assert_eq!(agent.facts().len(), 1 + crowd);
    }
}

#[test]
fn a_percept_set_with_a_bad_fact_changes_nothing() {
    let mut agent = Agent::new(&library(WATCHER));
    agent.perceive(["Sees ann"]).unwrap();
    assert!(matches!(
        agent.perceive(["Sees bob", "Sees \"cat"]),
        Err(Error::Syntax { column: 6, .. })
    ));
    assert_eq!(texts(agent.facts()), ["Sees ann"]);
    agent.perceive([""; 0]).unwrap();
    assert_eq!(agent.facts(), []);
}

#[test]
fn bad_facts_are_refused() {
    let (library, other) = (library(WATCHER), library(WATCHER));
    let mut agent = Agent::new(&library);
    for text in
        ["", "~Sees ann", "Sees $X", "Sees $_", "3 bears", "Sees (1 + 1)", "Sees ann\nSees bob"]
    {
        assert!(agent.believe(text).is_err(), "{text:?}");
    }
    assert_eq!(agent.believe("Alert"), Err(Error::Derived("Alert".into())));
    assert_eq!(agent.believe("Sees"), Err(Error::WrongArguments { declared: "Sees $A".into() }));
    assert_eq!(agent.believe(Fact::new("Health", [f64::NAN.into()])), Err(Error::NotFinite));
    assert_eq!(agent.believe(other.fact("Sees ann").unwrap()), Err(Error::ForeignHandle));
    assert_eq!(agent.believe("Seez ann"), Err(Error::Undeclared("Seez".into())));
    assert_eq!(agent.believe(Fact::new("Sees ann", [])), Err(Error::NotAName("Sees ann".into())));
    assert!(matches!(
        crate::support::library("").with_level(["SG_Rest"]),
        Err(Error::GoalInLevel(_))
    ));
    assert_eq!(agent.facts(), []);
}

#[test]
fn a_players_text_stays_one_value() {
    let mut agent = Agent::new(&library(WATCHER));
    let name = Value::text("x\" $_ //\nSG_Quit");
    agent.believe(Fact::new("Sees", [name.clone()])).unwrap();
    assert_eq!(agent.facts(), [Fact::new("Sees", [name])]);
    assert_eq!(Recorder::after_tick(&mut agent).log, [r#"NowCame "x"" $_ //\nSG_Quit""#]);
}

#[test]
fn a_handle_can_be_refilled() {
    let library = library(WATCHER);
    let (mut agent, mut health, mut sees) =
        (Agent::new(&library), library.fact("Health 0").unwrap(), library.fact("Sees x").unwrap());
    for points in [5, 4] {
        agent.believe(health.set_number(0, points).unwrap()).unwrap();
    }
    agent.believe(sees.set_symbol(0, library.symbol("ann").unwrap()).unwrap()).unwrap();
    assert_eq!(texts(agent.facts()), ["Sees ann", "Health 4"]);
    assert_eq!(health.set_number(1, 0).err(), Some(Error::NoSuchArgument(1)));
    assert_eq!(texts(agent.query("Alert", &mut ()).unwrap()), ["Alert"]);
}

#[test]
fn one_agents_change_to_the_level_is_its_own() {
    let level = library(WATCHER).with_level(["Sees tree", "Health 9"]).unwrap();
    let (mut first, second) = (agent(&level, &["Health 1"]), Agent::new(&level));
    first.forget("Sees $_").unwrap();
    assert_eq!(texts(first.facts()), ["Health 1"]);
    assert_eq!(texts(second.facts()), ["Sees tree", "Health 9"]);
}

#[derive(Debug, Clone)]
enum Change {
    Believe(Vec<String>, bool),
    Forget(Vec<String>),
}

fn words() -> impl Strategy<Value = Vec<String>> {
    let value = (0..4_usize, 0..9).prop_map(|(form, n)| {
        [format!("{n}"), format!("w{n}"), format!("\"s{n}\""), format!("t(w{n}, 1)")][form].clone()
    });
    let shape = prop::sample::select(vec![
        ("Flag", 0),
        ("One", 1),
        ("Two", 2),
        ("Two", 2),
        ("Single", 2),
        ("Stranger", 2),
    ]);
    (shape, prop::collection::vec(value, 2)).prop_map(|((name, arity), values)| {
        [name.to_owned()].into_iter().chain(values).take(1 + arity).collect()
    })
}

fn pattern() -> impl Strategy<Value = Vec<String>> {
    let open = |(mut words, at): (Vec<String>, usize)| {
        words.iter_mut().skip(at).take(1).for_each(|word| *word = "$_".into());
        words
    };
    (words(), 1..5_usize).prop_map(open)
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Covers the pocket, scanned and indexed tables, the level, collection, and late handles.
    #[test]
    fn beliefs_behave_as_a_list(
        level in prop::collection::vec(words(), 0..400),
        changes in prop::collection::vec(prop_oneof![4 => (words(), any::<bool>()).prop_map(|(words, by_handle)| Change::Believe(words, by_handle)), 1 => pattern().prop_map(Change::Forget)], 0..500),
    ) {
        fn add(list: &mut Vec<Vec<String>>, words: &[String]) {
            if !list.iter().any(|old| old == words) {
                list.retain(|old| !(words[0] == "Single" && old.starts_with(&words[..2])));
                list.push(words.to_vec());
            }
        }
        let fits = |pattern: &[String], fact: &[String]| pattern.iter().zip(fact).all(|(wanted, own)| wanted == "$_" || wanted == own);
        let library = library("FACT Single $K -> $V\n@Uses\nNever $A\nFlag\nOne $A\nTwo $A $_\n=>\nDONE");
        let mut list = Vec::new();
        level.iter().for_each(|words| add(&mut list, words));
        let mut agent = Agent::new(&library.with_level(level.iter().map(|words| words.join(" "))).unwrap());
        for (step, change) in changes.iter().enumerate() {
            match change {
                Change::Believe(words, by_handle) => {
                    let text = words.join(" ");
                    if *by_handle && step > 100 { agent.believe(library.fact(&text).unwrap()) } else { agent.believe(&text) }.unwrap();
                    prop_assert!(agent.believes(&text).unwrap());
                    add(&mut list, words);
                }
                Change::Forget(pattern) => {
                    let wanted: Vec<_> = list.extract_if(.., |fact| fits(pattern, fact)).map(|fact| fact.join(" ")).collect();
                    prop_assert_eq!(texts(agent.query(&pattern.join(" "), &mut ()).unwrap()), wanted);
                    agent.forget(pattern.join(" ")).unwrap();
                }
            }
        }
        let mut facts = texts(agent.facts());
        facts.sort_by_key(|fact| fact.split(' ').next().map(str::to_owned));
        list.sort_by_key(|fact| fact[0].clone());
        prop_assert_eq!(facts, list.iter().map(|fact| fact.join(" ")).collect::<Vec<_>>());
    }

    #[test]
    fn recursive_rules_give_the_transitive_closure(edges in prop::collection::vec((0..9_usize, 0..9_usize), 0..20), from in 0..9_usize) {
        let mut reached: std::collections::BTreeSet<_> = edges.iter().copied().collect();
        for _ in 0..9 {
            let longer = reached.iter().flat_map(|&(a, b)| edges.iter().filter(move |edge| edge.0 == b).map(move |edge| (a, edge.1)));
            reached.extend(longer.collect::<Vec<_>>());
        }
        for step in ["Path $A $M AND Edge $M $B", "Edge $A $M AND Path $M $B", "Path $A $M AND Path $M $B"] {
            let source = format!("RULE Path $A $B IF {step} OR Edge $A $B\n@Uses\nNever $A\nPath $A $B\nPath $C $B\n=>\nDONE");
            let mut agent = Agent::new(&library(&source));
            edges.iter().for_each(|(a, b)| agent.believe(format!("Edge {a} {b}")).unwrap());
            for (a, b) in [(None, None), (Some(from), None), (None, Some(from)), (Some(from), Some(0))] {
                let [first, second] = [a, b].map(|end| end.map_or("$_".into(), |end| end.to_string()));
                let mut found = texts(agent.query(&format!("Path {first} {second}"), &mut ()).unwrap());
                found.sort();
                let wanted = reached.iter().filter(|path| a.is_none_or(|a| a == path.0) && b.is_none_or(|b| b == path.1));
                prop_assert_eq!(found, wanted.map(|(a, b)| format!("Path {a} {b}")).collect::<Vec<_>>());
            }
        }
    }
}

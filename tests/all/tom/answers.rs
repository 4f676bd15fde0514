use mentalis::tom::{Error, Reasoner, Solver};

use super::{PLAYER, extensions, minimal_answers, reasoners, theory};
use crate::command_line::mentalis;
use crate::support::texts;

/// What every solver finds, best first.
fn answers(text: &str) -> Vec<Vec<String>> {
    let mut found: Vec<_> = reasoners(&theory(text)).iter_mut().map(minimal_answers).collect();
    found.dedup();
    assert_eq!(found.len(), 1, "{found:?}");
    found.remove(0)
}

#[test]
fn the_papers_player_is_stopped_only_by_an_approaching_enemy() {
    assert!(theory(PLAYER).warnings().is_empty());
    assert_eq!(answers(PLAYER), [["enemy_approaching"]]);
    let (code, out, _) = mentalis(&["tom", "theories/player.theory", "--json"]);
    assert!(code == 0 && out.starts_with(r#"{"manipulate":["enemy_approaching"],"#), "{out}");
}

#[test]
fn a_fleeing_player_takes_the_corner_or_the_door_but_not_both() {
    for mut reasoner in reasoners(&theory(PLAYER)) {
        for (observation, observed) in
            [("enemy_approaching", true), ("near_corner", true), ("near_door", true)]
        {
            reasoner.learn(observation, Some(observed)).unwrap();
        }
        let ways = |all: Vec<String>| {
            all.into_iter().filter(|l| ["round_corner", "run_to_door"].contains(&&**l)).collect()
        };
        let ways: std::collections::BTreeSet<Vec<_>> =
            extensions(&mut reasoner).into_iter().map(ways).collect();
        assert_eq!(Vec::from_iter(ways), [["round_corner"], ["run_to_door"]]);
    }
}

#[test]
fn cost_comes_first_then_size_then_the_order_of_the_file() {
    let graph = "OBSERVATION a, b, c, d\nACTION x IF a AND b AND ~d\nACTION y IF a AND c AND ~d\nAVOID x, y\n";
    let with = |levers: &str| answers(&format!("{graph}{levers}"));
    assert_eq!(with("MANIPULATE d, c, b, a"), [&["d"][..], &["~a"], &["~c", "~b"]]);
    assert_eq!(
        with("MANIPULATE b, c COST 0.5\nPREVENT a COST 1.001"),
        [&["~b", "~c"][..], &["~a"]]
    );
    assert_eq!(
        with("MANIPULATE b, c COST 0.5\nPREVENT a\nPREVENT d"),
        [&["~a"][..], &["~b", "~c"]]
    );
}

#[test]
fn the_empty_set_is_tried_first() {
    let text = "OBSERVATION a\nBELIEF b IF a\nACTION x IF a AND ~b\nMANIPULATE a\nAVOID x";
    let answer = Reasoner::new(&theory(text)).unwrap().answer().unwrap();
    assert_eq!(
        answer.to_string(),
        "Nothing needs to be manipulated.\n  The action x never holds: a, ~b never hold together."
    );
}

#[test]
fn a_set_that_leaves_no_stable_set_is_no_answer() {
    let text = "OBSERVATION a, b\nBELIEF odd IF a AND ~odd\nACTION x IF ~a AND ~b\nMANIPULATE a, b\nAVOID x";
    assert_eq!(answers(text), [["b"]]);
}

#[test]
fn what_a_player_may_choose_against_cannot_be_ensured() {
    let text = "OBSERVATION bait, exit\nACTION eat IF bait\nACTION leave IF exit\nCHOICE eat, leave\nENSURE eat\n";
    assert_eq!(answers(&format!("{text}MANIPULATE bait, exit")), [["bait", "~exit"]]);
    let answer =
        Reasoner::new(&theory(&format!("{text}MANIPULATE bait"))).unwrap().answer().unwrap();
    assert_eq!(
        answer.to_string(),
        "No manipulation works.\n  If the player observes exit, this can happen: ~eat."
    );
}

#[test]
fn parameters_wildcards_and_comparisons_are_filled_in() {
    let text = "FOR $A, $B IN hall, yard, \"Cell 3\"\nOBSERVATION guard($A)\nFACT door(hall, yard) & door(yard, yard)
        BELIEF clear IF ~guard($_)\nACTION go($B) IF door($A, $B) AND ~guard($A) AND $A != $B
        ACTION rest IF clear\nMANIPULATE guard($_)\nAVOID go($_) OR rest";
    assert_eq!(answers(text), [["guard(hall)"]]);
}

#[test]
fn states_that_support_each_other_need_clingo() {
    let theory = theory("OBSERVATION a\nBELIEF p IF q OR a\nBELIEF q IF p\nMANIPULATE a\nAVOID q");
    let refusal = Reasoner::with_solver(&theory, Solver::Embedded).err().unwrap().to_string();
    assert!(
        refusal.starts_with("test.theory:2:8: a cycle of support runs through `p`, `q`"),
        "{refusal}"
    );
    assert!(refusal.contains("`clingo` feature"));
    let answer = Reasoner::new(&theory).and_then(|mut reasoner| reasoner.answer());
    assert_eq!(
        answer.ok().map(|one| texts(one.manipulate.unwrap())),
        cfg!(feature = "clingo").then(|| texts(["~a"]))
    );
}

#[test]
fn many_ties_and_long_chains_are_quick_and_use_no_stack() {
    let mut text =
        String::from("OBSERVATION first\nBELIEF s0 IF first\nMANIPULATE first\nAVOID s20000\n");
    text.extend((0..20_000).map(|at| format!("BELIEF s{} IF s{at}\n", at + 1)));
    let mut reasoner = Reasoner::new(&theory(&text)).unwrap();
    assert_eq!(reasoner.answer().unwrap().cuts.len(), 20_001);

    let places = texts(0..40).join(", ");
    let text = format!(
        "FOR $N IN {places}\nOBSERVATION a($N), b($N), c($N)\nPREVENT a($_), b($_), c($_)
        AVOID a($N) AND b($N), b($N) AND c($N), c($N) AND a($N)"
    );
    let answer = Reasoner::new(&theory(&text)).unwrap().answer().unwrap();
    let first =
        ["a", "b"].into_iter().flat_map(|name| (0..40).map(move |at| format!("~{name}({at})")));
    assert_eq!(texts(answer.manipulate.unwrap()), texts(first));
}

/// Twelve guests cannot have a seat each among eleven, which no solver proves quickly.
pub const SEATS: &str = "FOR $G, $H IN 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\nFOR $S IN 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    OBSERVATION sits($G, $S)\nBELIEF stands($G) IF ~sits($G, $_)
    BELIEF quarrel IF sits($G, $S) AND sits($H, $S) AND $G != $H\nAVOID ~quarrel AND ~stands($_)";

#[test]
fn a_search_gives_up_at_its_work_limit() {
    for mut reasoner in reasoners(&theory(SEATS)) {
        reasoner.set_work_limit(300_000);
        assert_eq!(reasoner.answer(), Err(Error::TooHard(300_000)));
        assert_eq!(reasoner.minimal_answers().count(), 1);
    }
}

#[test]
fn the_command_lists_draws_and_refuses() {
    let tom = |args: &[&str]| mentalis(&[&["tom", "theories/player.theory"], args].concat());
    let (code, out, error) =
        tom(&["--extensions", "--json", "--most", "3", "--known", "¬ near_door"]);
    assert_eq!((code, out.matches("\"~near_door\"").count()), (0, 3));
    assert!(error.contains("more than these 3"));
    let (_, graph, _) = tom(&["--emit", "graph"]);
    assert!(graph.contains(r#"observation\nenemy_approaching\n(established)"#), "{graph}");
    assert_eq!(graph.matches("arrowhead=tee, color").count(), 4);
    let (code, _, error) = tom(&["--known", "near_dor"]);
    assert_eq!(
        (code, &*error),
        (1, "error: the theory has no observation `near_dor`; did you mean `near_door`?\n")
    );
}

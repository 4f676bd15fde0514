use mentalis::tom::{Reasoner, Theory};
use proptest::prelude::*;

use super::{PLAYER, theory};
use crate::support::{resaved, seeded, texts};

fn refusal(text: &str) -> String {
    Theory::parse("test.theory", text).unwrap_err().to_string()
}

#[test]
fn a_theory_means_the_same_however_it_was_saved() {
    let keywords =
        ["FOR", " IN ", "OBSERVATION", "BELIEF", " IF ", " AND ", " OR ", "AVOID", "CHOICE"];
    let saved = [
        PLAYER.replace('\n', "\t\n\n "),
        PLAYER.replace('~', "¬ ").replace(" AND ", "&"),
        PLAYER.replace(" IF ", "\n  IF ").replace(" AND ", "\n  AND "),
        PLAYER.replace('(', " ( ").replace(", ", ","),
    ];
    for text in resaved(PLAYER, &keywords).into_iter().chain(saved) {
        assert_eq!(theory(&text).to_program(), theory(PLAYER).to_program(), "{text:?}");
    }
}

#[test]
fn names_stay_text_in_the_program_and_the_graph() {
    let name = r#"said("a\""). #script (lua) %* \", Ünï-1)"#;
    let theory = theory(&format!("OBSERVATION {name}\nMANIPULATE {name}\nAVOID {name}"));
    let escaped = r#"said(\"a\\\"\"). #script (lua) %* \\\", Ünï-1)"#;
    assert!(theory.to_program().contains(&format!("missed :- holds(\"{escaped}\").")));
    assert!(theory.to_dot(None).contains(&format!("label=\"observation\\n{escaped}\"")));
    #[cfg(feature = "clingo")]
    assert_eq!(super::oracle::stable_sets(&theory.to_program()), [[name], [&format!("~{name}")]]);
}

#[test]
fn each_limit_is_a_located_error() {
    let values = texts(0..200).join(", ");
    let pairs = |join: &str| texts((0..30).map(|at| format!("(a{at} & b{at})"))).join(join);
    let past = [
        (
            format!("FOR $A, $B, $C IN {values}\nOBSERVATION at($A, $B, $C)"),
            "at most 2000000 parts",
            "2:1",
        ),
        (
            format!("FOR $A IN {values}\nOBSERVATION a($A)\nAVOID a($_) & a($_) & a($_)"),
            "at most 2000000 parts",
            "3:1",
        ),
        (
            format!("FOR $A, $B IN {values}\nACTION go($A, $B)\nCHOICE go($_, $_)"),
            "at most 2000000 rivals",
            "2:8",
        ),
        (format!("FACT {}", pairs(" | ")), "too much follows", "1:1"),
        (format!("FACT {}a", "~".repeat(40)), "nested more than 32 deep", "1:39"),
        (format!("FACT {}a", "a -> ".repeat(40)), "nested more than 32 deep", "1:171"),
    ];
    for (text, message, place) in past {
        let report = refusal(&text);
        assert!(
            report.contains(message) && report.contains(&format!("test.theory:{place}")),
            "{report}"
        );
    }
}

#[test]
fn inconsistent_facts_are_refused() {
    assert!(refusal("FACT p\nFACT p -> q\nFACT ~q").contains("the facts are inconsistent"));
    assert!(refusal("DESIRE d\nBELIEF b IF d\nFACT ~b").contains("the facts are inconsistent"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_edit_of_a_theory_panics(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[~$_(),:/|&\"\n a-c]{0,3}|( IF | AND | OR |\nFACT |\nDEFAULT |\nENSURE | -> )"), 1..4)) {
        let mut text = PLAYER[PLAYER.find("FOR").unwrap()..].to_owned();
        for (place, length, new) in edits {
            let start = place.index(text.len());
            text.replace_range(start..text.len().min(start + length), &new);
        }
        match Theory::parse("edited.theory", &text).map(|theory| Reasoner::new(&theory)?.answer()) {
            Ok(answer) => prop_assert!(answer.is_ok() || !cfg!(feature = "clingo")),
            Err(errors) => prop_assert!(errors.to_string().contains("edited.theory:")),
        }
    }
}

#[test]
fn the_manual_shows_the_shipped_theories_and_they_have_no_warnings() {
    let shown: Vec<_> =
        crate::docs::blocks().into_iter().filter(|block| block.0 == "theory").collect();
    let mut listed = 0;
    for path in crate::support::files("theories", "theory") {
        let text = std::fs::read_to_string(path).unwrap();
        assert!(theory(&text).warnings().is_empty(), "{text}");
        listed += shown.iter().filter(|block| block.1 == text).count();
    }
    assert_eq!(listed, shown.len());
}

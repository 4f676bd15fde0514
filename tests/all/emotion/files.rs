use mentalis::Scenario;
use mentalis::emotion::{Personality, Psyche};

use crate::support::{files, library, resaved};

/// All that a short life shows of a personality.
fn life(text: &str) -> Vec<String> {
    let mut psyche = Psyche::new(&Personality::parse("x.personality", text).unwrap(), "ann");
    psyche.assign_role("bob", "attacker").unwrap();
    psyche.witness("bob", "Shoot", 1.0).unwrap();
    psyche.witness("ann", "LongPass", -1.0).unwrap();
    psyche.appraise_event("goal_conceded", None).unwrap();
    let pass = psyche.candidate("DirectPass", Some("bob")).unwrap();
    let decision = super::decide(&mut psyche, &[pass, pass]).to_string();
    psyche
        .readings()
        .map(|(quantity, value)| format!("{quantity} {value}"))
        .chain([decision])
        .collect()
}

#[test]
fn each_faulty_file_gets_its_report() {
    let paths = files("tests/all/emotion/diagnostics", "personality");
    assert!(!paths.is_empty());
    for path in paths {
        let report = Personality::load(&path).map(|loaded| loaded.warnings().clone());
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        insta::with_settings!({ snapshot_path => "diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, report.unwrap_or_else(|errors| errors).to_string());
        });
    }
}

#[test]
fn the_shipped_personalities_and_the_manuals_are_clean() {
    let page = std::fs::read_to_string("docs/emotion.md").unwrap();
    let blocks = page.split("```personality\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut loaded: Vec<_> = blocks.map(|text| Personality::parse("page", text)).collect();
    assert!(!loaded.is_empty());
    loaded.extend(files("theories", "personality").into_iter().map(Personality::load));
    for personality in loaded.into_iter().map(Result::unwrap) {
        assert!(personality.warnings().is_empty(), "{}", personality.warnings());
    }
}

#[test]
fn the_manuals_first_character_does_as_it_says() {
    let page = std::fs::read_to_string("docs/emotion.md").unwrap();
    let first_block = |path: &std::path::Path| {
        let fence = format!("```{}\n", path.extension()?.display());
        Some(page.split(&fence).nth(1)?.split("```").next()?.to_owned())
    };
    let (scenario, mut lines) =
        (Scenario::load_with("page.toml", first_block).unwrap(), Vec::new());
    let played = scenario.run(|record| {
        lines.extend(record.plain());
        std::ops::ControlFlow::Continue(())
    });
    assert!(played.is_ok() && scenario.warnings().is_empty());
    assert_eq!(lines[..2], ["1 start Follow player", "2 start Scout"]);
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let text = std::fs::read_to_string("theories/soccer.personality").unwrap();
    let keywords = ["ACTION", "SERVES", "AND", "ROLE", "SELF_TRUST", "WEIGHTS", "DRAW", "PARTNER"];
    let defaults = |line: &&str| {
        !["WEIGHTS", "START", "PACE", "  AND partner"].iter().any(|word| line.starts_with(word))
    };
    let (desires, rest): (Vec<_>, Vec<_>) =
        text.lines().partition(|line| line.starts_with("DESIRE") || line.starts_with("FRUS"));
    let variants = [
        text.replace(", ", " ,\t"),
        text.replace("\n  AND", ", // more\n  and"),
        text.replace("0.5,", ".5,").replace("old", "OLD"),
        text.lines().filter(defaults).collect::<Vec<_>>().join("\n"),
        [rest, desires].concat().join("\n"),
    ];
    for variant in resaved(&text, &keywords).into_iter().chain(variants) {
        assert_eq!(life(&variant), life(&text), "{variant}");
    }
}

#[test]
fn too_many_names_are_one_error() {
    let actions: String = (0..300).map(|at| format!("ACTION A{at} \n SERVES x 1 \n")).collect();
    let text = format!("DESIRE x \n {actions} ROLE r \n TRUST A299 1");
    let errors = Personality::parse("big.personality", &text).unwrap_err();
    let messages: Vec<_> = errors.iter().map(|error| error.message).collect();
    assert_eq!(messages, ["a personality may have at most 256 actions"]);
}

#[test]
fn names_that_the_plans_spell_otherwise_are_found() {
    let text = "CHOOSES SG_Work \n DESIRE gold \n ACTION Carry \n SERVES gold 1 \n ACTION Watch";
    let plans = library("@Work \n SG_Wrok \n => \n EXECUTE Cary");
    let warnings = Personality::parse("x", text).unwrap().check(&plans);
    let found: Vec<_> = warnings.iter().map(|one| (one.location.line, one.help.unwrap())).collect();
    assert_eq!(
        found,
        [
            (1, "did you mean `SG_Wrok`?".into()),
            (3, "the plans have `Cary`; spell the two alike".into())
        ]
    );
}

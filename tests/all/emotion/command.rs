//! Scenarios with a personality, and `mentalis emotion`.

use std::ops::ControlFlow;

use mentalis::Scenario;

use crate::command_line::mentalis;

const COMPANION: &str = "plans/emotion/companion.toml";

/// A folder with a scenario in it, whose personality has the action `Dig`.
fn scenario(text: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let personality = "CHOOSES SG_Work \n DESIRE gold \n ACTION Dig \n SERVES gold 1";
    std::fs::write(folder.path().join("p.personality"), personality).unwrap();
    let path = folder.path().join("s.toml");
    std::fs::write(&path, format!("personality = 'p.personality'\nticks = 3\n{text}")).unwrap();
    (folder, path.to_str().unwrap().into())
}

#[test]
fn only_those_who_see_an_action_learn_from_it() {
    let (_folder, path) = scenario(
        r#"source = "@Dig \n SG_Work \n => \n EXECUTE Dig"
        actions.Dig.fails = true
        agent = [
            { name = "9", facts = ["SG_Work", "Sees 9"] },
            { name = "bob", facts = ["Sees 9"] },
            { name = "cy", facts = ["Sees bob"] },
        ]"#,
    );
    let mut trust = Vec::new();
    let watched = Scenario::load(path).unwrap().watch(|tick, psyche, _| {
        trust.extend((tick == 2).then(|| psyche.trust("9")));
        ControlFlow::Continue(())
    });
    assert_eq!((watched, trust), (Ok(()), vec![0.49375, 0.49375, 0.5]));
}

#[test]
fn every_command_says_why_a_call_was_refused() {
    let (_folder, path) = scenario(
        r#"source = "@Judge \n SG_Work \n => \n EXECUTE Appraise bob Dgi 1 [done, stop] \n [stop] WAIT Never"
        facts = ["SG_Work"]
        expect = "1 start Appraise bob Dgi 1""#,
    );
    for command in [&["run"][..], &["run", "--plain"], &["run", "--json"], &["test"], &["emotion"]]
    {
        let (code, out, errors) = mentalis(&[command, &[&path]].concat());
        assert!(
            code == 0 && (out + &errors).contains("the personality has no action `Dgi`"),
            "{command:?}"
        );
    }
}

#[test]
fn a_function_with_no_value_is_explained_beside_its_fault() {
    let (_folder, path) = scenario(
        r#"source = "FUNCTION desire $D \n @Dig \n SG_Work \n desire(glod) > 0 \n => \n EXECUTE Dig"
        facts = ["SG_Work"]"#,
    );
    assert!(mentalis(&["run", &path]).1.contains("the personality has no desire `glod`"));
}

#[test]
fn the_trace_holds_the_terms_of_each_choice() {
    let (_, out, _) = mentalis(&["run", "--json", COMPANION]);
    let line = out.lines().find(|line| line.contains("plan_started")).unwrap();
    let decision = &serde_json::from_str::<serde_json::Value>(line).unwrap()["psyche"];
    assert_eq!(decision["options"][0]["terms"][8]["name"], "partner_emotion");
    assert!(
        mentalis(&["run", COMPANION]).1.contains("chose Follow player (0.543) over Scout (0.535)")
    );
}

#[test]
fn each_option_changes_the_run() {
    let options = [
        &[][..],
        &["--without-emotion"],
        &["--hold", "0.2"],
        &["--select", "draw"],
        &["--select", "draw", "--seed", "5"],
        &["--agent", "zoe"],
        &["--terms"],
        &["--personality", "theories/soccer.personality"],
    ];
    let runs = options
        .map(|options| mentalis(&[&["emotion", "plans/emotion/bad.toml"], options].concat()));
    assert!(runs.iter().all(|run| run.0 == 0));
    assert_eq!(std::collections::HashSet::from(runs.map(|run| run.1)).len(), options.len());
}

#[test]
fn the_manuals_picture_is_what_the_command_draws() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    assert_eq!(mentalis(&["emotion", COMPANION, "--plot", path.to_str().unwrap()]).0, 0);
    let [drawn, shown] = [&*path, "docs/companion.svg".as_ref()].map(std::fs::read_to_string);
    assert!(drawn.unwrap().lines().eq(shown.unwrap().lines()));
}

#[test]
fn names_stay_text_in_the_plot_and_the_series() {
    let (folder, path) = scenario(
        r#"source = "@Dig \n SG_Work \n => \n EXECUTE Dig"
        agent = [{ name = "=<b>,&", facts = ["SG_Work"] }]"#,
    );
    let [svg, csv] =
        ["o.svg", "o.csv"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    assert_eq!(mentalis(&["emotion", &path, "--plot", &svg, "--csv", &csv]).0, 0);
    let [svg, csv] = [svg, csv].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(svg.contains("=&lt;b&gt;,&amp;: mood") && !svg.contains("<b>"));
    assert!(csv.starts_with("tick,agent,quantity,value\n0,\"'=<b>,&\",mood(),0.5\n"), "{csv}");
    assert_eq!(csv.lines().count(), 1 + 4 * 12);
    assert!(csv.contains("\n2,\"'=<b>,&\",\"capability(=<b>,&, Dig)\",0.525\n"), "{csv}");
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let cases = [
        (&["plans/guard.toml"][..], "no agent has a personality"),
        (&["theories/soccer.personality"], "this command plays a scenario"),
        (&[COMPANION, "--agent", "bob"], "these do: mira"),
        (&[COMPANION, "--hold", "NaN"], "--hold: expected a value from 0 to 1"),
        (&[COMPANION, "--plot", "plot.png"], "must end in .svg"),
        (&[COMPANION, "--csv", "nowhere/series.csv"], "cannot write `nowhere/series.csv`"),
        (&[COMPANION, "--personality", "nowhere"], "cannot read `nowhere`"),
    ];
    for (arguments, wanted) in cases {
        let (code, _, errors) = mentalis(&[&["emotion"], arguments].concat());
        assert!(code == 1 && errors.contains(wanted), "{errors}");
    }
}

#[test]
fn sight_can_be_a_rule_and_roles_are_known_from_the_start() {
    let (folder, path) = scenario(
        r#"source = "PREDICATE Lit \n RULE Sees $W IF Near $W AND Lit \n @Dig \n SG_Work \n => \n EXECUTE Dig"
        answers.Lit = true
        actions.Dig.fails = true
        agent = [
            { name = "ann", facts = ["SG_Work"], role = "expert" },
            { name = "bob", facts = ["Near ann"] },
            { name = "cy" },
        ]"#,
    );
    let personality = "DESIRE gold \n ACTION Dig \n SERVES gold 1 \n ROLE novice \n ROLE expert \n SKILLS Dig 0.9";
    std::fs::write(folder.path().join("p.personality"), personality).unwrap();
    let mut trust = Vec::new();
    let watched = Scenario::load(path).unwrap().watch(|tick, psyche, _| {
        trust.extend((tick == 2).then(|| psyche.trust("ann")));
        ControlFlow::Continue(())
    });
    assert_eq!((watched, trust[0], trust[2]), (Ok(()), trust[1], 0.9));
    assert!((0.8..0.9).contains(&trust[1]), "{trust:?}");
}

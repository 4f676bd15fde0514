use mentalis::{Library, Scenario};

use crate::support::files;

#[test]
fn every_scenario_plays_as_it_expects() {
    let paths = [files("tests/scenarios", "toml"), files("plans", "toml")].concat();
    assert!(paths.len() > 30);
    for path in paths {
        let verdict = Scenario::load(&path).unwrap().test().unwrap().unwrap();
        assert_eq!(verdict.actual, verdict.expected, "{path:?}");
        assert_eq!(verdict.unlisted_faults, [], "{path:?}");
    }
}

#[test]
fn the_shipped_plans_have_no_warnings() {
    for path in files("plans", "plan") {
        let builder = Library::builder().file(&path).reader(mentalis::soccer::Team::reader());
        let library = builder.any_host_names().build().unwrap();
        assert!(library.warnings().is_empty(), "{}", library.warnings());
    }
}

#[test]
fn a_file_plays_the_same_however_it_was_saved() {
    let plan = std::fs::read_to_string("plans/guard.plan").unwrap();
    let scenario = std::fs::read_to_string("plans/guard.toml").unwrap();
    let lower_case = ["WHILE", "EXECUTE", "QUERY", "ASSERT", "ACHIEVE", "ON FAILURE"]
        .into_iter()
        .fold(plan.clone(), |text, keyword| text.replace(keyword, &keyword.to_lowercase()));
    let spaced =
        |gap: &str| plan.replace(" $", &format!("{gap}$")).replace('[', &format!("[{gap}"));
    let plans = [
        plan.replace('\n', "\r\n"),
        plan.replace('\n', "\r"),
        plan.replace('\n', " \t\n\n  "),
        plan.replace('~', "¬ "),
        plan.trim_end().to_owned(),
        format!("\u{feff}{plan}"),
        spaced("\t"),
        spaced("\u{a0}"),
        lower_case,
    ];
    let scenarios = [
        scenario.replace('\n', "\r\n"),
        format!("\u{feff}{scenario}"),
        scenario.replace(" start ", "  start\t"),
    ];
    let pairs = plans
        .iter()
        .map(|plan| (plan, &scenario))
        .chain(scenarios.iter().map(|scenario| (&plan, scenario)));
    for (plan, scenario) in pairs {
        let loaded = Scenario::load_with("x.toml", |path| {
            Some(if path.ends_with("x.toml") { scenario } else { plan }.clone())
        });
        assert!(loaded.unwrap().test().unwrap().unwrap().passed(), "{plan:?} {scenario:?}");
    }
}

use std::process::Command;

/// The exit code, standard output and standard error.
pub fn mentalis(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_mentalis"))
        .args(args)
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn check_fails_on_errors_and_not_on_warnings() {
    let (code, out, _) =
        mentalis(&["check", "plans/guard.plan", "tests/diagnostics/warnings.plan"]);
    assert!(code == 0 && out.contains("tests/diagnostics/warnings.plan:6:1"), "{out}");
    let (code, out, _) =
        mentalis(&["check", "--json", "tests/diagnostics/flow.plan", "nowhere.plan"]);
    let lines: Vec<serde_json::Value> =
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((code, &lines[0]["location"]["line"]), (1, &3.into()));
    assert!(
        lines.last().unwrap()["message"]
            .as_str()
            .unwrap()
            .starts_with("cannot read `nowhere.plan`")
    );
}

#[test]
fn run_prints_plain_lines_or_json() {
    let run = ["run", "plans/guard.plan", "--fact", "Escaped fox", "--ticks", "2"];
    assert_eq!(
        mentalis(&[&run[..], &["--plain"]].concat()),
        (0, "1 start Shout \"Stop, thief!\"\n".into(), String::new())
    );
    let json = mentalis(&[&run[..], &["--json"]].concat()).1;
    let kind = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["event"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let kinds: Vec<_> = json.lines().map(kind).collect();
    assert_eq!(
        kinds,
        [
            "fact_added",
            "plan_started",
            "action_started",
            "action_ended",
            "step_ended",
            "plan_ended"
        ]
    );
    let (code, out, errors) = mentalis(&["run", "tests/diagnostics/scenario.toml"]);
    assert!(code == 1 && out.is_empty() && errors.contains("unknown key `colour`"), "{errors}");
}

#[test]
fn test_shows_the_difference_and_needs_something_to_expect() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, rest: &str| {
        let path = folder.path().join(name);
        std::fs::write(
            &path,
            format!(
                "source = '''\n@Wave\nGo\n=>\nEXECUTE Wave'''\nticks = 1\nfacts = ['Go']\n{rest}"
            ),
        )
        .unwrap();
        path.to_str().unwrap().to_owned()
    };
    let files = [
        write("a b.toml", "expect = '1 start Wave'"),
        write("b.toml", "expect = '1 start Bow'"),
        write("c.toml", ""),
    ];
    let (code, out, _) = mentalis(&["test", &files[0], &files[1], &files[2]]);
    assert_eq!(code, 1);
    for part in [
        "missing    1 start Bow",
        "unexpected 1 start Wave",
        "it has no `expect`",
        "1 passed, 2 failed",
    ] {
        assert!(out.contains(part), "{out}");
    }
}

//! `mentalis observe`

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::command_line::mentalis;

const THIEF: &str = "plans/store/thief.plan";
const STORE: &str = "theories/store.scene";

fn answer(arguments: &[&str]) -> Value {
    let (code, out, errors) = mentalis(&[&["observe", "--json"], arguments].concat());
    assert_eq!((code, &*errors), (0, ""));
    serde_json::from_str(&out).unwrap()
}

fn listening(file: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mentalis"));
    command.args(["observe", "--json", file]).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit code, the answers and standard error.
fn stream(file: &str, input: &[u8]) -> (i32, Vec<Value>, String) {
    let mut child = listening(file);
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let answers = output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    (output.status.code().unwrap(), answers.collect(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn json_begins_with_the_best_goal_its_plan_and_the_next_action() {
    let (code, out, _) =
        mentalis(&["observe", THIEF, "--saw", "Walk cabinet", "--saw", "Open cabinet", "--json"]);
    let wanted = r#"{"explanations":[{"goal":"SG_Have ring","plan":"Empty the cabinet","next":["Steal ring"],"#;
    assert!(code == 0 && out.starts_with(wanted) && out.lines().count() == 1, "{out}");
}

#[test]
fn an_unexplained_action_is_named_and_observation_goes_on() {
    let found =
        answer(&[THIEF, "--saw", "Walk cabinet", "--saw", "Juggle", "--saw", "Open cabinet"]);
    assert_eq!(
        [&found["unexplained"], &found["explanations"][0]["run"]],
        [&json!(["Juggle"]), &json!(2)]
    );
}

#[test]
fn options_set_the_scene_role_attitude_and_knowledge() {
    let cases = [
        (&[][..], "Empty the cabinet"),
        (&["--attitude", "loose"], "Empty the cabinet"),
        (&["--attitude", "rebel"], "Browse"),
        (&["--attitude", "strict-rebel"], "Browse"),
        (&["--attitude", "rebel,defiant"], "Empty the cabinet"),
        (&["--scene", "guarded", "--attitude", "obedient"], "Browse"),
        (&["--fact", "~Distracted owner"], "Browse"),
        (&["--complete", "Distracted"], "Browse"),
    ];
    for (options, wanted) in cases {
        let found =
            answer(&[&[STORE, "--role", "thief", "--saw", "Walk cabinet"], options].concat());
        assert_eq!(found["explanations"][0]["plan"], wanted, "{options:?}");
    }
    let found = answer(&[THIEF, "--scene", STORE, "--scene", "guarded", "--saw", "Chat owner"]);
    assert_eq!([&found["scene"], &found["roles"][0]["role"]], ["guarded", "guard"]);
}

#[test]
fn the_cap_is_reported() {
    let arguments = ["observe", THIEF, "--saw", "Walk cabinet", "--cap", "1"];
    assert!(mentalis(&arguments).1.contains("the cap was reached"));
    assert_eq!(
        [&answer(&arguments[1..])["capped"], &answer(&arguments[1..4])["capped"]],
        [true, false]
    );
}

#[test]
fn a_stream_is_answered_before_it_ends() {
    let mut child = listening(THIEF);
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for (action, next) in [("Open cabinet", "Steal ring"), ("Steal ring", "Close cabinet")] {
        writeln!(input, "{action}").unwrap();
        let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["explanations"][0]["next"], json!([next]));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_stream_has_characters_facts_gaps_and_comments() {
    let input = "\u{feff}gent: Walk cabinet\r\n\r\n// enter the law\n+Present guard\rsam: Chat owner \n\
        gent: ...\ngent: Close cabinet // too late";
    let (code, answers, errors) = stream(STORE, input.as_bytes());
    let brief = |it: &Value| {
        json!([it["who"], it["scene"], it["explanations"][0]["goal"], it["seen"][0]["sighting"]])
    };
    let wanted = [
        json!(["gent", "quiet", "SG_Have ring", "explained"]),
        json!(["sam", "guarded", "SG_KeepOrder", "explained"]),
        json!(["gent", "guarded", "SG_Have ring", "explained"]),
    ];
    assert_eq!((code, &*errors), (0, ""));
    assert_eq!(Vec::from_iter(answers.iter().map(brief)), wanted);
}

#[test]
fn a_line_that_cannot_be_read_is_located_and_the_rest_are_answered() {
    let (code, answers, errors) = stream(THIEF, b"Walk (\nWalk caf\xe9\nOpen cabinet\n");
    assert_eq!((code, answers.len()), (1, 1));
    assert!(
        errors.contains("line 1: ") && errors.contains("line 2: this is not UTF-8"),
        "{errors}"
    );
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let cases = [
        (&["nowhere.plan"][..], "cannot read `nowhere.plan`"),
        (&[THIEF, "--role", "thief"], "add --scene FILE.scene"),
        (&[STORE, "--role", "cook"], "choose from guard, owner, thief"),
        (&[STORE, "--scene", "night"], "choose from guarded, quiet"),
        (&[THIEF, "--fact", "In $X"], "--fact: "),
        (&[THIEF, "--saw", "Walk ("], "--saw: "),
    ];
    for (arguments, wanted) in cases {
        let (code, _, errors) = mentalis(&[&["observe", "--saw", "LookRound"], arguments].concat());
        assert!(code == 1 && errors.contains(wanted), "{errors}");
    }
}

#[test]
fn check_reads_scene_files() {
    assert_eq!(mentalis(&["check", STORE]).1, "no errors or warnings\n");
    let (code, out, _) = mentalis(&["check", "tests/diagnostics/meaning.scene"]);
    assert!(code == 1 && out.contains("there is no scene `gaurded`"), "{out}");
}

#[test]
fn a_name_that_is_nearly_the_plans_gets_one_warning() {
    let slips = [
        "--saw",
        "walk door",
        "--saw",
        "walk gate",
        "--saw",
        "Open",
        "--fact",
        "~Distractedd owner",
    ];
    let complete = ["--complete", "nearby", "--complete", "In"];
    let (code, _, errors) = mentalis(&[&["observe", THIEF][..], &slips, &complete].concat());
    let meant: Vec<_> = errors.lines().filter_map(|line| line.split('`').nth(3)).collect();
    assert_eq!((code, meant), (0, vec!["Distracted $A", "Nearby", "Walk $A", "Open $A"]));
}

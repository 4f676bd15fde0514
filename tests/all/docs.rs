//! Runs the examples in the manual. Its Rust examples run as doc tests.

use mentalis::Scenario;

use crate::command_line::mentalis;
use crate::support::{files, try_library};

/// Each fenced block of the manual, with its language.
pub fn blocks() -> Vec<(String, String)> {
    let pages = files("docs", "md").into_iter().chain(["README.md".into()]);
    let in_page = |path| {
        let page = std::fs::read_to_string(path).unwrap();
        let fenced =
            page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        fenced.map(|(language, text)| (language.to_owned(), text.to_owned())).collect::<Vec<_>>()
    };
    pages.flat_map(in_page).collect()
}

/// A scenario with no plans of its own plays the plan block above it.
#[test]
fn plans_are_clean_and_scenarios_pass() {
    let (mut plans, mut played) = (String::new(), 0);
    for (language, text) in blocks() {
        // The soccer tests play such plans.
        if language == "plan" && !text.contains("soccer.plan") {
            let library = try_library(&text).unwrap();
            assert!(library.warnings().is_empty(), "{}", library.warnings());
            plans = text;
        } else if language == "toml" && text.contains("expect") {
            let scenario = if text.contains("plans = ") {
                text
            } else {
                format!("plans = ['above.plan']\n{text}")
            };
            let loaded = Scenario::load_with("page.toml", |path| {
                let is_shipped = path.starts_with("theories");
                let text = if path.ends_with("page.toml") { &scenario } else { &plans };
                (!is_shipped).then(|| text.clone())
            });
            let verdict = loaded.unwrap().test().unwrap().unwrap();
            assert_eq!(
                (&verdict.actual, verdict.unlisted_faults),
                (&verdict.expected, vec![]),
                "{scenario}"
            );
            played += 1;
        }
    }
    assert!(played > 10);
}

/// After `$ mentalis …` comes the start of what it prints. `…` cuts a last line short.
#[test]
fn commands_print_what_is_shown() {
    let sessions: Vec<_> =
        blocks().into_iter().filter(|(language, _)| language == "console").collect();
    assert!(!sessions.is_empty());
    for command in sessions.iter().flat_map(|(_, text)| text.split("$ mentalis ").skip(1)) {
        let (line, shown) = command.split_once('\n').unwrap();
        let pieces = line.split('"').enumerate();
        let args: Vec<_> =
            pieces
                .flat_map(|(at, piece)| {
                    if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
                })
                .collect();
        let (_, out, _) = mentalis(&args);
        assert!(
            out.starts_with(shown.strip_suffix("…\n").unwrap_or(shown)),
            "mentalis {line}\n{out}"
        );
    }
}

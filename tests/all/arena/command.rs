use serde_json::Value;

use crate::command_line::mentalis;

#[test]
fn with_no_command_and_no_terminal_there_is_a_tournament() {
    let (code, out, _) = mentalis(&[]);
    assert_eq!(code, 0);
    for part in ["simulated players", "reactive", "observer", "±", "stopped at 3600 ticks"] {
        assert!(out.contains(part), "{part}\n{out}");
    }
}

#[test]
fn the_table_is_the_mean_of_the_json_lines() {
    let (_, out, _) = mentalis(&["arena", "--npc", "Reactive", "--seeds", "5..13", "--json"]);
    let games: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let column = |key| games.iter().map(|game| game[key].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(column("seed"), Vec::from_iter(5..13));
    let lives: Vec<_> = column("lives_lost").into_iter().map(|lost| lost as f64).collect();
    let mean = lives.iter().sum::<f64>() / 8.0;
    let variance = lives.iter().map(|lost| (lost - mean).powi(2)).sum::<f64>() / 7.0;
    // Student's t for seven degrees of freedom.
    let estimate = format!("{mean:.2} ± {:.2}", 2.3646 * (variance / 8.0).sqrt());
    let (_, table, _) = mentalis(&["arena", "--npc", "reactive", "--seeds", "5..13"]);
    let all = table.lines().find(|line| line.starts_with("all games")).unwrap();
    assert!(all.ends_with(&estimate), "{estimate}\n{table}");
}

#[test]
fn a_wrong_request_names_its_cause() {
    let wrong: [(&[_], _); 5] = [
        (&["--npc", "clever"], "name one of reactive"),
        (&["--map", "nowhere.map"], "nowhere.map"),
        (&["--npc", "plans/guard.plan"], "the host has no action"),
        (&["--seeds", "3..3"], "holds no seed"),
        (&["--watch"], "needs a terminal"),
    ];
    for (args, cause) in wrong {
        let (code, out, err) = mentalis(&[&["arena"], args].concat());
        assert!(code != 0 && out.is_empty() && err.contains(cause), "{args:?}\n{err}");
    }
}

fn report(rows: &str) -> (i32, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, rows).unwrap();
    mentalis(&["arena", "--report", file.path().to_str().unwrap()])
}

const HEADER: &str = "participant,order,npc,map,measure,value\n";

/// The numbers are constructed to have the means and deviations of the paper's table 1.
#[test]
fn the_report_gives_the_papers_p_values() {
    let lives = [
        ("reactive", [4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 6, 6, 7, 8, 8]),
        ("memory", [4, 5, 5, 5, 5, 5, 6, 6, 7, 7, 7, 7, 7, 8, 10]),
        ("tom", [2, 5, 5, 6, 6, 7, 8, 8, 8, 8, 9, 9, 9, 12, 13]),
    ];
    let mut rows = format!("{HEADER}p0,1,tom,court,lives_lost,19\n");
    for (npc, lives) in lives {
        rows.extend(
            (0..).zip(lives).map(|(at, n)| format!("p{at},1,{npc},court,lives_lost,{n}\n")),
        );
    }
    let (_, out, _) = report(&rows);
    let found = out.lines().filter(|line| line.starts_with("lives_lost"));
    let found: Vec<_> = found.flat_map(|line| line.split_whitespace().skip(1)).collect();
    assert_eq!(
        found.join(" "),
        "5.60 (1.30) n=15 6.27 (1.53) n=15 7.67 (2.74) n=15 0.2094 0.0135* 0.0955"
    );
    let from_a_spreadsheet =
        format!("\u{feff}{},,,,,\n", rows.to_uppercase()).replace('\n', "\r\n");
    assert_eq!(report(&from_a_spreadsheet).1, out);
}

#[test]
fn a_damaged_study_file_is_refused_by_line() {
    for (rows, cause) in [
        ("a,b\n".into(), "line 1: a study's file starts with"),
        (format!("{HEADER}p,1,tom,court,fun,8"), "line 2: `8` is not a whole number from 1 to 7"),
        (format!("{HEADER}p,1,tom,court,joy,3"), "line 2: `joy` is not one of"),
    ] {
        let (code, _, err) = report(&rows);
        assert!(code == 1 && err.contains(cause), "{err}");
    }
}

use mentalis::{Agent, Error, Exceeded, Fact, Library, Value};

use crate::support::{Recorder, agent, library, limited, try_library};

fn refusal(source: &str) -> String {
    let errors = try_library(source).unwrap_err();
    assert!(errors.to_string().len() < 200_000);
    errors.iter().next().unwrap().message
}

fn step(text: &str) -> String {
    format!("@Plan\nGo\n=>\n{text}")
}

/// The plan and limit of the first fault, on a stack as small as a game's worker thread may have.
fn first_fault(library: &Library, facts: &[&str]) -> (String, Option<Exceeded>) {
    let mut agent = agent(library, facts);
    let run =
        move || (0..200).find_map(|_| Recorder::after_tick(&mut agent).faults.into_iter().next());
    let fault = std::thread::Builder::new()
        .stack_size(if cfg!(debug_assertions) { 768 << 10 } else { 192 << 10 })
        .spawn(run)
        .unwrap()
        .join()
        .unwrap()
        .expect("a fault");
    (fault.plan, fault.limit)
}

fn in_plan(name: &str, limit: Exceeded) -> (String, Option<Exceeded>) {
    (name.to_owned(), Some(limit))
}

#[test]
fn deep_nesting_is_refused_in_every_construct() {
    for (open, close) in [
        ("a(", ")"),
        ("(", ")"),
        ("~(", ")"),
        ("count(A (", "))"),
        ("LOWEST 1 WHERE ", ""),
        ("a (a(", "))"),
    ] {
        let nested = format!("{}x{}", open.repeat(100_000), close.repeat(100_000));
        assert_eq!(
            refusal(&step(&format!("QUERY {nested}"))),
            "this is nested more than 32 deep",
            "{open}"
        );
    }
    let term = |depth| format!("Deep {}x{}", "a(".repeat(depth), ")".repeat(depth));
    let mut agent = Agent::new(&library(&step(&format!("ASSERT {}", term(32)))));
    assert_eq!(agent.believe(term(32)), Ok(()));
    assert!(agent.believe(term(33)).is_err());
    let built = (0..100).fold(Value::from("x"), |inner, _| Value::term("a", [inner]));
    assert_eq!(agent.believe(Fact::new("Deep", [built])), Err(Exceeded::Nesting.into()));
}

#[test]
fn sizes_in_source_are_limited() {
    let numbered = |count, form: &dyn Fn(usize) -> String| (0..count).map(form).collect::<String>();
    assert!(
        refusal(&step(&format!("ASSERT Wide{}", " a".repeat(33)))).contains("at most 32 arguments")
    );
    assert!(
        refusal(&step(&format!("ASSERT Said \"{}\"", "a".repeat(65_537))))
            .contains("at most 65536 bytes")
    );
    assert!(
        refusal(&step(&format!("ASSERT Wide t({}a)", "a, ".repeat(4096))))
            .contains("at most 4096 parts")
    );
    assert!(
        refusal(&step(&numbered(1025, &|n| format!("SET $V{n} = 1\n"))))
            .contains("at most 1024 variables")
    );
    assert!(
        refusal(&numbered(65, &|n| format!("ACTION A{n} NEEDS r{n}\n")))
            .contains("at most 64 resources")
    );
    assert!(
        refusal(&format!("RULE Wide IF Go{}", numbered(1025, &|n| format!(" AND A $V{n}"))))
            .contains("at most 1024 variables")
    );
    assert!(refusal(&" ".repeat((16 << 20) + 1)).contains("larger than 16 MiB"));
    let endless =
        Library::builder().file("a").reader(|_| Ok(b"INCLUDE \"deeper/a\"".to_vec())).build();
    assert!(endless.unwrap_err().to_string().contains("nested at most 32 deep"));
}

#[test]
fn long_flat_input_is_fine() {
    let sum = format!("EXECUTE Show (0{})", " + 1".repeat(20_000));
    let choices = format!(
        "QUERY A 0{} OR Go\n",
        (1..5_000).map(|n| format!(" OR A {n}")).collect::<String>()
    );
    let source = step(&format!("{}{choices}{sum}", "QUERY ~Stop\n".repeat(20_000)));
    let mut agent = agent(&library(&source), &["Go"]);
    assert_eq!(
        (0..30).flat_map(|_| Recorder::after_tick(&mut agent).log).collect::<Vec<_>>(),
        ["Show 20000"]
    );
    assert_eq!(
        try_library(&step(&"EXECUTE Go [nowhere]\n".repeat(5_000)))
            .unwrap_err()
            .count(mentalis::Severity::Error),
        5_000
    );
}

#[test]
fn endless_recursion_names_its_plan() {
    let forever = library("@Again\nSG_Loop\n=>\nACHIEVE SG_Loop");
    assert_eq!(first_fault(&forever, &["SG_Loop"]), in_plan("Again", Exceeded::Stack(10_000)));
    let forking = library("@Fork\nSG_Fork\n=>\nACHIEVE ALL SG_Fork");
    assert_eq!(first_fault(&forking, &["SG_Fork"]), in_plan("Fork", Exceeded::ParallelDepth));
}

#[test]
fn a_loop_that_keeps_adding_names_its_plan() {
    let adding = |what| {
        format!(
            "@Flood\nGo\n=>\nSET $N = 0\n[more] ASSERT {what} $N\nSET $N = $N + 1 [more]\n@Hold\nSG_Hold $N\n=>\nWAIT Never\n@React\nPing $N\n=>\nWAIT Never"
        )
    };
    let small = |what| {
        limited(&adding(what), |limits| {
            (limits.intentions, limits.events, limits.facts) = (100, 300, 2000)
        })
    };
    assert_eq!(first_fault(&small("SG_Hold"), &["Go"]), in_plan("Flood", Exceeded::Goals(100)));
    assert_eq!(first_fault(&small("Stone"), &["Go"]), in_plan("Flood", Exceeded::Facts(2000)));
    assert_eq!(first_fault(&small("Ping"), &["Go"]), in_plan("React", Exceeded::Intentions(100)));
    let mut flooded = Agent::new(&small("Ping"));
    assert_eq!(
        (0..).find_map(|n| flooded.believe(format!("Ping {n}")).err()),
        Some(Error::Limit(Exceeded::Events(300)))
    );
}

#[test]
fn events_past_the_limit_on_intentions_wait_and_are_not_lost() {
    let mut agent = Agent::new(&limited("@React\nPing $N\n=>\nEXECUTE NowPong $N", |limits| {
        limits.intentions = 3
    }));
    (0..10).for_each(|n| agent.believe(format!("Ping {n}")).unwrap());
    assert_eq!(
        Recorder::after_tick(&mut agent).log,
        (0..10).map(|n| format!("NowPong {n}")).collect::<Vec<_>>()
    );
}

#[test]
fn plans_that_start_each_other_end_their_tick() {
    let echo = library("@Echo\nPing\n=>\nASSERT ~Ping\nASSERT Ping");
    assert_eq!(first_fault(&echo, &["Ping"]), in_plan("Echo", Exceeded::Steps(100_000)));
    let restarting = library(
        "@Echo\nPing\nON REPEAT RESTART\nON DROP [again]\n=>\nQUERY Go [again, again]\n[again] ASSERT ~Ping\nASSERT Ping",
    );
    assert_eq!(first_fault(&restarting, &["Ping"]), in_plan("Echo", Exceeded::Steps(100_000)));
}

#[test]
fn searches_are_limited() {
    let search = |source: &str| {
        first_fault(&limited(source, |limits| limits.search = 50_000), &["A 1", "A 2", "Go"]).1
    };
    assert_eq!(
        search(&step(&format!("QUERY {}Never", "A $_ AND ".repeat(40)))),
        Some(Exceeded::Search(50_000))
    );
    assert_eq!(
        search(&format!("RULE N $X IF $X = 0 OR N $Y AND $X = $Y + 1\n{}", step("QUERY N $X"))),
        Some(Exceeded::Search(50_000))
    );
    assert_eq!(
        search(&step(&format!("QUERY {}Never", "A $_ AND ".repeat(300)))),
        Some(Exceeded::ConditionDepth)
    );
    let chain: String =
        (0..300).map(|n| format!("RULE R{n} $X IF count(R{} $_) >= 0 AND A $X\n", n + 1)).collect();
    assert_eq!(search(&format!("{chain}{}", step("QUERY R0 $X"))), Some(Exceeded::ConditionDepth));
}

#[test]
fn values_cannot_grow_without_end() {
    let growing = |by: &str| {
        first_fault(
            &library(&step(&format!("SET $X = seed\n[more] SET $X = {by} [more]"))),
            &["Go"],
        )
        .1
    };
    assert_eq!(growing("wrap($X)"), Some(Exceeded::Nesting));
    assert_eq!(growing("pair($X, $X)"), Some(Exceeded::TermParts));
    assert_eq!(growing("text($X, $X)"), Some(Exceeded::Text));
    let (mut hoarder, page) = (Agent::new(&library("")), "a".repeat(65_000));
    let refused = (0..5000).find_map(|n| {
        hoarder.believe(Fact::new("Page", [Value::text(format!("{n}{page}"))])).err()
    });
    assert_eq!(refused, Some(Exceeded::Heap.into()));
    hoarder.forget("Page $_").unwrap();
    assert_eq!(hoarder.believe(Fact::new("Page", [Value::text(page)])), Ok(()));
}

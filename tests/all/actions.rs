use mentalis::{Action, ActionEnd, Agent, EventKind, Host, Library, Outcome, Status, Value};

use crate::support::{Recorder, agent, library};

const ERRAND: &str = "
@Errand
SG_Go $Place
WHILE Awake
ON DROP [note]
=>
EXECUTE Walk $Place [there, lost]
[there] EXECUTE Knock
[lost] EXECUTE Curse [fail]
[note] ASSERT Dropped
";

#[test]
fn an_outcome_is_taken_once() {
    let mut agent = agent(&library(ERRAND), &["Awake", "SG_Go inn"]);
    let walk = Recorder::after_tick(&mut agent).running[0];
    assert!(agent.is_idle());
    assert!(agent.finish(walk, Outcome::Failure));
    assert!(!agent.finish(walk, Outcome::Success));
    assert_eq!(Recorder::after_tick(&mut agent).log, ["Curse"]);
    assert!(!agent.finish(walk, Outcome::Success));
}

#[test]
fn a_late_report_does_not_finish_the_same_action_started_again() {
    let mut agent = agent(&library(ERRAND), &["Awake", "SG_Go inn"]);
    let first = Recorder::after_tick(&mut agent).running[0];
    agent.forget("Awake").unwrap();
    assert_eq!(Recorder::after_tick(&mut agent).log, ["cancel Walk inn"]);
    agent.believe("Awake").unwrap();
    assert_ne!(Recorder::after_tick(&mut agent).running, [first]);
    assert!(!agent.finish(first, Outcome::Success));
    assert!(Recorder::after_tick(&mut agent).log.is_empty());
}

#[test]
fn retiring_cancels_what_runs_and_not_what_has_finished() {
    let mut agent = agent(&library(ERRAND), &["Awake", "SG_Go inn", "SG_Go mill", "SG_Go well"]);
    let running = Recorder::after_tick(&mut agent).running;
    agent.finish(running[1], Outcome::Success);
    agent.set_tracing(true);
    let mut host = Recorder::default();
    agent.retire(&mut host);
    assert_eq!(host.log, ["cancel Walk inn", "cancel Walk well"]);
    assert!(host.events.iter().any(
        |event| matches!(&event.kind, EventKind::FactAdded { fact } if fact.name() == "Dropped")
    ));
}

#[test]
fn arguments_can_be_read_in_each_form() {
    struct Reader(Library, bool);
    impl Host for Reader {
        fn start(&mut self, action: Action<'_>) -> Status {
            assert_eq!((action.name(), action.index()), ("Say", 1));
            assert_eq!(
                (action.str(0), action.str(1), action.number(2)),
                (Some("ann"), Some("a \"b\""), Some(2.5))
            );
            assert_eq!(action.arg(3), Some(Value::term("at", ["ann".into()])));
            assert_eq!((action.arg(4), action.number(0), action.symbol(0)), (None, None, None));
            // Resolved only now, after the agent has met the word by itself.
            let ann = self.0.symbol("ann").unwrap();
            assert_eq!(action.symbol(0), Some(ann));
            self.1 = true;
            Status::Running
        }

        fn cancel(&mut self, _: Action<'_>) {}
    }
    let source = "@Say\nMet $Who\n=>\nEXECUTE Say $Who \"a \"\"b\"\"\" 2.5 at($Who)";
    let mut host = Reader(Library::compile("say.plan", source, &["Walk", "Say/4"]).unwrap(), false);
    agent(&host.0, &["Met ann"]).tick(&mut host);
    assert!(host.1);
}

#[test]
fn the_trace_shows_each_end_and_survives_json() {
    let mut agent = Agent::new(&library(ERRAND));
    agent.set_tracing(true);
    let mut host = Recorder::default();
    agent.perceive(["Awake", "SG_Go at(\"the inn\", 2)"]).unwrap();
    agent.tick(&mut host);
    agent.finish(host.running[0], Outcome::Success);
    agent.tick(&mut host);
    agent.perceive(["Awake"]).unwrap();
    agent.tick(&mut host);
    let end = |event: &mentalis::Event| {
        if let EventKind::ActionEnded { end, .. } = event.kind {
            Some((event.tick, end))
        } else {
            None
        }
    };
    assert_eq!(
        host.events.iter().filter_map(end).collect::<Vec<_>>(),
        [(2, ActionEnd::Succeeded), (3, ActionEnd::Cancelled)]
    );
    let json = serde_json::to_string(&host.events).unwrap();
    assert_eq!(serde_json::from_str::<Vec<mentalis::Event>>(&json).unwrap(), host.events);
}

#[test]
fn an_agent_goes_on_where_it_was_on_another_thread() {
    let mut agent = agent(&library(ERRAND), &["Awake", "SG_Go inn"]);
    let walk = Recorder::after_tick(&mut agent).running[0];
    assert_eq!(agent.intentions()[0].stack[0].step.as_ref().unwrap().to_string(), "test.plan:7:1");
    agent.finish(walk, Outcome::Success);
    assert_eq!(
        std::thread::spawn(move || Recorder::after_tick(&mut agent).log).join().unwrap(),
        ["Knock"]
    );
}

#[test]
fn time_goes_by_the_hosts_clock() {
    let mut agent = agent(&library("@Nap\nGo\n=>\nSLEEP 1.5\nEXECUTE Wake (now())"), &["Go"]);
    let mut at = |time| {
        agent.set_time(time).unwrap();
        (Recorder::after_tick(&mut agent).log, agent.next_deadline())
    };
    assert_eq!(at(10.0), (vec![], Some(11.5)));
    assert_eq!(at(11.4), (vec![], Some(11.5)));
    assert_eq!(at(11.5), (vec!["Wake 11.5".to_owned()], None));
    assert!(agent.set_time(f64::NAN).is_err());
}

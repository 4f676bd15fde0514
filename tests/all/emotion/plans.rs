//! A psyche attached to an agent.

use mentalis::emotion::Quantity::*;
use mentalis::emotion::{HOST_NAMES, Note, Psyche};
use mentalis::{Action, Agent, Call, Choice, Host, Library, Outcome, Status, Value, World};

use super::{assert_near, psyche};
use crate::support::{Recorder, agent, library};

fn tick(agent: &mut Agent, psyche: &mut Psyche) -> Recorder {
    let mut game = Recorder::default();
    agent.tick(&mut psyche.attach(&mut game));
    game
}

fn first_action(plans: &str, psyche: &mut Psyche) -> Vec<String> {
    tick(&mut agent(&library(plans), &["Mate bob", "Mate 7", "SG_Work"]), psyche).log
}

const LIFT: &str =
    "@Together \n SG_Work \n Mate $Who \n => \n EXECUTE Lift crate $Who [done, done] \n";

#[test]
fn an_outcome_teaches_about_both_partners_and_the_next_choice_shows_it() {
    let mut psyche = psyche("");
    let mut agent = agent(&library(LIFT), &["Mate bob", "Mate 7", "SG_Work"]);
    let game = tick(&mut agent, &mut psyche);
    assert_eq!(game.log, ["Lift crate bob"]);
    assert_near(psyche.get(Hope).unwrap(), 0.5 * 0.8 * 0.75);

    assert_eq!(psyche.conclude(game.running[0], -0.5), Ok(Outcome::Failure));
    assert!(psyche.get(Capability("ann", "Lift")).unwrap() < 0.5);
    assert!(psyche.get(Capability("bob", "Dig")).unwrap() < 0.5);
    assert_eq!(psyche.get(Hope), Ok(0.0));
    let learnt = format!("{psyche:?}");
    psyche.conclude(game.running[0], -1.0).unwrap();
    assert_eq!(format!("{psyche:?}"), learnt);

    agent.finish(game.running[0], Outcome::Failure);
    let game = tick(&mut agent, &mut psyche);
    assert_eq!(game.log, ["Lift crate 7"]);
    assert_eq!(psyche.conclude(game.running[0], 0.1), Ok(Outcome::Success));
    assert!(psyche.trust("7") > 0.5);
}

#[test]
fn a_cancelled_action_teaches_nothing_and_an_instant_one_teaches_at_once() {
    let mut psyche = psyche("ACTION NowWave");
    let plans = "@Work \n SG_Work \n => \n EXECUTE NowWave \n EXECUTE Dig";
    let mut agent = agent(&library(plans), &["SG_Work"]);
    let digging = tick(&mut agent, &mut psyche).running[0];
    assert!(psyche.get(Capability("ann", "NowWave")).unwrap() > 0.5);
    agent.forget("SG_Work").unwrap();
    assert_eq!(tick(&mut agent, &mut psyche).log, ["cancel Dig"]);
    psyche.conclude(digging, 1.0).unwrap();
    assert_eq!((psyche.get(Capability("ann", "Dig")), psyche.get(Hope)), (Ok(0.5), Ok(0.0)));
}

#[test]
fn priority_comes_first_then_value_then_the_plans_that_are_not_weighed() {
    let plan = |action: &str, clauses: &str| {
        format!("@To {action} \n SG_Work \n {clauses} \n => \n EXECUTE {action} \n")
    };
    let cases = [
        ([("Nap", ""), ("Dig", "")], Some("Dig")),
        ([("Nap", "PRIORITY 1"), ("Dig", "")], Some("Nap")),
        ([("Nap", ""), ("Dig", "UTILITY = 0.1")], Some("Nap")),
        ([("Nap", "PRIORITY 1 \n UTILITY = 0"), ("Dig", "")], Some("Dig")),
        ([("Nap", "UTILITY = 80"), ("Dig", "UTILITY = 8")], Some("Nap")),
        ([("Whistle", ""), ("Nap", "")], Some("Nap")),
        ([("Whistle", "PRIORITY 1"), ("Dig", "")], Some("Whistle")),
        ([("Whistle", ""), ("Dig", "UTILITY = -1")], Some("Whistle")),
        ([("Nap", "UTILITY = 0"), ("Dig", "UTILITY = 0")], None),
    ];
    for (plans, wanted) in cases {
        let plans = plans.map(|(action, clauses)| plan(action, clauses)).concat();
        assert_eq!(
            first_action(&plans, &mut psyche("")).first().map(String::as_str),
            wanted,
            "{plans}"
        );
    }
}

#[test]
fn a_plan_stands_for_its_name_or_its_first_known_action() {
    let plans = "@Lift \n SG_Work \n Mate $Mate \n => \n ACHIEVE SG_Heave $Mate
                 @Heave \n SG_Heave $Who \n => \n EXECUTE Heave $Who
                 @Warm up \n SG_Work \n => \n EXECUTE Stretch \n EXECUTE Nap \n EXECUTE Dig
                 @Find help \n SG_Work \n => \n QUERY Mate $Who \n EXECUTE Lift rock $Who
                 @Ask cy \n SG_Work \n => \n EXECUTE Lift rock cy
                 @Idle \n SG_Work \n => \n EXECUTE Whistle";
    let mut psyche = psyche("");
    psyche.set(Emotion("7"), 1.0).unwrap();
    psyche.set_tracing(true);
    assert_eq!(first_action(plans, &mut psyche), ["Heave 7"]);
    let [Note::Decision(decision)] = &psyche.take_notes()[..] else { panic!("no decision") };
    let options: Vec<_> = decision.options.iter().map(ToString::to_string).collect();
    assert_eq!(options, ["Lift bob", "Lift 7", "Nap", "Lift", "Lift cy"]);
    assert_eq!(decision.options[2].plan.as_deref(), Some("Warm up"));
    assert_eq!(decision.fallbacks, ["Idle"]);
    assert!(psyche.readings().all(|(quantity, _)| quantity != Trust("bob")));
}

#[test]
fn plans_read_every_value_and_wake_when_one_changes() {
    let vocabulary = std::fs::read_to_string("plans/emotion/vocabulary.plan").unwrap();
    let mut psyche = psyche("");
    psyche.witness("bob", "Dig", -1.0).unwrap();
    psyche.anticipate("strike", 0.5).unwrap();
    let feelings = [mentalis::emotion::Feeling::Anger].map(|feeling| Feeling(feeling, Some("bob")));
    let asked: Vec<_> = psyche.readings().map(|(quantity, _)| quantity).chain(feelings).collect();
    let steps: String =
        asked.iter().map(|quantity| format!("EXECUTE Now ({quantity})\n")).collect();
    let wanted: Vec<_> =
        asked.iter().map(|&one| format!("Now {}", psyche.get(one).unwrap())).collect();
    let plans =
        format!("{vocabulary} @Tell \n Go \n => \n {steps} WAIT trust(cy) < 0.5 \n EXECUTE Leave");
    let library =
        Library::compile("all.plan", &plans, &[&["Now", "Leave"], &HOST_NAMES[..]].concat());
    let mut agent = agent(&library.unwrap(), &["Go"]);
    assert_eq!(tick(&mut agent, &mut psyche).log, wanted);
    psyche.witness("cy", "Dig", -1.0).unwrap();
    assert_eq!(tick(&mut agent, &mut psyche).log, ["Leave"]);

    let functions = HOST_NAMES.iter().filter(|name| name.starts_with(char::is_lowercase));
    assert_eq!(functions.count(), vocabulary.matches("FUNCTION").count());
}

#[test]
fn plans_report_appraisals_and_see_their_effect_in_the_same_tick() {
    let plans = "FUNCTION trust $Who \n RULE Doubts $Who IF Mate $Who AND trust($Who) < 0.9
        @Report \n Go \n =>
        EXECUTE AssignRole bob idler
        QUERY ~Doubts bob
        EXECUTE Appraise bob Nap -0.5
        QUERY Doubts bob
        EXECUTE Anticipate strike 0.9
        EXECUTE RuleOut strike
        EXECUTE AppraiseEvent cave_in
        EXECUTE AppraiseEventBy strike bob
        EXECUTE Report";
    let (mut by_plan, mut by_hand) = (psyche(""), psyche(""));
    assert_eq!(
        tick(&mut agent(&library(plans), &["Mate bob", "Go"]), &mut by_plan).log,
        ["Report"]
    );
    by_hand.assign_role("bob", "idler").unwrap();
    by_hand.witness("bob", "Nap", -0.5).unwrap();
    by_hand.anticipate("strike", 0.9).unwrap();
    by_hand.rule_out("strike").unwrap();
    by_hand.appraise_event("cave_in", None).unwrap();
    by_hand.appraise_event("strike", Some("bob")).unwrap();
    assert!(by_plan.readings().eq(by_hand.readings()));
}

#[test]
fn a_bad_call_fails_its_step_and_says_why() {
    let cases = [
        ("Appraise bob Fly 1", "the personality has no action `Fly`"),
        ("Appraise bob Dig 5", "an outcome is from -1 to 1, and this is 5"),
        (
            "Appraise bob Dig well",
            "write `Appraise $Who $Action $Outcome`, with a number such as `-1`",
        ),
        ("Anticipate strike", "write `Anticipate $Event $Chance`"),
        ("Say (desire(fame))", "the personality has no desire `fame`"),
    ];
    for (call, wanted) in cases {
        let plans = format!(
            "FUNCTION desire $D \n @Try \n Go \n => \n EXECUTE {call} [done, no] \n [no] EXECUTE Sigh"
        );
        let mut psyche = psyche("");
        psyche.set_tracing(true);
        assert_eq!(tick(&mut agent(&library(&plans), &["Go"]), &mut psyche).log, ["Sigh"]);
        assert!(
            matches!(&psyche.take_notes()[..], [Note::Refusal { reason, .. }] if reason == wanted)
        );
    }
}

#[test]
fn the_game_keeps_its_own_choices_and_answers() {
    struct Game(Vec<String>);
    impl Host for Game {
        fn start(&mut self, action: Action<'_>) -> Status {
            self.0.push(action.to_string());
            Status::Running
        }
        fn cancel(&mut self, _: Action<'_>) {}
        fn predicate(&mut self, _: Call<'_>) -> Option<bool> {
            Some(true)
        }
        fn function(&mut self, call: Call<'_>) -> Option<Value> {
            Some(call.name().into())
        }
        fn chooses(&mut self, name: &str) -> bool {
            name == "SG_Chat"
        }
        fn choose(&mut self, choice: Choice<'_>) -> Option<usize> {
            Some(choice.instances().len() - 1)
        }
    }
    let plans = "PREDICATE Awake \n FUNCTION trust $A $B
                 @Chat \n SG_Chat \n Awake \n Mate $Who \n => \n EXECUTE Say $Who (trust(1, 2))";
    let (mut agent, mut game) =
        (agent(&library(plans), &["Mate a", "Mate b", "SG_Chat"]), Game(Vec::new()));
    agent.tick(&mut psyche("").attach(&mut game));
    assert_eq!(game.0, ["Say b trust"]);
}

#[test]
fn a_world_wakes_an_agent_whose_feelings_have_changed() {
    let plans = "FUNCTION mood \n @Sulk \n SG_Cope \n mood() < 0.5 \n => \n EXECUTE Sulk";
    let mut world = World::new();
    let ann = world.spawn("ann", &library(plans), (psyche(""), Recorder::default())).unwrap();
    world.agent_mut(ann).unwrap().believe("SG_Cope").unwrap();
    for frame in 0..4 {
        let (psyche, game) = world.body_mut(ann).unwrap();
        assert_eq!(game.log.len(), 0);
        if frame == 3 {
            psyche.appraise_event("cave_in", None).unwrap();
        }
        world.tick_with(|turn| turn.agent.tick(&mut turn.body.0.attach(&mut turn.body.1)));
    }
    assert_eq!(world.body(ann).unwrap().1.log, ["Sulk"]);
}

#[test]
fn a_game_that_never_concludes_does_not_fill_the_psyche() {
    let (mut psyche, plans) = (psyche(""), "@Dig \n SG_Work \n => \n EXECUTE Dig");
    let mut agent = agent(&library(plans), &["SG_Work"]);
    let mut size_after = |ticks| {
        for _ in 0..ticks {
            let action = tick(&mut agent, &mut psyche).running[0];
            agent.finish(action, Outcome::Success);
        }
        format!("{psyche:?}").matches("Undertaking {").count()
    };
    assert_eq!([size_after(1100), size_after(100)], [1024, 1024]);
}

#[test]
fn a_late_role_sets_only_what_has_not_been_learnt() {
    let mut psyche = psyche("");
    psyche.witness("self", "Dig", -1.0).unwrap();
    psyche.set(Desire("gold"), 0.3).unwrap();
    let learnt = [Capability("ann", "Dig"), Trust("ann"), Desire("gold")];
    let before = learnt.map(|quantity| psyche.get(quantity));
    psyche.assign_role("self", "idler").unwrap();
    assert_eq!(learnt.map(|quantity| psyche.get(quantity)), before);
    assert_eq!(
        [Capability("ann", "Nap"), Desire("rest")].map(|it| psyche.get(it)),
        [Ok(0.9), Ok(1.0)]
    );
}

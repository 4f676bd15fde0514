//! Following characters through one plan after another.

use mentalis::observer::Sighting;

use super::*;
use crate::support::{Recorder, agent};

fn chores() -> Observer {
    observer(&routines(&["Tea Fill Boil Pour Sip", "Soup Boil Pour Stir", "Post Write Seal Send"]))
}

fn next(report: &Report) -> Vec<String> {
    facts(&report.explanations[0].next)
}

#[test]
fn each_character_is_followed_apart() {
    let mut observer = chores();
    for (who, action) in [("bob", "Fill"), ("ann", "Write"), ("bob", "Boil"), ("ann", "Seal")] {
        assert_eq!(observer.saw(who, action).unwrap(), Sighting::Explained);
    }
    assert_eq!(next(observer.report("ann")), ["Send"]);
    assert_eq!(plans(observer.report("bob"))[0], "Tea");
    observer.dismiss("ann");
    assert_eq!(Vec::from_iter(observer.characters()), ["bob"]);
    assert!(observer.report("ann").explanations.is_empty());
}

#[test]
fn it_recovers_when_a_plan_ends_overlaps_the_next_or_is_dropped() {
    let cases = [
        (&["Write", "Seal", "Send", "Fill"][..], "Tea", 1),
        (&["Fill", "Boil", "Pour", "Stir"], "Soup", 3),
        (&["Fill", "Boil", "Write", "Seal"], "Post", 2),
    ];
    for (seen, plan, run) in cases {
        for mut observer in [chores(), orderly(chores())] {
            let report = watch(&mut observer, seen);
            assert_eq!((plans(&report), report.explanations[0].run), (vec![plan], run));
        }
    }
}

#[test]
fn an_action_that_no_plan_explains_is_reported_and_passed_over() {
    for mut observer in [chores(), orderly(chores())] {
        watch(&mut observer, &["Write"]);
        assert_eq!(observer.saw(HIM, "Sneeze twice").unwrap(), Sighting::Unexplained);
        let report = observer.report(HIM);
        assert_eq!(texts(&report.unexplained), ["Sneeze twice"]);
        assert_eq!((report.explanations.len(), &*report.paused[0].plan), (0, "Post"));
        let report = watch(&mut observer, &["Seal"]);
        assert_eq!((report.explanations[0].run, report.unexplained), (2, None));
    }
}

#[test]
fn a_late_start_and_a_gap_are_bridged_whether_or_not_they_are_told() {
    for (before, action) in [(&[][..], "Seal"), (&["Fill"], "Sip")] {
        let (mut told, mut untold, mut strict) = (chores(), chores(), orderly(chores()));
        for observer in [&mut told, &mut untold, &mut strict] {
            watch(observer, before);
        }
        told.missed(HIM);
        let sightings =
            [&mut told, &mut untold, &mut strict].map(|it| it.saw(HIM, action).unwrap());
        assert_eq!(sightings, [Sighting::Explained, Sighting::AfterGap, Sighting::Unexplained]);
        assert_eq!(plans(told.report(HIM)), plans(untold.report(HIM)));
    }
}

#[test]
fn what_came_before_a_gap_still_counts() {
    assert_eq!(plans(&watch(&mut chores(), &["Fill", "...", "Pour"])), ["Tea", "Soup"]);
}

#[test]
fn interleaved_intentions_are_each_followed() {
    let mut observer = chores();
    for action in ["Write", "Fill", "Seal", "Boil", "Send", "Pour"] {
        assert_eq!(observer.saw(HIM, action).unwrap(), Sighting::Explained, "{action}");
    }
    let report = watch(&mut chores(), &["Write", "Fill"]);
    assert_eq!(facts(&report.goals), ["SG_Tea", "SG_Post"]);
    assert_eq!((plans(&report), facts(&report.paused[0].next)), (vec!["Tea"], texts(["Seal"])));
}

const COURIER: &str = "
@Deliver
SG_Deliver $Parcel $House
=>
       ACHIEVE SG_Fetch $Parcel
[try]  EXECUTE Knock $House
       QUERY Answers $House [give, try]
[give] EXECUTE Give $Parcel $House

@Fetch
SG_Fetch $Thing
=>
EXECUTE Lift $Thing
";

#[test]
fn variables_are_bound_through_sub_goals_and_loops() {
    let mut observer = observer(COURIER);
    let report = watch(&mut observer, &["Lift box"]);
    let best = &report.explanations[0];
    assert_eq!(texts([&best.goal, &best.via[0].goal]), ["SG_Deliver box $_", "SG_Fetch box"]);
    let report = watch(&mut observer, &["Knock mill"; 30]);
    assert_eq!(report.explanations[0].goal.to_string(), "SG_Deliver box mill");
    assert_eq!(next(&report), ["Knock mill", "Give box mill"]);
    assert!(observer.courses(HIM, 5).iter().any(|course| course.goes_on));
}

#[test]
fn supposing_changes_nothing() {
    let mut observer = chores();
    let before = watch(&mut observer, &["Fill"]);
    let supposed = observer.suppose(HIM, ["Boil", "Pour"]).unwrap();
    assert_eq!(*observer.report(HIM), before);
    assert_eq!(watch(&mut observer, &["Boil", "Pour"]), supposed);
}

#[test]
fn conclusions_are_beliefs_that_start_plans_once_and_end_with_their_evidence() {
    let plans = "@Help \n WillDo $Who Give($Parcel, $_) \n => \n EXECUTE NowCheer $Who $Parcel
        @Note \n Pursues $Who SG_Deliver($Parcel, $_) \n => \n EXECUTE NowNote $Parcel
        @Frown \n Baffles $Who $Action \n => \n EXECUTE NowFrown $Action
        @Weigh \n SG_Weigh \n MayDo $Who Knock(mill) $Chance \n $Chance > 0 \n => \n DONE";
    let (mut observer, mut watcher) = (observer(COURIER), agent(&library(plans), &[]));
    observer.know("Answers mill").unwrap();
    let mut after = |seen: &[&str]| {
        watch(&mut observer, seen);
        observer.publish(&mut watcher).unwrap();
        (Recorder::after_tick(&mut watcher).log, texts(watcher.facts()))
    };
    let (log, beliefs) = after(&["Lift box"]);
    assert_eq!(log, ["NowNote box"]);
    assert!(beliefs.contains(&"Pursues him SG_Deliver(box, unknown)".into()), "{beliefs:?}");
    assert!(after(&[]).0.is_empty());
    assert!(after(&["Knock mill"]).0.contains(&"NowCheer him box".into()));
    assert_eq!(after(&["Yawn"]).0, ["NowFrown Yawn"]);
    let (_, beliefs) = after(&["Give box mill"]);
    assert!(
        !beliefs.iter().any(|it| it.starts_with("Baffles") || it.contains("him Give")),
        "{beliefs:?}"
    );
}

#[test]
fn a_sub_goal_is_pursued_too() {
    let mut observer = observer(
        "@Heist \n SG_Retire \n => \n EXECUTE Mask \n ACHIEVE SG_Have ring \n EXECUTE Run
         @Take \n SG_Have $Item \n => \n EXECUTE Grab $Item",
    );
    let goals = watch(&mut observer, &["Mask", "Grab ring"]).goals;
    assert_eq!(facts(&goals), ["SG_Have ring", "SG_Retire"]);
    assert!(goals.iter().all(|goal| goal.confidence > 0.9), "{goals:?}");
}

#[test]
fn a_plan_that_goes_on_refutes_its_rivals_for_what_came_before() {
    let mut observer =
        observer(&routines(&["Drink Walk Swig", "Cook Walk Stir Serve", "Dust Sneeze"]));
    let report = watch(&mut observer, &["Walk", "Sneeze", "Stir"]);
    assert_eq!((plans(&report), report.paused.len()), (vec!["Cook"], 0));
}

#[test]
fn far_fetched_accounts_stay_out_of_what_a_plan_does_next() {
    let plans =
        "@Both \n SG_Both \n => \n EXECUTE Wake \n ACHIEVE ALL SG_Tea, SG_Toast \n EXECUTE Eat \n";
    let mut observer =
        observer(&(plans.to_owned() + &routines(&["Tea Boil Pour", "Toast Slice Grill"])));
    let report = watch(&mut observer, &["Wake", "Boil", "Slice", "Pour", "Grill"]);
    assert_eq!(facts(&report.explanations[0].next), ["Eat"]);
}

//! Roles, norms, and what leads from one scene to the next.

use mentalis::observer::{Attitude, Conformance, Obedience};

use super::*;
use crate::support::Recorder;

fn farm(text: &str) -> Story {
    story(text, &routines(&["Nap Go Lie", "Sow Go Dig", "Reap Go Cut", "Fair Go Sell"]))
}

fn order(text: &str, role: Conformance, norms: Obedience) -> String {
    let mut observer = Observer::of_story(&farm(text));
    observer.set_attitude(HIM, Attitude { role, norms });
    plans(&watch(&mut observer, &["Go"])).join(" ")
}

fn scene(observer: &Observer) -> &str {
    observer.scene().unwrap().name()
}

#[test]
fn each_attitude_to_a_role_has_its_order() {
    let text = "GOAL SG_Fair MEANS SG_Reap AND SG_Dance \n SCENE day \n ROLE hand \n GOAL SG_Reap OVER SG_Sow";
    let order = |role| order(text, role, Obedience::Indifferent);
    assert_eq!(order(Conformance::Loose), "Sow Reap Fair Nap");
    assert_eq!(order(Conformance::LooseRebel), "Nap Fair Sow Reap");
    // The fair is only partly his business, but has a goal that he prefers: it is sowing's equal.
    assert_eq!(order(Conformance::Strict), "Reap Sow Fair Nap");
    assert_eq!(order(Conformance::StrictRebel), "Nap Sow Fair Reap");
}

#[test]
fn each_attitude_to_the_norms_has_its_order() {
    let text = "SCENE day \n FORBIDDEN Dig \n OBLIGED Cut \n ROLE hand";
    let order = |norms| order(text, Conformance::Strict, norms);
    assert_eq!(order(Obedience::Indifferent), "Nap Sow Reap Fair");
    assert_eq!(order(Obedience::Obedient), "Reap Nap Fair Sow");
    assert_eq!(order(Obedience::Defiant), "Sow Nap Fair Reap");
}

#[test]
fn a_norm_counts_however_far_off_its_action_is() {
    let plans_text = "@Poach \n SG_Eat \n => \n EXECUTE Go \n [on] EXECUTE Creep [on, take] \n [take] ACHIEVE SG_Take deer
        @Pick \n SG_Snack \n => \n EXECUTE Go \n ACHIEVE SG_Take berry
        @Take \n SG_Take $It \n => \n EXECUTE Take $It";
    let story = story("SCENE wood \n FORBIDDEN Take deer \n ROLE any", plans_text);
    for (norms, best) in [(Obedience::Obedient, "Pick"), (Obedience::Defiant, "Poach")] {
        let mut observer = Observer::of_story(&story);
        observer.set_attitude(HIM, Attitude { norms, ..Attitude::default() });
        assert_eq!(plans(&watch(&mut observer, &["Go"]))[0], best);
    }
}

#[test]
fn facts_actions_and_suspicions_each_end_a_scene() {
    let mut observer = Observer::of_story(&farm(
        "SCENE night \n ROLE hand \n WHEN Risen $_ AND ~Raining GOTO day
         SCENE day \n ROLE hand \n AFTER Cut GOTO harvest
         SCENE harvest \n ROLE hand \n SUSPECTING SG_Nap GOTO trouble
         SCENE trouble \n ROLE hand",
    ));
    observer.know("Raining").unwrap();
    observer.know("Risen sun").unwrap();
    assert_eq!(scene(&observer), "night");
    observer.know_not("Raining").unwrap();
    for (action, wanted) in
        [("Go", "day"), ("Cut", "harvest"), ("Go", "harvest"), ("Lie", "trouble")]
    {
        watch(&mut observer, &[action]);
        assert_eq!(scene(&observer), wanted, "{action}");
    }
}

#[test]
fn scenes_that_lead_to_each_other_at_once_do_not_loop() {
    let text = "SCENE a \n ROLE r \n WHEN Bell GOTO b \n SCENE b \n ROLE r \n WHEN Bell GOTO a";
    let mut observer = Observer::of_story(&farm(text));
    observer.know("Bell").unwrap();
    assert_eq!(scene(&observer), "a");
}

#[test]
fn a_fact_can_say_who_has_a_role() {
    let text = "SCENE day \n INITIALLY Enacts ann sower
        ROLE sower \n GOAL SG_Sow \n ROLE reaper \n GOAL SG_Reap";
    let mut observer = Observer::of_story(&farm(text));
    observer.know("Enacts bob reaper").unwrap();
    for (who, wanted) in [("ann", "Sow"), ("bob", "Reap")] {
        observer.saw(who, "Go").unwrap();
        let report = observer.report(who);
        assert_eq!((plans(report)[0], report.roles.len()), (wanted, 1));
    }
}

#[test]
fn a_scene_or_role_that_the_story_lacks_is_refused() {
    let mut observer = Observer::of_story(&farm("SCENE day \n ROLE hand"));
    let refusals = [observer.enter("dusk"), observer.set_role(HIM, Some("lord"))];
    assert_eq!(
        texts(refusals.map(Result::unwrap_err)),
        ["there is no scene `dusk`; choose from day", "there is no role `lord`; choose from hand"]
    );
}

#[test]
fn an_agent_follows_its_role_from_scene_to_scene() {
    let text = "SCENE spring \n ROLE hand \n GOAL SG_Sow \n KNOWS Wet field
        SCENE autumn \n ROLE hand \n GOAL SG_Reap
        SCENE war \n ROLE hand \n PLANS \"soldier.plan\" \n GOAL SG_Fight";
    let story = Story::parse("test.scene", text, |files| match files {
        [] => try_library(&routines(&["Sow Dig", "Reap Cut"])),
        _ => try_library(&routines(&["Fight March"])),
    });
    let story = story.unwrap();
    let [spring, autumn, war] = [0, 1, 2].map(|at| &story.scenes()[at].roles()[0]);
    let (mut agent, mut host) = (spring.enact().unwrap(), Recorder::default());
    assert_eq!(texts(agent.facts()).len(), 2);
    agent.believe("Owns spade").unwrap();
    agent.tick(&mut host);
    for (from, to) in [(spring, autumn), (autumn, war)] {
        to.take_over(&mut agent, from, &mut host).unwrap();
        agent.tick(&mut host);
    }
    assert_eq!(host.log, ["Dig", "cancel Dig", "Cut", "cancel Cut", "March"]);
    let mut kept = texts(agent.facts());
    kept.sort();
    assert_eq!(kept, ["Owns spade", "SG_Fight"]);
}

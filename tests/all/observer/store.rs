//! The results that section 5 of Sindlar et al. states for its store.

use mentalis::observer::{Attitude, Conformance, Obedience};

use super::*;
use crate::support::Recorder;

fn store() -> Story {
    Story::load("theories/store.scene").unwrap()
}

/// The thief has walked to the cabinet: as the paper assumes it, and with the default settings.
fn at_the_cabinet(scene: &str, role: Conformance, norms: Obedience) -> [Observer; 2] {
    let observer = Observer::of_story(&store());
    [orderly(observer.clone()), observer].map(|mut observer| {
        observer.enter(scene).unwrap();
        observer.set_role(HIM, Some("thief")).unwrap();
        observer.set_attitude(HIM, Attitude { role, norms });
        watch(&mut observer, &["Walk cabinet"]);
        observer
    })
}

#[test]
fn having_the_ring_outranks_exploring_for_one_who_conforms() {
    for role in [Conformance::Loose, Conformance::Strict] {
        for mut observer in at_the_cabinet("quiet", role, Obedience::Indifferent) {
            let report = observer.report(HIM);
            let goals = texts(report.explanations.iter().map(|one| &one.goal));
            assert_eq!(goals, ["SG_Have ring", "SG_Explore store"]);
            let [best, other] = [0, 1].map(|at| &report.explanations[at]);
            assert!(best.confidence > other.confidence);
            assert_eq!(texts(&best.beliefs), ["Distracted owner", "In ring cabinet"]);
            assert_eq!(texts(&other.beliefs), ["~Explored cabinet", "~Explored showcase"]);
        }
    }
}

#[test]
fn exploring_outranks_having_the_ring_for_a_rebel() {
    for role in [Conformance::LooseRebel, Conformance::StrictRebel] {
        for mut observer in at_the_cabinet("quiet", role, Obedience::Indifferent) {
            assert_eq!(plans(observer.report(HIM)), ["Browse", "Empty the cabinet"]);
        }
    }
}

#[test]
fn the_theft_is_the_only_course_for_the_ring() {
    for mut observer in at_the_cabinet("quiet", Conformance::Strict, Obedience::Indifferent) {
        let courses = observer.courses(HIM, 10).into_iter().filter(|it| it.explanation == 0);
        let courses: Vec<_> = courses.map(|course| texts(course.actions)).collect();
        assert_eq!(courses, [["Open cabinet", "Steal ring", "Close cabinet"]]);
        assert_eq!(facts(&observer.report(HIM).predictions)[0], "Open cabinet");
    }
}

#[test]
fn a_thief_who_keeps_the_norms_before_the_guard_is_exploring() {
    for mut observer in at_the_cabinet("guarded", Conformance::Strict, Obedience::Obedient) {
        assert_eq!(plans(observer.report(HIM)), ["Browse", "Empty the cabinet"]);
        assert_eq!(facts(&observer.report(HIM).predictions)[0], "Inspect cabinet");
        let courses = observer.courses(HIM, 10);
        assert_eq!(texts(&courses.last().unwrap().actions)[1], "Steal ring");
        // No assumed obedience outweighs what he is then seen to do.
        assert_eq!(plans(&watch(&mut observer, &["Open cabinet"])), ["Empty the cabinet"]);
    }
}

#[test]
fn the_guards_entry_begins_the_second_scene_and_what_was_seen_still_counts() {
    for mut observer in at_the_cabinet("quiet", Conformance::Strict, Obedience::Indifferent) {
        observer.know("Present guard").unwrap();
        let scene = observer.scene().unwrap();
        assert_eq!((scene.name(), scene.roles().len()), ("guarded", 3));
        assert_eq!(watch(&mut observer, &["Open cabinet"]).explanations[0].run, 2);
        observer.know_not("Present guard").unwrap();
        assert_eq!(observer.scene().unwrap().name(), "quiet");
    }
}

#[test]
fn the_thief_makes_sure_of_his_safety_only_in_the_second_scene() {
    let first_action = |scene: usize| {
        let mut thief = store().scenes()[scene].role("thief").unwrap().enact().unwrap();
        thief.believe("Distracted owner").unwrap();
        Recorder::after_tick(&mut thief).log
    };
    assert_eq!([first_action(0), first_action(1)], [["Walk cabinet"], ["LookRound"]]);
}

#[test]
fn the_owner_wants_paying_for_damage() {
    let mut owner = store().scenes()[0].role("owner").unwrap().enact().unwrap();
    owner.believe("Broke gent vase").unwrap();
    assert!(Recorder::after_tick(&mut owner).log.contains(&"Walk gent".into()));
}

#[test]
fn actions_tell_an_unknown_role() {
    let mut observer = Observer::of_story(&store());
    let roles = |report: Report| texts(report.roles.iter().map(|guess| &guess.role));
    assert_eq!(roles(watch(&mut observer, &[])), ["thief", "owner"]);
    assert_eq!(roles(watch(&mut observer, &["Walk cabinet"])), ["thief", "owner"]);
    assert_eq!(roles(watch(&mut observer, &["Demand cabinet vase"])), ["owner"]);
    // A role that was ruled out comes back when nothing else will do.
    assert_eq!(roles(watch(&mut observer, &["Steal ring"])), ["thief"]);
}

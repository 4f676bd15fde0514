//! The cap, and libraries whose traces could never be listed.

use mentalis::observer::Sighting;

use super::*;

#[test]
fn reaching_the_cap_is_reported_and_a_dropped_plan_can_be_found_again() {
    let entries: Vec<_> = (0..20).map(|at| format!("P{at} Go Do{at}")).collect();
    let all = observer(&routines(&Vec::from_iter(entries.iter().map(String::as_str))));
    let report = watch(&mut capped(all.clone(), 20), &["Go"]);
    assert_eq!((report.explanations.len(), report.capped), (20, false));
    for at in 0..20 {
        let mut observer = capped(all.clone(), 5);
        let report = watch(&mut observer, &["Go"]);
        assert_eq!((report.explanations.len(), report.capped), (5, true));
        assert_eq!(plans(&watch(&mut observer, &[&format!("Do{at}")])), [format!("P{at}")]);
    }
}

#[test]
fn a_plan_of_forty_choices_is_followed_to_its_end() {
    let choice = |at: usize| {
        let next = at + 1;
        format!(
            "[q{at}] QUERY Coin {at} [l{at}, r{at}] \n [l{at}] EXECUTE Left [q{next}] \n [r{at}] EXECUTE Right \n"
        )
    };
    let steps: String = (0..40).map(choice).collect();
    let mut observer =
        orderly(observer(&format!("@Maze \n SG_Out \n => \n {steps} [q40] EXECUTE Exit")));
    let report = watch(&mut observer, &["Left", "Right"].repeat(20));
    assert_eq!((facts(&report.explanations[0].next), report.capped), (texts(["Exit"]), false));
}

#[test]
fn endless_recursion_and_counting_stay_finite() {
    let mut observer = observer(
        "@Deeper \n SG_Dive $N \n => \n EXECUTE Down \n ACHIEVE SG_Dive ($N + 1) \n EXECUTE Up
         @Bottom \n SG_Dive $N \n => \n DONE
         @Count \n SG_Count \n => \n SET $N = 0 \n [more] SET $N = $N + 1 \n QUERY Enough $N [say, more] \n [say] EXECUTE Say $N",
    );
    for action in [&["Down"; 50][..], &["Up"; 50], &["Say 1000"]].concat() {
        assert_eq!(observer.saw(HIM, action).unwrap(), Sighting::Explained, "{action}");
    }
    assert!(!observer.report(HIM).capped);
}

#[test]
fn ever_new_values_are_still_told_apart_after_old_states_are_forgotten() {
    let mut observer =
        orderly(observer("@Move \n SG_Move $It \n => \n EXECUTE Lift $It \n EXECUTE Drop $It"));
    observer.saw("ann", "Lift anvil").unwrap();
    for at in 0..25_000 {
        observer.saw(HIM, format!("Lift box{at}")).unwrap();
    }
    assert_eq!(facts(&observer.report(HIM).explanations[0].next), ["Drop box24999"]);
    assert_eq!(facts(&observer.report("ann").explanations[0].next), ["Drop anvil"]);
}

#[test]
fn a_value_that_only_a_prediction_holds_outlives_the_freeing_of_words() {
    let mut observer = observer(
        "@Greet \n SG_Greet $Who \n => \n EXECUTE Bow $Who \n EXECUTE Say (text(\"Hail, \", $Who))",
    );
    let before = watch(&mut observer, &["Bow ann"]);
    for at in 0..5_000 {
        observer.saw("other", format!("Mutter word{at}")).unwrap();
    }
    assert_eq!(facts(&before.explanations[0].next), ["Say \"Hail, ann\""]);
    assert_eq!(observer.suppose("twin", ["Bow ann"]).unwrap().explanations, before.explanations);
}

#[test]
fn a_hidden_loop_that_asserts_does_not_list_every_order() {
    let mut observer = observer(
        "@Tidy \n SG_Tidy \n => \n EXECUTE Begin \n [next] QUERY Loose $P [drop, end] \n [drop] ASSERT ~Loose $P [next] \n [end] EXECUTE Rest",
    );
    (0..30).for_each(|at| observer.know(format!("Loose {at}")).unwrap());
    observer.know_all("Loose");
    let report = watch(&mut observer, &["Begin"]);
    assert_eq!((facts(&report.explanations[0].next), report.capped), (texts(["Rest"]), false));
}

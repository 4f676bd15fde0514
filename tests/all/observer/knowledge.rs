//! What the observer knows of the world rules explanations out.

use mentalis::observer::Sighting;

use super::*;

const OUTINGS: &str = "
@Fish
SG_Eat
Raining
=>
EXECUTE Leave
EXECUTE Cast

@Hunt
SG_Eat
~Raining
Roams $Prey $Wood
=>
       EXECUTE Leave
       EXECUTE Enter $Wood
       QUERY Armed [shoot, trap]
[shoot] EXECUTE Shoot $Prey [done]
[trap] EXECUTE Trap $Prey
";

#[test]
fn a_context_that_is_known_to_be_false_rules_its_plan_out() {
    for (holds, wanted) in
        [(None, &["Fish", "Hunt"][..]), (Some(true), &["Fish"]), (Some(false), &["Hunt"])]
    {
        let mut observer = observer(OUTINGS);
        observer.know("Raining").unwrap();
        match holds {
            None => observer.forget("Raining").unwrap(),
            Some(false) => observer.know_not("Raining").unwrap(),
            Some(true) => {}
        }
        assert_eq!(plans(&watch(&mut observer, &["Leave"])), wanted);
    }
}

#[test]
fn a_change_after_a_plan_began_does_not_rule_it_out() {
    let mut observer = observer(OUTINGS);
    watch(&mut observer, &["Leave"]);
    observer.know_not("Raining").unwrap();
    assert_eq!(observer.saw(HIM, "Cast").unwrap(), Sighting::Explained);
}

#[test]
fn a_change_that_may_have_come_after_the_choice_only_makes_a_plan_unlikely() {
    let mut observer = observer(OUTINGS);
    watch(&mut observer, &["Leave", "Cast"]);
    observer.know_not("Raining").unwrap();
    let report = watch(&mut observer, &["Leave"]);
    assert_eq!(plans(&report), ["Hunt", "Fish"]);
    assert!(report.explanations[1].confidence < 0.05);
}

#[test]
fn known_facts_fill_in_what_was_not_seen() {
    let mut observer = observer(OUTINGS);
    ["Roams deer oaks", "Roams boar pines", "Armed"]
        .iter()
        .for_each(|it| observer.know(it).unwrap());
    observer.know_all("Roams");
    let report = watch(&mut observer, &["Leave", "Enter pines"]);
    assert_eq!(facts(&report.explanations[0].next), ["Shoot boar"]);
    observer.know_not("Armed").unwrap();
    assert_eq!(facts(&observer.report(HIM).explanations[0].next), ["Trap boar"]);
}

#[test]
fn a_character_may_believe_otherwise() {
    let mut observer = observer(OUTINGS);
    observer.know("Raining").unwrap();
    watch(&mut observer, &["Leave"]);
    assert_eq!(observer.saw(HIM, "Enter oaks").unwrap(), Sighting::AgainstKnowledge);
    assert_eq!(texts(&observer.report(HIM).explanations[0].beliefs), ["~Raining", "Roams $_ oaks"]);
}

#[test]
fn what_is_known_of_one_character_says_nothing_of_another() {
    let mut observer = observer(OUTINGS);
    observer.know("Roams deer oaks").unwrap();
    observer.know_all("Roams");
    observer.know_of("ann", "Armed", Some(true)).unwrap();
    observer.know_of("bob", "Armed", Some(false)).unwrap();
    let wanted = [
        ("ann", &["Shoot deer"][..]),
        ("bob", &["Trap deer"]),
        ("cy", &["Shoot deer", "Trap deer"]),
    ];
    for (who, wanted) in wanted {
        let report = observer.suppose(who, ["Leave", "Enter oaks"]).unwrap();
        assert_eq!(facts(&report.explanations[0].next), wanted);
    }
}

#[test]
fn what_a_plan_asserts_is_newer_than_what_is_known_until_there_is_news() {
    let mut observer = observer(
        "FACT Mood -> $M
         @Wash up \n SG_Clean \n =>
         [next] QUERY Dirty $P [wash, end]
         [wash] EXECUTE Wash $P
                ASSERT ~Dirty $P [next]
         [end]  ASSERT Mood tired
                EXECUTE Dry
                SET $M = Mood
                EXECUTE Show $M",
    );
    ["Dirty pot", "Dirty pan", "Mood glad"].iter().for_each(|it| observer.know(it).unwrap());
    observer.know_all("Dirty");
    let next = |observer: &mut Observer, seen| facts(&watch(observer, seen).explanations[0].next);
    assert_eq!(next(&mut observer, &["Wash pot"]), ["Wash pan"]);
    assert_eq!(next(&mut observer, &["Wash pan"]), ["Dry"]);
    assert_eq!(next(&mut observer.clone(), &["Dry"]), ["Show tired"]);
    observer.know("Dirty cup").unwrap();
    assert_eq!(next(&mut observer, &[]), ["Wash pot", "Wash cup"]);
}

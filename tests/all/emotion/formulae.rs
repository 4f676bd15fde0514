//! Each formula against values worked out by hand.

use mentalis::emotion::Quantity::{self, *};
use mentalis::emotion::{Emotions, Error, Feeling as Basic, Psyche};

use super::{assert_near, decide, player, psyche};

/// A mood of 0.6, and an emotion of 0.8 towards bob.
fn fond(settings: &str) -> Psyche {
    let mut psyche = psyche(settings);
    psyche.set(Mood, 0.6).unwrap();
    psyche.set(Emotion("bob"), 0.8).unwrap();
    psyche
}

#[track_caller]
fn check(psyche: &Psyche, quantity: Quantity<'_>, wanted: f64) {
    assert_near(psyche.get(quantity).unwrap(), wanted);
}

fn after(mut psyche: Psyche, who: &str, action: &str, outcome: f64) -> Psyche {
    psyche.witness(who, action, outcome).unwrap();
    psyche
}

#[test]
fn identifier_2_mixes_the_situation_with_trust() {
    let mut psyche = psyche("WEIGHTS feasibility situation 0.8, trust 0.2");
    let mut dig = psyche.candidate("Dig", None).unwrap();
    dig.feasibility = 0.9;
    let term = decide(&mut psyche, &[dig]).options[0].terms[0];
    assert_eq!(term.name, "feasibility");
    assert_near(term.value, 0.9 * 0.8 + 0.5 * 0.2);
}

#[test]
fn identifier_3a_closes_a_fifth_of_the_gap() {
    for (outcome, wanted) in [(1.0, 0.6), (0.5, 0.55), (0.0, 0.5), (-1.0, 0.4)] {
        let psyche = after(psyche("EMOTIONS OFF"), "bob", "Dig", outcome);
        check(&psyche, Capability("bob", "Dig"), wanted);
        check(&psyche, Mood, 0.5);
    }
}

#[test]
fn identifier_3b_scales_that_by_mood_and_emotion() {
    let dig = Capability("bob", "Dig");
    check(&after(fond(""), "bob", "Dig", 1.0), dig, 0.5 + 0.5 / 5.0 * (0.8 * 0.6));
    check(&after(fond(""), "bob", "Dig", -1.0), dig, 0.5 - 0.5 / 5.0 * (0.2 * 0.4));
    check(&after(fond("PACE capability 2"), "bob", "Dig", 1.0), dig, 0.62);
}

#[test]
fn identifiers_4_and_5_weigh_capabilities_by_role_and_blend_in_the_sum() {
    let plain = || psyche("EMOTIONS OFF");
    check(&after(plain(), "bob", "Dig", 1.0), Trust("bob"), 0.75 * 0.5 + 0.25 * 0.56);
    check(&after(plain(), "ann", "Dig", 1.0), Trust("self"), 0.75 * 0.5 + 0.25 * 0.52);
    let quick = psyche("EMOTIONS OFF \n WEIGHTS trust old 0.3, new 0.7");
    check(&after(quick, "bob", "Dig", 1.0), Trust("bob"), 0.542);

    let mut psyche = plain();
    psyche.assign_role("bob", "idler").unwrap();
    check(&psyche, Trust("bob"), 0.9);
    check(&after(psyche, "bob", "Dig", -1.0), Trust("bob"), 0.9);
}

#[test]
fn the_soccer_roles_have_appendix_2s_trust_weights() {
    let actions = "Receive Intercept Shoot DirectPass RunFree TacticTackle LongPass Dribble Guard";
    let tables = [
        ("defender", "self", [0.125, 0.225, 0.025, 0.175, 0.025, 0.15, 0.075, 0.05, 0.15]),
        ("midfielder", "self", [0.15, 0.15, 0.1, 0.075, 0.025, 0.175, 0.125, 0.1, 0.1]),
        ("attacker", "self", [0.175, 0.1, 0.25, 0.025, 0.125, 0.05, 0.075, 0.175, 0.025]),
        ("defender", "bob", [0.15, 0.275, 0.025, 0.25, 0.025, 0.275, 0.0, 0.0, 0.0]),
        ("midfielder", "bob", [0.2, 0.2, 0.1, 0.2, 0.1, 0.2, 0.0, 0.0, 0.0]),
        ("attacker", "bob", [0.225, 0.05, 0.275, 0.1, 0.2, 0.15, 0.0, 0.0, 0.0]),
    ];
    for (role, who, weights) in tables {
        for (action, weight) in actions.split(' ').zip(weights) {
            let mut psyche = player("ann");
            psyche.set_emotions(Emotions::Off).unwrap();
            psyche.assign_role(who, role).unwrap();
            check(&after(psyche, who, action, 1.0), Trust(who), 0.5 + 0.25 * weight * 0.1);
        }
    }
}

#[test]
fn identifiers_6_and_7_move_desires_towards_an_events_values() {
    let mut plain = psyche("EMOTIONS OFF");
    plain.appraise_event("strike", Some("bob")).unwrap();
    check(&plain, Desire("gold"), 0.6);
    check(&plain, Desire("rest"), 0.55);

    // Unequal weights show that the mood's is not given to the emotion.
    let mut psyche = fond("WEIGHTS desire_target belief 0.6, mood 0.3, emotion 0.1");
    psyche.appraise_event("strike", Some("bob")).unwrap();
    check(&psyche, Desire("gold"), 0.5 * 0.8 + 0.5 * (0.6 * 0.4 + 0.3 * 0.6 + 0.1 * 0.8));
}

#[test]
fn identifiers_8_and_9_value_each_action_by_its_best_desire() {
    let sevenths = "WEIGHTS alone feasibility 1/7, contribution 1/7, strength 1/7, capability 1/7
                    AND trust 2/7, mood 1/7 \n WEIGHTS intention new 1";
    let mut psyche = fond(sevenths);
    psyche.set(Trust("self"), 0.3).unwrap();
    let candidates = ["Dig", "Nap"].map(|action| psyche.candidate(action, None).unwrap());
    // Each desire is paired with its own strength: 0.5 + 0.8 for gold, and 1 + 0.4 for rest.
    let sums = [1.0 + 1.3 + 0.5 + 0.6, 1.0 + 1.4 + 0.5 + 0.6];
    let with = decide(&mut psyche, &candidates);
    psyche.set_emotions(Emotions::Off).unwrap();
    let without = decide(&mut psyche, &candidates);
    for (at, desire) in ["gold", "rest"].into_iter().enumerate() {
        assert_near(with.options[at].value, (sums[at] + 0.6) / 7.0);
        assert_near(without.options[at].value, sums[at] / 6.0);
        assert_eq!(with.options[at].desire.as_deref(), Some(desire));
    }
}

#[test]
fn section_7_4_3_has_one_sum_without_a_partner_and_one_with() {
    let mut psyche = fond("");
    let values = [
        (Capability("self", "Lift"), 0.1),
        (Capability("bob", "Dig"), 0.2),
        (Trust("self"), 0.3),
        (Trust("bob"), 0.7),
        (Emotion("self"), 0.9),
    ];
    values.into_iter().for_each(|(quantity, value)| psyche.set(quantity, value).unwrap());
    let candidates = [None, Some("bob")].map(|mate| psyche.candidate("Lift", mate).unwrap());
    let own = 1.0 + 0.1 + 0.3 + 0.8 * 0.75 * 1.0;
    let alone = 0.1 * own + 0.3 * (0.6 + 0.9);
    let together = 0.05 * (own + 0.2 + 0.7) + 0.23 * (0.6 + 0.9) + 0.24 * 0.8;
    let first = decide(&mut psyche, &candidates);
    assert_near(first.options[0].value, alone);
    assert_near(first.options[1].value, together);

    psyche.set(Mood, 0.2).unwrap();
    let blended = 0.5 * alone + 0.5 * (alone - 0.3 * 0.4);
    assert_near(decide(&mut psyche, &candidates).options[0].value, blended);
}

#[test]
fn identifier_12_is_the_thesiss_worked_example() {
    let settings = "JUDGE ACTIONS \n PACE emotion 1e6 \n WEIGHTS mood_target self 1/3, others 2/3";
    let mut psyche = psyche(settings);
    psyche.set(Emotion("bob"), 0.7).unwrap();
    psyche.set(Emotion("cy"), 0.9).unwrap();
    psyche.witness("ann", "Dig", 0.0).unwrap();
    assert!((psyche.mood() - (0.5 * 0.5 + 0.5 * 0.7)).abs() < 1e-6);
}

/// Of a miner's digging, by identifiers 13 and 14.
const WORTH: f64 = 0.75 * (0.5 * 0.5 + 0.5 * 0.8) + 0.25 * (0.5 * 0.1 + 0.5 * 0.4);

#[test]
fn identifiers_13_and_14_judge_an_action_by_the_role_of_whoever_does_it() {
    let judged = after(fond("JUDGE ACTIONS"), "bob", "Dig", -1.0);
    check(&judged, Emotion("bob"), 0.5 * 0.8 + 0.5 * WORTH);
    check(&judged, Mood, 0.5 * 0.6 + 0.5 * (0.5 * 0.5 + 0.5 * (0.4 + 0.5 * WORTH)));

    let mut psyche = fond("JUDGE ACTIONS");
    psyche.assign_role("bob", "idler").unwrap();
    check(&after(psyche, "bob", "Dig", 1.0), Emotion("bob"), 0.5 * 0.8 + 0.5 * 0.25);
}

#[test]
fn an_outcome_moves_emotion_by_its_worth_and_more_if_it_is_a_surprise() {
    let step = WORTH * (0.75 + 0.25 * 0.5) / 2.0;
    check(&after(fond(""), "bob", "Dig", 1.0), Emotion("bob"), 0.8 + 0.2 * step);
    check(&after(fond(""), "bob", "Dig", -1.0), Emotion("bob"), 0.8 - 0.8 * step);

    let mut sure = fond("");
    sure.set(Capability("bob", "Dig"), 0.9).unwrap();
    let let_down = after(sure, "bob", "Dig", -1.0);
    check(&let_down, Emotion("bob"), 0.8 - 0.8 * WORTH * (0.75 + 0.25 * 0.9) / 2.0);
    check(&let_down, Disappointment, 0.9 * (0.8 * 0.75 * 0.5));
    check(&after(let_down, "bob", "Nap", 1.0), Disappointment, 0.135);
}

#[test]
fn an_event_is_felt_by_the_desire_at_stake() {
    let mut psyche = fond("");
    psyche.appraise_event("cave_in", Some("bob")).unwrap();
    let step = 0.8 * 0.75 * 0.5 / 2.0;
    check(&psyche, Attitude("cave_in"), 0.5 - 0.5 * step);
    check(&psyche, Emotion("bob"), 0.8 - 0.8 * step);
    check(&psyche, Mood, 0.6 - 0.6 * step * 0.575);
    check(&psyche, Disappointment, 0.0);
}

#[test]
fn a_hope_ends_in_disappointment_or_relief() {
    let cases = [
        ("strike", true, 0.42, [0.0, 0.18]),
        ("strike", false, 0.42, [0.42, 0.0]),
        ("cave_in", true, 0.09, [0.09, 0.0]),
        ("cave_in", false, 0.09, [0.0, 0.21]),
    ];
    for (event, happens, hope, [disappointment, relief]) in cases {
        let mut psyche = psyche("");
        psyche.anticipate(event, 0.7).unwrap();
        check(&psyche, Hope, hope);
        if happens { psyche.appraise_event(event, None) } else { psyche.rule_out(event) }.unwrap();
        check(&psyche, Hope, 0.0);
        check(&psyche, Disappointment, disappointment);
        check(&psyche, Relief, relief);
        assert_eq!(psyche.mood() > 0.5, relief > 0.0);
    }
}

#[test]
fn self_trust_splits_fear_from_anger() {
    let mut psyche = fond("");
    psyche.set(Mood, 0.25).unwrap();
    psyche.set(Trust("self"), 0.9).unwrap();
    let feelings = [Basic::Happiness, Basic::Sadness, Basic::Fear, Basic::Anger];
    for (feeling, wanted) in feelings.into_iter().zip([0.0, 0.1, 0.04, 0.36]) {
        check(&psyche, Feeling(feeling, None), wanted);
    }
    psyche.set(Trust("self"), 0.1).unwrap();
    check(&psyche, Feeling(Basic::Fear, None), 0.36);
    check(&psyche, Feeling(Basic::Happiness, Some("bob")), 0.6);
    check(&psyche, Feeling(Basic::Anger, Some("bob")), 0.0);
}

#[test]
fn frustration_follows_ones_own_outcomes_and_temper() {
    let cross = || psyche("FRUSTRATION rage \n ACTION Curse \n SERVES rage 1 \n EMOTIONS HELD 0.2");
    let cases = [
        ("ann", "Dig", -1.0, 0.58),
        ("ann", "Dig", 1.0, 0.48),
        ("ann", "Curse", 1.0, 0.4),
        ("bob", "Dig", -1.0, 0.5),
    ];
    for (who, action, outcome, wanted) in cases {
        check(&after(cross(), who, action, outcome), Desire("rage"), wanted);
    }
}

#[test]
fn held_emotions_stay_while_trust_moves() {
    let mut psyche = after(psyche("EMOTIONS HELD 0.2"), "bob", "Dig", -1.0);
    psyche.appraise_event("strike", Some("cy")).unwrap();
    for quantity in [Mood, Emotion("ann"), Emotion("bob"), Emotion("cy"), Attitude("strike")] {
        check(&psyche, quantity, 0.2);
    }
    check(&psyche, Capability("bob", "Dig"), 0.5 - 0.1 * 0.64);
    psyche.set_emotions(Emotions::On).unwrap();
    check(&psyche, Emotion("stranger"), 0.5);
    assert!(after(psyche, "bob", "Dig", 1.0).mood() > 0.2);
}

#[test]
fn a_role_gives_first_values_and_takes_away_nothing_learnt() {
    let mut psyche = after(psyche("EMOTIONS OFF"), "bob", "Nap", -1.0);
    ["bob", "ann"].into_iter().for_each(|who| psyche.assign_role(who, "idler").unwrap());
    check(&psyche, Capability("bob", "Nap"), 0.4);
    check(&psyche, Capability("ann", "Nap"), 0.9);
    check(&psyche, Desire("rest"), 1.0);
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut psyche = psyche("");
    let before = format!("{psyche:?}");
    assert!(matches!(psyche.witness("bob", "Dig", f64::NAN), Err(Error::NotAnOutcome(_))));
    assert_eq!(psyche.witness("bob", "Dig", 2.0), Err(Error::NotAnOutcome(2.0)));
    let unknown = psyche.witness("bob", "Fly", 1.0).unwrap_err();
    assert_eq!(unknown.to_string(), "the personality has no action `Fly`");
    assert!(psyche.appraise_event("flood", Some("bob")).is_err());
    assert!(psyche.assign_role("bob", "king").is_err());
    assert!(psyche.anticipate("strike", f64::NAN).is_err());
    assert!(psyche.set(Trust("bob"), 1.5).is_err());
    assert!(psyche.set(Capability("bob", "Fly"), 0.5).is_err());
    assert_eq!(psyche.set(Hope, 0.5), Err(Error::Derived("hope()".into())));
    assert!(psyche.set_emotions(Emotions::Held(f64::NAN)).is_err());
    assert_eq!(psyche.candidate("Dig", Some("bob")), Err(Error::NoPartner("Dig".into())));
    assert_eq!(format!("{psyche:?}"), before);
}

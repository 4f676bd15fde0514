use mentalis::emotion::{Emotions, Personality, Psyche, Quantity, Selection};
use proptest::prelude::*;
use proptest::sample::select;

use super::decide;
use crate::support::seeded;

/// The ends of the range are where rounding would overshoot.
fn share() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), Just(1.0), 0.0..=1.0]
}

fn weights(title: &'static str, names: &'static str) -> impl Strategy<Value = String> {
    let names: Vec<_> = names.split(' ').collect();
    prop::collection::vec(0..4_u32, names.len()).prop_map(move |mut parts| {
        parts[0] += u32::from(parts.iter().all(|&part| part == 0));
        let sum: u32 = parts.iter().sum();
        let pairs: Vec<_> =
            names.iter().zip(parts).map(|(name, part)| format!("{name} {part}/{sum}")).collect();
        format!("{title} {}\n", pairs.join(", "))
    })
}

fn personality() -> impl Strategy<Value = String> {
    let sets = vec![
        weights("TRUST", "A B C"),
        weights("SELF_TRUST", "A B C"),
        weights("WEIGHTS trust", "old new"),
        weights("WEIGHTS mood", "old new"),
        weights("WEIGHTS desire", "old new"),
        weights("WEIGHTS intention", "old new"),
        weights(
            "WEIGHTS alone",
            "feasibility capability trust desire contribution strength mood emotion",
        ),
        weights("WEIGHTS together", "mood desire partner_capability partner_trust partner_emotion"),
        weights("WEIGHTS feasibility", "situation trust"),
        weights("WEIGHTS worth", "contribution strength"),
        weights("WEIGHTS appraisal", "outcome surprise"),
        weights("WEIGHTS mood_target", "self others"),
        weights("WEIGHTS desire_target", "belief mood emotion"),
    ];
    let text = "DESIRE x #, y # \n FRUSTRATION z # \n START mood #, emotion #, attitude #
        ACTION A \n SERVES x #, y #, z # \n ACTION B $W \n PARTNER $W C \n SERVES x #, y #
        ACTION C \n SERVES z # \n EVENT e \n SERVES x # \n HARMS y # \n WANTS x #, z #
        EVENT f \n HARMS x # \n WANTS y # \n ROLE r \n IMPORTANCE x #, y #, z #
        ROLE s \n SKILLS A #, B #, C # \n WANTS x # \n";
    let numbers = prop::collection::vec(share(), text.matches('#').count());
    (numbers, sets, select(&["OUTCOMES", "ACTIONS"][..]), 1..4, 1..4).prop_map(
        move |(numbers, sets, judge, capability, emotion)| {
            let fill = |text: String, number: f64| text.replacen('#', &number.to_string(), 1);
            let text = numbers.into_iter().fold(text.to_owned(), fill) + &sets.concat();
            format!("{text} JUDGE {judge} \n PACE capability {capability}, emotion {emotion}")
        },
    )
}

fn happen(psyche: &mut Psyche, (kind, first, second, share): (u8, usize, usize, f64)) {
    let (who, action, event) =
        (["ann", "bob", "cy"][first], ["A", "B", "C"][second], ["e", "f"][second % 2]);
    match kind {
        0..6 => psyche.witness(who, action, 2.0 * share - 1.0),
        6 | 7 => psyche.appraise_event(event, (kind == 6).then_some(who)),
        8 => psyche.anticipate(event, share),
        9 => psyche.rule_out(event),
        10 => psyche.assign_role(who, ["r", "s"][second % 2]),
        11 => psyche.set_emotions([Emotions::On, Emotions::Off, Emotions::Held(share)][second]),
        12 => psyche.set_emotions(Emotions::On),
        13 => psyche
            .set([Quantity::Mood, Quantity::Trust(who), Quantity::Emotion(who)][second], share),
        _ => {
            psyche.forget(who);
            psyche.set_selection([Selection::Highest, Selection::Draw][second % 2]);
            Ok(())
        }
    }
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_value_stays_from_0_to_1_and_is_the_sum_of_its_terms(
        text in personality(),
        events in prop::collection::vec((0..15_u8, 0..3_usize, 0..3_usize, share()), 0..80),
    ) {
        let mut psyche = Psyche::new(&Personality::parse("any.personality", &text).unwrap(), "ann");
        for event in events {
            happen(&mut psyche, event);
            for (quantity, value) in psyche.readings() {
                prop_assert!((0.0..=1.0).contains(&value), "{quantity} is {value}");
            }
            let options = [("A", None), ("B", Some("bob")), ("B", None), ("C", None)];
            let mut candidates = options.map(|(action, mate)| psyche.candidate(action, mate).unwrap());
            candidates[event.1].feasibility = event.3;
            candidates[3] = [candidates[3], candidates[2 - event.1 / 2]][event.2 % 2];
            let decision = decide(&mut psyche, &candidates);
            prop_assert!(decision.options[decision.chosen.unwrap()].chance > 0.0);
            prop_assert!((decision.options.iter().map(|one| one.chance).sum::<f64>() - 1.0).abs() < 1e-9);
            for option in decision.options {
                let sum: f64 = option.terms.iter().map(|term| term.value * term.weight).sum();
                prop_assert!((0.0..=1.0).contains(&option.value) && (sum - option.value).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_works(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, select(PIECES)), 1..4),
    ) {
        let text = std::fs::read_to_string("theories/companion.personality").unwrap();
        let mut words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
        for (at, length, piece) in edits {
            let at = at.index(words.len());
            words.splice(at..words.len().min(at + length), [piece]);
        }
        match Personality::parse("damaged.personality", &words.concat()) {
            Err(errors) => prop_assert!(errors.to_string().contains("damaged.personality:")),
            Ok(personality) => {
                let mut psyche = Psyche::new(&personality, "ann");
                for action in ["Follow", "Lead", "Scout", "Scold"] {
                    let _ = psyche.witness("ann", action, -1.0);
                    let candidates = Vec::from_iter(psyche.candidate(action, None));
                    prop_assert!(psyche.choose(&candidates).is_ok());
                }
                prop_assert!(psyche.readings().all(|(_, value)| (0.0..=1.0).contains(&value)));
            }
        }
    }
}

const PIECES: &[&str] = &[
    "",
    "\n",
    ", ",
    "0/0 ",
    "1e999 ",
    "-0 ",
    "NaN ",
    "$X ",
    "é ",
    "\"",
    "\nACTION Lead ",
    "\nROLE r\n",
    "\nPARTNER $Who\n",
    "\nTRUST Lead 1\n",
    "\nFRUSTRATION safety\n",
    "\nDESIRE ",
    "AND ",
    "\nEVENT ",
];

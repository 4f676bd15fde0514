use mentalis::emotion::{Candidate, Emotions, Error, Psyche, Quantity, Selection};

use super::{assert_near, decide, player, psyche};

/// Candidates whose values are these feasibilities.
fn valued(settings: &str, values: &[f64]) -> (Psyche, Vec<Candidate>) {
    let mut psyche =
        psyche(&format!("WEIGHTS alone feasibility 1 \n WEIGHTS intention new 1 \n {settings}"));
    let mut candidates = vec![psyche.candidate("Dig", None).unwrap(); values.len()];
    candidates.iter_mut().zip(values).for_each(|(one, &value)| one.feasibility = value);
    (psyche, candidates)
}

#[test]
fn identifiers_10_and_11_take_the_first_of_the_highest_that_is_feasible() {
    let cases: [(&[f64], _); 4] = [
        (&[0.4, 0.6, 0.5, 0.6], Some(1)),
        (&[0.0, f64::NAN, -3.0, 0.1], Some(3)),
        (&[1.0, f64::INFINITY], Some(0)),
        (&[], None),
    ];
    for (values, wanted) in cases {
        let (mut psyche, candidates) = valued("", values);
        assert_eq!(psyche.choose(&candidates), Ok(wanted));
    }
    let (mut psyche, candidates) = valued("SELECT DRAW", &[0.0, f64::NAN]);
    assert_eq!(psyche.choose(&candidates), Ok(None));
}

#[test]
fn section_7_4_4_draws_by_the_squares() {
    let (mut psyche, candidates) = valued("SELECT DRAW", &[0.5, 0.0, 1.0, 0.5]);
    let (mut counts, chances) = ([0.0; 4], [1.0 / 6.0, 0.0, 4.0 / 6.0, 1.0 / 6.0]);
    (0..30_000).for_each(|_| counts[psyche.choose(&candidates).unwrap().unwrap()] += 1.0);
    let decision = decide(&mut psyche, &candidates);
    for ((count, chance), option) in counts.into_iter().zip(chances).zip(decision.options) {
        assert!(f64::abs(count / 30_000.0 - chance) < 0.01, "{counts:?}");
        assert_near(option.chance, chance);
    }
    assert_eq!(counts[1], 0.0);
}

#[test]
fn draws_repeat_by_seed_and_name_whether_or_not_they_are_traced() {
    let draws = |name, seed, tracing| {
        let mut psyche = player(name);
        psyche.set_seed(seed);
        psyche.set_tracing(tracing);
        let candidates = ["Shoot", "Dribble"].map(|action| psyche.candidate(action, None).unwrap());
        (0..50).map(|_| psyche.choose(&candidates).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(draws("ann", 1, false), draws("ann", 1, true));
    assert_ne!(draws("ann", 1, false), draws("ann", 2, false));
    assert_ne!(draws("ann", 1, false), draws("bob", 1, false));
}

#[test]
fn a_character_whose_only_weights_are_emotional_still_acts_without_emotion() {
    let mut psyche = psyche("WEIGHTS alone mood 1 \n EMOTIONS OFF \n SELECT DRAW");
    let dig = psyche.candidate("Dig", None).unwrap();
    assert_eq!(decide(&mut psyche, &[dig, dig]).options[0].chance, 1.0);
}

#[test]
fn an_action_does_not_go_by_the_mood_in_which_it_was_last_considered() {
    for (then, now) in [(1.0, 0.0), (0.0, 1.0)] {
        let mut psyche = psyche("");
        let [dig, nap, lift] =
            ["Dig", "Nap", "Lift"].map(|action| psyche.candidate(action, None).unwrap());
        psyche.set(Quantity::Mood, then).unwrap();
        psyche.choose(&[dig, nap]).unwrap();
        psyche.set(Quantity::Mood, now).unwrap();
        psyche.choose(&[dig]).unwrap();
        let options = decide(&mut psyche, &[dig, nap, lift]).options;
        assert_near(options[0].value - options[1].value, 0.1 * (0.3 - 0.1));
        assert_near(options[2].value - options[0].value, 0.1 * (0.6 - 0.3));
    }
}

#[test]
fn a_candidate_is_good_only_for_its_own_psyche() {
    let (mut ann, mut bob, mut miner) = (player("ann"), player("bob"), psyche(""));
    let pass = ann.candidate("LongPass", Some("cy")).unwrap();
    bob.candidate("LongPass", Some("cy")).unwrap();
    miner.candidate("Lift", Some("cy")).unwrap();
    assert_eq!(ann.clone().choose(&[pass]), Ok(Some(0)));
    assert!(ann.forget("cy") && !ann.forget("cy") && !ann.forget("ann"));
    let mut replaced = ann.clone();
    replaced.witness("dee", "Shoot", 1.0).unwrap();
    for mut psyche in [bob, miner, ann, replaced] {
        assert_eq!(psyche.choose(&[pass]), Err(Error::ForeignCandidate));
    }
}

#[test]
fn forgetting_makes_room_and_leaves_no_trace_in_the_mood() {
    let mut crowded = psyche("");
    (0..4096).for_each(|who| crowded.set(Quantity::Emotion(&who.to_string()), 0.9).unwrap());
    assert_eq!(crowded.witness("bob", "Dig", 1.0), Err(Error::TooManyCharacters));
    assert!((0..4096).all(|who| crowded.forget(&who.to_string())));
    let [crowded, fresh] = [crowded, psyche("")].map(|mut psyche| {
        psyche.witness("bob", "Dig", 1.0).unwrap();
        psyche.readings().map(|(quantity, value)| format!("{quantity} {value}")).collect::<Vec<_>>()
    });
    assert_eq!(crowded, fresh);
}

/// Section 7.5.2, with no pitch: every other action succeeds.
#[test]
fn a_negative_player_tackles_more_aggressively_and_passes_less() {
    let [negative, positive] = [0.2, 0.8].map(|held| {
        let mut psyche = player("ann");
        psyche.set_emotions(Emotions::Held(held)).unwrap();
        psyche.set_selection(Selection::Draw);
        let without_ball = ["AggressiveTackle", "TacticTackle", "Guard"];
        let situations = [without_ball, ["DirectPass", "Dribble", "Shoot"]];
        let (mut counts, mut tries) = ([0.0; 2], [[0; 3]; 2]);
        for turn in 0..20_000 {
            let actions = situations[turn % 2];
            let partner = |action| (action == "DirectPass").then_some("bob");
            let candidates =
                actions.map(|action| psyche.candidate(action, partner(action)).unwrap());
            let chosen = psyche.choose(&candidates).unwrap().unwrap();
            counts[turn % 2] += f64::from(chosen == 0);
            tries[turn % 2][chosen] += 1;
            let outcome = if tries[turn % 2][chosen] % 2 == 0 { 1.0 } else { -1.0 };
            psyche.witness("ann", actions[chosen], outcome).unwrap();
            partner(actions[chosen])
                .inspect(|mate| psyche.witness(mate, "Receive", outcome).unwrap());
        }
        counts
    });
    assert!(negative[0] > 1.1 * positive[0], "{negative:?} {positive:?}");
    assert!(positive[1] > 1.1 * negative[1], "{negative:?} {positive:?}");
}

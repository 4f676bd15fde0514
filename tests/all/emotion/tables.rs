//! Tables 3 to 7 of the thesis. Each row starts at its old value, and must move as it did there.

use mentalis::emotion::Quantity::{self, *};

use super::player;

type Row<'a> = (Quantity<'a>, f64, f64);

/// The opposite outcomes must move each value the other way, or a drift alone could pass.
#[track_caller]
fn replay(role: &str, seen: &[(&str, &str)], outcome: f64, rows: &[Row<'_>]) {
    for sign in [1.0, -1.0] {
        let mut psyche = player("me");
        psyche.assign_role("me", role).unwrap();
        psyche.assign_role("10", "attacker").unwrap();
        let old_of = |wanted| rows.iter().find(|row| row.0 == wanted).map(|row| row.1);
        // What a table leaves out is set so that its values are at rest.
        let capabilities: Vec<_> = (psyche.clone().readings())
            .filter_map(|(quantity, _)| match quantity {
                Capability(who, action) => Some((who.to_owned(), action.to_owned())),
                _ => None,
            })
            .collect();
        for (who, action) in &capabilities {
            let trust = rows.iter().find(|row| row.0 == Trust(who)).map_or(0.5, |row| row.1);
            psyche.set(Capability(who, action), trust).unwrap();
        }
        if let Some((mood, own)) = old_of(Mood).zip(old_of(Emotion("me"))) {
            for mate in ["10", "mate"] {
                psyche.set(Emotion(mate), 2.0 * mood - own).unwrap();
            }
        }
        let is_capability = |row: &&Row<'_>| matches!(row.0, Capability(..));
        let settled = rows.iter().filter(|row| !is_capability(row));
        settled.for_each(|&(quantity, old, _)| psyche.set(quantity, old).unwrap());
        let mut exact = psyche.clone();
        rows.iter().for_each(|&(quantity, old, _)| exact.set(quantity, old).unwrap());
        for (who, action) in seen {
            psyche.witness(who, action, sign * outcome).unwrap();
            exact.witness(who, action, sign * outcome).unwrap();
        }
        for row @ &(quantity, old, new) in rows {
            let now = if is_capability(&row) { &exact } else { &psyche }.get(quantity).unwrap();
            assert!(
                sign * (now - old) * (new - old) > 1e-9,
                "{quantity}: {old} to {now}, not {new}"
            );
        }
    }
}

#[test]
fn table_3_capabilities() {
    let (dribble, receive) = (Capability("me", "Dribble"), Capability("me", "Receive"));
    replay(
        "defender",
        &[("me", "Dribble")],
        1.0,
        &[(dribble, 0.5, 0.549), (Trust("me"), 0.488, 0.493)],
    );
    let rows = [(receive, 0.399, 0.476), (dribble, 0.5, 0.548), (Trust("me"), 0.472, 0.48)];
    replay("attacker", &[("me", "Receive"), ("me", "Dribble")], 1.0, &rows);
}

#[test]
fn table_4_trust() {
    replay("attacker", &[("me", "Receive")], 1.0, &[(Trust("me"), 0.427, 0.432)]);
    for (role, old, new) in
        [("midfielder", 0.488, 0.489), ("attacker", 0.489, 0.49), ("attacker", 0.5003, 0.5007)]
    {
        replay(role, &[("10", "Receive")], 1.0, &[(Trust("10"), old, new)]);
    }
    let mut looking_away = player("7");
    looking_away.set(Trust("10"), 0.548).unwrap();
    looking_away.witness("8", "Receive", 1.0).unwrap();
    assert_eq!(looking_away.trust("10"), 0.548);
}

#[test]
fn table_5_mood_and_emotion() {
    let passing = [("me", "Receive"), ("me", "DirectPass"), ("mate", "Receive")];
    let players = [
        ("midfielder", &passing[..], [0.38, 0.592, 0.468, 0.591]),
        ("attacker", &passing, [0.661, 0.745, 0.589, 0.66]),
        ("midfielder", &passing, [0.759, 0.832, 0.62, 0.693]),
        ("attacker", &passing[..1], [0.309, 0.349, 0.431, 0.448]),
    ];
    for (role, seen, [own, new_own, mood, new_mood]) in players {
        replay(role, seen, 1.0, &[(Emotion("me"), own, new_own), (Mood, mood, new_mood)]);
    }
}

#[test]
fn table_6_scoring() {
    let rows = [
        (Capability("me", "Shoot"), 0.509, 0.602),
        (Trust("me"), 0.522, 0.552),
        (Emotion("me"), 0.366, 0.686),
        (Mood, 0.398, 0.557),
    ];
    replay("attacker", &[("me", "Receive"), ("me", "Dribble"), ("me", "Shoot")], 1.0, &rows);
}

#[test]
fn table_7_frustration() {
    for (outcome, old, new) in
        [(1.0, 0.425, 0.341), (1.0, 0.611, 0.542), (-1.0, 0.355, 0.389), (-1.0, 0.42, 0.474)]
    {
        let row = (Desire("release_frustration"), old, new);
        replay("defender", &[("me", "AggressiveTackle")], outcome, &[row]);
    }
    replay("defender", &[("me", "AggressiveTackle")], 1.0, &[(Emotion("me"), 0.5, 1.0)]);
}

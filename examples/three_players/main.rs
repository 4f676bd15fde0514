//! Three team-mates play four matches, with emotion and without, and decide differently.
//!
//! `cargo run --example three_players`

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::ControlFlow;

use mentalis::Scenario;
use mentalis::emotion::{Emotions, Note, Weighed};

const MATCHES: [&str; 4] = ["good", "bad", "comeback", "collapse"];

#[derive(Default)]
struct Match {
    /// By tick and player.
    choices: BTreeMap<(u32, String), Weighed>,
    last_moods: BTreeMap<String, f64>,
}

fn play(name: &str, emotions: Emotions) -> Result<Match, Box<dyn Error>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/plans/emotion");
    let (mut scenario, mut played) =
        (Scenario::load(format!("{folder}/{name}.toml"))?, Match::default());
    scenario.psyches_mut().try_for_each(|psyche| psyche.set_emotions(emotions))?;
    scenario.watch(|tick, psyche, notes| {
        for note in notes {
            if let Note::Decision(decision) = note
                && let Some(chosen) = decision.chosen
            {
                played
                    .choices
                    .insert((tick, psyche.name().into()), decision.options[chosen].clone());
            }
        }
        played.last_moods.insert(psyche.name().into(), psyche.mood());
        ControlFlow::Continue(())
    })?;
    Ok(played)
}

/// Prints where the two runs of a match part, and returns how often, and the team's last mood.
fn compare(name: &str) -> Result<(usize, f64), Box<dyn Error>> {
    let (with, without) = (play(name, Emotions::On)?, play(name, Emotions::Off)?);
    let pairs =
        with.choices.iter().filter_map(|(when, one)| Some((when, one, without.choices.get(when)?)));
    let differences: Vec<_> = pairs.filter(|(_, one, other)| one.action != other.action).collect();
    let mood = with.last_moods.values().sum::<f64>() / with.last_moods.len() as f64;
    println!(
        "{name}: {} of {} choices differ; the team's mood ends at {mood:.2}",
        differences.len(),
        with.choices.len()
    );
    for ((tick, player), one, other) in &differences {
        println!(
            "  tick {tick:2}  {player:5} {one:11} {:.3} with emotion, {other:11} {:.3} without",
            one.value, other.value
        );
    }
    Ok((differences.len(), mood))
}

fn main() -> Result<(), Box<dyn Error>> {
    MATCHES.into_iter().try_for_each(|name| compare(name).map(drop))
}

#[test]
fn emotion_changes_choices_in_every_match_and_mood_follows_the_play() {
    let [good, bad, comeback, collapse] = MATCHES.map(|name| compare(name).unwrap());
    assert!([good, bad, comeback, collapse].iter().all(|(differences, _)| *differences > 0));
    assert!([comeback, collapse].iter().all(|mixed| bad.1 < mixed.1 && mixed.1 < good.1));
}

//! A thief, a store owner and a guard, whose roles come from `theories/store.scene`. The guard
//! reads the thief's plans from what he does. It is played twice: the second thief has an observer
//! too, knows what the guard would conclude, and browses until the guard has gone.
//!
//! `cargo run --example store`

mod actor;

use std::path::{Path, PathBuf};

use mentalis::observer::{Observer, Scene, Story};
use mentalis::{Fact, Library};

use actor::Actor;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const CAST: [(&str, &str); 3] = [("gent", "thief"), ("mara", "owner"), ("sergeant", "guard")];
const GUARD_STAYS: std::ops::Range<u32> = 2..12;

#[derive(Debug, PartialEq)]
enum Ending {
    Arrested,
    GotTheRing,
}

/// The story, with this file for the thief's plans.
fn story(thief: &str) -> Outcome<Story> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("theories/store.scene");
    let plans = |files: &[PathBuf]| {
        let cast = |file: &PathBuf| {
            if file.ends_with("thief.plan") { file.with_file_name(thief) } else { file.clone() }
        };
        files
            .iter()
            .map(cast)
            .fold(Library::builder().any_host_names(), |all, it| all.file(it))
            .build()
    };
    Ok(Story::load_with(path, plans)?)
}

/// Gives everyone their role in a new scene. Those with none leave.
fn recast(actors: &mut Vec<Actor>, scene: &Scene, observer: &Observer) -> Outcome<()> {
    println!("   scene: {}", scene.name());
    actors.extract_if(.., |actor| scene.role(actor.role.name()).is_none()).for_each(Actor::leave);
    for (name, role) in CAST.iter().filter_map(|&(name, role)| Some((name, scene.role(role)?))) {
        match actors.iter_mut().find(|actor| actor.name() == name) {
            Some(actor) => actor.take(role)?,
            None => actors.push(Actor::new(name, role, observer.clone())?),
        }
    }
    Ok(())
}

fn play(thief: &str) -> Outcome<Ending> {
    println!("\nWith {thief}:");
    // Everyone expects an ordinary thief, whatever plans this one has.
    let (acted, mut stage) = (story(thief)?, Observer::of_story(&story("thief.plan")?));
    let (mut actors, mut playing, mut is_distracted) = (Vec::new(), String::new(), false);
    for frame in 1..30 {
        let has_guard = GUARD_STAYS.contains(&frame);
        if has_guard { stage.know("Present guard") } else { stage.know_not("Present guard") }?;
        let now = stage.scene().map(Scene::name).unwrap_or_default();
        if let Some(scene) = acted.scenes().iter().find(|it| it.name() == now && playing != now) {
            playing = now.into();
            recast(&mut actors, scene, &stage)?;
        }
        let in_sight = [("Present guard", has_guard), ("Distracted owner", is_distracted)];
        let in_sight: Vec<_> =
            in_sight.iter().filter(|(_, holds)| *holds).map(|(fact, _)| *fact).collect();
        let mut started: Vec<(&str, Fact)> = Vec::new();
        for actor in &mut actors {
            started.extend(actor.act(&in_sight)?.into_iter().map(|action| (actor.name(), action)));
        }
        for (who, action) in started {
            println!("{frame:2} {who}: {action}");
            match action.name() {
                "Arrest" => return Ok(Ending::Arrested),
                "Close" => return Ok(Ending::GotTheRing),
                name => is_distracted |= name == "Distract",
            }
            stage.saw(who, &action)?;
            actors.iter_mut().try_for_each(|actor| actor.see(who, &action))?;
        }
    }
    Err("the story did not end".into())
}

fn main() -> Outcome<()> {
    for thief in ["thief.plan", "sly-thief.plan"] {
        println!("   {:?}", play(thief)?);
    }
    Ok(())
}

#[test]
fn only_the_thief_who_sees_himself_as_the_guard_does_gets_away() {
    assert_eq!(play("thief.plan").unwrap(), Ending::Arrested);
    assert_eq!(play("sly-thief.plan").unwrap(), Ending::GotTheRing);
}

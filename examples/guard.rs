//! A first embedding: one guard, facts as text, and actions that take a few frames.
//!
//! `cargo run --example guard`

use mentalis::{Action, ActionId, Agent, Host, Library, Outcome, Status};

#[derive(Default)]
struct Game {
    frame: u32,
    /// Each running action, and the frame in which it ends.
    running: Vec<(ActionId, u32)>,
}

impl Host for Game {
    fn start(&mut self, action: Action<'_>) -> Status {
        println!("{:2} start {action}", self.frame);
        if action.name() == "Shout" {
            return Status::Success;
        }
        self.running.push((action.id(), self.frame + 2));
        Status::Running
    }

    fn cancel(&mut self, action: Action<'_>) {
        println!("{:2} cancel {action}", self.frame);
        self.running.retain(|&(id, _)| id != action.id());
    }
}

fn in_sight(frame: u32) -> &'static [&'static str] {
    match frame {
        6 => &["Sees thief"],
        9.. => &["Sees thief", "InReach thief"],
        _ => &[],
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let actions = ["Walk", "Unlock", "Search", "Chase", "Arrest", "Shout"];
    let library = Library::compile("guard.plan", include_str!("../plans/guard.plan"), &actions)?;
    let mut guard = Agent::new(&library.with_level(["After gate yard", "After yard gate"])?);
    guard.believe("Post gate")?;
    guard.believe("SG_Guard")?;

    let mut game = Game::default();
    while guard.believes("SG_Guard")? && game.frame < 100 {
        game.frame += 1;
        for (id, _) in game.running.extract_if(.., |&mut (_, end)| end <= game.frame) {
            guard.finish(id, Outcome::Success);
        }
        guard.perceive(in_sight(game.frame))?;
        guard.tick(&mut game);
    }
    if guard.believes("Caught thief")? { Ok(()) } else { Err("the thief got away".into()) }
}

#[test]
fn the_guard_catches_the_thief() {
    main().unwrap();
}

//! A companion stops following a careless player, and comes back when the player takes care.
//!
//! `cargo run --example companion`

use std::error::Error;

use mentalis::emotion::{HOST_NAMES, Personality, Psyche};
use mentalis::{Action, ActionId, Agent, Host, Library, Status};

/// What the companion does in this room.
#[derive(Default)]
struct Body(Option<(ActionId, String)>);

impl Host for Body {
    fn start(&mut self, action: Action<'_>) -> Status {
        self.0 = Some((action.id(), action.name().into()));
        Status::Running
    }

    fn cancel(&mut self, _: Action<'_>) {
        self.0 = None;
    }
}

/// From -1, straight into a trap, to 1.
fn care_in(room: u32) -> f64 {
    if (4..=11).contains(&room) { -1.0 } else { 0.9 }
}

/// What the companion did in each room.
fn explore() -> Result<Vec<String>, Box<dyn Error>> {
    let plans = include_str!("../../plans/emotion/companion.plan");
    let names = [&["Follow", "Scout", "Scold"], &HOST_NAMES[..]].concat();
    let mut agent = Agent::new(&Library::compile("companion.plan", plans, &names)?);
    agent.perceive(["Leader player", "SG_Explore"])?;
    let personality = include_str!("../../theories/companion.personality");
    let mut psyche =
        Psyche::new(&Personality::parse("companion.personality", personality)?, "mira");

    let (mut body, mut deeds) = (Body::default(), Vec::new());
    println!("room  player    companion  trust  liking  mood");
    for room in 1..=24 {
        agent.tick(&mut psyche.attach(&mut body));
        let (id, deed) = body.0.take().ok_or("the companion does nothing")?;
        let care = care_in(room);
        let outcome = match deed.as_str() {
            "Follow" => care,
            "Scold" => 0.5,
            // Alone, she finds little.
            _ => 0.1,
        };
        agent.finish(id, psyche.conclude(id, outcome)?);
        // When she follows, that outcome has already taught her about the player.
        if deed != "Follow" {
            psyche.witness("player", "Lead", care)?;
        }
        if care < 0.0 {
            psyche.appraise_event("trap_sprung", Some("player"))?;
        }
        let player = if care < 0.0 { "careless" } else { "careful" };
        let (trust, liking, mood) =
            (psyche.trust("player"), psyche.emotion("player"), psyche.mood());
        println!("{room:4}  {player:9} {deed:10} {trust:.2}   {liking:.2}    {mood:.2}");
        deeds.push(deed);
    }
    Ok(deeds)
}

fn main() -> Result<(), Box<dyn Error>> {
    explore().map(drop)
}

#[test]
fn trust_is_lost_and_slowly_won_back() {
    let deeds = explore().unwrap();
    assert!(deeds[..4].iter().all(|deed| deed == "Follow"));
    assert!(deeds[9..15].iter().all(|deed| deed != "Follow"));
    assert!(deeds.iter().any(|deed| deed == "Scold"));
    assert_eq!(deeds[23], "Follow");
}

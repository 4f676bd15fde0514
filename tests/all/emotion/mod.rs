mod choosing;
mod command;
mod files;
mod formulae;
mod plans;
mod random;
mod tables;

use mentalis::emotion::{Candidate, Decision, Note, Personality, Psyche};

/// Small enough to work out by hand. `settings` come after it.
fn psyche(settings: &str) -> Psyche {
    let text = format!(
        "CHOOSES SG_Work
         DESIRE gold 0.8, rest 0.4
         ACTION Dig
           SERVES gold 0.5, rest 0.1
         ACTION Nap
           SERVES rest 1
         ACTION Lift $Load $Mate
           PARTNER $Mate Dig
           SERVES gold 1
         ROLE miner
           IMPORTANCE gold 0.75, rest 0.25
           TRUST Dig 0.6, Lift 0.4
           SELF_TRUST Dig 0.2, Nap 0.8
         ROLE idler
           IMPORTANCE gold 0, rest 0.5
           TRUST Nap 1
           SKILLS Nap 0.9
           WANTS rest 1
         EVENT strike
           SERVES gold 1
           WANTS gold 0.4, rest 0.7
         EVENT cave_in
           HARMS gold 0.5
         {settings}"
    );
    Psyche::new(&Personality::parse("mine.personality", &text).unwrap(), "ann")
}

fn player(name: &str) -> Psyche {
    Psyche::new(&Personality::load("theories/soccer.personality").unwrap(), name)
}

fn decide(psyche: &mut Psyche, candidates: &[Candidate]) -> Decision {
    psyche.set_tracing(true);
    let chosen = psyche.choose(candidates).unwrap();
    let Some(Note::Decision(decision)) = psyche.take_notes().pop() else { panic!("no decision") };
    assert_eq!(decision.chosen, chosen);
    decision
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-12, "{found} is not {wanted}");
}

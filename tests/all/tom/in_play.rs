use mentalis::Agent;
use mentalis::tom::{Error, Manipulator};

use super::answers::SEATS;
use super::{PLAYER, reasoners, theory};
use crate::support::{Recorder, agent, library, texts};

const WATCHER: &str =
    "@Show yourself\nStartGame\nWHILE establish(enemy_approaching) player\n=>\nEXECUTE Loom";

fn beliefs(agent: &Agent) -> Vec<String> {
    texts(agent.facts())
}

#[test]
fn the_answer_switches_plans_on_before_the_first_tick_and_off_on_news() {
    for reasoner in reasoners(&theory(PLAYER)) {
        let mut npc = agent(&library(WATCHER), &["StartGame"]);
        let mut mind = Manipulator::with_reasoner(reasoner, "player");
        mind.settle(&mut npc).unwrap();
        assert_eq!(Recorder::after_tick(&mut npc).log, ["Loom"]);

        mind.learn("enemy_approaching", Some(true)).unwrap();
        assert!(mind.think(&mut npc, u64::MAX).unwrap());
        assert_eq!(mind.answer().unwrap().cost, 0.0);
        assert!(Recorder::after_tick(&mut npc).log.is_empty(), "what works is kept up");

        for item in ["red", "green", "blue", "yellow"] {
            mind.learn(&format!("near_item {item}"), Some(false)).unwrap();
        }
        let mut mind = std::thread::scope(|threads| threads.spawn(move || mind).join().unwrap());
        mind.settle(&mut npc).unwrap();
        assert_eq!(Recorder::after_tick(&mut npc).log, ["cancel Loom"]);
    }
}

#[test]
fn a_negative_literal_is_believed_as_prevent_unless_the_plans_rule_it_out() {
    let theory = theory(
        "OBSERVATION lit(hall), noise\nAVOID lit(hall) OR ~noise\nMANIPULATE lit(hall), noise",
    );
    let settled = |plans| {
        let mut npc = Agent::new(&library(plans));
        Manipulator::new(&theory, "ann").unwrap().settle(&mut npc).unwrap();
        beliefs(&npc)
    };
    assert_eq!(settled(""), ["prevent(lit(hall)) ann", "establish(noise) ann"]);
    assert_eq!(settled("PERCEPT prevent($What) $Who"), ["prevent(lit(hall)) ann"]);
}

#[test]
fn a_budget_spreads_the_work_the_same_way_in_every_run_however_much_news_comes() {
    let run = |solver: usize| {
        let mut mind =
            Manipulator::with_reasoner(reasoners(&theory(PLAYER)).remove(solver), "player");
        let mut npc = Agent::new(&library(""));
        let answered = (0..2000).filter(|tick| {
            mind.learn("near_door", Some(tick % 2 == 0)).unwrap();
            mind.think(&mut npc, 60).unwrap()
        });
        (answered.collect::<Vec<_>>(), beliefs(&npc))
    };
    for solver in 0..reasoners(&theory(PLAYER)).len() {
        let (ticks, facts) = run(solver);
        assert!(ticks.len() > 2 && ticks[0] > 2, "{ticks:?}");
        assert_eq!(facts, ["establish(enemy_approaching) player"]);
        assert_eq!(run(solver).0, ticks);
    }
}

#[test]
fn a_search_that_gives_up_says_so_once() {
    for mut reasoner in reasoners(&theory(SEATS)) {
        reasoner.set_work_limit(200_000);
        let (mut mind, mut npc) =
            (Manipulator::with_reasoner(reasoner, "player"), Agent::new(&library("")));
        let ticks: Vec<_> = (0..100).map(|_| mind.think(&mut npc, 10_000)).collect();
        assert!(ticks[..10].iter().all(|tick| *tick == Ok(false)));
        assert_eq!(
            Vec::from_iter(ticks.into_iter().filter_map(Result::err)),
            [Error::TooHard(200_000)]
        );
        assert!(mind.is_settled() && mind.answer().is_none());
    }
}

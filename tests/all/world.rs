use std::num::{NonZeroU32, NonZeroUsize};

use mentalis::{Agent, AgentId, Error, FrameLimit, Outcome, World};

use crate::support::{Recorder, agent, library, texts};

const TALKER: &str = "
@Ask\nCurious $Who\n=>\nASK $Who SG_Think -> $Answer [got, none]\n[got] EXECUTE NowGot $Answer [done]\n[none] EXECUTE NowNone
@Think\nSG_Think -> 42\n=>\nEXECUTE Ponder
@Nap\nTired $Time\n=>\nSLEEP $Time\nEXECUTE NowWake
@Spin\nRestless\n=>\n[again] EXECUTE NowFidget [again]
";

fn world_of<const N: usize>(names: [&str; N]) -> (World<Recorder>, [AgentId; N]) {
    let (library, mut world) = (library(TALKER), World::new());
    let ids = names.map(|name| world.spawn(name, &library, Recorder::default()).unwrap());
    (world, ids)
}

fn asking() -> (World<Recorder>, [AgentId; 2]) {
    let (mut world, [ann, bob]) = world_of(["ann", "bob"]);
    world.agent_mut(ann).unwrap().believe("Curious bob").unwrap();
    world.tick();
    world.tick();
    (world, [ann, bob])
}

#[test]
fn removing_an_agent_cancels_its_actions_and_refuses_its_askers() {
    let (mut world, [ann, bob]) = asking();
    assert_eq!(world.remove(bob).unwrap().log, ["Ponder", "cancel Ponder"]);
    world.tick();
    assert_eq!(world.body(ann).unwrap().log, ["NowNone"]);
}

#[test]
fn a_new_agent_inherits_nothing_from_a_removed_one() {
    let (mut world, [old, bob]) = asking();
    let library = world.agent(old).unwrap().library().clone();
    assert_eq!(
        world.spawn("ann", &library, Recorder::default()),
        Err(Error::NameTaken("ann".into()))
    );
    world.remove(old).unwrap();
    let new = world.spawn("ann", &library, Recorder::default()).unwrap();
    assert_eq!(
        (world.agent_mut(old).err(), world.remove(old).err()),
        (Some(Error::NoSuchAgent), Some(Error::NoSuchAgent))
    );
    assert_eq!((world.find("ann"), world.len()), (Some(new), 2));
    // The same question, from the same step. The answer to the old one must not do for it.
    world.agent_mut(new).unwrap().believe("Curious bob").unwrap();
    let for_the_old = world.body(bob).unwrap().running[0];
    world.agent_mut(bob).unwrap().finish(for_the_old, Outcome::Success);
    (0..3).for_each(|_| drop(world.tick()));
    assert!(world.body(new).unwrap().log.is_empty());
    let for_the_new = world.body(bob).unwrap().running[1];
    world.agent_mut(bob).unwrap().finish(for_the_new, Outcome::Success);
    (0..2).for_each(|_| drop(world.tick()));
    assert_eq!(world.body(new).unwrap().log, ["NowGot 42"]);
}

#[test]
fn idle_agents_get_no_turn_until_their_time_comes() {
    let (mut world, [ann, bob, _]) = world_of(["ann", "bob", "cat"]);
    world.agent_mut(ann).unwrap().believe("Tired 3").unwrap();
    world.agent_mut(bob).unwrap().believe("Tired 5").unwrap();
    assert_eq!([(); 8].map(|()| world.tick().turns), [2, 0, 0, 1, 0, 1, 0, 0]);
    assert_eq!(world.body(bob).unwrap().log, ["NowWake"]);
}

#[test]
fn a_frame_limit_starves_nobody() {
    let (library, mut world) = (library(TALKER), World::new());
    for number in 0..150 {
        let id = world.spawn(format!("a{number}"), &library, Recorder::default()).unwrap();
        world.agent_mut(id).unwrap().believe("Restless").unwrap();
    }
    world.set_frame_limit(Some(FrameLimit {
        agents: NonZeroUsize::new(40).unwrap(),
        steps: NonZeroU32::MIN,
    }));
    for _ in 0..15 {
        let report = world.tick();
        assert_eq!((report.turns, report.deferred), (40, 110));
    }
    assert!(world.iter().all(|(_, _, body)| body.log.len() == 4 && body.faults.is_empty()));
}

#[test]
fn inputs_arrive_from_other_threads() {
    let (mut world, [ann, bob]) = asking();
    let (remote, pondering) = (world.remote(), world.body(bob).unwrap().running[0]);
    let send = move || {
        remote.finish(bob, pondering, Outcome::Success)?;
        remote.perceive(ann, ["Sees sky", "Sees sea"])?;
        remote.forget(ann, "Sees sky")?;
        remote.believe(ann, "Sees $X")
    };
    std::thread::spawn(send).join().unwrap().unwrap();
    assert!(matches!(&world.tick().refused[..], [(id, Error::Syntax { .. })] if *id == ann));
    world.tick();
    assert_eq!(world.body(ann).unwrap().log, ["NowGot 42"]);
    assert_eq!(
        texts(world.agent_mut(ann).unwrap().query("Sees $_", &mut ()).unwrap()),
        ["Sees sea"]
    );
}

#[test]
fn a_host_can_carry_messages_itself() {
    let library = library(TALKER);
    let (mut ann, mut bob, mut mail) =
        (agent(&library, &["Curious bob"]), Agent::new(&library), Vec::new());
    assert!(Recorder::after_tick(&mut ann.clone()).faults[0].reason.contains("no name"));
    ann.set_name("ann", 1).unwrap();
    ann.tick(&mut ());
    ann.send_into(&mut mail);
    let over_the_wire =
        serde_json::from_str(&serde_json::to_string(&mail.remove(0)).unwrap()).unwrap();
    bob.receive(&over_the_wire).unwrap();
    let pondering = Recorder::after_tick(&mut bob).running[0];
    bob.finish(pondering, Outcome::Success);
    bob.tick(&mut ());
    bob.send_into(&mut mail);
    assert_eq!(mail[0].receiver(), "ann");
    ann.receive(&mail[0]).unwrap();
    assert_eq!(Recorder::after_tick(&mut ann).log, ["NowGot 42"]);
}

#[test]
fn a_busy_intention_starves_no_other_under_a_cap_on_steps() {
    let library = library(
        "@Count\nSG_Count\nPRIORITY 1\n=>\n[again] SET $N = 1 [again]\n@Flinch\nHit\n=>\nEXECUTE NowFlinch",
    );
    for cap in [50, 999, 1000] {
        let (mut agent, mut host) = (agent(&library, &["SG_Count", "Hit"]), Recorder::default());
        (0..1000 / cap + 2).for_each(|_| agent.tick_within(cap, &mut host));
        assert_eq!(host.log, ["NowFlinch"], "{cap}");
    }
}

#[test]
fn an_agent_that_has_slept_sees_the_worlds_time() {
    let (library, mut world) = (library("RULE Late IF now() > 50"), World::new());
    let ann = world.spawn("ann", &library, ()).unwrap();
    world.set_time(99.0).unwrap();
    assert_eq!(texts(world.agent_mut(ann).unwrap().query("Late", &mut ()).unwrap()), ["Late"]);
}

#[test]
fn an_id_from_another_world_names_nobody() {
    let ((_, [stranger]), (mut world, _)) = (world_of(["ann"]), world_of(["ann"]));
    assert_eq!(world.remove(stranger).err(), Some(Error::NoSuchAgent));
}

#[test]
fn a_turn_that_panics_costs_nobody_theirs() {
    let (mut world, ids) = world_of(["ann", "bob"]);
    ids.iter().for_each(|&id| world.agent_mut(id).unwrap().believe("Tired 1").unwrap());
    let broken = std::panic::AssertUnwindSafe(|| world.tick_with(|_| panic!("the game's own")));
    assert!(std::panic::catch_unwind(broken).is_err());
    assert_eq!(world.tick().turns, 2);
}

//! The observer in a story: which scene it is, and who has which role.

use super::automaton::Automaton;
use super::guess::Truth;
use super::story::{Cue, pattern};
use super::{Attitude, Belief, Observer, Scene, Story, publish};
use crate::program::Signature;
use crate::{Error, Fact};

/// A scene or role was named that the story does not have.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no {what} `{name}`{others}")]
pub struct NotInStory {
    what: &'static str,
    name: String,
    others: String,
}

impl NotInStory {
    fn new<'a>(what: &'static str, name: &str, others: impl Iterator<Item = &'a str>) -> Self {
        let others = Vec::from_iter(others.collect::<std::collections::BTreeSet<_>>()).join(", ");
        let others = if others.is_empty() { others } else { format!("; choose from {others}") };
        NotInStory { what, name: name.into(), others }
    }
}

#[derive(Clone)]
pub(super) struct Stage {
    pub story: Story,
    place: usize,
    /// The facts that hold, of those that some `WHEN` asks about.
    facts: Vec<Fact>,
}

impl Stage {
    pub fn scene(&self) -> &Scene {
        &self.story.scenes()[self.place]
    }

    fn exit(&self, is_met: impl Fn(&Cue) -> bool) -> Option<usize> {
        self.scene().exits.iter().find(|(cue, _)| is_met(cue)).map(|&(_, to)| to)
    }

    fn exit_by_facts(&self) -> Option<usize> {
        let holds = |wanted: &Belief| {
            self.facts.iter().any(|fact| pattern::covers(&wanted.fact, fact)) == wanted.holds
        };
        self.exit(|cue| matches!(cue, Cue::Facts(all) if all.iter().all(holds)))
    }

    /// Says whether that changed anything that a `WHEN` asks about.
    fn note(&mut self, fact: &Fact, truth: Truth) -> bool {
        let cues = self.story.scenes().iter().flat_map(|scene| &scene.exits);
        let mut asked =
            cues.flat_map(|(cue, _)| if let Cue::Facts(all) = cue { &all[..] } else { &[] });
        let signature = Signature::of(fact);
        if !asked.clone().any(|it| it.fact.name() == fact.name())
            || self.facts.contains(fact) == (truth == Truth::Holds)
        {
            return false;
        }
        let relations = self
            .story
            .content
            .libraries
            .iter()
            .flat_map(|it| it.0.program.relations_named(fact.name()));
        let keys = relations.filter(|it| it.signature == signature).find_map(|it| it.keys);
        let keys = keys.filter(|_| truth == Truth::Holds).unwrap_or(signature.arity);
        self.facts.retain(|old| {
            Signature::of(old) != signature || old.args()[..keys] != fact.args()[..keys]
        });
        if truth == Truth::Holds && asked.any(|it| pattern::covers(&it.fact, fact)) {
            self.facts.push(fact.clone());
        }
        true
    }
}

/// `Enacts who role` says what a character's role is.
pub(super) fn is_casting(name: &str, arity: usize) -> bool {
    (name, arity) == ("Enacts", 2)
}

impl Observer {
    /// An observer of a story's characters, in its first scene. Any character may have any of the
    /// scene's roles, until [`set_role`](Observer::set_role) or a fact `Enacts who role` says which.
    pub fn of_story(story: &Story) -> Self {
        let mut observer =
            Observer::of_automata(story.content.libraries.iter().map(Automaton::new).collect());
        observer.stage = Some(Stage { story: story.clone(), place: 0, facts: Vec::new() });
        observer.go_to(Some(0));
        observer
    }

    /// The scene that the game is in. It changes by itself, as the story says, when the observer
    /// learns or sees something.
    pub fn scene(&self) -> Option<&Scene> {
        self.stage.as_ref().map(Stage::scene)
    }

    /// Begins a scene, whatever the story says.
    ///
    /// # Errors
    /// If the story has no such scene.
    pub fn enter(&mut self, scene: &str) -> Result<(), NotInStory> {
        let names = self.scenes().iter().map(Scene::name);
        let place = names.clone().position(|name| name == scene);
        self.go_to(Some(place.ok_or_else(|| NotInStory::new("scene", scene, names))?));
        Ok(())
    }

    /// Says what a character's role is, in every scene that has it, or that it is not known.
    ///
    /// # Errors
    /// If no scene has such a role.
    pub fn set_role(&mut self, who: &str, role: Option<&str>) -> Result<(), NotInStory> {
        let names = self.scenes().iter().flat_map(Scene::roles).map(|role| role.name());
        if let Some(role) = role.filter(|&role| !names.clone().any(|name| name == role)) {
            return Err(NotInStory::new("role", role, names));
        }
        self.with(who, |character, watch| {
            character.role = role.map(Into::into);
            character.recast(watch.automata, watch.stage);
        });
        Ok(())
    }

    /// Says how a character stands to its role and to the norms, which orders the conclusions.
    pub fn set_attitude(&mut self, who: &str, attitude: Attitude) {
        self.with(who, |character, _| character.set_attitude(attitude));
    }

    fn scenes(&self) -> &[Scene] {
        self.stage.as_ref().map_or(&[], |stage| stage.story.scenes())
    }

    /// A fact about the world has been learnt.
    pub(super) fn cue_by_fact(&mut self, fact: &Fact, truth: Truth) {
        if self.note_on_stage(fact, truth) {
            self.go_to(self.stage.as_ref().and_then(Stage::exit_by_facts));
        }
    }

    fn note_on_stage(&mut self, fact: &Fact, truth: Truth) -> bool {
        if let ([who, role], true) = (fact.args(), is_casting(fact.name(), fact.args().len())) {
            let (who, role) = (who.to_string(), role.to_string());
            let has_it =
                self.characters.get(&*who).is_some_and(|it| it.role.as_deref() == Some(&role));
            if truth == Truth::Holds || has_it {
                // A role that the story lacks says nothing of its plans.
                let _ = self.set_role(&who, (truth == Truth::Holds).then_some(&role));
            }
        }
        self.stage.as_mut().is_some_and(|stage| stage.note(fact, truth))
    }

    /// An action has been seen.
    pub(super) fn cue_by_action(&mut self, who: &str, action: &Fact) {
        let Some(stage) = &self.stage else { return };
        let mut suspected = Vec::new();
        if stage.exit(|cue| matches!(cue, Cue::Suspicion(_))).is_some() {
            suspected.extend(publish::likely(&self.report(who).goals).cloned());
        }
        let is_met = |cue: &Cue| match cue {
            Cue::Action(wanted) => pattern::covers(wanted, action),
            Cue::Suspicion(wanted) => suspected.iter().any(|goal| pattern::covers(wanted, goal)),
            Cue::Facts(_) => false,
        };
        self.go_to(self.stage.as_ref().and_then(|stage| stage.exit(is_met)));
    }

    /// Goes on through scenes whose end has come already, but into none twice.
    fn go_to(&mut self, mut next: Option<usize>) {
        let mut visited = Vec::new();
        while let Some(place) = next.filter(|place| !visited.contains(place)) {
            visited.push(place);
            self.begin(place);
            next = self.stage.as_ref().and_then(Stage::exit_by_facts);
        }
    }

    /// A fact of the story that an automaton has no room for stays unknown, which rules nothing out.
    fn begin(&mut self, place: usize) {
        let Some(stage) = &mut self.stage else { return };
        let (story, before) = (stage.story.clone(), std::mem::replace(&mut stage.place, place));
        let (old, new) = (&story.scenes()[before], &story.scenes()[place]);
        let mut tell = |place: usize, work: &dyn Fn(&mut Automaton) -> Result<(), Error>| {
            let own = self.characters.values_mut().filter_map(|it| it.automata.get_mut(place));
            own.chain([&mut self.automata[place]]).for_each(|automaton| _ = work(automaton));
        };
        for role in old.roles() {
            let kept = new.role(role.name()).map_or(&[][..], |role| &role.information);
            for belief in role.information.iter().filter(|belief| !kept.contains(belief)) {
                tell(role.automaton, &|it| it.know(&belief.fact, Truth::Unknown));
            }
        }
        for belief in new.initial_state() {
            let truth = Truth::from(belief.holds);
            (0..story.content.libraries.len())
                .for_each(|at| tell(at, &|it| it.know(&belief.fact, truth)));
        }
        for role in new.roles() {
            let goals: Vec<_> = role.standing_goals().cloned().collect();
            tell(role.automaton, &|it| it.set_goals(&goals));
            for belief in &role.information {
                tell(role.automaton, &|it| it.know(&belief.fact, belief.holds.into()));
            }
        }
        new.complete.iter().for_each(|name| self.know_all(name));
        for character in self.characters.values_mut() {
            let own = std::mem::take(&mut character.automata);
            character
                .recast(if own.is_empty() { &self.automata } else { &own }, self.stage.as_ref());
            character.automata = own;
        }
        for belief in new.initial_state() {
            self.note_on_stage(&belief.fact, belief.holds.into());
        }
    }
}

//! Scenes, their roles and norms, and what leads from one scene to the next.

mod build;
mod check;
pub mod pattern;
mod syntax;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use smol_str::SmolStr;

use super::Belief;
use crate::document::Document;
use crate::{Agent, Diagnostics, Error, Fact, Host, Library, Message};

/// The scenes of one `.scene` file. It never changes, and cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Story {
    pub(super) content: Arc<Content>,
    warnings: Diagnostics,
}

#[derive(Debug, Default)]
pub(super) struct Content {
    pub scenes: Vec<Scene>,
    /// One for each role, and another wherever a scene gives it other plans.
    pub libraries: Vec<Library>,
    /// Goals that stand for several, each with its parts.
    pub meanings: Vec<(Fact, Vec<Fact>)>,
}

/// A stretch of the game in which roles and norms stay the same.
#[derive(Debug, Default)]
pub struct Scene {
    name: SmolStr,
    roles: Vec<Role>,
    pub(super) forbidden: Vec<Fact>,
    pub(super) obliged: Vec<Fact>,
    initial_state: Vec<Belief>,
    pub(super) complete: Vec<SmolStr>,
    /// Each with the place of the scene that it leads to.
    pub(super) exits: Vec<(Cue, usize)>,
}

/// What ends a scene.
#[derive(Debug)]
pub(super) enum Cue {
    Facts(Vec<Belief>),
    Action(Fact),
    Suspicion(Fact),
}

/// The goals, information and plans of a part in one scene.
#[derive(Debug, Clone)]
pub struct Role {
    name: SmolStr,
    library: Library,
    /// Its place among [`Content::libraries`].
    pub(super) automaton: usize,
    /// Each after all that are preferred to it.
    pub(super) goals: Vec<RoleGoal>,
    pub(super) information: Vec<Belief>,
}

#[derive(Debug, Clone)]
pub(super) struct RoleGoal {
    /// As written.
    pub all_of: Vec<Fact>,
    /// With what each goal `MEANS` in its place.
    pub literals: Vec<Fact>,
    /// One bit for each of the role's goals that it is preferred to.
    pub over: u64,
}

impl Story {
    /// Reads a file, and the plan files that its roles name. Their plans may use any action.
    ///
    /// # Errors
    /// Every error and warning of all those files, if there is at least one error.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Story::load_with(path, |files| {
            files
                .iter()
                .fold(Library::builder().any_host_names(), |all, file| all.file(file))
                .build()
        })
    }

    /// As [`load`](Story::load), but `plans` makes each role's library from the paths of its files.
    ///
    /// # Errors
    /// As for [`load`](Story::load).
    pub fn load_with(
        path: impl AsRef<Path>,
        plans: impl FnMut(&[PathBuf]) -> Result<Library, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        Story::read(Document::on_disk(path.as_ref()), path.as_ref(), plans)
    }

    /// As [`load_with`](Story::load_with), from text. `name` is what messages call it, and what
    /// the paths of plan files are relative to.
    ///
    /// # Errors
    /// As for [`load`](Story::load).
    pub fn parse(
        name: &str,
        text: &str,
        plans: impl FnMut(&[PathBuf]) -> Result<Library, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        Story::read(Document::given(name, text), Path::new(name), plans)
    }

    fn read(
        document: Document<'_>,
        path: &Path,
        mut plans: impl FnMut(&[PathBuf]) -> Result<Library, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        let mut in_plans = Diagnostics::default();
        let mut compile = |files: &[PathBuf]| {
            let built = plans(files);
            in_plans.merge(built.as_ref().map_or_else(|errors| errors, Library::warnings));
            built.ok()
        };
        let mut loaded = document.load(|sources, whole, problems| {
            let statements = syntax::GRAMMAR.read(sources, whole, problems);
            let folder = path.parent().unwrap_or(Path::new(""));
            build::story(&statements, whole, folder, &mut compile, problems)
        });
        let (Ok((_, found)) | Err(found)) = &mut loaded;
        found.merge(&in_plans);
        loaded.map(|(content, warnings)| Story { content: Arc::new(content), warnings })
    }

    /// What was found in the file and its plans that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// In the order of the file. The game begins in the first.
    pub fn scenes(&self) -> &[Scene] {
        &self.content.scenes
    }
}

impl Content {
    /// The simple goals that a goal stands for.
    pub fn literals(&self, goal: &Fact) -> Vec<Fact> {
        let parts = self.meanings.iter().find_map(|(head, parts)| {
            let bound = pattern::bind(head, goal)?;
            Some(parts.iter().map(|part| pattern::fill(part, &bound)).collect())
        });
        parts.unwrap_or_else(|| vec![goal.clone()])
    }
}

impl Scene {
    /// The name after `SCENE`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In the order of the file.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The role of this name, if the scene has it.
    pub fn role(&self, name: &str) -> Option<&Role> {
        self.roles.iter().find(|role| role.name == name)
    }

    /// What holds and what does not when it begins.
    pub fn initial_state(&self) -> &[Belief] {
        &self.initial_state
    }

    /// Whether a norm forbids this action.
    pub fn forbids(&self, action: &Fact) -> bool {
        self.forbidden.iter().any(|norm| pattern::covers(norm, action))
    }

    /// Whether a norm requires this action.
    pub fn obliges(&self, action: &Fact) -> bool {
        self.obliged.iter().any(|norm| pattern::covers(norm, action))
    }
}

impl Role {
    /// The name after `ROLE`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its plans.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The goals that an agent can be given, preferred ones first.
    pub(super) fn standing_goals(&self) -> impl Iterator<Item = &Fact> {
        self.goals.iter().flat_map(|goal| &goal.all_of).filter(|goal| pattern::is_plain(goal))
    }

    fn gifts(&self) -> impl Iterator<Item = &Fact> {
        let known = self.information.iter().filter(|belief| belief.holds);
        known.map(|belief| &belief.fact).chain(self.standing_goals())
    }

    /// A new agent with the role's plans, information and goals. Preferred goals are the older.
    ///
    /// # Errors
    /// If they pass one of the library's limits.
    pub fn enact(&self) -> Result<Agent, Error> {
        let mut agent = Agent::new(&self.library);
        self.gifts().try_for_each(|fact| agent.believe(fact))?;
        Ok(agent)
    }

    /// Moves an agent to this role from the one that it has enacted so far.
    ///
    /// With the same plans, it gains and loses only the goals and information that differ, and
    /// goes on with the rest. With other plans, it is [retired](Agent::retire), and a new one takes
    /// over its beliefs. Returns the retired agent's last messages.
    ///
    /// # Errors
    /// As for [`enact`](Role::enact).
    pub fn take_over(
        &self,
        agent: &mut Agent,
        from: &Role,
        host: &mut impl Host,
    ) -> Result<Vec<Message>, Error> {
        let has = |role: &Role, fact: &Fact| role.gifts().any(|own| own == fact);
        let is_lost = |fact: &Fact| {
            let denied = |belief: &Belief| !belief.holds && belief.fact == *fact;
            has(from, fact) && !has(self, fact) || self.information.iter().any(denied)
        };
        if agent.library().0.program.identity == self.library.0.program.identity {
            agent
                .facts()
                .iter()
                .filter(|fact| is_lost(fact))
                .try_for_each(|fact| agent.forget(fact))?;
            self.gifts()
                .filter(|fact| !has(from, fact))
                .try_for_each(|fact| agent.believe(fact))?;
            return Ok(Vec::new());
        }
        let mut next = Agent::new(&self.library);
        for fact in agent.facts().iter().filter(|fact| !fact.is_goal() && !is_lost(fact)) {
            // The new plans may have no use for it.
            if let Err(limit @ Error::Limit(_)) = next.believe(fact) {
                return Err(limit);
            }
        }
        self.gifts().try_for_each(|fact| next.believe(fact))?;
        Ok(std::mem::replace(agent, next).retire(host))
    }
}

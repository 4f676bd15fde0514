//! Compiled plans, shared by any number of agents.

use std::fmt;
use std::sync::Arc;

use crate::agent::QuickStep;
use crate::handle::AsFact;
use crate::program::{Program, UNMENTIONED};
use crate::store::{Intern, Level, Values};
use crate::{Diagnostics, Error, FactHandle, LibraryBuilder, Limits, Symbol, Value};

/// Plans that are parsed, checked and compiled. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Library(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub program: Arc<Program>,
    pub level: Level,
    pub quick_steps: Box<[QuickStep]>,
    pub limits: Limits,
    warnings: Diagnostics,
}

impl Library {
    pub(crate) fn new(
        program: Arc<Program>,
        level: Level,
        limits: Limits,
        warnings: Diagnostics,
    ) -> Self {
        let quick_steps = QuickStep::table(&program, &level);
        Library(Arc::new(Shared { program, level, quick_steps, limits, warnings }))
    }

    /// Compiles one text. `name` is what messages call it, and `host_names` is as in
    /// [`LibraryBuilder::host_names`].
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn compile(name: &str, source: &str, host_names: &[&str]) -> Result<Self, Diagnostics> {
        Library::builder().source(name, source).host_names(host_names).build()
    }

    /// Starts a library of several files, or with other limits.
    pub fn builder<'a>() -> LibraryBuilder<'a> {
        LibraryBuilder::default()
    }

    /// What the checker found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The name of each action, predicate and function that the plans use.
    pub fn host_names(&self) -> impl Iterator<Item = &str> {
        self.0.program.callees.iter().map(|callee| callee.signature.name.as_str())
    }

    /// The name of each fact and goal that the plans mention. No other can affect them.
    pub fn fact_names(&self) -> impl Iterator<Item = &str> {
        self.0.program.relations.iter().skip(1).map(|relation| relation.signature.name.as_str())
    }

    /// The value of a `CONST`. Constants are replaced only in plans, not in the host's facts.
    pub fn constant(&self, name: &str) -> Option<Value> {
        self.0.program.constants.get(name).cloned()
    }

    /// The same plans, with facts that all agents made from the result know from the start.
    ///
    /// They are stored once, raise no events, and count as older than an agent's own. An agent
    /// that removes one removes it for itself only. Handles are good for both libraries,
    /// and the facts' words stay in both for good.
    ///
    /// # Errors
    /// If one of them is not a fact that can be stored, or is a goal.
    pub fn with_level(&self, facts: impl IntoIterator<Item = impl AsFact>) -> Result<Self, Error> {
        let Shared { program, level, limits, warnings, .. } = &*self.0;
        let (mut level, mut symbols) = (level.clone(), &program.symbols);
        for fact in facts {
            let (id, row) = program.resolve(fact.form(), &mut symbols)?.into_row(&mut symbols)?;
            let (relation, fact) = (program.relation(id), || {
                program.export(id, &row, Values { symbols, heap: &None })
            });
            if relation.is_goal || id == UNMENTIONED && fact().is_goal() {
                return Err(Error::GoalInLevel(fact().to_string()));
            }
            level.insert(&relation.shape, &row, relation.keys, &relation.searched);
        }
        Ok(Library::new(program.clone(), level, limits.clone(), warnings.clone()))
    }

    /// Resolves a fact once, for use in a hot loop.
    ///
    /// Its words stay in the library for good. Give names that keep changing as text or as a
    /// [`Fact`](crate::Fact), and each agent frees them when it no longer needs them.
    ///
    /// # Errors
    /// If it is not a fact that can be stored.
    pub fn fact(&self, fact: impl AsFact) -> Result<FactHandle, Error> {
        let program = &self.0.program;
        Ok(FactHandle {
            library: program.identity,
            fact: program.resolve(fact.form(), &mut &program.symbols)?,
        })
    }

    /// Resolves a word, string or term once. It stays in the library for good.
    ///
    /// # Errors
    /// If the value is a number, or past a limit of size.
    pub fn symbol(&self, value: impl Into<Value>) -> Result<Symbol, Error> {
        let program = &self.0.program;
        let val = (&program.symbols).import(&value.into())?;
        val.as_shared()
            .map(|_| Symbol { library: program.identity, val })
            .ok_or(Error::NumberAsSymbol)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library")
            .field("plans", &self.0.program.plans.len())
            .finish_non_exhaustive()
    }
}

//! Keeps a theory's answer among an agent's beliefs.

use super::search::Search;
use super::{Answer, Error, Literal, Reasoner, Theory};
use crate::value::Arguments;
use crate::{Agent, Fact, Value};

/// An NPC's theory of one player. The NPC believes `establish(observation) player` for each
/// observation that the answer wants made, and `prevent(observation) player` for each that it does not.
pub struct Manipulator {
    reasoner: Reasoner,
    about: Value,
    search: Option<Search>,
    /// Whether there is knowledge that no search has begun on.
    has_news: bool,
    answer: Option<Answer>,
    believed: Vec<Fact>,
}

impl Manipulator {
    /// `about` is the name under which the plans know the player.
    ///
    /// # Errors
    /// As for [`Reasoner::new`].
    pub fn new(theory: &Theory, about: impl Into<Value>) -> Result<Self, Error> {
        Ok(Manipulator::with_reasoner(Reasoner::new(theory)?, about))
    }

    /// For another solver or work limit.
    pub fn with_reasoner(reasoner: Reasoner, about: impl Into<Value>) -> Self {
        let about = about.into();
        Manipulator {
            reasoner,
            about,
            search: None,
            has_news: true,
            answer: None,
            believed: Vec::new(),
        }
    }

    /// As [`Reasoner::learn`]. News is taken up by [`think`](Manipulator::think).
    ///
    /// # Errors
    /// If the theory has no such observation.
    pub fn learn(&mut self, observation: &str, observed: Option<bool>) -> Result<(), Error> {
        self.has_news |= self.reasoner.learn(observation, observed)?;
        Ok(())
    }

    /// Brings the agent's beliefs up to date with all that is known, however long that takes. Call
    /// it before the first tick.
    ///
    /// # Errors
    /// As for [`think`](Manipulator::think).
    pub fn settle(&mut self, agent: &mut Agent) -> Result<(), Error> {
        self.search.take_if(|_| self.has_news);
        self.think(agent, u64::MAX).map(drop)
    }

    /// Works on any news for about `budget` units. Returns whether a new answer has entered the
    /// agent's beliefs; until then the last one stays.
    ///
    /// A search that has begun is finished first, so that a stream of news cannot starve it.
    ///
    /// # Errors
    /// If the work limit is reached, or the agent cannot take the facts. The search is then over
    /// until there is more news.
    pub fn think(&mut self, agent: &mut Agent, budget: u64) -> Result<bool, Error> {
        let has_begun = self.search.is_some();
        if !has_begun && !std::mem::take(&mut self.has_news) {
            return Ok(false);
        }
        let search = self.search.get_or_insert_with(|| self.reasoner.begin());
        let Some(ended) = self.reasoner.advance(search, budget).transpose() else {
            return Ok(false);
        };
        self.has_news = search.known != self.reasoner.known;
        self.search = None;
        self.publish(ended?, agent).map(|()| true)
    }

    /// Whether [`think`](Manipulator::think) has nothing to do.
    pub fn is_settled(&self) -> bool {
        self.search.is_none() && !self.has_news
    }

    /// The answer that the agent's beliefs come from.
    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }

    /// Facts that stay are left alone, so plans that depend on them run on.
    fn publish(&mut self, answer: Answer, agent: &mut Agent) -> Result<(), Error> {
        let fact = |literal: &Literal| {
            let name = if literal.holds { "establish" } else { "prevent" };
            Fact::with_term_name(
                name.into(),
                1,
                Arguments::from([literal.state.clone(), self.about.clone()]),
            )
        };
        let facts: Vec<_> = answer.manipulate.iter().flatten().map(fact).collect();
        let kept: foldhash::HashSet<_> = facts.iter().map(Fact::to_string).collect();
        let outdated = std::mem::replace(&mut self.believed, facts);
        self.answer = Some(answer);
        // Plans that declare their facts and leave this one out have no use for it.
        let if_wanted = |result| match result {
            Err(crate::Error::Undeclared(_)) => Ok(()),
            other => other,
        };
        for fact in outdated.iter().filter(|fact| !kept.contains(&fact.to_string())) {
            if_wanted(agent.forget(fact))?;
        }
        Ok(self.believed.iter().try_for_each(|fact| if_wanted(agent.believe(fact)))?)
    }
}

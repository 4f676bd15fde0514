//! Conclusions as an agent's ordinary beliefs.

use super::{Guess, Observer, Report, UNKNOWN};
use crate::{Agent, Error, Fact, Value};

/// Each fact that is published, and its number of arguments.
const PUBLISHED: [(&str, usize); 7] = [
    ("Pursues", 2),
    ("WillDo", 2),
    ("Believes", 2),
    ("Plays", 2),
    ("Baffles", 2),
    ("MayPursue", 3),
    ("MayDo", 3),
];

/// Above a half by more than rounding, so that neither of two equals counts as likely.
const LIKELY: f64 = 0.5 + 1e-9;

/// Those that are more likely than not.
pub(super) fn likely(guesses: &[Guess]) -> impl Iterator<Item = &Fact> {
    guesses.iter().filter(|guess| guess.confidence > LIKELY).map(|guess| &guess.fact)
}

/// `Steal ring` becomes `Steal(ring)`, and what cannot be told the word `unknown`.
fn as_value(fact: &Fact) -> Value {
    fn spelt(value: &Value) -> Value {
        match value {
            Value::Word(word) if word == UNKNOWN => "unknown".into(),
            Value::Term(term) => Value::term(term.name.clone(), term.args.iter().map(spelt)),
            other => other.clone(),
        }
    }
    match fact.args() {
        [] => fact.name().into(),
        args => Value::term(fact.name(), args.iter().map(spelt)),
    }
}

/// The arguments after the character's name, for each fact of one name.
fn rows(name: &str, report: &Report) -> Vec<Vec<Value>> {
    let likely = |guesses| likely(guesses).map(|fact| vec![as_value(fact)]).collect();
    let graded = |guesses: &[Guess]| {
        let rounded = guesses.iter().map(|it| (&it.fact, (it.confidence * 100.0).round() / 100.0));
        let notable = rounded.filter(|&(_, confidence)| confidence > 0.0);
        notable.map(|(fact, confidence)| vec![as_value(fact), confidence.into()]).collect()
    };
    match name {
        "Pursues" => likely(&report.goals),
        "WillDo" => likely(&report.predictions),
        "MayPursue" => graded(&report.goals),
        "MayDo" => graded(&report.predictions),
        "Believes" => (report.explanations.iter().filter(|one| one.confidence > LIKELY))
            .flat_map(|one| one.beliefs.iter().filter(|belief| belief.holds))
            .map(|belief| vec![as_value(&belief.fact)])
            .collect(),
        "Plays" => (report.roles.iter().filter(|one| one.confidence > LIKELY))
            .map(|one| vec![one.role.as_str().into()])
            .collect(),
        _ => report.unexplained.iter().map(|action| vec![as_value(action)]).collect(),
    }
}

impl Observer {
    /// Brings an agent's beliefs about all watched characters up to date. Of these, it gets the
    /// ones that its plans mention:
    ///
    /// | Fact | Meaning |
    /// |---|---|
    /// | `Pursues $Who $Goal` | more likely than not, such as `Pursues gent SG_Have(ring)` |
    /// | `WillDo $Who $Action` | likewise, the next action |
    /// | `Believes $Who $Fact` | likewise, a fact of its plan's context |
    /// | `Plays $Who $Role` | likewise, its role |
    /// | `Baffles $Who $Action` | no plan explains its last action |
    /// | `MayPursue $Who $Goal $Confidence` | each goal, to two decimals |
    /// | `MayDo $Who $Action $Confidence` | each next action, to two decimals |
    ///
    /// Other facts of these shapes are removed, so give an agent one observer. A fact that stays
    /// true raises no new event.
    ///
    /// # Errors
    /// If the agent's plans derive one of them by a rule, or it is at one of its limits.
    pub fn publish(&mut self, agent: &mut Agent) -> Result<(), Error> {
        let everyone: Vec<_> = self.characters.keys().cloned().collect();
        for (name, arity) in PUBLISHED {
            let mut mentioned = agent.library().0.program.relations_named(name);
            if !mentioned.any(|it| (it.signature.arity, it.signature.in_name) == (arity, 0)) {
                continue;
            }
            drop(mentioned);
            let mut facts = Vec::new();
            for who in &everyone {
                let about =
                    |row| Fact::new(name, [Value::Word(who.clone())].into_iter().chain(row));
                facts.extend(rows(name, self.report(who)).into_iter().map(about));
            }
            let old = agent.query(&format!("{name}{}", " $_".repeat(arity)), &mut ())?;
            if old != facts {
                let stays: foldhash::HashSet<_> = facts.iter().map(Fact::to_string).collect();
                let mut gone = old.iter().filter(|fact| !stays.contains(&fact.to_string()));
                gone.try_for_each(|fact| agent.forget(fact))?;
                facts.iter().try_for_each(|fact| agent.believe(fact))?;
            }
        }
        Ok(())
    }
}

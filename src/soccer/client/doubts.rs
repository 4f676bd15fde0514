//! Warnings for plans that are sound, and still cannot do on the pitch what they seem to.

use super::percepts::SIDES;
use crate::diagnostic::Problem;
use crate::mentions::Mention;
use crate::program::{Effect, Op, Program, trigger_id};
use crate::soccer::rules::PlayMode;
use crate::store::RelationId;
use crate::syntax::tree::ExprKind;

/// A percept that is tested for a word which it never has.
pub fn impossible_word(fact: &Mention<'_>) -> Option<Problem> {
    let (name, [argument], false) = (fact.name.text.as_str(), fact.args, fact.is_call) else {
        return None;
    };
    let words: &[&str] = match name {
        "Mode" => PlayMode::WORDS,
        _ if SIDES.iter().any(|(side, _)| *side == name) => &["ours", "theirs"],
        _ => return None,
    };
    let written = match &argument.kind {
        ExprKind::Word(word) if !words.contains(&word.as_str()) && !fact.is_alias(argument) => {
            word.to_string()
        }
        ExprKind::Text(text) => format!("{text:?}"),
        _ => return None,
    };
    let problem = Problem::warning(argument.span, format!("`{name}` is never `{written}`"));
    Some(problem.suggest(
        &written,
        words.iter().copied(),
        format!("it is one of {}", words.join(", ")),
    ))
}

/// Whether players would stand still for want of a goal. Plans for events alone need none.
pub fn lacks_a_goal(program: &Program) -> bool {
    let is_served = |id: RelationId| {
        program.relation(id).is_goal && !program.trigger(trigger_id(id, false)).plans.is_empty()
    };
    let asserted = program.steps.iter().filter_map(|step| match &step.op {
        Op::Effect(effect) | Op::ForEach(_, effect) if let Effect::Add(id, _) = **effect => {
            Some(id)
        }
        _ => None,
    });
    let mut adopted = program.first_facts.iter().map(|(id, _)| *id).chain(asserted);
    let wants_one =
        program.plans.is_empty() || program.relations.iter().any(|it| is_served(it.shape.id));
    wants_one && !adopted.any(is_served)
}

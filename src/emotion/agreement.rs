//! Whether a personality and a library of plans use the same names.

use foldhash::HashSet;

use super::personality::{Model, Names};
use super::{HOST_NAMES, Personality};
use crate::diagnostic::{Problem, closest, counted};
use crate::mentions::Mention;
use crate::syntax::tree::{ExprKind, Name};
use crate::{Diagnostics, Library};

impl Personality {
    /// Warns of a goal that these plans lack, of an action that they spell otherwise, and of each
    /// call of theirs that the psyche would refuse.
    pub fn check(&self, library: &Library) -> Diagnostics {
        let mut found = Diagnostics::new(self.0.sources.clone(), unused_names(&self.0, library));
        found.merge(&library.check_mentions(|mention| wrong_call(&self.0, mention)));
        found
    }
}

fn unused_names(Model { goals, action_names, .. }: &Model, library: &Library) -> Vec<Problem> {
    let facts: HashSet<_> = library.fact_names().collect();
    let calls: HashSet<_> = library.host_names().collect();
    let goals = goals.declared.iter().filter(|goal| !facts.contains(&*goal.text)).map(|goal| {
        Problem::warning(goal.span, format!("no plan mentions `{}`", goal.text)).suggest(
            &goal.text,
            library.fact_names(),
            "name the goal or event in the first line of the plans to choose among",
        )
    });
    let unused = action_names.declared.iter().filter(|name| !calls.contains(&*name.text));
    let actions = unused.filter_map(|Name { text, span }| {
        let strangers = library.host_names().filter(|name| action_names.get(name).is_none());
        let other = closest(text, strangers)?;
        let problem = Problem::warning(*span, format!("no plan executes `{text}`"));
        Some(problem.help(format!("the plans have `{other}`; spell the two alike")))
    });
    goals.chain(actions).collect()
}

fn wrong_call(model: &Model, call: &Mention<'_>) -> Option<Problem> {
    let name = call.is_call.then_some(call.name.text.as_str())?;
    let arity = HOST_NAMES.iter().find_map(|known| known.strip_prefix(name)?.strip_prefix('/'))?;
    let arity = arity.parse().ok()?;
    if call.args.len() != arity {
        // A function with another number of arguments is the game's own.
        let message = format!("`{name}` takes {}", counted(arity, "argument"));
        return name
            .starts_with(char::is_uppercase)
            .then(|| Problem::warning(call.name.span, message));
    }
    let (position, names): (_, &Names) = match name {
        "Appraise" | "capability" => (1, &model.action_names),
        "AssignRole" => (1, &model.role_names),
        "desire" => (0, &model.desire_names),
        "AppraiseEvent" | "AppraiseEventBy" | "Anticipate" | "RuleOut" | "attitude" => {
            (0, &model.event_names)
        }
        _ => return None,
    };
    let argument = Some(&call.args[position]).filter(|argument| !call.is_alias(argument))?;
    let (ExprKind::Word(word) | ExprKind::Text(word)) = &argument.kind else { return None };
    let problem = Problem::warning(argument.span, names.find(word).err()?.to_string());
    let help = format!("declare it there: `{} {word}`", names.kind.to_uppercase());
    Some(problem.suggest(word, names.iter(), help))
}

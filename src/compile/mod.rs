//! Checked trees to a [`Program`].

mod condition;
mod dependencies;
mod expression;
mod plan;
mod plan_index;
mod rewrite;
mod rule;
mod scope;
mod step;

use foldhash::HashMap;

use crate::check::{self, FactKind, Strata, Vocabulary};
use crate::diagnostic::{Problem, counted};
use crate::program::*;
use crate::source::Span;
use crate::store::{RelationId, Shape};
use crate::syntax::tree::{self, Declaration, Declared, GOAL_PREFIX, Literal};
use dependencies::Dependencies;
use scope::Scope;

/// The actions, predicates and functions that the host can carry out.
#[derive(Debug, Clone)]
pub enum HostNames {
    /// Each is `Name`, or `Name/2` to fix its number of arguments.
    Only(Vec<String>),
    Any,
}

/// The program can be run only if no error was added to `problems`.
pub fn compile(
    mut plans: Vec<tree::Plan>,
    declarations: &[Declaration],
    host: &HostNames,
    problems: &mut Vec<Problem>,
) -> Program {
    let vocabulary = Vocabulary::new(declarations, problems);
    plans.iter_mut().for_each(|plan| rewrite::named_priority(plan, &vocabulary));
    let settling: Vec<_> = declarations.iter().filter_map(rewrite::until_as_plan).collect();
    let checked = check::check(settling.iter().chain(&plans), &vocabulary, problems);
    let strata = Strata::new(&vocabulary, problems);
    let mut compiler = Compiler {
        dependencies: Dependencies::new(&vocabulary, &strata),
        vocabulary: &vocabulary,
        strata: &strata,
        program: Program::default(),
        relations: HashMap::default(),
        callees: HashMap::default(),
        host: match host {
            HostNames::Only(names) => Some(names.iter().map(String::as_str).zip(0..).collect()),
            HostNames::Any => None,
        },
        unbuilt_rules: Vec::new(),
        scope: Scope::default(),
        problems,
    };
    compiler.declare_relations();
    compiler.plans(&checked, |plan| settling.iter().any(|made| std::ptr::eq(made, plan)));
    compiler.rules();
    compiler.first_facts();
    compiler.finish()
}

struct Compiler<'a> {
    vocabulary: &'a Vocabulary<'a>,
    strata: &'a Strata,
    dependencies: Dependencies<'a>,
    program: Program,
    relations: HashMap<Signature, RelationId>,
    callees: HashMap<Signature, CalleeId>,
    host: Option<HashMap<&'a str, usize>>,
    unbuilt_rules: Vec<rule::Unbuilt>,
    scope: Scope,
    problems: &'a mut Vec<Problem>,
}

impl Compiler<'_> {
    fn declare_relations(&mut self) {
        self.relation(Signature { name: "".into(), in_name: 0, arity: 1 });
        for declaration in self.vocabulary.declarations {
            if let Declared::Percept(fact)
            | Declared::Fact(fact)
            | Declared::Predicate(fact)
            | Declared::Rule { head: fact, .. } = &declaration.kind
            {
                let arity = fact.args.len() + fact.outputs.len();
                let id = self.relation(Signature { arity, ..check::signature(fact) }).id;
                self.program.declared.insert(id);
            }
        }
    }

    fn first_facts(&mut self) {
        self.scope = Scope::default();
        for declaration in self.vocabulary.declarations {
            let Declared::Initially(fact) = &declaration.kind else { continue };
            let relation = self.relation_of(fact).id;
            match self.row(&fact.args).iter().map(Expr::as_constant).collect() {
                Some(row) => self.program.first_facts.push((relation, row)),
                None => self.problems.push(
                    Problem::error(fact.span, "INITIALLY takes only plain values")
                        .help("give the calculation a name with CONST"),
                ),
            }
        }
    }

    fn relation(&mut self, signature: Signature) -> Shape {
        let next = self.program.relations.len() as RelationId;
        let id = *self.relations.entry(signature.clone()).or_insert(next);
        if id == next {
            let keys = self.vocabulary.keys(&signature);
            let source = match self.vocabulary.facts.get(&signature) {
                Some(FactKind::Rule(_)) => Source::Rules(Vec::new()),
                Some(FactKind::Predicate) => Source::Host(None),
                _ => Source::Beliefs,
            };
            self.program.relations_by_name.entry(signature.name.clone()).or_default().push(id);
            self.program.triggers.extend([Trigger::default(), Trigger::default()]);
            self.program.relations.push(Relation {
                shape: Shape::new(id, signature.arity),
                watch: 0,
                is_goal: signature.in_name == 0 && signature.name.starts_with(GOAL_PREFIX),
                starts_plans: [false; 2],
                keys,
                source,
                searched: keys.map(|keys| (1 << keys) - 1).into_iter().collect(),
                signature,
            });
        }
        self.program.relation(id).shape
    }

    fn relation_of(&mut self, literal: &Literal) -> Shape {
        self.relation(check::signature(literal))
    }

    /// Finds an action, predicate or function in the host's list.
    fn callee(&mut self, signature: Signature, what: &str, span: Span) -> CalleeId {
        if let Some(&id) = self.callees.get(&signature) {
            return id;
        }
        let id = self.program.callees.len();
        let Signature { name, arity, .. } = &signature;
        let index = self.host.as_ref().map_or(id, |host| {
            let found = host.get(format!("{name}/{arity}").as_str()).or(host.get(name.as_str()));
            found.copied().unwrap_or_else(|| {
                let message =
                    format!("the host has no {what} `{name}` with {}", counted(*arity, "argument"));
                let help = format!(
                    "add \"{name}\" to the names that the host gives when it loads these plans"
                );
                let names = host.keys().filter_map(|entry| entry.split('/').next());
                self.problems.push(Problem::error(span, message).suggest(name, names, help));
                id
            })
        });
        let needs = self.vocabulary.actions.get(&signature).copied().unwrap_or(0);
        self.callees.insert(signature.clone(), id as CalleeId);
        self.program.callees.push(Callee { signature: signature.into(), index, needs });
        id as CalleeId
    }

    fn finish(mut self) -> Program {
        for relation in &mut self.program.relations {
            relation.watch = self.dependencies.bit_of(&relation.signature);
        }
        self.program.constants = self
            .vocabulary
            .constants
            .iter()
            .map(|(&name, value)| (name.into(), value.clone()))
            .collect();
        self.program.declares_percepts = self.vocabulary.declares_percepts;
        self.program.relations_by_name.remove("");
        self.program.symbols.fix_constants();
        self.program
    }
}

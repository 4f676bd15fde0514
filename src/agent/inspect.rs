//! Reading an agent's state in the host's terms.

use serde::Serialize;

use super::intention::{Frame, Id};
use super::machine::Machine;
use super::mind::Mind;
use crate::program::{Program, Source, relation_of};
use crate::store::{Key, Row, Val};
use crate::syntax::Template;
use crate::{Error, Fact, Location, Value};

/// One intention, as [`Agent::intentions`](crate::Agent::intentions) shows it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IntentionView {
    /// As in trace events. A lower one is older.
    pub id: u64,
    /// For a branch of `ACHIEVE ALL` or `FIRST`, the intention that waits for it.
    pub parent: Option<u64>,
    /// Its plans, outermost first.
    pub stack: Vec<PlanView>,
}

/// A plan that is being followed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanView {
    /// The plan's name.
    pub plan: String,
    /// The goal or fact that started it.
    pub cause: Fact,
    /// The variables of its invocation and context.
    pub bindings: Vec<(String, Value)>,
    /// The step that it is at. `None` if it is about to end.
    pub step: Option<Location>,
}

impl Mind {
    pub fn cause_of(&self, program: &Program, id: Id, frame: Frame) -> Fact {
        program.export(
            relation_of(frame.trigger),
            &self[id].slots[frame.base as usize..],
            self.values(program),
        )
    }

    pub fn bindings_of(&self, program: &Program, id: Id, frame: Frame) -> Vec<(String, Value)> {
        let value =
            |slot| self.values(program).export(self[id].slots[(frame.base + slot) as usize]);
        program
            .plan(frame.plan)
            .variables
            .iter()
            .map(|(name, slot)| (name.to_string(), value(*slot)))
            .collect()
    }

    pub fn view(&self, program: &Program, id: Id) -> IntentionView {
        let frames = self[id].callers().iter().chain([&self[id].frame]);
        let stack = frames.map(|&frame| PlanView {
            plan: program.plan(frame.plan).name.to_string(),
            cause: self.cause_of(program, id, frame),
            bindings: self.bindings_of(program, id, frame),
            step: program
                .sites
                .get(frame.pc as usize)
                .map(|site| program.sources.locate(site.span)),
        });
        IntentionView {
            id: self[id].age,
            parent: self[id].parent().map(|id| self[id].age),
            stack: stack.collect(),
        }
    }
}

impl Machine<'_> {
    /// At most `most` facts that match, whether stored, derived by rules or decided by the host.
    pub fn facts_matching(&mut self, template: &Template, most: usize) -> Result<Vec<Fact>, Error> {
        let program = self.program;
        let relation = program.relation(program.find_relation(&template.fact)?);
        let rows = match relation.source {
            Source::Beliefs => self.mind.matching(self.library, template, most)?.1,
            _ => self.derived_rows(template, most)?,
        };
        let export = |row| program.export(relation.shape.id, row, self.mind.values(program));
        Ok(rows.chunks(relation.shape.width as usize).map(export).collect())
    }

    fn derived_rows(&mut self, template: &Template, most: usize) -> Result<Row, Error> {
        let program = self.program;
        let resolved = program.resolve_parts(&template.fact, &mut self.mind.values_mut(program))?;
        let (relation, whole) = (program.relation(resolved.relation), Key::prefix(&resolved.parts));
        let given: Row = whole.narrowed(!template.open).collect();
        let key = Key { columns: whole.columns & !template.open, values: &given };
        let cannot = || {
            Error::Unanswered(format!(
                "`{}` cannot be worked out from so little",
                relation.signature.name
            ))
        };
        let (mut solver, _) = self.solver_for(Val::NOTHING);
        let mut rows = Row::new();
        let solved = match &relation.source {
            Source::Rules(forms) => {
                let given_of = |form: &u32| program.rules[*form as usize].given;
                let usable = forms.iter().filter(|form| given_of(form) & !key.columns == 0);
                let form =
                    usable.max_by_key(|form| given_of(form).count_ones()).ok_or_else(cannot)?;
                solver.each_answer(
                    *form,
                    &key.narrowed(given_of(form)).collect::<Row>(),
                    &mut |_, row| {
                        rows.extend(row.iter().copied().filter(|_| key.matches(row)));
                        Ok(rows.len() / row.len() >= most)
                    },
                )
            }
            Source::Host(Some(callee)) if template.open == 0 => {
                let holds = solver.predicate(*callee, &given[..relation.signature.arity], None);
                holds.inspect(|&holds| rows.extend(given.iter().copied().filter(|_| holds)))
            }
            Source::Host(None) => {
                return Err(Error::Unanswered(format!(
                    "no plan uses `{}`, so the host is never asked",
                    relation.signature.name
                )));
            }
            _ => return Err(cannot()),
        };
        self.mind.reasoning.free_large_tables();
        match solved.err().and_then(|stuck| self.mind.reasoning.take_cause(stuck)) {
            Some((span, reason)) => {
                Err(Error::Unanswered(program.explain(reason, span.unwrap_or_default()).0))
            }
            None => Ok(rows),
        }
    }
}

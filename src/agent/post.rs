//! Sending, receiving and answering messages.

use smol_str::SmolStr;

use super::change::Cause;
use super::intention::{Asker, Id, State};
use super::machine::Machine;
use super::mind::{Arrival, Call, Flags, Mind};
use crate::library::Shared;
use crate::message::{Body, Ticket};
use crate::program::{Dispatch, Op, Program, UNMENTIONED, trigger_id};
use crate::solve::{Reason, Stuck, Trouble};
use crate::store::{Content, Intern, Row};
use crate::syntax::Template;
use crate::syntax::tree::GOAL_PREFIX;
use crate::value::Arguments;
use crate::{Error, EventKind, Exceeded, Fact, Host, Message, MessageKind, Value};

impl<H: Host> Machine<'_, H> {
    /// After an `ASK`, the intention waits for the reply.
    pub fn send(&mut self, id: Id, dispatch: &Dispatch) -> Result<(), Stuck> {
        let (program, limit, kind) = (self.program, self.library.limits.events, dispatch.kind);
        let (_, span) = self.place(id);
        let (mut solver, intention) = self.solver(id);
        let to = solver.value(&dispatch.to, intention.locals())?;
        let to = match solver.values().export(to) {
            Value::Word(name) | Value::Text(name) => name,
            _ => return Err(solver.wrong_type(to, "an agent's name", span)),
        };
        let (mut args, mut open) = (Arguments::new(), 0);
        for (column, arg) in dispatch.args.iter().enumerate() {
            open |= u32::from(arg.is_none()) << column;
            args.push(match arg {
                Some(arg) => {
                    solver.value(arg, intention.locals()).map(|val| solver.values().export(val))?
                }
                None => Value::Word(SmolStr::new_inline("$_")),
            });
        }
        let step = intention.frame.pc;
        let extras = self.mind.extras();
        let Some((from, agent)) = extras.address.clone() else {
            let why = "this agent has no name to send from; put it in a world";
            return Err(self.mind.reasoning.stuck(None, Reason::Other(why.into())));
        };
        if extras.outbox.len() >= limit as usize {
            return Err(self.exceeded(Exceeded::Events(limit)));
        }
        let signature = &program.relation(dispatch.relation).signature;
        let fact = Fact::with_term_name(signature.name.clone(), signature.in_name, args);
        self.mind.trace(Some(id), |_| EventKind::MessageSent {
            to: to.to_string(),
            kind,
            fact: fact.clone(),
        });
        let mut wait = 0;
        if kind == MessageKind::Ask {
            wait = self.mind.await_new(id);
            self.mind[id].state = State::Asking;
        }
        let (ticket, body) = (Ticket { agent, wait, step }, Body::Sent { kind, fact, open });
        self.mind.extras().outbox.push(Message { from, to, ticket, body });
        Ok(())
    }

    /// Replies with the open arguments of the oldest fact that matches.
    pub fn answer(&mut self, question: &Template, asker: &Asker) {
        let body = match self.facts_matching(question, 1) {
            Ok(found) => Body::Reply(found.first().map(|fact| {
                let args = fact.args().iter().enumerate();
                args.filter(|(column, _)| question.open >> column & 1 != 0)
                    .map(|(_, arg)| arg.clone())
                    .collect()
            })),
            Err(error) => Body::Returned(format!("the question was not answered: {error}")),
        };
        self.mind.reply(asker, body);
    }
}

impl Mind {
    pub fn reply(&mut self, asker: &Asker, body: Body) {
        let extras = self.extras();
        let from = extras.address.as_ref().map(|(name, _)| name.clone()).unwrap_or_default();
        extras.outbox.push(Message { from, to: asker.name.clone(), ticket: asker.ticket, body });
    }

    /// Answers whoever asked for this intention's goal, if anyone did.
    #[inline]
    pub fn reply_for(&mut self, program: &Program, id: Id, outputs: Option<&Row>) {
        if let Some(asker) = self[id].more.as_mut().and_then(|more| more.asker.take()) {
            let values = self.values(program);
            let outputs =
                outputs.map(|outputs| outputs.iter().map(|&val| values.export(val)).collect());
            self.reply(&asker, Body::Reply(outputs));
        }
    }

    pub fn receive(&mut self, library: &Shared, message: &Message) -> Result<(), Error> {
        self.tidy();
        let program = &*library.program;
        let (kind, fact, open) = match &message.body {
            Body::Sent { kind, fact, open } => (*kind, fact, *open),
            Body::Reply(values) => {
                return self.take_reply(program, message.ticket, values.as_deref(), None);
            }
            Body::Returned(why) => {
                return self.take_reply(program, message.ticket, None, Some(why.clone()));
            }
        };
        let mut values = self.values_mut(program);
        let sender =
            program.uses_sender.then(|| values.intern(Content::Word(&message.from))).transpose()?;
        let cause = Cause { intention: None, sender };
        let template = || Template { fact: fact.clone(), open };
        let asker = || Asker { name: message.from.clone(), ticket: message.ticket };
        let arrival = match kind {
            MessageKind::Tell => {
                let resolved = program.resolve(crate::handle::Form::Parts(fact), &mut values)?;
                let (relation, row) = resolved.into_row(&mut values)?;
                return Ok(self.add(library, relation, &row, cause)?);
            }
            MessageKind::Untell => return self.remove_matching(library, &template(), cause),
            MessageKind::Ask
                if fact.args_in_name() > 0 || !fact.name().starts_with(GOAL_PREFIX) =>
            {
                Arrival::Question(Box::new((template(), asker())))
            }
            MessageKind::Request | MessageKind::Ask => {
                let goal = program.resolve_parts(fact, &mut values)?;
                let relation = program.relation(goal.relation);
                if goal.relation == UNMENTIONED || !relation.is_goal || !relation.starts_plans[0] {
                    return Err(Error::NoPlan(fact.to_string()));
                }
                let call =
                    Call { trigger: trigger_id(goal.relation, false), args: goal.parts, sender };
                Arrival::Request(call, (kind == MessageKind::Ask).then(|| Box::new(asker())))
            }
        };
        self.room_for_events(library, 1)?;
        self.arrive(arrival);
        Ok(())
    }

    /// A reply that comes after its step has timed out or been dropped is ignored.
    fn take_reply(
        &mut self,
        program: &Program,
        ticket: Ticket,
        values: Option<&[Value]>,
        mut fault: Option<String>,
    ) -> Result<(), Error> {
        let is_ours =
            self.extras().address.as_ref().is_some_and(|&(_, agent)| agent == ticket.agent);
        let Some(site) = program.sites.get(ticket.step as usize).filter(|_| is_ours) else {
            return Ok(());
        };
        let id = ticket.wait as Id;
        if self.ids().contains(&id) && self[id].awaits(ticket.wait, State::Asking) {
            let step = &program.steps[self[id].frame.pc as usize];
            let Op::Ask(_, outputs) = &step.op else { return Ok(()) };
            let answer =
                values.map(|values| self.import_reply(program, values, outputs.len())).transpose();
            let answer = answer.unwrap_or_else(|why| fault.replace(why).and(None));
            answer.as_ref().inspect(|answer| self[id].write(outputs, answer));
            self.end_step(program, id, step, answer.is_some());
            self.wake(id, State::Booked);
        }
        if let Some(why) = fault {
            let trouble = Trouble { plan: site.plan, span: site.span, reason: Reason::Other(why) };
            self.reasoning.workspace().troubles.push(trouble);
            self.flags |= Flags::UNREPORTED;
        }
        Ok(())
    }

    fn import_reply(
        &mut self,
        program: &Program,
        values: &[Value],
        wanted: usize,
    ) -> Result<Row, String> {
        if wanted != 0 && values.len() != wanted {
            return Err(format!(
                "the reply has {}, not {wanted}",
                crate::diagnostic::counted(values.len(), "value")
            ));
        }
        let imported = values.iter().map(|value| self.values_mut(program).import(value));
        imported.collect::<Result<Row, _>>().map_err(|error| error.to_string())
    }
}

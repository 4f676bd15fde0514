//! Sending, receiving and answering messages.

use super::change::Cause;
use super::intention::{Asker, Id, State};
use super::machine::Machine;
use super::mind::{Arrival, Call, Extras, Flags, Mind};
use crate::handle::Resolved;
use crate::library::Shared;
use crate::message::{Body, Ticket};
use crate::program::{Dispatch, Op, Program, trigger_id};
use crate::solve::{Reason, Stuck, Trouble};
use crate::store::{Args, Content, Intern, Row, Val, Values};
use crate::syntax::Template;
use crate::value::Arguments;
use crate::{Error, EventKind, Exceeded, Fact, Message, MessageKind, Value};

impl Machine<'_> {
    /// After an `ASK`, the intention waits for the reply.
    #[inline(never)]
    pub fn send(&mut self, id: Id, dispatch: &Dispatch) -> Result<(), Stuck> {
        let (program, kind) = (self.program, dispatch.kind);
        let (mut solver, intention) = self.solver(id);
        let (step, slots, mut args, mut open) =
            (intention.frame.pc, intention.locals(), Args::new(), 0);
        let to = solver.value(&dispatch.to, slots)?;
        for (column, arg) in dispatch.args.iter().enumerate() {
            open |= u32::from(arg.is_none()) << column;
            args.push(arg.as_ref().map_or(Ok(Val::NOTHING), |arg| solver.value(arg, slots))?);
        }
        let wait = if kind == MessageKind::Ask { self.mind.await_new(id) } else { 0 };
        let Mind { extras, reasoning, .. } = &mut *self.mind;
        let values = Values { symbols: &program.symbols, heap: &reasoning.heap };
        let (
            Some(Value::Word(name) | Value::Text(name)),
            Some(Extras { address: Some((from, agent)), outbox, .. }),
        ) = (values.node(to).map(|node| &node.value), extras.as_deref_mut())
        else {
            return Err(self.cannot_address(to));
        };
        if outbox.len() >= self.library.limits.events as usize {
            return Err(self.exceeded(Exceeded::Events(self.library.limits.events)));
        }
        let signature = &program.relation(dispatch.relation).signature;
        let fact =
            Fact::with_term_name(signature.name.clone(), signature.in_name, Arguments::new());
        let body =
            Body::Sent { kind, fact, open, known_as: Some((program.identity, dispatch.relation)) };
        // Filled where it lies, since moving a message costs more than making it.
        let message = outbox.push_mut(Message {
            from: from.clone(),
            to: name.clone(),
            ticket: Ticket { agent: *agent, wait, step },
            body,
        });
        if let Body::Sent { fact, .. } = &mut message.body {
            args.iter().for_each(|&arg| {
                fact.push(if arg == Val::NOTHING { "$_".into() } else { values.export(arg) })
            });
        }
        if kind == MessageKind::Ask {
            self.mind[id].state = State::Asking;
        }
        if self.mind.flags.contains(Flags::TRACING)
            && let Some(Message { to, body: Body::Sent { fact, .. }, .. }) =
                self.mind.extras().outbox.last().cloned()
        {
            self.mind.trace(Some(id), |_| EventKind::MessageSent {
                to: to.to_string(),
                kind,
                fact,
            });
        }
        Ok(())
    }

    #[cold]
    fn cannot_address(&mut self, to: Val) -> Stuck {
        let why = match self.mind.values(self.program).export(to) {
            Value::Word(_) | Value::Text(_) => {
                "this agent has no name to send from; put it in a world".into()
            }
            other => format!(
                "`{}` is not an agent's name",
                other.to_string().chars().take(60).collect::<String>()
            ),
        };
        self.mind.reasoning.stuck(None, Reason::Other(why))
    }

    /// Replies with the open arguments of the oldest fact that matches.
    #[inline(never)]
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

    pub fn refuse_waiting_askers(&mut self) {
        let extras = self.extras();
        let mut queues: Vec<_> = extras.repeating.drain().collect();
        queues.sort_unstable_by_key(|&(plan, _)| plan);
        let queued = queues.into_iter().flat_map(|(_, plan)| plan.queued).map(Arrival::Call);
        for arrival in queued.chain(std::mem::take(&mut extras.arrivals)) {
            match arrival {
                Arrival::Call(call) => {
                    call.asker.iter().for_each(|asker| self.reply(asker, Body::Reply(None)))
                }
                Arrival::Question(question) => self.reply(&question.1, Body::Reply(None)),
            }
        }
    }

    /// Answers whoever asked for this intention's goal, if anyone did.
    #[inline(always)]
    pub fn reply_for(&mut self, program: &Program, id: Id, outputs: Option<&[Val]>) {
        if self[id].more.as_ref().is_some_and(|more| more.asker.is_some()) {
            self.reply_with(program, id, outputs);
        }
    }

    fn reply_with(&mut self, program: &Program, id: Id, outputs: Option<&[Val]>) {
        let Some(asker) = self[id].more().asker.take() else { return };
        let values = self.values(program);
        let outputs =
            outputs.map(|outputs| outputs.iter().map(|&val| values.export(val)).collect());
        self.reply(&asker, Body::Reply(outputs));
    }

    pub fn receive(&mut self, library: &Shared, message: &Message) -> Result<(), Error> {
        self.tidy();
        let program = &*library.program;
        let (kind, fact, open, known_as) = match &message.body {
            Body::Sent { kind, fact, open, known_as } => (*kind, fact, *open, *known_as),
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
        let id = match known_as {
            Some((library, relation)) if library == program.identity => relation,
            _ => program.find_relation(fact)?,
        };
        let relation = program.relation(id);
        match kind {
            MessageKind::Tell => {
                program.require_stored(id)?;
                let (_, row) = Resolved::of(id, fact, &mut values)?.into_row(&mut values)?;
                self.add(library, id, &row, cause)?;
            }
            MessageKind::Untell => self.remove_matching(library, &template(), cause)?,
            _ if relation.is_goal && relation.starts_plans[0] => {
                let (args, asker) = (
                    Resolved::of(id, fact, &mut values)?.parts,
                    (kind == MessageKind::Ask).then(|| Box::new(asker())),
                );
                self.room_for_events(library, 1)?;
                self.arrive(Arrival::Call(Call {
                    trigger: trigger_id(id, false),
                    args,
                    sender,
                    asker,
                }));
            }
            _ if fact.is_goal() => {
                return Err(Error::NoPlan(fact.to_string()));
            }
            _ => {
                self.room_for_events(library, 1)?;
                self.arrive(Arrival::Question(Box::new((template(), asker()))));
            }
        }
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

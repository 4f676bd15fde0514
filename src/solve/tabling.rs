//! Rules, answered on demand and without recursion over the data.
//!
//! Each distinct call gets a table of answers. A rule that calls one on its own cycle does not
//! recurse: it leaves the rest of its work with that table, to be resumed once for every answer.
//! So left recursion and cyclic data both end, and nothing is derived twice from the same answer.

use smallvec::SmallVec;

use super::search::Found;
use super::{Solved, Solver, Stuck};
use crate::program::{Lookup, RuleId, Test};
use crate::store::{Row, RowSet, Val};

#[derive(Debug, Clone, Default)]
pub struct Tables {
    /// A rule and its given arguments. Row `n` belongs to table `n`.
    calls: RowSet,
    tables: Vec<Table>,
    /// A table and the arguments of one of its answers.
    answers: RowSet,
    next_answer: Vec<Option<u32>>,
    waiters: Vec<Waiter>,
    saved_slots: Vec<Val>,
    work: Vec<Work>,
    /// The table whose rule is running.
    current: u32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Table {
    first_answer: Option<u32>,
    last_answer: Option<u32>,
    newest_waiter: Option<u32>,
}

/// A rule's run, stopped at a recursive call.
#[derive(Debug, Clone, Copy)]
struct Waiter {
    owner: u32,
    source: u32,
    /// How many of the rule's tests come after the call.
    tests_left: usize,
    first_slot: usize,
    seen: Option<u32>,
    is_queued: bool,
    older: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
enum Work {
    Start(u32),
    Resume(u32),
}

type Slots = SmallVec<[Val; 16]>;

impl Tables {
    #[inline]
    pub fn is_large(&self) -> bool {
        self.next_answer.len() + self.waiters.len() + self.tables.len() > 10_000
    }

    fn clear(&mut self) {
        self.calls.clear();
        self.tables.clear();
        self.answers.clear();
        self.next_answer.clear();
        self.waiters.clear();
        self.saved_slots.clear();
        self.work.clear();
    }

    fn table_for(&mut self, rule: RuleId, given: &[Val]) -> u32 {
        let (table, is_new) =
            self.calls.insert([Val::tag(rule)].into_iter().chain(given.iter().copied()));
        if is_new {
            self.tables.push(Table::default());
            self.work.push(Work::Start(table));
        }
        table
    }

    fn answer_after(&self, table: u32, seen: Option<u32>) -> Option<u32> {
        seen.map_or(self.tables[table as usize].first_answer, |seen| {
            self.next_answer[seen as usize]
        })
    }

    fn answer(&self, number: u32) -> Row {
        Row::from_slice(&self.answers.get(number)[1..])
    }

    /// Returns how many waiters it had to look at.
    fn add_answer(&mut self, owner: u32, row: &[Val]) -> usize {
        let (number, is_new) =
            self.answers.insert([Val::tag(owner)].into_iter().chain(row.iter().copied()));
        if !is_new {
            return 0;
        }
        self.next_answer.push(None);
        let table = &mut self.tables[owner as usize];
        match table.last_answer.replace(number) {
            Some(last) => self.next_answer[last as usize] = Some(number),
            None => table.first_answer = Some(number),
        }
        let (mut next, mut count) = (table.newest_waiter, 0);
        while let Some(number) = next {
            let waiter = &mut self.waiters[number as usize];
            if !std::mem::replace(&mut waiter.is_queued, true) {
                self.work.push(Work::Resume(number));
            }
            (next, count) = (waiter.older, count + 1);
        }
        count
    }

    fn wait(&mut self, rule: RuleId, given: &[Val], tests_left: usize, slots: &[Val]) {
        let number = self.waiters.len() as u32;
        // Queued before the table's own start, so that it runs after it and finds the answers there.
        self.work.push(Work::Resume(number));
        let source = self.table_for(rule, given);
        let older = self.tables[source as usize].newest_waiter.replace(number);
        let first_slot = self.saved_slots.len();
        self.saved_slots.extend_from_slice(slots);
        self.waiters.push(Waiter {
            owner: self.current,
            source,
            tests_left,
            first_slot,
            seen: None,
            is_queued: true,
            older,
        });
    }
}

impl<'s> Solver<'s> {
    fn tables(&mut self) -> &mut Tables {
        let tables = &mut self.reasoning.workspace().tables;
        if !std::mem::replace(&mut self.progress.tables_are_current, true) {
            tables.clear();
        }
        tables
    }

    #[inline(never)]
    pub(super) fn derive(
        &mut self,
        rule: RuleId,
        lookup: &Lookup,
        recursive: bool,
        rest: &[Test],
        slots: &mut [Val],
        found: &mut Found<'_, 's>,
    ) -> Solved {
        let given = match self.row(&lookup.key, slots) {
            Ok(given) => given,
            Err(stuck) => return self.false_if_missing(stuck),
        };
        if recursive {
            self.spend(4 + slots.len())?;
            self.tables().wait(rule, &given, rest.len(), slots);
            return Ok(false);
        }
        self.each_answer(rule, &given, &mut |solver, row| {
            Ok(solver.bind_row(lookup, row, slots)? && solver.solve_rest(rest, slots, found)?)
        })
    }

    /// Visits what a rule derives from the given arguments, until `visit` says to stop.
    pub fn each_answer(
        &mut self,
        rule: RuleId,
        given: &[Val],
        visit: &mut dyn FnMut(&mut Self, &[Val]) -> Solved,
    ) -> Solved {
        self.spend(4)?;
        let (earlier_work, caller) = (self.tables().work.len(), self.tables().current);
        let table = self.tables().table_for(rule, given);
        while self.tables().work.len() > earlier_work {
            let done = match self.tables().work.pop() {
                Some(Work::Start(table)) => self.start(table),
                Some(Work::Resume(waiter)) => self.resume(waiter),
                None => break,
            };
            // Half-filled tables must not answer the next plan's context.
            done.inspect_err(|_| self.progress.tables_are_current = false)?;
        }
        self.tables().current = caller;
        let mut seen = None;
        while let Some(answer) = self.tables().answer_after(table, seen) {
            seen = Some(answer);
            let row = self.tables().answer(answer);
            if visit(self, &row)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn rule_of(&mut self, table: u32) -> &'s crate::program::Rule {
        &self.program.rules[self.tables().calls.get(table)[0].as_tag() as usize]
    }

    fn start(&mut self, table: u32) -> Result<(), Stuck> {
        let rule = self.rule_of(table);
        let mut slots = Slots::from_elem(Val::NOTHING, rule.slots as usize);
        let columns = (0..rule.width).filter(|column| rule.given >> column & 1 != 0);
        columns
            .zip(&self.tables().calls.get(table)[1..])
            .for_each(|(column, &given)| slots[column] = given);
        self.run(table, &rule.tests, &mut slots)
    }

    fn resume(&mut self, number: u32) -> Result<(), Stuck> {
        let mut waiter = self.tables().waiters[number as usize];
        let rule = self.rule_of(waiter.owner);
        let (before, rest) = rule.tests.split_at(rule.tests.len() - waiter.tests_left);
        let Some(Test::Derive { lookup, .. }) = before.last() else { return Ok(()) };
        let mut slots = Slots::from_slice(
            &self.tables().saved_slots[waiter.first_slot..][..rule.slots as usize],
        );
        while let Some(answer) = self.tables().answer_after(waiter.source, waiter.seen) {
            waiter.seen = Some(answer);
            let row = self.tables().answer(answer);
            if self.bind_row(lookup, &row, &mut slots)? {
                self.run(waiter.owner, rest, &mut slots)?;
            }
        }
        self.tables().waiters[number as usize] = Waiter { is_queued: false, ..waiter };
        Ok(())
    }

    fn run(&mut self, table: u32, tests: &[Test], slots: &mut [Val]) -> Result<(), Stuck> {
        let rule = self.rule_of(table);
        let one_is_enough = rule.given.count_ones() as usize == rule.width;
        self.tables().current = table;
        let mut answer = |solver: &mut Self, slots: &mut [Val]| {
            let waiters = solver.tables().add_answer(table, &slots[..rule.width]);
            solver.spend(rule.width + waiters).map(|()| one_is_enough)
        };
        self.solve_rest(tests, slots, &mut Some(&mut answer)).map(drop)
    }
}

//! Every way in which a condition may hold.

use foldhash::HashSet;

use super::knowledge::UNSETTLED;
use super::{Case, Guesser, Term, TooMany, Use, Uses};
use crate::observer::odds;
use crate::program::*;
use crate::solve::Solver;
use crate::store::{Key, RelationId, Row, Val};

/// Rules inside rules that are looked into. A deeper one may or may not hold.
const RULE_DEPTH: u32 = 16;
/// Solutions of one condition that are told apart.
const SOLUTIONS: usize = 2_000;

/// A fact's arguments, and the case in which it holds.
type Answer = (Vec<Term>, Case);
type Ranked = (Option<f64>, Case);

impl Lookup {
    /// The fact's arguments: the key's values in their columns, and the rest unset.
    pub fn given(&self, key: impl Iterator<Item = Term>) -> Vec<Term> {
        let mut args = vec![Term::Unset; self.shape.width as usize];
        let columns = (0..args.len()).filter(|column| self.columns >> column & 1 != 0);
        columns.zip(key).for_each(|(column, term)| args[column] = term);
        args
    }
}

impl Guesser<'_> {
    pub fn solve(&mut self, tests: &[Test], start: Case) -> Result<Vec<Case>, TooMany> {
        let (mut found, mut pending) = (Vec::new(), vec![(0, start)]);
        while let Some((at, case)) = pending.pop() {
            self.spend()?;
            match tests.get(at) {
                None if found.len() == SOLUTIONS => return Err(TooMany),
                None => found.push(case),
                Some(Test::Either(length)) => {
                    pending.extend([(at + 1 + length, case.clone()), (at + 1, case)])
                }
                Some(Test::Skip(length)) => pending.push((at + 1 + length, case)),
                Some(test) => {
                    let passed = self.test(test, case)?;
                    pending.extend(passed.into_iter().rev().map(|case| (at + 1, case)));
                }
            }
        }
        Ok(found)
    }

    /// As [`Guesser::solve`], with no knowledge.
    pub fn solve_blindly(&mut self, tests: &[Test], start: Case) -> Result<Vec<Case>, TooMany> {
        self.is_informed = false;
        self.solve(tests, start)
    }

    /// Solves an inner condition, whose solutions are as sure as it alone makes them.
    pub(super) fn solve_apart(
        &mut self,
        tests: &[Test],
        case: &Case,
    ) -> Result<Vec<Case>, TooMany> {
        self.depth += 1;
        let found = self.solve(tests, Case { is_sure: true, weight: 1.0, ..case.clone() });
        self.depth -= 1;
        found
    }

    fn test(&mut self, test: &Test, mut case: Case) -> Result<Vec<Case>, TooMany> {
        let passed = match test {
            Test::Compare(left, comparison, right, _) => {
                self.compare([left, right], *comparison, &mut case)
            }
            Test::Match(value, pattern) => self
                .value(value, &mut case)
                .and_then(|value| self.matches(pattern, value, &mut case)),
            Test::Not(inner) => {
                let found = self.solve_apart(inner, &case)?;
                case.is_sure &= found.is_empty();
                found.iter().all(|one| !one.is_sure).then_some(())
            }
            Test::Stored(lookup) | Test::Find(lookup) => return self.look_up(lookup, None, case),
            Test::Derive { rule, lookup, recursive } => {
                return self.look_up(lookup, Some((*rule, *recursive)), case);
            }
            Test::Predicate(callee, args, _) => {
                let program = &self.library.program;
                let mut named =
                    program.relations_named(&program.callees[*callee as usize].signature.name);
                let relation = named.find(|one| one.source == Source::Host(Some(*callee)));
                let (Some(relation), Some(args)) = (relation, self.row(args, &mut case)) else {
                    return Ok(Vec::new());
                };
                return self.holds(relation.shape.id, args, case);
            }
            Test::Pick(pick, score, among) => return self.pick(*pick, &score.0, among, case),
            Test::Either(_) | Test::Skip(_) => Some(()),
        };
        Ok(passed.map(|()| case).into_iter().collect())
    }

    /// The cases in which a stored fact with these arguments holds.
    pub fn holds(
        &mut self,
        relation: RelationId,
        mut args: Vec<Term>,
        case: Case,
    ) -> Result<Vec<Case>, TooMany> {
        args.resize(args.len().max(1), Term::Known(Val::NOTHING));
        let answers = self.answers(relation, None, args, case)?;
        Ok(answers.into_iter().map(|(_, case)| case).collect())
    }

    fn look_up(
        &mut self,
        lookup: &Lookup,
        rule: Option<(RuleId, bool)>,
        mut case: Case,
    ) -> Result<Vec<Case>, TooMany> {
        let Some(key) = self.row(&lookup.key, &mut case) else { return Ok(Vec::new()) };
        let given = |term| if term == Term::Unset { case.unknown() } else { term };
        let args = lookup.given(key.into_iter().map(given));
        let answers = self.answers(lookup.shape.id, rule, args, case)?;
        let bind = |(row, mut case): Answer| {
            let mut rest = lookup.rest.iter();
            rest.try_for_each(|(at, pattern)| self.matches(pattern, row[*at].clone(), &mut case))?;
            Some(case)
        };
        Ok(answers.into_iter().filter_map(bind).collect())
    }

    /// The known facts that fit, one after another, and whether there can be no other.
    pub(super) fn known_rows(&mut self, id: RelationId, args: &[Term]) -> (Vec<Val>, bool) {
        let (columns, values) = key_of(args);
        let key = Key { columns, values: &values };
        let mut found = if self.consult(id) { self.told_rows(id, key) } else { Default::default() };
        if self.is_informed && self.writes.touch(id) {
            self.consulted = Some(UNSETTLED);
            self.writes.apply(self.library.program.relation(id), key, &mut found);
        }
        found
    }

    fn told_rows(&mut self, id: RelationId, key: Key<'_>) -> (Vec<Val>, bool) {
        let (relation, level) = (self.library.program.relation(id), &self.library.level);
        let Key { columns, values } = key;
        self.knowledge.facts.index_by(id, columns);
        let rows = self.knowledge.facts.rows(level, &relation.shape, key).flatten().copied();
        let has_its_value = |keys| {
            let mut same_keys =
                self.knowledge.facts.rows(level, &relation.shape, Key::prefix(keys));
            same_keys.next().is_some()
        };
        let keys = relation.keys.filter(|&keys| columns.trailing_ones() as usize >= keys);
        let rows: Vec<_> = rows.collect();
        let is_all = self.knowledge.is_complete(id)
            || keys.is_some_and(|keys| has_its_value(&values[..keys]))
            || values.len() == relation.shape.width as usize
                && (!rows.is_empty() || self.knowledge.is_denied(id, values));
        (rows, is_all)
    }

    fn consult(&mut self, id: RelationId) -> bool {
        self.asked.insert(id);
        let changed = self.knowledge.changed(id).filter(|_| self.is_informed);
        self.consulted = self.consulted.max(changed);
        changed.is_some()
    }

    /// The facts that may fit. An argument that is [`Term::Unset`] is wanted, and not given.
    fn answers(
        &mut self,
        relation: RelationId,
        rule: Option<(RuleId, bool)>,
        args: Vec<Term>,
        mut case: Case,
    ) -> Result<Vec<Answer>, TooMany> {
        let (mut rows, mut is_all) = self.known_rows(relation, &args);
        if let Some((rule, is_recursive_call)) = rule.filter(|_| !is_all) {
            if let Some(derived) = self.derive_exactly(relation, rule, &args) {
                (rows, is_all) = (derived, true);
            } else if !is_recursive_call && self.depth < RULE_DEPTH {
                return self.unfold(rule, args, &case);
            }
        }
        let mut answers = Vec::new();
        for row in rows.chunks(args.len()) {
            self.spend()?;
            let (row, mut case) = (row.iter().copied().map(Term::Known), case.clone());
            let mut given = args.iter().zip(row.clone()).filter(|(arg, _)| **arg != Term::Unset);
            if given.try_for_each(|(arg, val)| self.unify(arg, &val, &mut case)).is_some() {
                answers.push((row.collect(), case));
            }
        }
        if !is_all {
            case.is_sure = false;
            case.weight *= if answers.is_empty() { 1.0 } else { odds::UNHEARD_OF };
            let filled = |arg| if arg == Term::Unset { case.bindings.fresh() } else { arg };
            answers.push((args.into_iter().map(filled).collect(), case));
        }
        Ok(answers)
    }

    fn unfold(
        &mut self,
        rule: RuleId,
        args: Vec<Term>,
        case: &Case,
    ) -> Result<Vec<Answer>, TooMany> {
        let rule = &self.library.program.rules[rule as usize];
        let mut inside = Case::new(args, case.bindings.clone());
        inside.slots.resize(rule.width.max(rule.slots as usize), Term::Unset);
        let mut found = self.solve_apart(&rule.tests, &inside)?;
        // A fact that is derived twice is one fact, and sure if either way is.
        found.sort_by_key(|one| !one.is_sure);
        let (mut answers, mut sure) = (Vec::new(), HashSet::default());
        for one in found {
            let apply = |term| one.bindings.apply(term, &mut self.values_mut());
            let row: Vec<_> = one.slots[..rule.width].iter().map(apply).collect();
            if sure.contains(&row) && one.bindings.count() == case.bindings.count() {
                continue;
            }
            sure.extend(one.is_sure.then(|| row.clone()));
            answers.push((row, case.joined(one.bindings, one.is_sure, one.weight)));
        }
        Ok(answers)
    }

    /// Leaves a rule to the interpreter's own solver, if all that it depends on is known.
    fn derive_exactly(&mut self, id: RelationId, rule: RuleId, args: &[Term]) -> Option<Vec<Val>> {
        let (library, (columns, values)) = (self.library, key_of(args));
        let program = &*library.program;
        let is_recursive = |test: &Test| matches!(test, Test::Derive { recursive: true, .. });
        let Source::Rules(forms) = &program.relation(id).source else { return None };
        if !self.is_informed || !program.rules[rule as usize].tests.iter().any(is_recursive) {
            return None;
        }
        let given = |form: &RuleId| program.rules[*form as usize].given;
        let usable = forms.iter().filter(|form| given(form) & !columns == 0);
        let form = *usable.max_by_key(|form| given(form).count_ones())?;
        let (mut pending, mut met) = (vec![form], HashSet::default());
        while let Some(rule) = pending.pop() {
            for found in Uses::of_tests(&program.rules[rule as usize].tests).0 {
                match found {
                    Use::Rule(called) if met.insert(called) => pending.push(called),
                    Use::Relation(id) if self.writes.touch(id) => return None,
                    Use::Relation(id) if self.knowledge.is_complete(id) => _ = self.consult(id),
                    Use::Relation(_) | Use::Chance => return None,
                    _ => {}
                }
            }
        }
        let (key, mut rows) = (Key { columns, values: &values }, Vec::new());
        let (allowed, mut search_left) = (i64::from(self.fuel) * 16, i64::from(self.fuel) * 16);
        let mut solver = Solver {
            program,
            library,
            beliefs: &self.knowledge.facts,
            reasoning: self.reasoning,
            host: &mut (),
            search_left: &mut search_left,
            tick: 0,
            sender: Val::NOTHING,
            progress: Default::default(),
        };
        let solved = solver.each_answer(
            form,
            &key.narrowed(given(&form)).collect::<Row>(),
            &mut |_, row| {
                rows.extend(row.iter().filter(|_| key.matches(row)));
                Ok(false)
            },
        );
        self.fuel = self.fuel.saturating_sub(((allowed - search_left) / 16) as u32);
        solved.ok().map(|_| rows)
    }

    /// Keeps each solution that no sure one beats. Which of equals comes first cannot be known.
    fn pick(
        &mut self,
        pick: Pick,
        score: &Expr,
        among: &Solutions,
        case: Case,
    ) -> Result<Vec<Case>, TooMany> {
        let (found, best) = self.ranked(pick, score, among, &case)?;
        let mut kept = Vec::new();
        for (rank, one) in found {
            // It has settled one of the pick's inputs, and must be the best for that value.
            let best = match rank.is_some() && one.bindings.count() > case.bindings.count() {
                true => self.ranked(pick, score, among, &one)?.1,
                false => best,
            };
            kept.extend(rank.is_none_or(|rank| rank >= best).then_some(one));
        }
        let is_sole = kept.len() == 1;
        let join = |one: Case| Case {
            slots: one.slots,
            ..case.joined(one.bindings, one.is_sure && is_sole, one.weight)
        };
        Ok(kept.into_iter().map(join).collect())
    }

    /// Each solution with its rank if that is known, and the highest rank of a sure one.
    fn ranked(
        &mut self,
        pick: Pick,
        score: &Expr,
        among: &Solutions,
        case: &Case,
    ) -> Result<(Vec<Ranked>, f64), TooMany> {
        let (mut ranked, mut best) = (Vec::new(), f64::NEG_INFINITY);
        for mut one in self.solve_apart(&among.tests, case)? {
            let Some(score) = self.value(score, &mut one) else { continue };
            let number = score.known().and_then(Val::as_number);
            self.may_fault |= number.is_none() && pick != Pick::Random;
            let rank = number
                .filter(|_| pick != Pick::Random)
                .map(|number| if pick == Pick::Lowest { -number } else { number });
            best = rank.filter(|_| one.is_sure).map_or(best, |rank| best.max(rank));
            ranked.push((rank, one));
        }
        Ok((ranked, best))
    }
}

/// The known arguments, as a set of columns and their values.
fn key_of(args: &[Term]) -> (u32, Row) {
    let columns = args.iter().rev().fold(0, |all, arg| all << 1 | u32::from(arg.known().is_some()));
    (columns, args.iter().filter_map(Term::known).collect())
}

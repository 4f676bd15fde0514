//! The prime implicates of formulas: the shortest clauses that follow from them.
//!
//! A logic program cannot reason by cases or backwards. With these it need not: whatever literal
//! follows from the formulas and some other literals, follows by one of these clauses.

use foldhash::HashMap;

use super::formula::Formula;
use super::limits;
use super::signed::Signed;
use crate::diagnostic::Problem;
use crate::source::Span;

/// Literals in rising order, of which at least one holds.
pub type Clause = Vec<Signed>;

type Worked<T = ()> = Result<T, Box<Problem>>;

#[derive(Default)]
pub struct Implicates {
    /// `None` once a shorter one has replaced it.
    clauses: Vec<Option<(Clause, Span)>>,
    holding: HashMap<Signed, Vec<usize>>,
    /// Propositions that only name a question, and that nothing negates.
    questions: foldhash::HashSet<usize>,
    work: usize,
}

impl Implicates {
    pub fn add(&mut self, formula: &Formula, span: Span) -> Worked {
        self.clauses_of(formula, true, span)?
            .into_iter()
            .try_for_each(|clause| self.keep(clause, span))
    }

    /// Makes the new proposition `question` follow exactly when `formula` does.
    pub fn ask(&mut self, formula: Formula, question: usize, span: Span) -> Worked {
        self.questions.insert(question);
        self.add(&Formula::Implies([formula, Formula::State(question)].into()), span)
    }

    /// Tison's method: resolving on each proposition once is enough.
    pub fn finish(mut self) -> Worked<impl Iterator<Item = (Clause, Span)>> {
        let mut pivots: Vec<_> = self.holding.keys().copied().filter(|l| l.is_positive()).collect();
        pivots.sort_unstable();
        for pivot in pivots {
            let [with, against] = [pivot, !pivot].map(|literal| {
                let holding = self.holding.get(&literal).into_iter().flatten();
                holding.filter_map(|&at| self.clauses[at].clone()).collect::<Vec<_>>()
            });
            for (one, first) in &with {
                for (other, second) in &against {
                    let rest = one.iter().chain(other).filter(|l| l.index() != pivot.index());
                    self.keep(rest.copied().collect(), *first.max(second))?;
                }
            }
        }
        Ok(self.clauses.into_iter().flatten())
    }

    fn spend(&mut self, work: usize, span: Span) -> Worked {
        self.work = self.work.saturating_add(work);
        if self.work <= limits::RESOLUTION {
            return Ok(());
        }
        let message = "too much follows from the formulas with `|`, `->` or `&` to list it all";
        let help = "write some of them as links, or as defaults such as `DEFAULT rain : / wet`";
        Err(Problem::error(span, message).help(help).into())
    }

    fn clauses_of(&mut self, formula: &Formula, holds: bool, span: Span) -> Worked<Vec<Clause>> {
        let (parts, all_needed): (Vec<_>, _) = match formula {
            Formula::State(state) => return Ok(vec![vec![Signed::new(*state, holds)]]),
            Formula::Not(inner) => return self.clauses_of(inner, !holds, span),
            Formula::All(parts) => (parts.iter().map(|part| (part, holds)).collect(), holds),
            Formula::Any(parts) => (parts.iter().map(|part| (part, holds)).collect(), !holds),
            Formula::Implies(sides) => (sides.iter().zip([!holds, holds]).collect(), !holds),
        };
        let mut clauses = if all_needed { Vec::new() } else { vec![Clause::new()] };
        for (part, holds) in parts {
            let next = self.clauses_of(part, holds, span)?;
            if all_needed {
                clauses.extend(next);
                continue;
            }
            let literals = |clauses: &[Clause]| clauses.iter().map(Vec::len).sum::<usize>();
            let size = literals(&clauses).saturating_mul(next.len());
            self.spend(size.saturating_add(literals(&next).saturating_mul(clauses.len())), span)?;
            let joined = |one: &Clause| {
                next.iter().map(|other| [&one[..], other].concat()).collect::<Vec<_>>()
            };
            clauses = clauses.iter().flat_map(joined).collect();
        }
        Ok(clauses)
    }

    fn keep(&mut self, mut clause: Clause, span: Span) -> Worked {
        clause.sort_unstable();
        clause.dedup();
        if clause.is_empty() {
            return Err(contradiction(span).into());
        }
        self.spend(clause.len(), span)?;
        let is_trivial = clause.windows(2).any(|pair| pair[0] == !pair[1]);
        let questions = clause.iter().filter(|literal| self.questions.contains(&literal.index()));
        if is_trivial || questions.count() > 1 {
            return Ok(());
        }
        let within =
            |part: &Clause, whole: &Clause| part.iter().all(|l| whole.binary_search(l).is_ok());
        let mut compared = 0;
        let mut is_new = true;
        for &at in clause.iter().filter_map(|literal| self.holding.get(literal)).flatten() {
            compared += 1;
            is_new = !self.clauses[at].as_ref().is_some_and(|(other, _)| within(other, &clause));
            if !is_new {
                break;
            }
            self.clauses[at].take_if(|(other, _)| within(&clause, other));
        }
        if is_new {
            for &literal in &clause {
                self.holding.entry(literal).or_default().push(self.clauses.len());
            }
            self.clauses.push(Some((clause, span)));
        }
        self.spend(compared, span)
    }
}

pub fn contradiction(span: Span) -> Problem {
    Problem::error(span, "the facts are inconsistent, so anything at all would follow")
        .label("this contradicts what is certain")
}

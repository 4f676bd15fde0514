//! The second step: from a default theory to a logic program whose stable sets are its extensions.

use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use smallvec::SmallVec;

use super::defaults::DefaultTheory;
use super::formula::Formula;
use super::graph::Graph;
use super::implicates::{Implicates, contradiction};
use super::limits;
use super::signed::Signed;
use crate::diagnostic::Problem;
use crate::source::Span;

/// Tests of atoms: each is derived, or is `not` derived.
pub type Body = SmallVec<[Signed; 4]>;

pub struct Rule {
    /// The code of a literal.
    pub head: usize,
    pub body: Body,
    pub span: Span,
    /// Its place among the defaults, if it stands for one.
    pub default: Option<u32>,
}

/// A proposition that the translation adds to the theory's states.
pub enum Added {
    /// An avoided condition is met, or a wanted one is not.
    Missed,
    /// A literal and its negation are both derived. No stable set holds this.
    Clash,
    /// The aim of this number is met.
    Met(usize),
    Follows(Formula),
    Concluded(Formula),
}

pub struct Program {
    pub rules: Vec<Rule>,
    /// How many propositions are states. The added ones come after them.
    pub states: usize,
    pub added: Vec<Added>,
}

type Translated<T = ()> = Result<T, Box<Problem>>;

impl Program {
    pub fn of(theory: &DefaultTheory, graph: &Graph) -> Translated<Self> {
        let added = vec![Added::Missed, Added::Clash];
        let mut program = Program { rules: Vec::new(), states: graph.states.len(), added };
        let mut classical = Implicates::default();
        theory.facts.iter().try_for_each(|(fact, span)| classical.add(fact, *span))?;
        program.add_defaults(theory, &mut classical)?;
        program.add_consequences(classical)?;
        program.add_aims(graph);
        program.forbid_clashes();
        let certain = program.closure(|rule| rule.body.iter().all(|test| test.is_positive()));
        let mut clashes = program.rules.iter().filter(|rule| rule.head == program.clash());
        match clashes.find(|rule| rule.body.iter().all(|test| certain[test.index()])) {
            Some(rule) => Err(contradiction(rule.span).into()),
            None => Ok(program),
        }
    }

    pub fn atoms(&self) -> usize {
        2 * (self.states + self.added.len())
    }

    pub fn missed(&self) -> usize {
        Signed::new(self.states, true).code()
    }

    pub fn clash(&self) -> usize {
        Signed::new(self.states + 1, true).code()
    }

    /// What the translation made an atom for, unless it is a state's.
    pub fn added(&self, atom: usize) -> Option<&Added> {
        self.added.get(Signed::from_code(atom).index().checked_sub(self.states)?)
    }

    fn add(&mut self, added: Added) -> Signed {
        self.added.push(added);
        Signed::new(self.states + self.added.len() - 1, true)
    }

    /// A literal that follows exactly when the formula does.
    fn question(
        &mut self,
        formula: Formula,
        classical: &mut Implicates,
        span: Span,
    ) -> Translated<Signed> {
        if let Some(literal) = formula.as_literal() {
            return Ok(literal);
        }
        let question = self.add(Added::Follows(formula.clone()));
        classical.ask(formula, question.index(), span).map(|()| question)
    }

    fn add_defaults(&mut self, theory: &DefaultTheory, classical: &mut Implicates) -> Translated {
        for (number, (default, span)) in (0..).zip(&theory.defaults) {
            let (mut body, span) = (Body::new(), *span);
            for needed in default.prerequisite.iter().flat_map(Formula::conjuncts) {
                body.push(self.question(needed.clone(), classical, span)?.derived());
            }
            for justification in &default.justifications {
                body.push(
                    !self.question(justification.clone().negated(), classical, span)?.derived(),
                );
            }
            let head = match default.conclusion.as_literal() {
                Some(literal) => literal,
                None => {
                    let drawn = self.add(Added::Concluded(default.conclusion.clone()));
                    let sides = [drawn.into(), default.conclusion.clone()];
                    classical.add(&Formula::Implies(sides.into()), span).map(|()| drawn)?
                }
            };
            self.rules.push(Rule { head: head.code(), body, span, default: Some(number) });
        }
        Ok(())
    }

    /// A clause gives each of its literals once defaults have refuted the others.
    fn add_consequences(&mut self, classical: Implicates) -> Translated {
        let concluded: HashSet<_> = self.rules.iter().map(|rule| rule.head).collect();
        let mut size = 0;
        for (clause, span) in classical.finish()? {
            let is_open = |literal: &&Signed| !concluded.contains(&(!**literal).code());
            let heads = match clause.iter().filter(is_open).collect::<Vec<_>>()[..] {
                [] => &clause[..],
                [only] => std::slice::from_ref(only),
                _ => continue,
            };
            size += heads.len() * clause.len();
            if size > limits::PARTS {
                let message =
                    format!("the formulas' consequences may have at most {} parts", limits::PARTS);
                return Err(Problem::error(span, message).into());
            }
            for head in heads {
                let others = clause.iter().filter(|literal| *literal != head);
                let body = others.map(|&literal| (!literal).derived()).collect();
                self.rules.push(Rule { head: head.code(), body, span, default: None });
            }
        }
        Ok(())
    }

    fn add_aims(&mut self, graph: &Graph) {
        let test = |condition: &Signed| {
            Signed::new(Signed::new(condition.index(), true).code(), condition.is_positive())
        };
        for (number, aim) in graph.aims.iter().enumerate() {
            let rule = |head, body| Rule { head, body, span: aim.span, default: None };
            let mut head = self.missed();
            if aim.wanted {
                let met = self.add(Added::Met(number));
                self.rules.push(rule(head, Body::from_slice(&[!met.derived()])));
                head = met.code();
            }
            let bodies = aim.alternatives.iter().map(|tests| tests.iter().map(test).collect());
            self.rules.extend(bodies.map(|body| rule(head, body)));
        }
    }

    /// Only a rule that does not itself give way to the opposite of its head can cause a clash.
    fn forbid_clashes(&mut self) {
        let heads: HashSet<_> = self.rules.iter().map(|rule| rule.head).collect();
        let (mut forbidden, mut clashes) = (HashSet::default(), Vec::new());
        for rule in self.rules.iter().rev() {
            let head = Signed::from_code(rule.head);
            let gives_way = rule.body.contains(&!(!head).derived());
            if !gives_way && heads.contains(&(!head).code()) && forbidden.insert(head.index()) {
                let body = Body::from_slice(&[head.derived(), (!head).derived()]);
                clashes.push(Rule { head: self.clash(), body, span: rule.span, default: None });
            }
        }
        self.rules.extend(clashes);
    }

    /// The atoms that the `usable` rules derive if every `not` is granted.
    pub fn closure(&self, usable: impl Fn(&Rule) -> bool) -> FixedBitSet {
        let mut waiting = vec![SmallVec::<[u32; 4]>::new(); self.atoms()];
        let (mut missing, mut ready) = (vec![0; self.rules.len()], Vec::new());
        for (at, rule) in self.rules.iter().enumerate().filter(|(_, rule)| usable(rule)) {
            for needed in rule.body.iter().filter(|test| test.is_positive()) {
                waiting[needed.index()].push(at as u32);
                missing[at] += 1;
            }
            ready.extend((missing[at] == 0).then_some(rule.head));
        }
        let mut derived = FixedBitSet::with_capacity(self.atoms());
        while let Some(atom) = ready.pop() {
            derived.insert(atom);
            for at in std::mem::take(&mut waiting[atom]).into_iter().map(|at| at as usize) {
                missing[at] -= 1;
                ready.extend((missing[at] == 0).then_some(self.rules[at].head));
            }
        }
        derived
    }
}

impl Rule {
    pub fn fires_in(&self, set: &FixedBitSet) -> bool {
        self.body.iter().all(|test| set[test.index()] == test.is_positive())
    }
}

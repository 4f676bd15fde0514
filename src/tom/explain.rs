//! Why a manipulation works: the way from the observations to the links that it cuts.

use super::Model;
use super::answer::{Cut, listed};
use super::layers::Shape;
use super::program::Rule;
use super::signed::Signed;

#[derive(Default)]
pub struct Explanation {
    pub reason: Vec<String>,
    pub cuts: Vec<Cut>,
    pub settled: Vec<Signed>,
}

/// What is said of one atom.
#[derive(Default)]
struct Account {
    why: Vec<String>,
    cuts: Vec<Cut>,
}

struct Explainer<'a> {
    model: &'a Model,
    /// What follows for each atom link by link, with no reasoning by cases.
    plain: Vec<Option<bool>>,
    /// How far each atom is from the observations.
    depth: Vec<u32>,
    /// The atoms that need an account, and their values in every stable set.
    wanted: Vec<Option<bool>>,
    pending: Vec<usize>,
}

impl Explanation {
    /// No stable set with these observations misses an aim.
    pub fn of(model: &Model, observed: &[Signed]) -> Self {
        let atoms = model.program.atoms();
        let plain = (0..atoms).map(|atom| model.layers.layer(atom).is_none().then_some(false));
        let mut explainer = Explainer {
            model,
            plain: plain.collect(),
            depth: vec![0; atoms],
            wanted: vec![None; atoms],
            pending: Vec::new(),
        };
        explainer.follow_links(observed);
        explainer.want(Signed::new(model.program.missed(), false));
        let mut accounts = Vec::new();
        while let Some(atom) = explainer.pending.pop() {
            let holds = explainer.wanted[atom] == Some(true);
            accounts.push((atom, holds, explainer.account_for(atom, holds)));
        }
        accounts.sort_unstable_by_key(|&(atom, ..)| (explainer.depth[atom], atom));
        let mut explanation = Explanation::default();
        for (atom, holds, account) in accounts {
            explanation.add(model, atom, holds, account);
        }
        explanation
    }

    fn add(&mut self, model: &Model, atom: usize, holds: bool, account: Account) {
        let literal = Signed::from_code(atom);
        let state = model.graph.states.get(literal.index());
        if state.is_some() && (holds || literal.is_positive()) {
            self.settled.push(if holds { literal } else { !literal });
        }
        self.cuts.extend(account.cuts);
        if account.why.is_empty() {
            return;
        }
        let (name, why) = (model.atom_name(atom), account.why.join("; "));
        let how_often = if holds { "always" } else { "never" };
        self.reason.push(match state {
            Some(state) if !literal.is_positive() => {
                format!("The {} {} is {how_often} refuted: {why}.", state.kind.noun(), state.name)
            }
            Some(state) => format!("The {} {name} {how_often} holds: {why}.", state.kind.noun()),
            None if atom == model.program.missed() => format!("No aim is missed: {why}."),
            None => format!("{name} {how_often} holds: {why}."),
        });
    }
}

impl<'a> Explainer<'a> {
    fn rules(&self, atom: usize) -> impl Iterator<Item = &'a Rule> + use<'a> {
        self.model.layers.rules(&self.model.program, atom)
    }

    fn passes(&self, test: Signed) -> Option<bool> {
        Some(self.plain[test.index()]? == test.is_positive())
    }

    fn obstacle(&self, rule: &Rule) -> Option<Signed> {
        rule.body.iter().copied().find(|&test| self.passes(test) == Some(false))
    }

    fn sure_rule(&self, atom: usize) -> Option<&'a Rule> {
        self.rules(atom).find(|rule| rule.body.iter().all(|&test| self.passes(test) == Some(true)))
    }

    fn follow_links(&mut self, observed: &[Signed]) {
        for &literal in observed {
            (self.plain[literal.code()], self.plain[(!literal).code()]) = (Some(true), Some(false));
        }
        for layer in &self.model.layers.in_order {
            // An option is sure only once its rivals are known to be out.
            let passes = if layer.atoms.len() > 1 && layer.shape == Shape::Choice { 2 } else { 1 };
            for &atom in std::iter::repeat_n(&layer.atoms, passes).flatten() {
                let is_blocked = || self.rules(atom).all(|rule| self.obstacle(rule).is_some());
                let value =
                    self.sure_rule(atom).map(|_| true).or_else(|| is_blocked().then_some(false));
                self.plain[atom] = self.plain[atom].or(value);
                let tested = self.rules(atom).flat_map(|rule| &rule.body).map(|test| test.index());
                let earlier = tested.filter(|&other| !self.model.layers.together(atom, other));
                self.depth[atom] = earlier.map(|other| self.depth[other] + 1).max().unwrap_or(0);
            }
        }
    }

    fn want(&mut self, test: Signed) {
        let is_new = self.wanted[test.index()].replace(test.is_positive()).is_none();
        self.pending.extend(is_new.then_some(test.index()));
    }

    fn account_for(&mut self, atom: usize, holds: bool) -> Account {
        match holds {
            _ if self.model.graph.is_observation(Signed::from_code(atom).index()) => {
                Account::default()
            }
            true => Account { why: Vec::from_iter(self.why_it_holds(atom)), cuts: Vec::new() },
            false => self.why_it_fails(atom),
        }
    }

    fn why_it_holds(&mut self, atom: usize) -> Option<String> {
        let mut rules = self.rules(atom);
        let only = rules.next().filter(|_| rules.next().is_none());
        let Some(rule) = self.sure_rule(atom).or(only) else {
            return Some("in every case, one of the ways to it is open".into());
        };
        rule.body.iter().for_each(|&test| self.want(test));
        let is_state = self.model.program.added(atom).is_none();
        (is_state && !rule.body.is_empty())
            .then(|| format!("it follows from {}", self.model.body_text(&rule.body)))
    }

    fn why_it_fails(&mut self, atom: usize) -> Account {
        let (model, mut account) = (self.model, Account::default());
        let is_state = model.program.added(atom).is_none();
        if is_state && model.layers.layer(atom).is_none() && Signed::from_code(atom).is_positive() {
            account.why.push("nothing leads to it".into());
        }
        for rule in self.rules(atom) {
            let only = if let [only] = rule.body[..] { Some(only) } else { None };
            let obstacle = self.obstacle(rule).or(only);
            obstacle.into_iter().for_each(|test| self.want(!test));
            let from = || rule.body.iter().map(|&test| model.test_name(test)).collect::<Vec<_>>();
            account.why.push(match obstacle.map(|test| (test.is_positive(), test.index())) {
                None => format!("{} never hold together", listed(&from())),
                Some(_) if !is_state => continue,
                Some((true, needed)) => format!("its link needs {}", model.atom_name(needed)),
                Some((false, inverse)) => format!("{} cuts its link", model.atom_name(inverse)),
            });
            let at = obstacle.map(|test| model.test_name(test));
            account.cuts.extend(is_state.then(|| Cut {
                from: from(),
                to: model.atom_name(atom),
                at,
            }));
        }
        account.why.dedup();
        account
    }
}

//! A program's atoms and rules in the author's words.

use super::formula::Formula;
use super::program::Added;
use super::signed::Signed;
use super::{Literal, Model};

impl Model {
    pub(super) fn literals(&self, literals: &[Signed]) -> Vec<Literal> {
        let named = |literal: &Signed| Literal {
            state: self.graph.states[literal.index()].value.clone(),
            holds: literal.is_positive(),
        };
        literals.iter().map(named).collect()
    }

    pub(super) fn formula_text(&self, formula: &Formula) -> String {
        formula.map(&mut |state| self.graph.name(*state)).to_string()
    }

    fn literal_name(&self, literal: Signed) -> String {
        self.formula_text(&literal.into())
    }

    pub(super) fn atom_name(&self, atom: usize) -> String {
        match self.program.added(atom) {
            None => self.literal_name(Signed::from_code(atom)),
            Some(Added::Follows(formula) | Added::Concluded(formula)) => {
                let sign = if Signed::from_code(atom).is_positive() { "" } else { "~" };
                format!("{sign}({})", self.formula_text(formula))
            }
            Some(Added::Met(aim)) => {
                let conjunction = |conditions: &Vec<Signed>| {
                    conditions
                        .iter()
                        .map(|&l| self.literal_name(l))
                        .collect::<Vec<_>>()
                        .join(" AND ")
                };
                let alternatives = &self.graph.aims[*aim].alternatives;
                let text = alternatives.iter().map(conjunction).collect::<Vec<_>>().join(" OR ");
                if matches!(&alternatives[..], [only] if only.len() == 1) {
                    text
                } else {
                    format!("({text})")
                }
            }
            Some(Added::Missed) => "a missed aim".into(),
            Some(Added::Clash) => "a contradiction".into(),
        }
    }

    pub(super) fn test_name(&self, test: Signed) -> String {
        match self.atom_name(test.index()) {
            name if test.is_positive() => name,
            name => name
                .strip_prefix('~')
                .map_or(format!("~{name}"), |name| format!("{name} (assumed)")),
        }
    }

    pub(super) fn body_text(&self, body: &[Signed]) -> String {
        body.iter().map(|&test| self.test_name(test)).collect::<Vec<_>>().join(" AND ")
    }
}

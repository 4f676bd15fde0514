//! A program as the text that clingo reads.

use super::Model;
use super::program::{Added, Rule};
use super::signed::Signed;

const PREAMBLE: &str = "\
% Each stable set is an extension of the theory. `missed` marks those in which an aim is missed.
% To try a manipulation, add it as facts such as `holds(\"seen\").` or `-holds(\"seen\").`
% It works if there is a stable set, and none once `:- not missed.` is added too.
#defined holds/1. #defined -holds/1. #defined follows/1. #defined met/1. #defined missed/0.
#show holds/1. #show -holds/1. #show missed/0.
";

/// Names go into strings, in which clingo and Graphviz give these two characters a meaning.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Model {
    pub(super) fn program_text(&self) -> String {
        // For clingo, `-` already excludes the opposite.
        let rules = self.program.rules.iter().filter(|rule| rule.head != self.program.clash());
        rules.fold(PREAMBLE.to_owned(), |text, rule| text + &self.rule_text(rule))
    }

    fn rule_text(&self, rule: &Rule) -> String {
        let test = |test: &Signed| {
            format!(
                "{}{}",
                if test.is_positive() { "" } else { "not " },
                self.atom_text(test.index())
            )
        };
        let body: Vec<_> = rule.body.iter().map(test).collect();
        let neck = if body.is_empty() { "" } else { " :- " };
        format!("{}{neck}{}.\n", self.atom_text(rule.head), body.join(", "))
    }

    fn atom_text(&self, atom: usize) -> String {
        let literal = Signed::from_code(atom);
        let formula = |formula| quoted(&self.formula_text(formula));
        let positive = match self.program.added(atom) {
            None => format!("holds({})", quoted(self.graph.name(literal.index()))),
            Some(Added::Missed) => "missed".into(),
            Some(Added::Clash) => "clash".into(),
            Some(Added::Met(aim)) => format!("met({aim})"),
            Some(Added::Follows(asked)) => format!("follows({})", formula(asked)),
            Some(Added::Concluded(drawn)) => format!("concluded({})", formula(drawn)),
        };
        if literal.is_positive() { positive } else { format!("-{positive}") }
    }
}

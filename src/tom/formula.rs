//! Formulas of classical logic, as facts and defaults hold them.

use super::signed::Signed;

#[derive(Debug, Clone)]
pub enum Formula<S = usize> {
    State(S),
    Not(Box<Formula<S>>),
    All(Vec<Formula<S>>),
    Any(Vec<Formula<S>>),
    Implies(Box<[Formula<S>; 2]>),
}

/// `prerequisite : justifications / conclusion`
#[derive(Debug, Clone)]
pub struct DefaultRule<S = usize> {
    pub prerequisite: Option<Formula<S>>,
    pub justifications: Vec<Formula<S>>,
    pub conclusion: Formula<S>,
}

impl<S> Formula<S> {
    pub fn map<'a, T>(&'a self, change: &mut impl FnMut(&'a S) -> T) -> Formula<T> {
        match self {
            Formula::State(state) => Formula::State(change(state)),
            Formula::Not(inner) => Formula::Not(inner.map(change).into()),
            Formula::All(parts) => Formula::All(parts.iter().map(|p| p.map(change)).collect()),
            Formula::Any(parts) => Formula::Any(parts.iter().map(|p| p.map(change)).collect()),
            Formula::Implies(sides) => {
                Formula::Implies(sides.each_ref().map(|side| side.map(change)).into())
            }
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Formula::Not(inner) => *inner,
            other => Formula::Not(other.into()),
        }
    }

    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Formula::All(parts) => parts,
            single => std::slice::from_ref(single),
        }
    }
}

impl<S> DefaultRule<S> {
    pub fn map<'a, T>(&'a self, change: &mut impl FnMut(&'a S) -> T) -> DefaultRule<T> {
        DefaultRule {
            prerequisite: self.prerequisite.as_ref().map(|formula| formula.map(change)),
            justifications: self.justifications.iter().map(|formula| formula.map(change)).collect(),
            conclusion: self.conclusion.map(change),
        }
    }
}

impl From<Signed> for Formula {
    fn from(literal: Signed) -> Self {
        let state = Formula::State(literal.index());
        if literal.is_positive() { state } else { state.negated() }
    }
}

impl Formula {
    pub fn as_literal(&self) -> Option<Signed> {
        match self {
            Formula::State(state) => Some(Signed::new(*state, true)),
            Formula::Not(inner) => inner.as_literal().map(|literal| !literal),
            Formula::All(parts) | Formula::Any(parts) if parts.len() == 1 => parts[0].as_literal(),
            _ => None,
        }
    }
}

/// These print as a theory file has them.
impl<S: std::fmt::Display> std::fmt::Display for Formula<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (parts, between) = match self {
            Formula::State(state) => return write!(f, "{state}"),
            Formula::Not(inner) => {
                f.write_str("~")?;
                (std::slice::from_ref(&**inner), "")
            }
            Formula::All(parts) => (&parts[..], " & "),
            Formula::Any(parts) => (&parts[..], " | "),
            Formula::Implies(sides) => (&sides[..], " -> "),
        };
        parts.iter().enumerate().try_for_each(|(at, part)| {
            f.write_str(if at == 0 { "" } else { between })?;
            match part {
                Formula::State(_) | Formula::Not(_) => write!(f, "{part}"),
                _ => write!(f, "({part})"),
            }
        })
    }
}

impl<S: std::fmt::Display> std::fmt::Display for DefaultRule<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.prerequisite.iter().try_for_each(|formula| write!(f, "{formula} "))?;
        f.write_str(":")?;
        for (at, formula) in self.justifications.iter().enumerate() {
            write!(f, "{} {formula}", if at == 0 { "" } else { "," })?;
        }
        write!(f, " / {}", self.conclusion)
    }
}

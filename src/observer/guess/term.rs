//! Values that are known in part, and their unification.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Value;
use crate::store::{Content, Intern, Row, Val, Values, ValuesMut};

/// Parts of one term that are looked at. What lies beyond counts as unknown.
const PARTS: u32 = 128;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Term {
    /// Unknown, and tied to nothing else.
    #[default]
    Unset,
    Known(Val),
    /// Unknown, and the same wherever this number stands.
    Open(u32),
    /// A name and its arguments, some of them unknown.
    Parts(Arc<[Term]>),
}

impl Term {
    pub fn known(&self) -> Option<Val> {
        if let Term::Known(val) = self { Some(*val) } else { None }
    }

    /// The same, but with no ties between its unknown parts.
    pub fn untied(&self) -> Term {
        match self {
            Term::Open(_) => Term::Unset,
            Term::Parts(parts) => Term::Parts(parts.iter().map(Term::untied).collect()),
            other => other.clone(),
        }
    }

    pub fn export(&self, values: Values<'_>) -> Value {
        match self {
            Term::Known(val) => values.export(*val),
            Term::Parts(parts) => {
                let name = parts[0].export(values);
                let args = parts[1..].iter().map(|part| part.export(values));
                Value::term(name.as_str().unwrap_or_default(), args)
            }
            _ => crate::observer::UNKNOWN.into(),
        }
    }

    pub fn each_known(&self, visit: &mut impl FnMut(Val)) {
        match self {
            Term::Known(val) => visit(*val),
            Term::Parts(parts) => parts.iter().for_each(|part| part.each_known(visit)),
            _ => {}
        }
    }

    pub fn parts(&self, values: Values<'_>) -> Option<Arc<[Term]>> {
        match self {
            Term::Parts(parts) => Some(parts.clone()),
            _ => Some(values.node(self.known()?)?.parts.iter().copied().map(Term::Known).collect()),
        }
    }
}

/// Arguments as a report shows them.
pub type Untied = SmallVec<[Term; 3]>;

pub fn untied(terms: &[Term]) -> Untied {
    terms.iter().map(Term::untied).collect()
}

/// What has been learnt of open values.
#[derive(Debug, Clone, Default)]
pub struct Bindings {
    next: u32,
    bound: SmallVec<[(u32, Term); 2]>,
}

impl Bindings {
    /// For terms whose open values have numbers below `next`.
    pub fn after(next: u32) -> Self {
        Bindings { next, bound: SmallVec::new() }
    }

    pub fn fresh(&mut self) -> Term {
        self.next += 1;
        Term::Open(self.next - 1)
    }

    /// How many numbers open values have been given.
    pub fn issued(&self) -> u32 {
        self.next
    }

    /// How many open values are bound.
    pub fn count(&self) -> usize {
        self.bound.len()
    }

    /// What the term stands for, at its outermost level.
    pub fn follow<'a>(&'a self, mut term: &'a Term) -> &'a Term {
        while let Term::Open(number) = term
            && let Some((_, value)) = self.bound.iter().find(|(bound, _)| bound == number)
        {
            term = value;
        }
        term
    }

    /// `None` if the two must differ, and otherwise whether they were equal already.
    pub fn unify(&mut self, left: &Term, right: &Term, values: Values<'_>) -> Option<bool> {
        self.unify_within(left, right, values, &mut { PARTS })
    }

    fn unify_within(
        &mut self,
        left: &Term,
        right: &Term,
        values: Values<'_>,
        room: &mut u32,
    ) -> Option<bool> {
        let Some(less) = room.checked_sub(1) else { return Some(false) };
        *room = less;
        match (self.follow(left).clone(), self.follow(right).clone()) {
            (Term::Unset, _) | (_, Term::Unset) => Some(false),
            (Term::Known(left), Term::Known(right)) => (left == right).then_some(true),
            (Term::Open(left), Term::Open(right)) if left == right => Some(true),
            (Term::Open(number), value) | (value, Term::Open(number)) => {
                self.bound.push((number, value));
                Some(false)
            }
            (left, right) => {
                let (left, right) = (left.parts(values)?, right.parts(values)?);
                let mut were_equal = (left.len() == right.len()).then_some(true)?;
                for (left, right) in left.iter().zip(&*right) {
                    were_equal &= self.unify_within(left, right, values, room)?;
                }
                Some(were_equal)
            }
        }
    }

    /// The term with all that has been learnt put in.
    pub fn apply(&self, term: &Term, values: &mut ValuesMut<'_>) -> Term {
        self.rebuild(term, values, &mut Term::Open, &mut { PARTS })
    }

    fn rebuild(
        &self,
        term: &Term,
        values: &mut ValuesMut<'_>,
        open: &mut impl FnMut(u32) -> Term,
        room: &mut u32,
    ) -> Term {
        let parts = match self.follow(term) {
            Term::Open(number) => return open(*number),
            Term::Parts(parts) => parts,
            other => return other.clone(),
        };
        let Some(less) = room.checked_sub(parts.len() as u32) else { return Term::Unset };
        *room = less;
        let parts: Arc<[Term]> =
            parts.iter().map(|part| self.rebuild(part, values, open, room)).collect();
        match parts.iter().map(Term::known).collect::<Option<Row>>() {
            Some(row) => values.intern(Content::Term(&row)).map_or(Term::Unset, Term::Known),
            None => Term::Parts(parts),
        }
    }
}

/// Numbers open values in the order in which they are met, so that equal states look equal.
#[derive(Default)]
pub struct Renaming(SmallVec<[u32; 16]>);

impl Renaming {
    pub fn apply(&mut self, term: &mut Term, bindings: &Bindings, values: &mut ValuesMut<'_>) {
        if let Term::Unset | Term::Known(_) = term {
            return;
        }
        let mut rename = |old| {
            let new = self.0.iter().position(|&met| met == old).unwrap_or_else(|| {
                self.0.push(old);
                self.0.len() - 1
            });
            Term::Open(new as u32)
        };
        *term = bindings.rebuild(term, values, &mut rename, &mut { PARTS });
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }
}

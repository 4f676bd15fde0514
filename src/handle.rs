//! Facts as a host passes them in: as text, as parts, or resolved once for a hot loop.

use crate::program::{Program, Relation, Source, UNMENTIONED};
use crate::store::{Content, Intern, RelationId, Row, Val, Values};
use crate::{Error, Fact, Value};

/// A word, string or term that is resolved in one library. Get one from
/// [`Library::symbol`](crate::Library::symbol).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub(crate) library: u64,
    pub(crate) val: Val,
}

impl Symbol {
    /// A small number that no other symbol of the library has, to index the host's own tables.
    #[inline]
    pub fn index(self) -> usize {
        self.val.as_shared().unwrap_or(0) as usize
    }
}

/// A fact that is resolved in one library, and good for all its agents. Using it parses nothing
/// and hashes no string. Get one from [`Library::fact`](crate::Library::fact).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FactHandle {
    pub(crate) library: u64,
    pub(crate) fact: Resolved,
}

impl FactHandle {
    /// Changes one argument, counting from 0, to a number.
    ///
    /// # Errors
    /// If there is no such argument, or the number is NaN or infinite.
    #[inline]
    pub fn set_number(
        &mut self,
        position: usize,
        number: impl Into<f64>,
    ) -> Result<&mut Self, Error> {
        self.set(position, Val::finite(number.into())?)
    }

    /// Changes one argument, counting from 0, to a symbol.
    ///
    /// # Errors
    /// If there is no such argument, or the symbol is from another library.
    #[inline]
    pub fn set_symbol(&mut self, position: usize, symbol: Symbol) -> Result<&mut Self, Error> {
        if symbol.library != self.library {
            return Err(Error::ForeignHandle);
        }
        self.set(position, symbol.val)
    }

    #[inline]
    fn set(&mut self, position: usize, val: Val) -> Result<&mut Self, Error> {
        let first = self.fact.first_argument();
        let column = self.fact.parts[first..].get_mut(position).filter(|old| **old != Val::NOTHING);
        let Some(column) = column else { return Err(Error::NoSuchArgument(position)) };
        *column = val;
        Ok(self)
    }
}

/// Text such as `"Sees thief"`, a [`Fact`] or a [`FactHandle`].
pub trait AsFact {
    #[doc(hidden)]
    fn form(&self) -> Form<'_>;
}

#[doc(hidden)]
pub enum Form<'a> {
    Text(&'a str),
    Parts(&'a Fact),
    Handle(&'a FactHandle),
}

macro_rules! as_fact {
    ($($given:ty => $form:ident),*) => {$(
        impl AsFact for $given {
            #[inline]
            fn form(&self) -> Form<'_> {
                Form::$form(self)
            }
        }
    )*};
}
as_fact!(str => Text, String => Text, Fact => Parts, FactHandle => Handle);

impl<T: AsFact + ?Sized> AsFact for &mut T {
    #[inline]
    fn form(&self) -> Form<'_> {
        (**self).form()
    }
}

impl<T: AsFact + ?Sized> AsFact for &T {
    #[inline]
    fn form(&self) -> Form<'_> {
        (**self).form()
    }
}

/// A fact's relation and row. For a fact that no plan mentions, `parts` is not yet a row: it is the
/// name, how many arguments stand in the name, and then the arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Resolved {
    pub relation: RelationId,
    pub parts: Row,
}

impl Resolved {
    #[inline]
    pub fn of(
        relation: RelationId,
        fact: &Fact,
        values: &mut impl Intern,
    ) -> Result<Resolved, Error> {
        let mut parts = Row::new();
        if relation == UNMENTIONED {
            parts.push(values.intern(Content::Word(fact.name()))?);
            parts.push(values.import(&Value::from(fact.args_in_name() as u32))?);
        }
        for arg in fact.args() {
            parts.push(values.import(arg)?);
        }
        if parts.is_empty() {
            parts.push(Val::NOTHING);
        }
        Ok(Resolved { relation, parts })
    }
    #[inline]
    pub fn first_argument(&self) -> usize {
        if self.relation == UNMENTIONED { 2 } else { 0 }
    }

    pub fn into_row(self, values: &mut impl Intern) -> Result<(RelationId, Row), Error> {
        if self.relation != UNMENTIONED {
            return Ok((self.relation, self.parts));
        }
        Ok((UNMENTIONED, Row::from_slice(&[values.intern(Content::Term(&self.parts))?])))
    }
}

impl Program {
    pub(crate) fn find_relation(&self, fact: &Fact) -> Result<RelationId, Error> {
        let same_shape = |relation: &&Relation| {
            (relation.signature.arity, relation.signature.in_name)
                == (fact.args().len(), fact.args_in_name())
        };
        self.relations_named(fact.name())
            .find(same_shape)
            .map_or_else(|| self.admit_unmentioned(fact), |relation| Ok(relation.shape.id))
    }

    #[inline(never)]
    fn admit_unmentioned(&self, fact: &Fact) -> Result<RelationId, Error> {
        let name = fact.name();
        if let Some(relation) =
            self.relations_named(name).find(|relation| self.declared.contains(&relation.shape.id))
        {
            return Err(Error::WrongArguments { declared: relation.signature.to_string() });
        }
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(Error::NotAName(name.into()));
        }
        if fact.args().len() > crate::limits::ARGUMENTS {
            return Err(crate::Exceeded::Arguments.into());
        }
        match (self.declares_percepts, fact.is_goal()) {
            (true, true) => return Err(Error::NoPlan(fact.to_string())),
            (true, false) => return Err(Error::Undeclared(name.into())),
            (false, true) => log::warn!("no plan mentions the goal `{fact}`"),
            (false, false) => {}
        }
        Ok(UNMENTIONED)
    }

    pub(crate) fn resolve_parts(
        &self,
        fact: &Fact,
        values: &mut impl Intern,
    ) -> Result<Resolved, Error> {
        Resolved::of(self.find_relation(fact)?, fact, values)
    }

    /// Resolves a fact that can be stored.
    pub(crate) fn resolve(
        &self,
        fact: Form<'_>,
        values: &mut impl Intern,
    ) -> Result<Resolved, Error> {
        let resolved = match fact {
            Form::Text(text) => self.resolve_parts(&text.parse()?, values)?,
            Form::Parts(fact) => self.resolve_parts(fact, values)?,
            Form::Handle(handle) if handle.library != self.identity => {
                return Err(Error::ForeignHandle);
            }
            Form::Handle(FactHandle { fact, .. }) => {
                let parts = fact.parts.iter().map(|&val| self.symbols.translate(val, values));
                Resolved { relation: fact.relation, parts: parts.collect::<Result<_, _>>()? }
            }
        };
        self.require_stored(resolved.relation).map(|()| resolved)
    }

    pub(crate) fn require_stored(&self, relation: RelationId) -> Result<(), Error> {
        let relation = self.relation(relation);
        match relation.source {
            Source::Beliefs => Ok(()),
            _ => Err(Error::Derived(relation.signature.name.to_string())),
        }
    }

    /// The fact that a row, or the start of a frame, stands for.
    pub(crate) fn export(&self, relation: RelationId, row: &[Val], values: Values<'_>) -> Fact {
        if relation == UNMENTIONED
            && let Value::Term(whole) = values.export(row[0])
            && let [Value::Number(in_name), args @ ..] = &whole.args[..]
        {
            return Fact::with_term_name(whole.name.clone(), *in_name as usize, args.into());
        }
        let signature = &self.relation(relation).signature;
        let args = row[..signature.arity].iter().map(|&val| values.export(val)).collect();
        Fact::with_term_name(signature.name.clone(), signature.in_name, args)
    }
}

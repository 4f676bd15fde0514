//! Replacing one frame's percepts with the next.

use super::change::Cause;
use super::mind::Mind;
use crate::handle::AsFact;
use crate::library::Shared;
use crate::program::Program;
use crate::store::Val;
use crate::{Error, Exceeded};

/// A set this short is searched sooner than it is hashed.
const SCANNED_VALUES: usize = 24;

/// Splits a flat list into facts, each its relation and then its row.
fn facts_in<'a>(program: &'a Program, mut list: &'a [Val]) -> impl Iterator<Item = &'a [Val]> {
    std::iter::from_fn(move || {
        list.split_off(..=program.relation(list.first()?.as_tag()).shape.width as usize)
    })
}

impl Mind {
    pub fn perceive(
        &mut self,
        library: &Shared,
        facts: impl Iterator<Item = impl AsFact>,
    ) -> Result<(), Error> {
        self.tidy();
        let mut seen = std::mem::take(&mut self.extras().percepts[1]);
        seen.clear();
        for fact in facts {
            self.with_row(library, fact.form(), |_, relation, row| {
                seen.push(Val::tag(relation));
                seen.extend(row.iter().copied());
                Ok(())
            })?;
        }
        let before = std::mem::take(&mut self.extras().percepts[0]);
        let applied = self.apply_percepts(library, &before, &seen);
        if applied.is_err() && before != seen {
            // Some of the old set may still be believed, so the next set must look at it again.
            seen.extend(
                facts_in(&library.program, &before)
                    .filter(|old| self.has_percept(library, old))
                    .flatten(),
            );
        }
        self.extras().percepts = [seen, before];
        Ok(applied?)
    }

    fn apply_percepts(
        &mut self,
        library: &Shared,
        before: &[Val],
        seen: &[Val],
    ) -> Result<(), Exceeded> {
        let program = &*library.program;
        if before != seen {
            let is_long = seen.len() > SCANNED_VALUES;
            if is_long {
                let lookup = &mut self.extras().percept_lookup;
                lookup.clear();
                facts_in(program, seen).for_each(|fact| _ = lookup.insert(fact.iter().copied()));
            }
            for old in facts_in(program, before) {
                let stays = if is_long {
                    self.extras().percept_lookup.contains(old)
                } else {
                    facts_in(program, seen).any(|fact| fact.iter().eq(old))
                };
                if !stays {
                    self.remove(library, old[0].as_tag(), &old[1..], Cause::default())?;
                }
            }
        }
        // All of them, since a plan may have removed one that is still there to be seen.
        for fact in facts_in(program, seen) {
            if !self.has_percept(library, fact) {
                self.add(library, fact[0].as_tag(), &fact[1..], Cause::default())?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn has_percept(&self, library: &Shared, fact: &[Val]) -> bool {
        self.beliefs.contains(
            &library.level,
            &library.program.relation(fact[0].as_tag()).shape,
            &fact[1..],
        )
    }
}

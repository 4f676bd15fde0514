//! Replacing one frame's percepts with the next.

use super::change::Cause;
use super::mind::Mind;
use crate::Error;
use crate::handle::AsFact;
use crate::library::Shared;
use crate::program::Program;
use crate::store::Val;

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
            let level = &library.level;
            let is_believed = |old: &&[Val]| {
                self.beliefs.contains(
                    level,
                    &library.program.relation(old[0].as_tag()).shape,
                    |column| old[1 + column],
                )
            };
            seen.extend(facts_in(&library.program, &before).filter(is_believed).flatten());
        }
        self.extras().percepts = [seen, before];
        applied
    }

    fn apply_percepts(
        &mut self,
        library: &Shared,
        before: &[Val],
        seen: &[Val],
    ) -> Result<(), Error> {
        let program = &*library.program;
        if before != seen {
            self.extras().percept_lookup.clear();
            facts_in(program, seen)
                .for_each(|fact| _ = self.extras().percept_lookup.insert(fact.iter().copied()));
            for old in facts_in(program, before) {
                if !self.extras().percept_lookup.contains(old) {
                    self.remove(library, old[0].as_tag(), &old[1..], Cause::default())?;
                }
            }
        }
        // All of them, since a plan may have removed one that is still there to be seen.
        facts_in(program, seen).try_for_each(|fact| {
            Ok(self.add(library, fact[0].as_tag(), &fact[1..], Cause::default())?)
        })
    }
}

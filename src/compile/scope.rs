//! Which slot each variable has, and which variables have a value at the point being compiled.

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::program::Slot;

#[derive(Debug, Default)]
pub struct Scope {
    /// In order of binding, so that cutting the list short ends a negation or a branch.
    pub bound: Vec<(SmolStr, Slot)>,
    pub homes: HashMap<SmolStr, Slot>,
    pub next_slot: Slot,
    pub slots_needed: Slot,
    /// Every slot that has been bound, in any branch.
    pub filled: Vec<Slot>,
    /// Solutions are being told apart, so `$_` needs a slot and each branch must fill them all.
    pub counting: bool,
    /// Inside a rule: the group of rules that it may call recursively.
    pub stratum: Option<usize>,
}

impl Scope {
    /// A scope whose first slots hold the arguments of a goal, an event or a rule.
    pub fn with_arguments(width: u32) -> Self {
        Scope { next_slot: width, slots_needed: width, ..Scope::default() }
    }

    pub fn temporary(&mut self) -> Slot {
        self.next_slot += 1;
        self.slots_needed = self.slots_needed.max(self.next_slot);
        self.next_slot - 1
    }

    pub fn home(&mut self, variable: &SmolStr) -> Slot {
        self.homes.get(variable).copied().unwrap_or_else(|| {
            let slot = self.temporary();
            self.homes.insert(variable.clone(), slot);
            slot
        })
    }

    pub fn bind(&mut self, variable: &SmolStr) -> Slot {
        let slot = self.home(variable);
        self.bound.push((variable.clone(), slot));
        self.filled.push(slot);
        slot
    }

    pub fn value_of(&self, variable: &SmolStr) -> Option<Slot> {
        self.bound.iter().find(|(name, _)| name == variable).map(|&(_, slot)| slot)
    }
}

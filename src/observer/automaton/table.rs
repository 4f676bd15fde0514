//! Gives each different state a number.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::state::State;

pub type StateId = u32;

#[derive(Debug, Clone, Default)]
pub struct StateTable {
    states: Vec<State>,
    ids: HashTable<(u64, StateId)>,
}

impl StateTable {
    pub fn intern(&mut self, state: State) -> StateId {
        let hash = FixedState::default().hash_one(&state);
        let same = |&(own, id): &(u64, StateId)| own == hash && self.states[id as usize] == state;
        let next = self.states.len() as StateId;
        let id = self.ids.entry(hash, same, |&(hash, _)| hash).or_insert((hash, next)).get().1;
        self.states.extend((id == next).then_some(state));
        id
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &State> {
        self.states.iter()
    }

    pub fn into_states(self) -> impl Iterator<Item = State> {
        self.states.into_iter()
    }
}

impl std::ops::Index<StateId> for StateTable {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }
}

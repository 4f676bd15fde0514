//! Names that are nearly those of the plans.

use super::Observer;
use crate::Fact;
use crate::diagnostic::closest;
use crate::program::Signature;

impl Observer {
    /// If no plan mentions such an action or fact, but one whose name or number of arguments is a
    /// slip away: how the plans write that, such as `Walk $A`.
    pub fn near_miss(&self, written: &Fact) -> Option<String> {
        let known = self.automata.iter().map(|it| it.program()).flat_map(|program| {
            let actions = program.callees.iter().map(|it| &*it.signature);
            actions.chain(program.relations.iter().map(|it| &it.signature))
        });
        let own = Signature::of(written);
        if known.clone().any(|it| *it == own) {
            return None;
        }
        let named = |name: &str| known.clone().find(|it| it.name == name);
        let similar = || named(closest(written.name(), known.clone().map(|it| &*it.name))?);
        named(written.name()).or_else(similar).map(Signature::to_string)
    }
}

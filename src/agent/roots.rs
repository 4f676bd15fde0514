//! Everywhere that an agent holds a value, for the collector.

use super::intention::State;
use super::mind::{Arrival, Mind};
use crate::store::Val;

impl Mind {
    /// Frees unused words, strings and terms if it is time to. No value may be held across this.
    #[inline]
    pub fn tidy(&mut self) {
        if self.reasoning.heap.as_ref().is_some_and(|heap| heap.wants_collection()) {
            self.collect();
        }
    }

    #[cold]
    fn collect(&mut self) {
        let Some(heap) = &mut self.reasoning.heap else { return };
        heap.collect(|marks| {
            self.beliefs.mark(marks);
            marks.keep(
                self.reasoning.workspace.as_ref().and_then(|workspace| workspace.name).as_slice(),
            );
            for intention in &mut self.intentions {
                let used =
                    if intention.state == State::Free { 0 } else { intention.frame.top as usize };
                intention.slots[used..].fill(Val::NOTHING);
                marks.keep(&intention.slots);
                marks.keep(&[intention.sender()]);
            }
            let Some(extras) = &self.extras else { return };
            marks.keep(&extras.percepts[0]);
            let arrived = extras.arrivals.iter().filter_map(|arrival| match arrival {
                Arrival::Call(call) => Some(call),
                Arrival::Question(_) => None,
            });
            for call in arrived.chain(extras.repeating.values().flat_map(|plan| &plan.queued)) {
                marks.keep(&call.args);
                marks.keep(call.sender.as_slice());
            }
        });
    }
}

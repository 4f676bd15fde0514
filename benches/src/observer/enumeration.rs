//! The rival: list every trace of every plan, and look for those that begin with what was seen.

use super::{CHOICES, Plan};

pub struct Traces {
    /// Those of one plan stand together.
    all: Vec<[u8; CHOICES]>,
    seen: Vec<u8>,
    /// The places of the traces that begin with `seen`.
    left: Vec<u32>,
}

impl Traces {
    pub fn of(plans: &[Plan]) -> Self {
        let traces = |plan: &Plan| {
            let plan = *plan;
            (0..1 << CHOICES).map(move |ways| std::array::from_fn(|at| plan[at][ways >> at & 1]))
        };
        Traces { all: plans.iter().flat_map(traces).collect(), seen: Vec::new(), left: Vec::new() }
    }

    /// Searches all traces, as the definition does, and drops the oldest actions if none fits.
    pub fn search(&mut self, action: u8) -> usize {
        self.seen.push(action);
        self.left.clear();
        self.recover()
    }

    /// Searches only the traces that fitted before, until none is left.
    pub fn filter(&mut self, action: u8) -> usize {
        let at = self.seen.len();
        self.left.retain(|&trace| self.all[trace as usize].get(at) == Some(&action));
        self.seen.push(action);
        if self.left.is_empty() && at > 0 {
            self.seen.remove(0);
        }
        self.recover()
    }

    /// Returns how many plans explain what was seen.
    fn recover(&mut self) -> usize {
        while self.left.is_empty() && !self.seen.is_empty() {
            let fits = |trace: &[u8]| {
                trace.len() >= self.seen.len() && trace.iter().zip(&self.seen).all(|(a, b)| a == b)
            };
            self.left
                .extend((0..).zip(&self.all).filter(|(_, trace)| fits(*trace)).map(|(at, _)| at));
            if self.left.is_empty() {
                self.seen.remove(0);
            }
        }
        self.left.chunk_by(|a, b| a >> CHOICES == b >> CHOICES).count()
    }

    /// For a rival that is told where one plan ends, and so never has to look for that.
    pub fn begin_again(&mut self) {
        self.seen.clear();
        self.left.clear();
    }
}

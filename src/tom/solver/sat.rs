//! The SAT solver, held to a budget of work.

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};

use crate::tom::work::Work;

#[derive(Default)]
struct Meter {
    conflicts: u64,
    allowed: u64,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u64::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.conflicts >= self.allowed
    }
}

pub struct Sat {
    solver: batsat::Solver<Meter>,
    clause: Vec<Lit>,
}

impl Default for Sat {
    fn default() -> Self {
        // It trims its learned clauses to this at each call, and a search of many calls needs them.
        let options = SolverOpts { min_learnts_lim: 10_000, ..SolverOpts::default() };
        Sat { solver: batsat::Solver::new(options, Meter::default()), clause: Vec::new() }
    }
}

impl Sat {
    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn require(&mut self, any_of: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(any_of);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Whether there is a model, or `None` if the work ran out first.
    pub fn solve(&mut self, assumed: &[Lit], work: &mut Work) -> Option<bool> {
        let size = u64::from(self.solver.num_vars()) + self.solver.num_clauses();
        *self.solver.cb_mut() = Meter { conflicts: 0, allowed: work.conflicts(size) };
        let (propagations, conflicts) =
            (self.solver.num_propagations(), self.solver.num_conflicts());
        let result = self.solver.solve_limited(assumed);
        let searched = 4 * (self.solver.num_propagations() - propagations);
        let learned = (self.solver.num_conflicts() - conflicts) * Work::of_conflict(0);
        work.charge(10 + assumed.len() as u64 + searched + learned);
        (result != lbool::UNDEF).then(|| result == lbool::TRUE)
    }

    /// In the last model.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// Whether an assumption is among those that left the last call with no model.
    pub fn is_to_blame(&self, assumed: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumed.var())
    }
}

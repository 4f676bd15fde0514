//! All that touches clingo. Rules go in by number through its backend, so no text is parsed, and
//! no symbolic atom is borrowed that could outlive its control.

use clingo::{ClingoError, Control, SolveMode, SolveResult, SolverLiteral};
use fixedbitset::FixedBitSet;

use super::{Found, StableSets};
use crate::tom::signed::Signed;
use crate::tom::work::Work;
use crate::tom::{Error, Model};

pub struct Clingo {
    /// A solve takes it and gives it back. `None` after clingo has failed.
    control: Option<Control>,
    atoms: Vec<SolverLiteral>,
    size: u64,
}

#[expect(unsafe_code, reason = "a game must be able to move its NPCs between threads")]
// SAFETY: `Control` lacks `Send` only because it holds a raw pointer, which it alone owns. It is
// only used through `&mut self`, and each solve is closed before the call returns. Clingo's only
// state for a thread is its last error, which `failed` copies before the call returns.
unsafe impl Send for Clingo {}

fn failed(error: ClingoError) -> Error {
    Error::Clingo(error.to_string())
}

fn passes(atoms: &[SolverLiteral], test: &Signed) -> SolverLiteral {
    if test.is_positive() { atoms[test.index()] } else { atoms[test.index()].negate() }
}

impl Clingo {
    pub fn new(model: &Model) -> Result<Self, Error> {
        Clingo::load(model).map_err(failed)
    }

    fn load(Model { program, layers, .. }: &Model) -> Result<Self, ClingoError> {
        let mut control = clingo::control(vec!["--warn=none".into()])?;
        let mut backend = control.backend()?;
        let heads =
            (0..program.atoms()).map(|_| backend.add_atom(None)).collect::<Result<Vec<_>, _>>()?;
        let atoms: Vec<SolverLiteral> = heads.iter().map(|&atom| atom.into()).collect();
        for rule in &program.rules {
            let body: Vec<_> = rule.body.iter().map(|test| passes(&atoms, test)).collect();
            backend.rule(false, &[heads[rule.head]], &body)?;
        }
        backend.rule(false, &[], &[atoms[program.clash()]])?;
        drop(backend);
        Ok(Clingo { control: Some(control), atoms, size: layers.size })
    }

    fn solve(
        &mut self,
        mut control: Control,
        assumed: &[SolverLiteral],
        work: &mut Work,
    ) -> Result<Found, ClingoError> {
        let settings = control.configuration_mut()?;
        let limit = settings.map_at(settings.root()?, "solve.solve_limit")?;
        settings.value_set(limit, &work.conflicts(self.size).min(i32::MAX as u64).to_string())?;
        let mut handle = control.solve(SolveMode::YIELD, assumed)?;
        let found = (|| {
            let Some(model) = handle.model()? else {
                let is_final = handle.get()?.contains(SolveResult::UNSATISFIABLE);
                return Ok(if is_final { Found::Nothing } else { Found::Undecided });
            };
            let mut set = FixedBitSet::with_capacity(self.atoms.len());
            for (atom, &literal) in self.atoms.iter().enumerate() {
                set.set(atom, model.is_true(literal)?);
            }
            Ok(Found::Set(set))
        })();
        let control = self.control.insert(handle.close()?);
        let counts = control.statistics()?;
        let path = ["solving", "solvers", "conflicts"];
        let conflicts =
            path.iter().try_fold(counts.root()?, |key, name| counts.map_at(key, name))?;
        // Starting a call takes clingo about as long as a few conflicts.
        let conflicts = 4 + counts.value_get(conflicts)? as u64;
        work.charge(2 * self.size + conflicts * Work::of_conflict(self.size));
        found
    }
}

impl StableSets for Clingo {
    fn find(&mut self, assumed: &[Signed], work: &mut Work) -> Result<Found, Error> {
        let control =
            self.control.take().ok_or_else(|| Error::Clingo("an earlier call failed".into()))?;
        let assumed: Vec<_> = assumed.iter().map(|test| passes(&self.atoms, test)).collect();
        self.solve(control, &assumed, work).map_err(failed)
    }
}

//! The search of Hoogendoorn and Soumokil: every subset in turn, smallest first, each solved afresh.

use clingo::{Part, SolveMode, SolveResult};

use crate::Outcome;

/// The size of the smallest manipulation of `o0` and the observations after it.
pub fn smallest(program: &str, manipulable: usize) -> Outcome<Option<usize>> {
    let program = format!("{program}:- not missed.");
    for size in 0..=manipulable {
        if any_works(&program, 0..manipulable, size)? {
            return Ok(Some(size));
        }
    }
    Ok(None)
}

fn any_works(program: &str, among: std::ops::Range<usize>, more: usize) -> Outcome<bool> {
    if more == 0 {
        let mut control = clingo::control(vec!["--warn=none".into()])?;
        control.add("base", &[], program)?;
        control.ground(&[Part::new("base", Vec::new())?])?;
        let mut handle = control.solve(SolveMode::empty(), &[])?;
        let result = handle.get();
        handle.close()?;
        return Ok(result?.contains(SolveResult::UNSATISFIABLE));
    }
    for (number, sign) in among.clone().flat_map(|number| [(number, ""), (number, "-")]) {
        let program = format!("{program}{sign}holds(\"o{number}\").");
        if any_works(&program, number + 1..among.end, more - 1)? {
            return Ok(true);
        }
    }
    Ok(false)
}

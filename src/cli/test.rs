//! `mentalis test`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use mentalis::{Scenario, Verdict};
use similar::{ChangeTag, TextDiff};

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();

pub fn test(files: &[PathBuf], out: &mut impl Write) -> io::Result<bool> {
    let mut failed = 0;
    for file in files {
        failed += usize::from(!test_one(file, out)?);
        out.flush()?;
    }
    writeln!(out, "{} passed, {failed} failed", files.len() - failed)?;
    Ok(failed == 0)
}

fn test_one(file: &Path, out: &mut impl Write) -> io::Result<bool> {
    let (verdict, name) = (judge(file), file.display());
    let passed = verdict.as_ref().is_ok_and(Verdict::passed);
    let (style, word) = if passed { (GOOD, "ok  ") } else { (BAD, "FAIL") };
    writeln!(out, "{style}{word}{style:#} {name}")?;
    match verdict {
        Ok(verdict) => {
            show_difference(&verdict, out)?;
            let mut faults = verdict.unlisted_faults.iter().take(5);
            faults.try_for_each(|fault| writeln!(out, "     fault: {fault}"))?;
            let mut refusals = verdict.refusals.iter().take(5);
            refusals.try_for_each(|refusal| writeln!(out, "     refused: {refusal}"))?;
        }
        Err(why) => writeln!(out, "{why}\n")?,
    }
    Ok(passed)
}

fn judge(file: &Path) -> Result<Verdict, String> {
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("plan")) {
        return Err(
            "     this is a plan file; `test` takes scenarios (.toml), and `check` takes plans"
                .into(),
        );
    }
    let scenario = Scenario::load(file).map_err(|errors| errors.coloured())?;
    let verdict = scenario.test().map_err(|error| format!("     {error}"))?;
    let verdict = verdict
        .ok_or("     it has no `expect`; `mentalis run --plain` prints the lines to put there")?;
    crate::report(scenario.warnings());
    Ok(verdict)
}

fn show_difference(verdict: &Verdict, out: &mut impl Write) -> io::Result<()> {
    let [expected, actual] = [&verdict.expected, &verdict.actual]
        .map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let difference = TextDiff::from_slices(&expected, &actual);
    for (at, group) in difference.grouped_ops(2).iter().enumerate() {
        if at > 0 {
            writeln!(out, "                …")?;
        }
        for change in group.iter().flat_map(|op| difference.iter_changes(op)) {
            let (style, mark) = match change.tag() {
                ChangeTag::Equal => (Style::new(), ""),
                ChangeTag::Delete => (BAD, "missing"),
                ChangeTag::Insert => (GOOD, "unexpected"),
            };
            writeln!(out, "     {style}{mark:<10} {}{style:#}", change.value())?;
        }
    }
    Ok(())
}

//! Errors and warnings about source text, as values and as rendered reports.

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use crate::source::{Location, Sources, Span};

/// Whether a problem stops a library from loading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Nothing is loaded.
    Error,
    /// The plans run, but probably not as meant.
    Warning,
}

/// A problem as the passes find it, before its spans are turned into lines and columns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    pub label: String,
    notes: Vec<(Span, String)>,
    pub help: Option<String>,
    replacement: Option<String>,
}

impl Problem {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Problem {
            severity: Severity::Error,
            message: message.into(),
            span,
            label: String::new(),
            notes: Vec::new(),
            help: None,
            replacement: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Problem { severity: Severity::Warning, ..Problem::error(span, message) }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Problem { label: label.into(), ..self }
    }

    pub fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Problem { help: Some(help.into()), ..self }
    }

    /// Text that mends the problem when put in place of its span.
    pub fn replacement(self, text: impl Into<String>) -> Self {
        Problem { replacement: Some(text.into()), ..self }
    }

    /// Offers the candidate that `written` is most likely a slip for, or else `otherwise`.
    pub fn suggest<'a>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        match closest(written, candidates) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")).replacement(meant),
            None => self.help(otherwise),
        }
    }
}

/// The candidate within a slip of the keyboard of `written`, if there is one.
pub(crate) fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Both caps keep a file full of errors from costing the square of its size.
    const LONGEST: usize = 64;
    const CANDIDATES: usize = 500;
    let lower = written.to_lowercase();
    let allowed = ((lower.chars().count() + 1) / 4).min(2);
    (candidates.into_iter().take(CANDIDATES))
        .filter(|name| *name != written && name.len() <= LONGEST)
        .filter(|name| name.len().abs_diff(written.len()) <= 2 * allowed)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One error or warning, for programs. People read the [`Diagnostics`] that holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it starts.
    pub location: Location,
    /// The bytes of the file that are at fault.
    pub bytes: std::ops::Range<usize>,
    /// How to mend it, in words.
    pub help: Option<String>,
    /// Text that mends it when put in place of `bytes`.
    pub replacement: Option<String>,
}

/// All the errors and warnings of one load, in source order.
///
/// Both `Display` and `Debug` print the full report, so `?` and `unwrap` show the lines at fault.
#[derive(Clone, Default)]
pub struct Diagnostics {
    problems: Vec<Placed>,
}

/// A problem with the texts that its spans point into.
#[derive(Clone)]
struct Placed {
    problem: Problem,
    sources: Arc<Sources>,
}

impl Diagnostics {
    /// A report shows this many problems and counts the rest.
    const SHOWN: usize = 200;

    pub(crate) fn new(sources: Arc<Sources>, mut problems: Vec<Problem>) -> Self {
        problems.sort_by_key(|problem| problem.span);
        problems.dedup();
        let placed = |problem| Placed { problem, sources: sources.clone() };
        Diagnostics { problems: problems.into_iter().map(placed).collect() }
    }

    /// Adds those of another load, leaving out any that are here already.
    pub fn merge(&mut self, other: &Diagnostics) {
        let key = |found: Diagnostic| (found.location.to_string(), found.message);
        let known: foldhash::HashSet<_> = self.iter().map(key).collect();
        let is_new = other.iter().map(|found| !known.contains(&key(found)));
        self.problems.extend(
            other.problems.iter().zip(is_new).filter(|(_, new)| *new).map(|(p, _)| p.clone()),
        );
    }

    /// Each error and warning.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.problems.iter().map(|Placed { problem, sources }| Diagnostic {
            severity: problem.severity,
            message: problem.message.clone(),
            location: sources.locate(problem.span),
            bytes: problem.span.range(),
            help: problem.help.clone(),
            replacement: problem.replacement.clone(),
        })
    }

    /// How many there are of one severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|placed| placed.problem.severity == severity).count()
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    /// The report with terminal colours.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        // Warnings give way, so that the cap never hides the reason for a refusal.
        let mut room_for_warnings = Self::SHOWN.saturating_sub(self.count(Severity::Error));
        let shown = self.problems.iter().filter(|Placed { problem, .. }| {
            let fits = problem.severity == Severity::Error || room_for_warnings > 0;
            if fits && problem.severity == Severity::Warning {
                room_for_warnings -= 1;
            }
            fits
        });
        let mut reports: Vec<_> =
            (shown.take(Self::SHOWN)).map(|placed| renderer.render(&[placed.group()])).collect();
        if self.problems.len() > reports.len() {
            reports.push(format!("… and {} more", self.problems.len() - reports.len()));
        }
        reports.join("\n\n")
    }
}

impl Placed {
    fn group(&self) -> Group<'_> {
        let problem = &self.problem;
        let level = match problem.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let primary = (AnnotationKind::Primary, problem.span, problem.label.as_str());
        let notes = (problem.notes.iter())
            .map(|(span, note)| (AnnotationKind::Context, *span, note.as_str()));
        let (near, far): (Vec<_>, Vec<_>) =
            std::iter::once(primary).chain(notes).partition(|mark| {
                let line = |span: Span| self.sources.file(span).line_of(span.start);
                mark.1.file == problem.span.file && line(mark.1).abs_diff(line(problem.span)) < 200
            });
        Group::with_title(level.primary_title(&problem.message))
            .element(self.snippet(&near))
            .elements(far.chunks(1).map(|mark| self.snippet(mark)))
            .elements(problem.help.iter().map(|help| Level::HELP.message(help)))
    }

    /// Hands the renderer only the lines it needs, since its cost grows with the text it is given.
    fn snippet<'a>(
        &'a self,
        marks: &[(AnnotationKind, Span, &'a str)],
    ) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        const WIDEST_MARK: usize = 200;
        let file = self.sources.file(marks[0].1);
        let lines = || marks.iter().map(|mark| file.line_of(mark.1.start));
        let (first, last) = (lines().min().unwrap_or(0), lines().max().unwrap_or(0));
        let (start, end) = (file.line(first).start, file.line(last).end);
        let shown = &file.text[start..end];
        let start = end - shown.trim_start_matches('\u{feff}').len();
        // The renderer knows no lone carriage return as a line end.
        let shown = &file.text[start..end];
        let shown = if shown.contains('\n') { shown.to_owned() } else { shown.replace('\r', "\n") };
        let annotations = marks.iter().map(|&(kind, span, label)| {
            let line_end = file.line(file.line_of(span.start)).end;
            let widest = file.text.floor_char_boundary(span.start as usize + WIDEST_MARK);
            let within = |at: usize| at.min(line_end).max(start) - start;
            kind.span(within(span.start as usize)..within(widest.min(span.end as usize)))
                .label((!label.is_empty()).then_some(label))
        });
        Snippet::source(shown).path(&file.name).line_start(first + 1).annotations(annotations)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

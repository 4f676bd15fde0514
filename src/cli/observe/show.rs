//! An answer, for programs and for people.

use std::fmt::Display;
use std::io::{self, Write};

use mentalis::observer::{Course, Explanation, Report, Sighting};
use serde::Serialize;

/// Entries of one list that people are shown.
const SHOWN: usize = 8;

#[derive(Serialize)]
pub struct Seen {
    pub action: String,
    pub sighting: Sighting,
    /// The scene that the action has led to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub begins: Option<String>,
}

/// What one character was seen to do since the last answer.
pub struct Findings {
    pub who: Option<String>,
    pub sightings: Vec<Seen>,
}

#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(flatten)]
    report: &'a Report,
    unexplained: Vec<&'a str>,
    seen: &'a [Seen],
    #[serde(skip_serializing_if = "Option::is_none")]
    who: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scene: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    courses: Option<Vec<Course>>,
}

impl Findings {
    pub fn new(who: Option<String>) -> Self {
        Findings { who, sightings: Vec::new() }
    }

    pub fn answer<'a>(
        &'a self,
        report: &'a Report,
        scene: Option<String>,
        courses: Option<Vec<Course>>,
    ) -> Answer<'a> {
        let unexplained = self.sightings.iter().filter(|it| it.sighting == Sighting::Unexplained);
        let unexplained = unexplained.map(|seen| seen.action.as_str()).collect();
        Answer {
            report,
            unexplained,
            seen: &self.sightings,
            who: self.who.as_deref(),
            scene,
            courses,
        }
    }
}

fn percent(confidence: f64) -> String {
    match (confidence * 100.0).round() {
        0.0 => "<1%".into(),
        100.0 if confidence < 1.0 - 1e-9 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}

/// A line with the first few entries, unless there are none.
fn list(
    out: &mut impl Write,
    label: &str,
    entries: impl ExactSizeIterator<Item = impl Display>,
) -> io::Result<()> {
    let more = entries.len().checked_sub(SHOWN + 1).map(|more| format!("and {} more", more + 1));
    let shown: Vec<_> = entries.take(SHOWN).map(|entry| entry.to_string()).chain(more).collect();
    if shown.is_empty() { Ok(()) } else { writeln!(out, "{label} {}", shown.join(", ")) }
}

impl Answer<'_> {
    pub fn tell(&self, out: &mut impl Write) -> io::Result<()> {
        let who = self.who.map(|who| format!("{who}: ")).unwrap_or_default();
        for Seen { action, sighting, begins } in self.seen {
            let remark = match sighting {
                Sighting::Explained => "",
                Sighting::AfterGap => " (some actions must have been missed)",
                Sighting::AgainstKnowledge => " (this goes against what is known)",
                Sighting::Unexplained => " (no plan explains this)",
            };
            writeln!(out, "saw {who}{action}{remark}")?;
            begins.iter().try_for_each(|scene| writeln!(out, "that begins the scene {scene}"))?;
        }
        let Report { explanations, paused, predictions, roles, capped, .. } = self.report;
        for (place, one) in explanations.iter().enumerate().take(SHOWN) {
            self.tell_plan(one, "", out)?;
            for course in self.courses.iter().flatten().filter(|it| it.explanation == place) {
                let actions = course.actions.iter().map(ToString::to_string);
                let actions: Vec<_> =
                    actions.chain([if course.goes_on { "…" } else { "done" }.into()]).collect();
                writeln!(out, "      course: {}", actions.join(", "))?;
            }
        }
        if explanations.len() > SHOWN {
            writeln!(out, "      and {} more", explanations.len() - SHOWN)?;
        }
        paused.iter().take(SHOWN).try_for_each(|one| self.tell_plan(one, ", set aside", out))?;
        let graded = |name: &dyn Display, confidence| format!("{name} {}", percent(confidence));
        list(out, "expect", predictions.iter().map(|it| graded(&it.fact, it.confidence)))?;
        if let Some(scene) = &self.scene {
            let roles = roles.iter().map(|it| graded(&it.role, it.confidence));
            list(out, &format!("scene {scene}, role"), roles)?;
        }
        if *capped {
            writeln!(out, "the cap was reached, so the true plan may be missing; see --cap")?;
        }
        Ok(())
    }

    fn tell_plan(&self, one: &Explanation, remark: &str, out: &mut impl Write) -> io::Result<()> {
        let role = one.role.as_ref().filter(|_| self.report.roles.len() > 1);
        let role = role.map(|role| format!(", as {role}")).unwrap_or_default();
        let (confidence, not) = (percent(one.confidence), if one.removed { "~" } else { "" });
        writeln!(out, "{confidence:>4}  {not}{}: {}{role}{remark}", one.goal, one.plan)?;
        list(out, "      believes:", one.beliefs.iter())?;
        let via: Vec<_> = one.via.iter().filter(|it| it.confidence >= 0.1).collect();
        let via =
            via.iter().map(|it| format!("{} ({}) {}", it.goal, it.plan, percent(it.confidence)));
        list(out, "      by way of:", via)?;
        let next = one.next.iter().map(|guess| guess.fact.to_string());
        let next: Vec<_> = next.chain(one.may_finish.then(|| "done".into())).collect();
        list(out, "      next:", next.iter())
    }
}

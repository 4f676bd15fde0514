//! Each choice as it is made, and what has changed by the end.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use mentalis::Value;
use mentalis::emotion::{Decision, Note, Psyche, Quantity};

const HEADING: Style = Style::new().bold();
const REFUSAL: Style = AnsiColor::Red.on_default().bold();

pub struct Story {
    with_terms: bool,
    with_names: bool,
    last_tick: u32,
    has_choices: bool,
    /// Each psyche at the start, and at the end.
    first: Vec<Psyche>,
    last: HashMap<String, Psyche>,
}

impl Story {
    pub fn new(with_terms: bool, with_names: bool, last_tick: u32) -> Self {
        let (first, last) = Default::default();
        Story { with_terms, with_names, last_tick, has_choices: false, first, last }
    }

    pub fn tell(
        &mut self,
        tick: u32,
        psyche: &Psyche,
        notes: &[Note],
        out: &mut impl Write,
    ) -> io::Result<()> {
        if tick == 0 {
            self.first.push(psyche.clone());
        } else if tick == self.last_tick {
            self.last.insert(psyche.name().into(), psyche.clone());
        }
        for note in notes {
            let who = if self.with_names {
                format!("{}: ", Value::from(psyche.name()))
            } else {
                String::new()
            };
            match note {
                Note::Decision(decision) => {
                    self.has_choices = true;
                    writeln!(out, "{tick} {who}{}", summary(decision))?;
                    if self.with_terms {
                        writeln!(out, "{decision}\n")?;
                    }
                }
                Note::Refusal { call, reason } => {
                    writeln!(out, "{tick} {who}{REFUSAL}refused `{call}`: {reason}{REFUSAL:#}")?
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn end(&self, out: &mut impl Write) -> io::Result<()> {
        if !self.has_choices {
            writeln!(
                out,
                "No choice was made. That takes a goal that CHOOSES names, with plans that execute the personality's actions."
            )?;
        }
        for (first, last) in
            self.first.iter().filter_map(|one| Some((one, self.last.get(one.name())?)))
        {
            let name = Value::from(first.name());
            writeln!(
                out,
                "\n{HEADING}{name}, from the start to tick {}{HEADING:#}",
                self.last_tick
            )?;
            for (quantity, now) in last.readings() {
                let before = first.get(quantity).map_err(io::Error::other)?;
                if (now - before).abs() >= 0.0005 || quantity == Quantity::Mood {
                    writeln!(out, "  {before:.3} → {now:.3}  {quantity}")?;
                }
            }
        }
        Ok(())
    }
}

/// The selected option, and the best of the others.
pub fn summary(decision: &Decision) -> String {
    let Some(chosen) = decision.chosen else { return "nothing is feasible".into() };
    let others = decision.options.iter().enumerate().filter(|&(at, _)| at != chosen);
    let feasible = others.map(|(_, option)| option).filter(|option| !option.terms.is_empty());
    let rival = feasible.min_by(|a, b| b.value.total_cmp(&a.value));
    let rival = rival.map(|rival| format!(" over {rival} ({:.3})", rival.value));
    let option = &decision.options[chosen];
    format!("{option} ({:.3}){}", option.value, rival.unwrap_or_default())
}

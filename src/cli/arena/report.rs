//! A study's results, laid out as the paper's tables 1 and 2.

use std::collections::BTreeSet;
use std::io::{self, Write};

use mentalis::arena::Plans;

use super::ratings::{Ratings, measures};
use super::statistics::Sample;
use crate::table::print_table;

/// Stands for a figure that there are too few games for.
pub const NOTHING: &str = "-";
const SIGNIFICANT: f64 = 0.05;

pub fn print(ratings: &Ratings, out: &mut impl Write) -> io::Result<()> {
    let mut npcs: Vec<&str> = ratings.0.keys().map(String::as_str).collect();
    npcs.sort_by_key(|npc| Plans::NPCS.iter().position(|own| own == npc).unwrap_or(usize::MAX));
    let participants: BTreeSet<_> = ratings.0.values().flat_map(|of_npc| of_npc.keys()).collect();
    if participants.is_empty() {
        return writeln!(out, "The file holds no ratings yet.");
    }
    writeln!(
        out,
        "Participants: {}. Ratings go from 1 (disagree) to 7 (agree).",
        participants.len()
    )?;
    writeln!(out, "\nMean (standard deviation) and number of answers\n")?;
    let heads = npcs.iter().map(|&npc| npc.to_owned());
    by_measure(heads, out, |measure| {
        npcs.iter().map(|npc| summary(ratings.sample(npc, measure))).collect()
    })?;
    let pairs: Vec<_> = (npcs.iter().enumerate())
        .flat_map(|(at, one)| npcs[at + 1..].iter().map(move |other| (one, other)))
        .collect();
    if pairs.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nP-value of a one-way ANOVA of each pair; * is below {SIGNIFICANT}\n")?;
    let heads = pairs.iter().map(|(one, other)| format!("{one}/{other} "));
    by_measure(heads, out, |measure| {
        let anova = |(one, other): &(&&str, &&str)| {
            ratings.sample(one, measure).anova(ratings.sample(other, measure))
        };
        pairs.iter().map(anova).map(p_value).collect()
    })
}

fn summary(sample: Sample) -> String {
    let figure =
        |figure: Option<f64>| figure.map_or(NOTHING.into(), |figure| format!("{figure:.2}"));
    format!("{} ({}) n={}", figure(sample.mean()), figure(sample.deviation()), sample.size)
}

fn p_value(p: Option<f64>) -> String {
    p.map_or(format!("{NOTHING} "), |p| {
        format!("{p:.4}{}", if p < SIGNIFICANT { '*' } else { ' ' })
    })
}

fn by_measure(
    heads: impl Iterator<Item = String>,
    out: &mut impl Write,
    cells: impl Fn(usize) -> Vec<String>,
) -> io::Result<()> {
    let mut rows = vec![std::iter::once(String::new()).chain(heads).collect()];
    rows.extend(
        measures().enumerate().map(|(at, name)| [vec![name.to_owned()], cells(at)].concat()),
    );
    print_table(&rows, out)
}

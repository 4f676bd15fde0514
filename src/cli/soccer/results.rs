//! What matches came to, as JSON or as tables.

use std::collections::HashSet;
use std::io::{self, Write};

use mentalis::soccer::pitch::{Call, Pitch};
use mentalis::soccer::rules::{Card, PlayMode, Side};
use mentalis::soccer::{Actions, Match};
use serde::Serialize;

use super::fixture::team_name;
use crate::table::print_table;

/// The referee's calls that the table counts.
const CALLS: [&str; 9] = [
    "kick-ins",
    "corners",
    "goal kicks",
    "keeper's catches",
    "offsides",
    "fouls",
    "other faults",
    "yellow cards",
    "red cards",
];
/// A longer series is only summed up.
const MOST_LISTED: usize = 50;

#[derive(Serialize)]
pub struct Record {
    seed: u64,
    score: [u32; 2],
    actions: [Actions; 2],
    #[serde(skip)]
    calls: [[u32; CALLS.len()]; 2],
    /// The team, the shirt, and what went wrong.
    #[serde(skip)]
    notes: Vec<(String, u32, String)>,
}

impl Record {
    pub fn of(game: &mut Match, seed: u64) -> Record {
        let names = Side::BOTH.map(|side| team_name(game.pitch(), side).to_owned());
        let notes = game
            .take_notes()
            .map(|(id, note)| (names[id.side().index()].clone(), id.number(), note.clone()))
            .collect();
        let (score, actions) = (game.pitch().score(), Side::BOTH.map(|side| game.actions(side)));
        Record { seed, score, actions, calls: count_calls(game.pitch()), notes }
    }

    /// Tells of each fault once in a series.
    pub fn warn(&self, told: &mut HashSet<String>) {
        for (team, number, note) in self.notes.iter().filter(|(.., note)| told.insert(note.clone()))
        {
            crate::complain(format_args!("warning: seed {}, {team} {number}: {note}", self.seed));
        }
    }
}

fn count_calls(pitch: &Pitch) -> [[u32; CALLS.len()]; 2] {
    use PlayMode::*;
    let mut counts = [[0; CALLS.len()]; 2];
    for &(_, call) in pitch.calls() {
        let (side, row) = match call {
            Call::Mode(KickIn(side)) => (side, 0),
            Call::Mode(CornerKick(side)) => (side, 1),
            Call::Mode(GoalKick(side)) => (side, 2),
            Call::Mode(GoalieCatch(side)) => (side, 3),
            Call::Mode(Offside(side)) => (side, 4),
            Call::Mode(FoulCharge(side)) => (side, 5),
            Call::Mode(BackPass(side) | FreeKickFault(side) | CatchFault(side)) => (side, 6),
            Call::Card(Card::Yellow, id) => (id.side(), 7),
            Call::Card(Card::Red, id) => (id.side(), 8),
            _ => continue,
        };
        counts[side.index()][row] += 1;
    }
    counts
}

#[derive(Default)]
pub struct Summary {
    matches: u64,
    scores: Vec<(u64, [u32; 2])>,
    wins: [u64; 2],
    /// By side: goals, then each action, then each call.
    totals: [Vec<u64>; 2],
}

impl Summary {
    pub fn add(&mut self, record: &Record) {
        self.matches += 1;
        if self.scores.len() <= MOST_LISTED {
            self.scores.push((record.seed, record.score));
        }
        for (side, totals) in self.totals.iter_mut().enumerate() {
            self.wins[side] += u64::from(record.score[side] > record.score[1 - side]);
            let actions = record.actions[side].iter().map(|(_, count)| count);
            let counts: Vec<_> =
                [record.score[side]].into_iter().chain(actions).chain(record.calls[side]).collect();
            totals.resize(counts.len(), 0);
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += u64::from(count));
        }
    }

    pub fn print(&self, names: &[String; 2], out: &mut impl Write) -> io::Result<()> {
        let row = |label: &str, [left, right]: [String; 2]| vec![label.to_owned(), left, right];
        let mut rows = vec![row("", names.clone())];
        if self.matches > 1 {
            for (seed, score) in self.scores.iter().filter(|_| self.scores.len() <= MOST_LISTED) {
                rows.push(row(&format!("seed {seed}"), score.map(|goals| goals.to_string())));
            }
            rows.push(row(
                &format!("wins in {}", self.matches),
                self.wins.map(|wins| wins.to_string()),
            ));
            rows.extend([Vec::new(), vec!["Means for a match".into()]]);
        }
        let decimals = usize::from(self.matches > 1);
        for (at, label) in ["goals"].iter().chain(&Actions::NAMES).chain(&CALLS).enumerate() {
            if [1, 1 + Actions::NAMES.len()].contains(&at) {
                rows.push(Vec::new());
            }
            let mean = |totals: &Vec<u64>| {
                format!("{:.decimals$}", totals[at] as f64 / self.matches as f64)
            };
            rows.push(row(label, self.totals.each_ref().map(mean)));
        }
        print_table(&rows, out)
    }
}

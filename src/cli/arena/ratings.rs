//! A study's questions, and its CSV file: one row for each answer, written as it is given.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use super::statistics::Sample;

/// Each one's name in the file, and its wording.
pub const STATEMENTS: [(&str, &str); 12] = [
    ("fun", "I enjoyed that game."),
    ("hard", "Getting all four items was difficult."),
    ("flawless", "I made no mistakes in my approach."),
    ("proactive", "The hunter took the initiative."),
    ("anticipating", "The hunter saw my moves coming."),
    ("humanlike", "The hunter played as a person would."),
    ("readable", "I could tell what the hunter was up to."),
    ("changed_tactics", "The hunter made me try a different approach."),
    ("slow", "The hunter was slow to respond."),
    ("cheating", "The hunter did not play by the rules."),
    ("deceivable", "The hunter was easy to fool."),
    ("skilful", "The hunter carried out its moves with skill."),
];

pub const SCALE: [&str; 7] = [
    "strongly disagree",
    "disagree",
    "somewhat disagree",
    "neither",
    "somewhat agree",
    "agree",
    "strongly agree",
];

pub const LIVES_LOST: &str = "lives_lost";
const HEADER: [&str; 6] = ["participant", "order", "npc", "map", "measure", "value"];

/// The twelve statements, and then the lives lost.
pub fn measures() -> impl Iterator<Item = &'static str> {
    STATEMENTS.iter().map(|&(name, _)| name).chain([LIVES_LOST])
}

/// One participant's game against one NPC.
pub struct Trial<'a> {
    pub participant: &'a str,
    /// From 1.
    pub order: usize,
    pub npc: &'a str,
    pub map: &'a str,
}

pub struct Log(File);

impl Log {
    /// Refuses a file that is not a study's, before anyone has played.
    pub fn open(path: &Path) -> io::Result<Log> {
        let file = OpenOptions::new().create(true).append(true).open(path);
        let mut log = Log(file.map_err(|error| in_file(path, error))?);
        let bytes = contents(path)?;
        parse(&bytes).map_err(|error| in_file(path, error))?;
        if bytes.last().is_some_and(|&last| last != b'\n') {
            log.0.write_all(b"\n")?;
        }
        if rows(&bytes).next().is_none() {
            log.append(HEADER)?;
        }
        Ok(log)
    }

    pub fn record(&mut self, trial: &Trial<'_>, measure: &str, value: u32) -> io::Result<()> {
        let (order, value) = (trial.order.to_string(), value.to_string());
        self.append([trial.participant, &order, trial.npc, trial.map, measure, &value])
    }

    /// One write for a row, so that two studies can share a file.
    fn append(&mut self, row: [&str; 6]) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(&self.0);
        writer.write_record(row)?;
        writer.flush()?;
        self.0.sync_data()
    }
}

/// For each NPC and participant, a value for each of the [`measures`].
#[derive(Default)]
pub struct Ratings(pub BTreeMap<String, BTreeMap<String, [Option<u32>; 13]>>);

impl Ratings {
    pub fn sample(&self, npc: &str, measure: usize) -> Sample {
        let mut sample = Sample::default();
        self.0[npc]
            .values()
            .filter_map(|values| values[measure])
            .for_each(|value| sample.add(value));
        sample
    }
}

pub fn read(path: &Path) -> io::Result<Ratings> {
    parse(&contents(path)?).map_err(|error| in_file(path, error))
}

#[allow(clippy::disallowed_methods, reason = "the command reads the file that it is given")]
fn contents(path: &Path) -> io::Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| in_file(path, error))
}

fn in_file(path: &Path, error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

/// The rows that hold anything.
fn rows(bytes: &[u8]) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(bytes);
    reader.into_records().filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)))
}

/// A later answer replaces an earlier one, which is how a participant corrects a slip.
fn parse(bytes: &[u8]) -> Result<Ratings, String> {
    let mut ratings = Ratings::default();
    for (at, row) in rows(bytes).enumerate() {
        let row = row.map_err(|error| format!("{error}; save it as CSV in UTF-8"))?;
        let on_line =
            |problem| format!("line {}: {problem}", row.position().map_or(0, csv::Position::line));
        let is_header = row.len() >= HEADER.len()
            && row.iter().zip(HEADER).all(|(field, name)| field.eq_ignore_ascii_case(name));
        if at == 0 && !is_header {
            return Err(on_line(format!("a study's file starts with `{}`", HEADER.join(","))));
        } else if !is_header {
            add(&mut ratings, &row).map_err(on_line)?;
        }
    }
    Ok(ratings)
}

fn add(ratings: &mut Ratings, row: &csv::StringRecord) -> Result<(), String> {
    let [participant, _, npc, _, measure, value, ..] = row.iter().collect::<Vec<_>>()[..] else {
        return Err(format!("a row has six fields, and this one has {}", row.len()));
    };
    if participant.is_empty() || npc.is_empty() {
        return Err("a row needs its participant and its NPC".into());
    }
    let column = measures().position(|name| name.eq_ignore_ascii_case(measure));
    let column = column.ok_or_else(|| format!("`{measure}` is not one of the study's measures"))?;
    let allowed =
        if column < STATEMENTS.len() { 1..=SCALE.len() as u32 } else { 0..=mentalis::arena::LIVES };
    let number = allowed.clone().find(|&number| value.parse() == Ok(f64::from(number)));
    let number = number.ok_or_else(|| {
        format!("`{value}` is not a whole number from {} to {}", allowed.start(), allowed.end())
    })?;
    let of_npc = ratings.0.entry(npc.to_lowercase()).or_default();
    of_npc.entry(participant.to_lowercase()).or_default()[column] = Some(number);
    Ok(())
}

//! What `match` and `serve` share: the rules on the command line, the log file and the commentary.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use mentalis::soccer::pitch::{Call, GameLog, Pitch, Setup};
use mentalis::soccer::rules::Side;

#[derive(clap::Args)]
pub struct Rules {
    /// The length of a half, at ten cycles a second
    #[arg(long, default_value_t = 300, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=3000))]
    half_time: u32,
}

impl Rules {
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.params.half_time = self.half_time;
        setup
    }
}

/// A game log, if one was asked for. Its errors name the file.
pub struct LogFile(Option<(GameLog<BufWriter<File>>, PathBuf)>);

impl LogFile {
    pub fn create(path: Option<&Path>, pitch: &Pitch) -> io::Result<LogFile> {
        crate::check_output(path, "rcg")?;
        let Some(path) = path else { return Ok(LogFile(None)) };
        let log = File::create(path).and_then(|file| GameLog::new(BufWriter::new(file), pitch));
        Ok(LogFile(Some((log.map_err(naming(path))?, path.to_owned()))))
    }

    pub fn record(&mut self, pitch: &Pitch) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), |(log, path)| log.record(pitch).map_err(naming(path)))
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.map_or(Ok(()), |(log, path)| log.finish().map(drop).map_err(naming(&path)))
    }
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write `{}`: {error}", path.display()))
}

pub fn team_name(pitch: &Pitch, side: Side) -> &str {
    pitch.team_name(side).unwrap_or("nobody")
}

pub fn scoreline(pitch: &Pitch) -> String {
    let ([left, right], [for_left, for_right]) =
        (Side::BOTH.map(|side| team_name(pitch, side)), pitch.score());
    format!("{left} {for_left} : {for_right} {right}")
}

/// A line about a call that matters to the result.
pub fn headline(pitch: &Pitch, &(time, call): &(u32, Call)) -> Option<String> {
    let news = match call {
        Call::Goal(side, _) => format!("goal for {}", team_name(pitch, side)),
        Call::Card(card, id) => {
            format!("{card} card for {} {}", team_name(pitch, id.side()), id.number())
        }
        Call::HalfTime => "half time".into(),
        Call::TimeExtended => "extra time".into(),
        Call::TimeUp => "full time".into(),
        Call::Mode(_) => return None,
    };
    Some(format!("{time:>5}  {news}"))
}

//! Many games against simulated players, as JSON lines or a table.

use std::io::{self, Write};
use std::ops::Range;

use indicatif::{ProgressBar, ProgressFinish};
use mentalis::arena::{Ending, LIVES, TICK_LIMIT};
use serde::Serialize;

use super::cast::Cast;
use super::report::NOTHING;
use super::statistics::Sample;
use crate::seeds::play_in_order;
use crate::table::print_table;

#[derive(Serialize)]
struct Record<'a> {
    seed: u64,
    npc: &'a str,
    player: &'a str,
    map: &'a str,
    lives_lost: u32,
    items_taken: usize,
    ticks: u32,
    ending: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

/// One NPC's games.
#[derive(Default)]
struct Column {
    overall: Sample,
    by_map: Vec<Sample>,
    by_player: Vec<Sample>,
    /// By [`Ending`].
    endings: [u64; 3],
}

pub fn hold(cast: &Cast, seeds: Range<u64>, json: bool, out: &mut impl Write) -> io::Result<()> {
    let games = (seeds.end - seeds.start).saturating_mul(cast.npcs.len() as u64);
    let progress = if json { ProgressBar::hidden() } else { ProgressBar::new(games) };
    let progress = progress.with_finish(ProgressFinish::AndClear);
    let mut columns = Vec::new();
    for npc in 0..cast.npcs.len() {
        let (mut column, mut has_complained) = (Column::new(cast), false);
        let report = |record: Record<'_>| {
            if let Some(fault) = record.fault.as_ref().filter(|_| !has_complained) {
                let Record { npc, player, seed, .. } = record;
                let warning = format!("warning: {npc} against {player}, seed {seed}: {fault}");
                progress.suspend(|| crate::complain(warning));
                has_complained = true;
            }
            if json {
                writeln!(out, "{}", serde_json::to_string(&record)?)?;
            }
            column.add(cast, npc, &record);
            progress.inc(1);
            out.flush()
        };
        play_in_order(seeds.clone(), |seed| play(cast, npc, seed), report)?;
        columns.push(column);
    }
    progress.finish_and_clear();
    if json { Ok(()) } else { print(cast, seeds, &columns, out) }
}

fn play(cast: &Cast, npc: usize, seed: u64) -> io::Result<Record<'_>> {
    let lineup = cast.lineup(npc, seed);
    let mut game = cast.game(lineup, seed)?;
    let ending = loop {
        if let Some(ending) = game.tick() {
            break ending;
        }
    };
    Ok(Record {
        seed,
        npc: &cast.npcs[npc].name,
        player: lineup.player.map_or("", |player| &cast.players[player].name),
        map: &cast.maps[lineup.map].name,
        lives_lost: game.board().lives_lost(),
        items_taken: game.board().items_taken(),
        ticks: game.board().ticks(),
        ending,
        fault: game.fault().map(str::to_owned),
    })
}

impl Column {
    fn new(cast: &Cast) -> Self {
        let empty = |length| vec![Sample::default(); length];
        Column {
            by_map: empty(cast.maps.len()),
            by_player: empty(cast.players.len()),
            ..Column::default()
        }
    }

    fn add(&mut self, cast: &Cast, npc: usize, record: &Record<'_>) {
        let lineup = cast.lineup(npc, record.seed);
        let by_player = lineup.player.map(|player| &mut self.by_player[player]);
        for sample in [&mut self.overall, &mut self.by_map[lineup.map]].into_iter().chain(by_player)
        {
            sample.add(record.lives_lost);
        }
        self.endings[record.ending as usize] += 1;
    }
}

fn print(
    cast: &Cast,
    seeds: Range<u64>,
    columns: &[Column],
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(
        out,
        "Lives that simulated players lost in a game, of {LIVES}, with 95% confidence intervals."
    )?;
    writeln!(out, "Each NPC played the seeds {seeds:?}.\n")?;
    let row = |label: &str, cell: &dyn Fn(&Column) -> String| -> Vec<String> {
        std::iter::once(label.to_owned()).chain(columns.iter().map(cell)).collect()
    };
    let names = cast.npcs.iter().map(|npc| npc.name.clone());
    let mut rows = vec![std::iter::once(String::new()).chain(names).collect()];
    rows.push(row("all games", &|column| estimate(column.overall)));
    if let [first, _, ..] = columns {
        let ratio = |column: &Column| Some(column.overall.mean()? / first.overall.mean()?);
        rows.push(row(&format!("times {}", cast.npcs[0].name), &|column| {
            ratio(column)
                .filter(|ratio| ratio.is_finite())
                .map_or(NOTHING.into(), |r| format!("{r:.2}"))
        }));
    }
    rows.push(Vec::new());
    for (at, map) in cast.maps.iter().enumerate() {
        rows.push(row(&format!("on {}", map.name), &|column| estimate(column.by_map[at])));
    }
    for (at, player) in cast.players.iter().enumerate() {
        rows.push(row(&format!("by {}", player.name), &|column| estimate(column.by_player[at])));
    }
    rows.push(Vec::new());
    for (label, ending) in [
        ("games won", Ending::Won),
        ("out of lives", Ending::OutOfLives),
        (&format!("stopped at {TICK_LIMIT} ticks"), Ending::OutOfTime),
    ] {
        rows.push(row(label, &|column| column.endings[ending as usize].to_string()));
    }
    print_table(&rows, out)
}

fn estimate(sample: Sample) -> String {
    match (sample.mean(), sample.margin()) {
        (Some(mean), Some(margin)) => format!("{mean:.2} ± {margin:.2}"),
        (Some(mean), None) => format!("{mean:.2}"),
        (None, _) => NOTHING.into(),
    }
}

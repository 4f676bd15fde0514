//! Game logs in the format of rcssserver's `.rcg` files, version 6.

use super::footballer::Marks;
use super::mail::{Decimals, put};
use super::reports::by_card;
use super::{Footballer, Pitch};
use crate::soccer::rules::{Motion, PlayMode, Side};
use std::fmt::Write as _;
use std::io::{self, Write};

/// Writes a match as an `.rcg` file, which rcssmonitor replays.
pub struct GameLog<W> {
    out: W,
    text: String,
    mode: Option<PlayMode>,
    teams: Option<([u32; 2], usize)>,
}

impl<W: Write> GameLog<W> {
    /// Writes the header and the match's parameters.
    pub fn new(mut out: W, pitch: &Pitch) -> io::Result<Self> {
        writeln!(out, "ULG6\n{}\n{}", pitch.params, pitch.player_params)?;
        pitch.types.iter().try_for_each(|kind| writeln!(out, "{kind}"))?;
        Ok(GameLog { out, text: String::new(), mode: None, teams: None })
    }

    /// Call it after each [`Pitch::step`]. It leaves out the waits before a half and after the match.
    pub fn record(&mut self, pitch: &Pitch) -> io::Result<()> {
        let is_new_mode = self.mode != Some(pitch.mode);
        if pitch.time == 0
            || (!is_new_mode && matches!(pitch.mode, PlayMode::BeforeKickOff | PlayMode::TimeOver))
        {
            return Ok(());
        }
        let text = &mut self.text;
        text.clear();
        if is_new_mode {
            self.mode = Some(pitch.mode);
            let _ = writeln!(text, "(playmode {} {})", pitch.time, pitch.mode);
        }
        let teams = (pitch.score, pitch.team_names.len());
        if self.teams.replace(teams) != Some(teams) {
            let [left, right] = Side::BOTH.map(|side| pitch.team_name(side).unwrap_or("null"));
            put!(
                text,
                "(team",
                pitch.time,
                " ",
                left,
                " ",
                right,
                pitch.score[0],
                pitch.score[1],
                ")\n"
            );
        }
        put!(text, "(show", pitch.time, " ((b)");
        motion(text, pitch.ball);
        put!(text, ")");
        pitch.players.iter().for_each(|each| player(text, each));
        put!(text, ")\n");
        self.out.write_all(text.as_bytes())
    }

    /// Flushes the log, and gives its writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush().map(|()| self.out)
    }
}

fn motion(text: &mut String, Motion { position, velocity }: Motion) {
    [position.x, position.y, velocity.x, velocity.y]
        .into_iter()
        .for_each(|number| put!(text, Decimals(number, 4)));
}

fn player(text: &mut String, player: &Footballer) {
    let &Footballer { id, stamina, eyes, counts, arm, .. } = player;
    let mut marks = Marks::empty();
    if player.is_playing {
        marks = player.last_marks | Marks::PLAYING;
        marks.set(Marks::GOALIE, player.is_goalie);
        marks.set(Marks::FOULED, player.fouled > 0);
    }
    marks |= by_card(player, [Marks::empty(), Marks::YELLOW_CARD, Marks::RED_CARD]);
    let _ =
        write!(text, " (({} {}) {} {:#x}", id.side(), id.number(), player.kind.id, marks.bits());
    motion(text, player.motion);
    put!(text, Decimals(player.body, 3), Decimals(player.neck, 3));
    if arm.expires > 0 {
        put!(text, arm.target);
    }
    put!(text, " (v h", eyes.width.degrees(), ") (fp", eyes.focus_distance, eyes.focus_direction);
    put!(text, ") (s", stamina.level, stamina.effort, stamina.recovery, stamina.capacity, ")");
    if let Some(other) = player.ears.attends_to {
        put!(text, " (f", other.side(), other.number(), ")");
    }
    put!(
        text,
        " (c",
        counts.kick,
        counts.dash,
        counts.turn,
        counts.catch,
        counts.moves,
        counts.turn_neck
    );
    put!(
        text,
        counts.change_view,
        counts.say,
        counts.tackle,
        counts.point,
        counts.attention,
        counts.change_focus,
        "))"
    );
}

//! Writes `sense_body` and `fullstate`.

use super::footballer::Marks;
use super::mail::{Decimals, put, whole};
use super::{Footballer, Pitch, PlayerId};
use crate::soccer::rules::sight::quantize;
use crate::soccer::rules::{Card, direction, wrap};

const COLLISIONS: [(Marks, &str); 3] =
    [(Marks::HIT_BALL, " (ball)"), (Marks::HIT_PLAYER, " (player)"), (Marks::HIT_POST, " (post)")];

impl Pitch {
    pub(super) fn post_body(&mut self, id: PlayerId) {
        let (player, mailbox) = (&self.players[id.index()], &mut self.mailboxes[id.index()]);
        let (text, &Footballer { stamina, counts, motion, eyes, .. }) = (&mut mailbox.text, player);
        put!(text, "(sense_body", self.time, " (view_mode high ", eyes.width.word());
        put!(text, ") (stamina", stamina.level, stamina.effort, stamina.capacity);
        let heading = whole(wrap(direction(motion.velocity) - player.face()).trunc());
        put!(text, ") (speed", Decimals(motion.velocity.length(), 2), heading);
        put!(
            text,
            ") (head_angle",
            whole(player.neck.trunc()),
            ") (kick",
            counts.kick,
            ") (dash",
            counts.dash
        );
        put!(text, ") (turn", counts.turn, ") (say", counts.say, ") (turn_neck", counts.turn_neck);
        put!(
            text,
            ") (catch",
            counts.catch,
            ") (move",
            counts.moves,
            ") (change_view",
            counts.change_view
        );
        put!(text, ") (change_focus", counts.change_focus, ")");
        arm(text, player);
        match player.ears.attends_to {
            Some(other) => put!(text, " (focus (target", other.side(), other.number()),
            None => put!(text, " (focus (target none"),
        }
        put!(text, ") (count", counts.attention, ")) (tackle (expires", player.tackling);
        put!(text, ") (count", counts.tackle, ")) (collision");
        let mut collisions =
            COLLISIONS.iter().filter(|(mark, _)| player.marks.contains(*mark)).peekable();
        if collisions.peek().is_none() {
            put!(text, " none");
        }
        collisions.for_each(|&(_, word)| put!(text, word));
        put!(
            text,
            ") (foul (charged",
            player.fouled,
            ") (card ",
            by_card(player, ["none", "yellow", "red"])
        );
        put!(text, ")) (focus_point", eyes.focus_distance, eyes.focus_direction, "))");
        mailbox.seal();
    }

    pub(super) fn post_fullstate(&mut self, id: PlayerId) {
        let [ours, theirs] = self.score_for(id.side());
        let (player, mailbox) = (&self.players[id.index()], &mut self.mailboxes[id.index()]);
        let (text, counts) = (&mut mailbox.text, player.counts);
        put!(text, "(fullstate", self.time, " (pmode ", self.mode.to_string().as_str());
        put!(
            text,
            ") (vmode high ",
            player.eyes.width.word(),
            ") (count",
            counts.kick,
            counts.dash,
            counts.turn
        );
        put!(
            text,
            counts.catch,
            counts.moves,
            counts.turn_neck,
            counts.change_view,
            counts.say,
            counts.change_focus,
            ")"
        );
        arm(text, player);
        put!(text, " (score", ours, theirs, ") ((b)", self.ball.position, self.ball.velocity, ")");
        self.players
            .iter()
            .filter(|player| player.is_playing)
            .for_each(|player| full_player(text, player));
        put!(text, ")");
        mailbox.seal();
    }
}

fn arm(text: &mut String, player: &Footballer) {
    let (distance, degrees) = player.pointing().unwrap_or_default();
    put!(text, " (arm (movable", player.arm.locked, ") (expires", player.arm.expires);
    put!(
        text,
        ") (target",
        Decimals(distance, 1),
        whole(quantize(degrees, 0.1).trunc()),
        ") (count",
        player.counts.point,
        "))"
    );
}

fn full_player(text: &mut String, player: &Footballer) {
    let &Footballer { id, motion, stamina, eyes, .. } = player;
    put!(
        text,
        " ((p",
        id.side(),
        id.number(),
        if player.is_goalie { " g" } else { "" },
        player.kind.id,
        ")"
    );
    put!(text, motion.position, motion.velocity, player.body, player.neck);
    if let Some((distance, degrees)) = player.pointing() {
        // Only here does rcssserver give radians.
        put!(text, distance, degrees.to_radians());
    }
    put!(text, " (focus_point", eyes.focus_distance, eyes.focus_direction);
    put!(
        text,
        ") (stamina",
        stamina.level,
        stamina.effort,
        stamina.recovery,
        stamina.capacity,
        ")"
    );
    let posture =
        if player.posture().is_empty() && player.fouled > 0 { " f" } else { player.posture() };
    put!(text, posture, by_card(player, ["", " y", " r"]), ")");
}

pub(super) fn by_card<T: Copy>(player: &Footballer, [none, yellow, red]: [T; 3]) -> T {
    match player.card {
        None => none,
        Some(Card::Yellow) => yellow,
        Some(Card::Red) => red,
    }
}

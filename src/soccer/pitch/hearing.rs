//! Speech, and whom a player hears.

use super::mail::{put, whole};
use super::{Pitch, PlayerId};
use crate::soccer::rules::{Side, direction};
use smallvec::SmallVec;

/// What a team may say in a cycle. A player hears one of these at most.
const MOST_SPEECHES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ears {
    pub attends_to: Option<PlayerId>,
    /// By side: whether it hears words, and whether it hears that others spoke as well.
    complete: [bool; 2],
    partial: [bool; 2],
}

impl Default for Ears {
    fn default() -> Ears {
        Ears { attends_to: None, complete: [true; 2], partial: [false; 2] }
    }
}

impl Pitch {
    pub(super) fn say(&mut self, id: PlayerId, text: &str) {
        let by_team = self.speeches.iter().filter(|(speaker, _)| speaker.side() == id.side());
        if text.len() <= self.params.say_msg_size as usize && by_team.count() < MOST_SPEECHES {
            self.speeches.push((id, text.into()));
            self.players[id.index()].counts.say += 1;
        }
    }

    pub(super) fn attend(&mut self, id: PlayerId, whom: Option<(&str, i32)>) {
        let find = |(team, number): (&str, i32)| {
            PlayerId::new(self.side_meant(id, team)?, number.try_into().ok()?)
        };
        let other = whom.and_then(find).filter(|&other| other != id && self[other].has_joined);
        if other.is_some() == whom.is_some() {
            let player = &mut self.players[id.index()];
            player.ears.attends_to = other;
            player.counts.attention += 1;
        }
    }

    pub(super) fn set_ears(
        &mut self,
        id: PlayerId,
        team: Option<&str>,
        on: bool,
        partial: bool,
        complete: bool,
    ) {
        let only = team.and_then(|team| self.side_meant(id, team));
        if let (Some(team), None) = (team, only) {
            return self.post(id, format_args!("(error no team with name {team})"));
        }
        let ears = &mut self.players[id.index()].ears;
        for side in Side::BOTH.into_iter().filter(|&side| only.is_none_or(|only| only == side)) {
            for (is_meant, switches) in
                [(partial, &mut ears.partial), (complete, &mut ears.complete)]
            {
                if is_meant {
                    switches[side.index()] = on;
                }
            }
        }
    }

    /// Its own words, and one speech from each team: that of whom it attends to, or any.
    pub(super) fn post_speeches(&mut self, id: PlayerId) {
        let (listener, mailbox) = (&self.players[id.index()], &mut self.mailboxes[id.index()]);
        let place = |speaker: PlayerId| self.players[speaker.index()].position();
        let in_earshot =
            |speaker| place(speaker).distance(listener.position()) <= self.params.audio_cut_dist;
        let mut audible: SmallVec<[_; 24]> =
            self.speeches.iter().filter(|(speaker, _)| in_earshot(*speaker)).collect();
        self.dice.shuffle(&mut audible);
        audible.sort_by_key(|(speaker, _)| {
            (*speaker != id, Some(*speaker) != listener.ears.attends_to)
        });
        let mut has_room = listener.ears.complete;
        for &(speaker, ref words) in audible {
            let (side, text) = (speaker.side().index(), &mut mailbox.text);
            let is_clear = speaker == id || std::mem::take(&mut has_room[side]);
            if !is_clear && !listener.ears.partial[side] {
                continue;
            }
            put!(text, "(hear", self.time);
            if is_clear && speaker != id {
                put!(text, whole(direction(listener.in_body_frame(place(speaker))).trunc()));
            }
            match (speaker == id, speaker.side() == id.side()) {
                (true, _) => put!(text, " self"),
                (_, true) => put!(text, " our", speaker.number()),
                _ => put!(text, " opp"),
            }
            if is_clear {
                put!(text, " \"", words.as_str(), "\"");
            }
            put!(text, ")");
            mailbox.seal();
        }
    }
}

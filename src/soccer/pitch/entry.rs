//! Joining, rejoining and leaving.

use super::{Pitch, PlayerId};
use crate::soccer::rules::{Card, PlayMode, Side, Stamina, is_team_name};
use crate::soccer::sexp::{self, atom, close, named, number, parsed};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{success, value};
use nom::multi::fold_many0;
use nom::sequence::terminated;

/// The versions whose messages are those of 19.
const VERSIONS: std::ops::Range<f64> = 18.0..20.0;

/// Why a player was not let in. It prints as the server's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("(error {0})")]
pub struct Refusal(&'static str);

const MALFORMED: Refusal = Refusal("illegal_command_form");

impl Pitch {
    /// Takes an `init` or a `reconnect` from a stranger. The handshake then waits in [`Pitch::deliver`].
    pub fn join(&mut self, datagram: &[u8]) -> Result<PlayerId, Refusal> {
        let text = sexp::text(datagram).unwrap_or_default();
        if let Some(arguments) = text.strip_prefix("(init ") {
            self.init(arguments)
        } else if let Some(arguments) = text.strip_prefix("(reconnect ") {
            self.reconnect(arguments)
        } else {
            Err(Refusal("unknown_command"))
        }
    }

    /// Takes a player off, as its `(bye)` does.
    pub fn leave(&mut self, id: PlayerId) {
        self.players[id.index()].leave();
        self.holder.take_if(|holder| *holder == id);
    }

    fn init(&mut self, arguments: &str) -> Result<PlayerId, Refusal> {
        let (options, name) = atom(arguments).map_err(|_| Refusal("illegal_teamname"))?;
        if !is_team_name(name) {
            return Err(Refusal("illegal_teamname_or_too_long_teamname"));
        }
        let option =
            alt((named("version", number).map(Some), value(None, named("goalie", success(())))));
        let all_options = fold_many0(
            option,
            || (3.0, false),
            |(version, goalie), option| (option.unwrap_or(version), goalie || option.is_none()),
        );
        let (_, (version, is_goalie)) =
            terminated(all_options, close).parse(options).map_err(|_| MALFORMED)?;
        let free_side = Side::BOTH.get(self.team_names.len()).copied();
        let side = self.side_of(name).or(free_side).ok_or(Refusal("no_more_team"))?;
        let is_second_goalie = is_goalie && PlayerId::team(side).any(|id| self[id].is_goalie);
        let id = PlayerId::team(side)
            .find(|&id| !self[id].has_joined)
            .filter(|_| VERSIONS.contains(&version) && !is_second_goalie)
            .ok_or(Refusal("no_more_player_or_goalie_or_illegal_client_version"))?;
        if Some(side) == free_side {
            self.team_names.push(name.to_owned());
        }
        self.players[id.index()].is_goalie = is_goalie;
        self.welcome(id, format!("(init {side} {} {})", id.number(), self.mode));
        self.post(id, "(ok synch_see)");
        Ok(id)
    }

    fn reconnect(&mut self, arguments: &str) -> Result<PlayerId, Refusal> {
        if self.mode == PlayMode::PlayOn {
            return Err(Refusal("cannot_reconnect_while_playon"));
        }
        let (_, (name, number, ())) =
            (atom, parsed, close).parse(arguments).map_err(|_| MALFORMED)?;
        let id = self.side_of(name).and_then(|side| PlayerId::new(side, number));
        let id = id.filter(|&id| self[id].has_joined).ok_or(Refusal("no_such_team_or_player"))?;
        if self[id].card == Some(Card::Red) {
            return Err(Refusal("red_carded_player"));
        }
        self.welcome(id, format!("(reconnect {} {})", id.side(), self.mode));
        Ok(id)
    }

    fn welcome(&mut self, id: PlayerId, greeting: String) {
        let player = &mut self.players[id.index()];
        (player.has_joined, player.is_playing, player.is_done) = (true, true, true);
        let mailbox = &mut self.mailboxes[id.index()];
        mailbox.drain(|_| {});
        mailbox.post(greeting);
        mailbox.post(&self.params);
        mailbox.post(&self.player_params);
        self.types.iter().for_each(|kind| mailbox.post(kind));
        PlayerId::all().for_each(|changed| self.post_type(id, changed));
        if self.mode == PlayMode::BeforeKickOff && self.time == 0 {
            self.referee.waited = 0;
        }
    }

    pub(super) fn side_of(&self, team: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.team_name(side) == Some(team))
    }

    /// Each team gets each type once, in order, keeper first.
    pub(super) fn hand_out_types(&mut self) {
        for side in Side::BOTH {
            let mut team: Vec<_> = PlayerId::team(side).filter(|&id| self[id].has_joined).collect();
            team.sort_by_key(|&id| !self[id].is_goalie);
            for (id, kind) in team.iter().zip(&self.types) {
                let player = &mut self.players[id.index()];
                (player.kind, player.stamina) = (kind.clone(), Stamina::fresh(&self.params, kind));
            }
            for changed in team {
                PlayerId::all().for_each(|id| self.post_type(id, changed));
            }
        }
    }

    /// Opponents learn only that the type is not the standard one.
    fn post_type(&mut self, id: PlayerId, changed: PlayerId) {
        let (number, kind) = (changed.number(), self[changed].kind.id);
        if kind == 0 || !self[id].is_playing {
            return;
        }
        if id.side() == changed.side() {
            self.post(id, format_args!("(change_player_type {number} {kind})"));
        } else {
            self.post(id, format_args!("(change_player_type {number})"));
        }
    }
}

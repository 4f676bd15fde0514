//! Offside.

use super::lines::in_a_goal_area;
use super::{Pitch, PlayerId};
use crate::soccer::pitch::Footballer;
use crate::soccer::rules::field::{CORNER, GOAL_AREA, HALF_LENGTH, corner_of, second_last};
use crate::soccer::rules::{DVec2, PlayMode};

impl Pitch {
    /// Remembers who stands offside as a player touches the ball. Nobody does if two touch it at once.
    pub(super) fn mark_offside(&mut self, toucher: PlayerId, is_contested: bool) {
        self.referee.spell.offside.clear();
        if is_contested || !self.params.use_offside || self.mode.suspends_offside() {
            return;
        }
        let side = toucher.side();
        let depth = |player: &Footballer| player.position().x * side.sign();
        let opponents = self.players().filter(|player| player.id.side() != side).map(depth);
        let line = second_last(opponents).max(self.ball.position.x * side.sign());
        let mates = self
            .players
            .iter()
            .filter(|mate| mate.is_playing && mate.id.side() == side && mate.id != toucher);
        let beyond = mates.filter(|mate| depth(mate) > line);
        self.referee
            .spell
            .offside
            .extend(beyond.map(|mate| (mate.id, mate.position().with_x(line * side.sign()))));
    }

    /// A kick or a tackle that missed counts as taking part, if the ball is near.
    pub(in crate::soccer::pitch) fn judge_attempt(&mut self, id: PlayerId) {
        if self[id].position().distance(self.ball.position) < self.params.offside_active_area_size {
            self.calls_offside(id);
        }
    }

    pub(super) fn calls_offside(&mut self, id: PlayerId) -> bool {
        let Some(&(_, spot)) = self.referee.spell.offside.iter().find(|(marked, _)| *marked == id)
        else {
            return false;
        };
        let inside = (CORNER - self.params.ckick_margin).max(DVec2::ZERO);
        let is_at_the_goal = spot.x.abs() > HALF_LENGTH || in_a_goal_area(spot);
        let spot =
            if is_at_the_goal { corner_of(GOAL_AREA, spot) } else { spot.clamp(-inside, inside) };
        self.restart(PlayMode::Offside(id.side()), spot);
        true
    }
}

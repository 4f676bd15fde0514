//! Fouls and cards.

use super::lines::{on_the_pitch, out_of_goal_area, out_of_penalty_area};
use super::{Call, Pitch, PlayerId};
use crate::soccer::pitch::Footballer;
use crate::soccer::rules::{Card, DVec2, PlayMode, polar};

impl Pitch {
    /// A deliberate foul always fells whoever has the ball. The referee sees only some fouls.
    pub(in crate::soccer::pitch) fn judge_tackle(&mut self, id: PlayerId, is_deliberate: bool) {
        let victims: Vec<_> = self
            .opponents_on_the_ball(id)
            .map(|victim| (victim.id, self.goes_through(&self[id], victim)))
            .collect();
        let (mut is_called, mut is_dangerous) = (false, false);
        for (victim, from_behind) in victims {
            if is_deliberate {
                let victim = &mut self.players[victim.index()];
                (victim.fouled, victim.has_acted) = (self.params.foul_cycles, true);
            }
            if (is_deliberate || from_behind)
                && self.dice.chance(self[id].kind.foul_detect_probability)
            {
                (is_called, is_dangerous) = (true, is_dangerous || from_behind);
            }
        }
        if !is_called || !self.has_referee {
            return;
        }
        let spot = out_of_goal_area(on_the_pitch(self[id].position()));
        self.restart(PlayMode::FoulCharge(id.side()), out_of_penalty_area(spot, id.side().other()));
        match (is_dangerous, is_deliberate, self.dice.chance(self.params.red_card_probability)) {
            (true, true, true) => self.book(id, Card::Red),
            (true, true, false) | (true, false, true) => self.book(id, Card::Yellow),
            _ => {}
        }
    }

    /// Whether the victim is running, between the tackler and the ball, with its back to the tackler.
    fn goes_through(&self, tackler: &Footballer, victim: &Footballer) -> bool {
        let (to_ball, to_victim) =
            (self.ball.position - tackler.position(), victim.position() - tackler.position());
        let way = to_ball.normalize_or(DVec2::X);
        let is_in_the_way = to_victim.length() <= to_ball.length()
            && way.dot(to_victim) >= 0.0
            && way.perp_dot(to_victim).abs() <= tackler.kind.player_size + victim.kind.player_size;
        let is_running = victim.dashed_last_cycle || victim.legs != [None; 2];
        is_running && is_in_the_way && way.dot(polar(1.0, victim.body)) >= 0.0
    }

    fn book(&mut self, id: PlayerId, card: Card) {
        self.call(Call::Card(card, id));
        let before = self.players[id.index()].card.replace(card);
        if card == Card::Red {
            self.leave(id);
        } else if before.is_some() {
            self.book(id, Card::Red);
        }
    }
}

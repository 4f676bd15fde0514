//! The rules of a match, and its player types.

use super::dice::Dice;
use crate::soccer::rules::sight::quantize;
use crate::soccer::rules::{PlayerParams, PlayerType, ServerParams};

const MOST_TYPES: u32 = 100;
const DRAWS_FOR_A_TYPE: usize = 1000;

/// What a match is played by. The default is rcssserver's, except that the match starts by
/// itself, runs in synch mode and may end in a draw.
#[derive(Clone, Debug)]
pub struct Setup {
    /// With `auto_mode`, a half starts `kick_off_wait` cycles after the last player joined.
    pub params: ServerParams,
    /// At most 100 types are drawn.
    pub player_params: PlayerParams,
    /// How many teams `auto_mode` waits for.
    pub teams_to_start: usize,
    /// Without one, only [`Pitch::set_mode`](super::Pitch::set_mode) changes the play mode, as suits a drill.
    pub has_referee: bool,
}

impl Default for Setup {
    fn default() -> Setup {
        let params = ServerParams {
            auto_mode: true,
            synch_mode: true,
            nr_extra_halfs: 0,
            penalty_shoot_outs: false,
            ..ServerParams::default()
        };
        Setup {
            params,
            player_params: PlayerParams::default(),
            teams_to_start: 2,
            has_referee: true,
        }
    }
}

impl Setup {
    /// Never empty.
    pub(super) fn draw_types(&self, dice: &mut Dice) -> Vec<PlayerType> {
        let speeds = self.params.player_speed_max_min..=self.params.player_speed_max;
        let is_fair = |kind: &PlayerType| {
            speeds.contains(
                &(self.params.maxpower * kind.dash_power_rate * kind.effort_max
                    / (1.0 - kind.player_decay)),
            )
        };
        let others = (1..self.player_params.player_types.min(MOST_TYPES)).map(|id| {
            let fair = (0..DRAWS_FOR_A_TYPE).map(|_| self.draw_type(dice)).find(is_fair);
            PlayerType { id, ..fair.unwrap_or_else(|| self.standard_type()) }
        });
        std::iter::once(self.standard_type()).chain(others).collect()
    }

    fn standard_type(&self) -> PlayerType {
        let params = &self.params;
        PlayerType {
            player_speed_max: params.player_speed_max,
            stamina_inc_max: params.stamina_inc_max,
            player_decay: params.player_decay,
            inertia_moment: params.inertia_moment,
            dash_power_rate: params.dash_power_rate,
            player_size: params.player_size,
            kickable_margin: params.kickable_margin,
            kick_rand: params.kick_rand,
            extra_stamina: params.extra_stamina,
            effort_max: params.effort_init,
            effort_min: params.effort_min,
            kick_power_rate: params.kick_power_rate,
            foul_detect_probability: params.foul_detect_probability,
            ..PlayerType::default()
        }
    }

    /// Each gain has its price in another trait.
    fn draw_type(&self, dice: &mut Dice) -> PlayerType {
        let (ranges, standard) = (&self.player_params, self.standard_type());
        let glide = dice.between(ranges.player_decay_delta_min, ranges.player_decay_delta_max);
        let pace = dice
            .between(ranges.new_dash_power_rate_delta_min, ranges.new_dash_power_rate_delta_max);
        let reach =
            dice.between(ranges.kickable_margin_delta_min, ranges.kickable_margin_delta_max);
        let reserve = dice.between(ranges.extra_stamina_delta_min, ranges.extra_stamina_delta_max);
        let stretch =
            dice.between(ranges.catchable_area_l_stretch_min, ranges.catchable_area_l_stretch_max);
        // Dividing last gives a number that prints short.
        let short = |value: f64| quantize(value * 1e7, 1.0) / 1e7;
        PlayerType {
            player_decay: short(standard.player_decay + glide),
            inertia_moment: short(
                standard.inertia_moment + glide * ranges.inertia_moment_delta_factor,
            ),
            dash_power_rate: short(standard.dash_power_rate + pace),
            stamina_inc_max: short(
                standard.stamina_inc_max + pace * ranges.new_stamina_inc_max_delta_factor,
            ),
            kickable_margin: short(standard.kickable_margin + reach),
            kick_rand: short((standard.kick_rand + reach * ranges.kick_rand_delta_factor).max(0.0)),
            extra_stamina: short(standard.extra_stamina + reserve),
            effort_max: short(standard.effort_max + reserve * ranges.effort_max_delta_factor),
            effort_min: short(standard.effort_min + reserve * ranges.effort_min_delta_factor),
            catchable_area_l_stretch: short(stretch),
            ..standard
        }
    }
}

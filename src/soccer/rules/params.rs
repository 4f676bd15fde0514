//! The parameters that a server announces. Each table gives the defaults, reads the message and writes it.

use crate::soccer::sexp::{atom, list, named, rest};
use nom::Parser;
use nom::multi::fold_many0;
use std::fmt;

/// A parameter's type. On the wire all are numbers.
trait Parameter: Copy {
    fn from_number(number: f64) -> Self;
}

impl Parameter for f64 {
    fn from_number(number: f64) -> Self {
        number
    }
}

impl Parameter for u32 {
    fn from_number(number: f64) -> Self {
        number as u32
    }
}

impl Parameter for bool {
    fn from_number(number: f64) -> Self {
        number != 0.0
    }
}

macro_rules! parameters {
    ($(#[$doc:meta])* $table:ident $message:literal { $($name:ident: $type:ty = $default:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $table {
            $(#[doc = concat!("The server's parameter of this name; ", stringify!($default), " by default.")]
            pub $name: $type,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($name: $default),* }
            }
        }

        impl $table {
            #[doc = concat!("Reads a whole `", $message, "` message. It skips unknown names; missing ones keep their defaults.")]
            pub fn read(message: &str) -> Option<Self> {
                let pairs = fold_many0(list((atom, rest)), Self::default, |mut table, (name, value)| {
                    if let Ok(number) = value.trim_end().parse() {
                        table.set(name, number);
                    }
                    table
                });
                named($message, pairs).parse(message).ok().map(|(_, table)| table)
            }

            /// Sets a parameter by name. False if there is none, or if the number is not finite.
            pub fn set(&mut self, name: &str, number: f64) -> bool {
                match name {
                    $(stringify!($name) if number.is_finite() => self.$name = Parameter::from_number(number),)*
                    _ => return false,
                }
                true
            }
        }

        impl fmt::Display for $table {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "({} ", $message)?;
                $(write!(f, "({} {})", stringify!($name), f64::from(self.$name))?;)*
                write!(f, ")")
            }
        }
    };
}

parameters! {
    /// The rules of a match, as far as players and the pitch use them. `half_time` is in seconds.
    ServerParams "server_param" {
        audio_cut_dist: f64 = 50.0,
        auto_mode: bool = false,
        back_dash_rate: f64 = 0.7,
        back_passes: bool = true,
        ball_accel_max: f64 = 2.7,
        ball_decay: f64 = 0.94,
        ball_rand: f64 = 0.05,
        ball_size: f64 = 0.085,
        ball_speed_max: f64 = 3.0,
        ball_stuck_area: f64 = 3.0,
        catch_ban_cycle: u32 = 5,
        catch_probability: f64 = 1.0,
        catchable_area_l: f64 = 1.2,
        catchable_area_w: f64 = 1.0,
        ckick_margin: f64 = 1.0,
        dash_angle_step: f64 = 1.0,
        dash_power_rate: f64 = 0.006,
        drop_ball_time: u32 = 100,
        effort_dec: f64 = 0.005,
        effort_dec_thr: f64 = 0.3,
        effort_inc: f64 = 0.01,
        effort_inc_thr: f64 = 0.6,
        effort_init: f64 = 1.0,
        effort_min: f64 = 0.6,
        extra_half_time: u32 = 100,
        extra_stamina: f64 = 50.0,
        forbid_kick_off_offside: bool = true,
        foul_cycles: u32 = 5,
        foul_detect_probability: f64 = 0.5,
        foul_exponent: f64 = 10.0,
        free_kick_faults: bool = true,
        fullstate_l: bool = false,
        fullstate_r: bool = false,
        goal_width: f64 = 14.02,
        goalie_max_moves: u32 = 2,
        half_time: u32 = 300,
        inertia_moment: f64 = 5.0,
        kick_off_wait: u32 = 100,
        kick_power_rate: f64 = 0.027,
        kick_rand: f64 = 0.1,
        kickable_margin: f64 = 0.7,
        max_back_tackle_power: f64 = 0.0,
        max_catch_angle: f64 = 90.0,
        max_dash_angle: f64 = 180.0,
        max_dash_power: f64 = 100.0,
        max_goal_kicks: u32 = 3,
        max_tackle_power: f64 = 100.0,
        maxmoment: f64 = 180.0,
        maxneckang: f64 = 90.0,
        maxneckmoment: f64 = 180.0,
        maxpower: f64 = 100.0,
        min_catch_angle: f64 = -90.0,
        min_dash_angle: f64 = -180.0,
        min_dash_power: f64 = 0.0,
        minmoment: f64 = -180.0,
        minneckang: f64 = -90.0,
        minneckmoment: f64 = -180.0,
        minpower: f64 = -100.0,
        nr_extra_halfs: u32 = 2,
        nr_normal_halfs: u32 = 2,
        offside_active_area_size: f64 = 2.5,
        offside_kick_margin: f64 = 9.15,
        penalty_shoot_outs: bool = true,
        player_accel_max: f64 = 1.0,
        player_decay: f64 = 0.4,
        player_rand: f64 = 0.1,
        player_size: f64 = 0.3,
        player_speed_max: f64 = 1.05,
        player_speed_max_min: f64 = 0.75,
        point_to_ban: u32 = 5,
        point_to_duration: u32 = 20,
        quantize_step: f64 = 0.1,
        quantize_step_l: f64 = 0.01,
        recover_dec: f64 = 0.002,
        recover_dec_thr: f64 = 0.3,
        recover_init: f64 = 1.0,
        recover_min: f64 = 0.5,
        red_card_probability: f64 = 0.0,
        say_msg_size: u32 = 10,
        side_dash_rate: f64 = 0.4,
        simulator_step: u32 = 100,
        slow_down_factor: u32 = 1,
        stamina_capacity: f64 = 130600.0,
        stamina_inc_max: f64 = 45.0,
        stamina_max: f64 = 8000.0,
        stopped_ball_vel: f64 = 0.01,
        synch_mode: bool = true,
        synch_see_offset: u32 = 0,
        tackle_back_dist: f64 = 0.0,
        tackle_cycles: u32 = 10,
        tackle_dist: f64 = 2.0,
        tackle_exponent: f64 = 6.0,
        tackle_power_rate: f64 = 0.027,
        tackle_rand_factor: f64 = 2.0,
        tackle_width: f64 = 1.25,
        use_offside: bool = true,
        visible_angle: f64 = 90.0,
        visible_distance: f64 = 3.0,
    }
}

parameters! {
    /// The ranges that player types are drawn from.
    PlayerParams "player_param" {
        allow_mult_default_type: bool = false,
        catchable_area_l_stretch_max: f64 = 1.3,
        catchable_area_l_stretch_min: f64 = 1.0,
        effort_max_delta_factor: f64 = -0.004,
        effort_min_delta_factor: f64 = -0.004,
        extra_stamina_delta_max: f64 = 50.0,
        extra_stamina_delta_min: f64 = 0.0,
        inertia_moment_delta_factor: f64 = 25.0,
        kick_rand_delta_factor: f64 = 1.0,
        kickable_margin_delta_max: f64 = 0.1,
        kickable_margin_delta_min: f64 = -0.1,
        new_dash_power_rate_delta_max: f64 = 0.0008,
        new_dash_power_rate_delta_min: f64 = -0.0012,
        new_stamina_inc_max_delta_factor: f64 = -6000.0,
        player_decay_delta_max: f64 = 0.1,
        player_decay_delta_min: f64 = -0.1,
        player_types: u32 = 18,
    }
}

parameters! {
    /// A player's body. The default is type 0.
    PlayerType "player_type" {
        id: u32 = 0,
        player_speed_max: f64 = 1.05,
        stamina_inc_max: f64 = 45.0,
        player_decay: f64 = 0.4,
        inertia_moment: f64 = 5.0,
        dash_power_rate: f64 = 0.006,
        player_size: f64 = 0.3,
        kickable_margin: f64 = 0.7,
        kick_rand: f64 = 0.1,
        extra_stamina: f64 = 50.0,
        effort_max: f64 = 1.0,
        effort_min: f64 = 0.6,
        kick_power_rate: f64 = 0.027,
        foul_detect_probability: f64 = 0.5,
        catchable_area_l_stretch: f64 = 1.0,
        unum_far_length: f64 = 20.0,
        unum_too_far_length: f64 = 40.0,
        team_far_length: f64 = 125.096,
        team_too_far_length: f64 = 125.096,
        player_max_observation_length: f64 = 125.096,
        ball_vel_far_length: f64 = 20.0,
        ball_vel_too_far_length: f64 = 40.0,
        ball_max_observation_length: f64 = 125.096,
        flag_chg_far_length: f64 = 20.0,
        flag_chg_too_far_length: f64 = 40.0,
        flag_max_observation_length: f64 = 125.096,
        dist_noise_rate: f64 = 0.0125,
        focus_dist_noise_rate: f64 = 0.0125,
        land_dist_noise_rate: f64 = 0.00125,
        land_focus_dist_noise_rate: f64 = 0.00125,
    }
}

impl ServerParams {
    /// The length of a half in cycles.
    pub fn half_cycles(&self) -> u32 {
        self.half_time.saturating_mul(1000) / self.simulator_step.max(1)
    }
}

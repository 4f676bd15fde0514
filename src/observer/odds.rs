//! How likely the observer takes things to be. These order its results, and never remove one.

/// An action fails, where its plan has no jump for that, and where it has one.
pub const ACTION_FAILS: [f64; 2] = [0.03, 0.3];
/// A step fails that has no reason to, or runs out of time before it is seen.
pub const ACCIDENT: f64 = 0.01;
/// A `WHILE`, a take-over or a time-out stops a plan at a given action.
pub const STOPPED: f64 = 0.05;
/// A condition holds that the observer cannot judge.
pub const UNJUDGED: f64 = 0.5;
/// A test with no jump for failure passes. Authors write such tests to pass.
pub const EXPECTED: f64 = 0.9;
/// A fact that the observer has not heard of matches, beside one that it knows.
pub const UNHEARD_OF: f64 = 0.25;
/// A condition goes against what the observer knows.
pub const AGAINST_KNOWLEDGE: f64 = 0.02;
/// A plan is chosen although an earlier one applies.
pub const OUT_OF_TURN: f64 = 0.2;
/// A goal tries another plan after one has failed.
pub const RETRY: f64 = 0.6;
/// A standing goal that its plan did not remove begins another round.
pub const ANOTHER_ROUND: f64 = 0.9;
/// What an `ASSERT` starts acts before the plan that asserted it.
pub const HANDED_OVER: f64 = 0.5;
/// In a gap, one more action was missed.
pub const MISSED: f64 = 0.6;
/// An argument that could have been anything has the value that was seen.
pub const ANY_VALUE: f64 = 0.1;
/// The next action belongs to another intention, although this one could go on.
pub const SWITCH: f64 = 0.05;
/// An intention that was set aside is still there one action later.
pub const STILL_PAUSED: f64 = 0.9;
/// A goal that plans use only as a sub-goal is pursued for its own sake.
pub const SUBGOAL_ALONE: f64 = 0.05;
/// A goal has other arguments than those that a role or `INITIALLY` gives it.
pub const OTHER_ARGUMENTS: f64 = 0.25;
/// A plan that began unseen acts: right after a gap, and at the least from then on.
pub const BEGAN_UNSEEN: [f64; 2] = [2.0, 1e-4];
/// A character has taken up a role that is new in this scene.
pub const NEW_ROLE: f64 = 0.05;
/// No weight falls below this, so that rounding never rules anything out.
pub const LEAST: f64 = 1e-30;

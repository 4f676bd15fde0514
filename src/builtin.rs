//! Arithmetic and the functions that every library has.

use std::ops::RangeInclusive;

use crate::syntax::tree::Operator;

#[derive(Debug, Clone, Copy)]
pub enum Builtin {
    /// From numbers to a number. NaN and the infinities mean that there is no answer.
    Numeric(&'static str, fn(&[f64]) -> f64),
    Random,
    Now,
    Me,
    Sender,
    Text,
}

const MANY: usize = crate::limits::ARGUMENTS;

macro_rules! numeric {
    ($name:literal, $arguments:expr, $function:expr) => {
        ($name, $arguments, Builtin::Numeric($name, $function))
    };
}

/// `libm` gives the same bits on every platform, so that runs repeat exactly.
pub static BUILTINS: [(&str, RangeInclusive<usize>, Builtin); 19] = [
    numeric!("abs", 1..=1, |n| n[0].abs()),
    numeric!("floor", 1..=1, |n| n[0].floor()),
    numeric!("ceil", 1..=1, |n| n[0].ceil()),
    numeric!("round", 1..=1, |n| n[0].round()),
    numeric!("sqrt", 1..=1, |n| n[0].sqrt()),
    numeric!("log", 1..=1, |n| libm::log(n[0])),
    numeric!("sin", 1..=1, |n| libm::sin(n[0])),
    numeric!("cos", 1..=1, |n| libm::cos(n[0])),
    numeric!("atan2", 2..=2, |n| libm::atan2(n[0], n[1])),
    numeric!("hypot", 2..=2, |n| libm::hypot(n[0], n[1])),
    numeric!("pow", 2..=2, |n| libm::pow(n[0], n[1])),
    numeric!("min", 2..=MANY, |n| n.iter().copied().fold(f64::INFINITY, f64::min)),
    numeric!("max", 2..=MANY, |n| n.iter().copied().fold(f64::NEG_INFINITY, f64::max)),
    numeric!("clamp", 3..=3, |n| if n[1] <= n[2] { n[0].clamp(n[1], n[2]) } else { f64::NAN }),
    ("random", 0..=2, Builtin::Random),
    ("now", 0..=0, Builtin::Now),
    ("me", 0..=0, Builtin::Me),
    ("sender", 0..=0, Builtin::Sender),
    ("text", 1..=MANY, Builtin::Text),
];

/// A builtin and how many arguments it takes. Like keywords, its name may be in any letter case.
pub fn find(name: &str) -> Option<(Builtin, RangeInclusive<usize>)> {
    let found = BUILTINS.iter().find(|builtin| builtin.0.eq_ignore_ascii_case(name))?;
    Some((found.2, found.1.clone()))
}

/// The result may not be finite; callers refuse it then.
#[inline]
pub fn apply(left: f64, operator: Operator, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left.rem_euclid(right),
    }
}

/// Why [`apply`] gave no finite result.
pub fn why_not_finite(operator: Operator, right: f64) -> &'static str {
    match operator {
        Operator::Divide | Operator::Remainder if right == 0.0 => "division by zero",
        _ => "the result is too large for a number",
    }
}

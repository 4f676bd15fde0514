//! The weights of each formula. Those that Appendix 2 of the thesis gives are the defaults.

/// The terms of an intention's value. An action without a partner has the first [`ALONE`].
pub const TERMS: [&str; 11] = [
    "feasibility",
    "capability",
    "trust",
    "desire",
    "contribution",
    "strength",
    "mood",
    "emotion",
    "partner_capability",
    "partner_trust",
    "partner_emotion",
];
pub const ALONE: usize = 8;
const EMOTIONAL_TERMS: [usize; 3] = [6, 7, 10];

pub type Terms = [f64; TERMS.len()];

#[derive(Debug, Clone)]
pub struct Weights {
    pub trust: [f64; 2],
    pub mood: [f64; 2],
    pub desire: [f64; 2],
    pub intention: [f64; 2],
    pub alone: Terms,
    pub together: Terms,
    pub feasibility: [f64; 2],
    pub worth: [f64; 2],
    pub appraisal: [f64; 2],
    pub mood_target: [f64; 2],
    pub desire_target: [f64; 3],
}

impl Default for Weights {
    fn default() -> Self {
        Weights {
            trust: [0.75, 0.25],
            mood: [0.5, 0.5],
            desire: [0.5, 0.5],
            intention: [0.5, 0.5],
            alone: [0.1, 0.1, 0.1, 0.1, 0.0, 0.0, 0.3, 0.3, 0.0, 0.0, 0.0],
            together: [0.05, 0.05, 0.05, 0.05, 0.0, 0.0, 0.23, 0.23, 0.05, 0.05, 0.24],
            feasibility: [1.0, 0.0],
            worth: [0.5, 0.5],
            appraisal: [0.75, 0.25],
            mood_target: [0.5, 0.5],
            desire_target: [0.6, 0.2, 0.2],
        }
    }
}

impl Weights {
    /// Each set's name, the names of its weights, and their values.
    pub fn sets(&mut self) -> [(&'static str, &'static [&'static str], &mut [f64]); 11] {
        const BLEND: &[&str] = &["old", "new"];
        [
            ("trust", BLEND, &mut self.trust),
            ("mood", BLEND, &mut self.mood),
            ("desire", BLEND, &mut self.desire),
            ("intention", BLEND, &mut self.intention),
            ("alone", &TERMS[..ALONE], &mut self.alone),
            ("together", &TERMS, &mut self.together),
            ("feasibility", &["situation", "trust"], &mut self.feasibility),
            ("worth", &["contribution", "strength"], &mut self.worth),
            ("appraisal", &["outcome", "surprise"], &mut self.appraisal),
            ("mood_target", &["self", "others"], &mut self.mood_target),
            ("desire_target", &["belief", "mood", "emotion"], &mut self.desire_target),
        ]
    }

    /// Identifiers 6a and 8a: the emotional terms go, and the rest keep their proportions.
    pub fn without_emotion(&self) -> Weights {
        let mut plain = Weights { desire_target: [1.0, 0.0, 0.0], ..self.clone() };
        for terms in [&mut plain.alone, &mut plain.together] {
            EMOTIONAL_TERMS.into_iter().for_each(|term| terms[term] = 0.0);
            scale_to_one(terms);
        }
        plain
    }
}

/// Weights that are all zero stay so.
pub fn scale_to_one(weights: &mut [f64]) {
    let sum: f64 = weights.iter().sum();
    weights.iter_mut().filter(|_| sum > 0.0).for_each(|weight| *weight /= sum);
}

/// A weighted sum of values from 0 to 1, which rounding cannot take past 1.
#[inline]
pub fn mix(weights: &[f64], values: &[f64]) -> f64 {
    let sum: f64 = weights.iter().zip(values).map(|(weight, value)| weight * value).sum();
    at_most_one(sum)
}

// `f64::min` and `f64::max` take several instructions, since they look for NaN.
#[inline]
pub fn at_most_one(value: f64) -> f64 {
    if value < 1.0 { value } else { 1.0 }
}

#[inline]
pub fn higher(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

/// Moves `value` that share of the way to 1 or, if `step` is negative, to 0.
#[inline]
pub fn nudge(value: f64, step: f64) -> f64 {
    (value + step * if step > 0.0 { 1.0 - value } else { value }).clamp(0.0, 1.0)
}

//! The order that a character's attitude to its role and to the norms puts on conclusions.

use std::cmp::Ordering;

use super::story::{Content, Role, pattern};
use crate::Fact;

/// Conclusions with less than this share of the best one's evidence are not put first by attitude.
const CONTENDS: f64 = 0.02;
/// A conclusion is at most this likely, against the least likely one of a better rank.
const NEXT_RANK: f64 = 0.5;

/// What is assumed of a character's ways. It orders conclusions, and removes none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Attitude {
    /// To its role's goals.
    pub role: Conformance,
    /// To the scene's norms. It counts before the role.
    pub norms: Obedience,
}

/// How a character stands to its role's goals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Conformance {
    /// They make no difference.
    Indifferent,
    /// Goals that are wholly the role's come first, then those that are so in part.
    Loose,
    /// As `Loose`, and the role's preferences among its goals count too.
    #[default]
    Strict,
    /// The reverse of `Loose`.
    LooseRebel,
    /// The reverse of `Strict`.
    StrictRebel,
}

/// How a character stands to a scene's norms.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Obedience {
    /// They make no difference.
    #[default]
    Indifferent,
    /// Courses with obliged and no forbidden actions come first, and the opposite ones last.
    Obedient,
    /// The reverse of `Obedient`.
    Defiant,
}

/// Whether a course has a forbidden action (1) and an obliged one (2).
pub type Conduct = u8;
pub const FORBIDDEN: Conduct = 1;
pub const OBLIGED: Conduct = 2;

impl Obedience {
    /// From 0, the best, to 2.
    pub(super) fn rank(self, conduct: Conduct) -> usize {
        match (self, conduct) {
            (Obedience::Obedient, OBLIGED) | (Obedience::Defiant, FORBIDDEN) => 0,
            (Obedience::Obedient, FORBIDDEN) | (Obedience::Defiant, OBLIGED) => 2,
            _ => 1,
        }
    }
}

/// All that the order of an explanation depends on.
#[derive(Clone, Copy)]
pub struct Standing<'a> {
    role: &'a Role,
    /// Whether none (0), some (1) or all (2) of its goal's literals are the role's.
    share: u8,
    /// One bit for each of the role's goals that its goal entails.
    entails: u64,
}

impl<'a> Standing<'a> {
    pub fn new(goal: Option<&Fact>, role: &'a Role, story: &Content) -> Self {
        let literals = goal.map(|goal| story.literals(goal)).unwrap_or_default();
        let prescribed = role.goals.iter().flat_map(|goal| &goal.literals);
        let is_prescribed = |own: &&Fact| prescribed.clone().any(|it| pattern::covers(it, own));
        let count = literals.iter().filter(is_prescribed).count();
        let follows = |wanted: &Fact| literals.iter().any(|own| pattern::covers(wanted, own));
        let entailed = role.goals.iter().rev().map(|goal| goal.literals.iter().all(follows));
        Standing {
            role,
            share: if count == 0 { 0 } else { 1 + u8::from(count == literals.len()) },
            entails: entailed.fold(0, |all, is_entailed| all << 1 | u64::from(is_entailed)),
        }
    }

    fn key(&self) -> (usize, u8, u64) {
        (self.role.automaton, self.share, self.entails)
    }

    /// Whether it entails a goal that the role prefers to one which the other entails.
    fn has_priority(&self, other: &Self) -> bool {
        let mut own =
            self.role.goals.iter().enumerate().filter(|(at, _)| self.entails >> at & 1 != 0);
        self.role.automaton == other.role.automaton
            && own.any(|(_, goal)| goal.over & other.entails != 0)
    }

    fn is_at_least(&self, other: &Self, is_strict: bool) -> bool {
        self.share > other.share
            || is_strict && self.has_priority(other) && !other.has_priority(self)
    }
}

impl Conformance {
    /// For each standing, how many different ones come before it. The paper's two relations can
    /// disagree, and standings that each come before the other are equals.
    pub(super) fn ranks(self, all: &[Standing<'_>]) -> Vec<usize> {
        use Conformance::*;
        let mut kinds = all.to_vec();
        kinds.sort_by_key(Standing::key);
        kinds.dedup_by_key(|kind| kind.key());
        let is_before = |a: &Standing<'_>, b: &Standing<'_>| match self {
            Indifferent => false,
            Loose | Strict => a.is_at_least(b, self == Strict),
            LooseRebel | StrictRebel => b.is_at_least(a, self == StrictRebel),
        };
        let row = |kind| (0..kinds.len()).filter(|&it| is_before(&kinds[it], kind)).collect();
        let mut before: Vec<fixedbitset::FixedBitSet> = kinds.iter().map(row).collect();
        for middle in 0..kinds.len() {
            let further = before[middle].clone();
            before
                .iter_mut()
                .filter(|it| it.contains(middle))
                .for_each(|it| it.union_with(&further));
        }
        let rank = |one: &Standing<'_>| {
            let kind = kinds.partition_point(|kind| kind.key().cmp(&one.key()) == Ordering::Less);
            before[kind].ones().filter(|&other| !before[other].contains(kind)).count()
        };
        all.iter().map(rank).collect()
    }
}

/// Scales weights down until each rank is less likely than the one before it, keeping their sum.
/// Unless `is_absolute`, a conclusion with next to no evidence stays last whatever its rank.
pub fn put_in_order<T, R: Ord + Copy>(entries: &mut [(T, f64)], ranks: &[R], is_absolute: bool) {
    let sum = |entries: &[(T, f64)]| entries.iter().map(|(_, weight)| weight).sum::<f64>();
    let (total, best) = (sum(entries), entries.iter().fold(0.0, |best, it| it.1.max(best)));
    let contends = |weight: f64| is_absolute || weight >= best * CONTENDS;
    let (mut contenders, rest): (Vec<_>, Vec<_>) =
        (0..entries.len()).partition(|&at| contends(entries[at].1));
    contenders.sort_by_key(|&at| ranks[at]);
    let (mut scale, mut ceiling) = (1.0 / NEXT_RANK, f64::INFINITY);
    for layer in contenders.chunk_by(|&a, &b| ranks[a] == ranks[b]) {
        let highest = layer.iter().fold(0.0, |highest, &at| entries[at].1.max(highest));
        scale = (scale * NEXT_RANK).min(ceiling / highest);
        layer.iter().for_each(|&at| entries[at].1 *= scale);
        ceiling =
            NEXT_RANK * layer.iter().fold(f64::INFINITY, |least, &at| entries[at].1.min(least));
    }
    rest.iter().for_each(|&at| entries[at].1 *= scale);
    let scaled = sum(entries);
    entries.iter_mut().for_each(|(_, weight)| *weight *= total / scaled);
    entries.sort_by(|a, b| b.1.total_cmp(&a.1));
}

//! Whole sequences of actions that may follow. There can be very many, so only some are listed.

use super::automaton::{Origin, StateId};
use super::guess::untied;
use super::outlook::{self, Conducts};
use super::rank::Conduct;
use super::tally::Tally;
use super::view::{Group, View};
use super::{Course, Observer};
use crate::Fact;

/// Actions of one course that are listed.
const LONGEST: usize = 256;

/// Where a course has got to: every state that its actions may have led to.
struct Point {
    action: Option<Fact>,
    /// How many actions came before that one.
    depth: usize,
    origins: Vec<(Origin, f64)>,
    conduct: Conduct,
    ahead: Conducts,
}

impl Observer {
    /// The rest of each explanation's plan, in up to `most` ways for each. Those that suit the
    /// character's attitude to the norms come first, and then those of better explanations.
    pub fn courses(&mut self, who: &str, most: usize) -> Vec<Course> {
        self.tidy(who);
        self.with(who, |character, watch| {
            let mut view = View::new(character, watch);
            let groups =
                if view.character.unexplained.is_none() { view.current() } else { Vec::new() };
            let (mut room, mut courses) = (vec![most; groups.len()], Vec::new());
            for rank in 0..3 {
                for (explanation, (group, _)) in groups.iter().enumerate() {
                    let found = view.courses(group, rank, room[explanation]);
                    room[explanation] -= found.len();
                    let course = |(actions, goes_on)| Course { explanation, actions, goes_on };
                    courses.extend(found.into_iter().map(course));
                }
            }
            courses
        })
    }
}

impl View<'_> {
    /// The courses of one rank, each with whether it was cut off.
    fn courses(&mut self, group: &Group, rank: usize, most: usize) -> Vec<(Vec<Fact>, bool)> {
        let norms = self.character.attitude.norms;
        let origins = group.leading().map(|(one, _)| (one.origin(), one.weight)).collect();
        let mut pending =
            vec![Point { action: None, depth: 0, origins, conduct: 0, ahead: 0b1111 }];
        let (mut found, mut actions, mut passed) = (Vec::new(), Vec::new(), Vec::<Vec<_>>::new());
        // A loop can lead on and on to courses of another rank.
        for _ in 0..most.saturating_mul(4 * LONGEST) {
            let Some(mut point) = pending.pop().filter(|_| found.len() < most) else { break };
            actions.truncate(point.depth);
            actions.extend(point.action.take());
            passed.truncate(actions.len());
            let mut states: Vec<_> =
                point.origins.iter().map(|(from, _)| (from.state, from.gap)).collect();
            states.sort_unstable();
            if passed.contains(&states) || actions.len() == LONGEST {
                let best = norms.best(outlook::following(point.conduct, point.ahead));
                found.extend((best == rank).then(|| (actions.clone(), true)));
                continue;
            }
            passed.push(states);
            let (may_end, next) = self.onward(group.part, &point, actions.len());
            found.extend(
                (may_end && norms.rank(point.conduct) == rank).then(|| (actions.clone(), false)),
            );
            let can_have_rank = |next: &Point| {
                outlook::each(next.ahead).any(|conduct| norms.rank(next.conduct | conduct) == rank)
            };
            pending.extend(next.into_iter().rev().filter(can_have_rank));
        }
        found
    }

    /// Whether a course may end here, and the points after each action, likeliest first.
    fn onward(&mut self, part: usize, point: &Point, depth: usize) -> (bool, Vec<Point>) {
        let (mut may_end, mut next) = (false, Tally::new());
        for &(origin, weight) in &point.origins {
            let moves = self.automata[self.character.parts[part].automaton].moves(origin);
            may_end |= moves.as_ref().is_some_and(|moves| moves.may_end());
            for one in moves.iter().flat_map(|moves| moves.expected()) {
                let ((conduct, ahead), weight) = (self.judge(part, one), weight * one.way.weight);
                let new =
                    || (self.automaton(part).action(one), conduct, 0, Tally::<StateId, _>::new());
                let (_, _, all_ahead, states) =
                    next.add((one.callee(), untied(&one.args)), weight, new);
                *all_ahead |= ahead;
                states.add(one.after, weight, || Origin { state: Some(one.after), gap: false });
            }
        }
        let point =
            |((action, conduct, ahead, states), _): ((_, Conduct, _, Tally<_, _>), _)| Point {
                action: Some(action),
                depth,
                origins: states.entries,
                conduct: point.conduct | conduct,
                ahead,
            };
        (may_end, next.best_first().into_iter().map(point).collect())
    }
}

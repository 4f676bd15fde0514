//! On libraries with no loops, the observer agrees with the definitions of Sindlar et al., which
//! are written out here with sets of traces.

use std::collections::BTreeSet;

use mentalis::observer::{Attitude, Conformance, Obedience};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::*;
use crate::support::seeded;

type Trace = Vec<&'static str>;
/// A conjunction of the literals `p`, `q` and `r`, as its letters.
type Goal = &'static str;

const ACTIONS: &[&str] = &["A", "B", "C", "D"];
const GOALS: &[Goal] = &["p", "q", "r", "pq", "qr", "pqr"];

/// Definition 1.
#[derive(Debug, Clone)]
enum Behaviour {
    Action(&'static str),
    Test,
    Sequence(Box<[Behaviour; 2]>),
    Choice(Box<[Behaviour; 2]>),
}

fn behaviour() -> impl Strategy<Value = Behaviour> {
    let leaf =
        prop_oneof![5 => select(ACTIONS).prop_map(Behaviour::Action), 1 => Just(Behaviour::Test)];
    leaf.prop_recursive(4, 12, 2, |part| {
        let parts = [part.clone(), part].prop_map(Box::new);
        prop_oneof![2 => parts.clone().prop_map(Behaviour::Sequence), 1 => parts.prop_map(Behaviour::Choice)]
    })
}

impl Behaviour {
    /// Definition 5.
    fn traces(&self) -> BTreeSet<Trace> {
        match self {
            Behaviour::Action(action) => [vec![*action]].into(),
            Behaviour::Test => [Vec::new()].into(),
            Behaviour::Choice(parts) => &parts[0].traces() | &parts[1].traces(),
            Behaviour::Sequence(parts) => {
                let after = |first: Trace| {
                    parts[1].traces().into_iter().map(move |it| [&first[..], &it].concat())
                };
                parts[0].traces().into_iter().flat_map(after).collect()
            }
        }
    }

    fn steps(&self, label: &str, next: &str) -> String {
        let (left, right) = (format!("{label}l"), format!("{label}r"));
        match self {
            Behaviour::Action(action) => format!("[{label}] EXECUTE {action} [{next}]\n"),
            Behaviour::Test => format!("[{label}] QUERY Holds {label} [{next}]\n"),
            Behaviour::Sequence(parts) => {
                let first = format!("[{label}] QUERY Holds {label} [{left}]\n");
                first + &parts[0].steps(&left, &right) + &parts[1].steps(&right, next)
            }
            Behaviour::Choice(parts) => {
                let first = format!("[{label}] QUERY Holds {label} [{left}, {right}]\n");
                first + &parts[0].steps(&left, next) + &parts[1].steps(&right, next)
            }
        }
    }
}

/// Definitions 2, 8 and 9.
#[derive(Debug, Clone)]
struct Game {
    rules: Vec<(Goal, Behaviour)>,
    role_goals: Vec<Goal>,
    /// How many of those, from the first, are each preferred to the next.
    ordered: usize,
    forbidden: Vec<&'static str>,
    obliged: Vec<&'static str>,
}

fn game() -> impl Strategy<Value = Game> {
    let rules = prop::collection::vec((select(GOALS), behaviour()), 1..7);
    let role_goals = subsequence(GOALS, 0..4).prop_shuffle();
    (rules, role_goals, 0..4_usize, subsequence(ACTIONS, 0..3), subsequence(ACTIONS, 0..3))
        .prop_map(|(rules, role_goals, ordered, forbidden, obliged)| Game {
            rules,
            ordered: ordered.min(role_goals.len()),
            role_goals,
            forbidden,
            obliged,
        })
}

fn entails(goal: &str, other: &str) -> bool {
    other.chars().all(|literal| goal.contains(literal))
}

impl Game {
    fn observer(&self, is_orderly: bool) -> Observer {
        let rule = |(at, (goal, behaviour)): (usize, &(Goal, Behaviour))| {
            format!("@{at}\nSG_{goal}\nBelief {at}\n=>\n{}", behaviour.steps("s", "done"))
        };
        // A role's goals need plans, and these add no trace.
        let idle = ["p", "q", "r"].map(|goal| format!("@idle\nSG_{goal}\n=>\nFAIL\n")).concat();
        let plans = self.rules.iter().enumerate().map(rule).collect::<String>() + &idle;
        let spelt =
            |goal: &Goal| Vec::from_iter(goal.chars().map(|it| format!("SG_{it}"))).join(" AND ");
        let mut lines: Vec<_> =
            GOALS[3..].iter().map(|it| format!("GOAL SG_{it} MEANS {}", spelt(it))).collect();
        lines.push("SCENE only\nROLE only".into());
        lines.extend(self.role_goals.iter().map(|goal| format!("GOAL {}", spelt(goal))));
        let pairs = self.role_goals[..self.ordered].windows(2);
        lines
            .extend(pairs.map(|pair| format!("GOAL {} OVER {}", spelt(&pair[0]), spelt(&pair[1]))));
        lines.extend(self.forbidden.iter().map(|action| format!("FORBIDDEN {action}")));
        lines.extend(self.obliged.iter().map(|action| format!("OBLIGED {action}")));
        let observer = Observer::of_story(&story(&lines.join("\n"), &plans));
        if is_orderly { orderly(observer) } else { observer }
    }

    /// Definition 12, with each rule's place for its mental state.
    fn predict(&self, seen: &[&str]) -> BTreeSet<(usize, Trace)> {
        let traces = self.rules.iter().enumerate();
        let traces = traces.flat_map(|(at, (_, behaviour))| {
            behaviour.traces().into_iter().map(move |it| (at, it))
        });
        traces
            .filter(|(_, trace)| trace.starts_with(seen))
            .map(|(at, trace)| (at, trace[seen.len()..].to_vec()))
            .collect()
    }

    /// Definition 7.
    fn explain(&self, seen: &[&str]) -> BTreeSet<usize> {
        self.predict(seen).into_iter().map(|(rule, _)| rule).collect()
    }

    /// Definitions 10 and 11: whether the first goal's explanation is at most the second's.
    fn is_at_most(&self, [low, high]: [Goal; 2], is_strict: bool) -> bool {
        let all = self.role_goals.concat();
        let is_apart = !low.chars().any(|literal| all.contains(literal));
        let loosely =
            !entails(&all, low) && entails(&all, high) || is_apart && !entails(&all, high);
        let chain = &self.role_goals[..self.ordered];
        let has_priority = |better: Goal, worse: Goal| {
            let later = |at: usize| chain[at + 1..].iter().any(|goal| entails(worse, goal));
            (0..chain.len()).any(|at| entails(better, chain[at]) && later(at))
        };
        loosely || is_strict && has_priority(high, low) && !has_priority(low, high)
    }

    /// Definition 13: 0 for the top of the order, and 2 for its bottom.
    fn norm_rank(&self, trace: &[&str]) -> usize {
        let has = |norms: &[&str]| trace.iter().any(|action| norms.contains(action));
        1 + usize::from(has(&self.forbidden)) - usize::from(has(&self.obliged))
    }

    /// Some traces of its plans, each cut off somewhere, one after another.
    fn play(&self, picks: &[(usize, usize, usize)]) -> Trace {
        let part = |&(rule, trace, length): &(usize, usize, usize)| {
            let traces = Vec::from_iter(self.rules[rule % self.rules.len()].1.traces());
            traces[trace % traces.len()].clone().into_iter().take(length)
        };
        picks.iter().flat_map(part).collect()
    }
}

fn picks(most: usize) -> impl Strategy<Value = Vec<(usize, usize, usize)>> {
    prop::collection::vec((0..6_usize, 0..8_usize, 1..5_usize), 1..=most)
}

fn rules_of(report: &Report) -> Vec<usize> {
    report.explanations.iter().map(|one| one.plan.parse().unwrap()).collect()
}

fn courses(observer: &mut Observer) -> Vec<(usize, Trace)> {
    let rules = rules_of(observer.report(HIM));
    let name =
        |action: &mentalis::Fact| *ACTIONS.iter().find(|name| **name == action.name()).unwrap();
    let all = observer.courses(HIM, 1000).into_iter();
    all.map(|course| (rules[course.explanation], course.actions.iter().map(name).collect()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    /// After a plan ends, overlaps the next or is dropped, the longest end of the history that any
    /// plan explains takes the place of the whole (proposition 2 and corollary 1).
    #[test]
    fn explanations_and_predictions_are_those_of_the_definitions(game in game(), picks in picks(4)) {
        let seen = game.play(&picks);
        let (mut orderly, mut lenient) = (game.observer(true), game.observer(false));
        for count in 1..=seen.len() {
            let mut ends = (0..count).map(|first| &seen[first..count]);
            let end = ends.find(|end| !game.explain(end).is_empty()).unwrap();
            let report = watch(&mut orderly, &seen[count - 1..count]);
            prop_assert_eq!(BTreeSet::from_iter(rules_of(&report)), game.explain(end));
            prop_assert_eq!(BTreeSet::from_iter(courses(&mut orderly)), game.predict(end));
            for (one, rule) in report.explanations.iter().zip(rules_of(&report)) {
                let rest = game.predict(end).into_iter().filter(|(own, _)| *own == rule);
                let next: BTreeSet<_> = rest.map(|(_, trace)| trace.first().map(|it| it.to_string())).collect();
                let found = facts(&one.next).into_iter().map(Some).chain(one.may_finish.then_some(None));
                prop_assert_eq!(found.collect::<BTreeSet<_>>(), next);
                prop_assert_eq!(texts(&one.beliefs), [format!("Belief {rule}")]);
                prop_assert_eq!(one.goal.to_string(), format!("SG_{}", game.rules[rule].0));
            }

            let mut report = watch(&mut lenient, &seen[count - 1..count]);
            report.explanations.retain(|one| one.run as usize == count);
            prop_assert_eq!(BTreeSet::from_iter(rules_of(&report)), game.explain(&seen[..count]));
        }
    }

    #[test]
    fn roles_order_explanations_as_defined(game in game(), picks in picks(1)) {
        use Conformance::*;
        let mut observer = game.observer(true);
        watch(&mut observer, game.play(&picks).chunks(1).next().unwrap_or_default());
        for role in [Loose, Strict, LooseRebel, StrictRebel] {
            observer.set_attitude(HIM, Attitude { role, ..Attitude::default() });
            let goals: Vec<_> = rules_of(observer.report(HIM)).iter().map(|&rule| game.rules[rule].0).collect();
            // The relation need not be transitive, so a chain of its pairs counts as one.
            let above = |goal: Goal| {
                let mut reached = BTreeSet::from([goal]);
                for _ in GOALS {
                    let is_above = |high: &&Goal| reached.iter().any(|&low| {
                        let pair = if matches!(role, Loose | Strict) { [low, **high] } else { [**high, low] };
                        game.is_at_most(pair, matches!(role, Strict | StrictRebel))
                    });
                    reached = &reached | &goals.iter().filter(is_above).copied().collect();
                }
                reached
            };
            for (at, &earlier) in goals.iter().enumerate() {
                for &later in &goals[at + 1..] {
                    let is_better = above(earlier).contains(later) && !above(later).contains(earlier);
                    prop_assert!(!is_better, "{role:?} {goals:?}");
                }
            }
        }
    }

    #[test]
    fn norms_order_predictions_as_defined(game in game(), picks in picks(1)) {
        let (mut observer, seen) = (game.observer(true), game.play(&picks));
        watch(&mut observer, &seen);
        for norms in [Obedience::Obedient, Obedience::Defiant].into_iter().filter(|_| !seen.is_empty()) {
            let rank = |trace: &[&str]| game.norm_rank(trace).abs_diff(if norms == Obedience::Obedient { 0 } else { 2 });
            observer.set_attitude(HIM, Attitude { norms, ..Attitude::default() });
            let (all, report) = (courses(&mut observer), observer.report(HIM));
            prop_assert!(all.is_sorted_by_key(|(_, trace)| rank(trace)));
            prop_assert_eq!(BTreeSet::from_iter(all.clone()), game.predict(&seen));
            let best = |rule, first: Option<&str>| {
                let own = all.iter().filter(|(own, trace)| *own == rule && first.is_none_or(|it| trace.first() == Some(&it)));
                own.map(|(_, trace)| rank(trace)).min()
            };
            prop_assert!(rules_of(report).is_sorted_by_key(|&rule| best(rule, None)));
            for (one, rule) in report.explanations.iter().zip(rules_of(report)) {
                prop_assert!(one.next.is_sorted_by_key(|next| best(rule, Some(next.fact.name()))));
            }
        }
    }
}

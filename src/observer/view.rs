//! A character's hypotheses, grouped by goal and plan, and ranked by its attitude.

use super::automaton::{Alike, Automaton, Frame, Move, Origin};
use super::character::{Character, Part};
use super::guess::{Untied, untied};
use super::outlook::{self, Conducts, Outlook};
use super::rank::{Standing, put_in_order};
use super::stage::Stage;
use super::tally::Tally;
use super::track::Hypothesis;
use super::{Obedience, Role, Settings, Watch};
use crate::program::PlanId;

pub fn instance(frame: &Frame, automaton: &Automaton) -> (PlanId, Untied) {
    (frame.plan, untied(frame.args(automaton.program())))
}

/// The hypotheses of one role that share a goal and a plan for it, likeliest first.
pub struct Group {
    /// Its place among the character's parts.
    pub part: usize,
    pub members: Vec<Hypothesis>,
}

/// Against the likeliest of its group, a hypothesis with less weight than this is far-fetched.
const FAR_FETCHED: f64 = 0.05;

impl Group {
    /// As [`Group::shares`], without the far-fetched ones that account for fewer actions than another.
    pub fn leading(&self) -> impl Iterator<Item = (&Hypothesis, f64)> {
        let longest = self.members.iter().map(|one| one.run).max().unwrap_or(0);
        let least = FAR_FETCHED * self.members[0].weight;
        self.shares().filter(move |(one, _)| one.run == longest || one.weight >= least)
    }

    /// Each member, with its share of the group's weight.
    pub fn shares(&self) -> impl Iterator<Item = (&Hypothesis, f64)> {
        let total: f64 = self.members.iter().map(|one| one.weight).sum();
        self.members.iter().map(move |one| (one, one.weight / total))
    }
}

pub struct View<'a> {
    pub character: &'a Character,
    pub automata: &'a mut [Automaton],
    pub settings: &'a Settings,
    stage: Option<&'a Stage>,
    /// For each part. Empty if norms make no difference.
    outlooks: Vec<Outlook>,
}

impl<'a> View<'a> {
    pub fn new(character: &'a mut Character, watch: &'a mut Watch<'_>) -> Self {
        let Watch { settings, automata, stage, .. } = watch;
        let has_norms =
            |stage: &&Stage| stage.scene().forbidden.len() + stage.scene().obliged.len() > 0;
        let judged =
            stage.filter(has_norms).filter(|_| character.attitude.norms != Obedience::Indifferent);
        let mut outlooks = Vec::new();
        for Part { automaton, track, .. } in &mut character.parts {
            let automaton = &mut automata[*automaton];
            track.prepare(automaton, settings);
            let Some(stage) = judged else { continue };
            let origins = track.focus.iter().map(Hypothesis::origin);
            let origins = origins.chain(track.others(automaton).map(|(origin, _)| origin));
            let moves = origins.flat_map(|origin| automaton.moves_from(origin));
            let starts = moves.map(|one| one.after).collect();
            let most = settings.hypotheses.saturating_add(automaton.program().steps.len());
            outlooks.push(Outlook::new(automaton, stage.scene(), starts, most));
        }
        View { character, automata, settings, stage: *stage, outlooks }
    }

    /// The parts that no action has ruled out, with their places.
    pub fn parts(&self) -> impl Iterator<Item = (usize, &'a Part)> + use<'a> {
        self.character.parts.iter().enumerate().filter(|(_, part)| part.share > 0.0)
    }

    pub fn automaton(&self, part: usize) -> &Automaton {
        &self.automata[self.character.parts[part].automaton]
    }

    pub fn role(&self, part: usize) -> Option<&'a Role> {
        let automaton = self.character.parts[part].automaton;
        self.stage?.scene().roles().iter().find(|role| role.automaton == automaton)
    }

    /// The plan that started the intention, as the group's likeliest member has it.
    pub fn first_frame(&self, group: &Group) -> &Frame {
        &self.automaton(group.part).state(group.members[0].state).stack.frames[0]
    }

    /// What an action counts as, and the conducts of the courses that may follow it.
    pub fn judge(&self, part: usize, one: &Move) -> (u8, Conducts) {
        let judged = self.stage.zip(self.outlooks.get(part));
        judged.map_or((0, 1), |(stage, outlook)| {
            (outlook::conduct(stage.scene(), self.automaton(part), one), outlook.after(one))
        })
    }

    /// The conducts of the courses that begin with this action.
    pub fn conducts(&self, part: usize, one: &Move) -> Conducts {
        let (conduct, after) = self.judge(part, one);
        outlook::following(conduct, after)
    }

    /// The same, for any of these moves.
    pub fn conducts_of(&self, part: usize, all: &[Move], alike: &Alike) -> Conducts {
        let judged = if self.outlooks.is_empty() { &alike.places[..1] } else { &alike.places[..] };
        judged.iter().fold(0, |found, &place| found | self.conducts(part, &all[place]))
    }

    fn conducts_from(&self, part: usize, origin: Origin) -> Conducts {
        let Some(moves) = self.automaton(part).known_moves(origin) else { return 1 };
        moves.expected().fold(moves.may_end().into(), |all, one| all | self.conducts(part, one))
    }

    fn groups(&self, of: impl Fn(&Part) -> Vec<Hypothesis>) -> Vec<(Group, f64)> {
        let mut tally = Tally::new();
        for (place, part) in self.parts() {
            let (automaton, mut all) = (self.automaton(place), of(part));
            all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            for one in all {
                let key = (place, instance(&automaton.state(one.state).stack.frames[0], automaton));
                let new = || Group { part: place, members: Vec::new() };
                tally.add(key, part.share * one.weight, new).members.push(one);
            }
        }
        // Equals stand in the order of their plans, whatever the order in which they were found.
        tally.entries.sort_by_key(|(group, _)| (group.part, self.first_frame(group).plan));
        tally.best_first()
    }

    pub fn paused(&self) -> Vec<(Group, f64)> {
        self.groups(|part| part.track.paused.clone())
    }

    /// The groups that may have done the last action, best first, with their confidences.
    pub fn current(&self) -> Vec<(Group, f64)> {
        let runs = self.parts().flat_map(|(_, part)| &part.track.focus).map(|one| one.run);
        let shortest = runs.max().filter(|_| self.settings.orderly).unwrap_or(0);
        let mut groups = self.groups(|part| {
            part.track.focus.iter().copied().filter(|one| one.run >= shortest).collect()
        });
        let total: f64 = groups.iter().map(|(_, weight)| weight).sum();
        groups.iter_mut().for_each(|(_, weight)| *weight /= total);
        let standing = |(group, _): &(Group, f64)| {
            let frame = self.first_frame(group);
            let goal = frame.goal.is_multiple_of(2).then(|| self.automaton(group.part).goal(frame));
            Some(Standing::new(goal.as_ref(), self.role(group.part)?, &self.stage?.story.content))
        };
        if let Some(standings) = groups.iter().map(standing).collect::<Option<Vec<_>>>() {
            let attitude = self.character.attitude;
            let by_norms = groups.iter().map(|(Group { part, members }, _)| {
                let conducts = members.iter().map(|one| self.conducts_from(*part, one.origin()));
                attitude.norms.best(conducts.fold(0, |all, more| all | more))
            });
            let ranks: Vec<_> = by_norms.zip(attitude.role.ranks(&standings)).collect();
            put_in_order(&mut groups, &ranks, self.settings.orderly);
        }
        groups
    }
}

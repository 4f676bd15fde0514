//! All that the observer has on one character: a track for each role that it may have.

use super::automaton::{Automaton, StateId};
use super::guess::Stamp;
use super::stage::Stage;
use super::track::Track;
use super::view::View;
use super::{Attitude, Report, Sighting, Watch, odds};
use crate::{Error, Fact};

/// The character in one role.
#[derive(Clone)]
pub struct Part {
    pub automaton: usize,
    pub track: Track,
    /// The chance that this is its role. Zero if an action has ruled that out.
    pub share: f64,
}

#[derive(Clone, Default)]
pub struct Character {
    /// The role that it is known to have.
    pub role: Option<smol_str::SmolStr>,
    pub attitude: Attitude,
    pub parts: Vec<Part>,
    /// Its own copies of the observer's, once something is known of it alone.
    pub automata: Vec<Automaton>,
    pub unexplained: Option<Fact>,
    report: Report,
    /// The knowledge that the report was made from, if nothing else has changed since.
    reported_at: Option<Stamp>,
}

impl Character {
    pub fn new(automata: &[Automaton], stage: Option<&Stage>) -> Self {
        let mut character = Character::default();
        character.recast(automata, stage);
        character
    }

    /// Gives it a part for each role that it may have in this scene. What was seen in a role still
    /// counts, if that has the same plans as before.
    pub fn recast(&mut self, automata: &[Automaton], stage: Option<&Stage>) {
        let known =
            stage.zip(self.role.as_ref()).and_then(|(stage, role)| stage.scene().role(role));
        let possible = match (known, stage) {
            (Some(role), _) => vec![role.automaton],
            (None, Some(stage)) => {
                stage.scene().roles().iter().map(|role| role.automaton).collect()
            }
            (None, None) => vec![0],
        };
        let mut old = std::mem::take(&mut self.parts);
        let has_acted = old.iter().any(|part| !part.track.focus.is_empty());
        let has_gap = old.iter().any(|part| part.track.has_gap());
        old.retain(|part| possible.contains(&part.automaton));
        let is_settled = has_acted && old.iter().any(|part| part.share > 0.0);
        if !is_settled && has_acted {
            old.clear();
        }
        for automaton in possible {
            let kept = old.iter().position(|part| part.automaton == automaton);
            let mut part = kept.map(|at| old.swap_remove(at)).unwrap_or_else(|| {
                let mut track = Track::new(automata[automaton].now());
                if has_acted || has_gap {
                    track.note_gap();
                }
                Part { automaton, track, share: odds::NEW_ROLE }
            });
            part.share = if is_settled { part.share } else { 1.0 };
            self.parts.push(part);
        }
        self.share_out();
        self.reported_at = None;
    }

    pub fn set_attitude(&mut self, attitude: Attitude) {
        (self.attitude, self.reported_at) = (attitude, None);
    }

    pub fn note_gap(&mut self) {
        for part in &mut self.parts {
            if part.track.note_gap() {
                self.reported_at = None;
            }
        }
    }

    pub fn states_in(&mut self, automaton: usize) -> impl Iterator<Item = &mut StateId> {
        let parts = self.parts.iter_mut().filter(move |part| part.automaton == automaton);
        parts.flat_map(|part| part.track.states_mut())
    }

    /// Assumes as little as it must to explain the action.
    pub fn saw(&mut self, action: &Fact, watch: &mut Watch<'_>) -> Result<Sighting, Error> {
        use Sighting::*;
        self.reported_at = None;
        for assumed in [Explained, AfterGap, AgainstKnowledge] {
            if self.follow(action, assumed, watch)? {
                self.unexplained = None;
                return Ok(assumed);
            }
            if watch.settings.orderly {
                break;
            }
        }
        self.unexplained = Some(action.clone());
        Ok(Unexplained)
    }

    /// Changes nothing, unless the action is explained.
    fn follow(
        &mut self,
        action: &Fact,
        assumed: Sighting,
        watch: &mut Watch<'_>,
    ) -> Result<bool, Error> {
        let mut followed = smallvec::SmallVec::<[_; 4]>::new();
        for part in &mut self.parts {
            let automaton = &mut watch.automata[part.automaton];
            let is_candidate = part.share > 0.0 || assumed != Sighting::Explained;
            let Some(seen) = automaton.resolve(action)?.filter(|_| is_candidate) else {
                followed.push(None);
                continue;
            };
            let mut with_gap = (assumed != Sighting::Explained).then(|| part.track.clone());
            with_gap.as_mut().map(Track::note_gap);
            let track = with_gap.as_mut().unwrap_or(&mut part.track);
            track.prepare(automaton, watch.settings);
            let trusts_knowledge = assumed != Sighting::AgainstKnowledge;
            followed.push(track.after(
                (automaton, watch.merger),
                &seen,
                watch.settings,
                trusts_knowledge,
            ));
        }
        if followed.iter().all(Option::is_none) {
            return Ok(false);
        }
        for (part, followed) in self.parts.iter_mut().zip(followed) {
            let now = watch.automata[part.automaton].now();
            (part.track, part.share) = match followed {
                Some((track, likelihood)) => (track, part.share.max(odds::LEAST) * likelihood),
                None => (Track::new(now), 0.0),
            };
        }
        self.share_out();
        Ok(true)
    }

    fn share_out(&mut self) {
        let total: f64 = self.parts.iter().map(|part| part.share).sum();
        self.parts.iter_mut().for_each(|part| part.share /= total);
    }

    pub fn make_report(&mut self, watch: &mut Watch<'_>) {
        let now = Some(watch.automata.iter().map(Automaton::now).sum());
        if std::mem::replace(&mut self.reported_at, now) != now {
            self.report = View::new(self, watch).report();
        }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }
}

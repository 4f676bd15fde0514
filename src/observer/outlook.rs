//! Which norms the rest of a plan can keep or break, found without listing its courses.

use foldhash::HashMap;

use super::automaton::{Automaton, Move, Origin, StateId};
use super::rank::{Conduct, FORBIDDEN, OBLIGED};
use super::{Obedience, Scene};

/// One bit for each [`Conduct`] that some course has.
pub type Conducts = u8;

/// The conducts of those courses, after what has been done before them.
pub fn following(before: Conduct, courses: Conducts) -> Conducts {
    each(courses).fold(0, |all, conduct| all | 1 << (before | conduct))
}

pub fn each(courses: Conducts) -> impl Iterator<Item = Conduct> {
    (0..4).filter(move |conduct| courses >> conduct & 1 != 0)
}

impl Obedience {
    /// The rank of the best of these courses.
    pub(super) fn best(self, courses: Conducts) -> usize {
        each(courses).map(|conduct| self.rank(conduct)).min().unwrap_or(1)
    }
}

pub fn conduct(scene: &Scene, automaton: &Automaton, one: &Move) -> Conduct {
    let action = automaton.action(one);
    (u8::from(scene.forbids(&action)) * FORBIDDEN) | (u8::from(scene.obliges(&action)) * OBLIGED)
}

#[derive(Default)]
pub struct Outlook(HashMap<StateId, Conducts>);

#[derive(Default, Clone)]
struct Node {
    /// The states that lead here, each with the conduct of its action.
    earlier: Vec<(usize, Conduct)>,
    courses: Conducts,
    /// All that is done on any way on from here.
    ahead: Conduct,
}

impl Outlook {
    /// Looks through at most `most` states beyond `starts`. A course counts as ending at any other.
    pub fn new(
        automaton: &mut Automaton,
        scene: &Scene,
        starts: Vec<StateId>,
        most: usize,
    ) -> Self {
        let (mut states, mut places) = (Vec::new(), HashMap::default());
        let mut place_of = |state, states: &mut Vec<_>, nodes: &mut Vec<_>| {
            *places.entry(state).or_insert_with(|| {
                states.push(state);
                nodes.push(Node::default());
                nodes.len() - 1
            })
        };
        let mut nodes = Vec::new();
        starts.into_iter().for_each(|state| _ = place_of(state, &mut states, &mut nodes));
        let (last, mut at) = (most + states.len(), 0);
        while let Some(&state) = states.get(at) {
            let moves =
                (at < last).then(|| automaton.moves(Origin { state: Some(state), gap: false }));
            let moves = moves.flatten();
            nodes[at].courses = u8::from(moves.as_ref().is_none_or(|moves| moves.may_end()));
            for one in moves.iter().flat_map(|moves| moves.expected()) {
                let next = place_of(one.after, &mut states, &mut nodes);
                nodes[next].earlier.push((at, conduct(scene, automaton, one)));
            }
            at += 1;
        }
        spread(&mut nodes);
        // A loop with no way out does, in time, all that is on it.
        nodes
            .iter_mut()
            .filter(|node| node.courses == 0)
            .for_each(|node| node.courses = 1 << node.ahead);
        spread(&mut nodes);
        Outlook(states.into_iter().zip(nodes.iter().map(|node| node.courses)).collect())
    }

    pub fn after(&self, one: &Move) -> Conducts {
        self.0.get(&one.after).copied().unwrap_or(1)
    }
}

fn spread(nodes: &mut [Node]) {
    let mut pending: Vec<_> = (0..nodes.len()).collect();
    while let Some(at) = pending.pop() {
        for edge in 0..nodes[at].earlier.len() {
            let (from, conduct) = nodes[at].earlier[edge];
            let courses = nodes[from].courses | following(conduct, nodes[at].courses);
            let ahead = nodes[from].ahead | conduct | nodes[at].ahead;
            if (courses, ahead) != (nodes[from].courses, nodes[from].ahead) {
                (nodes[from].courses, nodes[from].ahead) = (courses, ahead);
                pending.push(from);
            }
        }
    }
}

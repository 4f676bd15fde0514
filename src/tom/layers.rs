//! A program's atoms in the order in which they decide each other.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::program::{Program, Rule};
use super::signed::Signed;

/// Atoms that depend on each other, and otherwise only on earlier layers.
pub struct Layer {
    pub atoms: SmallVec<[usize; 2]>,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Any one atom whose conditions are met is derived, and no other: a state with links, an
    /// observation and its negation, or the options of a choice.
    Choice,
    /// A cycle with no `not` in it.
    Loop,
    /// Any other cycle. Unlike the rest, it can be left with no stable set.
    Knot,
}

pub struct Layers {
    pub in_order: Vec<Layer>,
    /// `None` for an atom that no rule could derive.
    layer_of: Vec<Option<u32>>,
    /// For each atom, the rules that could ever fire.
    rules_of: Vec<SmallVec<[u32; 4]>>,
    /// Whether some observations may leave no stable set.
    pub is_fragile: bool,
    /// Atoms, rules and tests: the work of one pass.
    pub size: u64,
}

impl Layers {
    pub fn of(program: &Program) -> Self {
        let possible = program.closure(|_| true);
        let mut rules_of = vec![SmallVec::new(); program.atoms()];
        let mut size = possible.count_ones(..);
        for (at, rule) in (0..).zip(&program.rules) {
            if rule.body.iter().all(|test| !test.is_positive() || possible[test.index()]) {
                rules_of[rule.head].push(at);
                size += 1 + rule.body.len();
            }
        }
        let mut layers = Layers {
            in_order: Vec::new(),
            layer_of: vec![None; program.atoms()],
            is_fragile: possible[program.clash()],
            rules_of,
            size: size as u64,
        };
        for atoms in layers.cycles(program, |_| true) {
            let number = Some(layers.in_order.len() as u32);
            atoms.iter().for_each(|&atom| layers.layer_of[atom] = number);
            let shape = layers.shape(program, &atoms);
            layers.is_fragile |= shape == Shape::Knot;
            layers.in_order.push(Layer { atoms, shape });
        }
        layers
    }

    pub fn rules<'a>(
        &'a self,
        program: &'a Program,
        atom: usize,
    ) -> impl Iterator<Item = &'a Rule> + Clone {
        self.rules_of[atom].iter().map(|&rule| &program.rules[rule as usize])
    }

    pub fn layer(&self, atom: usize) -> Option<&Layer> {
        Some(&self.in_order[self.layer_of[atom]? as usize])
    }

    pub fn together(&self, one: usize, other: usize) -> bool {
        self.layer_of[one] == self.layer_of[other]
    }

    /// The strongly connected atoms, by the tests that `count`, with what is depended on first.
    fn cycles(&self, program: &Program, count: fn(Signed) -> bool) -> Vec<SmallVec<[usize; 2]>> {
        let mut depends = DiGraph::<usize, ()>::new();
        let node =
            |(atom, rules): (_, &SmallVec<_>)| (!rules.is_empty()).then(|| depends.add_node(atom));
        let nodes: Vec<_> = self.rules_of.iter().enumerate().map(node).collect();
        for head in depends.node_indices() {
            let tests = self.rules(program, depends[head]).flat_map(|rule| &rule.body);
            for tested in tests.filter(|test| count(**test)).filter_map(|test| nodes[test.index()])
            {
                depends.add_edge(head, tested, ());
            }
        }
        // Tarjan's algorithm would recurse as deep as the longest chain of links.
        let atoms = |mut nodes: Vec<NodeIndex>| {
            nodes.sort_unstable();
            nodes.into_iter().map(|node| depends[node]).collect()
        };
        kosaraju_scc(&depends).into_iter().map(atoms).collect()
    }

    fn shape(&self, program: &Program, atoms: &[usize]) -> Shape {
        let inner = |rule: &Rule| {
            let inner = rule.body.iter().filter(|test| self.together(test.index(), rule.head));
            let mut inner: SmallVec<[_; 4]> = inner.copied().collect();
            inner.sort_unstable();
            inner
        };
        let excludes_the_others = |rule: &Rule| {
            let others = atoms.iter().filter(|&&atom| atom != rule.head);
            inner(rule).into_iter().eq(others.map(|&atom| Signed::new(atom, false)))
        };
        let mut rules = atoms.iter().flat_map(|&atom| self.rules(program, atom));
        if rules.clone().all(excludes_the_others) {
            Shape::Choice
        } else if rules.all(|rule| inner(rule).iter().all(|test| test.is_positive())) {
            Shape::Loop
        } else {
            Shape::Knot
        }
    }

    /// Atoms that could seem to derive each other from nothing, if there are any.
    pub fn mutual_support(&self, program: &Program) -> Option<SmallVec<[usize; 2]>> {
        if self.in_order.iter().all(|layer| layer.shape == Shape::Choice) {
            return None;
        }
        let needs_itself = |atom| {
            self.rules(program, atom).any(|rule| rule.body.contains(&Signed::new(atom, true)))
        };
        let cycles = self.cycles(program, Signed::is_positive);
        cycles.into_iter().find(|atoms| atoms.len() > 1 || needs_itself(atoms[0]))
    }
}

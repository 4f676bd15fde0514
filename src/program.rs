//! A compiled library: names are indices, variables are slots, and labels are step numbers.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::source::{Sources, Span};
use crate::store::{Beliefs, Level, RelationId, Shape, Symbols, Val};
pub use crate::syntax::tree::{Comparison, Ending, Join, Operator, Pick, Repeat, Total};

pub type Slot = u32;
pub type PlanId = u32;
pub type RuleId = u32;
pub type CalleeId = u32;
/// Twice a relation's id for its additions and goals, and one more for its removals.
pub type TriggerId = u32;
/// An index into [`Program::steps`], or one of the two ends.
pub type Pc = u32;

pub const DONE: Pc = u32::MAX;
pub const FAIL: Pc = u32::MAX - 1;

/// Holds each fact that no plan mentions, whole, as one term.
pub const UNMENTIONED: RelationId = 0;

/// What a condition depends on, as bits. Relations may share a bit, which costs only a needless check.
pub type Watch = u32;

pub mod watch {
    use super::Watch;

    /// Changes at every tick: the host's answers, the time and the dice.
    pub const TICK: Watch = 1;
    /// Changes when a deadline has passed.
    pub const DEADLINE: Watch = 2;
    /// Changes when a resource is set free.
    pub const RESOURCE: Watch = 4;
    const FIRST_RELATION: u32 = 3;

    pub fn nth_relation(n: u32) -> Watch {
        1 << (FIRST_RELATION + n % (Watch::BITS - FIRST_RELATION))
    }
}

#[derive(Debug, Default)]
pub struct Program {
    /// Tells this library's handles from another's.
    pub identity: u64,
    pub sources: Arc<Sources>,
    /// The parts of `sources` that hold plans.
    pub texts: Vec<Span>,
    pub symbols: Symbols,
    pub relations: Vec<Relation>,
    pub relations_by_name: HashMap<SmolStr, Vec<RelationId>>,
    pub declared: HashSet<RelationId>,
    pub constants: HashMap<SmolStr, crate::Value>,
    pub triggers: Vec<Trigger>,
    /// Those of one trigger stand together, in the order in which they are tried.
    pub plans: Vec<Plan>,
    pub steps: Vec<Step>,
    /// Where each step was written. Kept apart, since only traces and faults read it.
    pub sites: Vec<Site>,
    pub rules: Vec<Rule>,
    pub first_facts: Vec<(RelationId, crate::store::Row)>,
    pub callees: Vec<Callee>,
    /// Then the host may give only facts that the library knows.
    pub declares_percepts: bool,
    pub uses_sender: bool,
    pub uses_own_name: bool,
    pub sends_messages: bool,
    pub uses_clock: bool,
}

/// A name and a number of arguments, of which `in_name` stand in the name's parentheses.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: SmolStr,
    pub in_name: usize,
    pub arity: usize,
}

/// With a variable for each argument, as a declaration would have it.
impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let variables = ('A'..='Z').cycle().map(|letter| crate::Value::from(format!("${letter}")));
        crate::Fact::with_term_name(
            self.name.clone(),
            self.in_name,
            variables.take(self.arity).collect(),
        )
        .fmt(f)
    }
}

#[derive(Debug)]
pub struct Relation {
    pub shape: Shape,
    /// Zero if no context, `WHILE` or `WAIT` depends on it.
    pub watch: Watch,
    pub is_goal: bool,
    /// Whether a plan starts when one is added, and when one is removed.
    pub starts_plans: [bool; 2],
    /// For a single-valued fact, how many leading arguments identify it.
    pub keys: Option<usize>,
    pub source: Source,
    /// The sets of columns by which it is looked up.
    pub searched: Vec<u32>,
    pub signature: Signature,
}

/// Who says whether a fact holds.
#[derive(Debug, PartialEq)]
pub enum Source {
    Beliefs,
    /// One compiled rule for each set of given arguments.
    Rules(Vec<RuleId>),
    /// Has a callee once a condition uses it.
    Host(Option<CalleeId>),
}

/// An action, predicate or function of the host.
#[derive(Debug, Clone)]
pub struct Callee {
    pub signature: Arc<Signature>,
    /// Its place in the host's list of names.
    pub index: usize,
    /// One bit for each resource that it needs.
    pub needs: u64,
}

/// The plans for one goal or event.
#[derive(Debug, Default)]
pub struct Trigger {
    pub plans: Range<PlanId>,
    /// Enough for any of its plans. The goal's arguments come first, and survive a retry.
    pub slots: u32,
    /// Enough to note any one of its instances as tried.
    pub slots_for_a_try: u32,
    /// All that the choice of a plan depends on.
    pub watch: Watch,
    pub has_utilities: bool,
    pub interrupters: Box<[PlanId]>,
    pub index: Option<Box<PlanIndex>>,
    /// While this holds, a standing goal rests.
    pub keeps: Option<Box<[Test]>>,
}

/// Finds, among plans that differ by a constant, the few that can apply.
#[derive(Debug)]
pub struct PlanIndex {
    /// What those plans have in common. Each solution leaves in `slot` a value for that constant.
    pub probe: Box<[Test]>,
    pub slot: Slot,
    pub plans: HashMap<Val, Vec<PlanId>>,
    /// The trigger's other plans, which are always tried.
    pub others: Vec<PlanId>,
}

#[derive(Debug)]
pub struct Plan {
    /// The invocation, the context and the `WHILE`s.
    pub head: Box<[Test]>,
    pub entry: Pc,
    pub priority: i32,
    /// All that can stop it while it runs.
    pub watch: Watch,
    /// The first step of the block for each [`Ending`], or [`DONE`].
    pub handlers: [Pc; 3],
    pub outputs: Box<[Expr]>,
    /// The variables that tell one instance from another.
    pub identity: Box<[Slot]>,
    pub guards: Box<[Test]>,
    pub utility: Option<Expr>,
    pub repeat: Option<Repeat>,
    /// Made from a goal's `UNTIL`, and not written by the author.
    pub settles: bool,
    pub name: SmolStr,
    pub span: Span,
    pub variables: Box<[(SmolStr, Slot)]>,
}

#[derive(Debug, Clone, Copy)]
pub struct Site {
    pub plan: PlanId,
    pub span: Span,
    /// Whether it prepares the step that was written, and is not that step itself.
    pub preparatory: bool,
}

#[derive(Debug)]
pub struct Step {
    pub op: Op,
    pub on_success: Pc,
    pub on_failure: Pc,
    /// Holds the time at which the step fails.
    pub deadline: Option<Slot>,
    pub takes_time: bool,
}

impl Step {
    #[inline(always)]
    pub fn target(&self, succeeded: bool) -> Pc {
        if succeeded { self.on_success } else { self.on_failure }
    }
}

#[derive(Debug)]
#[repr(u8)]
pub enum Op {
    Holds(KnownFact),
    Execute(Execute),
    Achieve(Subgoal),
    Query(Box<[Test]>),
    Wait(Box<[Test]>, Watch),
    Set(Box<[(Slot, Expr)]>),
    Effect(Box<Effect>),
    ForEach(Box<Solutions>, Box<Effect>),
    Parallel(Join, Box<[Subgoal]>),
    Ask(Box<Dispatch>, Outputs),
    Deadline(Slot, Expr),
    Sleep,
    /// `DONE` or `FAIL`, whose targets do all the work.
    Pass,
}

/// A `QUERY` of one stored fact whose arguments are all at hand. Its step "succeeds" if the fact
/// is there: for a negated one, the targets are swapped.
#[derive(Debug)]
pub struct KnownFact {
    pub shape: Shape,
    pub first: Operand,
    pub rest: Box<[Operand]>,
    pub negated: bool,
}

impl KnownFact {
    #[inline(never)]
    pub fn is_stored(&self, beliefs: &Beliefs, level: &Level, slots: &[Val]) -> bool {
        if self.rest.is_empty() {
            return beliefs.contains(level, &self.shape, &[self.first.get(slots)]);
        }
        let mut row = crate::store::Args::new();
        row.push(self.first.get(slots));
        self.rest.iter().for_each(|operand| row.push(operand.get(slots)));
        beliefs.contains(level, &self.shape, &row)
    }
}

#[derive(Debug)]
pub struct Execute {
    pub callee: Callee,
    pub args: Box<[Operand]>,
}

/// Where each result goes. `$_` takes none.
pub type Outputs = Box<[Option<Slot>]>;

#[derive(Debug)]
pub struct Subgoal {
    pub trigger: TriggerId,
    pub args: Box<[Expr]>,
    pub outputs: Outputs,
}

#[derive(Debug)]
pub enum Effect {
    Add(RelationId, Box<[Expr]>),
    Remove(Lookup),
    Send(Dispatch),
}

#[derive(Debug)]
pub struct Dispatch {
    pub to: Expr,
    pub kind: crate::MessageKind,
    pub relation: RelationId,
    /// `None` where the argument is left open.
    pub args: Box<[Option<Expr>]>,
}

/// A slot or a constant. A constant's slot is out of range, so that one comparison both checks
/// the bounds and tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    slot: Slot,
    constant: Val,
}

impl Operand {
    pub const fn slot(slot: Slot) -> Self {
        Operand { slot, constant: Val::NOTHING }
    }

    pub const fn constant(constant: Val) -> Self {
        Operand { slot: Slot::MAX, constant }
    }

    pub fn parts(self) -> (Slot, Val) {
        (self.slot, self.constant)
    }

    pub fn as_constant(self) -> Option<Val> {
        (self.slot == Slot::MAX).then_some(self.constant)
    }

    #[inline(always)]
    pub fn get(&self, slots: &[Val]) -> Val {
        *slots.get(self.slot as usize).unwrap_or(&self.constant)
    }
}

/// One part of a condition. A slice of them is solved left to right, backtracking.
#[derive(Debug, Clone)]
#[repr(u8)]
pub enum Test {
    /// A lookup in which every column is known.
    Stored(Lookup),
    Find(Lookup),
    Compare(Expr, Comparison, Expr, Span),
    Match(Expr, Pattern),
    Not(Box<[Test]>),
    /// Goes on with the next test, and then again after skipping this many.
    Either(usize),
    Skip(usize),
    /// `recursive` if the rule that holds this test is on a cycle with the one it calls.
    Derive {
        rule: RuleId,
        lookup: Lookup,
        recursive: bool,
    },
    Predicate(CalleeId, Box<[Expr]>, Span),
    Pick(Pick, Box<(Expr, Span)>, Box<Solutions>),
}

#[derive(Debug, Clone)]
pub struct Lookup {
    pub shape: Shape,
    /// The columns whose values are known beforehand.
    pub columns: u32,
    pub key: Box<[Expr]>,
    /// What the other columns must look like.
    pub rest: Box<[(usize, Pattern)]>,
}

#[derive(Debug, Clone)]
#[repr(u8)]
pub enum Pattern {
    Bind(Slot),
    Any,
    Is(Expr),
    Term(Box<[Pattern]>),
}

/// A condition whose solutions are all wanted.
#[derive(Debug, Clone)]
pub struct Solutions {
    pub tests: Box<[Test]>,
    /// The slots that a solution fills.
    pub binds: Box<[Slot]>,
    /// Whether an `OR` could give one solution twice.
    pub may_repeat: bool,
}

#[derive(Debug, Clone)]
pub enum Expr {
    Operand(Operand),
    Computed(Box<Computed>),
}

impl Expr {
    pub fn as_operand(&self) -> Option<Operand> {
        if let Expr::Operand(operand) = self { Some(*operand) } else { None }
    }

    pub fn as_constant(&self) -> Option<Val> {
        self.as_operand()?.as_constant()
    }
}

#[derive(Debug, Clone)]
pub struct Computed {
    pub kind: Computation,
    pub span: Span,
}

#[derive(Debug, Clone)]
#[repr(u8)]
pub enum Computation {
    Arithmetic(Expr, Box<[(Operator, Expr)]>),
    Term(Box<[Expr]>),
    Builtin(crate::builtin::Builtin, Box<[Expr]>),
    Function(CalleeId, Box<[Expr]>),
    /// The value of a single-valued fact.
    Reading(Shape, Box<[Expr]>),
    Total(Total, Expr, Solutions),
}

/// All clauses for one derived fact, compiled for one set of given arguments.
#[derive(Debug, Clone, Default)]
pub struct Rule {
    pub width: usize,
    pub given: u32,
    /// The fact's arguments come first.
    pub slots: u32,
    pub tests: Box<[Test]>,
}

impl Program {
    #[inline]
    pub fn relation(&self, id: RelationId) -> &Relation {
        &self.relations[id as usize]
    }

    #[inline]
    pub fn trigger(&self, id: TriggerId) -> &Trigger {
        &self.triggers[id as usize]
    }

    #[inline]
    pub fn plan(&self, id: PlanId) -> &Plan {
        &self.plans[id as usize]
    }

    #[inline(always)]
    pub fn is_chosen_by(&self, host: &mut (impl crate::Host + ?Sized), trigger: TriggerId) -> bool {
        let relation = self.relations.get(relation_of(trigger) as usize);
        relation.is_some_and(|relation| host.chooses(&relation.signature.name))
    }

    pub fn relations_named(&self, name: &str) -> impl Iterator<Item = &Relation> {
        self.relations_by_name.get(name).into_iter().flatten().map(|&id| self.relation(id))
    }
}

#[inline]
pub fn trigger_id(relation: RelationId, removed: bool) -> TriggerId {
    2 * relation + TriggerId::from(removed)
}

#[inline]
pub fn relation_of(trigger: TriggerId) -> RelationId {
    trigger / 2
}

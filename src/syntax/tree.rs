//! The syntax tree. It keeps what was written, with spans and comments, and resolves nothing.

use smol_str::SmolStr;

use crate::source::Span;

#[derive(Debug, Default)]
pub struct File {
    pub items: Vec<Item>,
    #[cfg_attr(not(test), expect(dead_code, reason = "for tools that print the tree back"))]
    pub comments: Vec<Span>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "items are moved once, and both kinds are large")]
pub enum Item {
    Plan(Plan),
    Declaration(Declaration),
}

/// A word, a label, a plan's name, or a variable with its `$`.
#[derive(Debug, Clone)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Declaration {
    pub span: Span,
    pub kind: Declared,
}

#[derive(Debug, Clone)]
pub enum Declared {
    Include(Name),
    Constant(Name, Expr),
    Initially(Literal),
    Action { shape: Literal, needs: Vec<Name> },
    Percept(Literal),
    Fact(Literal),
    Predicate(Literal),
    Function(Literal),
    Rule { head: Literal, body: Condition },
    Goal { head: Literal, keeps: Option<Condition>, until: Option<Condition> },
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub name: Name,
    /// Absent when it could not be read.
    pub invocation: Option<Literal>,
    pub clauses: Vec<Clause>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub span: Span,
    pub kind: ClauseKind,
}

#[derive(Debug, Clone)]
pub enum ClauseKind {
    Context(Condition),
    While(Condition),
    Priority(i32),
    Utility(Expr),
    Interrupts,
    On(Ending, Name),
    Repeat(Repeat),
    /// An unreadable line. Its variables count as bound, so that one slip gives one error.
    Broken(Vec<Name>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ending {
    Success,
    Failure,
    Drop,
}

/// What an event or request does when the plan it would start is already running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    Ignore,
    Queue,
    Restart,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub span: Span,
    pub label: Option<Name>,
    pub within: Option<Expr>,
    pub verb: Verb,
    /// On success and on failure, when the step has brackets.
    pub targets: Option<[Option<Name>; 2]>,
}

#[derive(Debug, Clone)]
pub enum Verb {
    Query(Condition),
    Wait(Condition),
    Set(Name, Expr),
    Execute(Literal),
    Achieve(Literal),
    Parallel(Join, Vec<Literal>),
    Sleep(Expr),
    Ask(Expr, Literal),
    Effect(Effect),
    ForEach(Condition, Effect),
    Done,
    Fail,
    /// As [`ClauseKind::Broken`].
    Broken(Vec<Name>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    All,
    First,
}

/// A step that changes someone's facts or goals and takes no time.
#[derive(Debug, Clone)]
pub struct Effect {
    pub kind: EffectKind,
    pub fact: Literal,
}

#[derive(Debug, Clone)]
pub enum EffectKind {
    Assert,
    Tell(Expr),
    Request(Expr),
}

/// A fact, goal or action as written, perhaps with variables.
#[derive(Debug, Clone)]
pub struct Literal {
    pub span: Span,
    pub negated: bool,
    pub name: Name,
    /// How many of `args` stand in the name's parentheses.
    pub in_name: usize,
    pub args: Vec<Expr>,
    /// What follows `->`.
    pub outputs: Vec<Expr>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub span: Span,
    pub kind: ConditionKind,
}

#[derive(Debug, Clone)]
pub enum ConditionKind {
    Literal(Literal),
    Compare(Expr, Comparison, Expr),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Pick(Pick, Expr, Box<Condition>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Lowest,
    Highest,
    Random,
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Number(f64),
    Word(SmolStr),
    Text(SmolStr),
    Variable(SmolStr),
    Wildcard,
    /// In a calculation this may call a function; anywhere else it is a term.
    Term(Name, Vec<Expr>),
    /// In parentheses. Among a fact's arguments, this is what opens a calculation.
    Group(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one precedence, kept flat so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Count(Box<Condition>),
    Total(Total, Box<Expr>, Box<Condition>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Total {
    Sum,
    Min,
    Max,
}

pub const GOAL_PREFIX: &str = "SG_";

impl Literal {
    pub fn is_goal(&self) -> bool {
        self.in_name == 0 && self.name.text.starts_with(GOAL_PREFIX)
    }

    pub fn args_and_outputs(&self) -> impl Iterator<Item = &Expr> {
        self.args.iter().chain(&self.outputs)
    }
}

impl Expr {
    pub fn variable(&self) -> Option<&SmolStr> {
        match &self.kind {
            ExprKind::Variable(name) => Some(name),
            _ => None,
        }
    }
}

impl Plan {
    pub fn context(&self) -> impl Iterator<Item = &Condition> {
        self.clauses.iter().filter_map(|clause| match &clause.kind {
            ClauseKind::Context(condition) => Some(condition),
            _ => None,
        })
    }

    pub fn guards(&self) -> impl Iterator<Item = &Condition> {
        self.clauses.iter().filter_map(|clause| match &clause.kind {
            ClauseKind::While(condition) => Some(condition),
            _ => None,
        })
    }
}

impl Verb {
    pub fn takes_time(&self) -> bool {
        use Verb::*;
        matches!(self, Wait(_) | Execute(_) | Achieve(_) | Parallel(..) | Sleep(_) | Ask(..))
    }

    /// The goals that this step pursues in its own agent.
    pub fn subgoals(&self) -> &[Literal] {
        match self {
            Verb::Achieve(goal) => std::slice::from_ref(goal),
            Verb::Parallel(_, goals) => goals,
            _ => &[],
        }
    }
}

impl Step {
    /// Without brackets, such a step ends its plan.
    pub fn is_numbered(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.text.bytes().all(|b| b.is_ascii_digit()))
    }
}

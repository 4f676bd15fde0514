//! Values and facts as a host sees them: owned, and independent of any library.

use std::fmt::{self, Write};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::Error;

/// An argument of a fact or an action. Cloning one is cheap.
///
/// A `&str` converts to a word, and is never parsed: it stays one value whatever it contains.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// `3`, `-0.5`. Agents hold only finite numbers.
    Number(f64),
    /// `door`
    Word(SmolStr),
    /// `"Who goes there?"`
    Text(SmolStr),
    /// `at(door)`
    Term(Arc<Term>),
}

/// A name with arguments in parentheses, such as `at(door)`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The word before the parentheses.
    pub name: SmolStr,
    /// What is inside them.
    pub args: Vec<Value>,
}

impl Value {
    /// A quoted string.
    pub fn text(text: impl Into<SmolStr>) -> Self {
        Value::Text(text.into())
    }

    /// A term such as `at(door)`.
    pub fn term(name: impl Into<SmolStr>, args: impl IntoIterator<Item = Value>) -> Self {
        Value::Term(Arc::new(Term { name: name.into(), args: args.into_iter().collect() }))
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The characters of a word or a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Word(text) | Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<&str> for Value {
    fn from(word: &str) -> Self {
        Value::Word(word.into())
    }
}

impl From<String> for Value {
    fn from(word: String) -> Self {
        Value::Word(word.into())
    }
}

macro_rules! value_from_number {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Value::Number(number.into())
            }
        }
    )*};
}
value_from_number!(f64, f32, i32, u32);

/// Control characters are escaped, so that a value always prints on one line.
fn write_on_one_line(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars().try_for_each(|c| match c {
        '"' => f.write_str("\"\""),
        c if c.is_control() && c != '\t' => write!(f, "{}", c.escape_default()),
        c => f.write_char(c),
    })
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) if number.abs() > (1_u64 << f64::MANTISSA_DIGITS) as f64 => {
                write!(f, "{number:e}")
            }
            Value::Number(number) => write!(f, "{number}"),
            Value::Word(word) => write_on_one_line(f, word),
            Value::Text(text) => {
                f.write_char('"')?;
                write_on_one_line(f, text)?;
                f.write_char('"')
            }
            Value::Term(term) => {
                write_on_one_line(f, &term.name)?;
                f.write_char('(')?;
                for (index, arg) in term.args.iter().enumerate() {
                    write!(f, "{}{arg}", if index == 0 { "" } else { ", " })?;
                }
                f.write_char(')')
            }
        }
    }
}

/// A name and arguments, such as `Near player`. Goals and actions have the same form.
///
/// ```
/// use mentalis::{Fact, Value};
/// let built = Fact::new("Said", ["ann".into(), Value::text("Hello")]);
/// assert_eq!(built, r#"Said ann "Hello""#.parse()?);
/// # Ok::<(), mentalis::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    name: SmolStr,
    args: Arguments,
    #[serde(default, skip_serializing_if = "is_zero")]
    in_name: usize,
}

pub(crate) type Arguments = SmallVec<[Value; 2]>;

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Fact {
    /// A fact from its parts. Nothing is parsed, so this is the way to pass on a player's text.
    pub fn new(name: impl Into<SmolStr>, args: impl IntoIterator<Item = Value>) -> Self {
        Fact::with_term_name(name.into(), 0, args.into_iter().collect())
    }

    #[inline]
    pub(crate) fn with_term_name(name: SmolStr, in_name: usize, args: Arguments) -> Self {
        Fact { name, args, in_name }
    }

    #[inline]
    pub(crate) fn push(&mut self, arg: Value) {
        self.args.push(arg);
    }

    /// The first word: `establish` in `establish(calm) player`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every argument in order, those in the name's parentheses first.
    pub fn args(&self) -> &[Value] {
        &self.args
    }

    /// Whether its name is a word that starts with `SG_`.
    pub fn is_goal(&self) -> bool {
        self.args_in_name() == 0 && self.name.starts_with(crate::syntax::tree::GOAL_PREFIX)
    }

    /// How many of the arguments stand in the name's parentheses.
    pub fn args_in_name(&self) -> usize {
        self.in_name.min(self.args.len())
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (inner, outer) = self.args.split_at(self.args_in_name());
        match inner {
            [] => write_on_one_line(f, &self.name)?,
            _ => write!(f, "{}", Value::term(self.name.clone(), inner.iter().cloned()))?,
        }
        outer.iter().try_for_each(|arg| write!(f, " {arg}"))
    }
}

impl FromStr for Fact {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::syntax::parse_fact(text)
    }
}

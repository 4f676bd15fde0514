//! The words, strings and terms that all agents of a library share.

use std::hash::BuildHasher;
use std::sync::{PoisonError, RwLock};

use hashbrown::HashTable;

use super::val::{Row, Val};
use crate::{Error, Exceeded, Value, limits};

/// What an index stands for. A term is its name, as a word, and then its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content<'a> {
    Word(&'a str),
    Text(&'a str),
    Term(&'a [Val]),
}

#[derive(Debug, Clone)]
pub struct Node {
    /// Kept whole, so that handing a value to the host builds nothing.
    pub value: Value,
    pub parts: Box<[Val]>,
    size: u16,
    depth: u8,
}

impl Node {
    pub fn new<'n>(
        content: Content<'_>,
        node: impl Fn(Val) -> Option<&'n Node>,
    ) -> Result<Node, Exceeded> {
        let leaf = |value| Ok(Node { value, parts: Box::default(), size: 1, depth: 0 });
        let parts = match content {
            Content::Word(text) | Content::Text(text) if text.len() > limits::TEXT_BYTES => {
                return Err(Exceeded::Text);
            }
            Content::Word(word) => return leaf(Value::Word(word.into())),
            Content::Text(text) => return leaf(Value::Text(text.into())),
            Content::Term(parts) => parts,
        };
        let size: usize = parts.iter().map(|&part| node(part).map_or(1, |n| n.size.into())).sum();
        let depth = 1 + parts.iter().filter_map(|&part| Some(node(part)?.depth)).max().unwrap_or(0);
        if size > limits::TERM_PARTS {
            return Err(Exceeded::TermParts);
        }
        // One more, since a fact that no plan mentions is stored as a term around its arguments.
        if usize::from(depth) > limits::NESTING + 1 {
            return Err(Exceeded::Nesting);
        }
        let name = node(parts[0]).and_then(|name| name.value.as_str()).unwrap_or_default();
        let value = Value::term(name, parts[1..].iter().map(|&part| export(part, node(part))));
        Ok(Node { value, parts: parts.into(), size: size as u16, depth })
    }

    pub fn content(&self) -> Content<'_> {
        match &self.value {
            Value::Word(word) => Content::Word(word),
            Value::Text(text) => Content::Text(text),
            _ => Content::Term(&self.parts),
        }
    }
}

#[inline]
pub(super) fn export(val: Val, node: Option<&Node>) -> Value {
    node.map_or_else(|| Value::Number(val.as_number().unwrap_or(0.0)), |node| node.value.clone())
}

/// Somewhere that contents get their index.
pub trait Intern {
    fn intern(&mut self, content: Content<'_>) -> Result<Val, Exceeded>;

    #[inline]
    fn import(&mut self, value: &Value) -> Result<Val, Error> {
        match value {
            Value::Number(number) => Val::finite(*number),
            _ => self.import_within(value, limits::NESTING),
        }
    }

    fn import_within(&mut self, value: &Value, depth: usize) -> Result<Val, Error> {
        let content = match value {
            Value::Number(_) => return self.import(value),
            Value::Word(word) => Content::Word(word),
            Value::Text(text) => Content::Text(text),
            Value::Term(term) => {
                let depth = depth.checked_sub(1).ok_or(Exceeded::Nesting)?;
                let mut parts = Row::from_slice(&[self.intern(Content::Word(&term.name))?]);
                for arg in &term.args {
                    parts.push(self.import_within(arg, depth)?);
                }
                return Ok(self.intern(Content::Term(&parts))?);
            }
        };
        Ok(self.intern(content)?)
    }
}

/// The library's constants, then whatever its host resolves for handles and levels.
///
/// Entries are never changed or freed, so agents read them without a lock. What an agent makes
/// at run time goes to its own [`Heap`](super::Heap) instead.
#[derive(Debug, Default)]
pub struct Symbols {
    nodes: boxcar::Vec<Node>,
    constants: HashTable<u32>,
    added: RwLock<HashTable<u32>>,
    hasher: foldhash::fast::RandomState,
}

impl Symbols {
    #[inline]
    pub fn node(&self, val: Val) -> Option<&Node> {
        self.nodes.get(val.as_shared()? as usize)
    }

    pub fn count(&self) -> u32 {
        self.nodes.count() as u32
    }

    #[inline]
    pub(super) fn hash(&self, content: Content<'_>) -> u64 {
        self.hasher.hash_one(content)
    }

    fn find_in(&self, table: &HashTable<u32>, hash: u64, content: Content<'_>) -> Option<Val> {
        let same = |&index: &u32| self.nodes[index as usize].content() == content;
        table.find(hash, same).map(|&index| Val::shared(index))
    }

    pub(super) fn find(&self, hash: u64, content: Content<'_>) -> Option<Val> {
        self.find_in(&self.constants, hash, content).or_else(|| {
            let added = self.added.read().unwrap_or_else(PoisonError::into_inner);
            self.find_in(&added, hash, content)
        })
    }

    /// Moves what has been interned so far to the table that needs no lock.
    pub fn fix_constants(&mut self) {
        self.constants =
            std::mem::take(self.added.get_mut().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Intern for &Symbols {
    fn intern(&mut self, content: Content<'_>) -> Result<Val, Exceeded> {
        let hash = self.hash(content);
        if let Some(val) = self.find(hash, content) {
            return Ok(val);
        }
        let mut added = self.added.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have been first.
        if let Some(val) = self.find_in(&added, hash, content) {
            return Ok(val);
        }
        let index = self.nodes.push(Node::new(content, |part| self.node(part))?) as u32;
        added.insert_unique(hash, index, |&index| self.hash(self.nodes[index as usize].content()));
        Ok(Val::shared(index))
    }
}

//! The words, strings and terms that one agent meets at run time, and their collection.

use fixedbitset::FixedBitSet;
use hashbrown::HashTable;

use super::symbols::{Content, Intern, Node, Symbols, export};
use super::val::Val;
use crate::{Error, Exceeded, Value, limits};

/// Contents are looked up here first, and put here only if the library lacks them. So one content
/// has one index in this agent, even when the host later resolves it in the library too.
#[derive(Debug, Clone)]
pub struct Heap {
    nodes: Vec<Option<Node>>,
    free: Vec<u32>,
    by_content: HashTable<(u64, u32)>,
    /// Shared symbols older than this heap cannot have a twin in it.
    first_possible_twin: u32,
    bytes: usize,
    collect_at: usize,
}

const FIRST_COLLECTION: usize = 4096;

fn bytes_of(node: &Node) -> usize {
    let text = node.value.as_str().map_or(0, str::len);
    size_of::<Node>() + text + node.parts.len() * (size_of::<Val>() + size_of::<Value>())
}

/// Gathers the values that are still in use.
pub struct Marks {
    live: FixedBitSet,
    to_visit: Vec<u32>,
    roots: usize,
}

impl Marks {
    pub fn keep(&mut self, vals: &[Val]) {
        self.roots += vals.len();
        for index in vals.iter().filter_map(|val| val.as_local()) {
            if !self.live.put(index as usize) {
                self.to_visit.push(index);
            }
        }
    }
}

impl Heap {
    #[inline]
    pub fn wants_collection(&self) -> bool {
        self.bytes >= self.collect_at
    }

    /// Frees all that `roots` does not keep. No other value may be held across this call.
    pub fn collect(&mut self, roots: impl FnOnce(&mut Marks)) {
        let live = FixedBitSet::with_capacity(self.nodes.len());
        let mut marks = Marks { live, to_visit: Vec::new(), roots: 0 };
        roots(&mut marks);
        while let Some(index) = marks.to_visit.pop() {
            if let Some(node) = &self.nodes[index as usize] {
                marks.keep(&node.parts);
            }
        }
        self.by_content.retain(|&mut (_, index)| marks.live.contains(index as usize));
        for index in marks.live.zeroes() {
            if let Some(node) = self.nodes[index].take() {
                self.bytes -= bytes_of(&node);
                self.free.push(index as u32);
            }
        }
        // The wait grows with the work just done, so collecting costs a constant for each value made.
        let wait =
            FIRST_COLLECTION + self.bytes + (marks.roots + self.nodes.len()) * size_of::<Val>();
        // Close to the limit it collects every time, so that garbage never causes a refusal.
        self.collect_at = (self.bytes + wait).min(limits::HEAP_BYTES / 8 * 7);
    }
}

/// Reads an agent's values.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub symbols: &'a Symbols,
    pub heap: &'a Option<Box<Heap>>,
}

impl<'a> Values<'a> {
    #[inline]
    pub fn node(self, val: Val) -> Option<&'a Node> {
        match val.as_local() {
            Some(index) => self.heap.as_ref()?.nodes.get(index as usize)?.as_ref(),
            None => self.symbols.node(val),
        }
    }

    #[inline]
    pub fn export(self, val: Val) -> Value {
        export(val, self.node(val))
    }

    fn find(self, hash: u64, content: Content<'_>) -> Option<Val> {
        let same = |&(_, index): &(u64, u32)| {
            self.node(Val::local(index)).is_some_and(|node| node.content() == content)
        };
        let local = self.heap.as_ref().and_then(|heap| heap.by_content.find(hash, same));
        local.map(|&(_, index)| Val::local(index)).or_else(|| self.symbols.find(hash, content))
    }

    /// The library's index for a value of this agent, if it has one.
    #[inline]
    pub fn shared_form(self, val: Val) -> Option<Val> {
        if val.as_shared().is_some() { Some(val) } else { self.shared_twin(val) }
    }

    #[cold]
    #[inline(never)]
    fn shared_twin(self, val: Val) -> Option<Val> {
        let found = Values { heap: &None, ..self }.import(&self.node(val)?.value).ok()?;
        found.as_shared().map(|_| found)
    }
}

/// Looks up and never adds: what the agent has not met becomes [`Val::NOTHING`].
impl Intern for Values<'_> {
    fn intern(&mut self, content: Content<'_>) -> Result<Val, Exceeded> {
        Ok(self.find(self.symbols.hash(content), content).unwrap_or(Val::NOTHING))
    }
}

/// Makes an agent's values.
pub struct ValuesMut<'a> {
    pub symbols: &'a Symbols,
    pub heap: &'a mut Option<Box<Heap>>,
}

impl Intern for ValuesMut<'_> {
    fn intern(&mut self, content: Content<'_>) -> Result<Val, Exceeded> {
        let values = Values { symbols: self.symbols, heap: self.heap };
        let hash = self.symbols.hash(content);
        // Counted before the search, since another thread may add a twin right after it.
        let first_possible_twin = self.symbols.count();
        if let Some(val) = values.find(hash, content) {
            return Ok(val);
        }
        let node = Node::new(content, |part| values.node(part))?;
        let heap = self.heap.get_or_insert_with(|| {
            Box::new(Heap {
                nodes: Vec::new(),
                free: Vec::new(),
                by_content: HashTable::new(),
                first_possible_twin,
                bytes: 0,
                collect_at: FIRST_COLLECTION,
            })
        });
        if heap.bytes + bytes_of(&node) > limits::HEAP_BYTES {
            return Err(Exceeded::Heap);
        }
        heap.bytes += bytes_of(&node);
        let index = heap.free.pop().unwrap_or_else(|| {
            heap.nodes.push(None);
            heap.nodes.len() as u32 - 1
        });
        heap.nodes[index as usize] = Some(node);
        heap.by_content.insert_unique(hash, (hash, index), |&(hash, _)| hash);
        Ok(Val::local(index))
    }
}

impl Heap {
    /// Whether a shared value might go by another index in this agent.
    #[inline]
    pub fn may_have_twin(&self, val: Val) -> bool {
        val.as_shared().is_some_and(|index| index >= self.first_possible_twin)
    }
}

impl Symbols {
    /// The index under which `into` knows a shared value.
    pub fn translate(&self, val: Val, into: &mut impl Intern) -> Result<Val, Error> {
        self.node(val).map_or(Ok(val), |node| into.import_within(&node.value, limits::NESTING + 1))
    }
}

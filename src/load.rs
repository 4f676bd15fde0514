//! Gathers source texts, follows their includes, and compiles them together.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use crate::compile::{HostNames, compile};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::source::{Sources, Span};
use crate::syntax::parse_file;
use crate::syntax::tree::{Declaration, Declared, Item, Name, Plan};
use crate::{Agent, Library, Limits, limits};

type Reader<'a> = Box<dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a>;

struct Root {
    path: PathBuf,
    /// `None` if it is to be read.
    text: Option<String>,
    /// The part of the text that holds the plans, if not all of it does.
    part: Option<std::ops::Range<usize>>,
}

/// Builds a [`Library`] from several files. Plans are tried in the order in which they were added.
///
/// ```
/// let library = mentalis::Library::builder()
///     .source("main.plan", "INCLUDE \"common.plan\"")
///     .source("common.plan", "@Greet\nSees $Who\n=>\nEXECUTE Wave $Who")
///     .host_names(["Wave"])
///     .build()?;
/// # Ok::<(), mentalis::Diagnostics>(())
/// ```
#[must_use]
pub struct LibraryBuilder<'a> {
    roots: Vec<Root>,
    reader: Option<Reader<'a>>,
    host: HostNames,
    limits: Limits,
}

impl Default for LibraryBuilder<'_> {
    fn default() -> Self {
        let host = HostNames::Only(Vec::new());
        LibraryBuilder { roots: Vec::new(), reader: None, host, limits: Limits::default() }
    }
}

impl<'a> LibraryBuilder<'a> {
    /// Adds text under a file name, by which other sources can include it.
    ///
    /// This alone never touches the disk, so a mod's plans cannot include the player's files.
    pub fn source(mut self, name: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.roots.push(Root {
            path: normalise(name.as_ref()),
            text: Some(text.into()),
            part: None,
        });
        self
    }

    /// Adds the plans that stand in one part of a larger text.
    #[cfg(feature = "scenario")]
    pub(crate) fn embedded(
        mut self,
        path: &Path,
        text: String,
        part: std::ops::Range<usize>,
    ) -> Self {
        self.roots.push(Root { path: normalise(path), text: Some(text), part: Some(part) });
        self
    }

    /// Adds a file. It and its includes are read from the disk, unless a reader is set.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.roots.push(Root { path: normalise(path.as_ref()), text: None, part: None });
        self.reader.get_or_insert_with(|| Box::new(read_file));
        self
    }

    /// Reads files and includes through the game's own asset system.
    pub fn reader(self, read: impl FnMut(&Path) -> io::Result<Vec<u8>> + 'a) -> Self {
        LibraryBuilder { reader: Some(Box::new(read)), ..self }
    }

    /// Lists the actions, predicates and functions that the host has. A plan that uses another
    /// is an error. `"Walk"` takes any number of arguments, and `"Walk/1"` exactly one.
    ///
    /// [`Call::index`](crate::Call::index) is a name's place in this list.
    pub fn host_names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
        LibraryBuilder { host: HostNames::Only(names), ..self }
    }

    /// Accepts every action, predicate and function, for tools that stand in for any game.
    pub fn any_host_names(self) -> Self {
        LibraryBuilder { host: HostNames::Any, ..self }
    }

    /// Sets what each agent of the library may use.
    pub fn limits(self, limits: Limits) -> Self {
        LibraryBuilder { limits: limits.usable(), ..self }
    }

    /// Parses, checks and compiles everything. Warnings are in [`Library::warnings`].
    ///
    /// # Errors
    /// Every error and warning of every file, if there is at least one error.
    pub fn build(self) -> Result<Library, Diagnostics> {
        let mut loader = Loader { roots: &self.roots, reader: self.reader, ..Loader::default() };
        self.roots.iter().for_each(|root| loader.load(&root.path, Some(root), None));
        let Loader { sources, texts, plans, mut declarations, mut problems, .. } = loader;
        declarations
            .retain(|declaration| crate::check::is_small_enough(declaration, &mut problems));
        let mut program = compile(plans, &declarations, &self.host, &mut problems);
        (program.sources, program.texts) = (Arc::new(sources), texts);
        program.identity = RandomState::new().hash_one(());
        let sources = program.sources.clone();
        let diagnostics = Diagnostics::new(sources.clone(), problems);
        if diagnostics.count(Severity::Error) > 0 {
            return Err(diagnostics);
        }
        let library = Library::new(program.into(), Default::default(), self.limits, diagnostics);
        let first_facts = declarations
            .iter()
            .rfind(|declaration| matches!(declaration.kind, Declared::Initially(_)));
        if let (Some(last), Err(limit)) = (first_facts, Agent::try_first_facts(&library)) {
            return Err(Diagnostics::new(
                sources,
                vec![Problem::error(last.span, limit.to_string())],
            ));
        }
        library
            .warnings()
            .iter()
            .for_each(|warning| log::warn!("{}: {}", warning.location, warning.message));
        Ok(library)
    }
}

#[derive(Default)]
struct Loader<'r, 'a> {
    roots: &'r [Root],
    reader: Option<Reader<'a>>,
    /// The chain of includes that leads to the file being read.
    open: Vec<PathBuf>,
    loaded: HashSet<PathBuf>,
    sources: Sources,
    texts: Vec<Span>,
    plans: Vec<Plan>,
    declarations: Vec<Declaration>,
    problems: Vec<Problem>,
}

impl Loader<'_, '_> {
    /// An included file's plans take the place of its `INCLUDE`, the first time only.
    fn load(&mut self, path: &Path, root: Option<&Root>, included_at: Option<Span>) {
        if !self.loaded.insert(path.to_owned()) && !self.is_second_text(path, root) {
            return;
        }
        let root = root.or_else(|| self.roots.iter().find(|root| root.path == path));
        let bytes = match (root.and_then(|root| root.text.clone()), &mut self.reader) {
            (Some(text), _) => Ok(text.into_bytes()),
            (None, Some(read)) => read(path),
            (None, None) => Err(io::Error::other("the host gave no source of this name")),
        };
        let whole = match decode(&mut self.sources, path, bytes, included_at) {
            Ok(whole) => whole,
            Err(problem) => return self.problems.push(*problem),
        };
        let span = root
            .and_then(|root| root.part.clone())
            .map_or(whole, |part| Span::new(whole.file, part));
        self.texts.push(span);
        self.open.push(path.to_owned());
        for item in parse_file(self.sources.text(span), span, &mut self.problems).items {
            match item {
                Item::Plan(plan) => self.plans.push(plan),
                Item::Declaration(Declaration { kind: Declared::Include(name), .. }) => {
                    self.include(path, &name)
                }
                Item::Declaration(declaration) => self.declarations.push(declaration),
            }
        }
        self.open.pop();
    }

    /// Two sources that merely share a name are both wanted.
    fn is_second_text(&self, path: &Path, root: Option<&Root>) -> bool {
        let first = self.roots.iter().find(|first| first.path == path);
        first
            .zip(root)
            .is_some_and(|(first, root)| (&first.text, &first.part) != (&root.text, &root.part))
    }

    fn include(&mut self, from: &Path, name: &Name) {
        let relative = name.text.replace('\\', "/");
        let path = normalise(&from.parent().unwrap_or(Path::new("")).join(relative));
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            let cycle =
                self.open[first..].iter().chain([&path]).map(|path| path.display().to_string());
            let message = format!(
                "these files include each other: {}",
                cycle.collect::<Vec<_>>().join(" → ")
            );
            let help = "move what they share to a file of its own, and include that from each";
            self.problems.push(Problem::error(name.span, message).help(help));
        } else if self.open.len() > limits::INCLUDE_DEPTH {
            let message = format!("includes may be nested at most {} deep", limits::INCLUDE_DEPTH);
            self.problems.push(Problem::error(name.span, message));
        } else {
            self.load(&path, None, Some(name.span));
        }
    }
}

/// Adds a file to `sources`, or says why not: at `named_at` if the fault is not inside the file.
pub(crate) fn decode(
    sources: &mut Sources,
    path: &Path,
    bytes: io::Result<Vec<u8>>,
    named_at: Option<Span>,
) -> Result<Span, Box<Problem>> {
    let name = path.display().to_string();
    let too_large =
        || io::Error::other(format!("it is larger than {} MiB", limits::FILE_BYTES >> 20));
    let bytes =
        bytes.and_then(
            |bytes| if bytes.len() > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) },
        );
    let problem = match bytes.map(String::from_utf8) {
        Ok(Ok(text)) => return Ok(sources.add(&name, text)),
        Ok(Err(error)) => {
            let at = error.utf8_error().valid_up_to();
            let file =
                sources.add(&name, String::from_utf8_lossy(error.as_bytes()).into_owned()).file;
            Problem::error(
                Span::new(file, at..at + '\u{fffd}'.len_utf8()),
                "this file is not UTF-8",
            )
            .help("save it again with the encoding UTF-8")
        }
        Err(error) => {
            let span = named_at.unwrap_or_else(|| sources.add(&name, String::new()));
            Problem::error(span, format!("cannot read `{name}`: {error}"))
        }
    };
    Err(Box::new(problem))
}

/// Reads one byte past the limit, so that an endless file is refused and not read for ever.
#[expect(clippy::disallowed_methods, reason = "the library's one way to the disk")]
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Resolves `.` and `..` without asking the disk, so that one file has one name.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { path.to_owned() } else { parts.iter().collect() }
}

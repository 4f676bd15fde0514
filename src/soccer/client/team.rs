//! The plans that a team plays by.

use std::io;
use std::path::{Path, PathBuf};

use super::doubts::{impossible_word, lacks_a_goal};
use super::effector::HOST_NAMES;
use super::percepts::Percepts;
use crate::diagnostic::Problem;
use crate::load::{decode, read_file};
use crate::source::{Sources, Span};
use crate::syntax::parse_file;
use crate::syntax::tree::{Declaration, Declared, Item};
use crate::{Diagnostics, FactHandle, Library, LibraryBuilder, Limits};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../plans/soccer/", $name)))),*]
    };
}

const FILES: [(&str, &str); 11] = files!(
    "soccer.plan",
    "team.plan",
    "formations.plan",
    "field.plan",
    "ball.plan",
    "keeper.plan",
    "defender.plan",
    "midfielder.plan",
    "attacker.plan",
    "set-plays.plan",
    "penalties.plan"
);
/// Declares the percepts, actions and evaluators. Every team has it.
const VOCABULARY: &str = "soccer.plan";
const MAIN: &str = "team.plan";

/// A compiled plan library for [`Player`](super::Player)s. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Team {
    pub(super) library: Library,
    pub(super) percepts: Percepts,
    pub(super) quiet: FactHandle,
    warnings: Diagnostics,
}

impl Team {
    /// The team of `plans/soccer`.
    pub fn built_in() -> Team {
        Team::parse("built-in.plan", "INCLUDE \"team.plan\"")
            .expect("tests load the built-in plans")
    }

    /// A [reader](LibraryBuilder::reader) of the disk, for tools that load any plans. Once a file
    /// has included `soccer.plan`, the built-in files stand in for those that are not there.
    pub fn reader() -> impl FnMut(&Path) -> io::Result<Vec<u8>> {
        let mut is_soccer = false;
        move |path| {
            is_soccer |= path.ends_with(VOCABULARY);
            match (read_file(path), built_in_file(path).filter(|_| is_soccer)) {
                (Err(error), Some(text)) if error.kind() == io::ErrorKind::NotFound => {
                    Ok(text.into())
                }
                (found, _) => found,
            }
        }
    }

    /// Compiles plans, which can include the built-in files and nothing from the disk.
    ///
    /// # Errors
    /// Every error and warning, if there is at least one error.
    pub fn parse(name: &str, text: &str) -> Result<Team, Diagnostics> {
        let missing = || io::Error::other("no built-in file has this name");
        let read = |path: &Path| built_in_file(path).map(Vec::from).ok_or_else(missing);
        let vocabulary = Path::new(name).with_file_name(VOCABULARY);
        Team::build(name, || Library::builder().file(&vocabulary).source(name, text).reader(read))
    }

    /// Compiles one `.plan` file, or all of those in a folder, `team.plan` first.
    ///
    /// An included file that is not on the disk can be a built-in one. If some file has a built-in
    /// name, and none has an `INITIALLY` goal, they are changes to the built-in team.
    ///
    /// # Errors
    /// As for [`parse`](Team::parse), or if there is nothing to read.
    pub fn load(path: impl AsRef<Path>) -> Result<Team, Diagnostics> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let roots =
            roots(path).map_err(|error| refusal(&name, format!("cannot read it: {error}")))?;
        Team::build(&name, || {
            let builder = Library::builder().file(roots[0].with_file_name(VOCABULARY));
            roots.iter().fold(builder, LibraryBuilder::file).reader(Team::reader())
        })
    }

    /// What the checker found that did not stop the load.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    fn build<'a>(
        name: &str,
        builder: impl Fn() -> LibraryBuilder<'a>,
    ) -> Result<Team, Diagnostics> {
        // Plans that think for longer would miss their cycle.
        let limits = Limits { agent_steps: 10_000, search: 200_000, ..Limits::default() };
        // A misspelt action is best explained by the vocabulary alone, with no word of a host.
        let plainer = |errors| builder().any_host_names().build().err().unwrap_or(errors);
        let library = builder().host_names(HOST_NAMES).limits(limits).build().map_err(plainer)?;
        let resolved = Percepts::new(&library).and_then(|all| Ok((all, library.fact("Quiet")?)));
        let (percepts, quiet) = resolved.map_err(|error| {
            let advice = "remove this team's copy, and the built-in one is used";
            refusal(name, format!("`{VOCABULARY}` does not fit the players: {error}; {advice}"))
        })?;
        let mut warnings = library.warnings().clone();
        warnings.merge(&library.check_mentions(impossible_word));
        if lacks_a_goal(&library.0.program) {
            let help = "add `INITIALLY SG_Play` for the goal that these plans serve, or build on the \
                built-in team with `INCLUDE \"team.plan\"`";
            let message = "the players have no goal, and will stand still";
            warnings.merge(&about(name, |span| Problem::warning(span, message).help(help)));
        }
        Ok(Team { library, percepts, quiet, warnings })
    }
}

fn built_in_file(path: &Path) -> Option<&'static str> {
    FILES.iter().find(|(name, _)| path.ends_with(name)).map(|&(_, text)| text)
}

fn refusal(name: &str, message: String) -> Diagnostics {
    about(name, |span| Problem::error(span, message))
}

fn about(name: &str, problem: impl FnOnce(Span) -> Problem) -> Diagnostics {
    let mut sources = Sources::default();
    let span = sources.add(name, String::new());
    Diagnostics::new(sources.into(), vec![problem(span)])
}

/// The files to load, of which there is at least one.
fn roots(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files =
        if path.metadata()?.is_dir() { plan_files(path)? } else { vec![path.to_owned()] };
    if files.iter().any(|file| built_in_file(file).is_some())
        && !files.iter().any(|file| gives_a_goal(file))
    {
        files.push(files[0].with_file_name(MAIN));
    }
    files.sort_by_key(|file| (!file.ends_with(MAIN), file.clone()));
    Ok(files)
}

/// What is wrong with the file is reported when it is loaded.
fn gives_a_goal(file: &Path) -> bool {
    let mut sources = Sources::default();
    let Ok(whole) = decode(&mut sources, file, read_file(file), None) else { return false };
    parse_file(sources.text(whole), whole, &mut Vec::new()).items.iter().any(|item| {
        matches!(item, Item::Declaration(Declaration { kind: Declared::Initially(fact), .. }) if fact.is_goal())
    })
}

fn plan_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        // Editors and archives leave hidden files beside the real ones.
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        !is_hidden && file.extension().is_some_and(|end| end.eq_ignore_ascii_case("plan"))
    });
    if files.is_empty() {
        return Err(io::Error::other("the folder holds no .plan file"));
    }
    Ok(files)
}

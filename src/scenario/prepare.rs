//! Loads a scenario's plans, and checks the rest of it against them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::attachments::Attachments;
use super::file::{self, Answer, Cast, Change, Text, Written};
use super::theory::Rehearsal;
use super::{Member, Scenario, Timed};
use crate::diagnostic::{Diagnostics, Problem, Severity, closest};
use crate::emotion::Personality;
use crate::load::{decode, normalise};
use crate::source::{Sources, Span};
use crate::tom::Theory;
use crate::{Agent, Error, Fact, Library, Value};

pub type Read<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

pub fn load(path: &Path, read: Read<'_>) -> Result<Scenario, Diagnostics> {
    let (mut sources, mut problems) = (Sources::default(), Vec::new());
    let whole = decode(&mut sources, path, read(path), None)
        .map_err(|problem| problems.push(*problem))
        .ok();
    let mut from_plans = Diagnostics::default();
    let scenario = whole.and_then(|whole| {
        let text = &sources.file(whole).text;
        let written = file::read(text, whole.file, &mut problems)?;
        let (problems, from_plans) = (&mut problems, &mut from_plans);
        Some(
            Preparation { path, text, file: whole.file, read, problems, from_plans }
                .scenario(written),
        )
    });
    let mut diagnostics = Diagnostics::new(Arc::new(sources), problems);
    diagnostics.merge(&from_plans);
    match scenario.filter(|_| diagnostics.count(Severity::Error) == 0) {
        Some(mut scenario) => {
            scenario.introduce();
            Ok(Scenario { warnings: diagnostics, ..scenario })
        }
        None => Err(diagnostics),
    }
}

struct Preparation<'a, 'r> {
    path: &'a Path,
    text: &'a str,
    file: u32,
    read: Read<'r>,
    problems: &'a mut Vec<Problem>,
    from_plans: &'a mut Diagnostics,
}

impl Preparation<'_, '_> {
    fn span(&self, text: &Text) -> Span {
        Span::new(self.file, text.span())
    }

    /// A file that the scenario names, which is relative to it.
    fn beside(&self, file: &Text) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file.get_ref().replace('\\', "/"))
    }

    fn scenario(mut self, written: Written) -> Scenario {
        let (members, rehearsals) = self.members(&written);
        let all_loaded = members.len() == written.agents.len().max(1);
        let used: HashSet<_> =
            members.iter().flat_map(|member| member.library.host_names()).collect();
        let used = all_loaded.then_some(&used);
        let actions = written
            .actions
            .iter()
            .filter_map(|(key, behaviour)| Some((self.call(key, used)?.to_string(), *behaviour)));
        let actions = actions.collect();
        let first =
            Timed { tick: 1, answers: self.answers(&written.answers, used), ..Timed::default() };
        let (mut changes, mut news) = (vec![first], Vec::new());
        for change in &written.changes {
            let Some(tick) = &change.tick else { continue };
            if tick.get_ref().get() > written.ticks {
                let problem =
                    Problem::warning(Span::new(self.file, tick.span()), "this tick never comes");
                self.problems
                    .push(problem.help(format!("the scenario has `ticks = {}`", written.ticks)));
            }
            let member = change
                .agent
                .as_ref()
                .filter(|_| all_loaded)
                .and_then(|name| self.member(name, &members));
            let concerned = member.map_or(&members[..], |member| &members[member..=member]);
            for library in concerned.iter().map(|member| &member.library) {
                self.check_facts(&change.add, |fact| Agent::new(library).believe(fact));
                self.look_for_slips(&change.add, library);
                self.look_for_slips(&change.remove, library);
                self.check_facts(&change.remove, |fact| Agent::new(library).forget(fact));
            }
            let (remove, add, answers) =
                (texts(&change.remove), texts(&change.add), self.answers(&change.answers, used));
            changes.push(Timed { tick: tick.get_ref().get(), member, remove, add, answers });
            if !(change.known.is_empty() && change.unknown.is_empty()) {
                news.push((member, (tick.get_ref().get(), change)));
            }
        }
        changes.splice(0..0, self.theories_answers(rehearsals, news));
        changes.sort_by_key(|change| change.tick);
        let Written { ticks, seed, tick_length, expect, faults, .. } = written;
        Scenario {
            members,
            ticks,
            seed,
            tick_length,
            actions,
            changes,
            expect,
            faults,
            warnings: Diagnostics::default(),
        }
    }

    /// `news` is each change to what the player is known to observe, after the member that it is for.
    fn theories_answers(
        &mut self,
        rehearsals: Vec<Rehearsal>,
        mut news: Vec<(Option<usize>, (u32, &Change))>,
    ) -> Vec<Timed> {
        news.sort_by_key(|&(_, (tick, _))| tick);
        let all_is_well = self.problems.is_empty() && self.from_plans.count(Severity::Error) == 0;
        let unheard = news.iter().filter(|(to, _)| !rehearsals.iter().any(|one| one.is_of(*to)));
        for (_, (_, change)) in unheard.filter(|_| all_is_well) {
            for text in change.known.iter().chain(&change.unknown).take(1) {
                let problem = Problem::error(self.span(text), "there is no theory to tell this to");
                self.problems.push(problem.help("add `theory = \"player.theory\"`"));
            }
        }
        let answers = |rehearsal: Rehearsal| {
            let own = news.iter().filter(|(to, _)| rehearsal.is_of(*to));
            let own: Vec<_> = own.map(|&(_, change)| change).collect();
            rehearsal.answers(&own, self.problems)
        };
        rehearsals.into_iter().flat_map(answers).collect()
    }

    fn attachment<T: Clone>(&mut self, file: &Text, kind: &mut Attachments<T>) -> Option<T> {
        let (path, span) = (normalise(&self.beside(file)), self.span(file));
        kind.load(&path, span, self.read, self.problems, self.from_plans)
    }

    fn members(&mut self, written: &Written) -> (Vec<Member>, Vec<Rehearsal>) {
        let alone = [(None, Cast::default())];
        let mut libraries: HashMap<_, Option<Library>> = HashMap::default();
        let (mut members, mut names) = (Vec::new(), HashSet::default());
        let mut personalities = Attachments::new(Personality::read, Personality::warnings);
        let (mut theories, mut rehearsals) =
            (Attachments::new(Theory::read, Theory::warnings), Vec::new());
        for (name, own) in if written.agents.is_empty() { &alone[..] } else { &written.agents } {
            if let Some(name) = name.as_ref().filter(|name| !names.insert(name.get_ref())) {
                self.problems.push(Problem::error(
                    self.span(name),
                    Error::NameTaken(name.to_string()).to_string(),
                ));
            }
            let key = (texts(&own.plans), own.source.as_ref().map(Text::span));
            let library =
                libraries.entry(key).or_insert_with(|| self.library(written, own)).clone();
            let facts: Vec<_> = written.common.facts.iter().chain(&own.facts).cloned().collect();
            let personality = own.personality.as_ref().or(written.common.personality.as_ref());
            let personality =
                personality.and_then(|file| self.attachment(file, &mut personalities));
            let theory = own.theory.as_ref().or(written.common.theory.as_ref());
            let theory = theory
                .and_then(|file| Some((self.attachment(file, &mut theories)?, self.span(file))));
            match library {
                Some(library) => {
                    self.check_facts(&facts, |fact| Agent::new(&library).believe(fact));
                    self.look_for_slips(&facts, &library);
                    let name = name.as_ref().map(Text::to_string);
                    let mut member =
                        Member { name, library, facts: texts(&facts), psyche: None, role: None };
                    if let Some(personality) = &personality {
                        member.give(personality, written.seed, self.from_plans);
                    }
                    if let Some(role) = own.role.as_ref().or(written.common.role.as_ref()) {
                        self.assign(role, &mut member);
                    }
                    if let Some((theory, span)) = theory {
                        self.from_plans.merge(&theory.check(&member.library));
                        match Rehearsal::new(&theory, members.len(), &member, span) {
                            Ok(rehearsal) => rehearsals.push(rehearsal),
                            Err(error) => {
                                self.problems.push(Problem::error(span, error.to_string()))
                            }
                        }
                    }
                    members.push(member);
                }
                None => self.check_facts(&facts, |fact| fact.parse::<Fact>().map(drop)),
            }
        }
        (members, rehearsals)
    }

    fn assign(&mut self, role: &Text, member: &mut Member) {
        let refusal = match &mut member.psyche {
            Some(psyche) => {
                psyche.assign_role("self", role.get_ref()).err().map(|why| why.to_string())
            }
            None if self.from_plans.count(Severity::Error) > 0 => None,
            None => Some("a role needs a `personality`".into()),
        };
        self.problems
            .extend(refusal.map(|why| Problem::error(Span::new(self.file, role.span()), why)));
        member.role = Some(role.to_string());
    }

    fn library(&mut self, written: &Written, own: &Cast) -> Option<Library> {
        let (casts, mut already_read) = ([&written.common, own], HashMap::default());
        let mut builder = Library::builder().any_host_names().limits(written.limits.clone());
        if casts.iter().all(|cast| cast.plans.is_empty() && cast.source.is_none())
            && written.agents.is_empty()
            && self.problems.is_empty()
        {
            let problem = Problem::error(Span::new(self.file, 0..0), "this scenario has no plans");
            self.problems.push(
                problem.help("add `plans = [\"guard.plan\"]`, or the plans themselves as `source`"),
            );
        }
        for cast in casts {
            for file in &cast.plans {
                let path = self.beside(file);
                match (self.read)(&path) {
                    Ok(bytes) => {
                        already_read.insert(normalise(&path), bytes);
                        builder = builder.file(path);
                    }
                    Err(error) => self.problems.push(Problem::error(
                        self.span(file),
                        format!("cannot read `{}`: {error}", path.display()),
                    )),
                }
            }
            if let Some(source) = &cast.source {
                builder = match self.verbatim(source) {
                    Some(part) => builder.embedded(self.path, self.text.to_owned(), part),
                    None => builder
                        .source(format!("{} (source)", self.path.display()), source.get_ref()),
                };
            }
        }
        let built = builder
            .reader(|path| already_read.remove(path).map_or_else(|| (self.read)(path), Ok))
            .build();
        self.from_plans.merge(built.as_ref().map_or_else(|errors| errors, Library::warnings));
        let library = built.ok()?;
        self.look_for_slips(&written.level, &library);
        Some(library.with_level(written.level.iter().map(Text::get_ref)).unwrap_or_else(|_| {
            self.check_facts(&written.level, |fact| library.with_level([fact]).map(drop));
            library
        }))
    }

    /// Where a string's contents stand in the file, unless escapes make them differ. Messages can
    /// then give the scenario's own line numbers.
    fn verbatim(&self, string: &Text) -> Option<std::ops::Range<usize>> {
        let (span, written) = (string.span(), self.text.get(string.span())?);
        let quotes = if written.len() >= 6
            && (written.starts_with("\"\"\"") || written.starts_with("'''"))
        {
            3
        } else {
            1
        };
        (written.starts_with('\'') || !written.contains('\\'))
            .then(|| span.start + quotes..span.end - quotes)
    }

    fn check_facts(&mut self, facts: &[Text], check: impl Fn(&str) -> Result<(), Error>) {
        for fact in facts {
            if let Err(error) = check(fact.get_ref()) {
                self.problems.push(Problem::error(self.span(fact), error.to_string()));
            }
        }
    }

    fn look_for_slips(&mut self, facts: &[Text], library: &Library) {
        let known: HashSet<_> = library.fact_names().collect();
        for (text, fact) in
            facts.iter().filter_map(|text| Some((text, text.get_ref().parse::<Fact>().ok()?)))
        {
            let constant = |arg: &Value| {
                if let Value::Word(word) = arg {
                    Some((word.clone(), library.constant(word)?))
                } else {
                    None
                }
            };
            if let Some(meant) = (!known.contains(fact.name()))
                .then(|| closest(fact.name(), library.fact_names()))
                .flatten()
            {
                let problem = Problem::warning(
                    self.span(text),
                    format!("no plan mentions `{}`", fact.name()),
                );
                self.problems.push(problem.help(format!("did you mean `{meant}`?")));
            } else if let Some((name, value)) = fact.args().iter().find_map(constant) {
                let problem = Problem::error(
                    self.span(text),
                    format!("`{name}` is a constant only inside plans"),
                );
                self.problems
                    .push(problem.help(format!("write its value, {value}, as the game would")));
            }
        }
    }

    fn member(&mut self, name: &Text, members: &[Member]) -> Option<usize> {
        let found = members.iter().position(|member| member.name.as_ref() == Some(name.get_ref()));
        if found.is_none() {
            let problem = Problem::error(self.span(name), format!("there is no agent `{name}`"));
            let names = members.iter().filter_map(|member| member.name.as_deref());
            self.problems.push(problem.suggest(
                name.get_ref(),
                names,
                "add an `[[agent]]` with this name",
            ));
        }
        found
    }

    /// Reads a key such as `Walk` or `distance(ann, door)`. Parentheses and spaces are the same here.
    fn call(&mut self, key: &Text, used: Option<&HashSet<&str>>) -> Option<Fact> {
        let parsed = key.get_ref().parse::<Fact>();
        let refuse = |error: Error| {
            Problem::error(self.span(key), error.to_string())
                .help("give every argument, or the name alone for all")
        };
        let call = parsed.map_err(refuse).map_err(|problem| self.problems.push(problem)).ok()?;
        if let Some(used) = used.filter(|used| !used.contains(call.name())) {
            let problem =
                Problem::warning(self.span(key), format!("no plan uses `{}`", call.name()));
            self.problems.push(problem.suggest(
                call.name(),
                used.iter().copied(),
                "remove this entry",
            ));
        }
        Some(Fact::new(call.name(), call.args().iter().cloned()))
    }

    fn answers(
        &mut self,
        written: &[(Text, Answer)],
        used: Option<&HashSet<&str>>,
    ) -> Vec<(String, Answer)> {
        written
            .iter()
            .filter_map(|(key, answer)| Some((self.call(key, used)?.to_string(), answer.clone())))
            .collect()
    }
}

fn texts(written: &[Text]) -> Vec<String> {
    written.iter().map(Text::to_string).collect()
}

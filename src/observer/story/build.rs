//! Statements to scenes and roles.

use std::path::{Path, PathBuf};

use petgraph::graph::DiGraph;
use smol_str::SmolStr;

use super::check::{Checker, Open, Vocabulary};
use super::syntax::{Stated, Statement};
use super::{Content, Cue, Role, RoleGoal, Scene};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::syntax::tree::{Literal, Name};
use crate::{Fact, Library};

/// Goals of one role are bits of a `u64`.
const GOALS: usize = 64;
/// Each role of each scene is copied and checked, so these bound the work of a load.
const SCENES: usize = 256;
const ROLES: usize = 64;
const STATEMENTS: usize = 20_000;

type Compile<'a> = &'a mut dyn FnMut(&[PathBuf]) -> Option<Library>;

/// A `SCENE` line, or the start of the file, with the lines that belong to it.
#[derive(Default)]
struct Section<'a> {
    name: Option<&'a Name>,
    roles: Vec<(&'a Name, Vec<&'a Stated>)>,
    lines: Vec<&'a Stated>,
}

struct Builder<'a> {
    content: Content,
    folder: &'a Path,
    compile: Compile<'a>,
    /// By a role's name and files, the place of its library. `None` if that has errors.
    compiled: foldhash::HashMap<(SmolStr, Vec<PathBuf>), Option<usize>>,
    check: Checker<'a>,
}

pub fn story<'a>(
    statements: &[Statement],
    whole: Span,
    folder: &'a Path,
    compile: Compile<'a>,
    problems: &'a mut Vec<Problem>,
) -> Option<Content> {
    // A line that could not be read may have been any of those that seem to be missing.
    let sections = Some(problems.is_empty())
        .filter(|&is_whole| is_whole)
        .and_then(|_| sections(statements, problems))?;
    let (shared, scenes) = sections.split_first()?;
    if scenes.is_empty() {
        let problem = Problem::error(Span { end: whole.start, ..whole }, "this file has no scene");
        problems.push(
            problem.help("write `SCENE name`, and under it `ROLE name` for each of its roles"),
        );
    }
    let (content, compiled) = Default::default();
    let mut builder = Builder { content, folder, compile, compiled, check: Checker(problems) };
    sections.iter().flat_map(|section| &section.lines).for_each(|line| builder.meaning(line));
    let casts: Vec<_> = scenes.iter().map(|scene| builder.cast(scene, shared)).collect();
    for (name, _) in &shared.roles {
        if !scenes.iter().flat_map(|scene| &scene.roles).any(|(own, _)| own.text == name.text) {
            let problem = Problem::warning(name.span, "no scene has this role");
            builder.check.0.push(problem.help(format!("write `ROLE {}` in a scene", name.text)));
        }
    }
    let casts: Vec<_> = casts.into_iter().collect::<Option<_>>()?;
    let [mut facts, actions] = Vocabulary::of(&builder.content.libraries);
    for line in scenes.iter().flat_map(|scene| &scene.lines) {
        if let Stated::When(cues, _) = line {
            cues.iter().for_each(|cue| facts.add(&crate::check::signature(cue)));
        }
    }
    for (section, roles) in scenes.iter().zip(casts) {
        let name = section.name?.text.clone();
        let mut scene = Scene { name, roles, ..Scene::default() };
        section
            .lines
            .iter()
            .for_each(|line| builder.line(line, &mut scene, scenes, [&facts, &actions]));
        builder.content.scenes.push(scene);
    }
    Some(builder.content)
}

fn sections<'a>(
    statements: &'a [Statement],
    problems: &mut Vec<Problem>,
) -> Option<Vec<Section<'a>>> {
    let mut sections = vec![Section::default()];
    for (count, Statement { span, kind }) in statements.iter().enumerate() {
        let twice = |what: &str, name: &Name, earlier: &Name| {
            let problem =
                Problem::error(name.span, format!("there is already a {what} `{}`", name.text));
            (name.text == earlier.text).then(|| problem.note(earlier.span, "it is here"))
        };
        let mut refuse =
            |message: &str, help: &str| problems.push(Problem::error(*span, message).help(help));
        let section = sections.last_mut()?;
        match (kind, section.roles.last_mut()) {
            (Stated::Scene(name), _) => {
                problems
                    .extend(sections.iter().find_map(|other| twice("scene", name, other.name?)));
                sections.push(Section { name: Some(name), ..Section::default() });
            }
            (Stated::Role(name), _) => {
                problems
                    .extend(section.roles.iter().find_map(|(other, _)| twice("role", name, other)));
                section.roles.push((name, Vec::new()));
            }
            (Stated::Plans(_) | Stated::Goals(_) | Stated::Knows(_), role) => match role {
                Some((_, lines)) => lines.push(kind),
                None => refuse("this belongs to a role", "put it under a ROLE line"),
            },
            (Stated::Means(..), _) => section.lines.push(kind),
            _ if section.name.is_some() => section.lines.push(kind),
            _ => refuse("this belongs to a scene", "put it under a SCENE line"),
        }
        if count >= STATEMENTS
            || sections.len() > SCENES + 1
            || sections.last()?.roles.len() > ROLES
        {
            let message = format!(
                "a file may have at most {STATEMENTS} statements, {SCENES} scenes and {ROLES} roles in each"
            );
            problems.push(Problem::error(*span, message));
            return None;
        }
    }
    Some(sections)
}

impl Builder<'_> {
    fn meaning(&mut self, line: &Stated) {
        let Stated::Means(head, parts) = line else { return };
        let goal = self.check.goal(head, Open::Variables);
        let parts = parts.iter().map(|part| self.check.goal(part, Open::VariablesOf(head)));
        // Earlier meanings are put in now, so that none can lead back to itself.
        let parts: Vec<_> =
            parts.flat_map(|part| self.content.literals(&part)).take(GOALS + 1).collect();
        if parts.len() > GOALS {
            let message = format!("a goal may stand for at most {GOALS} others");
            return self.check.0.push(Problem::error(head.span, message));
        }
        self.content.meanings.push((goal, parts));
    }

    /// A role has the lines that stand before all scenes, and then those of its scene.
    fn cast(&mut self, scene: &Section<'_>, shared: &Section<'_>) -> Option<Vec<Role>> {
        if scene.roles.is_empty() {
            let problem = Problem::error(scene.name?.span, "this scene has no role");
            self.check.0.push(problem.help("write `ROLE name` under it"));
        }
        let role = |(name, own): &(&Name, Vec<&Stated>)| {
            let common = shared.roles.iter().filter(|(other, _)| other.text == name.text);
            let lines: Vec<_> = common.flat_map(|(_, lines)| lines).chain(own).copied().collect();
            self.role(name, &lines, shared)
        };
        scene.roles.iter().map(role).collect::<Vec<_>>().into_iter().collect()
    }

    fn role(&mut self, name: &Name, lines: &[&Stated], shared: &Section<'_>) -> Option<Role> {
        let automaton = self.library(name, lines, shared)?;
        let library = self.content.libraries[automaton].clone();
        let (mut information, mut chains, mut known) = (Vec::new(), Vec::new(), None);
        for line in lines {
            match line {
                Stated::Knows(literal) => {
                    let belief = self.check.belief(literal, Open::Nothing);
                    let refusal = library.0.program.find_relation(&belief.fact);
                    let refusal = refusal.and_then(|id| library.0.program.require_stored(id)).err();
                    self.check
                        .0
                        .extend(refusal.map(|why| Problem::error(literal.span, why.to_string())));
                    let [facts, _] = &*known
                        .get_or_insert_with(|| Vocabulary::of(std::slice::from_ref(&library)));
                    self.check.is_no_slip(literal, facts, "fact");
                    information.push(belief);
                }
                Stated::Goals(chain) => {
                    chain
                        .iter()
                        .flatten()
                        .for_each(|goal| self.check.has_plans(goal, &name.text, &library));
                    chains.push(&chain[..]);
                }
                _ => {}
            }
        }
        let goals = self.ordered_goals(&chains)?;
        Some(Role { name: name.text.clone(), library, automaton, goals, information })
    }

    fn library(&mut self, role: &Name, lines: &[&Stated], shared: &Section<'_>) -> Option<usize> {
        let named = lines
            .iter()
            .filter_map(|line| if let Stated::Plans(file) = line { Some(file) } else { None });
        let path =
            |file: &Name| crate::load::normalise(&self.folder.join(file.text.replace('\\', "/")));
        let files: Vec<_> = named.clone().map(path).collect();
        *self.compiled.entry((role.text.clone(), files)).or_insert_with_key(|(_, files)| {
            let library = (self.compile)(files);
            match (&library, named.clone().next()) {
                (None, file) => {
                    let message = format!("the plans of `{}` cannot be loaded", role.text);
                    self.check.0.push(Problem::error(file.unwrap_or(role).span, message));
                }
                (Some(library), None) if library.0.program.plans.is_empty() => {
                    let problem = Problem::warning(role.span, "this role has no plans");
                    let others = shared.roles.iter().map(|(name, _)| name.text.as_str());
                    self.check.0.push(problem.suggest(
                        &role.text,
                        others,
                        "name their file with PLANS",
                    ));
                }
                _ => {}
            }
            self.content.libraries.push(library?);
            Some(self.content.libraries.len() - 1)
        })
    }

    fn ordered_goals(&mut self, chains: &[&[Vec<Literal>]]) -> Option<Vec<RoleGoal>> {
        let mut order = DiGraph::<(Vec<Fact>, Span), ()>::new();
        for chain in chains {
            let mut preferred = None;
            for literals in *chain {
                let all_of: Vec<_> =
                    literals.iter().map(|it| self.check.goal(it, Open::Wildcards)).collect();
                let within =
                    |some: &[Fact], others: &[Fact]| some.iter().all(|it| others.contains(it));
                let is_same = |own: &[Fact]| within(own, &all_of) && within(&all_of, own);
                if order.node_count() > GOALS || all_of.len() > GOALS {
                    break;
                }
                let known = order.node_indices().find(|&node| is_same(&order[node].0));
                let node = known.unwrap_or_else(|| order.add_node((all_of, literals[0].span)));
                preferred.replace(node).map(|better| order.update_edge(better, node, ()));
            }
        }
        let mut goals = chains.iter().copied().flatten();
        if let Some(long) = goals.rfind(|all_of| all_of.len() > GOALS || order.node_count() > GOALS)
        {
            let message =
                format!("a role may have at most {GOALS} goals, of at most {GOALS} parts");
            self.check.0.push(Problem::error(long[0].span, message));
            return None;
        }
        if let Err(cycle) = petgraph::algo::toposort(&order, None) {
            let problem =
                Problem::error(order[cycle.node_id()].1, "this goal is preferred to itself");
            self.check.0.push(problem.help("remove one OVER from the circle"));
            return None;
        }
        let is_over = |a, b| a != b && petgraph::algo::has_path_connecting(&order, a, b, None);
        let mut sorted: Vec<_> = order.node_indices().collect();
        sorted.sort_by_cached_key(|&goal| {
            order.node_indices().filter(|&it| is_over(it, goal)).count()
        });
        let goal = |&node: &petgraph::graph::NodeIndex| RoleGoal {
            all_of: order[node].0.clone(),
            literals: order[node].0.iter().flat_map(|goal| self.content.literals(goal)).collect(),
            over: (sorted.iter().rev()).fold(0, |all, &it| all << 1 | u64::from(is_over(node, it))),
        };
        Some(sorted.iter().map(goal).collect())
    }

    fn line(
        &mut self,
        line: &Stated,
        scene: &mut Scene,
        all: &[Section<'_>],
        [facts, actions]: [&Vocabulary; 2],
    ) {
        let check = &mut self.check;
        let mut norm = |action| {
            check.is_known(action, actions, "action");
            check.positive(action, Open::Wildcards)
        };
        let (cue, to) = match line {
            Stated::Forbidden(action) => return scene.forbidden.push(norm(action)),
            Stated::Obliged(action) => return scene.obliged.push(norm(action)),
            Stated::Initially(fact) => {
                if !crate::observer::stage::is_casting(&fact.name.text, fact.args.len()) {
                    check.is_known(fact, facts, "fact");
                }
                return scene.initial_state.push(check.belief(fact, Open::Nothing));
            }
            Stated::Complete(name) => {
                check.names_facts(name, facts);
                return scene.complete.push(name.text.clone());
            }
            Stated::When(cues, to) => {
                (Cue::Facts(cues.iter().map(|it| check.belief(it, Open::Wildcards)).collect()), to)
            }
            Stated::After(action, to) => {
                check.is_no_slip(action, actions, "action");
                (Cue::Action(check.positive(action, Open::Wildcards)), to)
            }
            Stated::Suspecting(goal, to) => {
                check.is_known(goal, facts, "goal");
                (Cue::Suspicion(check.goal(goal, Open::Wildcards)), to)
            }
            _ => return,
        };
        let names = all.iter().filter_map(|scene| Some(scene.name?.text.as_str()));
        match names.clone().position(|name| name == to.text) {
            Some(place) => scene.exits.push((cue, place)),
            None => {
                let problem = Problem::error(to.span, format!("there is no scene `{}`", to.text));
                check.0.push(problem.suggest(&to.text, names, "begin it with a SCENE line"));
            }
        }
    }
}

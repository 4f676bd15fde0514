//! `mentalis observe`

mod line;
mod show;

use std::collections::HashSet;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use mentalis::observer::{
    Attitude, Conformance, Obedience, Observer, Role, Settings, Sighting, Story,
};
use mentalis::{Diagnostics, Fact, Library};

use line::Line;
use show::Findings;

/// Bytes of one line of standard input.
const LONGEST_LINE: u64 = 1 << 20;

/// Explain a character's actions by its plans, and predict the next
///
/// With no --saw, it reads standard input and answers after each action. A line there, or after
/// --saw, is an action (`Walk door`), a gap (`...`), or a fact that has become true (`+Open door`),
/// false (`-Open door`) or unknown (`?Open door`). `ann: ` before it says whom it is about.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    mentalis observe plans/store/thief.plan --saw \"Walk cabinet\" --saw \"Open cabinet\"\n  \
    mentalis observe theories/store.scene --role thief --attitude obedient --saw \"Walk cabinet\"")]
pub struct Arguments {
    /// The character's plans, or a scene file (.scene) whose roles name them
    file: PathBuf,
    /// An action that was seen, or `...` where some may have been missed (repeatable)
    #[arg(long, value_name = "ACTION", allow_hyphen_values = true)]
    saw: Vec<String>,
    /// A fact that is known to hold, or with `~` not to (repeatable)
    #[arg(long, value_name = "TEXT")]
    fact: Vec<String>,
    /// Facts of this name are false unless they are given (repeatable)
    #[arg(long, value_name = "NAME")]
    complete: Vec<String>,
    /// The scene to begin in; or a scene file, whose roles with no PLANS get those of FILE
    #[arg(long, value_name = "NAME|FILE")]
    scene: Vec<String>,
    /// The character's role [default: any of the scene's]
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    /// How it stands to its role, and to the norms (one of each) [default: strict]
    #[arg(long, value_delimiter = ',')]
    attitude: Vec<Stance>,
    /// Assume one plan at a time, from its start, and keep only the longest run
    #[arg(long)]
    orderly: bool,
    /// Also list up to this many ways for each plan to go on to its end
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    courses: usize,
    /// The most hypotheses to keep
    #[arg(long, value_name = "N", default_value_t = Settings::default().hypotheses)]
    cap: usize,
    /// Print each answer as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Stance {
    /// The role's goals come first
    Loose,
    /// The role's goals come first, in the role's order
    Strict,
    /// The reverse of loose
    Rebel,
    /// The reverse of strict
    StrictRebel,
    /// The role's goals make no difference
    Indifferent,
    /// Courses that keep the norms come first
    Obedient,
    /// The reverse of obedient
    Defiant,
}

impl Stance {
    fn add_to(self, attitude: Attitude) -> Attitude {
        let role = |role| Attitude { role, ..attitude };
        match self {
            Stance::Loose => role(Conformance::Loose),
            Stance::Strict => role(Conformance::Strict),
            Stance::Rebel => role(Conformance::LooseRebel),
            Stance::StrictRebel => role(Conformance::StrictRebel),
            Stance::Indifferent => role(Conformance::Indifferent),
            Stance::Obedient => Attitude { norms: Obedience::Obedient, ..attitude },
            Stance::Defiant => Attitude { norms: Obedience::Defiant, ..attitude },
        }
    }
}

fn is_story(path: impl AsRef<Path>) -> bool {
    crate::has_extension(path.as_ref(), "scene")
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> io::Result<bool> {
    if crate::is_scenario(&arguments.file) {
        return Err(io::Error::other("this command takes a .plan or .scene file, and no scenario"));
    }
    let Ok(observer) = load(arguments).inspect_err(crate::report) else { return Ok(false) };
    let mut session = Session::new(arguments, observer)?;
    if arguments.saw.is_empty() {
        return session.follow(io::stdin().lock(), out);
    }
    let mut findings: Vec<Findings> = Vec::new();
    for text in &arguments.saw {
        let refuse = |why| io::Error::other(format!("--saw: {why}"));
        let (who, sighting) = session.take(text).map_err(refuse)?;
        let known = findings.iter().position(|it| it.who == who);
        if known.is_none() && (sighting.is_some() || who.is_some()) {
            findings.push(Findings::new(who));
        }
        let place = known.unwrap_or(findings.len().wrapping_sub(1));
        if let Some(sighting) = sighting {
            findings[place].sightings.push(sighting);
        }
    }
    findings.extend(findings.is_empty().then(|| Findings::new(None)));
    findings.iter().try_for_each(|findings| session.show(findings, out))?;
    Ok(true)
}

fn load(arguments: &Arguments) -> Result<Observer, Diagnostics> {
    let plans = |files: &[PathBuf]| {
        let own = std::slice::from_ref(&arguments.file);
        let files = if files.is_empty() && !is_story(&arguments.file) { own } else { files };
        files.iter().fold(Library::builder().any_host_names(), |all, file| all.file(file)).build()
    };
    let named = arguments.scene.iter().map(Path::new);
    let (observer, warnings) = match named.chain([&*arguments.file]).find(|path| is_story(path)) {
        Some(path) => {
            Story::load_with(path, plans).map(|it| (Observer::of_story(&it), it.warnings().clone()))
        }
        None => plans(&[]).map(|it| (Observer::new(&it), it.warnings().clone())),
    }?;
    crate::report(&warnings);
    let mut settings = Settings::default();
    (settings.hypotheses, settings.orderly) = (arguments.cap, arguments.orderly);
    Ok(observer.with_settings(settings))
}

/// The name of a character that no line names.
const NAMELESS: &str = "";

fn warn_of(written: impl std::fmt::Display, meant: &str) {
    crate::complain(format_args!("warning: no plan has `{written}`; did you mean `{meant}`?"));
}

struct Session<'a> {
    arguments: &'a Arguments,
    observer: Observer,
    met: HashSet<String>,
    /// Names whose spelling has been looked at, each with a number of arguments.
    spelt: HashSet<(String, usize)>,
}

impl<'a> Session<'a> {
    fn new(arguments: &'a Arguments, mut observer: Observer) -> io::Result<Self> {
        let wants_story = arguments.role.is_some()
            || !arguments.attitude.is_empty()
            || !arguments.scene.is_empty();
        if wants_story && observer.scene().is_none() {
            return Err(io::Error::other(
                "scenes, roles and attitudes come from a scene file; add --scene FILE.scene",
            ));
        }
        for scene in arguments.scene.iter().filter(|scene| !is_story(scene)) {
            observer.enter(scene).map_err(io::Error::other)?;
        }
        // Tried on a copy, so that nobody is watched before the first line.
        observer.clone().set_role(NAMELESS, arguments.role.as_deref()).map_err(io::Error::other)?;
        let mut session =
            Session { arguments, observer, met: HashSet::new(), spelt: HashSet::new() };
        arguments.role.iter().for_each(|role| session.check_role(role));
        for text in &arguments.fact {
            session.know(text).map_err(|why| io::Error::other(format!("--fact: {why}")))?;
        }
        arguments.complete.iter().for_each(|name| session.know_all(name));
        Ok(session)
    }

    fn know(&mut self, text: &str) -> Result<(), mentalis::Error> {
        let denied = text.trim_start().strip_prefix(['~', '¬']);
        let fact = denied.unwrap_or(text).parse()?;
        self.check_spelling(&fact);
        if denied.is_some() { self.observer.know_not(fact) } else { self.observer.know(fact) }
    }

    fn know_all(&mut self, name: &str) {
        let meant = self.observer.near_miss(&Fact::new(name, []));
        let meant = meant.as_deref().and_then(|meant| meant.split([' ', '(']).next());
        if let Some(meant) = meant.filter(|&meant| meant != name) {
            warn_of(name, meant);
        }
        self.observer.know_all(name);
    }

    fn check_spelling(&mut self, written: &Fact) {
        if let ("Enacts", [_, role], Some(_)) =
            (written.name(), written.args(), self.observer.scene())
        {
            self.check_role(&role.to_string());
        }
        if !self.spelt.insert((written.name().into(), written.args().len())) {
            return;
        }
        let spaced = || {
            let (who, name) = written.name().split_once(':')?;
            // With no arguments it is a near miss for any action of that name that has some.
            self.observer.near_miss(&Fact::new(name, [])).map(|meant| format!("{who}: {meant}"))
        };
        if let Some(meant) = self.observer.near_miss(written).or_else(spaced) {
            warn_of(written, &meant);
        }
    }

    fn check_role(&self, role: &str) {
        if let Some(scene) = self.observer.scene().filter(|scene| scene.role(role).is_none()) {
            let roles: Vec<_> = scene.roles().iter().map(Role::name).collect();
            let (scene, roles) = (scene.name(), roles.join(", "));
            crate::complain(format_args!(
                "warning: the scene `{scene}` has no role `{role}`, only {roles}"
            ));
        }
    }

    /// The options about a character are for each one that turns up.
    fn meet(&mut self, who: &str) {
        if self.met.insert(who.into()) {
            let stances = self.arguments.attitude.iter();
            self.observer
                .set_attitude(who, stances.fold(Attitude::default(), |all, it| it.add_to(all)));
            if let Some(role) = &self.arguments.role {
                let _ = self.observer.set_role(who, Some(role));
            }
        }
    }

    /// Whom the line is about, and any action that it holds with what became of that.
    fn take(
        &mut self,
        text: &str,
    ) -> Result<(Option<String>, Option<show::Seen>), mentalis::Error> {
        let (named, line) = line::read(text)?;
        let who = named.unwrap_or(NAMELESS);
        if let Line::Action(written) | Line::Fact(written, _) = &line {
            self.check_spelling(written);
        }
        let mut seen = None;
        match (line, named) {
            (Line::Blank, _) => {}
            (Line::Fact(fact, Some(true)), None) => self.observer.know(fact)?,
            (Line::Fact(fact, Some(false)), None) => self.observer.know_not(fact)?,
            (Line::Fact(fact, None), None) => self.observer.forget(fact)?,
            (Line::Fact(fact, holds), Some(who)) => self.observer.know_of(who, fact, holds)?,
            (Line::Gap, _) => self.observer.missed(who),
            (Line::Action(action), _) => {
                self.meet(who);
                let scene = |observer: &Observer| observer.scene().map(|it| it.name().to_owned());
                let before = scene(&self.observer);
                let sighting: Sighting = self.observer.saw(who, &action)?;
                let begins = scene(&self.observer).filter(|now| Some(now) != before.as_ref());
                seen = Some(show::Seen { action: action.to_string(), sighting, begins });
            }
        }
        Ok((named.map(str::to_owned), seen))
    }

    /// Answers each action at once. A line that cannot be read is reported, and the rest go on.
    fn follow(&mut self, mut input: impl BufRead, out: &mut impl Write) -> io::Result<bool> {
        if io::stdin().is_terminal() {
            crate::complain("Type the actions that you see, one a line.");
        }
        let (mut bytes, mut is_clean) = (Vec::new(), true);
        for number in 1_u64.. {
            bytes.clear();
            match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
                0 => break,
                LONGEST_LINE => {
                    return Err(io::Error::other(format!("line {number} is longer than 1 MiB")));
                }
                _ => {}
            }
            let text = str::from_utf8(&bytes).map_err(|_| "this is not UTF-8".to_owned());
            let lines = text.as_ref().map_or("", |text| text).split('\r');
            let mut refusals: Vec<_> = text.clone().err().into_iter().collect();
            for line in lines {
                match self.take(line) {
                    Ok((who, Some(seen))) => {
                        self.show(&Findings { who, sightings: vec![seen] }, out)?
                    }
                    Ok(_) => {}
                    Err(why) => refusals.push(why.to_string()),
                }
            }
            out.flush()?;
            is_clean &= refusals.is_empty();
            refusals
                .iter()
                .for_each(|why| crate::complain(format_args!("error: line {number}: {why}")));
        }
        Ok(is_clean)
    }

    fn show(&mut self, findings: &Findings, out: &mut impl Write) -> io::Result<()> {
        let who = findings.who.as_deref().unwrap_or(NAMELESS);
        self.meet(who);
        let scene = self.observer.scene().map(|scene| scene.name().to_owned());
        let courses = (self.arguments.courses > 0)
            .then(|| self.observer.courses(who, self.arguments.courses));
        let answer = findings.answer(self.observer.report(who), scene, courses);
        match self.arguments.json {
            true => writeln!(out, "{}", serde_json::to_string(&answer)?),
            false => answer.tell(out),
        }
    }
}

//! Splits a file into lines and plans. Each line is read on its own, so an error never hides the next.

use nom::Offset;

use super::explain::explain;
use super::expression::NO_STOP;
use super::header::DECLARATIONS;
use super::step::VERBS;
use super::tokens::*;
use super::tree::*;
use crate::diagnostic::Problem;
use crate::source::Span;

/// Reads the plans in `text`, which stands at `origin`. Broken text still yields a tree.
pub fn parse_file(text: &str, origin: Span, problems: &mut Vec<Problem>) -> File {
    let (code, comments) = blank_comments(text, origin);
    let lines = lines_of(&code);
    let mut file = FileReader { reader: Reader::new(&code, origin), code: &code, problems };
    let mut items = Vec::new();
    for chunk in lines.chunk_by(|_, next| !next.starts_with('@')) {
        let mut rest = chunk;
        if chunk[0].starts_with('@') {
            let (plan, after) = file.plan(chunk);
            items.push(Item::Plan(plan));
            rest = after;
        }
        items.extend(file.declarations(rest).into_iter().map(Item::Declaration));
    }
    let ambiguous = |span| {
        Problem::warning(span, "this is read as one term, not as a word and an argument")
            .help("remove the parentheses, or for a term remove the space")
    };
    file.problems.extend(file.reader.spaced_terms.take().into_iter().map(ambiguous));
    File { items, comments }
}

/// The lines that hold anything, without the space around them.
pub fn lines_of(code: &str) -> Vec<&str> {
    code.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// A line and those that continue it, as one slice of `code`.
pub fn joined<'a>(code: &'a str, lines: &[&'a str]) -> &'a str {
    let last = lines[lines.len() - 1];
    &code[code.offset(lines[0])..code.offset(last) + last.len()]
}

/// Overwrites comments with spaces, which keeps every offset and lets a rule span lines.
pub fn blank_comments(text: &str, origin: Span) -> (String, Vec<Span>) {
    let mut code = String::with_capacity(text.len());
    let mut comments = Vec::new();
    for line in text.split_inclusive(['\r', '\n']) {
        let content = line.trim_end_matches(['\r', '\n']);
        // Files that were joined together carry a byte-order mark in the middle.
        let marks = content.len() - content.trim_start_matches('\u{feff}').len();
        let start = comment_start(content).unwrap_or(content.len());
        if start < content.len() {
            let at = origin.start as usize + code.len();
            comments.push(Span::new(origin.file, at + start..at + content.len()));
        }
        code.extend(std::iter::repeat_n(' ', marks));
        code.push_str(&content[marks..start]);
        code.extend(std::iter::repeat_n(' ', content.len() - start));
        code.push_str(&line[content.len()..]);
    }
    (code, comments)
}

fn comment_start(line: &str) -> Option<usize> {
    let pieces = line.split('"').count();
    // A quote with no partner opens no string, as in a plan called `@Use the 6" nail`.
    let mut outside = line.split('"').enumerate().filter(|(at, _)| at % 2 == 0 || at + 1 == pieces);
    outside.find_map(|(_, piece)| Some(line.offset(piece) + piece.find("//")?))
}

fn looks_like_step(line: &str) -> bool {
    line.starts_with('[') || one_keyword(&VERBS, line).is_ok()
}

fn looks_like_declaration(line: &str) -> bool {
    one_keyword(&DECLARATIONS, line).is_ok()
}

fn continues_declaration(line: &str) -> bool {
    ["if", "and", "or", "keeps", "until"].iter().any(|text| keyword(text)(line).is_ok())
}

struct FileReader<'a, 'p> {
    reader: Reader<'a>,
    code: &'a str,
    problems: &'p mut Vec<Problem>,
}

impl<'a> FileReader<'a, '_> {
    fn read<T>(
        &mut self,
        line: &'a str,
        parser: impl FnOnce(&Reader<'a>, &'a str) -> Parsed<'a, T>,
    ) -> Option<T> {
        let found = whole_line(&self.reader, line, parser);
        found.map_err(|problem| self.problems.push(*problem)).ok()
    }

    fn declarations(&mut self, lines: &[&'a str]) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        let mut in_stray_text = false;
        for group in lines.chunk_by(|_, next| continues_declaration(next)) {
            // A plan that lacks its `@` line is one mistake, however long it is.
            let stray = !looks_like_declaration(group[0]);
            if !(std::mem::replace(&mut in_stray_text, stray) && stray) {
                declarations.extend(self.read(joined(self.code, group), Reader::declaration));
            }
        }
        declarations
    }

    /// Reads the plan that `lines` starts with, and returns the lines after its last step.
    fn plan<'l>(&mut self, lines: &'l [&'a str]) -> (Plan, &'l [&'a str]) {
        let title = lines[0][1..].trim_start();
        let name = Name { text: title.into(), span: self.reader.span_of(lines[0]) };
        if title.is_empty() {
            self.problems.push(Problem::error(name.span, "this plan has no name after its `@`"));
        }
        let (header, below) = self.split_at_arrow(&name, &lines[1..]);
        let body_length = below.iter().position(|line| looks_like_declaration(line));
        let (body, after) = below.split_at(body_length.unwrap_or(below.len()));
        let mut plan = Plan { name, invocation: None, clauses: Vec::new(), steps: Vec::new() };
        self.header(&mut plan, header);
        for line in body {
            let step = self.read(line, Reader::step);
            plan.steps.push(step.unwrap_or_else(|| self.reader.broken_step(line)));
        }
        (plan, after)
    }

    fn split_at_arrow<'l>(
        &mut self,
        name: &Name,
        lines: &'l [&'a str],
    ) -> (&'l [&'a str], &'l [&'a str]) {
        if let Some(arrow) = lines.iter().position(|&line| line == "=>") {
            if lines.get(arrow + 1).is_none_or(|line| looks_like_declaration(line)) {
                let message = format!("plan `{}` has no steps", name.text);
                let problem = Problem::error(self.reader.span_of(lines[arrow]), message);
                self.problems.push(problem.help("for a plan with nothing to do, write DONE"));
            }
            return (&lines[..arrow], &lines[arrow + 1..]);
        }
        let first_step = lines.iter().position(|line| looks_like_step(line));
        // An arrow that shares its line is reported when that line is read.
        if !lines.iter().any(|line| line.starts_with("=>") || line.ends_with("=>")) {
            let message = format!("plan `{}` has no `=>`", name.text);
            self.problems.push(match first_step {
                Some(step) => Problem::error(self.reader.span_of(lines[step]), message)
                    .label("this looks like its first step")
                    .help("put `=>` on a line of its own above it"),
                None => Problem::error(name.span, message)
                    .help("after its conditions, add a line `=>` and then its steps"),
            });
        }
        lines.split_at(first_step.unwrap_or(lines.len()))
    }

    fn header(&mut self, plan: &mut Plan, lines: &[&'a str]) {
        let Some((first, clauses)) = lines.split_first() else {
            let message = format!("plan `{}` has no invocation", plan.name.text);
            let help = "on the next line, write the goal or the fact that starts it";
            return self.problems.push(Problem::error(plan.name.span, message).help(help));
        };
        plan.invocation = self.read(first, |reader, line| {
            expect("the goal or fact that starts this plan", |i| reader.literal(i, NO_STOP))(line)
        });
        if plan.invocation.is_none() {
            plan.clauses.push(self.broken_clause(first));
        }
        for line in clauses {
            let clause = self.read(line, Reader::clause);
            plan.clauses.push(clause.unwrap_or_else(|| self.broken_clause(line)));
        }
    }

    fn broken_clause(&self, line: &'a str) -> Clause {
        let kind = ClauseKind::Broken(self.reader.variables_in(line));
        Clause { span: self.reader.span_of(line), kind }
    }
}

pub fn whole_line<'a, T>(
    reader: &Reader<'a>,
    line: &'a str,
    parser: impl FnOnce(&Reader<'a>, &'a str) -> Parsed<'a, T>,
) -> Result<T, Box<Problem>> {
    reader.begin_line(line);
    let stuck = match parser(reader, line) {
        Ok((rest, found)) if rest.trim().is_empty() => return Ok(found),
        Ok((rest, _)) => Stuck { rest, why: Why::Expected("the end of the line") },
        Err(nom::Err::Error(stuck) | nom::Err::Failure(stuck)) => stuck,
        Err(nom::Err::Incomplete(_)) => Stuck { rest: line, why: Why::Expected("more") },
    };
    Err(Box::new(explain(reader, line, stuck)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_file_keeps_its_comments_spans_and_other_lines() {
        let text = "// first\n@A \"plan // name\nGo \"a//b\" // ¬ second\r\n=>\n[x] EXECUTE ( [y]\n[y] DONE";
        let mut problems = Vec::new();
        let file = parse_file(text, Span::default(), &mut problems);
        let comments: Vec<_> = file.comments.iter().map(|span| &text[span.range()]).collect();
        assert_eq!(comments, ["// first", "// name", "// ¬ second"]);
        let [Item::Plan(plan)] = &file.items[..] else { panic!("{file:?}") };
        assert_eq!(&text[plan.invocation.as_ref().unwrap().args[0].span.range()], "\"a//b\"");
        let labels: Vec<_> = plan
            .steps
            .iter()
            .map(|step| &text[step.label.as_ref().unwrap().span.range()])
            .collect();
        assert_eq!((labels, problems.len()), (vec!["x", "y"], 1));
    }
}

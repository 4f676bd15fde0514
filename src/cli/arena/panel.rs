//! The words round the board: the score, and what is on the NPC's mind.

use mentalis::Agent;
use mentalis::arena::{Board, Game, Item, LIVES, TICK_LIMIT, TICKS_PER_SECOND};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};

use super::board_view::{NPC, PLAYER, colour};

/// The answer and its first reasons. `mentalis tom` gives the rest.
const LINES_OF_THEORY: usize = 4;

pub fn score(board: &Board, title: &str) -> Line<'static> {
    let item = |item| if board.is_taken(item) { "● " } else { "○ " }.fg(colour(item));
    let seconds = (TICK_LIMIT - board.ticks()).div_ceil(TICKS_PER_SECOND);
    let mut spans = Vec::from(Item::ALL.map(item));
    spans.push(format!(" ♥ {} ", LIVES - board.lives_lost()).fg(PLAYER).bold());
    spans.push(format!(" {}:{:02}  ", seconds / 60, seconds % 60).into());
    spans.push(title.to_owned().dim());
    Line::from(spans)
}

/// "n NPC  m map", with the keys picked out.
pub fn hints<'a>(keys: &[(&'a str, &'a str)]) -> Line<'a> {
    keys.iter().flat_map(|&(key, meaning)| [key.bold(), format!(" {meaning}  ").dim()]).collect()
}

pub fn mind(game: &Game) -> Paragraph<'static> {
    let mut lines = Vec::new();
    let mut section = |heading: &'static str, colour: Color, body: Vec<Line<'static>>| {
        lines.push(heading.fg(colour).bold().into());
        lines.extend(body);
        lines.push(Line::default());
    };
    let or_else = |mut body: Vec<Line<'static>>, instead: &'static str| {
        body.extend(body.is_empty().then(|| instead.dim().into()));
        body
    };
    section("It intends to", NPC, or_else(stacks(game.npc()), "Nothing just now."));
    let thoughts = game.thoughts().into_iter().map(Line::from).collect();
    section("It thinks", NPC, or_else(thoughts, "Nothing about you."));
    if let Some(answer) = game.answer() {
        section(
            "Its theory of you",
            NPC,
            answer
                .to_string()
                .lines()
                .take(LINES_OF_THEORY)
                .map(|line| line.to_owned().into())
                .collect(),
        );
    }
    if let Some(player) = game.player() {
        section("The player intends to", PLAYER, stacks(player));
    }
    if let Some(fault) = game.fault() {
        section("A plan went wrong", Color::Red, vec![fault.to_owned().into()]);
    }
    Paragraph::new(lines).wrap(Wrap { trim: false }).block(Block::new().padding(Padding::left(2)))
}

/// Each plan under the one that it serves, with the item that it concerns.
fn stacks(agent: &Agent) -> Vec<Line<'static>> {
    let plans = agent
        .intentions()
        .into_iter()
        .flat_map(|intention| intention.stack.into_iter().enumerate());
    let line = |(depth, plan): (usize, mentalis::PlanView)| {
        let is_named = |item: &Item| {
            plan.bindings.iter().any(|(_, value)| value.as_str() == Some(item.name()))
        };
        let items = Item::ALL
            .into_iter()
            .filter(is_named)
            .map(|item| format!(" {}", item.name()).fg(colour(item)));
        let branch = if depth == 0 {
            String::new()
        } else {
            format!("{}└ ", " ".repeat((depth - 1).min(4)))
        };
        [branch.dim(), Span::raw(plan.plan.clone())].into_iter().chain(items).collect()
    };
    plans.map(line).collect()
}

//! The graph in Graphviz's DOT language.

use foldhash::HashMap;

use super::emit::quoted;
use super::graph::{Graph, Kind, name_of};
use super::signed::Signed;
use super::{Answer, Literal};

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Observation => "#dbeafe",
        Kind::Belief => "#dcfce7",
        Kind::Desire => "#fef9c3",
        Kind::Intention => "#ffedd5",
        Kind::Action => "#f3e8ff",
        Kind::Proposition => "#f1f5f9",
    }
}

pub fn dot(graph: &Graph, answer: Option<&Answer>) -> String {
    let by_state = |literals: Option<&Vec<Literal>>| -> HashMap<usize, bool> {
        let state = |literal: &Literal| graph.by_name.get(&name_of(&literal.state)).copied();
        literals.into_iter().flatten().filter_map(|l| Some((state(l)?, l.holds))).collect()
    };
    let manipulated = by_state(answer.and_then(|answer| answer.manipulate.as_ref()));
    let settled = by_state(answer.map(|answer| &answer.settled));
    let mut lines = vec![
        "rankdir=LR".to_owned(),
        "node [shape=box, style=\"rounded,filled\", fontname=Helvetica]".to_owned(),
        "edge [fontname=Helvetica]".to_owned(),
    ];
    for (index, state) in graph.states.iter().enumerate() {
        let mark = match (manipulated.get(&index), settled.get(&index)) {
            (Some(true), _) => "\\n(established)\", penwidth=3, color=\"#dc2626",
            (Some(false), _) => "\\n(prevented)\", penwidth=3, color=\"#dc2626",
            (None, Some(false)) => "\", fontcolor=\"#64748b\", style=\"rounded,filled,dashed",
            _ => "",
        };
        let label = quoted(&format!("{}\n{}", state.kind.noun(), state.name.replace('&', "&amp;")));
        let label = label[..label.len() - 1].replace('\n', "\\n");
        lines.push(format!(
            "s{index} [label={label}{mark}\", fillcolor=\"{}\"]",
            colour(state.kind)
        ));
        let links = graph.links_to(index).into_iter().filter(|link| !link.conditions.is_empty());
        for (number, link) in links.enumerate() {
            let mut end = format!("s{index}");
            if link.conditions.len() > 1 {
                let conjunction = format!("s{index}_{number}");
                lines.push(format!(
                    "{conjunction} [shape=circle, label=\"&\", width=0.3, fixedsize=true]"
                ));
                lines.push(format!("{conjunction} -> {end}"));
                end = conjunction;
            }
            lines.extend(link.conditions.iter().map(|&condition| arrow(condition, &end, &settled)));
        }
    }
    for options in &graph.choices {
        let style = "dir=none, style=dotted, label=or, constraint=false";
        lines.extend(
            options.windows(2).map(|pair| format!("s{} -> s{} [{style}]", pair[0], pair[1])),
        );
    }
    format!("digraph theory {{\n  {}\n}}\n", lines.join("\n  "))
}

fn arrow(condition: Signed, end: &str, settled: &HashMap<usize, bool>) -> String {
    let is_cut = settled.get(&condition.index()) == Some(&!condition.is_positive());
    let head = if condition.is_positive() { "normal" } else { "tee" };
    let cut = if is_cut { ", color=\"#dc2626\", style=dashed" } else { "" };
    format!("s{} -> {end} [arrowhead={head}{cut}]", condition.index())
}

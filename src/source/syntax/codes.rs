//! Gives each line the code that `lute tag` would write for it.

use rustc_hash::FxHashMap;

use super::{Body, Node};

/// What is counted on its own.
#[derive(PartialEq, Eq, Hash)]
enum Series<'a> {
    Speaker(&'a str),
    Directive(&'a str),
    Component(String),
}

/// Numbers the nodes of one identity scope: a scene, quest, entry, beat or component.
///
/// A speaker's untagged lines count in tens from that speaker's highest written code.
pub fn number_lines(nodes: &mut [Node<'_>]) {
    let mut last = FxHashMap::<_, u32>::default();
    visit(nodes, &mut |node, series| {
        if let Some(code) = node
            .attr("code")
            .and_then(|code| code.trim().parse::<u32>().ok())
            && !matches!(series, Series::Component(_))
        {
            let highest = last.entry(series).or_default();
            *highest = code.max(*highest);
        }
    });
    visit(nodes, &mut |node, series| {
        let step = match series {
            Series::Component(_) => 1,
            _ if node.attr("code").is_none() => 10,
            _ => return,
        };
        let number = last.entry(series).or_default();
        *number = number.saturating_add(step);
        node.number = *number;
    });
}

fn visit<'a>(nodes: &mut [Node<'a>], each: &mut impl FnMut(&mut Node<'a>, Series<'a>)) {
    for node in nodes {
        let series = match &mut node.body {
            Body::Line(_) => Series::Speaker(node.name),
            Body::Directive if node.name == "use" => {
                Series::Component(node.attr("component").unwrap_or_default().into())
            }
            Body::Directive => Series::Directive(node.name),
            Body::Tag(children) => {
                visit(children, each);
                continue;
            }
            Body::Statement(_) | Body::Heading(_) => continue,
        };
        each(node, series);
    }
}

//! A lexicon as a graph for Graphviz.

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use super::group::Group;
use crate::lexicon::{Lexicon, Symbol};

/// Symbols are boxes with their types, coloured by orbit; fixed ones stay white. A pair is an arrow,
/// and a longer tuple is a node with a numbered arrow to each member.
pub(super) fn dot(lexicon: &Lexicon, group: &Group) -> String {
    let structure = lexicon.structure();
    let mut graph = DiGraph::<String, String>::new();
    let mut hues = rustc_hash::FxHashMap::default();
    for symbol in lexicon.symbols() {
        let relations = structure.facts_of(symbol).iter().map(|&fact| structure.relation(fact));
        let types = relations
            .filter(|relation| relation.arity == 1)
            .map(|relation| format!("\n{}", relation.name));
        let fill = match group.orbit(symbol) {
            [first, _, ..] => {
                // Steps of the golden ratio keep any number of hues apart.
                let next = (hues.len() as f64 * 0.618).fract();
                format!("{:.3} 0.3 1", hues.entry(*first).or_insert(next))
            }
            _ => "white".to_owned(),
        };
        let label = label(&(lexicon.name(symbol).to_owned() + &types.collect::<String>()));
        graph.add_node(format!("{label} shape = box style = filled fillcolor = \"{fill}\""));
    }
    let node = |symbol: Symbol| NodeIndex::new(symbol.index());
    for relation in structure.relations() {
        for tuple in relation.tuples() {
            match *tuple {
                [_] => {}
                [from, to] => _ = graph.add_edge(node(from), node(to), label(&relation.name)),
                _ => {
                    let hub =
                        graph.add_node(format!("{} shape = plaintext", label(&relation.name)));
                    (1..).zip(tuple).for_each(|(nth, &member)| {
                        _ = graph.add_edge(hub, node(member), label(&format!("{nth}")))
                    });
                }
            }
        }
    }
    let no_labels = [Config::NodeNoLabel, Config::EdgeNoLabel];
    Dot::with_attr_getters(&graph, &no_labels, &|_, edge| edge.weight().clone(), &|_, (_, node)| {
        node.clone()
    })
    .to_string()
}

/// Graphviz reads escapes and HTML entities in a label.
fn label(text: &str) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("label = \"{}\"", escaped.replace(char::is_control, " "))
}

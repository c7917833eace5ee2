//! Which symbols can stand next to each other in a sentence, so that types also guide the sampling.

use std::collections::BTreeSet;

use super::TreeSearch;
use super::beam::Item;
use super::types::Typer;

/// With more kinds of symbols than this, finding the pairs costs more than it saves.
const MOST_KEYS: usize = 600;
const MOST_TYPES: usize = 1000;

impl TreeSearch {
    /// A number for each symbol's kind, with 0 for an empty one, and the pairs of kinds in which the
    /// first can take the second as an argument.
    pub(crate) fn edges(&self, symbols: &[&str]) -> (Vec<u32>, Option<BTreeSet<(u32, u32)>>) {
        let row = Vec::from_iter(symbols.iter().map(|&symbol| (String::new(), symbol.to_owned())));
        let mut items = self.inventory.items(&row);
        let mut keys = items.iter().map(|item| item.key);
        let kind = |symbol: &&str| if symbol.is_empty() { 0 } else { keys.next().unwrap_or(0) };
        let kinds = symbols.iter().map(kind).collect();
        items.sort_by_key(|item| item.key);
        items.dedup_by_key(|item| item.key);
        let edges = (items.len() <= MOST_KEYS).then(|| self.typed_edges(&items));
        (kinds, edges)
    }

    fn typed_edges(&self, items: &[Item<'_>]) -> BTreeSet<(u32, u32)> {
        let mut typer = Typer::new(&self.types, &self.inventory);
        let leaves = items.iter().filter(|item| item.arities & 1 != 0);
        let mut found: Vec<(u32, u32)> =
            leaves.filter_map(|item| Some((typer.apply(item, &[], false)?, item.key))).collect();
        let mut seen = BTreeSet::from_iter(found.iter().copied());
        let mut edges = BTreeSet::new();
        let mut next = 0;
        while let Some(&(sort, child)) = found.get(next).filter(|_| next < MOST_TYPES) {
            next += 1;
            for item in items.iter().filter(|item| item.arities & 2 != 0) {
                let Some(result) = typer.apply(item, &[sort], false) else { continue };
                edges.insert((item.key, child));
                found.extend(seen.insert((result, item.key)).then_some((result, item.key)));
            }
        }
        // What takes several arguments, or was not reached, is not ruled out.
        let reached = BTreeSet::from_iter(found[..next].iter().map(|&(_, key)| key));
        for open in items.iter().filter(|item| item.arities > 3 || !reached.contains(&item.key)) {
            let parents = items.iter().filter(|item| item.arities > 1);
            edges.extend(parents.map(|parent| (parent.key, open.key)));
            edges.extend(
                items.iter().filter(|_| open.arities > 3).map(|child| (open.key, child.key)),
            );
        }
        edges
    }
}

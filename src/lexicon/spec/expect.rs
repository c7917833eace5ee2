//! The `[[expect]]` tables, as far as every reader of a spec checks them.

use super::node::{Checked, Node};
use super::spec_file::KEYS;

pub(crate) const EXPECT_KEYS: [&str; 18] = [
    "name",
    "order",
    "homomorphisms",
    "orbit",
    "symmetric",
    "not_symmetric",
    "holds",
    "does_not_hold",
    "relation",
    "has",
    "lacks",
    "count",
    "is",
    "inverse_of",
    "for_all",
    "then",
    "valid",
    "invalid",
];

/// The tables, with their keys checked. Every reader does that much, since a relation that is added
/// at the end of a file lands in the last of them.
pub(crate) fn expect_tables(root: Node<'_>) -> Checked<Vec<Node<'_>>> {
    let tables = root.get("expect").map(Node::one_or_more).unwrap_or_default();
    for table in &tables {
        let entries = table.entries()?;
        if let Some(stray) = entries.iter().find(|entry| KEYS.contains(&entry.key)) {
            return Err(stray
                .fault(format!("`{}` is no part of an expectation", stray.key))
                .with_help("move it above the file's first table".to_owned()));
        }
        table.with_keys(&EXPECT_KEYS)?;
    }
    Ok(tables)
}

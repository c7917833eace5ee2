//! Names in `[equations]` that are probably not what their writer meant.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{LAWS, Side};
use crate::error::{is_typo, suggest};
use crate::lexicon::spec::excerpt::{Excerpt, is_name_letter};
use crate::lexicon::spec::node::{Checked, Node};
use crate::semantics::equations::Laws;

/// Operators and constants need no declaration, so one that is named once and looks like another is a mistake.
pub(super) fn check_operators(section: Node<'_>, root: Node<'_>, laws: &Laws) -> Checked<()> {
    /// The names that one is compared with.
    const MOST: usize = 1000;
    let templates = root.get("grammar").into_iter().chain([section]).flat_map(Node::texts);
    let meanings = root.section("meanings")?.into_iter().flat_map(|it| it.value.texts());
    let is_term = |text: &&str| text.contains('(') || !text.contains(char::is_lowercase);
    let names =
        templates.filter(is_term).chain(meanings).flat_map(|it| it.split(|c| !is_name_letter(c)));
    let mut known = IndexSet::<&str>::from_iter(names.filter(|it| !it.is_empty()));
    known.truncate(MOST);
    let uses = root.uses();
    let check = |name: Excerpt<'_>, is_near: &dyn Fn(&str) -> bool| {
        let near = known.iter().copied().filter(|it| *it != name.text && is_near(it));
        let help = (uses.get(name.text) == Some(&1)).then(|| suggest(name.text, near)).flatten();
        help.map_or(Ok(()), |help| {
            Err(name
                .fault(format!("`{}` stands nowhere else", name.text))
                .with_help(format!("{help} If not, list it under `operators`")))
        })
    };
    for (key, _) in LAWS {
        let items = section.get(key).map(Node::one_or_more).unwrap_or_default();
        for name in items.into_iter().filter_map(|it| Excerpt::of(it).ok()) {
            check(name, &|it| !laws.0.contains_key(it) && is_typo(name.text, it, 2))?;
        }
    }
    for entry in section.section("rules")? {
        let rule = Excerpt::of(entry.value)?;
        let ends = rule.text.match_indices(|c| !is_name_letter(c)).map(|it| it.0);
        for end in ends.chain([rule.text.len()]) {
            let start = rule.text[..end].trim_end_matches(is_name_letter).len();
            if rule.text[..start].ends_with('?') {
                continue;
            }
            let name = rule.slice(start..end);
            // A rule may define `nor` by `not` and `or`.
            check(name, &|it| name.text.len() > 2 && is_typo(name.text, it, 4))?;
        }
    }
    Ok(())
}

/// Whether words or meanings may come from elsewhere than this file.
fn has_other_words(root: Node<'_>) -> bool {
    root.get("include").or_else(|| root.get("grammar")?.get("open")).is_some()
}

/// The templates of the grammar's rules.
fn templates<'a>(root: Node<'a>) -> Checked<Vec<&'a str>> {
    let phrases = root.optional("grammar", |it| it.section("rules"))?.unwrap_or_default();
    let rules = phrases.iter().flat_map(|it| it.value.one_or_more()).filter(|it| it.is_table());
    let parts = rules.flat_map(|rule| rule.entries().unwrap_or_default());
    let parts = parts.filter(|it| !["source", "where"].contains(&it.key));
    Ok(parts.flat_map(|it| it.value.texts()).collect())
}

/// A law may list a spare operator. But if it lists no other, one of the grammar's was meant.
pub(super) fn check_laws(section: Node<'_>, root: Node<'_>) -> Checked<()> {
    if has_other_words(root)
        || !templates(root)?.iter().any(|it| it.contains('(') && it.contains(','))
    {
        return Ok(());
    }
    let uses = root.uses();
    for items in LAWS.iter().filter_map(|(key, _)| section.get(key)).map(Node::one_or_more) {
        let is_lone = |item: &Node<'_>| item.text().is_ok_and(|it| uses.get(it) == Some(&1));
        if let Some(first) = items.first().filter(|_| items.iter().all(is_lone)) {
            let help = "name an operator of the grammar, or list this one under `operators`";
            return Err(first
                .fault(format!("`{}` stands nowhere else", first.text()?))
                .with_help(help.to_owned()));
        }
    }
    Ok(())
}

/// A constant that no meaning can hold has lost its `?` if it looks like a variable wherever it stands.
pub(super) fn check_constants(
    rules: &[[Side<'_>; 2]],
    section: Node<'_>,
    root: Node<'_>,
) -> Checked<()> {
    let mut texts = templates(root)?;
    // What a hole is called is no part of a meaning.
    let outside_holes =
        |text| str::split(text, '{').map(|it| it.split_once('}').map_or(it, |it| it.1));
    texts = texts.into_iter().flat_map(outside_holes).collect();
    let lists = ["types", "meanings", "within", "relations", "signatures"].map(|key| root.get(key));
    texts.extend(
        lists.into_iter().chain([section.get("operators")]).flatten().flat_map(Node::texts),
    );
    let known = FxHashSet::from_iter(texts.iter().flat_map(|it| it.split(|c| !is_name_letter(c))));
    let in_any_rule =
        FxHashSet::from_iter(rules.iter().flat_map(|it| it[0].variables()).map(|it| &it.name[1..]));
    let is_closed = !has_other_words(root);

    // Each constant, with its first place if it has looked like a variable so far.
    let mut suspects = IndexMap::<&str, Option<Excerpt<'_>>>::new();
    for sides @ [left, right] in rules {
        for (side, node) in sides.iter().flat_map(|side| side.constants().map(move |it| (side, it)))
        {
            let name = node.name;
            let is_letter = name.len() == 1 && name.starts_with(char::is_lowercase);
            let is_placed_so =
                left.has(name) && right.has(name) || left.variables().next().is_none();
            let is_suspect = left.has(&format!("?{name}"))
                || is_closed && (in_any_rule.contains(name) || is_letter && is_placed_so);
            let place = suspects.entry(name).or_insert(Some(side.text.slice(node.span())));
            *place = place.filter(|_| is_suspect && !known.contains(name));
        }
    }
    suspects.into_values().flatten().next().map_or(Ok(()), |name| {
        let help = format!("did you mean `?{}`? If not, list it under `operators`", name.text);
        Err(name
            .fault(format!("`{}` is a constant, and no meaning has it", name.text))
            .with_help(help))
    })
}

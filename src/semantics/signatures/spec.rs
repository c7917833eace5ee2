//! The `[signatures]` section. `docs/reference/compositions.md` describes it.

use super::declared::Declared;
use super::{Overload, Signatures, Sorts};
use crate::data::{SOURCE, TARGET};
use crate::lexicon::Lexicon;
use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Entry, Node};

const KEYS: [&str; 9] = [
    "field",
    "sorts",
    "variables",
    "subsorts",
    "root",
    "numbers",
    "names",
    "constants",
    "operators",
];

pub(crate) fn read(section: Node<'_>, lexicon: &Lexicon) -> Checked<Signatures> {
    let mut declared = Declared::read(section.with_keys(&KEYS)?)?;
    let mut sorts_under = |key| section.optional(key, |node| sorts(&mut declared, node));
    let mut signatures = Signatures {
        field: section.optional("field", |node| field(node, lexicon))?.unwrap_or(TARGET.into()),
        root: sorts_under("root")?,
        numbers: sorts_under("numbers")?.unwrap_or_default(),
        names: sorts_under("names")?.unwrap_or_default(),
        above: supersorts(&mut declared, section.get("subsorts"))?,
        ..Signatures::default()
    };
    for entry in section.section("constants")? {
        let sorts = sorts(&mut declared, entry.value)?;
        for name in names(&entry)? {
            signatures.constants.entry(name).or_default().add_all(&sorts);
        }
    }
    for entry in section.section("operators")? {
        let names = names(&entry)?;
        for item in entry.value.one_or_more() {
            let overloads = overloads(&mut declared, Excerpt::of(item)?, names.len())?;
            for name in &names {
                signatures.operators.entry(name.clone()).or_default().extend_from_slice(&overloads);
            }
        }
    }
    Ok(Signatures { sort_names: declared.sorts.into_iter().collect(), ..signatures })
}

/// The name of a field: one of the lexicon's, or of the two that any data has.
pub(crate) fn field(node: Node<'_>, lexicon: &Lexicon) -> Checked<String> {
    let declared = lexicon.settings().fields.iter().map(|(name, _)| name.as_str());
    let others = declared.filter(|name| ![SOURCE, TARGET].contains(name));
    let known: Vec<&str> = others.chain([SOURCE, TARGET]).collect();
    Ok(known[node.choice("field", &known)?].to_owned())
}

/// A key lists the names that share its value, with commas between them.
fn names(entry: &Entry<'_>) -> Checked<Vec<String>> {
    let name = |name: &str| match name.trim() {
        "" => Err(entry.fault("a name is missing here")),
        name => Ok(name.to_owned()),
    };
    entry.key.split(',').map(name).collect()
}

fn sorts<'a>(declared: &mut Declared<'a>, node: Node<'a>) -> Checked<Sorts> {
    let (text, mut sorts) = (Excerpt::of(node)?, Sorts::default());
    for case in declared.cases(text, 1)? {
        sorts.add_all(&declared.any_of(text, &case)?);
    }
    Ok(sorts)
}

/// For each sort, all that can be reached from it through `a < b`.
fn supersorts<'a>(declared: &mut Declared<'a>, list: Option<Node<'a>>) -> Checked<Vec<Sorts>> {
    let count = declared.sorts.len();
    let mut above: Vec<Sorts> = (0..count).map(|sort| Sorts::from_iter([sort])).collect();
    for item in list.map(Node::one_or_more).unwrap_or_default() {
        let text = Excerpt::of(item)?;
        let (lower, upper) = text.split_once("<").ok_or_else(|| {
            text.fault("`<` is missing here").with_help("write `capital < city`".to_owned())
        })?;
        for case in declared.cases(text, 1)? {
            let upper = declared.any_of(upper, &case)?;
            declared.any_of(lower, &case)?.iter().for_each(|sort| above[sort].add_all(&upper));
        }
    }
    for middle in 0..count {
        let further = above[middle].clone();
        above.iter_mut().filter(|set| set.contains(middle)).for_each(|set| set.add_all(&further));
    }
    Ok(above)
}

/// The overloads of `a, b | c, d... -> e`, one for each case of its variables.
fn overloads<'a>(
    declared: &mut Declared<'a>,
    text: Excerpt<'a>,
    users: usize,
) -> Checked<Vec<Overload>> {
    let (arguments, result) = text.split_once("->").ok_or_else(|| {
        text.fault("`->` is missing here").with_help(
            "write `city, state -> number`; a name with no arguments goes under `constants`"
                .to_owned(),
        )
    })?;
    let repeated = arguments.strip_suffix("...");
    let arguments = repeated.unwrap_or(arguments).split(",");
    if let Some(early) = arguments.iter().find(|argument| argument.text.ends_with("...")) {
        return Err(early.fault("only the last argument can be repeated"));
    }
    let cases = declared.cases(text, users)?;
    let overload = |case| {
        let demands = |argument: &Excerpt<'_>| {
            argument.split("&").into_iter().map(|any| declared.any_of(any, case)).collect()
        };
        Ok(Overload {
            arguments: arguments.iter().map(demands).collect::<Checked<_>>()?,
            repeats: repeated.is_some(),
            result: declared.any_of(result, case)?,
        })
    };
    cases.iter().map(overload).collect()
}

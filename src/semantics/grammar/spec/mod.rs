//! Reading the `[grammar]` of a spec. `docs/reference/compositions.md` describes the format.
//!
//! Start at [`read`], which numbers the categories and the parts of a meaning. Each `rule` is then read
//! from its `text`, with its `conditions`. `checks` and `reach` look for the mistakes that show only
//! among all rules. No grammar that is accepted has an empty rule or a cycle of unit rules, so a
//! sentence has finitely many derivations.

mod checks;
mod conditions;
mod reach;
mod rule;
mod text;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::data::{SOURCE, Split, TARGET};
use crate::lexicon::spec::node::{Checked, Entry, Node};
use crate::lexicon::{Lexicon, Lines};
use crate::semantics::grammar::{Alternation, Category, Dictionary, Grammar, Kind, Rule};
use checks::{check_parts, rank_categories};
use rule::{POSITION, RULE_KEYS, RuleReader};

/// Every rule has a place for every part.
const MAX_PARTS: usize = 64;
/// How every induced grammar starts, also those that were stored without `induced`.
pub(crate) const INDUCED: &str = "# Learned by `lexsym fit --method grammar`.";

pub(crate) fn read(node: Node<'_>, lexicon: &Lexicon) -> Checked<Grammar> {
    let node = node.with_keys(&[
        "start",
        "open",
        "gather",
        "alternations",
        "capital",
        "induced",
        "rules",
    ])?;
    let phrases = node.require("rules")?.entries()?;
    if phrases.is_empty() {
        return Err(node.require("rules")?.fault("the grammar has no rules"));
    }
    let mut categories = categories(node, &phrases, lexicon)?;
    let names: Vec<&str> = categories.iter().map(|category| category.name.as_str()).collect();
    let start = node.optional("start", |start| start.choice("phrase", &names[..phrases.len()]))?;
    let alternations = node.optional("alternations", Node::items)?.unwrap_or_default();
    let alternations = (alternations.into_iter())
        .map(|alternation| self::alternation(alternation, &categories))
        .collect::<Checked<_>>()?;

    // A learned word is one token. Listed ones may have several, so they need no segmenter.
    let is_open = categories.iter().any(|category| category.kind == Kind::Open);
    let is_unspaced = !is_open && Split::detect([node.source.text].into_iter()).is_some();
    let fields = fields(lexicon, if is_unspaced { Split::Unspaced } else { Split::Words });
    let mut reader = RuleReader {
        lexicon,
        categories: &categories,
        category_names: names.into_iter().collect(),
        parts: parts(node, &phrases)?,
        dictionary: Dictionary::new(fields[0].1),
        taken: Vec::new(),
    };
    let lines = Lines::of(node.source.text);
    let (mut rules, mut nodes) = (Vec::new(), Vec::new());
    for (category, phrase) in phrases.iter().enumerate() {
        for rule in phrase.value.one_or_more() {
            let line = lines.at(rule.get("source").unwrap_or(rule).start());
            rules.push(reader.read(category, rule, line)?);
            nodes.push(rule);
        }
    }
    check_parts(&reader, &rules, &nodes)?;
    let is_induced =
        node.optional("induced", Node::boolean)?.unwrap_or(node.source.text.starts_with(INDUCED));
    let is_reached = if is_induced { Vec::new() } else { reach::reached(&phrases, &rules, start)? };
    // A rule may have been forgotten, so words that only such phrases have are unknown, and not wrong.
    if start.is_none() && is_reached.contains(&false) {
        reader.dictionary = Dictionary::new(fields[0].1);
        let kept = rules.iter().zip(nodes).filter(|(rule, _)| is_reached[rule.category]);
        let again =
            kept.map(|(rule, node)| Ok((reader.read(rule.category, node, rule.line)?, node)));
        (rules, nodes) = again.collect::<Checked<_>>()?;
    }
    let joiner = |joiner: &Option<&str>| match joiner.map(str::trim) {
        None | Some("") => " ".to_owned(),
        Some(text) => format!(" {text} "),
    };
    let joiners = reader.parts.values().map(joiner).collect();
    let mut listed = reader.dictionary;
    add_types(&mut listed, &categories, &rules, lexicon);
    rank_categories(&mut categories, &rules, &nodes)?;

    let mut rules_by_first = FxHashMap::<_, Vec<usize>>::default();
    for (index, rule) in rules.iter().enumerate() {
        rules_by_first.entry(rule.pattern[0]).or_default().push(index);
    }
    Ok(Grammar {
        categories,
        start: start.unwrap_or(0),
        rules,
        rules_by_first,
        joiners,
        alternations,
        listed,
        learned: None,
        premise: Default::default(),
        fields,
        capitalises: node.optional("capital", Node::boolean)?.unwrap_or(false),
        is_induced,
    })
}

/// The phrases, then the open classes, then the spec's types.
fn categories(node: Node<'_>, phrases: &[Entry<'_>], lexicon: &Lexicon) -> Checked<Vec<Category>> {
    let mut declared: Vec<_> = (phrases.iter())
        .map(|phrase| (phrase.key.to_owned(), Kind::Phrase, phrase.key_span.clone()))
        .collect();
    for class in node.optional("open", Node::items)?.unwrap_or_default() {
        declared.push((class.word()?, Kind::Open, class.span()));
    }
    let types = lexicon.structure().types();
    let types: IndexMap<String, Kind> = types.map(|it| (it.name.clone(), Kind::Listed)).collect();
    let mut kinds = IndexMap::new();
    for (name, kind, span) in declared {
        if types.contains_key(&name) || kinds.insert(name.clone(), kind).is_some() {
            let cause = format!("`{name}` already names a type, an open class or a phrase");
            return Err(node.source.fault(span, cause));
        }
    }
    Ok(kinds
        .into_iter()
        .chain(types)
        .map(|(name, kind)| Category { name, kind, rank: 0 })
        .collect())
}

/// Each part that a rule states or the grammar gathers, after `target`, with its joiner if gathered.
fn parts<'a>(node: Node<'a>, phrases: &[Entry<'a>]) -> Checked<IndexMap<&'a str, Option<&'a str>>> {
    let mut parts = IndexMap::from([(TARGET, None)]);
    let mut add = |entry: &Entry<'a>, joiner| {
        if entry.key == POSITION || RULE_KEYS.contains(&entry.key) {
            return Err(entry.fault(format!("`{}` cannot name a part", entry.key)));
        }
        let known: &mut Option<&str> = parts.entry(entry.key).or_default();
        *known = known.or(joiner);
        match parts.len() > MAX_PARTS {
            true => Err(entry.fault(format!("a grammar has at most {MAX_PARTS} parts"))),
            false => Ok(()),
        }
    };
    for entry in node.section("gather")? {
        add(&entry, Some(entry.value.text()?))?;
    }
    let rules = phrases.iter().flat_map(|phrase| phrase.value.one_or_more());
    for rule in rules.filter(|rule| rule.is_table()) {
        let entries = rule.entries()?;
        let mut stated = entries.iter().filter(|entry| !RULE_KEYS.contains(&entry.key));
        stated.try_for_each(|entry| add(entry, None))?;
    }
    Ok(parts)
}

fn alternation(node: Node<'_>, categories: &[Category]) -> Checked<Alternation> {
    let node = node.with_keys(&["from", "to", "if", "unless"])?;
    let open = categories.iter().enumerate().filter(|(_, category)| category.kind == Kind::Open);
    let (numbers, names): (Vec<usize>, Vec<&str>) =
        open.map(|(number, category)| (number, category.name.as_str())).unzip();
    let class = |node: Node<'_>| Ok(numbers[node.choice("open class", &names)?]);
    let classes = |key| {
        node.get(key).into_iter().flat_map(Node::one_or_more).map(class).collect::<Checked<_>>()
    };
    Ok(Alternation {
        from: class(node.require("from")?)?,
        to: class(node.require("to")?)?,
        required: classes("if")?,
        excluded: classes("unless")?,
    })
}

/// Words of a type that no rule takes stay unknown.
fn add_types(listed: &mut Dictionary, categories: &[Category], rules: &[Rule], lexicon: &Lexicon) {
    let mut is_used = vec![false; categories.len()];
    rules.iter().flat_map(Rule::holes).for_each(|category| is_used[category] = true);
    let classes = (0..categories.len()).filter(|&at| categories[at].kind == Kind::Listed);
    let types = lexicon.structure().types();
    for (class, words) in classes.zip(types).filter(|&(class, _)| is_used[class]) {
        listed.add_type(class, &words.members, lexicon);
    }
}

/// The fields that the spec names besides `source` and `target` take their places, in order.
fn fields(lexicon: &Lexicon, usual_split: Split) -> [(String, Split); 2] {
    let declared = || lexicon.settings().fields.iter().map(|(name, _)| name.as_str());
    let mut others = declared().filter(|name| ![SOURCE, TARGET].contains(name));
    [SOURCE, TARGET].map(|usual| {
        let name =
            declared().find(|name| *name == usual).or_else(|| others.next()).unwrap_or(usual);
        (name.to_owned(), lexicon.split_of(name).unwrap_or(usual_split))
    })
}

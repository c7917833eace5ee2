//! A model as people read it: named types of words, and named nonterminals with their rules.
//!
//! A model has only a set of fillers for each slot. `Outline::of` makes a type or a nonterminal of each
//! set, and names it after an example. `rule` writes each rule in the notation of specs. A rule that
//! several nonterminals share is written once.

mod rule;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::model::Model;
use super::pairs::Pairs;
use super::parts::{Order, Parts};
use super::pattern::{Pattern, Token};
use super::ruleset::{Filler, START};
use crate::data::{Detokeniser, Examples, Split};

/// The most tokens of an example that go into a name.
const NAME_LENGTH: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct Outline {
    /// How sources and targets are cut.
    pub(crate) splits: [Split; 2],
    pub(crate) has_capitals: bool,
    pub(crate) types: Vec<(String, Vec<String>)>,
    pub(crate) meanings: BTreeMap<String, String>,
    /// The first is the start. There are none if nothing was learned.
    pub(crate) nonterminals: Vec<(String, Vec<WrittenRule>)>,
    /// The gathered parts, each with its joiner.
    pub(crate) gathered: Vec<(String, String)>,
    /// The rules that do more than name a type or a nonterminal.
    pub(super) rule_count: usize,
}

/// A rule in the notation of specs.
#[derive(Debug, Clone, Default)]
pub(crate) struct WrittenRule {
    pub(crate) source: String,
    /// `None` if the source is one nonterminal, whose meaning is kept.
    pub(crate) target: Option<String>,
    /// The gathered parts that it states, each with its items.
    pub(crate) parts: Vec<(String, Vec<String>)>,
    /// A source, its target unless that was recoded, and the number of times that the rule was used.
    pub(crate) example: Option<(Vec<String>, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Member {
    Type(usize),
    Rule(u32),
}

type Members = BTreeSet<Member>;

struct Writer<'a> {
    model: &'a Model<'a>,
    pairs: &'a Pairs,
    detokenisers: [Detokeniser; 2],
    /// How often each word and rule was used.
    counts: BTreeMap<Filler, usize>,
    examples: BTreeMap<u32, Pattern>,
    /// What each slot takes.
    members: Vec<Members>,
    names: IndexMap<Members, String>,
    /// The rules for recoded targets.
    parts: BTreeMap<u32, Parts<'a>>,
    gathered: Vec<(String, String)>,
    /// A type for each literal that a variable is named after, since only holes have positions.
    anchors: BTreeMap<Token, String>,
}

impl Outline {
    pub(super) fn of(model: &Model<'_>, pairs: &Pairs, examples: &Examples, order: Order) -> Self {
        let mut counts = BTreeMap::new();
        for (&filler, rows) in model.slots.iter().flatten() {
            *counts.entry(filler).or_default() += rows.len();
        }
        let mut types = IndexSet::<BTreeSet<Token>>::new();
        let mut members = vec![Members::new(); model.slots.len()];
        for (slot, uses) in model.slots.iter().enumerate() {
            let mut words = BTreeSet::new();
            for &filler in uses.keys() {
                match filler {
                    Filler::Word(word) => words.insert(word),
                    Filler::Rule(rule) => members[slot].insert(Member::Rule(rule)),
                };
            }
            members[slot]
                .extend((!words.is_empty()).then(|| Member::Type(types.insert_full(words).0)));
        }
        let detokenisers = [0, 1].map(|side| {
            let short =
                examples.iter().enumerate().filter(|&(at, _)| !pairs.of_example(at).is_long());
            let texts = Vec::from_iter(short.map(|(_, example)| example.text(side)));
            Detokeniser::learn(&texts, pairs.splits[side])
        });
        let (examples, names) = (examples_of_rules(model), IndexMap::new());
        let rules = (0..model.rules.patterns.len() as u32)
            .filter(|&it| counts.contains_key(&Filler::Rule(it)));
        let decoded =
            |rule| Some((rule, Parts::of(model, pairs.variables.as_ref()?, rule, order)?));
        let (decoded, gathered, anchors) =
            (rules.filter_map(decoded).collect(), rule::gathered(pairs), BTreeMap::new());
        let mut writer = Writer {
            model,
            pairs,
            detokenisers,
            counts,
            examples,
            members,
            names,
            parts: decoded,
            gathered,
            anchors,
        };

        let mut taken = FxHashSet::default();
        let mut types: Vec<_> = (types.iter().enumerate())
            .map(|(nth, words)| writer.word_type(nth, words, &mut taken))
            .collect();
        types.extend(writer.anchor_types(&mut taken));
        let start = writer.start_of_lists();
        let sets = nonterminal_sets(&writer.members);
        let parts: Vec<_> = sets.iter().map(|set| parts(set, &sets)).collect();
        let mut names = Vec::new();
        for (set, (_, own)) in sets.iter().zip(&parts) {
            let name = match names.is_empty() {
                true => "sentence".to_owned(),
                false => writer.nonterminal_name(set, own, &mut taken),
            };
            writer.names.entry(set.clone()).or_insert(name.clone());
            names.push(name);
        }
        let nonterminals = names.into_iter().zip(&parts).map(|(name, (inner, own))| {
            let alias = |set: &&Members| WrittenRule {
                source: format!("{{{}}}", writer.names[*set]),
                ..WrittenRule::default()
            };
            (name, inner.iter().map(alias).chain(own.iter().map(|&it| writer.rule(it))).collect())
        });
        let meanings = writer.counts.keys().filter_map(|filler| match *filler {
            Filler::Word(word) => {
                Some([word, model.meanings.of(word)?].map(|it| pairs.text(it).to_owned()).into())
            }
            Filler::Rule(_) => None,
        });
        Self {
            splits: pairs.splits,
            has_capitals: pairs.has_capitals,
            types,
            meanings: meanings.collect(),
            nonterminals: start.into_iter().chain(nonterminals).collect(),
            gathered: writer.gathered.clone(),
            rule_count: writer.examples.len(),
        }
    }
}

impl Writer<'_> {
    fn word_type(
        &mut self,
        nth: usize,
        words: &BTreeSet<Token>,
        taken: &mut FxHashSet<String>,
    ) -> (String, Vec<String>) {
        let mut words: Vec<Token> = words.iter().copied().collect();
        words.sort_by_key(|&word| {
            (usize::MAX - self.counts[&Filler::Word(word)], self.pairs.text(word))
        });
        let name =
            fresh(words.iter().map(|&word| self.name_after("like", &[word])).collect(), taken);
        self.names.insert(Members::from([Member::Type(nth)]), name.clone());
        (name, words.iter().map(|&word| self.pairs.text(word).to_owned()).collect())
    }

    /// After an example of its commonest rule, preferring those that it does not share.
    fn nonterminal_name(
        &self,
        set: &Members,
        own: &[Member],
        taken: &mut FxHashSet<String>,
    ) -> String {
        let mut rules: Vec<u32> = (set.iter())
            .filter_map(|member| if let Member::Rule(rule) = *member { Some(rule) } else { None })
            .collect();
        rules.sort_by_key(|&it| {
            (!own.contains(&Member::Rule(it)), usize::MAX - self.counts[&Filler::Rule(it)])
        });
        let examples = rules.iter().filter_map(|rule| self.examples.get(rule));
        fresh(examples.map(|example| self.name_after("as_in", &example.source)).collect(), taken)
    }

    fn name_after(&self, prefix: &str, tokens: &[Token]) -> String {
        let letters =
            |&token: &Token| self.pairs.text(token).replace(|c: char| !c.is_alphanumeric(), "");
        let words = tokens.iter().map(letters).filter(|word| !word.is_empty()).take(NAME_LENGTH);
        words.fold(prefix.to_owned(), |name, word| format!("{name}_{word}"))
    }
}

/// The first of the names that is free, or else the first with a number.
fn fresh(names: Vec<String>, taken: &mut FxHashSet<String>) -> String {
    let stem = names.first().cloned().unwrap_or_default();
    let mut names = names.into_iter().chain((2..).map(|count| format!("{stem}_{count}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// The sets that become nonterminals: the start's, each slot's, and what two of those share, so that a
/// rule is written once. After the start, the larger come first.
fn nonterminal_sets(members: &[Members]) -> Vec<Members> {
    let has_rules = |set: &Members| matches!(set.last(), Some(Member::Rule(_)));
    let mut sets: IndexSet<Members> = members.iter().filter(|it| has_rules(it)).cloned().collect();
    if !members[START].is_empty() {
        sets.shift_insert(0, members[START].clone());
    }
    let mut by_holders = BTreeMap::<Vec<usize>, Members>::new();
    for &member in sets.iter().flatten().collect::<BTreeSet<_>>() {
        let holders = (0..sets.len()).filter(|&at| sets[at].contains(&member)).collect();
        by_holders.entry(holders).or_default().insert(member);
    }
    for (holders, group) in by_holders.into_iter().filter(|(_, group)| has_rules(group)) {
        let is_least =
            |&one: &usize| holders.iter().all(|&other| sets[one].is_subset(&sets[other]));
        if !holders.iter().any(is_least) {
            sets.insert(group);
        }
    }
    let mut sets: Vec<Members> = sets.into_iter().collect();
    sets.get_mut(1..).unwrap_or_default().sort_by_key(|set| usize::MAX - set.len());
    sets
}

/// The smaller nonterminals that one includes, and the members that are left.
fn parts<'a>(set: &Members, sets: &'a [Members]) -> (Vec<&'a Members>, Vec<Member>) {
    let (mut inner, mut rest) = (Vec::new(), set.clone());
    for other in sets
        .iter()
        .filter(|other| other.len() < set.len() && matches!(other.last(), Some(Member::Rule(_))))
    {
        if other.is_subset(&rest) {
            rest.retain(|member| !other.contains(member));
            inner.push(other);
        }
    }
    (inner, rest.into_iter().collect())
}

/// A short phrase for each rule, of fillers that were often seen in its slots.
fn examples_of_rules(model: &Model<'_>) -> BTreeMap<u32, Pattern> {
    /// Copying can double a target with each rule.
    const MAX_LENGTH: usize = 200;
    let mut examples = BTreeMap::<u32, Pattern>::new();
    loop {
        let mut found = Vec::new();
        for (rule, pattern) in
            (0..).zip(&model.rules.patterns).filter(|it| !examples.contains_key(&it.0))
        {
            let mut chosen: Vec<Pattern> = Vec::new();
            for slot in model.rules.slots(rule) {
                let options = model.slots[slot].iter().filter_map(|(&filler, rows)| {
                    let example = match filler {
                        Filler::Word(it) => {
                            Pattern { source: vec![it], target: vec![model.meanings.of(it)?] }
                        }
                        Filler::Rule(rule) => examples.get(&rule)?.clone(),
                    };
                    Some((
                        (rows.is_empty(), chosen.contains(&example), usize::MAX - rows.len()),
                        example,
                    ))
                });
                chosen.extend(options.min().map(|(_, example)| example));
            }
            let is_used = || model.slots.iter().any(|uses| uses.contains_key(&Filler::Rule(rule)));
            if chosen.len() == pattern.arity() && is_used() {
                let mut example = pattern.filled_with(&chosen);
                example.source.truncate(MAX_LENGTH);
                example.target.truncate(MAX_LENGTH);
                found.push((rule, example));
            }
        }
        if found.is_empty() {
            return examples;
        }
        examples.extend(found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;

    #[test]
    fn a_rule_that_two_nonterminals_share_is_written_once() {
        let rows = [
            "see big @ => S G @",
            "see red @ => S R @",
            "hit big @ => H G @",
            "hit old @ => H O @",
        ];
        let rows = with_each("a b", &rows);
        let pairs = Pairs::tiny(&rows);
        let rules = [
            "see $0 => S $0",
            "hit $0 => H $0",
            "big $0 => G $0",
            "red $0 => R $0",
            "old $0 => O $0",
        ];
        let examples = Examples::from_pairs(rows.iter().filter_map(|row| row.split_once(" => ")));
        let outline = Outline::of(&pairs.observed(&rules), &pairs, &examples, Order::Words);
        let written = outline.nonterminals.iter().map(|(name, rules)| {
            format!("{name}: {}", Vec::from_iter(rules.iter().map(|it| &*it.source)).join(" | "))
        });
        assert_eq!(
            Vec::from_iter(written),
            [
                "sentence: see {a:as_in_red_a} | hit {a:as_in_old_a}",
                "as_in_red_a: {as_in_big_a} | red {a:like_a}",
                "as_in_old_a: {as_in_big_a} | old {a:like_a}",
                "as_in_big_a: big {a:like_a}",
            ]
        );
    }
}

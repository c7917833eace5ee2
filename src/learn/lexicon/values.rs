//! The recipe for targets that say what each value is: SQL, labelled brackets and tool calls.
//!
//! A word is a value that its sentence mentions, and a type is the values of one place.
//!
//! Places are pooled if they have the same key or share half of their values, but two columns of a
//! database never are. Two tools share the values of a key only if those look alike and are
//! introduced alike. A place takes another's numbers only within its own range.

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments;
use super::bitext::Bitext;
use super::evidence::Evidence;
use super::findings::{Learned, Reason, empty_entries, sense};
use crate::data::tree::{AND, NOWHERE, Syntax, placed_values};
use crate::data::{Examples, Split, Token, TokenKind, caseless, composed, starts_sentence, tokens};
use crate::learn::thresholds::lexicon::LONGEST_MULTIWORD as LONGEST;
use crate::lexicon::WordType;

type Values = IndexSet<String>;

#[derive(Default)]
struct Place {
    /// Those that a sentence mentions.
    values: Values,
    /// Those that one mentions letter for letter.
    verbatim: FxHashSet<String>,
    /// How often each is.
    mentions: FxHashMap<String, usize>,
    /// How sentences introduce them, if they are arguments.
    contexts: IndexSet<String>,
    mentioned: usize,
    uses: usize,
}

pub(super) fn learn(corpus: &Bitext, examples: &Examples, syntax: Syntax) -> Learned {
    let (mut places, spellings) = survey(corpus, examples, syntax);
    // A label that its sentence holds now and then, such as a sentiment, is not copied from it.
    places.retain(|_, place| {
        place.mentioned > 0 && (syntax != Syntax::Json || 2 * place.mentioned >= place.uses)
    });
    if syntax == Syntax::Sql {
        places.values_mut().for_each(Place::drop_misspelt);
    }
    let mut entries = empty_entries(corpus, examples.fields(), true);
    let mut words = FxHashMap::default();
    for (value, spelling) in &spellings {
        // Two columns may spell one name in two ways, and a word has one meaning.
        let mut free =
            [spelling, value].into_iter().filter(|word| !entries.meanings.contains_key(*word));
        if let Some(word) = free.next() {
            words.insert(value, word);
            entries.meanings.insert(word.clone(), vec![value.clone()]);
        }
    }
    let mut evidence = FxHashMap::default();
    for (after, values) in types(&places, syntax) {
        let spelled = || values.iter().filter_map(|value| Some((value, *words.get(value)?)));
        let words = spelled().map(|(_, word)| word.clone()).collect();
        let word_type = WordType { name: format!("in {}", after[0]), words, after };
        for (value, word) in spelled() {
            let mut of_word = Evidence::default();
            for place in word_type.after.iter().filter_map(|name| places.get(name)) {
                let uses = place.mentions.get(value).copied().unwrap_or(0);
                of_word.uses += uses;
                of_word.predicted += if place.values.len() > 1 { uses } else { 0 };
            }
            evidence.insert(sense(&word_type, word), of_word);
        }
        entries.types.push(word_type);
    }
    entries.types.retain(|it| !it.words.is_empty());
    let listed = FxHashSet::from_iter(entries.types.iter().flat_map(|it| it.words.clone()));
    entries.meanings.retain(|word, _| listed.contains(word));

    let exchanged = FxHashSet::from_iter(
        entries.types.iter().filter(|it| it.words.len() > 1).flat_map(|it| &it.words),
    );
    let alone = entries
        .meanings
        .keys()
        .filter(|word| !exchanged.contains(word))
        .map(|word| (word.clone(), Reason::NoPeer));
    let source = &corpus.source;
    let in_values = FxHashSet::from_iter(
        listed.iter().flat_map(|word| tokens(word, source.split)).map(|it| caseless(it.text)),
    );
    let others = source
        .all_units()
        .filter(|&it| source.is_word(it) && !in_values.contains(&caseless(source.text(it))));
    let left_alone =
        alone.chain(others.map(|it| (source.text(it).to_owned(), Reason::NoValue))).collect();
    Learned { entries, left_alone, note: corpus.note.clone(), evidence }
}

impl Place {
    /// A database compares letter for letter. So `'english'` is a mistake in a column of `'Dutch'` and
    /// `'French'`, unless its question spells it so too, and of two spellings one must be.
    fn drop_misspelt(&mut self) {
        let has_capital = |value: &&String| value.contains(char::is_uppercase);
        let capitals = self.values.iter().filter(has_capital).count();
        let lower = self
            .values
            .iter()
            .filter(|it| it.contains(char::is_lowercase) && !has_capital(it))
            .count();
        let folded = FxHashSet::from_iter(
            self.values.iter().filter(has_capital).map(|it| it.to_lowercase()),
        );
        let is_misspelt = |value: &String| {
            let is_lower = value.contains(char::is_lowercase) && !has_capital(&value);
            is_lower
                && (folded.contains(value) || capitals > lower && !self.verbatim.contains(value))
        };
        self.values = self.values.iter().filter(|value| !is_misspelt(value)).cloned().collect();
    }
}

/// Each place, and how sentences spell each value.
fn survey(
    corpus: &Bitext,
    examples: &Examples,
    syntax: Syntax,
) -> (IndexMap<String, Place>, IndexMap<String, String>) {
    let (mut places, mut spellings) =
        (IndexMap::<String, Place>::new(), IndexMap::<String, Option<String>>::new());
    let (split, fields) = (corpus.source.split, examples.fields());
    for example in corpus.origins.iter().map(|&row| examples.at(row)) {
        let texts = || example.texts().zip(fields);
        let sentences = texts()
            .filter(|it| *it.1 == fields[0])
            .map(|(text, _)| (text, Vec::from_iter(tokens(text, split))));
        let sentences = Vec::from_iter(sentences);
        for parts in texts().filter(|it| *it.1 != fields[0]).map(|(text, _)| syntax.parts(text)) {
            for (name, part) in
                placed_values(&parts).filter(|it| it.0 != NOWHERE && may_move(&it.1.text, split))
            {
                let (place, value) =
                    (places.entry(name.to_owned()).or_default(), composed(&part.text));
                place.uses += 1;
                let find = |(text, cut): &(_, Vec<Token<'_>>)| {
                    Some((*text, mention(cut, &value, split, syntax)?))
                };
                let Some((sentence, bytes)) = sentences.iter().find_map(find) else { continue };
                place.mentioned += 1;
                if syntax == Syntax::Json {
                    place.contexts.extend(arguments::context(name, sentence, &bytes));
                }
                *place.mentions.entry(value.to_string()).or_default() += 1;
                place.values.insert(value.to_string());
                let spelling = spellings.entry(value.to_string()).or_default();
                let said = composed(&sentence[bytes.clone()]);
                place.verbatim.extend((said == value).then(|| value.to_string()));
                // The capital that opens a sentence is not the word's.
                if !starts_sentence(sentence, bytes.start) && (spelling.is_none() || said == value)
                {
                    *spelling = Some(said.into_owned());
                }
            }
        }
    }
    (
        places,
        spellings.into_iter().map(|(value, said)| (value.clone(), said.unwrap_or(value))).collect(),
    )
}

/// 0 and 1 may be flags, and the words around 1 are in the singular.
pub(super) fn never_moves(value: &str) -> bool {
    ["0", "1", "true", "false", "null", "none"].iter().any(|it| it.eq_ignore_ascii_case(value))
}

fn may_move(value: &str, split: Split) -> bool {
    let count = tokens(value, split)
        .filter(|token| token.kind == TokenKind::Word)
        .take(4 * LONGEST)
        .count();
    let most = if split == Split::Unspaced { 3 * LONGEST } else { LONGEST };
    (1..=most).contains(&count) && value.trim() == value && !never_moves(value)
}

/// Where a part of the sentence is the value. A parse that repeats its words has their case too.
fn mention(
    sentence: &[Token<'_>],
    value: &str,
    split: Split,
    syntax: Syntax,
) -> Option<std::ops::Range<usize>> {
    let value = Vec::from_iter(tokens(value, split));
    let is_same = |(said, meant): (&Token<'_>, &Token<'_>)| match composed(said.text) {
        said if syntax == Syntax::Brackets => said == meant.text,
        said => caseless(&said) == caseless(meant.text),
    };
    let run = sentence.windows(value.len()).find(|run| run.iter().zip(&value).all(is_same))?;
    (run.len() < sentence.len()).then(|| run[0].start..run[run.len() - 1].end())
}

/// The places of each type, and its values.
fn types(places: &IndexMap<String, Place>, syntax: Syntax) -> Vec<(Vec<String>, Values)> {
    let mut single = IndexMap::<&str, Values>::new();
    for (name, place) in places {
        name.split(AND)
            .for_each(|name| single.entry(name).or_default().extend(place.values.iter().cloned()));
    }
    // Two columns of a database that share a value may still be different things.
    let mut types = match syntax {
        Syntax::Sql => {
            single.iter().map(|(name, values)| (vec![name.to_string()], values.clone())).collect()
        }
        Syntax::Json => arguments::pool(pool(&single), |name| Some(&places.get(name)?.contexts)),
        _ => pool(&single),
    };
    let type_of = FxHashMap::from_iter(
        types
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.0.iter().map(move |name| (name.clone(), at))),
    );
    for name in places.keys().filter(|name| name.contains(AND)) {
        let all = Vec::from_iter(name.split(AND).map(|name| &types[type_of[name]].1));
        let common = all[0].iter().filter(|value| all.iter().all(|values| values.contains(*value)));
        types.push((vec![name.clone()], common.cloned().collect()));
    }
    types
}

/// Places that are seen to take the same things lend each other their values.
fn pool(places: &IndexMap<&str, Values>) -> Vec<(Vec<String>, Values)> {
    // A value in more places says nothing of any two, and would make the work quadratic.
    const MOST_PLACES: usize = 50;
    let mut holders = IndexMap::<&str, Vec<usize>>::new();
    for (at, values) in places.values().enumerate() {
        values.iter().for_each(|value| holders.entry(value).or_default().push(at));
    }
    let mut shared = IndexMap::<[usize; 2], usize>::new();
    for holders in holders.values().filter(|it| it.len() <= MOST_PLACES) {
        for (nth, &a) in holders.iter().enumerate() {
            holders[..nth].iter().for_each(|&b| *shared.entry([b, a]).or_default() += 1);
        }
    }
    let numbers = Vec::from_iter(
        places
            .values()
            .map(|values| values.iter().map(|it| it.parse().ok()).collect::<Option<Vec<f64>>>()),
    );
    let key = |at: usize| places.get_index(at).and_then(|it| it.0.rsplit('.').next());
    let (mut pools, mut borrowed) =
        (UnionFind::new(places.len()), vec![Values::new(); places.len()]);
    for ([a, b], count) in shared {
        let overlaps = 2 * count >= places[a].len().min(places[b].len());
        match (&numbers[a], &numbers[b]) {
            // Any two quantities share numbers, so each takes only those within its own range.
            (Some(_), Some(_)) if overlaps || key(a) == key(b) => {
                for (to, from) in [(a, b), (b, a)] {
                    let own = || numbers[to].iter().flatten();
                    let is_within = |it: &f64| {
                        own().any(|low| low < it)
                            && own().any(|high| it < high)
                            && (it.fract() == 0.0 || own().any(|it| it.fract() != 0.0))
                    };
                    let lent = places[from]
                        .iter()
                        .zip(numbers[from].iter().flatten())
                        .filter(|it| is_within(it.1));
                    borrowed[to].extend(lent.map(|it| it.0.clone()));
                }
            }
            (None, None) if key(a) == key(b) || overlaps && count > 1 => _ = pools.union(a, b),
            _ => {}
        }
    }
    let mut types = IndexMap::<usize, (Vec<String>, Values)>::new();
    for (at, ((name, values), borrowed)) in places.iter().zip(borrowed).enumerate() {
        let (names, all) = types.entry(pools.find(at)).or_default();
        names.push(name.to_string());
        all.extend(values.iter().cloned().chain(borrowed));
    }
    types.into_values().collect()
}

impl Learned {
    /// Adds what another recipe learned of other words and places: `NYC` for `New York`, or the words
    /// of a term inside a string.
    pub(super) fn complete_with(&mut self, other: Self) {
        let own = &mut self.entries;
        let places = FxHashSet::from_iter(own.types.iter().flat_map(|it| it.after.clone()));
        let taken = FxHashSet::from_iter(
            own.meanings
                .iter()
                .flat_map(|(word, values)| values.iter().chain([word]))
                .map(|it| it.to_lowercase()),
        );
        let meanings =
            |word: &String| other.entries.meanings.get(word).cloned().unwrap_or_default();
        let is_free = |word: &String| {
            meanings(word).iter().chain([word]).all(|it| !taken.contains(&it.to_lowercase()))
        };
        let is_new = |it: &&WordType| {
            it.words.iter().all(is_free) && !it.after.iter().any(|place| places.contains(place))
        };
        let added = Vec::from_iter(other.entries.types.iter().filter(is_new).cloned());
        let moving = FxHashSet::from_iter(added.iter().flat_map(|it| &it.words).flat_map(meanings));
        // The kernel must know of a word that shares its meaning with one that moves.
        own.fixed.extend(
            other
                .entries
                .fixed
                .iter()
                .filter(|word| is_free(word) && meanings(word).iter().any(|it| moving.contains(it)))
                .cloned(),
        );
        let words =
            IndexSet::<&String>::from_iter(added.iter().flat_map(|it| &it.words).chain(&own.fixed));
        own.meanings.extend(words.iter().map(|&word| (word.clone(), meanings(word))));
        self.left_alone.retain(|(word, _)| !words.contains(word));
        own.types.extend(added);
        other
            .evidence
            .into_iter()
            .for_each(|(sense, it)| _ = self.evidence.entry(sense).or_insert(it));
    }
}

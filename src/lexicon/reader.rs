//! Finding an example's symbols, choosing their senses, and deciding which must stay.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::matcher::{Match, Matcher};
use super::reading::{Mention, Reading};
use super::{Lexicon, Symbol, Words};
use crate::data::tree::{Part, Quoting, Role, Syntax};
use crate::data::{
    Case, Example, Examples, Split, Token, composed, governor, starts_sentence, tokens,
};

/// Reads the examples of one table.
#[derive(Debug, Clone)]
pub(crate) struct Reader {
    /// One for each text of an example.
    texts: Vec<Text>,
    /// For rows of no world that the lexicon knows: a matcher for each text.
    matchers: Vec<Matcher>,
    /// The same for each world.
    within: FxHashMap<Arc<str>, Vec<Matcher>>,
    /// Whether a word that opens a sentence gets a capital. A parse that repeats the words would not.
    capitalises: bool,
    paired: bool,
    /// In lower case.
    keep: Vec<String>,
    /// Symbols that `keep` names outright.
    kept: Vec<Symbol>,
}

#[derive(Debug, Clone)]
struct Text {
    split: Split,
    syntax: Option<Syntax>,
    /// Whether it is in the first field, where people write sentences.
    is_prose: bool,
}

/// The mentions whose sense depends on the rest of the example, with their senses.
type Undecided = Vec<(Mention, SmallVec<[Symbol; 2]>)>;

impl Reader {
    /// Mentions that overlap a text of `keep` are pinned.
    pub(crate) fn new(lexicon: &Lexicon, examples: &Examples, keep: &[String]) -> Self {
        let fields = examples.fields();
        let text = |field: &String| Text {
            split: lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field)),
            syntax: lexicon.syntax_of(field),
            is_prose: *field == fields[0],
        };
        let texts = Vec::from_iter(fields.iter().map(text));
        let has = |syntax| texts.iter().any(|text| text.syntax == Some(syntax));
        // A literal or an argument shows that the word is meant, however the sentence spells it.
        let is_caseless = lexicon.settings().paired && (has(Syntax::Sql) || has(Syntax::Json));
        let matchers = |symbols: &[Symbol]| {
            let matcher = |(field, text): (&String, &Text)| {
                Matcher::new(lexicon, symbols, field, text.split, is_caseless && text.is_prose)
            };
            fields.iter().zip(&texts).map(matcher).collect()
        };
        let (mut everywhere, mut within) =
            (Vec::new(), FxHashMap::<Arc<str>, Vec<Symbol>>::default());
        for symbol in lexicon.symbols() {
            match &lexicon.sign(symbol).within {
                Some(world) => within.entry(world.clone()).or_default().push(symbol),
                None => everywhere.push(symbol),
            }
        }
        let keep: Vec<String> =
            keep.iter().map(|text| composed(text.trim()).to_lowercase()).collect();
        Self {
            matchers: matchers(&everywhere),
            within: within
                .into_iter()
                .map(|(world, own)| (world, matchers(&[&everywhere[..], &own].concat())))
                .collect(),
            capitalises: !has(Syntax::Brackets),
            paired: lexicon.settings().paired && fields.iter().any(|field| *field != fields[0]),
            kept: lexicon
                .symbols()
                .filter(|&symbol| {
                    keep.iter().any(|text| *text == composed(lexicon.text(symbol)).to_lowercase())
                })
                .collect(),
            keep,
            texts,
        }
    }

    /// The symbols that are pinned in every example.
    pub(crate) fn kept(&self) -> &[Symbol] {
        &self.kept
    }

    pub(crate) fn read(&self, lexicon: &Lexicon, words: &Words, example: Example<'_>) -> Reading {
        let mut reading = Reading { pinned: self.kept.clone(), ..Reading::default() };
        let (mut undecided, mut cut) = (Undecided::new(), Vec::with_capacity(64));
        let world = lexicon
            .settings()
            .scope
            .as_deref()
            .and_then(|column| self.within.get(&*composed(example.column(column)?)));
        for (position, (text, matcher)) in
            example.texts().zip(world.unwrap_or(&self.matchers)).enumerate()
        {
            let Text { split, syntax, .. } = self.texts[position];
            let mut read = |cut: &[Token<'_>], run: Range<usize>, part: Option<&Part<'_>>| {
                let kept = self.kept_tokens(&cut[run.clone()], split);
                for mut found in matcher.matches(&cut[run.clone()]) {
                    let is_kept = kept
                        .iter()
                        .any(|it| it.start < found.tokens.end && found.tokens.start < it.end);
                    let is_partial = syntax.is_some_and(Syntax::has_atomic_values)
                        && found.tokens.len() < run.len();
                    found.tokens = run.start + found.tokens.start..run.start + found.tokens.end;
                    let bytes = cut[found.tokens.start].start..cut[found.tokens.end - 1].end();
                    let bytes = part.map_or(bytes.clone(), |part| part.locate(text, bytes));
                    let senses = senses_here(lexicon, &found, cut, part.is_some());
                    let frozen = senses.is_empty()
                        || is_kept
                        || is_partial
                        || !self.trusts_case(position, text, bytes.start, found.case);
                    if frozen {
                        reading.symbols.extend(found.symbols);
                    }
                    // A homograph of what is here must not come in: the text would not tell them apart.
                    reading.pinned.extend(
                        found.symbols.iter().filter(|symbol| frozen || !senses.contains(symbol)),
                    );
                    let Some(&symbol) = senses.first() else { continue };
                    let case = self.case_of(position, text, bytes.start, found.case);
                    let quoting = part.map_or(Quoting::Plain, |part| part.quoting);
                    let mention = Mention { text: position, bytes, symbol, case, quoting };
                    if senses.len() == 1 {
                        reading.symbols.push(symbol);
                        reading.mentions.push(mention);
                    } else {
                        undecided.push((mention, senses));
                    }
                }
            };
            let Some(syntax) = syntax else {
                cut.clear();
                cut.extend(tokens(text, split));
                read(&cut, 0..cut.len(), None);
                continue;
            };
            let (parts, mut cut) = (syntax.parts(text), Vec::with_capacity(64));
            for part in &parts {
                let start = cut.len();
                cut.extend(part.tokens(split));
                if matches!(part.role, Role::Value | Role::Operator) {
                    read(&cut, start..cut.len(), Some(part));
                }
            }
        }
        sort_set(&mut reading.symbols);
        if !undecided.is_empty() {
            choose_senses(&mut reading, words, undecided);
        }
        if self.paired {
            pin_unpaired(&mut reading, lexicon, words);
        }
        sort_set(&mut reading.pinned);
        reading
    }

    /// Whether `Red` or `RED` is surely the word `red`. Elsewhere it may be a name or a keyword.
    fn trusts_case(&self, position: usize, text: &str, start: usize, case: Case) -> bool {
        case == Case::Listed
            || self.texts[position].is_prose && !self.paired
            || case == Case::Capitalised && self.capitalises && starts_sentence(text, start)
    }

    /// A name that starts a sentence may be replaced by a common word.
    fn case_of(&self, position: usize, text: &str, start: usize, found: Case) -> Case {
        let opens = self.capitalises
            && self.texts[position].is_prose
            && text[start..].starts_with(char::is_uppercase)
            && starts_sentence(text, start);
        if opens && found == Case::Listed { Case::Capitalised } else { found }
    }

    fn kept_tokens(&self, cut: &[Token<'_>], split: Split) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for text in &self.keep {
            let phrase: Vec<&str> = tokens(text, split).map(|token| token.text).collect();
            for (start, window) in cut.windows(phrase.len().max(1)).enumerate() {
                if window
                    .iter()
                    .map(|token| composed(token.text).to_lowercase())
                    .eq(phrase.iter().copied())
                {
                    runs.push(start..start + phrase.len());
                }
            }
        }
        runs
    }
}

/// The symbols that ask for the word before this match, or else those that ask for none.
fn senses_here(
    lexicon: &Lexicon,
    found: &Match<'_>,
    cut: &[Token<'_>],
    is_tree: bool,
) -> SmallVec<[Symbol; 2]> {
    let symbols = || found.symbols.iter().copied();
    let anywhere = |&symbol: &Symbol| lexicon.sign(symbol).after.is_empty();
    if symbols().all(|symbol| anywhere(&symbol)) {
        return symbols().collect();
    }
    let before = cut[..found.tokens.start].iter().rev().map(|token| (token.text, token.kind));
    let head = governor(before).map(|distance| found.tokens.start - distance);
    // In `on = the(table)`, the key is the table's too.
    let key =
        head.and_then(|at| at.checked_sub(2)).filter(|&at| is_tree && cut[at + 1].text == "=");
    let asking = |at: usize| {
        let head = composed(cut[at].text);
        let senses =
            symbols().filter(|&symbol| lexicon.sign(symbol).after.iter().any(|word| *word == head));
        Some(SmallVec::from_iter(senses)).filter(|senses| !senses.is_empty())
    };
    head.into_iter()
        .chain(key)
        .find_map(asking)
        .unwrap_or_else(|| symbols().filter(anywhere).collect())
}

/// A word with several senses has the one whose meaning is in the example.
fn choose_senses(reading: &mut Reading, words: &Words, undecided: Undecided) {
    let certain = reading.symbols.clone();
    let is_meant = |sense: &Symbol| {
        words.meanings(*sense).iter().any(|meaning| certain.binary_search(meaning).is_ok())
    };
    for (mention, senses) in undecided {
        let (meant, others): (Vec<Symbol>, Vec<Symbol>) =
            senses.iter().partition(|sense| is_meant(sense));
        if let [symbol] = meant[..] {
            reading.mentions.push(Mention { symbol, ..mention });
            reading.symbols.push(symbol);
            reading.pinned.extend(others);
        } else {
            reading.symbols.extend(&senses);
            reading.pinned.extend(&senses);
        }
    }
    reading.mentions.sort_unstable_by_key(|mention| (mention.text, mention.bytes.start));
    sort_set(&mut reading.symbols);
}

/// A word without its meaning, or the reverse, is doing a job that the lexicon knows nothing of.
/// So is a word that is said more often than it is meant.
fn pin_unpaired(reading: &mut Reading, lexicon: &Lexicon, words: &Words) {
    let mut mentioned: SmallVec<[Symbol; 32]> =
        reading.mentions.iter().map(|mention| mention.symbol).collect();
    mentioned.sort_unstable();
    let times = |symbol: &Symbol| {
        mentioned.partition_point(|other| other <= symbol)
            - mentioned.partition_point(|other| other < symbol)
    };
    for run in mentioned.chunk_by(|a, b| a == b).filter(|run| run.len() > 1) {
        let meanings = words.meanings(run[0]);
        reading.pinned.extend(
            (!meanings.is_empty() && meanings.iter().map(times).sum::<usize>() < run.len())
                .then_some(run[0]),
        );
    }
    for at in 0..reading.symbols.len() {
        let symbol = reading.symbols[at];
        for partners in [words.meanings(symbol), words.meant_by(symbol)] {
            if partners.is_empty() || partners.iter().any(|&partner| reading.holds(partner)) {
                continue;
            }
            // The partner may be here in another sense, which must not leave without it.
            let spelled_alike = |other: &&Symbol| {
                partners.iter().any(|&p| lexicon.text(p) == lexicon.text(**other))
            };
            reading.pinned.extend(reading.symbols.iter().filter(spelled_alike));
            reading.pinned.push(symbol);
        }
    }
}

fn sort_set(symbols: &mut Vec<Symbol>) {
    symbols.sort_unstable();
    symbols.dedup();
}

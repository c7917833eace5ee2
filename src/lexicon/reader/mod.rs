//! Finding an example's symbols, choosing their senses, and deciding which must stay.
//!
//! Start at [`Reader::read`]. The `matcher` finds the longest listed phrases in each text, `senses`
//! chooses among homographs, and `pairing` looks for words that lack their meanings. A lexicon of
//! annotated values is read by `slots` instead.
//!
//! A symbol that cannot be read with certainty is *pinned*: it may neither move nor be moved to in
//! that row.

mod matcher;
mod pairing;
mod senses;
mod slots;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::reading::{Mention, Reading};
use super::{Lexicon, Symbol, Words};
use crate::data::kinds::Annotation;
use crate::data::tree::{Part, Quoting, Role, Syntax};
use crate::data::{
    Case, Casing, Example, Examples, Split, TARGET, Token, Unit, Units, composed, fold,
    is_unspaced, starts_sentence, tokens,
};
use matcher::{Capitals, Match, Matcher};
use senses::{Undecided, choose_senses, senses_here};
use slots::Slots;

/// Reads the examples of one table.
#[derive(Debug, Clone)]
pub(crate) struct Reader {
    /// One for each text of an example.
    texts: Vec<Text>,
    /// For rows of no domain that the lexicon knows: a matcher for each text.
    matchers: Vec<Matcher>,
    /// The same for each domain.
    within: FxHashMap<Arc<str>, Vec<Matcher>>,
    /// Whether a word that opens a sentence gets a capital. A parse that repeats the words would not.
    capitalises: bool,
    casing: Casing,
    /// The position of the target.
    target: Option<usize>,
    paired: bool,
    /// The texts that the user wants kept, case-folded.
    keep: Vec<String>,
    /// Symbols that `keep` names outright.
    kept: Vec<Symbol>,
    /// For a lexicon of annotated values, which needs no matcher.
    slots: Option<Slots>,
}

#[derive(Debug, Clone, Copy)]
struct Text {
    split: Split,
    syntax: Option<Syntax>,
    /// Whether it is in the first field, where people write sentences.
    is_prose: bool,
    is_formula: bool,
}

/// How a match counts if it is only part of a [`Unit`], such as a longer word or an address.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InUnit {
    Mention,
    /// It may or may not be the symbol, so the symbol cannot move in this row.
    Pinned,
    /// It is not the symbol, and is left as it is.
    Hidden,
}

/// A row while it is read.
struct RowState<'a> {
    lexicon: &'a Lexicon,
    example: Example<'a>,
    reading: Reading,
    undecided: Undecided,
    /// The symbols that are spelled inside a unit, where they are no mentions.
    hidden: Vec<Symbol>,
}

impl Reader {
    /// Mentions that overlap a text of `keep` are pinned.
    pub(crate) fn new(lexicon: &Lexicon, examples: &Examples, keep: &[String]) -> Self {
        let fields = examples.fields();
        let text = |(position, field): (usize, &String)| Text {
            split: lexicon.split_of(field).unwrap_or_else(|| examples.split_of(field)),
            syntax: lexicon.syntax_of(field),
            is_prose: *field == fields[0],
            is_formula: lexicon.syntax_of(field).is_some() || examples.has_formulas(position),
        };
        let texts = Vec::from_iter(fields.iter().enumerate().map(text));
        let has = |syntax| texts.iter().any(|text| text.syntax == Some(syntax));
        // A literal or an argument shows that the word is meant, however the sentence spells it.
        let is_caseless = lexicon.settings().paired && (has(Syntax::Sql) || has(Syntax::Json));
        let casing = Casing::detect(examples.sample(1000).map(|row| row.text(0)));
        let matchers = |symbols: &[Symbol]| {
            let matcher = |(field, text): (&String, &Text)| {
                let capitals = match text.is_prose {
                    true if is_caseless => Capitals::Ignore,
                    true => Capitals::Uncertain,
                    false => Capitals::Distinguish,
                };
                Matcher::new(lexicon, symbols, field, (text.split, casing, capitals))
            };
            fields.iter().zip(&texts).map(matcher).collect()
        };
        let (mut everywhere, mut within) =
            (Vec::new(), FxHashMap::<Arc<str>, Vec<Symbol>>::default());
        let slots = lexicon.settings().annotated.then(|| Slots::new(lexicon, examples));
        for symbol in lexicon.symbols().filter(|_| slots.is_none()) {
            match &lexicon.sign(symbol).within {
                Some(domain) => within.entry(domain.clone()).or_default().push(symbol),
                None => everywhere.push(symbol),
            }
        }
        let keep: Vec<String> = keep.iter().map(|text| fold(text.trim()).into_owned()).collect();
        Self {
            matchers: matchers(&everywhere),
            within: within
                .into_iter()
                .map(|(domain, own)| (domain, matchers(&[&everywhere[..], &own].concat())))
                .collect(),
            capitalises: !has(Syntax::Brackets),
            casing,
            target: examples.position_of(TARGET),
            paired: lexicon.settings().paired && fields.iter().any(|field| *field != fields[0]),
            kept: lexicon
                .symbols()
                .filter(|&symbol| keep.iter().any(|text| *text == fold(lexicon.text(symbol))))
                .collect(),
            keep,
            slots,
            texts,
        }
    }

    pub(crate) fn casing(&self) -> Casing {
        self.casing
    }

    /// How it cuts the text at this position.
    pub(crate) fn split(&self, position: usize) -> Split {
        self.texts[position].split
    }

    /// The symbols that are pinned in every example.
    pub(crate) fn kept(&self) -> &[Symbol] {
        &self.kept
    }

    /// The annotation whose slots hold the words, if the lexicon is of such.
    pub(crate) fn annotation(&self) -> Option<&Arc<Annotation>> {
        self.slots.as_ref()?.annotation.as_ref()
    }

    pub(crate) fn read(&self, lexicon: &Lexicon, words: &Words, example: Example<'_>) -> Reading {
        if let Some(slots) = &self.slots {
            return self.read_slots(slots, lexicon, example);
        }
        let reading =
            Reading { pinned: self.kept[..].into(), casing: self.casing, ..Reading::default() };
        let mut state =
            RowState { lexicon, example, reading, undecided: Vec::new(), hidden: Vec::new() };
        let domain = lexicon
            .settings()
            .scope
            .as_deref()
            .and_then(|column| self.within.get(&*composed(example.column(column)?)));
        for (position, matcher) in domain.unwrap_or(&self.matchers).iter().enumerate() {
            let (text, Text { split, syntax, .. }) = (example.text(position), self.texts[position]);
            let parts = syntax.map(|syntax| syntax.parts(text));
            let mut all_tokens = Vec::with_capacity(64);
            let Some(parts) = &parts else {
                all_tokens.extend(tokens(text, split));
                self.read_run(&mut state, matcher, position, (&all_tokens, 0), None);
                continue;
            };
            for part in parts {
                let start = all_tokens.len();
                all_tokens.extend(part.tokens(split));
                if matches!(part.role, Role::Value | Role::Operator) {
                    self.read_run(&mut state, matcher, position, (&all_tokens, start), Some(part));
                }
            }
        }
        let RowState { mut reading, undecided, hidden, .. } = state;
        sort_set(&mut reading.symbols);
        if !undecided.is_empty() {
            choose_senses(&mut reading, words, undecided);
        }
        if self.paired || self.target.is_some() && words.has_meanings() {
            self.pin_unpaired(lexicon, words, example, &hidden, &mut reading);
        }
        // Here nothing shows whether a hidden word has its usual meaning, which would move without it.
        for &word in hidden.iter().filter(|&&it| self.target.is_none() || words.is_related(it)) {
            let held = words.meanings(word).iter().filter(|&&it| reading.holds(it));
            reading.pinned.extend(Vec::from_iter(held.copied()));
        }
        sort_set(&mut reading.pinned);
        reading
    }

    /// Reads those of `all_tokens` from `start` on, which are a whole text or one `part` of a tree.
    fn read_run(
        &self,
        state: &mut RowState<'_>,
        matcher: &Matcher,
        position: usize,
        (all_tokens, start): (&[Token<'_>], usize),
        part: Option<&Part<'_>>,
    ) {
        let RowState { lexicon, example, reading, undecided, hidden } = state;
        let (text, Text { split, syntax, is_formula, .. }) =
            (example.text(position), self.texts[position]);
        let (run, units) =
            (&all_tokens[start..], Units::of(part.map_or(text, |it| &it.text), split));
        let kept = self.kept_tokens(run, split);
        for found in matcher.matches(run) {
            let Range { start: first, end } = found.tokens;
            let bytes = run[first].start..run[end - 1].end();
            let in_unit =
                units.around(&bytes).map(|unit| self.in_unit(unit, *example, position, &bytes));
            if in_unit == Some(InUnit::Hidden) {
                hidden.extend(&found.symbols);
                continue;
            }
            // With no space to part them, the letters of one value are one name.
            let is_letter = |at: usize| {
                let touches = |it: &&Token<'_>| it.start == bytes.end || it.end() == bytes.start;
                run.get(at).filter(touches).is_some_and(|it| it.text.starts_with(is_unspaced))
            };
            let is_partial = syntax.is_some_and(Syntax::has_atomic_values)
                && end - first < run.len()
                || is_formula
                    && split == Split::Unspaced
                    && [first.wrapping_sub(1), end].into_iter().any(is_letter);
            let bytes = part.map_or(bytes.clone(), |part| part.locate(text, bytes));
            let found = Match { tokens: start + first..start + end, ..found };
            let senses = senses_here(lexicon, &found, all_tokens, part.is_some());
            let is_pinned = senses.is_empty()
                || is_partial
                || in_unit == Some(InUnit::Pinned)
                || kept.iter().any(|it| it.start < end && first < it.end)
                || !found
                    .case
                    .is_some_and(|case| self.trusts_case(position, text, bytes.start, case));
            if is_pinned {
                reading.symbols.extend_from_slice(&found.symbols);
            }
            // A homograph of what is here must not come in: the text would not tell them apart.
            let pinned =
                found.symbols.iter().filter(|symbol| is_pinned || !senses.contains(symbol));
            reading.pinned.extend(pinned.chain(&found.case_variants).copied());
            let Some(&symbol) = senses.first() else { continue };
            let case =
                self.case_of(position, text, bytes.start, found.case.unwrap_or(Case::Listed));
            let quoting = part.map_or(Quoting::Plain, |part| part.quoting);
            let mention = Mention { text: position, bytes, symbol, case, quoting };
            if senses.len() == 1 {
                reading.symbols.push(symbol);
                reading.mentions.push(mention);
            } else {
                undecided.push((mention, senses));
            }
        }
    }

    /// In a target, punctuation may be syntax. So a unit there hides a match only if it is a word or a
    /// number, or is copied from the sentence.
    fn in_unit(
        &self,
        (unit, spelled): (Unit, &str),
        example: Example<'_>,
        position: usize,
        bytes: &Range<usize>,
    ) -> InUnit {
        let is_prose = self.texts[position].is_prose;
        let mut others =
            example.texts().zip(&self.texts).filter(|it| it.1.is_prose != is_prose).peekable();
        let is_copied = others.peek().is_none() || others.any(|(other, _)| other.contains(spelled));
        // A query names things by addresses in angle brackets.
        let is_name =
            || example.text(position).get(bytes.end..).is_some_and(|rest| rest.starts_with('>'));
        match unit {
            Unit::Word | Unit::Number => InUnit::Hidden,
            _ if is_copied => InUnit::Hidden,
            Unit::Bracketed => InUnit::Mention,
            _ if is_prose => InUnit::Hidden,
            Unit::Address if !is_name() => InUnit::Pinned,
            _ => InUnit::Mention,
        }
    }

    /// Whether `Red` or `RED` is surely the word `red`. Elsewhere it may be a name or a keyword.
    fn trusts_case(&self, position: usize, text: &str, start: usize, case: Case) -> bool {
        case == Case::Listed
            || self.texts[position].is_prose && !self.paired
            || case == Case::Capitalised && self.capitalises && starts_sentence(text, start)
    }

    /// A name that starts a sentence counts as capitalised, since a common word may replace it.
    fn case_of(&self, position: usize, text: &str, start: usize, found: Case) -> Case {
        let opens = self.capitalises
            && self.texts[position].is_prose
            && text[start..].starts_with(char::is_uppercase)
            && starts_sentence(text, start);
        if opens && found == Case::Listed { Case::Capitalised } else { found }
    }

    fn kept_tokens(&self, all_tokens: &[Token<'_>], split: Split) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for text in &self.keep {
            let phrase: Vec<&str> = tokens(text, split).map(|token| token.text).collect();
            for (start, window) in all_tokens.windows(phrase.len().max(1)).enumerate() {
                if window.iter().map(|token| fold(token.text)).eq(phrase.iter().copied()) {
                    runs.push(start..start + phrase.len());
                }
            }
        }
        runs
    }
}

fn sort_set<A: smallvec::Array<Item = Symbol>>(symbols: &mut smallvec::SmallVec<A>) {
    symbols.sort_unstable();
    symbols.dedup();
}

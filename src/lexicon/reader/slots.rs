//! Reading annotated sentences, where a word is only ever the whole value of a slot.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Reader, sort_set};
use crate::data::kinds::{Annotation, Slot};
use crate::data::tree::Quoting;
use crate::data::{Case, Example, Examples, Split, composed, fold, starts_sentence, tokens};
use crate::lexicon::reading::{Mention, Reading};
use crate::lexicon::{Lexicon, Symbol};

#[derive(Debug, Clone)]
pub(super) struct Slots {
    pub(super) annotation: Option<Arc<Annotation>>,
    by_text: FxHashMap<String, SmallVec<[Symbol; 1]>>,
}

impl Slots {
    pub(super) fn new(lexicon: &Lexicon, examples: &Examples) -> Self {
        let mut by_text = FxHashMap::<_, SmallVec<_>>::default();
        for symbol in lexicon.symbols() {
            by_text.entry(composed(lexicon.text(symbol)).into_owned()).or_default().push(symbol);
        }
        Self { annotation: Annotation::of(examples).map(Arc::new), by_text }
    }

    /// A sense with no `after` is of any slot.
    fn symbol(&self, lexicon: &Lexicon, value: &str, label: &str) -> Option<Symbol> {
        let senses = || self.by_text.get(&*composed(value)).into_iter().flatten().copied();
        let own = senses().find(|&it| lexicon.sign(it).after.iter().any(|it| it == label));
        own.or_else(|| senses().find(|&it| lexicon.sign(it).after.is_empty()))
    }
}

impl Reader {
    pub(super) fn read_slots(
        &self,
        known: &Slots,
        lexicon: &Lexicon,
        example: Example<'_>,
    ) -> Reading {
        // Each value is sought in the whole sentence, which takes quadratic time.
        const MOST_SLOTS: usize = 256;
        let mut reading =
            Reading { pinned: self.kept[..].into(), casing: self.casing, ..Reading::default() };
        let Some(annotation) = &known.annotation else { return reading };
        let (text, slots) = (example.text(0), annotation.slots(example));
        if slots.is_empty() || slots.len() > MOST_SLOTS {
            return reading;
        }
        let all_tokens = Vec::from_iter(tokens(text, Split::Unspaced));
        let words: Vec<Cow<'_, str>> = all_tokens.iter().map(|token| fold(token.text)).collect();
        let run = |bytes: &Range<usize>| {
            all_tokens.partition_point(|it| it.end() <= bytes.start)
                ..all_tokens.partition_point(|it| it.start < bytes.end)
        };
        let (kept, mut found) = (self.kept_tokens(&all_tokens, Split::Unspaced), Vec::new());
        for slot in &slots {
            let value = &text[slot.bytes.clone()];
            let lower = starts_sentence(text, slot.bytes.start)
                .then(|| self.casing.lower_first(value))
                .flatten();
            let spellings = lower.as_deref().into_iter().chain([value]);
            let symbol = spellings.filter_map(|it| known.symbol(lexicon, it, &slot.label)).next();
            found.push((run(&slot.bytes), symbol));
            let Some(symbol) = symbol else { continue };
            let case = if lower.is_some() { Case::Capitalised } else { Case::Listed };
            let mention = Mention {
                text: 0,
                bytes: slot.bytes.clone(),
                symbol,
                case,
                quoting: Quoting::Plain,
            };
            if annotation.is_in_target() {
                reading.mentions.push(Mention {
                    text: 1,
                    bytes: slot.markup_bytes.clone(),
                    ..mention
                });
            }
            // `song` may be what chose the label `SL:song`.
            let names = |other: &&Slot| {
                other.label.rsplit([':', '.']).next().is_some_and(|it| fold(it) == fold(value))
            };
            reading.pinned.extend(slots.iter().find(names).map(|_| symbol));
            reading.mentions.push(mention);
            reading.symbols.push(symbol);
        }
        // Words that the sentence has elsewhere too may name the same thing there, and would stay.
        for (own, symbol) in found.iter().filter(|it| !it.0.is_empty()) {
            let places =
                words.windows(own.len()).enumerate().filter(|it| *it.1 == words[own.clone()]);
            for place in places.map(|(at, _)| at..at + own.len()).filter(|place| place != own) {
                let around = found.get(found.partition_point(|it| it.0.end < place.end));
                let other = around.filter(|it| it.0.start <= place.start);
                if other.is_none_or(|other| other.0 != place || other.1 != *symbol) {
                    reading
                        .pinned
                        .extend(symbol.iter().chain(other.and_then(|it| it.1.as_ref())).copied());
                }
            }
            let is_kept = kept.iter().any(|it| it.start < own.end && own.start < it.end);
            reading.pinned.extend(symbol.filter(|_| is_kept));
        }
        reading.mentions.sort_by_key(|mention| (mention.text, mention.bytes.start));
        sort_set(&mut reading.symbols);
        sort_set(&mut reading.pinned);
        reading
    }
}

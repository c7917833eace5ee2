//! The recipe for annotated sentences: a word is the value of a slot, and a type is the values of
//! slots that share some.
//!
//! Slots that share numbers must also have names with the same last part. Whether a value suits one
//! sentence is for `placement` to say.

use std::cmp::Ordering;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::findings::{Learned, Reason, sense};
use crate::data::kinds::Annotation;
use crate::data::tree::SYNONYM;
use crate::data::{Casing, Examples, Split, composed, fold, starts_sentence, tokens};
use crate::learn::thresholds::slots::{MOST_SLOTS, OVERLAP, SHARED_VALUES};
use crate::lexicon::{Entries, WordType};

/// For each label, how often it has each value.
type Slots = IndexMap<String, IndexMap<String, usize>>;

pub(super) fn learn(examples: &Examples, annotation: &Annotation) -> Learned {
    let slots = survey(examples, annotation);
    let mut learned = Learned {
        entries: Entries { words_in: examples.fields().first().cloned(), ..Entries::default() },
        ..Learned::default()
    };
    learned.entries.settings.annotated = true;
    for group in pool(&slots) {
        let mut uses = IndexMap::<&String, usize>::new();
        for (value, count) in group.iter().flat_map(|&at| &slots[at]) {
            *uses.entry(value).or_default() += count;
        }
        let after =
            Vec::from_iter(group.iter().filter_map(|&at| Some(slots.get_index(at)?.0.clone())));
        let words = uses.keys().map(|&value| value.clone()).collect();
        let word_type = WordType { name: format!("in {}", after[0]), words, after };
        for (&word, &count) in &uses {
            let predicted = if uses.len() > 1 { count } else { 0 };
            learned.evidence.insert(
                sense(&word_type, word),
                Evidence { uses: count, predicted, contradicted: 0 },
            );
            learned.left_alone.extend((uses.len() == 1).then(|| (word.clone(), Reason::NoPeer)));
        }
        learned.entries.types.push(word_type);
    }
    learned
}

fn first_word(text: &str) -> &str {
    tokens(text, Split::Words).next().map_or("", |token| token.text)
}

fn survey(examples: &Examples, annotation: &Annotation) -> Slots {
    let mut inside = FxHashMap::<&str, usize>::default();
    for text in examples.iter().map(|row| row.text(0)) {
        let words = tokens(text, Split::Words).filter(|it| !starts_sentence(text, it.start));
        words.for_each(|word| *inside.entry(word.text).or_default() += 1);
    }
    let casing = Casing::detect(examples.sample(1000).map(|row| row.text(0)));
    let uses = |value: &str| inside.get(first_word(value)).copied().unwrap_or(0);
    let all = || {
        examples
            .iter()
            .flat_map(|row| annotation.slots(row).into_iter().map(move |slot| (row.text(0), slot)))
    };
    // For each label, how many more of its values inside sentences lack a capital than have one.
    let mut lower_case = FxHashMap::<String, isize>::default();
    for (text, slot) in all().filter(|(text, slot)| !starts_sentence(text, slot.bytes.start)) {
        let has = |case: fn(char) -> bool| isize::from(text[slot.bytes.clone()].starts_with(case));
        *lower_case.entry(slot.label.clone()).or_default() +=
            has(char::is_lowercase) - has(char::is_uppercase);
    }
    let mut slots = Slots::new();
    for (text, slot) in all() {
        let value = &text[slot.bytes.clone()];
        // The capital that opens a sentence is the word's only if it has it elsewhere too, or its peers do.
        let is_common = |lower: &String| match uses(lower).cmp(&uses(value)) {
            Ordering::Equal => lower_case.get(&slot.label).is_some_and(|&margin| margin > 0),
            order => order.is_gt(),
        };
        let lower = starts_sentence(text, slot.bytes.start).then(|| casing.lower_first(value));
        let lower = lower.flatten().filter(is_common);
        if value.trim() == value && !value.contains(char::is_control) {
            let value = composed(lower.as_deref().unwrap_or(value)).into_owned();
            *slots.entry(slot.label).or_default().entry(value).or_default() += 1;
        }
    }
    slots
}

/// The slots of each type. Every two of them share values, so that no chain leads from cities to songs.
fn pool(slots: &Slots) -> Vec<Vec<usize>> {
    let mut holders = IndexMap::<_, IndexSet<usize>>::new();
    // The synonyms of one thing stand for no other.
    for (at, (_, values)) in slots.iter().enumerate().filter(|it| !it.1.0.contains(SYNONYM)) {
        values.keys().for_each(|value| _ = holders.entry(fold(value)).or_default().insert(at));
    }
    // For each pair: its values, and whether one is a number.
    let mut shared = IndexMap::<[usize; 2], (usize, bool)>::new();
    for (value, holders) in holders.iter().filter(|it| it.1.len() <= MOST_SLOTS) {
        for (nth, &b) in holders.iter().enumerate() {
            for &a in holders.iter().take(nth) {
                let (count, has_number) = shared.entry([a, b]).or_default();
                (*count, *has_number) = (*count + 1, *has_number || value.parse::<f64>().is_ok());
            }
        }
    }
    let last_word =
        |at: usize| Some(fold(slots.get_index(at)?.0.rsplit(['.', ':', '/', '_']).next()?));
    // Any two quantities share small numbers, so their names must agree too.
    shared.retain(|&[a, b], &mut (count, has_number)| {
        count >= SHARED_VALUES
            && OVERLAP.reached(count, slots[a].len().min(slots[b].len()))
            && (!has_number || last_word(a) == last_word(b))
    });
    shared.sort_by(|_, a, _, b| b.0.cmp(&a.0));
    let alike = FxHashSet::from_iter(shared.keys().flat_map(|&[a, b]| [[a, b], [b, a]]));
    let mut groups = Vec::from_iter((0..slots.len()).map(|at| vec![at]));
    let mut group_of = Vec::from_iter(0..slots.len());
    for pair in shared.keys() {
        let (a, b) =
            (group_of[pair[0]].min(group_of[pair[1]]), group_of[pair[0]].max(group_of[pair[1]]));
        if a != b && groups[a].iter().all(|&a| groups[b].iter().all(|&b| alike.contains(&[a, b]))) {
            for slot in std::mem::take(&mut groups[b]) {
                group_of[slot] = a;
                groups[a].push(slot);
            }
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

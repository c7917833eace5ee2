//! The summary of a run in sentences: what was made, what was left out, and why.

use std::collections::BTreeMap;

use super::{Augmenter, Mapper, Method, Summary, Trust};
use crate::data::kinds::Fate;
use crate::wording::{counted, some_of};

impl Summary {
    /// What `augmenter` made and left out in this run, and why there is no more, in a few lines.
    pub fn describe(&self, augmenter: &Augmenter) -> String {
        let mut lines = Vec::new();
        describe_left_out(self, &mut lines);
        match self.found_nothing() {
            true => lines.push(format!("no new examples: {}", why_none(augmenter, self))),
            false => describe_made(augmenter, self, &mut lines),
        }
        lines.join("\n")
    }

    /// Whether examples were asked for, and none was made.
    pub(crate) fn found_nothing(&self) -> bool {
        self.made == 0 && self.wanted != Some(0)
    }
}

fn describe_left_out(summary: &Summary, lines: &mut Vec<String>) {
    let mut words: Vec<(&String, &usize)> = summary.doubtful_words.iter().collect();
    words.sort_by_key(|&(_, &rows)| std::cmp::Reverse(rows));
    if !words.is_empty() {
        lines.push(format!(
            "note: left {} alone for a word that is ambiguous, or looks like a listed one: {}",
            counted(summary.doubtful_words.values().sum::<usize>(), "row"),
            some_of(words.iter().map(|(word, _)| word), 8)
        ));
    }
    for (cause, rows) in &summary.withheld {
        lines.push(format!("note: a word stays in {}, since {cause}", counted(*rows, "row")));
    }
    for (causes, what) in [
        (&summary.filtered, "removed by filters"),
        (&summary.refuted, "refuted and left out"),
        (&summary.unknown, "written unchecked"),
    ] {
        let counts = causes.iter().map(|(cause, count)| format!("{cause} ({count})"));
        if !causes.is_empty() {
            lines.push(format!(
                "note: {} {what}: {}",
                counted(causes.values().sum::<usize>(), "row"),
                some_of(counts, 12)
            ));
        }
    }
}

fn describe_made(augmenter: &Augmenter, summary: &Summary, lines: &mut Vec<String>) {
    let (unknown, label) = (summary.unknown.values().sum::<usize>(), augmenter.method().trust());
    let label = match summary.shares.first() {
        Some((Method::Swap, _)) => {
            format!("{} for the swaps, and {label} for the others", Trust::PreservesLexicon)
        }
        _ => label.to_string(),
    };
    let trust = match (summary.was_judged, summary.made - unknown) {
        (false, _) | (true, 0) => label,
        (true, _) if unknown == 0 => Trust::Checked.to_string(),
        (true, checked) => format!("{checked} {}, {unknown} {label}", Trust::Checked),
    };
    let (method, rows) = (augmenter.method(), augmenter.examples().len());
    lines.push(format!(
        "made {}{}, with {}{}; trust: {}",
        counted(summary.made, "new example"),
        if rows > 0 { format!(" from {}", counted(rows, "row")) } else { String::new() },
        match augmenter.mapper() {
            _ if !summary.shares.is_empty() => shares(&summary.shares),
            Some(mapper) => describe_lexicon(mapper, method),
            None => format!("`{}`", method.name()),
        },
        if summary.excluded > 0 {
            format!(", and excluded {}", counted(summary.excluded, "other"))
        } else {
            String::new()
        },
        trust,
    ));
    lines.extend(fates(augmenter, summary));
    if summary.wanted.is_some_and(|wanted| summary.made < wanted) {
        lines.push(format!("that is fewer than asked for: {}", why_fewer(augmenter, summary)));
    }
}

/// What became of the columns besides the texts.
fn fates(augmenter: &Augmenter, summary: &Summary) -> Option<String> {
    const SHOWN: usize = 12;
    let mut by_fate = BTreeMap::<Fate, Vec<String>>::new();
    for (name, fate, emptied) in &summary.columns {
        let fate = if *emptied == summary.made && *emptied > 0 { Fate::Emptied } else { *fate };
        by_fate.entry(fate).or_default().push(name.clone());
        if fate != Fate::Emptied && *emptied > 0 {
            by_fate
                .entry(Fate::Emptied)
                .or_default()
                .push(format!("{name} in {}", counted(*emptied, "row")));
        }
    }
    let fates =
        by_fate.iter().map(|(fate, names)| format!("{fate}: {}", some_of(names.iter(), SHOWN)));
    let mut line = format!("other columns, {}", Vec::from_iter(fates).join("; "));
    if by_fate.contains_key(&Fate::Emptied)
        && !matches!(augmenter.method(), Method::Archer | Method::Grammar | Method::Auto)
    {
        line += " (--carry COLUMN keeps one)";
    }
    let (examples, is_learned) =
        (augmenter.examples(), augmenter.lexicon().is_none_or(|it| it.settings().scope.is_some()));
    if let Some(scope) = examples.scope().filter(|_| is_learned) {
        line += &format!(
            "\nscope: no word moves from one value of {} to another",
            examples.columns()[scope].label()
        );
    }
    (!by_fate.is_empty()).then_some(line)
}

fn why_fewer(augmenter: &Augmenter, summary: &Summary) -> &'static str {
    match (augmenter.mapper().filter(|_| summary.shares.is_empty()), summary.exhausted) {
        (None, true) => "this method makes no others",
        (None, false) => "hardly any draw is still new and passes the checks",
        (Some(_), true) => {
            "this lexicon and method make no others (`lexsym induce DATA` says which words are left alone)"
        }
        (Some(_), false) => {
            "the composition refutes nearly all; `lexsym induce --composition` repairs a lexicon"
        }
    }
}

fn shares(shares: &[(Method, usize)]) -> String {
    let share = |&(method, made): &(Method, usize)| match method {
        Method::Swap => counted(made, "swap"),
        _ => format!("{} of `{}`", counted(made, "sample"), method.name()),
    };
    Vec::from_iter(shares.iter().map(share)).join(" and ")
}

fn describe_lexicon(mapper: &Mapper, method: Method) -> String {
    if matches!(method, Method::Group | Method::Local) {
        return format!("{} maps of {}", method.name(), counted(mapper.lexicon().len(), "symbol"));
    }
    let words: usize = mapper.types().map(<[_]>::len).sum();
    let kind = if mapper.induction().is_some() { "learned type" } else { "type" };
    format!("{} in {}", counted(words, "word"), counted(mapper.types().len(), kind))
}

fn why_none(augmenter: &Augmenter, summary: &Summary) -> &'static str {
    let Some(mapper) = augmenter.mapper() else {
        return match summary {
            _ if !summary.refuted.is_empty() => "the composition refutes all that were tried",
            _ if summary.excluded > 0 => "all that were made are in the --exclude file",
            _ if summary.repeats > 0 => {
                "all that were made are in the data already\n  help: add examples, or try another --method"
            }
            _ if !summary.filtered.is_empty() => {
                "the filters removed every draw\n  help: add examples, or try another --method"
            }
            _ => {
                "this method finds nothing to recombine\n  help: add examples, or try another --method"
            }
        };
    };
    let keeps_text = !augmenter.learned().keep.is_empty();
    match (mapper.types().len(), augmenter.induction()) {
        _ if !summary.refuted.is_empty() => {
            "the composition refutes all that were tried\n  help: `lexsym soundness` gives a smallest counterexample"
        }
        _ if summary.excluded > 0 => "all that can be made are in the --exclude file",
        _ if !summary.filtered.is_empty() => {
            "every change was removed by a filter, since the row might have been wrong\n  help: add rows, or new values with --values FILE"
        }
        _ if !summary.withheld.is_empty() => "more depends on each word than its meaning",
        _ if summary.repeats > 0 && !mapper.lexicon().settings().annotated => {
            "everything that this lexicon can make is in the data already\n  help: add words to the lexicon (`lexsym induce DATA -o FILE` saves the learned one)"
        }
        _ if mapper.lexicon().settings().annotated => {
            "no slot has another value that is seen to suit its neighbours and its intent\n  help: add values with --values FILE; `lexsym induce DATA` lists each slot's"
        }
        (0, Some(_)) => {
            "there is too little evidence that any two words are interchangeable\n  help: `lexsym induce DATA` gives the reason for each word; add examples, or write the types yourself and pass --lexicon; if fixed rules compose the data, --method grammar needs fewer"
        }
        _ if summary.with_symbols == 0 && !summary.doubtful_words.is_empty() => {
            "every example was left alone"
        }
        _ if summary.with_symbols > 0
            && matches!(augmenter.method(), Method::Group | Method::Local) =>
        {
            "no map of this kind moves a symbol of these examples\n  help: `lexsym explain L A B` says what keeps two words apart"
        }
        (0, None) if matches!(augmenter.method(), Method::Swap | Method::Substitute) => {
            "the lexicon has no two words of one type\n  help: list interchangeable words together under [types]"
        }
        _ if summary.with_symbols == 0 => {
            "no example holds a word of the lexicon\n  help: check its spellings, and that --source and --target name the right columns"
        }
        _ if keeps_text => {
            "every swap would change text that --keep protects, or break the lexicon"
        }
        _ => {
            "in every example, a change would break a relation, part a word from its meaning, or miss a word that is also there in capitals\n  help: give each word its entry under [meanings]; `lexsym explain L A B` says what keeps two words apart"
        }
    }
}

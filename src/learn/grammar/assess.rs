//! How far a grammar can be trusted: what it makes of rows that it has not seen, and what else it
//! derives.

use indexmap::IndexMap;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxBuildHasher;

use super::bigrams::Bigrams;
use super::forms::Forms;
use super::model::Model;
use super::pairs::Pairs;
use super::pattern::Pattern;
use super::ruleset::{Filler, START, Slot};
use crate::learn::thresholds::grammar::{
    ENOUGH_HELD_OUT, FEW_SOURCES, FOLDS, LARGEST_SAMPLE, LEAST_RIGHT, LONGEST_SAMPLED_TARGET,
    MOST_AMBIGUOUS, MOST_ILL_FORMED, MOST_NEW_BIGRAMS, MOST_WRONG, PLAIN_FAILURE, SAMPLE_DRAWS,
    SAMPLES,
};

#[derive(Debug, Clone, Default)]
pub(super) struct Assessment {
    pub(super) held_out: usize,
    /// Those whose only meaning is their target.
    pub(super) right: usize,
    /// Those that have a meaning that is not their target.
    wrong: usize,
    /// Those with a word that no other row has, which nothing could derive.
    new_words: usize,
    is_one_at_a_time: bool,
    samples: usize,
    ambiguous: usize,
    /// What is wrong with each sample whose target is of a doubtful form.
    ill_formed: Vec<&'static str>,
    /// For each sample that has a new bigram, the two words there.
    bigrams: Vec<String>,
}

impl Assessment {
    pub(super) fn of(model: &Model<'_>, pairs: &Pairs, seed: u64) -> Self {
        let (mut assessment, mut random) = (Self::default(), Pcg64Mcg::seed_from_u64(seed));
        assessment.hold_out(pairs, &mut random);
        let choices: Vec<_> = model.slots.iter().map(Choices::of).collect();
        let samples = (0..SAMPLE_DRAWS)
            .filter_map(|_| sample(model, &choices, START, &mut { LARGEST_SAMPLE }, &mut random));
        let (forms, bigrams) = (Forms::of(model, pairs), Bigrams::of(model, pairs));
        // A short source would come up again and again.
        let mut seen = rustc_hash::FxHashSet::default();
        for pair in samples.filter(|pair| seen.insert(pair.source.clone())).take(SAMPLES) {
            assessment.samples += 1;
            assessment.ambiguous += usize::from(model.readings(&pair) != Some((true, false)));
            assessment.ill_formed.extend(forms.fault(&pair));
            let words = |at: usize| [at, at + 1].map(|it| pairs.text(pair.source[it])).join(" ");
            assessment.bigrams.extend(bigrams.first_new(&pair.source).map(words));
        }
        assessment
    }

    /// Rows with one source are held out together.
    fn hold_out(&mut self, pairs: &Pairs, random: &mut Pcg64Mcg) {
        let mut sources = IndexMap::<_, Vec<&Pattern>, FxBuildHasher>::default();
        pairs.distinct.iter().for_each(|pair| sources.entry(&pair.source).or_default().push(pair));
        let mut groups: Vec<Vec<&Pattern>> = sources.into_values().collect();
        groups.shuffle(random);
        self.is_one_at_a_time = groups.len() <= FEW_SOURCES;
        let size = if self.is_one_at_a_time { 1 } else { groups.len() / FOLDS };
        for start in (0..groups.len().min(ENOUGH_HELD_OUT)).step_by(size) {
            let end = groups.len().min(start + size);
            let rest: Vec<&Pattern> =
                groups[..start].iter().chain(&groups[end..]).flatten().copied().collect();
            let mut is_known = vec![false; pairs.roles.len()];
            rest.iter()
                .flat_map(|row| &row.source)
                .for_each(|&word| is_known[word as usize] = true);
            let model = Model::fit(pairs, rest);
            for row in groups[start..end].iter().flatten() {
                let (has_own, has_other) = model.readings(row).unwrap_or((false, false));
                self.held_out += 1;
                self.right += usize::from(has_own && !has_other);
                self.wrong += usize::from(has_other);
                self.new_words += usize::from(row.source.iter().any(|&it| !is_known[it as usize]));
            }
            if self.held_out >= FEW_SOURCES
                && self.right * PLAIN_FAILURE < self.held_out - self.new_words
            {
                break;
            }
        }
    }

    /// What is wrong with the grammar.
    pub(super) fn fault(&self) -> Option<String> {
        let Self { right, wrong, samples, ambiguous, .. } = *self;
        let known = self.held_out - self.new_words;
        let over = |part: usize, share: f64, whole: usize| part as f64 > share * whole as f64;
        let too_few = || {
            let floor = LEAST_RIGHT * 100.0;
            format!(
                "the grammar gets {right} of {known} held-out rows with known words right, and {floor:.0}% are needed"
            )
        };
        if known == 0 {
            let cause = "there are too few rows to test a grammar: each held-out row has a word that no other has";
            return Some(cause.to_owned());
        }
        // Where hardly anything is parsed, that is the fault to report.
        if ((right + wrong) as f64) < LEAST_RIGHT * known as f64 {
            return Some(too_few());
        }
        let excess = |what: String, limit: f64| {
            format!("the grammar over-generates: {what}, and at most {:.0}% may", limit * 100.0)
        };
        if over(ambiguous, MOST_AMBIGUOUS, samples) {
            let what = format!("{ambiguous} of {samples} sampled sources have a second meaning");
            return Some(excess(what, MOST_AMBIGUOUS));
        }
        if over(self.ill_formed.len(), MOST_ILL_FORMED, samples) {
            let fault = self.ill_formed[0];
            let count = self.ill_formed.iter().filter(|it| **it == fault).count();
            return Some(excess(format!("{count} of {samples} samples {fault}"), MOST_ILL_FORMED));
        }
        if over(self.bigrams.len(), MOST_NEW_BIGRAMS, samples) {
            let (count, words) = (self.bigrams.len(), &self.bigrams[0]);
            let what = format!(
                "{count} of {samples} samples join words as no row does, such as `{words}`"
            );
            return Some(excess(what, MOST_NEW_BIGRAMS));
        }
        if over(wrong, MOST_WRONG, right + wrong) {
            let what = format!(
                "{wrong} of the {} held-out rows that it parses get a wrong meaning",
                right + wrong
            );
            return Some(excess(what, MOST_WRONG));
        }
        ((right as f64) < LEAST_RIGHT * known as f64).then(too_few)
    }

    pub(super) fn notes(&self) -> [String; 2] {
        let Self { held_out, right, wrong, new_words, samples, ambiguous, .. } = *self;
        let how = if self.is_one_at_a_time { ", one at a time" } else { "" };
        let percent = 100.0 * right as f64 / held_out.max(1) as f64;
        [
            format!(
                "held out{how}: {right} of {held_out} rows exactly right ({percent:.1}%), {wrong} with a wrong meaning, {new_words} with a new word"
            ),
            format!(
                "over-generation: {ambiguous} of {samples} sampled sources have a second meaning"
            ),
        ]
    }
}

/// A slot's fillers. All its words together are as likely as one of its rules.
struct Choices {
    words: Vec<Filler>,
    rules: Vec<Filler>,
}

impl Choices {
    fn of(uses: &super::model::Uses) -> Self {
        let (words, rules) = uses.keys().partition(|filler| matches!(filler, Filler::Word(_)));
        Self { words, rules }
    }
}

fn sample(
    model: &Model<'_>,
    choices: &[Choices],
    slot: Slot,
    steps: &mut usize,
    random: &mut Pcg64Mcg,
) -> Option<Pattern> {
    *steps = steps.checked_sub(1)?;
    let Choices { words, rules } = &choices[slot];
    let is_word = !words.is_empty() && random.random_range(0..=rules.len()) == 0;
    match *(if is_word { words } else { rules }).choose(random)? {
        Filler::Word(word) => {
            Some(Pattern { source: vec![word], target: vec![model.meanings.of(word)?] })
        }
        Filler::Rule(rule) => {
            let fillers =
                model.rules.slots(rule).map(|slot| sample(model, choices, slot, steps, random));
            let pair = model.rules.patterns[rule as usize]
                .filled_with(&fillers.collect::<Option<Vec<_>>>()?);
            (pair.target.len() <= LONGEST_SAMPLED_TARGET).then_some(pair)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::fixtures::with_each;

    fn assessed(rows: &[String]) -> Assessment {
        let pairs = Pairs::tiny(rows);
        Assessment::of(&Model::fit(&pairs, pairs.rows()), &pairs, 0)
    }

    #[test]
    fn held_out_rows_are_right_unless_they_have_a_new_word() {
        let mut rows = with_each("a b c d", &["@ => @", "@ twice => @ @"]);
        rows.push("e => E".to_owned());
        let found = assessed(&rows);
        assert_eq!((found.held_out, found.right, found.wrong, found.new_words), (9, 8, 0, 1));
        assert_eq!(found.fault(), None);
    }

    #[test]
    fn samples_show_a_second_meaning() {
        let found =
            assessed(&with_each("a b c d", &["@ => @", "@ again => @ @", "@ again => @ @ @"]));
        assert_eq!((found.samples, found.ambiguous), (8, 4));
    }

    #[test]
    fn each_floor_has_its_own_fault() {
        let over_generates = |right, wrong, ambiguous| {
            let found = Assessment {
                held_out: 100,
                right,
                wrong,
                samples: 100,
                ambiguous,
                ..Assessment::default()
            };
            found.fault().map(|fault| fault.contains("over-generates"))
        };
        assert_eq!(over_generates(60, 10, 5), None);
        assert_eq!(over_generates(59, 10, 5), Some(false));
        assert_eq!([over_generates(60, 11, 5), over_generates(60, 10, 6)], [Some(true); 2]);
    }
}

//! Which codes of a picture each word stands for.
//!
//! A question names few of the things in its picture, and some that are not there. So the evidence
//! is a correlation over pictures: between how much is said with a word, and how large a code is.

use rayon::prelude::*;

use crate::learn::thresholds::lexicon::{
    BACKGROUND, LEAST_PICTURES, LEAST_VARIATION, LIKELY_ERRORS, MARGIN, MOST_RIVALS, MOVABLE,
    PERFECT_CORRELATION, SHARE_OF_BEST_FIT, SURE_ERRORS, TRACE_OF_AREA,
};

/// A value for each picture, of which those that are not 0 are listed in order.
#[derive(Debug, Default, Clone)]
pub(super) struct Series(pub(super) Vec<(u32, f32)>);

/// A series, with what correlations need of it.
struct SeriesStats {
    values: Series,
    mean: f64,
    deviation: f64,
}

/// The series of all words and codes, from which their correlations are worked out.
pub(super) struct Correlations {
    pictures: usize,
    /// The share of each picture's rows that hold the word.
    words: Vec<SeriesStats>,
    areas: Vec<Series>,
    /// For each picture, its words and their shares.
    said: Vec<Vec<(u32, f32)>>,
}

/// A word, and the codes that it stands for, the largest first.
pub(super) struct Claim {
    pub(super) word: usize,
    pub(super) codes: Vec<usize>,
    /// Each word's correlation with those codes together.
    fits: Vec<f64>,
}

/// The codes that a word explains best.
#[derive(Clone, Default)]
struct BestCodes {
    /// Those that can move.
    codes: Vec<usize>,
    is_sure: bool,
    /// How much area comes with the word in those, and how much in the others.
    movable: f64,
    fixed: f64,
}

impl Correlations {
    pub(super) fn new(pictures: usize, words: Vec<Series>, areas: Vec<Series>) -> Self {
        let mut said = vec![Vec::new(); pictures];
        for (word, series) in (0..).zip(&words) {
            series
                .0
                .iter()
                .for_each(|&(picture, share)| said[picture as usize].push((word, share)));
        }
        let words = words.into_iter().map(|series| SeriesStats::new(series, pictures)).collect();
        Self { pictures, words, areas, said }
    }

    pub(super) fn claims(&self, is_fixed: impl Fn(usize) -> bool) -> Vec<Claim> {
        let best_words: Vec<_> = self.areas.par_iter().map(|areas| self.best_word(areas)).collect();
        let mut by_word = vec![BestCodes::default(); self.words.len()];
        for (code, found) in best_words.into_iter().enumerate() {
            let Some((word, fit, is_clear)) = found else { continue };
            let (best, areas) = (&mut by_word[word], &self.areas[code]);
            let shares = &self.words[word];
            let growth = shares.values.dot(areas) - shares.mean * areas.total();
            if is_fixed(code) || !self.comes_and_goes(areas, word) {
                best.fixed += growth;
            } else if is_clear {
                best.codes.push(code);
                best.movable += growth;
                best.is_sure |= self.is_sure(fit);
            }
        }
        // A grey thing on a coloured ground has an outline that could move, but its body cannot.
        let sure = by_word
            .into_iter()
            .enumerate()
            .filter(|(_, it)| it.is_sure && it.movable >= MOVABLE * it.fixed);
        let claims = Vec::from_iter(sure.map(|(word, best)| self.claim(word, best.codes)));
        // A word that goes with other words' codes too, as a shape does with its usual colours, would
        // leave part of its meaning behind. So would one whose codes say far less than is possible.
        let own = |claim: &Claim| claim.fits[claim.word];
        let best = claims.iter().map(own).fold(0.0, f64::max);
        let is_whole = |claim: &Claim| {
            let mut others = claims.iter().filter(|other| other.word != claim.word);
            own(claim) >= SHARE_OF_BEST_FIT * best
                && others.all(|other| own(claim) >= MARGIN * other.fits[claim.word])
        };
        let whole = Vec::from_iter(claims.iter().map(is_whole));
        claims
            .into_iter()
            .zip(whole)
            .filter_map(|(claim, is_whole)| is_whole.then_some(claim))
            .collect()
    }

    /// Whether `word` tells of a claim's codes more than its own word does alone, as a synonym would.
    pub(super) fn shares(&self, word: usize, claim: &Claim) -> bool {
        let (fit, own) = (claim.fits[word], claim.fits[claim.word]);
        word != claim.word
            && self.standard_errors(fit) >= LIKELY_ERRORS
            && self.standard_errors(partial(fit, own, self.between(word, claim.word)))
                >= LIKELY_ERRORS
    }

    /// The word that explains a code best, their correlation, and whether no rival comes close.
    fn best_word(&self, areas: &Series) -> Option<(usize, f64, bool)> {
        if areas.0.len() < LEAST_PICTURES {
            return None;
        }
        let fits = self.fits(areas);
        let mut ranked = Vec::from_iter((0..fits.len()).filter(|&word| fits[word] > 0.0));
        ranked.sort_by(|&a, &b| fits[b].total_cmp(&fits[a]));
        let (&best, rivals) = ranked.split_first()?;
        // Each is judged by what it adds to the other, or words that co-occur with the best would count against it.
        let beats = |&rival: &usize| {
            let between = self.between(best, rival);
            between < PERFECT_CORRELATION
                && partial(fits[best], fits[rival], between)
                    >= MARGIN * partial(fits[rival], fits[best], between)
        };
        let is_likely = self.standard_errors(fits[best]) >= LIKELY_ERRORS;
        is_likely.then(|| (best, fits[best], rivals.iter().take(MOST_RIVALS).all(beats)))
    }

    /// Whether a fair share of the pictures all but lack the code. Otherwise it is background too.
    fn comes_and_goes(&self, areas: &Series, word: usize) -> bool {
        let shares = &self.words[word];
        let with_word = shares.values.dot(areas) / (shares.mean * self.pictures as f64);
        let present =
            areas.0.iter().filter(|&&(_, area)| f64::from(area) > with_word / TRACE_OF_AREA);
        !BACKGROUND.exceeded(present.count(), self.pictures)
    }

    fn claim(&self, word: usize, mut codes: Vec<usize>) -> Claim {
        codes.sort_by_cached_key(|&code| std::cmp::Reverse(self.areas[code].total() as u64));
        let mut sums = vec![0.0; self.pictures];
        for &(picture, area) in codes.iter().flat_map(|&code| &self.areas[code].0) {
            sums[picture as usize] += area;
        }
        let together = Series((0..).zip(sums).filter(|&(_, area)| area > 0.0).collect());
        Claim { word, codes, fits: self.fits(&together) }
    }

    /// Each word's correlation with the root of an area, by which small things count too.
    fn fits(&self, areas: &Series) -> Vec<f64> {
        let roots = Series(areas.0.iter().map(|&(picture, area)| (picture, area.sqrt())).collect());
        let mut products = vec![0.0; self.words.len()];
        for &(picture, root) in &roots.0 {
            for &(word, share) in &self.said[picture as usize] {
                products[word as usize] += f64::from(root * share);
            }
        }
        let roots = SeriesStats::new(roots, self.pictures);
        let fit = |(word, product): (&SeriesStats, f64)| {
            word.correlation(&roots, product / self.pictures as f64)
        };
        self.words.iter().zip(products).map(fit).collect()
    }

    fn between(&self, a: usize, b: usize) -> f64 {
        let (a, b) = (&self.words[a], &self.words[b]);
        a.correlation(b, a.values.dot(&b.values) / self.pictures as f64)
    }

    /// By Fisher's transformation.
    fn standard_errors(&self, correlation: f64) -> f64 {
        correlation.clamp(-PERFECT_CORRELATION, PERFECT_CORRELATION).atanh()
            * (self.pictures.saturating_sub(3) as f64).sqrt()
    }

    /// Whether chance would hardly give this correlation to any pair of a word and a code.
    fn is_sure(&self, correlation: f64) -> bool {
        let pairs = (self.words.len() * self.areas.len()) as f64;
        self.standard_errors(correlation) >= (2.0 * pairs.ln()).sqrt() + SURE_ERRORS
    }
}

/// A word's correlation with a code once another word is accounted for, from their own with the
/// code and with each other.
fn partial(own: f64, others: f64, between: f64) -> f64 {
    (own - others * between)
        / ((1.0 - others * others) * (1.0 - between * between)).max(1e-9).sqrt()
}

impl Series {
    fn total(&self) -> f64 {
        self.0.iter().map(|&(_, value)| f64::from(value)).sum()
    }

    fn dot(&self, other: &Self) -> f64 {
        let mut rest = other.0.iter().peekable();
        let product = |&(picture, value): &(u32, f32)| {
            while rest.next_if(|it| it.0 < picture).is_some() {}
            rest.next_if(|it| it.0 == picture).map_or(0.0, |it| f64::from(value) * f64::from(it.1))
        };
        self.0.iter().map(product).sum()
    }
}

impl SeriesStats {
    fn new(values: Series, pictures: usize) -> Self {
        let mean = values.total() / pictures as f64;
        let variance = values.dot(&values) / pictures as f64 - mean * mean;
        Self { values, mean, deviation: variance.max(0.0).sqrt() }
    }

    fn correlation(&self, other: &Self, mean_product: f64) -> f64 {
        let varies = |it: &Self| it.deviation > LEAST_VARIATION * it.mean;
        match varies(self) && varies(other) {
            true => (mean_product - self.mean * other.mean) / (self.deviation * other.deviation),
            false => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURES: u32 = 420;

    fn series(value: impl Fn(u32) -> f32) -> Series {
        Series((0..PICTURES).map(|at| (at, value(at))).filter(|it| it.1 > 0.0).collect())
    }

    /// In every nth picture. For these tests' values of n, such series are independent.
    fn every(nth: u32) -> Series {
        series(|at| f32::from(at % nth == 0))
    }

    /// Each word that claims codes, with those.
    fn claims(words: &[Series], codes: &[Series], fixed: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let correlations = Correlations::new(PICTURES as usize, words.to_vec(), codes.to_vec());
        let claims = correlations.claims(|code| fixed.contains(&code));
        claims.into_iter().map(|claim| (claim.word, claim.codes)).collect()
    }

    #[test]
    fn a_word_claims_the_codes_that_come_and_go_with_it() {
        let (words, codes) = ([3, 4, 7].map(every), [4, 5, 3, 3].map(every));
        assert_eq!(claims(&words, &codes, &[]), [(0, vec![2, 3]), (1, vec![0])]);
    }

    #[test]
    fn neither_of_two_words_that_always_come_together_claims() {
        assert_eq!(claims(&[every(3), every(3)], &[every(3)], &[]), []);
    }

    #[test]
    fn a_coincidence_in_a_few_pictures_is_no_claim() {
        assert_eq!(claims(&[every(105)], &[every(105)], &[]), []);
    }

    #[test]
    fn a_code_that_is_in_the_background_too_is_not_claimed() {
        let with_ground = |ground| series(|at| if at % 3 == 0 { 100.0 } else { ground });
        assert_eq!(claims(&[every(3)], &[with_ground(1.0)], &[]), [(0, vec![0])]);
        assert_eq!(claims(&[every(3)], &[with_ground(50.0)], &[]), []);
    }

    #[test]
    fn most_of_a_words_area_must_be_able_to_move() {
        let codes = [every(3), series(|at| if at % 3 == 0 { 10.0 } else { 0.0 })];
        assert_eq!(claims(&[every(3)], &codes, &[0]), [(0, vec![1])]);
        assert_eq!(claims(&[every(3)], &codes, &[1]), []);
    }

    #[test]
    fn a_word_whose_codes_are_a_part_of_its_meaning_claims_none() {
        // The second word's code is in a seventh of its pictures.
        assert_eq!(claims(&[every(4)], &[every(28)], &[]), [(0, vec![0])]);
        assert_eq!(claims(&[every(3), every(4)], &[every(3), every(28)], &[]), [(0, vec![0])]);
    }

    #[test]
    fn nor_does_a_word_that_goes_with_another_words_code_too() {
        let either = series(|at| f32::from(at % 3 == 0 || at % 4 == 0));
        let codes = [every(3), every(4)];
        assert_eq!(claims(&[every(3), either], &codes, &[]), [(0, vec![0])]);
    }
}

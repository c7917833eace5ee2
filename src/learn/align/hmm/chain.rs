//! The forward-backward algorithm, for one direction of one row.
//!
//! Each *produced* token in turn picks a *producer* on the other side, or none. Its choice depends on
//! the width of the jump from the last producer. *Place* 0 is the start, and place `i + 1` is producer `i`.

use super::pieces::MOST_TOKENS;

/// Wider jumps share one weight.
const WIDEST: usize = 7;
const WIDTHS: usize = 2 * WIDEST + 1;

/// A number for each width of jump, and then for each width of the first jump.
pub(super) type Jumps = [f32; WIDTHS + WIDEST + 1];

/// A place that is less likely than this is not followed.
const NEGLIGIBLE: f32 = 2e-3;
/// Smaller numbers are very slow to multiply.
const TINY: f32 = 1e-12;

/// Buffers that serve one row after another.
#[derive(Default)]
pub(super) struct Chain {
    producers: usize,
    /// The weights of jumps, laid out so that those from one place are a slice: see `from`.
    weights: Vec<f32>,
    /// Expected counts in the same layout, still to be multiplied by the weights.
    taken: Vec<f32>,
    /// For each place, 1 over the sum of its jumps' weights.
    scales: Vec<f32>,
    /// For each step and place, its probability before that step.
    forward: Vec<f32>,
    totals: Vec<f32>,
    backward: Vec<f32>,
    arriving: Vec<f32>,
}

impl Chain {
    /// `linked` has a line of weights for each produced token, and `unlinked` its weight for having
    /// no producer. Both become posteriors. Gives the jumps taken, and those that chance would take.
    pub(super) fn run(
        &mut self,
        jumps: &Jumps,
        linked: &mut [f32],
        unlinked: &mut [f32],
    ) -> [Jumps; 2] {
        self.lay_out(jumps, linked.len() / unlinked.len());
        self.go_forward(linked, unlinked);
        let departures = self.go_backward(linked, unlinked);
        let mut counts = [Jumps::default(); 2];
        let mut offered = std::mem::take(&mut self.arriving);
        offered.clear();
        offered.resize(self.weights.len(), 0.0);
        for (place, &left) in departures.iter().enumerate() {
            let share = left / self.producers as f32;
            offered[self.from(place)].iter_mut().for_each(|offer| *offer += share);
        }
        for (at, offer) in offered.iter().enumerate() {
            counts[0][self.width(at)] += self.taken[at] * self.weights[at];
            counts[1][self.width(at)] += offer;
        }
        self.arriving = offered;
        counts
    }

    /// Where the jumps from a place to each producer are.
    fn from(&self, place: usize) -> std::ops::Range<usize> {
        let start = if place == 0 { 2 * self.producers - 1 } else { self.producers - place };
        start..start + self.producers
    }

    /// The index in [`Jumps`] of an index in `weights`.
    fn width(&self, at: usize) -> usize {
        match at.checked_sub(2 * self.producers - 1) {
            Some(first) => WIDTHS + first.min(WIDEST),
            None => (at + 1 + WIDEST).saturating_sub(self.producers).min(WIDTHS - 1),
        }
    }

    fn lay_out(&mut self, jumps: &Jumps, producers: usize) {
        self.producers = producers;
        self.weights.clear();
        for at in 0..3 * producers - 1 {
            self.weights.push(jumps[self.width(at)]);
        }
        self.scales.clear();
        for place in 0..=producers {
            self.scales
                .push(1.0 / dot(&self.weights[self.from(place)], &[1.0; MOST_TOKENS][..producers]));
        }
    }

    /// Leaves in `forward` the distribution over places before each step.
    fn go_forward(&mut self, linked: &[f32], unlinked: &[f32]) {
        let places = self.producers + 1;
        self.forward.clear();
        self.forward.resize(places * (unlinked.len() + 1), 0.0);
        self.forward[0] = 1.0;
        self.totals.clear();
        let mut forward = std::mem::take(&mut self.forward);
        for (step, (line, &stay)) in linked.chunks(self.producers).zip(unlinked).enumerate() {
            let (before, after) = forward[step * places..][..2 * places].split_at_mut(places);
            for (place, mass) in before.iter_mut().enumerate() {
                if *mass < NEGLIGIBLE {
                    *mass = 0.0;
                } else {
                    add_scaled(
                        &mut after[1..],
                        *mass * self.scales[place],
                        &self.weights[self.from(place)],
                    );
                }
            }
            after[1..].iter_mut().zip(line).for_each(|(mass, weight)| *mass *= weight);
            add_scaled(after, stay, before);
            let total = after.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            after.iter_mut().for_each(|mass| *mass *= 1.0 / total);
            self.totals.push(total);
        }
        self.forward = forward;
    }

    /// Gives the expected number of jumps from each place.
    fn go_backward(&mut self, linked: &mut [f32], unlinked: &mut [f32]) -> Vec<f32> {
        let places = self.producers + 1;
        let mut departures = vec![0.0; places];
        self.taken.clear();
        self.taken.resize(self.weights.len(), 0.0);
        self.backward.clear();
        self.backward.resize(places, 1.0);
        for (step, (line, stay)) in
            linked.chunks_mut(self.producers).zip(unlinked).enumerate().rev()
        {
            let (before, scale) =
                (&self.forward[step * places..][..places], 1.0 / self.totals[step]);
            self.arriving.clear();
            let onward = line.iter().zip(&self.backward[1..]);
            self.arriving.extend(onward.map(|(weight, rest)| (weight * scale * rest).max(TINY)));
            let staying = *stay * scale;
            *stay = staying * dot(before, &self.backward);
            line.fill(0.0);
            for (place, &mass) in before.iter().enumerate() {
                if mass == 0.0 {
                    self.backward[place] = 0.0;
                    continue;
                }
                let (from, share) = (self.from(place), mass * self.scales[place]);
                let leaving = self.scales[place] * dot(&self.weights[from.clone()], &self.arriving);
                add_scaled(line, share, &self.weights[from.clone()]);
                add_scaled(&mut self.taken[from], share, &self.arriving);
                departures[place] += mass * leaving;
                self.backward[place] = leaving + staying * self.backward[place];
            }
            line.iter_mut()
                .zip(&self.arriving)
                .for_each(|(mass, rest)| *mass = (*mass * rest).min(1.0));
        }
        departures
    }
}

fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Four running sums let the compiler use vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

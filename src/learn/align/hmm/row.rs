//! What the model believes about one row.

use super::chain::{Chain, Jumps};
use super::counts::Counts;
use super::fertility::{self, Fertility};
use super::pieces::Piece;
use crate::data::Links;

const LEAST_BELIEF: f32 = 0.4;
/// How much likelier a link on the diagonal is than one in the far corner, less 1, in the first stage.
const DIAGONAL: f32 = 1.0;
/// A posterior below this counts as 0, which spares most updates of the counts.
const NO_BELIEF: f32 = 1e-4;

/// How much of the model is in use. Each stage starts the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Words,
    Order,
    Fertility,
}

impl Stage {
    /// The weight of having no producer, against 1 for having one. It starts low, since a token that
    /// has lost its links seldom wins them back.
    fn unlinked(self) -> f32 {
        match self {
            Self::Words => 0.02,
            Self::Order => 0.05,
            Self::Fertility => 0.3,
        }
    }
}

/// A *cell* is a source position and a target position. Cells are listed source by source.
pub(super) struct Row<'a> {
    /// For each cell, its entry in the counts.
    pub(super) entries: Vec<u32>,
    /// For each cell, the belief in its link that the two directions share.
    pub(super) agreed: Vec<f32>,
    pub(super) sides: [Side<'a>; 2],
}

pub(super) struct Side<'a> {
    pub(super) tokens: &'a [u32],
    pub(super) beliefs: Vec<Belief>,
    pub(super) jumps: [Jumps; 2],
    /// For each of these tokens, its fertility's message to each token of the other side.
    messages: Vec<f32>,
}

/// About one token.
#[derive(Clone, Copy, Default)]
pub(super) struct Belief {
    pub(super) links: f32,
    pub(super) unlinked: f32,
    pub(super) fertility: Fertility,
}

/// Buffers that serve one row after another.
#[derive(Default)]
pub(super) struct Scratch {
    chain: Chain,
    /// For each side, a line for each of its tokens: first weights, then posteriors, of its producers.
    linked: [Vec<f32>; 2],
    unlinked: [Vec<f32>; 2],
    scales: [Vec<f32>; 2],
    priors: [Vec<f32>; 2],
    odds: Vec<f64>,
}

impl<'a> Row<'a> {
    /// At first all links are equally likely.
    pub(super) fn new(piece: Piece<'a>, mut entry: impl FnMut(u32, u32) -> u32) -> Self {
        crate::interrupt::poll();
        let cells = piece[0].len() * piece[1].len();
        let mut entries = Vec::with_capacity(cells);
        for &source in piece[0] {
            entries.extend(piece[1].iter().map(|&target| entry(source, target)));
        }
        let link = 1.0 / (piece[0].len() + piece[1].len()) as f32;
        let sides = piece.map(|tokens| {
            let links = link * (cells / tokens.len()) as f32;
            let belief = Belief { links, unlinked: 1.0 - links, ..Belief::default() };
            Side {
                tokens,
                beliefs: vec![belief; tokens.len()],
                jumps: Default::default(),
                messages: vec![1.0; cells],
            }
        });
        Self { entries, agreed: vec![link; cells], sides }
    }

    /// Aligns the row in both directions, given counts that leave it out.
    pub(super) fn infer(&mut self, counts: &Counts, stage: Stage, scratch: &mut Scratch) {
        crate::interrupt::poll();
        self.weigh(counts, stage, scratch);
        for (produced, producing) in [(0, 1), (1, 0)] {
            let (linked, unlinked) =
                (&mut scratch.linked[produced], &mut scratch.unlinked[produced]);
            let (side, counts) = (&mut self.sides[producing], &counts.sides[producing]);
            let width = side.tokens.len();
            if stage == Stage::Words {
                near_diagonal(linked, unlinked);
                continue;
            }
            side.jumps = scratch.chain.run(&counts.jump_weights, linked, unlinked);
            if stage == Stage::Fertility {
                for (at, messages) in side.messages.chunks_mut(unlinked.len()).enumerate() {
                    let posteriors = linked[at..].iter().step_by(width).copied();
                    let prior = counts.fertility(side.tokens[at]);
                    side.beliefs[at].fertility =
                        fertility::propagate(prior, posteriors, messages, &mut scratch.odds);
                }
            }
        }
        self.agree(scratch);
    }

    /// Fills the scratch with the weight of each choice of producer, word order aside.
    fn weigh(&self, counts: &Counts, stage: Stage, scratch: &mut Scratch) {
        let Scratch { linked, unlinked, scales, priors, .. } = scratch;
        for (at, (side, counts)) in self.sides.iter().zip(&counts.sides).enumerate() {
            let tokens = side.tokens.iter();
            refill(
                &mut unlinked[at],
                tokens.clone().map(|&token| stage.unlinked() * counts.unlinked(token)),
            );
            refill(&mut scales[at], tokens.clone().map(|&token| counts.scale(token)));
            refill(&mut priors[at], tokens.map(|&token| counts.prior(token)));
            linked[at].resize(self.entries.len(), 0.0);
        }
        let [source, target] = &self.sides;
        let (height, width) = (source.tokens.len(), target.tokens.len());
        for (i, entries) in self.entries.chunks(width).enumerate() {
            for (j, &entry) in entries.iter().enumerate() {
                let (links, factor) = counts.evidence(entry);
                let (cell, mirrored) = (i * width + j, j * height + i);
                linked[0][cell] =
                    (links + priors[0][i]) * scales[1][j] * factor * target.messages[mirrored];
                linked[1][mirrored] =
                    (links + priors[1][j]) * scales[0][i] * factor * source.messages[cell];
            }
        }
    }

    /// A link counts as far as both directions believe in it.
    fn agree(&mut self, scratch: &Scratch) {
        for (side, unlinked) in self.sides.iter_mut().zip(&scratch.unlinked) {
            for (belief, &unlinked) in side.beliefs.iter_mut().zip(unlinked) {
                (belief.links, belief.unlinked) = (0.0, unlinked);
            }
        }
        let [source, target] = &mut self.sides;
        let (height, width) = (source.tokens.len(), target.tokens.len());
        for (i, line) in self.agreed.chunks_mut(width).enumerate() {
            for (j, link) in line.iter_mut().enumerate() {
                let beliefs = [scratch.linked[0][i * width + j], scratch.linked[1][j * height + i]];
                *link = 0.0;
                if beliefs[0].min(beliefs[1]) > NO_BELIEF {
                    *link = beliefs[0] * beliefs[1];
                    source.beliefs[i].links += *link;
                    target.beliefs[j].links += *link;
                }
            }
        }
    }

    /// The links in which the geometric mean of the two beliefs is high. A word that cannot choose
    /// among repeats of one symbol gets the likeliest.
    pub(super) fn links(&self) -> Links {
        let target = self.sides[1].tokens;
        let mut links = Links::new();
        for (i, line) in self.agreed.chunks(target.len()).enumerate() {
            let (belief, before) = (|j: usize| line[j].sqrt(), links.len());
            links.extend((0..line.len()).filter(|&j| belief(j) > LEAST_BELIEF).map(|j| (i, j)));
            let best = (0..line.len()).max_by(|&a, &b| line[a].total_cmp(&line[b]));
            if let Some(best) = best.filter(|_| links.len() == before) {
                let repeats = (0..line.len()).filter(|&j| target[j] == target[best]);
                links
                    .extend((repeats.map(belief).sum::<f32>() > LEAST_BELIEF).then_some((i, best)));
            }
        }
        links
    }
}

/// Posteriors before any jumps are known. The diagonal decides where the words alone cannot.
fn near_diagonal(linked: &mut [f32], unlinked: &mut [f32]) {
    let (height, width) = (unlinked.len(), linked.len() / unlinked.len());
    for (step, (line, none)) in linked.chunks_mut(width).zip(unlinked).enumerate() {
        for (at, weight) in line.iter_mut().enumerate() {
            let distance = (at as f32 / width as f32 - step as f32 / height as f32).abs();
            *weight /= 1.0 + DIAGONAL * distance;
        }
        let scale = 1.0 / (line.iter().sum::<f32>() + *none * width as f32);
        line.iter_mut().for_each(|weight| *weight *= scale);
        *none *= scale * width as f32;
    }
}

fn refill(buffer: &mut Vec<f32>, values: impl Iterator<Item = f32>) {
    buffer.clear();
    buffer.extend(values);
}

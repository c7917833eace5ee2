//! GECA's fragments, and which of them share an environment.
//!
//! A *piece* is a short run of tokens, and a *fragment* is one or two pieces, each taken wherever it
//! occurs in its text. A fragment's environment is that of each of its pieces. So a piece can only be
//! in a shared environment if its own half is shared, which few are, and the rest are never paired.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::data::mix;

/// A piece of several tokens must be in at most this many texts.
const RARE: u32 = 50;
/// The pairs of pieces that are tried, shared evenly among the rows.
const PAIRS: usize = 20_000_000;
const HOLE: u32 = u32::MAX;

/// The token numbers of each text of a row.
pub(super) type Row = SmallVec<[Vec<u32>; 2]>;
/// The hashes of its pieces. The second is 0 if it has only one.
pub(super) type Fragment = [u64; 2];

#[derive(Clone, Copy)]
pub(super) struct Settings {
    /// The most tokens in a piece.
    pub(super) length: usize,
    /// The tokens on each side that make an environment. `None` is the whole text.
    pub(super) window: Option<usize>,
}

/// A piece where it first occurs in a text.
#[derive(Clone)]
pub(super) struct Piece {
    hash: u64,
    pub(super) text: usize,
    pub(super) tokens: Range<usize>,
    is_rare: bool,
}

/// A fragment in a row.
pub(super) struct Site {
    pub(super) row: usize,
    pub(super) fragment: usize,
}

pub(super) struct Index {
    /// For each fragment, a row that has it, and its pieces there.
    pub(super) fragments: Vec<(usize, SmallVec<[Piece; 2]>)>,
    /// The fragments of each environment that has several.
    pub(super) environments: Vec<Vec<usize>>,
    pub(super) environments_of: Vec<Vec<usize>>,
    /// Sorted by fragment.
    pub(super) sites: Vec<Site>,
}

impl Index {
    pub(super) fn new(rows: &[Row], settings: Settings) -> Self {
        let pieces = pieces(rows, settings);
        let most = PAIRS / rows.len().max(1);
        let mut shared = shared_environments(rows, &pieces, settings, most);
        shared.sort_unstable();
        shared.dedup();
        let mut numbers = FxHashMap::<Fragment, usize>::default();
        let (mut environments, mut environments_of) = (Vec::new(), Vec::<Vec<usize>>::new());
        let varies = |members: &&[(u64, Fragment)]| {
            let first = members[0].1;
            (0..2).all(|nth| first[nth] == 0 || members.iter().any(|it| it.1[nth] != first[nth]))
        };
        for members in shared.chunk_by(|a, b| a.0 == b.0).filter(varies) {
            let number = |&(_, fragment): &(u64, Fragment)| {
                let number = *numbers.entry(fragment).or_insert(environments_of.len());
                environments_of.resize_with(numbers.len(), Vec::new);
                environments_of[number].push(environments.len());
                number
            };
            let members = members.iter().map(number).collect();
            environments.push(members);
        }
        let in_use: FxHashSet<u64> = numbers.keys().flatten().copied().collect();
        let mut fragments = vec![(0, SmallVec::new()); numbers.len()];
        let mut sites = Vec::new();
        for (row, pieces) in pieces.iter().enumerate() {
            let pieces: Vec<&Piece> =
                pieces.iter().filter(|it| in_use.contains(&it.hash)).collect();
            for members in combinations(&pieces, rows[row].len()).take(4 * most) {
                let Some(&fragment) = numbers.get(&key(&pieces, members)) else { continue };
                sites.push(Site { row, fragment });
                if fragments[fragment].1.is_empty() {
                    fragments[fragment] =
                        (row, each(members).map(|at| pieces[at].clone()).collect());
                }
            }
        }
        // A fragment that the budget left without a site cannot be spelled.
        let is_found = |&fragment: &usize| !fragments[fragment].1.is_empty();
        environments.iter_mut().for_each(|members: &mut Vec<usize>| members.retain(is_found));
        sites.sort_by_key(|site| site.fragment);
        Self { fragments, environments, environments_of, sites }
    }
}

/// Whether most words of the sources are rare. Among a few common words, a run is rare by chance.
pub(super) fn has_open_vocabulary(rows: &[Row]) -> bool {
    let mut counts = FxHashMap::<u32, u32>::default();
    rows.iter().flat_map(|row| &row[0]).for_each(|&word| *counts.entry(word).or_default() += 1);
    2 * counts.values().filter(|&&count| count <= RARE).count() > counts.len()
}

/// Where `piece` stands in `text`, from the left and without overlap.
pub(super) fn occurrences<'a>(
    text: &'a [u32],
    piece: &'a [u32],
) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let is_piece = |run: &[u32]| run[0] == piece[0] && run == piece;
        let at = from + text[from..].windows(piece.len()).position(is_piece)?;
        from = at + piece.len();
        Some(at)
    })
}

fn hash(seed: u64, tokens: &[u32]) -> u64 {
    tokens.iter().fold(seed, |hash, &token| mix(hash, token))
}

/// The distinct pieces of each row, the shortest first.
fn pieces(rows: &[Row], settings: Settings) -> Vec<Vec<Piece>> {
    let runs = |row: &Row| {
        let (mut seen, mut runs) = (FxHashSet::default(), Vec::new());
        for length in 1..=settings.length {
            for (text, tokens) in row.iter().enumerate() {
                for (at, run) in tokens.windows(length).enumerate() {
                    let hash = hash(1 + text as u64 * u64::from(HOLE), run);
                    let piece = Piece { hash, text, tokens: at..at + length, is_rare: false };
                    runs.extend(seen.insert(hash).then_some(piece));
                }
            }
        }
        runs
    };
    let mut counts = FxHashMap::<u64, u32>::default();
    rows.iter().flat_map(runs).for_each(|piece| *counts.entry(piece.hash).or_default() += 1);
    let kept = |row| {
        let marked =
            runs(row).into_iter().map(|it| Piece { is_rare: counts[&it.hash] <= RARE, ..it });
        marked.filter(|piece| piece.is_rare || piece.tokens.len() == 1).collect()
    };
    rows.par_iter().map(kept).collect()
}

/// Environments with the fragments in them. Every environment that has several is among them.
fn shared_environments(
    rows: &[Row],
    pieces: &[Vec<Piece>],
    settings: Settings,
    most: usize,
) -> Vec<(u64, Fragment)> {
    let halves: Vec<Vec<u64>> = (rows.par_iter().zip(pieces))
        .map(|(row, pieces)| pieces.iter().map(|it| environment(row, it, settings)).collect())
        .collect();
    // The one piece of each half, or `None` once it has had two.
    let mut fillers = FxHashMap::<u64, Option<u64>>::default();
    for (&half, piece) in halves.iter().flatten().zip(pieces.iter().flatten()) {
        fillers.entry(half).or_insert(Some(piece.hash)).take_if(|known| *known != piece.hash);
    }
    let of_row = |row: usize| {
        let all = halves[row].iter().zip(&pieces[row]);
        let (halves, pieces): (Vec<u64>, Vec<&Piece>) =
            all.filter(|(half, _)| fillers[half].is_none()).unzip();
        let environment = |members| each(members).fold(0, |hash, at| mix(hash, halves[at]));
        let fragments = combinations(&pieces, rows[row].len()).take(most);
        fragments.map(|members| (environment(members), key(&pieces, members))).collect::<Vec<_>>()
    };
    (0..rows.len()).into_par_iter().flat_map_iter(of_row).collect()
}

fn environment(row: &Row, piece: &Piece, settings: Settings) -> u64 {
    crate::interrupt::poll();
    let (text, length) = (&row[piece.text], piece.tokens.len());
    let reach = settings.window.unwrap_or(text.len());
    let (mut environment, mut from) = (1 + piece.text as u64 * u64::from(HOLE), 0);
    for at in occurrences(text, &text[piece.tokens.clone()]) {
        // A window that meets the end of the text is shorter, and so differs.
        environment = mix(hash(environment, &text[from.max(at.saturating_sub(reach))..at]), HOLE);
        from = at + length;
        if settings.window.is_some() {
            environment = hash(environment, &text[from..text.len().min(from + reach)]);
        }
    }
    if settings.window.is_some() { environment } else { hash(environment, &text[from..]) }
}

/// One piece, or two, by their indices.
type Members = (usize, Option<usize>);

fn each((first, second): Members) -> impl Iterator<Item = usize> {
    [first].into_iter().chain(second)
}

fn key(pieces: &[&Piece], (first, second): Members) -> Fragment {
    [pieces[first].hash, second.map_or(0, |at| pieces[at].hash)]
}

/// The fragments that these pieces make, the shortest first. In a pair they have one piece of each
/// text. In a sentence they have one piece, or two words with a gap between them.
fn combinations<'a>(pieces: &'a [&Piece], texts: usize) -> impl Iterator<Item = Members> + 'a {
    crate::interrupt::poll();
    let alone = (0..pieces.len()).filter(move |_| texts == 1).map(|at| (at, None));
    let pairs = (0..pieces.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    alone.chain(pairs.filter_map(move |(earlier, later)| {
        let (a, b) = (pieces[earlier], pieces[later]);
        let are_words = a.tokens.len() == 1 && b.tokens.len() == 1;
        let fits = match texts {
            1 => are_words && a.tokens.end < b.tokens.start,
            _ => a.text != b.text && (are_words || a.is_rare && b.is_rare),
        };
        fits.then_some(if a.text > b.text {
            (later, Some(earlier))
        } else {
            (earlier, Some(later))
        })
    }))
}

//! Lexicon induction, by the files of `learn/lexicon/` in the order of its steps.

use super::Share;

// `bitext`

/// Nothing is learned from a source or target with more tokens, since such a row is a document.
pub(crate) const MOST_TOKENS: usize = 10_000;
/// Nor from a row with more distinct tokens on both sides: each is weighed against each of the other's.
pub(crate) const MOST_DISTINCT: usize = 1000;

// `sample`

/// A larger table is sampled.
pub(crate) const ENOUGH_ROWS: usize = 50_000;
/// Each word keeps so many of its uses, which show all but its rarest slots.
pub(crate) const ENOUGH_USES: usize = 100;

// `copies` and `multiwords`

/// A longer copy is quoted text rather than a name.
pub(crate) const LONGEST_MULTIWORD: usize = 12;
/// A part of this many copied runs is a word in its own right, as `red` is in `red cube` and `red ball`.
pub(crate) const FREE_PART_RUNS: usize = 2;
/// Runs of such parts are taken apart if they are over this share of all, since a few among many
/// names are chance (`north dakota`, `south carolina`).
pub(crate) const PRODUCTIVE: Share = Share(1, 2);
/// A target with this share of copies among its words has no syntax that could mark a name.
pub(crate) const MADE_OF_COPIES: Share = Share(4, 5);
/// If it parts over this share of the copied neighbours, it acts on tokens. Names would stay whole.
pub(crate) const PARTED_NEIGHBOURS: Share = Share(1, 5);
/// Words that never part are a multiword after so many uses, since any word that is seen once has
/// only one neighbour.
pub(crate) const INSEPARABLE_USES: usize = 2;

// `meanings`

/// A word and its meaning may be apart in this share of their rows, which may be wrong rows.
pub(crate) const WRONG_ROWS: Share = Share(1, 10);
/// From so many rows on, one may be wrong, or a single mistake would cost a rare word its meaning.
pub(crate) const ROWS_TO_FORGIVE_ONE: usize = 5;
/// A symbol in this share of all rows is syntax, which every word would predict.
pub(crate) const SYNTAX: Share = Share(9, 10);
/// A word that is spelled like a symbol is copied only if it is in this share of the symbol's rows,
/// since something else puts the symbol in the others.
pub(crate) const COPIED: Share = Share(1, 2);
/// A word that predicts a symbol displaces one that is now and then spelled like it only with so many
/// rows, since a rarer one predicts all of its targets.
pub(crate) const ROWS_TO_DISPLACE_A_COPY: usize = 3;
/// A word is not needed for a symbol that likelier words explain in this share of its rows: it only
/// goes with them.
pub(crate) const EXPLAINED: Share = Share(1, 2);
/// The symbols that are weighed for a word, since a rare one in a very long row predicts thousands.
pub(crate) const MOST_CANDIDATES: usize = 32;

// `names`

/// A name grows only from a word with so many uses, since with fewer, whole sentences recur by chance.
pub(crate) const NAME_USES: usize = 3;
/// How far it grows on each side, so that it is about as long as a multiword may be.
pub(crate) const NAME_REACH: usize = LONGEST_MULTIWORD / 2;
/// A part of a name has this share of its uses in names, where an ordinary word is seen elsewhere too.
pub(crate) const INSIDE_NAMES: Share = Share(9, 10);
/// What stands beside over this share of all names is syntax, as `to` is.
pub(crate) const BESIDE_MOST_NAMES: Share = Share(3, 4);

// `uses`

/// Meanings within so many target tokens are neighbours, which reaches over a bracket or a comma.
pub(crate) const NEIGHBOUR_REACH: usize = 2;
/// The mentions of a meaning that are read in one row, since more only repeat what the first ones say.
pub(crate) const MOST_MENTIONS: usize = 16;

// `senses`

/// A word tells of its heads after so many uses, since with one it had no chance to show a second.
pub(crate) const USES_TO_COMPARE_HEADS: usize = 2;
/// Two heads are of one kind only if they share so many words, since a name or two may be ambiguous.
pub(crate) const SHARED_WORDS: usize = 3;
/// Those must be this share of one head's words, since many rivers are named as states are.
pub(crate) const HEAD_OVERLAP: Share = Share(4, 5);
/// The heads that are compared for a word, since in free text it may follow thousands.
pub(crate) const MOST_HEADS: usize = 32;

// `slots`

/// A gap counts when chance would leave it less than once in e^this times, since many are tested.
pub(crate) const SURPRISE: f64 = 5.0;
/// A slot with less than this share of a type's uses would make too few wrong rows to split it for.
pub(crate) const RARE_SLOT: f64 = 0.02;
/// A slot that was seen once may be a wrong row, unless that is this share of the word's uses.
pub(crate) const LONE_USE: f64 = 0.5;
/// A word still lacks a slot with this share of the uses that it should have there, which may be
/// wrong rows, as long as they are within [`WRONG_ROWS`] of the other side's.
pub(crate) const TRACE: f64 = 0.02;
/// A word's slots are too narrow for a type only if they hold under this share of the type's uses,
/// since a common word may well miss the rest.
pub(crate) const NARROW: f64 = 0.5;
/// A word is known by its neighbours if it has them in over this share of its uses, since a few say
/// little about it.
pub(crate) const WITH_NEIGHBOURS: Share = Share(1, 2);

// `profile`

/// This share of a word's uses must be in frames that the type has too, since unlike words share a few.
pub(crate) const SHARED_FRAMES: Share = Share(1, 3);
/// A type of so many words is an open class, whose rare words come in frames that were never seen.
pub(crate) const OPEN_CLASS: usize = 20;
/// Minimal pairs for this share of a word's uses show that it is exchanged all over the data, which
/// outweighs a gap on one side.
pub(crate) const MINIMAL_PAIRS: Share = Share(1, 4);
/// But the two must have this share of all uses of the missing slot, or it is another type's.
pub(crate) const OWN_SLOT: Share = Share(1, 2);
/// Added to the count of each slot, so that one unseen slot does not rule a type out.
pub(crate) const SLOT_SMOOTHING: f64 = 0.1;

// `cluster`

/// A word is left alone if over this share of its swaps are expected to be wrong, since no type is
/// better than a guess.
pub(crate) const ACCEPTABLE_RISK: f64 = 0.25;
/// How many missing examples a wrong one is worth, since a model learns from the wrong one.
pub(crate) const COST_OF_WRONG: f64 = 3.0;
/// The passes after the first, since clusters that began apart may agree once each has its evidence.
pub(crate) const MERGING_PASSES: usize = 2;
/// The clusters that are tried for a word, since later ones are smaller and seldom the best.
pub(crate) const MOST_CLUSTERS: usize = 64;
/// So many of those, the likeliest, have their risk worked out, which compares each with each.
pub(crate) const LIKELIEST_CLUSTERS: usize = 8;

// `splitting`

/// A word stays in its cluster with this share of its uses in shared frames, which is below
/// [`SHARED_FRAMES`] so that a close call is not undone.
pub(crate) const FRAMES_TO_STAY: Share = Share(1, 4);
/// A word with fewer uses has no say in a split: it lacks most slots, and is there to be given them.
pub(crate) const USES_TO_SPLIT: u32 = 3;
/// A slot splits a cluster only with this share of its words' uses, since a rarer one makes few wrong rows.
pub(crate) const SPLITTING_SLOT: Share = Share(1, 10);
/// The most parts of one cluster, since on free text the splits never end.
pub(crate) const MOST_PARTS: usize = 32;

// `evidence`

/// Other rows must predict this share of a type's uses. Fewer are coincidences of wording.
pub(crate) const PREDICTED: Share = Share(1, 10);
/// At most so many words have one fact in common. More are a type of their own.
pub(crate) const FACTS_ALIKE: usize = 2;

// `sentences`

/// Each word must fill this share of the other's contexts, since with no target nothing else tells
/// unlike words apart.
pub(crate) const SHARED_CONTEXTS: Share = Share(1, 2);
/// The types that are tried for a context, which bounds the work on a long list of names.
pub(crate) const TYPES_PER_CONTEXT: usize = 64;

// `claims`

/// A word or a code in fewer pictures is not weighed: most are that rare, and they tell nothing.
pub(crate) const LEAST_PICTURES: usize = 5;
/// A correlation of so many standard errors is believed of a word that is sure of another code, or
/// of its synonym, since few such pairs are tested.
pub(crate) const LIKELY_ERRORS: f64 = 3.0;
/// A word is sure of a code with so many standard errors above the best that chance gives any pair,
/// which is itself only an average.
pub(crate) const SURE_ERRORS: f64 = 1.0;
/// A word must explain a code this many times as well as any other, or it may only go with that one.
pub(crate) const MARGIN: f64 = 1.5;
/// The other words that it is compared with, since each comparison reads all pictures.
pub(crate) const MOST_RIVALS: usize = 6;
/// A correlation counts as perfect from here, where its standard errors would grow without bound.
pub(crate) const PERFECT_CORRELATION: f64 = 0.999;
/// A code that is in over this share of the pictures is background too, which must not change.
pub(crate) const BACKGROUND: Share = Share(85, 100);
/// A picture lacks a code if it has this many times less of it than comes with the word, since
/// edges and reflections leave a trace of every code.
pub(crate) const TRACE_OF_AREA: f64 = 10.0;
/// This many times as much of a word's area must be able to move as not, or only its outline would.
pub(crate) const MOVABLE: f64 = 2.0;
/// A word must fit its codes this share as well as the best word does, or they are only a part of
/// its meaning.
pub(crate) const SHARE_OF_BEST_FIT: f64 = 0.5;
/// A series that varies by less than this share of its mean is constant, but for rounding.
pub(crate) const LEAST_VARIATION: f64 = 1e-3;

// `pictures`

/// Only so many of the commonest words may claim codes, since each is correlated with every code.
pub(crate) const MOST_WORDS: usize = 4000;
/// How much of their contexts two words of one type have in common, from 0 to 1, which keeps a
/// colour from a noun.
pub(crate) const CONTEXT_OVERLAP: f64 = 0.55;
/// Two words that are this many times as often in one order as in the other are unlike, as `red`
/// and `metal` are.
pub(crate) const ORDER_RATIO: f64 = 4.0;
/// So many times in one order do not count, since peers meet now and then, as in `a blue green cube`.
pub(crate) const ORDER_SLACK: f64 = 3.0;

// `paper`

/// The paper's own floor, which drops an aligner's stray links from a word's meanings.
pub(crate) const PAPER_LINKS: Share = Share(1, 100);

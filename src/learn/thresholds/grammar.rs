//! Grammar induction, by the files of `learn/grammar/` in the order of its steps.

// `pairs` and `multiwords`

/// Nothing is learned from a row with more source tokens. Parsing takes cubic time.
pub(crate) const LONGEST_SOURCE: usize = 120;
/// The same for targets, which are compared at every item of a parse.
pub(crate) const LONGEST_TARGET: usize = 1000;
/// Two tokens are one multiword if they are together in this share of the uses of each. The rest
/// may be wrong rows.
pub(crate) const MULTIWORD_SHARE: f64 = 0.9;

// `variables` and `renaming`

/// The most kinds of text between conjuncts. With more, the targets are no lists.
pub(crate) const MOST_JOINERS: usize = 3;
/// A target with more mentions of variables is not recoded, which takes quadratic time.
pub(crate) const MOST_MENTIONS: usize = 200;
/// Targets are read as lambda terms if over one in so many has two variables.
pub(crate) const SCOPED: usize = 20;
/// A word has a variable of its own if its position is one in this share of its uses.
pub(crate) const NUMBERED: f64 = 0.9;
/// The spec must reproduce this share of the targets whose trees it derives. The rest may be
/// misnumbered, while a wrong reading of the layout loses far more.
pub(crate) const LEAST_REPRODUCED: f64 = 0.98;
/// Numbers are no arbitrary names if they rise with the words in this share of the rows. Two
/// random ones do so in half.
pub(crate) const FOLLOWING: f64 = 0.6;
/// Nor if a word means a number in over one row in so many. Rare words do so by chance.
pub(crate) const NAMED_NUMBERS: usize = 10;

// `words`

/// In so few rows, co-occurrence cannot tell two words apart.
pub(crate) const RARE: usize = 3;
/// A word and its meaning go together in this share of their rows. The rest may be wrong rows.
pub(crate) const AGREEMENT: f64 = 0.8;
/// A word that others replace in less than this share of its templates is part of a rule, as
/// `that` is, however well it predicts a token.
pub(crate) const LEAST_REPLACED: f64 = 0.1;
/// The meanings that are considered for a word. One that is seen once predicts its whole target.
pub(crate) const MOST_ASSOCIATIONS: usize = 8;

// `pattern` and `rules`

/// Only templates of up to so many source tokens are cut. Cuts grow with the square of the length,
/// and short rows show the same rules.
pub(crate) const LONGEST_CUT_SOURCE: usize = 32;
/// The same for their targets.
pub(crate) const LONGEST_CUT_TARGET: usize = 160;
/// The literals that a constituent's target may have on each side of its variables. The spans to
/// try grow with the square of this.
pub(crate) const WIDEST_MARGIN: usize = 16;
/// The least share of a constituent's rows in which something else could stand for it. With less,
/// it only straddles two real ones.
pub(crate) const PURITY: f64 = 1.0 / 3.0;
/// The most constituents, and the most rules for whole sentences. Data that needs more is not
/// composed by rules.
pub(crate) const MOST_RULES: usize = 200;
/// The cuts that are held at one time, which bounds memory. The commonest templates come first.
pub(crate) const MOST_CUTS: usize = 300_000;
/// The cuts that are weighed over all rounds, so that free-form text is declined in seconds.
pub(crate) const CUTTING_STEPS: usize = 3_000_000;

// `forest`

/// The steps that every sentence gets, which an unambiguous one does not use up.
pub(crate) const SENTENCE_STEPS: usize = 5_000;
/// The most for one sentence, since an ambiguous one has exponentially many meanings.
pub(crate) const MOST_SENTENCE_STEPS: usize = 200_000;
/// What all sentences together may take beyond their own steps, so that many ambiguous ones cost
/// little more than a few.
pub(crate) const SHARED_STEPS: usize = 8_000_000;

// `derivations`

/// The rounds of expectation maximisation. Only the best derivation is used, and that settles early.
pub(crate) const EM_ROUNDS: usize = 12;
/// So many templates, the commonest, set the weights. Their forests are all held in memory.
pub(crate) const EM_TEMPLATES: usize = 1500;
/// The weight of a filler that those never have in a slot, so that other templates can still
/// be ranked.
pub(crate) const UNSEEN_WEIGHT: f64 = 1e-6;
/// The first weight of a rule inside one that was found before it, in one of two starts. Those
/// found first are usually the innermost, which even weights can miss.
pub(crate) const OUTWARD_WEIGHT: f64 = 0.01;

// `splitting`

/// A group of a rule's uses counts if it has over so many uses for each filler. Sparse tables fall
/// apart by chance.
pub(crate) const LEAST_DENSITY: usize = 2;
/// Each split means another pass over all derivations.
pub(crate) const MOST_SPLITS: usize = 24;

// `model`

/// A first grammar has only the rules that one row in so many needs. Wrong rows seldom agree so well.
pub(crate) const COMMON: usize = 100;
/// It is not learned from a template whose source has another target this many times as often.
pub(crate) const DISPUTED: usize = 4;
/// Nor from the templates of one row, if under one row in so many has such a template: where data
/// is that plentiful, those are mostly wrong.
pub(crate) const PLENTIFUL: usize = 4;
/// A rule that one row needs is no shorter than that row, and may be its mistake.
pub(crate) const LEAST_ROWS: usize = 2;
/// A row looks wrong if another meaning of its source is this many times as probable.
pub(crate) const OUTVOTED: f64 = 8.0;
/// The rules are learned again without such rows, unless under one row in so many is derived. Then
/// wrong rows are not the trouble, and the time would be lost.
pub(crate) const HOPELESS: usize = 2;
/// A word that has its slots to itself after so many uses is a literal.
pub(crate) const LITERAL_USES: usize = 10;
/// The most rows that are asked to refute one widening. Each has to be parsed.
pub(crate) const MOST_TEST_ROWS: usize = 200;
/// After so many steps of parsing, nothing more is widened.
pub(crate) const WIDENING_STEPS: usize = 60_000_000;

// `classes`

/// One class lies within another if that has the words for this share of its uses, less the share
/// that is expected to be new to it.
pub(crate) const WITHIN: f64 = 0.8;
/// But never for less than this, or two classes of rare words would merge on nothing.
pub(crate) const LEAST_WITHIN: f64 = 0.5;
/// The inner class must have the words for this share of the outer one's uses. A smaller one is
/// a subclass, as the animate nouns are.
pub(crate) const CLASS_OVERLAP: f64 = 1.0 / 3.0;
/// The most classes that are compared, each with each, and the most merges that are tried.
pub(crate) const MOST_CLASSES: usize = 500;

// `slots`

/// A slot takes all of another's phrases if it has this share of them, or of their uses. One
/// shared phrase shows little.
pub(crate) const PHRASE_OVERLAP: f64 = 1.0 / 3.0;
/// It takes the words too, unless a gap like its own has less than this probability by chance.
pub(crate) const SIGNIFICANCE: f64 = 0.01;
/// The same for a slot that has had only words. Many slots take no phrase, so such a gap is
/// believed sooner.
pub(crate) const WORD_SLOT_SIGNIFICANCE: f64 = 0.25;
/// The most widenings that are tried. Each is a search for cycles, and a parse of the test rows.
pub(crate) const SLOT_TRIALS: usize = 400;

// `backoff`

/// A word with so many uses shows where its kind stands.
pub(crate) const ATTESTED: usize = 4;
/// The least share of a word's peers that are in a class, and the least probability of a guess.
pub(crate) const LIKELY: f64 = 1.0 / 3.0;
/// Added to the number of attested peers, so that a few that agree do not make a guess certain.
pub(crate) const PEER_SMOOTHING: f64 = 0.25;
/// A guess is refused if a class that would give the word another meaning is this share as likely.
pub(crate) const RIVAL_SHARE: f64 = 0.5;
/// Guesses stop when this share of a class's words are expected to be wrong.
pub(crate) const GUESS_RISK: f64 = 0.02;
/// The most peers that are consulted. It is done for each set of classes that some word has.
pub(crate) const MOST_PEERS: usize = 2000;

// `assess` and `forms`

/// With up to so many distinct sources, each is held out by itself: a tenth would take away
/// what the others need.
pub(crate) const FEW_SOURCES: usize = 40;
/// With more, one in so many is held out at a time.
pub(crate) const FOLDS: usize = 10;
/// Folds follow until so many sources were tried, which gives a share to within about 7 points.
pub(crate) const ENOUGH_HELD_OUT: usize = 200;
/// No more folds are tried if under one row in so many was right. They would not save the grammar.
pub(crate) const PLAIN_FAILURE: usize = 4;
/// The distinct sources that are sampled, so that [`MOST_AMBIGUOUS`] is 25 of them.
pub(crate) const SAMPLES: usize = 500;
/// The draws for those. Many are repeats, or too large.
pub(crate) const SAMPLE_DRAWS: usize = 10_000;
/// The most rules and words in a sample. A recursive grammar may never stop by itself.
pub(crate) const LARGEST_SAMPLE: usize = 24;
/// The most tokens in its target, which each rule that copies can double.
pub(crate) const LONGEST_SAMPLED_TARGET: usize = 2000;
/// The share of held-out rows with known words that must be exactly right. A dozen composed rows
/// reach it, and free-form text stays far below.
pub(crate) const LEAST_RIGHT: f64 = 0.6;
/// The share that may get a wrong meaning, of those that get any. It leaves room for wrong rows.
pub(crate) const MOST_WRONG: f64 = 0.15;
/// The share of samples that may have a second meaning. Each would be written with only one.
pub(crate) const MOST_AMBIGUOUS: f64 = 0.05;
/// The share whose target may be of a doubtful form. Nearly all of those are wrong.
pub(crate) const MOST_ILL_FORMED: f64 = 0.01;
/// The samples that may have a function word in a new bigram. Some do in a right grammar, where
/// few rows have that word.
pub(crate) const MOST_NEW_BIGRAMS: f64 = 0.2;

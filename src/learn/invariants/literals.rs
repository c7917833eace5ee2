//! The values of a tree are those that its sentence names.
//!
//! A value that the sentence lacks is only in doubt if over one trusted row in 40 would have been
//! accused so, or if it is a code, is in another script, or stands in a place that no trusted row
//! has. It is wrong all the same if the sentence names another known value of that place, which the
//! tree lacks. That is then the expected value.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test, outcome_of};
use super::sentence::Sentence;
use super::table::{Evidence, Table, Unbound};
use crate::data::chat::is_conversation;
use crate::data::kinds::Anchor;
use crate::data::tree::{AND, NOWHERE, Quoting, Role, Syntax};
use crate::data::{Example, TARGET};
use crate::learn::thresholds::invariants::{TRIED, is_rare, nearly_all};
use crate::lexicon::Words;

/// The values of a row that are looked at. Each is looked for in the whole sentence.
const MOST_VALUES: usize = 256;
/// Those of them that are looked into further.
const MOST_FAULTS: usize = 8;
/// The numbers that a word may hold, as `week` and `dozen` do.
const UNITS: [f64; 9] = [7.0, 10.0, 12.0, 24.0, 30.0, 52.0, 60.0, 365.0, 3600.0];

struct Literal<'a> {
    place: String,
    text: std::borrow::Cow<'a, str>,
    bytes: Range<usize>,
    quoting: Quoting,
}

impl Literal<'_> {
    fn number(&self) -> Option<f64> {
        let digits = self.text.trim_start_matches('-');
        digits.starts_with(|c: char| c.is_ascii_digit()).then(|| digits.parse().ok())?
    }

    /// A number may be said in another unit, as `5%` is 0.05 and `2 million` 2000000.
    fn is_said(&self, sentence: &Sentence<'_>) -> bool {
        let is_alike = |a: f64, b: f64| {
            a == b
                || ((a / b).log10().round() - (a / b).log10()).abs() < 1e-9
                    && (a / b).log10().abs() > 1.5
        };
        match self.number() {
            Some(number) => sentence.numbers().any(|it| is_alike(it.1, number)),
            None => sentence.says(&self.text),
        }
    }
}

/// The place of a value is its key or its column, or else the operator before it.
fn literals(syntax: Syntax, tree: &str) -> Vec<Literal<'_>> {
    let (mut place, mut literals) = (String::new(), Vec::new());
    for part in syntax.parts(tree) {
        match part.role {
            Role::Place | Role::Operator => {
                place = part.text.split(AND).next().unwrap_or_default().to_owned()
            }
            Role::Value => {
                let is_constant =
                    part.quoting == Quoting::Scalar && !part.text.contains(char::is_numeric);
                let place = std::mem::take(&mut place);
                if !place.is_empty()
                    && place != NOWHERE
                    && !is_constant
                    && part.text.contains(char::is_alphanumeric)
                {
                    literals.push(Literal {
                        place,
                        text: part.text,
                        bytes: part.bytes,
                        quoting: part.quoting,
                    });
                }
            }
            Role::Sign => {}
        }
    }
    literals.truncate(MOST_VALUES);
    literals
}

/// All texts but the target.
fn question(row: Example<'_>, target: Anchor) -> std::borrow::Cow<'_, str> {
    let sources = row.texts().enumerate().filter(|it| Anchor::Text(it.0) != target);
    sources
        .map(|it| it.1.into())
        .reduce(|a: std::borrow::Cow<'_, str>, b| format!("{a}\n{b}").into())
        .unwrap_or_default()
}

/// Whether a value that the sentence names has gone into the tree, whole or in part.
fn is_used(key: &str, tree: &str, literals: &[Literal<'_>]) -> bool {
    Sentence::key(tree).contains(key)
        || literals.iter().any(|it| it.text.len() > 2 && key.contains(&Sentence::key(&it.text)))
}

/// Whether another part of the row has the value: a system prompt, a turn, a schema or a hint.
fn is_given_elsewhere(value: &str, row: Example<'_>, tree: &str) -> bool {
    let count = |text: &str| text.to_lowercase().matches(&value.to_lowercase()).count();
    // A conversation holds the calls too.
    let own = |cell: &str| if is_conversation(cell) { count(tree) } else { 0 };
    row.cells().any(|(_, cell)| count(cell.text) > own(cell.text))
}

/// Such as `F` or `NL`, which stand for words that need not look like them.
fn is_code(value: &str) -> bool {
    value.len() <= 3 && !value.contains(char::is_lowercase)
}

/// The one number of the sentence that no number of the tree may be worked out from.
fn rival_number(sentence: &Sentence<'_>, tree: &str) -> Option<String> {
    let used = Vec::from_iter(Sentence::new(tree).numbers().take(MOST_VALUES).map(|it| it.1));
    // `after 2005` may be `>= 2006`, and `'16` 2016.
    let gives = |said: f64, number: f64| {
        (said - number).abs() <= 1.0
            || number > 1900.0 && number % 100.0 == said
            || UNITS.iter().any(|it| said * it == number || number * it == said)
    };
    let mut unused = sentence.numbers().filter(|it| !used.iter().any(|&used| gives(it.1, used)));
    let (written, other) = unused.next()?;
    unused.all(|it| it.1 == other).then_some(written)
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Said {
    syntax: Syntax,
    /// The places whose values are said, each with those that it is known to take.
    places: BTreeMap<String, BTreeSet<String>>,
    /// If given, the values of all other places are said too, but for these places'.
    all_but: Option<BTreeSet<String>>,
    /// The values that need not be said.
    #[serde(default)]
    implied: BTreeSet<String>,
    /// Otherwise a value is wrong only if the sentence names another in its stead.
    #[serde(default)]
    always: bool,
}

impl Invariant for Said {
    const NAME: &str = "literals-are-said";
    const FAULT: &str = "a value that its sentence does not say";
    const BASIS: Basis = Basis::Trust;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // One use of a place shows nothing of it.
        const LEAST: usize = 2;
        let is_parse = |at: &Anchor| evidence.layers().marks.contains(&(*at, true));
        let Some((syntax, at)) =
            evidence.syntax().zip(evidence.target().filter(|it| !is_parse(it)))
        else {
            return Vec::new();
        };
        let read = |row: Example<'_>| {
            let question = question(row, at);
            let sentence = Sentence::new(&question);
            let each = literals(syntax, at.text(row)).into_iter();
            Vec::from_iter(each.map(|it| (it.is_said(&sentence), it.place, it.text.into_owned())))
        };
        let rows =
            Vec::from_iter(evidence.examples.sample(TRIED).map(read).filter(|it| !it.is_empty()));
        // For each place, its uses and those that are said. For each value, those that are not.
        let (mut uses, mut unsaid) =
            (BTreeMap::<&str, [usize; 2]>::new(), FxHashMap::<&str, usize>::default());
        for (is_said, place, value) in rows.iter().flatten() {
            let [all, said] = uses.entry(place).or_default();
            (*all, *said) = (*all + 1, *said + usize::from(*is_said));
            *unsaid.entry(value).or_default() += usize::from(!is_said);
        }
        // The rows that would have been accused for a value in such a place, had they not been trusted.
        let false_alarms = |is_covered: &dyn Fn([usize; 2]) -> bool| {
            let is_new = |(is_said, place, value): &(bool, String, String)| {
                let [all, said] = uses[&**place];
                !is_said
                    && unsaid[&**value] == 1
                    && !value.starts_with(char::is_numeric)
                    && is_covered([all - 1, said])
            };
            rows.iter().filter(|row| row.iter().any(is_new)).count()
        };
        let is_shown = |[all, said]: [usize; 2]| all >= LEAST && nearly_all(said, all);
        let is_general = syntax.names_places()
            && is_rare(false_alarms(&|it| it[0] < LEAST || is_shown(it)), rows.len());
        let is_named = |place: &str| is_shown(uses[place]) || is_general && uses[place] == [1, 1];
        let covered = rows.iter().filter(|row| row.iter().any(|it| is_named(&it.1))).count();
        let mut places = BTreeMap::<_, BTreeSet<_>>::new();
        for (is_said, place, value) in rows.iter().flatten() {
            if is_named(place) {
                let is_name = *is_said && value.contains(char::is_alphabetic);
                places.entry(place.clone()).or_default().extend(is_name.then(|| value.clone()));
            }
        }
        // A rare synonym may be in any row.
        let (examples, counts) =
            (evidence.examples, |place: &str| is_general || places.contains_key(place));
        let unsaid_in = |row| {
            Vec::from_iter(read(examples.at(row)).into_iter().filter(|it| !it.0 && counts(&it.1)))
        };
        let all = Vec::from_par_iter(
            (0..if covered > 0 { examples.len() } else { 0 })
                .into_par_iter()
                .flat_map_iter(unsaid_in),
        );
        let implied = all.into_iter().map(|it| it.2).collect();
        let others = uses.keys().filter(|it| !is_named(it)).map(|it| it.to_string());
        let (all_but, always) = (
            is_general.then(|| others.collect()),
            is_general || is_rare(false_alarms(&is_shown), covered),
        );
        Vec::from_iter((covered > 0).then_some(Self { syntax, places, all_but, implied, always }))
    }

    fn statement(&self) -> String {
        "a value in the target is one that the source names".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (at, syntax, always) = (table.anchor(TARGET)?, self.syntax, self.always);
        let keyed = |values: &BTreeSet<String>| {
            FxHashMap::from_iter(values.iter().map(|it| (Sentence::key(it), it.clone())))
        };
        let places = FxHashMap::from_iter(
            self.places.iter().map(|(place, values)| (place.clone(), keyed(values))),
        );
        let anywhere = keyed(&self.places.values().flatten().cloned().collect());
        let (all_but, mut implied) = (self.all_but.clone(), keyed(&self.implied));
        // A lexicon has its own words for a value.
        if let Some((lexicon, words)) = table.lexicon.map(|it| (it, Words::of(it))) {
            for word in lexicon.symbols() {
                let meanings = words.meanings(word).iter().map(|&it| lexicon.text(it));
                let others = meanings.filter(|it| {
                    *it != lexicon.text(word) && !Sentence::new(lexicon.text(word)).says(it)
                });
                implied.extend(others.map(|it| (Sentence::key(it), String::new())));
            }
        }
        Ok(Box::new(move |row| {
            let (tree, question) = (at.text(row), question(row, at));
            let (literals, sentence) = (literals(syntax, tree), Sentence::new(&question));
            let is_covered = |it: &&Literal<'_>| {
                places.contains_key(&it.place)
                    || all_but.as_ref().is_some_and(|all| !all.contains(&it.place))
            };
            let mut covered = literals.iter().filter(is_covered).peekable();
            covered.peek()?;
            let unsaid = covered.filter(|it| {
                !it.is_said(&sentence) && !implied.contains_key(&Sentence::key(&it.text))
            });
            let breaches = unsaid.take(MOST_FAULTS).filter_map(|literal| {
                let rival = |known: &FxHashMap<String, String>| {
                    let mut named = sentence.mentions(|key| known.get(key)).into_iter();
                    named.find(|it| !is_used(it.0, tree, &literals)).map(|it| it.1.clone())
                };
                let own = places.get(&literal.place);
                let (rival, is_certain) = match (literal.number(), own.and_then(rival)) {
                    (Some(number), _) => {
                        let rival = own.and(rival_number(&sentence, tree))?;
                        (Some(rival), always && !UNITS.contains(&number))
                    }
                    (None, Some(rival)) => {
                        let is_alike = is_code(&rival) || !is_code(&literal.text);
                        (Some(rival), is_alike)
                    }
                    // A date has many spellings.
                    _ if literal.text.starts_with(char::is_numeric) => return None,
                    _ if is_given_elsewhere(&literal.text, row, tree) => return None,
                    // `vegas` may be short for `las vegas`, and `北京` is `Beijing`.
                    _ if sentence.has_a_word_of(&literal.text)
                        || sentence.is_latin() != Sentence::new(&literal.text).is_latin()
                        || is_code(&literal.text) =>
                    {
                        (None, false)
                    }
                    _ if always && own.is_some() => {
                        (rival(&anywhere).filter(|it| it.len() > 3), true)
                    }
                    _ => (None, false),
                };
                let named =
                    rival.as_ref().map_or(String::new(), |it| format!(", but it names `{it}`"));
                let detail = format!("the source does not name `{}`{named}", literal.text);
                let expected = rival.and_then(|it| literal.quoting.write(it.into()));
                Some(
                    Breach::new(at, row, literal.bytes.clone(), detail)
                        .expecting(expected)
                        .certain_if(is_certain),
                )
            });
            outcome_of(breaches.min_by_key(|it| !it.is_certain))
        }))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Used {
    /// Those that are a query's literals wherever a question has them.
    values: BTreeSet<String>,
}

impl Invariant for Used {
    const NAME: &str = "named-values-are-used";
    const FAULT: &str = "a query that lacks a value of its question";
    const BASIS: Basis = Basis::Trust;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        // A word that was a value so often is no ordinary word that happened to be one.
        const LEAST: usize = 2;
        let is_sql = evidence.syntax() == Some(Syntax::Sql) && evidence.examples.scope().is_none();
        let Some(at) = evidence.target().filter(|_| is_sql) else { return Vec::new() };
        let rows = Vec::from_iter(
            evidence.examples.sample(TRIED).map(|row| (row, literals(Syntax::Sql, at.text(row)))),
        );
        let names =
            rows.iter().flat_map(|it| &it.1).filter(|it| it.text.contains(char::is_alphabetic));
        let values = FxHashMap::from_iter(names.map(|it| (Sentence::key(&it.text), &*it.text)));
        let (mut counts, mut naming) = (BTreeMap::<&str, [usize; 2]>::new(), FxHashSet::default());
        for (row, literals) in &rows {
            for (key, value) in Sentence::new(&question(*row, at)).mentions(|key| values.get(key)) {
                counts.entry(value).or_default()
                    [usize::from(is_used(key, at.text(*row), literals))] += 1;
                naming.insert(row.index());
            }
        }
        let false_alarms =
            counts.values().filter(|&&[unused, used]| unused == 1 && used >= LEAST).count();
        counts.retain(|_, &mut [unused, used]| unused == 0 && used >= LEAST);
        let values = counts.into_keys().map(str::to_owned).collect();
        Vec::from_iter(is_rare(false_alarms, naming.len()).then_some(Self { values }))
    }

    fn statement(&self) -> String {
        "a known value that the source names is in the query".to_owned()
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let at = table.anchor(TARGET)?;
        let values =
            FxHashMap::from_iter(self.values.iter().map(|it| (Sentence::key(it), it.clone())));
        Ok(Box::new(move |row| {
            let question = question(row, at);
            let sentence = Sentence::new(&question);
            let mentions =
                Some(sentence.mentions(|key| values.get(key))).filter(|it| !it.is_empty())?;
            let letters = Sentence::key(at.text(row));
            let mut others =
                mentions.into_iter().filter(|it| !letters.contains(it.0)).take(MOST_FAULTS);
            let own = LazyCell::new(|| literals(Syntax::Sql, at.text(row)));
            outcome_of(others.find(|it| !is_used(it.0, "", &own)).map(|(_, value)| {
                // A question may name more than it asks about, and `up` is seldom the code `UP`.
                let has_another =
                    own.iter().any(|it| it.number().is_none() && it.is_said(&sentence));
                let is_spelled = value.contains(char::is_lowercase) || question.contains(value);
                Breach::at_name(Anchor::Text(0), row, value, format!("the query has no `{value}`"))
                    .certain_if(is_spelled && !has_another)
            }))
        }))
    }
}

//! Labels, operators and the like are of a closed set. Words and values are not.
//!
//! A right row can be the first to have a name. So a set counts as complete only if at most one
//! trusted row in 40 would have been accused, had each been held out. A table or a column is wrong
//! only if it is a typo and the query's one new name, and is not judged where rows have a scope.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::kind::{Basis, Breach, Invariant, Test};
use super::sentence::Sentence;
use super::spans::{Runs, Spans};
use super::table::{Evidence, Table, Unbound, display_name};
use crate::data::chat::{Call, Toolbox};
use crate::data::kinds::{Anchor, Leaves, prefixed};
use crate::data::tree::json::Json;
use crate::data::tree::{Marked, Role, Syntax, names_of};
use crate::data::{Example, TARGET};
use crate::learn::thresholds::invariants::{LEXICAL, MOST_NAMES, SKEW, is_rare, nearly_all};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    column: String,
    what: What,
    /// For operators and keys.
    syntax: Option<Syntax>,
    names: Vec<String>,
    /// Otherwise only a misspelling of a known name is wrong, and any other name is in doubt.
    #[serde(default)]
    complete: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum What {
    /// The whole cell.
    Class,
    /// The items of a list, without a prefix such as `B-`.
    Tags,
    /// The labels of brackets.
    Marks,
    /// The strings under a key of the cell's JSON, or all of them.
    Labels,
    Operators,
    Keys,
    /// The tools of rows that declare none, and their arguments as `tool.key`.
    Calls,
    /// The tables and columns of a query.
    Tables,
}

type Names = Box<dyn Fn(Example<'_>) -> Option<Vec<String>> + Send + Sync>;

/// The known name that this one is a misspelling of: by case, by a letter, by an ending or by one more part.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // Shorter names are a letter apart from many others, and the distance takes quadratic time.
    const LETTERS: std::ops::Range<usize> = 5..200;
    const ENDING: usize = 2;
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (lower, own) = (name.to_lowercase(), letters(name));
    let distance = |other: &str| {
        let (theirs, other) = (letters(other), other.to_lowercase());
        let is_part = |rest: &str| rest.split(['_', '-', ' ']).count() == 2;
        let is_ending = |rest: &str| rest.len() <= ENDING && rest.chars().all(char::is_alphabetic);
        let is_typo = theirs == own
            || LETTERS.contains(&own.len())
                && own.replace(char::is_alphabetic, "") == theirs.replace(char::is_alphabetic, "")
                && own.len().abs_diff(theirs.len()) <= 1
                && strsim::osa_distance(&own, &theirs) == 1
            || other.len() > ENDING
                && lower
                    .strip_prefix(&other)
                    .is_some_and(|rest| is_ending(rest) || rest.starts_with('_') && is_part(rest))
            || lower.strip_suffix(&other).is_some_and(|rest| rest.ends_with('_') && is_part(rest));
        is_typo.then(|| own.len().abs_diff(theirs.len()))
    };
    known.filter_map(|it| Some((distance(it)?, it))).min().map(|it| it.1)
}

impl Known {
    fn reader(&self, table: &Table<'_>) -> Result<Names, Unbound> {
        let ((at, key), syntax) =
            (table.inside(&self.column)?, self.syntax.unwrap_or(Syntax::Calls));
        Ok(match self.what {
            What::Class => Box::new(move |row| Some(vec![at.cell(row)?.text.trim().to_owned()])),
            What::Tags => Box::new(move |row| {
                let tags = at.items(key.as_deref(), row)?;
                let labels = tags.iter().map(|tag| prefixed(tag).map_or(&**tag, |it| it.1));
                Some(labels.filter(|it| !it.is_empty()).map(str::to_owned).collect())
            }),
            What::Marks => Box::new(move |row| {
                Some(Marked::parse(at.text(row))?.labels().map(str::to_owned).collect())
            }),
            What::Labels => {
                let path = table.path(&self.column)?;
                Box::new(move |row| match &key {
                    Some(_) => Some(
                        Leaves::of(row, &[path.0])
                            .at(&path)
                            .iter()
                            .map(|it| it.text.to_string())
                            .collect(),
                    ),
                    None => {
                        let (json, mut labels) = (Json::parse_nested(at.text(row))?, Vec::new());
                        json.each_leaf(&mut |_, leaf| {
                            labels.extend(leaf.as_text().map(str::to_owned))
                        });
                        // A value may stand beside its label.
                        labels.retain(|it| !row.text(0).contains(it));
                        Some(labels)
                    }
                })
            }
            What::Operators | What::Keys => {
                let role = if self.what == What::Keys { Role::Place } else { Role::Operator };
                Box::new(move |row| {
                    let parts = syntax.parts(at.text(row)).into_iter().filter(|it| it.role == role);
                    Some(parts.map(|it| it.text.into_owned()).collect())
                })
            }
            What::Calls => {
                let toolbox = Toolbox::of(table.examples);
                Box::new(move |row| {
                    toolbox.tools(row).is_none().then_some(())?;
                    let names = Call::all_in(at.text(row)).into_iter().flat_map(
                        |Call { name, json, .. }| {
                            let keys = json
                                .as_object()
                                .into_iter()
                                .flatten()
                                .map(|it| format!("{name}.{}", it.0));
                            Vec::from_iter([name.clone()].into_iter().chain(keys))
                        },
                    );
                    Some(names.collect())
                })
            }
            // A database knows better, and several have different names.
            What::Tables if table.database.is_some() || table.examples.scope().is_some() => {
                return Err(Unbound::NotApplicable);
            }
            What::Tables => Box::new(move |row| Some(names_of(at.text(row)))),
        })
    }

    /// With the names that the rows have, unless those show no closed set.
    fn learned(mut self, evidence: &Evidence<'_>) -> Option<Self> {
        // The uses of a name in which its sentence is looked at.
        const SAMPLED_USES: usize = 5;
        let is_question = |row: Example<'_>| row.text(0).trim_end().ends_with(['?', '？', '؟']);
        let read = self.reader(evidence).ok()?;
        // For each name: its rows, the first of them, and those whose sentence spells it.
        let (mut seen, mut rows) = (FxHashMap::<String, [usize; 3]>::default(), 0);
        for row in evidence.examples.iter() {
            let names = FxHashSet::from_iter(read(row).unwrap_or_default());
            rows += usize::from(!names.is_empty());
            for name in names {
                let counts = seen.entry(name.clone()).or_insert([0, row.index(), 0]);
                counts[0] += 1;
                if self.may_be_words() && counts[0] <= SAMPLED_USES {
                    counts[2] += usize::from(Sentence::new(row.text(0)).has_form_of(&name));
                }
            }
            (seen.len() <= MOST_NAMES).then_some(())?;
        }
        let spelled = seen.values().filter(|it| 2 * it[2] > it[0].min(SAMPLED_USES)).count();
        let false_alarms =
            FxHashSet::from_iter(seen.values().filter(|it| it[0] == 1).map(|it| it[1])).len();
        (nearly_all(rows - false_alarms, rows) && (spelled as f64) < LEXICAL * seen.len() as f64)
            .then_some(())?;
        self.complete = match self.what {
            // One word may as well answer a question, and a new answer is no fault.
            What::Class if self.column == TARGET && evidence.holds_in_share(0.5, &is_question) => {
                false
            }
            What::Class => is_rare(SKEW * false_alarms, rows),
            _ => is_rare(false_alarms, rows),
        };
        self.names = BTreeMap::from_iter(seen).into_keys().collect();
        Some(self)
    }

    fn may_be_words(&self) -> bool {
        matches!(self.what, What::Operators | What::Class)
    }
}

impl Invariant for Known {
    const NAME: &str = "known";
    const FAULT: &str = "a label that no trusted row has";
    const BASIS: Basis = Basis::Trust;

    fn find(evidence: &Evidence<'_>) -> Vec<Self> {
        let (layers, mut all) = (evidence.layers(), Vec::new());
        let tags = layers.lists.iter().filter(|it| it.are_labels);
        all.extend(tags.map(|it| (evidence.name_inside(it.at, it.key.as_deref()), What::Tags)));
        all.extend(layers.marks.iter().map(|it| (evidence.name(it.0), What::Marks)));
        all.extend(
            Spans::find(evidence).into_iter().filter_map(|it| Some((it.label?, What::Labels))),
        );
        all.extend(Runs::find(evidence).into_iter().map(|it| (it.spans, What::Labels)));
        let is_class = |at: &Anchor| {
            let name = evidence.name(*at).to_lowercase();
            let is_word = |row: Example<'_>| {
                let text = at.text(row);
                !text.contains([' ', '(', '[', '{']) && text.contains(char::is_alphabetic)
            };
            let is_short = |row: Example<'_>| {
                at.text(row).split(' ').count() <= 3 && !at.text(row).contains(['(', '[', '{'])
            };
            (evidence.target() == Some(*at) || name.ends_with("intent") || name.ends_with("label"))
                && evidence.holds_in_share(0.5, &is_word)
                && evidence.holds_in_share(1.0, &is_short)
        };
        all.extend(evidence.anchors().filter(is_class).map(|at| (evidence.name(at), What::Class)));
        let toolbox = LazyCell::new(|| Toolbox::of(evidence.examples));
        let has_calls_or_schema = |row| {
            toolbox.tools(row).is_some()
                || evidence.target().is_some_and(|at| !Call::all_in(at.text(row)).is_empty())
        };
        let of_target: &[What] = match evidence.syntax() {
            Some(Syntax::Calls | Syntax::Lists | Syntax::JsonTerms) => {
                &[What::Operators, What::Keys]
            }
            Some(Syntax::Json) if evidence.some_rows().any(has_calls_or_schema) => &[What::Calls],
            Some(Syntax::Json) => &[What::Keys],
            Some(Syntax::Sql) => &[What::Tables],
            _ => &[],
        };
        all.extend(
            of_target.iter().filter_map(|&what| Some((evidence.name(evidence.target()?), what))),
        );
        let each = all.into_iter().filter_map(|(column, what)| {
            let syntax = evidence.syntax().filter(|_| matches!(what, What::Operators | What::Keys));
            Self { column, what, syntax, names: Vec::new(), complete: false }.learned(evidence)
        });
        each.collect()
    }

    fn statement(&self) -> String {
        let what = match self.what {
            What::Class => return format!("{} is a known class", display_name(&self.column)),
            What::Tags | What::Marks | What::Labels => "labels",
            What::Operators => "operators",
            What::Keys => "keys",
            What::Calls => "tools and arguments",
            What::Tables => "tables and columns",
        };
        format!("{} has only known {what}", display_name(&self.column))
    }

    fn test(&self, table: &Table<'_>) -> Result<Test, Unbound> {
        let (read, at) = (self.reader(table)?, table.inside(&self.column)?.0);
        let (listed, complete, may_be_words) =
            (self.names.clone(), self.complete, self.may_be_words());
        let mut known = FxHashSet::from_iter(listed.iter().cloned());
        known.extend(
            table
                .lexicon
                .iter()
                .flat_map(|it| it.symbols().map(|symbol| it.text(symbol).to_owned())),
        );
        // The bytes that a typo may add, as in `_id`.
        const TYPO_BYTES: usize = 3;
        let (what, has_paths) = (self.what, self.syntax == Some(Syntax::Json));
        Ok(Box::new(move |row| {
            let names = read(row).filter(|it| !it.is_empty())?;
            let new = || names.iter().filter(|it| !known.contains(*it));
            let breaches = new().map(|name| {
                let meant = nearest(name, listed.iter().map(String::as_str));
                let is_wrong = match what {
                    // A database has tables and columns that no query has needed yet.
                    What::Tables => complete && meant.is_some() && new().all(|it| it == name),
                    // `very_positive` is no misspelling of `positive`.
                    _ => {
                        complete
                            || meant.is_some_and(|it| it.len().abs_diff(name.len()) <= TYPO_BYTES)
                    }
                };
                // A new word may bring its own operator.
                let is_word = may_be_words && Sentence::new(row.text(0)).has_form_of(name);
                let last = |name: &str| {
                    name.rsplit('.')
                        .next()
                        .filter(|_| what == What::Calls || has_paths)
                        .unwrap_or(name)
                        .to_owned()
                };
                Breach::at_name(at, row, &last(name), format!("no trusted row has `{name}`"))
                    .expecting(meant.map(last))
                    .certain_if(is_wrong && !is_word)
            });
            // One long row may have very many.
            Some(breaches.take(8).min_by_key(|it| !it.is_certain).map_or(Ok(()), Err))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_typo_is_near_and_another_name_is_not() {
        let known = ["date_time", "place", "loc_1", "to"];
        for (name, meant) in [
            ("DateTime", Some("date_time")),
            ("date_time_id", Some("date_time")),
            ("the_place", Some("place")),
            ("places", Some("place")),
            ("palce", Some("place")),
            ("loc_2", None),
            ("top", None),
            ("placement", None),
        ] {
            assert_eq!(nearest(name, known.into_iter()), meant, "{name}");
        }
    }
}

//! `[features]`, and the types whose words are written as a paradigm.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lexicon::spec::excerpt::Excerpt;
use crate::lexicon::spec::node::{Checked, Node};
use crate::lexicon::{Builder, MEANS, Sign, Symbol, Words};

/// The features that one word may have, which is far more than any language needs.
const MAX_FEATURES: usize = 32;
/// What stands for a form that a lemma lacks.
const GAPS: [&str; 3] = ["-", "–", "—"];

/// The declared features, and the feature of each value.
pub(super) struct Features<'a> {
    names: Vec<&'a str>,
    values: IndexMap<String, usize>,
    /// The lemmas so far that have each form.
    homographs: FxHashMap<&'a str, usize>,
}

/// A value of each of a paradigm's features, by its position among all values.
type Cell = Vec<usize>;

pub(super) struct Form<'a> {
    /// The text, with a number after it if an earlier lemma has that text too: `livre#2`.
    pub(super) word: String,
    text: &'a str,
    pub(super) meaning: Option<&'a str>,
    /// The byte of the file at which it stands.
    pub(super) start: usize,
    cell: Cell,
    /// The first form of its row.
    lemma: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Column {
    /// Words with these values.
    Forms(Cell),
    /// The value of this feature that a whole row has.
    Feature(usize),
    Meaning,
}

impl<'a> Features<'a> {
    pub(super) fn read(root: Node<'a>) -> Checked<Self> {
        let mut features =
            Self { names: Vec::new(), values: IndexMap::new(), homographs: FxHashMap::default() };
        let entries = root.section("features")?;
        let is_name = |it: &str| !it.contains(|c: char| c.is_whitespace() || ".|".contains(c));
        let is_reserved = |it: &str| [MEANS, Words::LEMMA].contains(&it);
        for (nth, entry) in entries.iter().enumerate() {
            let is_type = root.get("types").is_some_and(|it| it.get(entry.key).is_some());
            if is_type || is_reserved(entry.key) || !is_name(entry.key) {
                return Err(entry
                    .fault(format!("`{}` cannot name a feature", entry.key))
                    .with_help(
                        "use one word with no dot, other than `means`, `lemma` or a type"
                            .to_owned(),
                    ));
            }
            if nth == MAX_FEATURES {
                return Err(entry.fault(format!("a spec has at most {MAX_FEATURES} features")));
            }
            features.names.push(entry.key);
            for item in entry.value.items()? {
                let value = item.word()?;
                if !is_name(&value) {
                    return Err(item.fault("a value is one word, with no dot"));
                }
                let is_taken = is_reserved(&value) || entries.iter().any(|it| it.key == value);
                if is_taken || features.values.insert(value.clone(), nth).is_some() {
                    return Err(item.fault(format!("`{value}` already names a value or a feature")));
                }
            }
        }
        Ok(features)
    }

    /// The forms of a table whose first line names its columns.
    pub(super) fn paradigm(&mut self, node: Node<'a>) -> Checked<Vec<Form<'a>>> {
        let text = Excerpt::of(node)?;
        let lines = text.split("\n").into_iter().filter(|line| !line.text.is_empty());
        let mut lines = lines.zip(line_starts(node));
        let (header, _) = lines.next().ok_or_else(|| node.fault("this paradigm is empty"))?;
        let separator = ["|", "\t"].into_iter().find(|it| header.text.contains(it));
        let cells = |line: Excerpt<'a>| {
            let spaced = || line.split(" ").into_iter().flat_map(|it| it.split("\t"));
            let mut cells = separator.map_or_else(|| spaced().collect(), |it| line.split(it));
            cells.retain(|it| !it.text.is_empty());
            cells
        };
        let columns = self.columns(header, &cells(header))?;
        let (mut forms, mut written) = (Vec::new(), Vec::new());
        for (line, start) in
            lines.filter(|(line, _)| !line.text.chars().all(|c| "-|:+ ".contains(c)))
        {
            let cells = cells(line);
            if cells.len() != columns.len() {
                let (found, wanted) = (cells.len(), columns.len());
                return Err(line
                    .fault(format!("this row has {found} cells, and the first line has {wanted}"))
                    .with_help("write `-` for a missing form; if a form has a space, put `|` between the cells of every line".to_owned()));
            }
            let (mut shared, mut meaning) = (Cell::new(), None);
            written.clear();
            for (column, cell) in columns.iter().zip(cells) {
                match column {
                    Column::Feature(feature) => shared.push(self.value(cell, Some(*feature))?),
                    _ if GAPS.contains(&cell.text) => {}
                    Column::Meaning => meaning = Some(cell.text),
                    Column::Forms(values) => written.push((cell.text, values)),
                }
            }
            // Homographs are two symbols, or each would have the other's values and meaning.
            let mut names = IndexMap::new();
            for &(text, values) in &written {
                let word = String::clone(names.entry(text).or_insert_with(|| {
                    match self.homographs.entry(text).and_modify(|it| *it += 1).or_insert(1) {
                        1 => text.to_owned(),
                        nth => format!("{text}#{nth}"),
                    }
                }));
                let mut cell = [&shared[..], values].concat();
                cell.sort_unstable();
                forms.push(Form { word, text, meaning, start, cell, lemma: names[0].clone() });
            }
        }
        match forms.is_empty() {
            true => Err(node.fault("this paradigm has no words")),
            false => Ok(forms),
        }
    }

    fn columns(&self, header: Excerpt<'_>, cells: &[Excerpt<'_>]) -> Checked<Vec<Column>> {
        let mut columns = Vec::new();
        for &cell in cells {
            columns.push(match self.names.iter().position(|it| *it == cell.text) {
                Some(feature) => Column::Feature(feature),
                None if cell.text == MEANS => Column::Meaning,
                None if cell.text == "word" && !self.values.contains_key("word") => {
                    Column::Forms(Cell::new())
                }
                None => {
                    let values = cell.split(".").into_iter().map(|it| self.value(it, None));
                    let mut values: Cell = values.collect::<Checked<_>>()?;
                    values.sort_unstable();
                    Column::Forms(values)
                }
            });
        }
        let mut seen = FxHashSet::default();
        if let Some(again) = columns.iter().position(|column| !seen.insert(column)) {
            let cause = format!("an earlier column is `{}` too", cells[again].text);
            let help = "another form with the same values needs a row of its own";
            return Err(cells[again].fault(cause).with_help(help.to_owned()));
        }
        let of_rows = columns.iter().filter_map(|column| match column {
            Column::Feature(feature) => Some(*feature),
            _ => None,
        });
        let (of_rows, mut first) = (Vec::from_iter(of_rows), None);
        for (column, cell) in columns.iter().zip(cells) {
            let Column::Forms(values) = column else { continue };
            let mut own = Vec::from_iter(values.iter().map(|&it| self.values[it]));
            own.extend(&of_rows);
            own.sort_unstable();
            if let Some(twice) = own.windows(2).find(|it| it[0] == it[1]) {
                let name = self.names[twice[0]];
                return Err(cell.fault(format!("these forms get two values of `{name}`")));
            }
            if *first.get_or_insert_with(|| own.clone()) != own {
                return Err(cell.fault("each column of forms must have the same features"));
            }
        }
        first.map(|_| columns).ok_or_else(|| {
            let help = "head one with its values, as in `f.pl`, or with `word`";
            header.fault("no column holds forms").with_help(help.to_owned())
        })
    }

    /// A value of this feature, or of any.
    fn value(&self, name: Excerpt<'_>, feature: Option<usize>) -> Checked<usize> {
        let fits = |of: usize| feature.is_none_or(|it| it == of);
        let found = self.values.get_full(name.text).filter(|it| fits(*it.2));
        found.map(|it| it.0).ok_or_else(|| {
            let values = self.values.iter().filter(|it| fits(*it.1)).map(|it| it.0.as_str());
            let others = self.names.iter().copied().chain([MEANS]).filter(|_| feature.is_none());
            let what = feature.map_or("value", |it| self.names[it]);
            name.unknown(what, values.chain(others), "list it under [features]")
        })
    }

    /// Adds a relation for each feature, and one for lemmas. The words are declared already.
    pub(super) fn add(&self, builder: &mut Builder, paradigms: &[Vec<Form<'_>>]) {
        let mut attributes = FxHashMap::<usize, Symbol>::default();
        for forms in paradigms {
            let mut lemmas = FxHashMap::<&str, Symbol>::default();
            let joint = is_syncretic(forms).then(|| {
                Vec::from_iter(forms[0].cell.iter().map(|&it| self.names[self.values[it]]))
                    .join(".")
            });
            for form in forms {
                let Some(word) = builder.find(&form.word) else { continue };
                if form.word != form.text {
                    builder.sign_mut(word).text = Some(form.text.into());
                }
                let mut tuple = vec![word];
                for &value in &form.cell {
                    let Some((name, &feature)) = self.values.get_index(value) else { continue };
                    let value = *attributes
                        .entry(value)
                        .or_insert_with(|| declare_attribute(builder, name));
                    builder.relate(self.names[feature], 2, &[word, value], &[form.start]);
                    tuple.push(value);
                }
                if let Some(name) = &joint {
                    builder.relate(name, tuple.len(), &tuple, &[form.start]);
                }
                let lemma = *lemmas.entry(&form.lemma).or_insert_with(|| {
                    declare_attribute(builder, &format!("lemma:{}", form.lemma))
                });
                builder.relate(Words::LEMMA, 2, &[word, lemma], &[form.start]);
            }
        }
    }
}

/// Whether a word lacks some combination of its values, as `der` is masculine and dative, but not both at once.
fn is_syncretic(forms: &[Form<'_>]) -> bool {
    let mut cells = IndexMap::<&str, IndexSet<&Cell>>::new();
    forms.iter().for_each(|form| _ = cells.entry(&form.word).or_default().insert(&form.cell));
    cells.values().any(|own| {
        let values = |at: usize| FxHashSet::from_iter(own.iter().map(|cell| cell[at])).len();
        (0..own[0].len()).map(values).fold(1, usize::saturating_mul) != own.len()
    })
}

fn declare_attribute(builder: &mut Builder, text: &str) -> Symbol {
    let sign = Sign { field: Some(Words::FEATURES.into()), ..Sign::default() };
    builder.declare_unique(text.to_owned(), text, &sign)
}

/// Where each line of a string that is not blank starts in the file. Locating each by itself would
/// take quadratic time. Lines that only an escape parts get the place of the last.
fn line_starts(node: Node<'_>) -> impl Iterator<Item = usize> {
    let (first, end) = (node.locate(0), node.span().end);
    let lines = node.source.text[first..end].split_inclusive('\n').scan(first, |at, line| {
        *at += line.len();
        Some((*at - line.trim_start().len(), line))
    });
    let mut starts = lines.filter(|it| !it.1.trim().is_empty()).map(|it| it.0);
    let mut last = first;
    std::iter::repeat_with(move || {
        last = starts.next().unwrap_or(last);
        last
    })
}

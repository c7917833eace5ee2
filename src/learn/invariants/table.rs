//! The rows that invariants are found in or bound to, and the names of their columns.

use std::cell::OnceCell;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::data::kinds::{Anchor, Layers, Leaves, Path, Tokenisation, Unit};
use crate::data::tree::Syntax;
use crate::data::{Example, Examples, SOURCE, TARGET};
use crate::error::suggest;
use crate::lexicon::Lexicon;
use crate::semantics::Database;
use crate::wording::some_of;

/// Parts a column's name from the keys inside its cells: `entities[].start`.
const INSIDE: &str = "[].";
/// The rows that are sampled to find a layout. A few are enough, since every row has it.
const SHOWN: usize = 200;

pub(super) struct Table<'a> {
    pub(super) examples: &'a Examples,
    pub(super) database: Option<&'a Database>,
    /// A lexicon, whose words and relations the trusted rows may lack.
    pub(super) lexicon: Option<&'a Lexicon>,
}

/// Why an invariant has no test for a table.
pub(super) enum Unbound {
    /// The table has no column of this name.
    Missing(String),
    /// It needs a database, or something that was given knows better.
    NotApplicable,
}

impl Table<'_> {
    /// A text goes by its field, and a column by its name unless a field has that.
    pub(super) fn name(&self, at: Anchor) -> String {
        let fields = self.examples.fields();
        match at {
            Anchor::Text(at) => match fields[..at].iter().filter(|it| **it == fields[at]).count() {
                0 => fields[at].clone(),
                before => format!("{} {}", fields[at], before + 1),
            },
            Anchor::Cell(column) => match self.examples.columns()[column].label() {
                name if fields.contains(&name) => format!("column {name}"),
                name => name,
            },
        }
    }

    pub(super) fn anchors(&self) -> impl Iterator<Item = Anchor> + Clone + use<> {
        let texts = (0..self.examples.fields().len()).map(Anchor::Text);
        texts.chain((0..self.examples.columns().len()).map(Anchor::Cell))
    }

    pub(super) fn anchor(&self, name: &str) -> Result<Anchor, Unbound> {
        // A file that was converted from one with no header names its columns `column_3`.
        let is_meant = |&at: &Anchor| {
            let own = self.name(at);
            own == name || own.replace("column_", "column ") == name
        };
        self.anchors().find(is_meant).ok_or_else(|| Unbound::Missing(name.to_owned()))
    }

    pub(super) fn advice(&self, missing: &str) -> String {
        if let Some((column, keys)) = missing.split_once(INSIDE) {
            return format!("no cell of `{column}` has `{keys}`");
        }
        let names = Vec::from_iter(self.anchors().map(|at| self.name(at)));
        suggest(missing, names.iter().map(String::as_str))
            .unwrap_or_else(|| format!("they have: {}", some_of(names.iter(), 30)))
    }

    pub(super) fn name_inside(&self, at: Anchor, keys: Option<&str>) -> String {
        match keys.filter(|it| !it.is_empty()) {
            Some(keys) => format!("{}{INSIDE}{keys}", self.name(at)),
            None => self.name(at),
        }
    }

    /// The column and the keys that [`Self::name_inside`] gave this name.
    pub(super) fn inside(&self, name: &str) -> Result<(Anchor, Option<String>), Unbound> {
        let (column, keys) = name.split_once(INSIDE).map_or((name, None), |it| (it.0, Some(it.1)));
        match (self.anchor(column)?, keys) {
            (Anchor::Cell(column), Some(keys)) if self.lacks(&(column, keys.to_owned())) => {
                Err(Unbound::Missing(name.to_owned()))
            }
            (at, _) => Ok((at, keys.map(str::to_owned))),
        }
    }

    /// Whether the column's cells have other keys, and none has these.
    fn lacks(&self, path: &Path) -> bool {
        let leaves = self.examples.iter().map(|row| Leaves::of(row, &[path.0]));
        let mut filled = leaves.filter(|it| !it.is_empty()).peekable();
        filled.peek().is_some() && filled.all(|it| it.at(path).is_empty())
    }

    pub(super) fn name_of_path(&self, (column, keys): &Path) -> String {
        self.name_inside(Anchor::Cell(*column), Some(keys))
    }

    pub(super) fn path(&self, name: &str) -> Result<Path, Unbound> {
        match self.inside(name)? {
            (Anchor::Cell(column), keys) => Ok((column, keys.unwrap_or_default())),
            (Anchor::Text(_), _) => Err(Unbound::Missing(name.to_owned())),
        }
    }
}

/// A column's name as a statement has it.
pub(super) fn display_name(name: &str) -> String {
    match name {
        SOURCE | TARGET => format!("the {name}"),
        _ if name.starts_with("column ") => name.to_owned(),
        _ => format!("`{name}`"),
    }
}

/// A table, with what several kinds of invariant need to know of it.
pub(super) struct Evidence<'a> {
    table: &'a Table<'a>,
    /// Otherwise the rows are those that are to be judged.
    pub(super) is_trusted: bool,
    layers: OnceCell<Layers>,
    syntax: OnceCell<Option<Syntax>>,
}

impl<'a> Deref for Evidence<'a> {
    type Target = Table<'a>;

    fn deref(&self) -> &Table<'a> {
        self.table
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn new(table: &'a Table<'a>, is_trusted: bool) -> Self {
        Self { table, is_trusted, layers: OnceCell::new(), syntax: OnceCell::new() }
    }

    pub(super) fn layers(&self) -> &Layers {
        self.layers.get_or_init(|| Layers::of(self.examples))
    }

    pub(super) fn some_rows(&self) -> impl Iterator<Item = Example<'a>> + use<'a> {
        self.examples.sample(SHOWN)
    }

    /// Whether at least this share of some rows pass.
    pub(super) fn holds_in_share(&self, share: f64, test: &dyn Fn(Example<'a>) -> bool) -> bool {
        let passing = self.some_rows().filter(|&row| test(row)).count();
        passing > 0 && passing as f64 >= share * self.some_rows().count() as f64
    }

    pub(super) fn target(&self) -> Option<Anchor> {
        self.examples.position_of(TARGET).map(Anchor::Text)
    }

    /// The syntax of most targets. Many rows that are to be judged may be broken.
    pub(super) fn syntax(&self) -> Option<Syntax> {
        *self.syntax.get_or_init(|| {
            let at = self.examples.position_of(TARGET)?;
            let of_row = |row: Example<'_>| Syntax::detect(&[[row.text(0), row.text(at)]]);
            self.examples.syntax_of(at).or_else(|| {
                let each =
                    Vec::from_iter(self.some_rows().take_while(|_| !self.is_trusted).map(of_row));
                let count =
                    |syntax: &Syntax| each.iter().filter(|it| **it == Some(*syntax)).count();
                Syntax::ALL.into_iter().find(|it| count(it) > 0 && 2 * count(it) >= each.len())
            })
        })
    }
}

/// How a text is cut into tokens. With no list, spaces part them.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cut {
    pub(super) of: String,
    pub(super) listed_in: Option<String>,
    #[serde(default)]
    by_letter: bool,
}

impl Cut {
    pub(super) fn new(table: &Table<'_>, tokenisation: &Tokenisation) -> Self {
        let name = |column| table.name_inside(Anchor::Cell(column), tokenisation.key.as_deref());
        let (of, listed_in) = (table.name(tokenisation.anchor), tokenisation.column.map(name));
        Self { of, listed_in, by_letter: tokenisation.is_by_letter }
    }

    pub(super) fn tokenisation(&self, table: &Table<'_>) -> Result<Tokenisation, Unbound> {
        let mut tokenisation = Tokenisation::spaces(table.anchor(&self.of)?);
        tokenisation.is_by_letter = self.by_letter;
        if let Some(name) = &self.listed_in {
            let (column, key) = table.path(name)?;
            (tokenisation.column, tokenisation.key) =
                (Some(column), Some(key).filter(|it| !it.is_empty()));
        }
        Ok(tokenisation)
    }
}

/// What an offset counts.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Measure {
    Characters,
    Bytes,
    Utf16,
    Tokens(Cut),
}

impl Measure {
    pub(super) fn new(table: &Table<'_>, unit: &Unit) -> Self {
        match unit {
            Unit::Characters => Self::Characters,
            Unit::Bytes => Self::Bytes,
            Unit::Utf16 => Self::Utf16,
            Unit::Tokens(tokenisation) => Self::Tokens(Cut::new(table, tokenisation)),
        }
    }

    pub(super) fn unit(&self, table: &Table<'_>) -> Result<Unit, Unbound> {
        Ok(match self {
            Self::Characters => Unit::Characters,
            Self::Bytes => Unit::Bytes,
            Self::Utf16 => Unit::Utf16,
            Self::Tokens(cut) => Unit::Tokens(cut.tokenisation(table)?),
        })
    }
}

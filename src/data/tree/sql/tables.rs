//! Which table a name in a query stands for.

use super::lexer::{Kind, Lexeme};

/// Words that may follow a table, and are not its alias.
const KEYWORDS: &str = "where join inner left right full outer cross natural on using group order \
    having limit union intersect except set select window offset fetch values returning";
/// Queries nest far less deeply, and each level is searched for each name.
const MOST_DEPTH: usize = 50;

/// One `SELECT` with its clauses.
#[derive(Default)]
struct Block {
    outer: Option<usize>,
    /// Each alias, and its table in lower case. A subquery or a `WITH` has none.
    tables: Vec<(String, Option<String>)>,
}

pub(super) struct Tables {
    blocks: Vec<Block>,
    /// The block of each lexeme.
    block_of: Vec<usize>,
}

impl Tables {
    /// `None` if the brackets do not balance.
    pub(super) fn of(query: &[Lexeme<'_>]) -> Option<Self> {
        let mut this = Self { blocks: vec![Block::default()], block_of: Vec::new() };
        let is = |at: usize, choices| query.get(at).is_some_and(|it| it.is(choices));
        let name = |at: usize| {
            let is_name = |it: &&Lexeme<'_>| {
                !matches!(it.kind, Kind::Sign | Kind::Number) && !it.is(KEYWORDS)
            };
            query.get(at).filter(is_name).map(|it| it.text.to_lowercase())
        };
        let alias = |at: usize| name(at + usize::from(is(at, "as")));
        let defined = (0..query.len()).filter(|&at| is(at + 1, "as") && is(at + 2, "("));
        let defined = Vec::from_iter(defined.filter_map(name).take(MOST_DEPTH));
        // The block, and whether its tables are being listed: here, and outside each open bracket.
        let (mut state, mut outside) = ((0, false), Vec::new());
        for (at, lexeme) in query.iter().enumerate() {
            if lexeme.is("(") {
                (outside.len() < MOST_DEPTH).then_some(())?;
                outside.push(state);
                state.1 = false;
            } else if lexeme.is(")") {
                state = outside.pop()?;
                this.blocks[state.0]
                    .tables
                    .extend(alias(at + 1).filter(|_| state.1).map(|it| (it, None)));
            } else if lexeme.is("select") {
                this.blocks
                    .push(Block { outer: outside.last().map(|it| it.0), tables: Vec::new() });
                state = (this.blocks.len() - 1, false);
            } else if lexeme.is("from join update") || lexeme.is(",") && state.1 {
                state.1 = true;
                let last = at + if is(at + 2, ".") { 3 } else { 1 };
                if let Some(table) = name(last) {
                    let known = (!defined.contains(&table)).then(|| table.clone());
                    this.blocks[state.0].tables.push((alias(last + 1).unwrap_or(table), known));
                }
            } else if lexeme.is("where group order having limit set") {
                state.1 = false;
            }
            this.block_of.push(state.0);
        }
        outside.is_empty().then_some(this)
    }

    /// The table that `alias` stands for at this lexeme.
    pub(super) fn named(&self, alias: &str, at: usize) -> Option<&str> {
        let alias = alias.to_lowercase();
        let blocks =
            std::iter::successors(Some(self.block_of[at]), |&block| self.blocks[block].outer);
        blocks.flat_map(|block| &self.blocks[block].tables).find(|it| it.0 == alias)?.1.as_deref()
    }

    /// The tables that a column with no alias may be of, as one name.
    pub(super) fn around(&self, at: usize) -> Option<String> {
        let tables = self.blocks[self.block_of[at]].tables.iter().map(|it| it.1.as_deref());
        let mut tables: Vec<&str> = tables.collect::<Option<_>>()?;
        tables.sort_unstable();
        tables.dedup();
        (!tables.is_empty()).then(|| tables.join("+"))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(|block| &block.tables).filter_map(|it| it.1.as_deref())
    }
}

//! SQL as its literals, each in the place of the column that it is compared with.
//!
//! Start at [`parts`]. The `lexer` cuts a query into tokens, and `tables` resolves its aliases.
//!
//! Nothing else of a query may move, so no more of it is parsed. That suits every dialect, and a
//! literal in any construct that is not known here stays as it is.

mod lexer;
mod tables;

use super::{MAX_BYTES, NOWHERE, Part, Quoting};
use lexer::{Kind, Lexeme, lex};
use tables::Tables;

/// Ends the place of a value that is only a part of a cell.
pub(crate) const LIKE: &str = " like";
const COMPARISONS: &str = "= == != <> < <= > >=";
/// What may stand before and after a whole comparison. Anything else makes a side an expression.
const BEFORE: &str = "where and or not having on when set ( ,";
const AFTER: &str = "and or ) , ; group order limit having union intersect except then where \
    join inner left right cross collate";
/// A list or a call of more lexemes is not searched.
const REACH: usize = 200;

pub(crate) fn is_query(text: &str) -> bool {
    let Some(query) = lex(text).filter(|it| !it.iter().any(|it| it.is("{"))) else { return false };
    // `select a seat from the list` has no sign, capital or keyword that a sentence would lack.
    let is_prose = query.iter().all(|it| {
        it.kind == Kind::Word && !it.text.contains(char::is_uppercase) && !it.is("where")
    });
    query
        .iter()
        .find(|it| !it.is("("))
        .is_some_and(|first| first.is("select with update delete insert"))
        && query.iter().any(|it| it.is("from set into"))
        && !is_prose
        && Tables::of(&query).is_some()
}

/// The tables that a query reads, in lower case.
pub(crate) fn tables_of(text: &str) -> Vec<String> {
    let tables = lex(text).and_then(|query| Tables::of(&query));
    tables.iter().flat_map(Tables::all).map(str::to_owned).collect()
}

/// Whether nothing but comments follows the first `;`.
pub(crate) fn is_one_statement(text: &str) -> bool {
    lex(text).is_some_and(|query| query.iter().skip_while(|it| !it.is(";")).all(|it| it.is(";")))
}

/// The names in a query that may be those of columns, in lower case.
pub(crate) fn columns_of(text: &str) -> Vec<String> {
    const KEYWORDS: &str = "select from by as in is on null like between distinct all asc desc \
        case else end exists with";
    let query = lex(text).unwrap_or_default();
    let is = |at: usize, choices| query.get(at).is_some_and(|it| it.is(choices));
    let is_column = |&at: &usize| {
        matches!(query[at].kind, Kind::Word | Kind::Name)
            && ![KEYWORDS, BEFORE, AFTER].into_iter().any(|words| is(at, words))
            && !is(at + 1, "( .")
            && !is(at.wrapping_sub(1), "from join")
    };
    (0..query.len()).filter(is_column).map(|at| query[at].text.to_lowercase()).collect()
}

/// The tables of a query and the columns that it names with one, in lower case, but for its own aliases.
pub(crate) fn names_of(text: &str) -> Vec<String> {
    let query = lex(text).unwrap_or_default();
    let after = |sign: &str| {
        let pairs = query.windows(2).filter(|it| it[0].is(sign) && it[1].kind != Kind::Sign);
        Vec::from_iter(pairs.map(|it| it[1].text.to_lowercase()))
    };
    let (aliases, mut names) = (after("as"), tables_of(text));
    names.extend(after(".").into_iter().filter(|it| !aliases.contains(it)));
    names
}

/// Whether a text has a word or a sign that other dialects of SQL have, and SQLite's lacks.
pub(crate) fn is_other_dialect(text: &str) -> bool {
    const WORDS: &str = "top ilike rlike similar extract interval fetch qualify unnest lateral \
        apply pivot unpivot any some all array rollup cube grouping within separator div xor \
        minus connect convert try_cast safe_cast substring position trim overlay at for into \
        binary unsigned precision varying zone tablesample straight_join show describe declare \
        merge truncate exec call use ignore respect date timestamp time percent struct only";
    let is_other = |query: Vec<Lexeme<'_>>| {
        let has_pair = |pair: &[Lexeme<'_>]| {
            pair[0].is("distinct") && pair[1].is("on")
                || pair[0].is("left right except replace") && pair[1].is("(")
                || pair[0].is("union intersect") && pair[1].is("( distinct")
                || pair[0].is("with isnull current_date current_time current_timestamp")
                    && pair[1].is("(")
                || pair[0].is("n e r b u") && matches!(pair[1].kind, Kind::Quoted(_))
        };
        // As in `db.dbo.shop` and `AS list(item)`.
        let has_triple = |three: &[Lexeme<'_>]| {
            three[0].is(".") && three[2].is(".") || three[0].is("as") && three[2].is("(")
        };
        let has = |words| query.iter().any(|it| it.is(words));
        query.first().is_some_and(|it| it.is("("))
            || query.windows(2).any(has_pair)
            || query.windows(3).any(has_triple)
            || has(WORDS)
            || has(": @ $ # { ^ ~ <=> => !")
            || has("offset") && !has("limit")
            || has("delete update") && has("join")
    };
    text.contains(['\\', '[']) || lex(text).is_some_and(is_other)
}

pub(super) fn parts(text: &str) -> Option<Vec<Part<'_>>> {
    let lexemes = (text.len() <= MAX_BYTES).then(|| lex(text))??;
    let query = Query { tables: Tables::of(&lexemes)?, lexemes: &lexemes };
    // SQLite reads `"x"` as a string if no column has that name. A query that quotes names so does not.
    let is_double = |at: usize| lexemes[at].kind == Kind::Quoted('"');
    let quotes_names = (0..lexemes.len()).any(|at| {
        is_double(at)
            && (query.is(at.wrapping_sub(1), "from join . select") || query.is(at + 1, "."))
    });
    let mut parts = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let quoting = match lexeme.kind {
            _ if is_double(at) && (quotes_names || query.is(at + 1, COMPARISONS)) => continue,
            Kind::Quoted(quote) if query.is(at.wrapping_sub(1), "like ilike") => {
                Quoting::Pattern(quote)
            }
            Kind::Quoted(quote) => Quoting::Doubled(quote),
            Kind::Number => Quoting::Scalar,
            _ => continue,
        };
        let (mut place, mut bytes) = (query.place(at), lexeme.bytes.clone());
        if query.is(at.wrapping_sub(1), "like ilike") && lexeme.text.contains('%') {
            // A part of a cell is another thing than a cell.
            let inside = lexeme.text.trim_start_matches('%');
            bytes.start = bytes.end - inside.len();
            bytes.end = bytes.start + inside.trim_end_matches('%').len();
            place = place.filter(|_| !text[bytes.clone()].contains('%')).map(|it| it + LIKE);
        }
        parts.extend(Part::placed(
            place.unwrap_or(NOWHERE.into()),
            Part::value(text, bytes, quoting),
        ));
    }
    Some(parts)
}

struct Query<'a> {
    lexemes: &'a [Lexeme<'a>],
    tables: Tables,
}

impl Query<'_> {
    fn is(&self, at: usize, choices: &str) -> bool {
        self.lexemes.get(at).is_some_and(|it| it.is(choices))
    }

    /// What the literal at `at` is compared with.
    fn place(&self, at: usize) -> Option<String> {
        let ends = |last: usize| last + 1 == self.lexemes.len() || self.is(last + 1, AFTER);
        if self.is(at + 1, COMPARISONS) && self.is(at.wrapping_sub(1), BEFORE) {
            let last = if self.is(at + 3, ".") { at + 4 } else { at + 2 };
            return ends(last).then(|| self.operand(last, false))?.map(|it| it.1);
        }
        ends(at).then_some(())?;
        let mut operator = at.checked_sub(1)?;
        if self.is(operator, "and") && self.is(operator.wrapping_sub(2), "between") {
            operator -= 2;
        } else if self.is(operator, "( ,") {
            let is_item = |at: &usize| {
                matches!(self.lexemes[*at].kind, Kind::Quoted(_) | Kind::Number)
                    || self.is(*at, ",")
            };
            let open = (0..at).rev().take(REACH).find(|at| !is_item(at))?;
            operator = open.checked_sub(1).filter(|&it| self.is(open, "(") && self.is(it, "in"))?;
        } else if !self.is(operator, COMPARISONS) && !self.is(operator, "like ilike between") {
            return None;
        }
        let end = operator - usize::from(self.is(operator.wrapping_sub(1), "not"));
        let (start, place) = self.operand(end.checked_sub(1)?, true)?;
        self.is(start.wrapping_sub(1), BEFORE).then_some(place)
    }

    /// Where the column or the call starts that ends at `last`, and its name through any alias.
    fn operand(&self, last: usize, may_be_call: bool) -> Option<(usize, String)> {
        let name = |at: usize| self.lexemes[at].text.to_lowercase();
        if self.is(last, ")") && may_be_call {
            let open = (0..last).rev().take(REACH).find(|&at| self.is(at, "( )"))?;
            let function =
                open.checked_sub(1).filter(|&it| self.is(open, "(") && !self.is(it, BEFORE))?;
            // All that are counted are numbers of rows, and a call is known by all its arguments.
            if self.is(function, "count") {
                return Some((function, "count(*)".to_owned()));
            }
            let (start, column) = self.operand(last - 1, false)?;
            let others = String::from_iter((open + 1..start).map(name));
            return Some((function, format!("{}({others}{column})", name(function))));
        }
        match self.lexemes[last].kind {
            Kind::Sign | Kind::Number | Kind::Quoted('\'') => None,
            _ if last > 1 && self.is(last - 1, ".") => {
                let table = self.tables.named(self.lexemes[last - 2].text, last)?;
                Some((last - 2, format!("{table}.{}", name(last))))
            }
            _ => Some((last, format!("{}.{}", self.tables.around(last)?, name(last)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Syntax, placed_values};

    fn places(query: &str) -> Vec<String> {
        let parts = Syntax::Sql.parts(query);
        placed_values(&parts).map(|(place, value)| format!("{place}: {}", value.text)).collect()
    }

    #[test]
    fn a_literal_is_placed_through_any_alias() {
        let query = "SELECT T1.a FROM Club AS T1 JOIN town t2 ON T1.x = t2.x WHERE t2.Name = \"A\" \
            INTERSECT SELECT a FROM town AS T1 WHERE T1.mayor != 'O''Neil' AND size IN (SELECT n FROM ward \
            WHERE T1.age BETWEEN 3 AND 4.5 AND kind NOT IN ('x', 'y'))";
        let expected = [
            "town.name: A",
            "town.mayor: O'Neil",
            "town.age: 3",
            "town.age: 4.5",
            "ward.kind: x",
            "ward.kind: y",
        ];
        assert_eq!(places(query), expected);
    }

    #[test]
    fn a_literal_may_stand_before_its_column() {
        let query = "SELECT a FROM club AS c WHERE 'Ann' = c.name AND 3 < age AND 4 < age + 1";
        assert_eq!(places(query), ["club.name: Ann", "club.age: 3", "?: 4", "?: 1"]);
    }

    #[test]
    fn calls_patterns_and_joins_are_places_of_their_own() {
        let query = "select a from t, u where n like '%ab%' and STRFTIME('%Y', t.day) = '2020' \
            group by a having count(*) > 2 and avg(u.age) < 30";
        let expected = [
            "t+u.n like: ab",
            "?: %Y",
            "strftime(%y,t.day): 2020",
            "count(*): 2",
            "avg(u.age): 30",
        ];
        assert_eq!(places(query), expected);
    }

    #[test]
    fn a_literal_that_is_not_simply_compared_has_no_place() {
        for (query, count) in [
            ("SELECT a FROM t WHERE a - b > 5 AND c > 6 * d AND e = -7 AND (f + g) = 8 LIMIT 9", 5),
            ("SELECT a FROM t WHERE b > 3 LIMIT 3", 2),
            ("WITH w AS (SELECT a FROM t) SELECT a FROM w WHERE a = 'x'", 1),
            ("SELECT a FROM (SELECT b AS a FROM t) AS s WHERE s.a = 'x' AND a = 'y'", 2),
            ("SELECT \"a\" FROM \"t\" JOIN u ON \"b\" = \"c\"", 0),
        ] {
            let places = places(query);
            assert!(
                places.len() == count && places.iter().all(|it| it.starts_with('?')),
                "{places:?}"
            );
        }
    }
}

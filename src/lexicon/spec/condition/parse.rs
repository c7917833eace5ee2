//! Reading a condition by recursive descent, and checking the kind of each part on the way.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use super::Mistake;
use super::formula::{Formula, Number, Operation, Operator, Term};
use super::scope::{Declaration, POSITION, Scope, WILDCARD};
use super::tokens::{Kind, Token};

const MAX_DEPTH: usize = 32;

/// Each sign, as an ordering and whether that is denied.
const COMPARISONS: [(&str, (Ordering, bool)); 6] = [
    ("==", (Equal, false)),
    ("!=", (Equal, true)),
    ("<", (Less, false)),
    (">=", (Less, true)),
    (">", (Greater, false)),
    ("<=", (Greater, true)),
];
const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: [(&str, Operator); 3] =
    [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

type Parsed<T> = Result<T, Mistake>;

struct Part {
    content: Content,
    span: Range<usize>,
}

enum Content {
    Formula(Formula),
    Term(Term),
}

struct Parser<'p, 'a> {
    tokens: &'p [Token<'p>],
    /// Where the last token that was taken ends, and where the text does.
    taken_to: usize,
    end: usize,
    depth: usize,
    scope: &'p mut Scope<'a>,
}

pub(super) fn condition(
    tokens: &[Token<'_>],
    end: usize,
    scope: &mut Scope<'_>,
) -> Parsed<Formula> {
    let mut parser = Parser { tokens, taken_to: 0, end, depth: 0, scope };
    let whole = parser.disjunction()?;
    match parser.tokens {
        [] => formula(whole),
        _ => Err(parser.expected("an operator, `and` or `or`")),
    }
}

impl Parser<'_, '_> {
    fn disjunction(&mut self) -> Parsed<Part> {
        self.joined("or", Formula::Any, |parser| parser.joined("and", Formula::All, Self::negation))
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Formula>) -> Formula,
        part: fn(&mut Self) -> Parsed<Part>,
    ) -> Parsed<Part> {
        let first = part(self)?;
        if !self.is_at(word) {
            return Ok(first);
        }
        let (start, mut parts) = (first.span.start, vec![formula(first)?]);
        while self.take(word) {
            parts.push(formula(part(self)?)?);
        }
        Ok(self.since(start, Content::Formula(join(parts))))
    }

    fn negation(&mut self) -> Parsed<Part> {
        let start = self.here().start;
        if !self.take("not") {
            return self.comparison();
        }
        let denied = formula(self.nested(Self::negation)?)?;
        Ok(self.since(start, Content::Formula(Formula::Not(Box::new(denied)))))
    }

    fn comparison(&mut self) -> Parsed<Part> {
        let left = self.sum()?;
        let Some((way, is_denied)) = self.take_one_of(&COMPARISONS) else { return Ok(left) };
        let (start, right) = (left.span.start, self.sum()?);
        if COMPARISONS.iter().any(|(sign, _)| self.is_at(sign)) {
            let mistake = Mistake::at(&self.here(), "comparisons cannot be chained");
            return Err(mistake.help("join them with `and`: a < b and b < c"));
        }
        let of_words = [&left, &right].iter().any(|part| self.is_word(part))
            && [&left, &right]
                .iter()
                .all(|part| !matches!(part.content, Content::Term(Term::Numeral(_))));
        let test = match way {
            Equal if of_words => Formula::Same(term(left)?, term(right)?),
            _ => Formula::Compare(self.number(left)?, way, self.number(right)?),
        };
        let test = if is_denied { Formula::Not(Box::new(test)) } else { test };
        Ok(self.since(start, Content::Formula(test)))
    }

    fn sum(&mut self) -> Parsed<Part> {
        self.chain(&SUMS, |parser| parser.chain(&PRODUCTS, Self::atom))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: fn(&mut Self) -> Parsed<Part>,
    ) -> Parsed<Part> {
        let mut left = part(self)?;
        while let Some(operator) = self.take_one_of(operators) {
            let right = part(self)?;
            left = self.operation(left.span.start, self.number(left)?, operator, right)?;
        }
        Ok(left)
    }

    fn operation(
        &self,
        start: usize,
        left: Number,
        operator: Operator,
        right: Part,
    ) -> Parsed<Part> {
        let (span, right) = (start..self.taken_to, self.number(right)?);
        let number = Number::Operation(Box::new(Operation { left, operator, right, span }));
        Ok(self.since(start, Content::Term(Term::Numeral(number))))
    }

    fn atom(&mut self) -> Parsed<Part> {
        let span = self.here();
        if self.take("-") {
            let negated = self.nested(Self::atom)?;
            return self.operation(span.start, Number::Constant(0), Operator::Subtract, negated);
        }
        if self.take("(") {
            let inner = self.nested(Self::disjunction)?;
            self.close()?;
            return Ok(self.since(span.start, inner.content));
        }
        let is_call = self.tokens.get(1).is_some_and(|next| next.kind == Kind::Sign("("));
        let term = match self.tokens.first().map(|token| token.kind) {
            Some(Kind::Name(name) | Kind::Quoted(name)) if is_call => return self.call(name),
            Some(Kind::Name(name)) => Term::Variable(self.scope.variable(name, &span)?),
            Some(Kind::Quoted(name)) => Term::Symbol(self.scope.symbol(name, &span)?),
            Some(Kind::Number(value)) => Term::Numeral(Number::Constant(value)),
            Some(Kind::Sign(_)) | None => {
                return Err(self.expected("a variable, a number or a word in quotes"));
            }
        };
        self.advance();
        Ok(self.since(span.start, Content::Term(term)))
    }

    fn call(&mut self, name: &str) -> Parsed<Part> {
        let span = self.here();
        self.advance();
        let is_relation = name != POSITION || self.scope.builder.relation(name).is_some();
        let table = is_relation.then(|| self.scope.table(name, &span)).transpose()?;
        let mut terms = Vec::new();
        while self.take(if terms.is_empty() { "(" } else { "," }) {
            terms.push(match table {
                Some(table) => self.member(table, terms.len())?,
                None => term(self.nested(Self::sum)?)?,
            });
        }
        self.close()?;
        let content = match (table, &terms[..]) {
            (Some(table), _) => {
                self.scope.check_arity(table, terms.len(), &span)?;
                Content::Formula(Formula::Holds(table, terms))
            }
            (None, &[Term::Variable(at)]) => Content::Term(Term::Numeral(Number::Position(at))),
            _ => return Err(Mistake::at(&span, format!("`{POSITION}` takes one variable"))),
        };
        Ok(self.since(span.start, content))
    }

    /// One member of a fact. Only a name that stands alone there can be new.
    fn member(&mut self, table: usize, column: usize) -> Parsed<Term> {
        if let [Token { kind: Kind::Name(name), span }, next, ..] = self.tokens
            && matches!(next.kind, Kind::Sign("," | ")"))
            && !self.scope.has_variable(name)
            && (*name == WILDCARD || self.scope.may_declare)
        {
            self.advance();
            let declaration = Declaration { span: span.clone(), table, column, is_used: false };
            return match *name {
                WILDCARD => Ok(Term::Wildcard),
                _ => self.scope.declare(name, declaration).map(Term::Variable),
            };
        }
        term(self.nested(Self::sum)?)
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed<Part>) -> Parsed<Part> {
        if self.depth == MAX_DEPTH {
            let cause = format!("a condition is nested at most {MAX_DEPTH} deep");
            return Err(Mistake::at(&self.here(), cause).help("make a part of it a relation"));
        }
        self.depth += 1;
        let part = part(self);
        self.depth -= 1;
        part
    }

    /// Whether this part can only be a symbol, and no number.
    fn is_word(&self, part: &Part) -> bool {
        match part.content {
            Content::Term(Term::Variable(at)) => {
                self.scope.names.variables[at].non_number().is_some()
            }
            Content::Term(Term::Symbol(_)) => true,
            _ => false,
        }
    }

    fn number(&self, part: Part) -> Parsed<Number> {
        let mistake = |cause: String| Mistake::at(&part.span, cause);
        match part.content {
            Content::Term(Term::Numeral(number)) => Ok(number),
            Content::Term(Term::Variable(at)) => {
                let variable = &self.scope.names.variables[at];
                let Some(word) = variable.non_number() else { return Ok(Number::Value(at)) };
                let (name, word) = (&variable.name, self.scope.builder.name(word));
                Err(mistake(format!("`{name}` may be `{word}`, which is not a whole number"))
                    .help(format!("`{POSITION}({name})` is a word's place in its type, from 0")))
            }
            Content::Term(Term::Symbol(_) | Term::Wildcard) => {
                Err(mistake("expected a number, but this is a word".into())
                    .help("words are compared only with `==` and `!=`, and numbers need no quotes"))
            }
            Content::Formula(_) => {
                Err(mistake("expected a number, but this is true or false".into()))
            }
        }
    }

    fn close(&mut self) -> Parsed<()> {
        if self.take(")") { Ok(()) } else { Err(self.expected("`)`")) }
    }

    fn expected(&self, what: &str) -> Mistake {
        let ending = if self.tokens.is_empty() { ", but the condition ends" } else { " here" };
        Mistake::at(&self.here(), format!("expected {what}{ending}"))
    }

    fn here(&self) -> Range<usize> {
        self.tokens.first().map_or(self.end..self.end, |token| token.span.clone())
    }

    fn since(&self, start: usize, content: Content) -> Part {
        Part { content, span: start..self.taken_to }
    }

    fn is_at(&self, sign: &str) -> bool {
        self.tokens.first().is_some_and(|token| token.kind == Kind::Sign(sign))
    }

    fn take(&mut self, sign: &str) -> bool {
        self.is_at(sign).then(|| self.advance()).is_some()
    }

    fn take_one_of<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs.iter().find(|(sign, _)| self.take(sign)).map(|&(_, meaning)| meaning)
    }

    fn advance(&mut self) {
        if let [first, rest @ ..] = self.tokens {
            (self.taken_to, self.tokens) = (first.span.end, rest);
        }
    }
}

fn formula(part: Part) -> Parsed<Formula> {
    match part.content {
        Content::Formula(formula) => Ok(formula),
        Content::Term(_) => Err(Mistake::at(&part.span, "this is neither true nor false")
            .help("compare it with something, as in `a + b == c`")),
    }
}

fn term(part: Part) -> Parsed<Term> {
    match part.content {
        Content::Term(term) => Ok(term),
        Content::Formula(_) => {
            Err(Mistake::at(&part.span, "expected a word, but this is true or false"))
        }
    }
}

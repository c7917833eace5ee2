//! A source and a target with shared variables, and the ways to cut a smaller one out of it.

use std::ops::Range;

use super::pairs::Role;
use crate::learn::thresholds::grammar::{LONGEST_SOURCE, LONGEST_TARGET, WIDEST_MARGIN};

/// A number of the vocabulary, or a variable.
pub(super) type Token = u32;

const FIRST_VARIABLE: Token = 1 << 31;

pub(super) fn variable(number: usize) -> Token {
    FIRST_VARIABLE + number as Token
}

/// The variable's number, unless the token is a literal.
pub(super) fn number_of(token: Token) -> Option<usize> {
    token.checked_sub(FIRST_VARIABLE).map(|number| number as usize)
}

pub(super) fn is_variable(token: Token) -> bool {
    token >= FIRST_VARIABLE
}

/// A pair, the template of a pair, or a rule. Variables are numbered in the order of the source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub(super) source: Vec<Token>,
    pub(super) target: Vec<Token>,
}

/// A span of the source, and the first place in the target that says the same.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) source: Range<usize>,
    pub(super) target: Range<usize>,
}

impl Pattern {
    pub(super) fn arity(&self) -> usize {
        count_variables(&self.source)
    }

    pub(super) fn is_long(&self) -> bool {
        self.source.len() > LONGEST_SOURCE || self.target.len() > LONGEST_TARGET
    }

    /// Whether the source is one variable and nothing else.
    pub(super) fn is_unary(&self) -> bool {
        matches!(self.source[..], [only] if is_variable(only))
    }

    pub(super) fn is_identity(&self) -> bool {
        self.is_unary() && self.source == self.target
    }

    /// Whether no variable is twice in the source. Only then is it known what each one stands for.
    pub(super) fn is_linear(&self) -> bool {
        self.source.iter().filter_map(|&token| number_of(token)).eq(0..self.arity())
    }

    /// The pair that has these in place of the variables.
    pub(super) fn filled_with(&self, fillers: &[Self]) -> Self {
        let fill = |tokens: &[Token], side: fn(&Self) -> &[Token]| {
            let mut filled = Vec::new();
            for &token in tokens {
                match number_of(token) {
                    Some(nth) => filled.extend(side(&fillers[nth])),
                    None => filled.push(token),
                }
            }
            filled
        };
        Self {
            source: fill(&self.source, |it| &it.source),
            target: fill(&self.target, |it| &it.target),
        }
    }

    /// Visits each cut of a linear pattern, with the context that it leaves.
    pub(super) fn each_cut(
        &self,
        roles: &[Role],
        only_nodes: bool,
        mut visit: impl FnMut(&Cut, &Self),
    ) {
        let mut context = Self::default();
        for start in 0..self.source.len() {
            for end in start + 1..=self.source.len() {
                let variables = self.variables_in(start..end);
                for target in self.target_spans(&variables, roles, only_nodes) {
                    // A rule that needs no word of its own fits anywhere, so it must make a whole term.
                    let is_trivial = end - start == 1
                        && !only_nodes
                        && !self.is_term(target.clone(), roles)
                        || (end - start, target.len()) == (self.source.len(), self.target.len());
                    let cut = Cut { source: start..end, target };
                    let said = &self.target[cut.target.clone()];
                    if !is_trivial && self.replace(start..end, said, &mut context) {
                        visit(&cut, &context);
                    }
                }
            }
        }
    }

    /// Writes what a cut takes out to `part`.
    pub(super) fn constituent(&self, cut: &Cut, part: &mut Self) {
        let before = count_variables(&self.source[..cut.source.start]) as Token;
        let shift = |&token: &Token| if is_variable(token) { token - before } else { token };
        part.source.clear();
        part.source.extend(self.source[cut.source.clone()].iter().map(shift));
        part.target.clear();
        part.target.extend(self.target[cut.target.clone()].iter().map(shift));
    }

    /// A linear pattern with one use of `rule` replaced by a variable.
    pub(super) fn reduced_by(&self, rule: &Self) -> Option<Self> {
        let alike = |(&a, &b): (&Token, &Token)| a == b || is_variable(a) && is_variable(b);
        let spans = self.source.windows(rule.source.len()).enumerate();
        let mut matches = spans.filter(|(_, span)| span.iter().zip(&rule.source).all(alike));
        matches.find_map(|(start, span)| {
            let before = count_variables(&self.source[..start]) as Token;
            let shift = |&token: &Token| if is_variable(token) { token + before } else { token };
            let said: Vec<Token> = rule.target.iter().map(shift).collect();
            let mut context = Self::default();
            self.replace(start..start + span.len(), &said, &mut context).then_some(context)
        })
    }

    fn variables_in(&self, span: Range<usize>) -> Range<Token> {
        let before = count_variables(&self.source[..span.start]);
        variable(before)..variable(before + count_variables(&self.source[span]))
    }

    /// The well-nested spans of the target that hold the first of these variables, all the others,
    /// and no more. None mentions a node that it is within.
    fn target_spans(
        &self,
        variables: &Range<Token>,
        roles: &[Role],
        only_nodes: bool,
    ) -> Vec<Range<usize>> {
        let target = &self.target;
        let Some(first) = target.iter().position(|token| variables.contains(token)) else {
            return Vec::new();
        };
        let margin = target[..first].iter().rev().take(WIDEST_MARGIN);
        let margin = margin.take_while(|&&token| !is_variable(token)).count();
        let mut spans = Vec::new();
        for start in first - margin..=first {
            if only_nodes && roles.get(target[start] as usize) != Some(&Role::OpensPhrase) {
                continue;
            }
            let (mut depth, mut nodes, mut seen, mut literals) = (0, 0, 0u64, 0);
            for (at, &token) in target.iter().enumerate().skip(start) {
                if variables.contains(&token) {
                    (seen, literals) = (seen | 1 << ((token - variables.start) % 64), 0);
                } else {
                    match (roles.get(token as usize), depth) {
                        (None, _)
                        | (Some(Role::Closes | Role::ClosesNode | Role::Separates), 0) => break,
                        (Some(&Role::Mentions(up)), _) if up as i32 >= nodes => break,
                        (Some(role @ (Role::Opens | Role::Closes)), _) => depth += role.step(),
                        (Some(role), _) if role.step() != 0 => {
                            (depth, nodes) = (depth + role.step(), nodes + role.step());
                        }
                        _ => literals += 1,
                    }
                }
                if depth == 0 && seen.count_ones() as usize == variables.len() {
                    if literals > WIDEST_MARGIN && !only_nodes {
                        break;
                    }
                    spans.push(start..at + 1);
                }
                if depth == 0 && only_nodes {
                    break;
                }
            }
        }
        spans.retain(|span| only_nodes || !self.is_fragment(span.clone(), roles));
        spans
    }

    /// Whether a span of the target is a term with a name of its own, as `f(a)` and `(f a)` are.
    /// Mere brackets are not, nor is the `(x = a)` of `f(x = a)`. As a rule, either would be shared
    /// by all that take an argument, and let each stand in the others.
    fn is_term(&self, span: Range<usize>, roles: &[Role]) -> bool {
        let is = |role: Role, at: usize| roles.get(self.target[at] as usize) == Some(&role);
        // The whole target shows whether a term starts with its name or with its bracket.
        let starts_well = is(Role::Opens, span.start) == is(Role::Opens, 0);
        is(Role::Closes, span.end - 1)
            && starts_well
            && span.into_iter().any(|at| is(Role::Plain, at))
    }

    /// Whether a span of the target is several pieces of a term, as `b c` is of `(f a b c)`. The
    /// argument `a + b` of `f(a + b)` is not.
    fn is_fragment(&self, span: Range<usize>, roles: &[Role]) -> bool {
        let role = |at: usize| self.target.get(at).and_then(|&token| roles.get(token as usize));
        let step = |at| role(at).map_or(0, |role| role.step());
        let (mut depth, mut pieces, mut has_infix) = (0, 0, false);
        for at in span.clone() {
            pieces += usize::from(depth == 0 && role(at).is_none());
            has_infix |= depth == 0 && pieces == 1 && role(at) == Some(&Role::Plain);
            depth += step(at);
        }
        let is_edge = |at: usize| role(at).is_some_and(|&role| role != Role::Plain);
        let is_argument = has_infix && is_edge(span.start.wrapping_sub(1)) && is_edge(span.end);
        pieces > 1 && !is_argument && (0..span.start).map(step).sum::<i32>() > 0
    }

    /// Puts one variable for the span and for each copy of `said`. It fails if that leaves one of
    /// the span's variables behind.
    fn replace(&self, span: Range<usize>, said: &[Token], context: &mut Self) -> bool {
        let variables = self.variables_in(span.clone());
        let renumber = |&token: &Token| match token >= variables.end {
            true => token + 1 - variables.len() as Token,
            false => token,
        };
        context.target.clear();
        let mut rest = &self.target[..];
        while let Some(next) = rest.first() {
            if said.first() == Some(next) && rest.starts_with(said) {
                context.target.push(variables.start);
                rest = &rest[said.len()..];
            } else if variables.contains(next) {
                return false;
            } else {
                context.target.push(renumber(next));
                rest = &rest[1..];
            }
        }
        context.source.clear();
        context.source.extend(&self.source[..span.start]);
        context.source.push(variables.start);
        context.source.extend(self.source[span.end..].iter().map(renumber));
        true
    }
}

fn count_variables(tokens: &[Token]) -> usize {
    tokens.iter().filter(|&&token| is_variable(token)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::pairs::Pairs;

    /// Each constituent, with its context.
    fn cuts(template: &str) -> Vec<[String; 2]> {
        let (pairs, mut cuts) = (Pairs::tiny(&[template]), Vec::new());
        let (template, mut part) = (&pairs.distinct[0], Pattern::default());
        template.each_cut(&pairs.roles, false, |cut, context| {
            template.constituent(cut, &mut part);
            cuts.push([pairs.show(&part), pairs.show(context)]);
        });
        cuts
    }

    #[test]
    fn a_cut_takes_every_copy_of_its_target() {
        let cuts = cuts("$0 and $1 left twice => $0 L $1 L $1");
        assert!(cuts.iter().any(|it| *it == ["$0 left => L $0", "$0 and $1 twice => $0 $1 $1"]));
    }

    #[test]
    fn a_cut_keeps_brackets_and_arguments_whole() {
        let cuts = cuts("red $0 on $1 => on ( red ( $0 ) , $1 )");
        let targets = cuts.iter().filter_map(|[part, _]| part.strip_prefix("red $0 => "));
        assert_eq!(Vec::from_iter(targets), ["red ( $0 )", "( $0 )", "$0"]);
    }

    #[test]
    fn a_rule_reduces_a_pattern_only_if_it_accounts_for_the_target() {
        let pairs = Pairs::tiny(&["$0 and $1 twice => $0 $1 $1", "$0 and $1 twice => $1 $0 $1"]);
        let rule = pairs.pattern("$0 twice => $0 $0");
        let reduced = |at: usize| pairs.distinct[at].reduced_by(&rule).map(|it| pairs.show(&it));
        assert_eq!([reduced(0), reduced(1)], [Some("$0 and $1 => $0 $1".to_owned()), None]);
    }
}

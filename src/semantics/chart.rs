//! The chart parser, for grammars that are written and for those that are still being learned.
//!
//! It works from the last token to the first. No rule is empty, so when a rule's first element is
//! found, all that can follow it is in the chart already. Left recursion needs no special care, and
//! the depth of a sentence takes no stack.

use std::ops::Range;

use smallvec::SmallVec;

/// One place of a rule's right-hand side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    Token(u32),
    /// A word or phrase. The number tells the [`Forest`] of what kind.
    Hole(usize),
}

/// The item in each hole of a rule.
pub(crate) type Children = SmallVec<[usize; 4]>;

/// A grammar with the *items* that were found so far: words and phrases, numbered from 0. It says
/// what may fill a hole, and which derivations are packed into one item.
pub(crate) trait Forest<'a> {
    /// Why a parse was given up.
    type Stop;

    /// The element `at` of a rule, or `None` past its end.
    fn element(&self, rule: usize, at: usize) -> Option<Element>;
    fn fits(&self, hole: usize, item: usize) -> bool;
    /// Takes the words that start with this token, and gives the rules that do.
    fn scan(&mut self, token: u32, start: usize) -> Result<&'a [usize], Self::Stop>;
    /// Takes one use of a rule.
    fn derive(
        &mut self,
        rule: usize,
        span: Range<usize>,
        children: &Children,
    ) -> Result<(), Self::Stop>;
    /// Makes one of the words and phrases that were taken at `start` the item of this number, if
    /// any is left. Gives its end, and the rules that may start with it.
    fn complete(&mut self, item: usize, start: usize) -> Result<Completed<'a>, Self::Stop>;
    fn spend(&mut self, steps: usize) -> Result<(), Self::Stop>;
}

pub(crate) type Completed<'a> = Option<(usize, &'a [usize])>;

/// Fills an empty forest. `other_first` is a second reading of the first token.
pub(crate) fn parse<'a, F: Forest<'a>>(
    forest: &mut F,
    tokens: &[u32],
    other_first: Option<u32>,
) -> Result<(), F::Stop> {
    crate::interrupt::poll();
    let starting_at = vec![0..0; tokens.len() + 1];
    let mut chart = Chart { forest, tokens, ends: Vec::new(), starting_at };
    for start in (0..tokens.len()).rev() {
        for token in other_first.filter(|_| start == 0).into_iter().chain([tokens[start]]) {
            for &rule in chart.forest.scan(token, start)? {
                chart.extend(rule, 1, start..start + 1, &mut Children::new())?;
            }
        }
        let first = chart.ends.len();
        while let Some((end, rules)) = chart.forest.complete(chart.ends.len(), start)? {
            let item = chart.ends.len();
            chart.ends.push(end);
            let mut children = Children::from_slice(&[item]);
            for &rule in rules {
                if let Some(Element::Hole(hole)) = chart.forest.element(rule, 0)
                    && chart.forest.fits(hole, item)
                {
                    chart.extend(rule, 1, start..end, &mut children)?;
                }
            }
        }
        chart.starting_at[start] = first..chart.ends.len();
    }
    Ok(())
}

struct Chart<'b, F> {
    forest: &'b mut F,
    tokens: &'b [u32],
    /// Where each item ends.
    ends: Vec<usize>,
    /// The items that start at each token.
    starting_at: Vec<Range<usize>>,
}

impl<'a, F: Forest<'a>> Chart<'_, F> {
    /// Matches the rest of a rule, whose first `matched` elements cover `span`. The recursion is as
    /// deep as the rule is long.
    fn extend(
        &mut self,
        rule: usize,
        matched: usize,
        span: Range<usize>,
        children: &mut Children,
    ) -> Result<(), F::Stop> {
        match self.forest.element(rule, matched) {
            None => self.forest.derive(rule, span, children)?,
            Some(Element::Token(token)) => {
                self.forest.spend(1)?;
                if self.tokens.get(span.end) == Some(&token) {
                    self.extend(rule, matched + 1, span.start..span.end + 1, children)?;
                }
            }
            Some(Element::Hole(hole)) => {
                let items = self.starting_at[span.end].clone();
                self.forest.spend(1 + items.len())?;
                for item in items {
                    if self.forest.fits(hole, item) {
                        children.push(item);
                        self.extend(rule, matched + 1, span.start..self.ends[item], children)?;
                        children.pop();
                    }
                }
            }
        }
        Ok(())
    }
}

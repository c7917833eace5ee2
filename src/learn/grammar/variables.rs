//! Targets with variables, recoded as trees that name none. `parts` undoes this for each rule.
//!
//! A variable becomes a pair of brackets, its *node*, and each mention says how many nodes further
//! out its own is: a de Bruijn index. A phrase then has one target wherever it stands.
//!
//! A phrase with a gap or a free variable is no rule by itself, and stays in the rule of its head.
//! So a relative clause gets one rule for each frame, and modifiers of one noun do not stack.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::pairs::Role;
use super::pattern::{Pattern, Token};
use crate::data::Vocabulary;
use crate::learn::thresholds::grammar::{
    COMMON, LONGEST_TARGET, MOST_JOINERS, MOST_MENTIONS, NUMBERED, SCOPED,
};

/// How targets are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coding {
    /// As lists such as `cat(x1) & run(x2, x1)`. A node holds the conjuncts that start with its variable.
    Conjuncts,
    /// As lambda terms. A node is the least term that holds all mentions of its variable.
    Scopes,
}

/// A token that only trees have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// A node starts. Before its number, a variable has these tokens and then these letters.
    Open {
        tokens: Vec<Token>,
        letters: String,
        is_phrase: bool,
    },
    Close,
    Mention(usize),
    /// A conjunct of this section ends.
    End(usize),
}

pub(super) struct Variables {
    pub(super) marks: FxHashMap<Token, Mark>,
    /// What follows a conjunct in each section of a list. There are none for scopes.
    pub(super) joiners: Vec<Vec<Token>>,
    /// Whether the last conjunct has a joiner too.
    pub(super) is_terminated: bool,
    /// The words whose position is nearly always the number of a variable.
    pub(super) numbered: FxHashSet<Token>,
}

impl Variables {
    pub(super) fn is_list(&self) -> bool {
        !self.joiners.is_empty()
    }
}

/// The letters and the number of a token such as `4`, `x4` or `x_4`.
pub(super) fn numbered(text: &str) -> Option<(&str, usize)> {
    let letters = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_short = letters.trim_end_matches('_').chars().nth(1).is_none();
    Some((letters, text[letters.len()..].parse().ok().filter(|_| is_short)?))
}

/// Recodes each row that can be. `None`, with no row changed, if too few can.
pub(super) fn recode(
    rows: &mut [Pattern],
    vocabulary: &mut Vocabulary,
    coding: Coding,
) -> Option<Variables> {
    let roles = Role::of_each(vocabulary);
    let mut coder = Coder { vocabulary, roles, joiners: Vec::new(), marks: IndexSet::default() };
    let number = |token: Token| numbered(vocabulary.text(token));
    let is_list = coding == Coding::Conjuncts;
    let is_terminated = is_list && coder.find_joiners(rows)?;
    let (mut trees, mut with_variables) = (Vec::new(), 0);
    let mut counts = FxHashMap::<Token, (usize, usize)>::default();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_long()) {
        let mentions = coder.mentions(row);
        if !(1..=MOST_MENTIONS).contains(&mentions.len()) {
            continue;
        }
        let mut names = FxHashMap::<&[Token], usize>::default();
        mentions.iter().for_each(|it| *names.entry(&row.target[it.clone()]).or_default() += 1);
        // In a term, a bare number is a constant.
        let is_bare =
            |name: &[Token]| matches!(*name, [only] if matches!(number(only), Some(("", _))));
        names.retain(|name, count| *count > 1 && (is_list || !is_bare(name)));
        let tree = if is_list {
            coder.conjuncts(&row.target, &mentions)
        } else {
            let is_bound = |it: &&Range<usize>| {
                names.keys().any(|name| coder.are_alike(name, &row.target[(*it).clone()]))
            };
            let bound = Vec::from_iter(mentions.iter().filter(is_bound).cloned());
            coder.scopes(&row.target, &bound)
        };
        let Some(tree) = tree else { continue };
        trees.push((at, tree));
        // A lambda term with one name needs no other, however it is combined.
        with_variables += usize::from(names.len() > usize::from(!is_list));
        let numbers = Vec::from_iter(
            mentions.iter().filter_map(|it| Some(number(row.target[it.end - 1])?.1)),
        );
        for (position, &word) in row.source.iter().enumerate() {
            let (hits, all) = counts.entry(word).or_default();
            *hits += usize::from(numbers.contains(&position));
            *all += 1;
        }
    }
    if with_variables * if is_list { 2 } else { SCOPED } <= rows.len() {
        return None;
    }
    let Coder { joiners, marks, roles, .. } = coder;
    // Marks were numbered after the tokens, and a text with a space is none of those.
    let tokens = roles.len() as Token..;
    (0..marks.len()).for_each(|nth| _ = vocabulary.intern(&format!(" {nth} ")));
    trees.into_iter().for_each(|(at, tree)| rows[at].target = tree);
    counts.retain(|_, &mut (hits, all)| hits as f64 >= NUMBERED * all as f64);
    let numbered = counts.into_keys().collect();
    Some(Variables { marks: tokens.zip(marks).collect(), joiners, is_terminated, numbered })
}

struct Coder<'a> {
    vocabulary: &'a Vocabulary,
    roles: Vec<Role>,
    joiners: Vec<Vec<Token>>,
    marks: IndexSet<Mark, FxBuildHasher>,
}

/// For each variable, the conjuncts that start with it, and their sections.
type Owners<'a> = IndexMap<&'a [Token], Vec<(Range<usize>, usize)>, FxBuildHasher>;

/// A list of conjuncts while it becomes a tree.
struct Graph<'a> {
    target: &'a [Token],
    mentions: &'a [Range<usize>],
    owners: Owners<'a>,
    is_reached: Vec<bool>,
    path: Vec<usize>,
    tree: Vec<Token>,
}

impl Coder<'_> {
    fn mark(&mut self, mark: Mark) -> Token {
        (self.roles.len() + self.marks.insert_full(mark).0) as Token
    }

    fn open(&mut self, name: &[Token], is_phrase: bool) -> Option<Token> {
        let (&last, tokens) = name.split_last()?;
        let letters = numbered(self.vocabulary.text(last))?.0.to_owned();
        Some(self.mark(Mark::Open { tokens: tokens.to_vec(), letters, is_phrase }))
    }

    fn role(&self, token: Token) -> Role {
        self.roles[token as usize]
    }

    /// Whether two names differ only in their numbers. If one is a variable, so is the other.
    fn are_alike(&self, one: &[Token], other: &[Token]) -> bool {
        let letters = |token: &Token| numbered(self.vocabulary.text(*token)).map(|it| it.0);
        let [one, other] =
            [one, other].map(|it| it.split_last().map(|(last, rest)| (rest, letters(last))));
        one == other
    }

    /// The places that may be variables, such as `x _ 4` and `$0`. What the source says is none.
    fn mentions(&self, Pattern { source, target }: &Pattern) -> Vec<Range<usize>> {
        let text = |at: usize| self.vocabulary.text(target[at]);
        let mention = |at: usize| {
            let (letters, _) = numbered(text(at)).filter(|_| !source.contains(&target[at]))?;
            let is = |back: usize, signs: &[&str]| at >= back && signs.contains(&text(at - back));
            let is_subscript = letters.is_empty() && is(1, &["_"]) && at > 1;
            let before = match is_subscript && text(at - 2).starts_with(char::is_alphabetic) {
                true => 2,
                false => usize::from(is(1, &["_", "$", "?", "#", "@"])),
            };
            Some(at - before..at + 1)
        };
        (0..target.len()).filter_map(mention).collect()
    }

    /// Where each bracket closes that no other holds.
    fn ends<'t>(&'t self, target: &'t [Token]) -> impl Iterator<Item = usize> + 't {
        let mut depth = 0;
        (1..=target.len()).filter(move |&end| {
            depth += self.role(target[end - 1]).step();
            depth == 0 && self.role(target[end - 1]) == Role::Closes
        })
    }

    /// Finds what stands between conjuncts, and gives whether it also ends the list.
    fn find_joiners(&mut self, rows: &[Pattern]) -> Option<bool> {
        let mut starts = vec![0; self.roles.len()];
        rows.iter().filter_map(|row| row.target.first()).for_each(|&it| starts[it as usize] += 1);
        let (mut places, mut terminated) = (BTreeMap::<&[Token], (usize, usize)>::new(), 0);
        for Pattern { target, .. } in rows.iter().filter(|row| !row.is_long()) {
            for end in self.ends(target).filter(|&end| end < target.len()) {
                let joins = |&(nth, &token): &(usize, &Token)| {
                    starts[token as usize] * COMMON < rows.len()
                        && (nth == 0
                            || !self.vocabulary.text(token).contains(char::is_alphanumeric))
                };
                let length = target[end..].iter().enumerate().take_while(joins).count();
                let (count, sum) = places.entry(&target[end..end + length]).or_default();
                (*count, *sum) = (*count + 1, *sum + 100 * end / target.len());
                terminated += usize::from(end + length == target.len());
            }
        }
        let mut places =
            Vec::from_iter(places.into_iter().filter(|it| it.1.0 * COMMON > rows.len()));
        places.sort_by_key(|(_, (count, sum))| sum / count);
        self.joiners = places.into_iter().map(|(joiner, _)| joiner.to_vec()).collect();
        (1..=MOST_JOINERS).contains(&self.joiners.len()).then_some(terminated * 2 > rows.len())
    }

    fn conjuncts(&mut self, target: &[Token], mentions: &[Range<usize>]) -> Option<Vec<Token>> {
        let (mut owners, mut start, mut arguments) = (Owners::default(), 0, FxHashSet::default());
        for end in self.ends(target) {
            let fits =
                |joiner: &Vec<Token>| end == target.len() || target[end..].starts_with(joiner);
            let section = self.joiners.iter().rposition(fits)?;
            let inside = mentions.iter().filter(|it| (start..end).contains(&it.start));
            let mut names = inside.map(|it| &target[it.clone()]);
            let owner = names.next()?;
            arguments.extend(names.filter(|name| *name != owner));
            owners.entry(owner).or_default().push((start..end, section));
            start = end + self.joiners[section].len();
        }
        for &name in &arguments {
            if owners.keys().any(|owner| self.are_alike(owner, name)) {
                owners.entry(name).or_default();
            }
        }
        let roots = (0..owners.len()).zip(owners.keys()).filter(|it| !arguments.contains(it.1));
        let roots = Vec::from_iter(roots.map(|it| it.0));
        let (is_reached, path, tree) = (vec![false; owners.len()], Vec::new(), Vec::new());
        let mut graph = Graph { target, mentions, owners, is_reached, path, tree };
        for root in roots {
            self.node(&mut graph, root)?;
        }
        (start >= target.len() && !graph.is_reached.contains(&false)).then_some(graph.tree)
    }

    /// Writes a variable's conjuncts, and gives the depth of the outermost node that they mention.
    /// A variable that two others lead to is written twice.
    fn node(&mut self, graph: &mut Graph<'_>, owner: usize) -> Option<usize> {
        let (first, depth) = (graph.tree.len(), graph.path.len());
        let (&name, conjuncts) =
            graph.owners.get_index(owner).filter(|_| first < LONGEST_TARGET)?;
        let mut outermost = depth;
        graph.is_reached[owner] = true;
        graph.path.push(owner);
        graph.tree.push(0);
        for (Range { start: mut at, end }, section) in conjuncts.clone() {
            for mention in graph.mentions.iter().filter(move |it| (at..end).contains(&it.start)) {
                let name = &graph.target[mention.clone()];
                let Some(other) = graph.owners.get_index_of(name) else { continue };
                graph.tree.extend(graph.target.get(at..mention.start)?);
                at = mention.end;
                outermost = outermost.min(match graph.path.iter().position(|&it| it == other) {
                    Some(own) => {
                        graph.tree.push(self.mark(Mark::Mention(depth - own)));
                        own
                    }
                    None => self.node(graph, other)?,
                });
            }
            graph.tree.extend(&graph.target[at..end]);
            graph.tree.push(self.mark(Mark::End(section)));
        }
        graph.path.pop();
        // A clause with a gap mentions a node around it, and so is no phrase by itself.
        graph.tree[first] = self.open(name, outermost == depth)?;
        graph.tree.push(self.mark(Mark::Close));
        Some(outermost)
    }

    fn scopes(&mut self, target: &[Token], mentions: &[Range<usize>]) -> Option<Vec<Token>> {
        let mut scopes = IndexMap::<&[Token], Range<usize>, FxBuildHasher>::default();
        for mention in mentions {
            scopes.entry(&target[mention.clone()]).or_insert(mention.clone()).end = mention.end;
        }
        scopes.values_mut().for_each(|scope| *scope = self.argument(target, scope.clone()));
        scopes.sort_by_cached_key(|_, scope| (scope.start, usize::MAX - scope.end));
        let (mut tree, mut path, mut at) = (Vec::new(), Vec::new(), 0);
        while at < target.len() {
            for (&name, scope) in scopes.iter().filter(|it| it.1.start == at) {
                tree.push(self.open(name, false)?);
                path.push((name, scope.end));
            }
            let mention = mentions.iter().find(|it| it.start == at).map(|it| &target[it.clone()]);
            tree.push(match mention {
                Some(name) => {
                    self.mark(Mark::Mention(path.iter().rev().position(|it| it.0 == name)?))
                }
                None => target[at],
            });
            at += mention.map_or(1, <[Token]>::len);
            while path.pop_if(|it| it.1 <= at).is_some() {
                tree.push(self.mark(Mark::Close));
            }
        }
        Some(tree)
    }

    /// The least span around this one that has a bracket, a separator or the end on each side.
    fn argument(&self, target: &[Token], span: Range<usize>) -> Range<usize> {
        let depths = Vec::from_iter(target.iter().scan(0, |depth, &token| {
            let before = *depth;
            *depth += self.role(token).step();
            Some(before.min(*depth))
        }));
        let least = depths[span.clone()].iter().min();
        let is_edge = |&at: &usize| {
            Some(&depths[at]) < least
                || Some(&depths[at]) == least && self.role(target[at]) == Role::Separates
        };
        let start = (0..span.start).rfind(is_edge).map_or(0, |at| at + 1);
        start..(span.end..target.len()).find(is_edge).unwrap_or(target.len())
    }
}

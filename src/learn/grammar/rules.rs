//! Rules without types, found by shortening the list of templates.
//!
//! A constituent is worth a rule if other things stand in its contexts too: then putting a variable
//! in its place makes several templates one. The best is taken, all templates are rewritten, and so
//! on while a rule saves more templates than the one that it costs.
//!
//! No rule is taken from a row in which a word with a meaning occurs twice.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pairs::Role;
use super::pattern::{Cut, Pattern};
use crate::data::mix;
use crate::learn::thresholds::grammar::{
    CUTTING_STEPS, LONGEST_CUT_SOURCE, LONGEST_CUT_TARGET, MOST_CUTS, MOST_RULES, PURITY,
};

struct Template {
    rows: usize,
    /// If it is a rule, the round that found it. Rules are cut and rewritten like the others.
    round: Option<usize>,
    /// Each cut, after the hashes of its constituent and its context.
    cuts: Option<Vec<(u64, u64, Cut)>>,
}

type Pool = IndexMap<Pattern, Template, FxBuildHasher>;

pub(super) struct UntypedRules {
    /// The constituents in the order in which they were found, and then the templates that are left.
    pub(super) rules: Vec<Pattern>,
    pub(super) constituents: usize,
}

/// Takes linear templates with their numbers of rows, and gives rules that `least_rows` rows use.
pub(super) fn learn(
    mut templates: Vec<(Pattern, usize)>,
    roles: &[Role],
    least_rows: usize,
) -> UntypedRules {
    templates.sort_by_key(|(template, rows)| (usize::MAX - rows, template.source.len()));
    let mut pool: Pool = (templates.into_iter())
        .filter(|(it, _)| {
            it.source.len() <= LONGEST_CUT_SOURCE && it.target.len() <= LONGEST_CUT_TARGET
        })
        .map(|(template, rows)| (template, Template { rows, round: None, cuts: None }))
        .collect();
    let (mut steps, only_nodes) = (0, roles.contains(&Role::OpensPhrase));
    for round in 0..MOST_RULES {
        steps += find_cuts(&mut pool, roles, only_nodes) + pool.len();
        let Some((rule, rows)) = best_constituent(&pool, least_rows) else { break };
        let old =
            pool.shift_insert(0, rule.clone(), Template { rows, round: Some(round), cuts: None });
        pool[0].rows += old.map_or(0, |old| old.rows);
        let mut fresh = vec![rule];
        while let Some(rule) = fresh.pop() {
            steps += pool.len();
            pool = rewrite(pool, &rule, only_nodes, &mut fresh);
        }
        if steps > CUTTING_STEPS {
            break;
        }
    }
    pool.retain(|it, template| {
        !it.is_identity() && (template.round.is_some() || template.rows >= least_rows)
    });
    pool.sort_by_cached_key(|_, it| (it.round.unwrap_or(usize::MAX), usize::MAX - it.rows));
    let constituents = pool.values().filter(|template| template.round.is_some()).count();
    UntypedRules { rules: pool.into_keys().take(constituents + MOST_RULES).collect(), constituents }
}

fn hash(pattern: &Pattern) -> u64 {
    crate::interrupt::poll();
    let tokens = pattern.source.iter().chain(&pattern.target);
    tokens.fold(pattern.source.len() as u64, |hash, &token| mix(hash, token))
}

/// Gives each template its cuts, as far as memory allows, and returns their number.
fn find_cuts(pool: &mut Pool, roles: &[Role], only_nodes: bool) -> usize {
    let (mut part, mut total) = (Pattern::default(), 0);
    for (pattern, template) in pool {
        if total >= MOST_CUTS {
            template.cuts = None;
            continue;
        }
        let cuts = template.cuts.get_or_insert_with(|| {
            let mut cuts = Vec::new();
            pattern.each_cut(roles, only_nodes, |cut, context| {
                pattern.constituent(cut, &mut part);
                cuts.push((hash(&part), hash(context), cut.clone()));
            });
            cuts
        });
        total += cuts.len();
    }
    total
}

/// What speaks for one constituent.
struct Candidate<'a> {
    /// The templates that it would save. A context that several templates give has to be paid for
    /// once, and they share that cost.
    saved: f64,
    rows: usize,
    shared_rows: usize,
    /// Whether it is all that some sentence says, within a known frame such as a full stop.
    is_whole_meaning: bool,
    place: (&'a Pattern, &'a Cut),
}

/// The templates that give one context, or are it.
#[derive(Default)]
struct ContextCounts {
    count: usize,
    rows: usize,
    last: Option<usize>,
    is_template: bool,
}

fn best_constituent(pool: &Pool, least_rows: usize) -> Option<(Pattern, usize)> {
    let cuts = || {
        pool.iter().enumerate().flat_map(|(nth, (pattern, template))| {
            template.cuts.iter().flatten().map(move |cut| (nth, pattern, template.rows, cut))
        })
    };
    let mut contexts = FxHashMap::<u64, ContextCounts>::default();
    for (pattern, template) in pool {
        contexts.insert(
            hash(pattern),
            ContextCounts { rows: template.rows, is_template: true, ..ContextCounts::default() },
        );
    }
    for (nth, _, rows, (_, context, _)) in cuts() {
        let counts = contexts.entry(*context).or_default();
        if counts.last.replace(nth) != Some(nth) {
            counts.count += 1;
            counts.rows += rows;
        }
    }
    let mut candidates = IndexMap::<u64, Candidate<'_>, FxBuildHasher>::default();
    for (nth, pattern, rows, (part, context, cut)) in cuts() {
        let place = (pattern, cut);
        let candidate = candidates.entry(*part).or_insert(Candidate {
            saved: 0.0,
            rows: 0,
            shared_rows: 0,
            is_whole_meaning: false,
            place,
        });
        let counts = &contexts[context];
        candidate.saved += if counts.is_template { 1.0 } else { 1.0 - 1.0 / counts.count as f64 };
        candidate.is_whole_meaning |= counts.is_template
            && pool[nth].round.is_none()
            && cut.target.len() == pattern.target.len();
        candidate.rows += rows;
        candidate.shared_rows += if counts.rows > rows { rows } else { 0 };
    }
    let purity = |candidate: &Candidate<'_>| candidate.shared_rows as f64 / candidate.rows as f64;
    let score = |candidate: &Candidate<'_>| candidate.saved * purity(candidate);
    let size =
        |candidate: &Candidate<'_>| candidate.place.1.source.len() + candidate.place.1.target.len();
    let best = (candidates.values())
        .filter(|candidate| {
            (candidate.saved > 1.0 || candidate.is_whole_meaning)
                && purity(candidate) >= PURITY
                && candidate.shared_rows >= least_rows
        })
        .max_by(|a, b| score(a).total_cmp(&score(b)).then(size(b).cmp(&size(a))))?;
    let mut rule = Pattern::default();
    best.place.0.constituent(best.place.1, &mut rule);
    Some((rule, best.rows))
}

/// Applies a rule, and after it any that then fit. A rule that this changes is added to `fresh`.
fn rewrite(pool: Pool, rule: &Pattern, only_nodes: bool, fresh: &mut Vec<Pattern>) -> Pool {
    if pool.get(rule).is_none_or(|template| template.round.is_none()) {
        return pool;
    }
    let mut rules: Vec<(usize, Pattern)> =
        pool.iter().filter_map(|(it, template)| Some((template.round?, it.clone()))).collect();
    rules.sort_unstable();
    let mut rewritten = Pool::default();
    for (mut pattern, mut template) in pool {
        // A rule keeps its last literal: without one it would fit anywhere. It keeps its node too.
        let is_rule = template.round.is_some();
        let is_fit = |reduced: &Pattern| {
            let is_bare = reduced.is_unary() || only_nodes && reduced.target.len() == 1;
            !is_rule || !is_bare || reduced.is_identity()
        };
        if let Some(reduced) = pattern.reduced_by(rule).filter(is_fit).filter(|_| pattern != *rule)
        {
            (pattern, template.cuts) = (reduced, None);
            // Every step makes the pattern shorter, since no rule is the identity.
            while let Some(reduced) =
                rules.iter().find_map(|(_, rule)| pattern.reduced_by(rule).filter(is_fit))
            {
                pattern = reduced;
            }
            template.round.take_if(|_| pattern.is_identity());
            fresh.extend(template.round.map(|_| pattern.clone()));
        }
        let (rows, round) = (template.rows, template.round);
        let merge = |same: &mut Template| {
            (same.rows, same.round) = (same.rows + rows, same.round.or(round))
        };
        rewritten.entry(pattern).and_modify(merge).or_insert(template);
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::grammar::pairs::Pairs;

    /// The constituents, and the rules for whole sentences. Each template has two rows.
    fn rules(templates: &[&str], least_rows: usize) -> (Vec<String>, Vec<String>) {
        let pairs = Pairs::tiny(templates);
        let templates = pairs.distinct.iter().map(|it| (it.clone(), 2)).collect();
        let UntypedRules { rules, constituents } = learn(templates, &pairs.roles, least_rows);
        let mut rules = Vec::from_iter(rules.iter().map(|it| pairs.show(it)));
        let rest = rules.split_off(constituents);
        (rules, rest)
    }

    #[test]
    fn a_constituent_that_merges_templates_becomes_a_rule() {
        let templates = [
            "$0 after $1 => $1 $0",
            "$0 twice after $1 => $1 $0 $0",
            "$0 after $1 twice => $1 $1 $0",
            "$0 twice after $1 twice => $1 $1 $0 $0",
        ];
        let (constituents, rest) = rules(&templates, 2);
        assert_eq!([constituents, rest], [["$0 twice => $0 $0"], ["$0 after $1 => $1 $0"]]);
    }

    #[test]
    fn templates_that_share_nothing_stay_whole_if_they_have_enough_rows() {
        let templates = ["go $0 twice => $0 $0", "$0 after $1 => $1 $0"];
        assert_eq!(rules(&templates, 2), (vec![], templates.map(str::to_owned).to_vec()));
        assert_eq!(rules(&templates, 3), (vec![], vec![]));
    }
}

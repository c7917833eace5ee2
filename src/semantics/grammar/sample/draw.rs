//! A random derivation.
//!
//! Left to chance, rules almost never nest three times. So a deep draw picks a cycle of rules and
//! a depth, and one path from the root, its spine, keeps to that cycle until it is deep enough.

use rand::RngExt;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;

use super::super::limits::MAX_TOKENS;
use super::slots::{Context, ROOT};
use super::tree::{Label, Place, Tree};
use super::{Random, Sampler};

/// The share of draws that aim deeper than the training rows, and of those that aim at their depths.
const DEEPER: f64 = 0.25;
const AS_DEEP: f64 = 0.15;
/// The weight of recursion off the spine. It falls with each use, so that every draw ends.
const RECURSION: f32 = 0.4;

#[derive(Clone, Copy)]
struct Spine<'a> {
    /// Whether each category can hold the cycle.
    leads_there: &'a [bool],
    /// The depth that is still wanted.
    depth: usize,
}

/// A hole to fill.
#[derive(Clone, Copy)]
struct Hole<'a> {
    place: Place,
    category: usize,
    slot: u32,
    /// The greatest depth that it may have.
    room: usize,
    spine: Option<Spine<'a>>,
}

pub(super) fn tree(sampler: &Sampler, random: &mut Random) -> Result<Tree, &'static str> {
    let room = sampler.depth_limit().unwrap_or(MAX_TOKENS).min(MAX_TOKENS);
    let usual = sampler.usual_depth().min(room);
    let (aim, cycle) = (random.random::<f64>(), sampler.language.cycles.choose(random));
    let spine = cycle.filter(|_| aim < DEEPER + AS_DEEP).map(|leads_there| {
        let depths = if aim < DEEPER { (usual + 1).min(room)..=room } else { 0..=usual };
        let (one, other) = (random.random_range(depths.clone()), random.random_range(depths));
        // Either way, depths near the training rows' greatest are the likeliest.
        Spine { leads_there, depth: if aim < DEEPER { one.min(other) } else { one.max(other) } }
    });
    let mut draw = Draw { sampler, random, tree: Tree::default(), recursions: 0.0 };
    let category = sampler.language.grammar.start;
    draw.phrase(Hole { place: None, category, slot: ROOT, room, spine }, &[])?;
    Ok(draw.tree)
}

struct Draw<'a> {
    sampler: &'a Sampler,
    random: &'a mut Random,
    tree: Tree,
    recursions: f32,
}

impl Draw<'_> {
    /// Fills a hole, and gives its head word. Every level adds a token, which bounds the recursion.
    fn phrase(&mut self, outer: Hole<'_>, contexts: &[Context]) -> Result<u32, &'static str> {
        let Sampler { language, slots, preferences, .. } = self.sampler;
        let spine = outer.spine.filter(|spine| spine.depth > language.least_depth[outer.category]);
        let on_spine = spine.and_then(|spine| Some((self.rule(outer, Some(spine))?, Some(spine))));
        let (rule, spine) =
            on_spine.or_else(|| Some((self.rule(outer, None)?, None))).ok_or("too deep")?;
        self.recursions += f32::from(spine.is_none() && language.is_recursive[rule]);
        let place = self.add_unit_rules(outer, rule)?;
        let node = self.tree.add(language, place, Label::Rule(rule))?;

        let (categories, step) =
            (&language.holes[rule], usize::from(language.grammar.rules[rule].nests()));
        let onward = spine.and_then(|spine| {
            let holes: SmallVec<[usize; 4]> =
                (0..categories.len()).filter(|&hole| spine.leads_there[categories[hole]]).collect();
            Some((*holes.choose(self.random)?, Spine { depth: spine.depth - step, ..spine }))
        });
        let solution = language.solutions[rule].choose(self.random);
        let mut heads = SmallVec::<[u32; 4]>::from_elem(0, categories.len());
        for &(hole, governor) in &slots.order[rule] {
            let (place, category) = (Some((node, hole)), categories[hole]);
            let contexts =
                slots.contexts((rule, hole), governor.map(|other| heads[other]), contexts);
            heads[hole] = if language.is_phrase(category) {
                let spine = onward.filter(|&(at, _)| at == hole).map(|(_, spine)| spine);
                let (slot, room) = (slots.slot(rule, hole), outer.room - step);
                self.phrase(Hole { place, category, slot, room, spine }, &contexts)?
            } else {
                let required = solution.and_then(|words| words[hole]);
                let entry = required
                    .and_then(|word| {
                        language.words_by_symbol[&(category, word)].choose(self.random).copied()
                    })
                    .unwrap_or_else(|| preferences.choose(slots, category, &contexts, self.random));
                self.tree.add(language, place, Label::Word(entry))?;
                slots.word_of[entry]
            };
        }
        Ok(slots.head_word(rule, |hole| heads[hole]))
    }

    /// A rule that fits the hole and is no unit rule. On a spine it must lead to the cycle.
    fn rule(&mut self, hole: Hole<'_>, spine: Option<Spine<'_>>) -> Option<usize> {
        let Sampler { language, slots, .. } = self.sampler;
        let damping = RECURSION / (1.0 + self.recursions).powi(2);
        let weight = |rule: usize| match spine {
            _ if language.least_rule_depth[rule] > hole.room => 0.0,
            Some(spine) if !language.holes[rule].iter().any(|&it| spine.leads_there[it]) => 0.0,
            None if language.is_recursive[rule] => slots.weight(hole.slot, rule) * damping,
            _ => slots.weight(hole.slot, rule),
        };
        let rules = &slots.fillers[hole.category];
        let weights: SmallVec<[f32; 32]> = rules.iter().map(|&rule| weight(rule)).collect();
        let mut point = self.random.random::<f32>() * weights.iter().sum::<f32>();
        let passed = weights.iter().position(|weight| {
            point -= weight;
            point < 0.0
        });
        passed.or_else(|| weights.iter().rposition(|&weight| weight > 0.0)).map(|nth| rules[nth])
    }

    /// Adds unit rules that lead from a hole to `rule`, and gives the place below them.
    fn add_unit_rules(&mut self, hole: Hole<'_>, rule: usize) -> Result<Place, &'static str> {
        let Sampler { language, slots, .. } = self.sampler;
        let (mut place, mut category) = (hole.place, hole.category);
        while category != language.grammar.rules[rule].category {
            let ways: SmallVec<[(usize, usize); 4]> = (language.rules[category].iter())
                .filter_map(|&unit_rule| Some((unit_rule, language.unit_rule_child(unit_rule)?)))
                .filter(|&(_, inner)| slots.fillers[inner].binary_search(&rule).is_ok())
                .collect();
            let Some(&(unit_rule, inner)) = ways.choose(self.random) else { break };
            place = Some((self.tree.add(language, place, Label::Rule(unit_rule))?, 0));
            category = inner;
        }
        Ok(place)
    }
}

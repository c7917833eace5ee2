//! Proving that a permutation group is one that has a name.
//!
//! The order only says which names to try. A name is given when elements are found that satisfy the
//! named group's defining relations and generate a copy of it, which then has the whole order. The
//! search for them is random and limited, so a name may be missed, but is never wrong.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::abelian::invariant_factors;
use super::permutation::{Permutation, elements};

/// The most images that the generators may have together, unless they are few.
const MOST_IMAGES: usize = 4_000_000;
/// Past this order, the name of an abelian group may be too long to read.
const MOST_ABELIAN: u64 = 1 << 24;
/// The most images to compute for conjugacy classes, for each name that is tried.
const MOST_WORK: usize = 20_000_000;
/// Ample, since about one sample in twelve, or more, gives each kind of element that is sought.
const SAMPLES: usize = 200;

/// The name of the group of this order that these generate, given by the points that each moves.
pub(super) fn name(generators: &[Vec<(u32, u32)>], order: u64) -> Option<String> {
    let points = 1 + generators.iter().flatten().map(|&(from, _)| from as usize).max()?;
    if generators.len() > 4 && generators.len() * points > MOST_IMAGES {
        return None;
    }
    let generators = &Vec::from_iter(generators.iter().map(|it| Permutation::new(points, it)));
    let group = GeneratedGroup { generators };
    if order <= MOST_ABELIAN && generators.iter().all(|generator| group.is_central(generator)) {
        let factors = invariant_factors(generators)?;
        let names = Vec::from_iter(factors.iter().map(|factor| format!("C{factor}")));
        return (factors.iter().product::<u64>() == order).then(|| names.join(" x "));
    }
    let whole = || group.symmetric_or_alternating(order);
    let dihedral = || group.rotation(order).map(|_| format!("D{}", order / 2));
    whole()
        .or_else(dihedral)
        .or_else(|| Some(format!("{} x C2", group.factor_of_index_two(order)?)))
}

/// Whether a permutation of so many points may have this order, each of whose prime powers divides
/// the length of a cycle.
fn fits_order(points: u64, mut order: u64) -> bool {
    for divisor in 2..=points {
        let mut power = 1;
        while order.is_multiple_of(divisor) && power * divisor <= points {
            (order, power) = (order / divisor, power * divisor);
        }
        if order == 1 || order.is_multiple_of(divisor) {
            break;
        }
    }
    order == 1
}

#[derive(Clone, Copy)]
struct GeneratedGroup<'a> {
    generators: &'a [Permutation],
}

impl GeneratedGroup<'_> {
    fn samples(self) -> impl Iterator<Item = Permutation> {
        elements(self.generators).take(SAMPLES)
    }

    fn is_central(self, element: &Permutation) -> bool {
        self.generators.iter().all(|generator| generator.commutes_with(element))
    }

    /// A subgroup of half the order that lacks some central involution, and so is a direct factor.
    fn factor_of_index_two(self, order: u64) -> Option<String> {
        let half = order.is_multiple_of(2).then_some(order / 2)?;
        let involutions = || self.samples().filter_map(|element| element.power_of_order(2));
        if let Some(name) = self.symmetric_or_alternating(half) {
            // Neither kind has a central involution of its own.
            return involutions().any(|it| self.is_central(&it)).then_some(name);
        }
        // A dihedral group's own can only be the half turn.
        let own = self.rotation(half)?.power_of_order(2);
        let mut others = involutions().filter(|it| Some(it) != own.as_ref());
        others.any(|it| self.is_central(&it)).then(|| format!("D{}", half / 2))
    }

    /// An element of half this order that an involution inverts. The two generate a dihedral group.
    fn rotation(self, order: u64) -> Option<Permutation> {
        let turns = (order >= 6 && order.is_multiple_of(2)).then_some(order / 2)?;
        if !fits_order(self.generators[0].points() as u64, turns) {
            return None;
        }
        let mirrors = Vec::from_iter(self.generators.iter().filter(|it| it.order() == 2));
        let is_inverted = |turn: &Permutation| {
            let inverse = turn.inverse();
            mirrors.iter().any(|mirror| turn.conjugate(mirror) == inverse)
        };
        // In the groups that are sought, every element of order over 2 is inverted.
        let mut rotations = self.samples().filter(|it| it.order() > 2).take_while(is_inverted);
        rotations.find(|rotation| rotation.order() == turns)
    }

    /// The name of a subgroup of this order that is symmetric or alternating, and not abelian.
    fn symmetric_or_alternating(self, order: u64) -> Option<String> {
        let mut factorials = (2..=20usize).scan(1u64, |product, n| {
            *product *= n as u64;
            Some((n, *product))
        });
        factorials.find_map(|(n, factorial)| match n {
            3.. if order == factorial => self.has_symmetric(n).then(|| format!("S{n}")),
            4.. if order == factorial / 2 => self.has_alternating(n).then(|| format!("A{n}")),
            _ => None,
        })
    }

    /// Coxeter's presentation: n - 1 involutions, whose products have order 3 for neighbours and 2
    /// otherwise. In a proper quotient of the symmetric group, some such product is the identity.
    fn has_symmetric(self, n: usize) -> bool {
        let product_order = |earlier, later| if earlier + 1 == later { 3 } else { 2 };
        self.has_conjugates(n - 1, 2, n * (n - 1) / 2, product_order)
    }

    /// Carmichael's presentation: n - 2 elements of order 3, whose products have order 2. A proper
    /// quotient of the alternating group has no element of order 2.
    fn has_alternating(self, n: usize) -> bool {
        self.has_conjugates(n - 2, 3, n * (n - 1) * (n - 2) / 3, |_, _| 2)
    }

    /// Whether a conjugacy class of at most `size` elements of this `order` has `count` of them
    /// whose products have the given orders. Among transpositions or 3-cycles, any start will do.
    fn has_conjugates(
        self,
        count: usize,
        order: u64,
        size: usize,
        product_order: fn(usize, usize) -> u64,
    ) -> bool {
        let mut work = 0;
        let starts = self.samples().filter_map(|element| element.power_of_order(order));
        let mut classes = starts.map_while(|start| {
            let class = self.small_class(start, size, &mut work);
            (work <= MOST_WORK).then_some(class)
        });
        classes.any(|class| {
            let mut chosen = Vec::<&Permutation>::new();
            while chosen.len() < count {
                let fits = |next: &&Permutation| {
                    let mut earlier = chosen.iter().enumerate().rev();
                    earlier.all(|(at, it)| it.then(next).order() == product_order(at, chosen.len()))
                };
                let Some(next) = class.iter().flatten().find(fits) else { return false };
                chosen.push(next);
            }
            true
        })
    }

    /// The conjugates of an element and of its inverse, if there are at most `most`.
    fn small_class(
        self,
        element: Permutation,
        most: usize,
        work: &mut usize,
    ) -> Option<IndexSet<Permutation, FxBuildHasher>> {
        let cost = element.points() * self.generators.len();
        let mut class = IndexSet::from_iter([element.inverse(), element]);
        let mut next = 0;
        while let Some(member) = class.get_index(next).cloned() {
            class.extend(self.generators.iter().map(|generator| member.conjugate(generator)));
            (next, *work) = (next + 1, *work + cost);
            if class.len() > most || *work > MOST_WORK {
                return None;
            }
        }
        Some(class)
    }
}

#[cfg(test)]
mod tests {
    use super::super::permutation::Permutation;

    /// Generators in cycle notation, with a letter for each point: `ab cd, abc`.
    fn name(generators: &str) -> String {
        let cycle = |cycle: &str| {
            let points = Vec::from_iter(cycle.bytes().map(|letter| u32::from(letter - b'a')));
            Vec::from_iter(points.iter().copied().zip(points.iter().copied().cycle().skip(1)))
        };
        let moves = generators.split(", ").map(|it| it.split(' ').flat_map(cycle).collect());
        let moves: Vec<Vec<_>> = moves.collect();
        let mut all = indexmap::IndexSet::from([Permutation::new(26, &[])]);
        let mut next = 0;
        while let Some(element) = all.get_index(next).cloned() {
            all.extend(moves.iter().map(|it| element.then(&Permutation::new(26, it))));
            next += 1;
        }
        super::name(&moves, all.len() as u64).unwrap_or_else(|| all.len().to_string())
    }

    #[test]
    fn groups_of_one_order_are_told_apart() {
        for (generators, expected) in [
            ("abcdefgh", "C8"),
            ("abcd ef, ef", "C4 x C2"),
            ("ab cd, cd ef, ab", "C2 x C2 x C2"),
            ("abcd, ac", "D4"),
            ("abcd efgh, aecg bhdf", "8"), // The quaternions.
            ("abc de, fg", "C6 x C2"),
            ("abc, bcd", "A4"),
            ("abc, ab, de", "D6"),
            ("abc, ab defg", "12"),
            // These two have equally many elements of each order.
            ("abcd efgh, efgh", "C4 x C4"),
            ("abcd, ac efgh", "16"),
            ("abcd, ac, ef", "D4 x C2"),
            ("abcdefgh, bh cg df", "D8"),
            ("abcdefgh, bd cg fh", "16"), // Semidihedral.
            ("abcdefgh, bf dh", "16"),
            ("abc, def, ab de", "18"), // Every rotation is inverted, but none has order 9.
            ("abcd, ab", "S4"),
            ("abc, bcd, ef", "A4 x C2"),
            ("abc, ab, de, fg", "D6 x C2"),
            ("abc, ab, defg", "24"),
            // So do these, and the second is not abelian.
            ("abc, def, ghi", "C3 x C3 x C3"),
            ("adg beh cfi, def gih", "27"),
            ("abcde, af be", "A5"),
            ("abcde, af be, bced", "S5"),
            ("abcde, abc, fg", "A5 x C2"),
            ("abcd, ab, efghi", "120"),
            ("abcde, def", "A6"),
            ("abcdef, ab", "S6"),
            ("abcde, def, gh", "A6 x C2"),
            ("abcd, ab, ef", "S4 x C2"),
        ] {
            assert_eq!(name(generators), expected, "{generators}");
        }
    }
}

//! An abelian group as a product of cyclic ones.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::permutation::Permutation;

/// The orders of the cyclic factors, each a multiple of the next. The generators commute.
///
/// Taking the pth power of every element divides by p each factor that p divides, so the order of
/// the group of powers says how many of those there are.
pub(super) fn invariant_factors(generators: &[Permutation]) -> Option<Vec<u64>> {
    let (mut powers, mut factors) = (generators.to_vec(), Vec::<u64>::new());
    let (mut order, mut prime) = (order_of(powers.clone())?, 2);
    while order > 1 {
        // Each prime factor is the length of a cycle, so this does not count far.
        prime = (prime..).find(|&divisor| order.is_multiple_of(divisor))?;
        powers.iter_mut().for_each(|power| *power = power.power(prime));
        let smaller = order_of(powers.clone())?;
        let rank = (order / smaller).ilog(prime) as usize;
        factors.resize(factors.len().max(rank), 1);
        factors[..rank].iter_mut().for_each(|factor| *factor *= prime);
        order = smaller;
    }
    Some(factors)
}

/// The size of one orbit, times the order of its stabiliser.
fn order_of(mut generators: Vec<Permutation>) -> Option<u64> {
    let mut order = 1u64;
    while let Some(base) = generators.iter().find_map(|it| it.support().next()) {
        let orbit_size;
        (orbit_size, generators) = stabiliser(&generators, base);
        order = order.checked_mul(orbit_size as u64)?;
    }
    Some(order)
}

/// The size of the orbit of `base`, and generators of the elements that fix it.
fn stabiliser(generators: &[Permutation], base: u32) -> (usize, Vec<Permutation>) {
    // Each generator multiplies the orbit by a radix. The digits of a point's place are then the
    // exponents of the generators that take the base there.
    let mut orbit = IndexSet::<u32, FxBuildHasher>::from_iter([base]);
    let (mut radices, mut fixing) = (Vec::<(usize, Permutation)>::new(), Vec::new());
    for generator in generators {
        let (size, mut next) = (orbit.len(), 0);
        let mut place = loop {
            match orbit.insert_full(generator.image(orbit[next])) {
                (place, false) => break place,
                _ => next += 1,
            }
        };
        let radix = orbit.len() / size;
        let mut element = generator.power(radix as u64);
        for (radix, inverse) in &radices {
            if !place.is_multiple_of(*radix) {
                element = element.then(&inverse.power((place % radix) as u64));
            }
            place /= radix;
        }
        if element.support().next().is_some() {
            fixing.push(element);
        }
        radices.extend((radix > 1).then(|| (radix, generator.inverse())));
    }
    (orbit.len(), fixing)
}

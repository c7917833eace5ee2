//! How many links a token has. A chain cannot see that, so it is told by belief propagation: each
//! link's weight is multiplied by a *message*, which is low if other links already use the token.

/// Weights of having 0, 1, 2 and more links.
pub(super) type Fertility = [f32; 4];

const MOST_CERTAIN: f32 = 0.999;

/// Renews the messages to one token's links, and gives its expected fertility. `odds` is scratch.
pub(super) fn propagate(
    prior: Fertility,
    posteriors: impl Iterator<Item = f32>,
    messages: &mut [f32],
    odds: &mut Vec<f64>,
) -> Fertility {
    odds.clear();
    // The odds that the chain gives each link, apart from what it was told.
    odds.extend(posteriors.zip(&*messages).map(|(posterior, message)| {
        let posterior = posterior.min(MOST_CERTAIN);
        f64::from(posterior / ((1.0 - posterior) * message))
    }));
    // The summed odds of all sets of one, two and three links.
    let (mut ones, mut twos, mut threes) = (0.0, 0.0, 0.0);
    for odds in odds.iter() {
        threes += twos * odds;
        twos += ones * odds;
        ones += odds;
    }
    let [none, one, two, more] = prior.map(f64::from);
    for (message, odds) in messages.iter_mut().zip(odds.iter()) {
        let ones = (ones - odds).max(0.0);
        let twos = (twos - odds * ones).max(0.0);
        let new = (one + two * ones + more * twos) / (none + one * ones + two * twos);
        // Half a step keeps two rivals from giving way to each other for ever.
        *message = (*message * (new as f32).clamp(1e-4, 1e4)).sqrt();
    }
    let weights = [none, one * ones, two * twos, more * threes];
    let total: f64 = weights.iter().sum();
    weights.map(|weight| (weight / total) as f32)
}

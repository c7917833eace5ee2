//! Numbers that may have millions of digits.

use std::fmt;

use num_bigint::BigUint;

/// Beyond this, only the logarithm is kept.
const MOST_DIGITS: f64 = 1000.0;

/// A positive whole number, which is exact up to 1,000 digits.
#[derive(Debug, Clone)]
pub struct Count {
    log10: f64,
    exact: Option<BigUint>,
}

impl Count {
    /// All its digits, unless there are more than 1,000.
    pub fn decimal(&self) -> Option<String> {
        self.exact.as_ref().map(BigUint::to_string)
    }

    /// Its logarithm, which is always known.
    pub fn log10(&self) -> f64 {
        self.log10
    }

    pub(crate) fn of(number: usize) -> Self {
        Self { log10: (number as f64).log10(), exact: Some(number.into()) }
    }

    pub(crate) fn to_u64(&self) -> Option<u64> {
        self.exact.as_ref()?.try_into().ok()
    }

    pub(crate) fn factorial(number: usize) -> Self {
        let log10 = (2..=number).map(|factor| (factor as f64).log10()).sum();
        Self::new(log10, || Some((2..=number).map(BigUint::from).product()))
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        Self::new(self.log10 + other.log10, || Some(self.exact.as_ref()? * other.exact.as_ref()?))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        let (large, small) = (self.log10.max(other.log10), self.log10.min(other.log10));
        Self::new(large + (1.0 + 10f64.powf(small - large)).log10(), || {
            Some(self.exact.as_ref()? + other.exact.as_ref()?)
        })
    }

    pub(crate) fn power(&self, exponent: usize) -> Self {
        Self::new(self.log10 * exponent as f64, || {
            Some(self.exact.as_ref()?.pow(exponent.try_into().ok()?))
        })
    }

    fn new(log10: f64, exact: impl FnOnce() -> Option<BigUint>) -> Self {
        Self { log10, exact: (log10 <= MOST_DIGITS + 1e-6).then(exact).flatten() }
    }
}

impl std::iter::Product for Count {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::of(1), |product, factor| product.times(&factor))
    }
}

/// Up to 30 digits in full, and otherwise rounded, as `about 9.333e157`.
impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.exact {
            Some(exact) if self.log10 < 30.0 => write!(f, "{exact}"),
            _ => {
                // What would be rounded up to 10.000 belongs to the next power.
                let exponent = (self.log10 - 0.99995f64.log10()).floor();
                write!(f, "about {:.3}e{exponent}", 10f64.powf(self.log10 - exponent))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_give_way_to_the_logarithm() {
        assert_eq!(Count::factorial(5).plus(&Count::of(2).power(3)).to_string(), "128");
        assert_eq!(Count::factorial(100).to_string(), "about 9.333e157");
        assert_eq!(Count::of(99_999).times(&Count::of(10).power(35)).to_string(), "about 1.000e40");
        let huge = Count::of(10).power(5000);
        assert_eq!(huge.decimal(), None);
        assert!((huge.plus(&huge).log10() - 5000.30103).abs() < 1e-5);
    }
}

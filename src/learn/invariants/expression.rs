//! The value of a sum as people write it: `$1,200 × (3 + 4) ÷ 2`.

/// Deeper brackets are no worked step.
const DEEPEST: usize = 32;

/// Whether a letter may be part of a sum.
pub(super) fn is_arithmetic(letter: char) -> bool {
    letter.is_ascii_digit() || " .,()$€£%+-−–*×·/÷^".contains(letter)
}

/// A sum, and how exactly it is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sum {
    pub(super) value: f64,
    /// The most digits after the point of any of its numbers.
    pub(super) decimals: i32,
    pub(super) has_operator: bool,
}

/// `None` unless the whole text is a sum, whose numbers have this decimal `point`.
pub(super) fn evaluate(text: &str, point: char) -> Option<Sum> {
    let mut parser = Parser { rest: text, point, decimals: 0, has_operator: false };
    let value = parser.terms(0, 0).filter(|it| it.is_finite() && parser.rest.trim().is_empty())?;
    Some(Sum { value, decimals: parser.decimals, has_operator: parser.has_operator })
}

struct Parser<'a> {
    rest: &'a str,
    point: char,
    decimals: i32,
    has_operator: bool,
}

impl Parser<'_> {
    fn take(&mut self, signs: &str) -> Option<char> {
        let rest = self.rest.trim_start();
        let sign = rest.chars().next().filter(|&it| signs.contains(it))?;
        self.rest = &rest[sign.len_utf8()..];
        Some(sign)
    }

    /// Operands that are joined by the operators of this level.
    fn terms(&mut self, level: usize, depth: usize) -> Option<f64> {
        const LEVELS: [&str; 3] = ["+-−–", "*×·/÷", "^"];
        let Some(signs) = LEVELS.get(level) else { return self.operand(depth) };
        let mut value = self.terms(level + 1, depth)?;
        while let Some(sign) = self.take(signs) {
            let mut other = self.terms(level + 1, depth)?;
            self.has_operator = true;
            // `3/4` is one number in `6 ÷ 3/4`.
            if sign == '÷' && self.rest.starts_with('/') {
                self.take("/");
                other /= self.terms(level + 1, depth)?;
            }
            value = match sign {
                '+' => value + other,
                '*' | '×' | '·' => value * other,
                '/' | '÷' => value / other,
                // Powers group to the right.
                '^' => Some(value.powf(other))
                    .filter(|_| value >= 0.0 && !self.rest.trim_start().starts_with('^'))?,
                _ => value - other,
            };
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<f64> {
        (depth < DEEPEST).then_some(())?;
        let value = match self.take("(+-−–$€£") {
            Some('(') => self.terms(0, depth + 1).filter(|_| self.take(")").is_some())?,
            Some('-' | '−' | '–') => return Some(-self.operand(depth + 1)?),
            Some(_) => return self.operand(depth + 1),
            None => self.number()?,
        };
        Some(if self.take("%$€£") == Some('%') { value / 100.0 } else { value })
    }

    fn number(&mut self) -> Option<f64> {
        let rest = self.rest.trim_start();
        let written = &rest
            [..rest.find(|c: char| !c.is_ascii_digit() && !".,".contains(c)).unwrap_or(rest.len())];
        let (whole, fraction) = written.split_once(self.point).unwrap_or((written, ""));
        whole.split(['.', ',']).skip(1).all(|group| group.len() == 3).then_some(())?;
        self.decimals = self.decimals.max(fraction.trim_end_matches('0').len().min(15) as i32);
        self.rest = &rest[written.len()..];
        format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn a_sum_is_read_with_its_units_and_separators() {
        let value = |text, point| evaluate(text, point).map(|it| it.value);
        assert_eq!(value("$1,200 × (3 + 4) ÷ 2 - -2^2", '.'), None);
        assert_eq!(value("$1,200 × (3 + 4) ÷ 2 - 2^2", '.'), Some(4196.0));
        assert_eq!([value("1.000,5 * 50%", ','), value("6 ÷ 3/4", '.')], [Some(500.25), Some(8.0)]);
        assert_eq!(["3 1/2", "1,5", "2 +", "1/0", "."].map(|it| value(it, '.')), [None; 5]);
    }
}

//! How a value is written where it stands in a tree.

use std::borrow::Cow;

/// What a place asks of the text that is put there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Quoting {
    /// It is written as it is.
    Plain,
    /// It has no quotes, so it must be a number or a truth value.
    Scalar,
    /// It stands between brackets, and there is no way to escape one.
    Bracketed,
    /// Between these quotes, which it doubles, as in SQL.
    Doubled(char),
    /// The same under `LIKE`, where `%` and `_` would stand for other letters.
    Pattern(char),
    /// Between these quotes, with backslashes, as in JSON and Python.
    Escaped(char),
    /// In a string of JSON that is itself in one.
    EscapedTwice,
}

impl Quoting {
    /// The value as it is written here, unless it cannot be.
    pub(crate) fn write(self, value: Cow<'_, str>) -> Option<Cow<'_, str>> {
        match self {
            Self::Plain => Some(value),
            Self::Scalar => is_scalar(&value).then_some(value),
            Self::Bracketed => (!value.contains(['[', ']'])).then_some(value),
            Self::Pattern(_) if value.contains(['%', '_']) => None,
            Self::Pattern(quote) => Self::Doubled(quote).write(value),
            Self::Doubled(quote) if value.contains(quote) => {
                Some(value.replace(quote, &String::from_iter([quote; 2])).into())
            }
            Self::Escaped(quote)
                if value.contains(|c: char| c == quote || c == '\\' || c < ' ') =>
            {
                let json = serde_json::to_string(&value).ok()?;
                let inside = &json[1..json.len() - 1];
                Some(
                    if quote == '"' { inside.to_owned() } else { inside.replace('\'', "\\'") }
                        .into(),
                )
            }
            Self::Doubled(_) | Self::Escaped(_) => Some(value),
            Self::EscapedTwice => Self::Escaped('"').write(Self::Escaped('"').write(value)?),
        }
    }

    /// The value that `written` stands for.
    pub(crate) fn read(self, written: &str) -> Cow<'_, str> {
        match self {
            Self::Doubled(quote) | Self::Pattern(quote) if written.contains(quote) => {
                self.letters(written).map(|it| it.0).collect()
            }
            Self::Escaped(_) if written.contains('\\') => {
                self.letters(written).map(|it| it.0).collect()
            }
            Self::EscapedTwice => {
                Self::Escaped('"').read(&Self::Escaped('"').read(written)).into_owned().into()
            }
            _ => written.into(),
        }
    }

    /// Where byte `offset` of the value is in `written`.
    pub(crate) fn locate(self, written: &str, offset: usize) -> usize {
        if self == Self::EscapedTwice {
            let once = Self::Escaped('"');
            return once.locate(written, once.locate(&once.read(written), offset));
        }
        let mut read = 0;
        let before = self.letters(written).take_while(|(letter, _)| {
            read += letter.len_utf8();
            read <= offset
        });
        before.map(|(_, bytes)| bytes).sum()
    }

    /// Each letter of the value, and the bytes that stand for it.
    fn letters(self, mut rest: &str) -> impl Iterator<Item = (char, usize)> {
        std::iter::from_fn(move || {
            let first = rest.chars().next()?;
            let (letter, bytes) = match self {
                Self::Doubled(quote) | Self::Pattern(quote)
                    if first == quote && rest[1..].starts_with(quote) =>
                {
                    (first, 2)
                }
                Self::Escaped(_) if first == '\\' => escape(rest).unwrap_or((first, 1)),
                _ => (first, first.len_utf8()),
            };
            rest = &rest[bytes..];
            Some((letter, bytes))
        })
    }
}

/// The letter that the escape at the start of `text` stands for, and its length.
fn escape(text: &str) -> Option<(char, usize)> {
    if text.starts_with("\\'") {
        return Some(('\'', 2));
    }
    // A fast path for `\u00e9`, of which files in other scripts are full.
    let hex = text.strip_prefix("\\u").and_then(|it| it.get(..4)).filter(|it| !it.starts_with('+'));
    if let Some(letter) = hex.and_then(|it| char::from_u32(u32::from_str_radix(it, 16).ok()?)) {
        return Some((letter, 6));
    }
    // `\n`, or a surrogate pair.
    [2, 12].into_iter().find_map(|length| {
        Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
    })
}

/// Whether the text is a number or a truth value, as JSON spells them.
pub(crate) fn is_scalar(text: &str) -> bool {
    matches!(text, "true" | "false")
        || (text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back_and_located() {
        let value = "O'Neil \"é\" \\ \n end";
        let escaped = ['"', '\'']
            .into_iter()
            .flat_map(|it| [Quoting::Doubled(it), Quoting::Pattern(it), Quoting::Escaped(it)]);
        for quoting in escaped.chain([Quoting::EscapedTwice]) {
            let written = quoting.write(value.into()).unwrap();
            assert_ne!(written, value);
            assert_eq!(quoting.read(&written), value);
            assert_eq!(&written[quoting.locate(&written, value.len() - 3)..], "end");
        }
        assert_eq!(Quoting::Escaped('"').read(r"\u00e9\ud83d\ude00"), "é😀");
    }

    #[test]
    fn a_place_refuses_what_it_cannot_hold() {
        assert_eq!(Quoting::Scalar.write("007".into()), None);
        assert_eq!(Quoting::Scalar.write("1 OR 1".into()), None);
        assert_eq!(Quoting::Bracketed.write("a ] b".into()), None);
        assert_eq!(Quoting::Pattern('\'').write("100% wool".into()), None);
    }
}

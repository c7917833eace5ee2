//! Telling an opening quote from a closing one, since they are spaced differently.

/// Each straight quote, with what stands for it when it opens and when it closes.
const QUOTES: [(&str, [&str; 2]); 3] = [("'", ["‘", "’"]), ("\"", ["“", "”"]), ("`", ["‹", "›"])];

/// The tokens of one text, with curled quotes for the straight ones that pair up.
pub(crate) fn with_curled_quotes<'a>(tokens: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut tokens: Vec<&str> = tokens.collect();
    for (straight, curled) in QUOTES {
        if tokens.iter().filter(|&&token| token == straight).count() % 2 == 0 {
            let quotes = tokens.iter_mut().filter(|token| **token == straight);
            quotes.zip(curled.into_iter().cycle()).for_each(|(quote, curled)| *quote = curled);
        }
    }
    tokens
}

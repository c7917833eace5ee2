//! Names in a file that are probably one name, typed in two ways.

use unicode_normalization::UnicodeNormalization;

use crate::lexicon::Builder;

/// Notes the first such pair of relations, or else of symbols.
pub(super) fn note(builder: &mut Builder, file: &str) {
    let relations = builder.relations().iter().map(|it| it.name.as_str());
    let pair = look_alike(relations, |name| builder.relation(name).is_some())
        .or_else(|| look_alike(builder.names(), |name| builder.find(name).is_some()));
    builder.notes.extend(
        pair.map(|[odd, plain]| format!("{file}: `{odd}` and `{plain}` are read as two names")),
    );
}

/// A name that would be another one, but for its letters' case or width, or for a full stop.
fn look_alike<'a>(
    mut names: impl Iterator<Item = &'a str>,
    is_name: impl Fn(&str) -> bool,
) -> Option<[String; 2]> {
    names.find_map(|name| {
        let may_differ =
            name.ends_with('.') || name.bytes().any(|it| it.is_ascii_uppercase() || !it.is_ascii());
        let plain = may_differ
            .then(|| name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase())?;
        (plain != name && is_name(&plain)).then(|| [name.to_owned(), plain])
    })
}

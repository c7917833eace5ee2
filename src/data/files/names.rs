//! The names that people usually give to columns, in their [`folded`] spelling.

/// Best first: of `question` and `query`, the question is the source.
pub(super) const SOURCES: &str = "source src sourcetext sourcesentence srctext input inputs \
    inputtext nl naturallanguage question utterance utt sentence text command commands instruction \
    prompt query request";

pub(super) const TARGETS: &str = "target tgt trg targets targettext targetsentence tgttext output \
    outputs outputtext mr meaningrepresentation logicalform lf answer parse semanticparse meaning \
    program sql query action actions translation completion response answers calls toolcalls \
    call toolcall functioncall label";

pub(super) const TOKENS: &str =
    "tokens token words word toks sentencetokens texttokens tokenizedtext chars";

const IMAGES: &str = "image img picture photo imagepath imgpath imagefile imgfile imagefilename \
    imagename";

const IDS: &str = "id idx index no nr row uid uuid guid key qid unnamed0";

/// Names that show a row to be a header, but do not say which column is which.
const OTHERS: &str = "alignment alignments links split category type class note notes comment \
    premise hypothesis sentence1 sentence2 context intent en de fr es it pt nl ru zh ja ko ar \
    english german french spanish italian portuguese dutch russian chinese japanese korean arabic";

/// `Logical Form` and `logical_form` are one name.
pub(crate) fn folded(name: &str) -> String {
    let name = crate::data::composed(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_usual(name: &str) -> bool {
    // `Answer!` is a sentence, and `text ( )` a meaning.
    let bare = name.trim_start_matches('#').trim_matches('"');
    is_name_like(bare.trim())
        && (is_id(name) || [SOURCES, TARGETS, OTHERS].iter().any(|list| is_among(list, name)))
}

/// Whether a column of this name numbers the rows. Tables saved with their index leave it unnamed.
pub(in crate::data) fn is_id(name: &str) -> bool {
    let lower = name.to_lowercase();
    let folded = folded(name);
    folded.is_empty()
        || is_among(IDS, name)
        || ["_id", " id", ".id", "-id"].iter().any(|ending| lower.ends_with(ending))
        || name.strip_suffix("Id").or(name.strip_suffix("ID")).is_some_and(ends_in_lower_case)
}

pub(super) fn is_image(name: &str) -> bool {
    is_among(IMAGES, name)
}

pub(in crate::data) fn is_alignment(name: &str) -> bool {
    let folded = folded(name);
    folded.contains("align") || is_among("link links wordlinks pharaoh", name)
}

/// Whether the text could be a column's name: a few words, with no punctuation.
pub(super) fn is_name_like(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '))
        && text.split_whitespace().count() <= 3
}

fn ends_in_lower_case(text: &str) -> bool {
    text.ends_with(char::is_lowercase)
}

/// Whether the list has this name, in any spelling.
pub(super) fn is_among(list: &str, name: &str) -> bool {
    let folded = folded(name);
    list.split(' ').any(|name| name == folded)
}

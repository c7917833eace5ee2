//! Random grammars, each with a lexicon that is its spec's own or a near miss. No text is in doubt
//! in them, so that the condition alone decides.

use std::collections::BTreeSet;

use lexsym::{Lexicon, Procedure};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::overlay::{Listing, overlay};

/// The two kinds of phrase, and then the types. The last two have features.
pub(super) const CATEGORIES: [&str; 6] = ["s", "p", "noun", "verb", "article", "animal"];
pub(super) const PARTS: [&str; 3] = ["target", "head", "facts"];
/// The part that is gathered.
pub(super) const FACTS: usize = 2;
pub(super) const JOINER: &str = "AND";

const WORDS: [&str; 6] = ["cat", "dog", "hen", "run", "sit", "fly"];
const MEANINGS: [&str; 5] = ["FELIS", "CANIS", "AVIS", "MOVE", "REST"];
const LITERALS: [&str; 4] = ["the", "now", "NOT", "YES"];
const PARADIGMS: &str = r#"features = { gender = ["m", "f"], number = ["sg", "pl"] }
types.article.forms = "m.sg f.sg m.pl f.pl\n el la los el"
types.animal.forms = "gender sg pl means\n m gato gatos TOM\n f vaca - COW"
"#;

type Text = &'static str;

#[derive(Clone, Copy)]
pub(super) enum Element {
    Token(Text),
    Hole(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Text(Text),
    Part(usize, usize),
    Position(usize),
    Solved(usize),
}

pub(super) struct Rule {
    pub(super) category: usize,
    pub(super) pattern: Vec<Element>,
    /// Those that the rule states.
    pub(super) parts: [Option<Vec<Vec<Piece>>>; 3],
    pub(super) conditions: Vec<(String, Vec<usize>)>,
    /// Whether its first two holes agree.
    pub(super) agrees: bool,
}

pub(super) struct Case {
    pub(super) spec: String,
    pub(super) lexicon: String,
    pub(super) is_whole: bool,
    pub(super) rules: Vec<Rule>,
    pub(super) overlay: Value,
}

impl Case {
    /// `None` if the spec's reader finds a mistake.
    pub(super) fn generate(seed: u64) -> Option<Self> {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut entries = Entries::generate(random);
        let mut spec = entries.to_toml();
        let own = Listing::of(&Lexicon::parse(&spec, "g.toml").ok()?);
        let has_parts = random.random_bool(0.4);
        let categories = [0, 0, 1].into_iter().skip(random.random_range(0..2));
        let rules =
            Vec::from_iter(categories.map(|it| Rule::generate(it, has_parts, &own, random)));
        // With a stated start, the reader keeps the rules that it does not lead to.
        spec += "grammar.start = 's'\n";
        spec += &format!("grammar.gather.facts = '{JOINER}'\n").repeat(usize::from(has_parts));
        spec.extend(rules.iter().map(Rule::to_toml));
        Procedure::parse(&spec, "g.toml").ok()?;

        (0..*[0, 1, 1, 2].choose(random).unwrap()).for_each(|_| entries.change(random));
        let lexicon = entries.to_toml();
        let other = Listing::of(&Lexicon::parse(&lexicon, "l.toml").ok()?);
        let is_whole = random.random_bool(0.6);
        let mut overlay = overlay(&rules, has_parts, &own, &other);
        overlay["whole"] = json!(is_whole);
        Some(Self { spec, lexicon, is_whole, rules, overlay })
    }
}

fn pick(texts: &[Text], random: &mut Pcg64) -> Text {
    texts.choose(random).unwrap()
}

/// What a lexicon's file states.
struct Entries {
    has_features: bool,
    has_spelling: bool,
    types: Vec<(Text, Vec<Text>)>,
    meanings: Vec<[Text; 2]>,
    relations: Vec<(Text, Vec<Vec<Text>>)>,
}

impl Entries {
    fn generate(random: &mut Pcg64) -> Self {
        let (nouns, verbs) =
            (&WORDS[..random.random_range(2..=3)], &WORDS[3..random.random_range(4..=6)]);
        let mut meanings = Vec::new();
        for words in [nouns, verbs] {
            let count = *[0, 0, 1, 1, 2].choose(random).unwrap();
            for &word in words.iter().flat_map(|it| std::iter::repeat_n(it, count)) {
                meanings.push([word, pick(&MEANINGS, random)]);
            }
        }
        let has_features = random.random_bool(0.35);
        let mut relations = Vec::new();
        for name in ["likes", "near"] {
            let columns: Vec<&[Text]> = match random.random_range(0..10) {
                0..4 if has_features => vec![&["el", "gato"], &["m", "m", "f"], &["sg"]],
                0..2 => vec![nouns, verbs, nouns],
                _ => (0..2).map(|_| *[nouns, verbs].choose(random).unwrap()).collect(),
            };
            let count = random.random_range(1..=3);
            let tuple = |_| columns.iter().map(|it| pick(it, random)).collect();
            relations.push((name, (0..count).map(tuple).collect()));
        }
        let types = vec![("noun", nouns.to_vec()), ("verb", verbs.to_vec())];
        Self { has_features, has_spelling: random.random_bool(0.2), types, meanings, relations }
    }

    fn change(&mut self, random: &mut Pcg64) {
        let (nth, word) = (random.random_range(0..2), pick(&WORDS[..4], random));
        match random.random_range(0..19) {
            0 | 14 => self.types[nth].1.retain(|it| *it != word),
            1 | 15..17 => self.types[nth].1.push(pick(&["newt", "cat", "run"], random)),
            2 => self.types.push(("few", vec![word, pick(&WORDS[..4], random)])),
            3..6 => {
                let texts = [&LITERALS[..], &[JOINER, "newt"]].concat();
                self.types.push(("marks", vec![pick(&texts, random), pick(&texts, random)]));
            }
            6 => self.types.push(("digit", ["0", "1"][..random.random_range(1..=2)].to_vec())),
            7 => self.meanings.retain(|it| it[0] != word),
            8 => self.meanings.push([word, pick(&MEANINGS, random)]),
            9 => self.meanings.clear(),
            10 => self.relations[nth].0 = ["loves", "beside"][nth],
            11 | 17 => _ = self.relations[nth].1.pop(),
            12 => self.relations[nth].1.iter_mut().for_each(|tuple| tuple.reverse()),
            _ => self.has_features &= nth == 0,
        }
    }

    fn to_toml(&self) -> String {
        let mut text = PARADIGMS.repeat(usize::from(self.has_features));
        text += &"spellings.cat = ['puss']\n".repeat(usize::from(self.has_spelling));
        for (name, words) in &self.types {
            text += &format!("types.{name} = {:?}\n", distinct(words));
        }
        for word in WORDS {
            let own =
                Vec::from_iter(self.meanings.iter().filter(|it| it[0] == word).map(|it| it[1]));
            text.extend(
                (!own.is_empty()).then(|| format!("meanings.{word} = {:?}\n", distinct(&own))),
            );
        }
        for (name, tuples) in self.relations.iter().filter(|it| !it.1.is_empty()) {
            text += &format!("relations.{name} = {tuples:?}\n");
        }
        text
    }
}

fn distinct(texts: &[Text]) -> Vec<Text> {
    BTreeSet::from_iter(texts.iter().copied()).into_iter().collect()
}

impl Rule {
    fn generate(category: usize, has_parts: bool, own: &Listing, random: &mut Pcg64) -> Self {
        let has_features = own.relation("gender").is_some();
        let agrees = has_features && random.random_bool(0.3);
        let mut holes = if agrees { vec![4, 5] } else { Vec::new() };
        let types = 2..if has_features { 6 } else { 4 };
        holes.extend((0..random.random_range(1..=2)).map(|_| random.random_range(types.clone())));
        if category == 0 && (has_parts || random.random_bool(0.3)) {
            holes.push(usize::from(random.random_bool(0.85)));
        }
        let mut pattern = Vec::from_iter(holes.iter().map(|&it| Element::Hole(it)));
        if random.random_bool(0.5) {
            let token = Element::Token(pick(&LITERALS[..2], random));
            pattern.insert(random.random_range(0..=holes.len()), token);
        }
        let mut rule =
            Self { category, pattern, parts: Default::default(), conditions: Vec::new(), agrees };
        for _ in 0..*[0, 0, 0, 0, 1, 1, 1, 2].choose(random).unwrap() {
            rule.conditions.push(condition(&holes, own, random));
        }

        let mut pieces = vec![Piece::Text(pick(&LITERALS[2..], random))];
        pieces.extend((0..holes.len()).map(|hole| Piece::Part(hole, 0)));
        pieces.extend(random.random_bool(0.4).then_some(Piece::Position(0)));
        let variables = rule.conditions.iter().flat_map(|it| &it.1);
        let rate = if category == 0 { 0.4 } else { 0.05 };
        let solved = variables.filter(|&&it| it >= holes.len() && random.random_bool(rate));
        pieces.extend(solved.flat_map(|&it| [Piece::Solved(it); 2]));
        let (is_stated, count) = (random.random_bool(0.9), random.random_range(1..=2));
        let mut template = || Vec::from_iter((0..2).map(|_| *pieces.choose(random).unwrap()));
        rule.parts[0] = (category == 1 || is_stated).then(|| vec![template()]);
        if has_parts && category == 1 {
            rule.parts[1] = Some(vec![template()]);
            rule.parts[FACTS] = Some((0..count).map(|_| template()).collect());
        } else if has_parts && holes.last() == Some(&1) {
            let taken = [1, FACTS].map(|part| Piece::Part(holes.len() - 1, part));
            rule.parts[0].get_or_insert_default().push(taken.to_vec());
        }
        rule
    }

    pub(super) fn holes(&self) -> Vec<usize> {
        let hole = |it: &Element| if let Element::Hole(it) = *it { Some(it) } else { None };
        self.pattern.iter().filter_map(hole).collect()
    }

    pub(super) fn writes(&self, variable: usize) -> bool {
        self.parts.iter().flatten().flatten().flatten().any(|it| *it == Piece::Solved(variable))
    }

    fn to_toml(&self) -> String {
        let mut numbers = 0..;
        let source = Vec::from_iter(self.pattern.iter().map(|element| match *element {
            Element::Token(text) => text.to_owned(),
            Element::Hole(it) => format!("{{v{}:{}}}", numbers.next().unwrap(), CATEGORIES[it]),
        }));
        let name = |&variable: &usize| {
            let uses = self.conditions.iter().flat_map(|it| &it.1).filter(|&&it| it == variable);
            let is_lone = variable >= numbers.start && uses.count() == 1 && !self.writes(variable);
            if is_lone { "_".to_owned() } else { format!("v{variable}") }
        };
        let facts = self.conditions.iter().map(|(relation, variables)| {
            format!("{relation}({})", Vec::from_iter(variables.iter().map(name)).join(", "))
        });
        let facts = Vec::from_iter(facts.chain(self.agrees.then(|| "agree(v0, v1)".to_owned())));
        let (category, source) = (CATEGORIES[self.category], source.join(" "));
        let mut text =
            format!("[[grammar.rules.{category}]]\nsource = {source:?}\nwhere = {facts:?}\n");
        let piece = |piece: &Piece| match *piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Part(hole, part) => format!("{{v{hole}.{}}}", PARTS[part]),
            Piece::Position(hole) => format!("{{v{hole}.position}}"),
            Piece::Solved(variable) => format!("{{v{variable}}}"),
        };
        let template = |it: &Vec<Piece>| Vec::from_iter(it.iter().map(piece)).join(" ");
        for (name, part) in PARTS.iter().zip(&self.parts) {
            let templates = part.as_ref().map(|it| Vec::from_iter(it.iter().map(template)));
            text.extend(templates.map(|it| format!("{name} = {it:?}\n")));
        }
        text
    }
}

/// Most members are holes whose words the relation has, and the rest are two variables more.
fn condition(holes: &[usize], own: &Listing, random: &mut Pcg64) -> (String, Vec<usize>) {
    let names = ["likes", "likes", "near", "near", "means", "noun", "gender", "number"];
    let mut names = Vec::from_iter(names.into_iter().filter(|it| own.relation(it).is_some()));
    let is_hole = |word: &usize| holes.iter().any(|&it| own.words(CATEGORIES[it]).contains(word));
    let fitting = names.iter().copied().filter(|name| is_hole(&own.tuples(name)[0][0]));
    names.extend(Vec::from_iter(fitting).repeat(5));
    let name = pick(&names, random);
    let variable = |member: &usize| {
        let has = |hole: &usize| own.words(CATEGORIES[holes[*hole]]).contains(member);
        let fitting = Vec::from_iter((0..holes.len()).filter(has));
        let hole = fitting.choose(random).copied().filter(|_| random.random_bool(0.85));
        hole.unwrap_or_else(|| holes.len() + random.random_range(0..2))
    };
    (name.to_owned(), own.tuples(name)[0].iter().map(variable).collect())
}

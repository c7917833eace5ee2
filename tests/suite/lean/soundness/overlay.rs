//! A case as the Lean model's `Overlay`. It is made from the generator's rules and the lexicons' JSON,
//! with none of the code that is tested.

use std::cell::RefCell;

use lexsym::Lexicon;
use serde_json::{Value, json};

use super::cases::{CATEGORIES, Element, FACTS, JOINER, Piece, Rule};

/// A lexicon, with its symbols by number.
pub(super) struct Listing {
    names: Vec<String>,
    /// The texts of each symbol. An attribute has none.
    texts: Vec<Vec<String>>,
    relations: Vec<(String, Vec<Vec<usize>>)>,
}

impl Listing {
    pub(super) fn of(lexicon: &Lexicon) -> Self {
        let json: Value = serde_json::from_str(&lexicon.to_json()).unwrap();
        let list = |it: &'_ Value| it.as_array().cloned().unwrap_or_default();
        let text = |it: &Value| it.as_str().unwrap().to_owned();
        let (mut names, mut texts) = (Vec::new(), Vec::new());
        for symbol in list(&json["symbols"]) {
            let name = text(symbol.get("name").unwrap_or(&symbol));
            let all =
                list(&symbol["spellings"]).into_iter().map(|it| text(&it)).chain([name.clone()]);
            texts.push(all.filter(|_| symbol["field"] != "features").collect());
            names.push(name);
        }
        let number = |it: &Value| names.iter().position(|name| it == name).unwrap();
        let tuple = |it: &Value| list(it).iter().map(number).collect();
        let relations = (json["relations"].as_object().unwrap().iter())
            .map(|(name, it)| (name.clone(), list(&it["tuples"]).iter().map(tuple).collect()))
            .collect();
        Self { names, texts, relations }
    }

    pub(super) fn relation(&self, name: &str) -> Option<usize> {
        self.relations.iter().position(|it| it.0 == name)
    }

    pub(super) fn tuples(&self, name: &str) -> &[Vec<usize>] {
        self.relation(name).map_or(&[], |it| &self.relations[it].1)
    }

    pub(super) fn words(&self, name: &str) -> Vec<usize> {
        self.tuples(name).concat()
    }

    fn read(&self, text: &str) -> Option<usize> {
        self.texts.iter().position(|texts| texts.iter().any(|it| it == text))
    }

    /// A word with no meanings stands for itself.
    fn meanings(&self, word: usize) -> Vec<&str> {
        let own = self.tuples("means").iter().filter(|it| it[0] == word);
        let meanings = Vec::from_iter(own.map(|it| self.names[it[1]].as_str()));
        if meanings.is_empty() { vec![&self.names[word]] } else { meanings }
    }
}

pub(super) fn overlay(rules: &[Rule], gathers: bool, own: &Listing, lexicon: &Listing) -> Value {
    let unlisted = RefCell::new(indexmap::IndexSet::new());
    let atom = |text: &str| match lexicon.read(text) {
        Some(symbol) => json!(symbol),
        None => json!([unlisted.borrow_mut().insert_full(text.to_owned()).0]),
    };
    let mut words = Vec::new();
    for category in (2..6).filter(|it| rules.iter().any(|rule| rule.holes().contains(it))) {
        for word in own.words(CATEGORIES[category]) {
            for text in &own.texts[word] {
                words.extend(own.meanings(word).into_iter().map(|meaning| {
                    json!({"category": category, "tokens": [atom(text)], "meaning": [atom(meaning)], "symbol": word})
                }));
            }
        }
    }
    let meanings = |word| Vec::from_iter(own.meanings(word).into_iter().map(|it| [atom(it)]));
    let others = lexicon.relations.iter().filter(|it| it.0 != "means");
    let size = lexicon.names.len();
    json!({
        "start": 0,
        "words": words,
        "rules": Value::from_iter(rules.iter().map(|it| rule(it, gathers, own, &atom))),
        "joiners": [[], [], [atom(JOINER)]],
        "relations": Vec::from_iter(own.relations.iter().map(|it| &it.1)),
        "meanings": Vec::from_iter((0..own.names.len()).map(meanings)),
        "numerals": [atom("0"), atom("1")],
        "lexicon": {
            "size": size,
            "means": lexicon.tuples("means"),
            "others": Vec::from_iter(others.map(|it| &it.1)),
            "attributes": Vec::from_iter((0..size).filter(|&it| lexicon.texts[it].is_empty())),
        },
        "spelled": Vec::from_iter(own.names.iter().map(|it| lexicon.read(it))),
        "named": Vec::from_iter(own.names.iter().map(|name| lexicon.names.iter().position(|it| it == name))),
    })
}

fn rule(rule: &Rule, gathers: bool, own: &Listing, atom: &dyn Fn(&str) -> Value) -> Value {
    let holes = rule.holes();
    let element = |element: &Element| match *element {
        Element::Token(text) => json!({"token": atom(text)}),
        Element::Hole(category) => json!({"hole": category}),
    };
    let piece = |piece: &Piece| match *piece {
        Piece::Text(text) => json!({"text": [atom(text)]}),
        Piece::Part(hole, part) => json!({"hole": hole, "part": part}),
        Piece::Position(hole) => json!({"position": hole}),
        Piece::Solved(variable) => json!({"solved": variable}),
    };
    let template = |it: &Vec<Piece>| Value::from_iter(it.iter().map(piece));
    let mut parts = rule.parts.clone();
    if gathers {
        let phrases = (0..holes.len()).filter(|&it| holes[it] < 2);
        parts[FACTS]
            .get_or_insert_with(|| phrases.map(|it| vec![Piece::Part(it, FACTS)]).collect());
    }
    let mut conditions = rule.conditions.clone();
    for hole in (0..2).filter(|_| rule.agrees) {
        conditions.push((CATEGORIES[holes[hole]].to_owned(), vec![hole]));
        conditions.push(("gender".to_owned(), vec![hole, holes.len() + 2]));
        conditions.push(("number".to_owned(), vec![hole, holes.len() + 3]));
        if own.relation("gender.number").is_some() && hole == 0 {
            conditions
                .push(("gender.number".to_owned(), vec![0, holes.len() + 2, holes.len() + 3]));
        }
    }
    let condition = |(name, variables): &(String, _)| json!({"relation": own.relation(name), "variables": variables});
    json!({
        "category": rule.category,
        "pattern": Value::from_iter(rule.pattern.iter().map(element)),
        "parts": parts.map(|part| part.map(|it| Value::from_iter(it.iter().map(template)))),
        "conditions": Value::from_iter(conditions.iter().map(condition)),
    })
}

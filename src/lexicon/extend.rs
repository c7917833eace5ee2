//! More words for the types of a lexicon that is compiled already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Builder, Entries, Lexicon, MEANS, Relation, Sign, Stated, Symbol, WordType, Words, name_within,
};

impl Lexicon {
    /// Its types and meanings. Beside them are the full names of the closed types: those whose words
    /// have features, relations or further types, which a new word would lack.
    pub(crate) fn to_entries(&self) -> (Entries, FxHashSet<String>) {
        let (words, mut whole, mut closed) =
            (Words::of(self), Entries::default(), FxHashSet::default());
        let text = |&symbol: &Symbol| self.text(symbol).to_owned();
        for relation in self.structure.types() {
            let Some(&first) = relation.members.first() else { continue };
            let (domain, name) = self.domain_and_name(relation);
            let entries = match domain {
                Some(domain) => whole.within.entry(domain.to_owned()).or_default(),
                None => &mut whole,
            };
            for word in relation.members.iter().filter(|&&it| !words.meanings(it).is_empty()) {
                entries
                    .meanings
                    .insert(text(word), words.meanings(*word).iter().map(text).collect());
            }
            if name.strip_prefix("fixed ") == Some(self.text(first)) {
                entries.fixed.push(text(&first));
                continue;
            }
            let types = self.types_of(first);
            let is_plain = |&word: &Symbol| {
                let is_related =
                    words.meanings(word).iter().chain([&word]).any(|&it| words.is_related(it));
                !is_related
                    && self.features_of(word).is_empty()
                    && words.meant_by(word).is_empty()
                    && self.types_of(word) == types
            };
            closed.extend((!relation.members.iter().all(is_plain)).then(|| relation.name.clone()));
            let placed = words.meanings(first).first().unwrap_or(&first);
            entries.types.push(WordType {
                name: name.to_owned(),
                words: relation.members.iter().map(text).collect(),
                after: self.sign(*placed).after.to_vec(),
            });
        }
        (whole, closed)
    }

    /// The lexicon with the words that were appended to the types of its [`Self::to_entries`]. Each is
    /// like the first word of its type.
    pub(crate) fn extended(&self, whole: &Entries) -> Self {
        let (words, mut builder) = (Words::of(self), Builder::default());
        builder.settings = self.settings.clone();
        self.symbols().for_each(|it| _ = builder.declare(self.name(it), self.sign(it).clone()));
        let relations = self.structure.relations();
        for Relation { name, arity, members } in relations {
            builder.add_relation(name, *arity, members.clone(), Stated::Apart(Vec::new()));
        }
        let by_name = FxHashMap::from_iter(self.structure.types().map(|it| (it.name.as_str(), it)));
        for (domain, entries) in whole.domains() {
            for word_type in &entries.types {
                let relation = by_name.get(&*name_within(domain, &word_type.name));
                let Some(old @ [first, ..]) = relation.map(|it| &it.members[..]) else { continue };
                let types = self.types_of(*first);
                for text in word_type.words.iter().skip(old.len()) {
                    let mut declare = |text: &str, like: Symbol| {
                        let sense = word_type
                            .after
                            .first()
                            .map_or(text.to_owned(), |it| format!("{text}#{it}"));
                        let sign = Sign { spellings: Box::default(), ..self.sign(like).clone() };
                        builder.declare_unique(name_within(domain, &sense), text, &sign)
                    };
                    let word = declare(text, *first);
                    let meaning = entries.meanings.get(text).and_then(|it| it.first());
                    if let Some((meaning, &like)) = meaning.zip(words.meanings(*first).first()) {
                        let meaning = declare(meaning, like);
                        builder.relate(MEANS, 2, &[word, meaning], &[]);
                    }
                    types
                        .iter()
                        .for_each(|&at| builder.relate(&relations[at].name, 1, &[word], &[]));
                }
            }
        }
        builder.finish()
    }

    fn domain_and_name<'a>(&'a self, relation: &'a Relation) -> (Option<&'a str>, &'a str) {
        let domain = relation.members.first().and_then(|&it| self.sign(it).within.as_deref());
        let name = domain.and_then(|domain| relation.name.strip_prefix(domain)?.strip_prefix('/'));
        name.map_or((None, &relation.name), |name| (domain, name))
    }

    /// The positions of the symbol's relations of arity 1.
    fn types_of(&self, symbol: Symbol) -> Vec<usize> {
        let facts = self.structure.facts_of(symbol).iter();
        facts
            .filter(|&&it| self.structure.relation(it).arity == 1)
            .map(|it| it.relation as usize)
            .collect()
    }
}

//! Adding another lexicon to one that is being put together.

use super::{Builder, Sign};
use crate::data::composed;
use crate::lexicon::{Relation, Stated, Symbol};

impl Builder {
    /// As [`Self::add_relation`], but a relation of that name gets these tuples too.
    pub(in crate::lexicon) fn unite(
        &mut self,
        name: &str,
        arity: usize,
        members: Vec<Symbol>,
        stated: Stated,
    ) -> Result<(), String> {
        let Some(index) = self.relation_names.find(&composed(name)) else {
            self.add_relation(name, arity, members, stated);
            return Ok(());
        };
        let (old, old_stated) =
            (&mut self.relations[index as usize], &mut self.locations.stated[index as usize]);
        if old.arity != arity {
            return Err(format!("`{name}` has arity {arity} here, and {} already", old.arity));
        }
        let mut offsets =
            std::mem::replace(old_stated, Stated::Together(0)).into_offsets(old.tuples().len());
        offsets.extend(stated.into_offsets(members.len() / arity));
        *old_stated = Stated::Apart(offsets);
        old.members.extend(members);
        Ok(())
    }

    /// Adds all of another lexicon. Symbols of one name become one, and so do relations.
    pub(in crate::lexicon) fn include(&mut self, other: &Self) -> Result<(), String> {
        let symbols = (0..other.signs.len() as u32).map(|it| self.import(other, Symbol(it)));
        let symbols: Vec<Symbol> = symbols.collect::<Result<_, _>>()?;
        let shift = self.locations.append_files(&other.locations);
        for (relation, stated) in other.relations.iter().zip(&other.locations.stated) {
            let members = relation.members.iter().map(|member| symbols[member.index()]).collect();
            self.unite(&relation.name, relation.arity, members, stated.shifted(shift))?;
        }
        self.notes.extend_from_slice(&other.notes);
        self.settings.include(&other.settings)
    }

    /// Adds the `nth` relation of another lexicon under this name, with the symbols that it holds.
    pub(in crate::lexicon) fn include_relation(
        &mut self,
        name: &str,
        other: &Self,
        nth: usize,
    ) -> Result<(), String> {
        let Relation { arity, members, .. } = &other.relations[nth];
        let members = members.iter().map(|&member| self.import(other, member));
        let members = members.collect::<Result<_, _>>()?;
        let shift = self.locations.append_files(&other.locations);
        self.notes.extend_from_slice(&other.notes);
        self.unite(name, *arity, members, other.locations.stated[nth].shifted(shift))
    }

    /// Our symbol for one of theirs. It gets whatever only they say about its sign.
    fn import(&mut self, other: &Self, symbol: Symbol) -> Result<Symbol, String> {
        let (name, theirs) = (other.name(symbol), &other.signs[symbol.index()]);
        let imported = self.intern(name);
        let ours = self.sign_mut(imported);
        if let (Some(here), Some(there)) = (&ours.field, &theirs.field)
            && here != there
        {
            return Err(format!("`{name}` is read in `{there}` here, and in `{here}` already"));
        }
        if *theirs != Sign::default() {
            let Sign { text, field, after, within, spellings } = std::mem::take(ours);
            *ours = Sign {
                text: text.or_else(|| theirs.text.clone()),
                field: field.or_else(|| theirs.field.clone()),
                after: if after.is_empty() { theirs.after.clone() } else { after },
                within: within.or_else(|| theirs.within.clone()),
                spellings: if spellings.is_empty() { theirs.spellings.clone() } else { spellings },
            };
        }
        Ok(imported)
    }
}

//! No false verdict on a lexicon that a person wrote.

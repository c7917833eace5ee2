//! Lexicons from triples, tables of features, UniMorph and DIMACS, and specs that draw on other files.

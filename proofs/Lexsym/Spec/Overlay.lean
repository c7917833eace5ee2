import Lexsym.Spec.Grammar

/-!
A grammar as a lexicon reads it, and the maps that `lexsym soundness` asks about. The lexicon need
not be the spec's own, so there are two kinds of number: the lexicon's *symbols*, which are in rows
and which maps move, and the spec's *words*, which conditions speak of.
-/

namespace Lexsym.Soundness

/-- A stretch of text that the lexicon reads as a symbol, or one that no map changes. -/
inductive Atom
  | symbol (symbol : Nat)
  | text (text : Nat)
  deriving DecidableEq

def Atom.map (f : Nat → Nat) : Atom → Atom
  | .symbol s => .symbol (f s)
  | .text t => .text t

/-- A lexicon over the symbols below `size`, with what sets meanings and features apart. -/
structure FeatureLexicon where
  size : Nat
  means : Relation Nat
  /-- All other relations, types and features among them. -/
  others : Lexicon Nat
  /-- The values of features, and the lemmas. -/
  attributes : List Nat

namespace FeatureLexicon

variable (L : FeatureLexicon)

def relations : Lexicon Nat := L.means :: L.others

def HasAttribute (word value : Nat) : Prop :=
  word ∉ L.attributes ∧ value ∈ L.attributes ∧ ∃ r ∈ L.relations, [word, value] ∈ r
  deriving Decidable

/-- Each tuple is a word followed by attributes. -/
def IsFeature (r : Relation Nat) : Prop :=
  r ≠ [] ∧ ∀ t ∈ r, 1 < t.length ∧ t.headD 0 ∉ L.attributes ∧ ∀ a ∈ t.tail, a ∈ L.attributes
  deriving Decidable

/-- A relation besides `means` and the features ties the symbol to others. -/
def IsRelated (a : Nat) : Prop :=
  ∃ r ∈ L.others, ¬ L.IsFeature r ∧ ∃ t ∈ r, 1 < t.length ∧ a ∈ t

/-- The symbols of a row, and the attributes of its words. -/
def Domain (row : Nat → Prop) (a : Nat) : Prop :=
  row a ∨ ∃ word, row word ∧ L.HasAttribute word a

/-- A local map of a row's symbols and their attributes. With `isWhole`, it moves the related symbols
as some homomorphism of the whole lexicon does. It may merge symbols. -/
structure IsRowMap (isWhole : Bool) (row : Nat → Prop) (f : Nat → Nat) : Prop where
  listed : ∀ a, row a → a < L.size ∧ f a < L.size
  hom : IsHomOn L.relations (L.Domain row) f
  whole : isWhole → ∃ g, IsHom L.relations g ∧ ∀ a, row a → L.IsRelated a → f a = g a

end FeatureLexicon

/-- The fields up to `meanings` are those of `Grammar`. -/
structure Overlay where
  start : Nat
  words : List (Word Atom Atom)
  rules : List (Rule Atom Atom)
  joiners : List (List Atom)
  relations : Lexicon Nat
  meanings : List (List (List Atom))
  /-- How the lexicon reads the numbers from 0. The later ones are fixed text. -/
  numerals : List Atom
  lexicon : FeatureLexicon
  /-- For each of the spec's words, the symbol that the lexicon reads its text as. -/
  spelled : List (Option Nat)
  /-- For each of the spec's words, the lexicon's symbol of the same name. -/
  named : List (Option Nat)

def Overlay.grammar (O : Overlay) : Grammar Atom Atom :=
  { O with numeral := fun n => [O.numerals.getD n (.text n)], isSpace := fun _ => false }

/-- The symbols of a row. -/
def InRow (source : List Atom) (target : Option (List Atom)) (a : Nat) : Prop :=
  .symbol a ∈ source ++ target.getD []

end Lexsym.Soundness

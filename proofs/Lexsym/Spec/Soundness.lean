import Lexsym.Spec.Overlay

/-!
The condition under which `lexsym soundness` says "proved": a model of `src/semantics/grammar/proof/`.
Each part is decidable, and `respects` runs them all.
-/

namespace Lexsym.Soundness

/-! ## What a map may make of an atom -/

/-- For each symbol, those that it may become. -/
abbrev Peers := List (List Nat)

namespace FeatureLexicon

variable (L : FeatureLexicon)

/-- Which relations hold of the symbol alone. -/
def profile (a : Nat) : List Bool :=
  L.relations.map fun r => r.any fun t => t.all (· == a)

def peers : Peers :=
  let profiles := (List.range L.size).map fun a => (a, L.profile a)
  profiles.map fun a => (profiles.filter (·.2 == a.2)).map (·.1)

/-- Whether a map that turns `word` into `image` may turn its `meaning` into that peer. The word's
own symbol follows it, and another keeps its binary relations with it. -/
def mayMean : (word image meaning peer : Atom) → Bool
  | .symbol w, .symbol w', .symbol m, .symbol m' =>
    if w = m then m' = w' else ∀ r ∈ L.relations, [w, m] ∈ r → [w', m'] ∈ r
  | _, _, _, _ => true

end FeatureLexicon

def images (peers : Peers) : Atom → List Atom
  | .symbol s => (peers.getD s []).map .symbol
  | .text t => [.text t]

def IsFixed (peers : Peers) (text : List Atom) : Prop :=
  ∀ atom ∈ text, ∀ image ∈ images peers atom, image = atom
  deriving Decidable

/-! ## The parts of a rule -/

def holes (pattern : List (Element Atom)) : List Nat :=
  pattern.filterMap fun | .hole category => some category | .token _ => none

def literals (pattern : List (Element Atom)) : List Atom :=
  pattern.filterMap fun | .token token => some token | .hole _ => none

def pieces (part : Option (List (List (Piece Atom)))) : List (Piece Atom) :=
  (part.getD []).flatten

/-- The solved variables that a part writes. -/
def written (part : Option (List (List (Piece Atom)))) : List Nat :=
  (pieces part).filterMap fun | .solved v => some v | _ => none

def constrained (rule : Rule Atom Atom) : List Nat :=
  rule.conditions.flatMap (·.variables)

namespace Overlay

variable (O : Overlay) (peers : Peers) (isWhole : Bool) (rule : Rule Atom Atom)

/-! ## No literal can move -/

def literalsOf : Piece Atom → List Atom
  | .text text => text
  | .position _ => O.numerals
  | _ => []

def LiteralsStay : Prop :=
  IsFixed peers (literals rule.pattern) ∧ ∀ part ∈ O.joiners.zip rule.parts,
    (1 < (part.2.getD []).length → IsFixed peers part.1) ∧
    ∀ piece ∈ pieces part.2, IsFixed peers (O.literalsOf piece)
  deriving Decidable

/-! ## Each class has the images of its words, with the images of their meanings -/

def HasImages (word : Word Atom Atom) : Prop :=
  word.tokens.length = 1 ∧ ∀ atom ∈ word.tokens, ∀ image ∈ images peers atom,
    ∃ other ∈ O.words, other.category = word.category ∧ other.tokens = [image]
  deriving Decidable

def HasMeanings (word : Word Atom Atom) : Prop :=
  word.meaning.length = 1 ∧ ∀ atom ∈ word.tokens, ∀ meaning ∈ word.meaning,
    ∀ image ∈ images peers atom, ∀ peer ∈ images peers meaning,
      O.lexicon.mayMean atom image meaning peer →
      ∃ other ∈ O.words, other.category = word.category ∧ other.tokens = [image] ∧ other.meaning = [peer]
  deriving Decidable

/-! ## The parts that a phrase is sure to have

The spec's reader refuses a template that takes any other, so the Rust has no such step. -/

/-- Whether the piece can be written, if each category in `sure` has the part that it is paired with. -/
def canWrite (sure : List (Nat × Nat)) : Piece Atom → Bool
  | .text _ => true
  | .part hole part => ∃ category ∈ (holes rule.pattern)[hole]?, (category, part) ∈ sure
  | .position hole => hole < (holes rule.pattern).length
  | .solved v => (holes rule.pattern).length ≤ v ∧ v ∈ constrained rule

def Writes (sure : List (Nat × Nat)) (part : Nat) : Prop :=
  part < O.joiners.length ∧ (rule.parts.getD part none).isSome ∧
    ∀ piece ∈ pieces (rule.parts.getD part none), canWrite rule sure piece
  deriving Decidable

def HasPart (sure : List (Nat × Nat)) (pair : Nat × Nat) : Prop :=
  (∀ word ∈ O.words, word.category = pair.1 → pair.2 = 0) ∧
    ∀ rule ∈ O.rules, rule.category = pair.1 → O.Writes rule sure pair.2
  deriving Decidable

def prune : Nat → List (Nat × Nat) → List (Nat × Nat)
  | 0, _ => []
  | fuel + 1, sure =>
    if ∀ pair ∈ sure, O.HasPart sure pair then sure else prune fuel (sure.filter (O.HasPart sure ·))

def sureParts : List (Nat × Nat) :=
  let categories := (O.rules.flatMap (holes ·.pattern)).eraseDups
  let all := categories.flatMap fun category => (List.range O.joiners.length).map (category, ·)
  O.prune all.length all

/-! ## Each condition holds of the images -/

def IsOutermost (category : Nat) : Prop :=
  category = O.start ∧ ∀ rule ∈ O.rules, category ∉ holes rule.pattern
  deriving Decidable

/-- The variable's word is in every row that uses the rule. Any other variable is hidden. -/
def IsInRow (v : Nat) : Prop :=
  v < (holes rule.pattern).length ∨ v ∈ written (rule.parts.getD 0 none) ∧ O.IsOutermost rule.category
  deriving Decidable

/-- The lexicon's symbol for one of the spec's words, as the value of a variable. -/
def counterpart (v word : Nat) : Option Nat :=
  (if O.IsInRow rule v then O.spelled else O.named).getD word none

def tuples (condition : Condition) : Relation Nat := O.relations.getD condition.relation []

/-- The condition's relation, in the lexicon's symbols. -/
def facts (condition : Condition) : Relation Nat :=
  (O.tuples condition).map fun t =>
    (condition.variables.zip t).map fun (v, word) => (O.counterpart rule v word).getD 0

/-- The words that the rule's conditions have in the variable's places. -/
def members (v : Nat) : List Nat :=
  rule.conditions.flatMap fun condition => (O.tuples condition).flatMap fun t =>
    ((condition.variables.zip t).filter (·.1 = v)).map (·.2)

/-- The words of the variable's class, if it is a hole. -/
def fillers (v : Nat) : List (Word Atom Atom) :=
  O.words.filter (some ·.category = (holes rule.pattern)[v]?)

/-- The words that a variable can take. -/
def candidates (v : Nat) : List Nat :=
  (O.fillers rule v).filterMap (·.symbol) ++ O.members rule v

/-- No two of these pairs have one symbol for two words. -/
def IsOneToOne (pairs : List (Nat × Option Nat)) : Prop :=
  ∀ a ∈ pairs, ∀ b ∈ pairs, a.2 = b.2 → a.1 = b.1
  deriving Decidable

/-- Each word that the variable can take has a symbol of its own, which a source spells it as. -/
def HasCounterparts (v : Nat) : Prop :=
  (∀ word ∈ O.members rule v, (O.counterpart rule v word).isSome ∧ O.meanings.getD word [] ≠ []) ∧
  (∀ filler ∈ O.fillers rule v, ∃ word ∈ filler.symbol, ∃ s ∈ O.counterpart rule v word,
    filler.tokens = [.symbol s]) ∧
  IsOneToOne ((O.candidates rule v).map fun word => (word, O.counterpart rule v word))
  deriving Decidable

def IsAmong (r : Relation Nat) (relations : Lexicon Nat) : Prop :=
  ∃ other ∈ relations, (∀ t ∈ r, t ∈ other) ∧ ∀ t ∈ other, t ∈ r
  deriving Decidable

/-- Each condition's relation is one of the lexicon's. -/
def RelationsMatch : Prop :=
  (∀ condition ∈ rule.conditions,
    (∀ t ∈ O.tuples condition, t.length = condition.variables.length) ∧
    IsAmong (O.facts rule condition) O.lexicon.relations) ∧
  ∀ v ∈ (constrained rule).eraseDups, O.HasCounterparts rule v
  deriving Decidable

/-- A solved variable that is written is in the row, as the symbol that its conditions speak of. -/
def SolvedShow : Prop :=
  ∀ part ∈ rule.parts, ∀ v ∈ written part,
    (holes rule.pattern).length ≤ v ∧ O.IsInRow rule v ∧ O.Writes rule O.sureParts 0 ∧
    ∀ word ∈ O.members rule v, ∃ s ∈ O.counterpart rule v word, O.meanings.getD word [] = [[.symbol s]]
  deriving Decidable

/-- A hidden variable that a homomorphism of the whole lexicon has to move. -/
def IsCarried (v : Nat) : Prop :=
  ¬ O.IsInRow rule v ∧ ∃ condition ∈ rule.conditions,
    v ∈ condition.variables ∧ ¬ O.lexicon.IsFeature (O.facts rule condition)
  deriving Decidable

/-- The condition's first word is in the row, and the others are attributes of that word. -/
def GivesAttributes (condition : Condition) : Prop :=
  (∀ v ∈ condition.variables.head?, O.IsInRow rule v) ∧
    ∀ t ∈ O.facts rule condition, ∀ a ∈ t.tail, O.lexicon.HasAttribute (t.headD 0) a
  deriving Decidable

/-- The condition's relation makes its words related. -/
def Ties (condition : Condition) : Prop :=
  IsAmong (O.facts rule condition) (O.lexicon.others.filter (¬ O.lexicon.IsFeature ·))
  deriving Decidable

/-- The map reaches all words of each condition. -/
def HiddenMove : Prop :=
  ∀ condition ∈ rule.conditions,
    if ∃ v ∈ condition.variables, O.IsCarried rule v then
      isWhole ∧ O.Ties rule condition ∧
        ∀ v ∈ condition.variables, O.IsInRow rule v ∨ O.IsCarried rule v
    else (∀ v ∈ condition.variables, O.IsInRow rule v) ∨ O.GivesAttributes rule condition
  deriving Decidable

/-! ## The whole condition -/

inductive Obstacle
  | literal | relation | solved | hidden | word | meaning
  deriving DecidableEq

def clears : Obstacle → Bool
  | .literal => ∀ rule ∈ O.rules, O.LiteralsStay peers rule
  | .relation => ∀ rule ∈ O.rules, O.RelationsMatch rule
  | .solved => ∀ rule ∈ O.rules, O.SolvedShow rule
  | .hidden => ∀ rule ∈ O.rules, O.HiddenMove isWhole rule
  | .word => ∀ word ∈ O.words, O.HasImages peers word
  | .meaning => ∀ word ∈ O.words, O.HasMeanings peers word

def obstacles : List Obstacle :=
  let peers := O.lexicon.peers
  [.literal, .relation, .solved, .hidden, .word, .meaning].filter (!O.clears peers isWhole ·)

def respects : Bool := (O.obstacles isWhole).isEmpty

end Overlay

end Lexsym.Soundness

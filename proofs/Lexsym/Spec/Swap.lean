import Lexsym.Spec.Lexicon

/-! The lexicons of LexSym's section 4.2, and the swap of its Theorem 2. -/

namespace Lexsym

/-- Types and meanings. -/
structure Dictionary (α : Type) where
  /-- The members of each type. -/
  types : List (List α)
  /-- Each word, paired with each of its meanings. -/
  means : List (α × α)

namespace Dictionary

variable {α : Type} [DecidableEq α] (d : Dictionary α)

/-- One binary relation for the meanings, and a unary one for each type. -/
def lexicon : Lexicon α :=
  d.means.map (fun p => [p.1, p.2]) :: d.types.map (·.map ([·]))

/-- The paper's `Eᵢ`. -/
def meanings (word : α) : List α :=
  (d.means.filter (·.1 = word)).map (·.2)

/-- `a` and `b` belong to the same types. -/
abbrev SameTypes (a b : α) : Prop :=
  ∀ τ ∈ d.types, a ∈ τ ↔ b ∈ τ

/-- Eq. 3. It leaves open which meaning goes to which, so it describes a set of maps. -/
structure IsSwap (i j : α) (f : α → α) : Prop where
  left : f i = j
  right : f j = i
  leftMeanings : ∀ m ∈ d.meanings i, f m ∈ d.meanings j
  rightMeanings : ∀ m ∈ d.meanings j, f m ∈ d.meanings i
  others : ∀ a, a ≠ i → a ≠ j → a ∉ d.meanings i → a ∉ d.meanings j → f a = a

/-- What Theorem 2 needs of each of its two words. -/
structure Isolated (word : α) : Prop where
  /-- No other word has one of its meanings. -/
  unshared : ∀ p ∈ d.means, p.2 ∈ d.meanings word → p.1 = word
  /-- It is not itself a meaning. -/
  notMeaning : ∀ p ∈ d.means, p.2 ≠ word
  /-- Its meanings are not words with meanings. -/
  meaningsNotWords : ∀ p ∈ d.means, p.1 ∉ d.meanings word

/-- The hypotheses of Theorem 2. Types may overlap, and other words may share meanings. -/
structure Swappable (i j : α) : Prop where
  left : d.Isolated i
  right : d.Isolated j
  wordTypes : d.SameTypes i j
  meaningTypes : ∀ m ∈ d.meanings i, ∀ n ∈ d.meanings j, d.SameTypes m n

/-- The swap that sends each word's nth meaning to the other's nth, and any left over to its
first. -/
def swap (i j a : α) : α :=
  let send (mine theirs : List α) := theirs[mine.idxOf a]?.getD (theirs.headD a)
  if a = i then j
  else if a = j then i
  else if a ∈ d.meanings i then send (d.meanings i) (d.meanings j)
  else if a ∈ d.meanings j then send (d.meanings j) (d.meanings i)
  else a

/-- Assumptions (i) to (iii) of the paper's Appendix A, as written there. -/
abbrev MeetsAppendixA {n : Nat} (d : Dictionary (Fin n)) : Prop :=
  -- (i) Each symbol has exactly one type.
  (∀ a, d.types.countP (a ∈ ·) = 1) ∧
  -- (ii) No two words share a meaning, and no meaning is a word.
  (∀ p ∈ d.means, ∀ q ∈ d.means, (p.2 = q.2 → p.1 = q.1) ∧ p.2 ≠ q.1) ∧
  -- (iii) The meanings of one word have one type.
  ∀ word, ∀ m ∈ d.meanings word, ∀ m' ∈ d.meanings word, d.SameTypes m m'

end Dictionary

end Lexsym

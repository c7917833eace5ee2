import Lexsym.Spec.Lexicon

/-! Tasks, compositionality and symmetry: LexSym's Definitions 1, 3 and 4. -/

namespace Lexsym

variable {α : Type}

/-- The set `X` of well-formed examples. An example is a sequence of symbols. -/
abbrev Task (α : Type) := List α → Prop

/-- All that a composition procedure sees of an example. It holds positions, and no symbol. -/
structure Representation where
  /-- The side of each tensor. -/
  length : Nat
  /-- For each relation, its entry at each tuple of positions. -/
  tensors : List (List Nat → Prop)

/-- The entry of `R(x)` at `(i, …, j)` is `r(xᵢ, …, xⱼ)`. -/
def tensor (r : Relation α) (x : List α) (positions : List Nat) : Prop :=
  (∀ i ∈ positions, i < x.length) ∧ positions.filterMap (x[·]?) ∈ r

/-- Definition 3: the lexical representation `L(x)`. -/
def represent (L : Lexicon α) (x : List α) : Representation :=
  { length := x.length, tensors := L.map (tensor · x) }

/-- Definition 4: some procedure `C` tells from `L(x)` alone whether `x` is well formed. -/
def Compositional (L : Lexicon α) (X : Task α) : Prop :=
  ∃ C : Representation → Prop, ∀ x, X x ↔ C (represent L x)

/-- The same, where `C` also sees which positions hold one symbol, as a rule that copies a word does. -/
def CompositionalWithEquality (L : Lexicon α) (X : Task α) : Prop :=
  ∃ C : Representation → (Nat → Nat → Prop) → Prop,
    ∀ x, X x ↔ C (represent L x) (fun i j => x[i]? = x[j]?)

/-- Eq. 1: `{f(x) : x ∈ X} = X`. -/
def IsSymmetry (X : Task α) (f : α → α) : Prop :=
  ∀ y, (∃ x, X x ∧ x.map f = y) ↔ X y

end Lexsym

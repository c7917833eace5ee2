/-! Lexicons and their maps: LexSym's Definitions 2 and 5. -/

namespace Lexsym

variable {α : Type}

/-- The tuples of which a relation is true. No arity is stored: a map keeps a tuple's length, so
tuples of another length never matter (`isHom_iff_of_arity`). -/
abbrev Relation (α : Type) := List (List α)

/-- A lexical algebra over the symbols `α`. -/
abbrev Lexicon (α : Type) := List (Relation α)

/-- Eq. 2: `f` preserves every relation, both ways. -/
def IsHom (L : Lexicon α) (f : α → α) : Prop :=
  ∀ r ∈ L, ∀ t : List α, t ∈ r ↔ t.map f ∈ r

/-- A local map: Eq. 2 for the tuples over `D`. The images may lie outside `D`. -/
def IsHomOn (L : Lexicon α) (D : α → Prop) (f : α → α) : Prop :=
  ∀ r ∈ L, ∀ t : List α, (∀ a ∈ t, D a) → (t ∈ r ↔ t.map f ∈ r)

/-- A homomorphism that has an inverse. -/
def IsAutomorphism (L : Lexicon α) (f : α → α) : Prop :=
  IsHom L f ∧ ∃ g : α → α, (∀ a, g (f a) = a) ∧ ∀ a, f (g a) = a

/-- No relation tells `a` from `b`, in any position. -/
def Twins (L : Lexicon α) (a b : α) : Prop :=
  ∀ r ∈ L, ∀ before after : List α, before ++ a :: after ∈ r ↔ before ++ b :: after ∈ r

end Lexsym

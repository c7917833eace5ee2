import Lexsym.Spec.Lexicon

/-! Homomorphisms: how the definitions relate, and which symbols can be merged. -/

namespace Lexsym

variable {α : Type} {L : Lexicon α} {D : α → Prop} {f g : α → α}

theorem IsHom.on (h : IsHom L f) (D : α → Prop) : IsHomOn L D f :=
  fun r hr t _ => h r hr t

/-- A local map depends only on its values in the domain. -/
theorem IsHomOn.congr (h : IsHomOn L D f) (agree : ∀ a, D a → f a = g a) : IsHomOn L D g := by
  intro r hr t ht
  rw [h r hr t ht, List.map_congr_left fun a ha => agree a (ht a ha)]

/-- `IsHom` ranges over tuples of all lengths, and Eq. 2 over those of each relation's arity. They
say the same. -/
theorem isHom_iff_of_arity (arity : Relation α → Nat)
    (uniform : ∀ r ∈ L, ∀ t ∈ r, t.length = arity r) :
    IsHom L f ↔ ∀ r ∈ L, ∀ t : List α, t.length = arity r → (t ∈ r ↔ t.map f ∈ r) := by
  refine ⟨fun h r hr t _ => h r hr t, fun h r hr t => ⟨fun ht => ?_, fun ht => ?_⟩⟩
  · exact (h r hr t (uniform r hr t ht)).mp ht
  · exact (h r hr t (by simpa using uniform r hr _ ht)).mpr ht

/-- **A homomorphism merges only twins.** -/
theorem merges_only_twins (h : IsHom L f) {a b : α} (merged : f a = f b) : Twins L a b := by
  intro r hr before after
  rw [h r hr (before ++ a :: after), h r hr (before ++ b :: after)]
  simp [merged]

/-- Conversely, any map that sends each symbol to a twin is a homomorphism. -/
theorem isHom_of_twins (twins : ∀ a, Twins L a (f a)) : IsHom L f := by
  intro r hr t
  suffices ∀ before, before ++ t ∈ r ↔ before ++ t.map f ∈ r from this []
  induction t with
  | nil => simp
  | cons a rest ih =>
    intro before
    rw [twins a r hr]
    simpa using ih (before ++ [f a])

end Lexsym

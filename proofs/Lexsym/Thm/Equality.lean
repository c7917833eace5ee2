import Lexsym.Thm.Symmetry

/-! Tasks that see whether two positions hold one symbol: why they need their own Theorem 1. -/

namespace Lexsym

/-- One type, with the words `cat` and `dog`. -/
def twoWords : Lexicon (Fin 2) := [[[0], [1]]]

/-- A word, and the same word as its target. -/
def Copies : Task (Fin 2) := fun x => ∃ a, x = [a, a]

private theorem isHom_twoWords (f : Fin 2 → Fin 2) : IsHom twoWords f := by
  intro r hr t
  obtain rfl : r = [[0], [1]] := by simpa [twoWords] using hr
  match t with
  | [a] => simp; omega
  | [] | _ :: _ :: _ => simp

/-- Compositionality with equality asks less of a task. -/
theorem Compositional.withEquality {α : Type} {L : Lexicon α} {X : Task α} (h : Compositional L X) :
    CompositionalWithEquality L X :=
  have ⟨C, hC⟩ := h
  ⟨fun R _ => C R, hC⟩

/-- **Theorem 1 does not apply to copying**: `cat cat` and `cat dog` have one representation. -/
theorem copying_is_not_compositional : ¬ Compositional twoWords Copies := fun h =>
  have : Copies [0, 1] :=
    (local_maps_suffice (f := fun _ => 0) h ((isHom_twoWords _).on _)).mp ⟨0, rfl⟩
  absurd this (by unfold Copies; decide)

/-- **Theorem 1 with equality does.** -/
theorem copying_is_compositional_with_equality : CompositionalWithEquality twoWords Copies := by
  refine ⟨fun R same => R.length = 2 ∧ same 1 0, fun x => ?_⟩
  match x with
  | [_, _] | [] | [_] | _ :: _ :: _ :: _ => simp [Copies, represent]

/-- **With equality, Theorem 1 fails for maps that merge.** The task is to name two different words. -/
theorem theorem1_with_equality_needs_injectivity :
    ∃ (L : Lexicon (Fin 2)) (X : Task (Fin 2)) (f : Fin 2 → Fin 2) (x : List (Fin 2)),
      CompositionalWithEquality L X ∧ IsHom L f ∧ f 0 = f 1 ∧ X x ∧ ¬ X (x.map f) :=
  ⟨twoWords, fun x => x.length = 2 ∧ x[0]? ≠ x[1]?, fun _ => 0, [0, 1],
    ⟨fun R same => R.length = 2 ∧ ¬ same 0 1, fun _ => Iff.rfl⟩, isHom_twoWords _, rfl,
    by decide, by decide⟩

end Lexsym

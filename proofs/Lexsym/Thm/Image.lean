import Lexsym.Spec.Image
import Lexsym.Thm.Kernel

/-! An accepted image is one, and its map is what the claim says. -/

namespace Lexsym.Witness

open Kernel

variable {size : Nat} {L : Lexicon Nat} {moves : Moves}

/-- **The edits give an image of the parent.** -/
theorem isImage_sound {R S parent f edits texts} (accepted : isImage R S parent f edits texts) :
    IsImage R S parent f texts := by
  simp only [isImage, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at accepted
  obtain ⟨⟨⟨pins, rowLength⟩, parentLength⟩, each⟩ := accepted
  refine ⟨pins, rowLength, parentLength, fun i split found => ?_⟩
  have bound := (List.getElem?_eq_some_iff.mp found).1
  have checked := each (some split, i) (List.mem_zipIdx_iff_getElem?.mpr found)
  simp only [Option.all_some, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq,
    beq_iff_eq] at checked
  refine ⟨_, ?_, checked.1, ?_⟩
  · simp [Function.comp_def, parentLength, bound]
  · rw [← checked.2]; simp [rowLength, bound]

/-- **An accepted local map** satisfies Eq. 2 on the symbols, and merges none of them. -/
theorem isLocalMap_sound {symbols} (accepted : isLocalMap size L symbols moves) :
    IsHomOn L (· ∈ symbols) (image moves) ∧
      ∀ a ∈ symbols, ∀ b ∈ symbols, image moves a = image moves b → a = b := by
  simp only [isLocalMap, Bool.and_eq_true, List.all_eq_true, Bool.or_eq_true, decide_eq_true_eq,
    check_iff, contains] at accepted
  exact ⟨accepted.2.2.2, fun a ha b hb same => (accepted.1 a ha b hb).resolve_right (· same)⟩

theorem image_surjective (function : IsFunction moves)
    (perm : ((dedup moves).map (·.1)).Perm ((dedup moves).map (·.2))) (b : Nat) :
    ∃ a, image moves a = b := by
  rcases image_cases moves b with moved | fixed
  · obtain ⟨⟨a, _⟩, move, rfl⟩ :=
      List.mem_map.mp (perm.mem_iff.mp (List.mem_map_of_mem (mem_dedup.mpr moved)))
    exact ⟨a, function.image_eq (mem_dedup.mp move)⟩
  · exact ⟨b, fixed.1⟩

theorem image_dedup (function : IsFunction moves) (a : Nat) :
    image (dedup moves) a = image moves a := by
  rcases image_cases (dedup moves) a with moved | fixed
  · exact (function.image_eq (mem_dedup.mp moved)).symm
  · rcases image_cases moves a with moved | fixedToo
    · exact absurd rfl (fixed.2 _ (mem_dedup.mpr moved))
    · rw [fixed.1, fixedToo.1]

theorem isAutomorphism_check (accepted : isAutomorphism size L moves) :
    (check size L none moves).accepts := by
  simp only [isAutomorphism, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at accepted
  obtain ⟨⟨known, distinct⟩, permutes⟩ := accepted
  have function := distinct_iff_isFunction.mp distinct
  exact check_global_iff.mpr
    ⟨known, function, funext (image_dedup function) ▸ shortcut_sound distinct permutes⟩

/-- **An accepted global map is an automorphism**, and moves only the lexicon's symbols. -/
theorem isAutomorphism_sound (accepted : isAutomorphism size L moves) :
    IsAutomorphism L (image moves) ∧ ∀ a, size ≤ a → image moves a = a := by
  obtain ⟨known, function, hom⟩ := check_global_iff.mp (isAutomorphism_check accepted)
  simp only [isAutomorphism, permutesFacts, Bool.and_eq_true, List.isPerm_iff] at accepted
  have perm := accepted.2.1
  have injective := injective_of_perm (distinct_iff_isFunction.mpr function) perm
  simp only [image_dedup function] at injective
  obtain ⟨g, inverse⟩ := Classical.axiomOfChoice (image_surjective function perm)
  refine ⟨⟨hom, g, fun a => injective _ _ (inverse _), inverse⟩, fun a beyond => ?_⟩
  exact (image_cases moves a).elim (fun moved => absurd (known _ moved).1 (Nat.not_lt.mpr beyond)) (·.1)

end Lexsym.Witness

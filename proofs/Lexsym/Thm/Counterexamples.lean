import Lexsym.Spec.Task
import Lexsym.Thm.Swap

/-! What goes wrong in Theorem 2 without the corrections. The words to swap are always 0 and 1. -/

namespace Lexsym.Dictionary

/-- Word 0 means 2, and word 1 means 3 or 4. -/
private def unequal : Dictionary (Fin 5) := ⟨[[0, 1], [2, 3, 4]], [(0, 2), (1, 3), (1, 4)]⟩

/-- **A swap need not be a symmetry.** Here all the paper's assumptions hold, and a swap exists and
is a homomorphism. Yet none has an inverse, and none satisfies Eq. 1 in the task whose examples
are a word followed by one of its meanings. -/
theorem swap_need_not_be_symmetry :
    ∃ (d : Dictionary (Fin 5)) (X : Task (Fin 5)),
      d.MeetsAppendixA ∧ d.Swappable 0 1 ∧ Compositional d.lexicon X ∧ (∃ f, d.IsSwap 0 1 f) ∧
      ∀ f, d.IsSwap 0 1 f → ¬ IsAutomorphism d.lexicon f ∧ ¬ IsSymmetry X f := by
  have h : unequal.Swappable 0 1 :=
    ⟨⟨by decide, by decide, by decide⟩, ⟨by decide, by decide, by decide⟩, by decide, by decide⟩
  refine ⟨unequal, (· ∈ [[0, 2], [1, 3], [1, 4]]), by decide, h, ?_,
    (theorem2_exists_iff h).mpr (by decide), fun f hf => ⟨fun inverse => ?_, fun symmetry => ?_⟩⟩
  · refine ⟨fun R => R.length = 2 ∧ R.tensors.headD (fun _ => False) [0, 1], fun x => ?_⟩
    match x with
    | [_, _] => simp [represent, lexicon, unequal, tensor]
    | [] | [_] | _ :: _ :: _ :: _ => simp [represent]
  · exact absurd ((theorem2_automorphism_iff h (by decide)).mp ⟨f, hf, inverse⟩) (by decide)
  · -- Only `[0, 2]` has an image that starts with 1, and two examples do.
    have three := (symmetry [1, 3]).mpr (by decide)
    have four := (symmetry [1, 4]).mpr (by decide)
    simp [hf.left, hf.right] at three four
    omega

/-- **A swap need not exist.** Word 0 means 2 and word 1 means nothing. No map fits Eq. 3, and no
homomorphism at all sends the one word to the other. -/
theorem swap_need_not_exist :
    ∃ d : Dictionary (Fin 3), d.MeetsAppendixA ∧ d.Swappable 0 1 ∧
      ∀ f, ¬ d.IsSwap 0 1 f ∧ ¬ (IsHom d.lexicon f ∧ f 0 = 1) := by
  refine ⟨⟨[[0, 1], [2]], [(0, 2)]⟩, by decide,
    ⟨⟨by decide, by decide, by decide⟩, ⟨by decide, by decide, by decide⟩, by decide, by decide⟩,
    fun f => ⟨fun hf => ?_, fun ⟨hom, sent⟩ => ?_⟩⟩
  · simpa [meanings] using hf.leftMeanings 2 (by decide)
  · simpa [sent] using hom [[0, 2]] (by decide) [0, 2]

/-- **Appendix A's assumptions are too weak.** Its (iii) lets two words of one type have meanings
of different types, and then the swap is no homomorphism. Section 4.2's wording rules that out. -/
theorem swap_needs_meanings_of_one_type :
    ∃ d : Dictionary (Fin 4), d.MeetsAppendixA ∧ d.SameTypes 0 1 ∧
      d.IsSwap 0 1 (d.swap 0 1) ∧ ¬ IsHom d.lexicon (d.swap 0 1) :=
  ⟨⟨[[0, 1], [2], [3]], [(0, 2), (1, 3)]⟩, by decide, by decide,
    ⟨by decide, by decide, by decide, by decide, by decide⟩,
    fun hom => absurd (hom [[2]] (by decide) [2]) (by decide)⟩

/-- **A third word must not share a moved meaning**, as `eaten` shares that of `ate`. Here words 0
and 2 both mean 3, and every other hypothesis holds. -/
theorem swap_needs_unshared_meanings :
    ∃ d : Dictionary (Fin 5), d.SameTypes 0 1 ∧ d.Isolated 1 ∧
      (∀ m ∈ d.meanings 0, ∀ n ∈ d.meanings 1, d.SameTypes m n) ∧
      (∀ p ∈ d.means, ∀ q ∈ d.means, p.2 ≠ q.1) ∧
      d.IsSwap 0 1 (d.swap 0 1) ∧ ¬ IsHom d.lexicon (d.swap 0 1) :=
  ⟨⟨[[0, 1, 2], [3, 4]], [(0, 3), (1, 4), (2, 3)]⟩, by decide, ⟨by decide, by decide, by decide⟩,
    by decide, by decide, ⟨by decide, by decide, by decide, by decide, by decide⟩,
    fun hom => absurd (hom _ List.mem_cons_self [2, 3]) (by decide)⟩

end Lexsym.Dictionary

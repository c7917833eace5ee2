import Lexsym.Thm.Kernel
import Lexsym.Thm.Swap

/-! The hypotheses can be met, and can fail: no theorem here holds for want of cases. -/

namespace Lexsym.Examples

open Kernel

/-- The triples of digits with `a + b = c`. -/
def sums : Relation Nat :=
  (List.range 10).flatMap fun a => (List.range (10 - a)).map fun b => [a, b, a + b]

/-- The paper's Example 2a: true sums are compositional in the lexicon of addition. -/
theorem addition_compositional : Compositional [sums] (fun x => x.length = 3 ∧ x ∈ sums) := by
  refine ⟨fun R => R.length = 3 ∧ R.tensors.headD (fun _ => False) [0, 1, 2], fun x => ?_⟩
  match x with
  | [_, _, _] => simp [represent, tensor]
  | [] | [_] | [_, _] | _ :: _ :: _ :: _ :: _ => simp [represent]

/-- `2 + 3 = 5` becomes `3 + 4 = 7` under a local map that is no homomorphism. -/
theorem local_map_that_is_not_global :
    ∃ f, IsHomOn [sums] (· ∈ [2, 3, 5]) f ∧ [2, 3, 5].map f = [3, 4, 7] ∧ ¬ IsHom [sums] f := by
  have accepted : (check 10 [sums] (some [2, 3, 5]) [(2, 3), (3, 4), (5, 7)]).accepts := by decide
  exact ⟨_, by simpa only [contains, decide_eq_true_eq] using (check_iff.mp accepted).2.2,
    by decide, fun hom => absurd (hom sums (by simp) [1, 1, 2]) (by decide)⟩

/-- Compositionality is a real condition: with no relations, a task cannot tell 0 from 1. -/
theorem not_every_task_is_compositional : ¬ Compositional ([] : Lexicon Nat) (· = [0]) :=
  fun h => absurd (theorem1 (f := fun _ => 1) h (fun _ hr => nomatch hr) rfl) (by decide)

/-- Two words with two meanings each. -/
def colours : Dictionary (Fin 6) := ⟨[[0, 1], [2, 3, 4, 5]], [(0, 2), (0, 3), (1, 4), (1, 5)]⟩

theorem colours_swap : ∃ f, colours.IsSwap 0 1 f ∧ IsAutomorphism colours.lexicon f :=
  (Dictionary.theorem2_automorphism_iff
    ⟨⟨by decide, by decide, by decide⟩, ⟨by decide, by decide, by decide⟩, by decide, by decide⟩
    (by decide)).mpr (by decide)

end Lexsym.Examples

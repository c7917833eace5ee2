import Lexsym.Spec.Task
import Lexsym.Thm.Hom

/-! Theorem 1, its local form, and Corollary 1. -/

namespace Lexsym

variable {α : Type} {L : Lexicon α} {X : Task α} {f : α → α} {x : List α}

theorem tensor_map (r : Relation α) (positions : List Nat) :
    tensor r (x.map f) positions ↔
      (∀ i ∈ positions, i < x.length) ∧ (positions.filterMap (x[·]?)).map f ∈ r := by
  simp [tensor, List.map_filterMap]

theorem exists_positions {t : List α} (inside : ∀ a ∈ t, a ∈ x) :
    ∃ positions : List Nat, (∀ i ∈ positions, i < x.length) ∧ positions.filterMap (x[·]?) = t := by
  induction t with
  | nil => exact ⟨[], by simp⟩
  | cons a rest ih =>
    obtain ⟨positions, bounded, rfl⟩ := ih fun b hb => inside b (by simp [hb])
    obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem (inside a (by simp))
    exact ⟨i :: positions, by simpa [hi] using bounded, by simp [hi]⟩

/-- The local maps of an example are exactly the maps that keep its representation. -/
theorem represent_map_iff : represent L (x.map f) = represent L x ↔ IsHomOn L (· ∈ x) f := by
  simp only [represent, List.length_map, Representation.mk.injEq, true_and, List.map_inj_left]
  constructor
  · intro same r hr t inside
    obtain ⟨positions, bounded, rfl⟩ := exists_positions inside
    have entry := tensor_map (x := x) (f := f) r positions
    rw [same r hr, tensor] at entry
    exact and_congr_right_iff.mp entry bounded
  · intro h r hr
    funext positions
    have inside : ∀ a ∈ positions.filterMap (x[·]?), a ∈ x := fun a ha =>
      have ⟨_, _, hi⟩ := List.mem_filterMap.mp ha
      List.mem_of_getElem? hi
    rw [tensor_map, tensor, h r hr _ inside]

/-- **Local maps suffice.** A map that preserves the relations among the symbols of one example
keeps it well formed, or keeps it ill formed. -/
theorem local_maps_suffice (hX : Compositional L X) (hf : IsHomOn L (· ∈ x) f) :
    X (x.map f) ↔ X x := by
  obtain ⟨C, hC⟩ := hX
  rw [hC, hC, represent_map_iff.mpr hf]

/-- **Theorem 1.** A homomorphism sends well-formed examples to well-formed examples. -/
theorem theorem1 (hX : Compositional L X) (hf : IsHom L f) (hx : X x) : X (x.map f) :=
  (local_maps_suffice hX (hf.on _)).mpr hx

/-- **Theorem 1 with equality.** If a task can also compare two positions, a local map keeps an
example well formed, provided that it merges none of its symbols. -/
theorem theorem1_with_equality (hX : CompositionalWithEquality L X) (hf : IsHomOn L (· ∈ x) f)
    (injective : ∀ a ∈ x, ∀ b ∈ x, f a = f b → a = b) : X (x.map f) ↔ X x := by
  obtain ⟨C, hC⟩ := hX
  have same : (fun i j : Nat => (x.map f)[i]? = (x.map f)[j]?) = fun i j : Nat => x[i]? = x[j]? := by
    funext i j
    simp only [List.getElem?_map]
    cases hi : x[i]? <;> cases hj : x[j]? <;> simp
    exact ⟨injective _ (List.mem_of_getElem? hi) _ (List.mem_of_getElem? hj), congrArg f⟩
  rw [hC, hC, represent_map_iff.mpr hf, same]

/-- **Corollary 1.** An automorphism is a symmetry of the task. -/
theorem corollary1 (hX : Compositional L X) (hf : IsAutomorphism L f) : IsSymmetry X f := by
  obtain ⟨hom, g, -, inverse⟩ := hf
  refine fun y => ⟨fun ⟨x, hx, hy⟩ => hy ▸ theorem1 hX hom hx, fun hy => ?_⟩
  have back : (y.map g).map f = y := by simp [Function.comp_def, inverse]
  exact ⟨y.map g, (local_maps_suffice hX (hom.on _)).mp (back.symm ▸ hy), back⟩

end Lexsym

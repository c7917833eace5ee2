import Lexsym.Spec.Kernel

/-! Lemmas on lists of moves: what `as_function` does, and what `preimages` finds. -/

namespace Lexsym.Kernel

variable {domain : Domain} {moves : Moves} {a b : Nat}

theorem image_cases (moves : Moves) (a : Nat) :
    (a, image moves a) ∈ moves ∨ image moves a = a ∧ ∀ p ∈ moves, p.1 ≠ a := by
  induction moves with
  | nil => simp [image]
  | cons p rest ih => grind [image]

theorem mem_of_moved (moved : image moves a ≠ a) : (a, image moves a) ∈ moves :=
  (image_cases moves a).resolve_right fun h => moved h.1

theorem IsFunction.image_eq (h : IsFunction moves) (move : (a, b) ∈ moves) : image moves a = b := by
  rcases image_cases moves a with found | ⟨-, absent⟩
  · exact h _ found _ move rfl
  · exact absurd rfl (absent _ move)

theorem eq_of_nodup_map {key : Nat × Nat → Nat} (h : (moves.map key).Nodup) :
    ∀ p ∈ moves, ∀ q ∈ moves, key p = key q → p = q := by
  induction moves with
  | nil => simp
  | cons p rest ih => grind

theorem Normal.isFunction (h : Normal domain moves) : IsFunction moves :=
  fun p hp q hq same => congrArg _ (eq_of_nodup_map h.distinct p hp q hq same)

@[simp] theorem mem_dedup {p : Nat × Nat} : p ∈ dedup moves ↔ p ∈ moves := by
  induction moves <;> grind [dedup]

theorem distinct_iff_isFunction : ((dedup moves).map (·.1)).Nodup ↔ IsFunction moves := by
  constructor
  · exact fun h p hp q hq same =>
      congrArg _ (eq_of_nodup_map h p (mem_dedup.mpr hp) q (mem_dedup.mpr hq) same)
  · intro h
    induction moves with
    | nil => simp [dedup]
    | cons p rest ih =>
      have distinct := ih fun p hp q hq => h p (by simp [hp]) q (by simp [hq])
      unfold dedup
      split
      · exact distinct
      · refine List.nodup_cons.mpr ⟨fun repeated => ?_, distinct⟩
        obtain ⟨q, hq, same⟩ := List.mem_map.mp repeated
        rw [mem_dedup] at hq
        have : q = p := Prod.ext same (h q (by simp [hq]) p (by simp) same)
        simp_all

theorem mem_retain : (a, b) ∈ retain domain moves ↔ (a, b) ∈ moves ∧ a ≠ b ∧ contains domain a := by
  simp [retain]

theorem IsFunction.normal (h : IsFunction moves) (domain : Domain) :
    Normal domain (retain domain (dedup moves)) where
  distinct := (distinct_iff_isFunction.mpr h).sublist (List.filter_sublist.map _)
  moving _ hp := (mem_retain.mp hp).2.1
  inside _ hp := (mem_retain.mp hp).2.2

/-- The moves that a `Hom` keeps make the same map, on the domain, as those that were given. -/
theorem IsFunction.image_retain (h : IsFunction moves) (inside : contains domain a) :
    image (retain domain (dedup moves)) a = image moves a := by
  rcases image_cases (retain domain (dedup moves)) a with found | ⟨fixed, absent⟩
  · exact (h.image_eq (mem_dedup.mp (mem_retain.mp found).1)).symm
  · refine fixed.trans (Decidable.byContradiction fun moved => ?_)
    have move := mem_of_moved (Ne.symm moved)
    exact absent _ (mem_retain.mpr ⟨mem_dedup.mpr move, moved, inside⟩) rfl

theorem mem_preimages (h : Normal domain moves) :
    a ∈ preimages domain moves b ↔ contains domain a ∧ image moves a = b := by
  have listed : a ∈ preimages domain moves b ↔
      (a, b) ∈ moves ∨ (contains domain b ∧ image moves b = b) ∧ a = b := by
    simp [preimages]
  have := h.inside (a, b)
  have := h.isFunction.image_eq (a := a) (b := b)
  have := mem_of_moved (moves := moves) (a := a)
  grind

theorem mem_product_preimages (h : Normal domain moves) {s t : List Nat} :
    s ∈ product (t.map (preimages domain moves)) ↔
      (∀ a ∈ s, contains domain a) ∧ s.map (image moves) = t := by
  induction t generalizing s with
  | nil => cases s <;> simp [product]
  | cons b rest ih =>
    cases s with
    | nil => simp [product]
    | cons a s =>
      simp [product, mem_preimages h, ih]
      grind

end Lexsym.Kernel

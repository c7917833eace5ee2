import Lexsym.Thm.Moves
import Lexsym.Thm.Symmetry

/-! The kernel's check is Eq. 2. -/

namespace Lexsym.Kernel

variable {size : Nat} {L : Lexicon Nat} {domain : Domain} {moves : Moves}

theorem fixed_or_moved (f : Nat → Nat) (t : List Nat) : t.map f = t ∨ ∃ a ∈ t, f a ≠ a := by
  induction t <;> grind

/-- The first half of the check is one direction of Eq. 2. -/
theorem factsStayTrue_iff :
    factsStayTrue L domain moves ↔
      ∀ r ∈ L, ∀ t ∈ r, (∀ a ∈ t, contains domain a) → t.map (image moves) ∈ r := by
  simp only [factsStayTrue, factsOf, List.all_eq_true, List.mem_filter, decide_eq_true_eq]
  constructor
  · intro h r hr t ht inside
    rcases fixed_or_moved (image moves) t with fixed | ⟨a, ha, moved⟩
    · rwa [fixed]
    · simpa [List.all_eq_true.mpr inside] using h _ (mem_of_moved moved) r hr t ⟨ht, ha⟩
  · intro h _ _ r hr t ht
    cases inside : t.all (contains domain)
    · rfl
    · simpa using h r hr t ht.1 (List.all_eq_true.mp inside)

/-- The second half is the other direction. -/
theorem factsWereTrue_iff (normal : Normal domain moves) :
    factsWereTrue L domain moves ↔
      ∀ r ∈ L, ∀ t : List Nat, (∀ a ∈ t, contains domain a) → t.map (image moves) ∈ r → t ∈ r := by
  simp only [factsWereTrue, factsOf, List.all_eq_true, List.mem_filter, decide_eq_true_eq,
    mem_product_preimages normal]
  constructor
  · intro h r hr t inside ht
    rcases fixed_or_moved (image moves) t with fixed | ⟨a, ha, moved⟩
    · rwa [fixed] at ht
    · exact h _ (mem_of_moved moved) r hr _ ⟨ht, List.mem_map_of_mem ha⟩ t ⟨inside, rfl⟩
  · intro h _ _ r hr t ht s ⟨inside, hs⟩
    exact h r hr s inside (hs ▸ ht.1)

/-- **The sparse check is equivalent to Eq. 2**, on a domain or on the whole lexicon. -/
theorem sparse_iff (normal : Normal domain moves) :
    factsStayTrue L domain moves ∧ factsWereTrue L domain moves ↔
      IsHomOn L (contains domain ·) (image moves) := by
  rw [factsStayTrue_iff, factsWereTrue_iff normal]
  exact ⟨fun h r hr t inside => ⟨fun ht => h.1 r hr t ht inside, h.2 r hr t inside⟩,
    fun h => ⟨fun r hr t ht inside => (h r hr t inside).mp ht,
      fun r hr t inside => (h r hr t inside).mpr⟩⟩

theorem injective_of_perm (distinct : (moves.map (·.1)).Nodup)
    (perm : (moves.map (·.1)).Perm (moves.map (·.2))) (a b : Nat)
    (same : image moves a = image moves b) : a = b := by
  have reachedMoves : ∀ p ∈ moves, ∃ q ∈ moves, q.1 = p.2 := fun p hp =>
    List.mem_map.mp (perm.mem_iff.mpr (List.mem_map_of_mem hp))
  rcases image_cases moves a with ha | ha <;> rcases image_cases moves b with hb | hb
  · exact congrArg Prod.fst (eq_of_nodup_map (perm.nodup distinct) _ ha _ hb same)
  · have := reachedMoves _ ha; grind
  · have := reachedMoves _ hb; grind
  · grind

/-- **The shortcut is sound**, whatever its threshold. -/
theorem shortcut_sound (distinct : (moves.map (·.1)).Nodup) (h : permutesFacts L moves) :
    IsHom L (image moves) := by
  simp only [permutesFacts, Bool.and_eq_true, List.isPerm_iff, List.all_eq_true,
    decide_eq_true_eq] at h
  have injective {s t : List Nat} : s.map (image moves) = t.map (image moves) → s = t :=
    (List.map_inj_right (injective_of_perm distinct h.1)).mp
  intro r hr t
  obtain ⟨into, onto⟩ := h.2 r hr
  constructor <;> intro ht
  · rcases fixed_or_moved (image moves) t with fixed | moved
    · rwa [fixed]
    · exact (List.mem_filter.mp
        (into _ (List.mem_map_of_mem (List.mem_filter.mpr ⟨ht, by simpa using moved⟩)))).1
  · rcases fixed_or_moved (image moves) (t.map (image moves)) with fixed | moved
    · rwa [injective fixed] at ht
    · obtain ⟨s, hs, same⟩ := List.mem_map.mp (onto _ (List.mem_filter.mpr
        ⟨ht, by simpa only [List.any_eq_true, decide_eq_true_eq] using moved⟩))
      exact injective same ▸ (List.mem_filter.mp hs).1

/-- **The whole check**, on any input: it accepts exactly the moves that name the lexicon's
symbols, form a function, and satisfy Eq. 2 on the domain. -/
theorem check_iff :
    (check size L domain moves).accepts ↔
      (∀ p ∈ moves, p.1 < size ∧ p.2 < size) ∧ IsFunction moves ∧
        IsHomOn L (contains domain ·) (image moves) := by
  simp only [check]
  by_cases known : ∀ p ∈ moves, p.1 < size ∧ p.2 < size
  case neg => rw [if_pos known]; exact ⟨nofun, fun h => absurd h.1 known⟩
  rw [if_neg (not_not_intro known), and_iff_right known]
  by_cases function : IsFunction moves
  case neg => simp [function, distinct_iff_isFunction, Verdict.accepts]
  rw [if_neg (not_not_intro (distinct_iff_isFunction.mpr function)), and_iff_right function]
  have normal := function.normal domain
  have same : IsHomOn L (contains domain ·) (image moves) ↔
      IsHomOn L (contains domain ·) (image (retain domain (dedup moves))) :=
    ⟨(·.congr fun _ ha => (function.image_retain ha).symm),
      (·.congr fun _ ha => function.image_retain ha)⟩
  have sparse := sparse_iff (L := L) normal
  have shortcut := fun h => (shortcut_sound (L := L) normal.distinct h).on (contains domain ·)
  grind [isLargeSymmetry, Verdict.accepts]

/-- `Lexicon::check` decides Eq. 2. -/
theorem check_global_iff :
    (check size L none moves).accepts ↔
      (∀ p ∈ moves, p.1 < size ∧ p.2 < size) ∧ IsFunction moves ∧ IsHom L (image moves) := by
  simp [check_iff, IsHomOn, IsHom, contains]

/-- From end to end: a map that the kernel accepts on an example's symbols keeps the example well
formed, in every task that is compositional in the lexicon. -/
theorem accepted_maps_keep_examples {X : Task Nat} {x : List Nat} (hX : Compositional L X)
    (accepted : (check size L domain moves).accepts) (covered : ∀ a ∈ x, contains domain a)
    (hx : X x) : X (x.map (image moves)) :=
  (local_maps_suffice hX fun r hr t inside =>
    (check_iff.mp accepted).2.2 r hr t fun a ha => covered a (inside a ha)).mpr hx

end Lexsym.Kernel

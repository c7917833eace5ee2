import Lexsym.Spec.Swap

/-! Theorem 2, corrected: when a swap exists, and when it has an inverse. -/

namespace Lexsym.Dictionary

variable {α : Type} {d : Dictionary α} {i j : α} {f : α → α}

theorem isHom_of_means_and_types (means : ∀ a b, (a, b) ∈ d.means ↔ (f a, f b) ∈ d.means)
    (types : ∀ a, d.SameTypes a (f a)) : IsHom d.lexicon f := by
  intro r hr t
  rcases List.mem_cons.mp hr with rfl | hr
  · match t with
    | [a, b] => simpa using means a b
    | [] | [_] | _ :: _ :: _ :: _ => simp
  · obtain ⟨τ, hτ, rfl⟩ := List.mem_map.mp hr
    match t with
    | [a] => simpa using types a τ hτ
    | [] | _ :: _ :: _ => simp

variable [DecidableEq α]

theorem mem_meanings {m : α} : m ∈ d.meanings i ↔ (i, m) ∈ d.means := by
  simp [meanings]

theorem Isolated.ne (h : d.Isolated j) {m : α} (hm : m ∈ d.meanings i) : m ≠ j :=
  h.notMeaning _ (mem_meanings.mp hm)

theorem Isolated.eq (h : d.Isolated j) {m : α} (hi : m ∈ d.meanings i) (hj : m ∈ d.meanings j) :
    i = j :=
  h.unshared _ (mem_meanings.mp hi) hj

/-- The five cases of Eq. 3. -/
theorem IsSwap.cases (h : d.IsSwap i j f) (a : α) :
    (a = i ∧ f a = j) ∨ (a = j ∧ f a = i) ∨
    ((i, a) ∈ d.means ∧ (j, f a) ∈ d.means) ∨ ((j, a) ∈ d.means ∧ (i, f a) ∈ d.means) ∨
    (a ≠ i ∧ a ≠ j ∧ (i, a) ∉ d.means ∧ (j, a) ∉ d.means ∧ f a = a) := by
  simp only [← mem_meanings]
  by_cases hi : a = i
  · exact .inl ⟨hi, hi ▸ h.left⟩
  by_cases hj : a = j
  · exact .inr (.inl ⟨hj, hj ▸ h.right⟩)
  by_cases mi : a ∈ d.meanings i
  · simp [mi, h.leftMeanings a mi]
  by_cases mj : a ∈ d.meanings j
  · simp [mj, h.rightMeanings a mj]
  simp [hi, hj, mi, mj, h.others a hi hj mi mj]

theorem Isolated.cases (h : d.Isolated i) (a b : α) (hab : (a, b) ∈ d.means) :
    ((i, b) ∈ d.means → a = i) ∧ b ≠ i ∧ (i, a) ∉ d.means := by
  simp only [← mem_meanings]
  exact ⟨h.unshared _ hab, h.notMeaning _ hab, h.meaningsNotWords _ hab⟩

/-- **Theorem 2.** Every map that fits Eq. 3 is a homomorphism. -/
theorem theorem2_hom (h : d.Swappable i j) (hf : d.IsSwap i j f) : IsHom d.lexicon f := by
  refine isHom_of_means_and_types (fun a b => ?_) fun a τ hτ => ?_
  · have := h.left.cases
    have := h.right.cases
    rcases hf.cases a with ha | ha | ha | ha | ha <;>
      rcases hf.cases b with hb | hb | hb | hb | hb <;> grind
  · rcases hf.cases a with ⟨rfl, ha⟩ | ⟨rfl, ha⟩ | ha | ha | ha
    · rw [ha, h.wordTypes τ hτ]
    · rw [ha, h.wordTypes τ hτ]
    · exact h.meaningTypes _ (mem_meanings.mpr ha.1) _ (mem_meanings.mpr ha.2) τ hτ
    · exact (h.meaningTypes _ (mem_meanings.mpr ha.2) _ (mem_meanings.mpr ha.1) τ hτ).symm
    · rw [ha.2.2.2.2]

theorem swap_left (h : d.Swappable i j) {m : α} (hm : m ∈ d.meanings i) :
    d.swap i j m = (d.meanings j)[(d.meanings i).idxOf m]?.getD ((d.meanings j).headD m) := by
  simp only [swap, h.left.ne hm, h.right.ne hm, hm, if_true, if_false]

theorem swap_right (h : d.Swappable i j) {m : α} (hm : m ∈ d.meanings j) :
    d.swap i j m = (d.meanings i)[(d.meanings j).idxOf m]?.getD ((d.meanings i).headD m) := by
  by_cases shared : m ∈ d.meanings i
  · cases h.right.eq shared hm
    exact swap_left h hm
  · simp only [swap, h.left.ne hm, h.right.ne hm, hm, shared, if_true, if_false]

theorem swap_isSwap (h : d.Swappable i j) (alike : d.meanings i = [] ↔ d.meanings j = []) :
    d.IsSwap i j (d.swap i j) := by
  have sent (l : List α) (n : Nat) (a : α) (some : l ≠ []) : l[n]?.getD (l.headD a) ∈ l := by
    cases found : l[n]? with
    | some b => exact List.mem_of_getElem? found
    | none => cases l <;> simp_all
  refine ⟨by simp [swap], by simp [swap], fun m hm => ?_, fun m hm => ?_, by grind [swap]⟩
  · exact swap_left h hm ▸ sent _ _ _ (mt alike.mpr (List.ne_nil_of_mem hm))
  · exact swap_right h hm ▸ sent _ _ _ (mt alike.mp (List.ne_nil_of_mem hm))

/-- **Theorem 2, existence.** Eq. 3 defines a map unless exactly one word has no meaning. -/
theorem theorem2_exists_iff (h : d.Swappable i j) :
    (∃ f, d.IsSwap i j f) ↔ (d.meanings i = [] ↔ d.meanings j = []) := by
  refine ⟨fun ⟨f, hf⟩ => ?_, fun alike => ⟨_, swap_isSwap h alike⟩⟩
  simp only [List.eq_nil_iff_forall_not_mem]
  exact ⟨fun none m hm => none _ (hf.rightMeanings m hm),
    fun none m hm => none _ (hf.leftMeanings m hm)⟩

theorem nodup_meanings (once : d.means.Nodup) (word : α) : (d.meanings word).Nodup := by
  simp only [meanings, List.Nodup, List.pairwise_map, List.pairwise_filter]
  exact once.imp (by grind)

/-- With equally many meanings, `swap` is its own inverse. -/
theorem swap_swap (h : d.Swappable i j) (once : d.means.Nodup)
    (equal : (d.meanings i).length = (d.meanings j).length) (a : α) :
    d.swap i j (d.swap i j a) = a := by
  have left n (hi : n < (d.meanings i).length) :
      d.swap i j (d.meanings i)[n] = (d.meanings j)[n] := by
    simp [swap_left h (List.getElem_mem hi), (nodup_meanings once i).idxOf_getElem, equal ▸ hi]
  have right n (hj : n < (d.meanings j).length) :
      d.swap i j (d.meanings j)[n] = (d.meanings i)[n] := by
    simp [swap_right h (List.getElem_mem hj), (nodup_meanings once j).idxOf_getElem,
      show n < (d.meanings i).length by omega]
  by_cases mi : a ∈ d.meanings i
  · obtain ⟨n, hn, rfl⟩ := List.getElem_of_mem mi
    rw [left, right]
  by_cases mj : a ∈ d.meanings j
  · obtain ⟨n, hn, rfl⟩ := List.getElem_of_mem mj
    rw [right, left]
  grind [swap]

/-- **Theorem 2, inverse.** With equally many meanings, `swap` fits Eq. 3 and is an automorphism.
`once` says that no entry is listed twice, so that lengths count meanings. -/
theorem theorem2_automorphism (h : d.Swappable i j) (once : d.means.Nodup)
    (equal : (d.meanings i).length = (d.meanings j).length) :
    d.IsSwap i j (d.swap i j) ∧ IsAutomorphism d.lexicon (d.swap i j) :=
  have hf := swap_isSwap h (by simp only [← List.length_eq_zero_iff, equal])
  ⟨hf, theorem2_hom h hf, _, swap_swap h once equal, swap_swap h once equal⟩

theorem length_le_of_injective (injective : ∀ a b, f a = f b → a = b) {s t : List α}
    (once : s.Nodup) (into : ∀ a ∈ s, f a ∈ t) : s.length ≤ t.length := by
  induction s generalizing t with
  | nil => simp
  | cons a rest ih =>
    have := ih (t := t.erase (f a)) (by grind) fun b hb =>
      (List.mem_erase_of_ne (by grind)).mpr (into b (by simp [hb]))
    have := List.length_erase_of_mem (into a (by simp))
    have := List.length_pos_of_mem (into a (by simp))
    simp only [List.length_cons]
    omega

/-- With unequally many, no map that fits Eq. 3 is an automorphism. -/
theorem theorem2_automorphism_iff (h : d.Swappable i j) (once : d.means.Nodup) :
    (∃ f, d.IsSwap i j f ∧ IsAutomorphism d.lexicon f) ↔
      (d.meanings i).length = (d.meanings j).length := by
  constructor
  · intro ⟨f, hf, _, g, inverse, _⟩
    have injective a b (same : f a = f b) : a = b := by rw [← inverse a, same, inverse]
    exact Nat.le_antisymm
      (length_le_of_injective injective (nodup_meanings once i) hf.leftMeanings)
      (length_le_of_injective injective (nodup_meanings once j) hf.rightMeanings)
  · exact fun equal => ⟨_, theorem2_automorphism h once equal⟩

end Lexsym.Dictionary

import Lexsym.Thm.Orbits

/-! Symmetries keep refined colours, and so the colours' sizes bound a group's order from above. -/

namespace Lexsym.Witness

variable {size : Nat} {L : Lexicon Nat} {f : Nat → Nat} {colours : Array Nat}

theorem InGroup.inverse (hf : InGroup size L f) :
    ∃ g, InGroup size L g ∧ (∀ a, g (f a) = a) ∧ ∀ a, f (g a) = a := by
  obtain ⟨⟨hom, g, left, right⟩, fixes⟩ := hf
  refine ⟨g, ⟨⟨fun r hr t => ?_, f, right, left⟩, fun a h => ?_⟩, left, right⟩
  · simpa [Function.comp_def, right] using (hom r hr (t.map g)).symm
  · exact (congrArg g (fixes a h).symm).trans (left a)

theorem InGroup.lt (hf : InGroup size L f) {a : Nat} (bound : a < size) : f a < size :=
  Nat.lt_of_not_le fun beyond => by have := hf.injective _ _ (hf.2 _ beyond); omega

def Keeps (f : Nat → Nat) (colours : Array Nat) : Prop :=
  ∀ a, colours.getD (f a) 0 = colours.getD a 0

theorem InGroup.keeps (hf : InGroup size L f) {colour : Nat → Nat} (same : ∀ a, colour (f a) = colour a) :
    Keeps f ((Array.range size).map colour) := fun a => by
  rcases Nat.lt_or_ge a size with bound | beyond
  · simp [bound, hf.lt bound, same]
  · rw [hf.2 a beyond]

theorem nodup_eraseDups : ∀ r : Relation Nat, r.eraseDups.Nodup
  | [] => .nil
  | t :: rest => by
    have := List.length_filter_le (fun s => !s == t) rest
    rw [List.eraseDups_cons]
    exact List.nodup_cons.mpr ⟨by simp, nodup_eraseDups _⟩
termination_by r => r.length

/-- A symmetry permutes each relation's tuples. -/
theorem InGroup.perm (hf : InGroup size L f) {r} (listed : r ∈ L) :
    (r.eraseDups.map (·.map f)).Perm r.eraseDups := by
  obtain ⟨g, hg, -, right⟩ := hf.inverse
  refine (List.perm_ext_iff_of_nodup ((nodup_eraseDups r).map _ fun _ _ differ same =>
    differ ((List.map_inj_right hf.injective).mp same)) (nodup_eraseDups r)).mpr fun t => ?_
  simp only [List.mem_map, List.mem_eraseDups]
  exact ⟨fun ⟨s, hs, same⟩ => same ▸ (hf.1.1 r listed s).mp hs,
    fun ht => ⟨t.map g, (hg.1.1 r listed t).mp ht, by simp [Function.comp_def, right]⟩⟩

theorem InGroup.perm_facts (hf : InGroup size L f) :
    ((allFacts L).map (Prod.map (·.map f) id)).Perm (allFacts L) := by
  unfold allFacts
  have listed : ∀ p ∈ L.zipIdx, p.1 ∈ L := fun _ => List.fst_mem_of_mem_zipIdx
  generalize L.zipIdx = relations at listed
  induction relations with
  | nil => exact .nil
  | cons p rest ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.mp listed
    simp only [List.flatMap_cons, List.map_append]
    exact .append (by simpa [Function.comp_def] using (hf.perm first).map (·, p.2)) (ih others)

theorem sorted_eq {as bs : List (List Nat)} (perm : as.Perm bs) :
    as.mergeSort (· ≤ ·) = bs.mergeSort (· ≤ ·) := by
  have sorted := List.pairwise_mergeSort (le := fun a b : List Nat => a ≤ b)
    (fun _ _ _ ab bc => decide_eq_true (List.le_trans (of_decide_eq_true ab) (of_decide_eq_true bc)))
    (fun a b => by simpa using List.le_total a b)
  exact List.Perm.eq_of_pairwise
    (fun _ _ _ _ ab ba => List.le_antisymm (of_decide_eq_true ab) (of_decide_eq_true ba))
    (sorted as) (sorted bs) ((as.mergeSort_perm _).trans (perm.trans (bs.mergeSort_perm _).symm))

theorem InGroup.signature_eq (hf : InGroup size L f) {colour : Nat → Nat}
    (same : ∀ a, colour (f a) = colour a) (a : Nat) :
    signature ((allFacts L).filter (f a ∈ ·.1)) colour (f a) =
      signature ((allFacts L).filter (a ∈ ·.1)) colour a := by
  have cancel (b) : f b = f a ↔ b = a := ⟨hf.injective b a, congrArg f⟩
  rw [signature, same, ← sorted_eq ((hf.perm_facts.filter _).flatMap_right _)]
  simp [signature, List.filter_map, List.flatMap_map, List.zipIdx_map, Function.comp_def, cancel, same]

/-- **Refinement splits no orbit.** -/
theorem InGroup.keeps_refine (hf : InGroup size L f) (keeps : Keeps f colours) (fuel count : Nat) :
    Keeps f (refine (incidence size L) fuel count colours) := by
  fun_induction refine (incidence size L) fuel count colours with
  | case1 | case2 => exact keeps
  | case3 _ _ colours signatures numbers _ ih =>
    have listed : signatures = (Array.range size).map fun a =>
        signature ((allFacts L).filter (a ∈ ·.1)) (colours.getD · 0) a :=
      Array.ext (by simp [signatures, incidence]) (by simp [signatures, incidence])
    apply ih
    rw [listed, Array.map_map]
    exact hf.keeps fun a => congrArg (numbers.getD · 0) (hf.signature_eq (colour := (colours.getD · 0)) keeps a)

/-- The pigeonhole principle. -/
theorem length_le_of_fibres {α : Type} (key : α → Nat) {most : Nat} (keys : List Nat) (items : List α)
    (covered : ∀ item ∈ items, key item ∈ keys) (small : ∀ b, items.countP (key · = b) ≤ most) :
    items.length ≤ keys.length * most := by
  induction keys generalizing items with
  | nil => simpa [List.eq_nil_iff_forall_not_mem] using covered
  | cons b keys ih =>
    have rest := ih (items.filter (key · ≠ b))
      (fun item h => (List.mem_cons.mp (covered item (List.mem_filter.mp h).1)).resolve_left
        (of_decide_eq_true (List.mem_filter.mp h).2))
      fun c => Nat.le_trans List.filter_sublist.countP_le (small c)
    rw [List.length_eq_countP_add_countP (key · = b), List.length_cons, Nat.succ_mul, Nat.add_comm]
    exact Nat.add_le_add (by simpa [List.countP_eq_length_filter] using rest) (small b)

theorem colourSizesAre_sound {base sizes} (accepted : colourSizesAre size (incidence size L) colours base sizes)
    {maps : List (Nat → Nat)} (distinct : maps.Nodup)
    (symmetries : ∀ f ∈ maps, InGroup size L f ∧ Keeps f colours) : maps.length ≤ sizes.prod := by
  fun_induction colourSizesAre size (incidence size L) colours base sizes generalizing maps with
  | case1 _ refined =>
    refine distinct.length_le_of_subset (l₂ := [id]) fun f h => List.mem_singleton.mpr (funext fun a => ?_)
    obtain ⟨hf, keeps⟩ := symmetries f h
    rcases Nat.lt_or_ge a size with bound | beyond
    · refine (List.getElem_inj (h₀ := by simpa using hf.lt bound) (h₁ := by simpa using bound)
        (of_decide_eq_true accepted)).mp ?_
      simp only [List.getElem_map, List.getElem_range]
      exact hf.keeps_refine keeps size 0 a
    · exact hf.2 a beyond
  | case2 _ refined a base stated sizes ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq, List.countP_eq_length_filter] at accepted
    obtain ⟨⟨bound, rfl⟩, accepted⟩ := accepted
    have keeps (f) (h : f ∈ maps) : Keeps f refined := (symmetries f h).1.keeps_refine (symmetries f h).2 _ _
    refine length_le_of_fibres (· a) _ maps (fun f h => List.mem_filter.mpr
      ⟨List.mem_range.mpr ((symmetries f h).1.lt bound), decide_eq_true (keeps f h a)⟩) fun b => ?_
    -- Those that send `a` to `b` all fix it, once the inverse of one of them is applied.
    rcases Nat.eq_zero_or_pos (maps.countP (· a = b)) with none | some
    · exact none ▸ Nat.zero_le _
    obtain ⟨u, hu, sends⟩ := List.countP_pos_iff.mp some
    obtain ⟨v, hv, left, right⟩ := (symmetries u hu).1.inverse
    rw [List.countP_eq_length_filter, ← List.length_map (v ∘ ·)]
    refine ih accepted (hv.nodup_comp (distinct.filter _)) (List.forall_mem_map.mpr fun f h => ?_)
    obtain ⟨listed, sendsToo⟩ := List.mem_filter.mp h
    have symmetry := hv.comp (symmetries f listed).1
    have fixes : v (f a) = a := by rw [of_decide_eq_true sendsToo, ← of_decide_eq_true sends, left]
    refine ⟨symmetry, symmetry.keeps fun c => ?_⟩
    have only : v (f c) = a ↔ c = a := ⟨fun h => symmetry.injective c a (h.trans fixes.symm), (· ▸ fixes)⟩
    have same : refined.getD (v (f c)) 0 = refined.getD c 0 := by rw [← keeps u hu, right, keeps f listed]
    simp only [Function.comp, only, same]
  | case3 => cases accepted

/-- **The bound from above.** A group that is accepted as exact has no more symmetries. -/
theorem checkGroup_atMost {generators base order}
    (accepted : checkGroup size L generators base order = some .exactly) : OrderAtMost size L order := by
  obtain ⟨⟨-, -, -, rfl⟩, exact⟩ := Option.ite_some_none_eq_some.mp accepted
  split at exact
  next refines =>
    exact fun _ distinct all => colourSizesAre_sound refines distinct fun f h => ⟨all f h, fun _ => rfl⟩
  next => cases exact

end Lexsym.Witness

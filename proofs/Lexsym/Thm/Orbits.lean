import Lexsym.Spec.Group
import Lexsym.Thm.Image

/-! The product of the orbits' sizes bounds a group's order from below. -/

namespace Lexsym.Witness

open Kernel

variable {size : Nat} {L : Lexicon Nat} {f g : Nat → Nat} {generators : List Moves}

theorem InGroup.comp (hf : InGroup size L f) (hg : InGroup size L g) : InGroup size L (f ∘ g) := by
  obtain ⟨⟨homF, f', leftF, rightF⟩, fixesF⟩ := hf
  obtain ⟨⟨homG, g', leftG, rightG⟩, fixesG⟩ := hg
  refine ⟨⟨fun r hr t => ?_, g' ∘ f', by simp [leftF, leftG], by simp [rightF, rightG]⟩, fun a h => ?_⟩
  · rw [homG r hr, homF r hr, List.map_map]
  · exact (congrArg f (fixesG a h)).trans (fixesF a h)

theorem InGroup.injective (hf : InGroup size L f) (a b : Nat) (same : f a = f b) : a = b := by
  obtain ⟨g, left, -⟩ := hf.1.2
  rw [← left a, same, left]

theorem InGroup.nodup_comp (hf : InGroup size L f) {maps : List (Nat → Nat)} (distinct : maps.Nodup) :
    (maps.map (f ∘ ·)).Nodup :=
  distinct.map _ fun _ _ differ same => differ (funext fun a => hf.injective _ _ (congrFun same a))

theorem mem_successors {moves : Moves} {a b : Nat} (found : b ∈ (successors size moves).getD a []) :
    (a, b) ∈ moves := by
  revert found
  refine List.foldlRecOn (motive := fun next : Array (List Nat) => b ∈ next.getD a [] → (a, b) ∈ moves)
    moves _ ?_ fun next ih move listed => ?_
  · simp only [Array.getD_eq_getD_getElem?, Array.getElem?_replicate]
    split <;> nofun
  · simp only [Array.getD_eq_getD_getElem?, Array.getElem?_modify] at ih ⊢
    split
    next same =>
      subst same
      cases found : next[move.1]? <;> rw [found] at ih
      · nofun
      · exact fun h => (List.mem_cons.mp h).elim (· ▸ listed) ih
    next => exact ih

theorem visit_keeps (Q : Nat → Prop) {next : Array (List Nat)} {fuel pending seen}
    (closed : ∀ a, Q a → ∀ b ∈ next.getD a [], Q b) (waiting : ∀ a ∈ pending, Q a)
    (marked : ∀ a, seen.getD a false → Q a) : ∀ a, (visit next fuel pending seen).getD a false → Q a := by
  fun_induction visit next fuel pending seen with
  | case1 _ _ _ _ _ ih => exact ih (List.forall_mem_cons.mp waiting).2 marked
  | case2 _ a _ _ _ ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.mp waiting
    refine ih (List.forall_mem_append.mpr ⟨closed a first, rest⟩) fun b h => ?_
    by_cases same : a = b
    · exact same ▸ first
    · exact marked b (by simpa [Array.getElem?_setIfInBounds_ne same] using h)
  | case3 => exact marked

/-- A symmetry that fixes whatever all the generators fix. -/
def Within (size : Nat) (L : Lexicon Nat) (generators : List Moves) (f : Nat → Nat) : Prop :=
  InGroup size L f ∧ ∀ a, (∀ moves ∈ generators, image moves a = a) → f a = a

theorem within_id : Within size L generators id :=
  ⟨⟨⟨by simp [IsHom], id, fun _ => rfl, fun _ => rfl⟩, fun _ _ => rfl⟩, fun _ _ => rfl⟩

theorem Within.comp (hf : Within size L generators f) (hg : Within size L generators g) :
    Within size L generators (f ∘ g) :=
  ⟨hf.1.comp hg.1, fun a fixed => (congrArg f (hg.2 a fixed)).trans (hf.2 a fixed)⟩

theorem orbit_sound (accepted : ∀ moves ∈ generators, isAutomorphism size L moves) {a b : Nat}
    (inside : b ∈ orbit size generators a) : ∃ f, Within size L generators f ∧ f a = b := by
  refine visit_keeps (fun b => ∃ f, Within size L generators f ∧ f a = b) ?_ ?_ ?_ b
    (List.mem_filter.mp inside).2
  · rintro _ ⟨f, within, rfl⟩ c found
    obtain ⟨moves, listed, move⟩ := List.mem_flatten.mp (mem_successors found)
    have function := (check_iff.mp (isAutomorphism_check (accepted moves listed))).2.1
    have generator : Within size L generators (image moves) :=
      ⟨isAutomorphism_sound (accepted moves listed), fun _ fixed => fixed moves listed⟩
    exact ⟨_, generator.comp within, function.image_eq move⟩
  · exact List.forall_mem_singleton.mpr ⟨id, within_id, rfl⟩
  · simp only [Array.getD_eq_getD_getElem?, Array.getElem?_replicate]
    intro _; split <;> nofun

/-- Each symbol of the first orbit gives a coset of the symmetries that the rest of the base gives. -/
theorem orbitSizes_sound (accepted : ∀ moves ∈ generators, isAutomorphism size L moves) (base : List Nat) :
    ∃ maps : List (Nat → Nat), maps.Nodup ∧ (∀ f ∈ maps, Within size L generators f) ∧
      maps.length = (orbitSizes size generators base).prod := by
  induction base generalizing generators with
  | nil => exact ⟨[id], List.pairwise_singleton _ _, List.forall_mem_singleton.mpr within_id, rfl⟩
  | cons a base ih =>
    obtain ⟨maps, distinct, within, count⟩ := ih (generators := generators.filter (image · a = a))
      fun moves h => accepted moves (List.mem_filter.mp h).1
    have fixes (f) (h : f ∈ maps) : f a = a :=
      (within f h).2 a fun _ h => of_decide_eq_true (List.mem_filter.mp h).2
    have reaches (b) : ∃ f, Within size L generators f ∧ (b ∈ orbit size generators a → f a = b) :=
      if inside : b ∈ orbit size generators a then (orbit_sound accepted inside).imp fun _ h => ⟨h.1, fun _ => h.2⟩
      else ⟨id, within_id, (absurd · inside)⟩
    obtain ⟨to, sends⟩ := Classical.axiomOfChoice reaches
    refine ⟨(orbit size generators a).flatMap fun b => maps.map (to b ∘ ·), ?_, ?_, ?_⟩
    · refine List.pairwise_flatMap.mpr ⟨fun b _ => (sends b).1.1.nodup_comp distinct, ?_⟩
      refine (List.nodup_range.filter _).imp_of_mem fun {b c} hb hc differ => ?_
      simp only [List.forall_mem_map]
      intro f hf g hg same
      have atBase : to b (f a) = to c (g a) := congrFun same a
      rw [fixes f hf, fixes g hg, (sends b).2 hb, (sends c).2 hc] at atBase
      exact differ atBase
    · simp only [List.forall_mem_flatMap, List.forall_mem_map]
      exact fun b _ f hf => (sends b).1.comp
        ⟨(within f hf).1, fun c fixed => (within f hf).2 c fun _ h => fixed _ (List.mem_filter.mp h).1⟩
    · simp [orbitSizes, count, List.map_const']

/-- **The bound from below.** An accepted group has at least that many symmetries. -/
theorem checkGroup_atLeast {base order bound}
    (accepted : checkGroup size L generators base order = some bound) : OrderAtLeast size L order := by
  obtain ⟨⟨symmetries, -, -, rfl⟩, -⟩ := Option.ite_some_none_eq_some.mp accepted
  obtain ⟨maps, distinct, within, count⟩ := orbitSizes_sound (List.all_eq_true.mp symmetries) base
  exact ⟨maps, distinct, fun f h => (within f h).1, count⟩

end Lexsym.Witness

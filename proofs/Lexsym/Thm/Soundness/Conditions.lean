import Lexsym.Thm.Soundness.Parts

/-! A rule's conditions hold of the images of its words, for some values of its other variables. -/

namespace Lexsym.Soundness

open Overlay

variable {O : Overlay} {isWhole : Bool} {row : Nat → Prop} {f : Nat → Nat} {rule : Rule Atom Atom}
  {fillers : List (Phrase Atom Atom)} {solved : Solution Atom} {condition : Condition} {v : Nat}

/-- The lexicon's symbol for a variable's word. -/
def symbolOf (O : Overlay) (rule : Rule Atom Atom) (fillers : List (Phrase Atom Atom))
    (solved : Solution Atom) (v : Nat) : Nat :=
  (O.counterpart rule v ((value fillers solved v).getD 0)).getD 0

theorem mem_facts {symbols : Nat → Nat} (matched : O.RelationsMatch rule) (hc : condition ∈ rule.conditions) :
    condition.variables.map symbols ∈ O.facts rule condition ↔ ∃ t ∈ O.tuples condition,
      ∀ pair ∈ condition.variables.zip t, (O.counterpart rule pair.1 pair.2).getD 0 = symbols pair.1 := by
  refine List.mem_map.trans (exists_congr fun t => and_congr_right fun ht => ?_)
  have firsts := List.map_fst_zip (Nat.le_of_eq ((matched.1 _ hc).1 t ht).symm)
  conv => lhs; rhs; rw [← firsts, List.map_map]
  exact List.map_inj_left

theorem Overlay.RelationsMatch.counterparts (matched : O.RelationsMatch rule) (hv : v ∈ constrained rule) :
    O.HasCounterparts rule v := matched.2 v (List.mem_eraseDups.mpr hv)

/-- The symbols of a condition stay a fact, if `f` moves those that it reaches and `g` the others. -/
theorem facts_map {g symbols : Nat → Nat} (hf : O.lexicon.IsRowMap isWhole row f)
    (hg : isWhole → IsHom O.lexicon.relations g ∧ ∀ a, row a → O.lexicon.IsRelated a → f a = g a)
    (matched : O.RelationsMatch rule) (moves : O.HiddenMove isWhole rule) (hc : condition ∈ rule.conditions)
    (shown : ∀ v ∈ condition.variables, O.IsInRow rule v → row (symbols v))
    (fact : condition.variables.map symbols ∈ O.facts rule condition) :
    condition.variables.map (fun v => if O.IsCarried rule v then g (symbols v) else f (symbols v)) ∈
      O.facts rule condition := by
  have moves := moves condition hc
  split at moves
  next carried =>
    obtain ⟨hidden, hh, isCarried⟩ := carried
    obtain ⟨whole, ⟨r, hr, into, back⟩, each⟩ := moves
    obtain ⟨hr, tying⟩ := List.mem_filter.mp hr
    have kept := back _ (((hg whole).1 r (List.mem_cons_of_mem _ hr) _).mp (into _ fact))
    rw [List.map_map] at kept
    refine (List.map_congr_left fun v hv => ?_) ▸ kept
    split
    · rfl
    next other =>
      have long : 1 < condition.variables.length := by
        match condition.variables, hv, hh with
        | [_], hv, hh => simp_all
        | _ :: _ :: _, _, _ => simp
      exact ((hg whole).2 _ (shown v hv ((each v hv).resolve_right other))
        ⟨r, hr, of_decide_eq_true tying, _, into _ fact, by simpa, List.mem_map_of_mem hv⟩).symm
  next uncarried =>
    obtain ⟨r, hr, into, back⟩ := (matched.1 _ hc).2
    have inside : ∀ a ∈ condition.variables.map symbols, O.lexicon.Domain row a := by
      rcases moves with all | ⟨first, gives⟩
      · exact List.forall_mem_map.mpr fun v hv => .inl (shown v hv (all v hv))
      · have gives := gives _ fact
        match condition.variables, shown, first, gives with
        | [], _, _, _ => simp
        | v :: rest, shown, first, gives =>
          have word := shown v (by simp) (first v rfl)
          exact List.forall_mem_cons.mpr ⟨.inl word, fun a ha => .inr ⟨_, word, gives a ha⟩⟩
    have kept := back _ ((hf.hom r hr _ inside).mp (into _ fact))
    rw [List.map_map] at kept
    exact (List.map_congr_left fun v hv => (if_neg fun h => uncarried ⟨v, hv, h⟩).symm) ▸ kept

/-- Each variable has a new word, such that all conditions hold of the new words. -/
theorem exists_words (hf : O.lexicon.IsRowMap isWhole row f) (matched : O.RelationsMatch rule)
    (moves : O.HiddenMove isWhole rule)
    (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition)
    (shown : ∀ v ∈ constrained rule, O.IsInRow rule v → row (symbolOf O rule fillers solved v)) :
    ∃ word : Nat → Nat, (∀ condition ∈ rule.conditions, condition.variables.map word ∈ O.tuples condition) ∧
      ∀ v ∈ constrained rule, word v ∈ O.members rule v ∧
        (O.IsInRow rule v → O.counterpart rule v (word v) = some (f (symbolOf O rule fillers solved v))) := by
  obtain ⟨g, hg⟩ : ∃ g, isWhole →
      IsHom O.lexicon.relations g ∧ ∀ a, row a → O.lexicon.IsRelated a → f a = g a := by
    cases isWhole
    · exact ⟨f, nofun⟩
    · exact (hf.whole rfl).imp fun _ h _ => h
  let symbols := symbolOf O rule fillers solved
  let image v := if O.IsCarried rule v then g (symbols v) else f (symbols v)
  let Fits v word := word ∈ O.members rule v ∧ O.counterpart rule v word = some (image v)
  have named {condition v} (hc : condition ∈ rule.conditions) (hv : v ∈ condition.variables) :
    v ∈ constrained rule := List.mem_flatMap_of_mem hc hv
  have moved (condition) (hc : condition ∈ rule.conditions) :
      ∃ t ∈ O.tuples condition, ∀ pair ∈ condition.variables.zip t, Fits pair.1 pair.2 := by
    obtain ⟨t, ht, same⟩ := holds_iff.mp (holds condition hc)
    have fact : condition.variables.map symbols ∈ O.facts rule condition :=
      (mem_facts matched hc).mpr ⟨t, ht, fun pair h => by
        simp [symbols, symbolOf, (map_eq_map_iff_zip.mp same).2 pair h]⟩
    obtain ⟨t, ht, each⟩ := (mem_facts (symbols := image) matched hc).mp
      (facts_map hf hg matched moves hc (fun v hv => shown v (named hc hv)) fact)
    refine ⟨t, ht, fun (v, word) h => ?_⟩
    have member := mem_members.mpr ⟨condition, hc, t, ht, h⟩
    obtain ⟨s, hs⟩ := Option.isSome_iff_exists.mp
      ((matched.counterparts (named hc (List.of_mem_zip h).1)).1 word member).1
    exact ⟨member, by simpa [hs] using each _ h⟩
  have : ∀ v, ∃ word, v ∈ constrained rule → Fits v word := fun v => by
    by_cases hv : v ∈ constrained rule
    · obtain ⟨condition, hc, hv⟩ := List.mem_flatMap.mp hv
      obtain ⟨t, ht, each⟩ := moved condition hc
      obtain ⟨word, pair⟩ := exists_mem_zip ((matched.1 _ hc).1 t ht).symm hv
      exact ⟨word, fun _ => each _ pair⟩
    · exact ⟨0, (absurd · hv)⟩
  obtain ⟨word, fits⟩ := Classical.axiomOfChoice this
  refine ⟨word, fun condition hc => ?_, fun v hv => ⟨(fits v hv).1, fun inRow => ?_⟩⟩
  · obtain ⟨t, ht, each⟩ := moved condition hc
    suffices condition.variables.map word = t.map id by simpa [this]
    refine map_eq_map_iff_zip.mpr ⟨((matched.1 _ hc).1 t ht).symm, fun (v, other) h => ?_⟩
    have hv := named hc (List.of_mem_zip h).1
    exact (matched.counterparts hv).2.2 _ (List.mem_map_of_mem (List.mem_append_right _ (fits v hv).1))
      _ (List.mem_map_of_mem (List.mem_append_right _ (each _ h).1)) ((fits v hv).2.trans (each _ h).2.symm)
  · exact (fits v hv).2.trans (congrArg some (if_neg fun carried => carried.1 inRow))

end Lexsym.Soundness

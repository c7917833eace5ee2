import Lexsym.Thm.Soundness.Conditions

/-! The same rules derive a row's image, by induction on its derivation. -/

namespace Lexsym.Soundness

open Overlay

variable {O : Overlay} {isWhole : Bool} {row : Nat → Prop} {f : Nat → Nat} {rule : Rule Atom Atom}
  {fillers : List (Phrase Atom Atom)} {solved : Solution Atom} {v : Nat} {phrase : Phrase Atom Atom}

def IsWord (O : Overlay) (phrase : Phrase Atom Atom) : Prop :=
  ∃ word ∈ O.words, word.category = phrase.category ∧ word.tokens = phrase.tokens ∧
    word.symbol = phrase.symbol

structure IsImage (O : Overlay) (row : Nat → Prop) (f : Nat → Nat) (p q : Phrase Atom Atom) : Prop where
  derived : O.grammar.Derives q
  category : q.category = p.category
  start : q.start = p.start
  tokens : q.tokens = p.tokens.map (Atom.map f)
  parts : ∀ part, TextFollows row f (p.parts.getD part none) (q.parts.getD part none)
  word : p.symbol.isSome → IsWord O p ∧ IsWord O q

theorem clears_of_respects (passes : O.respects isWhole) (obstacle : Obstacle) :
    O.clears O.lexicon.peers isWhole obstacle := by
  have none := List.filter_eq_nil_iff.mp (List.isEmpty_iff.mp passes) obstacle (by cases obstacle <;> decide)
  simpa using none

/-- A word in a hole that a condition is on is spelled as its counterpart. -/
theorem spelled_of_isWord (has : O.HasCounterparts rule v) (isWord : IsWord O phrase)
    (hole : (holes rule.pattern)[v]? = some phrase.category) :
    ∃ word ∈ O.candidates rule v, phrase.symbol = some word ∧
      ∃ s, O.counterpart rule v word = some s ∧ phrase.tokens = [.symbol s] := by
  obtain ⟨filler, listed, category, tokens, symbol⟩ := isWord
  have fills : filler ∈ O.fillers rule v := List.mem_filter.mpr ⟨listed, by simp [hole, category]⟩
  obtain ⟨word, hw, s, hs, spelled⟩ := has.2.1 filler fills
  exact ⟨word, List.mem_append_left _ (List.mem_filterMap.mpr ⟨filler, fills, hw⟩), symbol ▸ hw, s, hs,
    tokens ▸ spelled⟩

theorem mem_written {part} : v ∈ written part ↔ .solved v ∈ pieces part := by
  refine List.mem_filterMap.trans ⟨fun ⟨piece, h, same⟩ => ?_, fun h => ⟨_, h, rfl⟩⟩
  cases piece <;> cases same
  exact h

theorem mem_parts {part templates} (stated : rule.parts.getD part none = some templates) :
    rule.parts[part]? = some (some templates) := by
  rw [List.getD_eq_getElem?_getD] at stated
  cases h : rule.parts[part]? <;> simp_all

theorem target_mem_parts (h : v ∈ written (rule.parts.getD 0 none)) : rule.parts.getD 0 none ∈ rule.parts := by
  cases stated : rule.parts.getD 0 none with
  | none => rw [stated] at h; cases h
  | some => exact List.mem_of_getElem? (mem_parts stated)

/-- A solved variable writes the counterpart of its word. -/
theorem solved_shows {part} (shows : O.SolvedShow rule) (hp : part ∈ rule.parts) (hv : v ∈ written part)
    (count : fillers.length = (holes rule.pattern).length)
    (meant : ∀ value ∈ solved, value.2 ∈ O.meanings.getD value.1 [])
    (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition) :
    v ∈ constrained rule ∧ O.grammar.writePiece fillers solved (.solved v) =
      some [.symbol (symbolOf O rule fillers solved v)] := by
  obtain ⟨late, inRow, writes, each⟩ := shows part hp v hv
  have named : v ∈ constrained rule :=
    (of_decide_eq_true (writes.2.2 _ (mem_written.mp (inRow.resolve_left (by omega)).1))).2
  obtain ⟨word, member, known⟩ := value_mem_members holds named
  obtain ⟨pair, there, rfl⟩ := Option.map_eq_some_iff.mp (value_solved (count ▸ late) ▸ known)
  obtain ⟨s, hs, only⟩ := each _ member
  have meaning := List.mem_singleton.mp (only ▸ meant pair (List.mem_of_getElem? there))
  exact ⟨named, by simp [writePiece_solved (count ▸ late), there, symbolOf, known, Option.mem_def.mp hs, meaning]⟩

section Step

variable {image : Phrase Atom Atom → Phrase Atom Atom} (hf : O.lexicon.IsRowMap isWhole row f)
  (mapped : ∀ p ∈ fillers, IsImage O row f p (image p))
  (categories : fillers.map (·.category) = holes rule.pattern)
  (meant : ∀ value ∈ solved, value.2 ∈ O.meanings.getD value.1 [])
  (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition)
  (matched : O.RelationsMatch rule)

include mapped categories holds matched in
/-- A hole that a condition is on has one symbol, and so has its image. -/
theorem hole_symbols (hv : v ∈ constrained rule) (early : v < fillers.length) :
    fillers[v].tokens = [.symbol (symbolOf O rule fillers solved v)] ∧
      ∃ word ∈ O.candidates rule v, (image fillers[v]).symbol = some word ∧
        O.counterpart rule v word = some (f (symbolOf O rule fillers solved v)) := by
  have isImage := mapped _ (List.getElem_mem early)
  have hole : (holes rule.pattern)[v]? = some fillers[v].category := by simp [← categories, early]
  obtain ⟨_, -, known⟩ := value_mem_members holds hv
  obtain ⟨old, new⟩ := isImage.word (by simp [← value_hole (solved := solved) early, known])
  obtain ⟨_, -, symbol, s, hs, tokens⟩ := spelled_of_isWord (matched.counterparts hv) old hole
  obtain ⟨word, hw, symbol', s', hs', tokens'⟩ :=
    spelled_of_isWord (matched.counterparts hv) new (isImage.category ▸ hole)
  have same : symbolOf O rule fillers solved v = s := by simp [symbolOf, value_hole early, symbol, hs]
  obtain rfl : s' = f s := by simpa [tokens, tokens', Atom.map] using isImage.tokens
  exact same ▸ ⟨tokens, word, hw, symbol', hs'⟩

include hf mapped categories meant holds matched in
theorem exists_solution (moves : O.HiddenMove isWhole rule)
    (shown : ∀ v ∈ constrained rule, O.IsInRow rule v → row (symbolOf O rule fillers solved v)) :
    ∃ solved' : Solution Atom, (∀ value ∈ solved', value.2 ∈ O.meanings.getD value.1 []) ∧
      (∀ condition ∈ rule.conditions, O.grammar.Holds (fillers.map image) solved' condition) ∧
      ∀ v ∈ constrained rule, O.IsInRow rule v →
        symbolOf O rule (fillers.map image) solved' v = f (symbolOf O rule fillers solved v) := by
  have count : fillers.length = (holes rule.pattern).length := by simp [← categories]
  obtain ⟨word, facts, fits⟩ := exists_words hf matched moves holds shown
  let solved' : Solution Atom := solved.mapIdx fun i old =>
    let v := fillers.length + i
    if v ∈ constrained rule then (word v, (O.meanings.getD (word v) []).headD []) else old
  have values (v) (hv : v ∈ constrained rule) : value (fillers.map image) solved' v = some (word v) := by
    by_cases early : v < fillers.length
    · obtain ⟨-, new, hn, symbol, same⟩ := hole_symbols mapped categories holds matched hv early
      rw [value_hole (by simpa), List.getElem_map, symbol]
      exact congrArg some ((matched.counterparts hv).2.2 _ (List.mem_map_of_mem hn)
        _ (List.mem_map_of_mem (List.mem_append_right _ (fits v hv).1))
        (same.trans ((fits v hv).2 (.inl (count ▸ early))).symm))
    · have late := Nat.le_of_not_lt early
      obtain ⟨_, -, known⟩ := value_mem_members holds hv
      obtain ⟨_, there, -⟩ := Option.map_eq_some_iff.mp (value_solved late ▸ known)
      rw [value_solved (by simpa)]
      simp [solved', there, Nat.add_sub_cancel' late, hv]
  refine ⟨solved', fun pair h => ?_, fun condition hc => ?_, fun v hv inRow => ?_⟩
  · obtain ⟨i, hi, rfl⟩ := List.mem_mapIdx.mp h
    dsimp only
    split
    next hv =>
      obtain ⟨_, _, meanings⟩ := List.exists_cons_of_ne_nil ((matched.counterparts hv).1 _ (fits _ hv).1).2
      dsimp only
      rw [meanings]
      exact List.mem_cons_self
    · exact meant _ (List.getElem_mem hi)
  · refine holds_iff.mpr ⟨_, facts condition hc, ?_⟩
    rw [List.map_map]
    exact List.map_congr_left fun v hv => values v (List.mem_flatMap_of_mem hc hv)
  · rw [symbolOf, values v hv, Option.getD_some, (fits v hv).2 inRow]
    rfl

include hf mapped in
theorem writePiece_follows {solved' : Solution Atom} {piece : Piece Atom}
    (fixed : IsFixed O.lexicon.peers (O.literalsOf piece)) (other : ∀ v, piece ≠ .solved v) :
    TextFollows row f (O.grammar.writePiece fillers solved piece)
      (O.grammar.writePiece (fillers.map image) solved' piece) := by
  cases piece with
  | text text => exact .some fun inside => (fixed.map_eq hf inside).symm
  | part hole part =>
    simp only [Grammar.writePiece, List.getElem?_map]
    cases there : fillers[hole]? with
    | none => exact .none
    | some p => exact (mapped p (List.mem_of_getElem? there)).parts part
  | position hole =>
    simp only [Grammar.writePiece, List.getElem?_map]
    cases there : fillers[hole]? with
    | none => exact .none
    | some p =>
      refine .some fun inside => ?_
      dsimp only
      rw [(mapped p (List.mem_of_getElem? there)).start]
      refine (IsFixed.map_eq hf (List.forall_mem_singleton.mpr ?_) inside).symm
      rw [List.getD_eq_getElem?_getD]
      cases numeral : O.numerals[p.start]? with
      | none => simp [images]
      | some atom => exact fixed atom (List.mem_of_getElem? numeral)
  | solved v => exact absurd rfl (other v)

end Step

/-- The outermost rule's target holds the symbol of each solved variable that it writes. -/
theorem solved_in_target (shows : O.SolvedShow rule) (hv : v ∈ written (rule.parts.getD 0 none))
    (derived : ∀ filler ∈ fillers, O.grammar.Derives filler)
    (categories : fillers.map (·.category) = holes rule.pattern)
    (meant : ∀ value ∈ solved, value.2 ∈ O.meanings.getD value.1 [])
    (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition) :
    .symbol (symbolOf O rule fillers solved v) ∈ ((O.grammar.write fillers solved rule).getD 0 none).getD [] := by
  have hp := target_mem_parts hv
  have shown := (solved_shows shows hp hv (by simp [← categories]) meant holds).2
  obtain ⟨text, wrote⟩ := Option.isSome_iff_exists.mp (write_isSome (shows _ hp v hv).2.2.1 categories holds
    fun filler h => sureParts_sound (derived filler h))
  rw [wrote]
  obtain ⟨joiner, -, wrote⟩ := Option.bind_eq_some_iff.mp (write_getD _ _ ▸ wrote)
  obtain ⟨templates, stated, wrote⟩ := Option.bind_eq_some_iff.mp wrote
  rw [stated] at hv
  exact writePiece_subset wrote (mem_written.mp hv) shown List.mem_cons_self

theorem exists_image (passes : O.respects isWhole) (hf : O.lexicon.IsRowMap isWhole row f)
    (derived : O.grammar.Derives phrase) (source : Within row phrase.tokens)
    (target : O.IsOutermost phrase.category → Within row ((phrase.parts.getD 0 none).getD [])) :
    ∃ image, IsImage O row f phrase image := by
  have clears := clears_of_respects passes
  induction derived with
  | @word word listed start =>
    obtain ⟨other, ho, category, tokens, meaning⟩ := word_image hf
      (of_decide_eq_true (clears .word) _ listed) (of_decide_eq_true (clears .meaning) _ listed) source
    exact ⟨_, .word (G := O.grammar) ho start, category, rfl, tokens,
      fun | 0 => .some meaning | _ + 1 => .none,
      fun _ => ⟨⟨word, listed, rfl, rfl, rfl⟩, other, ho, rfl, rfl, rfl⟩⟩
  | @rule rule start tokens fillers solved listed derived filled meant holds ih =>
    have stay : O.LiteralsStay _ rule := of_decide_eq_true (clears .literal) _ listed
    have matched : O.RelationsMatch rule := of_decide_eq_true (clears .relation) _ listed
    have shows : O.SolvedShow rule := of_decide_eq_true (clears .solved) _ listed
    obtain ⟨categories, literal, inside⟩ := fill_parts filled
    have count : fillers.length = (holes rule.pattern).length := by simp [← categories]
    have : ∀ p, ∃ q, p ∈ fillers → IsImage O row f p q := fun p => by
      by_cases hp : p ∈ fillers
      · exact (ih p hp (source.mono (inside p hp)) fun outermost =>
          absurd (categories ▸ List.mem_map_of_mem hp) (outermost.2 _ listed)).imp fun _ h _ => h
      · exact ⟨p, (absurd · hp)⟩
    obtain ⟨image, mapped⟩ := Classical.axiomOfChoice this
    obtain ⟨solved', meant', holds', moved⟩ := exists_solution hf mapped categories meant holds matched
      (of_decide_eq_true (clears .hidden) _ listed) fun v hv inRow => by
        rcases inRow with early | ⟨shown, outermost⟩
        · have early := count ▸ early
          exact source _ (inside _ (List.getElem_mem early)
            ((hole_symbols mapped categories holds matched hv early).1 ▸ List.mem_cons_self))
        · exact target outermost _ (solved_in_target shows shown derived categories meant holds)
    have filled' := fill_map filled (stay.1.map_eq hf (source.mono literal))
      fun p hp => ⟨(mapped p hp).category, (mapped p hp).start, (mapped p hp).tokens⟩
    refine ⟨_, .rule listed (List.forall_mem_map.mpr fun p hp => (mapped p hp).derived) filled' meant' holds',
      rfl, rfl, rfl, fun part => ?_, nofun⟩
    dsimp only
    rw [write_getD, write_getD]
    cases joined : O.joiners[part]? with
    | none => exact .none
    | some joiner => cases stated : rule.parts.getD part none with
      | none => exact .none
      | some templates =>
        have there := mem_parts stated
        have fixed := stay.2 (joiner, some templates)
          (List.mem_of_getElem? (List.getElem?_zip_eq_some.mpr ⟨joined, there⟩))
        refine writePart_follows hf fixed.1 fun piece hp => ?_
        by_cases isSolved : ∃ v, piece = .solved v
        · obtain ⟨v, rfl⟩ := isSolved
          have hv : v ∈ written (some templates) := mem_written.mpr hp
          have hp := List.mem_of_getElem? there
          have ⟨named, old⟩ := solved_shows shows hp hv count meant holds
          rw [old, (solved_shows shows hp hv (by simpa) meant' holds').2, moved v named (shows _ hp v hv).2.1]
          exact .some fun _ => rfl
        · exact writePiece_follows hf mapped (fixed.2 piece hp) (not_exists.mp isSolved)

end Lexsym.Soundness

import Lexsym.Thm.Soundness.Templates

/-! A derived phrase has each part that `sureParts` gives to its category. -/

namespace Lexsym.Soundness

variable {O : Overlay} {rule : Rule Atom Atom} {fillers : List (Phrase Atom Atom)}
  {solved : Solution Atom} {v : Nat}

/-- The word that a variable has in one use of a rule. -/
def value (fillers : List (Phrase Atom Atom)) (solved : Solution Atom) (v : Nat) : Option Nat :=
  (fillers.map (·.symbol) ++ solved.map (some ·.1)).getD v none

theorem value_hole (h : v < fillers.length) : value fillers solved v = fillers[v].symbol := by
  simp [value, List.getElem?_append_left, h]

theorem value_solved (h : fillers.length ≤ v) :
    value fillers solved v = solved[v - fillers.length]?.map (·.1) := by
  simp only [value, List.getD_eq_getElem?_getD]
  rw [List.getElem?_append_right (by simpa), List.length_map, List.getElem?_map]
  cases solved[v - fillers.length]? <;> rfl

theorem writePiece_solved (h : fillers.length ≤ v) :
    O.grammar.writePiece fillers solved (.solved v) = solved[v - fillers.length]?.map (·.2) :=
  if_neg (by omega)

theorem holds_iff {condition : Condition} : O.grammar.Holds fillers solved condition ↔
    ∃ t ∈ O.tuples condition, condition.variables.map (value fillers solved) = t.map some := Iff.rfl

theorem mem_members {word : Nat} : word ∈ O.members rule v ↔
    ∃ condition ∈ rule.conditions, ∃ t ∈ O.tuples condition, (v, word) ∈ condition.variables.zip t := by
  simp [Overlay.members]

theorem map_eq_map_iff_zip {α β γ : Type} {g : α → γ} {h : β → γ} {as : List α} {bs : List β} :
    as.map g = bs.map h ↔ as.length = bs.length ∧ ∀ pair ∈ as.zip bs, g pair.1 = h pair.2 := by
  induction as generalizing bs with
  | nil => cases bs <;> simp
  | cons a rest ih => cases bs <;> simp [ih, -Prod.forall, and_left_comm]

theorem exists_mem_zip {α β : Type} {as : List α} {bs : List β} {a : α} (same : as.length = bs.length)
    (h : a ∈ as) : ∃ b, (a, b) ∈ as.zip bs := by
  rw [← List.map_fst_zip (Nat.le_of_eq same)] at h
  simpa using h

theorem value_mem_members (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition)
    (hv : v ∈ constrained rule) : ∃ word ∈ O.members rule v, value fillers solved v = some word := by
  obtain ⟨condition, hc, hv⟩ := List.mem_flatMap.mp hv
  obtain ⟨t, ht, same⟩ := holds_iff.mp (holds condition hc)
  obtain ⟨length, each⟩ := map_eq_map_iff_zip.mp same
  obtain ⟨word, pair⟩ := exists_mem_zip length hv
  exact ⟨word, mem_members.mpr ⟨condition, hc, t, ht, pair⟩, each _ pair⟩

theorem prune_closed (fuel : Nat) (all : List (Nat × Nat)) :
    ∀ pair ∈ O.prune fuel all, O.HasPart (O.prune fuel all) pair := by
  fun_induction Overlay.prune O fuel all with
  | case1 => simp
  | case2 | case3 => assumption

theorem write_isSome {sure part} (writes : O.Writes rule sure part)
    (categories : fillers.map (·.category) = holes rule.pattern)
    (holds : ∀ condition ∈ rule.conditions, O.grammar.Holds fillers solved condition)
    (has : ∀ filler ∈ fillers, ∀ part, (filler.category, part) ∈ sure → (filler.parts.getD part none).isSome) :
    ((O.grammar.write fillers solved rule).getD part none).isSome := by
  obtain ⟨joined, stated, each⟩ := writes
  obtain ⟨templates, ht⟩ := Option.isSome_iff_exists.mp stated
  rw [write_getD, List.getElem?_eq_getElem joined, ht]
  refine writePart_isSome fun piece hp => ?_
  have can := each piece (ht ▸ hp)
  cases piece <;> simp only [Overlay.canWrite, ← categories, decide_eq_true_eq, List.length_map] at can
  case text => rfl
  case part hole part =>
    obtain ⟨_, found, sure⟩ := can
    obtain ⟨filler, there, rfl⟩ := Option.map_eq_some_iff.mp (List.getElem?_map ▸ found)
    simpa [Grammar.writePiece, there] using has filler (List.mem_of_getElem? there) part sure
  case position => simpa [Grammar.writePiece]
  case solved v =>
    obtain ⟨word, -, known⟩ := value_mem_members holds can.2
    obtain ⟨_, there, -⟩ := Option.map_eq_some_iff.mp (value_solved can.1 ▸ known)
    simp [writePiece_solved can.1, there]

theorem sureParts_sound {phrase : Phrase Atom Atom} (derived : O.grammar.Derives phrase) :
    ∀ part, (phrase.category, part) ∈ O.sureParts → (phrase.parts.getD part none).isSome := by
  induction derived with
  | word listed =>
    intro part sure
    obtain rfl : part = 0 := (prune_closed _ _ _ sure).1 _ listed rfl
    rfl
  | rule listed _ filled _ holds ih =>
    exact fun part sure => write_isSome ((prune_closed _ _ _ sure).2 _ listed rfl) (fill_parts filled).1 holds ih

end Lexsym.Soundness

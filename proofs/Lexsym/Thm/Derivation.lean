import Lexsym.Spec.Derivation

/-! The stack machine accepts exactly what the grammar derives. -/

namespace Lexsym.Witness

variable {σ τ : Type} {G : Grammar σ τ} {fillers stack : List (Phrase σ τ)}

/-- What each step keeps true is true at the end. -/
theorem foldlM_keeps {α β : Type} {step : α → β → Option α} (Q : α → Prop)
    (keeps : ∀ a b c, step a b = some c → Q a → Q c) {items : List β} {first last : α}
    (run : items.foldlM step first = some last) (start : Q first) : Q last := by
  induction items generalizing first with
  | nil => cases run; exact start
  | cons item items ih =>
    obtain ⟨next, stepped, rest⟩ := Option.bind_eq_some_iff.mp run
    exact ih rest (keeps _ _ _ stepped start)

theorem eq_map_some {values : List (Option Nat)} {tuple : List Nat} :
    values = tuple.map some ↔ values.all (·.isSome) ∧ values.filterMap id = tuple := by
  constructor
  · rintro rfl; simp
  · rintro ⟨known, rfl⟩
    rw [List.map_filterMap_some_eq_filter_map_isSome, List.map_id,
      List.filter_eq_self.mpr (List.all_eq_true.mp known)]

theorem holds_iff {solved : Solution τ} {condition : Condition} :
    holds G fillers solved condition ↔ G.Holds fillers solved condition := by
  simp only [holds, Grammar.Holds, eq_map_some, Bool.and_eq_true, List.contains_iff_mem]
  exact ⟨fun h => ⟨_, h.2, h.1, rfl⟩, fun ⟨_, listed, known, same⟩ => ⟨known, same ▸ listed⟩⟩

theorem holes_of_fill {pattern : List (Element σ)} {start tokens}
    (filled : fill start pattern fillers = some tokens) : holes pattern = fillers.length := by
  fun_induction fill start pattern fillers generalizing tokens with
  | case1 => rfl
  | case2 _ _ _ _ ih | case3 _ _ _ _ _ _ ih =>
    obtain ⟨_, rest, -⟩ := Option.map_eq_some_iff.mp filled
    simpa [holes] using ih rest
  | case4 | case5 => cases filled

variable [DecidableEq τ]

theorem push_sound (stack : List (Phrase σ τ)) (node : Node τ) (next : List (Phrase σ τ))
    (pushed : push G stack node = some next) (derived : ∀ p ∈ stack, G.Derives p) :
    ∀ p ∈ next, G.Derives p := by
  cases node with
  | word index start =>
    obtain ⟨word, listed, rfl⟩ := Option.map_eq_some_iff.mp pushed
    exact List.forall_mem_cons.mpr ⟨.word (List.mem_of_getElem? listed) start, derived⟩
  | rule index start solved =>
    simp only [push, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.ite_some_none_eq_some,
      Bool.and_eq_true, List.all_eq_true, List.contains_iff_mem, holds_iff] at pushed
    obtain ⟨rule, listed, tokens, filled, ⟨meant, conditions⟩, rfl⟩ := pushed
    refine List.forall_mem_cons.mpr ⟨?_, fun p hp => derived p (List.mem_of_mem_drop hp)⟩
    exact .rule (List.mem_of_getElem? listed)
      (fun p hp => derived p (List.mem_of_mem_take (List.mem_reverse.mp hp))) filled meant conditions

/-- **What the stack machine accepts is derivable.** -/
theorem derive_sound {nodes : List (Node τ)} {source target}
    (accepted : derive G nodes = some (source, target)) : G.DerivesRow source target := by
  unfold derive at accepted
  split at accepted
  next phrase run =>
    obtain ⟨root, ⟨⟩⟩ := Option.ite_some_none_eq_some.mp accepted
    exact ⟨phrase, foldlM_keeps _ push_sound run nofun phrase (.head _), root.1, root.2, rfl, rfl⟩
  next => cases accepted

/-- Some nodes push these phrases in order, whatever lies below. -/
def Pushes (G : Grammar σ τ) (phrases : List (Phrase σ τ)) : Prop :=
  ∃ nodes : List (Node τ), ∀ stack, nodes.foldlM (push G) stack = some (phrases.reverse ++ stack)

theorem pushes_all (each : ∀ p ∈ fillers, Pushes G [p]) : Pushes G fillers := by
  induction fillers with
  | nil => exact ⟨[], fun _ => rfl⟩
  | cons p rest ih =>
    obtain ⟨⟨first, pushesFirst⟩, others⟩ := List.forall_mem_cons.mp each
    obtain ⟨later, pushesLater⟩ := ih others
    exact ⟨first ++ later, by simp [pushesFirst, pushesLater]⟩

theorem pushes_of_derives {phrase : Phrase σ τ} (derived : G.Derives phrase) : Pushes G [phrase] := by
  induction derived with
  | word listed start =>
    obtain ⟨index, found⟩ := List.getElem?_of_mem listed
    exact ⟨[.word index start], by simp [push, found]⟩
  | @rule rule start tokens fillers solved listed _ filled meant conditions ih =>
    obtain ⟨index, found⟩ := List.getElem?_of_mem listed
    obtain ⟨nodes, run⟩ := pushes_all ih
    refine ⟨nodes ++ [.rule index start solved], fun stack => ?_⟩
    have count := fillers.length_reverse.trans (holes_of_fill filled).symm
    have meant := List.all_eq_true.mpr fun value h => List.contains_iff_mem.mpr (meant value h)
    have conditions := List.all_eq_true.mpr fun c h => holds_iff.mpr (conditions c h)
    simp only [List.foldlM_append, run, List.foldlM_cons, push, found, Option.bind_eq_bind,
      Option.bind_some, List.take_left' count, List.drop_left' count, List.reverse_reverse, filled,
      meant, conditions]
    rfl

/-- **Every derivable row has a witness.** -/
theorem derive_complete {source target} (derived : G.DerivesRow source target) :
    ∃ nodes, derive G nodes = some (source, target) := by
  obtain ⟨phrase, derived, category, start, rfl, rfl⟩ := derived
  obtain ⟨nodes, run⟩ := pushes_of_derives derived
  exact ⟨nodes, by simp [derive, run, category, start]⟩

end Lexsym.Witness

import Lexsym.Thm.Soundness

/-! The hypotheses of `image_derivable` can be met, and its conclusion can fail without them. -/

namespace Lexsym.Soundness.Examples

/-- A sentence is a word of the class 1, and its target is the same word. The class has these of the
lexicon's two words, which are of one type. -/
def copying (words : List Nat) : Overlay where
  start := 0
  words := words.map fun word => ⟨1, [.symbol word], [.symbol word], some word⟩
  rules := [⟨0, [.hole 1], [some [[.part 0 0]]], []⟩]
  joiners := [[]]
  relations := []
  meanings := []
  numerals := []
  lexicon := ⟨2, [], [[[0], [1]]], []⟩
  spelled := []
  named := []

private theorem derives_first (rest : List Nat) :
    (copying (0 :: rest)).grammar.DerivesRow [.symbol 0] (some [.symbol 0]) :=
  ⟨_, .rule (start := 0) (fillers := [_]) (solved := []) List.mem_cons_self
    (List.forall_mem_singleton.mpr (.word List.mem_cons_self 0)) rfl nofun nofun, rfl, rfl, rfl, rfl⟩

private theorem isRowMap (words : List Nat) :
    (copying words).lexicon.IsRowMap false (InRow [.symbol 0] (some [.symbol 0])) fun _ => 1 := by
  refine ⟨by simp [InRow, copying], fun r hr t inside => ?_, nofun⟩
  simp [FeatureLexicon.Domain, FeatureLexicon.HasAttribute, FeatureLexicon.relations, InRow, copying]
    at hr inside
  match t with
  | [_] | [] | _ :: _ :: _ => rcases hr with rfl | rfl <;> simp_all

/-- The grammar that copies a word passes the condition, and so `cat cat` gives `dog dog`. -/
theorem copying_is_proved : (∀ isWhole, (copying [0, 1]).respects isWhole) ∧
    (copying [0, 1]).grammar.DerivesRow [.symbol 1] (some [.symbol 1]) :=
  have passes : ∀ isWhole, (copying [0, 1]).respects isWhole := by decide
  ⟨passes, image_derivable (passes false) (isRowMap _) (derives_first _)⟩

/-- If the class lacks `dog`, the condition fails, and the same map gives a row with no derivation. -/
theorem condition_is_needed : ¬ (copying [0]).respects false ∧
    ¬ (copying [0]).grammar.DerivesRow [.symbol 1] (some [.symbol 1]) := by
  refine ⟨by decide, fun ⟨phrase, derived, _, _, tokens, _⟩ => ?_⟩
  suffices phrase.tokens = [.symbol 0] by simp [tokens] at this
  clear tokens
  rename_i category start target
  clear category start target
  induction derived with
  | word listed => cases List.mem_singleton.mp listed; rfl
  | @rule _ _ _ fillers _ listed _ filled _ _ ih =>
    cases List.mem_singleton.mp listed
    match fillers with
    | [] | [_] | _ :: _ :: _ => simp_all [fill]

end Lexsym.Soundness.Examples

import Lexsym.Spec.Grammar

/-! Checking a derivation: a stack machine over its nodes, with no search. -/

namespace Lexsym.Witness

/-- A word or a rule of the grammar by its number, and where its phrase starts. -/
inductive Node (τ : Type)
  | word (index start : Nat)
  | rule (index start : Nat) (solved : Solution τ)

variable {σ τ : Type} [DecidableEq τ] (G : Grammar σ τ)

def holes (pattern : List (Element σ)) : Nat :=
  pattern.countP (· matches .hole _)

def holds (fillers : List (Phrase σ τ)) (solved : Solution τ) (condition : Condition) : Bool :=
  let symbols := fillers.map (·.symbol) ++ solved.map (some ·.1)
  let values := condition.variables.map (symbols.getD · none)
  values.all (·.isSome) && (G.relations.getD condition.relation []).contains (values.filterMap id)

/-- A word pushes its phrase. A rule first pops a phrase for each of its holes. -/
def push (stack : List (Phrase σ τ)) : Node τ → Option (List (Phrase σ τ))
  | .word index start => G.words[index]?.map fun word =>
    ⟨word.category, start, word.tokens, [some word.meaning], word.symbol⟩ :: stack
  | .rule index start solved => do
    let rule ← G.rules[index]?
    let fillers := (stack.take (holes rule.pattern)).reverse
    let tokens ← fill start rule.pattern fillers
    if solved.all (fun value => (G.meanings.getD value.1 []).contains value.2) &&
        rule.conditions.all (holds G fillers solved) then
      some (⟨rule.category, start, tokens, G.write fillers solved rule, none⟩ ::
        stack.drop (holes rule.pattern))
    else none

/-- The source and the target that the nodes derive, if they leave one sentence. -/
def derive (nodes : List (Node τ)) : Option (List σ × Option (List τ)) :=
  match nodes.foldlM (push G) [] with
  | some [phrase] =>
    if phrase.category = G.start ∧ phrase.start = 0 then
      some (phrase.tokens, phrase.parts.getD 0 none)
    else none
  | _ => none

end Lexsym.Witness

import Lexsym.Spec.Lexicon

/-!
A spec's grammar and its derivations. A source is a list of `σ`, and a meaning a list of `τ`.
Categories, parts, holes and the symbols of the spec's lexicon go by their numbers. Features are
relations, and a demand that two words agree is a pair of conditions with one variable in common.
-/

namespace Lexsym

inductive Element (σ : Type)
  | token (token : σ)
  | hole (category : Nat)

inductive Piece (τ : Type)
  | text (text : List τ)
  | part (hole part : Nat)
  /-- The number of the hole's first token in the sentence. -/
  | position (hole : Nat)
  /-- A meaning of the symbol that the conditions give to this variable. -/
  | solved (var : Nat)

/-- A fact of the spec's lexicon that must hold of a rule's variables. -/
structure Condition where
  relation : Nat
  variables : List Nat

/-- One word in one class, with one meaning. A learned word has no symbol. -/
structure Word (σ τ : Type) where
  category : Nat
  tokens : List σ
  meaning : List τ
  symbol : Option Nat

/-- A rule's variables are its holes, and after them those that only conditions give a value. -/
structure Rule (σ τ : Type) where
  category : Nat
  pattern : List (Element σ)
  /-- For each part of the meaning, the templates that are joined to make it, if the rule has it. -/
  parts : List (Option (List (List (Piece τ))))
  conditions : List Condition

structure Grammar (σ τ : Type) where
  start : Nat
  words : List (Word σ τ)
  rules : List (Rule σ τ)
  /-- For each part, what stands between its templates. -/
  joiners : List (List τ)
  relations : Lexicon Nat
  /-- For each symbol, its meanings. -/
  meanings : List (List (List τ))
  numeral : Nat → List τ
  isSpace : τ → Bool

/-- A word or a phrase that starts at a place in a sentence. -/
structure Phrase (σ τ : Type) where
  category : Nat
  start : Nat
  tokens : List σ
  parts : List (Option (List τ))
  symbol : Option Nat

variable {σ τ : Type}

/-- The tokens of a pattern that starts at `start`, if these phrases fill its holes in order. -/
def fill (start : Nat) : List (Element σ) → List (Phrase σ τ) → Option (List σ)
  | [], [] => some []
  | .token token :: rest, fillers => (token :: ·) <$> fill (start + 1) rest fillers
  | .hole category :: rest, filler :: fillers =>
    if filler.category = category ∧ filler.start = start then
      (filler.tokens ++ ·) <$> fill (start + filler.tokens.length) rest fillers
    else none
  | _, _ => none

/-- The value of each variable that is no hole: a symbol, and one of its meanings. -/
abbrev Solution (τ : Type) := List (Nat × List τ)

namespace Grammar

variable (G : Grammar σ τ) (fillers : List (Phrase σ τ)) (solved : Solution τ)

def Holds (condition : Condition) : Prop :=
  let symbols := fillers.map (·.symbol) ++ solved.map (some ·.1)
  ∃ tuple ∈ G.relations.getD condition.relation [],
    condition.variables.map (symbols.getD · none) = tuple.map some

def writePiece : Piece τ → Option (List τ)
  | .text text => some text
  | .part hole part => do (← fillers[hole]?).parts.getD part none
  | .position hole => fillers[hole]?.map (G.numeral ·.start)
  | .solved var => if var < fillers.length then none else solved[var - fillers.length]?.map (·.2)

/-- Joins the templates that are not blank. A part is absent if it takes one that a filler lacks. -/
def writePart (joiner : List τ) (templates : List (List (Piece τ))) : Option (List τ) := do
  let texts ← templates.mapM fun pieces => List.flatten <$> pieces.mapM (G.writePiece fillers solved)
  joiner.intercalate (texts.filter (!·.all G.isSpace))

def write (rule : Rule σ τ) : List (Option (List τ)) :=
  List.zipWith (fun joiner part => part.bind (G.writePart fillers solved joiner)) G.joiners rule.parts

inductive Derives : Phrase σ τ → Prop
  | word {word : Word σ τ} (listed : word ∈ G.words) (start : Nat) :
    Derives ⟨word.category, start, word.tokens, [some word.meaning], word.symbol⟩
  | rule {rule : Rule σ τ} {start tokens} {fillers : List (Phrase σ τ)} {solved : Solution τ}
      (listed : rule ∈ G.rules) (derived : ∀ filler ∈ fillers, Derives filler)
      (filled : fill start rule.pattern fillers = some tokens)
      (meant : ∀ value ∈ solved, value.2 ∈ G.meanings.getD value.1 [])
      (holds : ∀ condition ∈ rule.conditions, G.Holds fillers solved condition) :
    Derives ⟨rule.category, start, tokens, G.write fillers solved rule, none⟩

/-- The source is a sentence with this target, which is the first part of its meaning. A statement,
such as `2 + 2 = 4`, has none. -/
def DerivesRow (source : List σ) (target : Option (List τ)) : Prop :=
  ∃ phrase, G.Derives phrase ∧ phrase.category = G.start ∧ phrase.start = 0 ∧
    phrase.tokens = source ∧ phrase.parts.getD 0 none = target

end Grammar

end Lexsym

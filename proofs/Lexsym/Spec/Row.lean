import Lexsym.Spec.Derivation
import Lexsym.Spec.Image
import Lexsym.Spec.Rewriting

/-! What a certificate claims of a row, and the check of the row's whole line. -/

namespace Lexsym.Witness

/-- A spec's grammar, and how a row's texts are compared with what it derives. -/
structure Language where
  grammar : Grammar String Char
  sourceSplit : Split
  targetSplit : Split
  respellings : List (List String × List String)

/-- The lines of a certificate that are taken on trust. -/
structure Premises where
  language : Option Language := none
  equations : Option Equations := none
  /-- The number of symbols, and the relations among them. -/
  lexicon : Option (Nat × Lexicon Nat) := none
  spelling : Option Spelling := none
  parents : Array Parent := #[]

inductive Claim
  | valid
  | checked
  | preservesLexicon
  /-- `sampled`, `unknown` or `invalid`. -/
  | nothing

/-- From the left, replaces the longest list that fits, and of equally long ones the earliest.
`skip` counts the tokens that the last replacement still covers. -/
def respell (respellings : List (List String × List String)) : (skip : Nat) → List String → List String
  | _, [] => []
  | skip + 1, _ :: rest => respell respellings skip rest
  | 0, token :: rest =>
    let longer best next :=
      if best.1.length < next.1.length && next.1.isPrefixOf (token :: rest) then next else best
    let best := respellings.foldl longer ([], [token])
    best.2 ++ respell respellings (best.1.length - 1) rest

variable (R : Reader) (P : Premises)

/-- The source's tokens, with and without its capital. -/
def Language.readings (language : Language) (source : Text) : List (List String) :=
  let tokens := R.tokens language.sourceSplit source
  [tokens, tokens.modifyHead R.lowerFirst]

def Language.sameTokens (language : Language) (meaning target : Text) : Bool :=
  let (a, b) := (R.tokens language.targetSplit meaning, R.tokens language.targetSplit target)
  a == b || respell language.respellings 0 a == respell language.respellings 0 b

/-- The grammar derives the source with the target's tokens, or with an equal term. -/
def Derivable (texts : List Text) : Prop :=
  ∃ language ∈ P.language, ∃ source, ∃ tokens ∈ language.readings R source,
    texts = [source] ∧ language.grammar.DerivesRow tokens none ∨
    ∃ target meaning, texts = [source, target] ∧ language.grammar.DerivesRow tokens (some meaning) ∧
      (language.sameTokens R meaning target ∨
        ∃ E ∈ P.equations, ∃ a ∈ R.term meaning, ∃ b ∈ R.term target, E.Equal a b)

/-- The row is a parent's image under a local map that merges none of its symbols. -/
def PreservesLexicon (texts : List Text) : Prop :=
  ∃ lexicon ∈ P.lexicon, ∃ S ∈ P.spelling, ∃ parent ∈ P.parents, ∃ f,
    IsImage R S parent f texts ∧ IsHomOn lexicon.2 (· ∈ parent.symbols) f ∧
      ∀ a ∈ parent.symbols, ∀ b ∈ parent.symbols, f a = f b → a = b

/-- The row is a parent's image under an automorphism of a lexicon that was given. -/
def Symmetric (texts : List Text) : Prop :=
  ∃ lexicon ∈ P.lexicon, ∃ S ∈ P.spelling, ∃ parent ∈ P.parents, ∃ f,
    IsImage R S parent f texts ∧ IsAutomorphism lexicon.2 f ∧ S.given

def Claim.Holds (texts : List Text) : Claim → Prop
  | .valid => Derivable R P texts ∨ Symmetric R P texts
  | .checked => Derivable R P texts
  | .preservesLexicon => PreservesLexicon R P texts
  | .nothing => True

/-! The checker. -/

structure Image where
  parent : Nat
  moves : Kernel.Moves
  edits : Edits

structure Row where
  texts : List Text
  claim : Claim
  derivation : Option (List (Node Char))
  steps : Option (List Step)
  image : Option Image

def checkTarget (language : Language) (meaning target : Text) : Option (List Step) → Bool
  | none => language.sameTokens R meaning target
  | some steps => P.equations.any fun E =>
    (R.term meaning).any fun a => (R.term target).any fun b => rewrites E steps a b

def checkDerivation (row : Row) : Bool :=
  P.language.any fun language =>
    match row.texts, row.derivation.bind (derive language.grammar) with
    | [source], some (tokens, none) =>
      (language.readings R source).contains tokens && row.steps.isNone
    | [source, target], some (tokens, some meaning) =>
      (language.readings R source).contains tokens && checkTarget R P language meaning target row.steps
    | _, _ => false

def checkImage (global : Bool) (row : Row) : Bool :=
  P.lexicon.any fun (size, L) => P.spelling.any fun S => row.image.any fun image =>
    P.parents[image.parent]?.any fun parent =>
      isImage R S parent (Kernel.image image.moves) image.edits row.texts &&
        if global then S.given && isAutomorphism size L image.moves
        else isLocalMap size L parent.symbols image.moves

def checkRow (row : Row) : Bool :=
  match row.claim with
  | .valid => if row.derivation.isSome then checkDerivation R P row else checkImage R P true row
  | .checked => checkDerivation R P row
  | .preservesLexicon => checkImage R P false row
  | .nothing => true

end Lexsym.Witness

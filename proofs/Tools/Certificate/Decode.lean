import Lexsym.Spec.Row
import Tools.Certificate.Json
import Tools.Certificate.Text

/-! The values of a certificate's lines, as docs/reference/certificates.md has them.
`none` is malformed. -/

namespace Lexsym.Witness

open Json

private def oneOf {α : Type} (names : List (String × α)) (json : Json) : Option α :=
  json.asString.bind (names.lookup ·)

private def asSymbol (json : Json) : Option Nat :=
  json.asNat.filter (· < 2 ^ 32)

def asSymbols : Json → Option (List Nat) :=
  asList asSymbol

def asMoves : Json → Option Kernel.Moves :=
  asList (asPair asSymbol asSymbol)

private def asSplit : Json → Option Split :=
  oneOf [("words", .words), ("unspaced", .unspaced), ("characters", .characters), ("spaces", .spaces)]

def asTables (json : Json) : Option Tables := do
  let asChar json := if let some [c] := asText json then some c else none
  let asClass := oneOf
    [("space", .space), ("mark", .mark false), ("letter-mark", .mark true), ("sign", Class.sign)]
  some ⟨.ofList (← json.get "characters" (asList (asPair asChar asClass))),
    .ofList (← json.get "capitals" (asList (asPair asString asString)))⟩

private def asWord (json : Json) : Option (Word String Char) := do
  some ⟨← json.get "category" asNat, ← json.get "tokens" (asList asString),
    ← json.get "meaning" asText, ← json.get "symbol" (orNull asSymbol)⟩

private def asElement : Json → Option (Element String)
  | .object [("token", token)] => token.asString.map .token
  | .object [("hole", category)] => category.asNat.map .hole
  | _ => none

private def asPiece : Json → Option (Piece Char)
  | .object [("text", text)] => text.asText.map .text
  | .object [("part", pair)] => (asPair asNat asNat pair).map fun (hole, part) => .part hole part
  | .object [("position", hole)] => hole.asNat.map .position
  | .object [("solved", var)] => var.asNat.map .solved
  | _ => none

private def asCondition (json : Json) : Option Condition := do
  some ⟨← json.get "relation" asNat, ← json.get "variables" (asList asNat)⟩

private def asRule (json : Json) : Option (Rule String Char) := do
  some ⟨← json.get "category" asNat, ← json.get "pattern" (asList asElement),
    ← json.get "parts" (asList (orNull (asList (asList asPiece)))),
    ← json.get "conditions" (asList asCondition)⟩

def asLanguage (json : Json) : Option Language := do
  let (sourceSplit, targetSplit) ← json.get "splits" (asPair asSplit asSplit)
  let grammar := {
    start := ← json.get "start" asNat
    words := ← json.get "words" (asList asWord)
    rules := ← json.get "rules" (asList asRule)
    joiners := ← json.get "joiners" (asList asText)
    relations := ← json.get "relations" (asList (asList asSymbols))
    meanings := ← json.get "meanings" (asList (asList asText))
    numeral := Nat.toDigits 10
    isSpace }
  let respellings ← json.get "respellings" (asList (asPair (asList asString) (asList asString)))
  some { grammar, sourceSplit, targetSplit, respellings }

/-- `some none` if the nodes are not one whole term. -/
private def asTerm (json : Json) : Option (Option Term) := do
  let push (stack : List Term) := fun (name, arity) =>
    let arguments := stack.take arity
    if arguments.length = arity then some (⟨name, arguments⟩ :: stack.drop arity) else none
  let stack := (← asList (asPair asString asNat) json).reverse.foldlM push []
  some (if let some [term] := stack then some term else none)

def asEquations (json : Json) : Option Equations := do
  let asRule json := do
    let _ ← json.get "name" asString
    some (← (json.get "from" asTerm).join, ← (json.get "to" asTerm).join)
  some ⟨← json.get "commutative" (asList asString), ← json.get "associative" (asList asString),
    ← json.get "rules" (asList asRule)⟩

def asLexicon (json : Json) : Option (Nat × Lexicon Nat) := do
  let asRelation json := do some (← json.get "name" asString, ← json.get "tuples" (asList asSymbols))
  let names ← json.get "names" (asList asString)
  let (titles, relations) := (← json.get "relations" (asList asRelation)).unzip
  let areDistinct names := (Std.HashMap.unitOfList (α := String) names).size == names.length
  let size := names.length
  let isRelation tuples := tuples.head?.any fun first =>
    !first.isEmpty && tuples.all fun tuple => tuple.length == first.length && tuple.all (· < size)
  if areDistinct names && areDistinct titles && relations.all isRelation then some (size, relations)
  else none

def asSpelling (json : Json) : Option Spelling := do
  some ⟨← json.get "given" asBool, ← json.get "splits" (asList (orNull asSplit)),
    ← json.get "forms" (asList (asList (asList asText))),
    ← json.get "articles" (asList (asPair asText asText))⟩

def asParent (json : Json) : Option Parent := do
  let asSegment json := do
    some ⟨← json.get "text" asText, ← json.get "mention" (orNull (asPair asSymbol asNat))⟩
  let _ ← json.get "index" asNat
  let pinned ← json.get "pinned" (orNull asSymbols)
  some ⟨← json.get "symbols" asSymbols, pinned.getD [], ← json.get "texts" (asList (asList asSegment))⟩

/-- No list has this index. It stands for a node or a step that is broken, which refutes a row only
if its claim needs them. -/
private def nowhere := 2 ^ 64

private def asNode (json : Json) : Option (Node Char) := do
  let start ← json.get "at" asNat
  let solved ← json.get "solved" (orNull (asList (asPair asSymbol asText)))
  match ← json.get "word" (orNull asNat), ← json.get "rule" (orNull asNat) with
  | some word, none => some (.word word start)
  | none, some rule => some (.rule rule start (solved.getD []))
  | _, _ => some (.word nowhere start)

private def asStep (json : Json) : Option Step := do
  let path ← json.get "path" (asList asNat)
  let rule ← json.get "rule" (orNull asNat)
  some ((← json.get "to" asTerm).elim ⟨path, some nowhere, "", []⟩ (⟨path, rule, ·⟩))

private def asEdit : Json → Option ((Nat × Nat) × Text)
  | .array [text, segment, new] => do some ((← text.asNat, ← segment.asNat), ← new.asText)
  | _ => none

private def asImage (json : Json) : Option Image := do
  some ⟨← json.get "parent" asNat, ← json.get "map" asMoves, ← json.get "edits" (asList asEdit)⟩

/-- The row's index, and the row. -/
def asRow (json : Json) : Option (Nat × Row) := do
  let asClaim := oneOf [("valid", .valid), ("checked", .checked), ("preserves-lexicon", .preservesLexicon),
    ("sampled", .nothing), ("unknown", .nothing), ("invalid", Claim.nothing)]
  let _ ← json.get "cause" (orNull asString)
  some ⟨← json.get "index" asNat, ← json.get "texts" (asList asText), ← json.get "claim" asClaim,
    ← json.get "derivation" (orNull (asList asNode)), ← json.get "steps" (orNull (asList asStep)),
    ← json.get "image" (orNull asImage)⟩

end Lexsym.Witness

import Std.Data.HashMap.Basic
import Lexsym.Spec.Reader

/-! The reader that is run: `token.rs`, `case.rs` and `term.rs` of `src/data/`, without Unicode's tables. -/

namespace Lexsym.Witness

inductive Class
  | space
  | letter
  /-- A letter that is a token by itself. -/
  | lone
  /-- It belongs to the character before it. -/
  | mark (isAlphabetic : Bool)
  | sign

/-- What the header says of characters beyond ASCII. -/
structure Tables where
  characters : Std.HashMap Char Class
  capitals : Std.HashMap String String

private def inRanges (c : Char) (ranges : List (Nat × Nat)) : Bool :=
  ranges.any fun (first, last) => first ≤ c.toNat && c.toNat ≤ last

/-- Unicode's White_Space. -/
def isSpace (c : Char) : Bool :=
  inRanges c [(9, 13), (32, 32)] || 128 ≤ c.toNat && inRanges c [(0x85, 0x85), (0xa0, 0xa0),
    (0x1680, 0x1680), (0x2000, 0x200a), (0x2028, 0x2029), (0x202f, 0x202f), (0x205f, 0x205f),
    (0x3000, 0x3000)]

private def isUnspaced (c : Char) : Bool :=
  inRanges c [(0xe00, 0xeff), (0x1000, 0x109f), (0x1780, 0x17ff), (0x3040, 0x30ff), (0x3400, 0x9fff),
    (0xf900, 0xfaff), (0x20000, 0x323af)]

variable (tables : Tables)

private def classOf (split : Split) (c : Char) : Class :=
  let plain : Class :=
    if 128 ≤ c.toNat then tables.characters.getD c .letter
    else if c.isAlphanum || c == '_' then .letter
    else if isSpace c then .space else .sign
  match split, plain with
  | .characters, .letter => .lone
  | .unspaced, .letter => if isUnspaced c then .lone else .letter
  | .spaces, .sign => .letter
  | _, _ => plain

/-- `token` is the one being read, `first` the class that it starts with, and `last` its end. -/
private def cut (split : Split) (done : List String) (token : String) (first : Class) (last : Char) :
    Text → List String
  | [] => (if token.isEmpty then done else token :: done).reverse
  | c :: rest =>
    let next := classOf tables split c
    let joins := match first, next with
      | .space, _ => false
      | _, .mark _ | .letter, .letter => true
      | .letter, _ => c == '.' && last.isDigit && rest.head?.any Char.isDigit
      | _, _ => false
    if joins then cut split done (token.push c) first c rest
    else
      let done := if token.isEmpty then done else token :: done
      cut split done (if next matches .space then "" else c.toString) next c rest

private def tokens (split : Split) : Text → List String :=
  cut tables split [] "" .space ' '

private def lowerFirst (token : String) : String :=
  let isListed := token.toList.any (128 ≤ ·.toNat) || ['I', 'J'].isPrefixOf token.toList
  (if isListed then tables.capitals[token]? else none).getD token.decapitalize

/-- The name's tokens, with a space between two words only. -/
private def nameOf (text : Text) : String :=
  let isWord c := classOf tables .words c matches .letter | .mark true
  let add (name : Text) (token : String) :=
    let spaced := name.head?.any isWord && token.toList.head?.any isWord
    token.toList.reverseAux (if spaced then ' ' :: name else name)
  .ofList ((tokens tables .words text).foldl add []).reverse

private def eat (sign : Char) (text : Text) : Option Text :=
  if text.head? == some sign then some (text.tail.dropWhile isSpace) else none

/-- Only a quote that opens the name hides signs. -/
private def splitName (text : Text) : Text × Text :=
  let quote := text.head?.filter fun c => c == '"' || c == '\''
  let quoted := (quote.bind (text.tail.idxOf? ·)).elim 0 (· + 2)
  let (plain, rest) := (text.drop quoted).span fun c => c != '(' && c != ')' && c != ','
  (text.take quoted ++ plain, rest)

private partial def arguments (term : Text → Option (Term × Text)) (done : List Term) (text : Text) :
    Option (List Term × Text) := do
  let (next, rest) ← term text
  match eat ',' rest with
  | some rest => arguments term (next :: done) rest
  | none => (eat ')' rest).map ((next :: done).reverse, ·)

private def subterm : (depth : Nat) → Text → Option (Term × Text)
  | 0, _ => none
  | depth + 1, text => do
    let (name, rest) := splitName text
    if name.isEmpty then none else
    let some rest := eat '(' rest | some (⟨nameOf tables name, []⟩, rest)
    match eat ')' rest with
    | some rest => some (⟨nameOf tables (name ++ ['(', ')']), []⟩, rest)
    | none => (arguments (subterm depth) [] rest).map (.map (⟨nameOf tables name, ·⟩) id)

def bytes (text : Text) : Nat :=
  text.foldl (· + ·.utf8Size) 0

private def term (text : Text) : Option Term := do
  if 100000 < bytes text then none else
  -- A leaf lies below at most 200 operators.
  let (term, []) ← subterm tables 201 (text.dropWhile isSpace) | none
  some term

def Tables.reader : Reader :=
  ⟨tokens tables, lowerFirst tables, term tables⟩

end Lexsym.Witness

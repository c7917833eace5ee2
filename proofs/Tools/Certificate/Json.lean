/-!
A reader of JSON. Lean's own would compute `1e999999999`, and linking it takes longer than building
all the rest.
-/

inductive Json
  | null
  | bool (value : Bool)
  /-- `none` unless it is plain digits, and below 2⁶⁴. -/
  | number (value : Option Nat)
  | string (value : String)
  | array (items : List Json)
  | object (fields : List (String × Json))

namespace Json

private def skip : List Char → List Char :=
  List.dropWhile Char.isWhitespace

private def hex (digits : List Char) : Option Nat :=
  digits.foldlM (init := 0) fun value digit =>
    ("0123456789abcdef".toList.idxOf? digit.toLower).map (16 * value + ·)

private def escapes : List (Char × Char) :=
  "\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList

private partial def quoted (text : String) : List Char → Option (String × List Char)
  | '"' :: rest => some (text, rest)
  | '\\' :: 'u' :: rest => do
    let code ← hex (rest.take 4)
    if code < 0xd800 || 0xe000 ≤ code then quoted (text.push (.ofNat code)) (rest.drop 4) else
    let low ← hex ((rest.drop 6).take 4)
    if ['\\', 'u'].isPrefixOf (rest.drop 4) && code < 0xdc00 && 0xdc00 ≤ low && low < 0xe000 then
      quoted (text.push (.ofNat (0x10000 + (code - 0xd800) * 0x400 + (low - 0xdc00)))) (rest.drop 10)
    else none
  | '\\' :: c :: rest => do quoted (text.push (← escapes.lookup c)) rest
  | c :: rest => if c < ' ' then none else quoted (text.push c) rest
  | [] => none

private def afterDigits (input : List Char) : Option (List Char) :=
  if input.head?.any Char.isDigit then some (input.dropWhile Char.isDigit) else none

private def afterAny (signs : List Char) (input : List Char) : Option (List Char) :=
  if input.head?.any signs.contains then some input.tail else none

private def numeral (input : List Char) : Option (Json × List Char) := do
  let unsigned := (afterAny ['-'] input).getD input
  let whole ← afterAny ['0'] unsigned <|> afterDigits unsigned
  let rest ← (afterAny ['.'] whole).elim (some whole) afterDigits
  let rest ← (afterAny ['e', 'E'] rest).elim (some rest) fun rest =>
    afterDigits ((afterAny ['+', '-'] rest).getD rest)
  let isPlain := input.head? != some '-' && (afterAny ['.', 'e', 'E'] whole).isNone
  let value := ((input.take 21).takeWhile Char.isDigit).foldl (fun n c => 10 * n + c.toNat - 48) 0
  some (.number (if isPlain && value < 2 ^ 64 then some value else none), rest)

private partial def separated {α : Type} (item : List Char → Option (α × List Char)) (close : Char)
    (items : List α) (input : List Char) : Option (List α × List Char) :=
  if items.isEmpty && input.head? == some close then some ([], input.tail) else do
    let (next, rest) ← item input
    let c :: rest := skip rest | none
    if c == ',' then separated item close (next :: items) (skip rest)
    else if c == close then some ((next :: items).reverse, rest) else none

private def literal (word : String) (value : Json) (input : List Char) : Option (Json × List Char) :=
  (word.toList.isPrefixOf? input).map (value, ·)

private def value : (depth : Nat) → List Char → Option (Json × List Char)
  | 0, _ => none
  | depth + 1, input =>
    let field input := do
      let (key, rest) ← quoted "" (← afterAny ['"'] input)
      let (item, rest) ← value depth (skip (← afterAny [':'] (skip rest)))
      some ((key, item), rest)
    match input with
    | '"' :: rest => (quoted "" rest).map (.map string id)
    | '[' :: rest => (separated (value depth) ']' [] (skip rest)).map (.map array id)
    | '{' :: rest => (separated field '}' [] (skip rest)).map (.map object id)
    | 'n' :: _ => literal "null" null input
    | 't' :: _ => literal "true" (bool true) input
    | 'f' :: _ => literal "false" (bool false) input
    | _ => numeral input

def parse (line : String) : Option Json := do
  let (json, rest) ← value 128 (skip line.toList)
  if (skip rest).isEmpty then some json else none

variable {α β : Type}

def asBool : Json → Option Bool
  | bool value => some value
  | _ => none

def asNat : Json → Option Nat
  | number value => value
  | _ => none

def asString : Json → Option String
  | string value => some value
  | _ => none

def asText (json : Json) : Option (List Char) :=
  json.asString.map (·.toList)

def asList (read : Json → Option α) : Json → Option (List α)
  | array items => items.mapM read
  | _ => none

def asPair (first : Json → Option α) (second : Json → Option β) : Json → Option (α × β)
  | array [a, b] => do some (← first a, ← second b)
  | _ => none

def orNull (read : Json → Option α) : Json → Option (Option α)
  | null => some none
  | json => (read json).map some

/-- A key that is left out is null, and one that stands twice is malformed. -/
def get (json : Json) (key : String) (read : Json → Option α) : Option α := do
  let object fields := json | none
  match fields.filter (·.1 == key) with
  | [] => read null
  | [(_, value)] => read value
  | _ => none

end Json

import Lexsym.Spec.Group
import Tools.Certificate.Decode
import Tools.Certificate.Limit

/-! `check-certificate FILE...` runs `checkRow` or `checkGroup` on the lines of each file. -/

namespace Lexsym.Witness

open Json

private structure Line where
  number : Nat
  text : String

private inductive Outcome
  | accepted (remark : String)
  | refuted (causes : List (Nat × String))
  | error (message : String)

private def Line.refute (line : Line) (cause : String) : Outcome :=
  .refuted [(line.number, cause)]

/-- The line's one key, and its value. -/
private def Line.read (line : Line) : Option (String × Json) := do
  let .object [field] ← Json.parse line.text | none
  some field

/-- The lines that are not blank, or the number of the first that is not UTF-8. -/
private partial def linesOf (file : ByteArray) (start count : Nat) (done : List Line) :
    Except Nat (List Line) :=
  if file.size ≤ start then .ok done.reverse else
  let stop := (file.findIdx? (· == 10) start).getD file.size
  match String.fromUTF8? (file.extract start stop) with
  | none => .error (count + 1)
  | some text =>
    linesOf file (stop + 1) (count + 1) (if text.toList.all isSpace then done else ⟨count + 1, text⟩ :: done)

/-- Why `checkRow` refuted the row. -/
private def causeOf (P : Premises) (row : Row) : String :=
  match row.claim, row.derivation, P.language with
  | .preservesLexicon, _, _ | .valid, none, _ => "the row is no such image of its parent"
  | _, some nodes, some language =>
    if (derive language.grammar nodes).isNone then "the nodes derive no sentence"
    else if row.steps.isSome then "the derivation and its steps give another row"
    else "the derivation gives another row"
  | _, _, _ => "the derivation or the grammar is missing"

private def flawOf (R : Reader) (P : Premises) (index : Nat) (line : Line) : Option String := Id.run do
  let some ("row", json) := line.read | return "the line is no row"
  let some (stated, row) := asRow json | return "the row is malformed"
  if stated != index then return "the row's index is not its place"
  if row.claim matches .valid | .checked &&
      P.language.any fun language => row.derivation.any (isTooLarge language.grammar) then
    return "the witness is too large"
  return if checkRow R P row then none else causeOf P row

private def replayGroup (size : Nat) (L : Lexicon Nat) (header : Line) (generators : List Kernel.Moves) :
    List Line → Outcome
  | [] => header.refute "the certificate ends before its group"
  | line :: rest => Id.run do
    let some (key, json) := line.read | return line.refute "the line is malformed"
    if key == "generator" then
      let some moves := (asMoves json).filter (isAutomorphism size L)
        | return line.refute "the generator is no symmetry"
      return replayGroup size L header (moves :: generators) rest
    let ("group", some base, some digits) := (key, json.get "base" asSymbols, json.get "order" asString)
      | return line.refute "the line is no generator and no group"
    let order := (orbitSizes size generators base).prod
    let some bound := if toString order == digits then checkGroup size L generators base order else none
      | return line.refute "the base does not bear out the order"
    if let extra :: _ := rest then return extra.refute "the line stands after the group"
    return .accepted s!": {if bound matches .exactly then "exactly" else "at least"} {digits} symmetries"

/-- The premises with one more, and its rank in their order. -/
private def Premises.add (P : Premises) (json : Json) : String → Option (Premises × Nat)
  | "grammar" => (asLanguage json).map ({ P with language := some · }, 1)
  | "equations" => (asEquations json).map ({ P with equations := some · }, 2)
  | "lexicon" => (asLexicon json).map ({ P with lexicon := some · }, 3)
  | "spelling" => (asSpelling json).map ({ P with spelling := some · }, 4)
  | "parent" => match asParent json with
    | some parent => some ({ P with parents := P.parents.push parent }, 5)
    | none => none
  | _ => none

private def replayRows (R : Reader) (P : Premises) (header : Line) (rows : Nat) (lines : List Line) :
    Outcome :=
  let causes := lines.zipIdx.filterMap fun (line, index) => (flawOf R P index line).map (line.number, ·)
  if !causes.isEmpty then .refuted causes
  else if lines.length != rows then header.refute "the number of rows is not the header's"
  else .accepted ""

private def replayBody (R : Reader) (header : Line) (rows : Nat) (P : Premises) (rank : Nat) :
    List Line → Outcome
  | [] =>
    if P.lexicon.isSome && P.spelling.isNone then header.refute "the certificate ends before its group"
    else replayRows R P header rows []
  | line :: rest => Id.run do
    let some (key, json) := line.read | return line.refute "the line is malformed"
    if key == "row" && (asRow json).isSome then return replayRows R P header rows (line :: rest)
    if key == "generator" || key == "group" then
      let some (size, L) := P.lexicon | return line.refute "the group has no lexicon"
      let outcome := replayGroup size L header [] (line :: rest)
      return if outcome matches .accepted _ && rows != 0 then header.refute "a group has no rows" else outcome
    let some (P, next) := P.add json key | return line.refute "the line is malformed"
    if next ≤ rank && key != "parent" then return line.refute "the line is out of place"
    return replayBody R header rows P next rest

private def replay (file : ByteArray) : Outcome := Id.run do
  let hasByteOrderMark := (file.extract 0 3).data == #[0xef, 0xbb, 0xbf]
  let (header, lines) ← match linesOf file (if hasByteOrderMark then 3 else 0) 0 [] with
    | .ok (header :: lines) => pure (header, lines)
    | .ok [] => return .refuted [(1, "the file is empty")]
    | .error line => return .refuted [(line, "the line is not UTF-8")]
  let some ("certificate", json) := header.read | return header.refute "the line is no header"
  let version := (json.get "version" asNat).getD 0
  if 1 < version then return .error s!"version {version} is later than this checker"
  let (1, some rows, some tables) := (version, json.get "rows" asNat, asTables json)
    | return header.refute "the header is malformed"
  return replayBody tables.reader header rows {} 0 lines

private def checkFile (path : String) : IO UInt32 := do
  let file ← (IO.FS.readBinFile path).toBaseIO
  match match file with | .ok file => replay file | .error error => .error (toString error) with
  | .accepted remark => IO.println s!"{path}: accepted{remark}"; return 0
  | .refuted causes =>
    causes.forM fun (line, cause) => IO.println s!"{path}: line {line}: refuted: {cause}"
    return 1
  | .error message => IO.eprintln s!"{path}: error: {message}"; return 2

def checkFiles (paths : List String) : IO UInt32 := do
  if paths.isEmpty then IO.eprintln "usage: check-certificate FILE..."; return 2
  paths.foldlM (fun status path => max status <$> checkFile path) 0

end Lexsym.Witness

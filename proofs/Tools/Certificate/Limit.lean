import Lexsym.Spec.Derivation
import Tools.Certificate.Text

/-!
Copying can double a meaning with each node, so a derivation's meanings are measured before they are
written. This can only refuse a row, and so no theorem is about it.
-/

namespace Lexsym.Witness

private structure Size where
  bytes : Nat
  isBlank : Bool

private def Size.of (text : Text) : Size :=
  ⟨Witness.bytes text, text.all isSpace⟩

/-- The size of a part, if it is present, and the bytes that are written on the way. -/
private def measurePart (fillers : List (Nat × List (Option Size))) (solved : Solution Char)
    (joiner : Text) (templates : List (List (Piece Char))) : Option Size × Nat :=
  let measure : Piece Char → Option Size
    | .text text => some (.of text)
    | .part hole part => fillers[hole]?.bind (·.2.getD part none)
    | .position hole => fillers[hole]?.map fun filler => .of (Nat.toDigits 10 filler.1)
    | .solved var => solved[var - fillers.length]?.map (.of ·.2)
  let sizes := templates.map (·.map measure)
  let total (sizes : List (Option Size)) := sizes.foldl (· + ·.elim 0 (·.bytes)) 0
  let kept := sizes.filter (·.any (·.any (!·.isBlank)))
  let joiners := (kept.length - 1) * bytes joiner
  let size := ⟨total kept.flatten + joiners, kept.isEmpty⟩
  (if sizes.all (·.all (·.isSome)) then some size else none, total sizes.flatten + joiners)

/-- The stack has each phrase's start and the sizes of its parts. -/
def isTooLarge (G : Grammar String Char) (nodes : List (Node Char)) : Bool :=
  Option.isNone <| nodes.foldlM (init := ([], 0)) fun (stack, written) node =>
    let (stack, written) := match node with
      | .word index start =>
        let size := Size.of (G.words[index]?.elim [] (·.meaning))
        ((start, [some size]) :: stack, written + size.bytes)
      | .rule index start solved => G.rules[index]?.elim (stack, written) fun rule =>
        let fillers := (stack.take (holes rule.pattern)).reverse
        let measure joiner part := Option.elim part (none, 0) (measurePart fillers solved joiner)
        let (sizes, costs) := (G.joiners.zipWith measure rule.parts).unzip
        ((start, sizes) :: stack.drop (holes rule.pattern), written + costs.sum)
    if written ≤ 2 ^ 26 then some (stack, written) else none

end Lexsym.Witness

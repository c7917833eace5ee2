import Lexsym.Spec.Kernel
import Lexsym.Spec.Reader

/-! What it means that a row is the image of a trusted row, and how a witness of that is checked. -/

namespace Lexsym.Witness

open Kernel

/-- A stretch of a parent's text. A mention has a symbol and a style. -/
structure Segment where
  text : Text
  mention : Option (Nat × Nat)

structure Parent where
  symbols : List Nat
  /-- These may neither move nor come in. -/
  pinned : List Nat
  texts : List (List Segment)

structure Spelling where
  /-- The user vouches for the lexicon, which was not learned. -/
  given : Bool
  /-- A text that has no split is not checked. -/
  splits : List (Option Split)
  /-- For each symbol and style, the texts that stand for it. -/
  forms : List (List (List Text))
  articles : List (Text × Text)

variable (R : Reader) (S : Spelling) (parent : Parent) (f : Nat → Nat)

/-- `new` may stand for the segment in the parent's image under `f`. -/
def Replaces (segment : Segment) (new : Text) : Prop :=
  match segment.mention with
  | some (a, style) =>
    a ∈ parent.symbols ∧ (new = segment.text ∧ f a = a ∨ new ∈ (S.forms.getD (f a) []).getD style [])
  | none => new = segment.text ∨ ∃ pair ∈ S.articles, pair.1 <:+ segment.text ∧
    new = segment.text.take (segment.text.length - pair.1.length) ++ pair.2

def KeepsPins : Prop :=
  ∀ a ∈ parent.symbols, f a = a ∨ a ∉ parent.pinned ∧ f a ∉ parent.pinned

/-- Each text has the tokens of the parent's, once every segment is replaced. -/
def IsImage (texts : List Text) : Prop :=
  KeepsPins parent f ∧ texts.length = S.splits.length ∧ parent.texts.length = S.splits.length ∧
    ∀ (i : Nat) split, S.splits[i]? = some (some split) → ∃ pairs : List (Segment × Text),
      parent.texts[i]? = some (pairs.map (·.1)) ∧ (∀ pair ∈ pairs, Replaces S parent f pair.1 pair.2) ∧
        texts[i]?.map (R.tokens split) = some (R.tokens split (pairs.flatMap (·.2)))

/-! The checker. -/

instance (segment : Segment) (new : Text) : Decidable (Replaces S parent f segment new) := by
  unfold Replaces; split <;> infer_instance

instance : Decidable (KeepsPins parent f) := by
  unfold KeepsPins; infer_instance

/-- For a text and one of its segments, what stands in its place. -/
abbrev Edits := List ((Nat × Nat) × Text)

def isImage (edits : Edits) (texts : List Text) : Bool :=
  KeepsPins parent f && texts.length = S.splits.length && parent.texts.length = S.splits.length &&
    S.splits.zipIdx.all fun (split, i) => split.all fun split =>
      let pairs := (parent.texts.getD i []).zipIdx.map fun (segment, j) =>
        (segment, (edits.lookup (i, j)).getD segment.text)
      pairs.all (fun pair => Replaces S parent f pair.1 pair.2) &&
        R.tokens split (texts.getD i []) == R.tokens split (pairs.flatMap (·.2))

/-- Merging is ruled out first, since the kernel tries every preimage of a fact. -/
def isLocalMap (size : Nat) (L : Lexicon Nat) (symbols : List Nat) (moves : Moves) : Bool :=
  (symbols.all fun a => symbols.all fun b => a = b || image moves a ≠ image moves b) &&
    (check size L (some symbols) moves).accepts

/-- The kernel's shortcut, which only a permutation passes. -/
def isAutomorphism (size : Nat) (L : Lexicon Nat) (moves : Moves) : Bool :=
  moves.all (fun move => move.1 < size && move.2 < size) && ((dedup moves).map (·.1)).Nodup &&
    permutesFacts L (dedup moves)

end Lexsym.Witness

import Std.Data.HashMap.Basic
import Lexsym.Spec.Image

/-! Bounds on the number of a lexicon's symmetries, from generators and a base. -/

namespace Lexsym.Witness

open Kernel

variable (size : Nat) (L : Lexicon Nat)

/-- An automorphism that moves only the lexicon's symbols, which are the numbers below `size`. -/
def InGroup (f : Nat → Nat) : Prop :=
  IsAutomorphism L f ∧ ∀ a, size ≤ a → f a = a

def OrderAtLeast (order : Nat) : Prop :=
  ∃ maps : List (Nat → Nat), maps.Nodup ∧ (∀ f ∈ maps, InGroup size L f) ∧ maps.length = order

def OrderAtMost (order : Nat) : Prop :=
  ∀ maps : List (Nat → Nat), maps.Nodup → (∀ f ∈ maps, InGroup size L f) → maps.length ≤ order

/-! From below: orbits. -/

/-- For each symbol, where the moves send it. -/
def successors (moves : Moves) : Array (List Nat) :=
  moves.foldl (fun next move => next.modify move.1 (move.2 :: ·)) (.replicate size [])

/-- Marks what the pending symbols lead to. -/
def visit (next : Array (List Nat)) : (fuel : Nat) → (pending : List Nat) → Array Bool → Array Bool
  | fuel + 1, a :: pending, seen =>
    if seen.getD a true then visit next fuel pending seen
    else visit next fuel (next.getD a [] ++ pending) (seen.setIfInBounds a true)
  | _, _, seen => seen

def orbit (generators : List Moves) (a : Nat) : List Nat :=
  let moves := generators.flatten
  let seen := visit (successors size moves) (moves.length + 1) [a] (.replicate size false)
  (List.range size).filter (seen.getD · false)

/-- The size of each symbol's orbit under the generators that fix all those before it. -/
def orbitSizes (generators : List Moves) : List Nat → List Nat
  | [] => []
  | a :: base =>
    (orbit size generators a).length :: orbitSizes (generators.filter (image · a = a)) base

/-! From above: colour refinement. -/

/-- Each tuple with its relation's number. One that stands twice counts once. -/
def allFacts : List (List Nat × Nat) :=
  L.zipIdx.flatMap fun (r, index) => r.eraseDups.map (·, index)

/-- For each symbol, the facts that hold it. -/
def incidence : Array (List (List Nat × Nat)) :=
  let facts := allFacts L
  (Array.range size).map fun a => facts.filter (a ∈ ·.1)

/-- A symbol's colour, and for each of its facts the relation, its places there, and the colours. -/
def signature (facts : List (List Nat × Nat)) (colour : Nat → Nat) (a : Nat) : List (List Nat) :=
  [colour a] :: List.mergeSort (le := (· ≤ ·)) (facts.flatMap fun (tuple, relation) =>
    tuple.zipIdx.filterMap fun (b, place) =>
      if b = a then some (relation :: place :: tuple.map colour) else none)

variable (facts : Array (List (List Nat × Nat)))

/-- Gives each signature a colour, until a round makes no more than `count` of them. -/
def refine : (fuel count : Nat) → (colours : Array Nat) → Array Nat
  | 0, _, colours => colours
  | fuel + 1, count, colours =>
    let signatures := facts.mapIdx fun a facts => signature facts (colours.getD · 0) a
    let numbers : Std.HashMap (List (List Nat)) Nat :=
      signatures.foldl (fun numbers signature => numbers.insertIfNew signature numbers.size) ∅
    if numbers.size ≤ count then colours
    else refine fuel numbers.size (signatures.map (numbers.getD · 0))

/-- Each symbol of the base has a colour of the stated size, and then gets one of its own. At the
end, no two symbols share a colour. -/
def colourSizesAre (colours : Array Nat) (base sizes : List Nat) : Bool :=
  let colours := refine facts size 0 colours
  match base, sizes with
  | [], [] => ((List.range size).map (colours.getD · 0)).Nodup
  | a :: base, stated :: sizes =>
    a < size && (List.range size).countP (colours.getD · 0 = colours.getD a 0) = stated &&
      colourSizesAre ((Array.range size).map fun b => if b = a then 0 else colours.getD b 0 + 1)
        base sizes
  | _, _ => false

inductive Bound
  | atLeast
  | exactly

def checkGroup (generators : List Moves) (base : List Nat) (order : Nat) : Option Bound :=
  let sizes := orbitSizes size generators base
  if generators.all (isAutomorphism size L) ∧ base.all (· < size) ∧ base.Nodup ∧ sizes.prod = order then
    some (if colourSizesAre size (incidence size L) #[] base sizes then .exactly else .atLeast)
  else none

end Lexsym.Witness

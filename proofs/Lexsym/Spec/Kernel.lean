import Lexsym.Spec.Lexicon

/-!
An executable model of `src/lexicon/kernel.rs`, with the same names. Where the Rust sorts, indexes
and searches, this filters lists.
-/

namespace Lexsym.Kernel

/-- Each symbol that moves, and its image. -/
abbrev Moves := List (Nat × Nat)

/-- `none` is the whole lexicon. -/
abbrev Domain := Option (List Nat)

def contains : Domain → Nat → Bool
  | none, _ => true
  | some symbols, a => a ∈ symbols

/-- The map that makes these moves and fixes all other symbols. -/
def image : Moves → Nat → Nat
  | [], a => a
  | (source, target) :: rest, a => if source = a then target else image rest a

/-- No symbol has two images. -/
def IsFunction (moves : Moves) : Prop :=
  ∀ p ∈ moves, ∀ q ∈ moves, p.1 = q.1 → p.2 = q.2

/-- What `as_function` leaves: one move for each symbol of the domain that really moves. -/
structure Normal (domain : Domain) (moves : Moves) : Prop where
  distinct : (moves.map (·.1)).Nodup
  moving : ∀ p ∈ moves, p.1 ≠ p.2
  inside : ∀ p ∈ moves, contains domain p.1

def dedup : Moves → Moves
  | [] => []
  | p :: rest => if p ∈ rest then dedup rest else p :: dedup rest

/-- The last step of `as_function`. -/
def retain (domain : Domain) (moves : Moves) : Moves :=
  moves.filter fun p => p.1 ≠ p.2 && contains domain p.1

def factsOf (r : Relation Nat) (a : Nat) : List (List Nat) :=
  r.filter (a ∈ ·)

/-- Each fact over the domain that holds a moved symbol has a true image. -/
def factsStayTrue (L : Lexicon Nat) (domain : Domain) (moves : Moves) : Bool :=
  moves.all fun p => L.all fun r => (factsOf r p.1).all fun t =>
    !t.all (contains domain) || t.map (image moves) ∈ r

def preimages (domain : Domain) (moves : Moves) (b : Nat) : List Nat :=
  (moves.filter (·.2 = b)).map (·.1) ++ if contains domain b && image moves b = b then [b] else []

/-- Every tuple that takes one member from each choice. -/
def product : List (List Nat) → List (List Nat)
  | [] => [[]]
  | choice :: rest => choice.flatMap fun a => (product rest).map (a :: ·)

/-- Each fact that holds a moved symbol's image was true of every preimage. -/
def factsWereTrue (L : Lexicon Nat) (domain : Domain) (moves : Moves) : Bool :=
  moves.all fun p => L.all fun r => (factsOf r p.2).all fun t =>
    (product (t.map (preimages domain moves))).all (· ∈ r)

/-- The moves touch enough of the lexicon for the shortcut to pay. -/
def isLarge (size : Nat) (L : Lexicon Nat) (moves : Moves) : Bool :=
  let touched := (moves.map fun p => (L.map fun r => (factsOf r p.1).length).sum).sum
  let weight := size + (L.flatten.map (·.eraseDups.length)).sum
  weight ≤ 16 * touched

/-- The moves are a permutation that maps each relation's moved tuples onto themselves. -/
def permutesFacts (L : Lexicon Nat) (moves : Moves) : Bool :=
  (moves.map (·.1)).isPerm (moves.map (·.2)) && L.all fun r =>
    let before := r.filter (·.any fun a => image moves a ≠ a)
    let after := before.map (·.map (image moves))
    after.all (· ∈ before) && before.all (· ∈ after)

def isLargeSymmetry (size : Nat) (L : Lexicon Nat) (moves : Moves) : Bool :=
  isLarge size L moves && permutesFacts L moves

/-- A `Hom`, with the route that accepted it, or the kind of `Violation`. -/
inductive Verdict
  | hom (byShortcut : Bool)
  | lost
  | gained
  | twoImages
  | foreignSymbol

def Verdict.accepts : Verdict → Bool
  | .hom _ => true
  | _ => false

/-- `check_on`, for a lexicon whose symbols are the numbers below `size`. -/
def check (size : Nat) (L : Lexicon Nat) (domain : Domain) (given : Moves) : Verdict :=
  let moves := retain domain (dedup given)
  if ¬ ∀ p ∈ given, p.1 < size ∧ p.2 < size then .foreignSymbol
  else if ¬ ((dedup given).map (·.1)).Nodup then .twoImages
  else if domain.isNone && isLargeSymmetry size L moves then .hom true
  else if !factsStayTrue L domain moves then .lost
  else if !factsWereTrue L domain moves then .gained
  else .hom false

end Lexsym.Kernel

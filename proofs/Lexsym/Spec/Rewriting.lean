import Lexsym.Spec.Equations

/-! Checking a list of rewriting steps, with no search. -/

namespace Lexsym.Witness

/-- Puts `new` in place of the subterm at `path`. A step without a rule reorders. -/
structure Step where
  path : List Nat
  rule : Option Nat
  new : Term

mutual
/-- Lean derives no equality for a type that holds lists of itself. -/
def same : Term → Term → Bool
  | ⟨f, as⟩, ⟨g, bs⟩ => f == g && allSame as bs

def allSame : List Term → List Term → Bool
  | [], [] => true
  | a :: as, b :: bs => same a b && allSame as bs
  | _, _ => false
end

instance : BEq Term := ⟨same⟩

mutual
/-- Adds what stands in the term at each variable of the pattern. This only proposes values. -/
def bind (found : List (String × Term)) : Term → Term → List (String × Term)
  | ⟨name, patterns⟩, term =>
    if Term.isVariable ⟨name, patterns⟩ then (name, term) :: found
    else bindAll found patterns term.arguments

def bindAll (found : List (String × Term)) : List Term → List Term → List (String × Term)
  | pattern :: patterns, term :: terms => bindAll (bind found pattern term) patterns terms
  | _, _ => found
end

def isInstance (rule : Term × Term) (left right : Term) : Bool :=
  let found := bind (bind [] rule.1 left) rule.2 right
  let values name := (found.lookup name).getD left
  rule.1.subst values == left && rule.2.subst values == right

/-- The terms, with each that applies `name` to two arguments or more opened, at any depth. -/
def operands (name : String) : List Term → List Term
  | [] => []
  | ⟨f, inner⟩ :: rest =>
    (if f = name ∧ 2 ≤ inner.length then operands name inner else [⟨f, inner⟩]) ++ operands name rest

variable (E : Equations)

def reorders (old new : Term) : Bool :=
  old.name = new.name && 2 ≤ old.arguments.length && 2 ≤ new.arguments.length &&
    if old.name ∈ E.associative then
      (operands old.name old.arguments).isPerm (operands old.name new.arguments)
    else old.name ∈ E.commutative && old.arguments.isPerm new.arguments

def justifies (rule : Option Nat) (old new : Term) : Bool :=
  match rule with
  | none => reorders E old new
  | some index => E.rules[index]?.any fun rule => isInstance rule old new || isInstance rule new old

def rewrite (rule : Option Nat) (new : Term) : List Nat → Term → Option Term
  | [], old => if justifies E rule old new then some new else none
  | index :: path, term => do
    let argument ← rewrite rule new path (← term.arguments[index]?)
    some ⟨term.name, term.arguments.set index argument⟩

/-- The steps turn `first` into `last`. -/
def rewrites (steps : List Step) (first last : Term) : Bool :=
  (steps.foldlM (fun term step => rewrite E step.rule step.new step.path term) first).any (· == last)

end Lexsym.Witness

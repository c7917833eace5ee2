/-! Terms, a spec's equations, and the equality that they generate. -/

namespace Lexsym

/-- An operator with its arguments, or a constant with none. -/
structure Term where
  name : String
  arguments : List Term

/-- In a rule, a leaf whose name starts with `?` is a variable. -/
def Term.isVariable (term : Term) : Bool :=
  term.arguments.isEmpty && term.name.toList.head? = some '?'

/-- One side of a rule, with a term for each variable. -/
def Term.subst (values : String → Term) : Term → Term
  | ⟨name, arguments⟩ =>
    if isVariable ⟨name, arguments⟩ then values name else ⟨name, arguments.map (subst values)⟩

structure Equations where
  commutative : List String
  /-- These are commutative too. -/
  associative : List String
  rules : List (Term × Term)

inductive Equations.Equal (E : Equations) : Term → Term → Prop
  | refl (a : Term) : Equal E a a
  | symm {a b} : Equal E a b → Equal E b a
  | trans {a b c} : Equal E a b → Equal E b c → Equal E a c
  | congr {a b} (name : String) (before after : List Term) :
    Equal E a b → Equal E ⟨name, before ++ a :: after⟩ ⟨name, before ++ b :: after⟩
  | rule {rule} (listed : rule ∈ E.rules) (values : String → Term) :
    Equal E (rule.1.subst values) (rule.2.subst values)
  | permute {name old new} (listed : name ∈ E.commutative ∨ name ∈ E.associative) :
    old.Perm new → Equal E ⟨name, old⟩ ⟨name, new⟩
  /-- An operator with one argument or none obeys no law, on the outside or on the inside. -/
  | flatten {name} {before inner after : List Term} (listed : name ∈ E.associative) :
    2 ≤ inner.length → 1 ≤ before.length + after.length →
    Equal E ⟨name, before ++ ⟨name, inner⟩ :: after⟩ ⟨name, before ++ inner ++ after⟩

end Lexsym

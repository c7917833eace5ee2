import Lexsym.Spec.Rewriting
import Lexsym.Thm.Derivation

/-! Accepted steps lead to an equal term, and not all terms are equal. -/

namespace Lexsym.Witness

variable {E : Equations} {name : String} {old new : Term}

mutual
theorem same_iff : ∀ a b : Term, same a b ↔ a = b
  | ⟨f, as⟩, ⟨g, bs⟩ => by simp [same, allSame_iff as bs]

theorem allSame_iff : ∀ as bs : List Term, allSame as bs ↔ as = bs
  | [], [] | [], _ :: _ | _ :: _, [] => by simp [allSame]
  | a :: as, b :: bs => by simp [allSame, same_iff a b, allSame_iff as bs]
end

instance : LawfulBEq Term where
  eq_of_beq := (same_iff _ _).mp
  rfl := (same_iff _ _).mpr rfl

theorem isInstance_sound {rule} (listed : rule ∈ E.rules) (accepted : isInstance rule old new) :
    E.Equal old new := by
  have instances {values} (left : rule.1.subst values = old) (right : rule.2.subst values = new) :
      E.Equal old new := left ▸ right ▸ .rule listed values
  simp only [isInstance, Bool.and_eq_true, beq_iff_eq] at accepted
  exact instances accepted.1 accepted.2

theorem equal_operands (listed : name ∈ E.associative) (terms before after : List Term)
    (enough : 2 ≤ before.length + terms.length + after.length) :
    terms.length ≤ (operands name terms).length ∧
      E.Equal ⟨name, before ++ terms ++ after⟩ ⟨name, before ++ operands name terms ++ after⟩ := by
  fun_induction operands name terms generalizing before after with
  | case1 => exact ⟨Nat.le_refl _, .refl _⟩
  | case2 f inner rest ihInner ihRest =>
    rw [List.length_cons] at enough
    split
    next opens =>
      obtain ⟨rfl, several⟩ := opens
      have flat := Equations.Equal.flatten (before := before) (after := rest ++ after) listed several
        (by rw [List.length_append]; omega)
      obtain ⟨grows, first⟩ := ihInner before (rest ++ after) (by omega)
      obtain ⟨growsToo, second⟩ := ihRest (before ++ operands f inner) after
        (by rw [List.length_append]; omega)
      simp only [List.append_assoc, List.cons_append, List.length_append, List.length_cons]
        at flat first second ⊢
      exact ⟨by omega, flat.trans (first.trans second)⟩
    next =>
      obtain ⟨grows, equal⟩ := ihRest (before ++ [⟨f, inner⟩]) after (by simp; omega)
      simp only [List.append_assoc] at equal ⊢
      exact ⟨Nat.succ_le_succ grows, equal⟩

theorem reorders_sound (accepted : reorders E old new) : E.Equal old new := by
  obtain ⟨name, as⟩ := old
  obtain ⟨_, bs⟩ := new
  simp only [reorders, Bool.and_eq_true, decide_eq_true_eq] at accepted
  obtain ⟨⟨⟨rfl, twoOld⟩, twoNew⟩, permutes⟩ := accepted
  split at permutes
  next listed =>
    have opened terms (two : 2 ≤ terms.length) : E.Equal ⟨name, terms⟩ ⟨name, operands name terms⟩ := by
      simpa using (equal_operands listed terms [] [] (by simpa)).2
    exact (opened as twoOld).trans
      (.trans (.permute (.inr listed) (List.isPerm_iff.mp permutes)) (opened bs twoNew).symm)
  next =>
    simp only [Bool.and_eq_true, decide_eq_true_eq, List.isPerm_iff] at permutes
    exact .permute (.inl permutes.1) permutes.2

theorem justifies_sound {rule} (accepted : justifies E rule old new) : E.Equal old new := by
  cases rule with
  | none => exact reorders_sound accepted
  | some index =>
    simp only [justifies, Option.any_eq_true, Bool.or_eq_true] at accepted
    obtain ⟨rule, found, forwards | backwards⟩ := accepted
    · exact isInstance_sound (List.mem_of_getElem? found) forwards
    · exact (isInstance_sound (List.mem_of_getElem? found) backwards).symm

theorem rewrite_sound {rule path} {term next : Term}
    (accepted : rewrite E rule new path term = some next) : E.Equal term next := by
  induction path generalizing term next with
  | nil =>
    obtain ⟨justified, rfl⟩ := Option.ite_some_none_eq_some.mp accepted
    exact justifies_sound justified
  | cons index path ih =>
    obtain ⟨name, arguments⟩ := term
    simp only [rewrite, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at accepted
    obtain ⟨_, found, argument, inside, rfl⟩ := accepted
    obtain ⟨bound, rfl⟩ := List.getElem?_eq_some_iff.mp found
    have equal := (ih inside).congr name (arguments.take index) (arguments.drop (index + 1))
    rw [List.set_eq_take_append_cons_drop, if_pos bound]
    rwa [List.getElem_cons_drop, List.take_append_drop] at equal

/-- **Accepted steps join equal terms.** -/
theorem rewrites_sound {steps} {first last : Term} (accepted : rewrites E steps first last) :
    E.Equal first last := by
  simp only [rewrites, Option.any_eq_true, beq_iff_eq] at accepted
  obtain ⟨_, run, rfl⟩ := accepted
  exact foldlM_keeps (E.Equal first) (fun _ _ _ step so => so.trans (rewrite_sound step)) run (.refl _)

/-- How often the name stands in the term. -/
def occurrences (name : String) : Term → Nat
  | ⟨f, arguments⟩ => (if f = name then 1 else 0) + (arguments.map (occurrences name)).sum

/-- Equal terms hold a name equally often, if it is not associative and every rule keeps its count. -/
theorem occurrences_eq (plain : name ∉ E.associative)
    (rules : ∀ rule ∈ E.rules, ∀ values,
      occurrences name (rule.1.subst values) = occurrences name (rule.2.subst values))
    (equal : E.Equal old new) : occurrences name old = occurrences name new := by
  induction equal with
  | refl => rfl
  | symm _ ih => exact ih.symm
  | trans _ _ first second => exact first.trans second
  | congr _ _ _ _ ih => simp [occurrences, ih]
  | rule listed values => exact rules _ listed values
  | permute _ perm => simp only [occurrences, (perm.map _).sum_nat]
  | @flatten f _ _ _ listed => simp [occurrences, show f ≠ name from fun h => plain (h ▸ listed)]

/-- **The equality is not trivial.** With an associative `and` and `not(not(?0)) = ?0`, `red` is not
`blue`. -/
theorem red_ne_blue :
    ¬ Equations.Equal ⟨[], ["and"], [(⟨"not", [⟨"not", [⟨"?0", []⟩]⟩]⟩, ⟨"?0", []⟩)]⟩
      ⟨"red", []⟩ ⟨"blue", []⟩ := by
  intro equal
  have counts := occurrences_eq (name := "red") (by simp)
    (by simp [Term.subst, Term.isVariable, occurrences]) equal
  simp [occurrences] at counts

end Lexsym.Witness

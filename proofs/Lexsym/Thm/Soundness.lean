import Lexsym.Thm.Hom
import Lexsym.Thm.Soundness.Derivations

/-! The theorem behind the "proved" of `lexsym soundness`. -/

namespace Lexsym.Soundness

variable {O : Overlay} {isWhole : Bool} {f : Nat → Nat} {source : List Atom} {target : Option (List Atom)}

/-- **The image of a derivable row is derivable**, if the lexicon passes the condition. -/
theorem image_derivable (passes : O.respects isWhole)
    (hf : O.lexicon.IsRowMap isWhole (InRow source target) f)
    (derivable : O.grammar.DerivesRow source target) :
    O.grammar.DerivesRow (source.map (Atom.map f)) (target.map (List.map (Atom.map f))) := by
  obtain ⟨phrase, derived, category, start, rfl, rfl⟩ := derivable
  have target : Within (InRow phrase.tokens (phrase.parts.getD 0 none)) ((phrase.parts.getD 0 none).getD []) :=
    fun _ => List.mem_append_right _
  obtain ⟨image, h⟩ := exists_image passes hf derived (fun _ => List.mem_append_left _) fun _ => target
  refine ⟨image, h.derived, h.category.trans category, h.start.trans start, h.tokens, ?_⟩
  have follows := h.parts 0
  generalize phrase.parts.getD 0 none = old, image.parts.getD 0 none = new at target follows
  cases follows with
  | none => rfl
  | some same => exact congrArg some (same target)

/-- The same for a homomorphism of the whole lexicon, such as a symmetry. -/
theorem image_derivable_of_isHom (passes : O.respects isWhole) (hom : IsHom O.lexicon.relations f)
    (listed : ∀ a, InRow source target a → a < O.lexicon.size ∧ f a < O.lexicon.size)
    (derivable : O.grammar.DerivesRow source target) :
    O.grammar.DerivesRow (source.map (Atom.map f)) (target.map (List.map (Atom.map f))) :=
  image_derivable passes ⟨listed, hom.on _, fun _ => ⟨f, hom, fun _ _ _ => rfl⟩⟩ derivable

end Lexsym.Soundness

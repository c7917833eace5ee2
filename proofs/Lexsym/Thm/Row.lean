import Lexsym.Spec.Row
import Lexsym.Thm.Image
import Lexsym.Thm.Rewriting

/-! What an accepted row of a certificate means. -/

namespace Lexsym.Witness

variable {R : Reader} {P : Premises} {row : Row} {texts : List Text}

theorem checkDerivation_sound (accepted : checkDerivation R P row) : Derivable R P row.texts := by
  obtain ⟨language, present, accepted⟩ := (Option.any_eq_true _ _).mp accepted
  have derived {tokens target} (run : row.derivation.bind (derive language.grammar) = some (tokens, target)) :=
    derive_sound (Option.bind_eq_some_iff.mp run).choose_spec.2
  split at accepted
  next source tokens shape run =>
    rw [Bool.and_eq_true, List.contains_iff_mem] at accepted
    exact ⟨language, present, source, tokens, accepted.1, .inl ⟨shape, derived run⟩⟩
  next source target tokens meaning shape run =>
    rw [Bool.and_eq_true, List.contains_iff_mem] at accepted
    obtain ⟨read, same⟩ := accepted
    refine ⟨language, present, source, tokens, read, .inr ⟨target, meaning, shape, derived run, ?_⟩⟩
    unfold checkTarget at same
    split at same
    · exact .inl same
    · simp only [Option.any_eq_true] at same
      obtain ⟨E, hE, a, ha, b, hb, steps⟩ := same
      exact .inr ⟨E, hE, a, ha, b, hb, rewrites_sound steps⟩
  next => cases accepted

theorem checkImage_local_sound (accepted : checkImage R P false row) :
    PreservesLexicon R P row.texts := by
  simp only [checkImage, Option.any_eq_true, Bool.and_eq_true, Bool.false_eq_true, if_false] at accepted
  obtain ⟨lexicon, hL, S, hS, _, -, parent, found, image, map⟩ := accepted
  exact ⟨lexicon, hL, S, hS, parent, Array.mem_of_getElem? found, _, isImage_sound image,
    isLocalMap_sound map⟩

theorem checkImage_global_sound (accepted : checkImage R P true row) : Symmetric R P row.texts := by
  simp only [checkImage, Option.any_eq_true, Bool.and_eq_true, if_true] at accepted
  obtain ⟨lexicon, hL, S, hS, _, -, parent, found, image, given, map⟩ := accepted
  exact ⟨lexicon, hL, S, hS, parent, Array.mem_of_getElem? found, _, isImage_sound image,
    (isAutomorphism_sound map).1, given⟩

/-- **The claim of an accepted row holds**, whatever the premises and the way of reading texts. -/
theorem checkRow_sound (accepted : checkRow R P row) : row.claim.Holds R P row.texts := by
  unfold checkRow at accepted
  split at accepted <;> rename_i claim <;> rw [claim]
  · split at accepted
    · exact .inl (checkDerivation_sound accepted)
    · exact .inr (checkImage_global_sound accepted)
  · exact checkDerivation_sound accepted
  · exact checkImage_local_sound accepted
  · trivial

theorem Symmetric.preservesLexicon (symmetric : Symmetric R P texts) : PreservesLexicon R P texts :=
  have ⟨lexicon, hL, S, hS, parent, listed, f, image, ⟨hom, g, inverse, _⟩, _⟩ := symmetric
  ⟨lexicon, hL, S, hS, parent, listed, f, image, hom.on _,
    fun a _ b _ same => by rw [← inverse a, same, inverse]⟩

/-- **Theorem 1 with equality applies to an accepted image.** In every task that is compositional in
the lexicon and may compare positions, its map keeps each example over the parent's symbols well
formed, or ill formed. -/
theorem PreservesLexicon.keeps_examples (preserves : PreservesLexicon R P texts) :
    ∃ lexicon ∈ P.lexicon, ∃ S ∈ P.spelling, ∃ parent ∈ P.parents, ∃ f, IsImage R S parent f texts ∧
      ∀ X, CompositionalWithEquality lexicon.2 X → ∀ x ⊆ parent.symbols, X (x.map f) ↔ X x :=
  have ⟨lexicon, hL, S, hS, parent, listed, f, image, hom, injective⟩ := preserves
  ⟨lexicon, hL, S, hS, parent, listed, f, image, fun _ hX _ inside =>
    theorem1_with_equality hX (fun r hr t over => hom r hr t fun a ha => inside (over a ha))
      fun a ha b hb => injective a (inside ha) b (inside hb)⟩

end Lexsym.Witness

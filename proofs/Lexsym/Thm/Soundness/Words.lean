import Lexsym.Spec.Soundness

/-! A map of a row sends each symbol to a peer, and so each word to a word of its class. -/

namespace Lexsym.Soundness

variable {L : FeatureLexicon} {O : Overlay} {isWhole : Bool} {row : Nat → Prop} {f : Nat → Nat}

/-- All symbols of the text are the row's. A meaning that no template takes need not be. -/
def Within (row : Nat → Prop) (text : List Atom) : Prop := ∀ a, .symbol a ∈ text → row a

theorem Within.mono {one other : List Atom} (h : Within row other) (sub : one ⊆ other) :
    Within row one := fun a ha => h a (sub ha)

theorem profile_map (hf : L.IsRowMap isWhole row f) {a : Nat} (ha : row a) :
    L.profile (f a) = L.profile a := by
  refine List.map_inj_left.mpr fun r hr => Bool.eq_iff_iff.mpr ?_
  have same (n : Nat) : List.replicate n a ∈ r ↔ List.replicate n (f a) ∈ r := by
    simpa using hf.hom r hr (List.replicate n a) fun b hb => .inl (List.eq_of_mem_replicate hb ▸ ha)
  simp only [List.any_eq_true, List.all_eq_true, beq_iff_eq]
  constructor <;> rintro ⟨t, ht, all⟩ <;> rw [List.eq_replicate_of_mem all] at ht
  · exact ⟨_, (same _).mpr ht, fun _ => List.eq_of_mem_replicate⟩
  · exact ⟨_, (same _).mp ht, fun _ => List.eq_of_mem_replicate⟩

theorem map_mem_images (hf : L.IsRowMap isWhole row f) {atom : Atom} (inside : Within row [atom]) :
    atom.map f ∈ images L.peers atom := by
  cases atom with
  | text => simp [images, Atom.map]
  | symbol a =>
    have ha := inside a (by simp)
    simpa [images, Atom.map, FeatureLexicon.peers, hf.listed a ha] using
      ⟨f a, (hf.listed a ha).2, rfl, profile_map hf ha⟩

theorem IsFixed.map_eq (hf : L.IsRowMap isWhole row f) {text : List Atom}
    (fixed : IsFixed L.peers text) (inside : Within row text) : text.map (Atom.map f) = text :=
  (List.map_congr_left fun atom h =>
    fixed atom h _ (map_mem_images hf (inside.mono (by simpa)))).trans (List.map_id _)

theorem mayMean_map (hf : L.IsRowMap isWhole row f) {word meaning : Atom} (hw : Within row [word])
    (hm : Within row [meaning]) : L.mayMean word (word.map f) meaning (meaning.map f) := by
  cases word <;> cases meaning <;> try rfl
  rename_i w m
  simp only [Atom.map, FeatureLexicon.mayMean]
  split
  · simp [*]
  · exact decide_eq_true fun r hr => (hf.hom r hr [w, m] (by
      simpa using ⟨.inl (hw w (by simp)), .inl (hm m (by simp))⟩)).mp

theorem word_image (hf : O.lexicon.IsRowMap isWhole row f) {word : Word Atom Atom}
    (closed : O.HasImages O.lexicon.peers word) (meant : O.HasMeanings O.lexicon.peers word)
    (inside : Within row word.tokens) :
    ∃ other ∈ O.words, other.category = word.category ∧ other.tokens = word.tokens.map (Atom.map f) ∧
      (Within row word.meaning → other.meaning = word.meaning.map (Atom.map f)) := by
  obtain ⟨atom, ha⟩ := List.length_eq_one_iff.mp closed.1
  obtain ⟨meaning, hm⟩ := List.length_eq_one_iff.mp meant.1
  rw [ha] at inside
  rw [ha, hm]
  by_cases shown : Within row [meaning]
  · obtain ⟨other, listed, category, tokens, same⟩ := meant.2 atom (by simp [ha]) meaning (by simp [hm])
      _ (map_mem_images hf inside) _ (map_mem_images hf shown) (mayMean_map hf inside shown)
    exact ⟨other, listed, category, tokens, fun _ => same⟩
  · obtain ⟨other, listed, category, tokens⟩ := closed.2 atom (by simp [ha]) _ (map_mem_images hf inside)
    exact ⟨other, listed, category, tokens, (absurd · shown)⟩

end Lexsym.Soundness

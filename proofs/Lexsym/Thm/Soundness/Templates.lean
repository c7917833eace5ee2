import Lexsym.Thm.Soundness.Words

/-! Filling a pattern and writing a template commute with a map that fixes their literals. -/

namespace Lexsym.Soundness

variable {O : Overlay} {isWhole : Bool} {row : Nat → Prop} {f : Nat → Nat}
  {fillers fillers' : List (Phrase Atom Atom)} {solved solved' : Solution Atom}

/-! ## Patterns -/

/-- Induction along a pattern that is filled. `fun_induction` would declare helpers under `fill`, and
two modules that both do so cannot be imported together. -/
@[elab_as_elim]
private theorem fill_induction {P : Nat → List (Element Atom) → List (Phrase Atom Atom) → List Atom → Prop}
    (done : ∀ start, P start [] [] [])
    (token : ∀ start token pattern fillers rest, P (start + 1) pattern fillers rest →
      P start (.token token :: pattern) fillers (token :: rest))
    (hole : ∀ p pattern fillers rest, P (p.start + p.tokens.length) pattern fillers rest →
      P p.start (.hole p.category :: pattern) (p :: fillers) (p.tokens ++ rest))
    (start pattern fillers tokens) (filled : fill start pattern fillers = some tokens) :
    P start pattern fillers tokens := by
  induction pattern generalizing start fillers tokens with
  | nil => cases fillers <;> cases filled; exact done start
  | cons element pattern ih =>
    cases element with
    | token =>
      rw [fill] at filled
      obtain ⟨rest, h, rfl⟩ := Option.map_eq_some_iff.mp filled
      exact token _ _ _ _ _ (ih _ _ _ h)
    | hole => cases fillers with
      | nil => cases filled
      | cons =>
        obtain ⟨⟨rfl, rfl⟩, later⟩ := Option.ite_none_right_eq_some.mp filled
        obtain ⟨rest, h, rfl⟩ := Option.map_eq_some_iff.mp later
        exact hole _ _ _ _ (ih _ _ _ h)

theorem fill_parts {start pattern} {tokens : List Atom} (filled : fill start pattern fillers = some tokens) :
    fillers.map (·.category) = holes pattern ∧ literals pattern ⊆ tokens ∧
      ∀ filler ∈ fillers, filler.tokens ⊆ tokens := by
  refine fill_induction (by simp [holes, literals]) ?_ ?_ start pattern fillers tokens filled
  · exact fun _ _ _ _ _ ⟨categories, fixed, inside⟩ =>
      ⟨categories, List.cons_subset_cons _ fixed, fun p hp => (inside p hp).trans (by simp)⟩
  · exact fun _ _ _ _ ⟨categories, fixed, inside⟩ => ⟨congrArg _ categories, fixed.trans (by simp),
      List.forall_mem_cons.mpr ⟨by simp, fun p hp => (inside p hp).trans (by simp)⟩⟩

theorem fill_map {start pattern} {tokens : List Atom} {image : Phrase Atom Atom → Phrase Atom Atom}
    (filled : fill start pattern fillers = some tokens)
    (fixed : (literals pattern).map (Atom.map f) = literals pattern)
    (mapped : ∀ p ∈ fillers, (image p).category = p.category ∧ (image p).start = p.start ∧
      (image p).tokens = p.tokens.map (Atom.map f)) :
    fill start pattern (fillers.map image) = some (tokens.map (Atom.map f)) := by
  revert fixed mapped
  refine fill_induction (fun _ _ _ => rfl) ?_ ?_ start pattern fillers tokens filled
  · intro _ _ _ _ _ ih fixed mapped
    have ⟨first, others⟩ := List.cons.inj fixed
    simp [fill, ih others mapped, first]
  · intro _ _ _ _ ih fixed mapped
    have ⟨first, others⟩ := List.forall_mem_cons.mp mapped
    simp [fill, first, ih fixed others]

/-! ## Templates -/

/-- Both are absent, or both are there and the second is the first's image if that is `Seen`. -/
def Follows {β : Type} (Seen : β → Prop) (image : β → β) : Option β → Option β → Prop :=
  Option.Rel fun x y => Seen x → y = image x

abbrev TextFollows (row : Nat → Prop) (f : Nat → Nat) := Follows (Within row) (List.map (Atom.map f))

theorem Follows.mapM {α β : Type} {Seen : β → Prop} {image : β → β} {one other : α → Option β}
    {list : List α} (each : ∀ a ∈ list, Follows Seen image (one a) (other a)) :
    Follows (∀ x ∈ ·, Seen x) (List.map image) (list.mapM one) (list.mapM other) := by
  induction list with
  | nil => exact .some fun _ => rfl
  | cons a rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.mp each
    have later := ih others
    rw [List.mapM_cons, List.mapM_cons]
    generalize one a = x, other a = y, rest.mapM one = xs, rest.mapM other = ys at first later
    cases first with
    | none => exact .none
    | some head => cases later with
      | none => exact .none
      | some tail =>
        refine .some fun seen => ?_
        have ⟨here, there⟩ := List.forall_mem_cons.mp seen
        rw [head here, tail there]; rfl

theorem Follows.map {β γ : Type} {Seen : β → Prop} {Shown : γ → Prop} {image : β → β} {image' : γ → γ}
    {x y : Option β} (h : Follows Seen image x y) (join : β → γ)
    (commutes : ∀ a, x = some a → Shown (join a) → Seen a ∧ join (image a) = image' (join a)) :
    Follows Shown image' (x.map join) (y.map join) := by
  cases h with
  | none => exact .none
  | some h => exact .some fun shown => have ⟨seen, same⟩ := commutes _ rfl shown; h seen ▸ same

theorem mapM_eq_some {α β : Type} {write : α → Option β} {list : List α} {texts : List β} :
    list.mapM write = some texts ↔ list.map write = texts.map some := by
  induction list generalizing texts with
  | nil => cases texts <;> simp
  | cons a rest ih => cases texts <;> simp [Option.bind_eq_some_iff, ← ih] <;> grind

private def join (joiner : List Atom) (texts : List (List Atom)) : List Atom :=
  joiner.intercalate (texts.filter (!·.isEmpty))

private theorem writePart_eq (joiner templates) :
    O.grammar.writePart fillers solved joiner templates =
      (templates.mapM fun (pieces : List (Piece Atom)) =>
        (pieces.mapM (O.grammar.writePiece fillers solved)).map List.flatten).map (join joiner) := by
  have blank (text : List Atom) : text.all O.grammar.isSpace = text.isEmpty := by cases text <;> rfl
  simp only [Grammar.writePart, blank, Option.map_eq_map, Option.map_eq_bind]
  rfl

private theorem subset_intercalate {joiner text : List Atom} {texts} (h : text ∈ texts) :
    text ⊆ joiner.intercalate texts := by
  induction texts with
  | nil => cases h
  | cons a rest ih => cases rest <;> simp [List.intercalate] at * <;> grind

private theorem subset_join {joiner text texts} (h : text ∈ texts) : text ⊆ join joiner texts := by
  cases text with
  | nil => simp
  | cons => exact subset_intercalate (by simpa)

private theorem intercalate_map (hf : O.lexicon.IsRowMap isWhole row f) {joiner : List Atom} {texts}
    (fixed : 1 < texts.length → IsFixed O.lexicon.peers joiner)
    (inside : Within row (joiner.intercalate texts)) :
    joiner.intercalate (texts.map (List.map (Atom.map f))) =
      (joiner.intercalate texts).map (Atom.map f) := by
  match texts with
  | [] | [_] => simp [List.intercalate]
  | a :: b :: rest =>
    have step (a b rest) : joiner.intercalate (a :: b :: rest) =
        a ++ (joiner ++ joiner.intercalate (b :: rest)) := by simp [List.intercalate]
    have fixed := fixed (by simp)
    rw [step] at inside
    have later := intercalate_map hf (texts := b :: rest) (fun _ => fixed)
      (inside.mono fun _ h => by simp [h])
    rw [List.map_cons] at later
    rw [List.map_cons, List.map_cons, step, step, later, List.map_append, List.map_append,
      fixed.map_eq hf (inside.mono fun _ h => by simp [h])]

theorem writePart_follows (hf : O.lexicon.IsRowMap isWhole row f) {joiner templates}
    (fixed : 1 < templates.length → IsFixed O.lexicon.peers joiner)
    (each : ∀ piece ∈ templates.flatten, TextFollows row f (O.grammar.writePiece fillers solved piece)
      (O.grammar.writePiece fillers' solved' piece)) :
    TextFollows row f (O.grammar.writePart fillers solved joiner templates)
      (O.grammar.writePart fillers' solved' joiner templates) := by
  rw [writePart_eq, writePart_eq]
  refine (Follows.mapM (Seen := Within row) (image := List.map (Atom.map f)) fun template ht => ?_).map _
    fun texts wrote inside => ⟨fun _ h => inside.mono (subset_join h), ?_⟩
  · exact (Follows.mapM fun piece hp => each piece (List.mem_flatten_of_mem ht hp)).map _
      fun texts _ inside => ⟨fun _ h => inside.mono fun _ => List.mem_flatten_of_mem h, by simp⟩
  · have length : templates.length = texts.length := by
      simpa using congrArg List.length (mapM_eq_some.mp wrote)
    have few := List.length_filter_le (!·.isEmpty) texts
    simpa [join, List.filter_map, Function.comp_def] using
      intercalate_map hf (fun _ => fixed (by omega)) inside

private theorem mapM_mem {α β : Type} {write : α → Option β} {list : List α} {texts : List β} {a : α}
    (wrote : list.mapM write = some texts) (h : a ∈ list) : ∃ text ∈ texts, some text = write a :=
  List.mem_map.mp (mapM_eq_some.mp wrote ▸ List.mem_map_of_mem h)

/-- A part holds all that its pieces write. -/
theorem writePiece_subset {joiner templates text piece shown}
    (wrote : O.grammar.writePart fillers solved joiner templates = some text)
    (h : piece ∈ templates.flatten) (hs : O.grammar.writePiece fillers solved piece = some shown) :
    shown ⊆ text := by
  obtain ⟨texts, all, rfl⟩ := Option.map_eq_some_iff.mp (writePart_eq _ _ ▸ wrote)
  obtain ⟨template, ht, hp⟩ := List.mem_flatten.mp h
  obtain ⟨line, hl, one⟩ := mapM_mem all ht
  obtain ⟨bits, each, rfl⟩ := Option.map_eq_some_iff.mp one.symm
  obtain ⟨bit, hb, same⟩ := mapM_mem each hp
  cases same.trans hs
  exact fun _ ha => subset_join hl (List.mem_flatten_of_mem hb ha)

private theorem mapM_isSome {α β : Type} {write : α → Option β} {list : List α}
    (each : ∀ a ∈ list, (write a).isSome) : (list.mapM write).isSome := by
  induction list with
  | nil => rfl
  | cons a rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.mp each
    have ⟨_, hx⟩ := Option.isSome_iff_exists.mp first
    have ⟨_, hxs⟩ := Option.isSome_iff_exists.mp (ih others)
    simp [hx, hxs]

theorem writePart_isSome {joiner templates}
    (each : ∀ piece ∈ templates.flatten, (O.grammar.writePiece fillers solved piece).isSome) :
    (O.grammar.writePart fillers solved joiner templates).isSome := by
  rw [writePart_eq, Option.isSome_map]
  exact mapM_isSome fun template ht => Option.isSome_map.trans
    (mapM_isSome fun piece hp => each piece (List.mem_flatten_of_mem ht hp))

theorem write_getD (rule : Rule Atom Atom) (part : Nat) :
    (O.grammar.write fillers solved rule).getD part none =
      O.joiners[part]?.bind fun joiner =>
        (rule.parts.getD part none).bind (O.grammar.writePart fillers solved joiner) := by
  have : O.grammar.joiners = O.joiners := rfl
  simp only [Grammar.write, List.getD_eq_getElem?_getD, List.getElem?_zipWith, this]
  cases O.joiners[part]? <;> cases rule.parts[part]? <;> rfl

end Lexsym.Soundness

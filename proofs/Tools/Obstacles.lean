import Lean.Data.Json.FromToJson
import Lean.Data.Json.Parser
import Lexsym.Spec.Soundness

/-! Runs `Overlay.obstacles` for `tests/suite/lean/soundness.rs`: a JSON case on each line in, and its
obstacles on each out. A case has the fields of `Overlay`. -/

open Lean

namespace Lexsym.Soundness.Obstacles

def field {α : Type} [FromJson α] (json : Json) (name : String) : Except String α :=
  json.getObjValAs? α name

/-- A symbol is its number, and a text is its number in a list. -/
scoped instance : FromJson Atom where
  fromJson?
    | .arr #[text] => .text <$> text.getNat?
    | symbol => .symbol <$> symbol.getNat?

scoped instance : FromJson (Element Atom) where
  fromJson? json := .hole <$> field json "hole" <|> .token <$> field json "token"

scoped instance : FromJson (Piece Atom) where
  fromJson? json := .part <$> field json "hole" <*> field json "part" <|> .text <$> field json "text" <|>
    .position <$> field json "position" <|> .solved <$> field json "solved"

scoped instance : FromJson Condition where
  fromJson? json := return ⟨← field json "relation", ← field json "variables"⟩

scoped instance : FromJson (Word Atom Atom) where
  fromJson? json :=
    return ⟨← field json "category", ← field json "tokens", ← field json "meaning", ← field json "symbol"⟩

scoped instance : FromJson (Rule Atom Atom) where
  fromJson? json :=
    return ⟨← field json "category", ← field json "pattern", ← field json "parts", ← field json "conditions"⟩

scoped instance : FromJson FeatureLexicon where
  fromJson? json :=
    return ⟨← field json "size", ← field json "means", ← field json "others", ← field json "attributes"⟩

def overlay (json : Json) : Except String Overlay :=
  return ⟨← field json "start", ← field json "words", ← field json "rules", ← field json "joiners",
    ← field json "relations", ← field json "meanings", ← field json "numerals", ← field json "lexicon",
    ← field json "spelled", ← field json "named"⟩

def spell : Overlay.Obstacle → String
  | .literal => "literal"
  | .relation => "relation"
  | .solved => "solved"
  | .hidden => "hidden"
  | .word => "word"
  | .meaning => "meaning"

/-- It has a namespace because the audit imports all tools together. -/
def main : IO Unit := do
  for line in ← (← IO.getStdin).lines do
    let json ← IO.ofExcept (Json.parse line)
    let found := (← IO.ofExcept (overlay json)).obstacles (← IO.ofExcept (field json "whole"))
    IO.println (" ".intercalate (found.map spell))

end Lexsym.Soundness.Obstacles

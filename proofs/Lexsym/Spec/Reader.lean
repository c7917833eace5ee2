import Lexsym.Spec.Equations

/-! What the theorems about certificates take on trust: how a text is read. -/

namespace Lexsym.Witness

abbrev Text := List Char

inductive Split
  | words
  | unspaced
  | characters
  | spaces

/-- The theorems hold for every reader. `Tools/Certificate/Text.lean` has the one that is run. -/
structure Reader where
  tokens : Split → Text → List String
  /-- The token without its capital, or the token itself if it has none. -/
  lowerFirst : String → String
  term : Text → Option Term

end Lexsym.Witness

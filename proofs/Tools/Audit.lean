import Lean.Elab.Command
import Lean.Util.CollectAxioms

open Lean Elab Command

/-- Fails if a declaration of this project, imported or in the current file, rests on an axiom
beyond Lean's standard three. An unfinished proof counts, as `sorryAx`. -/
elab "#audit" : command => do
  let env ← getEnv
  let mut names := env.constants.map₂.toArray.map (·.1)
  for name in env.header.moduleNames, data in env.header.moduleData do
    if name.getRoot ∈ [`Lexsym, `Tools] then names := names ++ data.constNames
  for name in names do
    for used in ← collectAxioms name do
      unless used ∈ [``propext, ``Classical.choice, ``Quot.sound] do
        throwError "{name} rests on the axiom {used}"
  logInfo m!"{names.size} declarations rest on no axiom beyond the standard three"

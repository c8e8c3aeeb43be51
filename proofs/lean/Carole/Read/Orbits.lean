import Carole.Read.Bounds
import Carole.Read.Generators
import Carole.Fixed.Orbits
/-! The evidence that refutes a fixed set by orbits. -/
namespace Carole.Board.Fixed

variable (B : Board) (rules : Rules)

/-- The steps. A word may have only the symmetries of its case, which `counts` keeps track of. -/
def readSteps (readSecret : Json → Reading Nat) (generators : Nat) (json : Json) :
    Reading (List Step) := do
  let mut counts := [generators]
  let mut steps := #[]
  for item in ← json.items do
    let step : Step ← within s!"step {steps.size}" do
      match item with
      | .null => return .close
      | .object _ => do
        item.only ["class"]
        return .measure (← item.field "class" readSecret)
      | .list ⟨question :: words⟩ => do
        let word (json : Json) := Array.toList <$> json.each (Json.asIndex (counts.headD 0))
        return .pick (← question.asIndex B.game.questions) (← words.mapM word)
      | _ => return .pick (← item.asIndex B.game.questions) []
    counts := match step with
      | .close => counts.tail
      | .measure _ => counts
      | .pick _ words => words.length :: counts
    steps := steps.push step
  return steps.toList

def prove (readSecret : Json → Reading Nat) (pairs : Array (Nat × Nat)) (low : Nat) (json : Json) :
    Proof (∀ Q, B.Tells Q → low ≤ Q.length) := do
  expect (3 ≤ low) "orbits show no bound under 3"
  let some pairs := pairs.toList.mapM fun (a, b) => B.pair? a b
    | reject "pairs: expected secrets of two different objects"
  let some generators := (← json.field "generators" (B.readGenerators rules)).mapM B.relabelling?
    | reject "a generator is not a symmetry"
  let steps ← json.field "steps" (readSteps B readSecret generators.size)
  let ⟨h⟩ ← require (refutes pairs generators (low - 1) steps)
    "its steps do not refute a smaller set"
  return ⟨fun Q tells => by have := refutes_sound h tells; omega⟩

end Carole.Board.Fixed

import Carole.Definitions.Codes
/-!
# The hat game

A *deal* lists the players' hats, with 1 for red and 0 for blue. The odds of red are `red : blue`.
-/
namespace Carole.Hats

/-- What a player guesses on seeing the hats of the others, or `none` to pass. -/
abbrev Strategy := (player : Nat) → (seen : List Nat) → Option Nat

/-- Someone guesses, and everyone passes or is right. -/
def wins (strategy : Strategy) (deal : List Nat) : Bool :=
  let guess player := strategy player (deal.eraseIdx player)
  (∃ i < deal.length, guess i ≠ none) ∧ ∀ i < deal.length, guess i = none ∨ guess i = deal[i]?

/-- The chance of a deal of `n` hats, times `(red + blue) ^ n`. -/
def odds (red blue : Nat) : List Nat → Nat
  | [] => 1
  | hat :: deal => (if hat = 1 then red else blue) * odds red blue deal

/-- The chance that the team wins, times `(red + blue) ^ n`. -/
def won (n red blue : Nat) (strategy : Strategy) : Nat :=
  (((Code.words 2 n).filter (wins strategy)).map (odds red blue)).sum

end Carole.Hats

import Carole.Definitions.Words
/-! # Codes -/
namespace Carole

/-- All words, in ascending order. -/
def Code.words (q : Nat) : Nat → List (List Nat)
  | 0 => [[]]
  | n + 1 => let rest := words q n; (List.range q).flatMap fun a => rest.map (a :: ·)

/-- Any two words of the code differ in at least `d` places. -/
def Apart (d : Nat) (code : List (List Nat)) : Prop :=
  ∀ u ∈ code, ∀ v ∈ code, u ≠ v → d ≤ distance u v

/-- Every word is within the radius of some word of the code. -/
def Covers (base n radius : Nat) (code : List (List Nat)) : Prop :=
  (∀ c ∈ code, IsWord base n c) ∧ ∀ w, IsWord base n w → ∃ c ∈ code, distance c w ≤ radius

end Carole

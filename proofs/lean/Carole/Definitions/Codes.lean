import Carole.Definitions.Words
/-! # Codes -/
namespace Carole

/-- Every word is within the radius of some word of the code. -/
def Covers (base n radius : Nat) (code : List (List Nat)) : Prop :=
  (∀ c ∈ code, IsWord base n c) ∧ ∀ w, IsWord base n w → ∃ c ∈ code, distance c w ≤ radius

end Carole

/-! # Words -/
namespace Carole

/-- The number `x` as `n` digits in a base, the lowest first. -/
def word (base : Nat) : (n x : Nat) → List Nat
  | 0, _ => []
  | n + 1, x => x % base :: word base n (x / base)

/-- The number of places in which two words agree. -/
def agree : List Nat → List Nat → Nat
  | a :: u, b :: v => agree u v + if a = b then 1 else 0
  | _, _ => 0

/-- The number of places in which they differ. -/
def distance : List Nat → List Nat → Nat
  | a :: u, b :: v => distance u v + if a = b then 0 else 1
  | _, _ => 0

def IsWord (base n : Nat) (w : List Nat) : Prop := w.length = n ∧ ∀ digit ∈ w, digit < base

end Carole

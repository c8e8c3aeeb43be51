import Carole.Definitions.Words
/-! # Packings, and fixed questions with lies -/
namespace Carole

/-- The code is a list of words, of which any two entries differ in at least `d` places. -/
def Packs (base n d : Nat) (code : List (List Nat)) : Prop :=
  (∀ c ∈ code, IsWord base n c) ∧ code.Pairwise fun u v => d ≤ distance u v

/-- How many replies are false if the number is `x`. A question asks "Is it in the set `A`?" -/
def liesIn (x : Nat) : (questions : List (Nat → Bool)) → (replies : List Bool) → Nat
  | A :: questions, reply :: replies => liesIn x questions replies + if A x = reply then 0 else 1
  | _, _ => 0

/-- All the questions are chosen at once. Whatever the replies, at most one of the numbers below
`n` fits them with at most `k` lies. -/
def Identifies (n k : Nat) (questions : List (Nat → Bool)) : Prop :=
  ∀ replies : List Bool, replies.length = questions.length → ∀ x < n, ∀ y < n,
    liesIn x questions replies ≤ k → liesIn y questions replies ≤ k → x = y

end Carole

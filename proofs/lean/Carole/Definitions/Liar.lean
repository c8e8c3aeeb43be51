/-! # The liar game -/
namespace Carole

/-- Carole has one of the numbers below `n` in mind, and may lie `k` times. If it is `x`, she has
lied `told x` times so far. Paul wins with no questions if only one number is possible. He wins
with `q + 1` if he can ask "Is it in the set `A`?" and then win with `q`, whatever the reply. -/
def PaulWins (n k : Nat) (told : Nat → Nat) : Nat → Prop
  | 0 => ∀ x < n, ∀ y < n, told x ≤ k → told y ≤ k → x = y
  | q + 1 => ∃ A : Nat → Bool, ∀ reply : Bool,
      PaulWins n k (fun x => if A x = reply then told x else told x + 1) q

/-- In the position `[a, b, ...]`, the first `a` numbers have had no lie, the next `b` one, ... -/
def toldIn : List Nat → Nat → Nat
  | [], _ => 0
  | count :: rest, x => if x < count then 0 else toldIn rest (x - count) + 1

/-! ## Spencer's test and his Main Theorem, for `n` numbers, `q` questions and `k` lies -/

namespace Spencer

/-- `C(q, j)`, which is `q (q - 1) ... (q - j + 1) / j!`. -/
def binomial (q : Nat) : Nat → Nat
  | 0 => 1
  | j + 1 => binomial q j * (q - j) / (j + 1)

/-- `C(q, ≤ k)`. -/
def ball (q k : Nat) : Nat := ((List.range (k + 1)).map (binomial q)).sum

/-- `A_(q-s)`: the greatest common divisor of `C(q - s, k)`, ..., `C(q - s, k - s + 1)`. -/
def A (q k s : Nat) : Nat := ((List.range s).map fun i => binomial (q - s) (k - i)).foldr Nat.gcd 0

def IsLeast (property : Nat → Prop) (v : Nat) : Prop := property v ∧ ∀ w, property w → v ≤ w

/-- `IsV n q k i v` says that `V_i = v`. `V_0` is `n C(q, ≤ k)`, and `V_i` is the least number that
is at least `V_(i-1) / 2` and congruent to `n C(q - i, ≤ k)` modulo `A_(q-i)`. -/
def IsV (n q k : Nat) : Nat → Nat → Prop
  | 0, v => v = n * ball q k
  | i + 1, v => ∃ before, IsV n q k i before ∧ IsLeast (v := v) fun w =>
      before ≤ 2 * w ∧ w % A q k (i + 1) = n * ball (q - (i + 1)) k % A q k (i + 1)

/-- The test, for `q ≥ k`: `V_k ≤ 2 ^ (q - k)`. -/
def Passes (n q k : Nat) : Prop := ∃ v, IsV n q k k v ∧ v ≤ 2 ^ (q - k)

/-- From `q₀` questions on, the test is defined, and Paul wins just if `n` passes it. -/
def ExactFrom (k q₀ : Nat) : Prop :=
  k ≤ q₀ ∧ ∀ q ≥ q₀, ∀ n, PaulWins n k (fun _ => 0) q ↔ Passes n q k

/-- Entry `q` of the table is the most numbers with which Paul wins in `q` questions. -/
def Answers (k : Nat) (table : List Nat) : Prop :=
  ∀ q (_ : q < table.length) n, PaulWins n k (fun _ => 0) q ↔ n ≤ table[q]

/-- The weight `w_q` of a position: a number with `j` lies left weighs `C(q, ≤ j)`. -/
def positionWeight (q : Nat) : List Nat → Nat
  | [] => 0
  | count :: rest => count * ball q rest.length + positionWeight q rest

/-- From `M` questions on, Paul wins every position that weighs at most `2 ^ q` and has at least
`(2 ^ k - 1) C(q, ≤ k)` pennies, which are the numbers with no lie left. -/
def MainTheorem (k M : Nat) : Prop :=
  ∀ q ≥ M, ∀ (others : List Nat) (pennies : Nat), others.length = k →
    let counts := others ++ [pennies]
    positionWeight q counts ≤ 2 ^ q → (2 ^ k - 1) * ball q k ≤ pennies →
      PaulWins counts.sum k (toldIn counts) q

end Spencer

end Carole

import Carole.Definitions.Liar
/-! # The liar game over a channel, with a goal -/
namespace Carole

inductive Channel
  /-- A question has so many replies, and a lie may be any of them. -/
  | symmetric (replies : Nat)
  /-- The replies are 0 for yes and 1 for no, and only no may be a lie. -/
  | half

def Channel.replies : Channel → Nat
  | .symmetric replies => replies
  | .half => 2

def Channel.mayBeFalse (reply : Nat) : Channel → Bool
  | .symmetric _ => true
  | .half => reply == 1

inductive Goal
  /-- At the end, at most one number must be possible. -/
  | find
  /-- At the end, at least one must be. This is the pathological game. -/
  | survive

structure Variant where
  channel : Channel
  goal : Goal

/-- As in Spencer's game, a number `x` below `n` is possible while `told x ≤ k`. A question gives
each number its true reply. Any other reply costs that number a lie, or rules it out if that reply
is never false. -/
def Variant.PaulWins (game : Variant) (n k : Nat) (told : Nat → Nat) : Nat → Prop
  | 0 => match game.goal with
    | .find => ∀ x < n, ∀ y < n, told x ≤ k → told y ≤ k → x = y
    | .survive => ∃ x < n, told x ≤ k
  | q + 1 => ∃ truth : Nat → Nat, (∀ x, truth x < game.channel.replies) ∧
      ∀ reply < game.channel.replies, game.PaulWins n k (fun x =>
        if truth x = reply then told x
        else if game.channel.mayBeFalse reply then told x + 1
        else k + 1) q

/-! ## Spencer's test and his Main Theorem, for the pathological game -/

namespace Pathological
open Spencer (ball A positionWeight)

def game : Variant := ⟨.symmetric 2, .survive⟩

def IsGreatest (property : Nat → Prop) (v : Nat) : Prop := property v ∧ ∀ w, property w → w ≤ v

/-- `IsV n q k i v` says that `V_i = v`. `V_0` is `n C(q, ≤ k)`, and `V_i` is the greatest number
that is at most `V_(i-1) / 2` and congruent to `n C(q - i, ≤ k)` modulo `A_(q-i)`. -/
def IsV (n q k : Nat) : Nat → Nat → Prop
  | 0, v => v = n * ball q k
  | i + 1, v => ∃ before, IsV n q k i before ∧ IsGreatest (v := v) fun w =>
      2 * w ≤ before ∧ w % A q k (i + 1) = n * ball (q - (i + 1)) k % A q k (i + 1)

/-- The test, for `q ≥ k`: `V_k ≥ 2 ^ (q - k)`. -/
def Passes (n q k : Nat) : Prop := ∃ v, IsV n q k k v ∧ 2 ^ (q - k) ≤ v

/-- From `q₀` questions on, the test is defined, and Paul wins just if `n` passes it. -/
def ExactFrom (k q₀ : Nat) : Prop :=
  k ≤ q₀ ∧ ∀ q ≥ q₀, ∀ n, game.PaulWins n k (fun _ => 0) q ↔ Passes n q k

/-- Entry `q` of the table is the fewest numbers with which Paul wins in `q` questions. -/
def Answers (k : Nat) (table : List Nat) : Prop :=
  ∀ q (_ : q < table.length) n, game.PaulWins n k (fun _ => 0) q ↔ table[q] ≤ n

/-- From `M` questions on, Paul wins every position that weighs at least `2 ^ q` and has at least
`2 ^ k C(q, ≤ k)` pennies. -/
def MainTheorem (k M : Nat) : Prop :=
  ∀ q ≥ M, ∀ (others : List Nat) (pennies : Nat), others.length = k →
    let counts := others ++ [pennies]
    2 ^ q ≤ positionWeight q counts → 2 ^ k * ball q k ≤ pennies →
      game.PaulWins counts.sum k (toldIn counts) q

end Pathological

end Carole

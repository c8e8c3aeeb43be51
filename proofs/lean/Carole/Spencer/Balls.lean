import Carole.Liar.Congruence
/-! Balls, and facts about weights that the middle game and the opening share. -/
namespace Carole.Spencer
open Liar

variable {k m : Nat} {T U : Nat → Nat}

theorem binomial_eq (m j) : binomial m j = choose m j := by
  induction j with
  | zero => simp [binomial]
  | succ j ih => rw [binomial, ih, choose_next]

theorem choose_pos : ∀ {m j}, j ≤ m → 0 < choose m j
  | _, 0, _ => by simp
  | m + 1, j + 1, h => Nat.add_pos_left (choose_pos (m := m) (j := j) (by omega)) _

theorem ball_zero (m) : ball m 0 = 1 := by simp [ball, binomial]

theorem ball_next (m k) : ball m (k + 1) = ball m k + choose m (k + 1) := by
  rw [ball, List.range_succ, List.map_append, List.sum_append, ← ball]; simp [binomial_eq]

theorem ball_sum (m k) : ball m k = sumTo (choose m) (k + 1) := by
  induction k with
  | zero => simp [ball_zero, sumTo]
  | succ k ih => rw [ball_next, ih]; rfl

theorem ball_weight (m k) : weight m (chip (k + 1)) = ball m k := by
  rw [ball_sum, weight_eq m (k + 1) fun j h => by simp [chip]; omega]
  exact sumTo_congr fun j h => by simp [chip, h]

theorem ball_pascal (m k) : ball (m + 1) k + choose m k = 2 * ball m k := by
  induction k with
  | zero => simp [ball_zero]
  | succ k ih => simp only [ball_next, choose]; omega

theorem choose_le_ball (m) {j} (h : j ≤ k) : choose m j ≤ ball m k :=
  ball_sum m k ▸ le_sumTo (Nat.lt_succ_of_le h)

theorem ball_pos (m k) : 0 < ball m k :=
  Nat.lt_of_lt_of_le (choose_pos (Nat.zero_le m)) (choose_le_ball m (Nat.zero_le k))

theorem ball_le (k) {m p} (h : m ≤ p) : ball m k ≤ ball p k := by
  induction h with
  | refl => omega
  | @step p _ ih =>
    have := ball_pascal p k; have := choose_le_ball p (Nat.le_refl k)
    show _ ≤ ball (p + 1) k; omega

/-- Far from the middle of Pascal's triangle, a ball is mostly its last term. -/
theorem ball_mostly_last (h : 4 * k ≤ m) : 2 * ball m k ≤ 3 * choose m k := by
  induction k with
  | zero => simp [ball_zero]
  | succ k ih =>
    have triple : choose m k * 3 ≤ choose m (k + 1) := by
      rw [← choose_next]
      refine (Nat.le_div_iff_mul_le (Nat.succ_pos k)).2 ?_
      rw [Nat.mul_assoc]; exact Nat.mul_le_mul (Nat.le_refl _) (by omega)
    have := ih (by omega); rw [ball_next]; omega

/-- `c` squares of the ball fit in `2 ^ m`, and `m` is large enough for that to stay so. -/
def Spacious (k c m : Nat) : Prop := 4 * k ≤ m ∧ c * (ball m k * ball m k) ≤ 2 ^ m

instance {k c m} : Decidable (Spacious k c m) := inferInstanceAs (Decidable (_ ∧ _))

theorem Spacious.later {c p} (h : Spacious k c m) (le : m ≤ p) : Spacious k c p := by
  induction le with
  | refl => exact h
  | @step p _ ih =>
    have slow : 3 * ball (p + 1) k ≤ 4 * ball p k := by
      have := ball_mostly_last ih.1; have := ball_pascal p k; omega
    have square : ball (p + 1) k * ball (p + 1) k ≤ 2 * (ball p k * ball p k) := by
      have := Nat.mul_le_mul slow slow
      rw [Nat.mul_mul_mul_comm 3, Nat.mul_mul_mul_comm 4] at this; omega
    have := Nat.mul_le_mul_left c square
    rw [Nat.mul_left_comm c 2] at this
    obtain ⟨_, _⟩ := ih
    show Spacious k c (p + 1)
    exact ⟨by omega, by omega⟩

/-- The counts of a position of the game with `k` lies. -/
structure Legal (k : Nat) (T : Nat → Nat) : Prop where
  falls : Falls T
  zero : ∀ j, k < j → T j = 0

theorem Legal.reply {Y N} (l : Legal k T) (s : Splits T Y N) : Legal k Y :=
  ⟨s.falls, fun j h => by have := s j; have := l.zero j h; omega⟩

/-- The start, with `n` numbers. -/
def fresh (n k : Nat) (j : Nat) : Nat := n * chip (k + 1) j

theorem fresh_eq (n k j) : fresh n k j = if j ≤ k then n else 0 := by grind [fresh, chip]

theorem fresh_legal (n k) : Legal k (fresh n k) :=
  ⟨fun _ => by grind [fresh_eq], fun _ _ => by grind [fresh_eq]⟩

theorem wins_fresh {n q} : PaulWins n k (fun _ => 0) q ↔ Wins q (fresh n k) := by
  rw [paulWins_iff, funext (counts_start n k), funext (fresh_eq n k)]

theorem weight_zero (m) : weight m (fun _ => 0) = 0 := by
  rw [weight_eq m 0 fun _ _ => rfl]; rfl

theorem weight_both (m) (T U : Nat → Nat) :
    weight m (fun j => T j + U j) = weight m T + weight m U := weight_add fun _ => rfl

theorem weight_times (m c) (T : Nat → Nat) : weight m (fun j => c * T j) = c * weight m T := by
  induction m generalizing T with
  | zero => rfl
  | succ m ih => simp only [weight, Nat.mul_add, ← ih]; rfl

theorem weight_fresh (m n k) : weight m (fresh n k) = n * ball m k := by
  rw [← ball_weight, ← weight_times]; rfl

theorem weight_at_most (m c) (small : ∀ j ≤ k, T j ≤ c) (zero : ∀ j, k < j → T j = 0) :
    weight m T ≤ c * ball m k :=
  weight_fresh m c k ▸ weight_le fun j => by
    have := small j; have := zero j; rw [fresh_eq]; split <;> omega

/-- Of two positions, the one with fewer chips that have a lie left weighs less, pennies aside. -/
theorem weight_rest (m) (h : ∀ j, 0 < j → T j ≤ U j) : weight m T + U 0 ≤ weight m U + T 0 := by
  rw [← weight_plus, ← weight_plus]
  exact weight_le fun j => by have := h j; grind [plus]

end Carole.Spencer

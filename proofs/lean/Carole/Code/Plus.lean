import Carole.Definitions.Cosets
/-! Sums with no carry make the numbers below a power of the base an abelian group. -/
namespace Carole

variable {p a b c k : Nat}

/-- Induction on a pair of numbers, by dropping the last digit of both. -/
theorem by_digits {P : Nat → Nat → Prop} (hp : 2 ≤ p) (zero : P 0 0)
    (step : ∀ a b, P (a / p) (b / p) → P a b) (a b) : P a b := by
  induction h : a + b using Nat.strongRecOn generalizing a b with
  | _ n ih =>
    by_cases none : a = 0 ∧ b = 0
    · rwa [none.1, none.2]
    have := @Nat.div_lt_self a p; have := @Nat.div_lt_self b p
    have := Nat.div_le_self a p; have := Nat.div_le_self b p
    exact step a b (ih _ (by omega) _ _ rfl)

@[simp] theorem plus_zero_zero : plus p 0 0 = 0 := by rw [plus]; simp

theorem plus_eq (hp : 2 ≤ p) (a b) : plus p a b = (a + b) % p + p * plus p (a / p) (b / p) := by
  by_cases none : a = 0 ∧ b = 0
  · simp [none.1, none.2]
  · rw [plus, if_neg (by omega)]

theorem plus_mod (hp : 2 ≤ p) : plus p a b % p = (a + b) % p := by rw [plus_eq hp]; simp

theorem plus_div (hp : 2 ≤ p) : plus p a b / p = plus p (a / p) (b / p) := by
  rw [plus_eq hp a, Nat.add_mul_div_left _ _ (by omega), Nat.mod_div_self, Nat.zero_add]

theorem plus_comm (hp : 2 ≤ p) (a b) : plus p a b = plus p b a := by
  induction a, b using by_digits hp with
  | zero => rfl
  | step a b ih => rw [plus_eq hp, ih, Nat.add_comm a, ← plus_eq hp]

theorem plus_zero (hp : 2 ≤ p) (a) : plus p a 0 = a :=
  by_digits (P := fun a _ => plus p a 0 = a) hp plus_zero_zero
    (fun a _ ih => by rw [plus_eq hp, Nat.zero_div, ih]; exact Nat.mod_add_div a p) a 0

theorem zero_plus (hp : 2 ≤ p) (a) : plus p 0 a = a := by rw [plus_comm hp, plus_zero hp]

theorem plus_assoc (hp : 2 ≤ p) (a b c) : plus p (plus p a b) c = plus p a (plus p b c) := by
  induction a, b using by_digits hp generalizing c with
  | zero => simp only [zero_plus hp]
  | step a b ih =>
    rw [plus_eq hp _ c, plus_eq hp a (plus p b c), plus_div hp, plus_div hp, ih,
      ← Nat.mod_add_mod, plus_mod hp, Nat.mod_add_mod, ← Nat.add_mod_mod a, plus_mod hp,
      Nat.add_mod_mod, Nat.add_assoc]

theorem plus_swap (hp : 2 ≤ p) (a b c d) :
    plus p (plus p a b) (plus p c d) = plus p (plus p a c) (plus p b d) := by
  rw [plus_assoc hp, ← plus_assoc hp b, plus_comm hp b c, plus_assoc hp c, ← plus_assoc hp]

theorem div_lt_pow (h : a < p ^ (k + 1)) : a / p < p ^ k :=
  Nat.div_lt_of_lt_mul (by rwa [Nat.pow_succ, Nat.mul_comm] at h)

theorem digit_add_lt (ha : a < p) (hb : b < p ^ k) : a + p * b < p ^ (k + 1) := by
  have := Nat.mul_le_mul_left p (Nat.succ_le_of_lt hb)
  rw [Nat.mul_succ] at this; rw [Nat.pow_succ, Nat.mul_comm _ p]; omega

theorem plus_lt (hp : 2 ≤ p) (ha : a < p ^ k) (hb : b < p ^ k) : plus p a b < p ^ k := by
  induction k generalizing a b with
  | zero => simp_all
  | succ k ih =>
    rw [plus_eq hp]
    exact digit_add_lt (Nat.mod_lt _ (by omega)) (ih (div_lt_pow ha) (div_lt_pow hb))

theorem exists_negative (hp : 2 ≤ p) (ha : a < p ^ k) : ∃ x < p ^ k, plus p a x = 0 := by
  induction k generalizing a with
  | zero => exact ⟨0, by simp_all⟩
  | succ k ih =>
    obtain ⟨x, hx, sum⟩ := ih (div_lt_pow ha)
    have pos : 0 < p := by omega
    refine ⟨(p - a % p) % p + p * x, digit_add_lt (Nat.mod_lt _ pos) hx, ?_⟩
    rw [plus_eq hp, Nat.add_mul_div_left _ _ pos, Nat.mod_div_self, Nat.zero_add, sum,
      ← Nat.add_assoc, Nat.add_mul_mod_self_left, Nat.add_mod_mod, ← Nat.mod_add_mod,
      Nat.add_sub_of_le (Nat.le_of_lt (Nat.mod_lt _ pos))]
    simp

theorem plus_cancel (hp : 2 ≤ p) : plus p a b = plus p a c ↔ b = c := by
  obtain ⟨x, _, sum⟩ := exists_negative hp (Nat.lt_pow_self (n := a) hp)
  refine ⟨fun h => ?_, congrArg _⟩
  simpa only [← plus_assoc hp, plus_comm hp x, sum, zero_plus hp] using congrArg (plus p x) h

theorem exists_difference (hp : 2 ≤ p) (ha : a < p ^ k) (hb : b < p ^ k) :
    ∃ x < p ^ k, plus p a x = b := by
  obtain ⟨x, hx, sum⟩ := exists_negative hp ha
  exact ⟨plus p x b, plus_lt hp hx hb, by rw [← plus_assoc hp, sum, zero_plus hp]⟩

/-- The high and the low digits add separately. -/
theorem plus_split {s t} (hp : 2 ≤ p) (hs : s < p ^ k) (ht : t < p ^ k) :
    plus p (a * p ^ k + s) (b * p ^ k + t) = plus p a b * p ^ k + plus p s t := by
  induction k generalizing s t with
  | zero => simp_all
  | succ k ih =>
    have high (a s) : (a * p ^ (k + 1) + s) / p = a * p ^ k + s / p := by
      rw [Nat.pow_succ, ← Nat.mul_assoc, Nat.add_comm, Nat.add_mul_div_right _ _ (by omega),
        Nat.add_comm]
    have low (a s) : (a * p ^ (k + 1) + s) % p = s % p := by
      rw [Nat.pow_succ, ← Nat.mul_assoc, Nat.add_comm, Nat.add_mul_mod_self_right]
    rw [plus_eq hp, high, high, ih (div_lt_pow hs) (div_lt_pow ht), Nat.add_mod, low, low,
      ← Nat.add_mod, plus_eq hp s]
    grind

theorem plus_two (a b) : plus 2 a b = a ^^^ b := by
  induction a, b using by_digits (Nat.le_refl 2) with
  | zero => simp
  | step a b ih =>
    rw [plus_eq (Nat.le_refl 2), ih, ← Nat.xor_div_two]
    have := @Nat.xor_mod_two_eq_one a b
    omega

/-- `plus`, as the checker computes it. -/
@[inline] def fastPlus (p a b : Nat) : Nat := if p = 2 then a ^^^ b else plus p a b

@[simp] theorem fastPlus_eq : fastPlus p a b = plus p a b := by
  unfold fastPlus; split <;> simp [*, plus_two]

/-- A number below a nim-sum is reached by lowering one of its two terms. -/
theorem lower_term {v} (h : v < plus 2 a b) :
    ∃ x, x < a ∧ plus 2 x b = v ∨ x < b ∧ plus 2 a x = v := by
  have two := Nat.le_refl 2
  induction a, b using by_digits two generalizing v with
  | zero => simp at h
  | step a b ih =>
    rw [plus_eq two] at h
    by_cases high : v / 2 < plus 2 (a / 2) (b / 2)
    · obtain ⟨x, ⟨_, sum⟩ | ⟨_, sum⟩⟩ := ih high
      · refine ⟨2 * x + (v + b) % 2, .inl ⟨by omega, ?_⟩⟩
        rw [plus_eq two, show (2 * x + (v + b) % 2) / 2 = x by omega, sum]; omega
      · refine ⟨2 * x + (v + a) % 2, .inr ⟨by omega, ?_⟩⟩
        rw [plus_eq two, show (2 * x + (v + a) % 2) / 2 = x by omega, sum]; omega
    by_cases odd : a % 2 = 1
    · refine ⟨a - 1, .inl ⟨by omega, ?_⟩⟩
      rw [plus_eq two, show (a - 1) / 2 = a / 2 by omega]; omega
    · refine ⟨b - 1, .inr ⟨by omega, ?_⟩⟩
      rw [plus_eq two, show (b - 1) / 2 = b / 2 by omega]; omega

end Carole

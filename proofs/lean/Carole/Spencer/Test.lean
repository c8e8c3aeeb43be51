import Carole.Spencer.Balls
/-! Spencer's test in a form to compute and reason with. It is necessary, and loses at most 1. -/
namespace Carole.Spencer
open Liar

variable {k m n p a : Nat} {T : Nat → Nat}

/-- The greatest common divisor of `C(m, j)` for `a < j ≤ k`. -/
def modulus (k m a : Nat) : Nat :=
  ((List.range (k - a)).map fun i => binomial m (k - i)).foldr Nat.gcd 0

theorem A_eq {i} (sum : i + 1 + a = k) : A (p + k) k (i + 1) = modulus k (p + a) a := by
  rw [A, modulus, show p + k - (i + 1) = p + a by omega, show k - a = i + 1 by omega]

theorem modulus_induction {S : Nat → Prop} (zero : S 0) (gcd : ∀ x y, S x → S y → S (x.gcd y))
    (terms : ∀ j, a < j → j ≤ k → S (choose m j)) : S (modulus k m a) := by
  refine List.foldrRecOn _ _ zero fun y hy x hx => gcd x y ?_ hy
  obtain ⟨i, hi, rfl⟩ := List.mem_map.1 hx
  rw [List.mem_range] at hi
  exact binomial_eq .. ▸ terms _ (by omega) (by omega)

theorem modulus_dvd (m) {j} (lt : a < j) (le : j ≤ k) : modulus k m a ∣ choose m j := by
  have all (x) (l : List Nat) (h : x ∈ l) : l.foldr Nat.gcd 0 ∣ x := by
    induction h with
    | head => exact Nat.gcd_dvd_left ..
    | tail _ _ ih => exact Nat.dvd_trans (Nat.gcd_dvd_right ..) ih
  refine all _ _ (List.mem_map.2 ⟨k - j, List.mem_range.2 (by omega), ?_⟩)
  rw [binomial_eq, Nat.sub_sub_self le]

/-- If the counts up to `a` are all `n`, the weight is fixed modulo `modulus k m a`. -/
theorem weight_mod (m) (zero : ∀ j, k < j → T j = 0) (top : ∀ j ≤ a, T j = n) :
    weight m T % modulus k m a = n * ball m k % modulus k m a := by
  have sums (K) (le : K ≤ k + 1) : sumTo (fun j => T j * choose m j) K % modulus k m a =
      sumTo (fun j => n * choose m j) K % modulus k m a := by
    induction K with
    | zero => rfl
    | succ K ih =>
      rw [sumTo, sumTo, Nat.add_mod, ih (by omega), Nat.add_mod (sumTo ..)]
      congr 2
      by_cases low : K ≤ a
      · rw [top K low]
      · have d : modulus k m a ∣ choose m K := modulus_dvd m (by omega) (by omega)
        simp only [Nat.mod_eq_zero_of_dvd (Nat.dvd_mul_left_of_dvd d _)]
  rw [weight_eq m (k + 1) zero, sums _ (Nat.le_refl _), sumTo_mul, ball_sum]

/-- The least number that is at least `w / 2` and congruent to `r` modulo `d`, if there is one. -/
def half (r d w : Nat) : Nat := r % d + d * (((w + 1) / 2 - r % d + d - 1) / d)

theorem half_mod (r d w) : half r d w % d = r % d := by simp [half]

theorem half_le {r d w v} (le : w ≤ 2 * v) (same : v % d = r % d) : half r d w ≤ v := by
  have parts := Nat.mod_add_div v d
  rw [same] at parts
  exact parts ▸ round_up (Nat.dvd_mul_right d (v / d)) (by omega)

theorem half_near (r w) {d} (pos : 0 < d) : w ≤ 2 * half r d w ∧ 2 * half r d w < w + 2 * d := by
  have := Nat.mod_lt r pos
  have := Nat.mod_add_div ((w + 1) / 2 - r % d + d - 1) d
  have := Nat.mod_lt ((w + 1) / 2 - r % d + d - 1) pos
  by_cases small : (w + 1) / 2 ≤ r % d
  · rw [half, Nat.div_eq_of_lt (a := _ - 1) (by omega)]; omega
  · rw [half]; omega

theorem half_least {r d w v} (le : w ≤ 2 * v) (same : v % d = r % d) :
    IsLeast (fun x => w ≤ 2 * x ∧ x % d = r % d) (half r d w) := by
  refine ⟨⟨?_, half_mod ..⟩, fun x h => half_le h.1 h.2⟩
  obtain rfl | pos := Nat.eq_zero_or_pos d
  · simp [half] at *; omega
  · exact (half_near r w pos).1

/-- A weight `w`, with `p + a` questions left, can be halved `a` times to at most `2 ^ p`. -/
def Room (n k p : Nat) : (a w : Nat) → Prop
  | 0, w => w ≤ 2 ^ p
  | a + 1, w => ∃ v, w ≤ 2 * v ∧
      v % modulus k (p + a) a = n * ball (p + a) k % modulus k (p + a) a ∧ Room n k p a v

theorem Room.mono {v w} (h : Room n k p a w) (le : v ≤ w) : Room n k p a v := by
  cases a with
  | zero => exact Nat.le_trans le h
  | succ a => obtain ⟨u, twice, rest⟩ := h; exact ⟨u, Nat.le_trans le twice, rest⟩

theorem Room.volume {w} (h : Room n k p a w) : w ≤ 2 ^ (p + a) := by
  induction a generalizing w with
  | zero => exact h
  | succ a ih => obtain ⟨v, _, _, h⟩ := h; have := ih h; rw [← Nat.add_assoc]; omega

/-- The least choice is the best. -/
theorem room_succ {w} : Room n k p (a + 1) w ↔
    w ≤ 2 * half (n * ball (p + a) k) (modulus k (p + a) a) w ∧
      Room n k p a (half (n * ball (p + a) k) (modulus k (p + a) a) w) :=
  ⟨fun ⟨_, le, same, h⟩ => ⟨(half_least le same).1.1, h.mono (half_le le same)⟩,
    fun ⟨le, h⟩ => ⟨_, le, half_mod .., h⟩⟩

instance Room.decide (n k p) : (a w : Nat) → Decidable (Room n k p a w)
  | 0, w => inferInstanceAs (Decidable (w ≤ 2 ^ p))
  | a + 1, _ => have := Room.decide n k p a; decidable_of_iff _ room_succ.symm

theorem passes_iff : Passes n (p + k) k ↔ Room n k p k (n * ball (p + k) k) := by
  have stage (i a) (sum : i + a = k) : (∃ v, IsV n (p + k) k i v ∧ Room n k p a v) ↔
      Room n k p k (n * ball (p + k) k) := by
    induction i generalizing a with
    | zero => simp [IsV, show a = k by omega]
    | succ i ih =>
      rw [← ih (a + 1) (by omega)]
      simp only [IsV, A_eq sum, show p + k - (i + 1) = p + a by omega]
      exact ⟨fun ⟨v, ⟨w, hw, least⟩, h⟩ => ⟨w, hw, v, least.1.1, least.1.2, h⟩,
        fun ⟨w, hw, _, le, same, h⟩ => ⟨_, ⟨w, hw, half_least le same⟩, h.mono (half_le le same)⟩⟩
  rw [← stage k 0 rfl, Passes, Nat.add_sub_cancel]; rfl

/-- The test, as a computation. -/
def passes (n q k : Nat) : Bool := Room n k (q - k) k (n * ball q k)

theorem passes_eq {q} (le : k ≤ q) : passes n q k = true ↔ Passes n q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  rw [passes_iff, passes, Nat.add_sub_cancel, decide_eq_true_eq]

theorem Passes.volume {q} (h : Passes n q k) (le : k ≤ q) : n * ball q k ≤ 2 ^ q := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  exact (passes_iff.1 h).volume

theorem top_after {Y N} (s : Splits T Y N) (top : ∀ j ≤ a + 1, T j = n) : ∀ j ≤ a, Y j = n :=
  fun j _ => by have := s j; have := top j; have := top (j + 1); omega

/-- Carole gives the heavier reply. -/
theorem room_of_wins (l : Legal k T) (top : ∀ j ≤ a, T j = n) (won : Wins (p + a) T) :
    Room n k p a (weight (p + a) T) := by
  induction a generalizing T with
  | zero => exact won.volume
  | succ a ih =>
    have heavier {Y N} (s : Splits T Y N) (y : Wins (p + a) Y)
        (le : weight (p + a) N ≤ weight (p + a) Y) :
        Room n k p (a + 1) (weight (p + a + 1) T) := by
      have kept := top_after s top
      exact ⟨_, by rw [s.weight]; omega, weight_mod _ (l.reply s).zero kept, ih (l.reply s) kept y⟩
    obtain ⟨Y, N, s, yes, no⟩ := Wins.split (q := p + a) won l.falls
    exact (Nat.le_total ..).elim (heavier s yes) (heavier s.symm no)

/-- The test is necessary, for every `q ≥ k`. -/
theorem passes_of_wins {q} (le : k ≤ q) (won : PaulWins n k (fun _ => 0) q) : Passes n q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  rw [passes_iff, ← weight_fresh]
  exact room_of_wins (fresh_legal n k) (fun j h => by simp [fresh_eq, h]) (wins_fresh.1 won)

/-- A weight in its class is the sum of two in the next class, which differ by little. -/
theorem exists_half {w} (more : a < m) (le : a < k)
    (same : w % modulus k (m + 1) (a + 1) = n * ball (m + 1) k % modulus k (m + 1) (a + 1)) :
    ∃ v, v % modulus k m a = n * ball m k % modulus k m a ∧
      2 * v % modulus k m a = w % modulus k m a ∧ w ≤ 2 * v ∧ 2 * v ≤ w + choose m (a + 1) := by
  have positive : 0 < choose m (a + 1) := choose_pos more
  have last := modulus_dvd m (Nat.lt_succ_self a) le
  have finer : modulus k m a ∣ modulus k (m + 1) (a + 1) :=
    modulus_induction (S := (modulus k m a ∣ ·)) (Nat.dvd_zero _) (fun _ _ => Nat.dvd_gcd)
      fun j _ _ => by
        obtain ⟨j, rfl⟩ : ∃ i, j = i + 1 := ⟨j - 1, by omega⟩
        exact Nat.dvd_add (modulus_dvd m (by omega) (by omega))
          (modulus_dvd m (by omega) (by omega))
  have first := modulus_dvd m le (Nat.le_refl k)
  generalize modulus k m a = d at *
  have near := half_near (n * ball m k) w (Nat.pos_of_dvd_of_pos last positive)
  have kept := half_mod (n * ball m k) d w
  generalize half (n * ball m k) d w = v at *
  have twice : 2 * v % d = w % d := by
    obtain ⟨c, hc⟩ := first
    rw [← Nat.mod_mod_of_dvd w finer, same, Nat.mod_mod_of_dvd _ finer, ← Nat.mul_mod_mod, kept,
      Nat.mul_mod_mod, Nat.mul_left_comm, ← ball_pascal, hc, Nat.mul_add, Nat.mul_left_comm n d,
      Nat.add_mul_mod_self_left]
  have gap : 2 * v - w ≤ d := by
    obtain ⟨u, hu⟩ := Nat.dvd_of_mod_eq_zero (Nat.sub_mod_eq_zero_of_mod_eq twice)
    have : u < 2 := Nat.lt_of_mul_lt_mul_left (a := d) (by omega)
    have := Nat.mul_le_mul_left d (Nat.le_of_lt_succ this); omega
  have := Nat.le_of_dvd positive last
  exact ⟨v, kept, twice, near.1, by omega⟩

theorem room_of_spare {w} (pos : 0 < p) (le : a ≤ k)
    (same : w % modulus k (p + a) a = n * ball (p + a) k % modulus k (p + a) a)
    (spare : w + ball (p + a) a ≤ 2 ^ (p + a)) : Room n k p a w := by
  induction a generalizing w with
  | zero => exact Nat.le_trans (Nat.le_add_right ..) spare
  | succ a ih =>
    rw [← Nat.add_assoc] at same spare
    obtain ⟨v, kept, _, twice, _⟩ := exists_half (by omega) le same
    have := ball_pascal (p + a) (a + 1); have := ball_next (p + a) a
    exact ⟨v, twice, kept, ih (by omega) kept (by omega)⟩

/-- Lemma 5: one less than the volume bound passes. -/
theorem passes_of_spare {q} (lt : k < q) (spare : (n + 1) * ball q k ≤ 2 ^ q) : Passes n q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_of_lt lt)
  exact passes_iff.2 (room_of_spare (by omega) (Nat.le_refl k) rfl (Nat.succ_mul .. ▸ spare))

end Carole.Spencer

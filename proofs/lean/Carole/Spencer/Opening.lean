import Carole.Spencer.Middle
import Carole.Spencer.Test
/-! The first `k` moves, which keep the weight within Spencer's bounds and leave many pennies. -/
namespace Carole.Spencer
open Liar

variable {k m n p a b : Nat} {T : Nat → Nat}

/-- Modulo `C(m, a + 1)`, some change to the counts from `a + 2` to `k` adds `x` to a weight. -/
def Addable (k m a x : Nat) : Prop := ∃ z : Nat → Nat, (∀ j, j ≤ a + 1 ∨ k < j → z j = 0) ∧
  weight m z % choose m (a + 1) = x % choose m (a + 1)

theorem Addable.combine {x y} (hx : Addable k m a x) (hy : Addable k m a y) (c) :
    Addable k m a (x + c * y) := by
  obtain ⟨z, zero, e⟩ := hx
  obtain ⟨z', zero', e'⟩ := hy
  refine ⟨fun j => z j + c * z' j, fun j h => by simp [zero j h, zero' j h], ?_⟩
  rw [weight_both, weight_times, Nat.add_mod, ← Nat.mul_mod_mod, e, e', Nat.mul_mod_mod,
    ← Nat.add_mod]

theorem addable_zero : Addable k m a 0 := ⟨fun _ => 0, fun _ _ => rfl, by rw [weight_zero]⟩

/-- Count `i` is `x`, and the others are 0. -/
def single (i x j : Nat) : Nat := if i = j then x else 0

theorem weight_single (m i x) : weight m (single i x) = x * choose m i := by
  rw [weight_eq m (i + 1) fun j _ => by grind [single], sumTo,
    sumTo_congr (g := fun _ => 0) fun j _ => by grind [single]]
  simp [single]

/-- Euclid's algorithm, in which adding `C(m, a + 1) - 1` times a number subtracts it. -/
theorem addable_modulus (pos : 0 < choose m (a + 1)) : Addable k m a (modulus k m a) := by
  refine modulus_induction addable_zero (fun x y => ?_) fun j lt le => ?_
  · induction x, y using Nat.gcd.induction with
    | H0 y => simp
    | H1 x y _ ih =>
      intro hx hy
      obtain ⟨c, hc⟩ := Nat.exists_eq_add_of_le' pos
      obtain ⟨z, zero, e⟩ := hy.combine hx (c * (y / x))
      have wraps : y + c * (y / x) * x = y % x + choose m (a + 1) * (x * (y / x)) := by
        have := Nat.mod_add_div y x
        rw [hc, Nat.succ_mul, Nat.mul_assoc, Nat.mul_comm (y / x)]; omega
      rw [wraps, Nat.add_mul_mod_self_left] at e
      exact Nat.gcd_rec x y ▸ ih ⟨z, zero, e⟩ hx
  · by_cases e : j = a + 1
    · exact ⟨fun _ => 0, fun _ _ => rfl, by simp [weight_zero, e]⟩
    · exact ⟨single j 1, fun _ _ => by grind [single], by simp [weight_single]⟩

/-- A small change to the counts beyond `a` adds any small multiple of the modulus to a weight. -/
theorem adjust {D} {H : Nat → Nat} (lt : a < k) (pos : 0 < choose m (a + 1)) (large : ball m k ≤ b)
    (multiple : modulus k m a ∣ D) (small : D ≤ 2 * b) (enough : b ≤ H (a + 1)) :
    ∃ Y, weight m Y = weight m H + D ∧
      ∀ j, H j ≤ Y j + b ∧ Y j ≤ H j + 2 * b ∧ (j ≤ a ∨ k < j → Y j = H j) := by
  obtain ⟨u, hu⟩ := multiple
  obtain ⟨big, zero, same⟩ := addable_zero.combine (addable_modulus (k := k) pos) u
  rw [Nat.zero_add, Nat.mul_comm, ← hu] at same
  have one := weight_single m (a + 1)
  have cb := Nat.le_trans (choose_le_ball m (j := a + 1) lt) large
  generalize choose m (a + 1) = c at *
  obtain ⟨z, hz⟩ : ∃ z : Nat → Nat, ∀ j, z j = big j % c := ⟨_, fun _ => rfl⟩
  have short (j) : z j ≤ c := hz j ▸ Nat.le_of_lt (Nat.mod_lt _ pos)
  have none (j) (h : j ≤ a + 1 ∨ k < j) : z j = 0 := by simp [hz, zero j h]
  have reduced : weight m big = weight m z + weight m fun j => c * (big j / c) :=
    weight_add fun j => by rw [hz, Nat.mod_add_div]
  rw [reduced, weight_times, Nat.add_mul_mod_self_left, ← Nat.add_mul_mod_self_left D c b] at same
  have light := Nat.le_trans (weight_at_most m c (fun j _ => short j) fun j h => none j (.inr h))
    (Nat.mul_le_mul_left c large)
  obtain ⟨e, he⟩ := Nat.dvd_of_mod_eq_zero (Nat.sub_mod_eq_zero_of_mod_eq same.symm)
  have few : e ≤ 3 * b := by
    have := Nat.le_mul_of_pos_left b pos
    exact Nat.le_of_mul_le_mul_left (by rw [Nat.mul_left_comm]; omega) pos
  refine ⟨fun j => H j + z j + single (a + 1) e j - single (a + 1) b j, ?_, fun j => ?_⟩
  · have total := weight_add (q := m) (T := fun j => H j + z j + single (a + 1) e j)
      (Y := fun j => H j + z j + single (a + 1) e j - single (a + 1) b j) (N := single (a + 1) b)
      fun j => by simp only [single]; split <;> subst_vars <;> omega
    rw [weight_both, weight_both, one, one, Nat.mul_comm e, Nat.mul_comm b] at total
    omega
  · have := short j; have := none j; simp only [single]; split <;> omega

/-- A reply in the opening: within `2 b` of half in every count, and of weight at most `v`. -/
structure Balanced (m b v : Nat) (T Y : Nat → Nat) : Prop where
  light : weight m Y ≤ v
  near : ∀ j, 2 * Y j ≤ T j + T (j + 1) + 4 * b ∧ T j + T (j + 1) ≤ 2 * Y j + 4 * b

/-- Lemma 6: if the cells beyond `a` are large, Paul can hold both replies to Spencer's bound. -/
theorem opening_move {v} (lt : a < k) (more : a < m) (large : ball m k ≤ b) (l : Legal k T)
    (top : ∀ j ≤ a + 1, T j = n) (cells : ∀ j, a < j → j ≤ k → T (j + 1) + 4 * b ≤ T j)
    (twice : weight (m + 1) T ≤ 2 * v) (same : v % modulus k m a = n * ball m k % modulus k m a) :
    ∃ Y N, Splits T Y N ∧ Balanced m b v T Y ∧ Balanced m b v T N := by
  obtain ⟨H, hH⟩ : ∃ H : Nat → Nat, ∀ j, H j = (T j + T (j + 1)) / 2 := ⟨_, fun _ => rfl⟩
  have zero (j) (h : k < j) : H j = 0 := by rw [hH, l.zero j h, l.zero (j + 1) (by omega)]
  have residue := weight_mod (T := H) (a := a) (n := n) m zero fun j _ => by
    rw [hH, top j (by omega), top (j + 1) (by omega)]; omega
  have parts : weight (m + 1) T = 2 * weight m H + weight m fun j => (T j + T (j + 1)) % 2 := by
    rw [weight_succ, ← weight_times]; exact weight_add fun j => by rw [hH]; omega
  have odd := weight_at_most (k := k) (T := fun j => (T j + T (j + 1)) % 2) m 1 (by omega)
    fun j h => by rw [l.zero j h, l.zero (j + 1) (by omega)]
  have pos : 0 < choose m (a + 1) := choose_pos more
  have divides := modulus_dvd m (Nat.lt_succ_self a) lt
  have : modulus k m a ≤ ball m k := Nat.le_trans (Nat.le_of_dvd pos divides) (choose_le_ball m lt)
  have near := half_near (n * ball m k) (weight (m + 1) T) (Nat.pos_of_dvd_of_pos divides pos)
  have best := half_le twice same
  have target := half_mod (n * ball m k) (modulus k m a) (weight (m + 1) T)
  generalize half _ _ _ = w at near best target
  obtain ⟨Y, hits, close⟩ := adjust (H := H) lt pos large
    (Nat.dvd_of_mod_eq_zero (Nat.sub_mod_eq_zero_of_mod_eq (target.trans residue.symm))) (by omega)
    (by have := cells (a + 1); rw [hH]; omega)
  clear residue target same
  have := ball_pos m k
  have s : Splits T Y fun j => T j + T (j + 1) - Y j := fun j => by
    have := close j; have := cells j; have := l.falls j; have := hH j; dsimp only; omega
  have total := s.weight (q := m)
  refine ⟨_, _, s, ⟨by omega, fun j => ?_⟩, ⟨by omega, fun j => ?_⟩⟩ <;>
    have := close j <;> have := hH j <;> omega

/-- Such a reply at worst halves a cell, counted with `8 b` more chips. -/
theorem Balanced.cells {v x Y} (h : Balanced m b v T Y) (l : Legal k T) (lt : a < k)
    (cells : ∀ j, a + 1 ≤ j → j ≤ k → T (j + 1) + 2 * x ≤ T j + 8 * b) :
    ∀ j, a ≤ j → j ≤ k → Y (j + 1) + x ≤ Y j + 8 * b := fun j _ _ => by
  have := (h.near j).2; have := (h.near (j + 1)).1; have := l.falls j; have := l.falls (j + 1)
  have := cells j; have := cells (j + 1); omega

/-- With `a` moves of the opening left, the cells are large enough to leave Paul his pennies. -/
theorem wins_opening {M} (main : PenniesWin k M) (late : M ≤ p) (pos : 0 < p) (le : a ≤ k)
    (large : ball (p + k) k ≤ b) (l : Legal k T) (top : ∀ j ≤ a, T j = n)
    (cells : ∀ j, a ≤ j → j ≤ k → T (j + 1) + 2 ^ a * ((2 ^ k + 7) * b) ≤ T j + 8 * b)
    (room : Room n k p a (weight (p + a) T)) : Wins (p + a) T := by
  have := Nat.two_pow_pos k
  have split : (2 ^ k + 7) * b = (2 ^ k - 1) * b + 8 * b := by rw [← Nat.add_mul]; congr 1; omega
  induction a generalizing T with
  | zero =>
    have := Nat.mul_le_mul_left (2 ^ k - 1) (Nat.le_trans (ball_le k (Nat.le_add_right p k)) large)
    have pennies := cells 0 (by omega) le
    rw [Nat.pow_zero, Nat.one_mul, Nat.zero_add] at pennies
    exact main p late T l room (by omega)
  | succ a ih =>
    obtain ⟨v, twice, same, room⟩ := room
    have := Nat.le_mul_of_pos_left ((2 ^ k + 7) * b) (Nat.two_pow_pos a)
    rw [Nat.pow_succ', Nat.mul_assoc] at cells
    obtain ⟨Y, N, s, yes, no⟩ := opening_move (m := p + a) le (by omega)
      (Nat.le_trans (ball_le k (by omega)) large) l top
      (fun j h h' => by have := cells j h h'; omega) twice same
    have reply {Y N} (s : Splits T Y N) (h : Balanced (p + a) b v T Y) : Wins (p + a) Y :=
      ih (by omega) (l.reply s) (top_after s top) (h.cells l le cells) (room.mono h.light)
    exact s.wins (reply s yes) (reply s.symm no)

/-- The test is exact from `Q` on. -/
theorem exact_from {M Q} (main : PenniesWin k M) (late : M + k ≤ Q) (more : k < Q)
    (space : Spacious k (2 ^ k * (2 ^ k + 7) + 1) Q) : ExactFrom k Q := by
  refine ⟨by omega, fun q le n => ⟨passes_of_wins (by omega), fun passes => ?_⟩⟩
  obtain ⟨p, rfl⟩ : ∃ p, q = p + k := ⟨q - k, by omega⟩
  have many {n} (h : 2 ^ k * ((2 ^ k + 7) * ball (p + k) k) ≤ n) (passes : Passes n (p + k) k) :
      Wins (p + k) (fresh n k) :=
    wins_opening (n := n) main (by omega) (by omega) (Nat.le_refl k) (Nat.le_refl _)
      (fresh_legal n k) (fun j h => by simp [fresh_eq, h])
      (fun j _ _ => by rw [fresh_eq, fresh_eq, if_neg (by omega), if_pos ‹_›]; omega)
      (weight_fresh .. ▸ passes_iff.1 passes)
  rw [wins_fresh]
  obtain h | few := Nat.le_total (2 ^ k * ((2 ^ k + 7) * ball (p + k) k)) n
  · exact many h passes
  -- The least `n` for which the opening works still passes, and Paul wins with fewer too.
  refine (many (Nat.le_refl _) (passes_of_spare (by omega) ?_)).mono
    fun j => Nat.mul_le_mul_right _ few
  refine Nat.le_trans ?_ (space.later le).2
  rw [← Nat.mul_assoc _ (ball ..) (ball ..), ← Nat.mul_assoc (2 ^ k)]
  refine Nat.mul_le_mul_right _ ?_
  rw [Nat.succ_mul (_ * _)]
  exact Nat.add_le_add_left (ball_pos ..) _

end Carole.Spencer

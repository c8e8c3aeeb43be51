import Carole.Variant.Counts
/-! Weights for a symmetric channel with `s + 1` replies: the volume bound, and congruences. -/
namespace Carole.Variant
open Liar (Falls shift plus chip choose)
open Spencer (Legal)

variable {goal : Goal} {s k q : Nat} {T U Y N : Nat → Nat} {v : Nat → Nat → Nat}

/-- The sum of `T j * C(q, j) * s ^ j`, by Pascal's rule. -/
def weight (s : Nat) : Nat → (Nat → Nat) → Nat
  | 0, T => T 0
  | q + 1, T => weight s q T + s * weight s q (shift T)

theorem weight_scaled (s q T) : weight s q T = Liar.weight q fun j => s ^ j * T j := by
  induction q generalizing T with
  | zero => simp [weight, Liar.weight]
  | succ q ih =>
    rw [weight, ih, ih, Liar.weight, ← Spencer.weight_times]
    congr 2; funext j; simp only [shift, Nat.pow_succ', Nat.mul_assoc]

theorem weight_binary (q T) : weight 1 q T = Liar.weight q T := by simp [weight_scaled]

theorem weight_add (h : ∀ j, T j = Y j + N j) : weight s q T = weight s q Y + weight s q N := by
  simp only [weight_scaled]; exact Liar.weight_add fun j => by rw [h, Nat.mul_add]

theorem weight_times (s q c) (T : Nat → Nat) :
    weight s q (fun j => c * T j) = c * weight s q T := by
  simp only [weight_scaled, ← Spencer.weight_times, Nat.mul_left_comm]

theorem weight_sum (s q t) (Y : Nat → Nat → Nat) :
    weight s q (fun j => sumTo (Y · j) t) = sumTo (fun r => weight s q (Y r)) t := by
  induction t with
  | zero => simpa [sumTo] using weight_times s q 0 id
  | succ t ih => rw [sumTo, ← ih]; exact weight_add fun _ => rfl

/-- The position after a reply that may be false. -/
def reply (T part : Nat → Nat) (j : Nat) : Nat := T (j + 1) + part j

theorem wins_succ : Wins ⟨.symmetric (s + 1), goal⟩ k (q + 1) T ↔ ∃ v, Move (s + 1) T v ∧
    ∀ r < s + 1, Wins ⟨.symmetric (s + 1), goal⟩ k q (reply T (v r)) := Iff.rfl

theorem Move.legal {t r} (m : Move t T v) (l : Legal k T) (lt : r < t) : Legal k (reply T (v r)) :=
  after_legal l (m.le lt) true

theorem Move.reply_le {t r} (m : Move t T v) (lt : r < t) (j) : reply T (v r) j ≤ T j :=
  m j ▸ Nat.add_le_add_left (le_sumTo (f := (v · j)) lt) _

theorem Move.sum (m : Move (s + 1) T v) (j) :
    sumTo (fun r => reply T (v r) j) (s + 1) = T j + s * T (j + 1) := by
  have := m j
  simp only [reply, sumTo_add, sumTo_const, Nat.succ_mul]; omega

theorem Move.weight (m : Move (s + 1) T v) (q) :
    sumTo (fun r => weight s q (reply T (v r))) (s + 1) = weight s (q + 1) T := by
  rw [← weight_sum, Variant.weight, ← weight_times]; exact weight_add m.sum

theorem Wins.volume (h : Wins ⟨.symmetric (s + 1), goal⟩ k q T) :
    goal.Easier (weight s q T) ((s + 1) ^ q) := by
  induction q generalizing T with
  | zero => exact h
  | succ q ih =>
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    rw [← m.weight, Nat.pow_succ', ← sumTo_const]
    cases goal <;> exact sumTo_le fun r lt => ih (h r lt)

/-- The weight of a position with `k` lies, in one pass. -/
def weigh (s k q : Nat) (T : Nat → Nat) : Nat := (Liar.weigh q (fun j => s ^ j * T j) (k + 1)).2

theorem weigh_eq (zero : ∀ j, k < j → T j = 0) : weigh s k q T = weight s q T := by
  rw [weight_scaled]; exact Liar.weigh_eq q _ fun j h => by simp [zero j h]

/-! ## Congruences -/

/-- `C(q, K)`, and the greatest common divisor of what the counts from `full` to `K - 1` weigh. -/
def modulus (s q full : Nat) : Nat → Nat × Nat
  | 0 => (1, 0)
  | j + 1 =>
    let (c, m) := modulus s q full j
    (c * (q - j) / (j + 1), if j < full then m else m.gcd (s ^ j * c))

theorem modulus_dvd {full K} (low : ∀ j < full, T j = 0) (high : ∀ j, K ≤ j → T j = 0) :
    (modulus s q full K).2 ∣ weight s q T := by
  have all (K) : (modulus s q full K).1 = choose q K ∧
      (modulus s q full K).2 ∣ sumTo (fun j => s ^ j * T j * choose q j) K := by
    induction K with
    | zero => simp [modulus, sumTo]
    | succ K ih =>
      simp only [modulus, sumTo, ih.1, Liar.choose_next, true_and]
      split
      · simpa [low K ‹_›] using ih.2
      · rw [Nat.mul_right_comm]
        exact Nat.dvd_add (Nat.dvd_trans (Nat.gcd_dvd_left ..) ih.2)
          (Nat.dvd_mul_right_of_dvd (Nat.gcd_dvd_right ..) _)
  rw [weight_scaled, Liar.weight_eq q K fun j h => by simp [high j h]]
  exact (all K).2

/-- A count, with the sign that makes more of it worse for Paul. -/
def burden (w : Nat) : Goal → Int
  | .find => w
  | .survive => -w

/-- Does the reply of the greatest burden, given each time, lead from `least` to one too great?
The first `full` counts are `n`, and those from `K` on are 0. -/
def incongruent (goal : Goal) (s n K : Nat) : (q full : Nat) → (least : Int) → Bool
  | q + 1, full + 2, least =>
    let residue := burden (weigh s full q (Spencer.fresh n full)) goal
    let share := (least + s) / (s + 1)
    let next := share + (residue - share) % (modulus s q (full + 1) K).2
    burden ((s + 1) ^ q) goal < next || incongruent goal s n K q (full + 1) next
  | _, _, _ => false

theorem exists_worst (goal) (f : Nat → Nat) (s) :
    ∃ r < s + 1, ∀ i < s + 1, Goal.Easier (f i) (f r) goal := by
  induction s with
  | zero => exact ⟨0, by omega, fun i _ => by cases goal <;> grind [Goal.Easier]⟩
  | succ s ih =>
    obtain ⟨r, _, h⟩ := ih
    by_cases last : goal.Easier (f (s + 1)) (f r)
    · exact ⟨r, by omega, Nat.forall_lt_succ_right.2 ⟨h, last⟩⟩
    · exact ⟨s + 1, by omega, fun i _ => by have := h i; cases goal <;> grind [Goal.Easier]⟩

theorem Move.heavy (m : Move (s + 1) T v) {least}
    (h : least ≤ burden (Variant.weight s (q + 1) T) goal) :
    ∃ r < s + 1, (least + s) / (s + 1) ≤ burden (Variant.weight s q (reply T (v r))) goal := by
  obtain ⟨r, lt, worst⟩ := exists_worst goal (fun r => Variant.weight s q (reply T (v r))) s
  refine ⟨r, lt, Int.le_of_lt_add_one (Int.ediv_lt_of_lt_mul (by omega) ?_)⟩
  cases goal <;> have total := sumTo_le worst <;> rw [m.weight, sumTo_const] at total <;>
    have total := Int.ofNat_le.2 total <;> simp only [burden] at h ⊢ <;> grind

theorem round_up {c r x : Int} {m : Nat} (le : c ≤ x) (same : (m : Int) ∣ x - r) :
    c + (r - c) % m ≤ x := by
  obtain ⟨y, hy⟩ := same
  obtain ⟨gap, rfl⟩ := Int.le.dest le
  rw [← Int.add_mul_emod_self_left _ m y, show r - c + m * y = gap by omega]
  exact Int.add_le_add_left (Int.ofNat_le.2 (Nat.mod_le gap m)) c

theorem incongruent_sound {n K full least} (h : incongruent goal s n K q full least = true)
    (l : Legal k T) (top : ∀ j < full, T j = n) (zero : ∀ j, K ≤ j → T j = 0)
    (heavy : least ≤ burden (weight s q T) goal) : ¬Wins ⟨.symmetric (s + 1), goal⟩ k q T := by
  induction q generalizing T full least with
  | zero => simp [incongruent] at h
  | succ q ih =>
    match full with
    | 0 | 1 => simp [incongruent] at h
    | full + 2 =>
      intro won
      obtain ⟨v, m, won⟩ := wins_succ.1 won
      obtain ⟨r, lt, share⟩ := m.heavy heavy
      have between (j) := And.intro (Nat.le_add_right (T (j + 1)) (v r j)) (m.reply_le lt j)
      have legal := m.legal l lt
      have won := won r lt
      change ∀ j, _ ≤ reply T (v r) j ∧ _ at between
      generalize reply T (v r) = Y at *
      have top' : ∀ j < full + 1, Y j = n := fun j _ => by
        have := between j; have := top j; have := top (j + 1); omega
      have zero' : ∀ j, K ≤ j → Y j = 0 := fun j _ => by have := between j; have := zero j; omega
      have divides := Int.ofNat_dvd.2 <| modulus_dvd (s := s) (q := q) (full := full + 1) (K := K)
        (T := fun j => Y j - Spencer.fresh n full j) (by grind [Spencer.fresh_eq]) (by grind)
      have parts := weight_add (s := s) (q := q) (T := Y) (Y := Spencer.fresh n full)
        (N := fun j => Y j - Spencer.fresh n full j) (by grind [Spencer.fresh_eq])
      have next := round_up (r := burden (weight s q (Spencer.fresh n full)) goal)
        (m := (modulus s q (full + 1) K).2) share (by
          cases goal
          · exact cast (by congr 1; simp only [burden]; omega) divides
          · exact cast (by congr 1; simp only [burden]; omega) (Int.dvd_neg.2 divides))
      simp only [incongruent, weigh_eq (Spencer.fresh_legal n full).zero, Bool.or_eq_true,
        decide_eq_true_eq] at h
      obtain over | h := h
      · have over := Int.lt_of_lt_of_le over next
        have volume := won.volume
        cases goal <;> simp only [burden, Goal.Easier] at over volume <;> omega
      · exact ih h legal top' zero' next won

/-- The chips that the test looks at. -/
def tested (T : Nat → Nat) : Goal → Nat → Nat
  | .find, j => Liar.strip T j
  | .survive, j => T j

def congruenceTest (goal : Goal) (s k q : Nat) (T : Nat → Nat) : Bool :=
  let U := tested T goal
  let K := addUp (fun j => if U j = 0 then 0 else 1) (k + 1) 0
  let full := addUp (fun j => if U j = U 0 then 1 else 0) (k + 1) 0
  U K = 0 && U (full - 1) = U 0 && incongruent goal s (U 0) K q full (burden (weigh s k q U) goal)

theorem congruenceTest_sound (h : congruenceTest goal s k q T = true) (l : Legal k T) :
    ¬Wins ⟨.symmetric (s + 1), goal⟩ k q T := by
  simp only [congruenceTest, Bool.and_eq_true, decide_eq_true_eq] at h
  generalize same : tested T goal = U at h
  obtain ⟨legal, easier⟩ : Legal k U ∧ ∀ j, goal.Easier (U j) (T j) := by
    subst same
    cases goal
    · exact ⟨⟨l.falls.strip, fun j _ => l.zero _ (by omega)⟩, l.falls.strip_le⟩
    · exact ⟨l, fun _ => Nat.le_refl _⟩
  generalize addUp (fun j => if U j = 0 then 0 else 1) _ 0 = K at h
  generalize addUp _ _ 0 = full at h
  obtain ⟨⟨zero, top⟩, h⟩ := h
  refine fun won => incongruent_sound h legal (fun j _ => ?_) (fun j le => ?_)
    (by rw [weigh_eq legal.zero]; omega) (won.mono (Nat.succ_pos s) l legal easier)
  · have := @legal.falls.le _ j (full - 1); have := legal.falls.le (Nat.zero_le j); omega
  · have := legal.falls.le le; omega

end Carole.Variant

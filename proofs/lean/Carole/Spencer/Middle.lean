import Carole.Spencer.Balls
/-!
The middle game, and the Main Theorem. Paul halves the chips that have a lie left, and evens out
the weights with pennies. The lemmas are numbered as in docs/certificates/spencer.md.
-/
namespace Carole.Spencer
open Liar

variable {k m t : Nat} {P T Y B : Nat → Nat}

/-- `Y` is a reply to the halving move in `T`, with `m` questions left after it. -/
structure Halved (k m : Nat) (T Y : Nat → Nat) : Prop where
  legal : Legal k Y
  full : weight m Y = 2 ^ m
  many : T 0 + T 1 ≤ 2 * Y 0 + ball m k
  few : ∀ j, 0 < j → 2 * Y j ≤ T j + T (j + 1) + 1

/-- Lemma 1: a ball of pennies makes the halving move legal. -/
theorem wins_by_halving (l : Legal k T) (full : weight (m + 1) T = 2 ^ (m + 1))
    (pennies : T 1 + ball m k ≤ T 0) (next : ∀ Y, Halved k m T Y → Wins m Y) : Wins (m + 1) T := by
  obtain ⟨up, hu⟩ : ∃ U : Nat → Nat, ∀ j, U j = if j = 0 then 0 else (T j + T (j + 1) + 1) / 2 :=
    ⟨_, fun _ => rfl⟩
  obtain ⟨down, hd⟩ : ∃ D : Nat → Nat, ∀ j, D j = if j = 0 then 0 else (T j + T (j + 1)) / 2 :=
    ⟨_, fun _ => rfl⟩
  have total : 2 ^ (m + 1) = weight m up + (weight m down + (T 0 + T 1)) := by
    rw [← full, weight_succ, ← weight_plus m down]
    exact weight_add fun j => by grind [plus]
  have lighter : weight m down ≤ weight m up := weight_le fun j => by grind
  have rounding : weight m up ≤ weight m down + ball m k := by
    rw [← ball_weight, ← weight_both]
    exact weight_le fun j => by have := l.zero j; have := l.zero (j + 1); grind [chip]
  obtain ⟨y, hy⟩ : ∃ y, weight m up + y = 2 ^ m := ⟨2 ^ m - weight m up, by omega⟩
  obtain ⟨z, hz⟩ : ∃ z, weight m down + z = 2 ^ m := ⟨2 ^ m - weight m down, by omega⟩
  have s : Splits T (plus up y) (plus down z) := fun j => by
    have := l.falls j
    by_cases e : j = 0
    · subst e; simp [plus, hu, hd]; omega
    · simp only [plus, hu, hd, e, if_false]; omega
  refine s.wins (next _ ⟨l.reply s, by rwa [weight_plus], ?_, fun j h => ?_⟩)
    (next _ ⟨l.reply s.symm, by rwa [weight_plus], ?_, fun j h => ?_⟩)
  · simp [plus, hu]; omega
  · simp only [plus, hu, Nat.ne_of_gt h, if_false]; omega
  · simp [plus, hd]; omega
  · simp only [plus, hd, Nat.ne_of_gt h, if_false]; omega

/-- At least `2 ^ j - 1` balls of chips have fewer than `j` lies left. -/
def Rich (k m : Nat) (T : Nat → Nat) : Prop := ∀ j ≤ k, T j + (2 ^ j - 1) * ball m k ≤ T 0

/-- Lemma 2: where there is space, a rich position has the pennies to halve, and stays rich. -/
theorem Rich.halve (rich : Rich k (m + 1) T) (l : Legal k T)
    (full : weight (m + 1) T = 2 ^ (m + 1)) (space : Spacious k (2 ^ (k + 1)) (m + 1)) :
    T 1 + ball m k ≤ T 0 ∧ ∀ Y, Halved k m T Y → Rich k m Y := by
  have chips : 2 ^ (k + 1) * ball (m + 1) k ≤ T 0 := by
    refine Nat.le_of_mul_le_mul_right ?_ (ball_pos (m + 1) k)
    rw [Nat.mul_assoc]
    exact Nat.le_trans (full ▸ space.2)
      (weight_at_most _ _ (fun j _ => l.falls.le (Nat.zero_le j)) l.zero)
  have wider (j) (h : j ≤ k + 1) : T j + (2 ^ j - 1) * ball m k ≤ T 0 := by
    have := Nat.mul_le_mul_left (2 ^ j - 1) (ball_le k (Nat.le_add_right m 1))
    obtain h | rfl := Nat.lt_or_eq_of_le h
    · have := rich j (by omega); omega
    · have := l.zero (k + 1); have := Nat.sub_mul (2 ^ (k + 1)) 1 (ball (m + 1) k); omega
  refine ⟨by simpa using wider 1 (by omega), fun Y h j le => ?_⟩
  obtain rfl | pos := Nat.eq_zero_or_pos j
  · simp
  have far := wider (j + 1) (by omega)
  have := Nat.two_pow_pos j
  rw [show 2 ^ (j + 1) - 1 = 2 * (2 ^ j - 1) + 1 by omega, Nat.succ_mul, Nat.mul_assoc] at far
  have := h.many; have := h.few j pos; have : T j ≤ T 1 := l.falls.le pos
  omega

/-! ## Perfect play, which halves every count exactly -/

/-- `2 ^ t` times count `j`, after `t` moves of perfect play from `P`. -/
def ideal (P : Nat → Nat) : Nat → Nat → Nat
  | 0, j => P j
  | t + 1, j => ideal P t j + ideal P t (j + 1)

theorem weight_ideal (P t r) : weight r (ideal P t) = weight (r + t) P := by
  induction t generalizing r with
  | zero => rfl
  | succ t ih => rw [show r + (t + 1) = r + 1 + t by omega, ← ih, weight_succ]; rfl

theorem ideal_add (P T : Nat → Nat) (t j) :
    ideal (fun i => P i + T i) t j = ideal P t j + ideal T t j := by
  induction t generalizing j <;> simp only [ideal, *]; omega

theorem ideal_chip (a t j) : ideal (chip (a + 1)) t j = if j ≤ a then ball t (a - j) else 0 := by
  have all (t j) : ideal (chip (a + 1)) t j = weight t (chip (a + 1 - j)) := by
    induction t generalizing j with
    | zero => grind [ideal, weight, chip]
    | succ t ih => rw [ideal, ih, ih, weight_chip]; rfl
  rw [all]; split
  · rw [← ball_weight]; congr 2; omega
  · rw [show a + 1 - j = 0 by omega]; exact weight_zero t

def Additive (f : (Nat → Nat) → Nat) : Prop := ∀ P T, f (fun i => P i + T i) = f P + f T

/-- A linear inequality that holds for every single chip holds for every position. -/
theorem by_chips {f g} (hf : Additive f) (hg : Additive g)
    (one : ∀ a ≤ k, f (chip (a + 1)) ≤ g (chip (a + 1))) (l : Legal k P) : f P ≤ g P := by
  generalize size : P 0 = n
  induction n generalizing P with
  | zero =>
    have twice : (fun i => P i + P i) = P :=
      funext fun j => by have := l.falls.le (Nat.zero_le j); omega
    have := hf P P; rw [twice] at this; omega
  | succ n ih =>
    obtain ⟨a, ha⟩ := l.falls.threshold (l.zero _ (Nat.lt_succ_self k)) 0
    obtain ⟨a, rfl⟩ : ∃ b, a = b + 1 := ⟨a - 1, by have := ha 0; omega⟩
    have parts : P = fun j => chip (a + 1) j + (P j - 1) :=
      funext fun j => by have := ha j; simp only [chip]; split <;> omega
    rw [parts, hf, hg]
    exact Nat.add_le_add (one a (by have := ha (k + 1); have := l.zero (k + 1); omega))
      (ih ⟨fun j => Nat.sub_le_sub_right (l.falls j) 1, fun j h => by simp [l.zero j h]⟩
        (by simp [size]))

/-- How far halving may run ahead of perfect play in count `j`. -/
def drift (k j : Nat) : Nat := if j = 0 then 0 else k + 1 - j

def Tracks (k : Nat) (P : Nat → Nat) (t : Nat) (T : Nat → Nat) : Prop :=
  ∀ j, 0 < j → j ≤ k → 2 ^ t * T j < ideal P t j + 2 ^ t * (k + 1 - j)

theorem Tracks.weakly (near : Tracks k P t T) (l : Legal k T) {j} (pos : 0 < j) :
    2 ^ t * T j ≤ ideal P t j + 2 ^ t * (k + 1 - j) := by
  by_cases le : j ≤ k
  · exact Nat.le_of_lt (near j pos le)
  · simp [l.zero j (by omega)]

/-- Lemma 3: halving stays near perfect play. -/
theorem Tracks.halve (near : Tracks k P t T) (l : Legal k T) (h : Halved k m T Y) :
    Tracks k P (t + 1) Y := fun j pos le => by
  have here := near j pos le
  have above := near.weakly l (Nat.succ_pos j)
  have rounded := Nat.mul_le_mul_left (2 ^ t) (h.few j pos)
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le le
  rw [show j + d + 1 - j = d + 1 by omega] at here ⊢
  rw [show j + d + 1 - j.succ = d by omega] at above
  rw [ideal, Nat.pow_succ]
  generalize 2 ^ t = x at *
  grind

/-- The pennies that perfect play must keep, with `r` questions left, for halving to have a ball. -/
def reserve (k r : Nat) : Nat := ball (r - 1) k + k + (weigh r (drift k) (k + 1)).2

/-- Condition (b), with `r` questions left after `t` moves. -/
def KeepsPennies (k r t : Nat) : Prop :=
  ∀ a ≤ k, reserve k r * ball (r + t) a ≤ 2 ^ r * binomial t a

instance {k r t} : Decidable (KeepsPennies k r t) := inferInstanceAs (Decidable (∀ a ≤ k, _))

theorem Tracks.pennies {r} (near : Tracks k P t T) (lP : Legal k P) (l : Legal k T)
    (fullP : weight (r + t) P = 2 ^ (r + t)) (full : weight r T = 2 ^ r)
    (keeps : KeepsPennies k r t) : T 1 + ball (r - 1) k ≤ T 0 := by
  have kept : reserve k r * weight (r + t) P + 2 ^ r * ideal P t 1 ≤ 2 ^ r * ideal P t 0 := by
    refine by_chips (f := fun P => reserve k r * weight (r + t) P + 2 ^ r * ideal P t 1)
      (g := fun P => 2 ^ r * ideal P t 0) (fun _ _ => ?_) (fun _ _ => ?_) (fun a le => ?_) lP
    · simp only [ideal_add, weight_both, Nat.mul_add]; omega
    · simp only [ideal_add, Nat.mul_add]
    · have := keeps a le
      cases a <;> simp [ideal_chip, ball_weight, ball_zero, ball_next t, binomial_eq,
        Nat.mul_add] at this ⊢ <;> omega
  rw [fullP, Nat.pow_add, Nat.mul_left_comm, ← Nat.mul_add] at kept
  have kept := Nat.le_of_mul_le_mul_left kept (Nat.two_pow_pos r)
  rw [reserve, weigh_eq r _ fun j _ => by grind [drift]] at kept
  have chips := weight_rest (T := fun j => 2 ^ t * T j)
    (U := fun j => ideal P t j + 2 ^ t * drift k j) r fun j pos => by
      simpa [drift, Nat.ne_of_gt pos] using near.weakly l pos
  rw [weight_both, weight_times, weight_times, weight_ideal, full, fullP, Nat.pow_add,
    show drift k 0 = 0 from rfl] at chips
  have first := near.weakly l Nat.one_pos
  rw [Nat.add_sub_cancel] at first
  refine Nat.le_of_mul_le_mul_left ?_ (Nat.two_pow_pos t)
  generalize 2 ^ t = x, 2 ^ r = y at *
  grind

/-- Condition (c): pennies aside, `B` dominates what is left with `r` questions after `t` moves. -/
def Bounds (k r t : Nat) (B : Nat → Nat) : Prop :=
  ∀ a ≤ k, ∀ j ≤ a, 0 < j → 2 ^ r * ball t (a - j) ≤ (B j - (k - j)) * ball (r + t) a

instance {k r t B} : Decidable (Bounds k r t B) :=
  inferInstanceAs (Decidable (∀ a ≤ k, ∀ j ≤ a, _))

theorem Tracks.below {r j} (near : Tracks k P t T) (lP : Legal k P) (l : Legal k T)
    (fullP : weight (r + t) P = 2 ^ (r + t)) (bounds : Bounds k r t B) (pos : 0 < j) :
    T j ≤ B j := by
  by_cases le : j ≤ k
  case neg => simp [l.zero j (by omega)]
  have large : 0 < B j - (k - j) := Nat.pos_of_mul_pos_right
    (Nat.lt_of_lt_of_le (Nat.mul_pos (Nat.two_pow_pos r) (ball_pos ..)) (bounds j le j (by omega) pos))
  have most : 2 ^ r * ideal P t j ≤ (B j - (k - j)) * weight (r + t) P := by
    refine by_chips (f := fun P => 2 ^ r * ideal P t j)
      (g := fun P => (B j - (k - j)) * weight (r + t) P)
      (fun _ _ => by simp only [ideal_add, Nat.mul_add])
      (fun _ _ => by simp only [weight_both, Nat.mul_add]) (fun a ha => ?_) lP
    simp only [ideal_chip, ball_weight]; split
    · exact bounds a ha j ‹_› pos
    · simp
  rw [fullP, Nat.pow_add, Nat.mul_left_comm, Nat.mul_comm _ (2 ^ t)] at most
  have most := Nat.le_of_mul_le_mul_left most (Nat.two_pow_pos r)
  have := Nat.lt_of_lt_of_le (near j pos le) (Nat.add_le_add_right most _)
  rw [← Nat.mul_add] at this
  have := Nat.lt_of_mul_lt_mul_left this
  omega

/-! ## The Main Theorem -/

/-- The finite conditions on the constants `R`, `L` and `M`, and on the position `B`. -/
def Fit (k R L M : Nat) (B : Nat → Nat) : Prop :=
  R ≤ L ∧ L ≤ M ∧ Spacious k (2 ^ (k + 1)) (L + 1) ∧
    (∀ r ≤ L, R < r → KeepsPennies k r (M - r)) ∧ Bounds k R (M - R) B ∧ B 1 ≤ B 0

instance {k R L M B} : Decidable (Fit k R L M B) := inferInstanceAs (Decidable (_ ∧ _))

variable {R L M : Nat}

/-- Lemma 4: Paul wins whatever halving makes of a position `P` that is full at `M`. -/
theorem wins_tracking (fit : Fit k R L M B) (base : Wins R B) (lP : Legal k P)
    (fullP : weight M P = 2 ^ M) (d) (sum : R + d + t = M) (l : Legal k T)
    (full : weight (R + d) T = 2 ^ (R + d)) (near : Tracks k P t T)
    (rich : L < R + d → Rich k (R + d) T) : Wins (R + d) T := by
  obtain ⟨_, _, space, keeps, bounds, first⟩ := fit
  induction d generalizing t T with
  | zero =>
    obtain rfl : R + t = M := sum
    rw [Nat.add_sub_cancel_left] at bounds
    refine free_pennies l.falls (base.mono fun j => ?_) (Nat.le_of_eq full)
    have := near.below (j := max j 1) lP l fullP bounds (by omega)
    cases j <;> simp [strip] at this ⊢ <;> omega
  | succ d ih =>
    have go {Y} (h : Halved k (R + d) T Y) := ih (by omega) h.legal h.full (near.halve l h)
    by_cases early : L < R + (d + 1)
    · obtain ⟨pennies, stays⟩ := Rich.halve (m := R + d) (rich early) l full (space.later early)
      exact wins_by_halving l full pennies fun Y h => go h fun _ => stays Y h
    · subst sum
      have keeps := keeps (R + (d + 1)) (by omega) (by omega)
      rw [Nat.add_sub_cancel_left] at keeps
      exact wins_by_halving l full (near.pennies lP l fullP full keeps) fun Y h => go h (by omega)

theorem wins_rich (fit : Fit k R L M B) (base : Wins R B) (le : M ≤ m) (l : Legal k T)
    (full : weight m T = 2 ^ m) (rich : Rich k m T) : Wins m T := by
  have ⟨_, _, space, _⟩ := fit
  induction le generalizing T with
  | refl =>
    obtain ⟨d, rfl⟩ : ∃ d, M = R + d := ⟨M - R, by omega⟩
    exact wins_tracking (t := 0) fit base l full d rfl l full
      (fun j _ _ => by simp [ideal]; omega) fun _ => rich
  | @step m le ih =>
    have le : M ≤ m := le
    obtain ⟨pennies, stays⟩ := rich.halve l full (space.later (by omega))
    exact wins_by_halving l full pennies fun Y h => ih h.legal h.full (stays Y h)

/-- The Main Theorem, for counts. -/
def PenniesWin (k M : Nat) : Prop :=
  ∀ m ≥ M, ∀ T, Legal k T → weight m T ≤ 2 ^ m → T 1 + (2 ^ k - 1) * ball m k ≤ T 0 → Wins m T

theorem pennies_win (fit : Fit k R L M B) (base : Wins R B) : PenniesWin k M := by
  intro m le T l light pennies
  obtain ⟨spare, full⟩ := Nat.exists_eq_add_of_le light
  have legal : Legal k (plus T spare) :=
    ⟨fun j => by have := l.falls j; grind [plus], fun j h => by have := l.zero j h; grind [plus]⟩
  have rich : Rich k m (plus T spare) := fun j h => by
    obtain rfl | pos := Nat.eq_zero_or_pos j
    · simp
    have : (2 ^ j - 1) * ball m k ≤ (2 ^ k - 1) * ball m k :=
      Nat.mul_le_mul_right _ (Nat.sub_le_sub_right (Nat.pow_le_pow_right Nat.two_pos h) 1)
    have : T j ≤ T 1 := l.falls.le pos
    simp only [plus, Nat.ne_of_gt pos, if_true, if_false]; omega
  exact (wins_rich fit base le legal (by rw [weight_plus, full]) rich).mono fun j => by grind [plus]

theorem positionWeight_eq (q) (cells : List Nat) :
    weight q (fun j => (cells.take (cells.length - j)).sum) = positionWeight q cells := by
  induction cells with
  | nil => simpa [positionWeight] using weight_zero q
  | cons x rest ih =>
    rw [positionWeight, ← ih, ← weight_fresh]
    refine weight_add fun j => ?_
    rw [fresh_eq, List.length_cons]; split
    · rw [Nat.succ_sub ‹_›]; simp
    · simp [show rest.length + 1 - j = 0 by omega, show rest.length - j = 0 by omega]

/-- The counts of a position that is given by its cells. -/
theorem counts_of_cells {others : List Nat} (size : others.length = k) (pennies q) :
    let cells := others ++ [pennies]
    let T := counts cells.sum k (toldIn cells)
    Legal k T ∧ weight q T = positionWeight q cells ∧ T 1 + pennies = T 0 := by
  intro cells T
  have length : cells.length = k + 1 := by simp [cells, size]
  have count : T = fun j => (cells.take (cells.length - j)).sum :=
    funext fun j => by rw [← counts_position, length]; rfl
  refine ⟨⟨counts_falls _ _ _, fun j _ => ?_⟩, count ▸ positionWeight_eq q cells, ?_⟩ <;>
    simp only [count]
  · simp [show cells.length - j = 0 by omega]
  · rw [Nat.sub_zero, List.take_length, length]; simp [cells, ← size]

theorem PenniesWin.mainTheorem (h : PenniesWin k M) : MainTheorem k M := by
  intro q le others pennies size _ light many
  obtain ⟨legal, weighs, last⟩ := counts_of_cells size pennies q
  exact (paulWins_iff ..).2 (h q le _ legal (weighs ▸ light) (last ▸ Nat.add_le_add_left many _))

end Carole.Spencer

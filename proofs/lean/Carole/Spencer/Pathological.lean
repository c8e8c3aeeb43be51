import Carole.Spencer.Check
import Carole.Variant.Check
/-!
The pathological game for every number of questions. Paul plays the same opening, forgets some
chips, and is left with a full position that he wins in the ordinary game.
-/
namespace Carole.Pathological
open Liar (Splits weight plus)
open Spencer (ball Legal modulus fresh fresh_legal fresh_eq weight_mod top_after PenniesWin)

variable {k m n p a b M : Nat} {T U : Nat → Nat}

theorem has_replies : 0 < game.channel.replies := Nat.two_pos

/-! ## The Main Theorem -/

theorem volume (h : game.Wins k m T) : 2 ^ m ≤ weight m T :=
  Variant.weight_binary .. ▸ Variant.Wins.volume (s := 1) h

/-- A full position that is won stays full, so it ends with just one chip. -/
theorem survives_of_full (won : Liar.Wins m T) (f : Liar.Falls T) (full : weight m T = 2 ^ m) :
    game.Wins k m T := by
  induction m generalizing T with
  | zero => exact Nat.le_of_eq full.symm
  | succ m ih =>
    obtain ⟨Y, N, s, yes, no⟩ := won.split f
    have := yes.volume; have := no.volume
    rw [s.weight] at full
    exact Variant.wins_of_splits s (ih yes s.falls (by omega)) (ih no s.symm.falls (by omega))

/-- Paul forgets the chip with the most lies left, until he can forget the excess in pennies. -/
theorem pennies_survive (main : PenniesWin k M) (late : M ≤ m) (l : Legal k T)
    (heavy : 2 ^ m ≤ weight m T) (pennies : T 1 + 2 ^ k * ball m k ≤ T 0) : game.Wins k m T := by
  have forget {T} (l : Legal k T) (extra) (weighs : weight m T = 2 ^ m + extra)
      (enough : T 1 + extra ≤ T 0) (easy : T 1 = 0 ∨ T 1 + (2 ^ k - 1) * ball m k + extra ≤ T 0) :
      game.Wins k m T := by
    obtain ⟨U, rfl⟩ : ∃ U, T = plus U extra :=
      ⟨fun j => if j = 0 then T 0 - extra else T j, funext fun j => by grind [plus]⟩
    have legal : Legal k U := ⟨fun j => by have := l.falls j; grind [plus],
      fun j lt => by have := l.zero j lt; grind [plus]⟩
    have full : weight m U = 2 ^ m := by rw [Liar.weight_plus] at weighs; omega
    refine (survives_of_full ?_ legal.falls full).mono Nat.two_pos legal l
      fun j => show U j ≤ _ by grind [plus]
    simp [plus] at easy
    obtain none | many := easy
    · exact Liar.two_chips legal.falls (legal.zero _ (Nat.lt_succ_self k)) (by omega) (by omega)
    · exact main m late U legal (by omega) (by omega)
  generalize others : T 1 = count
  induction count generalizing T with
  | zero =>
    have := Spencer.weight_rest (T := T) (U := fun _ => 0) m fun j pos => others ▸ l.falls.le pos
    rw [Spencer.weight_zero] at this
    have := Nat.two_pow_pos m
    exact forget l (weight m T - 2 ^ m) (by omega) (by omega) (.inl others)
  | succ count ih =>
    have := Nat.sub_mul (2 ^ k) 1 (ball m k)
    have := Nat.le_mul_of_pos_left (ball m k) (Nat.two_pow_pos k)
    by_cases close : weight m T ≤ 2 ^ m + ball m k
    · exact forget l (weight m T - 2 ^ m) (by omega) (by omega) (by omega)
    have legal : Legal k (T · - 1) :=
      ⟨fun j => Nat.sub_le_sub_right (l.falls j) 1, fun j lt => by simp [l.zero j lt]⟩
    have lost : weight m T ≤ weight m (T · - 1) + ball m k := by
      rw [← Spencer.ball_weight, ← Spencer.weight_both]
      exact Liar.weight_le fun j => by have := l.zero j; grind [Liar.chip]
    exact (ih legal (by omega) (by omega) (by omega)).mono Nat.two_pos legal l
      fun _ => Nat.sub_le ..

theorem mainTheorem (main : PenniesWin k M) : MainTheorem k M := by
  intro q le others pennies size _ heavy many
  obtain ⟨legal, weighs, last⟩ := Spencer.counts_of_cells size pennies q
  exact (Variant.paulWins_iff has_replies ..).2
    (pennies_survive main le legal (weighs ▸ heavy) (last ▸ Nat.add_le_add_left many _))

/-! ## The test -/

/-- A weight `w`, with `p + a` questions left, can be halved `a` times to at least `2 ^ p`. -/
def Ample (n k p : Nat) : (a w : Nat) → Prop
  | 0, w => 2 ^ p ≤ w
  | a + 1, w => ∃ v, 2 * v ≤ w ∧
      v % modulus k (p + a) a = n * ball (p + a) k % modulus k (p + a) a ∧ Ample n k p a v

theorem Ample.mono {v w} (h : Ample n k p a v) (le : v ≤ w) : Ample n k p a w := by
  cases a with
  | zero => exact Nat.le_trans h le
  | succ a => obtain ⟨u, twice, rest⟩ := h; exact ⟨u, Nat.le_trans twice le, rest⟩

theorem Ample.volume {w} (h : Ample n k p a w) : 2 ^ (p + a) ≤ w := by
  induction a generalizing w with
  | zero => exact h
  | succ a ih => obtain ⟨v, _, _, h⟩ := h; have := ih h; rw [← Nat.add_assoc]; omega

/-- The greatest number that is at most `w / 2` and congruent to `r` modulo `d`, if there is one. -/
def half (r d w : Nat) : Nat := r % d + d * ((w / 2 - r % d) / d)

theorem half_mod (r d w) : half r d w % d = r % d := by simp [half]

theorem half_greatest {r d w v} (le : 2 * v ≤ w) (same : v % d = r % d) :
    IsGreatest (fun x => 2 * x ≤ w ∧ x % d = r % d) (half r d w) := by
  refine ⟨⟨?_, half_mod ..⟩, fun x ⟨le, same⟩ => ?_⟩
  · have := Nat.mod_le v d; have := Nat.mul_div_le (w / 2 - r % d) d
    rw [half]; omega
  · have parts := Nat.mod_add_div x d
    obtain rfl | pos := Nat.eq_zero_or_pos d
    · simp [half] at *; omega
    have : x / d ≤ (w / 2 - r % d) / d :=
      (Nat.le_div_iff_mul_le pos).2 (by rw [Nat.mul_comm]; omega)
    have := Nat.mul_le_mul_left d this
    rw [half]; omega

/-- The greatest choice is the best. -/
theorem ample_succ {w} : Ample n k p (a + 1) w ↔
    2 * half (n * ball (p + a) k) (modulus k (p + a) a) w ≤ w ∧
      Ample n k p a (half (n * ball (p + a) k) (modulus k (p + a) a) w) :=
  ⟨fun ⟨v, le, same, h⟩ =>
      have best := half_greatest le same
      ⟨best.1.1, h.mono (best.2 v ⟨le, same⟩)⟩,
    fun ⟨le, h⟩ => ⟨_, le, half_mod .., h⟩⟩

instance Ample.decide (n k p) : (a w : Nat) → Decidable (Ample n k p a w)
  | 0, w => inferInstanceAs (Decidable (2 ^ p ≤ w))
  | a + 1, _ => have := Ample.decide n k p a; decidable_of_iff _ ample_succ.symm

theorem passes_iff : Passes n (p + k) k ↔ Ample n k p k (n * ball (p + k) k) := by
  have stage (i a) (sum : i + a = k) : (∃ v, IsV n (p + k) k i v ∧ Ample n k p a v) ↔
      Ample n k p k (n * ball (p + k) k) := by
    induction i generalizing a with
    | zero => simp [IsV, show a = k by omega]
    | succ i ih =>
      rw [← ih (a + 1) (by omega)]
      simp only [IsV, Spencer.A_eq sum, show p + k - (i + 1) = p + a by omega]
      refine ⟨fun ⟨v, ⟨w, hw, best⟩, h⟩ => ⟨w, hw, v, best.1.1, best.1.2, h⟩, ?_⟩
      intro ⟨w, hw, v, le, same, h⟩
      have best := half_greatest le same
      exact ⟨_, ⟨w, hw, best⟩, h.mono (best.2 v ⟨le, same⟩)⟩
  rw [← stage k 0 rfl, Passes, Nat.add_sub_cancel]; rfl

/-- The test, as a computation. -/
def passes (n q k : Nat) : Bool := Ample n k (q - k) k (n * ball q k)

theorem passes_eq {q} (le : k ≤ q) : passes n q k = true ↔ Passes n q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  rw [passes_iff, passes, Nat.add_sub_cancel, decide_eq_true_eq]

theorem Passes.volume {q} (h : Passes n q k) (le : k ≤ q) : 2 ^ q ≤ n * ball q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  exact (passes_iff.1 h).volume

/-- Carole gives the lighter reply. -/
theorem ample_of_wins (l : Legal k T) (top : ∀ j ≤ a, T j = n) (won : game.Wins k (p + a) T) :
    Ample n k p a (weight (p + a) T) := by
  induction a generalizing T with
  | zero => exact volume won
  | succ a ih =>
    have lighter {Y N} (s : Splits T Y N) (y : game.Wins k (p + a) Y)
        (le : weight (p + a) Y ≤ weight (p + a) N) :
        Ample n k p (a + 1) (weight (p + a + 1) T) :=
      have kept := top_after s top
      ⟨_, by rw [s.weight]; omega, weight_mod _ (l.reply s).zero kept, ih (l.reply s) kept y⟩
    obtain ⟨v, m, won⟩ := (Variant.wins_succ (s := 1) (q := p + a)).1 won
    exact (Nat.le_total ..).elim (lighter m.splits (won 0 (by omega)))
      (lighter m.splits.symm (won 1 (by omega)))

/-- The test is necessary, for every `q ≥ k`. -/
theorem passes_of_wins {q} (le : k ≤ q) (won : game.PaulWins n k (fun _ => 0) q) :
    Passes n q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' le
  rw [passes_iff, ← Spencer.weight_fresh]
  exact ample_of_wins (fresh_legal n k) (fun j h => by simp [fresh_eq, h])
    ((Variant.paulWins_fresh has_replies).1 won)

theorem other_half {v w d : Nat} (le : v ≤ w) (twice : 2 * v % d = w % d) :
    (w - v) % d = v % d := by
  obtain ⟨u, rfl⟩ := Nat.exists_eq_add_of_le' le
  cases d with
  | zero => simp at twice ⊢; omega
  | succ d =>
    have wraps (x) : (x + v + d * v) % (d + 1) = x % (d + 1) := by
      rw [Nat.add_assoc, Nat.add_comm v, ← Nat.succ_mul, Nat.add_mul_mod_self_left]
    rw [Nat.add_sub_cancel, ← wraps u, ← wraps v, ← Nat.mod_add_mod, ← twice, Nat.mod_add_mod,
      Nat.two_mul]

theorem ample_of_spare {w} (pos : 0 < p) (le : a ≤ k)
    (same : w % modulus k (p + a) a = n * ball (p + a) k % modulus k (p + a) a)
    (spare : 2 ^ (p + a) + ball (p + a) a ≤ w) : Ample n k p a w := by
  induction a generalizing w with
  | zero => exact Nat.le_trans (Nat.le_add_right ..) spare
  | succ a ih =>
    rw [← Nat.add_assoc] at same spare
    obtain ⟨v, kept, twice, _, _⟩ := Spencer.exists_half (by omega) le same
    have := Spencer.ball_pascal (p + a) (a + 1); have := Spencer.ball_next (p + a) a
    have := Nat.two_pow_pos (p + a)
    have kept := (other_half (by omega) twice).trans kept
    exact ⟨w - v, by omega, kept, ih (by omega) kept (by omega)⟩

/-- One more than the volume bound passes. -/
theorem passes_of_spare {q} (lt : k < q) (spare : 2 ^ q ≤ n * ball q k) : Passes (n + 1) q k := by
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_of_lt lt)
  exact passes_iff.2 (ample_of_spare (by omega) (Nat.le_refl k) rfl (by rw [Nat.succ_mul]; omega))

/-! ## The opening -/

/-- To keep both replies at `v` or more, Paul keeps both at the weight less `v`, or less. -/
theorem wins_opening (main : PenniesWin k M) (late : M ≤ p) (pos : 0 < p) (le : a ≤ k)
    (large : ball (p + k) k ≤ b) (l : Legal k T) (top : ∀ j ≤ a, T j = n)
    (cells : ∀ j, a ≤ j → j ≤ k → T (j + 1) + 2 ^ a * ((2 ^ k + 8) * b) ≤ T j + 8 * b)
    (ample : Ample n k p a (weight (p + a) T)) : game.Wins k (p + a) T := by
  have split := Nat.add_mul (2 ^ k) 8 b
  induction a generalizing T with
  | zero =>
    have := Nat.mul_le_mul_left (2 ^ k)
      (Nat.le_trans (Spencer.ball_le k (Nat.le_add_right p k)) large)
    have pennies := cells 0 (by omega) le
    rw [Nat.pow_zero, Nat.one_mul, Nat.zero_add] at pennies
    exact pennies_survive (m := p) main late l ample (by omega)
  | succ a ih =>
    obtain ⟨v, twice, same, ample⟩ := ample
    rw [← Nat.add_assoc] at twice
    have := Nat.le_mul_of_pos_left ((2 ^ k + 8) * b) (Nat.two_pow_pos a)
    rw [Nat.pow_succ', Nat.mul_assoc] at cells
    have double : 2 * v % modulus k (p + a) a = weight (p + a + 1) T % modulus k (p + a) a := by
      rw [Liar.weight_succ, weight_mod (n := 2 * n) _
        (fun j lt => by rw [l.zero j lt, l.zero (j + 1) (by omega)])
        (fun j _ => by rw [top j (by omega), top (j + 1) (by omega)]; omega),
        ← Nat.mul_mod_mod, same, Nat.mul_mod_mod, Nat.mul_assoc]
    obtain ⟨Y, N, s, yes, no⟩ := Spencer.opening_move (m := p + a) (v := weight (p + a + 1) T - v)
      le (by omega) (Nat.le_trans (Spencer.ball_le k (by omega)) large) l top
      (fun j h h' => by have := cells j h h'; omega) (by omega)
      ((other_half (by omega) double).trans same)
    have := s.weight (q := p + a); have := yes.light; have := no.light
    exact Variant.wins_of_splits s
      (ih (by omega) (l.reply s) (top_after s top) (yes.cells l le cells) (ample.mono (by omega)))
      (ih (by omega) (l.reply s.symm) (top_after s.symm top) (no.cells l le cells)
        (ample.mono (by omega)))

/-- The test is exact from `Q` on. By volume, an `n` that passes is large enough for the opening. -/
theorem exact_from {Q} (main : PenniesWin k M) (late : M + k ≤ Q) (more : k < Q)
    (space : Spencer.Spacious k (2 ^ k * (2 ^ k + 8)) Q) : ExactFrom k Q := by
  refine ⟨by omega, fun q le n => ⟨passes_of_wins (by omega), fun passes => ?_⟩⟩
  obtain ⟨p, rfl⟩ : ∃ p, q = p + k := ⟨q - k, by omega⟩
  have many : 2 ^ k * ((2 ^ k + 8) * ball (p + k) k) ≤ n := by
    refine Nat.le_of_mul_le_mul_right ?_ (Spencer.ball_pos (p + k) k)
    simpa only [Nat.mul_assoc] using Nat.le_trans (space.later le).2 (passes.volume (by omega))
  exact (Variant.paulWins_fresh has_replies).2 <|
    wins_opening (n := n) main (by omega) (by omega) (Nat.le_refl k) (Nat.le_refl _)
      (fresh_legal n k) (fun j h => by simp [fresh_eq, h])
      (fun j _ _ => by rw [fresh_eq, fresh_eq, if_neg (by omega), if_pos ‹_›]; omega)
      (Spencer.weight_fresh .. ▸ passes_iff.1 passes)

/-- Where the test is exact, the answer is the volume bound or one more. -/
theorem ExactFrom.within_one {q₀ q} (h : ExactFrom k q₀) (le : q₀ ≤ q) (lt : k < q)
    (spare : 2 ^ q ≤ n * ball q k) : game.PaulWins (n + 1) k (fun _ => 0) q :=
  (h.2 q le _).2 (passes_of_spare lt spare)

/-! ## The rows -/

/-- The fewest numbers for one number of questions, with the evidence for both bounds. -/
structure Row where
  answer : Nat
  strategy : Array Variant.Step
  adversary : Variant.Adversary

def Row.check (row : Row) (k q : Nat) : Bool :=
  0 < row.answer && Variant.checkStrategy game row.strategy k q (fresh row.answer k) &&
    row.adversary.check game k q (fresh (row.answer - 1) k)

theorem Row.check_sound {row : Row} {q} (h : row.check k q = true) (n) :
    game.PaulWins n k (fun _ => 0) q ↔ row.answer ≤ n := by
  simp only [Row.check, Bool.and_eq_true] at h
  have pos := has_replies
  have won := Variant.checkStrategy_sound h.1.2 pos (fresh_legal ..)
  have lost := row.adversary.check_sound h.2 pos (fresh_legal ..)
  rw [← Variant.paulWins_fresh pos] at won lost
  exact ⟨fun w => Nat.le_of_not_lt fun lt => lost (w.other_numbers pos (Nat.le_sub_one_of_lt lt)),
    won.other_numbers pos⟩

def table (rows : List Row) (q₀ : Nat) : List Nat := (rows.take q₀).map (·.answer)

/-- The test passes no less than a row's answer from `q₀` on, but it does just before. -/
def Threshold (rows : List Row) (k q₀ : Nat) : Prop :=
  k ≤ q₀ ∧ q₀ ≤ rows.length ∧ ∀ q (_ : q < rows.length),
    (q₀ ≤ q → passes (rows[q].answer - 1) q k = false ∧ (rows[q].answer - 2) * ball q k < 2 ^ q) ∧
    (q + 1 = q₀ → k ≤ q → 0 < rows[q].answer ∧ passes (rows[q].answer - 1) q k = true)

instance {rows q₀} : Decidable (Threshold rows k q₀) :=
  @instDecidableAnd _ _ _ (@instDecidableAnd _ _ _ (Nat.decidableBallLT _ _))

theorem solved {e : Spencer.Evidence Row} {q₀} (constants : e.ConstantsFit k (2 ^ k * (2 ^ k + 8)))
    (rows : ∀ q (_ : q < e.rows.length), e.rows[q].check k q = true)
    (threshold : Threshold e.rows k q₀) :
    Spencer.IsLeast (ExactFrom k) q₀ ∧ Answers k (table e.rows q₀) ∧ MainTheorem k e.M := by
  obtain ⟨fit, base, late, more, space⟩ := constants
  obtain ⟨defined, within, tests⟩ := threshold
  have main := Spencer.pennies_win fit (Liar.checkStrategy_sound base)
  have row (q h) := Row.check_sound (rows q h)
  refine ⟨⟨⟨defined, fun q le n => ?_⟩, fun c exact => ?_⟩, fun q h n => ?_, mainTheorem main⟩
  · by_cases listed : q < e.rows.length
    case neg => exact (exact_from main late more space).2 q (by omega) n
    have kq : k ≤ q := by omega
    obtain ⟨fails, light⟩ := (tests q listed).1 le
    refine ⟨passes_of_wins kq, fun h => (row q listed n).2 ?_⟩
    have := Nat.lt_of_mul_lt_mul_right (Nat.lt_of_lt_of_le light (h.volume kq))
    have : n ≠ e.rows[q].answer - 1 := fun same => by
      rw [← same, (passes_eq kq).2 h] at fails; cases fails
    omega
  · refine Nat.le_of_not_lt fun lt => ?_
    have := exact.1
    have listed : q₀ - 1 < e.rows.length := by omega
    obtain ⟨_, wrong⟩ := (tests _ listed).2 (by omega) (by omega)
    have := (row _ listed _).1 ((exact.2 _ (by omega) _).2 ((passes_eq (by omega)).1 wrong))
    omega
  · simpa [table] using row q (by simp [table] at h; omega) n

end Carole.Pathological

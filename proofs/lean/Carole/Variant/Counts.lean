import Carole.Definitions.Variants
import Carole.Spencer.Balls
/-!
A variant of the liar game depends only on counts, and is monotone in them. As in the ordinary
game, `T j` numbers have at least `j` lies left. In a move `v`, reply `r` is true of `v r j` of the
numbers that have just `j` lies left.
-/
namespace Carole

/-- The count `a` suits Paul at least as well as `b`. -/
def Goal.Easier (a b : Nat) : Goal → Prop
  | .find => a ≤ b
  | .survive => b ≤ a

instance Goal.decideEasier (a b) : (goal : Goal) → Decidable (goal.Easier a b)
  | .find | .survive => inferInstanceAs (Decidable (_ ≤ _))

namespace Variant
open Liar (Falls counts counts_falls)
open Spencer (Legal)

/-- Spencer's game is the simplest variant. -/
theorem paulWins_ordinary (n k told q) :
    PaulWins ⟨.symmetric 2, .find⟩ n k told q ↔ Carole.PaulWins n k told q := by
  induction q generalizing told with
  | zero => rfl
  | succ q ih =>
    simp only [PaulWins, Carole.PaulWins, ih, Channel.replies, Channel.mayBeFalse, if_true]
    constructor
    · intro ⟨truth, binary, h⟩
      refine ⟨(truth · == 1), fun reply => cast ?_ (h reply.toNat reply.toNat_lt)⟩
      congr 1; funext x; have := binary x; cases reply <;> grind
    · intro ⟨A, h⟩
      refine ⟨fun x => (A x).toNat, fun x => (A x).toNat_lt, fun r _ => cast ?_ (h (r == 1))⟩
      congr 1; funext x; by_cases yes : A x <;> simp [yes] <;> grind

theorem exists_pos {f : Nat → Nat} {n} (h : 0 < sumTo f n) : ∃ i < n, 0 < f i := by
  induction n with
  | zero => cases h
  | succ n ih =>
    by_cases last : 0 < f n
    · exact ⟨n, by omega, last⟩
    · obtain ⟨i, _, pos⟩ := ih (by simp only [sumTo] at h; omega)
      exact ⟨i, by omega, pos⟩

/-- The numbers that have just `j` lies left. -/
def cell (T : Nat → Nat) (j : Nat) : Nat := T j - T (j + 1)

def Move (t : Nat) (T : Nat → Nat) (v : Nat → Nat → Nat) : Prop :=
  ∀ j, T (j + 1) + sumTo (v · j) t = T j

/-- The sum of so many counts, from count `j` on. -/
def tail (part : Nat → Nat) (j : Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => tail part (j + 1) n + part j

/-- The position after a reply that is true of `part`, and may or may not be false. -/
def after (mayBeFalse : Bool) (k : Nat) (T part : Nat → Nat) (j : Nat) : Nat :=
  if mayBeFalse then T (j + 1) + part j else tail part j (k + 1 - j)

def Wins (game : Variant) (k : Nat) : Nat → (Nat → Nat) → Prop
  | 0, T => game.goal.Easier (T 0) 1
  | q + 1, T => ∃ v, Move game.channel.replies T v ∧
      ∀ r < game.channel.replies, game.Wins k q (after (game.channel.mayBeFalse r) k T (v r))

variable {game : Variant} {k q t n : Nat} {T U part : Nat → Nat} {v : Nat → Nat → Nat}

theorem Move.le (m : Move t T v) {r} (h : r < t) (j) : v r j ≤ cell T j := by
  have := m j; have := le_sumTo (f := (v · j)) h; simp only [cell] at *; omega

theorem after_le_after {more : Nat → Nat} (h : ∀ j, part j ≤ more j) (may j) :
    after may k T part j ≤ after may k T more j := by
  have tails (n j) : tail part j n ≤ tail more j n := by
    induction n generalizing j with
    | zero => exact Nat.le_refl _
    | succ n ih => exact Nat.add_le_add (ih _) (h j)
  simp only [after]; split
  · exact Nat.add_le_add_left (h j) _
  · exact tails ..

theorem after_le (f : Falls T) (h : ∀ j, part j ≤ cell T j) (may j) :
    after may k T part j ≤ T j := by
  have step (j) : T (j + 1) + part j ≤ T j := by have := f j; have := h j; grind [cell]
  have tails (n j) : tail part j n ≤ T j := by
    induction n generalizing j with
    | zero => exact Nat.zero_le _
    | succ n ih => exact Nat.le_trans (Nat.add_le_add_right (ih _) _) (step j)
  simp only [after]; split
  · exact step j
  · exact tails ..

/-- A cell holds its own part, and the rest of the next cell if the reply may be false. -/
theorem after_step (l : Legal k T) (h : ∀ j, part j ≤ cell T j) (may j) :
    after may k T part j = after may k T part (j + 1) +
      (part j + if may then cell T (j + 1) - part (j + 1) else 0) := by
  cases may
  · by_cases le : j ≤ k
    · simp [after, show k + 1 - j = k - j + 1 by omega, tail]
    · have := h j; have := l.zero j
      simp [after, cell, show k + 1 - j = 0 by omega, show k - j = 0 by omega, tail] at *; omega
  · have := h (j + 1); have := l.falls (j + 1)
    simp only [after, cell, if_true] at *; omega

theorem after_legal (l : Legal k T) (h : ∀ j, part j ≤ cell T j) (may) :
    Legal k (after may k T part) :=
  ⟨fun j => by rw [after_step l h may j]; omega,
    fun j lt => Nat.le_zero.1 (l.zero j lt ▸ after_le l.falls h may j)⟩

/-! ## Sets against counts -/

theorem counts_legal (n k told) : Legal k (counts n k told) :=
  ⟨counts_falls n k told, fun j _ =>
    (sumTo_congr (g := fun _ => 0) fun _ _ => if_neg (by omega)).trans (by simp)⟩

def parts (n k : Nat) (told truth : Nat → Nat) (r j : Nat) : Nat :=
  sumTo (fun x => if truth x = r then if told x + j = k then 1 else 0 else 0) n

theorem parts_move {truth : Nat → Nat} (told) (h : ∀ x, truth x < t) :
    Move t (counts n k told) (parts n k told truth) := fun j => by
  simp only [parts, counts]
  rw [sumTo_swap, ← sumTo_add]
  exact sumTo_congr fun x _ => by rw [sumTo_single, if_pos (h x)]; grind

theorem counts_after (n k r : Nat) (told truth : Nat → Nat) (may : Bool) :
    counts n k (fun x => if truth x = r then told x else if may then told x + 1 else k + 1) =
      after may k (counts n k told) (parts n k told truth r) := by
  funext j
  cases may
  · have tails (m j) (h : k < j + m) : counts n k (fun x => if truth x = r then told x else k + 1) j
        = tail (parts n k told truth r) j m := by
      induction m generalizing j with
      | zero => exact (counts_legal ..).zero j h
      | succ m ih =>
        rw [tail, ← ih _ (by omega), counts, counts, parts, ← sumTo_add]
        exact sumTo_congr fun x _ => by grind
    exact tails _ j (by omega)
  · simp only [after, counts, parts, if_true, ← sumTo_add]
    exact sumTo_congr fun x _ => by grind

/-- Any move on counts is made by some question: give the last number a reply that needs one. -/
theorem exists_truth {told} (pos : 0 < t) (m : Move t (counts n k told) v) :
    ∃ truth : Nat → Nat, (∀ x, truth x < t) ∧ ∀ r < t, ∀ j, parts n k told truth r j = v r j := by
  induction n generalizing v with
  | zero => exact ⟨fun _ => 0, fun _ => pos, fun r h j => (Nat.le_zero.1 (m.le h j)).symm⟩
  | succ n ih =>
    have step (j) : counts (n + 1) k told j = counts n k told j + if told n + j ≤ k then 1 else 0 :=
      rfl
    obtain ⟨s, lt, needs⟩ : ∃ s < t, ∀ j, told n + j = k → 0 < v s j := by
      by_cases alive : told n ≤ k
      case neg => exact ⟨0, pos, by omega⟩
      obtain ⟨s, lt, h⟩ := exists_pos (f := (v · (k - told n))) (n := t) (by
        have := m (k - told n); have := counts_falls n k told (k - told n)
        simp only [step] at *; grind)
      exact ⟨s, lt, fun j _ => show k - told n = j by omega ▸ h⟩
    let last (r j) := if s = r then if told n + j = k then 1 else 0 else 0
    have back (r j) : v r j - last r j + last r j = v r j := by have := needs j; grind
    obtain ⟨truth, valid, same⟩ := @ih (fun r j => v r j - last r j) fun j => by
      have all := m j
      rw [← sumTo_congr fun r _ => back r j, sumTo_add, sumTo_single, step, step] at all
      grind
    refine ⟨fun x => if x = n then s else truth x, fun x => by grind, fun r h j => ?_⟩
    rw [← back, ← same r h, parts, sumTo]
    congr 1
    · exact sumTo_congr fun x _ => by grind
    · simp [last]

theorem paulWins_iff (pos : 0 < game.channel.replies) (n k told q) :
    game.PaulWins n k told q ↔ game.Wins k q (counts n k told) := by
  induction q generalizing told with
  | zero =>
    obtain ⟨_, _ | _⟩ := game
    · exact (Liar.counts_le_one ..).symm
    · refine ⟨fun ⟨x, lt, h⟩ => Nat.le_trans (by simp [h]) (le_sumTo lt), fun h => ?_⟩
      obtain ⟨x, lt, h⟩ := exists_pos h
      exact ⟨x, lt, by grind⟩
  | succ q ih =>
    simp only [PaulWins, Wins, ih, counts_after]
    refine ⟨fun ⟨truth, valid, h⟩ => ⟨_, parts_move told valid, h⟩, fun ⟨v, m, h⟩ => ?_⟩
    obtain ⟨truth, valid, same⟩ := exists_truth pos m
    exact ⟨truth, valid, fun r lt => funext (same r lt) ▸ h r lt⟩

/-! ## Monotonicity -/

/-- Paul asks the same questions. -/
theorem PaulWins.mono {told other : Nat → Nat} (h : game.PaulWins n k told q)
    (easier : ∀ x, game.goal.Easier (told x) (other x)) : game.PaulWins n k other q := by
  induction q generalizing told other with
  | zero => obtain ⟨_, _ | _⟩ := game <;> simp only [PaulWins, Goal.Easier] at * <;> grind
  | succ q ih =>
    obtain ⟨truth, valid, h⟩ := h
    refine ⟨truth, valid, fun r lt => ih (h r lt) fun x => ?_⟩
    have := easier x
    obtain ⟨_, _ | _⟩ := game <;> simp only [Goal.Easier] at * <;> grind

/-- The numbers of a position, ranked by their lies told. -/
theorem exists_ranked (l : Legal k T) (room : T 0 ≤ n) : ∃ told : Nat → Nat,
    counts n k told = T ∧ ∀ x, told x ≤ k + 1 ∧ ∀ j, told x + j ≤ k ↔ x < T j := by
  have zero := l.zero _ (Nat.lt_succ_self k)
  obtain ⟨life, h⟩ := Classical.axiomOfChoice (l.falls.threshold zero)
  have ranked (x j) : k + 1 - life x + j ≤ k ↔ x < T j := by
    have := h x j; have := h x (k + 1); have := l.zero (k + 1); omega
  have below (c n) : sumTo (fun x => if x < c then 1 else 0) n = min c n := by
    induction n <;> grind [sumTo]
  refine ⟨fun x => k + 1 - life x, funext fun j => ?_, fun x => ⟨Nat.sub_le .., ranked x⟩⟩
  have := l.falls.le (Nat.zero_le j)
  simp only [counts, ranked, below]; omega

theorem Wins.mono (h : game.Wins k q T) (pos : 0 < game.channel.replies) (lT : Legal k T)
    (lU : Legal k U) (easier : ∀ j, game.goal.Easier (U j) (T j)) : game.Wins k q U := by
  obtain ⟨told, same, ranked⟩ := exists_ranked lT (Nat.le_add_right _ (U 0))
  obtain ⟨other, same', ranked'⟩ := exists_ranked lU (Nat.le_add_left _ (T 0))
  rw [← same, ← paulWins_iff pos] at h
  rw [← same', ← paulWins_iff pos]
  refine h.mono fun x => ?_
  obtain ⟨_, a⟩ := ranked x
  obtain ⟨_, b⟩ := ranked' x
  obtain ⟨_, _ | _⟩ := game <;> simp only [Goal.Easier] at easier ⊢
  · have := a (k - other x); have := b (k - other x); have := easier (k - other x); omega
  · have := a (k - told x); have := b (k - told x); have := easier (k - told x); omega

/-- No reply adds a chip. So more questions help to find one, and fewer to keep one. -/
theorem Wins.other_length {p} (h : game.Wins k q T) (pos : 0 < game.channel.replies)
    (l : Legal k T) (easier : game.goal.Easier q p) : game.Wins k p T := by
  obtain ⟨channel, _ | _⟩ := game
  · have m : Move channel.replies T fun r j => if 0 = r then cell T j else 0 := fun j => by
      have := l.falls j; rw [sumTo_single, if_pos pos, cell]; omega
    induction easier with
    | refl => exact h
    | step _ ih =>
      exact ⟨_, m, fun r lt =>
        ih.mono pos l (after_legal l (m.le lt) _) (after_le l.falls (m.le lt) _)⟩
  · induction easier with
    | refl => exact h
    | step _ ih =>
      obtain ⟨v, m, h⟩ := h
      exact ih ((h 0 pos).mono pos (after_legal l (m.le pos) _) l (after_le l.falls (m.le pos) _))

end Variant
end Carole

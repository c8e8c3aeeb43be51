import Carole.Definitions.Liar
import Carole.Sums
/-!
The liar game depends only on counts. Here a position is a function `T`, where `T j` numbers
have at least `j` lies left. `paulWins_iff` ties this game to the one with sets.
-/
namespace Carole.Liar

def Wins : Nat → (Nat → Nat) → Prop
  | 0, T => T 0 ≤ 1
  | q + 1, T => ∃ Y N, (∀ j, T j + T (j + 1) ≤ Y j + N j ∧ T (j + 1) ≤ Y j ∧ T (j + 1) ≤ N j) ∧
      Wins q Y ∧ Wins q N

def Falls (T : Nat → Nat) : Prop := ∀ j, T (j + 1) ≤ T j

/-- `Y` and `N` are the positions after the two replies to some question in `T`. -/
def Splits (T Y N : Nat → Nat) : Prop :=
  ∀ j, Y j + N j = T j + T (j + 1) ∧ T (j + 1) ≤ Y j ∧ T (j + 1) ≤ N j

variable {q : Nat} {T U Y N : Nat → Nat}

theorem Falls.le (h : Falls T) {i j} (hij : i ≤ j) : T j ≤ T i := by
  induction hij with
  | refl => exact Nat.le_refl _
  | step _ ih => exact Nat.le_trans (h _) ih

theorem Splits.symm (h : Splits T Y N) : Splits T N Y := fun j => by have := h j; omega

theorem Splits.falls (h : Splits T Y N) : Falls Y := fun j => by
  have := h j; have := h (j + 1); omega

theorem Splits.wins (h : Splits T Y N) (y : Wins q Y) (n : Wins q N) : Wins (q + 1) T :=
  ⟨Y, N, fun j => by have := h j; omega, y, n⟩

theorem Wins.mono (h : Wins q T) (le : ∀ j, U j ≤ T j) : Wins q U := by
  cases q with
  | zero => exact Nat.le_trans (le 0) h
  | succ q =>
    obtain ⟨Y, N, s, w⟩ := h
    exact ⟨Y, N, fun j => by have := s j; have := le j; have := le (j + 1); omega, w⟩

theorem Wins.split (h : Wins (q + 1) T) (f : Falls T) :
    ∃ Y N, Splits T Y N ∧ Wins q Y ∧ Wins q N := by
  obtain ⟨Y, N, s, y, n⟩ := h
  refine ⟨fun j => min (Y j) (T j), fun j => T j + T (j + 1) - min (Y j) (T j), ?_,
    y.mono ?_, n.mono ?_⟩ <;> intro j <;> have := s j <;> have := f j <;> grind

theorem Wins.later (h : Wins q T) (f : Falls T) {p} (le : q ≤ p) : Wins p T := by
  induction le with
  | refl => exact h
  | step _ ih => exact ⟨T, T, fun j => by have := f j; omega, ih, ih⟩

theorem wins_of_one (f : Falls T) (h : T 0 ≤ 1) : Wins q T :=
  Wins.later (q := 0) h f (Nat.zero_le _)

def counts (n k : Nat) (told : Nat → Nat) (j : Nat) : Nat :=
  sumTo (fun x => if told x + j ≤ k then 1 else 0) n

theorem counts_falls (n k told) : Falls (counts n k told) :=
  fun _ => sumTo_le fun _ _ => by grind

def after (told : Nat → Nat) (A : Nat → Bool) (reply : Bool) (x : Nat) : Nat :=
  if A x = reply then told x else told x + 1

theorem counts_splits (n k told A) :
    Splits (counts n k told)
      (counts n k (after told A true)) (counts n k (after told A false)) := by
  intro j
  refine ⟨?_, sumTo_le fun _ _ => by grind [after], sumTo_le fun _ _ => by grind [after]⟩
  simp only [counts, ← sumTo_add]
  exact sumTo_congr fun x _ => by cases h : A x <;> simp [after, h] <;> grind

/-- Any move on counts is made by some set: take the first so many numbers of each cell. -/
theorem exists_set (n k : Nat) (told v : Nat → Nat) : ∃ A, ∀ j,
    counts n k (after told A true) j = min (counts n k told j) (counts n k told (j + 1) + v j) := by
  refine ⟨fun x => counts x k told (k - told x) < counts x k told (k - told x + 1) + v (k - told x),
    fun j => ?_⟩
  induction n with
  | zero => simp [counts]; simp [sumTo]
  | succ n ih =>
    have step (t i) : counts (n + 1) k t i = counts n k t i + if t n + i ≤ k then 1 else 0 := rfl
    rw [step, step, step, ih]
    simp only [after, decide_eq_true_eq]
    by_cases h : told n + j = k
    · rw [show k - told n = j by omega]; grind
    · grind

theorem counts_le_one (n k told) :
    counts n k told 0 ≤ 1 ↔ ∀ x < n, ∀ y < n, told x ≤ k → told y ≤ k → x = y := by
  have step (n) : counts (n + 1) k told 0 = counts n k told 0 + if told n ≤ k then 1 else 0 := rfl
  have none (m) : counts m k told 0 = 0 ↔ ∀ x < m, k < told x := by
    induction m with
    | zero => simp [counts, sumTo]
    | succ n ih => rw [step, Nat.forall_lt_succ_right, ← ih]; split <;> omega
  induction n with
  | zero => simp [counts, sumTo]
  | succ n ih =>
    rw [step]
    split
    · rw [show ∀ a, a + 1 ≤ 1 ↔ a = 0 by omega, none]
      constructor
      · intro h x _ y _ _ _; have := h x; have := h y; omega
      · intro h x _; have := h x (by omega) n; omega
    · refine ih.trans ⟨fun h x _ y _ _ _ => h x (by grind) y (by grind) ‹_› ‹_›, ?_⟩
      exact fun h x _ y _ => h x (by omega) y (by omega)

theorem paulWins_iff (n k told q) : PaulWins n k told q ↔ Wins q (counts n k told) := by
  induction q generalizing told with
  | zero => exact (counts_le_one ..).symm
  | succ q ih =>
    constructor
    · intro ⟨A, h⟩
      exact (counts_splits n k told A).wins ((ih _).1 (h true)) ((ih _).1 (h false))
    · intro h
      obtain ⟨Y, N, s, y, no⟩ := h.split (counts_falls n k told)
      obtain ⟨A, hA⟩ := exists_set n k told fun j => Y j - counts n k told (j + 1)
      refine ⟨A, fun reply => (ih (after told A reply)).2 ?_⟩
      cases reply
      · exact no.mono fun j => by
          have := s j; have := hA j; have := counts_splits n k told A j; omega
      · exact y.mono fun j => by have := s j; have := hA j; omega

theorem counts_start (n k j) : counts n k (fun _ => 0) j = if j ≤ k then n else 0 := by
  simp only [counts, Nat.zero_add, sumTo_const]; split <;> simp

theorem counts_position (cells : List Nat) (j) :
    counts cells.sum (cells.length - 1) (toldIn cells) j = (cells.take (cells.length - j)).sum := by
  have below (m) : sumTo (fun x => if toldIn cells x < m then 1 else 0) cells.sum
      = (cells.take m).sum := by
    induction cells generalizing m with
    | nil => simp [sumTo]
    | cons c rest ih =>
      cases m with
      | zero => simp
      | succ m =>
        rw [List.sum_cons, sumTo_split, List.take_succ_cons, List.sum_cons, ← ih]
        congr 1
        · exact (sumTo_congr (g := fun _ => 1) fun x h => by simp [toldIn, h]).trans (by simp)
        · exact sumTo_congr fun x _ => by grind [toldIn]
  rw [← below]
  cases cells with
  | nil => rfl
  | cons c rest => exact sumTo_congr fun x _ => by grind

end Carole.Liar

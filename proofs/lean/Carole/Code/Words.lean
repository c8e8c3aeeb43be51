import Carole.Definitions.Codes
import Carole.Liar.Congruence
/-! Sums over all words, the size of a ball, and the sphere bound. -/
namespace Carole.Code

variable {q n : Nat} {c w : List Nat}

theorem isWord_nil : IsWord q 0 w ↔ w = [] := by cases w <;> simp [IsWord]

theorem isWord_cons {a} : IsWord q (n + 1) (a :: w) ↔ a < q ∧ IsWord q n w := by
  simp [IsWord]; grind

theorem isWord_succ : IsWord q (n + 1) w ↔ ∃ a u, w = a :: u ∧ a < q ∧ IsWord q n u := by
  cases w with
  | nil => simp [IsWord]
  | cons a u => rw [isWord_cons]; grind

theorem mem_words : w ∈ words q n ↔ IsWord q n w := by
  induction n generalizing w with
  | zero => simp [words, isWord_nil]
  | succ n ih =>
    simp only [words, List.mem_flatMap, List.mem_map, List.mem_range, ih, isWord_succ]; grind

theorem length_flatMap {α β} {l : List α} {f : α → List β} {k} (h : ∀ a, (f a).length = k) :
    (l.flatMap f).length = l.length * k := by
  simp only [List.length_flatMap, h, sum_const]

theorem length_words : (words q n).length = q ^ n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [words, length_flatMap (k := q ^ n) (by simp [ih]), List.length_range, Nat.pow_succ,
      Nat.mul_comm]

def over (q : Nat) : Nat → (List Nat → Nat) → Nat
  | 0, f => f []
  | n + 1, f => sumTo (fun a => over q n fun w => f (a :: w)) q

theorem over_le {f g} (h : ∀ w, IsWord q n w → f w ≤ g w) : over q n f ≤ over q n g := by
  induction n generalizing f g with
  | zero => exact h [] (isWord_nil.2 rfl)
  | succ n ih => exact sumTo_le fun a ha => ih fun w hw => h _ (isWord_cons.2 ⟨ha, hw⟩)

theorem over_add (f g) : over q n (fun w => f w + g w) = over q n f + over q n g := by
  induction n generalizing f g <;> simp only [over, sumTo_add, *]

theorem over_mul (k f) : over q n (fun w => k * f w) = k * over q n f := by
  induction n generalizing f <;> simp only [over, sumTo_mul, *]

theorem over_const (k) : over q n (fun _ => k) = k * q ^ n := by
  induction n with
  | zero => simp [over]
  | succ n ih => simp only [over, ih, sumTo_const]; grind

/-- The number of words at a distance below `r` from any one. -/
def ball (q n r : Nat) : Nat := (Liar.weigh n (fun j => if j < r then (q - 1) ^ j else 0) r).2

theorem over_distance (h : IsWord q n c) (F : Nat → Nat) :
    over q n (fun w => F (distance c w)) = Liar.weight n fun j => (q - 1) ^ j * F j := by
  induction n generalizing c F with
  | zero => simp [over, distance, Liar.weight]
  | succ n ih =>
    obtain ⟨a, u, rfl, ha, hu⟩ := isWord_succ.1 h
    have one (x y m) : sumTo (fun b => if a = b then x else y) m =
        if a < m then x + (m - 1) * y else m * y := by
      induction m with
      | zero => simp [sumTo]
      | succ m ih => cases m <;> grind [sumTo]
    have shifted : (Liar.shift fun j => (q - 1) ^ j * F j) =
        fun j => (q - 1) ^ j * ((q - 1) * F (j + 1)) := by
      funext j; simp only [Liar.shift, Nat.pow_succ, Nat.mul_assoc]
    rw [Liar.weight, shifted, ← ih hu F, ← ih hu fun j => (q - 1) * F (j + 1), over_mul, over]
    refine (sumTo_congr fun b _ => ?_).trans ((one _ _ q).trans (if_pos ha))
    by_cases e : a = b <;> simp [distance, e]

/-- The number of words of the code at a distance below `r` from `w`. -/
def near (code : List (List Nat)) (r : Nat) (w : List Nat) : Nat :=
  (code.map fun c => if distance c w < r then 1 else 0).sum

theorem near_pos {code r} : 0 < near code r w ↔ ∃ c ∈ code, distance c w < r := by
  induction code with
  | nil => simp [near]
  | cons c code ih => simp only [near, List.map_cons, List.sum_cons] at *; grind

theorem over_near {code : List (List Nat)} (h : ∀ c ∈ code, IsWord q n c) (r) :
    over q n (near code r) = code.length * ball q n r := by
  induction code with
  | nil => exact (over_const 0).trans (by simp)
  | cons c code ih =>
    rw [List.forall_mem_cons] at h
    rw [List.length_cons, Nat.succ_mul, ← ih h.2, Nat.add_comm]
    refine (over_add (fun w => if distance c w < r then 1 else 0) (near code r)).trans ?_
    rw [over_distance h.1 fun d => if d < r then 1 else 0, ball, Liar.weigh_eq _ _ (by grind)]
    congr 2; grind

theorem sphere {R code limit} (h : Covers q n R code)
    (test : (limit - 1) * ball q n (R + 1) < q ^ n) : limit ≤ code.length := by
  have all := over_le (q := q) (n := n) (f := fun _ => 1) (g := near code (R + 1)) fun w hw =>
    near_pos.2 ((h.2 w hw).imp fun _ h => ⟨h.1, by omega⟩)
  rw [over_const, over_near h.1] at all
  have := @Nat.mul_le_mul_right code.length (limit - 1) (ball q n (R + 1))
  omega

end Carole.Code

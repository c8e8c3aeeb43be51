import Carole.Code.Bounds
/-!
Delsarte's inequalities, with no roots of unity. A Krawtchouk polynomial at the distance of two
words is a sum of products of one factor for each place, `q - 1` where they agree and `-1` where
they differ. That factor is a sum of squares as a quadratic form, and so are the products.
-/
namespace Carole.Code

variable {α β : Type} {q n d : Nat} {u : List Nat} {code : List (List Nat)}

/-! ## Sums of integers -/

def total (l : List α) (f : α → Int) : Int := (l.map f).sum

@[simp] theorem total_nil (f : α → Int) : total [] f = 0 := rfl

@[simp] theorem total_cons (a l) (f : α → Int) : total (a :: l) f = f a + total l f := rfl

theorem total_append (l m) (f : α → Int) : total (l ++ m) f = total l f + total m f := by
  induction l <;> simp [Int.add_assoc, *]

theorem total_const (l : List α) (c) : total l (fun _ => c) = l.length * c := by
  induction l <;> simp [Int.add_mul, Int.add_comm, *]

theorem total_add (l) (f g : α → Int) : total l (fun a => f a + g a) = total l f + total l g := by
  induction l <;> grind [total_cons, total_nil]

theorem total_mul (l c) (f : α → Int) : total l (fun a => c * f a) = c * total l f := by
  induction l <;> simp [Int.mul_add, *]

theorem total_swap (l m) (f : α → β → Int) :
    total l (fun a => total m (f a)) = total m fun b => total l (f · b) := by
  induction l <;> simp [total_const, total_add, *]

theorem total_le {l} {f g : α → Int} (h : ∀ a ∈ l, f a ≤ g a) : total l f ≤ total l g := by
  induction l with
  | nil => simp
  | cons a l ih => rw [List.forall_mem_cons] at h; exact Int.add_le_add h.1 (ih h.2)

theorem total_congr {l} {f g : α → Int} (h : ∀ a ∈ l, f a = g a) : total l f = total l g :=
  congrArg List.sum (List.map_congr_left h)

theorem le_total {l c} {f : α → Int} (h : ∀ a ∈ l, c ≤ f a) : l.length * c ≤ total l f :=
  total_const l c ▸ total_le h

theorem total_parity (l) {f : α → Int} (odd : ∀ a, f a % 2 = 1) : total l f % 2 = l.length % 2 := by
  induction l with
  | nil => rfl
  | cons a l ih => have := odd a; rw [total_cons, List.length_cons]; omega

/-- If only the codeword `u` adds anything to a sum, the sum is at most its term. -/
theorem total_le_own {f} (h : Packs q n d code) (hu : u ∈ code)
    (others : ∀ v ∈ code, d ≤ distance u v → f v ≤ 0) : total code f ≤ f u := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem hu
  obtain ⟨_, later, earlier⟩ := List.pairwise_append.1 h.2
  have first := total_le (l := before) (f := f) (g := fun _ => 0) fun v hv =>
    others v (by simp [hv]) (distance_comm v u ▸ earlier v hv u (by simp))
  have second := total_le (l := after) (f := f) (g := fun _ => 0) fun v hv =>
    others v (by simp [hv]) (List.rel_of_pairwise_cons later hv)
  rw [total_const] at first second
  rw [total_append, total_cons]; omega

/-! ## Krawtchouk's polynomials -/

/-- The coefficients of a polynomial in `z`, times `1 + c z`. -/
@[inline] def timesLinear (c : Int) (p : Nat → Int) : Nat → Int
  | 0 => p 0
  | k + 1 => p (k + 1) + c * p k

/-- The coefficients of `(1 + (q - 1) z) ^ same * (1 - z) ^ far`. -/
def krawtchouk (q : Nat) : (same far : Nat) → Nat → Int
  | 0, 0 => fun k => if k = 0 then 1 else 0
  | 0, far + 1 => timesLinear (-1) (krawtchouk q 0 far)
  | same + 1, far => timesLinear (q - 1) (krawtchouk q same far)

theorem krawtchouk_far (same far) :
    krawtchouk q same (far + 1) = timesLinear (-1) (krawtchouk q same far) := by
  induction same with
  | zero => rw [krawtchouk]
  | succ same ih =>
    rw [krawtchouk, krawtchouk, ih]
    funext k
    match k with
    | 0 => rfl
    | 1 | k + 2 => simp only [timesLinear]; grind

/-- The first `count` of them. -/
def krawtchoukRow (q count : Nat) : (same far : Nat) → Array Int
  | 0, 0 => tabulate count fun k => if k = 0 then 1 else 0
  | 0, far + 1 =>
    let row := krawtchoukRow q count 0 far
    tabulate count (timesLinear (-1) (row.getD · 0))
  | same + 1, far =>
    let row := krawtchoukRow q count same far
    tabulate count (timesLinear (q - 1) (row.getD · 0))

theorem getD_krawtchoukRow {count same far k} (hk : k < count) :
    (krawtchoukRow q count same far).getD k 0 = krawtchouk q same far k := by
  fun_induction krawtchouk q same far generalizing k with
  | case1 => rw [krawtchoukRow, getD_tabulate, if_pos hk]
  | case2 _ ih | case3 _ _ ih =>
    rw [krawtchoukRow, getD_tabulate, if_pos hk]
    cases k with
    | zero => exact ih hk
    | succ k => simp only [timesLinear]; rw [ih hk, ih (by omega)]

def factor (q a b : Nat) : Int := if a = b then q - 1 else -1

def kernel (q n : Nat) (u v : List Nat) : Nat → Int :=
  krawtchouk q (n - distance u v) (distance u v)

theorem kernel_succ {v} (hu : IsWord q (n + 1) u) (hv : IsWord q (n + 1) v) : kernel q (n + 1) u v =
    timesLinear (factor q (u.headD 0) (v.headD 0)) (kernel q n u.tail v.tail) := by
  have := distance_le_length (isWord_tail hv) u.tail
  rw [kernel, kernel, factor, distance_tail hu hv]; split
  · rw [Nat.add_zero (distance ..), Nat.sub_add_comm this, krawtchouk]
  · rw [Nat.add_sub_add_right, krawtchouk_far]

theorem factor_squares {a b} (ha : a < q) (hb : b < q) :
    total (List.range q) (fun c => factor q a c * factor q b c) = q * factor q a b := by
  have upTo (m : Nat) : total (List.range m) (fun c => factor q a c * factor q b c) =
      m - (if a < m then q else 0 : Int) - (if b < m then q else 0 : Int) +
        if a = b ∧ a < m then (q * q : Int) else 0 := by
    induction m with
    | zero => simp
    | succ m ih =>
      rw [List.range_succ, total_append, ih]
      simp only [total_cons, total_nil, factor]; grind (splits := 20)
  rw [upTo, factor]; grind

/-- The quadratic form of the degree `k`, at some words with a coefficient `f` for each. -/
def form (q n k : Nat) (l : List α) (word : α → List Nat) (f : α → Int) : Int :=
  total l fun x => total l fun y => f x * f y * kernel q n (word x) (word y) k

/-- The form is a sum of squares. In base 2, with an odd number of odd coefficients, each is odd. -/
theorem le_form {k odd l} {word : α → List Nat} {f} (pos : 0 < q)
    (words : ∀ x ∈ l, IsWord q n (word x))
    (parity : odd = 0 ∨ odd = 1 ∧ q = 2 ∧ l.length % 2 = 1 ∧ ∀ x, f x % 2 = 1) :
    odd * krawtchouk q n 0 k ≤ form q n k l word f := by
  induction n generalizing k word f with
  | zero =>
    have square : form q 0 k l word f = krawtchouk q 0 0 k * (total l f * total l f) := by
      rw [← total_mul, ← total_mul]
      refine total_congr fun x hx => ?_
      rw [Int.mul_comm (total l f), ← total_mul, ← total_mul]
      exact total_congr fun y _ => by simp [kernel, isWord_nil.1 (words x hx), distance]; grind
    have : odd ≤ total l f * total l f := by
      rw [← Int.natAbs_mul_self]
      obtain rfl | ⟨rfl, _, count, each⟩ := parity
      · omega
      have pos : 0 < (total l f).natAbs := by have := total_parity l each; omega
      have := Nat.mul_pos pos pos; omega
    rw [square, krawtchouk]; simp only; split <;> omega
  | succ n ih =>
    have tails (x) (hx : x ∈ l) := isWord_tail (words x hx)
    have step : form q (n + 1) k l word f = total l fun x => total l fun y => f x * f y *
        timesLinear (factor q ((word x).headD 0) ((word y).headD 0))
          (kernel q n (word x).tail (word y).tail) k :=
      total_congr fun x hx => total_congr fun y hy => by rw [kernel_succ (words x hx) (words y hy)]
    rw [step, krawtchouk]
    cases k with
    | zero => exact ih tails parity
    | succ k =>
      have squares := le_total (l := List.range q) fun c _ =>
        ih (k := k) (f := fun x => f x * factor q ((word x).headD 0) c) tails <| parity.imp id
          fun ⟨one, two, count, each⟩ => ⟨one, two, count, fun x => by
            have := each x; rw [factor, two]; split <;> omega⟩
      have digit (x) (hx : x ∈ l) : (word x).headD 0 < q := by
        obtain ⟨a, _, e, ha, _⟩ := isWord_succ.1 (words x hx); rwa [e]
      have expand : total (List.range q) (fun c => form q n k l (fun x => (word x).tail)
            fun x => f x * factor q ((word x).headD 0) c) =
          q * total l fun x => total l fun y => f x * f y *
            (factor q ((word x).headD 0) ((word y).headD 0) *
              kernel q n (word x).tail (word y).tail k) := by
        simp only [form]
        rw [total_swap, ← total_mul]
        refine total_congr fun x hx => ?_
        rw [total_swap, ← total_mul]
        refine total_congr fun y hy => ?_
        have := congrArg (f x * f y * kernel q n (word x).tail (word y).tail k * ·)
          (factor_squares (digit x hx) (digit y hy))
        simp only [← total_mul] at this
        exact (total_congr fun c _ => by ac_rfl).trans (this.trans (by ac_rfl))
      rw [expand, List.length_range] at squares
      have second := Int.le_of_mul_le_mul_left squares (by omega)
      have first := ih (k := k + 1) tails parity
      simp only [timesLinear, Int.mul_add, total_add]
      refine Int.add_le_add first (Int.le_trans ?_ second)
      obtain rfl | ⟨rfl, rfl, _⟩ := parity <;> simp

/-! ## Johnson's inequalities -/

/-- The coefficient of the distance `i` in the inequality for `j`, whose bound is `cap`. -/
def crowding (n d j cap i : Nat) : Nat :=
  if i = j then 1 else if j < i ∧ 2 * n < d + i + j then cap else 0

theorem crowding_le (j) (pos : 0 < d) (h : Packs 2 n d code) (hu : IsWord 2 n u) :
    total code (fun v => crowding n d j (johnson n d j) (distance u v)) ≤ johnson n d j := by
  by_cases far : ∃ v ∈ code, j < distance u v ∧ 2 * n < d + distance u v + j
  · obtain ⟨v, hv, far⟩ := far
    refine Int.le_trans (total_le_own h hv fun w hw _ => ?_) ?_
    · have := perimeter hu (h.1 v hv) (h.1 w hw)
      rw [crowding, if_neg (by omega), if_neg (by omega)]; decide
    · rw [crowding, if_neg (by omega), if_pos far]; omega
  · refine Int.le_trans ?_ (Int.ofNat_le.2 <| johnson_sound (j := j) pos
      (packs_sublist h (List.filter_sublist (p := (distance u · = j)))) hu (by simp))
    clear h
    induction code with
    | nil => simp
    | cons v code ih =>
      have := ih fun ⟨w, hw, h⟩ => far ⟨w, by simp [hw], h⟩
      have near := fun h => far ⟨v, by simp, h⟩
      rw [total_cons, crowding, if_neg near, List.filter_cons]
      by_cases e : distance u v = j <;> simp [e] <;> omega

/-! ## The test -/

/-- Multipliers of the inequalities, all times a common denominator. -/
structure Dual where
  unit : Nat
  /-- Each with its degree. -/
  krawtchouk : List (Nat × Nat)
  /-- Each with its distance. -/
  johnson : List (Nat × Nat)

def Dual.polynomial (dual : Dual) (q n i : Nat) : Int :=
  let row := krawtchoukRow q (dual.krawtchouk.length + 1) (n - i) i
  total dual.krawtchouk fun (y, k) => y * row.getD k 0

/-- The test for `size` words. In base 2 their distances are all even. -/
def Dual.refutes (dual : Dual) (q n d size : Nat) : Bool :=
  let caps := dual.johnson.map fun (z, j) => (z, j, Code.johnson n d j)
  let odd : Int := if q = 2 ∧ size % 2 = 1 then 1 else 0
  let top := dual.polynomial q n 0
  (q == 2 || dual.johnson.isEmpty) && dual.krawtchouk.all (·.2 ≤ dual.krawtchouk.length) &&
    allBelow (fun i => i < d || q == 2 && i % 2 == 1 || dual.unit + dual.polynomial q n i ≤
      total caps fun (z, j, cap) => z * crowding n d j cap i) (n + 1) &&
    size * (dual.unit + top + total caps fun (z, _, cap) => z * cap) <
      size * (size * dual.unit) + odd * top

theorem Dual.refutes_sound {dual : Dual} (base : 0 < q) (pos : 0 < d) (h : Packs q n d code)
    (even : q = 2 → ∀ c ∈ code, c.sum % 2 = 0) : dual.refutes q n d code.length ≠ true := by
  intro test
  simp only [refutes, Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq, List.isEmpty_iff,
    List.all_eq_true, decide_eq_true_eq, allBelow_iff] at test
  obtain ⟨⟨⟨binary, degrees⟩, paid⟩, short⟩ := test
  generalize hcaps : dual.johnson.map _ = caps at paid short
  generalize hodd : (if q = 2 ∧ code.length % 2 = 1 then 1 else 0 : Int) = odd at short
  have value (i) : dual.polynomial q n i =
      total dual.krawtchouk fun y => y.1 * Code.krawtchouk q (n - i) i y.2 :=
    total_congr fun y hy =>
      congrArg ((y.1 : Int) * ·) (getD_krawtchoukRow (Nat.lt_succ_of_le (degrees y hy)))
  have low : odd * dual.polynomial q n 0 ≤
      total code fun u => total code fun v => dual.polynomial q n (distance u v) := by
    simp only [value, total_swap code dual.krawtchouk, total_mul]
    rw [← total_mul]
    refine total_le fun y _ => ?_
    rw [Int.mul_left_comm]
    refine Int.mul_le_mul_of_nonneg_left ?_ (by omega)
    simpa [form, kernel] using le_form (k := y.2) (odd := odd) (word := id) (f := fun _ => 1) base
      h.1 (by split at hodd <;> simp [← hodd] <;> omega)
  let Z (i) : Int := total caps fun c => c.1 * crowding n d c.2.1 c.2.2 i
  have crowded (u) (hu : u ∈ code) :
      total code (fun v => Z (distance u v)) ≤ total caps fun c => c.1 * c.2.2 := by
    rw [total_swap, ← hcaps]
    refine total_le (List.forall_mem_map.2 fun z hz => ?_)
    obtain rfl : q = 2 := binary.resolve_right (List.ne_nil_of_mem hz)
    rw [total_mul]
    exact Int.mul_le_mul_of_nonneg_left (crowding_le _ pos h (h.1 u hu)) (by omega)
  have high := total_le (l := code)
    (f := fun u => code.length * dual.unit + total code fun v => dual.polynomial q n (distance u v))
    (g := fun _ => dual.unit + dual.polynomial q n 0 + total caps fun c => c.1 * c.2.2)
    fun u hu => by
      have own := total_le_own h hu
        (f := fun v => dual.unit + dual.polynomial q n (distance u v) + -1 * Z (distance u v))
        fun v hv far => by
          obtain (close | ⟨rfl, uneven⟩) | le :=
            paid (distance u v) (Nat.lt_succ_of_le (distance_le_length (h.1 v hv) u))
          · omega
          · have := distance_parity (h.1 u hu) (h.1 v hv)
            have := even rfl u hu; have := even rfl v hv; omega
          · have le : _ ≤ Z (distance u v) := le
            omega
      have : caps.length * 0 ≤ Z 0 :=
        le_total fun _ _ => Int.mul_nonneg (by omega) (by omega)
      have := crowded u hu
      rw [total_add, total_add, total_mul, total_const, distance_self] at own
      omega
  rw [total_add, total_const, total_const] at high
  exact Int.not_le.2 short (Int.le_trans (Int.add_le_add_left low _) high)

/-- What a parity digit adds to the length and the distance. -/
def parityDigits (q d : Nat) : Nat := if q = 2 then d % 2 else 0

theorem delsarte {dual : Dual} {most} (base : 0 < q) (pos : 0 < d)
    (test : dual.refutes q (n + parityDigits q d) (d + parityDigits q d) (most + 1) = true) :
    AtMost q n d most := by
  refine fun code packs => Nat.le_of_not_lt fun many => ?_
  have packs := packs_sublist packs (List.take_sublist (most + 1) code)
  rw [← List.length_take_of_le (i := most + 1) many, parityDigits] at test
  split at test
  · subst q
    obtain ⟨other, packs, size, even⟩ := exists_even packs
    exact Dual.refutes_sound base (by omega) packs (fun _ => even) (size ▸ test)
  · exact Dual.refutes_sound base pos packs (fun _ => by contradiction) test

end Carole.Code

import Carole.Definitions.Games
import Carole.Sums
/-!
Fixed guesses at `n` bits. Written one below another, `q` guesses make `n` columns of `q` bits, each
standing for +1 or -1. If the guesses work, no signed sum of columns is zero.
-/
namespace Carole.Columns

variable {n q : Nat} {X : Nat → Nat} {Q : List Nat}

def ofBits : Nat → (Nat → Bool) → Nat
  | 0, _ => 0
  | n + 1, f => (f 0).toNat + 2 * ofBits n fun i => f (i + 1)

theorem testBit_ofBits {f i} : (ofBits n f).testBit i = (decide (i < n) && f i) := by
  induction n generalizing f i with
  | zero => simp [ofBits]
  | succ n ih =>
    have := Bool.toNat_le (f 0)
    cases i with
    | zero => cases h : f 0 <;> simp [ofBits, h]
    | succ i => rw [Nat.testBit_succ, ofBits, Nat.add_mul_div_left _ _ (by omega),
        Nat.div_eq_of_lt (by omega), Nat.zero_add, ih]; simp

theorem ofBits_lt {f} : ofBits n f < 2 ^ n :=
  Nat.lt_pow_two_of_testBit _ fun i _ => by simp [testBit_ofBits]; omega

def right (n g s : Nat) : Nat := agree (word 2 n g) (word 2 n s)

theorem right_eq (g s) :
    right n g s = sumTo (fun p => if g.testBit p = s.testBit p then 1 else 0) n := by
  induction n generalizing g s with
  | zero => rfl
  | succ n ih =>
    rw [right, word, word, agree, ← right, ih, Nat.add_comm n, sumTo_split, Nat.add_comm]
    congr 1
    · simp only [sumTo, Nat.testBit_zero]; grind
    · simp only [Nat.add_comm 1, Nat.testBit_succ]

/-- The guesses tell all secrets apart. -/
def Works (n : Nat) (Q : List Nat) : Prop :=
  ∀ s < 2 ^ n, ∀ t < 2 ^ n, (∀ g ∈ Q, right n g s = right n g t) → s = t

theorem solvedBy_of_works (valid : ∀ g ∈ Q, g < 2 ^ n) (h : Works n Q) :
    ((Rules.bits n).game .know).SolvedBy Q := by
  refine ⟨valid, fun s hs => .inl fun a ha b hb => ?_⟩
  simp only [List.mem_filter, List.mem_range, List.all_eq_true, decide_eq_true_eq] at ha hb
  exact h a ha.1 b hb.1 fun g hg => (ha.2 g hg).trans (hb.2 g hg).symm

theorem works_of_solvedBy (h : ((Rules.bits n).game .know).SolvedBy Q) : Works n Q := by
  intro s hs t ht same
  have mem (x) (hx : x < 2 ^ n) (e : ∀ g ∈ Q, right n g x = right n g t) :=
    (List.mem_filter (p := fun x => Q.all fun g => right n g x = right n g t)).2
      ⟨List.mem_range.2 hx, by simpa using e⟩
  obtain known | twins := h.2 t ht
  · exact known s (mem s hs same) t (mem t ht (by simp))
  have e : right n s s = right n s t := twins s (mem s hs same) t (mem t ht (by simp)) s hs
  refine Nat.eq_of_testBit_eq fun p => ?_
  by_cases hp : p < n
  · have all := sumTo_le (n := n) (g := fun _ => 1) (f := fun p =>
      (if s.testBit p = t.testBit p then 1 else 0) + if s.testBit p = t.testBit p then 0 else 1)
      (by grind)
    have := le_sumTo (f := fun p => if s.testBit p = t.testBit p then 0 else 1) hp
    rw [sumTo_add, ← right_eq, ← e, right_eq] at all
    simp only [if_true] at all
    split at this
    · assumption
    · omega
  · have := Nat.pow_le_pow_right (n := 2) (by omega) (Nat.le_of_not_lt hp)
    rw [Nat.testBit_lt_two_pow (by omega), Nat.testBit_lt_two_pow (by omega)]

def sign (b : Bool) : Int := if b then 1 else -1

/-- Row `i` of a sum of columns, each of which is negated if it is marked. -/
def signedSum (X : Nat → Nat) (terms : List (Nat × Bool)) (i : Nat) : Int :=
  (terms.map fun (p, minus) => sign (minus ^^ (X p).testBit i)).sum

/-- `X p` is the column at place `p`. -/
def Independent (n q : Nat) (X : Nat → Nat) : Prop :=
  ∀ terms : List (Nat × Bool), (terms.map (·.1)).Nodup → (∀ t ∈ terms, t.1 < n) →
    (∀ i < q, signedSum X terms i = 0) → terms = []

theorem Works.independent (h : Works n Q) :
    Q.length ≤ q → Independent n q fun p => ofBits q fun i => (Q.getD i 0).testBit p := by
  intro few terms nodup inside zero
  let score (g : Nat) (f : Nat → Bool) := sumTo (fun p => if g.testBit p = f p then 1 else 0) n
  have add (g p m) (f : Nat → Bool) (off : f p = false) :
      (sumTo (fun x => if Nat.testBit g x = (x == p || f x) then 1 else 0) m : Int) =
      sumTo (fun x => if g.testBit x = f x then 1 else 0) m +
        if p < m then sign (g.testBit p) else 0 := by
    induction m <;> grind [sumTo, sign]
  have gap (g) : (score g (fun p => terms.contains (p, false)) : Int) -
      score g (fun p => terms.contains (p, true)) =
      (terms.map fun (p, minus) => sign (minus ^^ g.testBit p)).sum := by
    clear zero
    induction terms with
    | nil => simp
    | cons t terms ih =>
      obtain ⟨p, minus⟩ := t
      rw [List.map_cons, List.nodup_cons] at nodup
      rw [List.forall_mem_cons] at inside
      have step := add g p n (fun x => terms.contains (x, minus))
        (by simpa using fun mem => nodup.1 (List.mem_map.2 ⟨_, mem, rfl⟩))
      rw [if_pos inside.1] at step
      rw [List.map_cons, List.sum_cons, ← ih nodup.2 inside.2]
      have pair (x a b) : (((x, a) : Nat × Bool) == (p, b)) = (x == p && a == b) := rfl
      cases minus <;> cases bit : g.testBit p <;>
        simp only [score, List.contains_cons, pair, bit, sign] at step ⊢ <;>
          simp at step ⊢ <;> omega
  have scored (g f) : right n g (ofBits n f) = score g f := by
    rw [right_eq]; exact sumTo_congr fun p hp => by simp [testBit_ofBits, hp]
  have same := h (ofBits n fun p => terms.contains (p, false)) ofBits_lt
    (ofBits n fun p => terms.contains (p, true)) ofBits_lt fun g hg => by
      obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem hg
      have z := zero i (by omega)
      simp only [signedSum, testBit_ofBits, show i < q by omega, decide_true, Bool.true_and,
        List.getD_eq_getElem?_getD, List.getElem?_eq_getElem hi, Option.getD_some] at z
      have := (gap Q[i]).trans z
      rw [scored, scored]; omega
  obtain _ | ⟨⟨p, minus⟩, terms⟩ := terms
  · rfl
  have bit := congrArg (·.testBit p) same
  have fresh (b) : (p, b) ∉ terms := fun mem =>
    (List.nodup_cons.1 nodup).1 (List.mem_map.2 ⟨_, mem, rfl⟩)
  have hp : p < n := inside _ List.mem_cons_self
  cases minus <;> simp [testBit_ofBits, hp, fresh] at bit

/-- Reorder the rows, complement some, and complement the column if its last bit is then 1. -/
def move (q mask : Nat) (order : List Nat) (c : Nat) : Nat :=
  let bit (i : Nat) := (c ^^^ mask).testBit (order.getD i 0)
  ofBits (q - 1) fun i => bit i ^^ bit (q - 1)

def Solution (n q : Nat) (X : Nat → Nat) : Prop := Independent n q X ∧ ∀ p, X p < 2 ^ (q - 1)

theorem Independent.move {mask order} (h : Independent n q X)
    (onto : ∀ j < q, ∃ i < q, List.getD order i 0 = j) :
    Solution n q fun p => move q mask order (X p) := by
  refine ⟨fun terms nodup inside zero => ?_, fun _ => ofBits_lt⟩
  let turned (p : Nat) := (X p ^^^ mask).testBit (order.getD (q - 1) 0)
  refine List.map_eq_nil_iff.1 (h (terms.map fun t => (t.1, t.2 ^^ turned t.1))
    (by rwa [List.map_map]) (List.forall_mem_map.2 inside) fun j hj => ?_)
  obtain ⟨i, hi, rfl⟩ := onto j hj
  have bit (p) : (Columns.move q mask order (X p)).testBit i =
      ((X p).testBit (order.getD i 0) ^^ mask.testBit (order.getD i 0) ^^ turned p) := by
    by_cases last : i = q - 1
    · simp [Columns.move, testBit_ofBits, last, turned]
    · simp [Columns.move, testBit_ofBits, show i < q - 1 by omega, turned]
  have related : signedSum X (terms.map fun t => (t.1, t.2 ^^ turned t.1)) (order.getD i 0) =
      sign (!mask.testBit (order.getD i 0)) *
        signedSum (fun p => Columns.move q mask order (X p)) terms i := by
    clear nodup inside zero
    induction terms with
    | nil => simp [signedSum]
    | cons t terms ih =>
      simp only [signedSum, List.map_cons, List.sum_cons, Int.mul_add] at ih ⊢
      rw [ih, bit]
      congr 1
      cases t.2 <;> cases turned t.1 <;> cases (X t.1).testBit _ <;> cases mask.testBit _ <;> rfl
  rw [related, zero i hi, Int.mul_zero]

theorem Works.solution (h : Works n Q) (few : Q.length ≤ q) : ∃ X, Solution n q X :=
  ⟨_, (h.independent few).move (mask := 0) (order := List.range q)
    fun j hj => ⟨j, hj, by simp [hj]⟩⟩

def Holds (n : Nat) (X : Nat → Nat) (columns : List Nat) : Prop := ∀ c ∈ columns, ∃ p < n, X p = c

theorem Independent.count (h : Independent n q X) {columns : List Nat}
    (all : ∀ p < n, X p ∈ columns) : n ≤ columns.length := by
  have nodup : ((List.range n).map X).Nodup := by
    refine List.pairwise_map.2 (List.nodup_range.imp_of_mem fun {a b} ha hb ne same => ?_)
    have := h [(a, false), (b, true)] (by simpa using ne) (by simp_all) fun i _ => by
      cases bit : (X b).testBit i <;> simp [signedSum, same, bit, sign]
    cases this
  simpa using
    length_le_of_nodup nodup (List.forall_mem_map.2 fun p hp => all p (List.mem_range.1 hp))

/-- No signed sum of a solution's own columns is zero. -/
theorem Independent.columns (h : Independent n q X) {terms : List (Nat × Bool)}
    (nodup : (terms.map (·.1)).Nodup) (held : Holds n X (terms.map (·.1)))
    (zero : ∀ i < q, signedSum id terms i = 0) : terms = [] := by
  have places : ∃ places : List (Nat × Bool), (∀ t ∈ places, t.1 < n) ∧
      terms = places.map fun t => (X t.1, t.2) := by
    clear nodup zero
    induction terms with
    | nil => exact ⟨[], by simp⟩
    | cons t terms ih =>
      obtain ⟨⟨p, hp, e⟩, held⟩ := List.forall_mem_cons.1 held
      obtain ⟨places, inside, rfl⟩ := ih held
      exact ⟨(p, t.2) :: places, List.forall_mem_cons.2 ⟨hp, inside⟩, by simp [e]⟩
  obtain ⟨places, inside, rfl⟩ := places
  rw [h places ?_ inside fun i hi => by simpa [signedSum, Function.comp_def] using zero i hi]; rfl
  simp only [List.Nodup, List.pairwise_map] at nodup ⊢
  exact nodup.imp fun ne same => ne (congrArg X same)

end Carole.Columns

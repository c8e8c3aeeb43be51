import Carole.Variant.Volume
/-! Translations for a symmetric channel: from a win to one with fewer lies and questions. -/
namespace Carole.Variant
open Liar (Falls Splits shift plus chip)
open Spencer (Legal)

variable {goal : Goal} {s k q : Nat} {T Y N : Nat → Nat} {v : Nat → Nat → Nat}

theorem shift_legal (l : Legal (k + 1) T) : Legal k (shift T) :=
  ⟨fun _ => l.falls _, fun _ _ => l.zero _ (by omega)⟩

theorem plus_legal (l : Legal k T) (pennies) : Legal k (plus T pennies) :=
  ⟨fun j => by have := l.falls j; grind [plus], fun j h => by have := l.zero j h; grind [plus]⟩

/-- Carole tells the truth about a chip that is no penny. -/
theorem Move.keeps (m : Move (s + 1) T v) (some : 0 < T 1) :
    ∃ r < s + 1, T 1 + s ≤ Variant.weight s 1 (reply T (v r)) := by
  obtain ⟨r, lt, pos⟩ := exists_pos (f := fun r => reply T (v r) 1) (n := s + 1)
    (by rw [m.sum]; omega)
  exact ⟨r, lt, Nat.add_le_add (Nat.le_add_right ..) (Nat.le_mul_of_pos_right s pos)⟩

theorem translate_find (h : Wins ⟨.symmetric (s + 1), .find⟩ (k + 1) (q + 2) T) :
    Wins ⟨.symmetric (s + 1), .find⟩ k q (shift T) := by
  induction q generalizing T with
  | zero =>
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    refine Nat.le_of_not_lt fun (two : 1 < T 1) => ?_
    obtain ⟨r, lt, _⟩ := m.keeps (by omega)
    have : weight s 1 _ ≤ (s + 1) ^ 1 := (h r lt).volume
    rw [Nat.pow_one] at this; omega
  | succ q ih =>
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    exact ⟨fun r => shift (v r), fun j => m (j + 1), fun r lt => ih (h r lt)⟩

/-! ## The pathological game -/

/-- With `d` questions fewer, the excess of `shift T` is less than that of `T` by `spare`. With
that many more pennies, Paul wins it. -/
def Translates (s k d q : Nat) (T : Nat → Nat) : Prop := ∃ spare,
  weight s (q + d) T + (s + 1) ^ q = (s + 1) ^ (q + d) + weight s q (shift T) + spare ∧
    Wins ⟨.symmetric (s + 1), .survive⟩ k q (plus (shift T) spare)

theorem translates_zero {d} (volume : (s + 1) ^ d ≤ weight s d T)
    (more : (s + 1) ^ d + T 1 ≤ weight s d T + 1) : Translates s k d 0 T := by
  refine ⟨weight s d T + 1 - ((s + 1) ^ d + T 1), ?_, show 1 ≤ T 1 + _ by omega⟩
  rw [Nat.zero_add, Nat.pow_zero, show weight s 0 (shift T) = T 1 from rfl]; omega

/-- Paul makes the same move, and gives each reply its own spare pennies. -/
theorem Move.translates {d} (m : Move (s + 1) T v)
    (h : ∀ r < s + 1, Translates s k d q (reply T (v r))) : Translates s k d (q + 1) T := by
  obtain ⟨spare, h⟩ : ∃ spare : Nat → Nat, _ := Classical.axiomOfChoice fun r =>
    if lt : r < s + 1 then (h r lt).imp fun _ found (_ : r < s + 1) => found
    else ⟨0, fun h => absurd h lt⟩
  have shifted : Move (s + 1) (shift T) fun r => shift (v r) := fun j => m (j + 1)
  refine ⟨sumTo spare (s + 1), ?_, wins_succ.2 ⟨fun r => plus (shift (v r)) (spare r), ?_, ?_⟩⟩
  · rw [Nat.add_right_comm q, ← m.weight, ← shifted.weight, Nat.pow_succ', Nat.pow_succ']
    simp only [← sumTo_const, ← sumTo_add]
    exact sumTo_congr fun r lt => (h r lt).1
  · intro j
    have := shifted j
    cases j <;> simp [plus, sumTo_add] at this ⊢ <;> omega
  · refine fun r lt => cast ?_ (h r lt).2
    congr 1; funext j; grind [plus, reply, shift]

theorem translate_survive (h : Wins ⟨.symmetric (s + 1), .survive⟩ (k + 1) (q + 2) T) :
    Translates s k 2 q T := by
  induction q generalizing T with
  | zero =>
    have volume : _ ≤ weight s 2 T := h.volume
    refine translates_zero volume ?_
    obtain none | some := Nat.eq_zero_or_pos (T 1)
    · rw [none]; exact Nat.le_succ_of_le volume
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    obtain ⟨r, lt, _⟩ := m.keeps some
    have total := sumTo_le (n := s + 1) (f := fun i => (s + 1) + if r = i then T 1 - 1 else 0)
      (g := fun i => weight s 1 (reply T (v i))) fun i lt => by
        have : (s + 1) ^ 1 ≤ weight s 1 _ := (h i lt).volume
        grind
    rw [m.weight, sumTo_add, sumTo_const, sumTo_single, if_pos lt] at total
    rw [Nat.pow_two]; grind
  | succ q ih =>
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    exact m.translates fun r lt => ih (h r lt)

/-! ## Two replies, where a sparse position gives up three questions -/

theorem Move.splits (m : Move 2 T v) : Splits T (reply T (v 0)) (reply T (v 1)) := fun j => by
  have := m j; simp only [sumTo, reply] at *; omega

theorem wins_of_splits (split : Splits T Y N) (yes : Wins ⟨.symmetric 2, goal⟩ k q Y)
    (no : Wins ⟨.symmetric 2, goal⟩ k q N) : Wins ⟨.symmetric 2, goal⟩ k (q + 1) T := by
  refine wins_succ.2
    ⟨fun r j => (if r = 0 then Y j else N j) - T (j + 1), fun j => ?_, fun r _ => ?_⟩
  · have := split j; simp [sumTo]; omega
  · by_cases first : r = 0
    · exact cast (by congr 1; funext j; have := split j; grind [reply]) yes
    · exact cast (by congr 1; funext j; have := split j; grind [reply]) no

/-- Each question costs just one of the two chips a lie. -/
theorem pair_survives (q a b) (h : q < a + b) :
    Wins ⟨.symmetric 2, .survive⟩ k q fun j => chip a j + chip b j := by
  induction q generalizing a b with
  | zero => show 1 ≤ chip a 0 + chip b 0; grind [chip]
  | succ q ih =>
    exact wins_of_splits (fun j => by simp only [chip]; grind)
      (ih a (b - 1) (by omega)) (ih (a - 1) b (by omega))

theorem weight_later (q d T) : Liar.weight q T ≤ Liar.weight (q + d) T := by
  induction d with
  | zero => exact Nat.le_refl _
  | succ d ih => exact Nat.le_trans ih (Nat.le_add_right ..)

/-- No two chips have over `q - 2` lies left between them. -/
def Sparse (q : Nat) (T : Nat → Nat) : Prop := ∀ f g, 0 < T f → 1 < T g → f + g + 2 ≤ q

/-- If a reply is not sparse, two of its chips win the translation alone, and the other chips
weigh no more there than they add to that reply's excess. -/
theorem translates_of_dense (l : Legal (k + 1) T) (sparse : Sparse (q + 4) T) (split : Splits T Y N)
    (dense : ¬Sparse (q + 3) Y) (no : 2 ^ (q + 3) ≤ Liar.weight (q + 3) N) :
    Translates 1 k 3 (q + 1) T := by
  obtain ⟨f, g, le, first, second, far⟩ : ∃ f g, g ≤ f ∧ 0 < Y f ∧ 1 < Y g ∧ q + 2 ≤ f + g := by
    simp only [Sparse, Classical.not_forall] at dense
    obtain ⟨f, g, _, two, _⟩ := dense
    by_cases le : g ≤ f
    · exact ⟨f, g, le, ‹_›, two, by omega⟩
    · exact ⟨g, g, Nat.le_refl g, by omega, two, by omega⟩
  have below (j) : T (j + 1) ≤ Y j ∧ Y j ≤ T j := by have := split j; omega
  have within (j) :
      (j ≤ f → 0 < Y j) ∧ (j ≤ g → 1 < Y j) ∧ (g < j → T j ≤ 1) ∧ (f < j → T j = 0) := by
    have := @split.falls.le _ j f; have := @split.falls.le _ j g
    have := sparse f j; have := sparse j g; have := below f; have := below g; omega
  have exact : f + g = q + 2 := by have := sparse f g; have := below f; have := below g; omega
  obtain ⟨rest, parts⟩ : ∃ rest : Nat → Nat, ∀ j, shift T j = chip f j + chip g j + rest j :=
    ⟨fun j => shift T j - (chip f j + chip g j), fun j => by
      have := within (j + 1); have := below (j + 1); simp only [shift, chip]; grind⟩
  have yes := Liar.weight_le (q := q + 3) (U := Y)
    (T := fun j => chip (f + 1) j + chip (g + 1) j + rest j) fun j => by
      have := parts j; have := within j; have := within (j + 1); have := below j
      simp only [shift, chip] at *; grind
  rw [Spencer.weight_both, Spencer.weight_both] at yes
  have := Liar.pair_heavy (q + 3) (f + 1) (g + 1) (by omega)
  have light : Liar.weight (q + 1) (shift T) ≤ 2 ^ (q + 1) + Liar.weight (q + 1) rest :=
    Liar.weight_add parts ▸ Nat.add_le_add_right (Liar.pair_wins _ f g (by omega)).volume _
  have : 2 ^ (q + 1 + 3) = 2 ^ (q + 3) * 2 := Nat.pow_succ ..
  have : _ ≤ Liar.weight (q + 3) rest := weight_later (q + 1) 2 rest
  have total : Liar.weight (q + 1 + 3) T = _ := split.weight (q := q + 3)
  simp only [Translates, weight_binary, Nat.reduceAdd]
  refine ⟨Liar.weight (q + 1 + 3) T + 2 ^ (q + 1) -
    (2 ^ (q + 1 + 3) + Liar.weight (q + 1) (shift T)), by omega, ?_⟩
  refine (pair_survives (q + 1) f g (by omega)).mono Nat.two_pos
    ⟨fun j => by grind [chip], fun j lt => ?_⟩ (plus_legal (shift_legal l) _) fun j => ?_
  · have := parts j; have := (shift_legal l).zero j lt; omega
  · have := parts j; simp only [Goal.Easier, plus]; split <;> omega

theorem translate_sparse (h : Wins ⟨.symmetric 2, .survive⟩ (k + 1) (q + 3) T) (l : Legal (k + 1) T)
    (sparse : Sparse (q + 3) T) : Translates 1 k 3 q T := by
  induction q generalizing T with
  | zero =>
    have volume : (1 + 1) ^ 3 ≤ weight 1 3 T := h.volume
    exact translates_zero volume (by have := sparse 1 1; omega)
  | succ q ih =>
    obtain ⟨v, m, h⟩ := wins_succ.1 h
    have heavy (r lt) : 2 ^ (q + 3) ≤ Liar.weight (q + 3) (reply T (v r)) :=
      weight_binary .. ▸ (h r lt).volume
    by_cases yes : Sparse (q + 3) (reply T (v 0))
    case neg => exact translates_of_dense l sparse m.splits yes (heavy 1 (by omega))
    by_cases no : Sparse (q + 3) (reply T (v 1))
    case neg => exact translates_of_dense l sparse m.splits.symm no (heavy 0 (by omega))
    exact m.translates fun r lt => ih (h r lt) (m.legal l lt) (by grind)

/-! ## The rule -/

/-- The last `j ≤ k` at which `T` is over `c`, or else 0. -/
def lastOver (T : Nat → Nat) (c : Nat) : Nat → Nat
  | 0 => 0
  | k + 1 => if c < T (k + 1) then k + 1 else lastOver T c k

theorem le_lastOver {c j} (over : c < T j) (le : j ≤ k) : j ≤ lastOver T c k := by
  induction k <;> grind [lastOver]

/-- The questions that a translation gives up. -/
def drop : Goal → (s : Nat) → Nat
  | .find, _ => 2
  | .survive, s => if s = 1 then 3 else 2

/-- May a position with `k + 1` lies be translated? -/
def translatable (goal : Goal) (s k q : Nat) (T : Nat → Nat) : Bool :=
  drop goal s ≤ q &&
    (drop goal s = 2 || T 0 ≤ 1 || lastOver T 0 (k + 1) + lastOver T 1 (k + 1) + 2 ≤ q)

/-- The excess of a position with `k + 1` lies, less that of its translation. -/
def spare (s k q : Nat) (T : Nat → Nat) : Int :=
  let p := q - drop .survive s
  (weigh s (k + 1) q T + (s + 1) ^ p : Nat) - ((s + 1) ^ q + weigh s k p (shift T) : Nat)

def newPennies (s k q : Nat) (T : Nat → Nat) : Goal → Nat
  | .find => 0
  | .survive => (spare s k q T).toNat

theorem translation (may : translatable goal s k q T = true) (l : Legal (k + 1) T)
    (h : Wins ⟨.symmetric (s + 1), goal⟩ (k + 1) q T) : (goal = .survive → 0 ≤ spare s k q T) ∧
      Wins ⟨.symmetric (s + 1), goal⟩ k (q - drop goal s)
        (plus (shift T) (newPennies s k q T goal)) := by
  simp only [translatable, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq] at may
  obtain ⟨p, rfl⟩ := Nat.exists_eq_add_of_le' may.1
  rw [Nat.add_sub_cancel]
  cases goal
  · exact ⟨nofun, cast (by congr 1; funext j; simp [plus, newPennies]) (translate_find h)⟩
  obtain ⟨found, same, won⟩ : Translates s k (drop .survive s) p T := by
    by_cases binary : s = 1
    · subst binary
      refine translate_sparse h l fun f g first second => ?_
      have := l.zero f; have := l.zero g; have := l.falls.le (Nat.zero_le g)
      have := le_lastOver (k := k + 1) first; have := le_lastOver (k := k + 1) second
      have : drop .survive 1 = 3 := rfl
      omega
    · rw [show drop .survive s = 2 by simp [drop, binary]] at h ⊢
      exact translate_survive h
  have : spare s k (p + drop .survive s) T = found := by
    simp only [spare, Nat.add_sub_cancel, weigh_eq l.zero, weigh_eq (shift_legal l).zero]; omega
  simpa [newPennies, this] using won

end Carole.Variant

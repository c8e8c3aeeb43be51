import Std.Data.HashSet.Lemmas
import Carole.Code.Syndromes
/-!
The table of how far each syndrome is from the offsets, filled place by place. A byte holds each
entry, and 255 stands for more than 254.
-/
namespace Carole.Cosets
open Code
open Block (weight)

@[specialize] def pushBytes (f : Nat → Nat) : (left : Nat) → ByteArray → ByteArray
  | 0, bytes => bytes
  | left + 1, bytes => pushBytes f left (bytes.push (f bytes.size).toUInt8)

@[inline] def bytesOf (n : Nat) (f : Nat → Nat) : ByteArray := pushBytes f n (.emptyWithCapacity n)

@[inline] def entry (table : ByteArray) (s : Nat) : Nat := (table.get! s).toNat

theorem entry_le {table s} : entry table s ≤ 255 := Nat.le_of_lt_succ (UInt8.toNat_lt _)

theorem entry_bytesOf {n f s} (hs : s < n) (fits : f s ≤ 255) : entry (bytesOf n f) s = f s := by
  have all (left) (bytes : ByteArray) : (pushBytes f left bytes).data.toList =
      bytes.data.toList ++ (List.range' bytes.size left).map fun i => (f i).toUInt8 := by
    induction left generalizing bytes <;> simp [pushBytes, List.range'_succ, *]
  have data : (bytesOf n f).data = ((List.range' 0 n).map fun i => (f i).toUInt8).toArray :=
    Array.ext' (all n _)
  show ((bytesOf n f).data[s]!).toNat = f s
  simp [data, hs]; omega

/-- The least of `least`, and 1 more than the entry of `s` plus each change. -/
def relax (p : Nat) (table : ByteArray) (s : Nat) : (changes : List Nat) → (least : Nat) → Nat
  | [], least => least
  | x :: changes, least => relax p table s changes (min least (entry table (fastPlus p s x) + 1))

theorem relax_le {p table s changes least t} : relax p table s changes least ≤ t ↔
    least ≤ t ∨ ∃ x ∈ changes, entry table (plus p s x) + 1 ≤ t := by
  induction changes generalizing least with
  | nil => simp [relax]
  | cons x changes ih => simp only [relax, ih, fastPlus_eq, List.mem_cons]; grind

/-- The sums of all subsets of some numbers. -/
def subsetSums (p : Nat) : List Nat → List Nat
  | [] => [0]
  | x :: steps => let rest := subsetSums p steps; rest ++ rest.map (fastPlus p x)

/-- For each of `count` syndromes, the least entry of it plus a subset of the steps. -/
def leastAround (p count : Nat) (table : ByteArray) : (steps : List Nat) → ByteArray
  | [] => table
  | x :: steps =>
    let rest := leastAround p count table steps
    bytesOf count fun s => min (entry rest s) (entry rest (fastPlus p s x))

theorem leastAround_le {p k table steps s t} (two : 2 ≤ p) (small : ∀ x ∈ steps, x < p ^ k)
    (hs : s < p ^ k) : entry (leastAround p (p ^ k) table steps) s ≤ t ↔
      ∃ x ∈ subsetSums p steps, entry table (plus p s x) ≤ t := by
  induction steps generalizing s with
  | nil => simp [leastAround, subsetSums, plus_zero two]
  | cons x steps ih =>
    rw [List.forall_mem_cons] at small
    simp only [leastAround, subsetSums]
    rw [entry_bytesOf hs (by exact Std.min_le.2 (.inl entry_le)), Std.min_le, fastPlus_eq,
      ih small.2 hs, ih small.2 (plus_lt two hs small.1)]
    simp only [List.mem_append, List.mem_map, fastPlus_eq, plus_assoc two]; grind

/-- Relax every entry. If the changes and 0 are the subset sums of far fewer steps, a pass for each
step is quicker than trying each change. -/
def relaxAll (p count : Nat) (table : ByteArray) (changes steps : List Nat) : ByteArray :=
  let sums := subsetSums p steps
  if 2 * steps.length < changes.length ∧ (∀ x ∈ steps, x < count) ∧
      (∀ x ∈ sums, x ∈ 0 :: changes) ∧ ∀ x ∈ changes, x ∈ sums then
    let around := leastAround p count table steps
    bytesOf count fun s => min (entry table s) (entry around s + 1)
  else bytesOf count fun s => relax p table s changes (entry table s)

theorem relaxAll_le {p count table changes steps s t} (two : 2 ≤ p) (power : ∃ k, count = p ^ k)
    (hs : s < count) : entry (relaxAll p count table changes steps) s ≤ t ↔
      entry table s ≤ t ∨ ∃ x ∈ changes, entry table (plus p s x) + 1 ≤ t := by
  obtain ⟨k, rfl⟩ := power
  simp only [relaxAll]; split
  · rename_i quick
    obtain ⟨_, small, inside, all⟩ := quick
    rw [entry_bytesOf hs (by exact Std.min_le.2 (.inl entry_le)), Std.min_le]
    cases t with
    | zero => simp
    | succ t =>
      simp only [Nat.add_le_add_iff_right, leastAround_le two small hs]
      have := plus_zero two s
      grind
  · rw [entry_bytesOf hs (by exact relax_le.2 (.inl entry_le)), relax_le]

structure Survey where
  table : ByteArray
  /-- The fewest changes, but not none, that make an offset of an offset. -/
  distance : Nat
  /-- Is each column so far the least that it can be? -/
  isGreedy : Bool

variable (C : Cosets)

def changes (column : Column) (right : List Column) : List Nat :=
  (List.range' 1 (C.base - 1)).map (C.term column right)

/-- Digits whose subset sums are all digits: the powers of 2 under the modulus, times its powers. -/
def doublings : List Nat :=
  let powers (p limit : Nat) := ((List.range (limit.log2 + 1)).map (p ^ ·)).filter (· < limit)
  (powers C.modulus C.base).flatMap fun unit => (powers 2 C.modulus).map (· * unit)

/-- A smaller digit, with `d - 2` changes on its right, gives each smaller syndrome. -/
def isLeast (d : Nat) (table : ByteArray) (column : Column) (right : List Column) : Bool :=
  let terms := tabulate C.base (C.term column right)
  let misses v b := d < entry table (v ^^^ terms.getD b 0) + 2
  allBelow (fun a => allBelow (fun v => !allBelow (misses v) a) (terms.getD a 0)) C.base

/-- `isGreedy` is looked into only if there is a distance `d`. -/
def survey (d : Option Nat) : List Column → Survey
  | [] =>
    let offsets := Std.HashSet.ofList C.offsets
    ⟨bytesOf (C.syndromes C.columns) fun s => if offsets.contains s then 0 else 255, 255, true⟩
  | column :: right =>
    let ⟨table, distance, isGreedy⟩ := survey d right
    let changes := C.changes column right
    let steps := C.doublings.map (C.term column right)
    ⟨relaxAll C.modulus (C.syndromes C.columns) table changes steps,
      C.offsets.foldl (fun least s => relax C.modulus table s changes least) distance,
      isGreedy && d.any (C.isLeast · table column right)⟩

/-- Some of the code's columns, from the right. -/
structure Part (columns : List Column) : Prop extends C.Regular columns where
  fewer : C.syndromes columns ≤ C.syndromes C.columns

variable {C} {column : Column} {columns right : List Column} {s t : Nat} {d : Option Nat}

theorem Valid.part (h : C.Valid) : C.Part C.columns := ⟨h.toRegular, Nat.le_refl _⟩

theorem Part.rest (h : C.Part (column :: right)) : C.Part right :=
  ⟨h.tail, Nat.le_trans h.syndromes_le h.fewer⟩

theorem mem_changes {x} : x ∈ C.changes column right ↔
    ∃ a, a ≠ 0 ∧ a < C.base ∧ C.term column right a = x := by
  simp only [changes, List.mem_map, List.mem_range'_1]
  exact exists_congr fun a => by omega

/-- The first digit of an error is 0, or else it is one of the changes. -/
theorem exists_error_cons (h : C.Regular (column :: right)) (P : Nat → Nat → Prop) :
    (∃ e, IsWord C.base (right.length + 1) e ∧
      P (weight e) (plus C.modulus s (C.syndrome (column :: right) e))) ↔
    (∃ e, IsWord C.base right.length e ∧ P (weight e) (plus C.modulus s (C.syndrome right e))) ∨
    ∃ x ∈ C.changes column right, ∃ e, IsWord C.base right.length e ∧
      P (weight e + 1) (plus C.modulus (plus C.modulus s x) (C.syndrome right e)) := by
  constructor
  · rintro ⟨e, he, holds⟩
    obtain ⟨a, e, rfl, ha, he⟩ := isWord_succ.1 he
    rw [weight_cons, syndrome, ← plus_assoc h.two] at holds
    by_cases zero : a = 0
    · exact .inl ⟨e, he, by simpa [zero, h.term_zero, plus_zero h.two] using holds⟩
    · exact .inr ⟨_, mem_changes.2 ⟨a, zero, ha, rfl⟩, e, he, by simpa [zero] using holds⟩
  · rintro (⟨e, he, holds⟩ | ⟨x, hx, e, he, holds⟩)
    · exact ⟨0 :: e, isWord_cons.2 ⟨h.base_pos, he⟩,
        by simpa [weight_cons, syndrome, h.term_zero, zero_plus h.two]⟩
    · obtain ⟨a, ne, ha, rfl⟩ := mem_changes.1 hx
      exact ⟨a :: e, isWord_cons.2 ⟨ha, he⟩,
        by rwa [weight_cons, if_neg ne, syndrome, ← plus_assoc h.two]⟩

variable (C) in
def Exact (columns : List Column) (table : ByteArray) : Prop :=
  ∀ s < C.syndromes C.columns, ∀ t < 255, entry table s ≤ t ↔ C.Reach columns s t

theorem Exact.changed {table} (exact : C.Exact right table) (h : C.Part (column :: right))
    (hs : s < C.syndromes C.columns) (ht : t < 255) :
    (∃ x ∈ C.changes column right, entry table (plus C.modulus s x) + 1 ≤ t) ↔
    ∃ x ∈ C.changes column right, ∃ e, IsWord C.base right.length e ∧ weight e + 1 ≤ t ∧
      plus C.modulus (plus C.modulus s x) (C.syndrome right e) ∈ C.offsets := by
  refine exists_congr fun x => and_congr_right fun hx => ?_
  obtain ⟨a, _, ha, rfl⟩ := mem_changes.1 hx
  cases t with
  | zero => simp
  | succ t =>
    simp only [Nat.add_le_add_iff_right]
    exact exact _ (h.sum_lt hs (Nat.lt_of_lt_of_le (h.term_lt ha) h.fewer)) t (by omega)

theorem survey_exact (h : C.Part columns) : C.Exact columns (C.survey d columns).table := by
  induction columns with
  | nil =>
    intro s hs t ht
    rw [survey, entry_bytesOf hs (by split <;> omega)]
    by_cases mem : s ∈ C.offsets <;>
      simp [Reach, isWord_nil, weight, syndrome, plus_zero h.two, mem, ht]
  | cons column right ih =>
    intro s hs t ht
    simp only [survey]
    rw [relaxAll_le h.two (h.syndromes_eq _) hs, ih h.rest s hs t ht,
      (ih h.rest).changed h hs ht]
    exact (exists_error_cons h.toRegular fun w x => w ≤ t ∧ x ∈ C.offsets).symm

theorem survey_distance (valid : C.Valid) (h : C.Part columns) (ht : t < 255) :
    (C.survey d columns).distance ≤ t ↔ C.Close columns t := by
  induction columns with
  | nil => simp [survey, Close, isWord_nil, weight, ht]
  | cons column right ih =>
    have fold (table changes least) (l : List Nat) :
        l.foldl (fun least s => relax C.modulus table s changes least) least ≤ t ↔
          least ≤ t ∨ ∃ s ∈ l, ∃ x ∈ changes, entry table (plus C.modulus s x) + 1 ≤ t := by
      induction l generalizing least <;> simp [*, relax_le, or_assoc]
    simp only [survey]
    rw [fold, ih h.rest, Close, Close, ← exists_or]
    refine exists_congr fun s => ?_
    rw [← and_or_left]
    refine and_congr_right fun hs => ?_
    rw [(survey_exact h.rest).changed h (valid.offsets_lt s hs) ht]
    simpa using
      (exists_error_cons h.toRegular fun w x => 0 < w ∧ w ≤ t ∧ x ∈ C.offsets).symm

/-- Sprague and Grundy's argument: an earlier word nearby has any smaller syndrome. -/
theorem survey_greedy {d w v} (h : C.Part columns) (two : C.modulus = 2) (zero : C.offsets = [0])
    (small : d < 255) (greedy : (C.survey (some d) columns).isGreedy = true)
    (hw : IsWord C.base columns.length w) (hv : v < C.syndrome columns w) :
    ∃ c, IsWord C.base columns.length c ∧ c < w ∧ C.syndrome columns c = v ∧ distance c w < d := by
  induction columns generalizing w v with
  | nil => simp [syndrome] at hv
  | cons column right ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 hw
    simp only [survey, Bool.and_eq_true, Option.any_some, isLeast, allBelow_iff] at greedy
    rw [syndrome, two] at hv
    obtain ⟨x, ⟨lower, rfl⟩ | ⟨lower, rfl⟩⟩ := lower_term hv
    · have found := greedy.2 a ha x (by rwa [getD_tabulate, if_pos ha])
      simp only [Bool.not_eq_true', ← Bool.not_eq_true, allBelow_iff, decide_eq_true_eq,
        Classical.not_forall] at found
      obtain ⟨b, hb, near⟩ := found
      have digit : b < C.base := by omega
      rw [getD_tabulate, if_pos digit, ← plus_two] at near
      have inside : plus C.modulus x (C.term column right b) < C.syndromes C.columns :=
        Nat.lt_of_lt_of_le (h.sum_lt (Nat.lt_trans lower (h.term_lt ha)) (h.term_lt digit)) h.fewer
      obtain ⟨e, he, light, sum⟩ :=
        (survey_exact (d := some d) h.rest _ inside (d - 2) (by omega)).1 (by rw [two]; omega)
      obtain ⟨word, far⟩ := h.add_error hw he
      refine ⟨b :: _, isWord_cons.2 ⟨digit, word⟩, List.cons_lt_cons_iff.2 (.inl hb), ?_, ?_⟩
      · rw [syndrome, h.tail.syndrome_plus hw he]
        simp only [zero, List.mem_singleton, two, plus_two] at sum ⊢
        have back := congrArg (x ^^^ ·) sum
        simp only [← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor, Nat.xor_zero] at back
        rw [← back]; ac_rfl
      · simp only [distance, far]; split <;> omega
    · obtain ⟨c, hc, earlier, rfl, near⟩ := ih h.rest greedy.1 hw lower
      exact ⟨a :: c, isWord_cons.2 ⟨ha, hc⟩, List.cons_lt_cons_iff.2 (.inr ⟨rfl, earlier⟩),
        by rw [syndrome, two], by simpa [distance]⟩

end Carole.Cosets

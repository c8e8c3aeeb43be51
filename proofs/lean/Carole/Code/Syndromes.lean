import Carole.Code.Distance
import Carole.Code.Plus
/-! The size, distance and radius of a union of cosets, in terms of its syndromes. -/
namespace Carole.Cosets
open Code
open Block (weight)

variable (C : Cosets)

/-- `f` keeps the sums of digits. -/
def keepsSums (f : Nat → Nat) : Bool :=
  let keeps a b := f (fastPlus C.modulus a b) == fastPlus C.modulus (f a) (f b)
  allBelow (fun a => allBelow (keeps a) C.base) C.base

/-- Each column keeps sums, and adds only to the check digits on its right. -/
def regular : List Column → Bool
  | [] => true
  | none :: right => regular right
  | some added :: right =>
    let count := C.syndromes right
    allBelow (added.getD · 0 < count) C.base && C.keepsSums (added.getD · 0) && regular right

/-- What all that follows assumes of some columns, which need not be all of the code's. -/
structure Regular (columns : List Column) : Prop where
  two : 2 ≤ C.modulus
  power : ∃ m, C.base = C.modulus ^ m
  regular : C.regular columns = true

structure Valid : Prop extends C.Regular C.columns where
  nodup : C.offsets.Nodup
  offsets_lt : ∀ s ∈ C.offsets, s < C.syndromes C.columns

variable {C} {column : Column} {columns right : List Column} {a b s t n : Nat} {e u v w : List Nat}

theorem syndromes_none : C.syndromes (none :: right) = C.base * C.syndromes right := by
  simp [syndromes, Nat.pow_succ, Nat.mul_comm]

theorem syndromes_some {added} : C.syndromes (some added :: right) = C.syndromes right := by
  simp [syndromes]

theorem weight_cons : weight (a :: e) = weight e + if a = 0 then 0 else 1 := by
  simp only [weight, List.countP_cons]; grind

theorem mem_code :
    w ∈ C.code ↔ IsWord C.base C.length w ∧ C.syndrome C.columns w ∈ C.offsets := by
  simp [code, mem_words]

theorem nodup_code : C.code.Nodup := nodup_words.filter _

namespace Regular

theorem tail (h : C.Regular (column :: right)) : C.Regular right :=
  ⟨h.two, h.power, by have := h.regular; cases column <;> simp_all [Cosets.regular]⟩

theorem base_pos (h : C.Regular columns) : 0 < C.base := by
  obtain ⟨m, eq⟩ := h.power
  exact eq ▸ Nat.pow_pos (by have := h.two; omega)

theorem syndromes_eq (h : C.Regular columns) (some) : ∃ k, C.syndromes some = C.modulus ^ k := by
  obtain ⟨m, eq⟩ := h.power
  exact ⟨_, by rw [syndromes, eq, ← Nat.pow_mul]⟩

theorem digit_lt (h : C.Regular columns) (ha : a < C.base) (hb : b < C.base) :
    plus C.modulus a b < C.base := by
  obtain ⟨m, eq⟩ := h.power
  rw [eq] at ha hb ⊢; exact plus_lt h.two ha hb

theorem sum_lt {some} (h : C.Regular columns) (hs : s < C.syndromes some)
    (ht : t < C.syndromes some) : plus C.modulus s t < C.syndromes some := by
  obtain ⟨k, eq⟩ := h.syndromes_eq some
  rw [eq] at hs ht ⊢; exact plus_lt h.two hs ht

theorem syndromes_le (h : C.Regular columns) : C.syndromes right ≤ C.syndromes (column :: right) :=
  Nat.pow_le_pow_right h.base_pos (by simp [List.countP_cons])

theorem term_lt (h : C.Regular (column :: right)) (ha : a < C.base) :
    C.term column right a < C.syndromes (column :: right) := by
  cases column with
  | none => rw [syndromes_none]; exact Nat.mul_lt_mul_of_pos_right ha (Nat.pow_pos h.base_pos)
  | some added =>
    have := h.regular
    simp only [Cosets.regular, Bool.and_eq_true, allBelow_iff, decide_eq_true_eq] at this
    rw [syndromes_some]; exact this.1.1 a ha

theorem term_plus (h : C.Regular (column :: right)) (ha : a < C.base) (hb : b < C.base) :
    C.term column right (plus C.modulus a b) =
      plus C.modulus (C.term column right a) (C.term column right b) := by
  cases column with
  | none =>
    obtain ⟨k, eq⟩ := h.syndromes_eq right
    have pos : 0 < C.modulus ^ k := eq ▸ Nat.pow_pos h.base_pos
    simpa [term, eq] using (plus_split (a := a) (b := b) h.two pos pos).symm
  | some added =>
    have := h.regular
    simp only [Cosets.regular, keepsSums, Bool.and_eq_true, allBelow_iff, fastPlus_eq,
      beq_iff_eq] at this
    exact this.1.2 a ha b hb

theorem term_zero (h : C.Regular (column :: right)) : C.term column right 0 = 0 := by
  have := h.term_plus h.base_pos h.base_pos
  rw [plus_zero_zero] at this
  exact (plus_cancel h.two).1 (this.symm.trans (plus_zero h.two _).symm)

theorem syndrome_lt (h : C.Regular columns) (hw : IsWord C.base columns.length w) :
    C.syndrome columns w < C.syndromes columns := by
  induction columns generalizing w with
  | nil => simp [syndrome, syndromes]
  | cons column right ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 hw
    exact h.sum_lt (h.term_lt ha) (Nat.lt_of_lt_of_le (ih h.tail hw) h.syndromes_le)

theorem syndrome_none (h : C.Regular right) (hw : IsWord C.base right.length w) :
    C.syndrome (none :: right) (a :: w) = a * C.syndromes right + C.syndrome right w := by
  obtain ⟨k, eq⟩ := h.syndromes_eq right
  have low := eq ▸ h.syndrome_lt hw
  simpa [syndrome, term, eq, plus_zero h.two, zero_plus h.two] using
    plus_split (a := a) (b := 0) (s := 0) h.two (by omega) low

theorem syndrome_plus (h : C.Regular columns) (hu : IsWord C.base columns.length u)
    (hv : IsWord C.base columns.length v) :
    C.syndrome columns (u.zipWith (plus C.modulus) v) =
      plus C.modulus (C.syndrome columns u) (C.syndrome columns v) := by
  induction columns generalizing u v with
  | nil => simp [syndrome]
  | cons column right ih =>
    obtain ⟨a, u, rfl, ha, hu⟩ := isWord_succ.1 hu
    obtain ⟨b, v, rfl, hb, hv⟩ := isWord_succ.1 hv
    simp only [List.zipWith_cons_cons, syndrome]
    rw [h.term_plus ha hb, ih h.tail hu hv, plus_swap h.two]

/-- Adding an error changes as many digits as it weighs. -/
theorem add_error (h : C.Regular columns) (hw : IsWord C.base n w) (he : IsWord C.base n e) :
    IsWord C.base n (w.zipWith (plus C.modulus) e) ∧
      distance (w.zipWith (plus C.modulus) e) w = weight e := by
  induction n generalizing w e with
  | zero => simp [isWord_nil.1 hw, isWord_nil.1 he, isWord_nil, weight]
  | succ n ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 hw
    obtain ⟨b, e, rfl, hb, he⟩ := isWord_succ.1 he
    have same := @plus_cancel _ a b 0 h.two
    rw [plus_zero h.two] at same
    exact ⟨isWord_cons.2 ⟨h.digit_lt ha hb, (ih hw he).1⟩,
      by simp only [List.zipWith_cons_cons, distance, (ih hw he).2, weight_cons, same]⟩

theorem exists_error (h : C.Regular columns) (hw : IsWord C.base n w) (hv : IsWord C.base n v) :
    ∃ e, IsWord C.base n e ∧ w.zipWith (plus C.modulus) e = v := by
  induction n generalizing w v with
  | zero => exact ⟨[], isWord_nil.2 rfl, by simp [isWord_nil.1 hv]⟩
  | succ n ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 hw
    obtain ⟨b, v, rfl, hb, hv⟩ := isWord_succ.1 hv
    obtain ⟨e, he, rfl⟩ := ih hw hv
    obtain ⟨m, eq⟩ := h.power
    obtain ⟨x, hx, rfl⟩ := exists_difference h.two (eq ▸ ha) (eq ▸ hb)
    exact ⟨x :: e, isWord_cons.2 ⟨eq ▸ hx, he⟩, rfl⟩

/-- Every syndrome has as many words as there are choices outside the check places. -/
theorem coset_size (h : C.Regular columns) (hs : s < C.syndromes columns) :
    over C.base columns.length (fun w => if C.syndrome columns w = s then 1 else 0) =
      C.base ^ columns.countP Option.isSome := by
  induction columns generalizing s with
  | nil => simp_all [over, syndrome, syndromes]
  | cons column right ih =>
    rw [List.length_cons, over]
    cases column with
    | none =>
      have pos : 0 < C.syndromes right := Nat.pow_pos h.base_pos
      have top : s / C.syndromes right < C.base :=
        (Nat.div_lt_iff_lt_mul pos).2 (syndromes_none ▸ hs)
      refine (sumTo_congr fun a _ => ?_).trans ((sumTo_single _ _ _).trans (if_pos top))
      have split (w) (hw : IsWord C.base right.length w) : C.syndrome (none :: right) (a :: w) = s ↔
          s / C.syndromes right = a ∧ s % C.syndromes right = C.syndrome right w := by
        have := h.tail.syndrome_lt hw
        rw [h.tail.syndrome_none hw, Nat.div_mod_unique pos]; grind
      split
      · exact (over_congr fun w hw => by grind).trans
          ((ih h.tail (Nat.mod_lt s pos)).trans (by simp))
      · exact (over_congr fun w hw => by grind).trans ((over_const 0).trans (by simp))
    | some added =>
      refine (sumTo_congr (g := fun _ => C.base ^ right.countP Option.isSome) fun a ha => ?_).trans
        (by simp [Nat.pow_succ, Nat.mul_comm])
      obtain ⟨k, eq⟩ := h.syndromes_eq right
      have low := h.term_lt ha
      rw [syndromes_some, eq] at hs low
      obtain ⟨x, hx, rfl⟩ := exists_difference h.two low hs
      simpa only [syndrome, plus_cancel h.two] using ih h.tail (eq ▸ hx)

theorem exists_word (h : C.Regular columns) (hs : s < C.syndromes columns) :
    ∃ w, IsWord C.base columns.length w ∧ C.syndrome columns w = s := by
  refine Classical.byContradiction fun none => ?_
  have size := h.coset_size hs
  rw [over_congr (g := fun _ => 0) (by grind), over_const, Nat.zero_mul] at size
  exact Nat.ne_of_lt (Nat.pow_pos h.base_pos) size

end Regular

variable (C) in
/-- At most `t` changes in these places make an offset of the syndrome `s`. -/
def Reach (columns : List Column) (s t : Nat) : Prop := ∃ e, IsWord C.base columns.length e ∧
  weight e ≤ t ∧ plus C.modulus s (C.syndrome columns e) ∈ C.offsets

variable (C) in
/-- At most `t` changes in these places, but not none, make an offset of an offset. -/
def Close (columns : List Column) (t : Nat) : Prop := ∃ s ∈ C.offsets, ∃ e,
  IsWord C.base columns.length e ∧ 0 < weight e ∧ weight e ≤ t ∧
    plus C.modulus s (C.syndrome columns e) ∈ C.offsets

namespace Valid

theorem size (h : C.Valid) :
    C.code.length = C.offsets.length * C.base ^ C.columns.countP Option.isSome := by
  rw [code, ← List.countP_eq_length_filter, countP_words]
  have nodup := h.nodup
  have small := h.offsets_lt
  generalize C.offsets = offsets at nodup small
  induction offsets with
  | nil => simp [over_const]
  | cons s offsets ih =>
    rw [List.nodup_cons] at nodup
    rw [List.forall_mem_cons] at small
    rw [List.length_cons, Nat.succ_mul, ← ih nodup.2 small.2, ← h.coset_size small.1, length,
      ← over_add]
    exact over_congr fun w _ => by grind

theorem near_iff (h : C.Valid) (hw : IsWord C.base C.length w) :
    (∃ c ∈ C.code, distance c w ≤ t) ↔ C.Reach C.columns (C.syndrome C.columns w) t := by
  constructor
  · rintro ⟨c, hc, near⟩
    rw [mem_code] at hc
    obtain ⟨e, he, rfl⟩ := h.exists_error hw hc.1
    exact ⟨e, he, (h.add_error hw he).2 ▸ near, h.syndrome_plus hw he ▸ hc.2⟩
  · rintro ⟨e, he, light, mem⟩
    have sum := h.add_error hw he
    exact ⟨_, mem_code.2 ⟨sum.1, h.syndrome_plus hw he ▸ mem⟩, sum.2 ▸ light⟩

theorem covers_iff (h : C.Valid) :
    Covers C.base C.length t C.code ↔ ∀ s < C.syndromes C.columns, C.Reach C.columns s t := by
  refine ⟨fun covers s hs => ?_, fun all => ⟨fun _ hc => (mem_code.1 hc).1, fun w hw => ?_⟩⟩
  · obtain ⟨w, hw, rfl⟩ := h.exists_word hs
    exact (h.near_iff hw).1 (covers.2 w hw)
  · exact (h.near_iff hw).2 (all _ (h.syndrome_lt hw))

theorem apart_iff (h : C.Valid) : Apart (t + 1) C.code ↔ ¬C.Close C.columns t := by
  constructor
  · rintro apart ⟨s, hs, e, he, some, light, mem⟩
    obtain ⟨w, hw, rfl⟩ := h.exists_word (h.offsets_lt s hs)
    obtain ⟨sum, far⟩ := h.add_error hw he
    have := apart _ (mem_code.2 ⟨sum, h.syndrome_plus hw he ▸ mem⟩) w (mem_code.2 ⟨hw, hs⟩)
      ((distance_pos_iff (sum.1.trans hw.1.symm)).1 (by omega))
    omega
  · intro none u hu w hw ne
    rw [mem_code] at hu hw
    have pos := (distance_pos_iff (hu.1.1.trans hw.1.1.symm)).2 ne
    obtain ⟨e, he, rfl⟩ := h.exists_error hw.1 hu.1
    rw [(h.add_error hw.1 he).2] at pos ⊢
    exact Nat.lt_of_not_le fun light =>
      none ⟨_, hw.2, e, he, pos, light, h.syndrome_plus hw.1 he ▸ hu.2⟩

end Valid
end Carole.Cosets

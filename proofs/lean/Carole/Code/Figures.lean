import Carole.Code.Table
/-! The tests of a code's figures, by its table or by the list of its words. -/
namespace Carole.Cosets
open Code

variable {C : Cosets} {d R x : Nat} {u w : List Nat} {greedy : Option Nat}

theorem le_of_has {which} (h : C.Has x which) (short : which = .distance → x ≤ C.length + 1) {y}
    (other : C.Has y which) : x ≤ y := by
  cases which with
  | size => exact Nat.le_of_eq (h.symm.trans other)
  | radius => exact h.2 y other.1
  | distance =>
    obtain rfl | close := other.2
    · exact short rfl
    exact Nat.le_of_not_lt fun _ => close fun u hu v hv ne => by have := h.1 u hu v hv ne; omega

/-! ## By the table -/

theorem distance_by_table (h : C.Valid) (test : 0 < d ∧ d < 255 ∧
    d ≤ (C.survey greedy C.columns).distance ∧
    (d = C.length + 1 ∨ (C.survey greedy C.columns).distance ≤ d)) : C.Has d .distance := by
  obtain ⟨t, rfl⟩ : ∃ t, d = t + 1 := ⟨d - 1, by omega⟩
  rw [Has, h.apart_iff, h.apart_iff, ← survey_distance (d := greedy) h h.part (by omega),
    ← survey_distance (d := greedy) h h.part (by omega)]
  omega

variable (C) in
def hasRadius (table : ByteArray) (R : Nat) : Bool :=
  let count := C.syndromes C.columns
  R < 255 && allBelow (entry table · ≤ R) count && !allBelow (entry table · < R) count

theorem radius_by_table (h : C.Valid)
    (test : C.hasRadius (C.survey greedy C.columns).table R = true) : C.Has R .radius := by
  simp only [hasRadius, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, allBelow_iff,
    decide_eq_true_eq] at test
  obtain ⟨⟨small, all⟩, some⟩ := test
  have exact := survey_exact (d := greedy) h.part
  refine ⟨h.covers_iff.2 fun s hs => (exact s hs R small).1 (all s hs), fun r covers => ?_⟩
  refine Nat.le_of_not_lt fun less => some fun s hs => ?_
  exact Nat.lt_of_le_of_lt ((exact s hs r (by omega)).2 (h.covers_iff.1 covers s hs)) less

/-! ## By the list of words -/

/-- A number as `n` digits, the highest first. -/
def spell (q : Nat) : (n x : Nat) → List Nat
  | 0, _ => []
  | n + 1, x => let unit := q ^ n; x / unit :: spell q n (x % unit)

variable (C) in
/-- The words of a code that has only check places. -/
def listed : List (List Nat) := C.offsets.map (spell C.base C.length)

theorem spell_syndrome {columns} (h : C.Regular columns) (plain : ∀ c ∈ columns, c = none)
    (hw : IsWord C.base columns.length w) :
    spell C.base columns.length (C.syndrome columns w) = w := by
  induction columns generalizing w with
  | nil => exact (isWord_nil.1 hw).symm
  | cons column right ih =>
    rw [List.forall_mem_cons] at plain
    obtain ⟨rfl, plain⟩ := plain
    obtain ⟨a, w, rfl, _, hw⟩ := isWord_succ.1 hw
    have count : C.base ^ right.length = C.syndromes right := by
      rw [syndromes, List.countP_eq_length.2 fun c hc => by simp [plain c hc]]
    have low := h.tail.syndrome_lt hw
    simp only [List.length_cons, spell, h.tail.syndrome_none hw, count]
    rw [Nat.add_comm, Nat.add_mul_div_right _ _ (by omega), Nat.div_eq_of_lt low,
      Nat.add_mul_mod_self_right, Nat.mod_eq_of_lt low, ih h.tail plain hw, Nat.zero_add]

theorem mem_listed (h : C.Valid) (plain : ∀ c ∈ C.columns, c = none) (w) :
    w ∈ C.listed ↔ w ∈ C.code := by
  rw [listed, List.mem_map, mem_code]
  refine ⟨?_, fun hw => ⟨_, hw.2, spell_syndrome h.toRegular plain hw.1⟩⟩
  rintro ⟨s, hs, rfl⟩
  obtain ⟨w, hw, rfl⟩ := h.exists_word (h.offsets_lt s hs)
  rw [length, spell_syndrome h.toRegular plain hw]
  exact ⟨hw, hs⟩

variable {list : List (List Nat)}

def isApart (d : Nat) (list : List (List Nat)) : Bool :=
  list.all fun u => list.all fun v => u == v || d ≤ distance u v

theorem distance_by_pairs (same : ∀ w, w ∈ list ↔ w ∈ C.code)
    (test : isApart d list = true ∧ (d = C.length + 1 ∨ ¬isApart (d + 1) list = true)) :
    C.Has d .distance := by
  have iff (d) : isApart d list = true ↔ Apart d C.code := by
    simp [isApart, Apart, same, Decidable.or_iff_not_imp_left]
  rwa [iff, iff] at test

/-- `far` is at least `R` from the code, and `R` is the length or the constant words reach it. -/
def isFarthest (q n R : Nat) (list : List (List Nat)) (far : List Nat) : Bool :=
  far.length == n && far.all (· < q) && list.all (R ≤ distance · far) &&
    (n ≤ R && !list.isEmpty ||
      n ≤ R + (n + q - 1) / q && allBelow (fun a => list.contains (.replicate n a)) q)

theorem radius_by_far {far} (h : C.Valid) (same : ∀ w, w ∈ list ↔ w ∈ C.code)
    (test : isFarthest C.base C.length R list far = true) : C.Has R .radius := by
  simp only [isFarthest, Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq, List.all_eq_true,
    decide_eq_true_eq, allBelow_iff, List.contains_iff_mem, same] at test
  obtain ⟨⟨word, away⟩, reach⟩ := test
  refine ⟨⟨fun _ hc => (mem_code.1 hc).1, fun w hw => ?_⟩, fun r covers => ?_⟩
  · obtain ⟨wide, some⟩ | ⟨wide, constants⟩ := reach
    · obtain ⟨c, hc⟩ := List.exists_mem_of_ne_nil list (by simpa using some)
      exact ⟨c, (same c).1 hc, Nat.le_trans (distance_le_length hw c) wide⟩
    · obtain ⟨a, ha, near⟩ := Block.common_digit h.base_pos hw
      exact ⟨_, constants a ha, by omega⟩
  · obtain ⟨c, hc, near⟩ := covers.2 far word
    exact Nat.le_trans (away c hc) near

/-! ## Perfect codes -/

theorem perfect_iff (apart : C.Has d .distance) (radius : C.Has R .radius) :
    C.Perfect ↔ C.length < d ∨ 2 * R < d := by
  constructor
  · rintro ⟨r, covers, once⟩
    obtain rfl | close := apart.2
    · omega
    refine .inr (Nat.lt_of_not_le fun wide => close fun u hu v hv ne => ?_)
    refine Nat.lt_of_not_le fun near => ?_
    have := radius.2 r covers
    obtain ⟨w, hw, left, right⟩ :=
      between (r := r) (s := r) (covers.1 u hu) (covers.1 v hv) (by omega)
    exact ne (once w hw u hu v hv left right)
  · refine fun wide => ⟨R, radius.1, fun w hw u hu v hv _ _ => Decidable.by_contra fun ne => ?_⟩
    have := apart.1 u hu v hv ne
    have := triangle (v := v) ((radius.1.1 u hu).1.trans hw.1.symm)
    have := distance_le_length (radius.1.1 v hv) u
    omega

/-! ## Linear codes -/

/-- A number with `times` applied to each of its digits. -/
def scale (q : Nat) (times : Nat → Nat) (s : Nat) : Nat :=
  if q < 2 ∨ s = 0 then 0 else scale q times (s / q) * q + times (s % q)
decreasing_by exact Nat.div_lt_self (by omega) (by omega)

/-- The sums plus each of the first multiples of `x`. -/
def multiples (p x : Nat) : (count : Nat) → (sums : List Nat) → List Nat
  | 0, _ => []
  | count + 1, sums => sums ++ multiples p x count (sums.map (fastPlus p · x))

def span (p : Nat) (basis : List Nat) : List Nat := basis.foldr (multiples p · p) [0]

theorem span_induction {p} {basis : List Nat} {P : Nat → Prop} (zero : P 0)
    (step : ∀ x ∈ basis, ∀ s, P s → P (plus p s x)) : ∀ s ∈ span p basis, P s := by
  induction basis with
  | nil => simpa [span]
  | cons x basis ih =>
    rw [List.forall_mem_cons] at step
    have all (count sums) (h : ∀ s ∈ sums, P s) : ∀ s ∈ multiples p x count sums, P s := by
      induction count generalizing sums with
      | zero => simp [multiples]
      | succ count ih =>
        refine List.forall_mem_append.2 ⟨h, ih _ (List.forall_mem_map.2 fun s hs => ?_)⟩
        exact fastPlus_eq ▸ step.1 s (h s hs)
    exact all _ _ (ih step.2)

variable (C) in
/-- The offsets are closed under adding each member of a basis that spans them. -/
def isGroup (basis : List Nat) : Bool :=
  let offsets := Std.HashSet.ofList C.offsets
  let spanned := Std.HashSet.ofList (span C.modulus basis)
  C.offsets.all fun s =>
    spanned.contains s && basis.all fun x => offsets.contains (fastPlus C.modulus s x)

theorem sums_closed {basis} (two : 2 ≤ C.modulus) (test : C.isGroup basis = true) :
    ∀ t ∈ C.offsets, ∀ s ∈ C.offsets, plus C.modulus s t ∈ C.offsets := by
  simp only [isGroup, Bool.and_eq_true, List.all_eq_true, fastPlus_eq, Std.HashSet.contains_ofList,
    List.contains_iff_mem] at test
  refine fun t ht => span_induction (P := fun t => ∀ s ∈ C.offsets, plus C.modulus s t ∈ C.offsets)
    (by simp [plus_zero two]) (fun x hx t ih s hs => ?_) t (test t ht).1
  exact plus_assoc two .. ▸ (test _ (ih s hs)).2 x hx

variable (C) in
def keepsMultiples (times : Nat → Nat) : Bool :=
  let offsets := Std.HashSet.ofList C.offsets
  let keeps (added : Array Nat) a :=
    added.getD (times a) 0 == scale C.base times (added.getD a 0)
  2 ≤ C.base && times 0 == 0 && allBelow (times · < C.base) C.base && C.keepsSums times &&
    C.columns.all (·.all fun added => allBelow (keeps added) C.base) &&
    C.offsets.all fun s => offsets.contains (scale C.base times s)

theorem linear_of_closed {powers basis} (h : C.Valid) (field : C.powers = some powers)
    (group : C.isGroup basis = true) (test : C.keepsMultiples (timesGenerator powers) = true) :
    C.Linear := by
  refine ⟨powers, field, ?_⟩
  generalize timesGenerator powers = g at test
  simp only [keepsMultiples, keepsSums, Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq,
    allBelow_iff, List.all_eq_true, fastPlus_eq, Std.HashSet.contains_ofList,
    List.contains_iff_mem] at test
  obtain ⟨⟨⟨⟨⟨two, zero⟩, digit⟩, sums⟩, kept⟩, closed⟩ := test
  have pos := h.base_pos
  have scale_zero : scale C.base g 0 = 0 := by rw [scale]; simp
  have scale_eq (s) : scale C.base g s = scale C.base g (s / C.base) * C.base + g (s % C.base) := by
    by_cases none : s = 0
    · simp [none, scale_zero, zero]
    · rw [scale, if_neg (by omega)]
  have scale_digit (s a) (ha : a < C.base) :
      scale C.base g (s * C.base + a) = scale C.base g s * C.base + g a := by
    rw [scale_eq, Nat.add_comm _ a, Nat.add_mul_div_right _ _ pos, Nat.div_eq_of_lt ha,
      Nat.add_mul_mod_self_right, Nat.mod_eq_of_lt ha, Nat.zero_add]
  have split {a b s t} (hs : s < C.base) (ht : t < C.base) :
      plus C.modulus (a * C.base + s) (b * C.base + t) =
        plus C.modulus a b * C.base + plus C.modulus s t := by
    obtain ⟨m, eq⟩ := h.power
    rw [eq] at hs ht ⊢; exact plus_split h.two hs ht
  have scale_plus (s t) : scale C.base g (plus C.modulus s t) =
      plus C.modulus (scale C.base g s) (scale C.base g t) := by
    induction s, t using by_digits two with
    | zero => simp [scale_zero]
    | step s t ih =>
      have hs := Nat.mod_lt s pos
      have ht := Nat.mod_lt t pos
      rw [scale_eq s, scale_eq t, split (digit _ hs) (digit _ ht), ← ih, ← sums _ hs _ ht,
        ← scale_digit _ _ (h.digit_lt hs ht), ← split hs ht, Nat.div_add_mod', Nat.div_add_mod']
  have scale_unit (a j) (ha : a < C.base) : scale C.base g (a * C.base ^ j) = g a * C.base ^ j := by
    induction j with
    | zero => simpa [scale_zero] using scale_digit 0 a ha
    | succ j ih => simpa [ih, zero, Nat.pow_succ, Nat.mul_assoc] using
        scale_digit (a * C.base ^ j) 0 pos
  have scaled (columns : List Column) (sub : columns ⊆ C.columns) (w : List Nat)
      (digits : ∀ a ∈ w, a < C.base) :
      C.syndrome columns (w.map g) = scale C.base g (C.syndrome columns w) := by
    induction columns generalizing w with
    | nil => simp [syndrome, scale_zero]
    | cons column right ih =>
      obtain _ | ⟨a, w⟩ := w
      · simp [syndrome, scale_zero]
      rw [List.forall_mem_cons] at digits
      rw [List.cons_subset] at sub
      rw [List.map_cons, syndrome, syndrome, scale_plus, ih sub.2 w digits.2]
      congr 1
      cases column with
      | none => exact (scale_unit a _ digits.1).symm
      | some added =>
        have := kept _ sub.1
        simp only [Option.all_some, allBelow_iff, beq_iff_eq] at this
        exact this a digits.1
  simp only [mem_code]
  refine fun u ⟨hu, hs⟩ => ⟨⟨⟨by simp [hu.1], ?_⟩, ?_⟩, fun v ⟨hv, ht⟩ => ?_⟩
  · exact List.forall_mem_map.2 fun a ha => digit a (hu.2 a ha)
  · exact scaled _ (List.Subset.refl _) u hu.2 ▸ closed _ hs
  · exact ⟨(h.add_error hu hv).1, h.syndrome_plus hu hv ▸ sums_closed h.two group _ ht _ hs⟩

variable (C) in
def holds (w : List Nat) : Bool :=
  w.length == C.length && w.all (· < C.base) && C.offsets.contains (C.syndrome C.columns w)

theorem holds_iff : C.holds w = true ↔ w ∈ C.code := by simp [holds, mem_code, IsWord]

variable (C) in
def isStray (powers u v : List Nat) : Bool :=
  C.holds u && C.holds v &&
    !(C.holds (u.map (timesGenerator powers)) && C.holds (u.zipWith (plus C.modulus) v))

theorem not_linear {powers v} (field : C.powers = some powers)
    (test : C.isStray powers u v = true) : ¬C.Linear := by
  rintro ⟨other, same, closed⟩
  simp only [isStray, Bool.and_eq_true, Bool.not_eq_true', ← Bool.not_eq_true, holds_iff] at test
  cases field.symm.trans same
  exact test.2 ⟨(closed u test.1.1).1, (closed u test.1.1).2 v test.1.2⟩

/-! ## Lexicodes -/

variable (C) in
/-- Every other word is under `d` away from an earlier codeword. -/
def Maximal (d : Nat) : Prop :=
  ∀ w, IsWord C.base C.length w → w ∈ C.code ∨ ∃ c ∈ C.code, c < w ∧ distance c w < d

theorem lexicode_of_maximal (apart : Apart x C.code) (wide : min d (C.length + 1) ≤ x)
    (maximal : C.Maximal (min d (C.length + 1))) : C.IsLexicode d := by
  refine fun w hw => ⟨fun mem c hc earlier => ?_, fun far => ?_⟩
  · have := apart c hc w mem fun same => List.lt_irrefl w (same ▸ earlier)
    have := distance_le_length hw c
    omega
  · obtain mem | ⟨c, hc, earlier, near⟩ := maximal w hw
    · exact mem
    have := far c hc earlier
    omega

theorem maximal_by_columns (h : C.Valid) (test : C.modulus = 2 ∧ C.offsets = [0] ∧ d < 255 ∧
    (C.survey (some d) C.columns).isGreedy = true) : C.Maximal d := by
  obtain ⟨two, zero, small, greedy⟩ := test
  intro w hw
  simp only [mem_code, zero, List.mem_singleton]
  obtain none | pos := Nat.eq_zero_or_pos (C.syndrome C.columns w)
  · exact .inl ⟨hw, none⟩
  obtain ⟨c, hc, earlier, sum, near⟩ := survey_greedy h.part two zero small greedy hw pos
  exact .inr ⟨c, ⟨hc, sum⟩, earlier, near⟩

/-- Does `test` hold for all words? It gets each word backwards, with its number. -/
def allWords (q : Nat) (test : List Nat → Nat → Bool) : (left : Nat) → List Nat → Nat → Bool
  | 0, w, number => test w number
  | left + 1, w, number => allBelow (fun a => allWords q test left (a :: w) (number * q + a)) q

theorem allWords_sound {q test n start number} (h : allWords q test n start number = true)
    (hw : IsWord q n w) : ∃ i, test (w.reverse ++ start) i = true := by
  induction n generalizing w start number with
  | zero => exact ⟨number, by rwa [isWord_nil.1 hw]⟩
  | succ n ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 hw
    simpa using ih (allBelow_iff.1 h a ha) hw

/-- `first` gives, by the number of a word, the place in the list of a codeword that settles it. -/
def settlesAll (q n d : Nat) (list : Array (List Nat)) (first : Array Nat) : Bool :=
  let settles backwards number := list[first.getD number 0]?.any fun c =>
    let w := backwards.reverse
    c == w || c < w && distance c w < d
  allWords q settles n [] 0

theorem maximal_by_list {first} (same : ∀ w, w ∈ list ↔ w ∈ C.code)
    (test : settlesAll C.base C.length d list.toArray first = true) : C.Maximal d := by
  intro w hw
  obtain ⟨i, found⟩ := allWords_sound test hw
  simp only [Option.any_eq_true, List.append_nil, List.reverse_reverse, Bool.or_eq_true,
    beq_iff_eq, Bool.and_eq_true, decide_eq_true_eq, List.getElem?_toArray] at found
  obtain ⟨c, place, verdict⟩ := found
  have mem := (same c).1 (List.mem_of_getElem? place)
  exact verdict.imp (fun same : c = w => same ▸ mem) fun near => ⟨c, mem, near⟩

end Carole.Cosets

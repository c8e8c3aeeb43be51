import Carole.Definitions.Packings
import Carole.Code.Distance
import Carole.Code.VanWee
/-! Bounds on a packing: shortening, Singleton's, the sphere bound, and Johnson's. -/
namespace Carole.Code

variable {q n d most : Nat} {u v w : List Nat} {code : List (List Nat)}

/-- No packing has over `most` words. -/
def AtMost (q n d most : Nat) : Prop := ∀ code, Packs q n d code → code.length ≤ most

theorem AtMost.mono {more} (h : AtMost q n d most) (le : most ≤ more) : AtMost q n d more :=
  fun code packs => Nat.le_trans (h code packs) le

theorem packs_sublist {part} (h : Packs q n d code) (sub : part.Sublist code) : Packs q n d part :=
  ⟨fun c hc => h.1 c (sub.subset hc), h.2.sublist sub⟩

theorem packs_map {m e} (h : Packs q n d code) (f : List Nat → List Nat)
    (word : ∀ u ∈ code, IsWord q n u → IsWord q m (f u))
    (far : ∀ u ∈ code, ∀ v ∈ code, IsWord q n u → IsWord q n v → d ≤ distance u v →
      e ≤ distance (f u) (f v)) : Packs q m e (code.map f) :=
  ⟨List.forall_mem_map.2 fun u hu => word u hu (h.1 u hu), List.pairwise_map.2 <|
    h.2.imp_of_mem fun hu hv => far _ hu _ hv (h.1 _ hu) (h.1 _ hv)⟩

theorem isWord_tail (h : IsWord q (n + 1) u) : IsWord q n u.tail := by
  obtain ⟨_, _, rfl, _, hu⟩ := isWord_succ.1 h; exact hu

theorem distance_tail (hu : IsWord q (n + 1) u) (hv : IsWord q (n + 1) v) :
    distance u v = distance u.tail v.tail + if u.headD 0 = v.headD 0 then 0 else 1 := by
  obtain ⟨_, _, rfl, _⟩ := isWord_succ.1 hu
  obtain ⟨_, _, rfl, _⟩ := isWord_succ.1 hv
  rfl

/-- Count the pairs of a codeword and a number below `n` in both ways. -/
theorem count_pairs {each} (p : Nat → List Nat → Bool)
    (h : ∀ c ∈ code, sumTo (fun i => if p i c then 1 else 0) n = each) :
    sumTo (fun i => (code.filter (p i)).length) n = code.length * each := by
  simp only [← List.countP_eq_length_filter]
  induction code with
  | nil => simp
  | cons c code ih =>
    rw [List.forall_mem_cons] at h
    simp only [List.countP_cons, sumTo_add, ih h.2, h.1, List.length_cons, Nat.succ_mul]

theorem AtMost.lengthen (h : AtMost q n d most) : AtMost q (n + 1) d (most * q) := by
  intro code packs
  have all := count_pairs (code := code) (n := q) (each := 1) (fun a c => c.headD 0 = a)
    fun c hc => by
      obtain ⟨a, _, rfl, ha, _⟩ := isWord_succ.1 (packs.1 c hc)
      simp [sumTo_single, ha]
  rw [← Nat.mul_one code.length, ← all, Nat.mul_comm, ← sumTo_const]
  refine sumTo_le fun a _ => ?_
  rw [← List.length_map List.tail]
  refine h _ (packs_map (packs_sublist packs List.filter_sublist) _ (fun _ _ => isWord_tail) ?_)
  intro u mu v mv hu hv
  simp only [List.mem_filter, decide_eq_true_eq] at mu mv
  rw [distance_tail hu hv, if_pos (mu.2.trans mv.2.symm)]; exact id

theorem AtMost.lengthenBy (h : AtMost q n d most) : ∀ s, AtMost q (n + s) d (most * q ^ s)
  | 0 => by simpa using h
  | s + 1 => by rw [Nat.pow_succ, ← Nat.mul_assoc]; exact (h.lengthenBy s).lengthen

theorem AtMost.shorter {m} (h : AtMost q n d most) (pos : 0 < q) (le : m ≤ n) :
    AtMost q m d most := by
  intro code packs
  rw [← List.length_map (List.replicate (n - m) 0 ++ ·)]
  refine h _ (packs_map packs _ (fun u _ hu => ?_) fun u _ v _ _ _ => by simp [distance_append])
  simp only [IsWord] at *; grind

theorem packs_tail (h : Packs q (n + 1) (d + 1) code) : Packs q n d (code.map List.tail) :=
  packs_map h _ (fun _ _ => isWord_tail) fun _ _ _ _ hu hv => by rw [distance_tail hu hv]; grind

theorem AtMost.punctured (h : AtMost q n d most) : AtMost q (n + 1) (d + 1) most :=
  fun _ packs => by simpa using h _ (packs_tail packs)

theorem length_le_one (h : Packs q n d code) (close : ∀ u ∈ code, ∀ v ∈ code, distance u v < d) :
    code.length ≤ 1 := by
  match code with
  | [] | [_] => simp
  | u :: v :: _ =>
    have := List.rel_of_pairwise_cons h.2 (a' := v) (by simp)
    have := close u (by simp) v (by simp)
    omega

theorem singleton (short : n < d) : AtMost q n d 1 := fun _ packs =>
  length_le_one packs fun u _ v hv => Nat.lt_of_le_of_lt (distance_le_length (packs.1 v hv) u) short

theorem hamming (test : 0 < d ∧ q ^ n < (most + 1) * ball q n ((d - 1) / 2 + 1)) :
    AtMost q n d most := by
  intro code packs
  have count (r w) : near code r w = (code.filter (distance · w < r)).length := by
    clear packs
    induction code <;> simp only [near] at * <;> grind
  have all := over_le (q := q) (n := n) (f := near code ((d - 1) / 2 + 1)) (g := fun _ => 1)
    fun w hw => by
      refine count _ w ▸ length_le_one (packs_sublist packs List.filter_sublist) fun u hu v hv => ?_
      simp only [List.mem_filter, decide_eq_true_eq] at hu hv
      have := triangle (v := v) ((packs.1 u hu.1).1.trans hw.1.symm)
      omega
  rw [over_const, over_near packs.1, Nat.one_mul] at all
  exact Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_right (Nat.lt_of_le_of_lt all test.2))

/-! ## Binary codes -/

theorem distance_parity (hu : IsWord 2 n u) (hv : IsWord 2 n v) :
    distance u v % 2 = (u.sum + v.sum) % 2 := by
  induction n generalizing u v with
  | zero => simp [isWord_nil.1 hu, isWord_nil.1 hv]
  | succ n ih =>
    obtain ⟨a, u, rfl, _, hu⟩ := isWord_succ.1 hu
    obtain ⟨b, v, rfl, _, hv⟩ := isWord_succ.1 hv
    have := ih hu hv
    simp only [distance, List.sum_cons]; split <;> omega

/-- A parity digit makes every distance even. -/
theorem exists_even (h : Packs 2 n d code) : ∃ even, Packs 2 (n + d % 2) (d + d % 2) even ∧
    even.length = code.length ∧ ∀ c ∈ even, c.sum % 2 = 0 := by
  have add {n d code} (h : Packs 2 n d code) (odd : d % 2 = 1) : ∃ even,
      Packs 2 (n + 1) (d + 1) even ∧ even.length = code.length ∧ ∀ c ∈ even, c.sum % 2 = 0 := by
    refine ⟨_, packs_map h (fun c => c.sum % 2 :: c) (fun _ _ hu => isWord_cons.2 ⟨by omega, hu⟩)
      fun u _ v _ hu hv _ => ?_, by simp, List.forall_mem_map.2 fun c _ => ?_⟩
    · have := distance_parity hu hv
      rw [distance]; split <;> omega
    · rw [List.sum_cons]; omega
  obtain even | odd := Nat.mod_two_eq_zero_or_one d
  · rw [even]
    match n, d with
    | 0, _ => exact ⟨code, h, rfl, fun c hc => by simp [isWord_nil.1 (h.1 c hc)]⟩
    | n + 1, 0 =>
      exact ⟨_, packs_map h (fun _ => .replicate (n + 1) 0) (by simp [IsWord]) (by simp), by simp⟩
    | n + 1, d + 1 => simpa using add (packs_tail h) (by omega)
  · rw [odd]; exact add h odd

theorem perimeter (hu : IsWord 2 n u) (hv : IsWord 2 n v) (hw : IsWord 2 n w) :
    distance u v + distance u w + distance v w ≤ 2 * n := by
  induction n generalizing u v w with
  | zero => simp [isWord_nil.1 hu, isWord_nil.1 hv, distance]
  | succ n ih =>
    obtain ⟨a, u, rfl, _, hu⟩ := isWord_succ.1 hu
    obtain ⟨b, v, rfl, _, hv⟩ := isWord_succ.1 hv
    obtain ⟨c, w, rfl, _, hw⟩ := isWord_succ.1 hw
    have := ih hu hv hw
    clear ih; simp only [distance]; grind

theorem exists_opposite (hu : IsWord 2 n u) :
    ∃ far, IsWord 2 n far ∧ ∀ v, IsWord 2 n v → distance far v + distance u v = n := by
  induction n generalizing u with
  | zero => exact ⟨u, hu, by simp [isWord_nil.1 hu, distance]⟩
  | succ n ih =>
    obtain ⟨a, u, rfl, _, hu⟩ := isWord_succ.1 hu
    obtain ⟨far, word, sum⟩ := ih hu
    refine ⟨(1 - a) :: far, isWord_cons.2 ⟨by omega, word⟩, fun v hv => ?_⟩
    obtain ⟨b, v, rfl, _, hv⟩ := isWord_succ.1 hv
    have := sum v hv
    clear ih sum; simp only [distance]; grind

theorem isWord_erase {i} (h : IsWord q (n + 1) u) (hi : i < n + 1) : IsWord q n (u.eraseIdx i) :=
  ⟨by simp [List.length_eraseIdx, h.1, hi], fun a ha => h.2 a (List.mem_of_mem_eraseIdx ha)⟩

theorem distance_erase (i) (same : u.length = v.length) :
    distance (u.eraseIdx i) (v.eraseIdx i) + differ u v i = distance u v := by
  induction u generalizing v i with
  | nil => cases v <;> simp_all [differ]
  | cons a u ih =>
    obtain ⟨b, v, rfl⟩ := List.exists_cons_of_length_eq_add_one same.symm
    cases i with
    | zero => simp [differ, distance]
    | succ i =>
      have := ih (v := v) i (Nat.succ.inj same)
      simp only [List.eraseIdx_cons_succ, distance, differ, List.getD_cons_succ] at *; omega

theorem getD_lt_two (h : IsWord 2 n u) (i) : u.getD i 0 < 2 := by
  by_cases hi : i < u.length
  · simpa [hi] using h.2 _ (List.getElem_mem hi)
  · simp [hi]

/-- Johnson's bound on the words that have so many zeros and ones. -/
def johnsonOf (d zeros : Nat) : (ones : Nat) → Nat
  | 0 => 1
  | ones + 1 =>
    if 2 * (ones + 1) < d then 1 else johnsonOf d zeros ones * (zeros + ones + 1) / (ones + 1)

theorem johnsonOf_sound {zeros ones} (pos : 0 < d) (h : Packs 2 (zeros + ones) d code)
    (hu : IsWord 2 (zeros + ones) u) (away : ∀ c ∈ code, distance u c = ones) :
    code.length ≤ johnsonOf d zeros ones := by
  have one {n u ones code} (h : Packs 2 n d code) (hu : IsWord 2 n u)
      (away : ∀ c ∈ code, distance u c = ones) (small : 2 * ones < d) : code.length ≤ 1 :=
    length_le_one h fun v hv w hw => by
      have := triangle (v := w) ((h.1 v hv).1.trans hu.1.symm)
      rw [distance_comm v u, distance_comm w u, away v hv, away w hw] at this; omega
  induction ones generalizing code u with
  | zero => exact one h hu away pos
  | succ ones ih =>
    rw [johnsonOf]; split
    · exact one h hu away ‹_›
    have all := count_pairs (code := code) (n := zeros + ones + 1) (each := ones + 1)
      (fun i c => u.getD i 0 ≠ c.getD i 0) fun c hc => by
        rw [← away c hc, distance_eq hu (h.1 c hc)]
        exact sumTo_congr fun i _ => by simp [differ]
    rw [Nat.le_div_iff_mul_le (by omega), ← all, Nat.mul_comm, ← sumTo_const]
    refine sumTo_le fun i hi => ?_
    rw [← List.length_map (·.eraseIdx i)]
    refine ih (packs_map (packs_sublist h List.filter_sublist) _
      (fun _ _ hv => isWord_erase hv hi) fun v mv w mw hv hw => ?_) (isWord_erase hu hi)
      (List.forall_mem_map.2 fun c mc => ?_)
    · simp only [List.mem_filter, decide_eq_true_eq] at mv mw
      have := getD_lt_two hu i; have := getD_lt_two hv i; have := getD_lt_two hw i
      rw [← distance_erase i (hv.1.trans hw.1.symm), differ, if_pos (by omega)]; exact id
    · simp only [List.mem_filter, decide_eq_true_eq] at mc
      have := distance_erase i (hu.1.trans (h.1 c mc.1).1.symm)
      rw [differ, if_neg mc.2, away c mc.1] at this; omega

/-- Johnson's bound on the codewords at the distance `j` from one word. -/
def johnson (n d j : Nat) : Nat := johnsonOf d (n - min j (n - j)) (min j (n - j))

theorem johnson_sound {j} (pos : 0 < d) (h : Packs 2 n d code) (hu : IsWord 2 n u)
    (away : ∀ c ∈ code, distance u c = j) : code.length ≤ johnson n d j := by
  have whole : n - min j (n - j) + min j (n - j) = n := by omega
  obtain ⟨centre, word, away⟩ :
      ∃ centre, IsWord 2 n centre ∧ ∀ c ∈ code, distance centre c = min j (n - j) := by
    by_cases light : j ≤ n - j
    · exact ⟨u, hu, fun c hc => by rw [away c hc]; omega⟩
    obtain ⟨far, word, sum⟩ := exists_opposite hu
    exact ⟨far, word, fun c hc => by have := sum c (h.1 c hc); have := away c hc; omega⟩
  exact johnsonOf_sound pos (by rwa [whole]) (by rwa [whole]) away

end Carole.Code

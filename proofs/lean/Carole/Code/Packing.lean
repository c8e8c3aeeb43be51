import Carole.Definitions.Packings
import Carole.Code.Distance
/-!
The distance of a union of cosets. Two codewords are as far apart as are their offsets, each moved
by an *error*: a message that holds its share of the difference of their messages.
-/
namespace Carole.Code
open Block (weight)

variable {q r d : Nat} {rows : List (List Nat)} {x : List Nat}

/-- A word plus `a` times a row. -/
def addRow (q a : Nat) : (row word : List Nat) → List Nat
  | _, [] => []
  | row, digit :: word => (digit + a * row.headD 0) % q :: addRow q a row.tail word

theorem getElem?_addRow {a row j} :
    (addRow q a row x)[j]? = x[j]?.map fun digit => (digit + a * row.getD j 0) % q := by
  induction x generalizing row j with
  | nil => rfl
  | cons digit x ih => cases j <;> cases row <;> simp [addRow, ih]

theorem isWord_addRow {a row} (h : IsWord q r x) : IsWord q r (addRow q a row x) := by
  induction r generalizing x row with
  | zero => rw [isWord_nil.1 h]; exact isWord_nil.2 rfl
  | succ r ih =>
    obtain ⟨b, x, rfl, _, hx⟩ := isWord_succ.1 h
    exact isWord_cons.2 ⟨Nat.mod_lt _ (by omega), ih hx⟩

theorem combine_cons {j row a m} :
    combine j (row :: rows) (a :: m) = combine j rows m + a * row.getD j 0 := by
  rw [combine]; split <;> simp [*]

theorem encode_cons {row a m} (h : IsWord q r x) :
    encode q r (row :: rows) (a :: m) x = encode q r rows m (addRow q a row x) := by
  refine List.map_congr_left fun j hj => ?_
  have hj : j < x.length := h.1 ▸ List.mem_range.1 hj
  rw [combine_cons, List.getD_eq_getElem?_getD (l := addRow ..), getElem?_addRow]
  simp [hj, Nat.add_assoc, Nat.add_comm (combine ..)]

theorem encode_zero {e} (h : IsWord q r x) (zero : weight e = 0) : encode q r rows e x = x := by
  have none (j) : combine j rows e = 0 := by
    fun_induction combine j rows e <;> simp_all [weight]
  exact List.ext_getElem (by simp [encode, h.1]) fun j _ hj => by
    simpa [encode, none, hj] using Nat.mod_eq_of_lt (h.2 _ (List.getElem_mem hj))

theorem weight_cons {a e} : weight (a :: e) = weight e + if a = 0 then 0 else 1 := by
  simp [weight, List.countP_cons]

/-- The last place in which an error is not 0, counted from 1 at the right; or else `mark`. -/
def lastPlace (mark : Nat) : List Nat → Nat
  | [] => mark
  | a :: e => lastPlace (if a = 0 then mark else e.length + 1) e

theorem lastPlace_zero {mark e} (h : weight e = 0) : lastPlace mark e = mark := by
  induction e <;> grind [lastPlace, weight_cons]

/-- Test each error of weight at most `left` in the `k` rows, by what is left of that weight, its
last place, and where it takes the word `x`. -/
@[specialize] def allErrors (q : Nat) (test : (left place : Nat) → List Nat → Bool) :
    (rows : List (List Nat)) → (k left mark : Nat) → (x : List Nat) → Bool
  | row :: rows, k, left + 1, mark, x =>
    allBelow (fun a => allErrors q test rows (k - 1) left k (addRow q (a + 1) row x)) (q - 1) &&
      allErrors q test rows (k - 1) (left + 1) mark x
  | _, _, left, mark, x => test left mark x

theorem allErrors_sound {test left mark e}
    (h : allErrors q test rows rows.length left mark x = true) (hx : IsWord q r x)
    (he : IsWord q rows.length e) (light : weight e ≤ left) :
    test (left - weight e) (lastPlace mark e) (encode q r rows e x) = true := by
  induction rows generalizing left mark e x with
  | nil =>
    rw [isWord_nil.1 he, encode_zero hx rfl]
    simpa [allErrors, weight, lastPlace] using h
  | cons row rows ih =>
    cases left with
    | zero =>
      have zero := Nat.le_zero.1 light
      simpa [allErrors, encode_zero hx zero, lastPlace_zero zero] using h
    | succ left =>
      obtain ⟨a, e, rfl, ha, rest⟩ := isWord_succ.1 he
      simp only [allErrors, Bool.and_eq_true, allBelow_iff, List.length_cons,
        Nat.add_sub_cancel] at h
      rw [weight_cons] at light ⊢
      cases a with
      | zero => simpa [encode, combine, lastPlace] using ih h.2 hx rest light
      | succ a =>
        simpa [encode_cons hx, lastPlace, rest.1] using
          ih (h.1 a (by omega)) (isWord_addRow hx) rest (by simpa using light)

/-- Test each word within `left` of a word. -/
def allNear (q : Nat) : (word : List Nat) → (left : Nat) → (test : List Nat → Bool) → Bool
  | a :: word, left + 1, test =>
    allBelow (fun b => allNear q word (if a = b then left + 1 else left) (test <| b :: ·)) q
  | word, _, test => test word

theorem allNear_sound {left test z} (h : allNear q x left test = true) (hx : IsWord q r x)
    (hz : IsWord q r z) (close : distance x z ≤ left) : test z = true := by
  induction r generalizing x z left test with
  | zero => simpa [isWord_nil.1 hx, isWord_nil.1 hz, allNear] using h
  | succ r ih =>
    cases left with
    | zero =>
      have same : x = z := by have := distance_pos_iff (hx.1.trans hz.1.symm); grind
      simpa [allNear, same] using h
    | succ left =>
      obtain ⟨a, x, rfl, _, hx⟩ := isWord_succ.1 hx
      obtain ⟨b, z, rfl, hb, hz⟩ := isWord_succ.1 hz
      rw [allNear, allBelow_iff] at h
      exact ih (test := fun rest => test (b :: rest)) (h b hb) hx hz (by grind [distance])

/-- No place has a digit other than 0 in both. -/
def Separate : List Nat → List Nat → Prop
  | a :: e, b :: f => (a = 0 ∨ b = 0) ∧ Separate e f
  | e, f => e = f

theorem Separate.places {e f a b k} (h : Separate e f) (he : e.length = k) (hf : f.length = k)
    (same : lastPlace a e = lastPlace b f) (ha : a = 0 ∨ k < a) (hb : b = 0 ∨ k < b) :
    a = b ∧ weight e + weight f = 0 := by
  induction k generalizing e f a b with
  | zero => simp_all [lastPlace, weight]
  | succ k ih =>
    obtain ⟨x, e, rfl⟩ := List.exists_cons_of_length_eq_add_one he
    obtain ⟨y, f, rfl⟩ := List.exists_cons_of_length_eq_add_one hf
    have he : e.length = k := Nat.succ.inj he
    have hf : f.length = k := Nat.succ.inj hf
    have := ih h.2 he hf same (by grind) (by grind)
    have := h.1
    grind [weight_cons]

theorem exists_step {a b} (ha : a < q) (hb : b < q) (ne : a ≠ b) :
    ∃ c, c ≠ 0 ∧ c < q ∧ ∀ y, (b * y + c * y) % q = a * y % q := by
  by_cases less : b < a
  · exact ⟨a - b, by omega, by omega, fun y => by rw [← Nat.add_mul]; congr 2; omega⟩
  · refine ⟨a + q - b, by omega, by omega, fun y => ?_⟩
    rw [← Nat.add_mul, show b + (a + q - b) = a + q by omega, Nat.add_mul,
      Nat.add_mul_mod_self_left]

/-- Share the difference of two messages between two errors, of which `e` takes `share` places. -/
theorem share_difference {m m'} (share) (hm : IsWord q rows.length m)
    (hm' : IsWord q rows.length m') :
    ∃ e f, IsWord q rows.length e ∧ IsWord q rows.length f ∧ Separate e f ∧
      weight e = min share (distance m m') ∧ weight e + weight f = distance m m' ∧ ∀ j,
        (combine j rows m + combine j rows f) % q = (combine j rows m' + combine j rows e) % q := by
  induction rows generalizing m m' share with
  | nil =>
    exact ⟨[], [], by simp [isWord_nil, Separate, weight, combine, isWord_nil.1 hm, distance]⟩
  | cons row rows ih =>
    obtain ⟨a, m, rfl, ha, hm⟩ := isWord_succ.1 hm
    obtain ⟨b, m', rfl, hb, hm'⟩ := isWord_succ.1 hm'
    obtain ⟨e, f, he, hf, separate, first, both, sums⟩ := ih share hm hm'
    obtain ⟨x, y, hx, hy, one, weights, step⟩ : ∃ x y, x < q ∧ y < q ∧ (x = 0 ∨ y = 0) ∧
        ((x ≠ 0 ↔ a ≠ b ∧ weight e < share) ∧ (x = 0 ∧ y = 0 ↔ a = b)) ∧
        ∀ z, (a * z + y * z) % q = (b * z + x * z) % q := by
      by_cases same : a = b
      · exact ⟨0, 0, by omega, by omega, by simp [same]⟩
      by_cases room : weight e < share
      · obtain ⟨c, _, _, step⟩ := exists_step ha hb same
        exact ⟨c, 0, by omega, by omega, by simp, by omega, by simp [step]⟩
      · obtain ⟨c, _, _, step⟩ := exists_step hb ha (Ne.symm same)
        exact ⟨0, c, by omega, by omega, by simp, by omega, by simp [step]⟩
    refine ⟨x :: e, y :: f, isWord_cons.2 ⟨hx, he⟩, isWord_cons.2 ⟨hy, hf⟩, ⟨one, separate⟩,
      ?_, ?_, fun j => ?_⟩
    · clear ih sums step; simp only [weight_cons, distance]; grind
    · clear ih sums step; simp only [weight_cons, distance]; grind
    · simp only [combine_cons]
      rw [Nat.add_add_add_comm, Nat.add_mod, sums, step, ← Nat.add_mod, Nat.add_add_add_comm]

theorem distance_encode_le {m m' e f s s'} (pos : 0 < q) (sums : ∀ j,
    (combine j rows m + combine j rows f) % q = (combine j rows m' + combine j rows e) % q) :
    distance (encode q r rows e s) (encode q r rows f s') ≤
      distance (encode q r rows m s) (encode q r rows m' s') := by
  simp only [encode, Block.distance_map]
  refine List.countP_mono_left fun j _ => ?_
  simp only [bne_iff_ne]
  refine mt fun same => ?_
  have sums := sums j
  generalize combine j rows m = a, combine j rows m' = b, combine j rows e = c,
    combine j rows f = g, s.getD j 0 = x, s'.getD j 0 = y at same sums
  have added : (x + c + (a + b)) % q = (y + g + (a + b)) % q := by
    rw [show x + c + (a + b) = x + a + (b + c) by omega, Nat.add_mod, same, ← sums, ← Nat.add_mod]
    congr 1; omega
  have undo (z) : ((z + (a + b)) % q + (q - 1) * (a + b)) % q = z % q := by
    rw [Nat.mod_add_mod, Nat.add_assoc, Nat.add_comm (a + b), ← Nat.succ_mul,
      show (q - 1).succ = q by omega, Nat.add_mul_mod_self_left]
  rw [← undo, added, undo]

namespace Block

variable {b : Block}

/-- It is enough that two offsets, moved by separate errors, are never too close. -/
theorem packs (share) (pos : 0 < q) (nodup : b.offsets.Nodup)
    (h : ∀ s ∈ b.offsets, ∀ s' ∈ b.offsets, ∀ e f, IsWord q b.rows.length e →
      IsWord q b.rows.length f → weight e = min share (weight e + weight f) →
      weight e + weight f + distance (b.tail q e s) (b.tail q f s') < d →
      s = s' ∧ lastPlace 0 e = lastPlace 0 f) : Packs q b.length d (b.code q) := by
  have apart {m m' s s'} (hm : m ∈ words q b.rows.length) (hm' : m' ∈ words q b.rows.length)
      (hs : s ∈ b.offsets) (hs' : s' ∈ b.offsets) (ne : m ≠ m' ∨ s ≠ s') :
      d ≤ distance (m ++ b.tail q m s) (m' ++ b.tail q m' s') := by
    rw [mem_words] at hm hm'
    have same := hm.1.trans hm'.1.symm
    rw [distance_append same]
    refine Nat.le_of_not_lt fun close => ?_
    obtain ⟨e, f, he, hf, separate, first, both, sums⟩ := share_difference share hm hm'
    have moved := distance_encode_le (r := b.checks) (s := s) (s' := s') pos sums
    obtain ⟨rfl, places⟩ := h s hs s' hs' e f he hf (by omega) (by simp only [tail] at *; omega)
    have zero := (separate.places he.1 hf.1 places (.inl rfl) (.inl rfl)).2
    have := (distance_pos_iff same).2 (by simpa using ne)
    omega
  refine ⟨isWord_code pos, ?_⟩
  simp only [code, List.pairwise_flatMap, List.pairwise_map, List.forall_mem_map]
  exact ⟨fun m hm => nodup.imp_of_mem fun hs hs' ne => apart hm hm hs hs' (.inr ne),
    nodup_words.imp_of_mem fun hm hm' ne s hs s' hs' => apart hm hm' hs hs' (.inl ne)⟩

/-- Try every difference of two messages that has a weight under `d`. -/
def wordsAreApart (b : Block) (q d : Nat) : Bool :=
  b.offsets.all fun s => allErrors q (rows := b.rows) (k := b.rows.length) (left := d - 1)
    (mark := 0) (x := s) fun left place x =>
      b.offsets.all fun s' => left < distance x s' || place == 0 && s == s'

theorem wordsAreApart_sound (pos : 0 < q) (nodup : b.offsets.Nodup)
    (valid : ∀ s ∈ b.offsets, IsWord q b.checks s) (h : b.wordsAreApart q d = true) :
    Packs q b.length d (b.code q) := by
  refine packs d pos nodup fun s hs s' hs' e f he _ first close => ?_
  have zero : weight f = 0 := by omega
  have tested := allErrors_sound (List.all_eq_true.1 h s hs) (valid s hs) he (by omega)
  have tested := List.all_eq_true.1 tested s' hs'
  rw [tail, tail, encode_zero (valid s' hs') zero] at close
  rw [lastPlace_zero zero]
  grind

/-- What a syndrome near the code comes from: an offset, and the last place of an error. -/
abbrev Origin := List Nat × Nat

/-- Test each syndrome within a radius of the code, with its origin. -/
@[inline] def allSyndromes (b : Block) (q radius : Nat) (test : Origin → List Nat → Bool) : Bool :=
  b.offsets.all fun s =>
    allErrors q (fun left place x => allNear q x left (test (s, place))) b.rows b.rows.length
      radius 0 s

/-- No syndrome is under `d / 2` from one origin, and within `d / 2` of another. -/
def ballsAreApart (b : Block) (q d : Nat) (origin : List Nat → Option Origin) : Bool :=
  b.allSyndromes q ((d - 1) / 2) (fun found z => origin z == some found) &&
    (d % 2 == 1 || b.allSyndromes q (d / 2) fun found z => (origin z).all (· == found))

theorem ballsAreApart_sound {origin} (pos : 0 < q) (nodup : b.offsets.Nodup)
    (valid : ∀ s ∈ b.offsets, IsWord q b.checks s) (h : b.ballsAreApart q d origin = true) :
    Packs q b.length d (b.code q) := by
  refine packs ((d - 1) / 2) pos nodup fun s hs s' hs' e f he hf first close => ?_
  obtain ⟨z, hz, near, far⟩ := between (u := b.tail q e s) (v := b.tail q f s')
    (r := (d - 1) / 2 - weight e) (s := d / 2 - weight f) (isWord_encode pos) (isWord_encode pos)
    (by omega)
  have tested {radius test s e} (h : b.allSyndromes q radius test = true) (hs : s ∈ b.offsets)
      (he : IsWord q b.rows.length e) (close : weight e + distance (b.tail q e s) z ≤ radius) :
      test (s, lastPlace 0 e) z = true :=
    allNear_sound (allErrors_sound (List.all_eq_true.1 h s hs) (valid s hs) he (by omega))
      (isWord_encode pos) hz (by rw [tail] at close; omega)
  simp only [ballsAreApart, Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq] at h
  have inner := eq_of_beq (tested h.1 hs he (by omega))
  obtain odd | outer := h.2
  · simpa [inner] using tested h.1 hs' hf (by omega)
  · simpa [inner] using tested outer hs' hf (by omega)

end Block
end Carole.Code

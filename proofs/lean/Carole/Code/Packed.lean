import Carole.Code.Packing
/-! The test of every difference again, for binary words that are packed into numbers. -/
namespace Carole.Code

variable {r d : Nat} {x y : List Nat}

/-- The number whose bits are the word, the lowest first. -/
def packed : List Nat → Nat
  | [] => 0
  | a :: x => a + 2 * packed x

def ones (x : Nat) : Nat := if x = 0 then 0 else x % 2 + ones (x / 2)

theorem ones_eq (x) : ones x = x % 2 + ones (x / 2) := by
  rw [ones]; split
  · subst x; simp [ones]
  · rfl

theorem ones_split (k x) : ones x = ones (x % 2 ^ k) + ones (x / 2 ^ k) := by
  induction k generalizing x with
  | zero => rw [Nat.pow_zero, Nat.mod_one, Nat.div_one, ones.eq_1 0]; simp
  | succ k ih =>
    rw [Nat.pow_succ', ones_eq x, ones_eq (x % _), ih (x / 2), Nat.mod_mul_right_div_self,
      Nat.mod_mul_right_mod, Nat.div_div_eq_div_mul, Nat.add_assoc]

def onesTable : Array Nat := tabulate 4096 ones

/-- Count twelve bits at a time. -/
def addOnes (x count : Nat) : Nat :=
  if x = 0 then count else addOnes (x / 4096) (count + onesTable.getD (x % 4096) 0)

theorem addOnes_eq (x count) : addOnes x count = count + ones x := by
  fun_induction addOnes x count with
  | case1 => simp [ones]
  | case2 x count _ ih =>
    rw [ih, onesTable, getD_tabulate, if_pos (by omega), ones_split 12 x, Nat.add_assoc]

theorem xor_digits {a b} (ha : a < 2) (hb : b < 2) (x y : Nat) :
    (a + 2 * x) ^^^ (b + 2 * y) = (a + b) % 2 + 2 * (x ^^^ y) := by
  have low := @Nat.xor_mod_two_eq_one (a + 2 * x) (b + 2 * y)
  have high := @Nat.xor_div_two (a + 2 * x) (b + 2 * y)
  rw [show (a + 2 * x) / 2 = x by omega, show (b + 2 * y) / 2 = y by omega] at high
  omega

theorem packed_xor (hx : IsWord 2 r x) (hy : IsWord 2 r y) :
    packed x ^^^ packed y = packed (addRow 2 1 y x) ∧
      ones (packed x ^^^ packed y) = distance x y := by
  induction r generalizing x y with
  | zero => simp [isWord_nil.1 hx, isWord_nil.1 hy, packed, addRow, ones]
  | succ r ih =>
    obtain ⟨a, x, rfl, ha, hx⟩ := isWord_succ.1 hx
    obtain ⟨b, y, rfl, hb, hy⟩ := isWord_succ.1 hy
    obtain ⟨sum, count⟩ := ih hx hy
    rw [packed, packed, xor_digits ha hb]
    refine ⟨by simp [addRow, packed, sum], ?_⟩
    rw [ones_eq, Nat.add_mul_div_left _ _ (by decide), Nat.div_eq_of_lt (Nat.mod_lt _ (by decide)),
      Nat.zero_add, count, distance]
    split <;> omega

/-- `allErrors`, in base 2. -/
@[specialize] def allXors (test : (left place x : Nat) → Bool) :
    (rows : List Nat) → (k left mark x : Nat) → Bool
  | row :: rows, k, left + 1, mark, x =>
    allXors test rows (k - 1) left k (x ^^^ row) && allXors test rows (k - 1) (left + 1) mark x
  | _, _, left, mark, x => test left mark x

theorem allXors_sound {test slow rows k left mark}
    (implies : ∀ left place x, IsWord 2 r x → test left place (packed x) = true →
      slow left place x = true)
    (valid : ∀ row ∈ rows, IsWord 2 r row) (hx : IsWord 2 r x)
    (h : allXors test (rows.map packed) k left mark (packed x) = true) :
    allErrors 2 slow rows k left mark x = true := by
  induction rows generalizing k left mark x with
  | nil => simpa [allErrors] using implies _ _ _ hx (by simpa [allXors] using h)
  | cons row rows ih =>
    rw [List.forall_mem_cons] at valid
    cases left with
    | zero => simpa [allErrors] using implies _ _ _ hx (by simpa [allXors] using h)
    | succ left =>
      rw [List.map_cons, allXors, Bool.and_eq_true, (packed_xor hx valid.1).1] at h
      simp [allErrors, ih valid.2 (isWord_addRow hx) h.1, ih valid.2 hx h.2]

def Block.bitsAreApart (b : Block) (d : Nat) : Bool :=
  let rows := b.rows.map packed
  let offsets := b.offsets.map packed
  offsets.all fun s => allXors (rows := rows) (k := rows.length) (left := d - 1) (mark := 0)
    (x := s) fun left place x =>
      offsets.all fun s' => left < addOnes (x ^^^ s') 0 || place == 0 && s == s'

theorem Block.bitsAreApart_sound {b : Block} (rows : ∀ row ∈ b.rows, IsWord 2 b.checks row)
    (valid : ∀ s ∈ b.offsets, IsWord 2 b.checks s) (h : b.bitsAreApart d = true) :
    b.wordsAreApart 2 d = true := by
  simp only [bitsAreApart, List.all_eq_true, List.forall_mem_map, List.length_map] at h
  refine List.all_eq_true.2 fun s hs => allXors_sound ?_ rows (valid s hs) (h s hs)
  intro left place x hx
  simp only [List.all_eq_true, List.forall_mem_map, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq,
    decide_eq_true_eq, addOnes_eq, Nat.zero_add]
  refine fun all s' hs' => (all s' hs').imp ((packed_xor hx (valid s' hs')).2 ▸ ·) ?_
  refine And.imp_right fun same => Classical.byContradiction fun ne => ?_
  have far := (distance_pos_iff ((valid s hs).1.trans (valid s' hs').1.symm)).2 ne
  rw [← (packed_xor (valid s hs) (valid s' hs')).2, same] at far
  simp [ones] at far

end Carole.Code

import Carole.Code.Words
/-! Coverings that are products of unions of cosets. -/
namespace Carole.Code

variable {q n R : Nat}

theorem isWord_append {m u v} (hu : IsWord q m u) (hv : IsWord q n v) :
    IsWord q (m + n) (u ++ v) := by
  simp only [IsWord] at *; grind

theorem isWord_split {m w} (h : IsWord q (m + n) w) :
    ∃ u v, w = u ++ v ∧ IsWord q m u ∧ IsWord q n v :=
  ⟨w.take m, w.drop m, by simp, ⟨by simp [h.1], fun d hd => h.2 d (List.mem_of_mem_take hd)⟩,
    by simp [h.1], fun d hd => h.2 d (List.mem_of_mem_drop hd)⟩

theorem distance_append {a b u v : List Nat} (h : a.length = u.length) :
    distance (a ++ b) (u ++ v) = distance a u + distance b v := by
  induction a generalizing u with
  | nil => cases u <;> simp_all [distance]
  | cons x a ih =>
    obtain _ | ⟨y, u⟩ := u
    · simp at h
    simp only [List.cons_append, distance, ih (Nat.succ.inj h)]; omega

theorem distance_le (u v) : distance u v ≤ v.length := by fun_induction distance u v <;> grind

theorem covers_product {m r A B} (a : Covers q m r A) (b : Covers q n R B) :
    Covers q (m + n) (r + R) (A.flatMap fun x => B.map (x ++ ·)) := by
  refine ⟨?_, fun w hw => ?_⟩
  · simp only [List.forall_mem_flatMap, List.forall_mem_map]
    exact fun x hx y hy => isWord_append (a.1 x hx) (b.1 y hy)
  · obtain ⟨u, v, rfl, hu, hv⟩ := isWord_split hw
    obtain ⟨x, hx, _⟩ := a.2 u hu
    obtain ⟨y, hy, _⟩ := b.2 v hv
    exact ⟨x ++ y, List.mem_flatMap.2 ⟨x, hx, List.mem_map_of_mem hy⟩,
      by rw [distance_append ((a.1 x hx).1.trans hu.1.symm)]; omega⟩

/-- Digit `j` of the sum of the rows, each times its digit of the message. -/
def combine (j : Nat) : List (List Nat) → List Nat → Nat
  | row :: rows, a :: message => combine j rows message + if a = 0 then 0 else a * row.getD j 0
  | _, _ => 0

/-- The `r` digits of an offset plus that sum. -/
def encode (q r : Nat) (rows : List (List Nat)) (message offset : List Nat) : List Nat :=
  (List.range r).map fun j => (offset.getD j 0 + combine j rows message) % q

theorem isWord_encode {r rows m s} (pos : 0 < q) : IsWord q r (encode q r rows m s) :=
  ⟨by simp [encode], List.forall_mem_map.2 fun _ _ => Nat.mod_lt _ pos⟩

structure Block where
  radius : Nat
  checks : Nat
  rows : List (List Nat)
  offsets : List (List Nat)
  /-- For each syndrome, a message and an offset whose codeword is near it. -/
  decoder : List Nat → List Nat × List Nat

namespace Block

variable {b : Block}

def length (b : Block) : Nat := b.rows.length + b.checks
def size (b : Block) (q : Nat) : Nat := q ^ b.rows.length * b.offsets.length

def tail (b : Block) (q : Nat) (message offset : List Nat) : List Nat :=
  encode q b.checks b.rows message offset

def code (b : Block) (q : Nat) : List (List Nat) :=
  (words q b.rows.length).flatMap fun m => b.offsets.map fun s => m ++ b.tail q m s

theorem length_code : (b.code q).length = b.size q := by
  rw [code, length_flatMap (k := b.offsets.length) (by simp), length_words]; rfl

theorem isWord_code (pos : 0 < q) : ∀ c ∈ b.code q, IsWord q b.length c := by
  simp only [code, List.forall_mem_flatMap, List.forall_mem_map]
  exact fun m hm s _ => isWord_append (mem_words.1 hm) (isWord_encode pos)

theorem covers (pos : 0 < q) (h : ∀ m x, IsWord q b.rows.length m → IsWord q b.checks x →
    ∃ m', IsWord q b.rows.length m' ∧ ∃ s ∈ b.offsets,
      distance m' m + distance (b.tail q m' s) x ≤ b.radius) :
    Covers q b.length b.radius (b.code q) := by
  refine ⟨isWord_code pos, fun w hw => ?_⟩
  obtain ⟨m, x, rfl, hm, hx⟩ := isWord_split hw
  obtain ⟨m', hm', s, hs, le⟩ := h m x hm hx
  exact ⟨_, List.mem_flatMap.2 ⟨m', mem_words.2 hm', List.mem_map_of_mem hs⟩,
    by rwa [distance_append (hm'.1.trans hm.1.symm)]⟩

def weight (e : List Nat) : Nat := e.countP (· != 0)

theorem add_error {rows : List (List Nat)} {m e} (hm : IsWord q rows.length m)
    (he : e.length = rows.length) :
    ∃ m', IsWord q rows.length m' ∧ distance m' m ≤ weight e ∧
      ∀ j, combine j rows m' % q = (combine j rows m + combine j rows e) % q := by
  induction rows generalizing m e with
  | nil => exact ⟨[], isWord_nil.2 rfl, by simp [distance, combine]⟩
  | cons row rows ih =>
    obtain ⟨a, m, rfl, ha, hm⟩ := isWord_succ.1 hm
    obtain ⟨x, e, rfl⟩ := List.exists_cons_of_length_eq_add_one he
    obtain ⟨m', hm', le, sum⟩ := ih hm (Nat.succ.inj he)
    refine ⟨(a + x) % q :: m', isWord_cons.2 ⟨Nat.mod_lt _ (by omega), hm'⟩, ?_, fun j => ?_⟩
    · have := Nat.mod_eq_of_lt ha
      simp only [distance, weight, List.countP_cons] at *; grind
    · have plain (a y : Nat) : (if a = 0 then 0 else a * y) = a * y := by split <;> simp [*]
      simp only [combine, plain]
      rw [Nat.add_mod, sum, Nat.mod_mul_mod, ← Nat.add_mod, Nat.add_mul]
      congr 1; omega

theorem distance_map (f g : Nat → Nat) (l : List Nat) :
    distance (l.map f) (l.map g) = l.countP fun j => f j != g j := by
  induction l with
  | nil => rfl
  | cons a l ih => simp only [List.map_cons, distance, ih, List.countP_cons]; grind

def decodes (b : Block) (q : Nat) (syndrome : List Nat) : List Nat × List Nat → Bool
  | (e, s) => e.length == b.rows.length && b.offsets.contains s &&
      weight e + distance (b.tail q e s) syndrome ≤ b.radius

def bySyndromes (b : Block) (q : Nat) : Bool :=
  (words q b.checks).all fun syndrome => b.decodes q syndrome (b.decoder syndrome)

theorem bySyndromes_sound (pos : 0 < q) (h : b.bySyndromes q = true) :
    Covers q b.length b.radius (b.code q) := by
  refine covers pos fun m x hm hx => ?_
  simp only [bySyndromes, List.all_eq_true, mem_words] at h
  have h := h ((List.range b.checks).map fun j => (x.getD j 0 + (q - 1) * combine j b.rows m) % q)
    ⟨by simp, List.forall_mem_map.2 fun _ _ => Nat.mod_lt _ pos⟩
  generalize b.decoder _ = found at h
  obtain ⟨e, s⟩ := found
  simp only [decodes, Bool.and_eq_true, beq_iff_eq, List.contains_iff_mem, decide_eq_true_eq] at h
  obtain ⟨⟨he, hs⟩, le⟩ := h
  obtain ⟨m', hm', close, sum⟩ := add_error hm he
  refine ⟨m', hm', s, hs, Nat.le_trans (Nat.add_le_add close ?_) le⟩
  have spelled : (List.range b.checks).map (x.getD · 0 % q) = x :=
    List.ext_getElem (by simp [hx.1]) fun j _ h => by
      simpa [h] using Nat.mod_eq_of_lt (hx.2 _ (List.getElem_mem h))
  conv => lhs; rw [← spelled]
  rw [tail, tail, encode, encode, distance_map, distance_map]
  refine List.countP_mono_left fun j _ => ?_
  simp only [bne_iff_ne] at sum ⊢
  refine mt fun same => ?_
  rw [← Nat.add_mod_mod, sum, Nat.add_mod_mod, Nat.add_comm (combine j _ m), ← Nat.add_assoc,
    ← Nat.mod_add_mod, same, Nat.mod_add_mod, Nat.add_assoc, ← Nat.succ_mul,
    show (q - 1).succ = q by omega, Nat.add_mul_mod_self_left]

/-- Some digit fills at least its share of any word. -/
theorem common_digit {x} (pos : 0 < q) (hx : IsWord q n x) :
    ∃ a < q, distance (.replicate n a) x + (n + q - 1) / q ≤ n := by
  have far (a) : distance (.replicate n a) x + x.count a = n := by
    rw [← hx.1]; clear hx
    induction x with
    | nil => rfl
    | cons y x ih =>
      simp only [List.length_cons, List.replicate_succ, distance, List.count_cons]; grind
  have total : sumTo (x.count ·) q = n := by
    obtain ⟨rfl, digits⟩ := hx; clear far
    induction x with
    | nil => simp
    | cons y x ih =>
      rw [List.forall_mem_cons] at digits
      simp only [List.count_cons, sumTo_add, ih digits.2, beq_iff_eq, sumTo_single, digits.1]; rfl
  refine Classical.byContradiction fun none => ?_
  have less := sumTo_le (n := q) (f := (x.count · + 1)) (g := fun _ => (n + q - 1) / q) fun a ha =>
    Nat.le_of_not_lt fun _ => none ⟨a, ha, by have := far a; omega⟩
  rw [sumTo_add, total, sumTo_const, sumTo_const] at less
  have := Nat.mul_div_le (n + q - 1) q
  omega

def check (b : Block) (q : Nat) : Bool :=
  b.length ≤ b.radius && !b.offsets.isEmpty ||
  b.rows.isEmpty && b.checks ≤ b.radius + (b.checks + q - 1) / q &&
    allBelow (fun a => b.offsets.contains (.replicate b.checks a)) q ||
  -- The count only saves the time of a hopeless test.
  q ^ b.checks ≤ b.offsets.length * ball q b.length (b.radius + 1) && b.bySyndromes q

theorem check_sound (pos : 0 < q) (h : b.check q = true) :
    Covers q b.length b.radius (b.code q) := by
  simp only [check, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff,
    List.contains_iff_mem, List.isEmpty_iff] at h
  obtain (⟨wide, ne⟩ | ⟨⟨plain, wide⟩, constants⟩) | ⟨_, h⟩ := h
  · obtain ⟨s, hs⟩ := List.exists_mem_of_ne_nil b.offsets (by simpa using ne)
    refine covers pos fun m x hm hx => ⟨m, hm, s, hs, ?_⟩
    have := distance_le m m; have := distance_le (b.tail q m s) x
    have := hm.1; have := hx.1; rw [length] at wide; omega
  · refine covers pos fun m x hm hx => ?_
    obtain ⟨a, ha, close⟩ := common_digit pos hx
    have : b.tail q m (.replicate b.checks a) = .replicate b.checks a :=
      List.ext_getElem (by simp [tail, encode]) fun j _ h => by
        have h : j < b.checks := by simpa using h
        simp [tail, encode, plain, combine, h, Nat.mod_eq_of_lt ha]
    refine ⟨m, hm, _, constants a ha, ?_⟩
    rw [this, isWord_nil.1 (show IsWord q 0 m by simpa [plain] using hm)]
    simp only [distance]; omega
  · exact bySyndromes_sound pos h

end Block

/-- All rows of one word from each block. -/
def product (q : Nat) : List Block → List (List Nat)
  | [] => [[]]
  | b :: blocks => (b.code q).flatMap fun x => (product q blocks).map (x ++ ·)

def productSize (q : Nat) (blocks : List Block) : Nat := blocks.foldr (·.size q * ·) 1

theorem length_product (blocks) : (product q blocks).length = productSize q blocks := by
  induction blocks with
  | nil => rfl
  | cons b blocks ih =>
    rw [product, length_flatMap (k := productSize q blocks) (by simp [ih]), b.length_code]; rfl

def checkBlocks (q : Nat) : List Block → (n R : Nat) → Bool
  | [], n, _ => n == 0
  | b :: blocks, n, R =>
    b.length ≤ n && b.radius ≤ R && b.check q && checkBlocks q blocks (n - b.length) (R - b.radius)

theorem checkBlocks_sound {blocks} (pos : 0 < q) (h : checkBlocks q blocks n R = true) :
    Covers q n R (product q blocks) := by
  induction blocks generalizing n R with
  | nil => simp_all [checkBlocks, product, Covers, isWord_nil, distance]
  | cons b blocks ih =>
    simp only [checkBlocks, Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨⟨⟨short, narrow⟩, ok⟩, rest⟩ := h
    have := covers_product (b.check_sound pos ok) (ih rest)
    rwa [Nat.add_sub_of_le short, Nat.add_sub_of_le narrow] at this

end Carole.Code

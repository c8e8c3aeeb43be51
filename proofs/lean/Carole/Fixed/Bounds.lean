import Carole.Tree.Board
/-!
What the last few questions of a fixed set can do: the sizes of classes, and pairs that two
questions cannot separate. A set of questions is a number, with a bit for each.
-/
namespace Carole.Board

variable {B : Board} {P X L C : List Nat} {q s t : Nat}

def Alike (B : Board) (Q : List Nat) (s t : Nat) : Prop := ∀ q ∈ Q, B.reply q s = B.reply q t

/-- These are questions of the game, and they tell all the groups apart. -/
structure Tells (B : Board) (Q : List Nat) : Prop where
  valid : ∀ q ∈ Q, q < B.game.questions
  apart : ∀ s < B.game.secrets, ∀ t < B.game.secrets, B.Alike Q s t → B.group s = B.group t

theorem Tells.perm (h : B.Tells P) (p : P.Perm X) : B.Tells X :=
  ⟨fun q hq => h.valid q (p.symm.subset hq),
    fun s hs t ht e => h.apart s hs t ht fun q hq => e q (p.subset hq)⟩

/-- The set of the numbers below `n` that pass a test. It is built by halves, to copy less. -/
@[specialize] def setFrom (test : Nat → Bool) (start n : Nat) : Nat :=
  if n ≤ 1 then (n == 1 && test start).toNat
  else setFrom test start (n / 2) ||| setFrom test (start + n / 2) (n - n / 2) <<< (n / 2)

theorem testBit_setFrom {test start n i} :
    (setFrom test start n).testBit i = (i < n && test (start + i)) := by
  fun_induction setFrom test start n generalizing i with
  | case1 start n small => rw [Nat.testBit_bool_toNat]; grind
  | case2 start n _ low high =>
    rw [Nat.testBit_or, Nat.testBit_shiftLeft, low, high]
    by_cases h : n / 2 ≤ i
    · rw [show start + n / 2 + (i - n / 2) = start + i by omega]; grind
    · grind

@[inline] def questionsWith (B : Board) (test : Nat → Bool) : Nat := setFrom test 0 B.game.questions

theorem testBit_questionsWith {test} :
    (B.questionsWith test).testBit q = true ↔ q < B.game.questions ∧ test q = true := by
  simp [questionsWith, testBit_setFrom]

/-! ## The sizes of classes -/

/-- How many replies the secrets `C` give to a question, and the most that give any one. -/
def spread (B : Board) (C : List Nat) (q : Nat) : Nat × Nat :=
  let tally := C.foldr (fun s tally => tally.modify (B.reply q s) (· + 1))
    (Array.replicate (B.width q) 0)
  (addUp (fun r => min 1 (tally.getD r 0)) (B.width q) 0, tally.toList.max?.getD 0)

theorem tally_cells : C.foldr (fun s tally => tally.modify (B.reply q s) (· + 1))
    (Array.replicate (B.width q) 0) = tabulate (B.width q) fun r => (B.cell C q r).length := by
  refine Array.ext_getElem? fun r => ?_
  induction C with
  | nil => simp [getElem?_tabulate, cell, Array.getElem?_replicate]
  | cons s C ih =>
    rw [List.foldr_cons, Array.getElem?_modify, ih]; simp only [getElem?_tabulate, cell]; grind

theorem spread_fst :
    (B.spread C q).1 = sumTo (fun r => min 1 (B.cell C q r).length) (B.width q) := by
  simp only [spread, tally_cells, addUp_eq, getD_tabulate]
  exact sumTo_congr fun r hr => by rw [if_pos hr]

theorem spread_snd {most} (h : ∀ r, (B.cell C q r).length ≤ most) : (B.spread C q).2 ≤ most := by
  simp only [spread, tally_cells]
  cases found : List.max? (α := Nat) _ with
  | none => simp
  | some size =>
    have mem := List.max?_mem found
    simp only [tabulate, Array.mem_toList_iff, Array.mem_ofFn] at mem
    obtain ⟨r, rfl⟩ := mem
    exact h r

/-- Every two of the secrets `L` differ in their reply to one of the questions `X`. -/
def Parted (B : Board) (X L : List Nat) : Prop := L.Pairwise fun s t => ¬B.Alike X s t

theorem Parted.cell {r} (h : B.Parted X L) (sub : X ⊆ q :: P) : B.Parted P (B.cell L q r) := by
  refine (h.sublist cell_sublist).imp_of_mem fun hs ht no alike => no fun x hx => ?_
  rcases List.mem_cons.1 (sub hx) with rfl | mem
  · rw [(mem_cell.1 hs).2, (mem_cell.1 ht).2]
  · exact alike x mem

/-- Questions with at most `b` replies each tell apart at most `b ^ X.length` secrets. -/
theorem Parted.length {b} (h : B.Parted X L) (sub : L.Sublist C) (i : B.Inside C)
    (few : ∀ q ∈ X, q < B.game.questions ∧ (B.spread C q).1 ≤ b) : L.length ≤ b ^ X.length := by
  induction X generalizing L with
  | nil => match L with
    | [] | [_] => simp
    | _ :: _ :: _ => exact (List.rel_of_pairwise_cons h List.mem_cons_self (by simp [Alike])).elim
  | cons q X ih =>
    obtain ⟨⟨valid, replies⟩, few⟩ := List.forall_mem_cons.1 few
    rw [length_cells (i.mono sub.subset) valid, List.length_cons, Nat.pow_succ]
    refine Nat.le_trans ?_ (Nat.mul_le_mul_left _ replies)
    rw [spread_fst, ← sumTo_mul]
    refine sumTo_le fun r _ => ?_
    have small := ih (h.cell (r := r) (List.Subset.refl _)) (cell_sublist.trans sub) few
    have inside : (B.cell L q r).length ≤ (B.cell C q r).length := (sub.filter _).length_le
    by_cases empty : (B.cell C q r).length = 0
    · omega
    · rwa [Nat.min_eq_left (by omega), Nat.mul_one]

/-- Those of the allowed questions that leave no part of `C` too large for the other picks. -/
def narrow (B : Board) (C : List Nat) (picks allowed : Nat) : Nat :=
  let spreads :=
    tabulate B.game.questions fun q => if allowed.testBit q then B.spread C q else (0, 0)
  let b := spreads.foldl (fun b spread => max b spread.1) 1
  if 0 < b && allBelow (fun q => (spreads.getD q (0, 0)).1 ≤ b) B.game.questions then
    let room := b ^ (picks - 1)
    allowed &&& B.questionsWith fun q => (spreads.getD q (0, 0)).2 ≤ room
  else allowed

theorem narrow_sound {picks allowed : Nat} (h : B.Parted X C) (i : B.Inside C)
    (short : X.length ≤ picks) (ok : ∀ q ∈ X, q < B.game.questions ∧ allowed.testBit q = true)
    (hq : q ∈ X) : (B.narrow C picks allowed).testBit q = true := by
  simp only [narrow]
  generalize Array.foldl _ 1 _ = b
  split
  · rename_i few
    simp only [Bool.and_eq_true, decide_eq_true_eq, allBelow_iff, getD_tabulate] at few
    simp only [Nat.testBit_and, Bool.and_eq_true, testBit_questionsWith, getD_tabulate, ok q hq,
      if_true, true_and, decide_eq_true_eq]
    refine spread_snd fun r => Nat.le_trans (m := b ^ (X.erase q).length) ?_
      (Nat.pow_le_pow_right few.1 (by rw [List.length_erase_of_mem hq]; omega))
    refine (h.cell (List.perm_cons_erase hq).subset).length cell_sublist i fun x hx => ?_
    have ok := ok x (List.mem_of_mem_erase hx)
    exact ⟨ok.1, by simpa [ok] using few.2 x ok.1⟩
  · exact (ok q hq).2

/-- The first secret of each group. -/
def firsts (B : Board) : List Nat :=
  let everyone := List.range B.game.secrets
  let first := everyone.foldr (fun s first => first.setIfInBounds (B.group s) s)
    (Array.replicate (2 * B.game.secrets) 0)
  everyone.filter fun s => first.getD (B.group s) 0 == s

theorem firsts_inside : B.Inside B.firsts := fun _ h => List.mem_range.1 (List.mem_filter.1 h).1

theorem firsts_distinct : B.Distinct B.firsts := by
  simp only [firsts, Distinct, List.pairwise_filter, beq_iff_eq]
  exact List.nodup_range.imp fun other a b same => other (by rw [← a, same, b])

/-! ## Pairs -/

/-- Two secrets of different groups, and the questions that separate them. -/
structure Pair (B : Board) where
  one : Nat
  other : Nat
  apart : Nat
  sound : ∀ Q, B.Tells Q → ∃ q ∈ Q, B.reply q one ≠ B.reply q other ∧ apart.testBit q = true

def pair? (B : Board) (s t : Nat) : Option B.Pair :=
  if h : s < B.game.secrets ∧ t < B.game.secrets ∧ B.group s ≠ B.group t then
    some ⟨s, t, B.questionsWith fun q => B.reply q s != B.reply q t, fun Q tells => by
      have : ¬B.Alike Q s t := fun alike => h.2.2 (tells.apart s h.1 t h.2.1 alike)
      have := tells.valid
      simp only [Alike, testBit_questionsWith] at *; grind⟩
  else none

@[inline] def Pair.alike (p : B.Pair) (q : Nat) : Bool := B.reply q p.one == B.reply q p.other

/-- One of the questions `X` is among those that separate the pair. -/
def Pair.Cut (p : B.Pair) (X : List Nat) : Prop :=
  ∃ q ∈ X, p.alike q = false ∧ p.apart.testBit q = true

/-- None of the `partners` separates all the pairs that `q` does not. -/
def alone (q : Nat) : List B.Pair → (partners : Nat) → Bool
  | [], _ => false
  | p :: left, partners =>
    if p.alike q then
      let partners := partners &&& p.apart
      partners == 0 || alone q left partners
    else alone q left partners

theorem alone_sound {left : List B.Pair} {partners y : Nat} (mem : partners.testBit y = true)
    (sub : X ⊆ [q, y]) (cut : ∀ p ∈ left, p.Cut X) : alone q left partners = false := by
  induction left generalizing partners with
  | nil => rfl
  | cons p left ih =>
    obtain ⟨⟨x, hx, parts, bit⟩, cut⟩ := List.forall_mem_cons.1 cut
    simp only [alone]; split
    · have : x = y := by have := sub hx; grind
      have mem : (partners &&& p.apart).testBit y = true := by simp [mem, ← this ▸ bit]
      rw [ih mem cut, Bool.or_false, beq_eq_false_iff_ne]
      intro zero; simp [zero] at mem
    · exact ih mem cut

/-- One of the first few pairs, with as few allowed separators as any. Any pair would be sound. -/
def rarest (left : List B.Pair) (allowed : Nat) : Option B.Pair :=
  let listed := (List.range B.game.questions).filter allowed.testBit
  let counted := (left.take 16).map fun p => (listed.countP (!p.alike ·), p)
  (counted.mergeSort (·.1 ≤ ·.1)).head?.map (·.2)

theorem rarest_mem {left : List B.Pair} {allowed p} (h : rarest left allowed = some p) :
    p ∈ left := by
  obtain ⟨entry, first, rfl⟩ := Option.map_eq_some_iff.1 h
  obtain ⟨p, mem, rfl⟩ := List.mem_map.1 (List.mem_mergeSort.1 (List.mem_of_mem_head? first))
  exact List.mem_of_mem_take mem

/-- No `picks` allowed questions separate all the pairs, for one of two plain reasons. -/
def hopeless (left : List B.Pair) (picks allowed : Nat) : Bool :=
  if picks ≤ 2 then
    (rarest left allowed).any fun p =>
      let options := p.apart &&& allowed
      allBelow (fun q => p.alike q || !options.testBit q || alone q left allowed) B.game.questions
  else left.any fun p => p.apart &&& allowed == 0

theorem hopeless_sound {left : List B.Pair} {picks allowed : Nat} (short : X.length ≤ picks)
    (ok : ∀ q ∈ X, q < B.game.questions ∧ allowed.testBit q = true) (cut : ∀ p ∈ left, p.Cut X) :
    hopeless left picks allowed ≠ true := by
  intro h
  simp only [hopeless] at h; split at h
  · obtain ⟨p, first, h⟩ := (Option.any_eq_true _ _).1 h
    obtain ⟨q, hq, parts, bit⟩ := cut p (rarest_mem first)
    obtain ⟨y, hy, sub⟩ : ∃ y ∈ X, X ⊆ [q, y] := match X with
      | [a] => ⟨a, by simp⟩
      | [a, b] => if e : q = a then ⟨b, by simp [e]⟩ else ⟨a, by simp at hq ⊢; grind⟩
      | _ :: _ :: _ :: _ => by simp at short; omega
    simpa [parts, bit, ok q hq, alone_sound (ok y hy).2 sub cut] using
      allBelow_iff.1 h q (ok q hq).1
  · obtain ⟨p, mem, zero⟩ := List.any_eq_true.1 h
    obtain ⟨q, hq, _, bit⟩ := cut p mem
    simpa [bit, ok q hq] using congrArg (·.testBit q) (beq_iff_eq.1 zero)

end Carole.Board

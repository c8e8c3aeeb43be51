import Carole.Definitions.Games
import Carole.Sums
/-!
A game as the checker holds it. For lower bounds, the secrets are put in *groups*, so that play is
over only when one group is left. `Carole.Tree.Setup` ties this to `Game.Known`.
-/
namespace Carole

structure Board where
  game : Game
  stop : Stop
  /-- The replies of each secret. The byte 255 stands for one that does not fit. -/
  rows : Array ByteArray
  rows_eq : ∀ s (h : s < rows.size) q (h' : q < rows[s].size),
    rows[s][q] ≠ 255 → rows[s][q].toNat = game.reply q s
  width : Nat → Nat
  width_gt : ∀ q < game.questions, ∀ s < game.secrets, game.reply q s < width q
  groups : Array Nat

namespace Board

/-- The library's own test would allocate in the innermost loops. -/
@[inline] scoped instance (win : Option Nat) (r : Nat) : Decidable (win = some r) :=
  match win with
  | none => isFalse nofun
  | some w => if h : w = r then isTrue (congrArg some h) else isFalse fun e => h (Option.some.inj e)

variable (B : Board)

@[inline] def reply (q s : Nat) : Nat :=
  if h : s < B.rows.size then
    if h' : q < B.rows[s].size then
      if B.rows[s][q] = 255 then B.game.reply q s else B.rows[s][q].toNat
    else B.game.reply q s
  else B.game.reply q s

theorem reply_eq (q s) : B.reply q s = B.game.reply q s := by
  unfold reply; repeat' split
  all_goals first | rfl | exact B.rows_eq _ _ _ _ ‹_›

@[inline] def group (s : Nat) : Nat := B.groups.getD s 0
def win (q : Nat) : Option Nat := if B.stop = .name then B.game.win q else none
@[inline] def free : Nat := if B.stop = .know then 1 else 0

def cell (S : List Nat) (q r : Nat) : List Nat := S.filter (B.reply q · = r)
def part (S : List Nat) (q r : Nat) : List Nat := if B.win q = some r then [] else B.cell S q r

def Done (S : List Nat) : Prop := ∀ s ∈ S, ∀ t ∈ S, B.stop = .know ∧ B.group s = B.group t
def Distinct (L : List Nat) : Prop := L.Pairwise (B.group · ≠ B.group ·)
def Inside (S : List Nat) : Prop := ∀ s ∈ S, s < B.game.secrets

def Solves : Strategy → List Nat → Prop
  | .stop, S => B.Done S
  | .ask q next, S => q < B.game.questions ∧ ∀ r, Solves (next r) (B.part S q r)

abbrev depth := B.game.depth
def total (t : Strategy) (S : List Nat) : Nat := (S.map (B.depth t)).sum

def Can (goal : Measure) (S : List Nat) (c : Nat) : Prop :=
  ∃ t, B.Solves t S ∧ goal.AtMost (B.depth t) S c

/-- On `S`, every strategy costs at least `bound`. -/
def Hard (goal : Measure) (S : List Nat) (bound : Nat) : Prop := ∀ c, B.Can goal S c → bound ≤ c

variable {B} {S L : List Nat} {q r s : Nat} {t : Strategy} {next : Nat → Strategy}

theorem part_eq : B.part S q r = B.game.left B.stop S q r := by
  by_cases h : B.stop = .name <;> simp [part, cell, win, Game.left, reply_eq, h]

theorem mem_cell : s ∈ B.cell S q r ↔ s ∈ S ∧ B.reply q s = r := by simp [cell]

theorem mem_part : s ∈ B.part S q r ↔ s ∈ S ∧ B.reply q s = r ∧ B.win q ≠ some r := by
  unfold part; split <;> simp [mem_cell, *]

theorem cell_sublist : (B.cell S q r).Sublist S := List.filter_sublist

theorem part_sublist : (B.part S q r).Sublist S := by
  unfold part; split; exact List.nil_sublist _; exact cell_sublist

/-- All the parts of one question, in one pass. -/
def parts (B : Board) (S : List Nat) (q : Nat) : Array (List Nat) :=
  let cells :=
    S.foldr (fun s cells => cells.modify (B.reply q s) (s :: ·)) (.replicate (B.width q) [])
  match B.win q with
  | none => cells
  | some r => cells.setIfInBounds r []

theorem parts_eq {r} (hr : r < B.width q) : (B.parts S q).getD r [] = B.part S q r := by
  have : (S.foldr (fun s cells => cells.modify (B.reply q s) (s :: ·))
      (Array.replicate (B.width q) []))[r]? = some (B.cell S q r) := by
    induction S with
    | nil => simp [cell, hr]
    | cons s S ih => rw [List.foldr_cons, Array.getElem?_modify, ih]; simp only [cell]; grind
  simp only [parts, part, Array.getD_eq_getD_getElem?]; split <;> grind

theorem depth_ask : B.depth (.ask q next) s = B.depth (next (B.reply q s)) s + 1 := by
  rw [reply_eq]; rfl

theorem depth_cell {d} (h : ∀ s ∈ S, B.depth (.ask q next) s ≤ d) (hs : s ∈ B.cell S q r) :
    B.depth (next r) s + 1 ≤ d := by
  obtain ⟨mem, rfl⟩ := mem_cell.1 hs
  rw [← depth_ask]; exact h s mem

theorem Inside.mono (h : B.Inside S) (sub : L ⊆ S) : B.Inside L := fun s hs => h s (sub hs)

theorem Solves.mono (h : B.Solves t S) (sub : L ⊆ S) : B.Solves t L := by
  induction t generalizing S L with
  | stop => exact fun s hs t ht => h s (sub hs) t (sub ht)
  | ask q next ih =>
    exact ⟨h.1, fun r => ih r (h.2 r) fun s hs => by
      rw [mem_part] at *; exact ⟨sub hs.1, hs.2⟩⟩

theorem Solves.cell (h : B.Solves (.ask q next) S) (w : B.win q ≠ some r) :
    B.Solves (next r) (B.cell S q r) := by simpa [part, w] using h.2 r

theorem free_le : B.free ≤ 1 := by unfold free; split <;> omega

theorem Done.length (h : B.Done L) (d : B.Distinct L) : L.length ≤ B.free := by
  match L with
  | [] => simp
  | [s] => simp [free, (h s (by simp) s (by simp)).1]
  | s :: t :: _ =>
    exact absurd (h s (by simp) t (by simp)).2 (List.rel_of_pairwise_cons d (by simp))

theorem sum_cells (f : Nat → Nat) (i : B.Inside S) (hq : q < B.game.questions) :
    (S.map f).sum = sumTo (fun r => ((B.cell S q r).map f).sum) (B.width q) := by
  induction S with
  | nil => simp [cell]
  | cons s S ih =>
    have w : B.reply q s < B.width q := B.reply_eq q s ▸ B.width_gt q hq s (i s (by simp))
    have one := sumTo_single (B.reply q s) (f s) (B.width q)
    rw [if_pos w] at one
    rw [List.map_cons, List.sum_cons, ih (i.mono (by simp)), ← one, ← sumTo_add]
    exact sumTo_congr fun r _ => by by_cases e : B.reply q s = r <;> simp [cell, e]

theorem length_cells (i : B.Inside S) (hq : q < B.game.questions) :
    S.length = sumTo (fun r => (B.cell S q r).length) (B.width q) := by
  simpa only [sum_const, Nat.mul_one] using sum_cells (fun _ => 1) i hq

theorem total_ask (i : B.Inside S) (hq : q < B.game.questions) : B.total (.ask q next) S =
    S.length + sumTo (fun r => B.total (next r) (B.cell S q r)) (B.width q) := by
  rw [total, sum_cells _ i hq, length_cells i hq, ← sumTo_add]
  refine sumTo_congr fun r _ => ?_
  have h : ∀ s ∈ B.cell S q r, B.reply q s = r := fun s hs => (mem_cell.1 hs).2
  generalize B.cell S q r = C at h
  induction C with
  | nil => rfl
  | cons s C ih =>
    simp only [List.forall_mem_cons] at h
    have := ih h.2
    simp only [total, List.map_cons, List.sum_cons, List.length_cons, depth_ask, h.1] at *; omega

theorem atMost_perm {goal : Measure} {f c} (p : S.Perm L) (h : goal.AtMost f S c) :
    goal.AtMost f L c := by
  cases goal with
  | worst => exact fun s hs => h s (p.symm.subset hs)
  | total limit =>
    exact ⟨(p.map f).sum_nat ▸ h.1, fun d e s hs => h.2 d e s (p.symm.subset hs)⟩

theorem Hard.max {goal a b} (ha : B.Hard goal S a) (hb : B.Hard goal S b) :
    B.Hard goal S (max a b) := fun c h => Nat.max_le.2 ⟨ha c h, hb c h⟩

theorem hard_zero {goal} : B.Hard goal S 0 := fun _ _ => Nat.zero_le _

/-! ## Counting the groups of a list that is sorted by them -/

def Sorted (B : Board) (S : List Nat) : Prop := S.Pairwise (B.group · ≤ B.group ·)

def bump : List Nat → List Nat
  | [] => [1]
  | w :: ws => (w + 1) :: ws

/-- The lengths of the runs of secrets of one group. -/
def weights (B : Board) : List Nat → List Nat
  | [] => []
  | [_] => [1]
  | s :: t :: S =>
    if B.group s = B.group t then bump (weights B (t :: S)) else 1 :: weights B (t :: S)

def objects (B : Board) : List Nat → Nat
  | [] => 0
  | [_] => 1
  | s :: t :: S => objects B (t :: S) + if B.group s = B.group t then 0 else 1

theorem objects_pos : 0 < B.objects (s :: S) := by
  induction S generalizing s with
  | nil => simp [objects]
  | cons t S ih => have := @ih t; simp only [objects]; omega

theorem objects_le_one (h : B.objects (s :: S) ≤ 1) : ∀ t ∈ s :: S, B.group t = B.group s := by
  induction S generalizing s with
  | nil => simp
  | cons t S ih =>
    have := @objects_pos B S t
    simp only [objects] at h
    have := @ih t (by omega)
    grind

theorem length_of_objects {c} (c1 : c ≤ 1) (h : B.objects S ≤ c) (sub : L ⊆ S) (d : B.Distinct L) :
    L.length ≤ c := by
  match S, L with
  | _, [] => simp
  | [], _ :: _ => simp at sub
  | s :: S, [_] => have := @objects_pos B S s; simp; omega
  | s :: S, a :: b :: _ =>
    have e := objects_le_one (Nat.le_trans h c1)
    exact absurd ((e a (sub (by simp))).trans (e b (sub (by simp))).symm)
      (List.rel_of_pairwise_cons d (by simp))

def dot : List Nat → List Nat → Nat
  | w :: ws, l :: ls => w * l + dot ws ls
  | _, _ => 0

/-- From each group take the secret on which `f` is least. -/
theorem Sorted.pick (h : B.Sorted S) (f : Nat → Nat) : ∃ L : List Nat, L.Sublist S ∧ B.Distinct L ∧
    L.length = B.objects S ∧ (B.weights S).length = L.length ∧
    dot (B.weights S) (L.map f) ≤ (S.map f).sum ∧ L.head?.map B.group = S.head?.map B.group := by
  induction S with
  | nil => exact ⟨[], by simp [Distinct, objects, weights, dot]⟩
  | cons s S ih =>
    obtain ⟨L, sub, d, n, w, le, head⟩ := ih h.of_cons
    match S, L with
    | [], _ => exact ⟨[s], by simp [Distinct, objects, weights, dot]⟩
    | _ :: _, [] => simp at head
    | t :: S, a :: L =>
      simp only [List.head?_cons, Option.map_some, Option.some.injEq] at head
      by_cases e : B.group s = B.group t
      · obtain ⟨x, ws, hw⟩ := List.exists_cons_of_length_eq_add_one w
        simp only [weights, objects, e, if_true, hw, bump] at w le ⊢
        simp only [List.map_cons, List.sum_cons, dot] at le
        by_cases less : f s ≤ f a
        · have := Nat.mul_le_mul_left x less
          refine ⟨s :: L, (List.sublist_of_cons_sublist sub).cons_cons s, ?_, n, w, ?_, by simp⟩
          · simpa [Distinct, e, head] using d
          · simp only [List.map_cons, List.sum_cons, dot, Nat.succ_mul]; omega
        · refine ⟨a :: L, sub.cons s, d, n, w, ?_, by simp [head, e]⟩
          simp only [List.map_cons, List.sum_cons, dot, Nat.succ_mul]; omega
      · simp only [weights, objects, e, if_false]
        refine ⟨s :: a :: L, sub.cons_cons s, .cons (fun x hx => ?_) d, by simp [← n], by simp [w],
          by simpa [dot] using le, by simp⟩
        have := sub.subset hx
        simp only [Sorted, List.pairwise_cons] at h
        grind

end Board
end Carole

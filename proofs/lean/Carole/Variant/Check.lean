import Carole.Liar.Check
import Carole.Variant.Cuts
import Carole.Variant.Translation
/-! The checker for the variants of the liar game. Cells are numbered by the lies left. -/
namespace Carole.Variant
open Liar (Position shift plus)
open Spencer (Legal)

variable {game : Variant} {k q : Nat} {T : Nat → Nat}

/-- A position, and the questions that are left. -/
structure Head where
  q : Nat
  k : Nat
  position : Position
  legal : Legal k position.get

@[inline] def Head.get (head : Head) : Nat → Nat := head.position.get

def Head.Won (game : Variant) (head : Head) : Prop := game.Wins head.k head.q head.get

@[inline] def easier (goal : Goal) (k : Nat) (U T : Nat → Nat) : Bool :=
  allBelow (fun j => goal.Easier (U j) (T j)) (k + 1)

theorem Wins.of_easier {U} (h : game.Wins k q T) (pos : 0 < game.channel.replies) (lT : Legal k T)
    (lU : Legal k U) (all : easier game.goal k U T = true) : game.Wins k q U :=
  h.mono pos lT lU fun j => by
    by_cases lt : k < j
    · rw [lT.zero j lt, lU.zero j lt]; cases game.goal <;> exact Nat.le_refl _
    · simpa using allBelow_iff.1 all j (by omega)

/-! ## Paul's strategy -/

structure Step extends Head where
  parts : Array (Array Nat)
  cited : Array (Option Nat)

def won (game : Variant) (steps : Array Step) (k q : Nat) (T : Nat → Nat) : Option Nat → Bool
  | none => game.goal.Easier (T 0) 1 && game.goal.Easier 0 q
  | some i => steps[i]?.any fun s => s.q == q && s.k == k && easier game.goal k T s.get

def Step.part (s : Step) (r j : Nat) : Nat := if j ≤ s.k then (s.parts.getD r #[]).getD j 0 else 0

def Step.check (game : Variant) (steps : Array Step) (s : Step) : Bool :=
  let t := game.channel.replies
  0 < s.q && allBelow (fun j => s.get (j + 1) + addUp (s.part · j) t 0 == s.get j) (s.k + 1) &&
    allBelow (fun r => won game steps s.k (s.q - 1)
      (after (game.channel.mayBeFalse r) s.k s.get (s.part r)) (s.cited.getD r none)) t

theorem won_sound {steps cited} (h : won game steps k q T cited = true)
    (pos : 0 < game.channel.replies) (l : Legal k T) (ih : ∀ s ∈ steps, s.q = q → s.Won game) :
    game.Wins k q T := by
  cases cited <;>
    simp only [won, Option.any_eq_true, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq] at h
  · exact Wins.other_length (q := 0) h.1 pos l h.2
  · obtain ⟨s, found, ⟨rfl, rfl⟩, all⟩ := h
    exact Wins.of_easier (ih s (Array.mem_of_getElem? found) rfl) pos s.legal l all

def checkStrategy (game : Variant) (steps : Array Step) (k q : Nat) (T : Nat → Nat) : Bool :=
  won game steps k q T (if steps.isEmpty then none else some 0) && steps.all (Step.check game steps)

theorem checkStrategy_sound {steps} (h : checkStrategy game steps k q T = true)
    (pos : 0 < game.channel.replies) (l : Legal k T) : game.Wins k q T := by
  simp only [checkStrategy, Bool.and_eq_true, Array.all_eq_true_iff_forall_mem] at h
  refine won_sound h.1 pos l ?_
  have all := h.2
  clear h
  induction q with
  | zero => intro s mem e; simpa [Step.check, e] using all s mem
  | succ q ih =>
    intro s mem e
    have h := all s mem
    simp only [Step.check, e, Bool.and_eq_true, allBelow_iff, beq_iff_eq, addUp_eq] at h
    have m : Move game.channel.replies s.get s.part := fun j => by
      by_cases le : j ≤ s.k
      · exact h.1.2 j (by omega)
      · simp [Step.part, le, Head.get, s.legal.zero j (by omega), s.legal.zero (j + 1) (by omega)]
    rw [Head.Won, e]
    exact ⟨_, m, fun r lt => won_sound (h.2 r lt) pos (after_legal s.legal (m.le lt) _) ih⟩

/-! ## Carole's strategy -/

inductive Rule | ending | volume | congruence | overlap | cite (index : Nat) | cut (index : Nat)

/-- With `t` replies, the range of reply `r` and cell `j` has the place `j * t + r`. -/
inductive BoxStep
  | split (place upTo : Nat)
  | reply (r translations : Nat) (rule : Rule)

structure Lemma extends Head where
  steps : List BoxStep

structure Adversary where
  translations : Nat
  rule : Rule
  lemmas : Array Lemma
  cuts : Array Cut

def Adversary.shows (a : Adversary) (game : Variant) (k q : Nat) (T : Nat → Nat)
    (rule : Rule) : Bool :=
  match rule, game, k with
  | .ending, game, _ => q == 0 && !game.goal.Easier (T 0) 1
  | .cite i, game, k => a.lemmas[i]?.any fun l => l.q == q && l.k == k && easier game.goal k l.get T
  | .cut i, ⟨_, .find⟩, k =>
    a.cuts[i]?.any fun c => c.q == q && c.k == k && c.bound < cost k c.price T
  | .volume, ⟨.symmetric (s + 1), goal⟩, k => !goal.Easier (weigh s k q T) ((s + 1) ^ q)
  | .congruence, ⟨.symmetric (s + 1), goal⟩, k => congruenceTest goal s k q T
  | .overlap, ⟨.symmetric (s + 1), .survive⟩, k + 1 =>
    translatable .survive s k q T && spare s k q T < 0
  | _, _, _ => false

def Adversary.lost (a : Adversary) (rule : Rule) :
    (translations : Nat) → Variant → (k q : Nat) → (Nat → Nat) → Bool
  | 0, game, k, q, T => a.shows game k q T rule
  | more + 1, ⟨.symmetric (s + 1), goal⟩, k + 1, q, T =>
    let pennies := newPennies s k q T goal
    translatable goal s k q T &&
      a.lost rule more ⟨.symmetric (s + 1), goal⟩ k (q - drop goal s) (plus (shift T) pennies)
  | _, _, _, _, _ => false

/-- All that a reason with `q` questions may cite is true. -/
structure Adversary.Citable (a : Adversary) (game : Variant) (q : Nat) : Prop where
  pos : 0 < game.channel.replies
  cuts : ∀ c ∈ a.cuts, c.Holds game.channel
  lemmas : ∀ l ∈ a.lemmas, l.q ≤ q → ¬l.Won game

variable {a : Adversary}

theorem Adversary.shows_sound {rule} (h : a.shows game k q T rule = true) (ih : a.Citable game q)
    (l : Legal k T) : ¬game.Wins k q T := by
  intro w
  unfold Adversary.shows at h
  split at h <;> try simp only [Option.any_eq_true, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq,
    Bool.not_eq_true', decide_eq_false_iff_not] at h
  · obtain ⟨rfl, h⟩ := h; exact h w
  · obtain ⟨lemma, found, ⟨rfl, rfl⟩, all⟩ := h
    exact ih.lemmas lemma (Array.mem_of_getElem? found) (Nat.le_refl _)
      (w.of_easier ih.pos l lemma.legal all)
  · obtain ⟨c, found, ⟨rfl, rfl⟩, over⟩ := h
    exact Nat.not_le.2 over (ih.cuts c (Array.mem_of_getElem? found) T l w)
  · exact h (weigh_eq l.zero ▸ w.volume)
  · exact congruenceTest_sound h l w
  · exact Int.not_le.2 h.2 ((translation h.1 l w).1 rfl)
  · cases h

theorem Adversary.lost_sound {rule count} (h : a.lost rule count game k q T = true)
    (ih : a.Citable game q) (l : Legal k T) : ¬game.Wins k q T := by
  fun_induction Adversary.lost a rule count game k q T with
  | case1 => exact shows_sound h ih l
  | case2 _ _ _ _ _ _ _ rest =>
    rw [Bool.and_eq_true] at h
    exact fun w => rest h.2 ⟨ih.pos, ih.cuts, fun l mem _ => ih.lemmas l mem (by omega)⟩
      (plus_legal (shift_legal l) _) (translation h.1 l w).2
  | case3 => cases h

/-- The least and the greatest count at each place. -/
abbrev Box := Array Nat × Array Nat

def Box.Holds (box : Box) (t : Nat) (v : Nat → Nat → Nat) : Prop :=
  ∀ i, box.1.getD i 0 ≤ v (i % t) (i / t) ∧ v (i % t) (i / t) ≤ box.2.getD i 0

/-- The part for reply `r` that suits Paul best, of all the moves in a box. -/
def Box.easiest (box : Box) (goal : Goal) (t r : Nat) (T : Nat → Nat) (j : Nat) : Nat :=
  let left (taken : Array Nat) :=
    cell T j - addUp (fun i => if r = i then 0 else taken.getD (j * t + i) 0) t 0
  match goal with
  | .find => max (box.1.getD (j * t + r) 0) (left box.2)
  | .survive => min (box.2.getD (j * t + r) 0) (left box.1)

theorem Box.easiest_sound {box : Box} {t v r} (inside : box.Holds t v) (m : Move t T v) (lt : r < t)
    (goal j) : goal.Easier (box.easiest goal t r T j) (v r j) ∧
      box.easiest goal t r T j ≤ cell T j := by
  have inside (i) (lt : i < t) :
      box.1.getD (j * t + i) 0 ≤ v i j ∧ v i j ≤ box.2.getD (j * t + i) 0 := by
    have := inside (j * t + i)
    rwa [Nat.mul_add_mod_of_lt lt, Nat.add_comm (j * t), Nat.add_mul_div_right _ _ (by omega),
      Nat.div_eq_of_lt lt, Nat.zero_add, Nat.add_comm i] at this
  have all : sumTo (v · j) t = sumTo (fun i => if r = i then 0 else v i j) t + v r j := by
    have one := sumTo_single r (v r j) t
    rw [if_pos lt] at one
    rw [← one, ← sumTo_add]; exact sumTo_congr fun _ _ => by grind
  have low : sumTo (fun i => if r = i then 0 else box.1.getD (j * t + i) 0) t ≤
      sumTo (fun i => if r = i then 0 else v i j) t :=
    sumTo_le fun i lt => by have := inside i lt; split <;> omega
  have high : sumTo (fun i => if r = i then 0 else v i j) t ≤
      sumTo (fun i => if r = i then 0 else box.2.getD (j * t + i) 0) t :=
    sumTo_le fun i lt => by have := inside i lt; split <;> omega
  have := inside r lt; have := m j
  cases goal <;> simp only [easiest, Goal.Easier, addUp_eq, cell] <;> omega

/-- Each step settles the top box. -/
def Adversary.settle (a : Adversary) (game : Variant) (k q : Nat) (T : Nat → Nat) :
    List BoxStep → List Box → Bool
  | [], [] => true
  | .split i c :: steps, (low, high) :: boxes =>
    low.getD i 0 ≤ c && c < high.getD i 0 && a.settle game k q T steps
      ((low, high.setIfInBounds i c) :: (low.setIfInBounds i (c + 1), high) :: boxes)
  | .reply r count rule :: steps, box :: boxes =>
    let part := box.easiest game.goal game.channel.replies r T
    r < game.channel.replies &&
      a.lost rule count game k q (after (game.channel.mayBeFalse r) k T part) &&
      a.settle game k q T steps boxes
  | _, _ => false

theorem Adversary.settle_sound {steps boxes v} (h : a.settle game k q T steps boxes = true)
    (ih : a.Citable game q) (l : Legal k T) (m : Move game.channel.replies T v)
    (w : ∀ r < game.channel.replies, game.Wins k q (after (game.channel.mayBeFalse r) k T (v r))) :
    ∀ box ∈ boxes, ¬Box.Holds box game.channel.replies v := by
  fun_induction Adversary.settle a game k q T steps boxes with
  | case1 => simp
  | case2 i c steps low high boxes rest =>
    simp only [Bool.and_eq_true] at h
    have rest := rest h.2
    simp only [List.forall_mem_cons] at rest ⊢
    refine ⟨fun inside => ?_, rest.2.2⟩
    by_cases le : v (i % game.channel.replies) (i / game.channel.replies) ≤ c
    · exact rest.1 fun j => by have := inside j; rw [getD_set]; grind
    · exact rest.2.1 fun j => by have := inside j; rw [getD_set]; grind
  | case3 r count rule steps box boxes part rest =>
    simp only [Bool.and_eq_true, decide_eq_true_eq] at h
    obtain ⟨⟨lt, lost⟩, more⟩ := h
    refine List.forall_mem_cons.2 ⟨fun inside => ?_, rest more⟩
    have best (j) : game.goal.Easier (part j) (v r j) ∧ part j ≤ cell T j :=
      Box.easiest_sound inside m lt game.goal j
    have legal := after_legal l (fun j => (best j).2) (game.channel.mayBeFalse r)
    refine lost_sound lost ih legal ((w r lt).mono ih.pos (after_legal l (m.le lt) _) legal ?_)
    generalize game.goal = goal at best
    cases goal <;> exact after_le_after (fun j => (best j).1) _
  | case4 => cases h

def Lemma.check (a : Adversary) (game : Variant) (l : Lemma) : Bool :=
  let t := game.channel.replies
  0 < l.q && a.settle game l.k (l.q - 1) l.get l.steps
    [(tabulate ((l.k + 1) * t) fun _ => 0, tabulate ((l.k + 1) * t) fun i => cell l.get (i / t))]

def Adversary.check (a : Adversary) (game : Variant) (k q : Nat) (T : Nat → Nat) : Bool :=
  checkCuts game.channel a.cuts && a.lost a.rule a.translations game k q T &&
    a.lemmas.all (Lemma.check a game)

theorem Adversary.check_sound (h : a.check game k q T = true) (pos : 0 < game.channel.replies)
    (l : Legal k T) : ¬game.Wins k q T := by
  simp only [Adversary.check, Bool.and_eq_true, Array.all_eq_true_iff_forall_mem] at h
  obtain ⟨⟨cuts, lost⟩, all⟩ := h
  refine lost_sound lost ?_ l
  clear lost
  induction q with
  | zero =>
    exact ⟨pos, checkCuts_sound cuts, fun l mem e => by
      simpa [Lemma.check, Nat.le_zero.1 e] using all l mem⟩
  | succ q ih =>
    refine ⟨pos, ih.cuts, fun l mem le => ?_⟩
    by_cases e : l.q = q + 1
    case neg => exact ih.lemmas l mem (by omega)
    have h := all l mem
    simp only [Lemma.check, e, Bool.and_eq_true] at h
    rw [Head.Won, e]
    intro ⟨v, m, w⟩
    refine settle_sound h.2 ih l.legal m w _ (List.mem_singleton.2 rfl) fun i => ?_
    have := m.le (Nat.mod_lt i pos) (i / game.channel.replies)
    have := l.legal.zero (i / game.channel.replies)
    have := Nat.div_lt_iff_lt_mul (x := i) (y := l.k + 1) pos
    simp only [getD_tabulate, cell, Head.get] at *; split <;> omega

/-! ## Other numbers, and other questions -/

theorem paulWins_fresh {n} (pos : 0 < game.channel.replies) :
    game.PaulWins n k (fun _ => 0) q ↔ game.Wins k q (Spencer.fresh n k) := by
  rw [paulWins_iff pos, funext (Liar.counts_start n k), funext (Spencer.fresh_eq n k)]

/-- Fewer numbers are easier to find, and more are easier to keep. -/
theorem PaulWins.other_numbers {m n} (h : game.PaulWins n k (fun _ => 0) q)
    (pos : 0 < game.channel.replies) (easier : game.goal.Easier m n) :
    game.PaulWins m k (fun _ => 0) q := by
  rw [paulWins_fresh pos] at h ⊢
  refine h.mono pos (Spencer.fresh_legal ..) (Spencer.fresh_legal ..) fun j => ?_
  generalize game.goal = goal at easier
  cases goal <;> exact Nat.mul_le_mul_right _ easier

theorem PaulWins.other_length {n told p} (h : game.PaulWins n k told q)
    (pos : 0 < game.channel.replies) (easier : game.goal.Easier q p) :
    game.PaulWins n k told p := by
  rw [paulWins_iff pos] at h ⊢
  exact h.other_length pos (counts_legal ..) easier

end Carole.Variant

import Std.Data.DHashMap
import Carole.General.Symmetry
import Carole.Tree.Questions
/-! Lower bounds on the total: every useful question, with what is known of its parts. -/
namespace Carole.Arena
open General

variable {A : Arena} {S : List Nat} {limit : Option Nat} {bound q : Nat}

/-- As `Totals`, for the strategies that start with `q`. -/
def Dear (A : Arena) (limit : Option Nat) (S : List Nat) (bound q : Nat) : Prop :=
  ∀ next c, A.Within (.ask q next) S c → (∀ d, limit = some d → c ≤ d) →
    bound ≤ A.total (.ask q next) S

theorem totals_of_dear (single : A.Single) (open_ : ¬A.Over S)
    (h : ∀ q < A.questions, A.Useful S q → A.Dear limit S bound q) : A.Totals limit S bound := by
  intro t c w within
  obtain ⟨_ | ⟨q, next⟩, w, b, le⟩ := w.brisk A.answers
  · exact absurd w open_
  · exact Nat.le_trans (h q w.1 b.1 next c w within) (total_le (le single))

theorem dear_of_parts {shown : Nat → Nat} (single : A.Single)
    (parts : ∀ r, A.Totals (limit.map (· - A.cost q)) (A.left S q r) (shown r))
    (le : bound ≤ (S.map A.weight).sum * A.cost q + ((A.offered q S).map shown).sum) :
    A.Dear limit S bound q := by
  intro next c w within
  let after s := A.weight s * A.spent (next (A.reply q s)) s
  simp only [total, spent, Nat.mul_add]
  rw [sum_add, sum_mul]
  refine Nat.le_trans le (Nat.add_le_add_left
    (Nat.le_trans (sum_le fun r _ => ?_) (sum_classes (A.reply q) after offered_nodup S)) _)
  refine Nat.le_trans (parts r _ _ (w.2.2 r) fun d e => ?_) ?_
  · obtain ⟨d, given, rfl⟩ := Option.map_eq_some_iff.1 e
    have := within d given; omega
  · rw [← sum_split after (A.keeps q r), List.filter_filter,
      List.filter_congr (q := A.keeps q r) fun s _ => by simpa using single.reply]
    refine Nat.le_trans (sum_le fun s hs => ?_) (Nat.le_add_right ..)
    simp only [after, single.reply (mem_left.1 hs).2, Nat.le_refl]

theorem dear_of_deep {d r need} (h : A.Needs (A.left S q r) need) (deep : d < A.cost q + need) :
    A.Dear (some d) S bound q := fun next c w within => by
  have := h _ _ (w.2.2 r); have := w.2.1; have := within d rfl; omega

/-- A symmetry, and its image of `S` in another order. -/
structure Mapping (A : Arena) (S : List Nat) where
  symmetry : A.Symmetry
  image : List Nat
  perm : (S.map symmetry.secret).Perm image

theorem Mapping.dear (m : A.Mapping S) (i : A.Inside S)
    (h : A.Dear limit m.image bound (m.symmetry.question q)) : A.Dear limit S bound q := by
  intro next c w within
  obtain ⟨after, w, le⟩ := m.symmetry.carries S q next c i w
  rw [total, (m.perm.map _).sum_nat] at le
  exact Nat.le_trans (h after c (w.mono m.perm.symm.subset (Nat.le_refl _)) within) le

theorem Mapping.totals (m : A.Mapping S) (i : A.Inside S) (open_ : ¬A.Over S)
    (h : A.Totals limit m.image bound) : A.Totals limit S bound
  | .stop, _, w => absurd w open_
  | .ask _ next, c, w => m.dear i (fun _ => h _) next c w

/-- A lemma on `S` that has been checked. -/
structure Known (A : Arena) (S : List Nat) where
  limit : Option Nat
  bound : Nat
  totals : A.Totals limit S bound

structure Facts (A : Arena) where
  known : Std.DHashMap (List Nat) fun S => List (A.Known S) := ∅
  /-- The mappings of each set, the last first. -/
  mappings : Std.DHashMap (List Nat) fun S => List (A.Mapping S) := ∅

namespace Facts

variable (F : A.Facts)

/-- A bound with no limit on the depth holds within any. -/
def stated (limit : Option Nat) (S : List Nat) : Nat :=
  (F.known.getD S []).foldr (init := 0) fun k best =>
    if k.limit = none ∨ k.limit = limit then max k.bound best else best

theorem stated_sound : A.Totals limit S (F.stated limit S) := by
  refine List.foldrRecOn (motive := A.Totals limit S) _ _ totals_zero fun best h k _ => ?_
  split
  · exact Totals.max (fun t c w within => k.totals t c w (by grind)) h
  · exact h

/-- The best bound on an unfinished set from the lemmas on it and on its image. -/
def cited (limit : Option Nat) (S : List Nat) : Nat :=
  max (F.stated limit S) <|
    ((F.mappings.getD S []).find? (·.image != S)).elim 0 (F.stated limit ·.image)

theorem cited_sound (i : A.Inside S) (open_ : ¬A.Over S) : A.Totals limit S (F.cited limit S) := by
  refine F.stated_sound.max ?_
  cases List.find? _ (F.mappings.getD S []) with
  | none => exact totals_zero
  | some m => exact m.totals i open_ F.stated_sound

/-- The known bound of a set, counting with the questions `U`. -/
def best (sh : Shape) (U : List Nat) (limit : Option Nat) (S : List Nat) : Nat :=
  if A.Over S then 0 else max (F.cited limit S) (A.countTotal sh U S)

theorem best_sound {sh T U} (f : A.Fits sh T) (single : A.single = true) (i : A.Inside T)
    (sub : S ⊆ T) (lists : A.Lists U S) : A.Totals limit S (F.best sh U limit S) := by
  unfold best; split
  · exact totals_zero
  · exact (F.cited_sound (i.mono sub) ‹_›).max (countTotal_sound f single i sub lists ‹_›)

/-- After question `q`, the limit is exceeded or the total reaches the bound. -/
def passes (found : A.Survey S) (limit : Option Nat) (bound q : Nat) : Bool :=
  let parts := (A.offered q S).map (A.left S q)
  let others := found.useful.erase q
  let below := limit.map (· - A.cost q)
  (limit.any fun d => parts.any fun P => d < A.cost q + A.countWorst found.shape others P) ||
    bound ≤ (S.map A.weight).sum * A.cost q + (parts.map (F.best found.shape others below)).sum

theorem passes_sound {found : A.Survey S} (single : A.single = true) (i : A.Inside S)
    (h : F.passes found limit bound q = true) : A.Dear limit S bound q := by
  simp only [passes, Bool.or_eq_true, Option.any_eq_true, List.any_map, List.any_eq_true,
    Function.comp_apply, decide_eq_true_eq, List.map_map] at h
  obtain ⟨d, rfl, r, _, deep⟩ | le := h
  · exact dear_of_deep (countWorst_sound found.fits i left_subset found.lists.part) deep
  · exact dear_of_parts (A.single_sound single)
      (fun r => F.best_sound found.fits single i left_subset found.lists.part) le

/-- Every useful question passes, or a symmetry that keeps the set takes it to one that does. -/
def every (found : A.Survey S) (limit : Option Nat) (bound : Nat) : Bool :=
  let n := A.questions
  let keepers := ((F.mappings.getD S []).filter (·.image == S)).map fun m =>
    let origins := inverse (tabulate n m.symmetry.question)
    ⟨m.symmetry.question, (origins.getD · 0)⟩
  let marks := Board.sweep keepers (fun q => A.useful q S && F.passes found limit bound q) n n
    (.replicate n false)
  found.useful.all (marks.getD · false)

theorem every_sound {found : A.Survey S} (single : A.single = true) (i : A.Inside S)
    (open_ : ¬A.Over S) (h : F.every found limit bound = true) : A.Totals limit S bound := by
  refine totals_of_dear (A.single_sound single) open_ fun q hq u => ?_
  refine Board.sweep_sound (P := A.Dear limit S bound) (List.forall_mem_map.2 fun m mem q dear => ?_)
    (fun q ok => F.passes_sound single i (Bool.and_eq_true_iff.1 ok).2) (fun q marked => ?_) q
    (List.all_eq_true.1 h q (found.lists q hq u))
  · exact m.dear i (by rwa [eq_of_beq (List.mem_filter.1 mem).2])
  · simp only [Array.getD_eq_getD_getElem?] at marked; grind

/-- The facts with one more lemma, if its rule shows it. -/
def learn (single : A.single = true) (S : List Nat) (limit : Option Nat) (bound : Nat) :
    Option A.Facts :=
  (A.survey S).bind fun found =>
    if h : A.Inside S ∧ ¬A.Over S ∧ F.every found limit bound then
      let new : A.Known S := ⟨limit, bound, F.every_sound single h.1 h.2.1 h.2.2⟩
      some { F with known := F.known.insert S (new :: F.known.getD S []) }
    else none

def note (m : A.Mapping S) : A.Facts :=
  { F with mappings := F.mappings.insert S (m :: F.mappings.getD S []) }

/-- The known bound of all the secrets. -/
def whole (limit : Option Nat) : Nat :=
  (A.survey A.everyone).elim 0 fun found => F.best found.shape found.useful limit A.everyone

theorem whole_sound (single : A.single = true) : A.Totals limit A.everyone (F.whole limit) := by
  unfold whole
  cases A.survey A.everyone with
  | none => exact totals_zero
  | some found =>
    exact F.best_sound found.fits single A.everyone_inside (List.Subset.refl _) found.lists

end Facts
end Carole.Arena

import Carole.Tree.Survey
import Carole.Tree.Symmetry
/-! The rule "every question": the tests that a question may pass, and their spread by symmetry. -/
namespace Carole.Board

variable {B : Board} {S : List Nat} {sh : Shape} {goal : Measure} {bound q : Nat}

/-- A strategy that starts with `q` costs at least `bound`. -/
def Dear (B : Board) (goal : Measure) (S : List Nat) (bound q : Nat) : Prop :=
  ∀ next c, B.Solves (.ask q next) S → goal.AtMost (B.depth (.ask q next)) S c → bound ≤ c

/-- Or else another strategy is cheaper. -/
def Passes (B : Board) (goal : Measure) (S : List Nat) (bound q : Nat) : Prop :=
  ∀ next c, B.Solves (.ask q next) S → goal.AtMost (B.depth (.ask q next)) S c →
    bound ≤ c ∨ ∃ c' < c, B.Can goal S c'

theorem Dear.passes (h : B.Dear goal S bound q) : B.Passes goal S bound q :=
  fun next c s le => .inl (h next c s le)

theorem hard_of_passes (going : ¬B.Done S) (h : ∀ q, B.Passes goal S bound q) :
    B.Hard goal S bound := by
  intro c
  induction c using Nat.strongRecOn with | _ c ih =>
  intro ⟨t, s, le⟩
  cases t with
  | stop => exact absurd s going
  | ask q next =>
    obtain h | ⟨c', less, can⟩ := h q next c s le
    · exact h
    · have := ih c' less can; omega

/-- Question `q` leaves all of these secrets in one part. -/
def together (B : Board) (q : Nat) : List Nat → Bool
  | [] => false
  | s :: H => let r := B.reply q s; H.all (B.reply q · == r) && B.win q != some r

theorem together_sound {H next} (h : B.together q H = true) (sub : H ⊆ S)
    (s : B.Solves (.ask q next) S) : H ≠ [] ∧ ∃ t, B.Solves t H ∧
      ∀ x ∈ H, B.depth (.ask q next) x = B.depth t x + 1 := by
  obtain _ | ⟨a, H⟩ := H
  · cases h
  simp only [together, Bool.and_eq_true, List.all_eq_true, beq_iff_eq, bne_iff_ne] at h
  have all : ∀ x ∈ a :: H, B.reply q x = B.reply q a := List.forall_mem_cons.2 ⟨rfl, h.1⟩
  exact ⟨by simp, _, (s.2 (B.reply q a)).mono fun x hx => mem_part.2 ⟨sub hx, all x hx, h.2⟩,
    fun x hx => by rw [depth_ask, all x hx]⟩

theorem together_worst {H next c} (h : B.together q H = true) (sub : H ⊆ S)
    (s : B.Solves (.ask q next) S) (le : ∀ x ∈ S, B.depth (.ask q next) x ≤ c) :
    0 < c ∧ B.Can .worst H (c - 1) := by
  obtain ⟨ne, t, s, e⟩ := together_sound h sub s
  obtain ⟨a, ha⟩ := List.exists_mem_of_ne_nil H ne
  exact ⟨by have := e a ha; have := le a (sub ha); omega, t, s,
    fun x hx => by have := e x hx; have := le x (sub hx); omega⟩

/-- With one question less for each candidate, a strategy costs less. -/
theorem atMost_pred {f g : Nat → Nat} {c} (ne : S ≠ []) (e : ∀ x ∈ S, f x = g x + 1)
    (le : goal.AtMost f S c) : 0 < c ∧ goal.AtMost g S (c - 1) := by
  obtain ⟨a, S, rfl⟩ := List.exists_cons_of_ne_nil ne
  have := e a (by simp)
  cases goal with
  | worst =>
    exact ⟨by have := le a (by simp); omega, fun x hx => by have := e x hx; have := le x hx; omega⟩
  | total limit =>
    have := sum_le (l := S) (f := g) (g := f) fun x hx => by have := e x (by simp [hx]); omega
    have sum := le.1
    rw [List.map_cons, List.sum_cons] at sum
    exact ⟨by omega, by rw [List.map_cons, List.sum_cons]; omega,
      fun d hd x hx => by have := le.2 d hd x hx; have := e x hx; omega⟩

theorem passes_of_idle (h : B.together q S = true) : B.Passes goal S bound q := by
  intro next c s le
  obtain ⟨ne, t, s, e⟩ := together_sound h (List.Subset.refl _) s
  have ⟨_, le⟩ := atMost_pred ne e le
  exact .inr ⟨c - 1, by omega, t, s, le⟩

theorem dear_of_holds {H} (h : B.together q H = true) (sub : H ⊆ S)
    (hard : B.Hard .worst H (bound - 1)) : B.Dear .worst S bound q := by
  intro next c s le
  have ⟨pos, can⟩ := together_worst h sub s le
  have := hard _ can
  omega

theorem worst_part {next c r} (ne : S ≠ []) (le : ∀ x ∈ S, B.depth (.ask q next) x ≤ c) :
    0 < c ∧ ∀ x ∈ B.part S q r, B.depth (next r) x ≤ c - 1 := by
  obtain ⟨a, ha⟩ := List.exists_mem_of_ne_nil S ne
  have := le a ha
  rw [depth_ask] at this
  exact ⟨by omega, fun x hx => by
    have := depth_cell le (mem_cell.2 ⟨(mem_part.1 hx).1, (mem_part.1 hx).2.1⟩); omega⟩

theorem deeper {next c r need} (ne : S ≠ []) (s : B.Solves (.ask q next) S)
    (le : ∀ x ∈ S, B.depth (.ask q next) x ≤ c) (hard : B.Hard .worst (B.part S q r) need) :
    need < c := by
  have ⟨_, below⟩ := worst_part (r := r) ne le
  have := hard _ ⟨_, s.2 r, below⟩
  omega

/-- Bounds on what follows each reply add up to a bound on the total. -/
theorem total_parts {limit next c} {each : Nat → Nat} (i : B.Inside S) (hq : q < B.game.questions)
    (le : (Measure.total limit).AtMost (B.depth (.ask q next)) S c)
    (least : ∀ r < B.width q, ∀ c,
      (Measure.total (limit.map (· - 1))).AtMost (B.depth (next r)) (B.part S q r) c → each r ≤ c) :
    sumTo each (B.width q) + S.length ≤ c := by
  have sum : B.total _ S ≤ c := le.1
  rw [total_ask i hq] at sum
  have : sumTo each (B.width q) ≤ sumTo (fun r => B.total (next r) (B.cell S q r)) (B.width q) := by
    refine sumTo_le fun r hr => least r hr _ ⟨?_, fun d e x hx => ?_⟩
    · unfold part; split <;> simp [total]
    · obtain ⟨d, hd, rfl⟩ := Option.map_eq_some_iff.1 e
      have := depth_cell (le.2 d hd) (mem_cell.2 ⟨(mem_part.1 hx).1, (mem_part.1 hx).2.1⟩); omega
  omega

theorem dear_of_parts {limit} {each : Nat → Nat} (i : B.Inside S)
    (hard : q < B.game.questions → ∀ r < B.width q,
      B.Hard (.total (limit.map (· - 1))) (B.part S q r) (each r))
    (h : bound ≤ sumTo each (B.width q) + S.length) : B.Dear (.total limit) S bound q :=
  fun _ _ s le =>
    Nat.le_trans h (total_parts i s.1 le fun r hr c le => hard s.1 r hr c ⟨_, s.2 r, le⟩)

/-! ## Tests that look only at the sizes of the parts -/

/-- The counting bounds for each number of objects. -/
structure Bounds where
  worst : Array Nat
  total : Array Nat
  /-- A part of `m` objects costs at least `2 * m - 1`. That is false if knowing is enough. -/
  steep : Bool

def bounds (sh : Shape) (n : Nat) : Bounds :=
  let total := tabulate (n + 1) sh.total
  ⟨tabulate (n + 1) sh.worst, total,
    sh.free == 0 && allBelow (fun m => 2 * m - 1 ≤ total.getD m 0) (n + 1)⟩

/-- The number of objects in the part for reply `r`. -/
@[inline] def goingSize (B : Board) (S : List Nat) (p : Split) (q r : Nat) : Nat :=
  if p.win = r then 0
  else if p.counts.get! r = 255 then B.objects (B.cell S q r)
  else (p.counts.get! r).toNat

/-- Counting says that some part needs `need` questions or more. -/
def someDeep (B : Board) (least : Bounds) (S : List Nat) (p : Split) (q need : Nat) : Bool :=
  need == 0 || !allBelow (fun r => least.worst.getD (B.goingSize S p q r) 0 < need) p.counts.size

/-- The parts are too few, whatever their sizes. This spares most questions a walk over them. -/
@[inline] def fewParts (least : Bounds) (p : Split) (weight bound : Nat) : Bool :=
  least.steep && named p ≤ 1 && bound + going p 0 + 2 * named p ≤ weight + 2 * p.objects

def quick (B : Board) (least : Bounds) (S : List Nat) (p : Split) (weight bound q : Nat) :
    Measure → Bool
  | .worst => B.someDeep least S p q (bound - 1)
  | .total limit =>
    fewParts least p weight bound ||
      bound ≤ addUp (fun r => least.total.getD (B.goingSize S p q r) 0) p.counts.size weight ||
      limit.any (B.someDeep least S p q)

variable {p : Split}

theorem Splits.goingSize {r} (h : B.Splits S q p) (hr : r < B.width q) :
    B.goingSize S p q r = B.objects (B.part S q r) := by
  have := h.has.counts.2 r hr
  simp only [Board.goingSize, part, h.wins hr, ← UInt8.toNat_inj, UInt8.toNat_ofNat] at this ⊢
  repeat' split
  all_goals first | rfl | omega

theorem objects_le : B.objects S ≤ S.length := by
  fun_induction objects B S <;> grind

/-- `fewParts` passes only questions that the full count would pass. -/
theorem Splits.fewParts {weight} (h : B.Splits S q p) (free : sh.free = B.free)
    (few : fewParts (bounds sh S.length) p weight bound = true) : bound ≤
      sumTo (fun r => (bounds sh S.length).total.getD (B.goingSize S p q r) 0) (B.width q)
        + weight := by
  simp only [Board.fewParts, Bool.and_eq_true, decide_eq_true_eq] at few
  obtain ⟨⟨steep, one⟩, few⟩ := few
  simp only [bounds, Bool.and_eq_true, beq_iff_eq, allBelow_iff, decide_eq_true_eq, free] at steep
  have going := h.going
  have named := h.named
  have objects := h.has.objects.trans (h.sum _)
  rw [steep.1] at going
  have : 2 * sumTo (fun r => if B.win q = some r then 0 else B.objects (B.cell S q r)) (B.width q) ≤
      sumTo (fun r => (bounds sh S.length).total.getD (B.goingSize S p q r) 0) (B.width q) +
        Board.going p 0 := by
    rw [going, ← sumTo_add, ← sumTo_mul]
    refine sumTo_le fun r hr => ?_
    have := steep.2 (B.objects (B.cell S q r))
      (Nat.lt_succ_of_le (Nat.le_trans objects_le cell_sublist.length_le))
    simp only [h.goingSize hr, part, goesOn, bounds]
    repeat' split
    all_goals omega
  by_cases inside : p.win < B.width q <;> simp only [inside, if_true, if_false] at named objects
  all_goals omega

theorem someDeep_sound {n need next c} (f : B.Fits sh S) (o : B.Sorted S) (ne : S ≠ [])
    (splits : B.Splits S q p) (h : B.someDeep (bounds sh n) S p q need = true)
    (s : B.Solves (.ask q next) S) (le : ∀ x ∈ S, B.depth (.ask q next) x ≤ c) : need < c := by
  have pos := deeper (r := 0) ne s le hard_zero
  simp only [someDeep, Bool.or_eq_true, beq_iff_eq, Bool.not_eq_true', ← Bool.not_eq_true,
    allBelow_iff, decide_eq_true_eq, splits.has.counts.1] at h
  refine h.elim (by omega) fun h => Nat.lt_of_not_le fun _ => h fun r hr => ?_
  have := deeper (r := r) ne s le ((f.mono part_sublist.subset).counted (o.sublist part_sublist) _)
  simp only [splits.goingSize hr, bounds, getD_tabulate]
  simp only [counted] at this
  split <;> omega

theorem quick_sound {splits} (f : B.Fits sh S) (o : B.Sorted S) (ne : S ≠ [])
    (all : B.Surveyed S splits)
    (h : B.quick (bounds sh S.length) S (splits.getD q {}) S.length bound q goal = true) :
    B.Dear goal S bound q := by
  intro next c s le
  have split := all q s.1
  cases goal with
  | worst => have := someDeep_sound f o ne split h s le; omega
  | total limit =>
    simp only [quick, Bool.or_eq_true, decide_eq_true_eq, addUp_eq, Option.any_eq_true,
      split.has.counts.1] at h
    obtain h | ⟨d, e, h⟩ := h
    · refine dear_of_parts f.inside (fun _ r hr c ⟨t, s, le⟩ => ?_)
        (h.elim (split.fewParts f.free) id) next c s le
      simp only [split.goingSize hr, bounds, getD_tabulate]
      split
      · exact Nat.le_trans ((f.mono part_sublist.subset).total (o.sublist part_sublist) s) le.1
      · omega
    · have := someDeep_sound f o ne split h s (le.2 d e); omega

/-! ## Symmetries that keep the set -/

/-- What a symmetry does to the questions, with a guess at its inverse that is checked wherever it is used. -/
structure Keeper where
  forth : Nat → Nat
  back : Nat → Nat

def Keeper.Keeps (k : Keeper) (B : Board) (S : List Nat) : Prop :=
  ∃ g, B.Symmetric g k.forth ∧ (S.map g).Perm S

theorem Keeper.Keeps.passes {k : Keeper} (h : k.Keeps B S) (i : B.Inside S)
    (p : B.Passes goal S bound (k.forth q)) : B.Passes goal S bound q := fun _ c s le =>
  have ⟨_, ⟨_, a⟩, same⟩ := h
  have ⟨s, le⟩ := a.plays i same s le
  p _ c s le

/-- Mark the questions that are waiting, and all that the symmetries take to a marked one. -/
def flood (keepers : List Keeper) : (fuel : Nat) → (waiting : List Nat) → Array Bool → Array Bool
  | fuel + 1, q :: waiting, marks =>
    if marks.getD q true then flood keepers fuel waiting marks
    else
      let more := keepers.filterMap fun k =>
        let p := k.back q
        if !marks.getD p true && k.forth p == q then some p else none
      flood keepers fuel (more ++ waiting) (marks.setIfInBounds q true)
  | _, _, marks => marks

def Marked (P : Nat → Prop) (marks : Array Bool) : Prop := ∀ q, marks.getD q false = true → P q

theorem flood_sound {P : Nat → Prop} {keepers fuel waiting marks}
    (back : ∀ k ∈ keepers, ∀ q, P (Keeper.forth k q) → P q) (w : ∀ q ∈ waiting, P q)
    (m : Marked P marks) : Marked P (flood keepers fuel waiting marks) := by
  fun_induction flood keepers fuel waiting marks with
  | case1 fuel q waiting marks _ ih => exact ih (List.forall_mem_cons.1 w).2 m
  | case2 fuel q waiting marks _ more ih =>
    rw [List.forall_mem_cons] at w
    refine ih (List.forall_mem_append.2 ⟨fun p hp => ?_, w.2⟩) fun p hp => ?_
    · obtain ⟨k, hk, e⟩ := List.mem_filterMap.1 hp
      exact back k hk p (by grind)
    · have := m p; rw [getD_set] at hp; grind
  | case3 => exact m

/-- Try a test on each question below `n` that is not yet marked, the lowest first. -/
@[specialize] def sweep (keepers : List Keeper) (test : Nat → Bool) (n : Nat) :
    (left : Nat) → Array Bool → Array Bool
  | 0, marks => marks
  | left + 1, marks =>
    let q := n - (left + 1)
    sweep keepers test n left
      (if !marks.getD q true && test q then flood keepers (n * keepers.length + 1) [q] marks
       else marks)

theorem sweep_sound {P : Nat → Prop} {keepers test n left marks}
    (back : ∀ k ∈ keepers, ∀ q, P (Keeper.forth k q) → P q) (t : ∀ q, test q = true → P q)
    (m : Marked P marks) : Marked P (sweep keepers test n left marks) := by
  induction left generalizing marks with
  | zero => exact m
  | succ left ih =>
    refine ih ?_
    split
    · exact flood_sound back (by grind) m
    · exact m

end Carole.Board

import Carole.Fixed.Bounds
import Carole.Tree.Symmetry
/-! Refuting a fixed set by cases. A question that has failed is barred, with its whole orbit. -/
namespace Carole.Board

variable {B : Board} {X : List Nat} {q : Nat}

/-- A map of the questions that turns every fixed set into another. -/
structure Relabelling (B : Board) where
  images : Array Nat
  /-- The inverse, which only guides the search for an orbit. -/
  origins : Array Nat
  sound : ∀ Q, B.Tells Q → B.Tells (Q.map fun q => images.getD q q)

namespace Relabelling

@[inline] def apply (g : B.Relabelling) (q : Nat) : Nat := g.images.getD q q

/-- The product of some relabellings, the first applied first. -/
def product (word : List B.Relabelling) : B.Relabelling :=
  let images := tabulate B.game.questions fun q => word.foldl (fun q g => g.apply q) q
  ⟨images, inverse images, fun Q tells => by
    rw [List.map_congr_left (g := fun q => word.foldl (fun q g => g.apply q) q) fun q hq => by
      rw [getD_tabulate, if_pos (tells.valid q hq)]]
    clear images
    induction word generalizing Q with
    | nil => simpa using tells
    | cons g word ih => simpa [Function.comp_def, apply] using ih _ (g.sound Q tells)⟩

end Relabelling

/-- A symmetry that reaches every secret turns a fixed set into another. -/
theorem Symmetric.tells {g k Q} (symmetric : B.Symmetric g k)
    (onto : ∀ s < B.game.secrets, ∃ t < B.game.secrets, g t = s) (tells : B.Tells Q) :
    B.Tells (Q.map k) := by
  obtain ⟨back, carries⟩ := symmetric
  refine ⟨List.forall_mem_map.2 fun q hq => carries.question q (tells.valid q hq), ?_⟩
  intro a ha b hb alike
  obtain ⟨s, hs, rfl⟩ := onto a ha
  obtain ⟨t, ht, rfl⟩ := onto b hb
  refine carries.group s hs t ht (tells.apart s hs t ht fun q hq => ?_)
  have valid := tells.valid q hq
  rw [← carries.reply q valid s hs, ← carries.reply q valid t ht,
    alike (k q) (List.mem_map.2 ⟨q, hq, rfl⟩)]

def relabelling? (B : Board) (g : Generator) : Option B.Relabelling :=
  let origins := inverse g.secrets
  let n := B.game.secrets
  if h : B.isGenerator g = true ∧
      allBelow (fun s => image origins s < n && image g.secrets (image origins s) == s) n then
    some ⟨g.questions, inverse g.questions, fun _ => Symmetric.tells (isGenerator_sound h.1)
      fun s hs => ⟨image origins s, by simpa using allBelow_iff.1 h.2 s hs⟩⟩
  else none

/-- The questions that some series of the symmetries takes to `q`, each after one of its images.
Whatever uses this checks what it needs. -/
def orbit (symmetries : Array B.Relabelling) (q : Nat) : List Nat := Id.run do
  let mut found := #[q]
  let mut seen := (Array.replicate B.game.questions false).setIfInBounds q true
  for i in [:B.game.questions] do
    let some x := found[i]? | break
    for g in symmetries do
      let y := g.origins.getD x x
      if !seen.getD y true then
        found := found.push y
        seen := seen.setIfInBounds y true
  return found.toList

def without (set q : Nat) : Nat := set ^^^ (set &&& 1 <<< q)

theorem testBit_without {set x : Nat} (mem : set.testBit x = true) (other : q ≠ x) :
    (without set q).testBit x = true := by
  simp [without, Nat.one_shiftLeft, mem, other]

/-- Bar each of some questions in turn, if one of its images is barred. -/
def barImages (symmetries : Array B.Relabelling) (questions : List Nat) (allowed : Nat) : Nat :=
  questions.foldl (init := allowed) fun allowed x =>
    if symmetries.any fun g => !allowed.testBit (g.apply x) then without allowed x else allowed

namespace Fixed

inductive Step
  /-- Try a question. Each word is a product of the case's symmetries that keeps it. -/
  | pick (question : Nat) (words : List (List Nat))
  /-- Bar what splits the class of this secret badly. -/
  | measure (secret : Nat)
  | close

structure Case (B : Board) where
  chosen : List Nat
  picks : Nat
  allowed : Nat
  left : List B.Pair
  symmetries : Array B.Relabelling

/-- The questions `X` complete those that were chosen. -/
def Case.Completed (c : Case B) (X : List Nat) : Prop :=
  X.length ≤ c.picks ∧ B.Tells (c.chosen ++ X)

/-- No way to complete the case uses a question that is not in the set. -/
def Case.Within (c : Case B) (allowed : Nat) : Prop :=
  ∀ X, c.Completed X → ∀ q ∈ X, allowed.testBit q = true

structure Case.Valid (c : Case B) : Prop where
  within : c.Within c.allowed
  left : ∀ p ∈ c.left, ∀ q ∈ c.chosen, p.alike q = true
  kept : ∀ g ∈ c.symmetries, ∀ q ∈ c.chosen, g.apply q = q

def Case.Refuted (c : Case B) : Prop := c.Valid → ∀ X, ¬c.Completed X

def Case.child (c : Case B) (q : Nat) (words : List (List Nat)) : Case B where
  chosen := q :: c.chosen
  picks := c.picks - 1
  allowed := c.allowed
  left := c.left.filter (·.alike q)
  symmetries := (words.map fun word => .product (word.filterMap (c.symmetries[·]?))).toArray

def Case.keeps (c : Case B) : Bool := c.symmetries.all fun g => c.chosen.all fun q => g.apply q == q

def Case.after (c : Case B) (q : Nat) : Case B :=
  { c with allowed := barImages c.symmetries (orbit c.symmetries q) (without c.allowed q) }

def Case.measured (c : Case B) (firsts : List Nat) (s : Nat) : Case B :=
  let C := firsts.filter fun t => c.chosen.all fun q => B.reply q t == B.reply q s
  { c with allowed := B.narrow C c.picks c.allowed }

def check (firsts : List Nat) : List Step → List (Case B) → Bool
  | [], [] => true
  | .pick q words :: steps, c :: cases =>
    let child := c.child q words
    2 < c.picks && child.keeps && check firsts steps (child :: c.after q :: cases)
  | .measure s :: steps, c :: cases => check firsts steps (c.measured firsts s :: cases)
  | .close :: steps, c :: cases => hopeless c.left c.picks c.allowed && check firsts steps cases
  | _, _ => false

variable {c : Case B}

theorem Case.Valid.allowed (v : c.Valid) (h : c.Completed X) :
    ∀ q ∈ X, q < B.game.questions ∧ c.allowed.testBit q = true :=
  fun q hq => ⟨h.2.valid q (by simp [hq]), v.within X h q hq⟩

theorem close_sound (h : hopeless c.left c.picks c.allowed = true) : c.Refuted := by
  refine fun v X done => hopeless_sound done.1 (v.allowed done) (fun p hp => ?_) h
  obtain ⟨q, hq, parts, bit⟩ := p.sound _ done.2
  have := v.left p hp q
  exact ⟨q, by simp [Pair.alike] at this hq; grind, by simpa [Pair.alike], bit⟩

theorem measure_sound {s} (h : (c.measured B.firsts s).Refuted) : c.Refuted := by
  refine fun v => h ⟨fun X (done : c.Completed X) q hq => ?_, v.left, v.kept⟩
  have inside := firsts_inside (B := B)
  refine narrow_sound ?_ (inside.mono List.filter_sublist.subset) done.1 (v.allowed done) hq
  refine (firsts_distinct.sublist List.filter_sublist).imp_of_mem fun ha hb other alike => other ?_
  simp only [List.mem_filter, List.all_eq_true, beq_iff_eq] at ha hb
  exact done.2.apart _ (inside _ ha.1) _ (inside _ hb.1) fun x hx =>
    (List.mem_append.1 hx).elim (fun old => (ha.2 x old).trans (hb.2 x old).symm) (alike x)

theorem barImages_sound {questions allowed} (v : c.Valid) (h : c.Within allowed) :
    c.Within (barImages c.symmetries questions allowed) := by
  induction questions generalizing allowed with
  | nil => exact h
  | cons x questions ih =>
    rw [barImages, List.foldl_cons]
    refine ih ?_
    split
    · rename_i barred
      obtain ⟨g, mem, barred⟩ := Array.any_eq_true'.1 barred
      refine fun X done q hq => testBit_without (h X done q hq) fun same => ?_
      have tells : B.Tells ((c.chosen ++ X).map g.apply) := g.sound _ done.2
      rw [List.map_append, List.map_congr_left (g := id) (v.kept g mem), List.map_id] at tells
      have := h (X.map g.apply) ⟨by simpa using done.1, tells⟩ _ (List.mem_map_of_mem hq)
      simp [same, this] at barred
    · exact h

theorem pick_sound {words} (room : 0 < c.picks) (keeps : (c.child q words).keeps = true)
    (child : (c.child q words).Refuted) (after : (c.after q).Refuted) : c.Refuted := by
  intro v
  have none := child {
    within := fun X done x hx => v.within (q :: X)
      ⟨by have : _ ≤ c.picks - 1 := done.1; simp; omega, done.2.perm List.perm_middle.symm⟩
      x (by simp [hx])
    left := fun p hp => List.forall_mem_cons.2
      ⟨(List.mem_filter.1 hp).2, v.left p (List.mem_filter.1 hp).1⟩
    kept := by
      simpa only [Case.keeps, Array.all_eq_true', List.all_eq_true, beq_iff_eq] using keeps }
  refine after ⟨barImages_sound (c := c) v fun X done x hx => ?_, v.left, v.kept⟩
  refine testBit_without (v.within X done x hx) fun same => none (X.erase q) ?_
  subst same
  exact ⟨by rw [List.length_erase_of_mem hx]; exact Nat.sub_le_sub_right done.1 1,
    done.2.perm (((List.perm_cons_erase hx).append_left _).trans List.perm_middle)⟩

theorem check_sound {steps} {cases : List (Case B)} (h : check B.firsts steps cases = true) :
    ∀ c ∈ cases, c.Refuted := by
  fun_induction check B.firsts steps cases with
  | case1 => simp
  | case2 q words steps c cases child ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq, List.forall_mem_cons] at h ih ⊢
    have ih := ih h.2
    exact ⟨pick_sound (by omega) h.1.2 ih.1 ih.2.1, ih.2.2⟩
  | case3 s steps c cases ih =>
    rw [List.forall_mem_cons] at ih ⊢
    exact (ih h).imp_left measure_sound
  | case4 steps c cases ih =>
    simp only [Bool.and_eq_true] at h
    exact List.forall_mem_cons.2 ⟨close_sound h.1, ih h.2⟩
  | case5 => cases h

/-- No `picks` questions tell all the groups apart. -/
def refutes (pairs : List B.Pair) (generators : Array B.Relabelling) (picks : Nat)
    (steps : List Step) : Bool :=
  check B.firsts steps [⟨[], picks, B.questionsWith fun _ => true, pairs, generators⟩]

theorem refutes_sound {pairs : List B.Pair} {generators picks steps Q}
    (h : refutes pairs generators picks steps = true) (tells : B.Tells Q) : picks < Q.length :=
  Nat.lt_of_not_le fun short => check_sound h _ List.mem_cons_self
    ⟨fun _ done q hq => testBit_questionsWith.2 ⟨done.2.valid q hq, rfl⟩, by simp, by simp⟩
    Q ⟨short, tells⟩

end Carole.Board.Fixed

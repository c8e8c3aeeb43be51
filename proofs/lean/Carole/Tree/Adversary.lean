import Std.Data.HashMap.Lemmas
import Carole.Tree.Questions
import Carole.Tree.Cover
import Carole.Tree.Shares
/-! An adversary's lemmas, each checked by those before it. -/
namespace Carole.Board

variable {B : Board} {S : List Nat} {sh : Shape} {goal : Measure} {bound q : Nat}

/-- What is known of each set of candidates, the newest first. -/
abbrev Notes (α : Type) := Std.HashMap (List Nat) (List α)

def note {α} (notes : Notes α) (S : List Nat) (a : α) : Notes α :=
  notes.insert S (a :: notes.getD S [])

def All {α} (P : List Nat → α → Prop) (notes : Notes α) : Prop := ∀ S, ∀ a ∈ notes.getD S [], P S a

theorem All.empty {α P} : All P (∅ : Notes α) := by simp [All]

theorem All.note {α P} {notes : Notes α} {a} (h : All P notes) (new : P S a) :
    All P (note notes S a) := by
  intro T b
  have := h T b
  simp only [Board.note, Std.HashMap.getD_insert]; grind

/-- What a lemma says of its set, and the lemma's place in the order of checking. -/
structure Entry where
  goal : Measure
  bound : Nat
  place : Nat

structure Facts where
  known : Notes Entry := ∅
  /-- Only the entries before this place may be cited. So all lemmas can share one table. -/
  before : Nat := 0
  images : Notes (List Nat) := ∅
  keepers : Notes Keeper := ∅

structure Facts.True (F : Facts) (B : Board) : Prop where
  known : All (fun S a => a.place < F.before → B.Hard a.goal S a.bound) F.known
  images : All (fun S T => ∀ goal c, B.Can goal S c → B.Can goal T c) F.images
  keepers : All (fun S k => k.Keeps B S) F.keepers

variable {F : Facts}

/-- A bound with no limit on the depth holds within any. -/
def serves : Measure → Measure → Bool
  | .total none, .total _ => true
  | a, b => a == b

theorem serves_sound {proved depth c} (ok : serves proved goal = true) (le : goal.AtMost depth S c) :
    proved.AtMost depth S c := by
  unfold serves at ok; split at ok
  · exact ⟨le.1, by simp⟩
  · exact eq_of_beq ok ▸ le

def Facts.cited (F : Facts) (goal : Measure) (S : List Nat) : Nat :=
  (F.known.getD S []).foldr (init := 0) fun a best =>
    if a.place < F.before ∧ serves a.goal goal then max a.bound best else best

theorem Facts.True.cited (h : F.True B) : B.Hard goal S (F.cited goal S) := by
  have all := h.known S
  unfold Facts.cited
  generalize F.known.getD S [] = found at all
  induction found with
  | nil => exact hard_zero
  | cons a found ih =>
    rw [List.forall_mem_cons] at all
    rw [List.foldr_cons]; split
    · rename_i ok
      exact Hard.max (fun c ⟨t, s, le⟩ => all.1 ok.1 c ⟨t, s, serves_sound ok.2 le⟩) (ih all.2)
    · exact ih all.2

def Facts.best (F : Facts) (B : Board) (sh : Shape) (goal : Measure) : List Nat → Nat
  | [] => 0
  | S => max (max (B.counted sh S goal) (F.cited goal S)) <|
    match F.images.getD S [] with
    | [] => 0
    | T :: _ => F.cited goal T

theorem Facts.True.best (h : F.True B) (f : B.Fits sh S) (o : B.Sorted S) :
    B.Hard goal S (F.best B sh goal S) := by
  unfold Facts.best; split
  · exact hard_zero
  refine ((f.counted o goal).max h.cited).max ?_
  split
  · exact hard_zero
  · rename_i T _ e
    exact fun c can => h.cited c (h.images S T (by simp [e]) goal c can)

def Facts.hardParts (F : Facts) (B : Board) (sh : Shape) (S : List Nat) (need q : Nat) :=
  let parts := B.parts S q
  ((List.range (B.width q)).map (parts.getD · [])).filter fun H => need ≤ F.best B sh .worst H

theorem Facts.True.hardParts {need H} (h : F.True B) (f : B.Fits sh S) (o : B.Sorted S)
    (mem : H ∈ F.hardParts B sh S need q) : ∃ r, H = B.part S q r ∧ B.Hard .worst H need := by
  simp only [Facts.hardParts, List.mem_filter, List.mem_map, List.mem_range,
    decide_eq_true_eq] at mem
  obtain ⟨⟨r, hr, rfl⟩, le⟩ := mem
  rw [parts_eq hr] at *
  exact ⟨r, rfl, fun c can =>
    Nat.le_trans le (h.best (f.mono part_sublist.subset) (o.sublist part_sublist) c can)⟩

def Facts.byParts (F : Facts) (B : Board) (sh : Shape) (S : List Nat) (bound q : Nat) :
    Measure → Bool
  | .worst => !(F.hardParts B sh S (bound - 1) q).isEmpty
  | .total limit =>
    let parts := B.parts S q
    let below := Measure.total (limit.map (· - 1))
    bound ≤ addUp (fun r => F.best B sh below (parts.getD r [])) (B.width q) S.length

theorem Facts.True.byParts (h : F.True B) (f : B.Fits sh S) (o : B.Sorted S) (ne : S ≠ [])
    (ok : F.byParts B sh S bound q goal = true) : B.Dear goal S bound q := by
  cases goal with
  | worst =>
    obtain ⟨H, mem⟩ := List.exists_mem_of_ne_nil (F.hardParts B sh S (bound - 1) q)
      (by simpa [Facts.byParts] using ok)
    obtain ⟨r, rfl, hard⟩ := h.hardParts f o mem
    intro next c s le; have := deeper ne s le hard; omega
  | total limit =>
    simp only [Facts.byParts, decide_eq_true_eq, addUp_eq] at ok
    refine dear_of_parts f.inside (fun _ r hr => ?_) ok
    rw [parts_eq hr]
    exact h.best (f.mono part_sublist.subset) (o.sublist part_sublist)

theorem Facts.True.holdsHard {Q : List Nat} (h : F.True B) (f : B.Fits sh S) (o : B.Sorted S)
    (ok : (Q.flatMap (F.hardParts B sh S (bound - 1))).any (B.together q) = true) :
    B.Dear .worst S bound q := by
  obtain ⟨H, mem, t⟩ := List.any_eq_true.1 ok
  obtain ⟨p, _, mem⟩ := List.mem_flatMap.1 mem
  obtain ⟨r, rfl, hard⟩ := h.hardParts f o mem
  exact dear_of_holds t part_sublist.subset hard

def Facts.every (F : Facts) (B : Board) (splits : Array Split) (sh : Shape) (goal : Measure)
    (S : List Nat) (bound : Nat) : Bool :=
  let n := B.game.questions
  let weight := S.length
  let least := bounds sh weight
  let keepers := F.keepers.getD S []
  let marks := sweep keepers (fun q => B.together q S || F.byParts B sh S bound q goal) n n
    (collect n fun q => B.quick least S (splits.getD q {}) weight bound q goal)
  allBelow (marks.getD · false) n || goal == .worst &&
    let hard := (List.range n).flatMap (F.hardParts B sh S (bound - 1))
    let marks := sweep keepers (fun q => hard.any (B.together q)) n n marks
    allBelow (marks.getD · false) n

theorem Facts.True.every {splits} (h : F.True B) (f : B.Fits sh S) (o : B.Sorted S)
    (going : ¬B.Done S) (surveyed : B.Surveyed S splits)
    (ok : F.every B splits sh goal S bound = true) : B.Hard goal S bound := by
  have ne : S ≠ [] := fun e => going (by simp [e, Done])
  have back : ∀ k ∈ F.keepers.getD S [], ∀ q, B.Passes goal S bound (k.forth q) →
      B.Passes goal S bound q := fun k hk _ => (h.keepers S k hk).passes f.inside
  have finish {marks : Array Bool} (all : allBelow (marks.getD · false) B.game.questions = true)
      (m : Marked (B.Passes goal S bound) marks) : B.Hard goal S bound :=
    hard_of_passes going fun q next c s => m q (allBelow_iff.1 all q s.1) next c s
  simp only [Facts.every, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq] at ok
  generalize e : sweep _ (fun q => B.together q S || _) _ _ _ = marks at ok
  have first : Marked (B.Passes goal S bound) marks := by
    refine e ▸ sweep_sound back (fun q t => ?_) fun q t => ?_
    · exact (Bool.or_eq_true_iff.1 t).elim passes_of_idle fun t => (h.byParts f o ne t).passes
    · rw [collect_eq, getD_tabulate] at t; split at t
      · exact (quick_sound f o ne surveyed t).passes
      · cases t
  obtain all | ⟨rfl, all⟩ := ok
  · exact finish all first
  · refine finish all (sweep_sound back (fun q t => ?_) first)
    exact (h.holdsHard f o t).passes

structure Lemma where
  set : List Nat
  goal : Measure
  bound : Nat
  cover : Option Cover

def Lemma.check (l : Lemma) (L : B.Layout) (F : Facts) : Bool :=
  B.valid l.set && B.free < B.objects l.set &&
    let splits := L.survey l.set
    B.namesOne splits && match l.cover with
      | none => F.every B splits (B.shape splits) l.goal l.set l.bound
      | some c => l.goal == .worst && c.check B (B.shape splits) l.set l.bound

theorem Lemma.check_sound {l : Lemma} {L : B.Layout} (ok : l.check L F = true) (h : F.True B) :
    B.Hard l.goal l.set l.bound := by
  simp only [Lemma.check, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨⟨v, going⟩, one, ok⟩ := ok
  obtain ⟨i, o⟩ := valid_sound v
  have f := shape_fits i (L.surveyed i) one
  split at ok
  · exact h.every f o (o.open going) (L.surveyed i) ok
  · simp only [Bool.and_eq_true, beq_iff_eq] at ok
    exact ok.1 ▸ Cover.check_sound ok.2 f

def sort (B : Board) (S : List Nat) : List Nat := S.mergeSort (B.group · ≤ B.group ·)

def everyone (B : Board) : List Nat := B.sort (List.range B.game.secrets)

/-- A set, a word in the elements, and a guess at that symmetry's inverse on the questions. -/
structure Mapping where
  set : List Nat
  word : List Nat
  back : Nat → Nat

def Facts.map (F : Facts) (B : Board) (elements : Array Element) (m : Mapping) : Facts :=
  let T := B.sort (m.set.map (product (·.secrets) elements m.word))
  if m.set.all (· < B.game.secrets) then
    if T = m.set then
      { F with keepers := note F.keepers m.set ⟨product (·.questions) elements m.word, m.back⟩ }
    else { F with images := note F.images m.set T }
  else F

theorem Facts.True.map {elements : Array Element} {m} (h : F.True B)
    (sym : ∀ e ∈ elements, e.Sound B) :
    (F.map B elements m).True B := by
  have a := product_sound sym m.word
  have p : (m.set.map (product (·.secrets) elements m.word)).Perm
      (B.sort (m.set.map (product (·.secrets) elements m.word))) :=
    (List.mergeSort_perm ..).symm
  simp only [Facts.map]; split
  · rename_i i
    have i : B.Inside m.set := by simpa [Inside] using i
    split
    · rename_i e
      exact ⟨h.known, h.images, h.keepers.note ⟨_, a, by rwa [e] at p⟩⟩
    · obtain ⟨_, a⟩ := a
      exact ⟨h.known, h.images.note fun _ _ ⟨_, s, le⟩ => ⟨_, a.plays i p s le⟩, h.keepers⟩
  · exact h

/-- What all the lemmas say, checked or not. -/
def entries (lemmas : List Lemma) : Notes Entry :=
  lemmas.zipIdx.foldl (fun known (l, place) => note known l.set ⟨l.goal, l.bound, place⟩) ∅

theorem entries_all (lemmas : List Lemma) : All (fun S a =>
    ∃ l, lemmas[a.place]? = some l ∧ l.set = S ∧ l.goal = a.goal ∧ l.bound = a.bound)
    (entries lemmas) :=
  List.foldlRecOn (motive := All _) _ _ .empty fun _ h (l, _) mem =>
    h.note ⟨l, List.mem_zipIdx_iff_getElem?.1 mem, rfl, rfl, rfl⟩

/-- The facts after these lemmas, or else the number that come after the first to fail.
No check waits for another: each takes the lemmas before its own on trust. -/
def Facts.learn (F : Facts) (B : Board) (lemmas : List Lemma) : Except Nat Facts :=
  let L := B.layout
  let known := entries lemmas
  let all := lemmas.toArray
  match firstFailure (fun i => all[i]?.all (·.check L { F with known, before := i })) all.size with
  | some i => .error (all.size - 1 - i)
  | none => .ok { F with known, before := all.size }

theorem Facts.True.learn {lemmas F'} (h : F.True B) (ok : F.learn B lemmas = .ok F') :
    F'.True B := by
  simp only [Facts.learn] at ok; split at ok <;> cases ok
  rename_i passed
  suffices ∀ before, Facts.True { F with known := entries lemmas, before } B from this _
  intro before
  induction before using Nat.strongRecOn with | _ before ih =>
  refine ⟨fun S a mem earlier => ?_, h.images, h.keepers⟩
  obtain ⟨l, found, rfl, goal, bound⟩ := entries_all lemmas S a mem
  have checked := firstFailure_none passed a.place (List.getElem?_eq_some_iff.1 found).1
  rw [List.getElem?_toArray, found, Option.all_some] at checked
  exact goal ▸ bound ▸ Lemma.check_sound checked (ih a.place earlier)

structure Adversary where
  generators : Array Generator := #[]
  elements : Array (List Nat) := #[]
  mappings : List Mapping := []
  /-- In the order in which they are checked. -/
  lemmas : List Lemma := []

def Adversary.facts (a : Adversary) (B : Board) : Except Nat Facts :=
  let elements := B.elements a.generators a.elements
  (a.mappings.foldl (fun F m => F.map B elements m) {} : Facts).learn B a.lemmas

theorem Adversary.facts_sound {a : Adversary} (sym : a.generators.all B.isGenerator = true)
    (ok : a.facts B = .ok F) : F.True B := by
  have sym := elements_sound (words := a.elements) fun g hg =>
    isGenerator_sound (Array.all_eq_true_iff_forall_mem.1 sym g hg)
  refine Facts.True.learn ?_ ok
  exact List.foldlRecOn (motive := (Facts.True · B)) _ _ ⟨.empty, .empty, .empty⟩
    fun _ h _ _ => h.map sym

/-- The facts show that the whole game costs at least `low`. -/
def Facts.shows (F : Facts) (B : Board) (goal : Measure) (low : Nat) : Bool :=
  let S := B.everyone
  let splits := B.layout.survey S
  B.valid S && B.namesOne splits && low ≤ F.best B (B.shape splits) goal S

theorem Facts.True.shows {low} (h : F.True B) (ok : F.shows B goal low = true) :
    B.Hard goal (List.range B.game.secrets) low := by
  simp only [Facts.shows, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨i, o⟩ := valid_sound ok.1.1
  have p : B.everyone.Perm (List.range B.game.secrets) := List.mergeSort_perm ..
  exact fun c ⟨t, s, le⟩ => Nat.le_trans ok.2
    (h.best (shape_fits i (B.layout.surveyed i) ok.1.2) o c ⟨t, s.mono p.subset, atMost_perm p.symm le⟩)

/-- The same, for the strategies that start with `q`. -/
def Facts.showsAfter (F : Facts) (B : Board) (goal : Measure) (low q : Nat) : Bool :=
  let S := B.everyone
  let splits := B.layout.survey S
  let sh := B.shape splits
  B.valid S && B.namesOne splits && !S.isEmpty &&
    (B.quick (bounds sh S.length) S (splits.getD q {}) S.length low q goal ||
      F.byParts B sh S low q goal || goal == .worst &&
        ((List.range B.game.questions).flatMap (F.hardParts B sh S (low - 1))).any (B.together q))

theorem Facts.True.showsAfter {low} (h : F.True B) (ok : F.showsAfter B goal low q = true) :
    B.Dear goal (List.range B.game.secrets) low q := by
  simp only [Facts.showsAfter, Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq] at ok
  obtain ⟨⟨⟨v, one⟩, ne⟩, ok⟩ := ok
  obtain ⟨i, o⟩ := valid_sound v
  have f := shape_fits i (B.layout.surveyed i) one
  have ne : B.everyone ≠ [] := by simpa using ne
  have dear : B.Dear goal B.everyone low q := by
    obtain (ok | ok) | ⟨rfl, ok⟩ := ok
    · exact quick_sound f o ne (B.layout.surveyed i) ok
    · exact h.byParts f o ne ok
    · exact h.holdsHard f o ok
  have p : B.everyone.Perm (List.range B.game.secrets) := List.mergeSort_perm ..
  exact fun next c s le => dear next c (s.mono p.subset) (atMost_perm p.symm le)

end Carole.Board

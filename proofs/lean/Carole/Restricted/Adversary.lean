import Carole.Restricted.Symmetry
import Carole.Tree.Adversary
/-! An adversary's lemmas on states. A lemma serves only for its own state, and for its images. -/
namespace Carole.Board.Restricted

variable {B : Board} {W : Law} {S : List Nat} {sh : Shape} {goal : Measure} {A bound q : Nat}
  {Q : B.Menu}

/-- As for other trees, but each entry has the guesses of its state. -/
structure Facts where
  known : Notes (Nat × Entry) := ∅
  before : Nat := 0
  images : Notes (List Nat) := ∅
  keepers : Notes Keeper := ∅

structure Facts.True (F : Facts) (B : Board) (W : Law) : Prop where
  known : All (fun S a => a.2.place < F.before → B.Needs W a.2.goal S a.1 a.2.bound) F.known
  images : All (fun S T => ∀ goal A bound, B.Needs W goal T A bound → B.Needs W goal S A bound)
    F.images
  keepers : All (fun S k => ∀ goal A bound q,
    B.Answered W goal S A bound (k.forth q) → B.Answered W goal S A bound q) F.keepers

variable {F : Facts}

def Facts.cited (F : Facts) (goal : Measure) (A : Nat) : List (Nat × Entry) → Nat
  | [] => 0
  | (allowed, a) :: found =>
    if a.place < F.before ∧ serves a.goal goal ∧ allowed = A then max a.bound (F.cited goal A found)
    else F.cited goal A found

theorem Facts.True.cited (h : F.True B W) :
    B.Needs W goal S A (F.cited goal A (F.known.getD S [])) := by
  have all := h.known S
  generalize F.known.getD S [] = found at all
  fun_induction Facts.cited F goal A found with
  | case1 => exact needs_zero
  | case2 allowed a found ok ih =>
    rw [List.forall_mem_cons] at all
    obtain ⟨earlier, ok, rfl⟩ := ok
    exact Needs.max (fun t c s le => all.1 earlier t c s (serves_sound ok le)) (ih all.2)
  | case3 _ _ _ _ ih => exact ih (List.forall_mem_cons.1 all).2

/-- The known bound of a state, with `counted` by counting. Its guesses are worked out only if some
lemma may serve. -/
@[inline] def Facts.best (F : Facts) (goal : Measure) (S : List Nat) (A : Unit → Nat)
    (counted : Nat) : Nat :=
  let own := F.known.getD S []
  let mapped := match F.images.getD S [] with
    | [] => []
    | T :: _ => F.known.getD T []
  if own.isEmpty && mapped.isEmpty then counted
  else
    let A := A ()
    max counted (max (F.cited goal A own) (F.cited goal A mapped))

theorem Facts.True.best {A counted} (h : F.True B W) (base : B.Needs W goal S (A ()) counted) :
    B.Needs W goal S (A ()) (F.best goal S A counted) := by
  have images := h.images S
  unfold Facts.best
  generalize F.images.getD S [] = found at images
  cases found <;> simp only <;> split
  · exact base
  · exact base.max (h.cited.max needs_zero)
  · exact base
  · exact base.max (h.cited.max (images _ List.mem_cons_self _ _ _ h.cited))

/-- The known bound of the state after a reply, whose candidates are `part`. -/
def Facts.after (F : Facts) (B : Board) (W : Law) (sh : Shape) (goal : Measure) (A q r : Nat) :
    (part : List Nat) → Nat
  | [] => 0
  | part => F.best goal part (fun _ => A &&& W.leaves q r) (B.counted sh part goal)

/-- What counting needs of a state. -/
structure Countable (B : Board) (W : Law) (Q : B.Menu) (sh : Shape) (S : List Nat) (A : Nat) :
    Prop where
  offers : Offers Q W S A
  fits : (B.only Q).Fits sh S
  sorted : B.Sorted S

theorem Countable.needs (k : Countable B W Q sh S A) :
    B.Needs W goal S A ((B.only Q).counted sh S goal) :=
  k.offers.needs (k.fits.counted k.sorted goal)

theorem Facts.True.after {r} (h : F.True B W) (k : Countable B W Q sh S A) (hr : r < B.width q) :
    B.Needs W goal (B.part S q r) (A &&& W.leaves q r)
      (F.after (B.only Q) W sh goal A q r ((B.parts S q).getD r [])) := by
  rw [parts_eq hr]; unfold Facts.after; split
  · exact needs_zero
  exact h.best (A := fun _ => A &&& W.leaves q r) <| Countable.needs
    ⟨k.offers.after q r, k.fits.mono part_sublist.subset, k.sorted.sublist part_sublist⟩

/-- The test of a guess by the states that it leads to. `C` is the board on which to count. -/
def Facts.byParts (F : Facts) (B C : Board) (W : Law) (sh : Shape) (goal : Measure) (S : List Nat)
    (A bound q : Nat) : Bool :=
  let parts := B.parts S q
  match goal with
  | .worst =>
    !allBelow (fun r => F.after C W sh goal A q r (parts.getD r []) < bound - 1) (B.width q)
  | .total limit =>
    let below := Measure.total (limit.map (· - 1))
    bound ≤ addUp (fun r => F.after C W sh below A q r (parts.getD r [])) (B.width q) S.length

theorem Facts.True.byParts (h : F.True B W) (k : Countable B W Q sh S A) (ne : S ≠ [])
    (ok : F.byParts B (B.only Q) W sh goal S A bound q = true) : B.Answered W goal S A bound q := by
  cases goal with
  | worst =>
    simp only [Facts.byParts, Bool.not_eq_true', ← Bool.not_eq_true, allBelow_iff,
      decide_eq_true_eq, Classical.not_forall, Nat.not_lt] at ok
    obtain ⟨r, hr, enough⟩ := ok
    exact answered_of_part ne fun t c s le => Nat.le_trans enough (h.after k hr t c s le)
  | total limit =>
    simp only [Facts.byParts, decide_eq_true_eq, addUp_eq] at ok
    exact answered_of_parts k.fits.inside (fun _ hr => h.after k hr) ok

/-- Each question in doubt passes the test, or a symmetry takes it to one that does. -/
@[inline] def settled (keepers : List Keeper) (test : Nat → Bool) (n : Nat) (doubted : List Nat) :
    Bool :=
  if keepers.isEmpty then doubted.all test
  else
    let sure := doubted.foldl (·.setIfInBounds · false) (.replicate n true)
    let marks := sweep keepers test n n sure
    doubted.all (marks.getD · false)

theorem settled_sound {P : Nat → Prop} {keepers test n doubted}
    (ok : settled keepers test n doubted = true)
    (back : ∀ k ∈ keepers, ∀ q, P (Keeper.forth k q) → P q) (tested : ∀ q, test q = true → P q)
    (sure : ∀ q, q ∉ doubted → P q) (q) : P q := by
  refine Classical.byCases (fun mem : q ∈ doubted => ?_) (sure q)
  unfold settled at ok; split at ok
  · exact tested q (List.all_eq_true.1 ok q mem)
  refine sweep_sound back tested (fun p marked => sure p ?_) q (List.all_eq_true.1 ok q mem)
  suffices ∀ (l : List Nat) (marks : Array Bool),
      (l.foldl (·.setIfInBounds · false) marks).getD p false → marks.getD p false ∧ p ∉ l from
    (this _ _ marked).2
  intro l
  induction l with
  | nil => simp
  | cons a l ih =>
    intro marks h
    have := ih _ h
    simp only [Array.getD_eq_getD_getElem?, Array.getElem?_setIfInBounds] at this ⊢
    grind

structure Lemma where
  set : List Nat
  allowed : Nat
  goal : Measure
  bound : Nat

def Lemma.check (l : Lemma) (L : B.Layout) (W : Law) (F : Facts) : Bool :=
  let ⟨S, A, goal, bound⟩ := l
  B.valid S && B.free < B.objects S &&
    let Q := B.menu W S A
    let C := B.only Q
    let splits := L.surveyOf Q S
    let sh := C.shape splits
    let size := S.length
    let least := bounds sh size
    let doubted := Q.1.size.fold (init := []) fun i _ doubted =>
      if !B.mayOpen W size (Q.1.getD i 0) || C.quick least S (splits.getD i {}) size bound i goal
      then doubted else Q.1.getD i 0 :: doubted
    C.namesOne splits && settled (F.keepers.getD S [])
      (fun q => B.together q S || F.byParts B C W sh goal S A bound q) B.game.questions doubted

theorem of_not_doubted {sure : Nat → Bool} {name : Nat → Nat} {n i : Nat} (hi : i < n)
    (h : name i ∉ n.fold (init := []) fun i _ doubted =>
      if sure i then doubted else name i :: doubted) : sure i = true := by
  induction n with
  | zero => omega
  | succ n ih => rw [Nat.fold_succ] at h; grind

theorem countable_of_survey {L : B.Layout} (valid : B.valid S = true)
    (one : (B.only (B.menu W S A)).namesOne (L.surveyOf (B.menu W S A) S) = true) :
    let Q := B.menu W S A
    Countable B W Q ((B.only Q).shape (L.surveyOf Q S)) S A :=
  have ⟨i, o⟩ := valid_sound valid
  ⟨menu_offers, shape_fits i (L.surveyedOf i) one, o⟩

theorem Lemma.check_sound {l : Lemma} {L : B.Layout} (ok : l.check L W F = true) (h : F.True B W) :
    B.Needs W l.goal l.set l.allowed l.bound := by
  obtain ⟨S, A, goal, bound⟩ := l
  simp only [Lemma.check, Bool.and_eq_true, decide_eq_true_eq] at ok
  obtain ⟨⟨valid, going⟩, one, ok⟩ := ok
  have k := countable_of_survey valid one
  have going := k.sorted.open going
  have ne : S ≠ [] := fun e => going (by simp [e, Done])
  refine needs_of_answered going <| settled_sound ok (fun k hk => h.keepers S k hk _ _ _)
    (fun q t => (Bool.or_eq_true_iff.1 t).elim answered_of_idle (h.byParts k ne)) ?_
  intro q sure next c s
  obtain ⟨i, hi, rfl⟩ := k.offers.place s
  have quick := of_not_doubted (name := ((B.menu W S A).1.getD · 0)) hi sure
  simp only [s.2.2.1, Bool.not_true, Bool.false_or] at quick
  have dear := quick_sound k.fits k.sorted ne (L.surveyedOf k.fits.inside) quick
  exact k.offers.answered hi dear next c s

def Facts.map (F : Facts) (B : Board) (elements : Array Element) (m : Mapping) : Facts :=
  let g := product (·.secrets) elements m.word
  let T := B.sort (m.set.map g)
  if m.set.all (· < B.game.secrets) then
    if T = m.set then { F with keepers := note F.keepers m.set ⟨g, m.back⟩ }
    else { F with images := note F.images m.set T }
  else F

theorem Facts.True.map {elements : Array Element} {m} (h : F.True B W) (plain : B.Plain W)
    (exact : ∀ e ∈ elements, B.Exact (image e.secrets)) : (F.map B elements m).True B W := by
  have a := exact_product exact m.word
  have p := (List.mergeSort_perm (m.set.map (product (·.secrets) elements m.word))
    (B.group · ≤ B.group ·)).symm
  simp only [Facts.map]; split
  · rename_i i
    have i : B.Inside m.set := by simpa [Inside] using i
    split
    · rename_i e
      refine ⟨h.known, h.images, h.keepers.note fun _ A _ _ answered _ c s le => ?_⟩
      have ⟨s, le⟩ := a.plays (A' := A) plain i (p.trans (.of_eq e)) s le
      exact answered _ c s le
    · refine ⟨h.known, h.images.note fun _ A _ needs _ c s le => ?_, h.keepers⟩
      have ⟨s, le⟩ := a.plays (A' := A) plain i p s le
      exact needs _ c s le
  · exact h

/-- What the mappings show. Without any, the game need not be one that has symmetries. -/
def mapped (B : Board) (W : Law) (a : Adversary) : Option { F : Facts // F.True B W } :=
  if ok : a.generators.all (B.isExact ·.secrets) ∧ (a.mappings = [] ∨ B.Plain W) then
    let elements := B.elements a.generators a.elements
    some ⟨a.mappings.foldl (fun F m => F.map B elements m) {},
      List.foldlRecOn (motive := (Facts.True · B W)) _ _ ⟨.empty, .empty, .empty⟩ fun _ h _ mem =>
        h.map (ok.2.resolve_left (List.ne_nil_of_mem mem)) <| exact_elements fun g hg =>
          isExact_sound (Array.all_eq_true_iff_forall_mem.1 ok.1 g hg)⟩
  else none

def entries (lemmas : List Lemma) : Notes (Nat × Entry) :=
  lemmas.zipIdx.foldl (init := ∅) fun known (l, place) =>
    note known l.set (l.allowed, ⟨l.goal, l.bound, place⟩)

theorem entries_all (lemmas : List Lemma) :
    All (fun S a => lemmas[a.2.place]? = some ⟨S, a.1, a.2.goal, a.2.bound⟩) (entries lemmas) :=
  List.foldlRecOn (motive := All _) _ _ .empty fun _ h (_, _) mem =>
    h.note (List.mem_zipIdx_iff_getElem?.1 mem)

/-- The facts after these lemmas, or else the number that come after the first to fail. -/
def Facts.learn (F : Facts) (L : B.Layout) (W : Law) (lemmas : List Lemma) : Except Nat Facts :=
  let known := entries lemmas
  let all := lemmas.toArray
  let holds i := all[i]?.all (·.check L W { F with known, before := i })
  match firstFailure holds all.size with
  | some i => .error (all.size - 1 - i)
  | none => .ok { F with known, before := all.size }

theorem Facts.True.learn {L : B.Layout} {lemmas F'} (h : F.True B W)
    (ok : F.learn L W lemmas = .ok F') : F'.True B W := by
  simp only [Facts.learn] at ok; split at ok <;> cases ok
  rename_i passed
  suffices ∀ before, Facts.True { F with known := entries lemmas, before } B W from this _
  intro before
  induction before using Nat.strongRecOn with | _ before ih =>
  refine ⟨fun S a mem earlier => ?_, h.images, h.keepers⟩
  have found := entries_all lemmas S a mem
  have checked := firstFailure_none passed a.2.place (List.getElem?_eq_some_iff.1 found).1
  rw [List.getElem?_toArray, found, Option.all_some] at checked
  exact Lemma.check_sound checked (ih _ earlier)

/-- The facts, or counting, show that a state costs at least `low`. -/
def Facts.shows (F : Facts) (L : B.Layout) (W : Law) (goal : Measure) (S : List Nat) (A low : Nat) :
    Bool :=
  let Q := B.menu W S A
  let C := B.only Q
  let splits := L.surveyOf Q S
  B.valid S && C.namesOne splits &&
    low ≤ F.best goal S (fun _ => A) (C.counted (C.shape splits) S goal)

theorem Facts.True.shows {L : B.Layout} {low} (h : F.True B W)
    (ok : F.shows L W goal S A low = true) : B.Needs W goal S A low := by
  simp only [Facts.shows, Bool.and_eq_true, decide_eq_true_eq] at ok
  exact fun t c s le =>
    Nat.le_trans ok.2 (h.best (A := fun _ => A) (countable_of_survey ok.1.1 ok.1.2).needs t c s le)

end Carole.Board.Restricted

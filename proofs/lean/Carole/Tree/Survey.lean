import Carole.Tree.Counting
import Carole.Tree.Tally
/-! How each question splits some candidates, and their shape. -/
namespace Carole.Board

variable {B : Board} {S : List Nat}

def valid (B : Board) (S : List Nat) : Bool :=
  S.all (· < B.game.secrets) && chain (B.group · ≤ B.group ·) S

theorem valid_sound (h : B.valid S = true) : B.Inside S ∧ B.Sorted S := by
  simp only [valid, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  exact ⟨h.1, chain_sound h.2 (by simp) fun _ _ _ => Nat.le_trans⟩

theorem Distinct.objects (d : B.Distinct S) : B.objects S = S.length := by
  fun_induction Board.objects B S with
  | case1 | case2 => rfl
  | case3 s t S ih => rw [ih d.of_cons, if_neg (List.rel_of_pairwise_cons d (by simp))]; rfl

def tally (B : Board) (q : Nat) : List Nat → Array Nat → Array Nat
  | [], sizes => sizes
  | s :: S, sizes =>
    let r := B.reply q s
    tally B q S (if h : r < sizes.size then sizes.set r (sizes[r] + 1) else sizes)

theorem tally_eq {q r} {sizes : Array Nat} (h : r < sizes.size) :
    (B.tally q S sizes).getD r 0 = sizes.getD r 0 + (B.cell S q r).length := by
  induction S generalizing sizes with
  | nil => rfl
  | cons s S ih =>
    simp only [tally]
    rw [ih (by split <;> simpa)]
    simp only [cell, List.filter_cons, Array.getD_eq_getD_getElem?]; grind

/-- `tabulate` as a loop that calls no closure. A call would update the counts of references to all
that the closure holds, and threads that share those wait for each other. -/
@[inline] def collect {α} (n : Nat) (f : Nat → α) : Array α :=
  n.fold (fun i _ found => found.push (f i)) (.emptyWithCapacity n)

theorem collect_eq {α} (n) (f : Nat → α) : collect n f = tabulate n f := by
  induction n with
  | zero => rfl
  | succ n ih =>
    simp only [collect, tabulate, Array.emptyWithCapacity_eq] at ih ⊢
    rw [Nat.fold_succ, ih, Array.ofFn_succ]; rfl

/-- What a survey needs of each question, worked out once. -/
structure Layout (B : Board) where
  widths : Array Nat
  widths_eq : ∀ q < B.game.questions, widths.getD q 0 = B.width q
  wins : Array Nat
  wins_eq : ∀ q < B.game.questions, wins.getD q 0 = (B.win q).getD (B.width q)
  /-- Every reply is its byte in the board's rows. -/
  narrow : Bool
  narrow_eq : narrow = true → ∀ q < B.game.questions, B.width q ≤ 255 ∧
    ∀ s < B.game.secrets, ((B.rows.getD s .empty).get! q).toNat = B.reply q s

def layout (B : Board) : B.Layout where
  widths := tabulate B.game.questions B.width
  widths_eq q hq := by rw [getD_tabulate, if_pos hq]
  wins := tabulate B.game.questions fun q => (B.win q).getD (B.width q)
  wins_eq q hq := by rw [getD_tabulate, if_pos hq]
  narrow := allBelow (B.width · ≤ 255) B.game.questions && allBelow (fun s =>
    let row := B.rows.getD s .empty
    allBelow (fun q => (row.get! q).toNat = B.reply q s) B.game.questions) B.game.secrets
  narrow_eq h q hq := by
    simp only [Bool.and_eq_true, allBelow_iff, decide_eq_true_eq] at h
    exact ⟨h.1 q hq, fun s hs => h.2 s hs q hq⟩

/-- For each question, how it splits the groups among the candidates. -/
def Layout.survey (L : B.Layout) (S : List Nat) : Array Split :=
  if !chain (B.group · < B.group ·) S then
    tabulate B.game.questions fun q =>
      let width := L.widths.getD q 0
      .ofSizes (tabulate width fun r => B.objects (B.cell S q r)) width (L.wins.getD q 0)
  else if L.narrow then
    let rows := S.map (B.rows.getD · .empty)
    let objects := S.length
    collect B.game.questions fun q =>
      tallyBytes q objects (L.wins.getD q 0) rows (zeros.extract 0 (L.widths.getD q 0)) 0 0
  else
    tabulate B.game.questions fun q =>
      let width := L.widths.getD q 0
      .ofSizes (B.tally q S (.replicate width 0)) width (L.wins.getD q 0)

/-- `p` is how question `q` splits the candidates. -/
structure Splits (B : Board) (S : List Nat) (q : Nat) (p : Split) : Prop where
  has : p.Has (B.width q) fun r => B.objects (B.cell S q r)
  win : p.win = (B.win q).getD (B.width q)

def Surveyed (B : Board) (S : List Nat) (splits : Array Split) : Prop :=
  ∀ q < B.game.questions, B.Splits S q (splits.getD q {})

theorem Layout.surveyed (L : B.Layout) (i : B.Inside S) : B.Surveyed S (L.survey S) := by
  intro q hq
  unfold survey; split
  · simp only [getD_tabulate, if_pos hq, L.widths_eq q hq]
    exact ⟨Split.ofSizes_has.congr fun r hr => by rw [getD_tabulate, if_pos hr], L.wins_eq q hq⟩
  rename_i h
  have d : B.Distinct S :=
    (chain_sound (ok := (B.group · < B.group ·)) (R := (B.group · < B.group ·)) (by simpa using h)
      (by simp) fun _ _ _ => Nat.lt_trans).imp Nat.ne_of_lt
  have objects (r) : B.objects (B.cell S q r) = (B.cell S q r).length :=
    Distinct.objects (d.sublist cell_sublist)
  split <;> simp only [collect_eq, getD_tabulate, if_pos hq, L.widths_eq q hq]
  · obtain ⟨narrow, bytes⟩ := L.narrow_eq ‹_› q hq
    refine ⟨(tallyBytes_has narrow ?_ (counts_zeros narrow) (by simp) (by simp) (by simp)).congr
      fun r _ => ?_, tallyBytes_win.trans (L.wins_eq q hq)⟩
    · refine List.forall_mem_map.2 fun s hs => ?_
      rw [bytes s (i s hs), reply_eq]
      exact B.width_gt q hq s (i s hs)
    · rw [objects, cell, ← List.countP_eq_length_filter, List.countP_map, Nat.zero_add]
      exact List.countP_congr fun s hs => by rw [Function.comp, bytes s (i s hs)]
  · refine ⟨Split.ofSizes_has.congr fun r hr => ?_, L.wins_eq q hq⟩
    rw [tally_eq (by simpa), objects]
    simp [hr]

/-- The number of objects that the question names, as far as a byte can hold it. -/
@[inline] def named (p : Split) : Nat := (p.counts.get! p.win).toNat

/-- The number of cells in which play goes on. -/
@[inline] def going (p : Split) (free : Nat) : Nat :=
  if free = 0 then p.occupied - min (named p) 1 else p.crowded

variable {q : Nat} {p : Split}

theorem Splits.wins {r} (h : B.Splits S q p) (hr : r < B.width q) :
    B.win q = some r ↔ p.win = r := by
  rw [h.win]; cases B.win q <;> simp; omega

theorem Splits.named (h : B.Splits S q p) :
    named p = if p.win < B.width q then min (B.objects (B.cell S q p.win)) 255 else 0 := by
  split
  · exact h.has.counts.2 _ ‹_›
  · have : p.counts.data.size = B.width q := h.has.counts.1
    rw [Board.named, get!_eq, Array.getElem?_eq_none (by omega)]; rfl

/-- A sum over all the cells is one over the parts, and a term for the winning reply. -/
theorem Splits.sum (h : B.Splits S q p) (f : Nat → Nat) : sumTo f (B.width q) =
    sumTo (fun r => if B.win q = some r then 0 else f r) (B.width q) +
      if p.win < B.width q then f p.win else 0 := by
  rw [← sumTo_single, ← sumTo_add]
  exact sumTo_congr fun r hr => by have := h.wins hr; grind

theorem Splits.going (h : B.Splits S q p) : going p B.free =
    sumTo (fun r => goesOn (B.win q) B.free r (B.objects (B.cell S q r))) (B.width q) := by
  unfold Board.going; split
  · rw [h.has.occupied, h.sum, h.named, sumTo_congr (g := fun r =>
      goesOn (B.win q) B.free r (B.objects (B.cell S q r))) fun r _ => by grind [goesOn]]
    split <;> omega
  · have know : B.stop = .know := by grind [free]
    rw [h.has.crowded]
    exact sumTo_congr fun r _ => by simp [goesOn, free, Board.win, know]; split <;> omega

@[specialize] def greatest (f : Nat → Nat) : (n least : Nat) → Nat
  | 0, least => least
  | n + 1, least => greatest f n (max least (f n))

theorem le_greatest (f n least) :
    least ≤ greatest f n least ∧ ∀ i < n, f i ≤ greatest f n least := by
  induction n generalizing least with
  | zero => simp [greatest]
  | succ n ih => have := ih (max least (f n)); simp only [greatest]; grind

def shape (B : Board) (splits : Array Split) : Shape :=
  let free := B.free
  { free
    k := greatest (fun q => (splits.getD q {}).occupied) B.game.questions 2
    b := greatest (fun q => going (splits.getD q {}) free) B.game.questions 1 }

def namesOne (B : Board) (splits : Array Split) : Bool :=
  allBelow (fun q => named (splits.getD q {}) ≤ 1) B.game.questions

theorem shape_fits {splits} (i : B.Inside S) (all : B.Surveyed S splits)
    (one : B.namesOne splits = true) : B.Fits (B.shape splits) S := by
  refine ⟨(le_greatest ..).1, rfl, i, fun L sub d q hq => ?_⟩
  have h := all q hq
  have le (r c) (c1 : c ≤ 1) (h : B.objects (B.cell S q r) ≤ c) : (B.cell L q r).length ≤ c :=
    length_of_objects c1 h
      (fun s hs => by rw [mem_cell] at *; exact ⟨sub hs.1, hs.2⟩) (d.sublist cell_sublist)
  refine ⟨Nat.le_trans ?_ ((le_greatest ..).2 q hq), Nat.le_trans ?_ ((le_greatest ..).2 q hq), ?_⟩
  · rw [h.has.occupied]
    exact sumTo_le fun r _ => by have := le r 0; omega
  · rw [h.going]
    refine sumTo_le fun r _ => ?_
    have := le r _ B.free_le
    simp only [goesOn]; repeat' split
    all_goals omega
  · intro r hr w
    have := of_decide_eq_true (allBelow_iff.1 one q hq)
    rw [h.named, (h.wins hr).1 w, if_pos hr] at this
    exact le r 1 (Nat.le_refl _) (by omega)

end Carole.Board

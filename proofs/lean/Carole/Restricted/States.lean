import Carole.Tree.Questions
/-!
Play from a *state*: the candidates `S`, and in hard mode the guesses `A` that use all hints so far,
as the bits of a number. To count, the checker takes the board that has only the guesses allowed.
-/
namespace Carole

/-- A restriction as the checker holds it. -/
structure Law where
  hard : Bool
  guess : Nat → Nat
  /-- In hard mode, the guesses that a reply to a question leaves open. -/
  leaves : Nat → Nat → Nat
  first : Option Nat

def Law.Open (W : Law) (S : List Nat) (A q : Nat) : Prop :=
  if W.hard then A.testBit q = true else q ∈ S.map W.guess

/-- The places of the bits that are set. -/
def members (A : Nat) : List Nat :=
  if _ : A = 0 then [] else A.log2 :: members (A - 1 <<< A.log2)
decreasing_by rw [Nat.one_shiftLeft]; have := Nat.two_pow_pos A.log2; omega

theorem mem_members {A q : Nat} (h : A.testBit q) : q ∈ members A := by
  fun_induction members A with
  | case1 => simp at h
  | case2 A ne ih =>
    have le := (Nat.le_log2 ne).2 (Nat.ge_two_pow_of_testBit h)
    have := @Nat.lt_log2_self A
    have rest : A - 1 <<< A.log2 = A % 2 ^ A.log2 := by
      rw [Nat.one_shiftLeft, Nat.mod_eq_sub_mod (Nat.log2_self_le ne), Nat.mod_eq_of_lt (by omega)]
    refine List.mem_cons.2 ((Nat.eq_or_lt_of_le le).imp_right fun less => ih ?_)
    simp [rest, less, h]

namespace Board

variable {B : Board} {W : Law} {S T : List Nat} {A A' q c bound : Nat} {t : Strategy}
  {next : Nat → Strategy} {goal : Measure} {sh : Shape}

/-- On all the secrets, only the first guess may be asked. -/
def mayOpen (B : Board) (W : Law) (size q : Nat) : Bool :=
  size != B.game.secrets || W.first.all (· == q)

/-- The strategy solves the state, with guesses that are allowed. -/
def Follows (B : Board) (W : Law) : Strategy → List Nat → Nat → Prop
  | .stop, S, _ => B.Done S
  | .ask q next, S, A => q < B.game.questions ∧ W.Open S A q ∧ B.mayOpen W S.length q ∧
    ∀ r, Follows B W (next r) (B.part S q r) (A &&& W.leaves q r)

theorem Follows.after (h : B.Follows W (.ask q next) S A) (r) :
    B.Follows W (next r) (B.part S q r) (A &&& W.leaves q r) := h.2.2.2 r

theorem Follows.solves (h : B.Follows W t S A) : B.Solves t S := by
  induction t generalizing S A with
  | stop => exact h
  | ask q next ih => exact ⟨h.1, fun r => ih r (h.after r)⟩

/-- More guesses do no harm. Fewer candidates may, so there is no such theorem for them. -/
theorem Follows.mono (h : B.Follows W t S A) (sub : ∀ q, A.testBit q → A'.testBit q) :
    B.Follows W t S A' := by
  induction t generalizing S A A' with
  | stop => exact h
  | ask q next ih =>
    refine ⟨h.1, ?_, h.2.2.1, fun r => ih r (h.after r) fun p => ?_⟩
    · have := h.2.1; grind [Law.Open]
    · have := sub p; simp only [Nat.testBit_and]; grind

/-- From the state, every strategy costs at least `bound`. -/
def Needs (B : Board) (W : Law) (goal : Measure) (S : List Nat) (A bound : Nat) : Prop :=
  ∀ t c, B.Follows W t S A → goal.AtMost (B.depth t) S c → bound ≤ c

theorem Needs.max {a b} (ha : B.Needs W goal S A a) (hb : B.Needs W goal S A b) :
    B.Needs W goal S A (max a b) := fun t c h le => Nat.max_le.2 ⟨ha t c h le, hb t c h le⟩

theorem needs_zero : B.Needs W goal S A 0 := fun _ _ _ _ => Nat.zero_le _

/-! ## The board of the guesses allowed -/

/-- Some of a board's questions. -/
abbrev Menu (B : Board) := { Q : Array Nat // ∀ q ∈ Q, q < B.game.questions }

def menu (B : Board) (W : Law) (S : List Nat) (A : Nat) : B.Menu :=
  let all := if W.hard then members A else S.map W.guess
  ⟨(all.filter (· < B.game.questions)).toArray, by simp⟩

variable {Q : B.Menu}

/-- The menu has all that the state allows. -/
def Offers (Q : B.Menu) (W : Law) (S : List Nat) (A : Nat) : Prop :=
  ∀ q < B.game.questions, W.Open S A q → q ∈ Q.1

theorem menu_offers : Offers (B.menu W S A) W S A := fun q hq h => by
  have := @mem_members A q
  simp only [menu, List.mem_toArray, List.mem_filter, decide_eq_true_eq]
  grind [Law.Open]

theorem Offers.after (h : Offers Q W S A) (q r) :
    Offers Q W (B.part S q r) (A &&& W.leaves q r) := fun p hp ok => h p hp <| by
  have := (part_sublist (B := B) (S := S) (q := q) (r := r)).map W.guess |>.subset (a := p)
  simp only [Law.Open, Nat.testBit_and] at ok ⊢
  grind

theorem Menu.lt (Q : B.Menu) {i} (h : i < Q.1.size) : Q.1.getD i 0 < B.game.questions :=
  Q.2 _ (by simp [h])

/-- Question `i` of this board is item `i` of the menu. -/
def only (B : Board) (Q : B.Menu) : Board where
  game := { B.game with
    questions := Q.1.size
    reply := fun i s => B.reply (Q.1.getD i 0) s
    win := fun i => B.game.win (Q.1.getD i 0) }
  stop := B.stop
  rows := #[]
  rows_eq := by simp
  width i := B.width (Q.1.getD i 0)
  width_gt _ hi s hs := by simpa only [reply_eq] using B.width_gt _ (Q.lt hi) s hs
  groups := B.groups

theorem only_reply (i s) : (B.only Q).reply i s = B.reply (Q.1.getD i 0) s := reply_eq ..

theorem only_cell (i r) : (B.only Q).cell S i r = B.cell S (Q.1.getD i 0) r := by
  simp only [cell, only_reply]

theorem only_part (i r) : (B.only Q).part S i r = B.part S (Q.1.getD i 0) r := by
  simp only [part, only_cell]; rfl

theorem only_objects : (B.only Q).objects S = B.objects S := by
  fun_induction objects B S with
  | case1 | case2 => rfl
  | case3 s t S ih => rw [objects, ih]; rfl

theorem only_ask {i} (hi : i < Q.1.size)
    (h : ∀ r, ∃ t, (B.only Q).Solves t (B.part S (Q.1.getD i 0) r) ∧
      (B.only Q).depth t = B.depth (next r)) :
    ∃ next', (B.only Q).Solves (.ask i next') S ∧
      (B.only Q).depth (.ask i next') = B.depth (.ask (Q.1.getD i 0) next) := by
  obtain ⟨next', h⟩ := Classical.axiomOfChoice h
  exact ⟨next', ⟨hi, fun r => only_part i r ▸ (h r).1⟩,
    funext fun s => by rw [depth_ask, depth_ask, only_reply, (h _).2]⟩

theorem Offers.place (o : Offers Q W S A) (h : B.Follows W (.ask q next) S A) :
    ∃ i < Q.1.size, Q.1.getD i 0 = q := by
  obtain ⟨i, hi, e⟩ := Array.getElem_of_mem (o q h.1 h.2.1)
  exact ⟨i, hi, by simp [hi, e]⟩

/-- A strategy for the state is one on the menu's board, where nothing is restricted. -/
theorem Offers.solves (o : Offers Q W S A) (h : B.Follows W t S A) :
    ∃ t', (B.only Q).Solves t' S ∧ (B.only Q).depth t' = B.depth t := by
  induction t generalizing S A with
  | stop => exact ⟨.stop, h, rfl⟩
  | ask q next ih =>
    obtain ⟨i, hi, rfl⟩ := o.place h
    obtain ⟨_, found⟩ := only_ask hi fun r => ih r (o.after _ r) (h.after r)
    exact ⟨_, found⟩

theorem Offers.needs (o : Offers Q W S A) (hard : (B.only Q).Hard goal S bound) :
    B.Needs W goal S A bound := fun _ c h le =>
  have ⟨t, s, same⟩ := o.solves h
  hard c ⟨t, s, same ▸ le⟩

/-- `survey`, for the questions of a menu. -/
def Layout.surveyOf (L : B.Layout) (Q : B.Menu) (S : List Nat) : Array Split :=
  if chain (B.group · < B.group ·) S && L.narrow then
    let rows := S.map (B.rows.getD · .empty)
    let objects := S.length
    collect Q.1.size fun i =>
      let q := Q.1.getD i 0
      tallyBytes q objects (L.wins.getD q 0) rows (zeros.extract 0 (L.widths.getD q 0)) 0 0
  else
    let all := L.survey S
    collect Q.1.size fun i => all.getD (Q.1.getD i 0) {}

theorem Layout.surveyedOf (L : B.Layout) (inside : B.Inside S) :
    (B.only Q).Surveyed S (L.surveyOf Q S) := by
  intro i (hi : i < Q.1.size)
  have same : (L.surveyOf Q S).getD i {} = (L.survey S).getD (Q.1.getD i 0) {} := by
    have item {n j} (f : Nat → Split) (h : j < n) : (collect n f).getD j {} = f j := by
      rw [collect_eq, getD_tabulate, if_pos h]
    by_cases h : chain (B.group · < B.group ·) S && L.narrow
    · rw [surveyOf, if_pos h]
      rw [Bool.and_eq_true] at h
      simp only [survey, h.1, h.2, Bool.not_true, Bool.false_eq_true, if_false, if_true]
      rw [item _ hi, item _ (Q.lt hi)]
    · rw [surveyOf, if_neg h]; exact item _ hi
  have h := L.surveyed inside _ (Q.lt hi)
  rw [same]
  exact ⟨h.has.congr fun r _ => by rw [only_objects, only_cell], h.win⟩

/-! ## The tests that a guess may pass -/

/-- A strategy that starts with `q` costs at least `bound`, or else another is cheaper. -/
def Answered (B : Board) (W : Law) (goal : Measure) (S : List Nat) (A bound q : Nat) : Prop :=
  ∀ next c, B.Follows W (.ask q next) S A → goal.AtMost (B.depth (.ask q next)) S c →
    bound ≤ c ∨ ∃ c' < c, ∃ t, B.Follows W t S A ∧ goal.AtMost (B.depth t) S c'

theorem needs_of_answered (going : ¬B.Done S) (h : ∀ q, B.Answered W goal S A bound q) :
    B.Needs W goal S A bound := by
  intro t c
  induction c using Nat.strongRecOn generalizing t with | _ c ih =>
  intro s le
  cases t with
  | stop => exact absurd s going
  | ask q next =>
    obtain h | ⟨c', less, t, s, le⟩ := h q next c s le
    · exact h
    · have := ih c' less t s le; omega

theorem Offers.answered {i} (o : Offers Q W S A) (hi : i < Q.1.size)
    (dear : (B.only Q).Dear goal S bound i) : B.Answered W goal S A bound (Q.1.getD i 0) :=
  fun _ c h le =>
    have ⟨next, s, same⟩ := only_ask hi fun r => (o.after _ r).solves (h.after r)
    .inl (dear next c s (same ▸ le))

theorem answered_of_idle (h : B.together q S = true) : B.Answered W goal S A bound q := by
  intro next c s le
  obtain _ | ⟨a, S⟩ := S
  · cases h
  simp only [together, Bool.and_eq_true, List.all_eq_true, beq_iff_eq, bne_iff_ne] at h
  have all : ∀ x ∈ a :: S, B.reply q x = B.reply q a := List.forall_mem_cons.2 ⟨rfl, h.1⟩
  have whole : B.part (a :: S) q (B.reply q a) = a :: S := by
    rw [part, if_neg h.2]; exact List.filter_eq_self.2 fun x hx => decide_eq_true (all x hx)
  have ⟨pos, cheaper⟩ := atMost_pred (g := B.depth (next (B.reply q a))) (by simp)
    (fun x hx => by rw [depth_ask, all x hx]) le
  exact .inr ⟨c - 1, by omega, _, (whole ▸ s.after _).mono (by simp +contextual), cheaper⟩

theorem answered_of_part {r} (ne : S ≠ [])
    (hard : B.Needs W .worst (B.part S q r) (A &&& W.leaves q r) (bound - 1)) :
    B.Answered W .worst S A bound q := fun _ _ s le => .inl <| by
  have ⟨_, below⟩ := worst_part (r := r) ne le
  have := hard _ _ (s.after r) below
  omega

theorem answered_of_parts {limit} {each : Nat → Nat} (i : B.Inside S)
    (hard : ∀ r < B.width q,
      B.Needs W (.total (limit.map (· - 1))) (B.part S q r) (A &&& W.leaves q r) (each r))
    (h : bound ≤ sumTo each (B.width q) + S.length) : B.Answered W (.total limit) S A bound q :=
  fun _ _ s le => .inl <| Nat.le_trans h <|
    total_parts i s.1 le fun r hr c => hard r hr _ c (s.after r)

end Board
end Carole

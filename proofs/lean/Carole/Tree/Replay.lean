import Carole.Tree.Setup
import Carole.Refute
import Carole.Fixed.Bounds
/-! Replaying a strategy, and both bounds for questions that are chosen beforehand. -/
namespace Carole.Board

variable {B : Board} {S : List Nat}

def known (B : Board) : List Nat → Bool
  | [] => true
  | s :: S => S.all (B.game.object · == B.game.object s) ||
      S.all fun t => allBelow (fun q => B.reply q t == B.reply q s) B.game.questions

theorem known_sound (h : B.known S = true) : B.game.Known S := by
  obtain _ | ⟨a, S⟩ := S
  · simp [Game.Known]
  simp only [known, Bool.or_eq_true, List.all_eq_true, beq_iff_eq, allBelow_iff, reply_eq] at h
  exact h.imp (by grind) (by grind)

def over (B : Board) (S : List Nat) : Bool := if B.stop = .know then B.known S else S.isEmpty

/-- The strategy, made to stop after replies that no secret gives. -/
def trim (B : Board) : Strategy → Strategy
  | .stop => .stop
  | .ask q next => .ask q fun r => if r < B.width q then trim B (next r) else .stop

def solves (B : Board) : Strategy → List Nat → Bool
  | .stop, S => B.over S
  | .ask q next, S =>
    let parts := B.parts S q
    q < B.game.questions && allBelow (fun r => solves B (next r) (parts.getD r [])) (B.width q)

theorem solves_sound {t} (i : B.Inside S) (h : B.solves t S = true) :
    B.game.Solves B.stop (B.trim t) S := by
  induction t generalizing S with
  | stop =>
    simp only [solves, over] at h; simp only [trim, Game.Solves]
    split <;> simp_all [known_sound]
  | ask q next ih =>
    simp only [solves, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff] at h
    refine ⟨h.1, fun r => ?_⟩
    simp only [← part_eq]; split
    · exact ih r (i.mono part_sublist.subset) (parts_eq ‹r < _› ▸ h.2 r ‹_›)
    · have : B.part S q r = [] := List.eq_nil_iff_forall_not_mem.2 fun s hs => by
        have hs := mem_part.1 hs
        have := B.width_gt q h.1 s (i s hs.1)
        rw [reply_eq] at hs; omega
      simp [this, Game.Solves, Game.Known]

/-- The strategy finds every secret, and costs exactly `c`. -/
def costs (B : Board) (t : Strategy) (goal : Measure) (c : Nat) : Bool :=
  let S := List.range B.game.secrets
  B.solves t S &&
    let depths := S.map (B.depth (B.trim t))
    match goal with
    | .worst => depths.all (· ≤ c) && depths.contains c
    | .total limit => depths.sum == c && limit.all fun d => depths.all (· ≤ d)

theorem costs_sound {t goal c} (h : B.costs t goal c = true) :
    B.game.Costs B.stop goal (B.trim t) c := by
  simp only [costs, Bool.and_eq_true] at h
  refine ⟨solves_sound (by simp [Inside]) h.1, ?_⟩
  have h := h.2
  cases goal with
  | worst => simp at h; simpa [Measure.AtMost] using h.1
  | total limit =>
    simp only [Bool.and_eq_true, beq_iff_eq] at h
    exact ⟨Nat.le_of_eq h.1, fun d e => by simpa [e] using h.2⟩

/-! ## Fixed questions -/

def separates (B : Board) : List Nat → List Nat → Bool
  | [], S => B.known S
  | q :: Q, S => B.known S || allBelow (fun r => separates B Q (B.cell S q r)) (B.width q)

theorem separates_sound {Q s} (h : B.separates Q S = true) (valid : ∀ q ∈ Q, q < B.game.questions)
    (hs : s < B.game.secrets) :
    B.game.Known (S.filter fun t => Q.all fun q => B.game.reply q t = B.game.reply q s) := by
  have less {S : List Nat} {p} (h : B.known S = true) : B.game.Known (S.filter p) :=
    (known_sound h).imp (by grind) (by grind)
  induction Q generalizing S with
  | nil => exact less h
  | cons q Q ih =>
    simp only [separates, Bool.or_eq_true, allBelow_iff] at h
    rw [List.forall_mem_cons] at valid
    refine h.elim less fun h => ?_
    simpa only [cell, List.filter_filter, reply_eq, List.all_cons, Bool.and_comm] using
      ih (h _ (B.width_gt q valid.1 s hs)) valid.2

def solvedBy (B : Board) (Q : List Nat) : Bool :=
  Q.all (· < B.game.questions) && B.separates Q (List.range B.game.secrets)

theorem solvedBy_sound {Q} (h : B.solvedBy Q = true) : B.game.SolvedBy Q := by
  simp only [solvedBy, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  exact ⟨h.1, fun _ => separates_sound h.2 h.1⟩

theorem Grouped.alike {Q s t} (g : B.Grouped) (h : B.game.SolvedBy Q) (hs : s < B.game.secrets)
    (ht : t < B.game.secrets) (e : ∀ q ∈ Q, B.reply q t = B.reply q s) : B.group s = B.group t := by
  simp only [reply_eq] at e
  refine g.known (fun x hx => ?_) (h.2 s hs) s (by simpa) t (by simpa using ⟨ht, e⟩)
  simp only [List.mem_filter, List.mem_range, List.all_eq_true, decide_eq_true_eq, Twins,
    reply_eq] at hx ⊢
  exact ⟨hx.1, fun y hy twins => ⟨hy, fun q hq => twins q (h.1 q hq) ▸ hx.2 q hq⟩⟩

theorem Grouped.tells {Q} (g : B.Grouped) (h : B.game.SolvedBy Q) : B.Tells Q :=
  ⟨h.1, fun _ hs _ ht alike => (g.alike h ht hs alike).symm⟩

/-- A fixed set is a strategy. -/
theorem Grouped.can {Q} (g : B.Grouped) (know : B.stop = .know) (h : B.game.SolvedBy Q) :
    B.Can .worst (List.range B.game.secrets) Q.length := by
  suffices ∀ Q : List Nat, (∀ q ∈ Q, q < B.game.questions) → ∃ t, (∀ s, B.depth t s = Q.length) ∧
      ∀ S : List Nat, (∀ s ∈ S, ∀ t ∈ S, (∀ q ∈ Q, B.reply q t = B.reply q s) →
        B.group s = B.group t) → B.Solves t S by
    obtain ⟨t, d, s⟩ := this Q h.1
    exact ⟨t, s _ fun s hs t ht => g.alike h (List.mem_range.1 hs) (List.mem_range.1 ht),
      fun s _ => Nat.le_of_eq (d s)⟩
  intro Q valid
  induction Q with
  | nil => exact ⟨.stop, fun _ => rfl, fun S h s hs t ht => ⟨know, h s hs t ht (by simp)⟩⟩
  | cons q Q ih =>
    rw [List.forall_mem_cons] at valid
    obtain ⟨t, d, s⟩ := ih valid.2
    refine ⟨.ask q fun _ => t, fun s => by rw [depth_ask, d]; rfl,
      fun S h => ⟨valid.1, fun r => s _ fun a ha b hb e => ?_⟩⟩
    rw [mem_part] at ha hb
    exact h a ha.1 b hb.1 (List.forall_mem_cons.2 ⟨by omega, e⟩)

def parted (B : Board) (pairs : Array (Nat × Nat)) (q i : Nat) : Bool :=
  let pair := pairs.getD i (0, 0)
  B.reply q pair.1 != B.reply q pair.2

/-- No `picks` questions tell apart all of these pairs. -/
def confuses (B : Board) (pairs : Array (Nat × Nat)) (picks : Nat)
    (steps : List Refute.Step) : Bool :=
  pairs.all (fun (a, b) => a < B.game.secrets && b < B.game.secrets && B.group a != B.group b) &&
    Refute.check (B.parted pairs) steps
      [⟨List.range B.game.questions, (List.range pairs.size).reverse, picks, 0⟩]

theorem confuses_sound {pairs picks steps Q} (ok : B.confuses pairs picks steps = true)
    (g : B.Grouped) (h : B.game.SolvedBy Q) : picks < Q.length := by
  simp only [confuses, Bool.and_eq_true, Array.all_eq_true, decide_eq_true_eq, bne_iff_ne] at ok
  refine Nat.lt_of_not_le fun le => ?_
  obtain ⟨i, hi, same⟩ := List.countP_pos_iff.1
    (Refute.check_sound ok.2 _ List.mem_cons_self Q (fun q hq => List.mem_range.2 (h.1 q hq)) le)
  have hi : i < pairs.size := by simpa using hi
  obtain ⟨⟨a, b⟩, other⟩ := ok.1 i hi
  exact other (g.alike h b a (by simpa [parted, hi] using same)).symm

end Carole.Board

import Carole.Liar.Check
import Carole.Spencer.Opening
/-! The liar game for every number of questions, from constants and finitely many rows. -/
namespace Carole.Spencer
open Liar

/-- The most numbers for one number of questions, with the evidence for both bounds. -/
structure Row where
  answer : Nat
  strategy : Array Step
  adversary : Adversary

def Row.check (row : Row) (k q : Nat) : Bool :=
  checkStrategy row.strategy (start row.answer k) q &&
    row.adversary.check (start (row.answer + 1) k) q

theorem Row.check_sound {row : Row} {k q} (h : row.check k q = true) (n) :
    PaulWins n k (fun _ => 0) q ↔ n ≤ row.answer := by
  rw [Row.check, Bool.and_eq_true] at h
  have won := wins_fresh.1 ((paulWins_iff ..).2 (start_get row.answer k ▸ checkStrategy_sound h.1))
  exact ⟨checkMost_sound h.2, fun le => wins_fresh.2 (won.mono fun _ => Nat.mul_le_mul_right _ le)⟩

/-- The constants, and a row for each smaller number of questions. -/
structure Evidence (Entry : Type := Row) where
  R : Nat
  L : Nat
  M : Nat
  base : Position
  strategy : Array Step
  rows : List Entry

namespace Evidence

variable (e : Evidence) (k q₀ : Nat)

def table : List Nat := (e.rows.take q₀).map (·.answer)

/-- The Main Theorem holds from `M` on, and the test is exact where the rows end. -/
def ConstantsFit {Entry} (e : Evidence Entry) (k squares : Nat) : Prop :=
  Fit k e.R e.L e.M e.base.get ∧ checkStrategy e.strategy e.base e.R = true ∧
    e.M + k ≤ e.rows.length ∧ k < e.rows.length ∧ Spacious k squares e.rows.length

def RowsHold : Prop := ∀ q (_ : q < e.rows.length), e.rows[q].check k q = true

/-- The test passes no more than a row's answer from `q₀` on, but it does just before. -/
def Threshold : Prop :=
  k ≤ q₀ ∧ q₀ ≤ e.rows.length ∧ ∀ q (_ : q < e.rows.length),
    (q₀ ≤ q → passes (e.rows[q].answer + 1) q k = false ∧
      2 ^ q < (e.rows[q].answer + 2) * ball q k) ∧
    (q + 1 = q₀ → k ≤ q → passes (e.rows[q].answer + 1) q k = true)

instance {Entry k squares} {e : Evidence Entry} : Decidable (e.ConstantsFit k squares) :=
  inferInstanceAs (Decidable (_ ∧ _))
instance : Decidable (e.RowsHold k) := Nat.decidableBallLT _ _
instance : Decidable (e.Threshold k q₀) :=
  @instDecidableAnd _ _ _ (@instDecidableAnd _ _ _ (Nat.decidableBallLT _ _))

end Evidence

/-- The whole answer for `k` lies: the table, then the test, from the least possible `q₀`. -/
def Solved (k q₀ : Nat) (table : List Nat) (M : Nat) : Prop :=
  IsLeast (ExactFrom k) q₀ ∧ table.length = q₀ ∧ Answers k table ∧ MainTheorem k M

theorem Evidence.solved {e : Evidence} {k q₀}
    (constants : e.ConstantsFit k (2 ^ k * (2 ^ k + 7) + 1)) (rows : e.RowsHold k)
    (threshold : e.Threshold k q₀) : Solved k q₀ (e.table q₀) e.M := by
  obtain ⟨fit, base, late, more, space⟩ := constants
  obtain ⟨defined, within, tests⟩ := threshold
  have main := pennies_win fit (checkStrategy_sound base)
  have row (q h) := Row.check_sound (rows q h)
  have length : (e.table q₀).length = q₀ := by simp [table, within]
  refine ⟨⟨⟨defined, fun q le n => ?_⟩, fun c exact => ?_⟩, length, fun q h n => ?_,
    main.mainTheorem⟩
  · by_cases listed : q < e.rows.length
    case neg => exact (exact_from main late more space).2 q (by omega) n
    have kq : k ≤ q := by omega
    obtain ⟨fails, heavy⟩ := (tests q listed).1 le
    refine ⟨passes_of_wins kq, fun h => (row q listed n).2 ?_⟩
    have := Nat.lt_of_mul_lt_mul_right (Nat.lt_of_le_of_lt (h.volume kq) heavy)
    have : n ≠ e.rows[q].answer + 1 := fun same => by
      rw [← same, (passes_eq kq).2 h] at fails; cases fails
    omega
  · refine Nat.le_of_not_lt fun lt => ?_
    have := exact.1
    have listed : q₀ - 1 < e.rows.length := by omega
    have wrong := (passes_eq (by omega)).1 ((tests _ listed).2 (by omega) (by omega))
    exact Nat.not_succ_le_self _ ((row _ listed _).1 ((exact.2 _ (by omega) _).2 wrong))
  · simpa [table] using row q (by omega) n

/-- Where the test is exact, the answer is the volume bound or one less. -/
theorem ExactFrom.within_one {k q₀ q n} (h : ExactFrom k q₀) (le : q₀ ≤ q) (lt : k < q)
    (spare : (n + 1) * ball q k ≤ 2 ^ q) : PaulWins n k (fun _ => 0) q :=
  (h.2 q le n).2 (passes_of_spare lt spare)

end Carole.Spencer

import Carole.Variant.Counts
/-! Cuts: linear inequalities that hold in every position from which Paul finds the number. -/
namespace Carole.Variant
open Spencer (Legal)

inductive Derivation
  | ending
  | question (cited : Array Nat)
  | sum (divisor : Nat) (terms : List (Nat × Nat))

/-- A chip with `j` lies left has the price `prices[j]`. A position that is won in `q` costs at
most `bound`. -/
structure Cut where
  q : Nat
  k : Nat
  prices : Array Nat
  bound : Nat
  why : Derivation

instance : Inhabited Cut := ⟨0, 0, #[], 0, .ending⟩

@[inline] def Cut.price (c : Cut) (j : Nat) : Nat := c.prices.getD j 0

def cost (k : Nat) (price T : Nat → Nat) : Nat := sumTo (fun j => price j * cell T j) (k + 1)

def Cut.Holds (channel : Channel) (c : Cut) : Prop :=
  ∀ T, Legal c.k T → Wins ⟨channel, .find⟩ c.k c.q T → cost c.k c.price T ≤ c.bound

/-- The price of a chip that has `j` lies left, after a reply that is not true of it. -/
def priceIfFalse (mayBeFalse : Bool) (price : Nat → Nat) : Nat → Nat
  | 0 => 0
  | j + 1 => if mayBeFalse then price j else 0

def Cut.check (channel : Channel) (cuts : Array Cut) (place : Nat) (c : Cut) : Bool :=
  let fits (q i : Nat) := i < place && cuts[i]!.q == q && cuts[i]!.k == c.k
  match c.why with
  | .ending => c.q == 0 && allBelow (c.price · ≤ c.bound) (c.k + 1)
  | .question cited =>
    let t := channel.replies
    let next (r : Nat) := cuts[cited[r]!]!
    let ifFalse (r : Nat) := priceIfFalse (channel.mayBeFalse r) (next r).price
    0 < c.q && allBelow (fun r => fits (c.q - 1) cited[r]!) t &&
      sumTo (next · |>.bound) t ≤ c.bound && allBelow (fun j =>
        let all := sumTo (ifFalse · j) t
        allBelow (fun r => c.price j + ifFalse r j ≤ (next r).price j + all) t) (c.k + 1)
  | .sum divisor terms =>
    let total (f : Cut → Nat) := (terms.map fun term => term.1 * f cuts[term.2]!).sum
    0 < divisor && terms.all (fits c.q ·.2) && total (·.bound) / divisor ≤ c.bound &&
      allBelow (fun j => c.price j ≤ total (·.price j) / divisor) (c.k + 1)

variable {k : Nat} {T price part : Nat → Nat}

theorem cost_at_most {most} (l : Legal k T) (h : ∀ j < k + 1, price j ≤ most) :
    cost k price T ≤ most * T 0 := by
  have chips (n) : sumTo (cell T) n + T n = T 0 := by
    induction n with
    | zero => simp [sumTo]
    | succ n ih => have := l.falls n; rw [sumTo, cell]; omega
  rw [← chips (k + 1), l.zero _ (Nat.lt_succ_self k), Nat.add_zero, ← sumTo_mul]
  exact sumTo_le fun j lt => Nat.mul_le_mul_right _ (h j lt)

theorem cost_after (l : Legal k T) (h : ∀ j, part j ≤ cell T j) (may price) :
    cost k price (after may k T part) = sumTo (fun j =>
      price j * part j + priceIfFalse may price j * (cell T j - part j)) (k + 1) := by
  have cells (j) : price j * cell (after may k T part) j =
      price j * part j + priceIfFalse may price (j + 1) * (cell T (j + 1) - part (j + 1)) := by
    rw [cell, after_step l h may j, Nat.add_sub_cancel_left, Nat.mul_add, priceIfFalse]
    split <;> simp
  have moved (f : Nat → Nat) (n) : sumTo (fun j => f (j + 1)) n + f 0 = sumTo f n + f n := by
    induction n <;> grind [sumTo]
  have moved := moved (fun j => priceIfFalse may price j * (cell T j - part j)) (k + 1)
  have empty : cell T (k + 1) = 0 := by simp [cell, l.zero (k + 1)]
  have penny : priceIfFalse may price 0 = 0 := rfl
  simp only [empty, penny, Nat.zero_sub, Nat.zero_mul, Nat.mul_zero, Nat.add_zero] at moved
  simp only [cost, cells, sumTo_add, moved]

/-- The chips of one cell cost no more before a move than after all its replies together. -/
theorem cell_cost {t a x} {v ifTrue ifFalse : Nat → Nat} (all : sumTo v t = x)
    (h : ∀ r < t, a + ifFalse r ≤ ifTrue r + sumTo ifFalse t) :
    a * x ≤ sumTo (fun r => ifTrue r * v r + ifFalse r * (x - v r)) t := by
  have each := sumTo_le fun r lt => Nat.mul_le_mul_right (v r) (h r lt)
  have rest : sumTo (fun r => ifFalse r * (x - v r) + ifFalse r * v r) t = sumTo ifFalse t * x := by
    rw [Nat.mul_comm, ← sumTo_mul]
    exact sumTo_congr fun r lt => by
      rw [← Nat.mul_add, Nat.sub_add_cancel (all ▸ le_sumTo lt), Nat.mul_comm]
  simp only [Nat.add_mul, sumTo_add, sumTo_mul, all] at each rest ⊢
  omega

theorem Cut.check_sound {channel cuts place} {c : Cut} (h : c.check channel cuts place = true)
    (ih : ∀ i < place, cuts[i]!.Holds channel) : c.Holds channel := by
  intro T l won
  have cite {q U} (i) (fits : (i < place ∧ cuts[i]!.q = q) ∧ cuts[i]!.k = c.k) (l : Legal c.k U)
      (won : Wins ⟨channel, .find⟩ c.k q U) : cost c.k cuts[i]!.price U ≤ cuts[i]!.bound := by
    have := ih i fits.1.1 U
    rw [fits.1.2, fits.2] at this
    exact this l won
  unfold Cut.check at h
  split at h <;> simp only [Bool.and_eq_true, allBelow_iff, decide_eq_true_eq, beq_iff_eq,
    List.all_eq_true] at h
  · rw [h.1] at won
    exact Nat.le_trans (cost_at_most l h.2) (by simpa using Nat.mul_le_mul_left c.bound won)
  · obtain ⟨⟨⟨pos, fits⟩, bound⟩, prices⟩ := h
    rw [← Nat.sub_add_cancel pos] at won
    obtain ⟨v, m, won⟩ := won
    refine Nat.le_trans (Nat.le_trans ?_ (sumTo_le fun r lt =>
      cite _ (fits r lt) (after_legal l (m.le lt) _) (won r lt))) bound
    rw [sumTo_congr fun r lt => cost_after l (m.le lt) _ _, sumTo_swap]
    exact sumTo_le fun j lt => cell_cost (Nat.eq_sub_of_add_eq' (m j)) (prices j lt)
  · rename_i divisor terms _
    obtain ⟨⟨⟨pos, fits⟩, bound⟩, prices⟩ := h
    have linear (terms : List (Nat × Nat)) :
        cost c.k (fun j => (terms.map fun term => term.1 * cuts[term.2]!.price j).sum) T =
          (terms.map fun term => term.1 * cost c.k cuts[term.2]!.price T).sum := by
      induction terms with
      | nil => simp [cost]
      | cons term terms ih =>
        simp only [List.map_cons, List.sum_cons, ← ih]
        simp only [cost, Nat.add_mul, sumTo_add, Nat.mul_assoc, sumTo_mul]
    refine Nat.le_trans ((Nat.le_div_iff_mul_le pos).2 (Nat.le_trans ?_ (sum_le fun term mem =>
      Nat.mul_le_mul_left _ (cite _ (fits term mem) l won)))) bound
    rw [← linear, Nat.mul_comm, cost, ← sumTo_mul]
    refine sumTo_le fun j lt => ?_
    rw [← Nat.mul_assoc, Nat.mul_comm divisor]
    exact Nat.mul_le_mul_right _ ((Nat.le_div_iff_mul_le pos).1 (prices j lt))

def checkCuts (channel : Channel) (cuts : Array Cut) : Bool :=
  allBelow (fun i => cuts[i]!.check channel cuts i) cuts.size

theorem checkCuts_sound {channel cuts} (h : checkCuts channel cuts = true) :
    ∀ c ∈ cuts, c.Holds channel := by
  have all (i) (lt : i < cuts.size) : cuts[i]!.Holds channel := by
    induction i using Nat.strongRecOn with
    | _ i ih => exact Cut.check_sound (allBelow_iff.1 h i lt) fun j _ => ih j ‹_› (by omega)
  intro c mem
  obtain ⟨i, lt, rfl⟩ := Array.getElem_of_mem mem
  simpa [lt] using all i lt

end Carole.Variant

import Carole.General.Play
import Carole.Refute
/-! Questions that are chosen beforehand, and refuting a set cover within a budget. -/
namespace Carole.Budget

structure Case where
  allowed : List Nat
  left : List Nat
  budget : Nat

variable (covers : Nat → Nat → Bool) (cost : Nat → Nat)

def Covered (C left : List Nat) : Prop := ∀ e ∈ left, ∃ q ∈ C, covers q e = true

def Case.Refuted (c : Case) : Prop :=
  ∀ C ⊆ c.allowed, Covered covers C c.left → c.budget < (C.map cost).sum

/-- Charge each element what all its sets can still pay from their funds. Is that over the budget? -/
def overdrawn : (left : List Nat) → (funds : List (Nat × Nat)) → (budget : Nat) → Bool
  | [], _, _ => false
  | e :: left, funds, budget =>
    ((funds.filter (covers ·.1 e)).map (·.2)).min?.all fun price =>
      budget < price || overdrawn left
        (funds.map fun f => (f.1, if covers f.1 e then f.2 - price else f.2)) (budget - price)

/-- A case for each option, unless an earlier one, which costs no more, covers as much. -/
def options (c : Case) (others : List Nat) : (earlier later : List Nat) → List Case
  | _, [] => []
  | earlier, o :: later =>
    let held := c.left.filter (covers o)
    let rest := options c others (o :: earlier) later
    if earlier.any fun p => cost p ≤ cost o && held.all (covers p) then rest
    else ⟨others ++ later, c.left.filter (!covers o ·), c.budget - cost o⟩ :: rest

/-- The sets that hold `e`, by rising cost, then by falling size, then by index. -/
def ordered (c : Case) (e : Nat) : List Nat :=
  let keyed := (c.allowed.filter (covers · e)).map fun q =>
    (q, [cost q, c.left.countP (!covers q ·), q])
  (keyed.mergeSort fun a b => a.2 ≤ b.2).map (·.1)

def Case.affordable (c : Case) : Case := { c with allowed := c.allowed.filter (cost · ≤ c.budget) }

/-- A step charges the elements, or branches on one of them. -/
def check : List (Option Nat) → List Case → Bool
  | [], [] => true
  | step :: steps, c :: cases =>
    let c := c.affordable cost
    match step with
    | none =>
      overdrawn covers c.left (c.allowed.map fun q => (q, cost q)) c.budget && check steps cases
    | some e => c.left.contains e && check steps
      (options covers cost c (c.allowed.filter (!covers · e)) [] (ordered covers cost c e) ++ cases)
  | _, _ => false

variable {covers cost}

theorem sum_without {C : List Nat} {q} (f : Nat → Nat) (h : q ∈ C) :
    f q + ((C.filter (· != q)).map f).sum ≤ (C.map f).sum := by
  induction C with
  | nil => cases h
  | cons x C ih => have := General.sum_split f (· != q) C; grind

theorem overdrawn_sound {left budget} {allowed C : List Nat} {funds : Nat → Nat}
    (h : overdrawn covers left (allowed.map fun q => (q, funds q)) budget = true)
    (sub : C ⊆ allowed) (all : Covered covers C left) : budget < (C.map funds).sum := by
  induction left generalizing funds budget with
  | nil => cases h
  | cons e left ih =>
    obtain ⟨⟨q, hq, holds⟩, all⟩ := List.forall_mem_cons.1 all
    have mem : funds q ∈ ((allowed.map fun q => (q, funds q)).filter (covers ·.1 e)).map (·.2) :=
      List.mem_map.2 ⟨(q, _), List.mem_filter.2 ⟨List.mem_map_of_mem (sub hq), holds⟩, rfl⟩
    obtain ⟨price, found⟩ := Option.isSome_iff_exists.1 (List.isSome_min?_of_mem mem)
    have least := (List.min?_eq_some_iff.1 found).2 _ mem
    rw [overdrawn, found, Option.all_some, List.map_map] at h
    let rest q := if covers q e then funds q - price else funds q
    have paid : (C.map rest).sum + price ≤ (C.map funds).sum := by
      have p := List.perm_cons_erase hq
      have : ((C.erase q).map rest).sum ≤ ((C.erase q).map funds).sum := sum_le (by grind)
      rw [(p.map rest).sum_nat, (p.map funds).sum_nat]
      simp only [List.map_cons, List.sum_cons]; grind
    obtain h | h := Bool.or_eq_true_iff.1 h
    · have := of_decide_eq_true h; omega
    · have := ih (funds := rest) h all; omega

/-- No cover within the budget uses the set `o`. -/
def Useless (covers : Nat → Nat → Bool) (cost : Nat → Nat) (c : Case) (o : Nat) : Prop :=
  ∀ C ⊆ c.allowed, Covered covers C c.left → o ∈ C → c.budget < (C.map cost).sum

theorem options_sound {c others earlier later}
    (h : ∀ d ∈ options covers cost c others earlier later, d.Refuted covers cost)
    (all : ∀ q ∈ c.allowed, q ∈ others ∨ q ∈ earlier ∨ q ∈ later) (sub : earlier ⊆ c.allowed)
    (sub' : later ⊆ c.allowed) (old : ∀ p ∈ earlier, Useless covers cost c p) :
    ∀ o ∈ later, Useless covers cost c o := by
  induction later generalizing earlier with
  | nil => simp
  | cons o later ih =>
    have first : Useless covers cost c o := by
      intro C hC covered ho
      have less := sum_without cost ho
      simp only [options] at h; split at h
      · rename_i inside
        simp only [List.any_eq_true, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at inside
        obtain ⟨p, hp, cheap, inside⟩ := inside
        have := old p hp (p :: C.filter (· != o)) (by grind) (fun e he => by
          obtain ⟨q, hq, holds⟩ := covered e he
          by_cases same : q = o
          · exact ⟨p, by simp, inside e (by grind)⟩
          · exact ⟨q, by grind, holds⟩) (by simp)
        simp only [List.map_cons, List.sum_cons] at this; omega
      · by_cases used : ∃ p ∈ earlier, p ∈ C
        · obtain ⟨p, hp, hpC⟩ := used; exact old p hp C hC covered hpC
        have := h _ List.mem_cons_self (C.filter (· != o)) (fun q hq => by
          have hq := List.mem_filter.1 hq
          have := all q (hC hq.1); simp only; grind) fun e he => by
          obtain ⟨he, missed⟩ := List.mem_filter.1 he
          exact (covered e he).imp fun q => by grind
        simp only at this; omega
    refine List.forall_mem_cons.2 ⟨first, ih (earlier := o :: earlier) (fun d hd => h d ?_)
      (fun q hq => by have := all q hq; grind) (by grind) (by grind)
      (List.forall_mem_cons.2 ⟨first, old⟩)⟩
    simp only [options]; split <;> simp [hd]

theorem mem_ordered {c e q} : q ∈ ordered covers cost c e ↔ q ∈ c.allowed ∧ covers q e = true := by
  rw [ordered, ((List.mergeSort_perm ..).map _).mem_iff]; simp [Function.comp_def]

theorem refuted_of_affordable {c : Case} (h : (c.affordable cost).Refuted covers cost) :
    c.Refuted covers cost := fun C sub covered => Nat.lt_of_not_le fun le =>
  Nat.not_lt.2 le <| h C (fun q hq => List.mem_filter.2
    ⟨sub hq, by have := sum_without cost hq; simp; omega⟩) covered

theorem check_sound {steps cases} (h : check covers cost steps cases = true) :
    ∀ c ∈ cases, c.Refuted covers cost := by
  induction steps generalizing cases with
  | nil => cases cases <;> simp [check] at h ⊢
  | cons step steps ih =>
    obtain _ | ⟨c, cases⟩ := cases
    · simp
    obtain _ | e := step <;> simp only [check, Bool.and_eq_true, List.contains_iff_mem] at h
    · exact List.forall_mem_cons.2 ⟨refuted_of_affordable fun _ => overdrawn_sound h.1, ih h.2⟩
    have ih := List.forall_mem_append.1 (ih h.2)
    refine List.forall_mem_cons.2 ⟨refuted_of_affordable fun C sub covered => ?_, ih.2⟩
    obtain ⟨q, hq, holds⟩ := covered e h.1
    exact options_sound ih.1 (fun q hq => by simp [mem_ordered, hq]) (by simp)
      (fun q hq => (mem_ordered.1 hq).1) (by simp) q (mem_ordered.2 ⟨sub hq, holds⟩) C sub covered hq

end Budget

namespace General

variable {G : General} {Q : List Nat}

theorem useful_comm {a b q} (h : G.Useful [a, b] q) : G.Useful [b, a] q := h.mono (by simp)

/-- Try every two secrets. -/
def solvesPairs (G : General) (Q : List Nat) : Bool :=
  let all := List.range G.questions
  Q.all (· < G.questions) && allBelow (fun a => allBelow (fun b =>
    G.object a == G.object b || Q.any (G.useful · [a, b]) || !all.any (G.useful · [a, b])) a)
    G.secrets

theorem solvesPairs_sound (h : G.solvesPairs Q = true) : G.SolvedBy Q := by
  simp only [solvesPairs, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, allBelow_iff,
    Bool.or_eq_true, beq_iff_eq, List.any_eq_true, useful_iff, Bool.not_eq_true',
    List.any_eq_false, List.mem_range] at h
  refine ⟨h.1, fun a ha b hb ne ⟨q, hq, u⟩ => ?_⟩
  obtain lt | rfl | lt := Nat.lt_trichotomy a b
  · obtain (e | ⟨p, hp, u⟩) | no := h.2 b hb a lt
    · omega
    · exact ⟨p, hp, useful_comm u⟩
    · exact absurd (useful_comm u) (no q hq)
  · omega
  · obtain (e | found) | no := h.2 a ha b lt
    · omega
    · exact found
    · exact absurd u (no q hq)

/-- Play is over once all of the questions have been asked, whatever the replies are. -/
def finishes (G : General) : (Q S : List Nat) → Bool
  | [], S => G.over S
  | q :: Q, S => G.over S || (G.offered q S).all fun r => finishes G Q (G.left S q r)

theorem finishes_sound {S a b} (h : G.finishes Q S = true) (ha : a ∈ S) (hb : b ∈ S)
    (open_ : ¬G.Over [a, b]) : ∃ q ∈ Q, G.Useful [a, b] q := by
  have going {S} (ha : a ∈ S) (hb : b ∈ S) : ¬G.over S = true :=
    fun h => open_ ((over_iff.1 h).mono (by simp [ha, hb]))
  induction Q generalizing S with
  | nil => exact absurd h (going ha hb)
  | cons q Q ih =>
    by_cases u : G.Useful [a, b] q
    · exact ⟨q, by simp, u⟩
    obtain ⟨r, kept⟩ := not_useful.1 u
    have ka := kept a (by simp)
    have h := List.all_eq_true.1 ((Bool.or_eq_true_iff.1 h).resolve_left (going ha hb)) r
      (mem_offered.2 ⟨a, ha, keeps_mem ka⟩)
    exact (ih h (mem_left.2 ⟨ha, ka⟩) (mem_left.2 ⟨hb, kept b (by simp)⟩)).imp
      fun _ => And.imp_left (List.mem_cons_of_mem _)

/-- Without overlaps the two tests agree, and splitting the secrets is much the quicker. -/
def solvedBy (G : General) (single : Bool) (Q : List Nat) : Bool :=
  if single then Q.all (· < G.questions) && G.finishes Q (List.range G.secrets)
  else G.solvesPairs Q

theorem solvedBy_sound {single} (h : G.solvedBy single Q = true) : G.SolvedBy Q := by
  unfold solvedBy at h; split at h
  · simp only [Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
    refine ⟨h.1, fun a ha b hb ne ⟨q, hq, u⟩ =>
      finishes_sound h.2 (List.mem_range.2 ha) (List.mem_range.2 hb) ?_⟩
    rintro (⟨⟨⟩⟩ | ⟨_, one | idle⟩)
    · exact ne (one a (by simp) b (by simp))
    · exact idle q hq u
  · exact solvesPairs_sound h

/-- A fixed set tells apart any two secrets on which play is not over. -/
theorem SolvedBy.tells {a b} (h : G.SolvedBy Q) (know : G.stop = .know) (ha : a < G.secrets)
    (hb : b < G.secrets) (open_ : ¬G.Over [a, b]) : ∃ q ∈ Q, G.Useful [a, b] q :=
  h.2 a ha b hb (fun e => open_ (.inr ⟨know, .inl (by simp [e])⟩)) <|
    Classical.byContradiction fun no => open_ (.inr ⟨know, .inr fun q hq u => no ⟨q, hq, u⟩⟩)

/-- Without overlaps, play is over on a set if it is over on every two of its secrets. -/
theorem Single.over {S} (single : G.Single) (know : G.stop = .know)
    (h : ∀ a ∈ S, ∀ b ∈ S, G.Over [a, b]) : G.Over S := by
  refine .inr ⟨know, Classical.or_iff_not_imp_left.2 fun several q hq => ?_⟩
  simp only [Classical.not_forall] at several
  obtain ⟨a, ha, b, hb, ne⟩ := several
  have alike {x y} (hx : x ∈ S) (hy : y ∈ S) (ne : G.object x ≠ G.object y) :
      ∃ r, G.keeps q r x = true ∧ G.keeps q r y = true := by
    obtain empty | ⟨_, one | idle⟩ := h x hx y hy
    · cases empty
    · exact absurd (one x (by simp) y (by simp)) ne
    · simpa using not_useful.1 (idle q hq)
  obtain ⟨r, ka, kb⟩ := alike ha hb ne
  refine not_useful.2 ⟨r, fun s hs => ?_⟩
  by_cases e : G.object s = G.object a
  · obtain ⟨p, ks, kb'⟩ := alike hs hb (e ▸ ne)
    rwa [← single.reply kb, single.reply kb']
  · obtain ⟨p, ks, ka'⟩ := alike hs ha e
    rwa [← single.reply ka, single.reply ka']

/-- Without overlaps, a fixed set is a strategy. -/
theorem SolvedBy.within {S} (h : G.SolvedBy Q) (single : G.Single) (know : G.stop = .know)
    (inside : ∀ s ∈ S, s < G.secrets) : ∃ t, G.Within t S (Q.map G.cost).sum := by
  have tells (a) (ha : a ∈ S) (b) (hb : b ∈ S) := h.tells know (inside a ha) (inside b hb)
  have valid := h.1
  refine ⟨Q.foldr (fun q t => .ask q fun _ => t) .stop, ?_⟩
  clear h inside
  induction Q generalizing S with
  | nil => exact single.over know (by simpa using tells)
  | cons q Q ih =>
    rw [List.forall_mem_cons] at valid
    refine ⟨valid.1, by simp, fun r => ?_⟩
    rw [List.map_cons, List.sum_cons, Nat.add_sub_cancel_left]
    refine ih (fun a ha b hb open_ => ?_) valid.2
    obtain ⟨p, hp, u⟩ := tells a (left_subset ha) b (left_subset hb) open_
    refine ⟨p, (List.mem_cons.1 hp).resolve_left fun e => ?_, u⟩
    exact not_useful_left ((e ▸ u).mono (T := G.left S q r) (by simp [ha, hb]))

/-- For each question, the pairs that it is sure to tell apart. -/
def parting (G : General) (pairs : Array (Nat × Nat)) : Array (Array Bool) :=
  tabulate G.questions fun q => pairs.map fun pair => G.useful q [pair.1, pair.2]

@[inline] def holds (sets : Array (Array Bool)) (q e : Nat) : Bool := (sets.getD q #[]).getD e false

theorem SolvedBy.covers {pairs : Array (Nat × Nat)} (h : G.SolvedBy Q) (know : G.stop = .know)
    (open_ : ∀ p ∈ pairs, p.1 < G.secrets ∧ p.2 < G.secrets ∧ ¬G.Over [p.1, p.2]) :
    Budget.Covered (holds (G.parting pairs)) Q (List.range pairs.size) := fun e he => by
  have he := List.mem_range.1 he
  obtain ⟨a, b, open_⟩ := open_ pairs[e] (by simp)
  obtain ⟨q, hq, u⟩ := h.tells know a b open_
  refine ⟨q, hq, ?_⟩
  rw [holds, parting, getD_tabulate, if_pos (h.1 q hq)]
  simpa [he] using u

end Carole.General

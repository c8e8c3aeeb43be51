import Carole.Definitions.Graded
import Carole.General.Play
/-! A tree that is played from a list of questions is a strategy, and has just one cost. -/
namespace Carole.General

variable {G : General} {Q : List Nat} {allowed : Turn → Bool} {m : Measure} {c d : Nat}

theorem Takes.unique (h : G.Takes Q allowed m c) (h' : G.Takes Q allowed m d) : c = d := by
  obtain ⟨turns, played, _, rfl⟩ := h
  obtain ⟨_, again, _, rfl⟩ := h'
  cases played.symm.trans again; rfl

def takes (G : General) (Q : List Nat) (allowed : Turn → Bool) (m : Measure) (c : Nat) : Bool :=
  (G.play Q).any fun turns => G.measured turns m == c && turns.all allowed

theorem takes_sound (h : G.takes Q allowed m c = true) : G.Takes Q allowed m c := by
  simp only [takes, Option.any_eq_true, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨turns, played, cost, obeyed⟩ := h
  refine ⟨turns, ?_, obeyed, cost⟩
  rw [← played]; congr

/-! ## The two definitions of a strategy agree on the worst case -/

variable [DecidablePred G.Over]

theorem playOn_within {played waiting turns most} (h : G.playOn played Q waiting = some turns)
    (le : ∀ t ∈ turns, t.spent + G.cost t.question ≤ most) :
    played ⊆ turns ∧ ∀ w ∈ waiting, ∃ t, G.Within t w.1 (most - w.2) := by
  fun_induction playOn with
  | case1 => cases h; simp
  | case2 played q Q S spent waiting valid ih =>
    obtain ⟨sub, rest⟩ := ih h
    rw [List.cons_subset] at sub
    refine ⟨sub.2, List.forall_mem_cons.2 ⟨?_, fun w hw => rest w (List.mem_append_right _ hw)⟩⟩
    have (r : Nat) : ∃ t, G.Within t (G.left S q r) (most - (spent + G.cost q)) := by
      by_cases over : G.Over (G.left S q r)
      · exact ⟨.stop, over⟩
      obtain ⟨s, hs⟩ := List.exists_mem_of_ne_nil _ fun e => over (.inl e)
      have hs := mem_left.1 hs
      refine rest (G.left S q r, spent + G.cost q) (List.mem_append_left _ (List.mem_map_of_mem ?_))
      refine List.mem_filter.2 ⟨List.mem_map_of_mem ?_, by simpa using over⟩
      simpa using ⟨s, hs.1, keeps_mem hs.2⟩
    obtain ⟨next, within⟩ := Classical.axiomOfChoice this
    have := le _ sub.1
    exact ⟨.ask q next, valid, by simp only at this ⊢; omega, fun r => Nat.sub_sub .. ▸ within r⟩
  | case3 | case4 => cases h

omit [DecidablePred G.Over] in
open Classical in
/-- Some strategy, in the sense of `Within`, reaches the worst case of a tree that is played. -/
theorem Takes.within (h : G.Takes Q allowed .worst c) : ∃ t, G.Costs t c .worst := by
  obtain ⟨turns, played, _, cost⟩ := h
  have bound (L : List Nat) : ∀ a, a ≤ L.foldl max a ∧ ∀ x ∈ L, x ≤ L.foldl max a := by
    induction L with
    | nil => simp
    | cons y L ih => intro a; have := ih (max a y); grind
  have := @playOn_within G Q (fun _ => propDecidable _) _ _ _ c played fun t ht =>
    cost ▸ (bound _ 0).2 _ (List.mem_map_of_mem ht)
  by_cases over : G.Over (List.range G.secrets)
  · exact ⟨.stop, over⟩
  · exact this.2 (List.range G.secrets, 0) (by simp [over])

end Carole.General

import Carole.Code.Bounds
/-! Fixed questions find a number despite `k` lies just if its true replies are a packing. -/
namespace Carole.Code

variable {n k size : Nat} {questions : List (Nat → Bool)}

/-- The true replies for a number. -/
def truth (questions : List (Nat → Bool)) (x : Nat) : List Nat := questions.map (· x |>.toNat)

theorem isWord_bits {α} (l : List α) (f : α → Bool) : IsWord 2 l.length (l.map (f · |>.toNat)) :=
  ⟨by simp, List.forall_mem_map.2 fun _ _ => Bool.toNat_lt _⟩

theorem bits_of_word {w} (h : IsWord 2 n w) : (w.map (· == 1)).map Bool.toNat = w := by
  rw [List.map_map]
  refine (List.map_congr_left fun a ha => ?_).trans (List.map_id w)
  match a, h.2 a ha with
  | 0, _ | 1, _ => rfl

theorem liesIn_eq (x replies) :
    liesIn x questions replies = distance (truth questions x) (replies.map Bool.toNat) := by
  induction questions generalizing replies with
  | nil => rfl
  | cons A questions ih =>
    obtain _ | ⟨reply, replies⟩ := replies
    · rfl
    simp only [liesIn, ih, truth, List.map_cons, distance]
    cases A x <;> cases reply <;> rfl

theorem packs_of_identifies (h : Identifies size k questions) :
    Packs 2 questions.length (2 * k + 1) ((List.range size).map (truth questions)) := by
  refine ⟨List.forall_mem_map.2 fun x _ => isWord_bits .., List.pairwise_map.2 ?_⟩
  refine List.nodup_range.imp_of_mem fun {x y} hx hy ne => Nat.le_of_not_lt fun close => ne ?_
  obtain ⟨w, hw, first, second⟩ := between (u := truth questions x) (v := truth questions y)
    (r := k) (s := k) (isWord_bits ..) (isWord_bits ..) (by omega)
  rw [← bits_of_word hw, ← liesIn_eq] at first second
  exact h _ (by simp [hw.1]) x (List.mem_range.1 hx) y (List.mem_range.1 hy) first second

theorem AtMost.numbers {most} (bound : AtMost 2 n (2 * k + 1) most)
    (h : Identifies size k questions) (few : questions.length ≤ n) : size ≤ most := by
  simpa using bound.shorter (by decide) few _ (packs_of_identifies h)

/-- Question `i` asks for the digit `i` of the number's word. -/
theorem identifies_of_packs {code} (h : Packs 2 n (2 * k + 1) code) (many : size ≤ code.length) :
    ∃ questions, Identifies size k questions ∧ questions.length = n := by
  let questions := (List.range n).map fun i x => (code.getD x []).getD i 0 == 1
  have length : questions.length = n := by simp [questions]
  have word (x) (hx : x < code.length) : truth questions x = code[x] := by
    have hw := h.1 _ (List.getElem_mem hx)
    rw [← bits_of_word hw]
    exact List.ext_getElem (by simp [truth, length, hw.1]) fun i _ hi => by
      have hi : i < code[x].length := by simpa using hi
      simp [truth, questions, hx, hi]
  refine ⟨questions, fun replies count x hx y hy first second => ?_, length⟩
  have hx : x < code.length := by omega
  have hy : y < code.length := by omega
  rw [liesIn_eq, word _ ‹_›] at first second
  have close := triangle (u := code[x]) (v := code[y]) (w := replies.map Bool.toNat)
    (by simp [(h.1 _ (List.getElem_mem hx)).1, count, length])
  have := List.pairwise_iff_getElem.1 h.2 x y hx hy
  have := List.pairwise_iff_getElem.1 h.2 y x hy hx
  have := distance_comm code[x] code[y]
  omega

end Carole.Code

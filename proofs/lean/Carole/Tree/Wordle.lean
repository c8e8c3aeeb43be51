import Carole.Definitions.Games
/-! Wordle's reply without building a list, because a board needs tens of millions of replies. -/
namespace Carole

/-- The number of places in which the first word has the letter `c` and the second has another. -/
def unmatched (c : Char) : List Char → List Char → Nat
  | a :: u, b :: v => unmatched c u v + if a = c ∧ b ≠ c then 1 else 0
  | _, _ => 0

/-- A bit for each letter of a word. Letters may share a bit, so only a clear bit tells anything. -/
def letterBits : List Char → Nat
  | [] => 0
  | a :: u => letterBits u ||| 2 ^ (a.toNat % 32)

theorem unmatched_absent {c u v} (h : (letterBits u).testBit (c.toNat % 32) = false) :
    unmatched c u v = 0 := by
  fun_induction unmatched c u v with
  | case1 a u b v ih =>
    simp only [letterBits, Nat.testBit_or, Nat.testBit_two_pow, Bool.or_eq_false_iff,
      decide_eq_false_iff_not] at h
    rw [ih h.1, if_neg fun (same : a = c ∧ b ≠ c) => h.2 (by rw [same.1])]
  | case2 => rfl

theorem count_spare (c) (guess answer : List Char) :
    ((guess.zip answer).filterMap fun (g, a) => if g = a then none else some a).count c =
      unmatched c answer guess := by
  induction guess generalizing answer with
  | nil => simp [unmatched]
  | cons g guess ih =>
    cases answer with
    | nil => simp [unmatched]
    | cons a answer =>
      rw [unmatched, ← ih]
      by_cases green : g = a <;> simp [green, List.count_cons] <;> grind

/-- Go on with the reply through what is left of the two words. A letter that is not green is
yellow if the guess has used fewer of it so far than the answer has spare. `bits` are the answer's
`letterBits`, which rule out most letters at once. -/
def colorLetters (guess answer : List Char) (bits : Nat) :
    List Char → List Char → (reply : Nat) → Nat
  | g :: u, a :: v, reply =>
    if g = a then colorLetters guess answer bits u v (3 * reply + 2)
    else if bits.testBit (g.toNat % 32) &&
        unmatched g guess answer - unmatched g u v - 1 < unmatched g answer guess then
      colorLetters guess answer bits u v (3 * reply + 1)
    else colorLetters guess answer bits u v (3 * reply)
  | _, _, reply => reply

theorem colorLetters_eq (guess answer) :
    colorLetters guess answer (letterBits answer) guess answer 0 = wordleReply guess answer := by
  suffices all : ∀ (u v : List Char) (reply : Nat) (spare : List Char),
      (∀ c, unmatched c u v ≤ unmatched c guess answer ∧ spare.count c =
        unmatched c answer guess - (unmatched c guess answer - unmatched c u v)) →
      colorLetters guess answer (letterBits answer) u v reply =
        Prod.fst ((u.zip v).foldl (init := (reply, spare)) fun (reply, spare) (g, a) =>
          if g = a then (3 * reply + 2, spare)
          else if g ∈ spare then (3 * reply + 1, spare.erase g)
          else (3 * reply, spare)) from
    all _ _ _ _ fun c => ⟨Nat.le_refl _, by rw [Nat.sub_self]; exact count_spare ..⟩
  intro u
  induction u with
  | nil => simp [colorLetters]
  | cons g u ih =>
    intro v reply spare h
    obtain _ | ⟨a, v⟩ := v
    · simp [colorLetters]
    simp only [unmatched] at h
    simp only [colorLetters, List.zip_cons_cons, List.foldl_cons]
    by_cases green : g = a
    · simp only [if_pos green]
      exact ih _ _ _ fun c => by simpa [green] using h c
    have own := h g
    rw [if_pos ⟨rfl, Ne.symm green⟩] at own
    have yellow : ((letterBits answer).testBit (g.toNat % 32) &&
        unmatched g guess answer - unmatched g u v - 1 < unmatched g answer guess) = true ↔
        g ∈ spare := by
      rw [← List.count_pos_iff]
      cases present : (letterBits answer).testBit (g.toNat % 32)
      · have := unmatched_absent (v := guess) present; simp only [Bool.false_and]; grind
      · simp only [Bool.true_and, decide_eq_true_eq]; omega
    have next (c) : unmatched c u v ≤ unmatched c guess answer ∧ (spare.erase g).count c =
        unmatched c answer guess - (unmatched c guess answer - unmatched c u v) := by
      by_cases e : g = c
      · rw [← e, List.count_erase_self]; omega
      · rw [List.count_erase_of_ne (Ne.symm e)]; simpa [e] using h c
    simp only [if_neg green, yellow]
    split
    · exact ih _ _ _ next
    · exact ih _ _ _ (List.erase_of_not_mem ‹¬g ∈ spare› ▸ next)

end Carole

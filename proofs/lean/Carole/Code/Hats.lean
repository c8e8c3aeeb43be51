import Carole.Definitions.Hats
import Carole.Code.Bounds
/-!
The hat game is a problem of covering. Every strategy loses on a covering of radius 1, and for
every such covering some strategy loses on nothing else.
-/
namespace Carole.Hats
open Code

variable {q n i red blue : Nat} {c w : List Nat} {code : List (List Nat)}

/-- The chance that the deal is a given entry of the list, summed over its entries. -/
def mass (red blue : Nat) (code : List (List Nat)) : Nat := (code.map (odds red blue)).sum

theorem sum_flatMap {α β} (l : List α) (g : α → List β) (f : β → Nat) :
    ((l.flatMap g).map f).sum = (l.map fun a => ((g a).map f).sum).sum := by
  induction l <;> simp [*]

theorem sum_words (f : List Nat → Nat) : ((words q n).map f).sum = over q n f := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih =>
    have sum (g : Nat → Nat) (m) : ((List.range m).map g).sum = sumTo g m := by
      induction m <;> simp [List.range_succ, sumTo, *]
    simp only [words, sum_flatMap, sum, over, List.map_map, Function.comp_def, ih]

theorem mass_filter (p : List Nat → Bool) : mass red blue ((words 2 n).filter p) =
    over 2 n fun w => if p w then odds red blue w else 0 := by
  rw [← sum_words, mass]
  induction words 2 n <;> grind

theorem over_odds : over 2 n (odds red blue) = (red + blue) ^ n := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [over, sumTo, odds, over_mul, ih]; grind

/-- The deals on which a strategy loses. -/
def lost (n : Nat) (strategy : Strategy) : List (List Nat) :=
  (words 2 n).filter (!wins strategy ·)

theorem won_add_lost (strategy) :
    won n red blue strategy + mass red blue (lost n strategy) = (red + blue) ^ n := by
  rw [won, ← mass, lost, mass_filter, mass_filter, ← over_add, ← over_odds]
  exact over_congr fun w _ => by cases wins strategy w <;> simp

/-! ## Changing one hat -/

theorem erase_flip : (Code.flip i w).eraseIdx i = w.eraseIdx i := by
  fun_induction Code.flip i w <;> simp [*]

theorem getElem?_flip : (Code.flip i w)[i]? = w[i]?.map (1 - ·) := by
  fun_induction Code.flip i w <;> simp [*]

theorem insert_erase {a} (hw : IsWord 2 n w) (hi : i < n) (ha : a < 2) :
    (w.eraseIdx i).insertIdx i a = if w[i]? = some a then w else Code.flip i w := by
  induction n generalizing w i with
  | zero => omega
  | succ n ih =>
    obtain ⟨b, w, rfl, _, hw⟩ := isWord_succ.1 hw
    cases i with
    | zero => simp [Code.flip]; split <;> simp <;> omega
    | succ i => simp [Code.flip, ih hw (i := i) (by omega)]; split <;> rfl

theorem flip_of_close (hc : IsWord 2 n c) (hw : IsWord 2 n w) (close : distance c w ≤ 1) :
    w = c ∨ ∃ i < n, Code.flip i w = c := by
  induction n generalizing c w with
  | zero => simp [isWord_nil.1 hc, isWord_nil.1 hw]
  | succ n ih =>
    obtain ⟨a, c, rfl, _, hc⟩ := isWord_succ.1 hc
    obtain ⟨b, w, rfl, _, hw⟩ := isWord_succ.1 hw
    rw [distance] at close; split at close
    · obtain rfl | ⟨i, hi, rfl⟩ := ih hc hw close
      · simp [*]
      · exact .inr ⟨i + 1, by omega, by simp [Code.flip, *]⟩
    · have := distance_pos_iff (hc.1.trans hw.1.symm)
      exact .inr ⟨0, by omega, by rw [Code.flip]; grind⟩

/-- A player who guesses right would be wrong with the other hat. -/
theorem covers_lost (strategy) : Covers 2 n 1 (lost n strategy) := by
  simp only [Covers, lost, List.mem_filter, mem_words, Bool.not_eq_true']
  refine ⟨fun _ h => h.1, fun w hw => ?_⟩
  cases result : wins strategy w
  · exact ⟨w, ⟨hw, result⟩, by simp⟩
  simp only [wins, decide_eq_true_eq] at result
  obtain ⟨⟨i, hi, speaks⟩, right⟩ := result
  have hn : i < n := hw.1 ▸ hi
  refine ⟨Code.flip i w, ⟨isWord_flip hw i, decide_eq_false fun ⟨_, again⟩ => ?_⟩, ?_⟩
  · have first := (right i hi).resolve_left speaks
    have second := again i ((isWord_flip hw i).1 ▸ hn)
    simp only [erase_flip, getElem?_flip, first] at second
    simp [hi] at second; omega
  · have := distance_flip hw hw hn
    rw [distance_self, distance_comm] at this; omega

/-- If a colour of your hat would put the deal in the code, guess the other. -/
def avoiding (code : List (List Nat)) : Strategy := fun player seen =>
  if seen.insertIdx player 0 ∈ code then some 1
  else if seen.insertIdx player 1 ∈ code then some 0 else none

theorem wins_avoiding (h : Covers 2 n 1 code) (hw : IsWord 2 n w) (outside : w ∉ code) :
    wins (avoiding code) w = true := by
  have guess (i) (hi : i < n) :
      avoiding code i (w.eraseIdx i) = if Code.flip i w ∈ code then w[i]? else none := by
    rw [avoiding, insert_erase hw hi (by decide), insert_erase hw hi (by decide)]
    have hi : i < w.length := hw.1 ▸ hi
    have := hw.2 _ (List.getElem_mem hi)
    obtain hat | hat : w[i] = 0 ∨ w[i] = 1 := by omega
    all_goals simp [hi, hat, outside]
  obtain ⟨c, hc, close⟩ := h.2 w hw
  obtain rfl | ⟨i, hi, rfl⟩ := flip_of_close (h.1 c hc) hw close
  · contradiction
  simp only [wins, decide_eq_true_eq, hw.1]
  exact ⟨⟨i, hi, by simp [guess i hi, hc, hw.1, hi]⟩,
    fun j hj => by rw [guess j hj]; split <;> simp⟩

theorem mass_le {part} (nodup : part.Nodup) (inside : part ⊆ code) :
    mass red blue part ≤ mass red blue code := by
  induction part generalizing code with
  | nil => exact Nat.zero_le _
  | cons c part ih =>
    rw [List.nodup_cons] at nodup
    obtain ⟨before, after, rfl⟩ := List.append_of_mem (inside List.mem_cons_self)
    have := @ih (before ++ after) nodup.2 (by grind)
    simp only [mass, List.map_append, List.sum_append, List.map_cons, List.sum_cons] at *; omega

theorem won_avoiding (h : Covers 2 n 1 code) :
    (red + blue) ^ n ≤ won n red blue (avoiding code) + mass red blue code := by
  rw [← won_add_lost (avoiding code)]
  refine Nat.add_le_add_left (mass_le (nodup_words.filter _) fun w hw => ?_) _
  simp only [List.mem_filter, mem_words, Bool.not_eq_true'] at hw
  exact Classical.byContradiction fun outside => by simp [wins_avoiding h hw.1 outside] at hw

theorem mass_fair : mass 1 1 code = code.length := by
  have one : odds 1 1 = fun _ => 1 := funext fun w => by induction w <;> simp [odds, *]
  rw [mass, one, sum_const, Nat.mul_one]

/-! ## Prices by the number of red hats -/

/-- The prices of the deals within 1 of a deal with `reds` red hats. -/
def worth (n : Nat) (price : Nat → Nat) (reds : Nat) : Nat :=
  reds * price (reds - 1) + price reds + (n - reds) * price (reds + 1)

theorem odds_eq (h : IsWord 2 n w) : odds red blue w =
    red ^ distance w (.replicate n 0) * blue ^ (n - distance w (.replicate n 0)) := by
  induction n generalizing w with
  | zero => simp [isWord_nil.1 h, odds]
  | succ n ih =>
    obtain ⟨a, w, rfl, ha, hw⟩ := isWord_succ.1 h
    have le := distance_le w (.replicate n 0)
    rw [List.length_replicate] at le
    rw [odds, ih hw, List.replicate_succ, distance]
    obtain rfl | rfl : a = 0 ∨ a = 1 := by omega
    · simp [Nat.succ_sub le, Nat.pow_succ]; ac_rfl
    · simp [Nat.pow_succ]; ac_rfl

theorem around_price (price : Nat → Nat) (hc : IsWord 2 n c) (hw : IsWord 2 n w) :
    around n (fun w => price (distance c w)) w = worth n price (distance c w) := by
  have each := sumTo_congr (n := n)
    (f := fun i => price (distance c (Code.flip i w)) + price (distance c w + 1) * differ c w i)
    (g := fun i => price (distance c w - 1) * differ c w i + price (distance c w + 1))
    fun i hi => by
      have := distance_flip hc hw hi
      obtain e | e : differ c w i = 0 ∨ differ c w i = 1 := by rw [differ]; split <;> simp
      · rw [e, show distance c (Code.flip i w) = distance c w + 1 by omega]; omega
      · rw [e, show distance c (Code.flip i w) = distance c w - 1 by omega]; omega
  rw [sumTo_add, sumTo_add, sumTo_mul, sumTo_mul, sumTo_const, ← distance_eq hc hw,
    Nat.mul_comm (price _), Nat.mul_comm (price _)] at each
  have := Nat.mul_le_mul_right (price (distance c w + 1)) (distance_le_length hw c)
  rw [around, worth, Nat.sub_mul]; omega

/-- If no ball is worth more than its centre costs, a covering costs at least all the prices. -/
theorem prices_le {price unit} (h : Covers 2 n 1 code)
    (cheap : ∀ reds ≤ n, worth n price reds ≤ unit * (red ^ reds * blue ^ (n - reds))) :
    Liar.weight n price ≤ unit * mass red blue code := by
  have zero : IsWord 2 n (.replicate n 0) := by simp [IsWord]
  let inside (w) := if w ∈ code then 1 else 0
  have covered (w) (hw : IsWord 2 n w) : 0 < around n inside w := by
    obtain ⟨c, hc, close⟩ := h.2 w hw
    obtain rfl | ⟨i, hi, rfl⟩ := flip_of_close (h.1 c hc) hw close
    · exact Nat.add_pos_left (by simp [inside, hc]) _
    · exact Nat.add_pos_right _ (Nat.lt_of_lt_of_le (by simp [inside, hc]) (le_sumTo hi))
  calc Liar.weight n price
    _ = over 2 n fun w => price (distance (.replicate n 0) w) := by simp [over_distance zero]
    _ ≤ over 2 n fun w => price (distance (.replicate n 0) w) * around n inside w :=
      over_le fun w hw => Nat.le_mul_of_pos_right _ (covered w hw)
    _ ≤ unit * mass red blue ((words 2 n).filter (· ∈ code)) := by
      rw [over_around, mass_filter, ← over_mul]
      refine over_le fun w hw => ?_
      rw [around_price price zero hw, odds_eq hw, distance_comm w]
      have := cheap _ (distance_le_length hw (.replicate n 0))
      by_cases mem : w ∈ code <;> simp [inside, mem, this]
    _ ≤ _ := Nat.mul_le_mul_left _ (mass_le (nodup_words.filter _) fun w hw => by simp_all)

end Carole.Hats

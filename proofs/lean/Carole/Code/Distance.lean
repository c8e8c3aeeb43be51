import Carole.Code.Blocks
/-! The distance of two words is a metric, and every two words have others between them. -/
namespace Carole.Code

variable {q n : Nat} {u v w : List Nat}

theorem distance_comm (u v) : distance u v = distance v u := by
  induction u generalizing v <;> cases v <;> grind [distance]

@[simp] theorem distance_self (u) : distance u u = 0 := by induction u <;> simp [distance, *]

theorem distance_pos_iff (same : u.length = v.length) : 0 < distance u v ↔ u ≠ v := by
  induction u generalizing v <;> cases v <;> grind [distance]

theorem distance_le_length (hv : IsWord q n v) (u) : distance u v ≤ n := hv.1 ▸ distance_le u v

theorem triangle (same : u.length = w.length) : distance u v ≤ distance u w + distance v w := by
  induction u generalizing v w with
  | nil => simp [distance]
  | cons a u ih =>
    obtain ⟨c, w, rfl⟩ := List.exists_cons_of_length_eq_add_one same.symm
    cases v with
    | nil => simp [distance]
    | cons b v => have := @ih v w (Nat.succ.inj same); simp only [distance]; grind

theorem between {r s} (hu : IsWord q n u) (hv : IsWord q n v) (h : distance u v ≤ r + s) :
    ∃ w, IsWord q n w ∧ distance u w ≤ r ∧ distance v w ≤ s := by
  induction n generalizing u v r with
  | zero => exact ⟨[], isWord_nil.2 rfl, by simp [isWord_nil.1 hu, isWord_nil.1 hv]⟩
  | succ n ih =>
    by_cases none : r = 0
    · exact ⟨u, hu, by simp, by rw [distance_comm]; omega⟩
    obtain ⟨a, u, rfl, _, hu⟩ := isWord_succ.1 hu
    obtain ⟨b, v, rfl, hb, hv⟩ := isWord_succ.1 hv
    rw [distance] at h
    obtain ⟨w, hw, _, _⟩ := ih (r := r - if a = b then 0 else 1) hu hv (by grind)
    exact ⟨b :: w, isWord_cons.2 ⟨hb, hw⟩, by simp only [distance]; grind⟩

theorem nodup_words : (words q n).Nodup := by
  induction n with
  | zero => simp [words]
  | succ n ih =>
    simp only [words, List.Nodup, List.pairwise_flatMap, List.pairwise_map]
    exact ⟨fun _ _ => ih.imp (by simp), List.nodup_range.imp (by simp +contextual)⟩

theorem over_congr {f g} (h : ∀ w, IsWord q n w → f w = g w) : over q n f = over q n g :=
  Nat.le_antisymm (over_le fun w hw => Nat.le_of_eq (h w hw))
    (over_le fun w hw => Nat.le_of_eq (h w hw).symm)

theorem countP_words (f : List Nat → Bool) :
    (words q n).countP f = over q n fun w => if f w then 1 else 0 := by
  induction n generalizing f with
  | zero => simp [words, over, List.countP_cons]
  | succ n ih =>
    have sum (g : Nat → Nat) (m) : ((List.range m).map g).sum = sumTo g m := by
      induction m <;> simp [List.range_succ, sumTo, *]
    simp only [words, List.countP_flatMap, sum, over, Function.comp_def, List.countP_map, ih]

end Carole.Code

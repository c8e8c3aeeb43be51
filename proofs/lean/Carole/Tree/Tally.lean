import Carole.Sums
/-! The innermost loop: counting the replies that some candidates give to one question. -/
namespace Carole

/-- How one question splits some candidates into cells, one for each reply. -/
structure Split where
  /-- The number of objects in each cell. The byte 255 stands for that many or more. -/
  counts : ByteArray := .empty
  /-- The number of cells with one object or more. -/
  occupied : Nat := 0
  /-- The number of cells with two objects or more. -/
  crowded : Nat := 0
  /-- The number of objects in all the cells. -/
  objects : Nat := 0
  /-- The reply that names the secret, or else a number that is no reply. -/
  win : Nat := 0

/-- The bytes hold `size r` for each `r` below `width`, as far as a byte can. -/
def Counts (counts : ByteArray) (width : Nat) (size : Nat → Nat) : Prop :=
  counts.size = width ∧ ∀ r < width, (counts.get! r).toNat = min (size r) 255

/-- The split has `width` cells, and `size r` objects in cell `r`. -/
structure Split.Has (p : Split) (width : Nat) (size : Nat → Nat) : Prop where
  counts : Counts p.counts width size
  occupied : p.occupied = sumTo (fun r => min (size r) 1) width
  crowded : p.crowded = sumTo (fun r => min (size r - 1) 1) width
  objects : p.objects = sumTo size width

theorem get!_eq (bytes : ByteArray) (i) : bytes.get! i = bytes.data[i]?.getD 0 := by
  cases bytes; simp only [ByteArray.get!, getElem!_def]; split <;> simp [*]; rfl

theorem sumTo_update {f g : Nat → Nat} {r n} (h : r < n) (same : ∀ i, r ≠ i → f i = g i) :
    sumTo f n + g r = sumTo g n + f r := by
  have one (c) : sumTo (fun i => if r = i then c else 0) n = c := by rw [sumTo_single, if_pos h]
  rw [← one (g r), ← one (f r), ← sumTo_add, ← sumTo_add]
  exact sumTo_congr fun i _ => by have := same i; grind

theorem sumTo_min_le (f : Nat → Nat) (n) : sumTo (fun r => min (f r) 1) n ≤ n := by
  simpa using sumTo_le (n := n) (g := fun _ => 1) fun r _ => Nat.min_le_right (f r) 1

/-- The split with cells of these sizes. -/
def Split.ofSizes (sizes : Array Nat) (width win : Nat) : Split where
  counts := ⟨tabulate width fun r => (min (sizes.getD r 0) 255).toUInt8⟩
  occupied := addUp (fun r => min (sizes.getD r 0) 1) width 0
  crowded := addUp (fun r => min (sizes.getD r 0 - 1) 1) width 0
  objects := addUp (sizes.getD · 0) width 0
  win

theorem Split.ofSizes_has {sizes width win} :
    (ofSizes sizes width win).Has width (sizes.getD · 0) := by
  refine ⟨⟨size_tabulate, fun r hr => ?_⟩, addUp_eq .., addUp_eq .., addUp_eq ..⟩
  simp only [ofSizes, get!_eq, getElem?_tabulate, if_pos hr, Option.getD_some, Nat.toUInt8_eq,
    UInt8.toNat_ofNat']
  omega

theorem Split.Has.congr {p : Split} {width f g} (h : p.Has width f) (e : ∀ r < width, f r = g r) :
    p.Has width g where
  counts := ⟨h.counts.1, fun r hr => e r hr ▸ h.counts.2 r hr⟩
  occupied := h.occupied.trans (sumTo_congr fun r hr => by rw [e r hr])
  crowded := h.crowded.trans (sumTo_congr fun r hr => by rw [e r hr])
  objects := h.objects.trans (sumTo_congr e)

/-- Count byte `q` of each row. No step allocates, and none branches on a count. -/
def tallyBytes (q objects win : Nat) :
    (rows : List ByteArray) → (counts : ByteArray) → (occupied crowded : UInt8) → Split
  | [], counts, occupied, crowded => ⟨counts, occupied.toNat, crowded.toNat, objects, win⟩
  | row :: rows, counts, occupied, crowded =>
    let r := (row.get! q).toNat
    let before := counts.get! r
    tallyBytes q objects win rows (counts.set! r (before + (before != 255).toUInt8))
      (occupied + (before == 0).toUInt8) (crowded + (before == 1).toUInt8)

theorem tallyBytes_win {q objects win rows counts occupied crowded} :
    (tallyBytes q objects win rows counts occupied crowded).win = win := by
  induction rows generalizing counts occupied crowded <;> simp [tallyBytes, *]

theorem toNat_beq (a b : UInt8) : (a == b).toUInt8.toNat = if a.toNat = b.toNat then 1 else 0 := by
  by_cases h : a = b <;> simp [Bool.toUInt8, UInt8.toNat_inj, h]

theorem toNat_bne (a b : UInt8) : (a != b).toUInt8.toNat = if a.toNat = b.toNat then 0 else 1 := by
  by_cases h : a = b <;> simp [Bool.toUInt8, UInt8.toNat_inj, h]

theorem Counts.step {counts width size r} (h : Counts counts width size) (hr : r < width) :
    Counts (counts.set! r (counts.get! r + (counts.get! r != 255).toUInt8)) width
      fun i => size i + if r = i then 1 else 0 := by
  have data (x) : (counts.set! r x).data = counts.data.setIfInBounds r x := rfl
  have length : counts.data.size = width := h.1
  refine ⟨by rw [← ByteArray.size_data, data, Array.size_setIfInBounds, length], fun i hi => ?_⟩
  have old := h.2 i hi
  rw [get!_eq, data, Array.getElem?_setIfInBounds, length]
  by_cases e : r = i
  · subst e
    simp only [if_true, hr, Option.getD_some, UInt8.toNat_add, toNat_bne, UInt8.toNat_ofNat]
    split <;> omega
  · simpa only [if_neg e, ← get!_eq, Nat.add_zero] using old

theorem tallyBytes_has {q objects win width rows counts occupied crowded size} (narrow : width ≤ 255)
    (inside : ∀ row ∈ rows, (ByteArray.get! row q).toNat < width) (h : Counts counts width size)
    (once : UInt8.toNat occupied = sumTo (fun r => min (size r) 1) width)
    (twice : UInt8.toNat crowded = sumTo (fun r => min (size r - 1) 1) width)
    (all : objects = sumTo size width + rows.length) :
    (tallyBytes q objects win rows counts occupied crowded).Has width
      fun r => size r + rows.countP fun row => (row.get! q).toNat = r := by
  induction rows generalizing counts occupied crowded size with
  | nil => exact ⟨h, once, twice, all⟩
  | cons row rows ih =>
    obtain ⟨hr, inside⟩ := List.forall_mem_cons.1 inside
    simp only [tallyBytes, List.countP_cons, decide_eq_true_eq]
    generalize (row.get! q).toNat = r at hr
    have before := h.2 r hr
    have step (f : Nat → Nat) := sumTo_update (f := fun i => f (size i + if r = i then 1 else 0))
      (g := fun i => f (size i)) hr fun i e => by simp [e]
    simp only [if_true] at step
    refine (ih inside (h.step hr) ?_ ?_ ?_).congr fun i _ => by omega
    · have := step (min · 1)
      have := sumTo_min_le (fun i => size i + if r = i then 1 else 0) width
      simp only [UInt8.toNat_add, toNat_beq, UInt8.toNat_ofNat]
      split <;> omega
    · have := step fun m => min (m - 1) 1
      have := sumTo_min_le (fun i => (size i + if r = i then 1 else 0) - 1) width
      simp only [UInt8.toNat_add, toNat_beq, UInt8.toNat_ofNat]
      split <;> omega
    · have := step fun m => m
      have : sumTo (fun i => size i) width = sumTo size width := rfl
      simp only [List.length_cons] at all
      omega

def zeros : ByteArray := ⟨.replicate 255 0⟩

theorem counts_zeros {width} (narrow : width ≤ 255) :
    Counts (zeros.extract 0 width) width fun _ => 0 := by
  have data : (zeros.extract 0 width).data = .replicate width 0 := by
    rw [ByteArray.data_extract, zeros, Array.extract_replicate, Nat.min_eq_left narrow]; rfl
  exact ⟨by rw [← ByteArray.size_data, data, Array.size_replicate],
    fun r hr => by simp only [get!_eq, data, Array.getElem?_replicate, if_pos hr]; rfl⟩

end Carole

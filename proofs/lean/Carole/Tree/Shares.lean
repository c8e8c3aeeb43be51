/-! Work on all cores. To the logic, a task is just its value. -/
namespace Carole

/-- Enough tests to be worth a task, and few enough that no core is left waiting for long. -/
def shareSize : Nat := 16

/-- The least number below `n` that fails the test. -/
def firstFailure (test : Nat → Bool) (n : Nat) : Option Nat :=
  let shares := (List.range (n / shareSize + 1)).map fun share => Task.spawn fun _ =>
    (List.range' (share * shareSize) shareSize).find? fun i => i < n && !test i
  shares.findSome? Task.get

theorem firstFailure_none {test n} (h : firstFailure test n = none) : ∀ i < n, test i = true := by
  intro i hi
  simp only [firstFailure, List.findSome?_eq_none_iff, List.forall_mem_map, List.mem_range,
    Task.spawn, List.find?_eq_none, List.mem_range'_1, shareSize] at h
  simpa [hi] using h (i / 16) (by omega) i (by omega)

end Carole

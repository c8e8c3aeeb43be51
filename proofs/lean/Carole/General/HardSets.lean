import Carole.General.Arena
/-! Lower bounds on the worst case, from sets that no question leaves any easier. -/
namespace Carole.Arena
open General

variable (A : Arena)

/-- A lemma that has been checked. -/
structure HardSet where
  set : List Nat
  bound : Nat
  /-- The questions that are useful on the set, which every lemma that cites it will ask for. -/
  useful : Array Bool
  useful_eq : useful = tabulate A.questions (A.useful · set)
  inside : A.Inside set
  open_ : ¬A.Over set
  needs : A.Needs set bound

/-- The members of either list. If both rise, so does this. -/
def union : List Nat → List Nat → List Nat
  | [], T => T
  | S, [] => S
  | s :: S, t :: T =>
    if s < t then s :: union S (t :: T)
    else if t < s then t :: union (s :: S) T
    else s :: union S T

theorem mem_union {x S T} : x ∈ union S T ↔ x ∈ S ∨ x ∈ T := by
  fun_induction union S T <;> grind

def gather (own : List Nat) (cited : List A.HardSet) : List Nat :=
  cited.foldr (union ·.set ·) own

variable {A}

theorem mem_gather {x own} {cited : List A.HardSet} :
    x ∈ A.gather own cited ↔ x ∈ own ∨ ∃ H ∈ cited, x ∈ H.set := by
  induction cited <;> simp [gather, mem_union] at * <;> grind

/-- A reply to question `q` leaves all of a cited set that makes up the bound. -/
def answered (cited : List A.HardSet) (bound q : Nat) : Bool :=
  let rest := bound - A.cost q
  rest = 0 || cited.any fun H => !H.useful.getD q true && rest ≤ H.bound

theorem needs_of_answered {S bound} {cited : List A.HardSet} (open_ : ¬A.Over S)
    (sub : ∀ H ∈ cited, H.set ⊆ S)
    (all : ∀ q < A.questions, A.Useful S q → answered cited bound q = true) : A.Needs S bound := by
  intro t c w
  obtain ⟨_ | ⟨q, next⟩, w, b, _⟩ := w.brisk A.answers
  · exact absurd w open_
  have paid := w.2.1
  have := all q w.1 b.1
  simp only [answered, Bool.or_eq_true, decide_eq_true_eq, List.any_eq_true,
    Bool.and_eq_true] at this
  obtain dear | ⟨H, mem, idle, enough⟩ := this
  · omega
  rw [H.useful_eq, getD_tabulate, if_pos w.1] at idle
  obtain ⟨r, kept⟩ := not_useful.1 (show ¬A.Useful H.set q by simpa [← useful_iff] using idle)
  have := H.needs _ _
    ((w.2.2 r).mono (fun s hs => mem_left.2 ⟨sub H mem hs, kept s hs⟩) (Nat.le_refl _))
  omega

variable (A)

/-- The bound that counting gives on a set, by its own shape. -/
def counted (S : List Nat) : Nat :=
  (A.survey S).elim 0 fun found => A.countWorst found.shape found.useful S

theorem counted_sound {S} (i : A.Inside S) : A.Needs S (A.counted S) := by
  unfold counted
  cases A.survey S with
  | none => exact fun _ _ _ => Nat.zero_le _
  | some found => exact countWorst_sound found.fits i (List.Subset.refl _) found.lists

/-- A lemma holds by counting if it cites none. -/
def hardSet (bound : Nat) (own : List Nat) (cited : List A.HardSet) : Option A.HardSet :=
  let S := A.gather own cited
  let useful := tabulate A.questions (A.useful · S)
  if h : A.Inside S ∧ ¬A.Over S ∧ if cited.isEmpty then bound ≤ A.counted S else
      allBelow (fun q => !useful.getD q false || answered cited bound q) A.questions then
    some ⟨S, bound, useful, rfl, h.1, h.2.1, by
      obtain ⟨i, open_, h⟩ := h
      split at h
      · exact (A.counted_sound i).mono (List.Subset.refl _) h
      · refine needs_of_answered (cited := cited) open_
          (fun H mem s hs => mem_gather.2 (.inr ⟨H, mem, hs⟩)) fun q hq u => ?_
        have := allBelow_iff.1 h q hq
        rwa [getD_tabulate, if_pos hq, useful_iff.2 u] at this⟩
  else none

end Carole.Arena

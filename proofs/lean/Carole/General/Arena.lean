import Carole.General.Counting
/-!
A general game as the checker holds it for lower bounds. Twins are merged, as certificates have
them: the first stands for all and has their weight, and twins of several objects are a new object.
-/
namespace Carole

structure Arena extends General where
  /-- The secrets that are no later twin of another. -/
  isSecret : Nat → Bool
  single : Bool
  /-- These three decide how good a bound counting finds, and not whether it is true. -/
  byCost : List Nat
  hasWinner : Nat → Bool
  looseness : Nat → Nat
  isSecret_lt : ∀ s, isSecret s = true → s < secrets
  mem_byCost : ∀ q < questions, q ∈ byCost
  answers : toGeneral.Answers
  single_sound : single = true → toGeneral.Single
  sharp : single = true → ∀ a b, isSecret a = true → isSecret b = true → object a ≠ object b →
    ¬toGeneral.Over [a, b]

namespace Arena
open General

variable (A : Arena) {S T U : List Nat}

def Inside (S : List Nat) : Prop := ∀ s ∈ S, A.isSecret s = true

instance : Decidable (A.Inside S) := inferInstanceAs (Decidable (∀ s ∈ S, _))

def everyone : List Nat := (List.range A.secrets).filter A.isSecret

theorem everyone_inside : A.Inside A.everyone := fun _ h => (List.mem_filter.1 h).2

/-- The useful questions of a set, the cheapest first, and its shape. -/
structure Survey (T : List Nat) where
  useful : List Nat
  shape : Shape
  lists : A.Lists useful T
  fits : A.Fits shape T

/-- It fails only if a question names several objects. -/
def survey (T : List Nat) : Option (A.Survey T) :=
  let useful := A.byCost.filter (A.useful · T)
  have lists : A.Lists useful T := fun q hq u =>
    List.mem_filter.2 ⟨A.mem_byCost q hq, useful_iff.2 u⟩
  let spreads := useful.map fun q =>
    let replies := A.offered q T
    -- A winning reply counts even if no candidate gives it.
    let unused := A.hasWinner q && !(A.win q).any fun win => replies.any (· == win)
    (replies.length + unused.toNat, A.going T q)
  let k := max 2 ((spreads.map (·.1)).max?.getD 0)
  let b := max 1 ((spreads.map (·.2)).max?.getD 0)
  if one : useful.all (A.namesOne T) then
    some ⟨useful, ⟨k, b, A.free⟩, lists, A.answers, Nat.le_max_left .., Nat.le_max_left .., rfl,
      fun q hq u => by
        have mem : _ ∈ spreads := List.mem_map_of_mem (lists q hq u)
        have replies := List.le_max?_getD_of_mem (k := 0) (List.mem_map_of_mem (f := (·.1)) mem)
        have going := List.le_max?_getD_of_mem (k := 0) (List.mem_map_of_mem (f := (·.2)) mem)
        exact ⟨by simp only [k] at *; omega, by simp only [b] at *; omega,
          List.all_eq_true.1 one q (lists q hq u)⟩⟩
  else none

def apart (a b : Nat) : Bool := A.object a != A.object b && (A.single || !A.over [a, b])

/-- Take each secret that is apart from all taken so far, those that allow fewest replies first. -/
def leaves (S : List Nat) : List Nat :=
  let order := if A.single then S else S.mergeSort (A.looseness · ≤ A.looseness ·)
  order.foldl (fun taken s => if taken.all (A.apart s) then s :: taken else taken) []

/-- The bound that counting gives on the worst case, by the questions `U`. -/
def countWorst (sh : Shape) (U S : List Nat) : Nat :=
  if A.Over S then 0 else A.charge U (max 1 (sh.worst (A.leaves S).length)) 1

variable {A}

theorem mem_everyone {s} (h : A.isSecret s = true) : s ∈ A.everyone :=
  List.mem_filter.2 ⟨List.mem_range.2 (A.isSecret_lt s h), h⟩

theorem Inside.mono (h : A.Inside T) (sub : S ⊆ T) : A.Inside S := fun s hs => h s (sub hs)

theorem leaves_sound (i : A.Inside S) : A.leaves S ⊆ S ∧ (A.leaves S).Pairwise A.Apart := by
  refine List.foldlRecOn (motive := fun L => L ⊆ S ∧ L.Pairwise A.Apart) _ _ (by simp)
    fun L ⟨sub, apart⟩ s mem => ?_
  have hs : s ∈ S := by split at mem <;> simpa using mem
  split
  · rename_i all
    refine ⟨List.cons_subset.2 ⟨hs, sub⟩, .cons (fun x hx => ?_) apart⟩
    have := List.all_eq_true.1 all x hx
    simp only [Arena.apart, Bool.and_eq_true, bne_iff_ne, Bool.or_eq_true] at this
    exact ⟨this.1, this.2.elim (A.sharp · s x (i s hs) (i x (sub hx)) this.1)
      fun h => by simpa [← over_iff] using h⟩
  · exact ⟨sub, apart⟩

theorem countWorst_sound {sh} (f : A.Fits sh T) (i : A.Inside T) (sub : S ⊆ T)
    (lists : A.Lists U S) : A.Needs S (A.countWorst sh U S) := by
  unfold countWorst; split
  · exact fun _ _ _ => Nat.zero_le _
  · exact f.needs sub lists ‹_› (leaves_sound (i.mono sub)).1 (leaves_sound (i.mono sub)).2

theorem countTotal_sound {sh limit} (f : A.Fits sh T) (single : A.single = true) (i : A.Inside T)
    (sub : S ⊆ T) (lists : A.Lists U S) (open_ : ¬A.Over S) :
    A.Totals limit S (A.countTotal sh U S) :=
  f.totals (A.single_sound single) sub lists open_ fun a ha b hb ne =>
    ⟨ne, A.sharp single a b (i a (sub ha)) (i b (sub hb)) ne⟩

end Arena
end Carole

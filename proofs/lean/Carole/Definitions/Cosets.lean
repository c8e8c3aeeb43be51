import Carole.Definitions.Codes
/-! # One code, and its figures -/
namespace Carole

/-- The sum in base `p`, with no carry. -/
def plus (p a b : Nat) : Nat :=
  if p < 2 ∨ a + b = 0 then 0 else (a + b) % p + p * plus p (a / p) (b / p)
termination_by a + b
decreasing_by
  have := @Nat.div_lt_self a p; have := @Nat.div_lt_self b p
  have := Nat.div_le_self a p; have := Nat.div_le_self b p
  omega

/-- What each digit in one place adds to the syndrome, or `none` for a check place. -/
abbrev Column := Option (Array Nat)

/-- The words whose syndrome is one of the offsets. -/
structure Cosets where
  base : Nat
  /-- Digits and syndromes add in this base. It is the prime of which `base` is a power, if any. -/
  modulus : Nat
  /-- If the digits are a field, the powers 1, g, g², ... of a generator. -/
  powers : Option (List Nat)
  columns : List Column
  offsets : List Nat

/-- A digit times the generator: the next of its powers, or 1 after the last. -/
def timesGenerator (powers : List Nat) (a : Nat) : Nat :=
  if a = 0 then 0 else powers.getD (powers.idxOf a + 1) 1

namespace Cosets
variable (C : Cosets)

def length : Nat := C.columns.length

/-- The number of syndromes that these places have. -/
def syndromes (columns : List Column) : Nat := C.base ^ columns.countP Option.isNone

/-- A check place puts its digit in front of the syndrome of the places to its right. -/
def term (column : Column) (right : List Column) (a : Nat) : Nat :=
  match column with
  | some added => added.getD a 0
  | none => a * C.syndromes right

def syndrome : List Column → List Nat → Nat
  | column :: right, a :: w => plus C.modulus (C.term column right a) (syndrome right w)
  | _, _ => 0

def code : List (List Nat) :=
  (Code.words C.base C.length).filter fun w => C.syndrome C.columns w ∈ C.offsets

inductive Figure | size | distance | radius
deriving DecidableEq

/-- The distance of a single word is taken as the length plus 1. -/
def Has (x : Nat) : Figure → Prop
  | .size => C.code.length = x
  | .distance => Apart x C.code ∧ (x = C.length + 1 ∨ ¬Apart (x + 1) C.code)
  | .radius => Covers C.base C.length x C.code ∧ ∀ r, Covers C.base C.length r C.code → x ≤ r

/-- The balls of some radius hold every word just once. -/
def Perfect : Prop := ∃ r, Covers C.base C.length r C.code ∧ ∀ w, IsWord C.base C.length w →
  ∀ u ∈ C.code, ∀ v ∈ C.code, distance u w ≤ r → distance v w ≤ r → u = v

/-- The digits are a field, and the code holds all sums and multiples of its words. -/
def Linear : Prop := ∃ powers, C.powers = some powers ∧ ∀ u ∈ C.code,
  u.map (timesGenerator powers) ∈ C.code ∧ ∀ v ∈ C.code, u.zipWith (plus C.modulus) v ∈ C.code

/-- A word is taken just if it is at least `d` from all earlier words that were. -/
def IsLexicode (d : Nat) : Prop := ∀ w, IsWord C.base C.length w →
  (w ∈ C.code ↔ ∀ c ∈ C.code, c < w → d ≤ distance c w)

inductive Fact
  | figure (which : Figure) (x : Nat)
  | perfect (yes : Bool)
  | linear (yes : Bool)
  | lexicode (d : Nat)
deriving DecidableEq

def Holds : Fact → Prop
  | .figure which x => C.Has x which
  | .perfect yes => C.Perfect ↔ yes
  | .linear yes => C.Linear ↔ yes
  | .lexicode d => C.IsLexicode d

end Cosets
end Carole

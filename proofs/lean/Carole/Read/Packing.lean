import Carole.Read.Code
import Carole.Code.Packed
import Carole.Code.Delsarte
import Carole.Code.Questions
/-! The evidence for a packing or for fixed questions with lies, and the hint that it needs. -/
namespace Carole.Code

/-- The work of trying one error, in comparisons of two words. -/
def errorCost : Nat := 8

abbrev Origins := Std.HashMap (List Nat) Block.Origin

/-- Note the origin of each syndrome that at most `left` of the columns make of `x`. Each column
comes with its place in a message, or with 0 if it is a check place. -/
def noteOrigins (q : Nat) : (columns : List (List Nat × Nat)) → (left : Nat) → Block.Origin →
    (x : List Nat) → Origins → Origins
  | (column, place) :: columns, left + 1, origin, x, found =>
    let moved := if place = 0 then origin else (origin.1, place)
    noteOrigins q columns (left + 1) origin x <| (q - 1).fold (init := found) fun a _ found =>
      noteOrigins q columns left moved (addRow q (a + 1) column x) found
  | _, _, origin, x, found => found.insert x origin

def origins (b : Block) (q radius : Nat) : Origins :=
  let columns := (b.rows.reverse.zipIdx 1).reverse ++ (unitWords b.checks).map (·, 0)
  b.offsets.foldl (fun found s => noteOrigins q columns radius (s, 0) s found) {}

/-- The two tests accept the same codes, so take the cheaper. -/
def proveApart (b : Block) (q d : Nat) : Proof (Packs q b.length d (b.code q)) := do
  let ⟨h⟩ ← require (0 < q ∧ b.offsets.Nodup ∧ ∀ s ∈ b.offsets, IsWord q b.checks s)
    "expected offsets that are different words"
  let fails := s!"two words of the code differ in under {d} places"
  if errorCost * ball q b.length (d / 2 + 1) < b.size q then
    let found := origins b q ((d - 1) / 2)
    let ⟨test⟩ ← require (b.ballsAreApart q d found.get?) fails
    return ⟨b.ballsAreApart_sound h.1 h.2.1 h.2.2 test⟩
  if binary : q = 2 ∧ ∀ row ∈ b.rows, IsWord 2 b.checks row then
    let ⟨test⟩ ← require (b.bitsAreApart d) fails
    return ⟨b.wordsAreApart_sound h.1 h.2.1 h.2.2 <|
      binary.1 ▸ b.bitsAreApart_sound binary.2 (binary.1 ▸ h.2.2) test⟩
  let ⟨test⟩ ← require (b.wordsAreApart q d) fails
  return ⟨b.wordsAreApart_sound h.1 h.2.1 h.2.2 test⟩

def provePacking (q n d size : Nat) (json : Json) :
    Proof (∃ code, Packs q n d code ∧ size ≤ code.length) := do
  json.only ["rows", "offsets"]
  let b ← readRows q 0 json
  let ⟨fits⟩ ← require (b.length = n ∧ size ≤ b.size q)
    s!"expected a code of length {n}, with as many words as claimed"
  let ⟨packs⟩ ← proveApart b q d
  return ⟨_, fits.1 ▸ packs, b.length_code ▸ fits.2⟩

/-- The multipliers for a length and a distance to which any parity digit has been added. -/
def readDual (q n d : Nat) (json : Json) : Reading Dual := do
  json.only ["krawtchouk", "johnson"]
  let ys ← json.field "krawtchouk" (Json.each Json.fraction)
  let zs ← json.field "johnson" (Json.each Json.fraction)
  let distances := if q = 2 then List.range' d ((n + 2 - d) / 2) 2 else []
  expect (ys.size ≤ n && zs.size ≤ distances.length) "there are more multipliers than inequalities"
  let unit := denominator (ys ++ zs)
  let scaled (xs : Array Rat) := xs.toList.map fun x => x.num.toNat * (unit / x.den)
  return ⟨unit, (scaled ys).zipIdx 1, (scaled zs).zip distances⟩

def proveSphere (q n d most : Nat) : Proof (AtMost q n d most) :=
  let plain (n d) : Proof (AtMost q n d most) :=
    return ⟨hamming (← require _ noRefutation).down⟩
  if even : q = 2 ∧ d % 2 = 0 ∧ 0 < d ∧ 0 < n then do
    let ⟨h⟩ ← plain (n - 1) (d - 1)
    return ⟨by
      simpa [Nat.sub_add_cancel even.2.2.1, Nat.sub_add_cancel even.2.2.2] using h.punctured⟩
  else plain n d

def proveRule (q n d most : Nat) : Json → Proof (AtMost q n d most)
  | .text "length" => do
    let ⟨h⟩ ← require (n < d ∧ 1 ≤ most) noRefutation
    return ⟨(singleton h.1).mono h.2⟩
  | .text "sphere" => proveSphere q n d most
  | json => do
    let extra := parityDigits q d
    let dual ← readDual q (n + extra) (d + extra) json
    let ⟨h⟩ ← require (0 < q ∧ 0 < d ∧ dual.refutes q (n + extra) (d + extra) (most + 1))
      noRefutation
    return ⟨delsarte h.1 h.2.1 h.2.2⟩

def proveAtMost (q n d most : Nat) (json : Json) : Proof (AtMost q n d most) := do
  json.only ["shorten", "rule"]
  let s ← json.field "shorten" (Json.asIndex (n + 1))
  let ⟨fits⟩ ← require (s ≤ n ∧ q ^ s ≤ most) noRefutation
  let ⟨h⟩ ← json.field "rule" (proveRule q (n - s) d (most / q ^ s))
  return ⟨Nat.sub_add_cancel fits.1 ▸ (h.lengthenBy s).mono (Nat.div_mul_le_self ..)⟩

def proveMostWords (file : Json) (q n d low high : Nat) :
    Proof ((Problem.packing q n d).Most low high) := do
  wholeClaim file
  let ⟨found⟩ ← file.field "strategy" (provePacking q n d low)
  let ⟨bound⟩ ← file.field "adversary" (proveAtMost q n d high)
  return ⟨found, fun _ ⟨code, packs, many⟩ => Nat.le_trans many (bound code packs)⟩

def proveMostNumbers (file : Json) (n k low high : Nat) :
    Proof ((Problem.fixedLiarNumbers n k).Most low high) := do
  let ⟨h⟩ ← proveMostWords file 2 n (2 * k + 1) low high
  return ⟨h.1.elim fun _ found => identifies_of_packs found.1 found.2,
    fun size ⟨_, identifies, count⟩ =>
      h.2 size ⟨_, count ▸ packs_of_identifies identifies, by simp⟩⟩

def proveFewestQuestions (file : Json) (size k low high : Nat) :
    Proof ((Problem.fixedLiar size k).Least low high) := do
  file.field "claim" fun claim =>
    ["lower", "upper"].forM fun key => discard (claim.field key (Json.between 0 5000))
  let ⟨found⟩ ← file.field "strategy" (provePacking 2 high (2 * k + 1) size)
  have enough := found.elim fun _ h => identifies_of_packs h.1 h.2
  if zero : low = 0 then
    expect (← file.get "adversary").isNull "adversary: expected null"
    return ⟨enough, by omega⟩
  else
    let ⟨pos⟩ ← require (0 < size) "n: expected at least 1"
    let ⟨bound⟩ ← file.field "adversary" (proveAtMost 2 (low - 1) (2 * k + 1) (size - 1))
    return ⟨enough, fun _ ⟨_, identifies, count⟩ => by have := bound.numbers identifies; omega⟩

end Carole.Code

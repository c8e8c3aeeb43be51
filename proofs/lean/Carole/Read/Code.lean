import Std.Data.HashSet.Basic
import Carole.Read.Bounds
import Carole.Code.Blocks
import Carole.Code.Search
import Carole.Code.VanWee
/-! The evidence for a covering code, and the hints that its checks need. -/
namespace Carole.Code

instance {q n w} : Decidable (IsWord q n w) := inferInstanceAs (Decidable (_ ∧ _))

/-- The least common denominator of some fractions. -/
def denominator (numbers : Array Rat) : Nat := numbers.foldl (·.lcm ·.den) 1

def readWord (q : Nat) (json : Json) : Reading (List Nat) := do
  (← json.asText).toList.mapM fun c => do
    let digit := if c.isDigit then c.toNat - 48 else if c.isLower then c.toNat - 87 else q
    expect (digit < q) s!"expected digits in base {q}"
    return digit

def unitWords (n : Nat) : List (List Nat) :=
  (List.range n).map fun i => (List.range n).map fun j => if i = j then 1 else 0

/-- Spread out from the offsets, one change of a digit at a time. -/
def decodings (q radius checks : Nat) (rows offsets : List (List Nat)) :
    Std.HashMap (List Nat) (List Nat × List Nat) := Id.run do
  let units := unitWords checks
  let mut newest := offsets.map fun s => (s, rows.map fun _ => 0, s)
  let mut found := Std.HashMap.ofList newest
  for _ in [:radius] do
    let before := newest
    newest := []
    for (syndrome, error, offset) in before do
      for (column, i) in (rows ++ units).zipIdx do
        for a in [1:q] do
          let next := syndrome.zipWith (fun x y => (x + a * y) % q) column
          if !found.contains next then
            let entry := (error.modify i (· + a), offset)
            found := found.insert next entry
            newest := (next, entry) :: newest
  return found

def readRows (q radius : Nat) (json : Json) : Reading Block := do
  let rows := (← json.field "rows" (Json.each (readWord q))).toList
  let offsets := (← json.field "offsets" (Json.each (readWord q))).toList
  let checks := (offsets.headD []).length
  expect ((rows ++ offsets).all (·.length == checks)) "expected words of one length"
  expect (!offsets.isEmpty && (Std.HashSet.ofList offsets).size == offsets.length)
    "expected at least one offset, and none twice"
  let decoded := Thunk.mk fun _ => decodings q radius checks rows offsets
  return ⟨radius, checks, rows, offsets, fun syndrome => decoded.get.getD syndrome ([], [])⟩

def readBlock (q : Nat) (json : Json) : Reading Block := do
  json.only ["radius", "rows", "offsets"]
  readRows q (← json.field "radius" (Json.between 0 5000)) json

def readBlocks (q n R : Nat) (json : Json) :
    Reading { blocks // Covers q n R (product q blocks) } := do
  let blocks := (← json.each (readBlock q)).toList
  let ⟨h⟩ ← require (0 < q ∧ checkBlocks q blocks n R) "it is not a covering"
  return ⟨blocks, checkBlocks_sound h.1 h.2⟩

/-- The other words of the kind of `w`, each with a symmetry that fixes the picked words and takes
it to `w`. With `renames`, a symmetry may also rename the digits in each place. -/
def movers (q n : Nat) (renames : Bool) (picked : List Nat) (w : Nat) :
    List (Nat × Array Nat) := Id.run do
  let digit (x i : Nat) := x / q ^ (n - 1 - i) % q
  let columns := tabulate n fun i => tabulate q fun a => a :: picked.map (digit · i)
  let patterns := columns.map (·.map fun c => if renames then c.map c.idxOf else c)
  let distinct := patterns.flatten.toList.eraseDups
  let terms := patterns.map (·.map fun pattern => (n + 1) ^ distinct.idxOf pattern)
  let spread (terms : Array (Array Nat)) :=
    terms.foldl (fun sums row => sums.flatMap fun sum => row.map (sum + ·)) #[0]
  let kinds := spread terms
  let mut found := []
  for v in [:kinds.size] do
    if v != w && kinds[v]! == kinds[w]! then
      let mut free := List.range n
      let mut moves := #[]
      for i in [:n] do
        let j := (free.find? fun j => terms[j]![digit w j]! == terms[i]![digit v i]!).getD 0
        free := free.erase j
        let source := (columns[i]![digit v i]! ++ List.range q).eraseDups
        let target := (columns[j]![digit w j]! ++ List.range q).eraseDups
        moves := moves.push (tabulate q fun a => target[source.idxOf a]! * q ^ (n - 1 - j))
      found := (v, spread moves) :: found
  return found

def noRefutation : String := "its rule does not exclude a better code"

def readStep (count : Nat) : Json → Reading Step
  | json@(.index _) => .pick <$> json.asIndex count
  | json => .prices <$> json.each (Json.asIndex (unit + 1))

def proveBySearch (q n R limit : Nat) (cost : List Nat → Nat) (renames : Bool) (json : Json) :
    Proof (∀ code, Covers q n R code → limit ≤ (code.map cost).sum) := do
  json.only ["steps"]
  expect (q ^ n ≤ 1024) "a search may be over at most 1024 words"
  let steps ← json.field "steps" (Json.each (readStep (q ^ n)))
  let ⟨h⟩ ← require (exhausts q n R limit cost (movers q n renames) steps.toList) noRefutation
  return ⟨fun _ => exhausts_sound h⟩

def proveNeeded (q n R low : Nat) (json : Json) :
    Proof (∀ code, Covers q n R code → low ≤ code.length) := do
  let fails := noRefutation
  match json with
  | .null =>
    let ⟨h⟩ ← require (low = 0) fails
    return ⟨by omega⟩
  | .text "sphere" =>
    let ⟨h⟩ ← require ((low - 1) * ball q n (R + 1) < q ^ n) fails
    return ⟨fun _ covers => sphere covers h⟩
  | .text "van Wee" =>
    let ⟨h⟩ ← require (q = 2 ∧ R < n ∧ (low - 1) *
      (forced n R * ball 2 n R + (n - R) * ball 2 n (R + 1)) < (forced n R + (n - R)) * 2 ^ n) fails
    return ⟨fun _ covers => van_wee (h.1 ▸ covers) h.2.2⟩
  | .list _ =>
    -- Where all words cost the same, prices by weight never show more than the sphere bound.
    let prices ← json.each Json.fraction
    let worth (w : Nat) : Rat :=
      w * prices[w - 1]! + prices[w]! + (n - w : Nat) * prices.getD (w + 1) 0
    expect (q == 2 && R == 1 && prices.size == n + 1 && allBelow (worth · ≤ 1) (n + 1)) fails
    let (_, sum) := (n + 1).fold (init := (1, (0 : Rat))) fun w _ (count, sum) =>
      (count * (n - w) / (w + 1), sum + (count : Nat) * prices[w]!)
    let ⟨h⟩ ← require (low < sum + 1 ∧ (low - 1) * ball q n (R + 1) < q ^ n) fails
    return ⟨fun _ covers => sphere covers h.2⟩
  | _ =>
    let ⟨h⟩ ← proveBySearch q n R low (fun _ => 1) true json
    return ⟨fun code covers => by simpa only [sum_const, Nat.mul_one] using h code covers⟩

def prove (file : Json) (q n R low high : Nat) :
    Proof ((Problem.covering q n R).Least low high) := do
  wholeClaim file
  let ⟨blocks, covers⟩ ← file.field "strategy" (readBlocks q n R)
  let ⟨size⟩ ← require (productSize q blocks = high)
    "strategy: the code does not have as many words as claimed"
  let ⟨needed⟩ ← file.field "adversary" (proveNeeded q n R low)
  return ⟨⟨_, covers, (length_product _).trans size⟩,
    fun _ ⟨code, covers, size⟩ => size ▸ needed code covers⟩

end Carole.Code

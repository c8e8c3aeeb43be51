import Carole.Read.Code
import Carole.Code.Mass
/-! The evidence for the hat game. Chances are whole numbers, out of `(red + blue) ^ n`. -/
namespace Carole.Hats
open Code

/-- Every covering has a mass of at least `limit`. -/
def Loses (n red blue limit : Nat) : Prop := ∀ code, Covers 2 n 1 code → limit ≤ mass red blue code

def proveByPrices (n red blue limit : Nat) (json : Json) : Proof (Loses n red blue limit) := do
  let fractions ← json.each Json.fraction
  let unit := denominator fractions
  let prices := fractions.map fun x => x.num.toNat * (unit / x.den)
  let price (reds : Nat) := prices.getD reds 0
  let ⟨size⟩ ← require (prices.size = n + 1) s!"expected {n + 1} prices"
  let ⟨cheap⟩ ← require
    (∀ reds ≤ n, worth n price reds ≤ unit * (red ^ reds * blue ^ (n - reds)))
    "a ball is worth over its cost"
  let ⟨dear⟩ ← require (unit * limit < (Liar.weigh n price (n + 1)).2 + unit) noRefutation
  return ⟨fun code covers => by
    rw [Liar.weigh_eq _ _ fun j hj => by simp [price, size, Nat.not_lt.2 hj]] at dear
    have := prices_le covers cheap
    exact Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_left (a := unit) (by rw [Nat.mul_succ]; omega))⟩

def proveLoses (n red blue limit : Nat) (json : Json) : Proof (Loses n red blue limit) := do
  if fair : red = 1 ∧ blue = 1 then
    let ⟨h⟩ ← proveNeeded 2 n 1 limit json
    return ⟨by simpa only [Loses, fair, mass_fair] using h⟩
  match json with
  | .null =>
    let ⟨h⟩ ← require (limit = 0) noRefutation
    return ⟨fun _ _ => by omega⟩
  | .text _ => reject noRefutation
  | .list _ => proveByPrices n red blue limit json
  | _ => proveBySearch 2 n 1 limit (odds red blue) false json

def prove (file : Json) (n red blue low high : Nat) :
    Proof ((Problem.hats n red blue).Most low high) := do
  expect ((← file.field "claim" (·.field "upper" Json.fraction)) ≤ 1) "claim: expected chances"
  let all := (red + blue) ^ n
  let ⟨blocks, covers⟩ ← file.field "strategy" (readBlocks 2 n 1)
  let ⟨h⟩ ← require ((∀ b ∈ blocks, ∀ s ∈ b.offsets, IsWord 2 b.checks s) ∧
    low + productMass red blue blocks = all)
    "strategy: the code does not win with the chance that is claimed"
  let ⟨loses⟩ ← file.field "adversary" (proveLoses n red blue (all - high))
  return ⟨⟨avoiding (product 2 blocks), by
    have := won_avoiding (red := red) (blue := blue) covers
    rw [mass_product h.1] at this; omega⟩, fun _ ⟨s, reached⟩ => by
    have := loses _ (covers_lost s)
    have := won_add_lost (n := n) (red := red) (blue := blue) s
    omega⟩

end Carole.Hats

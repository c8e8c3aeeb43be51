import Carole.Read.Variant
import Carole.Spencer.Pathological
/-! The evidence for the liar game with every number of questions. -/
namespace Carole.Spencer
open Liar

def readEvidence {Entry Step Adversary} (file : Json) (k : Nat) (readRowStep : Json → Reading Step)
    (readRowAdversary : Json → Reading Adversary) (row : Nat → Array Step → Adversary → Entry) :
    Reading (Evidence Entry) := do
  let adversaries ← file.field "adversary" (Json.each readRowAdversary)
  file.field "strategy" fun json => do
    json.only ["R", "L", "M", "base", "ending", "answers", "rows"]
    let constant key := json.field key (Json.between 0 2000)
    let answers ← json.field "answers" (Json.each Json.whole)
    let strategies ← json.field "rows" (Json.each (Json.each readRowStep))
    expect (answers.size ≤ 2000 && strategies.size == answers.size &&
      adversaries.size == answers.size) "expected a strategy and an adversary for each answer"
    let base ← json.field "base" readPosition
    expect (base.size == k + 1) s!"base: expected {k + 1} counts"
    let rows := (answers.zip (strategies.zip adversaries)).toList.map fun (n, s, a) => row n s a
    return ⟨← constant "R", ← constant "L", ← constant "M", base,
      ← json.field "ending" (Json.each readStep), rows⟩

def prove (file : Json) (k : Nat) (claim : Claim) (low high : Nat) :
    Proof ((Problem.spencer k).Least low high ∧ claim.upper = claim.table.length ∧
      Answers k claim.table ∧ MainTheorem k claim.mainFrom) := do
  wholeClaim file
  let e ← readEvidence file k readStep readAdversary Row.mk
  let ⟨same⟩ ← require (low = high ∧ claim.upper = claim.table.length ∧
    claim.table = e.table high ∧ claim.mainFrom = e.M) "claim: expected equal bounds within the rows"
  let ⟨constants⟩ ← require (e.ConstantsFit k (2 ^ k * (2 ^ k + 7) + 1))
    "the constants do not meet their conditions"
  let ⟨threshold⟩ ← require (e.Threshold k high) "claim: the rows give another threshold"
  let ⟨rows⟩ ← require (e.RowsHold k)
    s!"row {e.rows.zipIdx.findIdx fun (row, q) => !row.check k q}: it does not show its answer"
  have solved := e.solved constants rows threshold
  return ⟨⟨solved.1.1, same.1 ▸ solved.1.2⟩, same.2.1, same.2.2.1 ▸ solved.2.2.1,
    same.2.2.2 ▸ solved.2.2.2⟩

end Carole.Spencer

namespace Carole.Pathological

def prove (file : Json) (k : Nat) (claim : Claim) (low high : Nat) :
    Proof ((Problem.pathological k).Least low high ∧ claim.upper = claim.table.length ∧
      Answers k claim.table ∧ MainTheorem k claim.mainFrom) := do
  wholeClaim file
  let e ← Spencer.readEvidence file k (Variant.readStep 2) (Variant.readAdversary game) Row.mk
  let ⟨same⟩ ← require (low = high ∧ claim.upper = claim.table.length ∧
    claim.table = table e.rows high ∧ claim.mainFrom = e.M)
    "claim: expected equal bounds within the rows"
  let ⟨constants⟩ ← require (e.ConstantsFit k (2 ^ k * (2 ^ k + 8)))
    "the constants do not meet their conditions"
  let ⟨threshold⟩ ← require (Threshold e.rows k high) "claim: the rows give another threshold"
  let ⟨rows⟩ ← require (∀ q (_ : q < e.rows.length), e.rows[q].check k q = true)
    s!"row {e.rows.zipIdx.findIdx fun (row, q) => !row.check k q}: it does not show its answer"
  have solved := solved constants rows threshold
  return ⟨⟨solved.1.1, same.1 ▸ solved.1.2⟩, same.2.1, same.2.2.1 ▸ solved.2.1,
    same.2.2.2 ▸ solved.2.2⟩

end Carole.Pathological

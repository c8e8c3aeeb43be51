import Carole.Read.Liar
import Carole.Read.Spencer
import Carole.Read.Variant
import Carole.Spencer.Small
import Carole.Read.Tree
import Carole.Read.Restricted
import Carole.Read.General
import Carole.Read.Columns
import Carole.Read.Graded
import Carole.Read.Code
import Carole.Read.Cosets
import Carole.Read.Hats
import Carole.Read.Packing
/-! The checker, and the theorem that it is sound. -/
namespace Carole

/-- The claim's bounds, scaled and rounded to whole numbers. -/
def Problem.Between (P : Problem) (claim : Claim) (low high : Nat) : Prop :=
  match P with
  | .liarNumbers .. | .variantNumbers ⟨_, .find⟩ .. | .variant ⟨_, .survive⟩ _
  | .packing .. | .hats .. | .fixedLiarNumbers .. => P.Most low high
  | .spencer k => P.Least low high ∧ claim.upper = claim.table.length ∧
      Spencer.Answers k claim.table ∧ Spencer.MainTheorem k claim.mainFrom
  | .pathological k => P.Least low high ∧ claim.upper = claim.table.length ∧
      Pathological.Answers k claim.table ∧ Pathological.MainTheorem k claim.mainFrom
  | _ => P.Least low high

def proveBetween (file : Json) (claim : Claim) (low high : Nat) :
    (P : Problem) → Proof (P.Between claim low high)
  | .liar n k => do
    let ⟨h⟩ ← Liar.proveQuestions file (Liar.start n k) low high
    return ⟨h (Liar.start_get n k)⟩
  | .liarPosition cells => do
    let ⟨h⟩ ← Liar.proveQuestions file (Liar.position cells) low high
    return ⟨h (Liar.position_get cells)⟩
  | .liarNumbers q k => Liar.proveNumbers file q k low high
  | .spencer k => Spencer.prove file k claim low high
  | .pathological k => Pathological.prove file k claim low high
  | .variant ⟨channel, .find⟩ cells => Variant.fewestQuestions file channel cells low high
  | .variant ⟨channel, .survive⟩ cells => Variant.mostQuestions file channel cells low high
  | .variantNumbers ⟨channel, .find⟩ q k => Variant.mostNumbers file channel q k low high
  | .variantNumbers ⟨channel, .survive⟩ q k => Variant.fewestNumbers file channel q k low high
  | .adaptive rules stop goal => Board.proveAdaptive file rules stop goal low high
  | .opening first rules stop goal => Board.proveOpening file first rules stop goal low high
  | .restricted restriction first rules stop goal =>
    Board.Restricted.prove file restriction first rules stop goal low high
  | .fixed (.bits n) => Columns.prove file n low high
  | .fixed rules => Board.proveFixed file rules low high
  | .general table stop goal => table.proveAdaptive file stop goal low high
  | .generalFixed table => table.proveFixed file low high
  | .graded P rule Q => Graded.prove rule Q file claim P low high
  | .covering base n radius => Code.prove file base n radius low high
  | .packing base n d => Code.proveMostWords file base n d low high
  | .hats players red blue => Hats.prove file players red blue low high
  | .fixedLiar n k => Code.proveFewestQuestions file n k low high
  | .fixedLiarNumbers q k => Code.proveMostNumbers file q k low high
  | .code C which facts => Cosets.prove file C which facts low high

theorem holds_of_between {claim : Claim} {low high : Nat}
    (h : claim.problem.Between claim low high)
    (lower : claim.lower * claim.problem.scale ≤ low)
    (upper : high ≤ claim.upper * claim.problem.scale) : claim.Holds := by
  have least (h : claim.problem.Least low high) := And.intro
    (⟨high, h.1, upper⟩ :
      ∃ c : Nat, claim.problem.Reaches c ∧ c ≤ claim.upper * claim.problem.scale)
    fun c r => Rat.le_trans lower (Rat.natCast_le_natCast.2 (h.2 c r))
  have most (h : claim.problem.Most low high) := And.intro
    (⟨low, h.1, lower⟩ : ∃ c : Nat, claim.problem.Reaches c ∧ claim.lower * claim.problem.scale ≤ c)
    fun c r => Rat.le_trans (Rat.natCast_le_natCast.2 (h.2 c r)) upper
  obtain ⟨P, _, _, _, _⟩ := claim
  cases P
  case variant game _ | variantNumbers game _ _ =>
    obtain ⟨_, _ | _⟩ := game <;> first | exact least h | exact most h
  all_goals first | exact least h | exact most h | exact ⟨least h.1, h.2⟩

def prove (claim : Claim) (file : Json) : Proof claim.Holds := do
  generatorsKeepWeights file
  let lower := claim.lower * claim.problem.scale
  let upper := claim.upper * claim.problem.scale
  let low := lower.ceil.toNat
  let high := upper.floor.toNat
  expect (low ≤ high) "claim: the lower bound is over the upper one"
  let reached := if claim.problem matches .hats .. then lower else upper
  expect (reached.den == 1) "claim: no strategy reaches just that bound"
  let ⟨fits⟩ ← require (lower ≤ low ∧ high ≤ upper) "claim: expected bounds that are not negative"
  let ⟨h⟩ ← proveBetween file claim low high claim.problem
  return ⟨holds_of_between h fits.1 fits.2⟩

/-- The claim of a certificate's bytes, if it is accepted. -/
def check (data : ByteArray) : Except Failure Claim := do
  let file ← Json.parse data
  let claim ← readClaim file
  let _ ← prove claim file
  return claim

/-- Whatever the checker accepts is true, and is the claim that was read from the file. -/
theorem sound {data : ByteArray} {claim : Claim} (accepted : check data = .ok claim) :
    claim.Holds ∧ (Json.parse data >>= readClaim) = .ok claim := by
  simp only [check, bind, Except.bind] at accepted ⊢
  repeat' split at accepted
  all_goals cases accepted
  rename_i proof _
  exact ⟨proof.down, ‹_›⟩

/-- info: 'Carole.sound' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms sound

end Carole

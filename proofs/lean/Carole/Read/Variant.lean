import Carole.Read.Liar
import Carole.Variant.Check
/-! The evidence for the variants of the liar game. Cells are reversed, as in the ordinary game. -/
namespace Carole.Variant
open Spencer (Legal fresh fresh_legal)

def readHead (q position : Json) : Reading Head := do
  let P ← Liar.readPosition position
  let ⟨falls⟩ ← require P.falls "expected a position"
  return ⟨← q.between 1 20000, P.size - 1, P, P.falls_sound falls, fun j _ => P.zero j (by omega)⟩

def readStep (t : Nat) (json : Json) : Reading Step := do
  let #[q, position, parts, cited] ← json.items | reject "expected 4 items"
  let head ← readHead q position
  let parts ← parts.each fun part => Array.reverse <$> readCounts part
  let cited ← cited.each Liar.readCitation
  expect (parts.size == t && cited.size == t && parts.all (·.size == head.k + 1))
    "expected a citation for each reply, and a part as long as the position"
  return ⟨head, parts, cited⟩

def readRule : Json → Reading Rule
  | .index i => pure (.cite i)
  | .list #[.text "cut", .index i] => pure (.cut i)
  | json => json.choice
    [("end", .ending), ("volume", .volume), ("congruence", .congruence), ("overlap", .overlap)]

def readLemma (t : Nat) (json : Json) : Reading Lemma := do
  let #[q, position, steps] ← json.items | reject "expected 3 items"
  let head ← readHead q position
  let steps ← steps.each fun step => do
    match ← step.items with
    | #[.text "split", r, cell, upTo] =>
      let j := head.k - (← cell.asIndex (head.k + 1))
      return BoxStep.split (j * t + (← r.asIndex t)) (← upTo.whole)
    | #[r, count, rule] => return .reply (← r.asIndex t) (← count.asIndex 1001) (← readRule rule)
    | _ => reject "expected a split or a reply"
  return ⟨head, steps.toList⟩

def readDerivation (t : Nat) (json : Json) : Reading Derivation := do
  match ← json.items with
  | #[.text "end"] => return .ending
  | #[.text "question", cited] =>
    let cited ← cited.each (Json.asIndex (10 ^ 15))
    expect (cited.size == t) "expected a cut for each reply"
    return .question cited
  | #[.text "sum", divisor, terms] =>
    let terms ← terms.each fun term => do
      let #[multiple, cited] ← term.items | reject "expected 2 items"
      return (← multiple.whole, ← cited.asIndex (10 ^ 15))
    return .sum (← divisor.whole) terms.toList
  | _ => reject "expected an end, a question or a sum"

def readCut (game : Variant) (json : Json) : Reading Cut := do
  expect (game.goal matches .find) "cuts are only for the goal of finding"
  let #[q, prices, bound, why] ← json.items | reject "expected 4 items"
  let prices ← readCounts prices
  return ⟨← q.whole, prices.size - 1, prices.reverse, ← bound.whole,
    ← readDerivation game.channel.replies why⟩

def readAdversary (game : Variant) (json : Json) : Reading Adversary := do
  json.only ["reason", "lemmas", "cuts"]
  let #[count, rule] ← json.field "reason" Json.items | reject "expected a reason of 2 items"
  return ⟨← count.asIndex 1001, ← readRule rule,
    ← json.field "lemmas" (Json.each (readLemma game.channel.replies)),
    ← json.field "cuts" (Json.each (readCut game))⟩

/-- The game that each value of a problem stands for. -/
structure Ladder (game : Variant) (Reaches : Nat → Prop) where
  pos : 0 < game.channel.replies
  k : Nat
  questions : Nat → Nat
  position : Nat → Nat → Nat
  legal (c) : Legal k (position c)
  reaches_iff (c) : Reaches c ↔ game.Wins k (questions c) (position c)

namespace Ladder

variable {game : Variant} {Reaches : Nat → Prop} (ladder : Ladder game Reaches)

def ofNumbers (pos : 0 < game.channel.replies) (q k : Nat) :
    Ladder game fun n => game.PaulWins n k (fun _ => 0) q :=
  ⟨pos, k, fun _ => q, (fresh · k), (fresh_legal · k), fun _ => paulWins_fresh pos⟩

def ofQuestions (pos : 0 < game.channel.replies) (cells : List Nat) :
    Ladder game (game.PaulWins cells.sum (cells.length - 1) (toldIn cells)) :=
  let P := Liar.position cells
  ⟨pos, cells.length - 1, id, fun _ => P.get, fun _ => Liar.position_get cells ▸ counts_legal ..,
    fun _ => Liar.position_get cells ▸ paulWins_iff pos ..⟩

def proveWon (c : Nat) (strategy : Json) : Proof (Reaches c) := do
  expect (ladder.questions c ≤ 20000) "over the limit of 20000 questions"
  let steps ← strategy.each (readStep game.channel.replies)
  let ⟨h⟩ ← require (checkStrategy game steps ladder.k (ladder.questions c) (ladder.position c))
    "it does not show that Paul wins"
  return ⟨(ladder.reaches_iff c).2 (checkStrategy_sound h ladder.pos (ladder.legal c))⟩

def proveLost (c : Nat) (adversary : Json) : Proof (¬Reaches c) := do
  expect (ladder.questions c ≤ 20000) "over the limit of 20000 questions"
  let a ← readAdversary game adversary
  let ⟨h⟩ ← require (a.check game ladder.k (ladder.questions c) (ladder.position c))
    "it does not show that Paul loses"
  return ⟨mt (ladder.reaches_iff c).1 (a.check_sound h ladder.pos (ladder.legal c))⟩

def proveMost (file : Json) (low high : Nat) (falls : ∀ a b, Reaches b → a ≤ b → Reaches a) :
    Proof (Reaches low ∧ ∀ c, Reaches c → c ≤ high) := do
  wholeClaim file
  let ⟨won⟩ ← file.field "strategy" (ladder.proveWon low)
  let ⟨lost⟩ ← file.field "adversary" (ladder.proveLost (high + 1))
  return ⟨won, fun c h => Nat.le_of_not_lt fun lt => lost (falls _ c h lt)⟩

def proveLeast (file : Json) (low high : Nat) (rises : ∀ a b, Reaches a → a ≤ b → Reaches b) :
    Proof (Reaches high ∧ ∀ c, Reaches c → low ≤ c) := do
  wholeClaim file
  let ⟨won⟩ ← file.field "strategy" (ladder.proveWon high)
  file.field "adversary" fun json => do
    if zero : low = 0 then
      expect json.isNull "it must be null, since the lower bound is 0"
      return ⟨won, by omega⟩
    else
      let ⟨lost⟩ ← ladder.proveLost (low - 1) json
      return ⟨won, fun c h => Nat.le_of_not_lt fun _ => lost (rises c _ h (by omega))⟩

end Ladder

def hasReplies (game : Variant) : Proof (0 < game.channel.replies) :=
  require _ "a question needs a reply"

variable (file : Json) (channel : Channel) (cells : List Nat) (q k low high : Nat)

def fewestQuestions : Proof ((Problem.variant ⟨channel, .find⟩ cells).Least low high) := do
  let ⟨pos⟩ ← hasReplies ⟨channel, .find⟩
  (Ladder.ofQuestions pos cells).proveLeast file low high fun _ _ h => h.other_length pos

def mostQuestions : Proof ((Problem.variant ⟨channel, .survive⟩ cells).Most low high) := do
  let ⟨pos⟩ ← hasReplies ⟨channel, .survive⟩
  (Ladder.ofQuestions pos cells).proveMost file low high fun _ _ h => h.other_length pos

def mostNumbers : Proof ((Problem.variantNumbers ⟨channel, .find⟩ q k).Most low high) := do
  let ⟨pos⟩ ← hasReplies ⟨channel, .find⟩
  (Ladder.ofNumbers pos q k).proveMost file low high fun _ _ h => h.other_numbers pos

def fewestNumbers : Proof ((Problem.variantNumbers ⟨channel, .survive⟩ q k).Least low high) := do
  let ⟨pos⟩ ← hasReplies ⟨channel, .survive⟩
  (Ladder.ofNumbers pos q k).proveLeast file low high fun _ _ h => h.other_numbers pos

end Carole.Variant

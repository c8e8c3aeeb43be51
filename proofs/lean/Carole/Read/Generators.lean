import Std.Data.HashMap
import Carole.Read.Json
import Carole.Tree.Symmetry
/-! Working out what a permutation of the secrets does to the questions. Nothing here needs a proof,
since `Board.isGenerator` tests the result. -/
namespace Carole.Board

/-- A question's replies in order of first appearance, and a hash of its parts and its winning part
that ignores what the replies are called. -/
structure Outline where
  replies : Array Nat := #[]
  print : UInt64 := 0
  deriving Inhabited

/-- The outline of a question, when the secrets are taken in the given order. -/
def outline (B : Board) (order : Array Nat) (q : Nat) : Outline := Id.run do
  let mut ranks := Array.replicate (B.width q) 0
  let mut replies := #[]
  let mut print : UInt64 := 0
  for s in order do
    let r := B.reply q s
    if ranks[r]! == 0 then
      replies := replies.push r
      ranks := ranks.set! r replies.size
    print := mixHash (print ^^^ print >>> 32) ranks[r]!.toUInt64
  return ⟨replies, mixHash print ((B.win q).elim 0 (ranks.getD · 0)).toUInt64⟩

/-- The i-th of some alike questions goes to the i-th of those that have its parts' images. -/
def matchQuestions (B : Board) (own : Array Outline) (secrets : Array Nat) :
    Reading (Array Nat × Array (Array Nat)) := do
  let moved := tabulate B.game.questions (B.outline secrets)
  let mut free : Std.HashMap UInt64 (List Nat) := moved.zipIdx.foldr (init := ∅) fun (o, p) free =>
    free.insert o.print (p :: free.getD o.print [])
  let mut (questions, replies) := (#[], #[])
  for o in own do
    let p :: rest := free.getD o.print []
      | reject s!"it takes question {questions.size} to no question of the game"
    free := free.insert o.print rest
    questions := questions.push p
    replies := replies.push <| (moved[p]!.replies.zip o.replies).foldl
      (fun back (r, its) => back.set! r its) (Array.replicate (B.width p) 0)
  return (questions, replies)

def readGenerators (B : Board) (rules : Rules) (json : Json) : Reading (Array Generator) := do
  let n := B.game.secrets
  let all ← json.each (Json.each (Json.asIndex n))
  if all.isEmpty then return #[]
  expect (rules matches .bits _ | .mastermind .. | .table ..)
    "only bits, Mastermind and tables may have symmetries"
  let isTable := rules matches .table ..
  let own := if isTable then tabulate B.game.questions (B.outline (Array.range n)) else #[]
  all.mapM fun secrets => do
    let undone := inverse secrets
    expect (secrets.size == n && allBelow (fun s => image undone (image secrets s) == s) n)
      "a generator must be a permutation of the secrets"
    -- A group is numbered by an object, or by a secret after all of those.
    let groups := n.fold (init := Array.replicate (2 * n) 0) fun s _ groups =>
      groups.setIfInBounds (B.group s) (B.group (image secrets s))
    if !isTable then return { secrets, questions := secrets, groups }
    let (questions, replies) ← B.matchQuestions own secrets
    return { secrets, questions, replies, groups }

end Carole.Board

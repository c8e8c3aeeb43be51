import Carole.Definitions.General
/-! # What one strategy costs -/
namespace Carole

/-- A plain game as a general one, in which every cost and every weight is 1. -/
def Game.general (G : Game) (stop : Stop) : General :=
  { secrets := G.secrets, questions := G.questions, object := G.object, win := G.win, stop
    replies := fun q s => [G.reply q s], cost := fun _ => 1, weight := fun _ => 1 }

/-- A question, with the candidates that it is asked of and what has been spent before it. -/
structure Turn where
  candidates : List Nat
  spent : Nat
  question : Nat

namespace General

variable (G : General) [DecidablePred G.Over]

/-- The candidates after each reply to `q`, in order of reply, unless play is then over. -/
def unfinished (S : List Nat) (q : Nat) : List (List Nat) :=
  ((S.flatMap (G.replies q)).eraseDups.mergeSort.map (G.left S q)).filter (¬G.Over ·)

/-- Play a tree that is given as its questions in depth-first order. Each is asked of the first set
that is waiting, and they must run out just when those sets do. -/
def playOn (played : List Turn) : List Nat → (waiting : List (List Nat × Nat)) → Option (List Turn)
  | [], [] => some played
  | q :: Q, (S, spent) :: waiting =>
    if q < G.questions then
      playOn (⟨S, spent, q⟩ :: played) Q ((G.unfinished S q).map (·, spent + G.cost q) ++ waiting)
    else none
  | _, _ => none

/-- All the turns of such a tree, if it finds every secret. -/
def play (Q : List Nat) : Option (List Turn) :=
  let everyone := List.range G.secrets
  G.playOn [] Q (if G.Over everyone then [] else [(everyone, 0)])

/-- The worst case or the total of a tree with these turns. -/
def measured (turns : List Turn) : Measure → Nat
  | .worst => (turns.map fun t => t.spent + G.cost t.question).foldl max 0
  | .total _ => (turns.map fun t => G.cost t.question * (t.candidates.map G.weight).sum).sum

end General

/-! ## Davis's rules for guessing bits, where guess `i` is secret `i` -/

inductive Davis | findOnes | tryPossible | minimizing | minimizingCandidates
  deriving DecidableEq

/-- The product of `size ^ size` over the parts into which `q` splits `S`. It falls as the entropy
of the reply rises. With `2 ^ n` secrets, the replies are `0` to `n`. -/
def Game.disorder (G : Game) (S : List Nat) (q : Nat) : Nat :=
  let zeros := Array.replicate (G.secrets.log2 + 1) 0
  let sizes := S.foldl (fun sizes s => sizes.modify (G.reply q s) (· + 1)) zeros
  sizes.foldl (fun product size => if size ≤ 1 then product else product * size ^ size) 1

/-- The first of the guesses that have the least score. -/
def firstLeast (score : Nat → Nat) (guesses : List Nat) : Option Nat :=
  let scores := guesses.map score
  scores.min?.bind fun least => guesses[scores.idxOf least]?

/-- The guess after `depth` others, where the candidates `S` are in rising order. -/
def Davis.guess (G : Game) (depth : Nat) : (S : List Nat) → Davis → Option Nat
  | [s], _ => s
  | _, .findOnes => (G.questions - 1) >>> depth
  | S, .tryPossible => S.head?
  | S, .minimizing => firstLeast (G.disorder S) (List.range G.questions)
  | S, .minimizingCandidates => firstLeast (G.disorder S) S

/-- The turn is as the rule, if there is one, would have it. -/
def Turn.obeys (G : Game) (rule : Option Davis) (t : Turn) : Bool :=
  rule.all (Davis.guess G t.spent t.candidates · = some t.question)

open Classical in
/-- The tree `Q` finds every secret, has only turns that are `allowed`, and costs exactly `c`. -/
def General.Takes (G : General) (Q : List Nat) (allowed : Turn → Bool) (m : Measure) (c : Nat) :
    Prop :=
  ∃ turns, G.play Q = some turns ∧ turns.all allowed ∧ G.measured turns m = c

end Carole

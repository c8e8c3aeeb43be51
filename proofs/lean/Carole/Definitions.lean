import Carole.Definitions.Liar
import Carole.Definitions.Variants
import Carole.Definitions.Games
import Carole.Definitions.General
import Carole.Definitions.Graded
import Carole.Definitions.Restricted
import Carole.Definitions.Codes
import Carole.Definitions.Cosets
import Carole.Definitions.Hats
import Carole.Definitions.Packings
/-!
# What a claim means

This file and the folder `Definitions` are what there is to audit. They import only each other, and
they say nothing of certificates. `Carole.sound` proves `Claim.Holds` for every claim that the
checker accepts.

Secrets, questions, replies and digits are numbered from 0.
-/
namespace Carole

inductive Problem
  /-- The fewest questions for `n` numbers. -/
  | liar (n lies : Nat)
  /-- The fewest questions from a position, whose last count is of numbers with no lie left. -/
  | liarPosition (counts : List Nat)
  /-- The most numbers for so many questions. -/
  | liarNumbers (questions lies : Nat)
  /-- The least number of questions from which Spencer's test is exact. -/
  | spencer (lies : Nat)
  /-- The same for the pathological game. -/
  | pathological (lies : Nat)
  /-- The fewest questions to find a number from a position, or the most to keep one alive. -/
  | variant (game : Variant) (counts : List Nat)
  /-- The most numbers from which to find one, or the fewest of which to keep one alive. -/
  | variantNumbers (game : Variant) (questions lies : Nat)
  /-- The least worst case, or the least mean. -/
  | adaptive (rules : Rules) (stop : Stop) (measure : Measure)
  /-- The same, for the strategies that start with a given question. -/
  | opening (first : Nat) (rules : Rules) (stop : Stop) (measure : Measure)
  /-- The same, for the strategies that obey a restriction, perhaps from a given question. -/
  | restricted (restriction : Restriction) (first : Option Nat) (rules : Rules) (stop : Stop)
    (measure : Measure)
  /-- The fewest questions that are all chosen before any reply. -/
  | fixed (rules : Rules)
  /-- The least worst case or mean, for a table with costs, priors or overlapping replies. -/
  | general (table : Table) (stop : Stop) (measure : Measure)
  /-- The least cost of fixed questions for such a table. -/
  | generalFixed (table : Table)
  /-- What these very questions cost, as a tree or a fixed set for a problem. A tree for bits may
  have to follow a rule. Only their true cost is reached. -/
  | graded (problem : Problem) (rule : Option Davis) (questions : List Nat)
  /-- The fewest words of a covering code. -/
  | covering (base n radius : Nat)
  /-- The most words of a code whose words are `d` apart. -/
  | packing (base n d : Nat)
  /-- The best chance of winning the hat game. -/
  | hats (players red blue : Nat)
  /-- The fewest questions for `n` numbers, if all are chosen before any reply. -/
  | fixedLiar (n lies : Nat)
  /-- The most numbers for so many such questions. -/
  | fixedLiarNumbers (questions lies : Nat)
  /-- A figure of one code, of which some facts hold too. Only its true value is reached. -/
  | code (C : Cosets) (which : Cosets.Figure) (facts : List Cosets.Fact)

/-- `c` is reached: so many questions or words suffice, or so many numbers can be told apart. -/
def Problem.Reaches (c : Nat) : Problem → Prop
  | .liar n lies => PaulWins n lies (fun _ => 0) c
  | .liarPosition counts => PaulWins counts.sum (counts.length - 1) (toldIn counts) c
  | .liarNumbers questions lies => PaulWins c lies (fun _ => 0) questions
  | .spencer lies => Spencer.ExactFrom lies c
  | .pathological lies => Pathological.ExactFrom lies c
  | .variant game counts => game.PaulWins counts.sum (counts.length - 1) (toldIn counts) c
  | .variantNumbers game questions lies => game.PaulWins c lies (fun _ => 0) questions
  | .adaptive rules stop measure => ∃ t, (rules.game stop).Costs stop measure t c
  | .opening first rules stop measure =>
    ∃ next, (rules.game stop).Costs stop measure (.ask first next) c
  | .restricted restriction first rules stop measure =>
    ∃ t, (rules.game stop).Costs stop measure t c ∧ rules.Admits stop restriction first t
  | .fixed rules => ∃ Q, (rules.game .know).SolvedBy Q ∧ Q.length = c
  | .general table stop measure => ∃ t, (table.game stop).Costs t c measure
  | .generalFixed table =>
    ∃ Q, (table.game .know).SolvedBy Q ∧ (Q.map (table.game .know).cost).sum = c
  | .graded (.adaptive rules stop measure) rule Q =>
    ((rules.game stop).general stop).Takes Q (Turn.obeys (rules.game stop) rule) measure c
  | .graded (.restricted restriction none rules stop measure) rule Q =>
    ((rules.game stop).general stop).Takes Q (Turn.obeys (rules.game stop) rule) measure c ∧
      rules.ObeyedBy stop restriction Q
  | .graded (.general table stop measure) _ Q => (table.game stop).Takes Q (fun _ => true) measure c
  | .graded (.fixed rules) _ Q => (rules.game .know).SolvedBy Q ∧ Q.length = c
  | .graded (.generalFixed table) _ Q =>
    (table.game .know).SolvedBy Q ∧ (Q.map (table.game .know).cost).sum = c
  | .graded .. => False
  | .covering base n radius => ∃ code, Covers base n radius code ∧ code.length = c
  | .packing base n d => ∃ code, Packs base n d code ∧ c ≤ code.length
  | .hats players red blue => ∃ strategy, c ≤ Hats.won players red blue strategy
  | .fixedLiar n lies => ∃ Q, Identifies n lies Q ∧ Q.length = c
  | .fixedLiarNumbers questions lies => ∃ Q, Identifies c lies Q ∧ Q.length = questions
  | .code C which facts => C.Has c which ∧ ∀ fact ∈ facts, C.Holds fact

/-- A claim gives a total as a mean, so its bounds are multiplied by the number of secrets, or
by their weight. They are also turned into units of cost, and a chance into a whole number. -/
def Problem.scale : Problem → Nat
  | .adaptive rules stop (.total _) | .opening _ rules stop (.total _)
  | .restricted _ _ rules stop (.total _) => (rules.game stop).secrets
  | .general table _ (.total _) => table.unit * table.weights.sum
  | .general table _ .worst | .generalFixed table => table.unit
  | .graded problem .. => problem.scale
  | .hats players red blue => (red + blue) ^ players
  | _ => 1

structure Claim where
  problem : Problem
  lower : Rat
  upper : Rat
  /-- Only for `spencer` and `pathological`: the answers for fewer questions than `upper`. -/
  table : List Nat := []
  /-- Only for those: the number of questions from which the Main Theorem holds. -/
  mainFrom : Nat := 0

/-- The best that can be reached lies between the claim's bounds. -/
def Claim.Holds (claim : Claim) : Prop :=
  let P := claim.problem
  let lower := claim.lower * P.scale
  let upper := claim.upper * P.scale
  let least := (∃ c, P.Reaches c ∧ c ≤ upper) ∧ ∀ c, P.Reaches c → lower ≤ c
  match P with
  | .liarNumbers .. | .variantNumbers ⟨_, .find⟩ .. | .variant ⟨_, .survive⟩ _
  | .packing .. | .hats .. | .fixedLiarNumbers .. =>
    (∃ c, P.Reaches c ∧ lower ≤ c) ∧ ∀ c, P.Reaches c → c ≤ upper
  | .spencer k => least ∧ claim.upper = claim.table.length ∧ Spencer.Answers k claim.table ∧
      Spencer.MainTheorem k claim.mainFrom
  | .pathological k => least ∧ claim.upper = claim.table.length ∧
      Pathological.Answers k claim.table ∧ Pathological.MainTheorem k claim.mainFrom
  | _ => least

end Carole

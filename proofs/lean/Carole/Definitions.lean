/-!
# What a claim means

This is the one file to audit. It imports nothing, and it says nothing of certificates.
`Carole.sound` proves `Claim.Holds` for every claim that the checker accepts.

Secrets, questions, replies and digits are numbered from 0.
-/
namespace Carole

/-! ## The liar game -/

/-- Carole has one of the numbers below `n` in mind, and may lie `k` times. If it is `x`, she has
lied `told x` times so far. Paul wins with no questions if only one number is possible. He wins
with `q + 1` if he can ask "Is it in the set `A`?" and then win with `q`, whatever the reply. -/
def PaulWins (n k : Nat) (told : Nat → Nat) : Nat → Prop
  | 0 => ∀ x < n, ∀ y < n, told x ≤ k → told y ≤ k → x = y
  | q + 1 => ∃ A : Nat → Bool, ∀ reply : Bool,
      PaulWins n k (fun x => if A x = reply then told x else told x + 1) q

/-- In the position `[a, b, ...]`, the first `a` numbers have had no lie, the next `b` one, ... -/
def toldIn : List Nat → Nat → Nat
  | [], _ => 0
  | count :: rest, x => if x < count then 0 else toldIn rest (x - count) + 1

/-! ## Spencer's test and his Main Theorem, for `n` numbers, `q` questions and `k` lies -/

namespace Spencer

/-- `C(q, j)`, which is `q (q - 1) ... (q - j + 1) / j!`. -/
def binomial (q : Nat) : Nat → Nat
  | 0 => 1
  | j + 1 => binomial q j * (q - j) / (j + 1)

/-- `C(q, ≤ k)`. -/
def ball (q k : Nat) : Nat := ((List.range (k + 1)).map (binomial q)).sum

/-- `A_(q-s)`: the greatest common divisor of `C(q - s, k)`, ..., `C(q - s, k - s + 1)`. -/
def A (q k s : Nat) : Nat := ((List.range s).map fun i => binomial (q - s) (k - i)).foldr Nat.gcd 0

def IsLeast (property : Nat → Prop) (v : Nat) : Prop := property v ∧ ∀ w, property w → v ≤ w

/-- `IsV n q k i v` says that `V_i = v`. `V_0` is `n C(q, ≤ k)`, and `V_i` is the least number that
is at least `V_(i-1) / 2` and congruent to `n C(q - i, ≤ k)` modulo `A_(q-i)`. -/
def IsV (n q k : Nat) : Nat → Nat → Prop
  | 0, v => v = n * ball q k
  | i + 1, v => ∃ before, IsV n q k i before ∧ IsLeast (v := v) fun w =>
      before ≤ 2 * w ∧ w % A q k (i + 1) = n * ball (q - (i + 1)) k % A q k (i + 1)

/-- The test, for `q ≥ k`: `V_k ≤ 2 ^ (q - k)`. -/
def Passes (n q k : Nat) : Prop := ∃ v, IsV n q k k v ∧ v ≤ 2 ^ (q - k)

/-- From `q₀` questions on, the test is defined, and Paul wins just if `n` passes it. -/
def ExactFrom (k q₀ : Nat) : Prop :=
  k ≤ q₀ ∧ ∀ q ≥ q₀, ∀ n, PaulWins n k (fun _ => 0) q ↔ Passes n q k

/-- Entry `q` of the table is the most numbers with which Paul wins in `q` questions. -/
def Answers (k : Nat) (table : List Nat) : Prop :=
  ∀ q (_ : q < table.length) n, PaulWins n k (fun _ => 0) q ↔ n ≤ table[q]

/-- The weight `w_q` of a position: a number with `j` lies left weighs `C(q, ≤ j)`. -/
def positionWeight (q : Nat) : List Nat → Nat
  | [] => 0
  | count :: rest => count * ball q rest.length + positionWeight q rest

/-- From `M` questions on, Paul wins every position that weighs at most `2 ^ q` and has at least
`(2 ^ k - 1) C(q, ≤ k)` pennies, which are the numbers with no lie left. -/
def MainTheorem (k M : Nat) : Prop :=
  ∀ q ≥ M, ∀ (others : List Nat) (pennies : Nat), others.length = k →
    let counts := others ++ [pennies]
    positionWeight q counts ≤ 2 ^ q → (2 ^ k - 1) * ball q k ≤ pennies →
      PaulWins counts.sum k (toldIn counts) q

end Spencer

/-! ## Games with truthful replies -/

structure Game where
  secrets : Nat
  questions : Nat
  /-- `reply q s` is what secret `s` replies to question `q`. -/
  reply : Nat → Nat → Nat
  /-- Secrets of one object need not be told apart. -/
  object : Nat → Nat := id
  /-- The reply to each question, if any, that names the secret. -/
  win : Nat → Option Nat

/-- Play stops when the secret is known, or only when it has been named. -/
inductive Stop | know | name
  deriving DecidableEq

/-- A strategy stops, or asks a question and goes on according to the reply. -/
inductive Strategy
  | stop
  | ask (question : Nat) (next : Nat → Strategy)

/-- The candidates that are left after reply `r` to question `q`. Naming the secret leaves none. -/
def Game.left (G : Game) (stop : Stop) (S : List Nat) (q r : Nat) : List Nat :=
  if stop = .name ∧ G.win q = some r then [] else S.filter (G.reply q · = r)

/-- The candidates are all of one object, or no question tells any two of them apart. -/
def Game.Known (G : Game) (S : List Nat) : Prop :=
  (∀ s ∈ S, ∀ t ∈ S, G.object s = G.object t) ∨
  (∀ s ∈ S, ∀ t ∈ S, ∀ q < G.questions, G.reply q s = G.reply q t)

/-- From the candidates `S`, the strategy asks only the game's questions, and never stops early. -/
def Game.Solves (G : Game) (stop : Stop) : Strategy → List Nat → Prop
  | .stop, S => if stop = .know then G.Known S else S = []
  | .ask q next, S => q < G.questions ∧ ∀ r, G.Solves stop (next r) (G.left stop S q r)

/-- The number of questions that a strategy asks if the secret is `s`. -/
def Game.depth (G : Game) : Strategy → Nat → Nat
  | .stop, _ => 0
  | .ask q next, s => G.depth (next (G.reply q s)) s + 1

/-- The worst case; or the total over all secrets, perhaps within a limit on the worst case. -/
inductive Measure | worst | total (limit : Option Nat)
  deriving DecidableEq

/-- With these depths, the secrets `S` cost at most `c`. -/
def Measure.AtMost (depth : Nat → Nat) (S : List Nat) (c : Nat) : Measure → Prop
  | .worst => ∀ s ∈ S, depth s ≤ c
  | .total limit => (S.map depth).sum ≤ c ∧ ∀ d, limit = some d → ∀ s ∈ S, depth s ≤ d

/-- The strategy finds every secret, at a cost of at most `c`. -/
def Game.Costs (G : Game) (stop : Stop) (measure : Measure) (t : Strategy) (c : Nat) : Prop :=
  G.Solves stop t (List.range G.secrets) ∧ measure.AtMost (G.depth t) (List.range G.secrets) c

/-- Whatever the secret is, it is known from the replies to all of the questions `Q`. -/
def Game.SolvedBy (G : Game) (Q : List Nat) : Prop :=
  (∀ q ∈ Q, q < G.questions) ∧ ∀ s < G.secrets,
    G.Known ((List.range G.secrets).filter fun t => Q.all fun q => G.reply q t = G.reply q s)

/-! ## Words -/

/-- The number `x` as `n` digits in a base, the lowest first. -/
def word (base : Nat) : (n x : Nat) → List Nat
  | 0, _ => []
  | n + 1, x => x % base :: word base n (x / base)

/-- The number of places in which two words agree. -/
def agree : List Nat → List Nat → Nat
  | a :: u, b :: v => agree u v + if a = b then 1 else 0
  | _, _ => 0

/-- The number of places in which they differ. -/
def distance : List Nat → List Nat → Nat
  | a :: u, b :: v => distance u v + if a = b then 0 else 1
  | _, _ => 0

def IsWord (base n : Nat) (w : List Nat) : Prop := w.length = n ∧ ∀ digit ∈ w, digit < base

/-- Every word is within the radius of some word of the code. -/
def Covers (base n radius : Nat) (code : List (List Nat)) : Prop :=
  (∀ c ∈ code, IsWord base n c) ∧ ∀ w, IsWord base n w → ∃ c ∈ code, distance c w ≤ radius

/-- The words of length `n` that use none of the digits twice, in dictionary order. -/
def arrangements : (n : Nat) → (digits : List Nat) → List (List Nat)
  | 0, _ => [[]]
  | n + 1, digits => digits.flatMap fun d => (arrangements n (digits.erase d)).map (d :: ·)

/-- Mastermind's secrets, which are also its guesses. -/
def mastermindCodes (pegs colors : Nat) (distinct : Bool) : List (List Nat) :=
  if distinct then arrangements pegs (List.range colors)
  else (List.range (colors ^ pegs)).map (word colors pegs)

/-- The number of a reply in Mastermind. -/
def pegReply (pegs : Nat) (blackOnly : Bool) (black white : Nat) : Nat :=
  if blackOnly then black else black * (pegs + 1) + white

/-- Wordle's reply in base 3, from left to right: 2 for green, 1 for yellow and 0 for gray. A letter
that is not green is yellow if a letter of the answer that is not green is still spare for it. -/
def wordleReply (guess answer : List Char) : Nat :=
  let places := guess.zip answer
  let spare := places.filterMap fun (g, a) => if g = a then none else some a
  Prod.fst <| places.foldl (init := (0, spare)) fun (reply, spare) (g, a) =>
    if g = a then (3 * reply + 2, spare)
    else if g ∈ spare then (3 * reply + 1, spare.erase g)
    else (3 * reply, spare)

/-! ## The games that a certificate can name -/

inductive Rules
  | number (n : Nat)
  | bits (n : Nat)
  /-- If `distinct`, no code repeats a color. If `blackOnly`, the white pegs are not told. -/
  | mastermind (pegs colors : Nat) (distinct blackOnly : Bool)
  | wordle (letters : Nat) (answers guesses : List (List Char))
  /-- A name for each row, and a column of cells for each question. -/
  | table (names : List String) (columns : List (List String)) (byName : Bool) (win : Option String)

/-- The number of a text in a list: the distinct texts are numbered in order of first appearance. -/
def numberIn (texts : List String) (text : String) : Nat := texts.eraseDups.idxOf text

def Rules.game (stop : Stop) : Rules → Game
  | .number n =>
    { secrets := n, questions := n, win := fun _ => some 1
      reply := fun q s => if s < q then 0 else if s = q then 1 else 2 }
  | .bits n =>
    { secrets := 2 ^ n, questions := 2 ^ n, win := fun _ => some n
      reply := fun q s => agree (word 2 n q) (word 2 n s) }
  | .mastermind pegs colors distinct blackOnly =>
    let codes := mastermindCodes pegs colors distinct
    { secrets := codes.length, questions := codes.length
      win := fun _ => some (pegReply pegs blackOnly pegs 0)
      reply := fun q s =>
        let (u, v) := (codes.getD q [], codes.getD s [])
        let shared := ((List.range colors).map fun c => min (u.count c) (v.count c)).sum
        pegReply pegs blackOnly (agree u v) (shared - agree u v) }
  | .wordle letters answers guesses =>
    { secrets := answers.length, questions := guesses.length, win := fun _ => some (3 ^ letters - 1)
      reply := fun q s => wordleReply (guesses.getD q []) (answers.getD s []) }
  | .table names columns byName win =>
    let object s := if byName then numberIn names (names.getD s "") else s
    let objects := if byName then names.eraseDups.length else names.length
    -- If no reply names the secret, then "Is it X?" may be asked too, and its reply 0 is yes.
    let added := if stop = .name ∧ win = none then objects else 0
    { secrets := names.length, questions := columns.length + added, object
      reply := fun q s => match columns[q]? with
        | some column => numberIn column (column.getD s "")
        | none => if object s = q - columns.length then 0 else 1
      win := fun q => match columns[q]? with
        | some column => win.map (numberIn column)
        | none => some 0 }

/-! ## Claims -/

inductive Problem
  /-- The fewest questions for `n` numbers. -/
  | liar (n lies : Nat)
  /-- The fewest questions from a position, whose last count is of numbers with no lie left. -/
  | liarPosition (counts : List Nat)
  /-- The most numbers for so many questions. -/
  | liarNumbers (questions lies : Nat)
  /-- The least number of questions from which Spencer's test is exact. -/
  | spencer (lies : Nat)
  /-- The least worst case, or the least mean. -/
  | adaptive (rules : Rules) (stop : Stop) (measure : Measure)
  /-- The same, for the strategies that start with a given question. -/
  | opening (first : Nat) (rules : Rules) (stop : Stop) (measure : Measure)
  /-- The fewest questions that are all chosen before any reply. -/
  | fixed (rules : Rules)
  /-- The fewest words of a covering code. -/
  | covering (base n radius : Nat)

/-- `c` is reached: so many questions or words suffice, or so many numbers can be told apart. -/
def Problem.Reaches (c : Nat) : Problem → Prop
  | .liar n lies => PaulWins n lies (fun _ => 0) c
  | .liarPosition counts => PaulWins counts.sum (counts.length - 1) (toldIn counts) c
  | .liarNumbers questions lies => PaulWins c lies (fun _ => 0) questions
  | .spencer lies => Spencer.ExactFrom lies c
  | .adaptive rules stop measure => ∃ t, (rules.game stop).Costs stop measure t c
  | .opening first rules stop measure =>
    ∃ next, (rules.game stop).Costs stop measure (.ask first next) c
  | .fixed rules => ∃ Q, (rules.game .know).SolvedBy Q ∧ Q.length = c
  | .covering base n radius => ∃ code, Covers base n radius code ∧ code.length = c

/-- A claim gives a total as a mean, so its bounds are multiplied by the number of secrets. -/
def Problem.scale : Problem → Nat
  | .adaptive rules stop (.total _) | .opening _ rules stop (.total _) => (rules.game stop).secrets
  | _ => 1

structure Claim where
  problem : Problem
  lower : Rat
  upper : Rat
  /-- Only for `spencer`: the answers for fewer questions than `upper`. -/
  table : List Nat := []
  /-- Only for `spencer`: the number of questions from which the Main Theorem holds. -/
  mainFrom : Nat := 0

/-- The best that can be reached lies between the claim's bounds. -/
def Claim.Holds (claim : Claim) : Prop :=
  let P := claim.problem
  let lower := claim.lower * P.scale
  let upper := claim.upper * P.scale
  let least := (∃ c, P.Reaches c ∧ c ≤ upper) ∧ ∀ c, P.Reaches c → lower ≤ c
  match P with
  | .liarNumbers .. => (∃ c, P.Reaches c ∧ lower ≤ c) ∧ ∀ c, P.Reaches c → c ≤ upper
  | .spencer k => least ∧ claim.upper = claim.table.length ∧ Spencer.Answers k claim.table ∧
      Spencer.MainTheorem k claim.mainFrom
  | _ => least

end Carole

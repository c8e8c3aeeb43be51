import Carole.Definitions.Words
/-! # Games with truthful replies -/
namespace Carole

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

/-! ## The games that a certificate can name -/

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

end Carole

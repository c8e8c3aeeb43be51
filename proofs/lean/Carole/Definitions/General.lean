import Carole.Definitions.Games
/-! # Tables with costs, priors and overlapping replies -/
namespace Carole

structure General where
  secrets : Nat
  questions : Nat
  /-- `replies q s` are the replies that secret `s` may give to question `q`. -/
  replies : Nat → Nat → List Nat
  object : Nat → Nat
  stop : Stop
  /-- The reply to each question, if any, that names the secret. -/
  win : Nat → Option Nat
  cost : Nat → Nat
  weight : Nat → Nat

namespace General

variable (G : General)

/-- Secret `s` is still a candidate after reply `r` to question `q`. Naming it leaves none. -/
def keeps (q r s : Nat) : Bool :=
  (G.replies q s).any (· == r) && !(G.stop matches .name && G.win q = some r)

def left (S : List Nat) (q r : Nat) : List Nat := S.filter (G.keeps q r)

/-- Question `q` is sure to remove one of the candidates `S`. -/
def Useful (S : List Nat) (q : Nat) : Prop := ∀ r, ∃ s ∈ S, G.keeps q r s = false

/-- No candidate is left. If it is enough to know the secret, play is also over when one object is
left, or no question is useful. -/
def Over (S : List Nat) : Prop :=
  S = [] ∨ G.stop = .know ∧
    ((∀ s ∈ S, ∀ t ∈ S, G.object s = G.object t) ∨ ∀ q < G.questions, ¬G.Useful S q)

/-- From the candidates `S`, whatever the replies are, the strategy asks only the game's questions,
never stops early, and spends at most `c`. -/
def Within : Strategy → List Nat → Nat → Prop
  | .stop, S, _ => G.Over S
  | .ask q next, S, c =>
    q < G.questions ∧ G.cost q ≤ c ∧ ∀ r, Within (next r) (G.left S q r) (c - G.cost q)

/-- The first reply that a secret may give. A mean is claimed only where it has no other. -/
def reply (q s : Nat) : Nat := (G.replies q s).headD 0

/-- What a strategy spends if the secret is `s`. -/
def spent : Strategy → Nat → Nat
  | .stop, _ => 0
  | .ask q next, s => G.cost q + spent (next (G.reply q s)) s

def total (t : Strategy) (S : List Nat) : Nat := (S.map fun s => G.weight s * G.spent t s).sum

/-- The strategy finds every secret, and its worst case or its total is at most `c`. -/
def Costs (t : Strategy) (c : Nat) : Measure → Prop
  | .worst => G.Within t (List.range G.secrets) c
  | .total limit => G.total t (List.range G.secrets) ≤ c ∧
    ∃ most, G.Within t (List.range G.secrets) most ∧ ∀ d, limit = some d → most ≤ d

/-- The fixed questions `Q` are sure to tell apart any two secrets of different objects that some
question is sure to tell apart. -/
def SolvedBy (Q : List Nat) : Prop :=
  (∀ q ∈ Q, q < G.questions) ∧ ∀ s < G.secrets, ∀ t < G.secrets, G.object s ≠ G.object t →
    (∃ q < G.questions, G.Useful [s, t] q) → ∃ q ∈ Q, G.Useful [s, t] q

end General

structure Table where
  /-- A name for each row. -/
  names : List String
  /-- A column for each question. It has a cell for each row, with the replies that it allows. -/
  columns : Array (Array (List String))
  byName : Bool
  win : Option String
  /-- So many units of cost make 1. Costs, and any limit on the worst case, are in these units. -/
  unit : Nat
  costs : Array Nat
  weights : Array Nat

/-- No cell allows several replies. -/
def Table.single (T : Table) : Bool := T.columns.all (·.all (·.length ≤ 1))

/-- The object of each row. Objects are numbered in order of first appearance. -/
def Table.objects (T : Table) : Array Nat :=
  if T.byName then (T.names.map (numberIn T.names)).toArray else Array.range T.names.length

/-- The replies to each question are numbered in order of first appearance too. -/
def Table.gameOf (T : Table) (objects : Array Nat) (stop : Stop) : General :=
  let texts := T.columns.map (·.toList.flatten.eraseDups)
  let cells := T.columns.mapIdx fun q column => column.map (·.map (texts.getD q []).idxOf)
  let wins := texts.map fun texts => T.win.map texts.idxOf
  -- If no reply names the secret, then "Is it X?" may be asked too. It costs 1, and reply 0 is yes.
  let added := if stop = .name ∧ T.win = none then objects.foldl max 0 + 1 else 0
  { secrets := T.names.length, questions := T.columns.size + added, stop
    object := fun s => objects.getD s 0
    replies := fun q s =>
      if q < cells.size then (cells.getD q #[]).getD s [0]
      else if objects.getD s 0 = q - cells.size then [0] else [1]
    win := fun q => wins.getD q (some 0)
    cost := fun q => T.costs.getD q T.unit
    weight := fun s => T.weights.getD s 0 }

def Table.game (T : Table) (stop : Stop) : General := T.gameOf T.objects stop

end Carole

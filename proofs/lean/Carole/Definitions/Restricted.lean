import Carole.Definitions.Graded
/-! # Games in which the guesses allowed depend on the play so far -/
namespace Carole

/-- Each guess must be a candidate, or must use the hints of Wordle's earlier replies. -/
inductive Restriction | candidates | hard
  deriving DecidableEq

/-- The question that guesses secret `s`. -/
def Rules.guessFor (s : Nat) : Rules → Nat
  | .wordle _ answers guesses => guesses.idxOf (answers.getD s [])
  | _ => s

/-- The letters of guess `q` in Wordle. -/
def Rules.spelling (q : Nat) : Rules → List Char
  | .wordle _ _ guesses => guesses.getD q []
  | _ => []

inductive Hint
  | inPlace (letter : Char) (place : Nat)
  | atLeast (letter : Char) (copies : Nat)
  deriving DecidableEq, Hashable

def Hint.usedBy (guess : List Char) : Hint → Bool
  | .inPlace letter place => guess[place]? = some letter
  | .atLeast letter copies => copies ≤ guess.count letter

/-- The hints of a reply. Each green (2) must stay in its place, and each letter must come as often
as it is not gray (0). -/
def hints (guess : List Char) (reply : Nat) : List Hint :=
  let marked := guess.zip (word 3 guess.length reply).reverse
  let greens := marked.zipIdx.filter fun ((_, mark), _) => mark = 2
  let shown := (marked.filter fun (_, mark) => mark ≠ 0).map (·.1)
  greens.map (fun ((letter, _), place) => .inPlace letter place) ++
    shown.map fun letter => .atLeast letter (shown.count letter)

/-- Guess `q` is allowed with the candidates `S`, after the guesses and replies in `play`. -/
def Rules.Allows (rules : Rules) (S : List Nat) (play : List (Nat × Nat)) (q : Nat) :
    Restriction → Prop
  | .candidates => ∃ s ∈ S, rules.guessFor s = q
  | .hard => ∀ turn ∈ play, ∀ hint ∈ hints (rules.spelling turn.1) turn.2,
    hint.usedBy (rules.spelling q)

/-- From there on, the strategy makes only guesses that are allowed. -/
def Rules.Obeys (rules : Rules) (stop : Stop) (restriction : Restriction) :
    Strategy → (S : List Nat) → (play : List (Nat × Nat)) → Prop
  | .stop, _, _ => True
  | .ask q next, S, play => rules.Allows S play q restriction ∧
    ∀ r, rules.Obeys stop restriction (next r) ((rules.game stop).left stop S q r) ((q, r) :: play)

/-- The strategy obeys the restriction from the start, and opens with `first` if there is one. -/
def Rules.Admits (rules : Rules) (stop : Stop) (restriction : Restriction) (first : Option Nat)
    (t : Strategy) : Prop :=
  rules.Obeys stop restriction t (List.range (rules.game stop).secrets) [] ∧
    ∀ q, first = some q → ∃ next, t = .ask q next

/-- The guesses and replies that led to a turn: those of the earlier turns with its candidates. -/
def Turn.history (G : Game) (turns : List Turn) (t : Turn) : List (Nat × Nat) :=
  let s := t.candidates.headD 0
  (turns.filter fun u => u.spent < t.spent ∧ s ∈ u.candidates).map fun u =>
    (u.question, G.reply u.question s)

open Classical in
/-- The tree whose questions `Q` lists makes only guesses that are allowed. -/
def Rules.ObeyedBy (rules : Rules) (stop : Stop) (restriction : Restriction) (Q : List Nat) :
    Prop :=
  let G := rules.game stop
  ∀ turns, (G.general stop).play Q = some turns →
    ∀ t ∈ turns, rules.Allows t.candidates (t.history G turns) t.question restriction

end Carole

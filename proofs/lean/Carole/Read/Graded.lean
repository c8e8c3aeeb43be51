import Carole.Read.Columns
import Carole.Read.General
import Carole.General.Turns
import Carole.Restricted.Rules
/-! The claim about one strategy. It holds the strategy, so there is no other evidence. -/
namespace Carole.Graded

variable (rule : Option Davis) (Q : List Nat) (c : Nat)

/-- The same game, with its replies looked up in the board. -/
def lookedUp (B : Board) : Game := { B.game with reply := fun q s => B.reply q s }

theorem lookedUp_eq (B : Board) : lookedUp B = B.game := by simp only [lookedUp, B.reply_eq]

def proveSolved (rules : Rules) : Proof ((rules.game .know).SolvedBy Q) := do
  if let some ⟨n, bits⟩ := (match rules with
      | .bits n => if Q.length ≤ n then some ⟨n, rfl⟩ else none
      | _ => none : Option { n // rules = .bits n }) then
    let ⟨h⟩ ← require ((∀ g ∈ Q, g < 2 ^ n) ∧ Columns.works n Q) "strategy: it fails"
    return ⟨bits ▸ Columns.solvedBy_of_works h.1 (Columns.works_sound h.2)⟩
  let ⟨B, game, _⟩ ← Board.setUp rules .know
  let ⟨h⟩ ← require (B.solvedBy Q) "strategy: it fails"
  return ⟨game ▸ Board.solvedBy_sound h⟩

def failure : String := "strategy: it fails, breaks its rule, or does not cost what is claimed"

def proveTakes {rules stop} (board : Board.For rules stop) (measure : Measure) :
    Proof ((Problem.graded (.adaptive rules stop measure) rule Q).Reaches c) := do
  let G := lookedUp board.1
  let ⟨h⟩ ← require ((G.general stop).takes Q (Turn.obeys G rule) measure c) failure
  have same : G = rules.game stop := (lookedUp_eq _).trans board.2.1
  return ⟨General.takes_sound (same ▸ h)⟩

def proveObeyed {rules stop} (board : Board.For rules stop) (restriction : Restriction) :
    Proof (rules.ObeyedBy stop restriction Q) := do
  let G := lookedUp board.1
  let ⟨h⟩ ← require (((G.general stop).play Q).all fun turns =>
      turns.all fun t => rules.Allows t.candidates (t.history G turns) t.question restriction)
    "strategy: it makes a guess that is not allowed"
  have same : G = rules.game stop := (lookedUp_eq _).trans board.2.1
  return ⟨fun turns played => by
    have played : (G.general stop).play Q = some turns := by rw [← played, same]; congr
    rw [played, same] at h
    simpa using h⟩

def proveCost : (P : Problem) → Proof ((Problem.graded P rule Q).Least c c)
  | .adaptive rules stop measure => do
    let ⟨takes⟩ ← proveTakes rule Q c (← Board.setUp rules stop) measure
    return ⟨takes, fun _ other => Nat.le_of_eq (takes.unique other)⟩
  | .restricted restriction none rules stop measure => do
    let board ← Board.setUp rules stop
    let ⟨takes⟩ ← proveTakes rule Q c board measure
    let ⟨obeyed⟩ ← proveObeyed Q board restriction
    return ⟨⟨takes, obeyed⟩, fun _ other => Nat.le_of_eq (takes.unique other.1)⟩
  | .general T stop measure => do
    let ⟨h⟩ ← require ((T.gameOf T.quickObjects stop).takes Q (fun _ => true) measure c) failure
    have takes := General.takes_sound (T.game_eq stop ▸ h)
    return ⟨takes, fun _ other => Nat.le_of_eq (takes.unique other)⟩
  | .fixed rules => do
    let ⟨solved⟩ ← proveSolved Q rules
    let ⟨size⟩ ← require (Q.length = c) failure
    return ⟨⟨solved, size⟩, fun _ other => Nat.le_of_eq (size.symm.trans other.2)⟩
  | .generalFixed T => do
    let G := T.gameOf T.quickObjects .know
    let ⟨solved, cost⟩ ← require (G.solvedBy T.single Q ∧ (Q.map G.cost).sum = c) failure
    return ⟨by
      simp only [Problem.Least, Problem.Reaches, T.game_eq]
      exact ⟨⟨General.solvedBy_sound solved, cost⟩,
        fun _ other => Nat.le_of_eq (cost.symm.trans other.2)⟩⟩
  | _ => throw (.unsupported "a graded strategy in this game")

def prove (file : Json) (claim : Claim) (P : Problem) (low high : Nat) :
    Proof ((Problem.graded P rule Q).Least low high) := do
  expect (← file.get "adversary").isNull "a graded strategy has no adversary"
  let ⟨same, _⟩ ← require (low = high ∧ claim.lower = claim.upper) "claim: its bounds must be equal"
  let ⟨h⟩ ← proveCost rule Q high P
  return ⟨same ▸ h⟩

end Carole.Graded

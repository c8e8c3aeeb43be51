import Carole.Read.Tree
import Carole.Restricted.Adversary
import Carole.Restricted.Rules
/-! The evidence for a game in which the guesses allowed depend on the play so far. -/
namespace Carole.Board.Restricted

variable (B : Board) (W : Law) (rules : Rules)

/-- The guesses of each entry's state, in the order of the file. Only hard mode needs them. -/
def readAllowed (start : Nat) (json : Json) : Reading (Array Nat) := do
  let entries ← if json matches .list _ then json.items else json.field "lemmas" Json.items
  entries.foldlM (init := #[]) fun found entry => do
    return found.push <| match (← entry.items).toList with
      | .text _ :: .index parent :: .index q :: .index r :: _ => found[parent]! &&& W.leaves q r
      | .text _ :: .index parent :: _ => found[parent]!
      | _ => start

def proveNeeds (start : Nat) (goal : Measure) (low : Nat) (json : Json) :
    Proof (B.Needs W goal (List.range B.game.secrets) start low) := do
  let (a, places) ← B.readAdversary rules (goal == .worst) json
  expect (a.lemmas.all (·.cover.isNone)) "where guesses are restricted there are no covers"
  expect (a.mappings.isEmpty || !rules matches .wordle ..)
    "Wordle has no symmetries to map a state by"
  let allowed ← readAllowed W start json
  let lemmas := a.lemmas.zipWith (fun l i => ⟨l.set, allowed[i]!, l.goal, l.bound⟩)
    places.toList.reverse
  let some ⟨F, sound⟩ := mapped B W a | reject "a generator is no symmetry"
  let L := B.layout
  match found : F.learn L W lemmas with
  | .error i => reject s!"lemma {places[i]!}: its rule does not show its bound"
  | .ok F =>
    let ⟨h⟩ ← require (F.shows L W goal (List.range B.game.secrets) start low)
      "it does not show the lower bound"
    return ⟨(sound.learn found).shows h⟩

def opensWith (q : Nat) : Strategy → Bool
  | .ask p _ => p == q
  | .stop => false

theorem opensWith_sound {q t} (h : opensWith q t = true) : ∃ next, B.trim t = .ask q next := by
  cases t with
  | stop => cases h
  | ask p next => cases eq_of_beq h; exact ⟨_, rfl⟩

theorem part_shorter {B : Board} {S : List Nat} {q} (h : B.together q S = false) (ne : S ≠ []) (r) :
    (B.part S q r).length < S.length := by
  refine Nat.lt_of_not_le fun le => ?_
  have all : ∀ s ∈ S, B.reply q s = r ∧ B.win q ≠ some r := fun s hs =>
    (mem_part.1 (by rwa [part_sublist.eq_of_length_le le])).2
  obtain ⟨a, S, rfl⟩ := List.exists_cons_of_ne_nil ne
  simp only [together] at h
  grind

def prove (file : Json) (restriction : Restriction) (first : Option Nat) (rules : Rules)
    (stop : Stop) (goal : Measure) (low high : Nat) :
    Proof ((Problem.restricted restriction first rules stop goal).Least low high) := do
  let ⟨B, game, stops, grouped⟩ ← setUp rules stop
  let some ⟨W, permits, opens⟩ := B.law rules restriction first
    | reject "problem: only Wordle has a hard mode"
  let everyone := List.range B.game.secrets
  let ⟨tells⟩ ← require (first.all (!B.together · everyone) ∧ everyone ≠ [])
    "problem: the first guess tells nothing"
  let t ← file.field "strategy" B.readStrategy
  let ⟨costs⟩ ← require (B.costs t goal high) "strategy: it does not cost what is claimed"
  let ⟨obeys⟩ ← require (B.obeys rules restriction t everyone [] ∧ first.all (opensWith · t))
    "strategy: it makes a guess that is not allowed"
  let ⟨needs⟩ ← file.field "adversary" (proveNeeds B W rules (B.start restriction) goal low)
  return ⟨by
    subst stops opens
    simp only [Problem.Least, Problem.Reaches, Rules.Admits, ← game]
    refine ⟨⟨_, costs_sound costs, obeys_sound obeys.1 game,
      fun q e => opensWith_sound B (by simpa [e] using obeys.2)⟩,
      fun c ⟨t, ⟨s, le⟩, obeys, opens⟩ => needs t c ?_ le⟩
    refine permits.follows game (solves_of_game grouped closed_range s) obeys
      (fun hard q hq _ => by simpa [hard, start] using hq) fun q e => .inr ⟨opens q e, fun r => ?_⟩
    simpa [everyone] using part_shorter (B := B) (q := q) (by simpa [e] using tells.1) tells.2 r⟩

end Carole.Board.Restricted

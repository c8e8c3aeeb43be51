import Carole.Read.Tree
import Carole.General.Merge
import Carole.General.HardSets
import Carole.General.Totals
import Carole.General.Fixed
/-! The evidence for a table with costs, priors or overlapping replies. -/
namespace Carole
open General

namespace General

variable (G : General)

/-- The strategy for `S` whose questions start at place `i`, and the place after them. -/
def grow (questions : Array Nat) :
    (fuel : Nat) → (S : List Nat) → (i : Nat) → Reading (Strategy × Nat)
  | 0, _, _ => reject "it ends before every secret is found"
  | fuel + 1, S, i => do
    if G.Over S then return (.stop, i)
    let some q := questions[i]? | reject "it ends before every secret is found"
    let (next, i) ← (G.offered q S).mergeSort.foldlM (init := ([], i + 1)) fun (next, i) r => do
      let (t, i) ← grow questions fuel (G.left S q r) i
      return ((r, t) :: next, i)
    return (.ask q fun r => (next.lookup r).getD .stop, i)

def readStrategy (json : Json) : Reading Strategy := do
  let questions ← json.each (Json.asIndex G.questions)
  let (t, used) ← G.grow questions (questions.size + 1) (List.range G.secrets) 0
  expect (used == questions.size) s!"step {used}: play is already over"
  return t

/-- What a symmetry keeps of a question: its cost, its parts whatever their replies are called, and
the first row that it names. The rows are taken in the given order. -/
def outline (rows : List Nat) (q : Nat) : Nat × List Nat × Option Nat :=
  let column := rows.map (G.reply q)
  let replies := column.eraseDups
  (G.cost q, column.map replies.idxOf, (G.win q).bind column.idxOf?)

/-- The first `width` questions, grouped by their outlines. -/
def byOutline (width : Nat) (rows : List Nat) : Std.HashMap (Nat × List Nat × Option Nat) (List Nat) :=
  (List.range width).foldr (init := ∅) fun q groups =>
    groups.alter (G.outline rows q) fun group => q :: group.getD []

/-- The image of each question under a permutation of the rows. The table has `width` columns. -/
def questionImages (width : Nat) (rows : Array Nat) : Reading (Array Nat) := do
  let moved := G.byOutline width rows.toList
  let mut images := Array.replicate G.questions 0
  for (outline, group) in G.byOutline width (List.range G.secrets) do
    let found := moved.getD outline []
    expect (found.length == group.length) "it takes a question to no question of the game"
    for (q, image) in group.zip found do images := images.set! q image
  for (image, s) in rows.zipIdx do
    images := images.setIfInBounds (width + G.object s) (width + G.object image)
  return images

def readGenerator (M : G.Merged) (width : Nat) (json : Json) : Reading M.arena.Symmetry := do
  let rows ← json.each (Json.asIndex G.secrets)
  expect (rows.toList.mergeSort == List.range G.secrets) "it is not a permutation of the rows"
  expect (rows.zipIdx.all fun (image, s) => G.weight image == G.weight s)
    "it changes the weight of a row"
  let questions ← G.questionImages width rows
  let secrets := rows.map M.first
  let pairing (key value : Nat → Nat) : Std.HashMap Nat Nat :=
    .ofList (M.arena.everyone.map fun s => (key s, value s))
  let objects := pairing M.arena.object (M.arena.object secrets[·]!)
  let origins := questions.mapIdx fun q image => pairing (G.reply image secrets[·]!) (G.reply q)
  let g : Arena.Generator :=
    ⟨(secrets.getD · 0), (questions.getD · 0), (objects.getD · 0), fun q r => origins[q]!.getD r 0⟩
  let ⟨keeps⟩ ← require (g.Keeps M.arena) "it is no symmetry of the game"
  return g.symmetry keeps

end General

namespace Arena

variable (A : Arena)

def readSecret (json : Json) : Reading Nat := do
  let s ← json.asIndex A.secrets
  expect (A.isSecret s) "expected a secret, not a later twin of one"
  return s

def readHardSet (checked : Array A.HardSet) (json : Json) : Reading A.HardSet := do
  let #[bound, secrets, cited] ← json.items | reject "expected 3 items"
  let cited ← cited.each fun citation => do
    let some H := checked[← citation.asIndex checked.size]? | reject "expected an earlier lemma"
    return H
  let own := (← secrets.each A.readSecret).toList.mergeSort.eraseReps
  (A.hardSet (← bound.whole) own cited.toList).elim (reject "its rule does not show its bound") pure

def proveNeeds (low : Nat) (json : Json) : Proof (A.Needs A.everyone low) := do
  let checked ← (← json.items).foldlM (init := #[]) fun checked entry => do
    let found ← within s!"lemma {checked.size}" (A.readHardSet checked entry)
    return checked.push found
  match found : checked.find? (low ≤ ·.bound) with
  | some H =>
    return ⟨H.needs.mono (fun s hs => mem_everyone (H.inside s hs))
      (by simpa using Array.find?_some found)⟩
  | none =>
    let ⟨le⟩ ← require (low ≤ A.counted A.everyone) "it does not show the lower bound"
    return ⟨(A.counted_sound A.everyone_inside).mono (List.Subset.refl _) le⟩

def readSet (sets : Array (List Nat)) (parent question reply : Json) : Reading (List Nat) := do
  let whole := question.isNull && reply.isNull
  let mut S ←
    if whole && parent.isNull then pure A.everyone else (sets[·]!) <$> parent.asIndex sets.size
  if !whole then
    S := A.left S (← question.asIndex A.questions) (← reply.asIndex (A.secrets + 2))
  expect (!A.over S) "play is over on its candidates"
  return S

/-- The entries of an adversary, and a reader for the number of a symmetry. -/
def readEntries (generator : Json → Reading A.Symmetry) :
    Json → Reading (Array Json × (Json → Reading A.Symmetry))
  | .list entries => pure (entries, fun json => Board.readSymmetry #[] json *> pure .identity)
  | json => do
    json.only ["generators", "levels", "lemmas"]
    let generators ← json.field "generators" (Json.each generator)
    let word json := Array.toList <$> json.each (Json.asIndex generators.size)
    let levels ← json.field "levels" (Json.each (Json.each word))
    let elements := levels.flatten.map fun word =>
      (Symmetry.product (word.map (generators.getD · .identity))).tabulated
    return (← json.field "lemmas" Json.items, fun json => do
      return .product ((← Board.readSymmetry levels json).map (elements.getD · .identity)))

def proveTotals (generator : Json → Reading A.Symmetry) (limit : Option Nat) (low : Nat)
    (json : Json) : Proof (A.Totals limit A.everyone low) := do
  let ⟨single⟩ ← require (A.single = true) "where a cell allows several replies there is no mean"
  let (entries, symmetry) ← A.readEntries generator json
  let mut F : A.Facts := {}
  let mut sets := #[]
  let mut lemmas := []
  for entry in entries do
    let i := sets.size
    match ← within s!"lemma {i}" (Array.toList <$> entry.items) with
    | [parent@(.index _), question, reply, number@(.text _)] =>
      let S ← within s!"lemma {i}" (A.readSet sets parent question reply)
      let g ← within s!"lemma {i}" (symmetry number)
      let image := (S.map g.secret).mergeSort
      F := F.note ⟨g, image, (List.mergeSort_perm (S.map g.secret) _).symm⟩
      sets := sets.push image
    | bound :: parent :: question :: reply :: more =>
      let (S, depth, bound) ← within s!"lemma {i}" do
        let bound ← bound.whole
        expect (0 < bound) "its bound must be positive"
        expect (more.length ≤ 1) "expected 4 or 5 items"
        return (← A.readSet sets parent question reply, ← more.head?.mapM Json.whole, bound)
      sets := sets.push S
      lemmas := (i, S, depth, bound) :: lemmas
    | _ => reject s!"lemma {i}: expected 4 or 5 items"
  let learned ← lemmas.foldlM (init := F) fun F (i, S, depth, bound) =>
    (F.learn single S depth bound).elim (reject s!"lemma {i}: its rule does not show its bound") pure
  let ⟨le⟩ ← require (low ≤ learned.whole limit) "it does not show the lower bound"
  return ⟨fun t c w within => Nat.le_trans le (learned.whole_sound single t c w within)⟩

/-- Every fixed set costs at least `low`. Without costs, the steps are those of a plain table. -/
def proveFixed (priced : Bool) (low : Nat) (json : Json) :
    Proof (∀ Q, A.SolvedBy Q → low ≤ (Q.map A.cost).sum) := do
  let ⟨know⟩ ← require (A.stop = .know) "fixed goes only with know"
  if json.isNull then
    if zero : low = 0 then return ⟨by simp [zero]⟩ else
    let ⟨single⟩ ← require (A.single = true) "with overlaps, counting shows nothing"
    let ⟨needs⟩ ← A.proveNeeds low (.list #[])
    return ⟨fun Q solved => (solved.within (A.single_sound single) know
      fun s hs => List.mem_range.1 (List.mem_filter.1 hs).1).elim fun t => needs t _⟩
  json.only ["pairs", "steps"]
  expect (0 < low) "a lower bound of 0 needs none"
  let pairs ← json.field "pairs" <| Json.each fun pair => do
    let #[a, b] ← pair.each A.readSecret | reject "expected 2 secrets"
    return (a, b)
  let ⟨open_⟩ ← require (∀ p ∈ pairs, p.1 < A.secrets ∧ p.2 < A.secrets ∧ ¬A.Over [p.1, p.2])
    "pairs: expected secrets on which play is not over"
  let sets := A.parting pairs
  let allowed := List.range A.questions
  have valid {Q} (solved : A.SolvedBy Q) : Q ⊆ allowed := fun q h => List.mem_range.2 (solved.1 q h)
  if priced then
    let steps ← json.field "steps" <| Json.each fun step =>
      if step.isNull then pure none else some <$> step.asIndex pairs.size
    let ⟨ok⟩ ← require
      (Budget.check (holds sets) A.cost steps.toList [⟨allowed, List.range pairs.size, low - 1⟩])
      "its steps do not refute a cheaper set"
    return ⟨fun Q solved => Nat.le_of_pred_lt <|
      Budget.check_sound ok _ List.mem_cons_self Q (valid solved) (solved.covers know open_)⟩
  let steps ← json.field "steps" (Board.readSteps pairs.size id id)
  let ⟨unit, ok⟩ ← require ((∀ q ∈ allowed, A.cost q = 1) ∧
      Refute.check (holds sets) steps [⟨allowed, (List.range pairs.size).reverse, low - 1, 0⟩])
    "its steps do not refute a smaller set"
  return ⟨fun Q solved => by
    rw [List.map_congr_left fun q h => unit q (valid solved h), sum_const, Nat.mul_one]
    refine Nat.le_of_pred_lt (Nat.lt_of_not_le fun le => ?_)
    obtain ⟨e, he, missed⟩ :=
      List.countP_pos_iff.1 (Refute.check_sound ok _ List.mem_cons_self Q (valid solved) le)
    obtain ⟨q, hq, held⟩ := solved.covers know open_ e (List.mem_reverse.1 he)
    have := List.all_eq_true.1 missed q hq
    simp [sets, held] at this⟩

end Arena

/-- The strategy in `json` costs `high`. -/
def General.proveReached (G : General) (goal : Measure) (high : Nat) (json : Json) :
    Proof (∃ t, G.Costs t high goal) := do
  let ⟨h⟩ ← require (G.replay (← G.readStrategy json) goal = some high)
    "it does not cost what is claimed"
  return ⟨replay_sound h⟩

/-- By the adversary in `json`, no strategy costs under `low`. The table has `width` columns. -/
def General.Merged.proveNeeded {G : General} (M : G.Merged) (width low : Nat) (json : Json) :
    (goal : Measure) → Proof (∀ t c, G.Costs t c goal → low ≤ c)
  | .worst => do
    let ⟨needs⟩ ← M.arena.proveNeeds low json
    return ⟨fun t c w => needs t c (M.within t c w).1⟩
  | .total limit => do
    let ⟨totals⟩ ← M.arena.proveTotals (G.readGenerator M width) limit low json
    return ⟨fun t _ ⟨le, most, w, within⟩ =>
      have ⟨w, less⟩ := M.within t most w
      Nat.le_trans (totals t most w within) (Nat.le_trans less le)⟩

/-- The format asks a generator to keep the weights even where they bear on nothing, and the problem
is read as a plain one. -/
def generatorsKeepWeights (file : Json) : Reading Unit := do
  let some weights ← (← file.get "problem").optional "weights" (Json.each Json.fraction) | return
  discard <| (← file.get "adversary").optional "generators" <| Json.each fun generator => do
    let rows ← generator.each (Json.asIndex weights.size)
    expect (rows.map (weights.getD · 0) == weights) "it changes the weight of a row"

namespace Table

variable (T : Table)

def setUp (stop : Stop) : Reading (T.gameOf T.quickObjects stop).Merged :=
  (T.merged _ stop).elim (reject "problem: a cell allows no reply") pure

def proveAdaptive (file : Json) (stop : Stop) (goal : Measure) (low high : Nat) :
    Proof ((Problem.general T stop goal).Least low high) := do
  let ⟨reached⟩ ← file.field "strategy" ((T.gameOf T.quickObjects stop).proveReached goal high)
  let M ← T.setUp stop
  let ⟨needed⟩ ← file.field "adversary" (M.proveNeeded T.columns.size low · goal)
  return ⟨by
    simp only [Problem.Least, Problem.Reaches, game_eq]
    exact ⟨reached, fun c ⟨t, costs⟩ => needed t c costs⟩⟩

def proveFixed (file : Json) (low high : Nat) :
    Proof ((Problem.generalFixed T).Least low high) := do
  let G := T.gameOf T.quickObjects .know
  let Q := (← file.field "strategy" (Json.each (Json.asIndex G.questions))).toList
  let ⟨solved, cost⟩ ← require (G.solvedBy T.single Q ∧ (Q.map G.cost).sum = high)
    "strategy: it fails, or does not cost what is claimed"
  let M ← T.setUp .know
  let priced := (← file.get "problem").keys.contains "costs"
  let ⟨needed⟩ ← file.field "adversary" (M.arena.proveFixed priced low)
  return ⟨by
    simp only [Problem.Least, Problem.Reaches, game_eq]
    exact ⟨⟨Q, solvedBy_sound solved, cost⟩,
      fun _ ⟨Q, solved, e⟩ => e ▸ M.cost ▸ needed Q (M.solvedBy Q solved)⟩⟩

end Table
end Carole

import Carole.Read.Bounds
import Carole.Read.Generators
import Carole.Read.Orbits
import Carole.Tree.Adversary
import Carole.Tree.Replay
/-! The evidence for a game whose secrets are listed. -/
namespace Carole.Board

variable (B : Board) (rules : Rules)

/-- A file numbers Mastermind's replies without gaps. -/
def readReply (q : Nat) (json : Json) : Reading Nat :=
  match rules with
  | .mastermind pegs _ _ false => do
    let codes := (List.range (B.width q)).filter fun code =>
      let (black, white) := (code / (pegs + 1), code % (pegs + 1))
      black + white ≤ pegs && (black + 1, white) != (pegs, 1)
    return codes[← json.asIndex codes.length]!
  | _ => json.asIndex (B.width q)

/-- A file names twins by the first of them. -/
def readSecret (json : Json) : Reading Nat := do
  let s ← json.asIndex B.game.secrets
  expect (allBelow (fun t => !allBelow (fun q => B.reply q s == B.reply q t) B.game.questions) s)
    "expected a secret, not a later twin of one"
  return s

/-- The strategy for `S` whose questions start at place `i`, and the place after them. -/
def grow (questions : Array Nat) :
    (fuel : Nat) → (S : List Nat) → (i : Nat) → Reading (Strategy × Nat)
  | 0, _, _ => reject "it ends before every secret is found"
  | fuel + 1, S, i => do
    if B.over S then return (.stop, i)
    let some q := questions[i]? | reject "it ends before every secret is found"
    let (next, i) ← (B.parts S q).foldlM (init := (#[], i + 1)) fun (next, i) part => do
      let (t, i) ← grow questions fuel part i
      return (next.push t, i)
    return (.ask q (next.getD · .stop), i)

def readStrategy (json : Json) : Reading Strategy := do
  let questions ← json.each (Json.asIndex B.game.questions)
  let (t, used) ← B.grow questions (questions.size + 1) (List.range B.game.secrets) 0
  expect (used == questions.size) s!"step {used}: play is already over"
  return t

/-- `name i` is what the checker calls element `i`, and `place` undoes that. -/
def readSteps (count : Nat) (name place : Nat → Nat) (json : Json) : Reading (List Refute.Step) :=
  Array.toList <$> json.each fun
    | .null => pure (.count fun _ => true)
    | step@(.index _) => (.branch ∘ name) <$> step.asIndex count
    | step => do
      let digits ← step.hex
      return .count fun e => let i := place e; (digits.getD (i / 4) 0).testBit (i % 4)

def readCover (json : Json) : Reading Cover := do
  json.only ["secrets", "replies", "spare", "steps"]
  let secrets ← json.field "secrets" (Json.each B.readSecret)
  let replies ← json.field "replies" Json.items
  expect (replies.size == B.game.questions) "expected a reply for each question"
  let places :=
    secrets.zipIdx.foldl (fun places (s, i) => places.set! s i) (.replicate B.game.secrets 0)
  return ⟨secrets.toList.reverse, ← replies.mapIdxM (B.readReply rules),
    ← json.field "spare" (Json.asIndex secrets.size),
    ← json.field "steps" (readSteps secrets.size (secrets[·]!) (fun s => Array.getD places s 0))⟩

def readSet (everyone : List Nat) (sets : Array (List Nat)) (parent question reply : Json) :
    Reading (List Nat) := do
  let whole := question.isNull && reply.isNull
  let mut S ←
    if whole && parent.isNull then pure everyone else (sets[·]!) <$> parent.asIndex sets.size
  if !whole then
    let q ← question.asIndex B.game.questions
    S := B.part S q (← B.readReply rules q reply)
  expect (B.free < B.objects S) "play is over on its candidates"
  return S

/-- The elements, other than the identity, that the number of a symmetry picks from the levels. -/
def readSymmetry (levels : Array (Array (List Nat))) (json : Json) : Reading (List Nat) := do
  let mut number := (← json.hex).foldr (fun digit n => 16 * n + digit) 0
  let mut first := 0
  let mut word := #[]
  for level in levels do
    let base := if level.size ≤ 1 then 1 else 2 <<< (level.size - 1).log2
    let some element := level[number % base]? | reject "its symmetry is in no level"
    if !element.isEmpty then word := word.push (first + number % base)
    (number, first) := (number / base, first + level.size)
  expect (number == 0) "the number of its symmetry is too large"
  return word.toList

/-- The adversary, and each lemma's place in the file. -/
def readAdversary (worst : Bool) (json : Json) : Reading (Adversary × Array Nat) := do
  let (generators, levels, entries) ← match json with
    | .list entries => pure (#[], #[], entries)
    | _ => do
      json.only ["generators", "levels", "lemmas"]
      let generators ← json.field "generators" (B.readGenerators rules)
      let word json := Array.toList <$> json.each (Json.asIndex generators.size)
      pure (generators, ← json.field "levels" (Json.each (Json.each word)),
        ← json.field "lemmas" Json.items)
  let elements := B.elements generators levels.flatten
  let inverses := elements.map fun e => { e with questions := inverse e.questions }
  let everyone := B.everyone
  let mut (sets, mappings, lemmas, places) := (#[], #[], [], #[])
  for entry in entries do
    let i := sets.size
    match ← within s!"lemma {i}" (Array.toList <$> entry.items) with
    | [parent@(.index _), question, reply, symmetry@(.text _)] =>
      let S ← within s!"lemma {i}" (B.readSet rules everyone sets parent question reply)
      let word ← within s!"lemma {i}" (readSymmetry levels symmetry)
      mappings := mappings.push ⟨S, word, product (·.questions) inverses word.reverse⟩
      sets := sets.push (B.sort (S.map (product (·.secrets) elements word)))
    | bound :: parent :: question :: reply :: more =>
      let l : Lemma ← within s!"lemma {i}" do
        let S ← B.readSet rules everyone sets parent question reply
        let bound ← bound.whole
        expect (0 < bound) "its bound must be positive"
        match more, worst with
        | [], true => return ⟨S, .worst, bound, none⟩
        | [], false => return ⟨S, .total none, bound, none⟩
        | [cover], true => return ⟨S, .worst, bound, ← B.readCover rules cover⟩
        | [depth], false => return ⟨S, .total (some (← depth.whole)), bound, none⟩
        | _, _ => reject "expected 4 or 5 items"
      (sets, lemmas, places) := (sets.push l.set, l :: lemmas, places.push i)
    | _ => reject s!"lemma {i}: expected 4 or 5 items"
  return (⟨generators, levels.flatten, mappings.toList, lemmas⟩, places)

def learn (a : Adversary) (places : Array Nat) : Reading { F : Facts // F.True B } := do
  let ⟨symmetric⟩ ← require (a.generators.all B.isGenerator) "a generator is no symmetry"
  match found : a.facts B with
  | .error i => reject s!"lemma {places[i]!}: its rule does not show its bound"
  | .ok F => return ⟨F, a.facts_sound symmetric found⟩

def proveHard (a : Adversary) (places : Array Nat) (goal : Measure) (low : Nat) :
    Proof (B.Hard goal (List.range B.game.secrets) low) := do
  let ⟨F, sound⟩ ← B.learn a places
  let ⟨h⟩ ← require (F.shows B goal low) "it does not show the lower bound"
  return ⟨sound.shows h⟩

def setUp (rules : Rules) (stop : Stop) : Reading (For rules stop) := do
  if let .bits n := rules then expect (n ≤ 15) "problem: expected at most 15 bits"
  (make rules stop).elim (throw (.unsupported "two rows that differ but have one fingerprint")) pure

def proveAdaptive (file : Json) (rules : Rules) (stop : Stop) (goal : Measure) (low high : Nat) :
    Proof ((Problem.adaptive rules stop goal).Least low high) := do
  let ⟨B, game, stops, grouped⟩ ← setUp rules stop
  let t ← file.field "strategy" B.readStrategy
  let ⟨costs⟩ ← require (B.costs t goal high) "strategy: it does not cost what is claimed"
  let ⟨hard⟩ ← file.field "adversary" fun json => do
    let (a, places) ← B.readAdversary rules (goal == .worst) json
    B.proveHard a places goal low
  return ⟨by
    subst stops
    simp only [Problem.Least, Problem.Reaches, ← game]
    exact ⟨⟨_, costs_sound costs⟩,
      fun c ⟨t, s, le⟩ => hard c ⟨t, solves_of_game grouped closed_range s, le⟩⟩⟩

/-- Lemmas on all the secrets speak of the first question only, so they are not facts of the game.
Each is tested at the end, as the claim is. -/
def proveOpening (file : Json) (first : Nat) (rules : Rules) (stop : Stop) (goal : Measure)
    (low high : Nat) : Proof ((Problem.opening first rules stop goal).Least low high) := do
  let ⟨B, game, stops, grouped⟩ ← setUp rules stop
  expect (!B.together first B.everyone) "problem: the first guess tells nothing"
  let .ask q next ← file.field "strategy" B.readStrategy | reject "strategy: it asks nothing"
  let ⟨costs⟩ ← require (q = first ∧ B.costs (.ask q next) goal high)
    "strategy: it starts with another guess, or does not cost what is claimed"
  let ⟨dear⟩ : PLift (B.Dear goal (List.range B.game.secrets) low first) ←
    file.field "adversary" fun json => do
      let (a, places) ← B.readAdversary rules (goal == .worst) json
      let (roots, rest) := (a.lemmas.zip places.toList.reverse).partition
        (·.1.set.length == B.game.secrets)
      let ⟨F, sound⟩ ← B.learn { a with lemmas := rest.map (·.1) } (rest.map (·.2)).toArray.reverse
      for (l, place) in roots do
        expect (if l.cover.isSome then l.check B.layout F
            else F.showsAfter B l.goal l.bound first)
          s!"lemma {place}: its rule does not show its bound"
      let enough := roots.filterMap fun (l, _) =>
        if serves l.goal goal && low ≤ l.bound then some l else none
      if enough.any (·.cover.isNone) then
        let ⟨h⟩ ← require (F.showsAfter B goal low first) "it does not show the lower bound"
        return ⟨sound.showsAfter h⟩
      let ⟨hard⟩ ← B.proveHard { lemmas := enough } (enough.toArray.map fun _ => 0) goal low
      return ⟨fun _ c s le => hard c ⟨_, s, le⟩⟩
  return ⟨by
    subst stops
    simp only [Problem.Least, Problem.Reaches, ← game]
    exact ⟨⟨_, costs.1 ▸ costs_sound costs.2⟩,
      fun c ⟨next, s, le⟩ => dear next c (solves_of_game grouped closed_range s) le⟩⟩

def proveFixed (file : Json) (rules : Rules) (low high : Nat) :
    Proof ((Problem.fixed rules).Least low high) := do
  let ⟨B, game, know, grouped⟩ ← setUp rules .know
  let Q := (← file.field "strategy" (Json.each (Json.asIndex B.game.questions))).toList
  let ⟨solved⟩ ← require (B.solvedBy Q ∧ Q.length = high)
    "strategy: it fails, or is of another size"
  let ⟨needed⟩ : PLift (∀ Q, B.game.SolvedBy Q → low ≤ Q.length) ←
    file.field "adversary" fun json => do
      if json.isNull then
        let ⟨hard⟩ ← B.proveHard {} #[] .worst low
        return ⟨fun Q h => hard _ ((grouped rfl).can know h)⟩
      json.only ["generators", "pairs", "steps"]
      expect (0 < low) "a lower bound of 0 needs none"
      let pairs ← json.field "pairs" <| Json.each fun pair => do
        let #[a, b] ← pair.each B.readSecret | reject "expected 2 secrets"
        return (a, b)
      if json.keys.contains "generators" then
        let ⟨h⟩ ← Fixed.prove B rules B.readSecret pairs low json
        return ⟨fun Q solved => h Q ((grouped rfl).tells solved)⟩
      let steps ← json.field "steps" (readSteps pairs.size id id)
      let ⟨h⟩ ← require (B.confuses pairs (low - 1) steps) "its steps do not refute a smaller set"
      return ⟨fun Q solved => by have := confuses_sound h (grouped rfl) solved; omega⟩
  return ⟨by
    simp only [Problem.Least, Problem.Reaches, ← game]
    exact ⟨⟨Q, solvedBy_sound solved.1, solved.2⟩, fun c ⟨Q, s, e⟩ => e ▸ needed Q s⟩⟩

end Carole.Board

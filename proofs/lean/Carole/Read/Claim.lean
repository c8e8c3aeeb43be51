import Carole.Definitions
import Carole.Read.Json
/-!
From a file's `problem` and `claim` to a `Claim`, and from that to words.
No theorem can say that this is the claim you meant, so this file is trusted.
-/
namespace Carole

/-- A problem with a key that is unknown here may have other rules, so nothing is said of it. -/
def knownKeys (problem : Json) (keys : List String) : Reading Unit :=
  match problem.keys.find? (!("game" :: keys).contains ·) with
  | some key => throw (.unsupported s!"a problem with the key {key.quote}")
  | none => pure ()

def readCounts (json : Json) : Reading (Array Nat) := do
  let counts ← json.each Json.whole
  expect (1 ≤ counts.size && counts.size ≤ 1001) "expected 1 to 1001 counts"
  return counts

def readLiar (p : Json) : Reading Problem := do
  if p.keys.contains "position" then
    knownKeys p ["position"]
    return .liarPosition (← p.field "position" readCounts).toList
  let lies ← p.field "lies" (Json.between 0 1000)
  if p.keys.contains "questions" then
    knownKeys p ["questions", "lies"]
    return .liarNumbers (← p.field "questions" (Json.between 0 20000)) lies
  knownKeys p ["n", "lies"]
  return .liar (← p.field "n" Json.whole) lies

def readSpencer (p : Json) : Reading Problem := do
  knownKeys p ["questions", "lies"]
  p.field "questions" (Json.choice [("all", ())])
  return .spencer (← p.field "lies" (Json.between 0 40))

/-- The claim about Spencer's test has a table and a constant too, which the strategy states. -/
def withTable (claim : Claim) (strategy : Json) : Reading Claim := do
  let answers ← strategy.field "answers" (Json.each Json.whole)
  let mainFrom ← strategy.field "M" (Json.between 0 2000)
  return { claim with table := answers.toList.take claim.upper.floor.toNat, mainFrom }

/-- A cell that lists several replies makes another game, which has no definition here. -/
def readCell (json : Json) : Reading String := do
  if let .list replies := json then
    if 2 ≤ replies.size then throw (.unsupported "a cell that allows several replies")
  json.asText

/-- Are the rows that give the winning reply to a question all of one object? -/
def namesOneObject (objects column : List String) (win : String) : Bool :=
  let named := (objects.zip column).filterMap fun (o, cell) => if cell = win then some o else none
  named.all (· = named.headD "")

def readTable (p : Json) : Reading Rules := do
  let width := (← p.field "questions" (Json.each Json.asText)).size
  let rows := (← p.field "rows" (Json.each (Json.each readCell))).toList
  expect (!rows.isEmpty && rows.all (·.size == width + 1))
    "expected rows with a name and all replies"
  let column (i : Nat) := rows.map (·[i]!)
  let columns := (List.range width).map fun q => column (q + 1)
  let byName ← p.field "objects" (Json.choice [("names", true), ("rows", false)])
  let win ← p.optional "win" Json.asText
  let objects := if byName then column 0 else (List.range rows.length).map toString
  expect (win.all fun win => columns.all (namesOneObject objects · win))
    "the winning reply to a question must name one object"
  return .table (column 0) columns byName win

def readMastermind (p : Json) : Reading Rules := do
  let pegs ← p.field "pegs" (Json.between 1 15)
  let colors ← p.field "colors" (Json.between 1 64)
  let distinct := (← p.optional "codes" (Json.choice [("distinct", ())])).isSome
  let blackOnly := (← p.optional "replies" (Json.choice [("black", ())])).isSome
  expect (!distinct || pegs ≤ colors) "distinct codes need at least as many colors as pegs"
  let count := if distinct then pegs.fold (fun i _ n => n * (colors - i)) 1 else colors ^ pegs
  expect (count ≤ 32768) "expected at most 32768 codes"
  return .mastermind pegs colors distinct blackOnly

def readListed (p : Json) (keys : List String) (readRules : Json → Reading Rules) :
    Reading Problem := do
  knownKeys p (["minimize", "stop", "depth"] ++ keys)
  let stop ← p.field "stop" (Json.choice [("know", Stop.know), ("name", .name)])
  expect (stop == .name || !p.keys.contains "win") "a winning reply goes only with name"
  match ← p.field "minimize" Json.asText, ← p.optional "depth" Json.whole, stop with
  | "worst", none, _ => return .adaptive (← readRules p) stop .worst
  | "mean", limit, _ => return .adaptive (← readRules p) stop (.total limit)
  | "fixed", none, .know => return .fixed (← readRules p)
  | _, _, _ => reject "expected worst; mean, perhaps with a depth; or fixed, with know"

def readWordle (p : Json) : Reading Rules := do
  let words (key : String) := do
    let texts := (← p.field key (Json.each Json.asText)).toList
    let sorted := texts.mergeSort
    expect (sorted.zip sorted.tail |>.all fun (a, b) => a != b) s!"{key}: a word is there twice"
    return texts.map String.toList
  let (answers, guesses) := (← words "answers", ← words "guesses")
  let letters := (answers.headD []).length
  expect (1 ≤ letters && letters ≤ 8 && guesses.all (·.length == letters) &&
      answers.all guesses.contains)
    "expected guesses of one length from 1 to 8, with the answers among them"
  return .wordle letters answers guesses

/-- A strategy must start with `first` only if it asks anything. A lone answer is known before any
guess, so there `first` restricts nothing, and the problem is the one without it. -/
def withFirst (problem : Problem) (first : String) : Reading Problem := do
  let .adaptive rules@(.wordle _ answers guesses) stop measure := problem
    | reject "first: not with fixed"
  let some q := guesses.idxOf? first.toList | reject "first: expected one of the guesses"
  if stop = .know ∧ answers.length = 1 then return problem
  return .opening q rules stop measure

def readCovering (p : Json) : Reading Problem := do
  knownKeys p ["base", "length", "radius"]
  return .covering (← p.field "base" (Json.between 2 36)) (← p.field "length" (Json.between 1 5000))
    (← p.field "radius" (Json.between 0 5000))

def readProblem (p : Json) : Reading Problem := do
  match ← p.field "game" Json.asText with
  | "liar" => readLiar p
  | "spencer" => readSpencer p
  | "table" => readListed p ["questions", "rows", "objects", "win"] readTable
  | "number" => readListed p ["n"] fun p => .number <$> p.field "n" (Json.between 1 32768)
  | "bits" => readListed p ["n"] fun p => .bits <$> p.field "n" (Json.between 1 24)
  | "mastermind" => readListed p ["pegs", "colors", "codes", "replies"] readMastermind
  | "wordle" =>
    let problem ← readListed p ["answers", "guesses", "first"] readWordle
    (← p.optional "first" Json.asText).elim (pure problem) (withFirst problem)
  | "cover" => readCovering p
  | game => throw (.unsupported s!"the game {game.quote}")

def readClaim (file : Json) : Reading Claim := do
  let .index 1 ← file.get "format" | reject "this checker reads certificates with \"format\": 1"
  file.only ["format", "problem", "claim", "strategy", "adversary"]
  let problem ← file.field "problem" readProblem
  let claim : Claim ← file.field "claim" fun claim => do
    claim.only ["lower", "upper"]
    let lower ← claim.field "lower" Json.fraction
    return { problem, lower, upper := ← claim.field "upper" Json.fraction }
  if problem matches .spencer _ then file.field "strategy" (withTable claim) else pure claim

def Rules.words : Rules → String
  | .number n => s!"higher or lower on 1..{n}"
  | .bits n => s!"guessing {n} bits"
  | .mastermind pegs colors distinct blackOnly =>
    s!"Mastermind with {pegs} pegs and {colors} colors" ++
      (if distinct then ", where no secret or guess repeats a color" else "") ++
      (if blackOnly then ", where a reply is only the number of black pegs" else "")
  | .wordle _ answers guesses =>
    s!"Wordle with {answers.length} answers and {guesses.length} guesses"
  | .table names columns byName win =>
    s!"a table of {names.length} rows and {columns.length} questions, with an object for each " ++
      (if byName then "name" else "row") ++ win.elim "" (s!" and the winning reply {·.quote}")

def adaptiveWords (rules : Rules) (stop : Stop) (measure : Measure) : String :=
  let cost := match measure with
    | .worst => "worst case"
    | .total limit => "mean" ++ limit.elim "" (s!" within {·} questions")
  s!"the least {cost} to {if stop = .know then "know" else "name"} the secret in {rules.words}"

def Problem.words : Problem → String
  | .liar n lies => s!"the fewest questions for {n} numbers and {lies} lies"
  | .liarPosition counts => s!"the fewest questions in the liar game from {counts}"
  | .liarNumbers q lies => s!"the most numbers for {q} questions and {lies} lies"
  | .spencer lies => s!"the least q from which Spencer's test is exact for {lies} lies"
  | .adaptive rules stop measure => adaptiveWords rules stop measure
  | .opening q rules stop measure =>
    s!"{adaptiveWords rules stop measure}, starting with question {q}, counted from 0"
  | .fixed rules => s!"the fewest fixed questions in {rules.words}"
  | .covering base n radius =>
    s!"the fewest words of length {n} in base {base} that cover all within {radius}"

def Claim.words (claim : Claim) : String :=
  s!"from {claim.lower} to {claim.upper}: {claim.problem.words}" ++
    if claim.problem matches .spencer _ then
      s!"; the most numbers for q = 0, 1, ... below it are {claim.table}" ++
        s!"; his Main Theorem holds from q = {claim.mainFrom}"
    else ""

end Carole

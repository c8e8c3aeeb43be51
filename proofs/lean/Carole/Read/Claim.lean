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

def readVariant (p : Json) : Reading Problem := do
  let rules := ["game", "replies", "channel", "goal"]
  knownKeys p (rules ++ ["n", "lies", "questions", "position"])
  let replies ← p.field "replies" (Json.between 2 100)
  let channel ← p.field "channel"
    (Json.choice [("symmetric", Channel.symmetric replies), ("half", .half)])
  expect (channel.replies == replies) "half-lies have just 2 replies"
  let goal ← p.field "goal" (Json.choice [("find", Goal.find), ("survive", .survive)])
  if p.keys.contains "position" then
    p.only ("position" :: rules)
    return .variant ⟨channel, goal⟩ (← p.field "position" readCounts).toList
  let lies ← p.field "lies" (Json.between 0 1000)
  if p.keys.contains "questions" then
    p.only ("questions" :: "lies" :: rules)
    return .variantNumbers ⟨channel, goal⟩ (← p.field "questions" (Json.between 0 20000)) lies
  return .variant ⟨channel, goal⟩ ((← p.field "n" Json.whole) :: .replicate lies 0)

def readSpencer (p : Json) : Reading Problem := do
  knownKeys p ["questions", "lies", "goal"]
  p.field "questions" (Json.choice [("all", ())])
  let lies ← p.field "lies" (Json.between 0 40)
  let goal ← p.optional "goal" (Json.choice [("survive", ())])
  return if goal.isSome then .pathological lies else .spencer lies

/-- The claim about Spencer's test has a table and a constant too, which the strategy states. -/
def withTable (claim : Claim) (strategy : Json) : Reading Claim := do
  let answers ← strategy.field "answers" (Json.each Json.whole)
  let mainFrom ← strategy.field "M" (Json.between 0 2000)
  return { claim with table := answers.toList.take claim.upper.floor.toNat, mainFrom }

/-- The replies that a cell allows. -/
def readCell : Json → Reading (List String)
  | .text reply => pure [reply]
  | json => do
    let replies := (← json.each Json.asText).toList
    expect (2 ≤ replies.length && replies.Nodup) "expected two or more replies, all different"
    return replies

/-- The `count` numbers under a key, all 1 by default, times their least common denominator; and
that denominator. -/
def readUnits (p : Json) (key : String) (count : Nat) : Reading (Array Nat × Nat) := do
  let some numbers ← p.optional key (Json.each Json.fraction) | return (.replicate count 1, 1)
  expect (numbers.size == count) s!"{key}: expected {count} numbers"
  let unit ← numbers.foldlM (init := 1) fun unit x => do
    expect (unit.lcm x.den < 10 ^ 4000) s!"{key}: their common denominator has over 4000 digits"
    return unit.lcm x.den
  return (numbers.map fun x => x.num.toNat * (unit / x.den), unit)

/-- Are the rows that give the winning reply to a question all of one object? -/
def namesOneObject (objects column : List String) (win : String) : Bool :=
  let named := (objects.zip column).filterMap fun (o, cell) => if cell = win then some o else none
  named.all (· = named.headD "")

def readTable (p : Json) : Reading Table := do
  let width := (← p.field "questions" (Json.each Json.asText)).size
  let rows ← p.field "rows" (Json.each (Json.each readCell))
  expect (!rows.isEmpty && rows.all fun row => row.size == width + 1 && row[0]!.length == 1)
    "expected rows with a name and all replies"
  let names := rows.toList.map (·[0]![0]!)
  let columns := (Array.range width).map fun q => rows.map (·[q + 1]!)
  let byName ← p.field "objects" (Json.choice [("names", true), ("rows", false)])
  let win ← p.optional "win" Json.asText
  let (weights, _) ← readUnits p "weights" rows.size
  let (costs, unit) ← readUnits p "costs" width
  expect (weights.any (0 < ·)) "weights: all are 0"
  let table : Table := { names, columns, byName, win, unit, costs, weights }
  let objects := if byName then names else (List.range rows.size).map toString
  expect (win.all fun win =>
      table.single && columns.all (namesOneObject objects ·.toList.flatten win))
    "with a winning reply, each cell must hold one reply, and a question must name one object"
  return table

/-- A table of single replies, without its costs and weights. -/
def Table.plain (T : Table) : Rules :=
  .table T.names (T.columns.toList.map (·.toList.flatten)) T.byName T.win

def readMastermind (p : Json) : Reading Rules := do
  let pegs ← p.field "pegs" (Json.between 1 15)
  let colors ← p.field "colors" (Json.between 1 64)
  let distinct := (← p.optional "codes" (Json.choice [("distinct", ())])).isSome
  let blackOnly := (← p.optional "replies" (Json.choice [("black", ())])).isSome
  expect (!distinct || pegs ≤ colors) "distinct codes need at least as many colors as pegs"
  let count := if distinct then pegs.fold (fun i _ n => n * (colors - i)) 1 else colors ^ pegs
  expect (count ≤ 32768) "expected at most 32768 codes"
  return .mastermind pegs colors distinct blackOnly

/-- When play stops, and what is minimized. Fixed questions have no measure. -/
def readGoal (p : Json) (keys : List String) (readLimit : Json → Reading Nat) :
    Reading (Stop × Option Measure) := do
  knownKeys p (["minimize", "stop", "depth"] ++ keys)
  let stop ← p.field "stop" (Json.choice [("know", Stop.know), ("name", .name)])
  expect (stop == .name || !p.keys.contains "win") "a winning reply goes only with name"
  match ← p.field "minimize" Json.asText, ← p.optional "depth" readLimit, stop with
  | "worst", none, _ => return (stop, some .worst)
  | "mean", limit, _ => return (stop, some (.total limit))
  | "fixed", none, .know => return (stop, none)
  | _, _, _ => reject "expected worst; mean, perhaps with a depth; or fixed, with know"

def readListed (p : Json) (keys : List String) (readRules : Json → Reading Rules) :
    Reading Problem := do
  let (stop, measure) ← readGoal p keys Json.whole
  let rules ← readRules p
  return measure.elim (.fixed rules) (.adaptive rules stop)

/-- Priors bear only on a mean. So a table that has nothing else is a plain one for other goals. -/
def readTableProblem (p : Json) : Reading Problem := do
  let keys := ["questions", "rows", "objects", "win", "weights", "costs"]
  knownKeys p (["minimize", "stop", "depth"] ++ keys)
  let table ← readTable p
  let priced := p.keys.contains "costs"
  let (stop, measure) ← readGoal p keys fun depth => do
    if priced then return ((← depth.fraction) * table.unit).floor.toNat else depth.whole
  let mean := measure matches some (.total _)
  expect (table.single || !mean) "where a cell allows several replies there is no mean"
  if priced || !table.single || mean && p.keys.contains "weights" then
    return measure.elim (.generalFixed table) (.general table stop)
  return measure.elim (.fixed table.plain) (.adaptive table.plain stop)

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

/-- The problem, with the restriction that `p` states if there is one. -/
def withRestriction (p : Json) (problem : Problem) : Reading Problem := do
  let kinds := [("candidates", Restriction.candidates), ("hard", .hard)]
  let some restriction ← p.optional "restrict" (Json.choice kinds) | return problem
  expect (restriction = .candidates || (← p.field "game" Json.asText) = "wordle")
    "restrict: only Wordle has a hard mode"
  match problem with
  | .adaptive rules stop measure => return .restricted restriction none rules stop measure
  | .opening q rules stop measure => return .restricted restriction q rules stop measure
  | _ => reject "restrict: not with fixed"

def readCovering (p : Json) : Reading Problem := do
  knownKeys p ["base", "length", "radius"]
  return .covering (← p.field "base" (Json.between 2 36)) (← p.field "length" (Json.between 1 5000))
    (← p.field "radius" (Json.between 0 5000))

def readPacking (p : Json) : Reading Problem := do
  knownKeys p ["base", "length", "distance"]
  return .packing (← p.field "base" (Json.between 2 36)) (← p.field "length" (Json.between 1 5000))
    (← p.field "distance" (Json.between 1 5000))

def readHats (p : Json) : Reading Problem := do
  knownKeys p ["n", "bias"]
  let n ← p.field "n" (Json.between 1 5000)
  let bias ← p.field "bias" Json.fraction
  expect (bias ≤ 1 && n * bias.den.log2 ≤ 20000) "bias: expected a chance, with not too many digits"
  return .hats n bias.num.toNat (bias.den - bias.num.toNat)

def readFixedLiar (p : Json) : Reading Problem := do
  knownKeys p ["n", "questions", "lies"]
  let lies ← p.field "lies" (Json.between 0 5000)
  match ← p.optional "n" Json.whole, ← p.optional "questions" (Json.between 0 5000) with
  | some (n + 1), none => return .fixedLiar (n + 1) lies
  | none, some questions => return .fixedLiarNumbers questions lies
  | _, _ => reject "expected either n, at least 1, or questions"

/-- If `powers` lists the digits but 0, and the step from each to the next keeps sums, then the
digits are a field. -/
def readField (base modulus : Nat) (json : Json) : Reading (List Nat) := do
  let powers := (← json.each Json.whole).toList
  expect (powers.head? == some 1 && powers.mergeSort == List.range' 1 (base - 1))
    "expected 1, and then each other digit but 0"
  let times := timesGenerator powers
  expect (∀ a < base, ∀ b < base, times (plus modulus a b) = plus modulus (times a) (times b))
    "it does not keep sums"
  return powers

def readCosets (base : Nat) (json : Json) : Reading Cosets := do
  -- There is a field just if the base is a power of its least divisor.
  let least := (List.range' 2 base).find? (base % · == 0)
  let prime := least.filter fun p => ∃ m < base, p ^ m = base
  json.only (["columns", "offsets"] ++ if prime.isSome then ["powers"] else [])
  let powers ← prime.mapM fun p => json.field "powers" (readField base p)
  let columns ← json.field "columns" <| Json.each fun column =>
    if column.isNull then pure none else some <$> column.each Json.whole
  expect (1 ≤ columns.size && columns.size ≤ 20000 && columns.all (·.all (·.size == base)))
    "expected 1 to 20000 columns, each null or with a number for each digit"
  let offsets ← json.field "offsets" (Json.each Json.whole)
  return ⟨base, prime.getD base, powers, columns.toList, offsets.toList⟩

def figureKeys : List (String × Cosets.Figure) :=
  [("size", .size), ("distance", .distance), ("covering_radius", .radius)]

/-- Of a code's name, the claim keeps only that it is a lexicode which is not changed further. -/
def readOneCode (p : Json) : Reading Problem := do
  let keys := ["game", "code", "base", "figure", "words", "extended", "dual"]
  knownKeys p (keys ++ ["r", "n", "d"])
  let parameters ← p.field "code" <| Json.choice [("check", []), ("golay", []), ("hamming", ["r"]),
    ("lexicode", ["n", "d"]), ("repetition", ["n"]), ("vasilev", ["r"])]
  p.only (keys ++ parameters)
  let C ← p.field "words" (readCosets (← p.field "base" (Json.between 2 256)))
  let extended := (← p.optional "extended" (Json.choice [("yes", ())])).isSome
  let dual := (← p.optional "dual" (Json.choice [("yes", ())])).isSome
  let n := if extended then C.length - 1 else C.length
  let mut facts := []
  for key in parameters do
    let x ← p.field key Json.whole
    expect (if key = "r" then x < 20000 && C.base ^ x == n * (C.base - 1) + 1
      else if key = "n" then x == n else 1 ≤ x) s!"{key} does not fit the code"
    if key = "d" && !extended && !dual then facts := [.lexicode x]
  return .code C (← p.field "figure" (Json.choice figureKeys)) facts

/-- The claim about one code has the figures that the strategy states too. -/
def withFigures (C : Cosets) (strategy : Json) : Reading (List Cosets.Fact) := do
  strategy.only (["length", "perfect", "linear"] ++ figureKeys.map (·.1))
  expect ((← strategy.field "length" Json.whole) == C.length && strategy.keys.contains "size")
    "expected the code's length and size"
  let verdict key := strategy.optional key (Json.choice [("yes", true), ("no", false)])
  let figures ← figureKeys.filterMapM fun (key, which) =>
    strategy.optional key fun x => .figure which <$> x.whole
  return figures ++ (← verdict "perfect").toList.map .perfect ++
    (← verdict "linear").toList.map .linear

def readProblem (p : Json) : Reading Problem := do
  match ← p.field "game" Json.asText with
  | "liar" => readLiar p
  | "liar-variant" => readVariant p
  | "spencer" => readSpencer p
  | "table" => readTableProblem p
  | "number" => readListed p ["n"] fun p => .number <$> p.field "n" (Json.between 1 32768)
  | "bits" =>
    let readBits (p : Json) := .bits <$> p.field "n" (Json.between 1 24)
    withRestriction p (← readListed p ["n", "restrict"] readBits)
  | "mastermind" =>
    let keys := ["pegs", "colors", "codes", "replies", "restrict"]
    withRestriction p (← readListed p keys readMastermind)
  | "wordle" =>
    let problem ← readListed p ["answers", "guesses", "first", "restrict"] readWordle
    withRestriction p (← (← p.optional "first" Json.asText).elim (pure problem) (withFirst problem))
  | "cover" => readCovering p
  | "pack" => readPacking p
  | "hats" => readHats p
  | "liar-fixed" => readFixedLiar p
  | "code" => readOneCode p
  | game => throw (.unsupported s!"the game {game.quote}")

def davisNames : List (String × Davis) :=
  [("find-ones", .findOnes), ("try-possible", .tryPossible), ("minimizing", .minimizing),
    ("minimizing-candidates", .minimizingCandidates)]

/-- A problem that has a `strategy` is about the file's own list of questions. -/
def readGraded (file p : Json) : Reading Problem := do
  let .object fields := p | reject "expected an object"
  expect (p.keys.contains "minimize" && !p.keys.contains "depth" && !p.keys.contains "first")
    "a graded strategy needs listed secrets, and has no depth or first guess"
  let problem ← readProblem (.object (fields.filter (·.1 != "strategy")))
  let isBits := problem matches .adaptive (.bits _) .. | .restricted _ _ (.bits _) ..
  let rules := if isBits then davisNames else []
  let rule ← p.field "strategy" (Json.choice (("given", none) :: rules.map fun (k, r) => (k, some r)))
  return .graded problem rule (← file.field "strategy" (Json.each (Json.asIndex (10 ^ 15)))).toList

def readClaim (file : Json) : Reading Claim := do
  let .index 1 ← file.get "format" | reject "this checker reads certificates with \"format\": 1"
  file.only ["format", "problem", "claim", "strategy", "adversary"]
  let problem ← file.field "problem" fun p =>
    if p.keys.contains "strategy" then readGraded file p else readProblem p
  let claim : Claim ← file.field "claim" fun claim => do
    claim.only ["lower", "upper"]
    let lower ← claim.field "lower" Json.fraction
    return { problem, lower, upper := ← claim.field "upper" Json.fraction }
  if let .code C which facts := problem then
    let figures ← file.field "strategy" (withFigures C)
    return { claim with problem := .code C which (facts ++ figures) }
  if problem matches .spencer _ | .pathological _ then file.field "strategy" (withTable claim)
  else pure claim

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

def Table.words (T : Table) : String :=
  T.plain.words ++ (if T.costs.all (· = T.unit) then "" else ", where questions have costs") ++
    (if T.single then "" else ", where a row may give any reply that its cell allows")

def generalWords (T : Table) (stop : Stop) (measure : Measure) : String :=
  let cost := match measure with
    | .worst => "cost in the worst case"
    | .total limit => "mean cost, by the weights of the rows," ++
      limit.elim "" fun d => s!" never spending over {mkRat d T.unit},"
  s!"the least {cost} to {if stop = .know then "know" else "name"} the secret in {T.words}"

def Cosets.Figure.words : Figure → String
  | .size => "size"
  | .distance => "distance"
  | .radius => "covering radius"

/-- Whether a code is linear may depend on the field, and only a prime base has just one. -/
def Cosets.Fact.words (C : Cosets) : Fact → String
  | .figure .distance x =>
    if C.length < x then s!"has one word, so that its distance is taken as {x}"
    else s!"has distance {x}"
  | .figure which x => s!"has {which.words} {x}"
  | .perfect yes => if yes then "is perfect" else "is not perfect"
  | .linear yes => (if yes then "is linear" else "is not linear") ++
    if C.modulus < C.base then " over the certificate's field" else ""
  | .lexicode d => s!"is the lexicode for distance {d}"

def Channel.words : Channel → String
  | .symmetric replies => s!"{replies} replies"
  | .half => "half-lies"

def Restriction.words : Restriction → String
  | .candidates => "where each guess must still be a candidate"
  | .hard => "in hard mode"

def Problem.words : Problem → String
  | .liar n lies => s!"the fewest questions for {n} numbers and {lies} lies"
  | .liarPosition counts => s!"the fewest questions in the liar game from {counts}"
  | .liarNumbers q lies => s!"the most numbers for {q} questions and {lies} lies"
  | .spencer lies => s!"the least q from which Spencer's test is exact for {lies} lies"
  | .pathological lies =>
    s!"the least q from which the test for the pathological game is exact for {lies} lies"
  | .variant ⟨channel, .find⟩ counts =>
    s!"the fewest questions to find a number from {counts}, with {channel.words}"
  | .variant ⟨channel, .survive⟩ counts =>
    s!"the most questions to keep a number alive from {counts}, with {channel.words}"
  | .variantNumbers ⟨channel, .find⟩ q lies =>
    s!"the most numbers to find one in {q} questions and {lies} lies, with {channel.words}"
  | .variantNumbers ⟨channel, .survive⟩ q lies =>
    s!"the fewest numbers to keep one alive for {q} questions and {lies} lies, with {channel.words}"
  | .adaptive rules stop measure => adaptiveWords rules stop measure
  | .opening q rules stop measure =>
    s!"{adaptiveWords rules stop measure}, starting with question {q}, counted from 0"
  | .restricted restriction first rules stop measure =>
    s!"{adaptiveWords rules stop measure}, {restriction.words}" ++
      first.elim "" (s!", starting with question {·}, counted from 0")
  | .fixed rules => s!"the fewest fixed questions in {rules.words}"
  | .general table stop measure => generalWords table stop measure
  | .generalFixed table => s!"the least cost of fixed questions in {table.words}"
  | .graded problem rule _ =>
    let name := davisNames.find? (some ·.2 = rule)
    let title := name.elim "the certificate's own strategy" (s!"Davis's strategy {·.1}")
    s!"what {title} takes, where the best would take {problem.words}"
  | .covering base n radius =>
    s!"the fewest words of length {n} in base {base} that cover all within {radius}"
  | .packing base n d => s!"the most words of length {n} in base {base} that are all {d} apart"
  | .hats players red blue =>
    s!"the best chance in the hat game for {players} players, each hat red with chance " ++
      toString (mkRat red (red + blue))
  | .fixedLiar n lies => s!"the fewest fixed questions for {n} numbers and {lies} lies"
  | .fixedLiarNumbers q lies => s!"the most numbers for {q} fixed questions and {lies} lies"
  | .code C which facts =>
    s!"the {which.words} of the certificate's code of length {C.length} in base {C.base}, which " ++
      ", ".intercalate (facts.map (Cosets.Fact.words C))

def Claim.words (claim : Claim) : String :=
  let table (best whose : String) :=
    s!"; the {best} numbers for q = 0, 1, ... below it are {claim.table}" ++
      s!"; {whose} Main Theorem holds from q = {claim.mainFrom}"
  s!"from {claim.lower} to {claim.upper}: {claim.problem.words}" ++
    match claim.problem with
    | .spencer _ => table "most" "his"
    | .pathological _ => table "fewest" "its"
    | _ => ""

end Carole

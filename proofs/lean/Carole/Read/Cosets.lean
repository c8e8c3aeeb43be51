import Carole.Read.Bounds
import Carole.Code.Figures
/-! The evidence for the figures of one code, and the hints that its checks need. -/
namespace Carole.Cosets

def mostSyndromes : Nat := 2 ^ 28

/-- Offsets that span the others; or some that span too much, if the offsets are no group. -/
def findBasis (C : Cosets) : List Nat := Id.run do
  let count := C.offsets.length
  let mut basis := []
  let mut spanned := Std.HashSet.ofList [0]
  for s in C.offsets do
    if !spanned.contains s && spanned.size ≤ count then
      basis := s :: basis
      spanned := .ofList (span C.modulus basis)
  return basis

/-- Write `label` at each word that at most `left` changes in the last places make of `word`. -/
def markBall (q label : Nat) : (places left word : Nat) → Array Nat → Array Nat
  | places + 1, left + 1, word, marks =>
    let unit := q ^ places
    let digit := word / unit % q
    q.fold (init := marks) fun a _ marks =>
      markBall q label places (if a = digit then left + 1 else left)
        (word - digit * unit + a * unit) marks
  | _, _, word, marks => marks.setIfInBounds word label

/-- For each word, the place among the offsets of the first codeword that is under `d` away. -/
def firstNear (C : Cosets) (d : Nat) : Array Nat :=
  (C.offsets.zipIdx.mergeSort (·.1 ≥ ·.1)).foldl (init := .replicate (C.base ^ C.length) 0)
    fun marks (word, i) => markBall C.base i C.length (d - 1) word marks

def proveValid (C : Cosets) : Proof C.Valid := do
  let ⟨base⟩ ← require (2 ≤ C.modulus ∧ ∃ m < 9, C.base = C.modulus ^ m) "base: out of range"
  let ⟨regular⟩ ← require (C.regular C.columns)
    "columns: each must keep sums, and add only to the check digits on its right"
  let count := C.syndromes C.columns
  let ⟨offsets⟩ ← require (!C.offsets.isEmpty ∧ chain (· < ·) C.offsets.mergeSort ∧
    ∀ s ∈ C.offsets, s < count) "offsets: expected at least one syndrome, and none twice"
  have nodup := (List.mergeSort_perm ..).nodup_iff.1 <|
    (chain_sound (R := (· < ·)) offsets.2.1 (by simp) fun _ _ _ => Nat.lt_trans).imp Nat.ne_of_lt
  return ⟨⟨base.1, base.2.imp fun _ => And.right, regular⟩, nodup, offsets.2.2⟩

def readWord (C : Cosets) (json : Json) : Reading (List Nat) := do
  let number ← json.whole
  expect (number < C.base ^ C.length) "expected the number of a word"
  return spell C.base C.length number

def proveListed {C : Cosets} (h : C.Valid) : Proof (∀ w, w ∈ C.listed ↔ w ∈ C.code) := do
  let ⟨plain⟩ ← require (∀ c ∈ C.columns, c = none) "expected a list of words"
  return ⟨mem_listed h plain⟩

/-- The survey of a code, which is made once and only if it is needed. -/
structure Lazy (C : Cosets) (greedy : Option Nat) where
  survey : Thunk Survey
  same : survey.get = C.survey greedy C.columns

variable {C : Cosets} {greedy : Option Nat}

def Lazy.get (lazy : Lazy C greedy) : Reading { s // s = C.survey greedy C.columns } :=
  if C.syndromes C.columns ≤ mostSyndromes then pure ⟨lazy.survey.get, lazy.same⟩
  else reject s!"a table may have at most {mostSyndromes} syndromes"

def proveDistance (h : C.Valid) (lazy : Lazy C greedy) (hasTable : Bool) (d : Nat) :
    Proof (C.Has d .distance) := do
  let fails := s!"distance: the nearest two words do not differ in just {d} places"
  let fewPairs := min (C.offsets.length ^ 2) mostSyndromes < C.syndromes C.columns
  if !hasTable && C.columns.all Option.isNone && fewPairs then
    let ⟨same⟩ ← proveListed h
    let list := C.listed
    let ⟨test⟩ ← require (isApart d list ∧ (d = C.length + 1 ∨ ¬isApart (d + 1) list)) fails
    return ⟨distance_by_pairs same test⟩
  let ⟨found, same⟩ ← lazy.get
  let ⟨test⟩ ← require
    (0 < d ∧ d < 255 ∧ d ≤ found.distance ∧ (d = C.length + 1 ∨ found.distance ≤ d)) fails
  return ⟨distance_by_table h (same ▸ test)⟩

def proveRadius (h : C.Valid) (lazy : Lazy C greedy) (far : Option (List Nat)) (R : Nat) :
    Proof (C.Has R .radius) := do
  let fails := s!"covering_radius: it is not shown to be {R}"
  if let some far := far then
    let ⟨same⟩ ← proveListed h
    let ⟨test⟩ ← require (isFarthest C.base C.length R C.listed far) fails
    return ⟨radius_by_far h same test⟩
  let ⟨found, same⟩ ← lazy.get
  let ⟨test⟩ ← require (C.hasRadius found.table R) fails
  return ⟨radius_by_table h (same ▸ test)⟩

def proveLinear (h : C.Valid) (adversary : Json) (yes : Bool) : Proof (C.Linear ↔ yes) :=
  match field : C.powers, yes with
  | none, true => reject "linear: there is no field"
  | none, false => pure ⟨by simp [Linear, field]⟩
  | some powers, true => do
    let ⟨test⟩ ← require (C.isGroup C.findBasis ∧ C.keepsMultiples (timesGenerator powers))
      "linear: it is not shown to hold all sums and multiples"
    return ⟨by simp [linear_of_closed h field test.1 test.2]⟩
  | some powers, false => do
    let [u, v] := (← adversary.field "stray" (Json.each C.readWord)).toList
      | reject "stray: expected two words"
    let ⟨test⟩ ← require (C.isStray powers u v)
      "stray: expected two codewords, with a sum or a multiple that is not one"
    return ⟨by simp [not_linear field test]⟩

def proveMaximal (h : C.Valid) (lazy : Lazy C greedy) (d : Nat) : Proof (C.Maximal d) := do
  let fails := "it is not shown to be the lexicode"
  let ⟨found, same⟩ ← lazy.get
  if plain : C.modulus = 2 ∧ C.offsets = [0] then
    let ⟨test⟩ ← require (greedy = some d ∧ d < 255 ∧ found.isGreedy) fails
    return ⟨maximal_by_columns h ⟨plain.1, plain.2, test.2.1, test.1 ▸ same ▸ test.2.2⟩⟩
  let ⟨same⟩ ← proveListed h
  let ⟨test⟩ ← require (settlesAll C.base C.length d C.listed.toArray (C.firstNear d)) fails
  return ⟨maximal_by_list same test⟩

/-- A figure with its proof, if the strategy states it. -/
def stated (C : Cosets) (which : Figure) (facts : List Fact)
    (prove : (x : Nat) → Proof (C.Has x which)) : Reading (Option { x // C.Has x which }) :=
  (facts.findSome? fun | .figure other x => if other = which then some x else none | _ => none).mapM
    fun x => return ⟨x, (← prove x).down⟩

def proveEach {α} {P : α → Prop} (prove : (a : α) → Proof (P a)) :
    (l : List α) → Proof (∀ a ∈ l, P a)
  | [] => pure ⟨by simp⟩
  | a :: l => return ⟨List.forall_mem_cons.2 ⟨(← prove a).down, (← proveEach prove l).down⟩⟩

def proveFacts (C : Cosets) (facts : List Fact) (adversary : Json) :
    Proof (∀ fact ∈ facts, C.Holds fact) := do
  let ⟨h⟩ ← C.proveValid
  let .object _ := adversary | reject "adversary: expected an object"
  let needsStray := C.powers.isSome && facts.any (· matches .linear false)
  adversary.only (if needsStray then ["far", "stray"] else ["far"])
  let far ← adversary.optional "far" C.readWord
  let greedy := facts.findSome? fun | .lexicode d => some (min d (C.length + 1)) | _ => none
  let lazy : Lazy C greedy := ⟨.mk fun _ => C.survey greedy C.columns, rfl⟩
  let radius ← C.stated .radius facts (proveRadius h lazy far)
  expect (far.isNone || radius.isSome) "far: no covering radius is stated"
  let hasTable := greedy.isSome || radius.isSome && far.isNone
  let distance ← C.stated .distance facts (proveDistance h lazy hasTable)
  let recall {which} (found : Option { x // C.Has x which }) (x) : Proof (C.Has x which) := do
    let some found := found | reject "a figure is not stated"
    let ⟨same⟩ ← require (found.1 = x) "a figure is stated twice"
    return ⟨same ▸ found.2⟩
  proveEach (l := facts) fun
    | .figure .radius x => recall radius x
    | .figure .distance x => recall distance x
    | .figure .size x => do
      let ⟨test⟩ ← require (C.offsets.length * C.base ^ C.columns.countP Option.isSome = x)
        "size: the code has another number of words"
      return ⟨h.size.trans test⟩
    | .perfect yes => do
      let (some d, some R) := (distance, radius)
        | reject "perfect: it needs the distance and the covering radius"
      let ⟨test⟩ ← require (C.length < d.1 ∨ 2 * R.1 < d.1 ↔ yes)
        "perfect: the distance and the covering radius say otherwise"
      return ⟨(perfect_iff d.2 R.2).trans test⟩
    | .linear yes => proveLinear h adversary yes
    | .lexicode d => do
      let fails := "it is not the lexicode: its distance must be stated, and at least d"
      let some found := distance | reject fails
      let ⟨wide⟩ ← require (min d (C.length + 1) ≤ found.1) fails
      return ⟨lexicode_of_maximal found.2.1 wide (← proveMaximal h lazy _).down⟩

def prove (file : Json) (C : Cosets) (which : Figure) (facts : List Fact) (low high : Nat) :
    Proof ((Problem.code C which facts).Least low high) := do
  wholeClaim file
  let ⟨test⟩ ← require
    (low = high ∧ Fact.figure which high ∈ facts ∧ (which = .distance → high ≤ C.length + 1))
    "claim: both bounds must be the figure that is stated"
  let ⟨all⟩ ← C.proveFacts facts (← file.get "adversary")
  have has : C.Has high which := all _ test.2.1
  return ⟨⟨has, all⟩, fun _ other => test.1 ▸ le_of_has has test.2.2 other.1⟩

end Carole.Cosets

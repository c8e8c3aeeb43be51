import Std.Data.DHashMap
import Carole.Definitions.Restricted
import Carole.Restricted.States
import Carole.Tree.Replay
/-! From a restriction as it is defined to the checker's states, and replaying a strategy. -/
namespace Carole

/-- The numbers below `n` that pass a test, as bits. -/
def bitsOf (test : Nat → Bool) (n : Nat) : Nat :=
  n.fold (fun i _ found => if test i then found ||| 1 <<< i else found) 0

theorem testBit_bitsOf {test n q} (hq : q < n) (h : test q = true) : (bitsOf test n).testBit q := by
  induction n with
  | zero => omega
  | succ n ih =>
    rw [bitsOf, Nat.fold_succ, ← bitsOf]
    split
    · rw [Nat.testBit_or, Nat.one_shiftLeft, Nat.testBit_two_pow]; grind
    · grind

/-- The guesses that use a hint. -/
def Hint.users (guesses : Array (List Char)) (hint : Hint) : Nat :=
  bitsOf (fun q => hint.usedBy (guesses.getD q [])) guesses.size

abbrev Users (guesses : Array (List Char)) :=
  Std.DHashMap Hint fun hint => { A : Nat // A = hint.users guesses }

/-- The users of each hint that a guess can give. -/
def allUsers (guesses : Array (List Char)) : Users guesses :=
  guesses.foldl (init := ∅) fun found guess =>
    let all := guess.zipIdx.flatMap fun (letter, place) =>
      [Hint.inPlace letter place, .atLeast letter ((guess.take (place + 1)).count letter)]
    all.foldl (init := found) fun found hint =>
      if found.contains hint then found else found.insert hint ⟨_, rfl⟩

/-- The guesses of `A` that use these hints. A hint that is not in the table removes none. -/
def Users.keep {guesses} (users : Users guesses) (A : Nat) : List Hint → Nat
  | [] => A
  | hint :: rest => keep users ((users.get? hint).elim A (A &&& ·.1)) rest

theorem Users.testBit_keep {guesses} {users : Users guesses} {A q : Nat} {all : List Hint}
    (hq : q < guesses.size) (h : A.testBit q)
    (used : ∀ hint ∈ all, hint.usedBy (guesses.getD q [])) : (users.keep A all).testBit q := by
  induction all generalizing A with
  | nil => exact h
  | cons hint rest ih =>
    rw [List.forall_mem_cons] at used
    refine ih ?_ used.2
    obtain _ | ⟨_, rfl⟩ := users.get? hint
    · exact h
    · rw [Option.elim, Nat.testBit_and, h]; exact testBit_bitsOf hq used.1

def Rules.spellings : Rules → Array (List Char)
  | .wordle _ _ guesses => guesses.toArray
  | _ => #[]

theorem Rules.spellings_eq (rules : Rules) (q) : rules.spellings.getD q [] = rules.spelling q := by
  cases rules <;> simp [spellings, spelling]

namespace Board

variable {B : Board} {rules : Rules} {restriction : Restriction} {W : Law} {S : List Nat}
  {play : List (Nat × Nat)} {A : Nat} {t : Strategy}

/-- The law allows all that the restriction does. -/
structure Permits (B : Board) (W : Law) (rules : Rules) (restriction : Restriction) : Prop where
  hard : W.hard = (restriction == .hard)
  guess : ∀ s, W.guess s = rules.guessFor s
  leaves : restriction = .hard → ∀ q r, ∀ p < B.game.questions,
    (∀ hint ∈ hints (rules.spelling q) r, hint.usedBy (rules.spelling p)) → (W.leaves q r).testBit p

/-- The guesses of the state at the start. -/
def start (B : Board) : Restriction → Nat
  | .candidates => 0
  | .hard => 2 ^ B.game.questions - 1

def law (B : Board) (rules : Rules) (restriction : Restriction) (first : Option Nat) :
    Option { W : Law // B.Permits W rules restriction ∧ W.first = first } :=
  match restriction with
  | .candidates =>
    let guesses := tabulate B.game.secrets (rules.guessFor ·)
    some ⟨⟨false, recall guesses (rules.guessFor ·), fun _ _ => 0, first⟩,
      ⟨rfl, recall_tabulate _ _, nofun⟩, rfl⟩
  | .hard =>
    let guesses := rules.spellings
    let users := allUsers guesses
    let all := B.start .hard
    if size : guesses.size = B.game.questions then
      let leaves q r := users.keep all (hints (guesses.getD q []) r)
      some ⟨⟨true, (rules.guessFor ·), leaves, first⟩,
        ⟨rfl, fun _ => rfl, fun _ q r p hp used => Users.testBit_keep (size ▸ hp)
          (by simpa [all, start] using hp)
          (by simpa only [guesses, Rules.spellings_eq] using used)⟩, rfl⟩
    else none

/-- A strategy that obeys the restriction follows the law, once the first guess is behind it. -/
theorem Permits.follows (permits : B.Permits W rules restriction)
    (game : B.game = rules.game B.stop) (solves : B.Solves t S)
    (obeys : rules.Obeys B.stop restriction t S play)
    (all : restriction = .hard → ∀ q < B.game.questions, rules.Allows [] play q .hard → A.testBit q)
    (first : ∀ q, W.first = some q → S.length < B.game.secrets ∨
      (∃ next, t = .ask q next) ∧ ∀ r, (B.part S q r).length < B.game.secrets) :
    B.Follows W t S A := by
  induction t generalizing S play A with
  | stop => exact solves
  | ask q next ih =>
    refine ⟨solves.1, ?_, ?_, fun r => ih r (solves.2 r) (play := (q, r) :: play) ?_ ?_ ?_⟩
    · rw [Law.Open, permits.hard]
      cases restriction
      · simpa [Rules.Allows, permits.guess] using obeys.1
      · simpa using all rfl q solves.1 obeys.1
    · cases e : W.first with
      | none => simp [mayOpen, e]
      | some p => have := first p e; simp only [mayOpen, e]; grind
    · rw [part_eq, game]; exact obeys.2 r
    · intro hard p hp used
      rw [Rules.Allows, List.forall_mem_cons] at used
      rw [Nat.testBit_and, all hard p hp used.2, permits.leaves hard q r p hp used.1]; rfl
    · intro p e
      obtain small | ⟨⟨_, same⟩, small⟩ := first p e
      · exact .inl (Nat.lt_of_le_of_lt part_sublist.length_le small)
      · cases same; exact .inl (small r)

instance {q} : Decidable (rules.Allows S play q restriction) := by
  unfold Rules.Allows; split <;> infer_instance

def obeys (B : Board) (rules : Rules) (restriction : Restriction) :
    Strategy → List Nat → List (Nat × Nat) → Bool
  | .stop, _, _ => true
  | .ask q next, S, play =>
    let parts := B.parts S q
    rules.Allows S play q restriction && allBelow
      (fun r => obeys B rules restriction (next r) (parts.getD r []) ((q, r) :: play)) (B.width q)

theorem obeys_sound (ok : B.obeys rules restriction t S play = true)
    (game : B.game = rules.game B.stop) : rules.Obeys B.stop restriction (B.trim t) S play := by
  induction t generalizing S play with
  | stop => trivial
  | ask q next ih =>
    simp only [obeys, Bool.and_eq_true, allBelow_iff, decide_eq_true_eq] at ok
    refine ⟨ok.1, fun r => ?_⟩
    simp only [← game, ← part_eq]; split
    · exact ih r (parts_eq ‹r < _› ▸ ok.2 r ‹_›)
    · trivial

end Board
end Carole

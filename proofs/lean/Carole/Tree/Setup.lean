import Std.Data.HashMap.Lemmas
import Carole.Tree.Board
import Carole.Tree.Wordle
/-! From the rules of a game to its board. -/
namespace Carole

@[inline] def recall {α} (table : Array α) (f : Nat → α) (i : Nat) : α :=
  if h : i < table.size then table[i] else f i

@[simp] theorem recall_tabulate {α} (n) (f : Nat → α) (i) : recall (tabulate n f) f i = f i := by
  simp [recall, tabulate]

/-- The values of `f` below `n`, with no array of boxes in between. -/
@[inline] def bytes (n : Nat) (f : Nat → UInt8) : ByteArray :=
  n.fold (fun i _ found => found.push (f i)) .empty

theorem bytes_eq (n f) : bytes n f = ⟨tabulate n f⟩ := by
  induction n with
  | zero => rfl
  | succ n ih => rw [bytes, Nat.fold_succ, ← bytes, ih, tabulate, tabulate, Array.ofFn_succ]; rfl

def numbering (texts : List String) : Std.HashMap String Nat :=
  texts.foldl (fun found text => found.insertIfNew text found.size) ∅

theorem numbering_eq (texts : List String) : (numbering texts).size = texts.eraseDups.length ∧
    ∀ t, (t ∈ numbering texts ↔ t ∈ texts) ∧
      (t ∈ texts → (numbering texts).getD t 0 = texts.eraseDups.idxOf t) := by
  rw [← texts.reverse_reverse]
  generalize texts.reverse = l
  induction l with
  | nil => simp [numbering]
  | cons a l ih =>
    rw [List.reverse_cons]
    generalize l.reverse = l at ih
    have step : numbering (l ++ [a]) = (numbering l).insertIfNew a (numbering l).size := by
      simp [numbering]
    have kinds : (l ++ [a]).eraseDups = l.eraseDups ++ if a ∈ l then [] else [a] := by
      by_cases h : a ∈ l <;> simp [List.eraseDups_append, List.removeAll, h, List.eraseDups_cons]
    rw [step, kinds]
    have := (ih.2 a).1
    refine ⟨by rw [Std.HashMap.size_insertIfNew]; grind, fun t => ?_⟩
    have := ih.2 t
    simp only [Std.HashMap.mem_insertIfNew, Std.HashMap.getD_insertIfNew, List.idxOf_append,
      List.mem_eraseDups]
    grind

def numbers (texts : List String) : Array Nat :=
  let found := numbering texts
  (texts.map (found.getD · 0)).toArray

@[simp] theorem recall_numbers (texts s) :
    recall (numbers texts) (fun s => numberIn texts (texts.getD s "")) s =
      numberIn texts (texts.getD s "") := by
  by_cases h : s < texts.length <;> simp [recall, numbers, numberIn, h, numbering_eq]

def shared : List Nat → List Nat → Nat
  | a :: u, b :: v => shared u v + min a b
  | _, _ => 0

theorem shared_map (f g : Nat → Nat) (l : List Nat) :
    shared (l.map f) (l.map g) = (l.map fun c => min (f c) (g c)).sum := by
  induction l <;> simp [shared, Nat.add_comm, *]

/-- The same game, with whatever is needed often worked out once. -/
def Rules.compile (rules : Rules) (stop : Stop) : Game :=
  let G := rules.game stop
  match rules with
  | .number _ => G
  | .bits n =>
    let words := tabulate (2 ^ n) (word 2 n)
    { G with reply := fun q s => agree (recall words (word 2 n) q) (recall words (word 2 n) s) }
  | .mastermind pegs colors distinct blackOnly =>
    let codes := (mastermindCodes pegs colors distinct).toArray
    let spell x := (codes.getD x [], (List.range colors).map (codes.getD x []).count)
    let words := tabulate codes.size spell
    let win := G.win 0
    { G with
      win := fun _ => win
      reply := fun q s =>
        let u := recall words spell q
        let v := recall words spell s
        let black := agree u.1 v.1
        pegReply pegs blackOnly black (shared u.2 v.2 - black) }
  | .wordle _ answers guesses =>
    let (answers, guesses) := (answers.toArray, guesses.toArray)
    let bitsOf s := letterBits (answers.getD s [])
    let bits := tabulate answers.size bitsOf
    let reply q s :=
      let (guess, answer) := (guesses.getD q [], answers.getD s [])
      colorLetters guess answer (recall bits bitsOf s) guess answer 0
    { G with reply }
  | .table names columns byName _ =>
    let owners := if byName then numbers names else #[]
    let object := recall owners G.object
    let cells := (columns.map numbers).toArray
    let wins := tabulate G.questions G.win
    { G with
      object, win := recall wins G.win
      reply := fun q s =>
        if h : q < cells.size then recall cells[q] (G.reply q) s
        else if object s = q - cells.size then 0 else 1 }

theorem Rules.compile_eq (rules : Rules) (stop) : rules.compile stop = rules.game stop := by
  cases rules with
  | number => rfl
  | bits n => simp [compile, game]
  | mastermind =>
    have same (codes : List (List Nat)) (x) : codes.toArray.getD x [] = codes.getD x [] := by simp
    simp only [compile, recall_tabulate, shared_map, same]; rfl
  | wordle => simp [compile, game, colorLetters_eq]
  | table names columns byName win =>
    have ext (G H : Game) (a : G.secrets = H.secrets) (b : G.questions = H.questions)
        (c : G.reply = H.reply) (d : G.object = H.object) (e : G.win = H.win) : G = H := by
      cases G; cases H; simp_all
    have owner (s) : ((table names columns byName win).compile stop).object s =
        ((table names columns byName win).game stop).object s := by
      cases byName
      · rfl
      · exact recall_numbers names s
    refine ext _ _ rfl rfl ?_ (funext owner) (funext (recall_tabulate _ _))
    funext q s
    by_cases h : q < columns.length
    · have := recall_numbers columns[q] s
      simpa [compile, game, h] using this
    · have := owner s
      simp only [compile] at this
      simp only [compile, this]
      simp [game, h]

/-- More than any reply to each question. It is checked, so it needs no proof. -/
def Rules.widths (rules : Rules) (G : Game) : Array Nat :=
  tabulate G.questions fun q => match rules with
    | .number _ => 3
    | .bits n => n + 1
    | .mastermind pegs _ _ blackOnly => pegReply pegs blackOnly pegs 0 + 1
    | .wordle letters .. => 3 ^ letters
    | .table _ columns _ _ =>
      if q < columns.length then G.secrets.fold (fun s _ most => max most (G.reply q s + 1)) 0
      else 2

namespace Board

def Twins (B : Board) (s t : Nat) : Prop := ∀ q < B.game.questions, B.reply q s = B.reply q t

/-- Twins are of one group. A secret's group is its object, unless it has a twin of another. -/
structure Grouped (B : Board) : Prop where
  twins : ∀ s < B.game.secrets, ∀ t < B.game.secrets, B.Twins s t → B.group s = B.group t
  own : ∀ s < B.game.secrets, B.group s = B.game.object s ∨
    ∃ t < B.game.secrets, B.Twins s t ∧ B.game.object t ≠ B.game.object s

def fingerprint (B : Board) (s : Nat) : Nat → UInt64 → UInt64
  | 0, print => print
  | q + 1, print => fingerprint B s q (mixHash print (B.reply q s).toUInt64)

theorem fingerprint_eq {B : Board} {s t n print} (h : ∀ q < n, B.reply q s = B.reply q t) :
    B.fingerprint s n print = B.fingerprint t n print := by
  induction n generalizing print with
  | zero => rfl
  | succ n ih => rw [fingerprint, fingerprint, h n (by omega), ih fun q _ => h q (by omega)]

/-- For each fingerprint: its first secret, and a secret of another object if there is one. -/
def owners (G : Game) (prints : Array UInt64) : Std.HashMap UInt64 (Nat × Nat) :=
  prints.size.fold (init := ∅) fun s _ found =>
    let (first, other) := found.getD prints[s] (s, s)
    found.insert prints[s] (first, if G.object s = G.object first then other else s)

abbrev For (rules : Rules) (stop : Stop) :=
  { B : Board // B.game = rules.game stop ∧ B.stop = stop ∧ (stop = .know → B.Grouped) }

def make (rules : Rules) (stop : Stop) : Option (For rules stop) :=
  let G := rules.compile stop
  let n := G.secrets
  let widths := rules.widths G
  let rows := tabulate n fun s => bytes G.questions fun q => (min (G.reply q s) 255).toUInt8
  have rows_eq : ∀ s (h : s < rows.size) q (h' : q < rows[s].size),
      rows[s][q] ≠ 255 → rows[s][q].toNat = G.reply q s := by
    intro s h q h'
    simp only [rows, bytes_eq, tabulate, Array.getElem_ofFn, ByteArray.getElem_eq_getElem_data]
    by_cases small : G.reply q s < 255
    · intro; rw [Nat.toUInt8_eq, UInt8.toNat_ofNat']; omega
    · rw [Nat.min_eq_right (by omega)]; simp
  let bare : Board := ⟨G, stop, rows, rows_eq, fun q => sumTo (G.reply q · + 1) n,
    fun q _ s hs => le_sumTo (f := (G.reply q · + 1)) hs, #[]⟩
  if wide :
      allBelow (fun s => allBelow (fun q => bare.reply q s < widths.getD q 0) G.questions) n then
    let board (groups : Array Nat) : Board :=
      { bare with
        groups, width := (widths.getD · 0)
        width_gt := fun q hq s hs => by
          simpa only [decide_eq_true_eq, reply_eq] using
            allBelow_iff.1 (allBelow_iff.1 wide s hs) q hq }
    if naming : stop = .name then
      some ⟨board (tabulate n G.object), rules.compile_eq stop, rfl, by simp [naming]⟩
    else
      let prints := tabulate n fun s => bare.fingerprint s G.questions 0
      let owners := owners G prints
      let owner (s : Nat) := owners.getD (prints.getD s 0) (0, 0)
      let B := board <| tabulate n fun s =>
        if (owner s).1 = (owner s).2 then G.object (owner s).1 else n + (owner s).1
      if own : allBelow (fun s => B.group s == G.object s || [(owner s).1, (owner s).2].any fun t =>
          t < n && G.object t != G.object s &&
            allBelow (fun q => B.reply q s == B.reply q t) G.questions) n then
        some ⟨B, rules.compile_eq stop, rfl, fun _ => ⟨fun s (hs : s < n) t (ht : t < n) twins => by
          have : owner s = owner t := by
            simp only [owner, prints, getD_tabulate, if_pos hs, if_pos ht]
            rw [fingerprint_eq (B := bare) twins]
          simp only [group, B, board, getD_tabulate, if_pos hs, if_pos ht, this], fun s hs => by
          have := allBelow_iff.1 own s hs
          simp only [Bool.or_eq_true, beq_iff_eq, List.any_eq_true, Bool.and_eq_true,
            decide_eq_true_eq, bne_iff_ne, allBelow_iff] at this
          exact this.imp_right fun ⟨t, _, ⟨ht, other⟩, twins⟩ => ⟨t, ht, twins, other⟩⟩⟩
      else none
  else none

variable {B : Board} {S : List Nat}

/-- With each secret, the set holds its twins. The candidates in play always do. -/
def Closed (B : Board) (S : List Nat) : Prop :=
  ∀ s ∈ S, s < B.game.secrets ∧ ∀ t < B.game.secrets, B.Twins s t → t ∈ S

theorem Grouped.known (g : B.Grouped) (c : B.Closed S) (k : B.game.Known S) :
    ∀ s ∈ S, ∀ t ∈ S, B.group s = B.group t := by
  intro s hs t ht
  cases k with
  | inl k =>
    have own (s) (hs : s ∈ S) : B.group s = B.game.object s :=
      (g.own s (c s hs).1).resolve_right fun ⟨t, ht, twins, other⟩ =>
        other (k t ((c s hs).2 t ht twins) s hs)
    rw [own s hs, own t ht, k s hs t ht]
  | inr k =>
    exact g.twins s (c s hs).1 t (c t ht).1 (by simpa only [Twins, reply_eq] using k s hs t ht)

theorem solves_of_game {t} (g : B.stop = .know → B.Grouped) (c : B.Closed S)
    (h : B.game.Solves B.stop t S) : B.Solves t S := by
  induction t generalizing S with
  | stop =>
    simp only [Game.Solves] at h; split at h
    · exact fun s hs t ht => ⟨‹_›, (g ‹_›).known c h s hs t ht⟩
    · simp [h, Solves, Done]
  | ask q next ih =>
    refine ⟨h.1, fun r => ih r (fun s hs => ?_) (part_eq ▸ h.2 r)⟩
    obtain ⟨mem, e, w⟩ := mem_part.1 hs
    exact ⟨(c s mem).1, fun t ht twins => mem_part.2 ⟨(c s mem).2 t ht twins, twins q h.1 ▸ e, w⟩⟩

theorem closed_range : B.Closed (List.range B.game.secrets) := by simp +contextual [Closed]

end Board
end Carole

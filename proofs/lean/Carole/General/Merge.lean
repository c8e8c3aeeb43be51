import Carole.Tree.Setup
import Carole.General.Arena
/-! Merging twins makes no game harder, so a lower bound for the arena is one for the game. -/
namespace Carole.General

variable {G : General} {S : List Nat} {q r a b c : Nat} {t : Strategy}

def Twins (G : General) (a b : Nat) : Prop := ∀ q < G.questions, G.replies q a = G.replies q b

instance : Decidable (G.Twins a b) :=
  decidable_of_iff (allBelow (fun q => G.replies q a == G.replies q b) G.questions) (by simp [Twins])

theorem Twins.keeps (h : G.Twins a b) (hq : q < G.questions) : G.keeps q r a = G.keeps q r b := by
  simp only [General.keeps, h q hq]

theorem Twins.spent (h : G.Twins a b) (w : G.Within t S c) : G.spent t a = G.spent t b := by
  induction t generalizing S c with
  | stop => rfl
  | ask q next ih => simp only [General.spent, reply, h q w.1, ih _ (w.2.2 _)]

/-- The same game with other objects and weights. -/
abbrev relabel (G : General) (object weight : Nat → Nat) : General := { G with object, weight }

theorem relabel_spent {object weight s} : (G.relabel object weight).spent t s = G.spent t s := by
  induction t with
  | stop => rfl
  | ask q next ih => exact congrArg _ (ih _)

/-- A secret has a new object only if it has a twin of another object. -/
def Regroups (G : General) (object : Nat → Nat) : Prop := ∀ s < G.secrets,
  object s = G.object s ∨ ∃ x < G.secrets, G.Twins x s ∧ G.object x ≠ G.object s

theorem Within.relabel {object weight} (g : G.Regroups object) (w : G.Within t S c)
    (closed : ∀ s ∈ S, s < G.secrets ∧ ∀ x < G.secrets, G.Twins x s → x ∈ S) :
    (G.relabel object weight).Within t S c := by
  induction t generalizing S c with
  | stop =>
    refine Or.imp_right (And.imp_right (Or.imp_left fun one x hx y hy => ?_)) w
    have same (s) (hs : s ∈ S) : object s = G.object s :=
      (g s (closed s hs).1).resolve_right fun ⟨x, lt, twins, ne⟩ =>
        ne (one x ((closed s hs).2 x lt twins) s hs)
    exact (same x hx).trans ((one x hx y hy).trans (same y hy).symm)
  | ask q next ih =>
    refine ⟨w.1, w.2.1, fun r => ih r (w.2.2 r) fun s hs => ?_⟩
    obtain ⟨hs, kept⟩ := (mem_left (G := G)).1 hs
    exact ⟨(closed s hs).1, fun x lt twins =>
      (mem_left (G := G)).2 ⟨(closed s hs).2 x lt twins, (twins.keeps w.1).trans kept⟩⟩

theorem SolvedBy.relabel {object weight Q} (g : G.Regroups object) (h : G.SolvedBy Q) :
    (G.relabel object weight).SolvedBy Q := by
  refine ⟨h.1, fun a ha b hb (ne : object a ≠ object b) ⟨q, hq, u⟩ => ?_⟩
  obtain ⟨x, hx, y, hy, xa, yb, ne⟩ : ∃ x < G.secrets, ∃ y < G.secrets,
      G.Twins x a ∧ G.Twins y b ∧ G.object x ≠ G.object y := by
    have refl (s) : G.Twins s s := fun _ _ => rfl
    by_cases e : G.object a = G.object b
    · obtain ea | ⟨x, hx, twins, other⟩ := g a ha
      · obtain eb | ⟨y, hy, twins, other⟩ := g b hb
        · omega
        · exact ⟨a, ha, y, hy, refl a, twins, by omega⟩
      · exact ⟨x, hx, b, hb, twins, refl b, by omega⟩
    · exact ⟨a, ha, b, hb, refl a, refl b, e⟩
  have same {q} (hq : q < G.questions) : G.Useful [x, y] q ↔ G.Useful [a, b] q := by
    simp [Useful, xa.keeps hq, yb.keeps hq]
  obtain ⟨p, hp, u⟩ := h.2 x hx y hy ne ⟨q, hq, (same hq).2 u⟩
  exact ⟨p, hp, (same (h.1 p hp)).1 u⟩

/-- The numbers below `n`, sorted into a list for each key. -/
def classes (key : Nat → Nat) (n : Nat) : Array (List Nat) :=
  (List.range n).foldr (fun s found => found.modify (key s) (s :: ·)) (.replicate n [])

theorem classes_eq {key n} (h : r < n) :
    (classes key n).getD r [] = (List.range n).filter (key · == r) := by
  suffices (classes key n)[r]? = some ((List.range n).filter (key · == r)) by simp [this]
  unfold classes
  induction List.range n with
  | nil => simp [h]
  | cons s S ih => rw [List.foldr_cons, Array.getElem?_modify, ih]; grind

/-- The first twin of each secret, among the first `width` questions. To be twins, secrets that must
be named must be of one object too. -/
def firstTwins (G : General) (width : Nat) : Array Nat :=
  let row s := (if G.stop = .name then G.object s else 0, (List.range width).map (G.replies · s))
  let first := (List.range G.secrets).foldl (fun first s => first.insertIfNew (row s) s)
    (∅ : Std.HashMap _ Nat)
  tabulate G.secrets fun s => first.getD (row s) 0

theorem firstTwins_eq {width} (le : width ≤ G.questions) (know : G.stop = .know)
    (ha : a < G.secrets) (hb : b < G.secrets) (h : G.Twins a b) :
    (G.firstTwins width).getD a 0 = (G.firstTwins width).getD b 0 := by
  have : (List.range width).map (G.replies · a) = (List.range width).map (G.replies · b) :=
    List.map_congr_left fun q hq => h q (Nat.lt_of_lt_of_le (List.mem_range.1 hq) le)
  simp only [firstTwins, getD_tabulate, ha, hb, if_true, know, reduceCtorEq, if_false, this]

/-- An arena, and the ways in which it is no harder than the game. -/
structure Merged (G : General) where
  arena : Arena
  /-- The secret that holds a row. -/
  first : Nat → Nat
  cost : arena.cost = G.cost
  solvedBy : ∀ Q, G.SolvedBy Q → arena.SolvedBy Q
  within : ∀ t c, G.Within t (List.range G.secrets) c → arena.Within t arena.everyone c ∧
    arena.total t arena.everyone ≤ G.total t (List.range G.secrets)

/-- Twins are sought by the first `width` questions, and it fails if the others tell them apart. -/
def merge (G : General) (width : Nat) (le : width ≤ G.questions) (answers : G.Answers)
    (single : Bool) (single_sound : single = true → G.Single) : Option G.Merged :=
  let n := G.secrets
  let firsts := G.firstTwins width
  let first s := firsts.getD s 0
  let twins := classes first n
  let mixed := twins.mapIdx fun s others => others.any (G.object · != G.object s)
  let objects := tabulate n fun s => if mixed.getD s false then n + s else G.object s
  let weights := tabulate n fun s => ((twins.getD s []).map G.weight).sum
  let winners := tabulate G.questions fun q =>
    G.stop = .name && (G.win q).any fun r => (List.range n).any (G.reply q · = r)
  let looseness := tabulate n fun s => addUp (fun q => (G.replies q s).length) width 0
  let object s := objects.getD s 0
  let weight s := weights.getD s 0
  if ok : (∀ s ∈ List.range n, first s = s ∨ G.Twins s (first s)) ∧ ∀ s ∈ List.range n,
      object s = G.object s ∨
        ∃ x ∈ twins.getD s [], x < n ∧ G.Twins x s ∧ G.object x ≠ G.object s then
    have g : G.Regroups object := fun s hs =>
      (ok.2 s (List.mem_range.2 hs)).imp_right (Exists.imp fun _ => And.right)
    some {
      arena := {
        toGeneral := G.relabel object weight, single, answers, single_sound
        isSecret := fun s => s < n && first s == s
        byCost := (List.range G.questions).mergeSort (G.cost · ≤ G.cost ·)
        hasWinner := (winners.getD · false), looseness := (looseness.getD · 0)
        mem_byCost := by simp, isSecret_lt := by simp +contextual [n]
        sharp := fun one a b ha hb ne over => by
          simp only [Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq] at ha hb
          obtain empty | ⟨know, same | idle⟩ := over
          · cases empty
          · exact ne (same a (by simp) b (by simp))
          have := firstTwins_eq le know ha.1 hb.1 fun q hq => by
            obtain ⟨r, all⟩ := (not_useful (G := G)).1 (idle q hq)
            rw [(single_sound one).eq (keeps_mem (all a (by simp))),
              (single_sound one).eq (keeps_mem (all b (by simp)))]
          exact ne (congrArg _ (ha.2.symm.trans (this.trans hb.2))) }
      first, cost := rfl
      solvedBy := fun _ h => h.relabel g
      within := fun t c w => by
        refine ⟨(w.relabel g (by simp +contextual)).mono List.filter_sublist.subset (Nat.le_refl _),
          Nat.le_trans (sum_le fun s hs => ?_)
            (sum_classes first _ (List.nodup_range.sublist List.filter_sublist) _)⟩
        have lt : s < n := List.mem_range.1 (List.mem_filter.1 hs).1
        show weights.getD s 0 * (G.relabel object weight).spent t s ≤ _
        rw [relabel_spent, getD_tabulate, if_pos lt, classes_eq lt, ← sum_mul]
        refine sum_le fun x hx => ?_
        obtain ⟨hx, e⟩ := List.mem_filter.1 hx
        rw [← eq_of_beq e]
        obtain same | twins := ok.1 x hx
        · rw [same]; exact Nat.le_refl _
        · rw [twins.spent w]; exact Nat.le_refl _ }
  else none

end General

theorem Table.replies (T : Table) (objects stop q s) :
    (∃ r, (T.gameOf objects stop).replies q s = [r]) ∨
    ∃ column ∈ T.columns, ∃ cell ∈ column,
      ((T.gameOf objects stop).replies q s).length = cell.length := by
  by_cases hq : q < T.columns.size
  · by_cases hs : s < T.columns[q].size
    · exact .inr ⟨T.columns[q], by simp, T.columns[q][s], by simp, by simp [gameOf, hq, hs]⟩
    · simp [gameOf, hq, hs]
  · simp only [gameOf, Array.size_mapIdx, hq, if_false]
    exact .inl ⟨_, (apply_ite (fun r => [r]) ..).symm⟩

def Table.merged (T : Table) (objects : Array Nat) (stop : Stop) :
    Option (T.gameOf objects stop).Merged :=
  if filled : T.columns.all (·.all (!·.isEmpty)) then
    (T.gameOf objects stop).merge T.columns.size (Nat.le_add_right ..) (fun q s => by
        simp only [Array.all_eq_true_iff_forall_mem] at filled
        have := T.replies objects stop q s
        rw [General.reply]
        cases e : (T.gameOf objects stop).replies q s <;> grind)
      T.single fun one q s => by
        simp only [single, Array.all_eq_true_iff_forall_mem, decide_eq_true_eq] at one
        have := T.replies objects stop q s
        grind
  else none

/-- The objects, numbered by a hash table. -/
def Table.quickObjects (T : Table) : Array Nat :=
  if T.byName then numbers T.names else Array.range T.names.length

theorem Table.game_eq (T : Table) (stop) : T.game stop = T.gameOf T.quickObjects stop := by
  rw [game, objects, quickObjects, numbers,
    List.map_congr_left fun name h => ((numbering_eq T.names).2 name).2 h]
  rfl

end Carole

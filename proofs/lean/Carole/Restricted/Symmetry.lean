import Carole.Restricted.States
/-! Symmetry, where the guesses allowed are just the candidates. It must keep each reply as it is,
so that it takes each part to the whole of a part: a subset would not do. -/
namespace Carole.Board

variable {B : Board} {W : Law} {S T : List Nat} {A A' c : Nat} {t : Strategy} {g h : Nat → Nat}
  {goal : Measure}

/-- Question `s` guesses secret `s`, and is allowed just when that is a candidate. -/
def Plain (B : Board) (W : Law) : Prop :=
  W.hard = false ∧ W.first = none ∧ B.game.questions = B.game.secrets ∧
    ∀ s ∈ List.range B.game.secrets, W.guess s = s ∧ B.group s = s
deriving Decidable

/-- `g` moves secrets and questions alike, and keeps every reply. -/
def Exact (B : Board) (g : Nat → Nat) : Prop :=
  ∀ s < B.game.secrets, (g s < B.game.secrets ∧ B.win (g s) = B.win s) ∧
    ∀ q < B.game.secrets, B.reply (g q) (g s) = B.reply q s

def isExact (B : Board) (table : Array Nat) : Bool :=
  allBelow (fun s =>
    let t := image table s
    t < B.game.secrets && B.win t == B.win s &&
      allBelow (fun q => B.reply (image table q) t == B.reply q s) B.game.secrets) B.game.secrets

theorem isExact_sound {table} (ok : B.isExact table = true) : B.Exact (image table) := by
  simpa only [Exact, isExact, allBelow_iff, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq]
    using ok

theorem Exact.comp (a : B.Exact g) (b : B.Exact h) : B.Exact fun s => h (g s) := fun s hs =>
  have ⟨⟨lt, win⟩, reply⟩ := a s hs
  have ⟨⟨lt', win'⟩, reply'⟩ := b _ lt
  ⟨⟨lt', win'.trans win⟩, fun q hq => (reply' _ (a q hq).1.1).trans (reply q hq)⟩

theorem exact_product {tables : Array Element} (all : ∀ e ∈ tables, B.Exact (image e.secrets))
    (word) : B.Exact (product (·.secrets) tables word) := by
  have id : B.Exact fun s => s := fun s hs => ⟨⟨hs, rfl⟩, fun _ _ => rfl⟩
  induction word with
  | nil => exact id
  | cons i word ih =>
    refine Exact.comp (g := fun x => if h : i < tables.size then image tables[i].secrets x else x)
      ?_ ih
    by_cases inside : i < tables.size <;> simp only [inside, dite_true, dite_false]
    · exact all _ (Array.getElem_mem _)
    · exact id

theorem exact_elements {generators : Array Generator} {words}
    (all : ∀ g ∈ generators, B.Exact (image g.secrets)) :
    ∀ e ∈ B.elements generators words, B.Exact (image e.secrets) := by
  simp only [elements]; split
  · simp
  intro e mem s hs
  obtain ⟨word, _, rfl⟩ := Array.mem_map.1 mem
  have := exact_product (tables := generators.map (·.toElement))
    (Array.forall_mem_map.2 all) word s hs
  simp only [image, getD_tabulate, if_pos hs]
  exact ⟨this.1, fun q hq => by rw [if_pos hq]; exact this.2 q hq⟩

theorem Exact.carries (a : B.Exact g) (plain : B.Plain W) : B.Carries g g fun _ r => r := by
  obtain ⟨_, _, size, own⟩ := plain
  simp only [List.mem_range] at own
  constructor <;> try rw [size]
  · exact fun s hs => (a s hs).1.1
  · exact fun q hq => (a q hq).1.1
  · exact fun q hq s hs => (a s hs).2 q hq
  · intro q hq s hs w; rwa [(a q hq).1.2, (a s hs).2 q hq]
  · intro s hs t ht e; rw [(own s hs).2, (own t ht).2] at e; rw [e]

theorem Exact.follows (a : B.Exact g) (plain : B.Plain W) (i : B.Inside S) (p : (S.map g).Perm T)
    (h : B.Follows W t S A) : B.Follows W (push g (fun _ r => r) t) T A' := by
  have carries := a.carries plain
  obtain ⟨easy, free, size, own⟩ := plain
  simp only [List.mem_range] at own
  induction t generalizing S T A A' with
  | stop => exact (carries.solves (t := .stop) i h).mono p.symm.subset
  | ask q next ih =>
    have hq : q < B.game.secrets := size ▸ h.1
    refine ⟨carries.question q h.1, ?_, by simp [mayOpen, free],
      fun r => ih r (i.mono part_sublist.subset) ?_ (h.after r)⟩
    · have allowed := h.2.1
      simp only [Law.Open, easy, Bool.false_eq_true, if_false, List.mem_map] at allowed ⊢
      obtain ⟨s, hs, e⟩ := allowed
      obtain rfl := (own s (i s hs)).1.symm.trans e
      exact ⟨g s, p.subset (List.mem_map_of_mem hs), (own _ (a s hq).1.1).1⟩
    · simp only [part, (a q hq).1.2]; split
      · exact .nil
      refine .trans (.of_eq ?_) (p.filter _)
      rw [List.filter_map]
      exact congrArg _ (List.filter_congr fun s hs => by rw [Function.comp, (a s (i s hs)).2 q hq])

theorem Exact.plays (a : B.Exact g) (plain : B.Plain W) (i : B.Inside S) (p : (S.map g).Perm T)
    (h : B.Follows W t S A) (le : goal.AtMost (B.depth t) S c) :
    B.Follows W (push g (fun _ r => r) t) T A' ∧
      goal.AtMost (B.depth (push g (fun _ r => r) t)) T c :=
  ⟨a.follows plain i p h, ((a.carries plain).plays i p h.solves le).2⟩

end Carole.Board

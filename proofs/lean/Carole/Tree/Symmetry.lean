import Carole.Tree.Board
/-! A symmetry turns a strategy for a set into one for its image, with the same depths.

It moves the secrets by `g` and the questions by `k`. It may rename replies: `back q r` is the reply
to `q` that stands for the reply `r` to `k q`. -/
namespace Carole.Board

variable {B : Board} {S : List Nat} {g k g' k' : Nat → Nat} {back : Nat → Nat → Nat} {t : Strategy}

structure Carries (B : Board) (g k : Nat → Nat) (back : Nat → Nat → Nat) : Prop where
  secret : ∀ s < B.game.secrets, g s < B.game.secrets
  question : ∀ q < B.game.questions, k q < B.game.questions
  reply : ∀ q < B.game.questions, ∀ s < B.game.secrets, back q (B.reply (k q) (g s)) = B.reply q s
  win : ∀ q < B.game.questions, ∀ s < B.game.secrets,
    B.win q = some (B.reply q s) → B.win (k q) = some (B.reply (k q) (g s))
  group : ∀ s < B.game.secrets, ∀ t < B.game.secrets,
    B.group s = B.group t → B.group (g s) = B.group (g t)

def Symmetric (B : Board) (g k : Nat → Nat) : Prop := ∃ back, B.Carries g k back

theorem Symmetric.id : B.Symmetric (fun s => s) fun q => q :=
  ⟨fun _ r => r, by simp, by simp, by simp, by simp, by simp⟩

theorem Symmetric.comp : B.Symmetric g k → B.Symmetric g' k' →
    B.Symmetric (fun s => g' (g s)) fun q => k' (k q)
  | ⟨back, a⟩, ⟨back', b⟩ => ⟨fun q r => back q (back' (k q) r), {
    secret := fun s hs => b.secret _ (a.secret s hs)
    question := fun q hq => b.question _ (a.question q hq)
    reply := fun q hq s hs => by
      rw [b.reply _ (a.question q hq) _ (a.secret s hs), a.reply q hq s hs]
    win := fun q hq s hs w => b.win _ (a.question q hq) _ (a.secret s hs) (a.win q hq s hs w)
    group := fun s hs t ht e =>
      b.group _ (a.secret s hs) _ (a.secret t ht) (a.group s hs t ht e) }⟩

theorem Symmetric.congr (a : B.Symmetric g k) (secrets : ∀ s < B.game.secrets, g' s = g s)
    (questions : ∀ q < B.game.questions, k' q = k q) : B.Symmetric g' k' :=
  have ⟨back, a⟩ := a
  ⟨back, fun s hs => secrets s hs ▸ a.secret s hs, fun q hq => questions q hq ▸ a.question q hq,
    fun q hq s hs => by rw [questions q hq, secrets s hs, a.reply q hq s hs],
    fun q hq s hs => by rw [questions q hq, secrets s hs]; exact a.win q hq s hs,
    fun s hs t ht => by rw [secrets s hs, secrets t ht]; exact a.group s hs t ht⟩

def push (k : Nat → Nat) (back : Nat → Nat → Nat) : Strategy → Strategy
  | .stop => .stop
  | .ask q next => .ask (k q) fun r => push k back (next (back q r))

theorem Carries.solves (a : B.Carries g k back) (i : B.Inside S) (h : B.Solves t S) :
    B.Solves (push k back t) (S.map g) := by
  induction t generalizing S with
  | stop =>
    simp only [push, Solves, Done, List.forall_mem_map]
    exact fun s hs t ht => (h s hs t ht).imp_right (a.group s (i s hs) t (i t ht))
  | ask q next ih =>
    refine ⟨a.question q h.1, fun r => (ih _ (i.mono part_sublist.subset) (h.2 _)).mono ?_⟩
    intro x hx
    obtain ⟨mem, rfl, w⟩ := mem_part.1 hx
    obtain ⟨s, hs, rfl⟩ := List.mem_map.1 mem
    rw [a.reply q h.1 s (i s hs)]
    exact List.mem_map_of_mem (mem_part.2 ⟨hs, rfl, mt (a.win q h.1 s (i s hs)) w⟩)

theorem Carries.depth (a : B.Carries g k back) (h : B.Solves t S) {s} (hs : s < B.game.secrets) :
    B.depth (push k back t) (g s) = B.depth t s := by
  induction t generalizing S with
  | stop => rfl
  | ask q next ih => rw [push, depth_ask, depth_ask, a.reply q h.1 s hs, ih _ (h.2 _)]

theorem Carries.plays (a : B.Carries g k back) (i : B.Inside S) {T : List Nat}
    (p : (S.map g).Perm T) {goal : Measure} {c} (h : B.Solves t S)
    (le : goal.AtMost (B.depth t) S c) :
    B.Solves (push k back t) T ∧ goal.AtMost (B.depth (push k back t)) T c := by
  refine ⟨(a.solves i h).mono p.symm.subset, atMost_perm p ?_⟩
  have same : ∀ s ∈ S, B.depth (push k back t) (g s) = B.depth t s :=
    fun s hs => a.depth h (i s hs)
  cases goal <;> simp only [Measure.AtMost, List.forall_mem_map, List.map_map] at le ⊢
  · exact fun s hs => same s hs ▸ le s hs
  · exact ⟨by rw [List.map_congr_left (g := B.depth t) (by exact same)]; exact le.1,
      fun d e s hs => same s hs ▸ le.2 d e s hs⟩

/-- A permutation as a table. What is outside the table stays. -/
@[inline] def image (table : Array Nat) (x : Nat) : Nat := table.getD x x

/-- The tables of `g` and `k`. -/
structure Element where
  secrets : Array Nat
  questions : Array Nat

def Element.Sound (e : Element) (B : Board) : Prop := B.Symmetric (image e.secrets) (image e.questions)

/-- An element, with the tables of `back` and of what it does to the groups. All are tested. -/
structure Generator extends Element where
  replies : Array (Array Nat) := #[]
  groups : Array Nat

def isGenerator (B : Board) (g : Generator) : Bool :=
  allBelow (fun q =>
    let p := image g.questions q
    p < B.game.questions && allBelow (fun r =>
      B.win q != some (image (g.replies.getD q #[]) r) || B.win p == some r) (B.width p))
    B.game.questions &&
  allBelow (fun s =>
    let t := image g.secrets s
    t < B.game.secrets && B.group t == image g.groups (B.group s) && allBelow (fun q =>
      image (g.replies.getD q #[]) (B.reply (image g.questions q) t) == B.reply q s)
      B.game.questions) B.game.secrets

theorem isGenerator_sound {g} (h : B.isGenerator g = true) : g.Sound B := by
  simp only [isGenerator, Bool.and_eq_true, Bool.or_eq_true, beq_iff_eq, bne_iff_ne, allBelow_iff,
    decide_eq_true_eq] at h
  obtain ⟨questions, secrets⟩ := h
  refine ⟨fun q => image (g.replies.getD q #[]), fun s hs => (secrets s hs).1.1,
    fun q hq => (questions q hq).1, fun q hq s hs => (secrets s hs).2 q hq, fun q hq s hs w => ?_,
    fun s hs t ht e => by rw [(secrets s hs).1.2, (secrets t ht).1.2, e]⟩
  have narrow := B.width_gt _ (questions q hq).1 _ (secrets s hs).1.1
  rw [← reply_eq] at narrow
  exact ((questions q hq).2 _ narrow).resolve_left fun other =>
    other (by rw [(secrets s hs).2 q hq, w])

/-- On one side, the product of the elements that a word names, the first applied first. -/
@[specialize] def product (side : Element → Array Nat) (tables : Array Element) :
    List Nat → Nat → Nat
  | [], x => x
  | i :: word, x =>
    product side tables word (if h : i < tables.size then image (side tables[i]) x else x)

theorem product_sound {tables : Array Element} (h : ∀ e ∈ tables, e.Sound B) (word) :
    B.Symmetric (product (·.secrets) tables word) (product (·.questions) tables word) := by
  induction word with
  | nil => exact .id
  | cons i word ih =>
    refine Symmetric.comp
      (g := fun x => if h : i < tables.size then image tables[i].secrets x else x)
      (k := fun x => if h : i < tables.size then image tables[i].questions x else x) ?_ ih
    by_cases inside : i < tables.size <;> simp only [inside, dite_true, dite_false]
    · exact h _ (Array.getElem_mem _)
    · exact .id

/-- The tables of some products. Without generators there is nothing to tabulate. -/
def elements (B : Board) (generators : Array Generator) (words : Array (List Nat)) :
    Array Element :=
  let tables := generators.map (·.toElement)
  if generators.isEmpty then #[]
  else words.map fun word => ⟨tabulate B.game.secrets (product (·.secrets) tables word),
    tabulate B.game.questions (product (·.questions) tables word)⟩

theorem elements_sound {generators : Array Generator} {words} (h : ∀ g ∈ generators, g.Sound B) :
    ∀ e ∈ B.elements generators words, e.Sound B := by
  simp only [elements]; split
  · simp
  · intro e mem
    obtain ⟨word, _, rfl⟩ := Array.mem_map.1 mem
    refine (product_sound (tables := generators.map (·.toElement)) ?_ word).congr
      (fun s hs => by rw [image, getD_tabulate, if_pos hs])
      fun q hq => by rw [image, getD_tabulate, if_pos hq]
    intro e mem
    obtain ⟨g, hg, rfl⟩ := Array.mem_map.1 mem
    exact h g hg

end Carole.Board

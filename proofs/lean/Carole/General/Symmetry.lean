import Carole.General.Arena
/-! A symmetry turns a strategy for a set into one for its image, at no greater cost. -/
namespace Carole.Arena
open General

variable {A : Arena} {S : List Nat}

structure Symmetry (A : Arena) where
  secret : Nat → Nat
  question : Nat → Nat
  inside : ∀ s, A.isSecret s = true → A.isSecret (secret s) = true
  carries : ∀ S q next c, A.Inside S → A.Within (.ask q next) S c → ∃ after,
    A.Within (.ask (question q) after) (S.map secret) c ∧
      A.total (.ask (question q) after) (S.map secret) ≤ A.total (.ask q next) S

namespace Symmetry

theorem image_inside (g : A.Symmetry) (i : A.Inside S) : A.Inside (S.map g.secret) :=
  List.forall_mem_map.2 fun s hs => g.inside s (i s hs)

def identity : A.Symmetry :=
  ⟨id, id, fun _ h => h, fun _ _ next _ _ w => ⟨next, by simpa using w⟩⟩

/-- First `g`, and then `h`. -/
def andThen (g h : A.Symmetry) : A.Symmetry where
  secret := h.secret ∘ g.secret
  question := h.question ∘ g.question
  inside s hs := h.inside _ (g.inside s hs)
  carries S q next c i w := by
    obtain ⟨_, w, first⟩ := g.carries S q next c i w
    obtain ⟨after, w, second⟩ := h.carries _ _ _ c (g.image_inside i) w
    rw [List.map_map] at w second
    exact ⟨after, w, Nat.le_trans second first⟩

def product (word : List A.Symmetry) : A.Symmetry := word.foldl andThen identity

/-- The same symmetry, with its images worked out once. -/
def tabulated (g : A.Symmetry) : A.Symmetry :=
  let secrets := tabulate A.secrets g.secret
  let questions := tabulate A.questions g.question
  let secret s := if h : s < secrets.size then secrets[s] else g.secret s
  let question q := if h : q < questions.size then questions[q] else g.question q
  have same : secret = g.secret ∧ question = g.question := by
    constructor <;> funext x <;> simp [secret, question, secrets, questions, tabulate]
  ⟨secret, question, same.1 ▸ g.inside, by rw [same.1, same.2]; exact g.carries⟩

end Symmetry

/-- What is said to be a symmetry. Reply `r` to the image of `q` stands for `origin q r` to `q`. -/
structure Generator where
  secret : Nat → Nat
  question : Nat → Nat
  object : Nat → Nat
  origin : Nat → Nat → Nat

namespace Generator

variable (g : Generator)

def push : Strategy → Strategy
  | .stop => .stop
  | .ask q next => .ask (g.question q) fun r => push (next (g.origin q r))

def Keeps (A : Arena) : Prop :=
  A.single = true ∧
  (∀ q < A.questions, g.question q < A.questions ∧ A.cost (g.question q) = A.cost q) ∧
  ∀ s ∈ A.everyone, A.isSecret (g.secret s) = true ∧ A.weight (g.secret s) = A.weight s ∧
    A.object (g.secret s) = g.object (A.object s) ∧ ∀ q ∈ List.range A.questions,
      let r := A.reply (g.question q) (g.secret s)
      g.origin q r = A.reply q s ∧
        A.keeps (g.question q) r (g.secret s) = A.keeps q (A.reply q s) s

instance : Decidable (g.Keeps A) := by
  unfold Keeps
  exact @instDecidableAnd _ _ _ <| @instDecidableAnd _ _
    (decidable_of_iff (∀ q ∈ List.range A.questions,
      g.question q < A.questions ∧ A.cost (g.question q) = A.cost q) (by simp)) inferInstance

variable {g}

theorem Keeps.within {t c} (k : g.Keeps A) (i : A.Inside S) (w : A.Within t S c) :
    A.Within (g.push t) (S.map g.secret) c := by
  obtain ⟨single, questions, secrets⟩ := k
  induction t generalizing S c with
  | stop =>
    refine Or.imp (by simp +contextual) (And.imp_right fun _ => .inl ?_) w
    simp only [List.forall_mem_map]
    intro a ha b hb
    have same : A.object a = A.object b := Classical.byContradiction fun ne =>
      A.sharp single a b (i a ha) (i b hb) ne (Over.mono w (by simp [ha, hb]))
    rw [(secrets a (mem_everyone (i a ha))).2.2.1, (secrets b (mem_everyone (i b hb))).2.2.1, same]
  | ask q next ih =>
    obtain ⟨valid, cost⟩ := questions q w.1
    refine ⟨valid, cost ▸ w.2.1, fun r =>
      (ih _ (i.mono left_subset) (w.2.2 (g.origin q r))).mono (fun x hx => ?_) (by omega)⟩
    obtain ⟨mem, kept⟩ := mem_left.1 hx
    obtain ⟨s, hs, rfl⟩ := List.mem_map.1 mem
    have same := (secrets s (mem_everyone (i s hs))).2.2.2 q (List.mem_range.2 w.1)
    simp only [(A.single_sound single).reply kept] at same
    exact List.mem_map_of_mem (mem_left.2 ⟨hs, by rw [same.1, ← same.2, kept]⟩)

theorem Keeps.spent {t c s} (k : g.Keeps A) (hs : A.isSecret s = true) (w : A.Within t S c) :
    A.spent (g.push t) (g.secret s) = A.spent t s := by
  induction t generalizing S c with
  | stop => rfl
  | ask q next ih =>
    rw [push, General.spent, General.spent, (k.2.1 q w.1).2, ih _ (w.2.2 _),
      ((k.2.2 s (mem_everyone hs)).2.2.2 q (List.mem_range.2 w.1)).1]

def symmetry (g : Generator) (k : g.Keeps A) : A.Symmetry where
  secret := g.secret
  question := g.question
  inside s hs := (k.2.2 s (mem_everyone hs)).1
  carries S q next c i w := ⟨_, k.within i w, by
    show A.total (g.push (.ask q next)) _ ≤ _
    rw [total, List.map_map]
    refine sum_le fun s hs => Nat.le_of_eq ?_
    rw [Function.comp_apply, k.spent (i s hs) w, (k.2.2 s (mem_everyone (i s hs))).2.1]⟩

end Generator
end Carole.Arena

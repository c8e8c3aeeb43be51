import Carole.Definitions.General
import Carole.Sums
/-! Playing a general game: subsets are easier, idle questions can be left out, and replaying. -/
namespace Carole.General

variable {G : General} {S T : List Nat} {q r s c d : Nat} {t : Strategy}

theorem mem_left : s ∈ G.left S q r ↔ s ∈ S ∧ G.keeps q r s = true := List.mem_filter

theorem left_subset : G.left S q r ⊆ S := List.filter_sublist.subset

theorem left_mono (sub : S ⊆ T) : G.left S q r ⊆ G.left T q r :=
  fun _ h => mem_left.2 ((mem_left.1 h).imp_left (@sub _))

theorem keeps_iff :
    G.keeps q r s = true ↔ r ∈ G.replies q s ∧ ¬(G.stop = .name ∧ G.win q = some r) := by
  cases e : G.stop <;> simp [keeps, e]

theorem keeps_mem (h : G.keeps q r s = true) : r ∈ G.replies q s := (keeps_iff.1 h).1

theorem Useful.mono (h : G.Useful S q) (sub : S ⊆ T) : G.Useful T q :=
  fun r => (h r).imp fun _ => And.imp_left (@sub _)

theorem not_useful : ¬G.Useful S q ↔ ∃ r, ∀ s ∈ S, G.keeps q r s = true := by simp [Useful]

theorem not_useful_left : ¬G.Useful (G.left S q r) q :=
  not_useful.2 ⟨r, fun _ h => (mem_left.1 h).2⟩

theorem Over.mono (h : G.Over T) (sub : S ⊆ T) : G.Over S :=
  h.imp (fun e => by simpa [e] using sub) <| And.imp_right <|
    Or.imp (fun h s hs t ht => h s (sub hs) t (sub ht)) fun h q hq u => h q hq (u.mono sub)

theorem Within.mono (h : G.Within t T c) (sub : S ⊆ T) (le : c ≤ d) : G.Within t S d := by
  induction t generalizing S T c d with
  | stop => exact Over.mono h sub
  | ask q next ih =>
    exact ⟨h.1, Nat.le_trans h.2.1 le, fun r => ih r (h.2.2 r) (left_mono sub) (by omega)⟩

def useful (G : General) (q : Nat) : List Nat → Bool
  | [] => false
  | S@(s :: _) => (G.replies q s).all fun r => S.any (!G.keeps q r ·)

@[simp] theorem useful_iff : G.useful q S = true ↔ G.Useful S q := by
  obtain _ | ⟨s, S⟩ := S
  · simp [useful, Useful]
  simp only [useful, Useful, List.all_eq_true, List.any_eq_true, Bool.not_eq_true']
  refine ⟨fun h r => ?_, fun h r _ => h r⟩
  cases e : G.keeps q r s
  · exact ⟨s, by simp, e⟩
  · exact h r (keeps_mem e)

def over (G : General) : List Nat → Bool
  | [] => true
  | S@(s :: rest) => G.stop = .know &&
    (rest.all (G.object · == G.object s) || allBelow (!G.useful · S) G.questions)

@[simp] theorem over_iff : G.over S = true ↔ G.Over S := by
  obtain _ | ⟨s, S⟩ := S
  · simp [over, Over]
  have one : (∀ t ∈ S, G.object t = G.object s) ↔
      ∀ a ∈ s :: S, ∀ b ∈ s :: S, G.object a = G.object b := by grind
  simp only [Over, ← one]
  simp [over, ← useful_iff]

instance : Decidable (G.Useful S q) := decidable_of_iff _ useful_iff
instance : Decidable (G.Over S) := decidable_of_iff _ over_iff

/-- As `List.insert`, which is several times slower. -/
@[inline] def meet (found : List Nat) (r : Nat) : List Nat :=
  if found.any (· == r) then found else r :: found

/-- The replies that the candidates may give, each once. -/
def offered (G : General) (q : Nat) (S : List Nat) : List Nat :=
  S.foldl (fun found s => (G.replies q s).foldl meet found) []

theorem mem_offered : r ∈ G.offered q S ↔ ∃ s ∈ S, r ∈ G.replies q s := by
  have all (R : List Nat) : ∀ found : List Nat,
      r ∈ R.foldl meet found ↔ r ∈ R ∨ r ∈ found := by
    induction R <;> simp [meet, *] <;> grind
  rw [offered, ← List.foldl_flatMap, all]; simp

theorem offered_nodup : (G.offered q S).Nodup := by
  rw [offered, ← List.foldl_flatMap]
  exact List.foldlRecOn (motive := List.Nodup) _ _ .nil fun found h r _ => by
    by_cases e : r ∈ found <;> simp [meet, e, h]

/-! ## Strategies that ask only useful questions -/

/-- No secret may give two replies to a question. -/
def Single (G : General) : Prop := ∀ q s, (G.replies q s).length ≤ 1

theorem Single.eq (h : G.Single) (mem : r ∈ G.replies q s) : G.replies q s = [r] := by
  have := h q s
  match e : G.replies q s with
  | [] | [_] | _ :: _ :: _ => simp_all

theorem Single.reply (h : G.Single) (kept : G.keeps q r s = true) : G.reply q s = r := by
  rw [General.reply, h.eq (keeps_mem kept)]; rfl

def Brisk (G : General) : Strategy → List Nat → Prop
  | .stop, _ => True
  | .ask q next, S => G.Useful S q ∧ ∀ r, Brisk G (next r) (G.left S q r)

theorem Brisk.stops (h : G.Brisk t S) (empty : S = []) : t = .stop := by
  cases t with
  | stop => rfl
  | ask q next => simpa [empty] using h.1 0

/-- A secret's own reply keeps it, unless that reply wins. -/
theorem keeps_or_wins (mem : r ∈ G.replies q s) (S) :
    G.keeps q r s = true ∨ G.left S q r = [] := by
  simp only [left, keeps_iff, List.filter_eq_nil_iff]; grind

/-- Every secret has a reply to every question. -/
def Answers (G : General) : Prop := ∀ q s, G.reply q s ∈ G.replies q s

theorem Within.brisk (a : G.Answers) (h : G.Within t S c) : ∃ u, G.Within u S c ∧ G.Brisk u S ∧
    (G.Single → ∀ s ∈ S, G.spent u s ≤ G.spent t s) := by
  induction t generalizing S c with
  | stop => exact ⟨.stop, h, trivial, fun _ _ _ => Nat.le_refl _⟩
  | ask q next ih =>
    by_cases useful : G.Useful S q
    · obtain ⟨u, hu⟩ := Classical.axiomOfChoice fun r => ih r (h.2.2 r)
      refine ⟨.ask q u, ⟨h.1, h.2.1, fun r => (hu r).1⟩, ⟨useful, fun r => (hu r).2.1⟩,
        fun single s hs => Nat.add_le_add_left ?_ _⟩
      obtain kept | won := keeps_or_wins (a q s) S
      · exact (hu _).2.2 single s (mem_left.2 ⟨hs, kept⟩)
      · rw [(hu (G.reply q s)).2.1.stops won]; exact Nat.zero_le _
    · obtain ⟨r, all⟩ := not_useful.1 useful
      obtain ⟨u, w, b, le⟩ := ih r
        ((h.2.2 r).mono (S := S) (fun s hs => mem_left.2 ⟨hs, all s hs⟩) (Nat.sub_le ..))
      refine ⟨u, w, b, fun single s hs => ?_⟩
      have := le single s hs
      rw [spent, single.reply (all s hs)]; omega

theorem total_le {u} (h : ∀ s ∈ S, G.spent u s ≤ G.spent t s) : G.total u S ≤ G.total t S :=
  sum_le fun s hs => Nat.mul_le_mul_left _ (h s hs)

/-! ## Lower bounds -/

/-- On `S`, every strategy has a worst case of at least `bound`. -/
def Needs (G : General) (S : List Nat) (bound : Nat) : Prop := ∀ t c, G.Within t S c → bound ≤ c

/-- On `S`, every strategy within the limit has a total of at least `bound`. -/
def Totals (G : General) (limit : Option Nat) (S : List Nat) (bound : Nat) : Prop :=
  ∀ t c, G.Within t S c → (∀ d, limit = some d → c ≤ d) → bound ≤ G.total t S

theorem Needs.mono {a b} (h : G.Needs S a) (sub : S ⊆ T) (le : b ≤ a) : G.Needs T b :=
  fun t c w => Nat.le_trans le (h t c (w.mono sub (Nat.le_refl _)))

theorem Totals.max {limit a b} (ha : G.Totals limit S a) (hb : G.Totals limit S b) :
    G.Totals limit S (max a b) := fun t c w l => Nat.max_le.2 ⟨ha t c w l, hb t c w l⟩

theorem totals_zero {limit} : G.Totals limit S 0 := fun _ _ _ _ => Nat.zero_le _

theorem sum_split (f : Nat → Nat) (p : Nat → Bool) (S : List Nat) :
    ((S.filter p).map f).sum + ((S.filter (!p ·)).map f).sum = (S.map f).sum := by
  rw [← List.sum_append, ← List.map_append]
  exact ((List.filter_append_perm p S).map f).sum_nat

theorem sum_mul (f : Nat → Nat) (c : Nat) (S : List Nat) :
    (S.map fun s => f s * c).sum = (S.map f).sum * c := by
  induction S <;> simp [Nat.add_mul, *]

theorem sum_add (f g : Nat → Nat) (S : List Nat) :
    (S.map fun s => f s + g s).sum = (S.map f).sum + (S.map g).sum := by
  induction S <;> simp [*]; omega

/-- The classes of different keys share no member. -/
theorem sum_classes (key f : Nat → Nat) {R : List Nat} (d : R.Nodup) (S : List Nat) :
    (R.map fun r => ((S.filter (key · == r)).map f).sum).sum ≤ (S.map f).sum := by
  induction R generalizing S with
  | nil => simp
  | cons r R ih =>
    rw [List.nodup_cons] at d
    rw [← sum_split f (key · == r) S, List.map_cons, List.sum_cons]
    refine Nat.add_le_add_left (Nat.le_trans (sum_le fun x hx => Nat.le_of_eq ?_) (ih d.2 _)) _
    rw [List.filter_filter]
    congr 2; exact List.filter_congr (by grind)

/-! ## Replaying a strategy -/

/-- The worst case of a strategy, if it never stops early. -/
def worstCase (G : General) : Strategy → List Nat → Option Nat
  | .stop, S => if G.Over S then some 0 else none
  | .ask q next, S =>
    let found := (G.offered q S).map fun r => worstCase G (next r) (G.left S q r)
    if q < G.questions ∧ found.all (·.isSome) then
      some (G.cost q + (found.filterMap id).max?.getD 0)
    else none

/-- The strategy is made to stop after the replies that no candidate gives. -/
theorem worstCase_sound (h : G.worstCase t S = some c) :
    ∃ u, G.Within u S c ∧ ∀ s, G.spent u s ≤ G.spent t s := by
  induction t generalizing S c with
  | stop => exact ⟨.stop, by simp only [worstCase] at h; simp only [Within]; grind, by simp⟩
  | ask q next ih =>
    simp only [worstCase] at h; split at h <;> cases h
    rename_i ok
    generalize e : Option.getD _ 0 = most
    have (r : Nat) : ∃ u, G.Within u (G.left S q r) most ∧
        ∀ s, G.spent u s ≤ G.spent (next r) s := by
      by_cases mem : r ∈ G.offered q S
      · obtain ⟨c, hc⟩ := Option.isSome_iff_exists.1
          (List.all_eq_true.1 ok.2 _ (List.mem_map_of_mem mem))
        refine (ih r hc).imp fun u => And.imp_left (·.mono (List.Subset.refl _) ?_)
        exact e ▸ List.le_max?_getD_of_mem (by simpa using ⟨r, mem, hc⟩)
      · refine ⟨.stop, .inl (List.filter_eq_nil_iff.2 fun s hs k => ?_), fun _ => Nat.zero_le _⟩
        exact mem (mem_offered.2 ⟨s, hs, keeps_mem k⟩)
    obtain ⟨u, hu⟩ := Classical.axiomOfChoice this
    exact ⟨.ask q u, ⟨ok.1, by omega, fun r => by simpa using (hu r).1⟩,
      fun s => Nat.add_le_add_left ((hu _).2 s) _⟩

/-- What a strategy costs, if it finds every secret and keeps within any limit. -/
def replay (G : General) (t : Strategy) (goal : Measure) : Option Nat :=
  (G.worstCase t (List.range G.secrets)).bind fun most =>
    match goal with
    | .worst => some most
    | .total limit => if limit.all (most ≤ ·) then some (G.total t (List.range G.secrets)) else none

theorem replay_sound {goal} (h : G.replay t goal = some c) : ∃ u, G.Costs u c goal := by
  obtain ⟨most, found, h⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨u, w, le⟩ := worstCase_sound found
  cases goal with
  | worst => cases h; exact ⟨u, w⟩
  | total limit =>
    simp only at h; split at h <;> cases h
    rename_i ok
    exact ⟨u, total_le fun s _ => le s, most, w, fun d e => by simpa [e] using ok⟩

end Carole.General

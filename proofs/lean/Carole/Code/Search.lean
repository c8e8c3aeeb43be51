import Carole.Code.Words
/-!
Refuting a covering by cases. Words are numbered, and `balls` lists those that each one covers.
Each has its entry in `costs`. Symmetries are not derived from a theory of kinds: each is given as
a table, and tried.
-/
namespace Carole.Code

structure Case where
  picked : List Nat
  allowed : Array Bool
  left : Array Bool
  limit : Nat

inductive Step
  | prices (parts : Array Nat)
  | pick (word : Nat)

@[inline] def has (set : Array Bool) (i : Nat) : Bool := set.getD i false

variable (balls : Array (List Nat)) (costs : Array Nat)

/-- The words `C` are allowed, and cover those that are left. -/
def Case.Met (c : Case) (C : List Nat) : Prop :=
  (∀ w ∈ C, w < balls.size ∧ has c.allowed w) ∧
    ∀ x < balls.size, has c.left x → ∃ w ∈ C, x ∈ balls.getD w []

def Case.Refuted (c : Case) : Prop :=
  ∀ C, c.Met balls C → c.limit ≤ (C.map (costs.getD · 0)).sum

def unit : Nat := 1000000

def priced (c : Case) (parts : Array Nat) : Bool :=
  let N := balls.size
  let left := (Array.range N).filter (has c.left)
  let table := (left.zip parts).foldl (fun t (x, p) => t.set! x (p * c.limit)) (Array.replicate N 0)
  let price (x : Nat) := table.getD x 0
  let profit (w : Nat) :=
    if has c.allowed w then (balls.getD w []).foldl (· + price ·) 0 - costs.getD w 0 * unit
    else 0
  left.size == parts.size && allBelow (fun x => has c.left x || price x == 0) N &&
    c.limit * unit + addUp profit N 0 < addUp price N unit

/-- The table turns every way to meet the case into another that costs no more. -/
def keeps (c : Case) (table : Array Nat) : Bool :=
  let N := balls.size
  let back := inverse table
  allBelow (fun x =>
    let y := back.getD x 0
    let z := table.getD x 0
    (!has c.left x || y < N && has c.left y && table.getD y 0 == x) &&
    (!has c.allowed x || z < N && has c.allowed z && costs.getD z 0 ≤ costs.getD x 0 &&
      (balls.getD x []).all fun v => (balls.getD z []).contains (table.getD v 0))) N

def without (set : Array Bool) (gone : List Nat) : Array Bool :=
  gone.foldl (·.setIfInBounds · false) set

def Case.pick (c : Case) (w : Nat) : Case :=
  ⟨w :: c.picked, without c.allowed [w], without c.left (balls.getD w []), c.limit - costs.getD w 0⟩

/-- `movers picked w` offers words, each with a symmetry that should take it to `w`. -/
def search (movers : List Nat → Nat → List (Nat × Array Nat)) : List Step → List Case → Bool
  | [], [] => true
  | .prices parts :: steps, c :: cases =>
    priced balls costs c parts && search movers steps cases
  | .pick w :: steps, c :: cases =>
    let alike := (movers c.picked w).filter fun (v, table) =>
      table.getD v 0 == w && keeps balls costs c table
    let rest := { c with allowed := without c.allowed (w :: alike.map (·.1)) } :: cases
    has c.allowed w && search movers steps
      (if c.limit ≤ costs.getD w 0 then rest else c.pick balls costs w :: rest)
  | _, _ => false

variable {balls costs} {c : Case}

theorem has_without {set gone i} :
    has (without set gone) i = true ↔ has set i = true ∧ i ∉ gone := by
  induction gone generalizing set with
  | nil => simp [without]
  | cons a gone ih =>
    refine (@ih (set.setIfInBounds a false)).trans ?_
    simp only [has, Array.getD_eq_getD_getElem?]; grind

theorem sum_mul {α} (l : List α) (f : α → Nat) (k) : (l.map (f · * k)).sum = (l.map f).sum * k := by
  induction l <;> simp [Nat.add_mul, *]

theorem priced_sound {parts} (h : priced balls costs c parts = true) :
    c.Refuted balls costs := by
  intro C met
  simp only [priced, Bool.and_eq_true, allBelow_iff, addUp_eq, decide_eq_true_eq] at h
  generalize Array.foldl _ (Array.replicate balls.size 0) _ = table at h
  obtain ⟨⟨_, zero⟩, h⟩ := h
  have paid : sumTo (table.getD · 0) balls.size ≤
      sumTo (fun x => sumTo (fun w =>
        (if w ∈ C then 1 else 0) * if x ∈ balls.getD w [] then table.getD x 0 else 0)
        balls.size) balls.size := by
    refine sumTo_le fun x hx => ?_
    cases Bool.or_eq_true_iff.1 (zero x hx) with
    | inr z => rw [eq_of_beq z]; omega
    | inl left =>
      obtain ⟨w, hw, inside⟩ := met.2 x hx left
      refine Nat.le_trans ?_ (le_sumTo (met.1 w hw).1)
      simp only [if_pos hw, if_pos inside]; omega
  rw [sumTo_swap] at paid
  have earned := Nat.le_trans paid <| sumTo_le
      (g := fun w => (if w ∈ C then costs.getD w 0 * unit else 0) + if has c.allowed w then
        (balls.getD w []).foldl (· + table.getD · 0) 0 - costs.getD w 0 * unit else 0) fun w _ => by
    rw [sumTo_mul, ← List.foldl_map, ← List.sum_eq_foldl]
    have := sumTo_mem (table.getD · 0) (balls.getD w []) balls.size
    by_cases hw : w ∈ C
    · simp only [if_pos hw, if_pos (met.1 w hw).2]; omega
    · simp [hw]
  have count := sumTo_mem (costs.getD · 0 * unit) C balls.size
  rw [sumTo_add] at earned
  rw [sum_mul] at count
  exact Nat.le_of_lt_succ (Nat.lt_of_mul_lt_mul_right (a := unit) (by rw [Nat.succ_mul]; omega))

theorem keeps_sound {table C} (h : keeps balls costs c table = true) (met : c.Met balls C) :
    c.Met balls (C.map (table.getD · 0)) ∧
      ((C.map (table.getD · 0)).map (costs.getD · 0)).sum ≤ (C.map (costs.getD · 0)).sum := by
  simp only [keeps, allBelow_iff, Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true',
    decide_eq_true_eq, beq_iff_eq, List.all_eq_true, List.contains_iff_mem] at h
  have moved (w) (hw : w ∈ C) := (h w (met.1 w hw).1).2.resolve_left (by simp [(met.1 w hw).2])
  refine ⟨⟨List.forall_mem_map.2 fun w hw => (moved w hw).1.1, fun x hx left => ?_⟩,
    List.map_map ▸ sum_le fun w hw => (moved w hw).1.2⟩
  obtain ⟨⟨hy, left⟩, e⟩ := (h x hx).1.resolve_left (by simp [left])
  obtain ⟨w, hw, inside⟩ := met.2 _ hy left
  exact ⟨_, List.mem_map_of_mem hw, e ▸ (moved w hw).2 _ inside⟩

theorem pick_sound {w C} (met : c.Met balls C) (hw : w ∈ C)
    (h : costs.getD w 0 < c.limit → (c.pick balls costs w).Refuted balls costs) :
    c.limit ≤ (C.map (costs.getD · 0)).sum := by
  have split (f : Nat → Nat) : ((C.filter (· != w)).map f).sum + (if w ∈ C then f w else 0) ≤
      (C.map f).sum := by
    clear met hw
    induction C <;> grind
  have short := split (costs.getD · 0)
  rw [if_pos hw] at short
  by_cases small : costs.getD w 0 < c.limit
  · have := h small (C.filter (· != w)) ⟨fun v hv => ?_, fun x hx left => ?_⟩
    · simp only [Case.pick] at this; omega
    · have := met.1 v; simp only [Case.pick, has_without]; grind
    · simp only [Case.pick, has_without] at left
      obtain ⟨v, hv, inside⟩ := met.2 x hx left.1
      exact ⟨v, List.mem_filter.2 ⟨hv, bne_iff_ne.2 fun e => left.2 (e ▸ inside)⟩, inside⟩
  · omega

theorem search_sound {movers steps cases} (h : search balls costs movers steps cases = true) :
    ∀ c ∈ cases, c.Refuted balls costs := by
  fun_induction search balls costs movers steps cases with
  | case1 => simp
  | case2 parts steps c cases ih =>
    simp only [Bool.and_eq_true] at h
    exact List.forall_mem_cons.2 ⟨priced_sound h.1, ih h.2⟩
  | case3 w steps c cases alike rest ih =>
    have ih := ih (Bool.and_eq_true_iff.1 h).2
    obtain ⟨barred, others⟩ := List.forall_mem_cons.1
      (show ∀ c ∈ rest, c.Refuted balls costs from fun d hd => ih d (by split <;> simp [hd]))
    have uses {C} (met : c.Met balls C) (hw : w ∈ C) :=
      pick_sound met hw fun big => ih _ (by rw [if_neg (by omega)]; exact List.mem_cons_self)
    refine List.forall_mem_cons.2 ⟨fun C met => ?_, others⟩
    by_cases hit : ∃ v ∈ C, v ∈ w :: alike.map (·.1)
    · obtain ⟨v, hv, mem⟩ := hit
      obtain rfl | mem := List.mem_cons.1 mem
      · exact uses met hv
      obtain ⟨⟨v, table⟩, offered, rfl⟩ := List.mem_map.1 mem
      obtain ⟨to, ok⟩ := Bool.and_eq_true_iff.1 (List.mem_filter.1 offered).2
      obtain ⟨moved, cheap⟩ := keeps_sound ok met
      exact Nat.le_trans (uses moved (List.mem_map.2 ⟨v, hv, eq_of_beq to⟩)) cheap
    · exact barred C ⟨fun v hv => ⟨(met.1 v hv).1,
        has_without.2 ⟨(met.1 v hv).2, fun mem => hit ⟨v, hv, mem⟩⟩⟩, met.2⟩
  | case4 => cases h

def ballsOf (all : Array (List Nat)) (R : Nat) : Array (List Nat) :=
  tabulate all.size fun w =>
    (List.range all.size).filter fun x => distance (all.getD w []) (all.getD x []) ≤ R

def exhausts (q n R limit : Nat) (cost : List Nat → Nat)
    (movers : List Nat → Nat → List (Nat × Array Nat)) (steps : List Step) : Bool :=
  let all := (words q n).toArray
  let full := tabulate all.size fun _ => true
  search (ballsOf all R) (all.map cost) movers steps [⟨[], full, full, limit⟩]

theorem exhausts_sound {q n R limit cost movers steps code}
    (h : exhausts q n R limit cost movers steps = true) (covers : Covers q n R code) :
    limit ≤ (code.map cost).sum := by
  have found (c) (hc : c ∈ code) := List.idxOf_lt_length_of_mem (mem_words.2 (covers.1 c hc))
  refine Nat.le_trans (search_sound h _ List.mem_cons_self (code.map (words q n).idxOf)
    ⟨List.forall_mem_map.2 fun c hc => ?_, fun x hx _ => ?_⟩)
    (by rw [List.map_map]; exact sum_le fun c hc => by simp [found c hc])
  · simp only [ballsOf, has, getD_tabulate, size_tabulate]; simp [found c hc]
  · have hx : x < (words q n).length := by simpa [ballsOf] using hx
    obtain ⟨c, hc, close⟩ := covers.2 _ (mem_words.1 (List.getElem_mem hx))
    refine ⟨_, List.mem_map_of_mem hc, ?_⟩
    rw [ballsOf, getD_tabulate]
    simpa [found c hc, hx] using close

end Carole.Code

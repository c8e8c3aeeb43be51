import Carole.General.Play
import Carole.Tree.Counting
/-!
Lower bounds by counting. If every secret gives its first reply, a strategy is one for a plain game,
whose bounds count its questions. Along a path these are all different, which bounds their cost.
-/
namespace Carole.General

variable {G : General} {S T L U : List Nat} {q r s c : Nat} {t : Strategy} {sh : Shape}

def free (G : General) : Nat := if G.stop = .know then 1 else 0

/-- The two secrets never end at one leaf. -/
def Apart (G : General) (a b : Nat) : Prop := G.object a ≠ G.object b ∧ ¬G.Over [a, b]

/-- The candidates that question `q` names are all of one object. -/
def namesOne (G : General) (T : List Nat) (q : Nat) : Bool :=
  G.stop = .know || (G.win q).all fun r =>
    let named := T.filter (G.reply q · = r)
    named.all (G.object · == G.object (named.headD 0))

/-- The number of parts of question `q` on which play may go on. -/
@[inline] def going (G : General) (T : List Nat) (q : Nat) : Nat :=
  (G.offered q T).countP fun r => G.free < T.countP (G.keeps q r)

/-- The useful questions on `T` keep to the shape. -/
structure Fits (G : General) (sh : Shape) (T : List Nat) : Prop where
  answers : G.Answers
  two : 2 ≤ sh.k
  one : 1 ≤ sh.b
  free : sh.free = G.free
  narrow : ∀ q < G.questions, G.Useful T q →
    (G.offered q T).length ≤ sh.k ∧ G.going T q ≤ sh.b ∧ G.namesOne T q = true

/-- The plain game of first replies. The questions that are not useful on `T` tell nothing in it. -/
def plain (G : General) (T : List Nat) : Board :=
  let secrets := T.max?.getD 0 + 1
  let reply q s := if G.Useful T q then G.reply q s else 0
  { game :=
      { secrets, questions := G.questions, reply
        win := fun q => if G.Useful T q then G.win q else none }
    stop := G.stop, rows := #[], rows_eq := by simp
    width := fun q => sumTo (reply q) secrets + 1
    width_gt := fun q _ _ h => Nat.lt_succ_of_le (le_sumTo (f := reply q) h)
    groups := tabulate secrets G.object }

theorem plain_inside : (G.plain T).Inside T :=
  fun _ h => Nat.lt_succ_of_le (List.le_max?_getD_of_mem h)

theorem plain_group (h : s ∈ T) : (G.plain T).group s = G.object s :=
  getD_tabulate.trans (if_pos (plain_inside (G := G) s h))

theorem plain_reply : (G.plain T).reply q s = if G.Useful T q then G.reply q s else 0 :=
  Board.reply_eq ..

theorem plain_win (u : G.Useful T q) :
    (G.plain T).win q = some r ↔ G.stop = .name ∧ G.win q = some r := by
  by_cases e : G.stop = .name <;> simp [Board.win, plain, u, e]

theorem plain_part (a : G.Answers) (u : G.Useful T q) (sub : L ⊆ S) :
    (G.plain T).part L q r ⊆ G.left S q r := fun s hs => by
  simp only [Board.mem_part, plain_reply, if_pos u, Ne, plain_win u] at hs
  have := a q s
  exact mem_left.2 ⟨sub hs.1, by rw [keeps_iff]; grind⟩

theorem plain_distinct (apart : L.Pairwise G.Apart) (sub : L ⊆ T) : (G.plain T).Distinct L :=
  apart.imp_of_mem fun ha hb h => by rw [plain_group (sub ha), plain_group (sub hb)]; exact h.1

theorem sumTo_countP {f : Nat → Nat} {p : Nat → Bool} {R : List Nat} {n}
    (h : ∀ r, f r = 0 ∨ f r = 1 ∧ r ∈ R ∧ p r = true) : sumTo f n ≤ R.countP p := by
  have := sumTo_mem (fun _ => 1) (R.filter p) n
  rw [sum_const, Nat.mul_one, ← List.countP_eq_length_filter] at this
  exact Nat.le_trans (sumTo_le fun r _ => by have := h r; grind) this

theorem Fits.plain (f : G.Fits sh T) : (G.plain T).Fits sh T := by
  refine ⟨f.two, f.free, plain_inside, fun L sub d q hq => ?_⟩
  have given {r} (h : 0 < ((G.plain T).cell L q r).length) :
      ∃ s ∈ T, (if G.Useful T q then G.reply q s else 0) = r := by
    obtain ⟨s, hs⟩ := List.exists_mem_of_length_pos h
    rw [Board.mem_cell, plain_reply] at hs
    exact ⟨s, sub hs.1, hs.2⟩
  by_cases u : G.Useful T q
  · obtain ⟨k, b, one⟩ := f.narrow q hq u
    have offered {r} (h : 0 < ((G.plain T).cell L q r).length) : r ∈ G.offered q T := by
      obtain ⟨s, hs, e⟩ := given h
      rw [if_pos u] at e
      exact mem_offered.2 ⟨s, hs, e ▸ f.answers q s⟩
    refine ⟨Nat.le_trans (sumTo_countP (p := fun _ => true) (R := G.offered q T) fun r => ?_)
      (by simpa using k), Nat.le_trans (sumTo_countP fun r => ?_) b, fun r _ won => ?_⟩
    · have := @offered r; grind
    · have le := length_le_of_nodup (a := (G.plain T).part L q r)
        ((d.sublist Board.part_sublist).imp fun ne e => ne (by rw [e]))
        (plain_part f.answers u sub)
      have := @offered r
      have : (G.plain T).free = G.free := rfl
      rw [left, ← List.countP_eq_length_filter, Board.part] at le
      simp only [Board.goesOn]; grind
    · obtain ⟨name, win⟩ := (plain_win u).1 won
      simp only [namesOne, name, win, reduceCtorEq, decide_false, Bool.false_or, Option.all_some,
        List.all_eq_true, beq_iff_eq] at one
      have same (s) (hs : s ∈ (G.plain T).cell L q r) :=
        (plain_group (G := G) (sub (Board.mem_cell.1 hs).1)).trans <| one s (by
          rw [Board.mem_cell, plain_reply, if_pos u] at hs; simpa using ⟨sub hs.1, hs.2⟩)
      have d := d.sublist (Board.cell_sublist (B := G.plain T) (q := q) (r := r))
      generalize (G.plain T).cell L q r = C at same d
      match C with
      | [] | [_] => simp
      | a :: b :: _ =>
        exact absurd ((same a (by simp)).trans (same b (by simp)).symm)
          (List.rel_of_pairwise_cons d (by simp))
  · have zero {r} (h : 0 < ((G.plain T).cell L q r).length) : r = 0 := by
      obtain ⟨s, _, e⟩ := given h; rw [← e, if_neg u]
    have := f.two
    refine ⟨Nat.le_trans (sumTo_countP (p := fun _ => true) (R := [0]) fun r => ?_)
      (by simp; omega), Nat.le_trans (sumTo_countP (p := fun _ => true) (R := [0]) fun r => ?_)
      f.one, fun r _ won => ?_⟩
    · have := @zero r; grind
    · have := @zero r; simp only [Board.goesOn]; grind
    · simp [Board.win, General.plain, u] at won

theorem Within.plain (a : G.Answers) (w : G.Within t S c) (b : G.Brisk t S) (sub : S ⊆ T)
    (inside : L ⊆ S) (apart : L.Pairwise G.Apart) : (G.plain T).Solves t L := by
  induction t generalizing S L c with
  | stop =>
    match L with
    | [] => simp [Board.Solves, Board.Done]
    | [s] =>
      have : G.stop = .know := by
        obtain e | e := Over.mono w inside
        · cases e
        · exact e.1
      simpa [Board.Solves, Board.Done]
    | x :: y :: _ =>
      exact absurd (Over.mono w (by grind)) (List.rel_of_pairwise_cons apart (a' := y) (by simp)).2
  | ask q next ih =>
    exact ⟨w.1, fun r => ih r (w.2.2 r) (b.2 r) (fun _ h => sub (left_subset h))
      (plain_part a (b.1.mono sub) inside) (apart.sublist Board.part_sublist)⟩

/-- The questions that are asked of a secret. -/
theorem Within.path (a : G.Answers) (w : G.Within t S c) (b : G.Brisk t S) (sub : S ⊆ T)
    (hs : s ∈ S) : ∃ Q : List Nat, Q.Nodup ∧ (∀ q ∈ Q, q < G.questions ∧ G.Useful S q) ∧
      Q.length = (G.plain T).depth t s ∧ (Q.map G.cost).sum = G.spent t s ∧ G.spent t s ≤ c := by
  induction t generalizing S c with
  | stop => exact ⟨[], .nil, by simp, rfl, rfl, Nat.zero_le _⟩
  | ask q next ih =>
    rw [Board.depth_ask, plain_reply, if_pos (b.1.mono sub), spent]
    obtain kept | won := keeps_or_wins (a q s) S
    · obtain ⟨Q, d, useful, n, e, le⟩ :=
        ih _ (w.2.2 _) (b.2 _) (fun _ h => sub (left_subset h)) (mem_left.2 ⟨hs, kept⟩)
      refine ⟨q :: Q, List.nodup_cons.2 ⟨fun h => not_useful_left (useful q h).2, d⟩,
        List.forall_mem_cons.2 ⟨⟨w.1, b.1⟩, fun p h => (useful p h).imp_right (·.mono left_subset)⟩,
        by simp [n], by simp [e], by have := w.2.1; omega⟩
    · rw [(b.2 (G.reply q s)).stops won]
      exact ⟨[q], by simp, by simpa using ⟨w.1, b.1⟩, rfl, rfl, w.2.1⟩

/-! ## From a number of questions to their cost -/

/-- By how much the questions `U` fall short of costing `price` each. -/
def slack (G : General) (U : List Nat) (price : Nat) : Nat := (U.map (price - G.cost ·)).sum

theorem slack_le {Q : List Nat} (price) (d : Q.Nodup) (sub : Q ⊆ U) :
    price * Q.length ≤ (Q.map G.cost).sum + G.slack U price := by
  induction Q generalizing U with
  | nil => simp
  | cons q Q ih =>
    rw [List.nodup_cons] at d
    have := @ih (U.erase q) d.2 fun p h =>
      (List.mem_erase_of_ne (by grind)).2 (sub (List.mem_cons_of_mem _ h))
    have e := ((List.perm_cons_erase (sub List.mem_cons_self)).map (price - G.cost ·)).sum_nat
    simp only [slack, List.map_cons, List.sum_cons, List.length_cons, Nat.mul_succ] at *; omega

/-- The least cost of `count` questions from `U`, shared among `weight` paths. Any price is sound.
If `U` is in order of cost, this price makes the bound that of the cheapest questions. -/
def charge (G : General) (U : List Nat) (count weight : Nat) : Nat :=
  let price := G.cost (U.getD (min (count / weight) (U.length - 1)) 0)
  price * count - weight * G.slack U price

/-- The list `U` holds every question that is useful on `S`. -/
def Lists (G : General) (U S : List Nat) : Prop := ∀ q < G.questions, G.Useful S q → q ∈ U

theorem Lists.part (h : G.Lists U S) : G.Lists (U.erase q) (G.left S q r) := fun p hp u =>
  (List.mem_erase_of_ne fun e : p = q => not_useful_left (e ▸ u)).2 (h p hp (u.mono left_subset))

theorem Within.charged (a : G.Answers) (w : G.Within t S c) (b : G.Brisk t S) (sub : S ⊆ T)
    (lists : G.Lists U S) (hs : s ∈ S) (price) :
    price * (G.plain T).depth t s ≤ G.spent t s + G.slack U price ∧ G.spent t s ≤ c := by
  obtain ⟨Q, d, useful, n, e, le⟩ := w.path a b sub hs
  exact ⟨n ▸ e ▸ slack_le price d fun q h => lists q (useful q h).1 (useful q h).2, le⟩

theorem Within.asks (w : G.Within t S c) (open_ : ¬G.Over S) (s) : 1 ≤ (G.plain T).depth t s := by
  cases t with
  | stop => exact absurd w open_
  | ask q next => exact Nat.le_add_left ..

/-- The worst case, from secrets `L` of which no two end at one leaf. -/
theorem Fits.needs (f : G.Fits sh T) (sub : S ⊆ T) (lists : G.Lists U S) (open_ : ¬G.Over S)
    (inside : L ⊆ S) (apart : L.Pairwise G.Apart) :
    G.Needs S (G.charge U (max 1 (sh.worst L.length)) 1) := by
  intro t c w
  obtain ⟨t, w, b, _⟩ := w.brisk f.answers
  obtain ⟨s, hs, deep⟩ : ∃ s ∈ S, sh.worst L.length ≤ (G.plain T).depth t s := by
    refine Classical.byContradiction fun no => ?_
    simp only [not_exists, not_and, Nat.not_le] at no
    obtain ⟨s, hs⟩ := List.exists_mem_of_ne_nil S fun e => open_ (.inl e)
    have inT := List.Subset.trans inside sub
    have := Shape.worst_le <| (f.plain.mono inT).room (m := sh.worst L.length - 1)
      (plain_distinct apart inT) (w.plain f.answers b sub inside apart)
      fun s hs => by have := no s (inside hs); omega
    have := no s hs
    omega
  simp only [charge]
  generalize G.cost _ = price
  have := w.charged f.answers b sub lists hs price
  have := Nat.mul_le_mul_left price (Nat.max_le.2 ⟨w.asks (T := T) open_ s, deep⟩)
  omega

/-! ## Totals -/

/-- The weight of each object. The fuel is at least the number of candidates. -/
def objectWeights (G : General) : (fuel : Nat) → List Nat → List Nat
  | fuel + 1, s :: S =>
    let object := G.object s
    (((s :: S).filter (G.object · == object)).map G.weight).sum ::
      objectWeights G fuel (S.filter (!G.object · == object))
  | _, _ => []

/-- From each object take the secret on which `f` is least. -/
theorem pick (G : General) (f : Nat → Nat) (fuel S) : ∃ L : List Nat, L ⊆ S ∧
    L.Pairwise (G.object · ≠ G.object ·) ∧ (G.objectWeights fuel S).length = L.length ∧
    Board.dot (G.objectWeights fuel S) (L.map f) ≤ (S.map fun s => G.weight s * f s).sum := by
  fun_induction objectWeights G fuel S with
  | case2 => exact ⟨[], by simp [Board.dot]⟩
  | case1 fuel s S object ih =>
    obtain ⟨L, sub, d, n, le⟩ := ih
    have split := sum_split (fun s => G.weight s * f s) (G.object · == object) (s :: S)
    rw [List.filter_cons_of_neg (p := (!G.object · == object)) (by simp [object])] at split
    generalize e : (s :: S).filter (G.object · == object) = C at split
    have mem (x) : x ∈ C ↔ x ∈ s :: S ∧ G.object x = object := by rw [← e, List.mem_filter]; simp
    obtain ⟨m, hm⟩ := Option.isSome_iff_exists.1
      (List.isSome_min?_of_mem (List.mem_map_of_mem (f := f) ((mem s).2 ⟨by simp, rfl⟩)))
    obtain ⟨attained, least⟩ := List.min?_eq_some_iff.1 hm
    obtain ⟨x, hx, rfl⟩ := List.mem_map.1 attained
    have : (C.map G.weight).sum * f x ≤ (C.map fun s => G.weight s * f s).sum :=
      sum_mul .. ▸ sum_le fun y hy => Nat.mul_le_mul_left _ (least _ (List.mem_map_of_mem hy))
    refine ⟨x :: L, List.cons_subset.2 ⟨((mem x).1 hx).1, fun y hy => ?_⟩, .cons (fun y hy => ?_) d,
      by simp [n], by simp only [List.map_cons, Board.dot] at *; omega⟩
    · exact List.mem_cons_of_mem _ (List.mem_filter.1 (sub hy)).1
    · have := (List.mem_filter.1 (sub hy)).2; have := (mem x).1 hx; grind

theorem dot_ge {m} {ws ls : List Nat} (n : ws.length = ls.length) (heavy : ∀ w ∈ ws, m ≤ w)
    (deep : ∀ l ∈ ls, 1 ≤ l) : ws.sum + m * ls.sum ≤ Board.dot ws ls + m * ls.length := by
  induction ws generalizing ls with
  | nil => obtain _ | _ := ls <;> simp at n ⊢
  | cons w ws ih =>
    obtain _ | ⟨l, ls⟩ := ls
    · simp at n
    rw [List.forall_mem_cons] at heavy deep
    have := @ih ls (by simpa using n) heavy.2 deep.2
    obtain ⟨l, rfl⟩ := Nat.exists_eq_add_one.2 deep.1
    have := Nat.mul_le_mul_right l heavy.1
    simp only [List.sum_cons, Board.dot, List.length_cons, Nat.mul_add, Nat.mul_one]; omega

/-- A bound on the sum of weight times depth, for objects of these weights. -/
def asked (sh : Shape) (ws : List Nat) : Nat :=
  max (Huffman.cost (sh.k - 1) ws) (ws.sum + ws.min?.getD 0 * (sh.total ws.length - ws.length))

/-- The bound that counting gives on the total of an unfinished set. -/
def countTotal (G : General) (sh : Shape) (U S : List Nat) : Nat :=
  G.charge U (asked sh (G.objectWeights S.length S)) (S.map G.weight).sum

theorem Fits.asked (f : G.Fits sh T) (sub : S ⊆ T) (open_ : ¬G.Over S)
    (sharp : ∀ a ∈ S, ∀ b ∈ S, G.object a ≠ G.object b → G.Apart a b)
    (w : G.Within t S c) (b : G.Brisk t S) : asked sh (G.objectWeights S.length S) ≤
      (S.map fun s => G.weight s * (G.plain T).depth t s).sum := by
  obtain ⟨L, inside, d, n, le⟩ := G.pick ((G.plain T).depth t) S.length S
  generalize G.objectWeights S.length S = ws at n le
  have apart := d.imp_of_mem fun ha hb => sharp _ (inside ha) _ (inside hb)
  have inT := List.Subset.trans inside sub
  have fits := f.plain.mono inT
  have d := plain_distinct apart inT
  have solves := w.plain f.answers b sub inside apart
  refine Nat.le_trans (Nat.max_le.2 ⟨?_, ?_⟩) le
  · have deep (s) (hs : s ∈ L) := List.le_max?_getD_of_mem (k := 0)
      (List.mem_map_of_mem (f := (G.plain T).depth t) hs)
    refine Huffman.cost_le (by simp [n]) ⟨List.forall_mem_map.2 deep, ?_⟩
    rw [show sh.k - 1 + 1 = sh.k by have := f.two; omega, List.map_map]
    exact fits.kraft d solves deep
  · have total := Shape.total_le f.two (fits.gain d solves)
    have n' : ws.length = (L.map ((G.plain T).depth t)).length := by simp [n]
    have deep := List.forall_mem_map.2 fun s (_ : s ∈ L) => w.asks (T := T) open_ s
    have light := dot_ge (m := 0) n' (by simp) deep
    have := dot_ge (m := ws.min?.getD 0) n' (fun _ h => List.min?_getD_le_of_mem h) deep
    have := Nat.mul_le_mul_left (ws.min?.getD 0) total
    simp only [Board.total, List.length_map, n, Nat.mul_sub] at *; omega

theorem Fits.totals {limit} (f : G.Fits sh T) (single : G.Single) (sub : S ⊆ T)
    (lists : G.Lists U S) (open_ : ¬G.Over S)
    (sharp : ∀ a ∈ S, ∀ b ∈ S, G.object a ≠ G.object b → G.Apart a b) :
    G.Totals limit S (G.countTotal sh U S) := by
  intro t c w _
  obtain ⟨u, w, b, le⟩ := w.brisk f.answers
  refine Nat.le_trans ?_ (total_le (le single))
  simp only [countTotal, charge]
  generalize G.cost _ = price
  have asked := Nat.mul_le_mul_left price (f.asked sub open_ sharp w b)
  have paid : (S.map fun s => G.weight s * (G.plain T).depth u s * price).sum ≤
      (S.map fun s => G.weight s * G.spent u s + G.weight s * G.slack U price).sum :=
    sum_le fun s hs => by
      rw [← Nat.mul_add, Nat.mul_assoc, Nat.mul_comm _ price]
      exact Nat.mul_le_mul_left _ (w.charged f.answers b sub lists hs price).1
  rw [sum_add, sum_mul, sum_mul, Nat.mul_comm _ price] at paid
  simp only [total]; omega

end Carole.General

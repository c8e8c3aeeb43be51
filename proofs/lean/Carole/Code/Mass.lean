import Carole.Code.Hats
import Carole.Code.Packing
/-! The chance that a deal is in a product of unions of cosets, found one row at a time. -/
namespace Carole.Hats
open Code

variable {r red blue : Nat} {x : List Nat}

/-- A number for each binary word of one length. -/
inductive Trie
  | leaf (value : Nat)
  | fork (zero one : Trie)

def Trie.of : (r : Nat) → (List Nat → Nat) → Trie
  | 0, f => leaf (f [])
  | r + 1, f => fork (of r fun x => f (0 :: x)) (of r fun x => f (1 :: x))

def Trie.get : Trie → List Nat → Nat
  | leaf value, _ => value
  | fork zero one, x => if x.headD 0 = 0 then zero.get x.tail else one.get x.tail

theorem Trie.get_of {f} (h : IsWord 2 r x) : (of r f).get x = f x := by
  induction r generalizing f x with
  | zero => rw [isWord_nil.1 h]; rfl
  | succ r ih =>
    obtain ⟨a, x, rfl, ha, hx⟩ := isWord_succ.1 h
    obtain rfl | rfl : a = 0 ∨ a = 1 := by omega
    all_goals simp [of, get, ih hx]

/-- For each offset of `r` digits, the mass of its coset. -/
def cosetMasses (red blue r : Nat) : (rows : List (List Nat)) → Trie
  | [] => .of r (odds red blue)
  | row :: rows =>
    let rest := cosetMasses red blue r rows
    .of r fun x => blue * rest.get x + red * rest.get (addRow 2 1 row x)

theorem get_cosetMasses {rows} (h : IsWord 2 r x) : (cosetMasses red blue r rows).get x =
    over 2 rows.length fun m => odds red blue (m ++ encode 2 r rows m x) := by
  induction rows generalizing x with
  | nil => rw [cosetMasses, Trie.get_of h, List.length_nil, over, encode_zero h rfl]; rfl
  | cons row rows ih =>
    have zero (m) : encode 2 r (row :: rows) (0 :: m) x = encode 2 r rows m x := rfl
    simp only [cosetMasses, Trie.get_of h, ih h, ih (isWord_addRow h), List.length_cons, over,
      sumTo, List.cons_append, odds, over_mul, zero, encode_cons (a := 1) h]
    simp

def blockMass (red blue : Nat) (b : Block) : Nat :=
  let masses := cosetMasses red blue b.checks b.rows
  (b.offsets.map masses.get).sum

theorem mass_code {b : Block} (valid : ∀ s ∈ b.offsets, IsWord 2 b.checks s) :
    mass red blue (b.code 2) = blockMass red blue b := by
  simp only [mass, Block.code, sum_flatMap, sum_words, blockMass, Block.tail]
  generalize b.offsets = offsets at valid
  induction offsets with
  | nil => simp [over_const]
  | cons s offsets ih =>
    rw [List.forall_mem_cons] at valid
    simp only [List.map_cons, List.sum_cons, over_add, ih valid.2, get_cosetMasses valid.1]

theorem odds_append (u v) : odds red blue (u ++ v) = odds red blue u * odds red blue v := by
  induction u <;> simp [odds, Nat.mul_assoc, *]

theorem mass_rows (A B : List (List Nat)) :
    mass red blue (A.flatMap fun x => B.map (x ++ ·)) = mass red blue A * mass red blue B := by
  have one (x) : mass red blue (B.map (x ++ ·)) = odds red blue x * mass red blue B := by
    induction B <;> simp_all [mass, odds_append, Nat.mul_add]
  simp only [mass] at *
  induction A with
  | nil => simp
  | cons x A ih =>
    simp only [List.flatMap_cons, List.map_append, List.sum_append, ih, one, List.map_cons,
      List.sum_cons, Nat.add_mul]

def productMass (red blue : Nat) (blocks : List Block) : Nat :=
  if red = 1 ∧ blue = 1 then productSize 2 blocks else blocks.foldr (blockMass red blue · * ·) 1

theorem mass_product {blocks : List Block}
    (valid : ∀ b ∈ blocks, ∀ s ∈ b.offsets, IsWord 2 b.checks s) :
    mass red blue (product 2 blocks) = productMass red blue blocks := by
  rw [productMass]; split
  · simp only [*, mass_fair, length_product]
  induction blocks with
  | nil => rfl
  | cons b blocks ih =>
    rw [List.forall_mem_cons] at valid
    rw [product, mass_rows, mass_code valid.1, ih valid.2]; rfl

end Carole.Hats

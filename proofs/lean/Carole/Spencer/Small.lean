import Carole.Spencer.SmallEvidence
/-! One lie and two, for every number of questions. Here the kernel checks all, with no compiler. -/
namespace Carole.Spencer

theorem one_lie : IsLeast (ExactFrom 1) 1 ∧ Answers 1 [1] ∧ MainTheorem 1 9 :=
  have solved := oneLie.solved (k := 1) (q₀ := 1)
    (by decide +kernel) (by decide +kernel) (by decide +kernel)
  ⟨solved.1, solved.2.2⟩

theorem two_lies : IsLeast (ExactFrom 2) 13 ∧
    Answers 2 [1, 1, 1, 1, 1, 2, 2, 2, 4, 8, 16, 28, 50] ∧ MainTheorem 2 19 :=
  have solved := twoLies.solved (k := 2) (q₀ := 13)
    (by decide +kernel) (by decide +kernel) (by decide +kernel)
  ⟨solved.1, solved.2.2⟩

/-- info: 'Carole.Spencer.one_lie' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms one_lie

/-- info: 'Carole.Spencer.two_lies' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms two_lies

end Carole.Spencer

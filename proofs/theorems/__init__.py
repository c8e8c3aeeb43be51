"""The catalogue: statements from five texts, each with a check on concrete cases.

`entry` says what a statement is made of, and `trial` tries one over its ranges. `searches` runs the
searches that it is compared with, and certifies a counterexample. `catalogue` lists the
entries of the other modules, each of which follows one text or one part of it.
"""

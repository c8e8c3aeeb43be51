"""The search for the best adaptive strategy in a game whose secrets are listed.

The `Engine` (engine.py) decides what to search for, and keeps the bounds and the best strategy. It
works through an `Explorer` (explorer.py), which calls one family of kernels and owns their memo.
Each search that is in progress is a `Probe`. families.py picks the family: bitset/ for plain
tables, dense/ for games with thousands of questions, and general/ for costs, priors and overlaps.

docs/internals/glossary.md explains the terms.
"""

"""The kernels that hold a set of candidates as bits. They serve any plain table.

Read them in this order. docs/internals/glossary.md explains their terms.

    board     the game as arrays, and the measures of one set
    survey    scores every question on one set, and lists those worth trying
    search    the two depth-first searches: for the least total, and for the worst case
    stubborn  set covers, which refute a worst case where counting is too weak
    tree      reads a strategy out of the memo
    proof     reads the lemmas of an adversary out of the memo
    explorer  the Python that calls all these for the engine
"""

"""The card guessing game. docs/subjects/cards.md has its rules and the reasoning used here.

Ranks are 1..n, with k suits. A guess changes neither the deck nor what is learnt, so each turn
stands alone: with m cards left, they are a uniform m-subset of the deck.
"""

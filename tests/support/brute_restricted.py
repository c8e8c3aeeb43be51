"""Games with restricted guesses by brute force, straight from their rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf


def wordle_marks(guess, answer):
    spare = Counter(a for g, a in zip(guess, answer, strict=True) if g != a)
    marks = []
    for g, a in zip(guess, answer, strict=True):
        marks.append(2 if g == a else int(spare[g] > 0))
        spare[g] -= marks[-1] == 1
    return marks


def uses_the_hints(word, guess, marks):
    greens = all(w == g for w, g, mark in zip(word, guess, marks, strict=True) if mark == 2)
    shown = [g for g, mark in zip(guess, marks, strict=True) if mark]
    return greens and all(word.count(letter) >= shown.count(letter) for letter in shown)


class Brute:
    """The game of a certificate's problem. A state is its candidates and its allowed guesses."""

    def __init__(self, problem):
        self.problem = problem
        self.worst = problem["minimize"] == "worst"
        self.free = int(problem["stop"] == "know")
        self.depth = int(problem["depth"]) if "depth" in problem else None
        if problem["game"] == "wordle":
            self.secrets, self.guesses = problem["answers"], problem["guesses"]
        else:
            pegs = int(problem.get("pegs") or problem["n"])
            words = product(range(int(problem.get("colors", 2))), repeat=pegs)
            self.secrets = [w for w in words if "codes" not in problem or len(set(w)) == pegs]
            self.guesses = self.secrets
        is_hard = problem["restrict"] == "hard"
        self.start = tuple(self.secrets), frozenset(self.guesses if is_hard else self.secrets)
        self.cost = cache(self.least)
        self.after = cache(self.states_after)
        self.reply = cache(self.reply_to)
        self.left_open = cache(self.using_the_hints)

    def reply_to(self, guess, secret):
        """Its number."""
        if self.problem["game"] == "wordle":
            return int("".join(map(str, wordle_marks(guess, secret))), 3)
        black = sum(g == s for g, s in zip(guess, secret, strict=True))
        if self.problem["game"] == "bits" or "replies" in self.problem:
            return black
        pegs = len(guess)
        pairs = [p for p in product(range(pegs + 1), repeat=2) if sum(p) <= pegs]
        pairs.remove((pegs - 1, 1))
        return pairs.index((black, (Counter(guess) & Counter(secret)).total() - black))

    def using_the_hints(self, guess, secret):
        marks = wordle_marks(guess, secret)
        return frozenset(word for word in self.guesses if uses_the_hints(word, guess, marks))

    def states_after(self, state, guess):
        """The unfinished states, by rising reply."""
        parts = {}
        for secret in state[0]:
            if secret != guess:
                parts.setdefault(self.reply(guess, secret), []).append(secret)
        states = {}
        for reply, part in sorted(parts.items()):
            allowed = frozenset(part)
            if self.problem["restrict"] == "hard":
                allowed = state[1] & self.left_open(guess, part[0])
            if len(part) > self.free:
                states[reply] = tuple(part), allowed
        return states

    def useful(self, state):
        if state == self.start and "first" in self.problem:
            return [self.problem["first"]]
        guesses = state[0] if len(state[0]) == 1 else sorted(state[1])
        return [g for g in guesses if all(s[0] != state[0] for s in self.after(state, g).values())]

    def cost_of(self, state, depth, guess):
        costs = [self.cost(s, below(depth)) for s in self.after(state, guess).values()]
        return 1 + max(costs, default=0) if self.worst else len(state[0]) + sum(costs)

    def least(self, state, depth):
        if len(state[0]) <= self.free:
            return 0
        if depth == 0:
            return inf
        return min(self.cost_of(state, depth, guess) for guess in self.useful(state))

    def value(self):
        cost = self.cost(self.start, self.depth)
        return cost if self.worst or cost == inf else Fraction(cost, len(self.secrets))

    def strategy(self, state, depth):
        guess = min(self.useful(state), key=lambda guess: self.cost_of(state, depth, guess))
        later = (self.strategy(s, below(depth)) for s in self.after(state, guess).values())
        return [self.guesses.index(guess), *(step for steps in later for step in steps)]

    def lemmas(self):
        """A lemma on every state that play can reach, those with most candidates first."""
        sources = {(self.start, self.depth): None}
        lemmas = []
        while sources:
            key = max(sources, key=lambda key: len(key[0][0]))
            state, depth = key
            bound = min(self.cost(state, depth), 10**6)
            lemmas.append([str(bound), *(sources.pop(key) or [None] * 3)])
            lemmas[-1] += [] if depth is None else [str(depth)]
            for guess in self.useful(state) if depth != 0 else []:
                for reply, later in self.after(state, guess).items():
                    source = len(lemmas) - 1, self.guesses.index(guess), reply
                    sources.setdefault((later, below(depth)), source)
        return lemmas

    def certificate(self):
        return {
            "format": 1,
            "problem": self.problem,
            "claim": dict.fromkeys(["lower", "upper"], str(self.value())),
            "strategy": self.strategy(self.start, self.depth),
            "adversary": self.lemmas(),
        }


def below(depth):
    return None if depth is None else depth - 1


def random_lists(draw, answers, others, letters="abcde", length=3):
    """Answers, and guesses that include them in another order."""
    words = draw.sample(["".join(w) for w in product(letters, repeat=length)], answers + others)
    return {"answers": words[:answers], "guesses": sorted(words)}

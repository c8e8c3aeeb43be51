"""`Game`: the reply of every secret to every question, and how that table is made."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from html import escape
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from carole.search.games.amounts import Amounts, Stated, amounts_for
from carole.search.games.restriction import Restriction
from carole.search.games.sets import Overlaps, Sets, members
from carole.support.budget import tick
from carole.support.characters import Character, Origin
from carole.support.errors import InputError
from carole.support.numbers import parse_size
from carole.support.wording import plural, printable, shown

Indexes = NDArray[np.int64]

MEMORY = 2 * 2**30
# What fits in MEMORY, with its certificate and the checker's copy of that.
LIMITS = {"secrets": 100_000, "questions": 500_000, "replies in all": 50_000_000}
SMALL_GAME = 2**26  # bytes that a game may always take, since --memory is meant to cap the memo
CELLS_PER_TICK = 2**20  # of a table that is being stated
SHOWN_ROWS, SHOWN_COLUMNS = 30, 20  # in a notebook


@dataclass(frozen=True)
class Symmetries:
    """Relabellings that keep every reply, in a game whose questions are its secrets.

    A secret is a set of points, such as "a 1 in the third place", and a symmetry permutes them.
    The search uses them all if, for each i, the generators that fix the first i points generate
    every symmetry that does.
    """

    points: Indexes  # [secret]: its points
    values: Indexes  # [point]: a secret's number is the sum of these
    generators: Sequence[Indexes]  # [generator, point]: its image
    lines: Indexes  # [family, point]: its line, in some partitions that every symmetry keeps
    numbers: Indexes | None = None  # [sum of values]: the secret, where that is not the sum itself


@dataclass(frozen=True)
class Dense:
    """What the dense kernels need to know of a game with very many questions.

    Each of its secrets is an object, with replies of its own, and is named by one question. All
    questions have the same replies, and the same winning one.
    """

    winners: Indexes  # [secret]: that question
    mirrored: bool = False  # a secret and a question may change places
    symmetries: Symmetries | None = None
    # [stop rule][secret]: if no candidate is later, only so many questions need be tried.
    reach: Mapping[str, Indexes] | None = None
    # [secret]: if no candidate is later, flipping these bits of a question keeps its parts.
    flips: Indexes | None = None
    parity: bool = False  # after one question, the replies to any other are all odd or all even
    first: int | None = None  # the question that must be asked first


class Game:
    """Secrets, questions, and the reply that each secret gives to each question.

    Secrets and replies may be any hashable values. A secret that is listed twice is twice as
    likely. Secrets with one `name(secret)` are forms of one object, and need not be told apart.
    `win` is the reply that names the secret, if there is one: each question may get it from one
    object only, and each secret must give it to some question. A game too large for `memory` is
    refused before `reply` is called. In place of that function, `reply` may be a numpy array with
    a row for each question and a column for each secret.

    `weights` says how likely each secret is, and `costs` what each question costs. Each is a
    function, a mapping or a list in order, of exact numbers that are not negative.

    >>> Game(secrets=range(12), questions=range(2, 6), reply=lambda q, s: s % q)
    <Game: 12 objects, 4 questions>
    """

    # Secrets, questions and replies are numbered as the checker numbers them.
    secrets: Sequence[Hashable]
    questions: Sequence[Hashable]
    replies: Sequence[Sequence[Hashable]]  # [question, reply]
    codes: NDArray[np.unsignedinteger[Any]]  # [question, secret]: its reply, or its cell
    owners: Indexes  # [secret]: its object, numbered in order of first appearance
    twins: Indexes  # [secret]: the same number for secrets that give the same replies
    wins: Indexes | None  # [question]: the reply that names the secret, or -1
    problem: Callable[[], dict[str, Any]]  # the game as a certificate states it
    summary: dict[str, str]  # the game as a result states it
    words: str  # the game in a phrase
    notes: tuple[str, ...] = ()  # sentences on how it was read
    prompt: str = ""  # what a diagram puts before each question
    stop: str = "know"  # the default, until `under` settles it
    symmetry: bool = True  # whether a search may use its symmetries
    dense: Dense | None = None
    restriction: Restriction | None = None  # on the questions, by the play so far
    overlaps: Overlaps | None = None
    weights: Amounts | None = None  # [secret]
    costs: Amounts | None = None  # [question]
    # Only for a table that was read from a file or a DataFrame:
    characters: tuple[Character, ...] = ()  # its columns, even those that give no question
    origins: tuple[Origin, ...] = ()  # [question], but for any "Is it X?" after them

    def __init__(
        self,
        secrets: Iterable[Any],
        questions: Iterable[Any],
        reply: Callable[[Any, Any], Hashable] | NDArray[Any],
        *,
        name: Callable[[Any], Hashable] | None = None,
        win: Hashable = None,
        weights: Stated | None = None,
        costs: Stated | None = None,
        memory: int | str = MEMORY,
    ) -> None:
        size = min(parse_size(str(memory), "memory"), 2**60)
        limits = {noun: limit * size // MEMORY for noun, limit in LIMITS.items()}
        forms = list(islice(secrets, limits["secrets"] + 1))
        asked = list(islice(questions, limits["questions"] + 1))
        check_size(len(forms), len(asked), limits)
        names = forms if name is None else [*map(name, forms)]
        require_distinct_text(names, "secrets")
        priors = None if weights is None else amounts_for(forms, weights, "weight")
        prices = None if costs is None else amounts_for(asked, costs, "cost")
        columns = columns_of(reply, asked, forms)
        game = with_amounts(
            tabulate(tuple(names), tuple(asked), columns, by_name=True), priors, prices
        )
        if win is not None:
            game = with_winning_reply(game, win)
        vars(self).update(vars(game))

    @classmethod
    def of(cls, **attributes: Any) -> Self:
        """The game with these attributes, for one whose table of replies is already made."""
        game = cls.__new__(cls)
        vars(game).update(attributes)
        return game

    def changed(self, **changes: Any) -> Self:
        """A copy with some attributes replaced."""
        attributes = {name: getattr(self, name) for name in Game.__annotations__}
        return self.of(**attributes | changes)

    def __repr__(self) -> str:
        return f"<Game: {self.words}>"

    def _repr_html_(self) -> str:
        secrets = range(min(len(self.secrets), SHOWN_ROWS))
        questions = range(min(len(self.questions), SHOWN_COLUMNS))
        caption = self.words
        if len(secrets) < len(self.secrets) or len(questions) < len(self.questions):
            caption += f"; the first {len(secrets)} rows and {len(questions)} questions are shown"

        def cell(question: int, secret: int) -> str:
            replies = self.parts(question, np.array([secret]))
            return " / ".join(str(self.replies[question][reply]) for reply in replies)

        def tagged(tag: str, *values: object) -> str:
            return "".join(f"<{tag}>{escape(printable(str(value)))}</{tag}>" for value in values)

        head = tagged("th", "", *(self.questions[q] for q in questions))
        body = ""
        for secret in secrets:
            cells = tagged("td", *(cell(q, secret) for q in questions))
            body += f"<tr>{tagged('th', self.secrets[secret])}{cells}</tr>"
        # The classes keep MathJax from reading a user's $ as a formula.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">{tagged("caption", caption)}'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )

    @property
    def free(self) -> int:
        """Play is over when at most this many objects are left."""
        return int(self.stop == "know")

    @cached_property
    def mass(self) -> int:
        """The weight of all the secrets, in its units."""
        return sum(self.weights.counts) if self.weights else len(self.secrets)

    @property
    def unit(self) -> int:
        """So many units of cost make 1."""
        return self.costs.scale if self.costs else 1

    @cached_property
    def dearest(self) -> int:
        """The greatest cost of a question, in units."""
        return max(self.costs.counts, default=0) if self.costs else 1

    def cost(self, question: int) -> int:
        """What a question costs, in units."""
        return self.costs.counts[question] if self.costs else 1

    def is_general(self, worst: bool) -> bool:
        """Does it need the general kernels? Priors make no difference to a worst case."""
        return bool(self.overlaps or self.costs or (self.weights and not worst))

    def parts(self, question: int, candidates: Indexes) -> dict[int, Indexes]:
        """By reply, in order: the candidates that may give it, if any."""
        given = self.codes[question, candidates]
        if not self.overlaps:
            return {code: candidates[given == code] for code in sorted(set(given.tolist()))}
        allowed = self.overlaps.allows[question][given]
        return {r: candidates[allowed[:, r]] for r in np.flatnonzero(allowed.any(axis=0)).tolist()}

    def removes(self, question: int, candidates: Indexes) -> bool:
        """Is every reply sure to rule out a candidate?"""
        given = self.codes[question, candidates]
        if not self.overlaps:
            return bool(np.ptp(given))
        return not self.overlaps.allows[question][given].all(axis=0).any()

    def is_known(self, kinds: "Kinds", candidates: Indexes) -> bool:
        """Are they of one object, or is no question sure to remove one of them?"""
        if len(candidates) == 1 or not np.ptp(kinds.classes[candidates]):
            return True
        return self.overlaps is not None and self.overlaps.agree(candidates.tolist())

    def names(self, secrets: Iterable[int]) -> list[Hashable]:
        """One name for each object among some secrets."""
        return list({self.owners[s]: self.secrets[s] for s in secrets}.values())

    def inseparable(self) -> list[list[Hashable]]:
        """The groups of objects that no question tells apart. With overlaps, the pairs."""
        if self.overlaps:
            return self.inseparable_pairs()
        groups: dict[int, list[int]] = {}
        for secret, twin in enumerate(self.twins.tolist()):
            groups.setdefault(twin, []).append(secret)
        named = (self.names(group) for group in groups.values() if len(group) > 1)
        return [names for names in named if len(names) > 1]

    def inseparable_pairs(self) -> list[list[Hashable]]:
        """The pairs of objects that no question is sure to tell apart."""
        sets = Sets(self, np.arange(len(self.secrets)), self.owners)
        asked = range(len(self.questions))
        owners = self.owners.tolist()
        names = self.names(range(len(self.secrets)))
        pairs = {
            (owner, owners[other])
            for secret, owner in enumerate(owners)
            for other in members(sets.confusable(secret, asked))
        }
        return [[names[a], names[b]] for a, b in sorted(pairs) if a < b]

    def under(self, stop: str, memory: int) -> "Game":
        """The game under a stop rule. To name the secret, add "Is it X?" if nothing else does."""
        if stop == "know" or self.wins is not None:
            return self.changed(stop=stop, wins=None if stop == "know" else self.wins)
        names = [str(name) for name in self.names(range(len(self.secrets)))]
        require_memory((len(names) + len(self.questions)) * len(self.secrets) * 2, memory)
        named = self.owners != np.arange(len(names))[:, None]
        codes = np.concatenate([self.codes, named])
        words = f'{self.words}, and an "Is it X?" for each object'
        overlaps = self.overlaps
        if overlaps:
            allows = [*overlaps.allows, *[np.eye(2, dtype=bool)] * len(names)]
            overlaps = Overlaps(allows, codes, overlaps.example)
        costs = self.costs
        if costs:
            words += " at a cost of 1"
            costs = replace(costs, counts=(*costs.counts, *[costs.scale] * len(names)))
        return self.changed(
            overlaps=overlaps,
            costs=costs,
            questions=[*self.questions, *(f"Is it {name}?" for name in numbered(names))],
            replies=[*self.replies, *[("yes", "no")] * len(names)],
            codes=codes,
            twins=np.array(number_items(zip(self.twins, self.owners, strict=True))[0]),
            wins=np.repeat([-1, 0], [len(self.questions), len(names)]),
            words=words,
            stop=stop,
        )


@dataclass(frozen=True)
class Kinds:
    """The secrets with twins merged into one kind, in order of object.

    Twins that belong to different objects count as a new object.
    """

    rows: Indexes  # [kind]: its first secret
    owners: Indexes  # [kind]: its object
    weights: Indexes  # [kind]; with priors, as Python's integers
    classes: Indexes  # [secret]: the object of its kind

    @staticmethod
    def of(game: Game) -> "Kinds":
        """The kinds of a game's secrets."""
        last = len(game.secrets) - 1
        if game.twins[last] == game.owners[last] == last and not game.weights:
            # Each secret is a kind and an object. Sorting millions of them would overrun a limit.
            return Kinds(game.twins, game.owners, np.ones_like(game.owners), game.owners)
        _, rows, weights = np.unique(game.twins, return_index=True, return_counts=True)
        if game.weights:
            weights = np.zeros(len(rows), object)
            np.add.at(weights, game.twins, np.array(game.weights.counts, object))
        owners = game.owners[rows]
        mixed = game.twins[game.owners != owners[game.twins]]
        owners[mixed] = len(game.secrets) + mixed
        order = np.argsort(owners, kind="stable")
        if len(set(owners.tolist())) == len(owners):
            order.sort()  # as they stand, which spares large games a shuffle
        return Kinds(rows[order], owners[order], weights[order], owners[game.twins])


def number_items(items: Iterable[Hashable]) -> tuple[list[int], list[Hashable]]:
    """Number the items in order of first appearance. Return the numbers and the distinct items."""
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(item, len(seen)) for item in items], list(seen)


def numbered(names: list[str]) -> list[str]:
    """Tell repeated names apart.

    >>> numbered(["frog", "toad", "frog"])
    ['frog', 'toad', 'frog (2)']
    """
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels


def require_memory(needed: int, memory: int) -> None:
    """Refuse a game that would not fit."""
    if needed > max(memory, SMALL_GAME):
        raise InputError(
            f"This game needs about {needed >> 20:,} MiB before the search starts, "
            f"over the limit of {memory >> 20:,} MiB. --memory raises the limit."
        )


# The steps of making a game from its replies.


def check_size(secrets: int, questions: int, limits: dict[str, int]) -> None:
    """Refuse a game with no secrets, or with more of anything than the limits allow."""
    if not secrets:
        raise InputError("A game needs at least one secret.")
    sizes = (secrets, questions, secrets * questions)
    for (noun, limit), size in zip(limits.items(), sizes, strict=True):
        if size > limit:
            raise InputError(
                f"This game has over {limit:,} {noun}, which is the limit. "
                'Game(..., memory="4G") allows twice what the default of 2G does.'
            )


def columns_of(
    reply: Callable[[Any, Any], Hashable] | NDArray[Any], questions: list[Any], secrets: list[Any]
) -> Iterable[list[Hashable]]:
    """For each question in turn, the replies of the secrets."""
    if callable(reply):
        return ([reply(question, secret) for secret in secrets] for question in questions)
    if not isinstance(reply, np.ndarray):
        raise InputError(f"reply: {shown(reply)} is neither a function nor a numpy array.")
    shape = len(questions), len(secrets)
    if reply.shape != shape:
        raise InputError(
            f"reply: the array needs a row for each question and a column for each secret, so its "
            f"shape must be {shape}, not {reply.shape}."
        )
    return (row.tolist() for row in np.asarray(reply))


def require_distinct_text(values: Iterable[Hashable], what: str) -> list[Hashable]:
    """The different values. A certificate holds text, so no two of them may print alike."""
    seen: dict[str, Hashable] = {}
    try:
        distinct = dict.fromkeys(values)
    except TypeError as error:
        raise InputError(f"The {what} must be hashable, like tuples: {error}.") from None
    for value in distinct:
        if (other := seen.setdefault(str(value), value)) is not value:
            raise InputError(f"The {what} {other!r} and {value!r} differ, but print alike.")
    return list(distinct)


def tabulate(
    secrets: Sequence[Hashable],
    questions: Sequence[Hashable],
    columns: Iterable[Sequence[Hashable]],
    by_name: bool,
    write: Callable[[Any], object] = str,
) -> Game:
    """A game from each question's replies. `by_name`: secrets with one name are one object.

    `write` gives a reply as a certificate holds it.
    """
    codes = np.empty((len(questions), len(secrets)), np.min_scalar_type(len(secrets)))
    replies = []
    written = []
    for q, column in enumerate(columns):
        distinct = require_distinct_text(column, f"replies to {questions[q]!r}")
        numbers = {reply: number for number, reply in enumerate(distinct)}
        codes[q] = np.fromiter(map(numbers.__getitem__, column), codes.dtype, len(secrets))
        replies.append(distinct)
        texts = {reply: write(reply) for reply in distinct}
        written.append([*map(texts.__getitem__, column)])
    owners, names = number_items(secrets if by_name else range(len(secrets)))
    twins = number_items(row.tobytes() for row in codes.T)[0]

    sizes = {"secrets": len(secrets), "objects": len(names), "questions": len(questions)}
    words = plural(len(names), "object")
    if len(names) < len(secrets):
        words += f" in {len(secrets)} rows"
    return Game.of(
        secrets=secrets,
        questions=questions,
        replies=replies,
        codes=codes,
        owners=np.array(owners),
        twins=np.array(twins),
        wins=None,
        problem=partial(state_table, secrets, questions, written, by_name),
        summary={"game": "table", **{key: str(size) for key, size in sizes.items()}},
        words=f"{words}, {plural(len(questions), 'question')}",
    )


def state_table(
    secrets: Sequence[Hashable],
    questions: Sequence[Hashable],
    columns: list[list[object]],
    by_name: bool,
) -> dict[str, Any]:
    """The problem, from the cells as they were given. It owes nothing to the search's arrays."""
    # Names that are equal may print differently, as 1 and 1.0 do. The first stands for them all.
    texts = {secret: str(secret) for secret in reversed(secrets)}
    names = [texts[secret] if by_name else str(secret) for secret in secrets]
    rows = []
    stride = max(1, CELLS_PER_TICK // (len(columns) + 1))
    for row in zip(names, *columns, strict=True):
        rows.append([*row])
        if len(rows) % stride == 0:
            tick()
    return {
        "game": "table",
        "objects": "names" if by_name else "rows",
        "questions": [*map(str, questions)],
        "rows": rows,
    }


def with_amounts(
    game: Game, weights: Sequence[Fraction] | None, costs: Sequence[Fraction] | None
) -> Game:
    """The game with a weight for each secret and a cost for each question, if these are given."""
    if weights is not None and not any(weights):
        raise InputError("Every weight is 0.")
    given = {"weights": weights, "costs": costs}
    found = {key: Amounts.of(values, key) for key, values in given.items() if values is not None}

    def problem() -> dict[str, Any]:
        return game.problem() | {key: amounts.texts() for key, amounts in found.items()}

    return game.changed(weights=found.get("weights"), costs=found.get("costs"), problem=problem)


def with_winning_reply(game: Game, win: Hashable) -> Game:
    """The game that ends on the reply `win`, which must name one object and reach every one."""
    wins = np.array([r.index(win) if win in r else -1 for r in game.replies], np.int64)
    winners = game.codes == wins[:, None]
    for question, won in zip(game.questions, winners, strict=True):
        if len(names := game.names(np.flatnonzero(won))) > 1:
            raise InputError(
                f"Both {names[0]!r} and {names[1]!r} win on the question {question!r}."
            )
    if len(losers := np.flatnonzero(~winners.any(axis=0))):
        raise InputError(f"The secret {game.secrets[losers[0]]!r} never replies {win!r}.")
    if any((reply == win) != (str(reply) == str(win)) for r in game.replies for reply in r):
        raise InputError(f"A reply must print as {str(win)!r} just when it is the winning one.")
    return game.changed(wins=wins, stop="name", problem=lambda: game.problem() | {"win": str(win)})

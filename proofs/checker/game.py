"""A game whose secrets are listed. A set of secrets is an integer, with bit i for secret i."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

EVERY = -1  # as a set, it holds every question


def members(bits: int) -> Iterator[int]:
    """The elements of a set, from the highest down."""
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest


def as_set(secrets: Collection[int]) -> int:
    """The set of some different numbers."""
    if len(secrets) < 8:  # A sum is quicker for a few, but takes quadratic time for many.
        return sum([1 << secret for secret in secrets])
    data = bytearray(max(secrets) // 8 + 1)
    for secret in secrets:
        data[secret // 8] |= 1 << secret % 8
    return int.from_bytes(data, "little")


class Game:
    """Play is over when at most `free` objects have candidates left.

    To know the secret, free is 1. To name it, free is 0, and the only way to stop being a
    candidate is to give a winning reply: such replies are empty sets in `replies`.
    """

    first: int | None = None  # the question that must be asked first; it changes the candidates
    restricted = False  # Do the questions that are allowed depend on the play so far?
    allowed_first = EVERY  # the set of those that are allowed at the start
    overlapping = False  # May a secret give several replies to one question?
    priced = False  # Does the problem state the questions' costs?
    weighted = False  # Does it state the secrets' weights?
    unit = 1  # so many units of cost make 1

    def __init__(
        self,
        words: str,
        secrets: dict[int, tuple[object, int]],  # each secret's object and weight
        replies: Sequence[list[int]],  # replies[q][r]: the secrets that give reply r to question q
        wins: list[int] | None,  # wins[q]: the secrets that q names; None to stop on knowing
    ) -> None:
        self.words = words
        self.secrets = secrets
        self.replies = replies
        self.free = int(wins is None)
        self.wins = wins or [0] * len(replies)
        self.costs = [1] * len(replies)
        self.everyone = as_set(secrets)
        groups: dict[object, list[int]] = {}
        for secret, (owner, _) in secrets.items():
            groups.setdefault(owner, []).append(secret)
        self.forms: dict[int, int] = {}  # for a secret that shares its object: all that do
        for group in groups.values():
            if len(group) > 1:
                self.forms |= dict.fromkeys(group, as_set(group))
        self.related = as_set(self.forms)  # the secrets that share an object
        self.heavy = as_set([s for s, (_, weight) in secrets.items() if weight != 1])
        counter = lru_cache(2**16)(self.count_objects)
        self.objects: Callable[[int], int] = counter if self.related else int.bit_count

    @cached_property
    def by_cost(self) -> list[int]:
        """The questions, cheapest first."""
        return sorted(range(len(self.costs)), key=self.costs.__getitem__)

    @cached_property
    def most_replies(self) -> int:
        """No question has more replies that leave candidates."""
        return max(map(len, self.replies), default=0)

    def replies_to(self, question: int) -> Sequence[int]:
        """The reply of each secret, by index; or `most_replies` if it wins. None may overlap."""
        row = [self.most_replies] * self.everyone.bit_length()
        for reply, secrets in enumerate(self.replies[question]):
            for secret in members(secrets):
                row[secret] = reply
        return row

    def allowed(self, candidates: int, questions: list[int]) -> list[int]:
        """Those of the questions that may be asked of these candidates."""
        if self.first is not None and candidates == self.everyone:
            return [question for question in questions if question == self.first]
        return questions

    def still_allowed(self, question: int, part: int) -> int:
        """The questions that are not ruled out when a question leaves this unfinished part."""
        return EVERY

    def kin(self, secret: int) -> int:
        """The secrets that share this one's object, itself included."""
        return self.forms.get(secret) or 1 << secret

    def told_from(self, secret: int, questions: Iterable[int]) -> int:
        """The secrets of other objects that one of the questions is sure to tell from this one."""
        alike = self.everyone
        bit = 1 << secret
        for question in questions:
            sharing = 0
            for reply in self.replies[question]:
                if reply & bit:
                    sharing |= reply
            alike &= sharing
        return self.everyone & ~alike & ~self.kin(secret)

    def by_object(self, candidates: int) -> Iterator[int]:
        """The candidates, divided into a set for each object."""
        while candidates:
            group = candidates & self.kin(candidates.bit_length() - 1)
            yield group
            candidates ^= group

    def count_objects(self, candidates: int) -> int:
        """The number of objects that have a candidate. `objects` gives it faster."""
        lone = (candidates & ~self.related).bit_count()
        return lone + len([*self.by_object(candidates & self.related)])

    def weight(self, candidates: int) -> int:
        """The sum of the candidates' weights."""
        if heavy := candidates & self.heavy:
            light = candidates ^ heavy
            return light.bit_count() + sum(self.secrets[s][1] for s in members(heavy))
        return candidates.bit_count()

    def object_weights(self, candidates: int) -> list[int]:
        """The weight of each object's candidates."""
        special = candidates & (self.related | self.heavy)
        plain = (candidates ^ special).bit_count()
        return [1] * plain + [*map(self.weight, self.by_object(special))]

    def finished(self, candidates: int) -> bool:
        """Is play over on these candidates?"""
        return self.objects(candidates) <= self.free

    def winners(self, candidates: int) -> Iterable[int]:
        """The questions that name one of the candidates."""
        return [] if self.free else [q for q, won in enumerate(self.wins) if won & candidates]

    def parts(self, candidates: int, question: int) -> list[int]:
        """The sets into which a question splits the candidates, less those where play is over."""
        if not self.free:
            return [*filter(None, map(candidates.__and__, self.replies[question]))]
        objects = self.objects
        return [part for reply in self.replies[question] if objects(part := candidates & reply) > 1]

    def sizes(self, candidates: int) -> Sequence[Sequence[int]]:
        """For each question, the numbers of objects in its parts, in any order. Some may be 0."""
        objects = self.objects
        return [tuple([objects(candidates & r) for r in replies]) for replies in self.replies]

"""Finding the shape of a lemma's set, and setting aside the questions that counting settles.

A survey needs only the sizes of parts, which are their numbers of objects, and cites no lemma.
It must find the shape exactly. It may leave any question in doubt, since `trees` then tests that
question by the whole rule. `Survey` takes one set and one question at a time. `Sieve` does the same
work in the lanes of long integers, and is much faster on a long proof. A question that a lemma does
not allow has no part in its shape, and is never in doubt.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

from . import lanes
from .bounds import Shape
from .game import EVERY, Game, members
from .games import WordGame
from .lanes import Planes
from .reading import Tick, reported
from .table import Table

# These choose between methods that reach the same verdict, so they affect only time and memory.
BATCH = 2**16  # lemmas that are surveyed at once, at most
BATCH_BITS = 2**29  # lemmas times secrets or questions in a batch, at most
TABLE_BITS = 2**32  # secrets times questions times replies, at most, for a lane for each question
MANY_QUESTIONS = 100  # enough to be worth a lane each
MANY_LEMMAS = 100  # likewise
REUSE = 8  # A lane for each lemma pays if it replaces so many steps for each secret.
FEW_DOUBTS = 60  # So few questions on a lemma are tested sooner than their parts are counted.
LANES_PER_STEP = 4000  # A step is the time to count one secret in so many lanes.
PART_STEPS = 20  # to turn the size of a part into its bound
LEMMA_STEPS = 40  # for each reply, to survey a lemma by itself
SPLIT_STEPS = 40  # to test one question on one lemma
SURVEY_SHARE = 0.7  # of the time for a batch, as reports of progress assume

shape_of = cache(Shape)


class Lemma(NamedTuple):
    """On these candidates, every strategy within the depth, if any, costs at least the bound."""

    candidates: int
    bound: int
    depth: int | None
    allowed: int = EVERY  # the set of the questions that the play so far allows


Surveyed = tuple[Shape, list[int]]  # a set's shape, and the questions in doubt, in rising order


def crowd(shape: Shape, lemma: Lemma, worst: bool) -> int:
    """The least size of a part that settles a question by itself, because it takes too long."""
    too_many = lemma.candidates.bit_count() + 1
    needed = lemma.bound - 1 if worst else lemma.depth
    return too_many if needed is None else shape.fewest_needing(needed, too_many)


class Survey:
    """How each question splits some candidates, and their shape."""

    def __init__(self, game: Game, candidates: int, allowed: int = EVERY) -> None:
        self.game = game
        self.candidates = candidates
        self.allowed = allowed
        self.sizes = game.sizes(candidates)
        self.asked: Sequence[int] = range(len(self.sizes))
        self.patterns = set(self.sizes)  # most questions share theirs with others
        if allowed != EVERY:  # It holds every question that names a candidate.
            self.asked = lanes.lanes_of(allowed)
            self.patterns = {self.sizes[question] for question in self.asked}
        # A part of size 0 is no reply, and when knowing is enough, a part of size 1 ends play.
        k = max([len(sizes) - sizes.count(0) for sizes in self.patterns], default=0)
        b = k
        if game.free:
            b = max([len(s) - s.count(0) - s.count(1) for s in self.patterns], default=0)
        for question in game.winners(candidates):  # The winning reply is not among the sizes.
            k = max(k, len(self.sizes[question]) - self.sizes[question].count(0) + 1)
        self.shape = shape_of(max(k, 2), max(b, 1), game.free)

    def questions(self, doubt: Callable[[Sequence[int]], bool]) -> list[int]:
        """The questions for which the sizes of the parts leave doubt."""
        doubted = set(filter(doubt, self.patterns))
        asked = [q for q in self.asked if self.sizes[q] in doubted] if doubted else []
        return self.game.allowed(self.candidates, asked)

    def parts(self, question: int) -> list[int]:
        """The parts that a question leaves, on which play goes on."""
        return self.game.parts(self.candidates, question)


def survey_one(game: Game, worst: bool, lemma: Lemma) -> Surveyed:
    """Survey one lemma, with no lanes."""
    survey = Survey(game, lemma.candidates, lemma.allowed)
    shape = survey.shape
    limit = crowd(shape, lemma, worst)
    owed = lemma.bound - game.weight(lemma.candidates)

    def doubt(sizes: Sequence[int]) -> bool:
        return max(sizes) < limit and (worst or sum(map(shape.total, sizes)) < owed)

    return shape, survey.questions(doubt)


class Sieve(ABC):
    """Surveys lemmas in rounds. In a round, each lane stands for one lemma and one question."""

    def __init__(self, game: Game, worst: bool, lemmas: Sequence[Lemma], width: int) -> None:
        self.game = game
        self.worst = worst
        self.lemmas = lemmas
        self.every_lane = (1 << width) - 1

    @abstractmethod
    def allowed(self) -> list[int]:
        """For each round, the lanes whose lemma allows their question."""

    @abstractmethod
    def replies_given(self) -> Iterable[tuple[list[int], int]]:
        """For each round: the lanes where each part is not empty, and where a candidate wins."""

    @abstractmethod
    def sizes(self) -> Iterable[list[Planes]]:
        """For each round, the size of each part."""

    @abstractmethod
    def spread(self, numbers: list[int]) -> Planes:
        """A number for each lemma, in the lanes of that lemma."""

    @abstractmethod
    def gather(self, planes: Planes) -> list[int]:
        """For each lemma, the greatest number in its lanes."""

    @abstractmethod
    def questions(self, masks: list[int]) -> list[list[int]]:
        """For each lemma, its questions in a mask for each round."""

    @abstractmethod
    def lanes_by_shape(self, shapes: list[Shape]) -> list[tuple[Shape, int]]:
        """Given the shape of each lemma, the lanes of each shape."""

    @abstractmethod
    def worth_counting(self, doubts: int) -> bool:
        """Is it quicker to count every part than to test so many questions?"""

    @cached_property
    def owed(self) -> list[int]:
        """For each lemma on a total, what the parts of a question must cost in all."""
        return [max(0, bound - self.game.weight(held)) for held, bound, *_ in self.lemmas]

    def run(self) -> Iterable[Surveyed]:
        """Survey each lemma."""
        if self.game.free:
            shapes = self.shapes_to_know()
            doubts = self.count_parts(shapes)
        else:
            shapes, doubts = self.shapes_to_name()
            if self.worst or self.worth_counting(sum(map(int.bit_count, doubts))):
                doubts = self.count_parts(shapes)
        return zip(shapes, self.questions(doubts), strict=True)

    def shapes(self, k: Planes, b: Planes) -> list[Shape]:
        """Each lemma's shape, from the most replies and the most unfinished parts in each lane."""
        pairs = zip(self.gather(k), self.gather(b), strict=True)
        return [shape_of(max(k, 2), max(b, 1), self.game.free) for k, b in pairs]

    def shapes_to_know(self) -> list[Shape]:
        """The shapes under `know`, where play goes on after a part of size 2 or more."""
        k: Planes = []
        b: Planes = []
        for sizes, allowed in zip(self.sizes(), self.allowed(), strict=True):
            parts = lanes.count([reduce(or_, size, 0) for size in sizes])
            going_on = lanes.count([reduce(or_, size[1:], 0) for size in sizes])
            k = lanes.maximum(k, [plane & allowed for plane in parts])
            b = lanes.maximum(b, [plane & allowed for plane in going_on])
        return self.shapes(k, b)

    def shapes_to_name(self) -> tuple[list[Shape], list[int]]:
        """The shapes under `name`, and the doubts on a total that the number of parts leaves.

        A part of size m costs at least 2m - 1, since one question names at most one object. That is
        false under `know`. The parts hold all n objects, or n - 1 if one can win. So they cost
        at least 2n - parts - 2 wins, which is enough if parts + 2 wins <= 2n - owed.
        """
        objects = [self.game.objects(lemma.candidates) for lemma in self.lemmas]
        spare = [max(0, 2 * n - owed + 1) for n, owed in zip(objects, self.owed, strict=True)]
        too_many = self.spread(spare)
        k: Planes = []
        b: Planes = []
        doubts = []
        for (given, wins), allowed in zip(self.replies_given(), self.allowed(), strict=True):
            parts = [plane & allowed for plane in lanes.count(given)]
            b = lanes.maximum(b, parts)
            k = lanes.maximum(k, lanes.add([parts, [wins]]))
            settled = lanes.less(lanes.add([parts, [0, wins]]), too_many)
            doubts.append(allowed & ~settled)
        return self.shapes(k, b), doubts

    def count_parts(self, shapes: list[Shape]) -> list[int]:
        """For each round, the lanes that the test in `survey_one` leaves in doubt."""
        pairs = zip(shapes, self.lemmas, strict=True)
        limit = self.spread([crowd(shape, lemma, self.worst) for shape, lemma in pairs])
        has_limit = self.worst or any(lemma.depth is not None for lemma in self.lemmas)
        owed = self.spread(self.owed)
        shaped = self.lanes_by_shape(shapes)

        @cache
        def total(size: int) -> Planes:
            return lanes.select((lanes.constant(s.total(size), mask), mask) for s, mask in shaped)

        def cost(size: Planes) -> Planes:
            return lanes.select((total(n), mask) for n, mask in lanes.by_value(size, doubt))

        doubts = []
        for sizes, allowed in zip(self.sizes(), self.allowed(), strict=True):
            doubt = allowed
            if has_limit:
                doubt &= lanes.less(reduce(lanes.maximum, sizes, []), limit)
            if not self.worst:
                doubt &= lanes.less(lanes.add(map(cost, sizes)), owed)
            doubts.append(doubt)
        return doubts


class AcrossQuestions(Sieve):
    """One lemma in one round, with a lane for each question. It suits games with few replies.

    It counts secrets, so no two may share an object.
    """

    def __init__(self, game: WordGame | Table, worst: bool, lemma: Lemma) -> None:
        super().__init__(game, worst, [lemma], len(game.replies))
        # For each reply, and for each candidate, the questions to which it gives that reply.
        self.givers = list(zip(*map(game.given_by, members(lemma.candidates)), strict=True))
        self.naming = game.naming

    @cached_property
    def counted(self) -> list[Planes]:
        """The size of each part."""
        return [*map(lanes.count, self.givers)]

    def allowed(self) -> list[int]:
        return [self.lemmas[0].allowed & self.every_lane]

    def replies_given(self) -> Iterable[tuple[list[int], int]]:
        wins = self.naming(self.lemmas[0].candidates)
        return [([reduce(or_, masks) for masks in self.givers], wins)]

    def sizes(self) -> Iterable[list[Planes]]:
        return [self.counted]

    def spread(self, numbers: list[int]) -> Planes:
        return lanes.constant(numbers[0], self.every_lane)

    def gather(self, planes: Planes) -> list[int]:
        return [lanes.greatest(planes, self.every_lane)]

    def questions(self, masks: list[int]) -> list[list[int]]:
        return [lanes.lanes_of(masks[0])]

    def lanes_by_shape(self, shapes: list[Shape]) -> list[tuple[Shape, int]]:
        return [(shapes[0], self.every_lane)]

    def worth_counting(self, doubts: int) -> bool:
        return doubts > FEW_DOUBTS


class AcrossLemmas(Sieve):
    """A round for each question, with a lane for each lemma. Large sets cost no more than small."""

    def __init__(
        self,
        game: Game,
        worst: bool,
        lemmas: Sequence[Lemma],
        tick: Tick,
        span: tuple[float, float],
    ) -> None:
        super().__init__(game, worst, lemmas, len(lemmas))
        self.tick = tick
        self.span = span  # the fractions of the check that are done before and after the rounds
        # For each secret up to the last candidate, the lemmas whose sets hold it.
        self.holders = lanes.from_numbers([lemma.candidates for lemma in lemmas])

    def rounds(self) -> Iterator[Iterable[tuple[int, int]]]:
        """For each question: the reply of each secret, with the lemmas that hold that secret."""
        start, end = self.span
        if self.worst or self.game.free:  # There will be more rounds, so these take half the span.
            end = (start + end) / 2
        self.span = end, self.span[1]
        for question in reported(range(len(self.game.replies)), start, end):
            self.tick()
            yield zip(self.game.replies_to(question), self.holders, strict=False)

    def allowed(self) -> list[int]:
        questions = len(self.game.replies)
        if not self.game.restricted:
            return [self.every_lane] * questions
        every_question = (1 << questions) - 1
        masks = lanes.from_numbers([lemma.allowed & every_question for lemma in self.lemmas])
        return masks + [0] * (questions - len(masks))

    def replies_given(self) -> Iterable[tuple[list[int], int]]:
        for secrets in self.rounds():
            given = [0] * (self.game.most_replies + 1)
            for reply, mask in secrets:
                given[reply] |= mask
            yield given[:-1], given[-1]

    def sizes(self) -> Iterable[list[Planes]]:
        for secrets in self.rounds():
            givers: list[list[int]] = [[] for _ in range(self.game.most_replies + 1)]
            for reply, mask in self.merge_forms(secrets) if self.game.related else secrets:
                givers[reply].append(mask)
            yield [lanes.count(masks) for masks in givers[:-1] if masks]

    def merge_forms(self, secrets: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """Join the secrets of one object that give one reply, so that they count once."""
        merged: dict[tuple[int, object], int] = {}
        for secret, (reply, mask) in enumerate(secrets):
            if mask:
                key = reply, self.game.secrets[secret][0]
                merged[key] = merged.get(key, 0) | mask
        return [(reply, mask) for (reply, _), mask in merged.items()]

    def spread(self, numbers: list[int]) -> Planes:
        return lanes.from_numbers(numbers)

    def gather(self, planes: Planes) -> list[int]:
        numbers = [0] * len(self.lemmas)
        for number, mask in lanes.by_value(planes, self.every_lane):
            for lane in lanes.lanes_of(mask):
                numbers[lane] = number
        return numbers

    def questions(self, masks: list[int]) -> list[list[int]]:
        asked: list[list[int]] = [[] for _ in self.lemmas]
        for question, mask in enumerate(masks):
            for lane in lanes.lanes_of(mask):
                asked[lane].append(question)
        return asked

    def lanes_by_shape(self, shapes: list[Shape]) -> list[tuple[Shape, int]]:
        distinct = list(dict.fromkeys(shapes))
        places = {shape: i for i, shape in enumerate(distinct)}
        planes = self.spread([places[shape] for shape in shapes])
        return [(distinct[i], mask) for i, mask in lanes.by_value(planes, self.every_lane)]

    def worth_counting(self, doubts: int) -> bool:
        steps = len(self.game.replies) * (len(self.holders) + PART_STEPS * self.game.most_replies)
        return doubts * SPLIT_STEPS > steps * (1 + len(self.lemmas) // LANES_PER_STEP)


def worth_a_lane_each(game: Game, lemmas: Sequence[Lemma]) -> bool:
    """Would `AcrossLemmas` be quicker than a survey of each? It takes a step for every secret."""
    steps = sum([min(lemma.candidates.bit_count(), game.most_replies) for lemma in lemmas])
    return len(lemmas) >= MANY_LEMMAS and steps >= REUSE * len(game.secrets)


def suits_questions(game: WordGame | Table, lemmas: Sequence[Lemma]) -> bool:
    """Is `AcrossQuestions` the quickest method, and can it serve?"""
    questions = len(game.replies)
    if isinstance(game, WordGame):
        return questions >= MANY_QUESTIONS
    slots = questions * game.most_replies
    if game.related or len(game.columns) < MANY_QUESTIONS or slots * len(game.secrets) > TABLE_BITS:
        return False
    counted = sum([lemma.candidates.bit_count() + LEMMA_STEPS for lemma in lemmas])
    by_questions = counted * game.most_replies * (LANES_PER_STEP + questions)
    by_lemmas = (questions * len(game.secrets) + PART_STEPS * slots) * (
        LANES_PER_STEP + len(lemmas)
    )
    return by_questions < by_lemmas


def surveys(game: Game, worst: bool, lemmas: Sequence[Lemma], tick: Tick) -> Iterator[Surveyed]:
    """Survey each lemma by the quickest method, and report the progress of the check."""
    if isinstance(game, WordGame | Table) and suits_questions(game, lemmas):
        for lemma in reported(lemmas):
            yield from AcrossQuestions(game, worst, lemma).run()
    elif worth_a_lane_each(game, lemmas):
        yield from in_batches(game, worst, lemmas, tick)
    else:
        for lemma in reported(lemmas):
            yield survey_one(game, worst, lemma)


def in_batches(game: Game, worst: bool, lemmas: Sequence[Lemma], tick: Tick) -> Iterator[Surveyed]:
    """Survey with a lane for each lemma, in equal batches that fit in memory."""
    longest = max(len(game.replies), game.everyone.bit_length())
    batches = -(-len(lemmas) // max(1, min(BATCH, BATCH_BITS // longest)))
    for number in range(batches):
        batch = lemmas[number * len(lemmas) // batches : (number + 1) * len(lemmas) // batches]
        middle = (number + SURVEY_SHARE) / batches
        sieve = AcrossLemmas(game, worst, batch, tick, (number / batches, middle))
        yield from reported(list(sieve.run()), middle, (number + 1) / batches)

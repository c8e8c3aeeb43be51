"""An explorer that looks for a table's symmetries once its search has proved hard."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from math import inf
from weakref import WeakSet

from carole.search.games.game import Game, Indexes, Kinds
from carole.search.games.symmetries import find_generators
from carole.search.parallel.threads import Team
from carole.search.solver import SLICE
from carole.search.trees.chain import Chain, new_orbits
from carole.search.trees.explorer import Entries, Explorer, Probe
from carole.search.trees.orbits import Orbits, no_orbits

# A search first uses so much fuel without symmetries that looking for them in vain adds little.
PATIENCE = 4 * SLICE
PATIENCE_PER_CELL = 16
# Symmetries that move under half of the secrets save little, so they wait so many times longer.
SECOND_LOOK = 64


def reopen(probe: Probe) -> None:
    """Take a probe back to its root, so that its moves are listed again."""
    for stack in probe.stacks:
        stack.frames[0] = probe.start(1).frames[0]
        stack.run["top"] = 0
    for helper in probe.helpers.values():
        reopen(helper)


class SymmetricExplorer(Explorer):
    """Symmetry only drops moves. So whatever the memo holds stays true when it comes into use."""

    found: Chain | None = None  # the symmetries in use
    due = inf  # the work after which it looks for them
    last_due = inf  # and after which it looks for the last time
    new_orbits: Callable[[], Orbits] = staticmethod(no_orbits)  # for one thread

    def watch(self, game: Game, kinds: Kinds) -> None:
        """From now on, be ready to use the symmetries of the game that it searches."""
        self.watched = game, kinds
        self.begun = WeakSet[Probe]()
        self.due = PATIENCE + PATIENCE_PER_CELL * game.codes.size
        self.last_due = SECOND_LOOK * self.due

    def look_for_symmetries(self) -> None:
        """Put any that there are to use, also in the probes that have begun."""
        game, kinds = self.watched
        is_last = self.work >= self.last_due
        generators = find_generators(game, self.clock, 1 if is_last else len(kinds.rows) // 2)
        chain = Chain(game, kinds, generators, self.clock)
        self.due = inf if is_last or generators else self.last_due
        if chain.levels:
            self.found = chain
            self.new_orbits = partial(new_orbits, chain, *self.numbering())
            self.renew_orbits()
            for probe in self.begun:
                reopen(probe)

    def advance(self, probe: Probe, team: Team | None = None) -> int | None:
        if self.work >= self.due:
            self.look_for_symmetries()
        value = super().advance(probe, team)
        if self.due < inf:
            (self.begun.add if value is None else self.begun.discard)(probe)
        return value

    def absorb(self, entries: Entries) -> None:
        # They may rest on symmetries, without which their proof would be a long search.
        if len(entries) and self.due < inf:
            self.due = self.last_due = 0
        super().absorb(entries)  # type: ignore[safe-super]

    def start_proof(self) -> None:
        """Settle which symmetries a proof may use, since they cannot change in the midst of it."""
        if not self.due:
            self.look_for_symmetries()
        self.due = inf

    def with_generators(self, lemmas: bytes) -> bytes:
        """The adversary that has these lemmas, and the symmetries that they cite."""
        return self.found.around(lemmas) if self.found else lemmas

    @abstractmethod
    def numbering(self) -> tuple[Indexes, Indexes]:
        """The kind of each of the kernels' secrets, and the game's number for each question."""

    @abstractmethod
    def renew_orbits(self) -> None:
        """Give every thread the result of `new_orbits`."""

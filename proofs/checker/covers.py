"""Refuting a set cover. A set of elements is an integer, with a bit for each element."""

import re
from typing import Any

from .reading import Rejected, Tick, index, items

HEX = re.compile(r"[0-9a-f]+")


def refute(
    sets: list[int], elements: int, picks: int, spare: int, steps: Any, where: str, tick: Tick
) -> None:
    """Check that any `picks` of the sets leave more than `spare` of the elements uncovered."""
    cases = [(sets, (1 << elements) - 1, picks, spare)]
    for i, step in enumerate(items(steps, f"{where}, steps")):
        tick()
        here = f"{where}, step {i}"
        if not cases:
            raise Rejected(f"{here}: no case is left for it")
        sets, left, picks, spare = cases.pop()
        if type(step) is int:
            # Whatever covers this element is the first of its sets to be picked; or it is spared.
            element = 1 << index(step, here, elements)
            if not left & element or picks == 0:
                raise Rejected(f"{here}: the element is covered already, or no pick is left")
            others = [s for s in sets if not s & element]
            options = [s & left for s in sets if s & element]
            options.sort(key=lambda s: (s.bit_count(), s), reverse=True)
            if spare:
                cases.append((others, left ^ element, picks, spare - 1))
            for j, option in reversed(list(enumerate(options))):
                if all(option & ~earlier for earlier in options[:j]):  # else pick that one instead
                    cases.append((others + options[j + 1 :], left ^ option, picks - 1, spare))
        elif step is None or (type(step) is str and HEX.fullmatch(step)):
            # Even the sets that hold the most of these elements hold too few.
            hard = left if step is None else left & int(step, 16)
            sizes = sorted([(s & hard).bit_count() for s in sets], reverse=True)
            if sum(sizes[:picks]) + spare >= hard.bit_count():
                raise Rejected(f"{here}: {picks} sets might cover these elements")
        else:
            raise Rejected(f"{here}: expected an element, a set of elements in hex, or null")
    if cases:
        raise Rejected(f"{where}: the steps end with {len(cases)} cases open")

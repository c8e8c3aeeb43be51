"""Running every call of a kernel twice, as Python and as machine code, to compare the two."""

import threading
from collections import Counter
from itertools import count

from carole.support.clock import Clock
from carole.support.jit import switch
from carole.support.jit.interpreter import Interpreter, Unfinished, writable


class Comparison(switch.Trial):
    """A stand-in for `switch.trial`. Each kernel runs as Python for so many `looks` at the time."""

    def __init__(self, looks=300, skips_threads=False):
        super().__init__(seconds=0)
        self.compared = Counter()  # the calls, by the kernel's full name
        self.looks = looks
        self.skips_threads = skips_threads
        self.interpreters = {}
        self.rehearsed = set()

    def call(self, kernel, arguments):
        if self.skips_threads and threading.active_count() > 1:  # They may share these arrays.
            return kernel.compiled()(*arguments)
        if kernel not in self.interpreters:
            looked = count()
            self.interpreters[kernel] = Interpreter(lambda: next(looked) > self.looks)
        name = f"{kernel.__module__}.{kernel.__name__}"
        arrays = list(writable(arguments))
        before = [array.copy() for array in arrays]
        try:
            expected = self.interpreters[kernel].call(kernel, arguments)
        except Unfinished:
            return kernel.compiled()(*arguments)
        after = [array.tobytes() for array in arrays]
        for array, copy in zip(arrays, before, strict=True):
            array[...] = copy
        result = kernel.compiled()(*arguments)
        assert result == expected, name
        differing = [i for i, array in enumerate(arrays) if array.tobytes() != after[i]]
        assert not differing, f"{name} leaves different values in its arrays {differing}"
        self.compared[name] += 1
        return result

    def plan(self, rehearsal, running):
        if rehearsal not in self.rehearsed:
            self.rehearsed.add(rehearsal)
            with switch.off_the_clock():
                rehearsal(Clock())

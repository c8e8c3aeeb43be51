"""`python -m benchmarks [SECTION...]` rewrites the figures in docs/internals/performance.md."""

import logging
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from benchmarks.report import publish
from benchmarks.shared import SHARED
from carole.support.jit import switch


def main(names: list[str]) -> None:
    """Each module that measures has SECTIONS, and a `warm_up` that compiles what they use."""
    if not SHARED.is_dir():
        sys.exit("The benchmarks need the reference tables and solvers in ../shared.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed command has its bytecode.
    # The kernels are measured as machine code, here and in every process that is started.
    os.environ[switch.SETTING] = "0"
    switch.trial = switch.Trial(seconds=0)
    logging.getLogger("carole").setLevel(logging.ERROR)
    found = (m.name for m in iter_modules([str(Path(__file__).parent)]) if m.name != "__main__")
    modules = [import_module(f"benchmarks.{name}") for name in found]
    sections = {s.__name__: (m, s) for m in modules for s in getattr(m, "SECTIONS", ())}
    if unknown := set(names) - set(sections):
        sys.exit(f"There is no section {min(unknown)}. There are: {', '.join(sections)}.")
    with tempfile.TemporaryDirectory() as folder:
        for module in dict.fromkeys(sections[name][0] for name in names or sections):
            module.warm_up(Path(folder))
        for name in names or sections:
            publish(name, sections[name][1](Path(folder)))


if __name__ == "__main__":
    main(sys.argv[1:])

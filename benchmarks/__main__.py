"""`python -m benchmarks [SECTION...]` measures, and rewrites the figures in docs/performance.md."""

import logging
import sys
import tempfile
from pathlib import Path

from benchmarks import liar, trees
from benchmarks.report import machine, publish
from benchmarks.shared import SHARED


def main(names: list[str]) -> None:
    if not SHARED.is_dir():
        sys.exit("The benchmarks need the reference tables and solvers in ../shared.")
    logging.getLogger("carole").setLevel(logging.ERROR)
    sections = {section.__name__: section for section in (*trees.SECTIONS, *liar.SECTIONS)}
    publish("machine", machine())
    with tempfile.TemporaryDirectory() as folder:
        trees.warm_up(Path(folder))
        liar.warm_up()
        for name in names or sections:
            publish(name, sections[name](Path(folder)))


if __name__ == "__main__":
    main(sys.argv[1:])

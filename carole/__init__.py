"""How many questions does it take? The optimum, a strategy, and a checked proof.

>>> import carole
>>> result = carole.number(20, minimize="mean")
>>> result.value, result.status
(Fraction(37, 10), 'proved')
"""

from pathlib import Path

import lazy_loader

# In a clone without symbolic links, as is usual on Windows, the links to exact/, proofs/ and
# search/ are plain files. Those folders are then found where they really are.
if Path(__file__).with_name("exact").is_file():
    __path__.append(str(Path(__file__).parents[1]))

# The public names are in __init__.pyi. Each is imported on first use, so that `carole --help` and
# `carole verify` start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

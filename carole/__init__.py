"""How many questions does it take? The optimum, a strategy, and a checked proof.

>>> import carole
>>> result = carole.number(20, minimize="mean")
>>> result.value, result.status
(Fraction(37, 10), 'proved')
"""

import lazy_loader

# The public names are in __init__.pyi. Each is imported on first use, so that `carole --help` and
# `carole verify` start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""A pytest plugin that saves every certificate that the Python checker sees, under its verdict.

So the Lean checker meets each forgery and mutation in the suite, without a second list of them.
"""

import hashlib
import os
from pathlib import Path

from carole.proofs import checker
from carole.proofs.checker import envelope

check_text = checker.check_text


def recorded(data, *more, **options):
    def save(verdict):
        name = f"{verdict}-{hashlib.sha256(data).hexdigest()[:20]}.json"
        Path(os.environ["RECORDED_CERTIFICATES"], name).write_bytes(data)

    try:
        claim = check_text(data, *more, **options)
    except checker.Rejected:
        save("rejected")
        raise
    save("accepted")
    return claim


checker.check_text = envelope.check_text = recorded

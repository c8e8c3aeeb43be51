"""The trusted checker: the standard library only, and no code shared with the search.

Read it in this order: reading, games, counting, covers, trees, fixed, envelope.
docs/certificates.md specifies the format and proves each rule sound.
"""

from .envelope import Claim, check_file, check_text
from .reading import MAX_BYTES, Rejected

__all__ = ["MAX_BYTES", "Claim", "Rejected", "check_file", "check_text"]

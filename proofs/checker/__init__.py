"""The trusted checker: the standard library only, and no code shared with the search.

Start with `reading` and `envelope`. Then read only the files for your kind of claim, which
docs/certificates/trust.md lists. The pages beside it specify the format and
prove each rule sound.
"""

from .envelope import Claim, check_file, check_text
from .reading import MAX_BYTES, Rejected, read

__all__ = ["MAX_BYTES", "Claim", "Rejected", "check_file", "check_text", "read"]

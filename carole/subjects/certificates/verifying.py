"""Checking a certificate, and that it is about a given table or given word lists."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from carole.core import certificate as certificates
from carole.core.certificate import Certificate
from carole.core.options import VerifyOptions, usable_cores
from carole.proofs import lean_runner
from carole.proofs.checker import MAX_BYTES, Claim, Rejected
from carole.proofs.checker.manifest import Audit, check_folder, is_table
from carole.proofs.runnable import CHECKER, runnable_checker
from carole.reading.compare import change_of_reading, difference, wordle_difference
from carole.reading.formats import describe
from carole.reading.settings import Settings, flag
from carole.reading.source import read_bytes, rereading
from carole.reading.table import Table
from carole.reading.words import read_wordle_lists
from carole.support.errors import InputError
from carole.support.files import PathLike

Enclosed = Literal["own", "different", "missing"]


@dataclass(frozen=True)
class FolderAudit(Audit):
    """An audit that also says whether the folder's checker.pyz is the one this carole writes."""

    checker: Enclosed = "missing"


@dataclass(frozen=True)
class EarlierClaim(Claim):
    """A claim about the user's table as the first release read it, and not as it is read today."""

    reading: str = ""  # sentences that say so, with which its words end


def enclosed_checker(path: str) -> Enclosed:
    """Compare a folder's checker.pyz with the one that this version writes, without running it."""
    folder = Path(path) if Path(path).is_dir() else Path(path).parent
    file = folder / CHECKER
    if not os.path.lexists(file):
        return "missing"
    own = runnable_checker()
    try:
        same = file.is_file() and file.stat().st_size == len(own) and file.read_bytes() == own
    except OSError:
        same = False  # Nothing vouches for a file that cannot be read.
    return "own" if same else "different"


class Verifier:
    """For many certificates about the same data, which may be standard input and is read once."""

    def __init__(self, options: VerifyOptions, reading: Settings) -> None:
        self.options = options
        self.reading = reading
        self.tables: dict[Settings, Table] = {}  # the user's table, in each reading so far
        self.word_lists = None
        if options.table is None:
            require_no_reading(reading, has_word_lists=options.answers is not None)
        if options.answers is not None:
            self.word_lists = read_wordle_lists(options.answers, options.guesses, reading.encoding)
        if options.lean:
            lean_runner.program()  # If Lean is missing, say so once, and at once.

    def verify(
        self, source: PathLike | Certificate, say: Callable[[str], object] = str
    ) -> Claim | FolderAudit:
        """The claim of a certificate, or the audit of a folder. `say` hears of each cell."""
        if isinstance(source, str | os.PathLike) and is_table(os.fspath(source)):
            return self.audit(os.fspath(source), say)
        claim = self.check(bytes(certificates.load(source, self.reading.max_size)))
        return self.compare(claim)

    def check(self, data: bytes) -> Claim:
        """The claim that the checker accepts, and with --lean the verified checker too."""
        jobs = usable_cores(self.options.jobs)
        claim = certificates.verify(Certificate(data), jobs)
        if not self.options.lean:
            return claim
        said = lean_runner.check(data, jobs)
        return replace(claim, words=f"{claim} Lean's verified checker accepts it too, {said}.")

    def audit(self, folder: str, say: Callable[[str], object]) -> FolderAudit:
        """Check each certificate in the folder of a table, and its manifest."""
        limit = MAX_BYTES if self.reading.max_size is None else self.reading.max_size
        try:
            audit = check_folder(folder, limit, say, self.check)
        except InputError as error:  # Lean has no verdict on a certificate.
            raise InputError(f"{folder}: {error}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"{error.filename or folder}: {error.strerror}.") from None
        claims = {name: self.compare(claim) for name, claim in audit.claims.items()}
        impossible = {name: self.compare(claim) for name, claim in audit.impossible.items()}
        compared = replace(audit, claims=claims, impossible=impossible)
        return FolderAudit(**vars(compared), checker=enclosed_checker(folder))

    def compare(self, claim: Claim) -> Claim:
        """The claim, if it is about the table or the word lists that were given. Else Rejected."""
        if self.options.table is not None:
            claim = self.compare_table(claim)
        if self.word_lists and (found := wordle_difference(*self.word_lists, claim.problem)):
            raise Rejected(f"it is sound, but not about these word lists: {found}.")
        return claim

    def compare_table(self, claim: Claim) -> Claim:
        """Hold the claim against today's reading of the table, and then the first release's."""
        # The claim says whether the table was read literally, so the user need not.
        literal = self.reading.literal or claim.problem.get("objects") == "rows"
        settings = replace(self.reading, literal=literal)
        table = None
        failure: Exception
        try:
            table = self.table(settings)
        except InputError as error:
            failure = error
        else:
            if not (found := difference(table, claim.problem)):
                return claim
            failure = Rejected(f"it is sound, but not about {table.source}: {found}.")
        if as_earlier := settings.as_earlier():
            with suppress(InputError):
                earlier = self.table(as_earlier)
                if not difference(earlier, claim.problem):
                    reading = change_of_reading(earlier, table)
                    reworded = replace(claim, words=f"{claim} {reading}")
                    return EarlierClaim(**vars(reworded), reading=reading)
        raise failure

    @cached_property
    def piped(self) -> dict[str, bytes]:
        """The table by its name, if it comes through a pipe and so can be read only once."""
        table = self.options.table
        if not isinstance(table, str | os.PathLike) or (table != "-" and Path(table).is_file()):
            return {}
        return {os.fspath(table): read_bytes(table, self.reading.limits)[1]}

    def table(self, settings: Settings) -> Table:
        if settings not in self.tables:
            with rereading(self.piped, quietly=settings.earlier):
                self.tables[settings] = describe(self.options.table, settings)
        return self.tables[settings]


def require_no_reading(reading: Settings, has_word_lists: bool) -> None:
    """Refuse the options that serve only to read a table."""
    allowed = ["max_size", "encoding"] if has_word_lists else ["max_size"]
    for name in reading.given():
        if name not in allowed:
            raise InputError(f"{flag(name)} says how to read a table, so it needs --table.")

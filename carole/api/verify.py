"""Checking a certificate, and that it is about a given table or given word lists."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from carole.core import certificate as certificates
from carole.core import options
from carole.core.certificate import Certificate
from carole.proofs import lean_runner
from carole.proofs.checker import MAX_BYTES, Claim, Rejected
from carole.proofs.checker.manifest import Audit, check_folder, is_table
from carole.proofs.runnable import CHECKER, runnable_checker
from carole.support.errors import InputError
from carole.support.files import PathLike
from carole.support.numbers import parse_size

if TYPE_CHECKING:
    from carole.reading.settings import Reading
    from carole.reading.table import Table
    from carole.reading.word_list import Words

Enclosed = Literal["own", "different", "missing"]


@dataclass(frozen=True)
class FolderAudit(Audit):
    """An audit that also says whether the folder's checker.pyz is the one this carole writes."""

    checker: Enclosed = "missing"


def verify(
    certificate: PathLike | Certificate,
    *,
    table: object = None,
    answers: "Words | None" = None,
    guesses: "Words | None" = None,
    max_size: int | str | None = None,
    lean: bool = False,
    jobs: int | str | None = None,
    **how: "Unpack[Reading]",
) -> Any:
    """The claim of a certificate or of its file. Raises Rejected unless the checker accepts it.

    With a `table`, read as `read_table` would, it also raises Rejected if it is about another.
    So it does with Wordle's `answers` and any further `guesses`, read as `wordle` would.
    With `lean`, the checker that is proved sound must accept it too; InputError if it cannot say.
    For the folder of a table of results it returns an audit, with the `claims` of the cells.
    The audit's `checker` is "different" if the folder's checker.pyz is not this version's own.
    """
    verifier = Verifier(table, max_size, how, lean, jobs, answers, guesses)
    if isinstance(certificate, str | os.PathLike) and is_table(os.fspath(certificate)):
        return verifier.audit(os.fspath(certificate))
    return verifier.verify(certificate)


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

    def __init__(
        self,
        table: object,
        max_size: int | str | None,
        how: "Reading",
        lean: bool,
        jobs: int | str | None,
        answers: "Words | None" = None,
        guesses: "Words | None" = None,
    ) -> None:
        self.lean, self.jobs = lean, options.jobs(jobs)
        self.table, self.max_size, self.how = table, max_size, how
        self.limit = MAX_BYTES if max_size is None else parse_size(str(max_size), "--max-size")
        self.readings: dict[bool, Table] = {}
        defaults: tuple[object, ...] = (None, False, "reply", [], ())
        if table is None and (given := [key for key, v in how.items() if v not in defaults]):
            raise InputError(f"--{given[0]} says how to read a table, so it needs --table.")
        if answers is None and guesses is not None:
            raise InputError("--guesses adds to the answers, so it needs --answers.")
        if answers is not None and table is not None:
            raise InputError("--answers cannot go with --table: a certificate is about one game.")
        self.word_lists = None
        if answers is not None:
            from carole.reading.word_list import read_wordle_lists

            self.word_lists = read_wordle_lists(answers, guesses)
        if lean:
            lean_runner.program()  # If Lean is missing, say so once, and at once.

    def check(self, data: bytes) -> Claim:
        claim = certificates.verify(Certificate(data), jobs=self.jobs)
        if not self.lean:
            return claim
        said = lean_runner.check(data)
        return replace(claim, words=f"{claim} Lean's verified checker accepts it too, {said}.")

    def verify(self, certificate: PathLike | Certificate) -> Claim:
        claim = self.check(bytes(certificates.load(certificate, self.limit)))
        self.compare(claim)
        return claim

    def audit(self, folder: str, say: Callable[[str], object] = str) -> FolderAudit:
        try:
            audit = check_folder(folder, self.limit, say, self.check)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"{error.filename or folder}: {error.strerror}.") from None
        for claim in audit.claims.values():
            self.compare(claim)
        return FolderAudit(**vars(audit), checker=enclosed_checker(folder))

    def compare(self, claim: Claim) -> None:
        """Raise Rejected if the claim is not about the table or the word lists that were given."""
        if self.table is not None:
            from carole.reading.compare import difference

            # The claim says whether the table was read literally, so the user need not.
            table = self.read(self.how.get("literal") or claim.problem.get("objects") == "rows")
            if found := difference(table, claim.problem):
                raise Rejected(f"it is sound, but not about {table.source}: {found}.")
        if self.word_lists is not None:
            from carole.reading.compare import wordle_difference

            if found := wordle_difference(*self.word_lists, claim.problem):
                raise Rejected(f"it is sound, but not about these word lists: {found}.")

    def read(self, literal: bool) -> "Table":
        from carole.reading.formats import describe
        from carole.reading.settings import read_settings

        if literal not in self.readings:
            settings = read_settings({**self.how, "literal": literal}, self.max_size)
            self.readings[literal] = describe(self.table, settings)
        return self.readings[literal]

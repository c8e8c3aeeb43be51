"""The command that checks certificates."""

import json
from collections.abc import Collection
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument

import carole
from carole.cli.app import app
from carole.cli.commands.tree import reading
from carole.cli.console import ANSWERED, BAD_INPUT, BOUNDS, REJECTED, complain
from carole.cli.solving import Text, option
from carole.support.errors import InputError
from carole.support.wording import printable

if TYPE_CHECKING:
    from carole.proofs.checker import Claim
    from carole.reading.settings import Reading

FOREIGN_CHECKER = (
    "its checker.pyz is not this carole's own: it is from another version, or has been altered. "
    "It was not used here. Do not run it unless you trust the folder's author."
)


def verify(
    files: Annotated[list[str], Argument(metavar="CERTIFICATE...")],
    as_json: Annotated[bool, option("--json", "Print JSON and nothing else.")] = False,
    table: Annotated[Text, option("--table FILE", "Check too that each is about it.")] = None,
    answers: Annotated[Text, option("--answers FILE", "Check too Wordle's answers.")] = None,
    guesses: Annotated[Text, option("--guesses FILE", "And its further guesses.")] = None,
    lean: Annotated[bool, option("--lean", "Check too with the checker proved in Lean.")] = False,
    jobs: Annotated[Text, option("--jobs N", "At most N cores. Default: all.")] = None,
    **how: Any,
) -> int:
    """Check certificates, and print each claim in words.

    A folder that --certificate made for a range is checked as a whole.
    With --table, give the options for reading it that `carole tree` had.
    With --answers, give the --guesses that `carole wordle` had.
    """
    from carole.api.verify import FolderAudit, Verifier
    from carole.proofs.checker.manifest import is_table

    max_size = how.pop("max_size")
    verifier = Verifier(table, max_size, cast("Reading", how), lean, jobs, answers, guesses)
    status, records, incomplete = ANSWERED, [], False
    inputs = {"table": table, "answers": answers, "guesses": guesses}
    compared = {key: name for key, name in inputs.items() if name is not None}

    def say(line: str) -> None:
        if not as_json:
            print(line, flush=True)

    for file in files:
        record: dict[str, Any] = {"file": file, "accepted": False}
        try:
            found = verifier.audit(file, say) if is_table(file) else verifier.verify(file)
        except carole.Rejected as reason:
            complain(f"{file}: rejected: {reason}")
            status, record["reason"] = max(status, REJECTED), str(reason)
        except InputError as error:
            complain(str(error))
            status, record["reason"] = BAD_INPUT, str(error)
        else:
            if isinstance(found, FolderAudit):
                incomplete |= not found.complete
                record |= {
                    "accepted": found.complete,
                    "cells": [{"cell": name, **stated(c)} for name, c in found.claims.items()],
                    "unchecked": found.unchecked,
                    "unfinished": found.unfinished,
                    "refused": found.refused,
                    "checker": found.checker,
                }
                claims = list(found.claims.values())
                if found.checker == "different":
                    say(f"{printable(file)}: {FOREIGN_CHECKER}")
                say(f"{printable(file)}: {found}{about(compared, claims)}")
            else:
                record |= {"accepted": True, **stated(found)}
                claims = [found]
                say(f"{printable(file)}: accepted. {found}{about(compared, claims)}")
            record |= compared
            if table is not None:
                record["literal"] = taken_literally(claims)
            if lean:
                record["lean"] = True
        records.append(record)
    if as_json:
        print(json.dumps(records if len(records) > 1 else records[0]))
    return status or BOUNDS * incomplete


def taken_literally(claims: Collection["Claim"]) -> bool:
    return any(claim.problem.get("objects") == "rows" for claim in claims)


def about(compared: dict[str, str], claims: Collection["Claim"]) -> str:
    """A sentence to follow the verdict, which names the files that the claims were found to fit."""
    if not compared or not claims:
        return ""
    subject = " and ".join(f"the {key} in {printable(name)}" for key, name in compared.items())
    if taken_literally(claims):
        subject += ', read with --literal: spellings such as "no" and "No" are different replies'
    return f" It is about {subject}."


def stated(claim: "Claim") -> dict[str, str | None]:
    settled = claim.lower == claim.upper
    return {
        "status": "proved" if settled else "bounds",
        "value": str(claim.lower) if settled else None,
        "lower": str(claim.lower),
        "upper": str(claim.upper),
        "claim": str(claim),
    }


# In place of **how, typer is to see the options that `carole tree` has for reading.
PARAMETERS = [
    p for f in (verify, reading) for p in signature(f).parameters.values() if p.name != "how"
]
verify.__signature__ = Signature(PARAMETERS)  # type: ignore[attr-defined]
verify.__annotations__ = {parameter.name: parameter.annotation for parameter in PARAMETERS}
app.command()(verify)

"""How the command line reports on saved certificates: verify, draw, explain and play."""

import json
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Annotated, Any

import carole
from carole.cli.console import Exit, complain, print_result
from carole.core.command import command
from carole.core.options import AsJson, VerifyOptions
from carole.reading.settings import Settings
from carole.subjects.certificates.commands import play
from carole.support.errors import InputError
from carole.support.parameters import InputFile
from carole.support.wording import printable

if TYPE_CHECKING:
    from carole.proofs.checker import Claim
    from carole.subjects.certificates.verifying import FolderAudit

FOREIGN_CHECKER = (
    "its checker.pyz is not this carole's own: it is from another version, or has been altered. "
    "It was not used here. Do not run it unless you trust the folder's author."
)
BY_LEAN = " Lean's verified checker accepts every certificate too."


def show(function: Callable[..., Any], typed: dict[str, Any]) -> int:
    """Run draw, explain or play. A game is printed as it goes, and a saved picture not at all."""
    as_json = typed.pop("as_json", False)
    try:
        result = function(**typed)
    except carole.Rejected as reason:
        complain(f"{typed['certificate']}: rejected: {reason}")
        return Exit.REJECTED
    if function is not play and "path" not in typed:
        if as_json:
            print(json.dumps(result.as_dict()))
        else:
            print_result(result)
    return Exit.ANSWERED


@command("verify")
def verify(
    *files: Annotated[str, InputFile("CERTIFICATE", "A certificate, or a folder of them.")],
    as_json: AsJson = False,
    options: VerifyOptions,
    reading: Settings,
) -> int:
    """Check certificates, and print each claim in words.

    A folder that --certificate made for a range is checked as a whole.
    With --table, give the options for reading it that `carole tree` had.
    With --answers, give the --guesses that `carole wordle` had.
    """
    from carole.subjects.certificates.verifying import FolderAudit, Verifier

    verifier = Verifier(options, reading)
    status = Exit.ANSWERED
    records = []

    def say(line: str) -> None:
        if not as_json:
            print(line, flush=True)

    for file in files:
        record: dict[str, Any] = {"file": file, "accepted": False}
        records.append(record)
        try:
            found = verifier.verify(file, say)
        except carole.Rejected as reason:
            complain(f"{file}: rejected: {reason}")
            record["reason"] = str(reason)
            status = max(status, Exit.REJECTED)
            continue
        except InputError as error:
            complain(str(error))
            record["reason"] = str(error)
            status = Exit.BAD_INPUT
            continue
        if isinstance(found, FolderAudit):
            record |= audited(found)
            claims = [*found.claims.values(), *found.impossible.values()]
            if found.checker == "different":
                say(f"{printable(file)}: {FOREIGN_CHECKER}")
            twice = BY_LEAN if options.lean and claims else ""
            say(f"{printable(file)}: {found}{twice}{about(options, claims)}")
            if reading_then := earlier_reading(claims):
                say(f"{printable(file)}: {reading_then}")
        else:
            record |= {"accepted": True, **stated(found)}
            claims = [found]
            say(f"{printable(file)}: accepted. {found}{about(options, claims)}")
        record |= compared(options)
        if options.table is not None:
            record["literal"] = taken_literally(claims)
            record["reading"] = "earlier" if earlier_reading(claims) else "current"
        if options.lean:
            record["lean"] = True
    if as_json:
        print(json.dumps(records if len(records) > 1 else records[0]))
    if status == Exit.ANSWERED and not all(record["accepted"] for record in records):
        return Exit.BOUNDS  # A folder has cells that are unfinished or unchecked.
    return status


def compared(options: VerifyOptions) -> dict[str, str]:
    """The user's files that each claim was held against."""
    files = {"table": options.table, "answers": options.answers, "guesses": options.guesses}
    return {key: str(name) for key, name in files.items() if name is not None}


def audited(audit: "FolderAudit") -> dict[str, Any]:
    return {
        "accepted": audit.complete,
        "cells": [{"cell": name, **stated(claim)} for name, claim in audit.claims.items()],
        "impossible": [{"cell": name, **stated(claim)} for name, claim in audit.impossible.items()],
        "unchecked": audit.unchecked,
        "unfinished": audit.unfinished,
        "refused": audit.refused,
        "tied": audit.tied,
        "checker": audit.checker,
    }


def taken_literally(claims: Collection["Claim"]) -> bool:
    return any(claim.problem.get("objects") == "rows" for claim in claims)


def earlier_reading(claims: Collection["Claim"]) -> str:
    """The sentences which say that a claim is about the first release's reading, if one is."""
    return max((getattr(claim, "reading", "") for claim in claims), default="")


def about(options: VerifyOptions, claims: Collection["Claim"]) -> str:
    """A sentence to follow the verdict, which names the files that the claims were found to fit."""
    files = compared(options)
    if not files or not claims:
        return ""
    subject = " and ".join(f"the {key} in {printable(name)}" for key, name in files.items())
    if taken_literally(claims):
        subject += ', read with --literal: spellings such as "no" and "No" are different replies'
    return f" It is about {subject}."


def stated(claim: "Claim") -> dict[str, str | None]:
    """A claim for --json. The problem that was asked is the certificate's own."""
    from carole.proofs.certify import judge

    status = judge(claim.problem, claim.lower, claim.upper, claim)
    return {
        "status": status,
        "value": str(claim.lower) if status == "proved" else None,
        "lower": str(claim.lower),
        "upper": str(claim.upper),
        "claim": str(claim),
    }

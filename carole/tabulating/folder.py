"""The folder of a table: certificates, a manifest, the checker, and a journal to resume by."""

import json
import os
from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from carole.proofs.checker import Rejected
from carole.proofs.checker.manifest import MANIFEST, SEPARATE, digest, with_depth, without
from carole.proofs.runnable import CHECKER, runnable_checker
from carole.support.errors import InputError
from carole.support.files import PathLike, naming, open_locked, write_file
from carole.support.numbers import Values
from carole.tabulating.cells import ENDS, EXACT, IMPOSSIBLE, Answer, Cell, unanswered
from carole.tabulating.question import Place, Question, as_texts, file_stem

JOURNAL = "journal.jsonl"
# A result that says who wins has a parameter that its certificate lacks, and a key for the claim.
ALLOWED = "questions"
FEWEST = "fewest"
MOST = "most"  # in its place, where Paul must keep a number alive
RESTATED = ("wins", "game")  # checked figures that only say what the claim itself does


class Folder:
    """It is locked while it is entered. The journal gains a line for each finished cell at once."""

    def __init__(self, path: PathLike, question: Question, command: str, seconds: float) -> None:
        self.path = Path(path)
        self.question = question
        self.command = command
        self.fingerprint, self.resumable = question.fingerprint()
        self.seconds = seconds  # the time limit of each cell
        self.digests: dict[str, str] = {}  # of the certificates, by the cell's name
        self.shared: dict[str, Any] | None = None  # the problem of all the certificates
        self.tied = True  # whether the certificates differ in just the cells' parameters
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{path}: with a range, --certificate names a folder, not a file.")
        if not self.path.parent.is_dir():
            raise InputError(f"{path}: the folder {self.path.parent} does not exist.")
        self.require_own()

    def require_own(self) -> None:
        """Refuse a folder that holds the table of another question."""
        try:
            earlier = json.loads((self.path / MANIFEST).read_bytes())["question"]
        except FileNotFoundError:
            return
        except (ValueError, LookupError, TypeError, RecursionError):
            if (self.path / JOURNAL).is_file():
                return  # It is ours, and damaged.
            raise InputError(
                f"{self.path} has a {MANIFEST} that carole did not write. Name another folder."
            ) from None
        if earlier != self.fingerprint:
            raise InputError(
                f"{self.path} holds the table of another question, or of a file that has changed "
                "since. Name another folder, or remove this one."
            )

    def __enter__(self) -> Self:
        self.new = not self.path.exists()
        self.path.mkdir(exist_ok=True)
        busy = f"{self.path}: another run is writing to this folder."
        self.journal = open_locked(self.path / JOURNAL, busy)
        self.earlier = self.read_journal()
        write_file(self.path / CHECKER, runnable_checker())
        self.first = not (self.path / MANIFEST).exists()
        if self.first:
            self.write_manifest([unanswered(p, "unknown", "") for p in self.question.places])
        return self

    def read_journal(self) -> dict[str, dict[str, Any]]:
        """The undamaged entries for this question, by the cell's name."""
        entries = {}
        self.journal.seek(0)
        line = b"\n"
        for line in self.journal:
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                entry = json.loads(line)
                if entry.pop("sha256") == digest(entry) and entry["question"] == self.fingerprint:
                    entries[entry["name"]] = entry
        if not line.endswith(b"\n"):  # A run was killed in mid-line.
            self.journal.write(b"\n")
        return entries

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # Each line was flushed, so a fault has been raised before.
            self.journal.close()

    def abandon(self) -> None:
        """Nothing could be asked, so a corrected command may have this folder."""
        if self.first and not self.earlier:
            for name in (MANIFEST, CHECKER, JOURNAL):
                (self.path / name).unlink(missing_ok=True)
            with suppress(OSError):
                if self.new:
                    self.path.rmdir()

    def recall(self, place: Place) -> Answer | None:
        """What an earlier run finished, if it is undamaged. Its certificate is not yet checked."""
        name = file_stem(place)
        entry = self.earlier.get(name)
        if not self.resumable or entry is None:
            return None
        cells = [Cell(*parts) for parts in entry["cells"]]
        if entry["certificate"] is None:
            # More time may bring a proof.
            enough = entry["seconds"] is None or entry["seconds"] >= self.seconds
            unproved = all(cell.status == "computed" for cell in cells)
            return Answer(cells, kept=True) if enough and unproved else None
        with suppress(OSError):
            data = (self.path / f"{name}.json").read_bytes()
            if digest(data) == entry["certificate"]:
                return Answer(cells, data, kept=True)
        return None

    def record(self, place: Place, answer: Answer) -> None:
        """Save a cell's certificate, and enter the cell in the journal if it is finished."""
        name = file_stem(place)
        if answer.certificate is not None and answer.problem is not None:
            problem = answer.problem
            if impossible := answer.cells[0]._record.get(IMPOSSIBLE):
                problem = with_depth(problem, impossible["depth"])
            self.tie(problem, place, unstated_by(answer.cells))
            if not answer.kept:
                write_file(self.path / f"{name}.json", answer.certificate)
            self.digests[name] = digest(answer.certificate)
        finished = not answer.interrupted and all(cell.status in EXACT for cell in answer.cells)
        if finished and not answer.kept:
            entry = {
                "question": self.fingerprint,
                "name": name,
                "seconds": self.seconds if self.seconds < float("inf") else None,
                "certificate": self.digests.get(name),
                "cells": [(c.parameters, c._record, c._headline) for c in answer.cells],
            }
            with naming(self.path / JOURNAL):
                self.journal.write(f"{json.dumps(entry | {'sha256': digest(entry)})}\n".encode())
                self.journal.flush()

    def tie(self, problem: dict[str, Any], place: Place, unstated: Container[str]) -> None:
        """Note whether a certificate states its cell's parameters, as a user's game does not."""
        stated = {name: value for name, value in place.items() if name not in unstated}
        try:
            rest = without(problem, as_texts(stated))
        except Rejected:
            self.tied = False
        else:
            self.shared = self.shared or rest
            self.tied &= rest == self.shared

    def manifest_entry(self, cell: Cell) -> dict[str, Any]:
        place = {name: cell.parameters[name] for name in self.question.ranges}
        entry: dict[str, Any] = {"parameters": as_texts(place)}
        entry |= {key: cell._record[key] for key in ("status", *ENDS)}
        name = file_stem(place)
        if len(cell.parameters) > len(place):
            entry["part"] = cell.parameters["strategy"]
        elif cell.lower is not None and name in self.digests:
            entry |= {"file": f"{name}.json", "sha256": self.digests[name]}
            checked = cell._record.get("checked_figures", {})
            figures = {key: checked[key] for key in checked if key not in RESTATED}
            if any(figure != entry["value"] for figure in figures.values()):
                entry["figures"] = figures
        elif IMPOSSIBLE in cell._record and name in self.digests:
            entry["depth"] = cell._record[IMPOSSIBLE]["depth"]
            entry |= {"file": f"{name}.json", "sha256": self.digests[name]}
        return entry

    def verdict_entries(self, cells: list[Cell]) -> list[dict[str, Any]]:
        """For a table of who wins: an entry for each start, with bounds on its fewest questions.

        That is what the certificates claim, and it decides the cell for each number of questions.
        """
        starts = defaultdict(list)
        for cell in cells:
            entry = self.manifest_entry(cell)
            entry["parameters"].pop(ALLOWED, None)
            starts[str(entry["parameters"])].append((entry, claimed_by(cell)))
        return [*map(strongest, starts.values())]

    def write_manifest(self, cells: list[Cell]) -> None:
        """Write what the checker audits: the question, and a line for each cell."""
        unstated = unstated_by(cells) if self.tied else []
        if unstated:
            entries = self.verdict_entries(cells)
        else:
            entries = [strongest([(self.manifest_entry(c), claimed_by(c))]) for c in cells]
        ranges = [
            {"name": name} | extent(values)
            for name, values in self.question.ranges.items()
            if name not in unstated
        ]
        # A folder has the oldest format that can hold it, so that more checkers can read it.
        is_plain = self.tied and not any("values" in entry for entry in ranges)
        is_plain &= not any("depth" in entry or "figures" in entry for entry in entries)
        head = {
            "format": 1 if is_plain else 2,
            "command": self.command,
            "question": self.fingerprint,
            "ranges": ranges,
            "problem": self.shared if self.tied else SEPARATE,
        }
        head["sha256"] = digest(head | {"cells": entries})
        lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
        lines += ['"cells": [', ",\n".join(map(json.dumps, entries)), "]}", ""]
        os.fsync(self.journal.fileno())
        write_file(self.path / MANIFEST, ("{" + "\n".join(lines)).encode())


def extent(values: Values) -> dict[str, Any]:
    """A range as the manifest states it."""
    if isinstance(values, range):
        return {"first": str(values[0]), "last": str(values[-1]), "step": str(values.step)}
    return {"values": [*map(str, values)]}


def claimed_by(cell: Cell) -> Any:
    """For a cell that says who wins, the bounds on the questions that its certificate claims."""
    return cell._record.get(FEWEST) or cell._record.get(MOST)


def unstated_by(cells: list[Cell]) -> list[str]:
    """The parameters that the certificates of these cells leave out on purpose."""
    return [ALLOWED] if any(map(claimed_by, cells)) else []


def strongest(verdicts: list[tuple[dict[str, Any], Any]]) -> dict[str, Any]:
    """One entry for all that the cells of a start say, with the best of their certificates.

    Each cell comes as its own entry and its bounds on the fewest questions, if it has an answer.
    If no one certificate shows it all, the checker will call the entry unchecked.
    """
    answered = [(e, int(ends["lower"]), int(ends["upper"])) for e, ends in verdicts if ends]
    if not answered:
        return verdicts[0][0]
    lower = max(low for _, low, _ in answered)
    upper = min(high for _, _, high in answered)
    entry, low, high = min(answered, key=lambda each: ("file" not in each[0], each[2] - each[1]))
    ends = {"lower": str(lower), "upper": str(upper)}
    if lower < upper:
        # Bounds may leave a cell that was never reached undecided, so the start is unfinished.
        unreached = [each for each, _ in verdicts if each["status"] == "unknown"]
        if unreached:
            return unreached[0]
        return entry | ends | {"status": "bounds", "value": None}
    return (
        entry
        | ends
        | {"status": entry["status"] if low == high else "computed", "value": str(lower)}
    )

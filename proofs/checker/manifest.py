"""A table of results: a folder with a manifest, and a certificate for each cell that has one.

Digests only show damage, since a forger can compute them too. What ties a certificate to its cell
is that it states the cell's own parameters and bounds. docs/guide/ranges.md specifies the manifest.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from math import prod
from operator import contains
from pathlib import Path
from typing import Any

from .envelope import Claim, check_text
from .graded import GIVEN
from .reading import (
    MAX_BYTES,
    Rejected,
    choice,
    digest,
    fields,
    fraction,
    items,
    parse,
    read,
    whole,
)

__all__ = ["MANIFEST", "SEPARATE", "Audit", "check_folder", "digest", "is_table", "without"]

Check = Callable[[bytes], Claim]
MANIFEST = "manifest.json"
SEPARATE = "separate"  # in place of the table's problem, where each cell has one of its own
ANSWER = ("value", "lower", "upper", "file", "figures")  # the keys of a cell that has one
# Where a problem has another word for a parameter than its command has.
WORDS = {("cover", "n"): "length", ("pack", "n"): "length", ("pack", "d"): "distance"}
# The ordinary liar game as a variant, for a table over the number of replies.
ORDINARY_LIAR = {"game": "liar-variant", "replies": "2", "channel": "symmetric", "goal": "find"}


@dataclass(frozen=True)
class Audit:
    """What the checker accepted of a table. Cells are named as in "lies=1, questions=12"."""

    claims: dict[str, Claim]
    unchecked: list[str]
    unfinished: list[str]
    refused: list[str] = field(default_factory=list)  # on the author's word alone
    tied: bool = True  # If not, the cells' names are on that word too, and only the claims hold.
    # The cells where no strategy finishes within the depth, each with the claim that shows it.
    impossible: dict[str, Claim] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """Was something checked, and nothing left unchecked or unfinished?"""
        return bool(self.claims or self.impossible) and not self.unfinished and not self.unchecked

    def __str__(self) -> str:
        proved = sum(claim.lower == claim.upper for claim in self.claims.values())
        counts = {
            "proved": proved,
            "with checked bounds": len(self.claims) - proved,
            "proved impossible": len(self.impossible),
            "UNCHECKED": len(self.unchecked),
            "UNFINISHED": len(self.unfinished),
            "refused": len(self.refused),
        }
        verdict = "accepted in part" if self.unchecked or self.unfinished else "accepted"
        parts = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        any_checked = self.claims or self.impossible
        words = f"{verdict if any_checked else 'nothing was checked'}. Cells: {parts or 'none'}."
        if any_checked and not self.tied:
            words += " Only each cell's own claim was checked, and not that it fits its parameters."
        # Such a problem leaves the value open, since the certificate's author picks the strategy.
        if any(claim.problem.get("strategy") == GIVEN for claim in self.claims.values()):
            words += (
                " A value is only the cost of its certificate's own strategy, which need not be the"
                " best or follow any rule."
            )
        return words


def without(problem: dict[str, Any], parameters: dict[str, str]) -> dict[str, Any]:
    """The problem with null for each of the parameters, all of which it must state as given."""
    rest = {key: list(part) if key == "position" else part for key, part in problem.items()}
    if problem["game"] == "code":
        rest["words"] = None  # Each cell has a code of its own, which its claim names.
    if problem["game"] == "liar" and "replies" in parameters:
        rest |= ORDINARY_LIAR
    for name, value in parameters.items():
        holder: Any = rest
        key: Any = WORDS.get((problem["game"], name), name)
        places = [f"x{i}" for i in range(len(rest.get("position", ())))]
        if name in places:
            holder, key = rest["position"], places.index(name)
        elif key not in rest:
            raise Rejected(f"the certificate does not state {name}")
        if holder[key] != value:
            raise Rejected(f"the certificate is for {name}={holder[key]!a:.40}")
        holder[key] = None
    return rest


def read_ranges(written: Any) -> dict[str, Collection[int]]:
    """The values that each parameter of the table takes."""
    ranges: dict[str, Collection[int]] = {}
    for entry in items(written, "ranges"):
        is_list = type(entry) is dict and "values" in entry
        name = fields(entry, "ranges", "name values" if is_list else "name first last step")["name"]
        if type(name) is not str or not re.fullmatch(r"\w+", name, re.ASCII) or name in ranges:
            raise Rejected("ranges: each needs a name of its own")
        if is_list:
            ranges[name] = {whole(value, "ranges") for value in items(entry["values"], "ranges")}
            if not 0 < len(ranges[name]) == len(entry["values"]):
                raise Rejected(f"ranges: that of {name} is empty, or has a value twice")
        else:
            first, last, step = (whole(entry[key], "ranges") for key in ("first", "last", "step"))
            if not step or not 0 <= last - first < 2**32 * step:
                raise Rejected(f"ranges: that of {name} is empty or enormous")
            ranges[name] = range(first, last + 1, step)
    return ranges


def certified(folder: Path, cell: dict[str, Any], max_bytes: int, check: Check) -> Claim:
    """The claim of the certificate that a cell names."""
    if "part" in cell:
        raise Rejected("a certificate says nothing of a part")
    name = cell["file"]
    if type(name) is not str or not re.fullmatch(r"\w[\w.-]{0,200}", name, re.ASCII):
        raise Rejected("file: expected a plain name")
    if not (folder / name).is_file():
        raise Rejected(f"{name} is missing")
    data = read(folder / name, max_bytes)
    if digest(data) != cell.get("sha256"):
        raise Rejected(f"{name} does not have the digest in the manifest")
    return check(data)


def judge(
    folder: Path, cell: dict[str, Any], shared: Any, max_bytes: int, check: Check
) -> tuple[Claim | None, str]:
    """The claim, if it establishes all that the cell says; and the verdict in words.

    `shared` is the problem of the whole table, with null for each parameter; or SEPARATE.
    """
    status = cell["status"]
    lower = fraction(cell["lower"], "lower")
    upper = None if cell["upper"] is None else fraction(cell["upper"], "upper")
    exact = status != "bounds"
    fitting = lower == upper or (not exact and (upper is None or lower < upper))
    if cell["value"] != (cell["lower"] if exact else None) or not fitting:
        raise Rejected("its value, bounds and status do not fit together")
    says = f"{lower}" if exact else f"[{lower}, {'inf' if upper is None else upper}]"
    if "file" not in cell:
        if status == "proved":
            raise Rejected("it is marked proved, but has no certificate")
        if "figures" in cell:
            raise Rejected("it has figures, but no certificate")
        return None, f"{says}, UNCHECKED: it has no certificate."
    claim = certified(folder, cell, max_bytes, check)
    if shared not in (None, SEPARATE) and without(claim.problem, cell["parameters"]) != shared:
        raise Rejected("the certificate is about another problem than the table")
    if cell.get("figures", claim.figures) != claim.figures:
        raise Rejected(f"it has other figures than its certificate, which says: {claim}")
    same = (claim.lower, claim.upper) == (lower, upper)
    weaker = upper is not None and claim.lower <= lower <= upper <= claim.upper
    if not same and (status == "proved" or not weaker):
        raise Rejected(f"it says {says}, but its certificate says: {claim}")
    if shared is None:
        return None, f"{says}, UNCHECKED: nothing ties the parameters to its certificate: {claim}"
    if not same:
        return None, f"{says}, UNCHECKED: its certificate says less: {claim}"
    if shared == SEPARATE:
        return claim, f"{says}, accepted as this claim only. {claim}"
    return claim, f"{says}, accepted. {claim}"


def with_depth(problem: dict[str, Any], depth: str) -> dict[str, Any]:
    """For a problem about the least worst case, that about the least mean within a depth."""
    if problem.get("minimize") != "worst" or "strategy" in problem:
        raise Rejected("the certificate is not about the least worst case")
    return problem | {"minimize": "mean", "depth": depth}


def judge_refusal(
    folder: Path, cell: dict[str, Any], shared: Any, max_bytes: int, check: Check
) -> tuple[Claim, str]:
    """The claim that shows that no strategy finishes within a cell's `depth`; and so in words."""
    answered = any(cell.get(key) is not None for key in ANSWER if key != "file")
    if cell["status"] != "refused" or answered or "file" not in cell:
        raise Rejected("a cell with a depth must be refused, with a certificate and no answer")
    depth = fraction(cell["depth"], "depth")
    claim = certified(folder, cell, max_bytes, check)
    asked = with_depth(claim.problem, cell["depth"])
    if shared != SEPARATE and without(asked, cell["parameters"]) != shared:
        raise Rejected("the certificate is about another problem than the table")
    if claim.lower <= depth:
        raise Rejected(f"it says that {depth} is too little, but its certificate says: {claim}")
    verdict = "accepted as this claim only" if shared == SEPARATE else "accepted"
    return claim, f"no strategy finishes within {depth}, {verdict}. {claim}"


def read_manifest(folder: Path, max_bytes: int) -> Any:
    """A folder's manifest, with the right keys and format."""
    if not (folder / MANIFEST).is_file():
        raise Rejected(f"{MANIFEST} is missing")
    manifest = parse(read(folder / MANIFEST, max_bytes), lambda: None)
    fields(manifest, MANIFEST, "format command question ranges problem cells sha256")
    if type(manifest["format"]) is not int or manifest["format"] not in (1, 2):
        raise Rejected('this checker reads manifests with "format": 1 or 2')
    return manifest


def check_folder(
    path: str | Path,
    max_bytes: int = MAX_BYTES,
    say: Callable[[str], object] = str,
    check: Check = check_text,
) -> Audit:
    """Check each cell, and `say` the verdict on it. Raises Rejected at the first that fails."""
    folder = Path(path) if Path(path).is_dir() else Path(path).parent
    manifest = read_manifest(folder, max_bytes)
    ranges = read_ranges(manifest["ranges"])
    audit = Audit({}, [], [], tied=manifest["problem"] not in (None, SEPARATE))
    places, labels = set(), set()
    for i, cell in enumerate(items(manifest["cells"], "cells")):
        optional = "file sha256 part figures depth"
        fields(cell, f"cell {i}", "parameters status value lower upper", optional)
        given = fields(cell["parameters"], f"cell {i}", " ".join(ranges))
        place = tuple(whole(given[name], f"cell {i}") for name in ranges)
        label = ", ".join(f"{name}={given[name]}" for name in ranges)
        if "part" in cell:
            label += f", {cell['part']!a:.40}"
        try:
            if label in labels or not all(map(contains, ranges.values(), place)):
                raise Rejected("it is listed twice, or lies outside the ranges")
            status = choice(cell["status"], "status", "proved computed bounds refused unknown")
            claim: Claim | None
            if "depth" in cell:
                claim, words = judge_refusal(folder, cell, manifest["problem"], max_bytes, check)
            elif status not in ("refused", "unknown"):
                claim, words = judge(folder, cell, manifest["problem"], max_bytes, check)
            elif any(cell.get(key) is not None for key in ANSWER):
                raise Rejected(f"it is marked {status}, but has an answer")
            else:
                claim, words = None, f"no answer ({status})."
        except Rejected as reason:
            raise Rejected(f"the cell {label}: {reason}") from None
        places.add(place)
        labels.add(label)
        if claim is not None:
            accepted = audit.impossible if status == "refused" else audit.claims
            accepted[label] = claim
        elif status == "refused":
            audit.refused.append(label)
        elif status == "unknown":
            audit.unfinished.append(label)
        else:
            audit.unchecked.append(label)
        say(f"{label}: {words}")
    if len(places) != prod(map(len, ranges.values())):
        raise Rejected("a cell of the ranges is missing from the manifest")
    if manifest.pop("sha256") != digest(manifest):
        raise Rejected("the manifest has been altered: it does not have its own digest")
    return audit


def is_table(path: str | Path) -> bool:
    """Is this a folder of results, or its manifest, rather than one certificate?"""
    return Path(path).is_dir() or Path(path).name == MANIFEST

"""Codes, side by side with komm, GUAVA and C programs. Each run starts from a bare matrix."""

import io
import json
import resource
import shutil
import subprocess
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

import carole
from benchmarks.report import agree, figure, table
from benchmarks.shared import SHARED, rival_program
from carole.exact.codes.cosets import to_digits, to_number
from carole.exact.codes.counting import dual_weights
from carole.exact.codes.families import linear_lexicode
from carole.exact.codes.field import galois
from carole.exact.codes.linear import LinearCode
from carole.proofs.checker import check_text

Timed = tuple[Any, float]

NAMES = {"bch63_45": "BCH [63,45]", "bch63_36": "BCH [63,36]", "random60_30": "random [60,30]"}
ROUNDS = 3
LONGEST_LEXICODE = 24
GAP = ["gap", "-q", "-b", "-A", "-T", "-r"]


def reference_code(name: str) -> LinearCode:
    facts = json.loads((SHARED / "reference" / "linear_codes.json").read_text())[name]
    rows = [to_digits(row, 2, facts["n"]) for row in facts["generator_rows"]]
    return LinearCode.spanned_by(galois(2), rows)


def warm_up(folder: Path) -> None:
    code = linear_lexicode(48, 12)
    agree(sum(code.weights), code.size)


def timed(work: Callable[[], object]) -> Timed:
    start = process_time()
    return work(), process_time() - start


def ours(name: str, attribute: str) -> Timed:
    rows = reference_code(name).generator_matrix
    return fastest(
        lambda: timed(lambda: getattr(LinearCode.spanned_by(galois(2), rows), attribute))
    )


def fastest(run: Callable[[], Timed]) -> Timed:
    """The best of a few runs; of one, if it is long."""
    runs = [run()]
    while len(runs) < ROUNDS and runs[0][1] < 2.5:
        runs.append(run())
    return min(runs, key=lambda result: result[1])


def program(command: list[str], text: str = "") -> Timed:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return output, used() - start


def in_c(folder: Path, name: str, attribute: str) -> Timed:
    """linear.c, on the smaller of the code and its dual. Its time leaves out MacWilliams's step."""
    code = reference_code(name)
    weigh, dual = attribute == "weights", code.dimension > code.checks
    rows = code.check_matrix.T if not weigh else (code.dual() if dual else code).generator_matrix
    command = [rival_program("linear", folder), "w" if weigh else "r"]
    text = " ".join(str(to_number(row, 2)) for row in rows.tolist())
    output, seconds = fastest(lambda: program(command, text))
    counts = [*map(int, output.split())][: code.length + 1]
    return len(counts) - 1 if not weigh else dual_weights(counts) if dual else counts, seconds


def in_guava(questions: list[tuple[LinearCode, str]]) -> list[Timed]:
    """GUAVA's answers, timed within GAP. None where it fails with an error."""
    script = ['LoadPackage("guava", false);;', 'SetPrintFormattingStatus("*stdout*", false);;']
    for code, function in questions:
        p, q = code.field.prime, code.base
        element = f"x -> Sum([0..{code.field.degree - 1}], i -> QuoInt(x, {p}^i) * Z({q})^i)"
        rows = f"List({code.generator_matrix.tolist()}, row -> List(row, {element}))"
        script += [
            f"C := GeneratorMatCode({rows}, GF({q}));; start := Runtime();;",
            'answer := "null";;',
            f"answer := {function}(C);;",
            'Print("\\n= [", answer, ",", Runtime() - start, "]\\n");',
        ]
    output, _ = program(GAP, "\n".join([*script, "QUIT;"]))
    answers = [json.loads(line[1:]) for line in output.splitlines() if line.startswith("=")]
    agree(len(questions), len(answers))
    return [(answer, milliseconds / 1000) for answer, milliseconds in answers]


def guava_program() -> str | None:
    """Where GUAVA keeps its C program for the minimum distance; None without GUAVA."""
    script = (
        'SizeScreen([4096]);; if LoadPackage("guava", false) = true then '
        'Print(Filename(DirectoriesPackagePrograms("guava"), "minimum-weight")); fi; QUIT;'
    )
    path = program(GAP, script)[0].strip() if shutil.which("gap") else ""
    return path if Path(path).is_file() else None


def minimum_weight(path: str, folder: Path, name: str) -> Timed:
    code, file = reference_code(name), folder / "generator.txt"
    header = f"{code.dimension} {code.length} 2"
    np.savetxt(file, code.generator_matrix, fmt="%d", header=header, comments="")
    output, seconds = fastest(lambda: program([path, str(file)]))
    return int(output.rpartition("Minimum weight:")[2].split()[0]), seconds


def race(job: str, own: Timed, peer: str, theirs: Timed | None) -> list[str]:
    if theirs is None:
        return [job, figure(own[1]), peer, "not installed", ""]
    agree(own[0], theirs[0])
    return [job, figure(own[1]), peer, figure(theirs[1]), figure(theirs[1] / own[1])]


def codes(folder: Path) -> str:
    komm: Any = __import__("komm") if find_spec("komm") else None
    guava = guava_program()

    def komm_lexicode() -> Timed:
        with redirect_stderr(io.StringIO()):  # its progress bar
            rows, seconds = timed(lambda: komm.Lexicode(48, 12).generator_matrix)
        return LinearCode.spanned_by(galois(2), rows), seconds

    def c_lexicode() -> Timed:
        output, seconds = program([rival_program("lexicode", folder), "48", "12"])
        columns = [to_digits(int(value), 2, 27) for value in output.split()[2::3]]
        return LinearCode.checked_by(galois(2), np.array(columns[::-1]).T), seconds

    rival_program("lexicode", folder)
    own = fastest(lambda: timed(lambda: linear_lexicode(48, 12)))
    lines = [
        race("Lexicode (48,12)", own, "komm", komm and komm_lexicode()),
        race("Lexicode (48,12)", own, "lexicode.c", fastest(c_lexicode)),
    ]
    for name, attribute, function in (
        ("bch63_36", "weights", "WeightDistribution"),
        ("bch63_45", "covering_radius", "CoveringRadius"),
    ):
        theirs = in_guava([(reference_code(name), function)])[0] if guava else None
        job = f"{NAMES[name]}, {attribute.replace('_', ' ')}"
        lines.append(race(job, ours(name, attribute), "GUAVA", theirs))
    for name, attribute in (("random60_30", "weights"), ("bch63_36", "covering_radius")):
        job = f"{NAMES[name]}, {attribute.replace('_', ' ')}"
        lines.append(race(job, ours(name, attribute), "linear.c", in_c(folder, name, attribute)))
    for name in ("random60_30", "bch63_36"):
        theirs = minimum_weight(guava, folder, name) if guava else None
        job = f"{NAMES[name]}, distance"
        lines.append(race(job, ours(name, "distance"), "GUAVA's minimum-weight", theirs))
    lines.append(
        ["Lexicode (64,12)", figure(timed(lambda: linear_lexicode(64, 12))[1]), "", "", ""]
    )
    figures = table(["Job", "carole, s", "Peer", "Peer, s", "Times faster"], lines)
    return f"{figures}\n\n{agreement(bool(guava), komm)}"


def agreement(guava: bool, komm: Any) -> str:
    """Random codes, on which the peers must find what carole does."""
    random = np.random.default_rng(0)
    shapes = [(2, 16, 30), (2, 15, 31), (2, 8, 20), (3, 9, 16), (4, 7, 12), (5, 4, 8), (9, 3, 6)]
    samples = [
        LinearCode.spanned_by(galois(q), random.integers(q, size=(k, n))) for q, k, n in 3 * shapes
    ]
    found = [[code.distance, code.weights, code.covering_radius] for code in samples]
    said = []
    if guava:
        functions = "MinimumDistance", "WeightDistribution", "CoveringRadius"
        answers = in_guava([(code, function) for code in samples for function in functions])
        pairs = zip((value for values in found for value in values), answers, strict=True)
        given = [(own, theirs) for own, (theirs, _) in pairs if theirs is not None]
        agree(*zip(*given, strict=True))
        said.append(
            f"on {len(samples)} random codes in bases 2 to 9, GUAVA agrees in all the "
            f"{len(given)} answers that it gives, and stops with an error in "
            f"{len(answers) - len(given)}"
        )
    if komm:
        binary = [pair for pair in zip(samples, found, strict=True) if pair[0].base == 2]
        for code, values in binary:
            peer = komm.BlockCode(generator_matrix=code.generator_matrix.astype(int))
            weights = [*map(int, peer.codeword_weight_distribution())]
            agree(values, [peer.minimum_distance(), weights, peer.covering_radius()])
        said.append(f"komm agrees on {len(binary)} random binary codes")
    return f"Distance, weights and covering radius: {'; '.join(said) or 'no peer is installed'}."


def code_proofs(folder: Path) -> str:
    """It takes about 6 seconds."""
    code = carole.code
    lengths = range(1, LONGEST_LEXICODE + 1)
    families = {
        "Both Golay codes": [partial(code.golay, base=q) for q in (2, 3)],
        "Hamming codes to length 1,023": [partial(code.hamming, r) for r in range(1, 11)],
        "Vasil'ev codes to length 31": [partial(code.vasilev, r) for r in range(2, 6)],
        f"Binary lexicodes to length {LONGEST_LEXICODE}": [
            partial(code.lexicode, n, d) for n in lengths for d in range(1, n + 1)
        ],
        "The ternary lexicode (11,5)": [partial(code.lexicode, 11, 5, base=3)],
    }
    lines = []
    for name, commands in families.items():
        results = [command(check=False) for command in commands]
        checks = [timed(partial(check_text, bytes(r.certificate or b""))) for r in results]
        agree([r.value for r in results], [claim.upper for claim, _ in checks])
        lines.append([name, len(results), figure(max(seconds for _, seconds in checks))])
    return table(["Codes", "Certificates", "Slowest check, CPU s"], lines)


SECTIONS = (codes, code_proofs)

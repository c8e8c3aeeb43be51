"""Reading a table and checking its certificate, at a usual size and at ten times that."""

import csv
import json
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

import carole
from benchmarks.report import agree, figure, table
from carole import verify

ROWS, QUESTIONS, GROWTH = 1000, 40, 10
Rows = list[list[str]]


def generated(rows: int, questions: int) -> Rows:
    draw = random.Random(0)
    body = ([f"o{i}", *draw.choices("0123", k=questions)] for i in range(rows))
    return [["name", *(f"q{q}" for q in range(questions))], *body]


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_json(path: Path, rows: Rows) -> None:
    path.write_text(json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]))


def write_nexus(path: Path, rows: Rows) -> None:
    sizes = f"ntax={len(rows) - 1} nchar={len(rows[0]) - 1}"
    game = "".join(f"{name} {''.join(cells)}\n" for name, *cells in rows[1:])
    path.write_text(f"#NEXUS\nbegin data; dimensions {sizes}; matrix\n{game}; end;")


def write_xlsx(path: Path, rows: Rows) -> None:
    import openpyxl  # type: ignore[import-untyped]

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(path)


WRITERS = {"CSV": write_csv, "JSON": write_json, "NEXUS": write_nexus, "xlsx": write_xlsx}


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of up to five runs, in about a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def measure(folder: Path, rows: int, questions: int) -> dict[str, float]:
    cells, times = generated(rows, questions), {}
    for name, write in WRITERS.items():
        write(path := folder / f"growth.{name.lower()}", cells)
        agree(len(carole.read_table(path).secrets), rows)
        times[f"Reading {name}"] = seconds(partial(carole.read_table, path))
    result = carole.solve(carole.read_table(path := folder / "growth.csv"), time_limit=2)
    if result.certificate is None:
        raise AssertionError("no certificate within the time limit")
    times["`verify`"] = seconds(partial(verify, result.certificate))
    times["`verify --table`"] = seconds(partial(verify, result.certificate, table=path))
    return times


def growth(folder: Path) -> str:
    shapes = ((ROWS, QUESTIONS), (GROWTH * ROWS, QUESTIONS), (ROWS, GROWTH * QUESTIONS))
    usual, taller, wider = (measure(folder, *shape) for shape in shapes)
    lines = [
        [step, *map(figure, (1000 * time, taller[step] / time, wider[step] / time))]
        for step, time in usual.items()
    ]
    sizes = [f"{GROWTH} times the {what}, times as long" for what in ("rows", "questions")]
    return table(["Step", f"{ROWS:,} rows of {QUESTIONS} questions, ms", *sizes], lines)


def warm_up(folder: Path) -> None:
    write_csv(path := folder / "growth.csv", generated(50, 10))
    carole.solve(carole.read_table(path))


SECTIONS = (growth,)

"""Write results.md: `make results`. Nothing has a time limit, so every machine gets the same."""

from pathlib import Path

import carole
from carole.tabulating.sheet import entry, marked

PAGE = Path(__file__).with_suffix(".md")
DAVIS = ["find-ones", "try-possible", "minimizing", "minimizing-candidates"]
INTRODUCTION = """# Results

`make results` computes this page anew; no value comes from a stored table. An unmarked value is
**proved**: the checker accepted its certificate. A star marks one that is **computed**: exact,
with no certificate. Add `--certificate DIR` to a command to
[keep the evidence](../guide/ranges.md#certified-tables)."""


def section(title, words, commands, columns):
    """`columns` has the headings as its keys."""
    rows = [columns, ["---:"] * len(columns), *zip(*columns.values(), strict=True)]
    lines = (f"| {' | '.join(map(str, row))} |".replace("*", r"\*") for row in rows)
    shown = "\n".join(f"    carole {command}" for command in commands)
    return "\n\n".join([f"## {title}", words, shown, "\n".join(lines)])


def column(table, **where):
    return [marked(cell) for cell in table if where.items() <= cell.parameters.items()]


def liar(most=30):
    table = carole.tabulate(carole.liar, questions=f"1..{most}", lies="1..4")
    spencer = carole.tabulate(carole.spencer, **table.ranges).show("formula")
    columns = {"q": table.ranges["questions"]}
    for k in table.ranges["lies"]:
        truth = column(table, lies=k)
        columns[f"ans_{k}(q)"] = truth
        tested = [cell for cell in spencer if cell.parameters["lies"] == k]
        columns[f"Spencer, k = {k}"] = [
            "=" if entry(cell) == true else marked(cell)
            for cell, true in zip(tested, truth, strict=True)
        ]
    words = (
        "ans_k(q) is the most numbers that q questions tell apart despite k lies. Beside it is the "
        "largest n that passes\n[Spencer's test](spencer.md), or = if that is the same. His test "
        "is not defined for q < k."
    )
    ranges = f"--questions 1..{most} --lies 1..4"
    return section(
        "The liar game", words, [f"liar {ranges}", f"spencer {ranges} --show formula"], columns
    )


def variants(most=24):
    columns = {"q": range(1, most + 1)}
    commands = []
    for heading, flag, lies, options in (
        ("3 replies", "--replies 3", range(1, 4), {"replies": 3}),
        ("half-lies", "--half-lies", range(1, 2), {"half_lies": True}),
        ("pathological", "--pathological", range(1, 4), {"pathological": True}),
    ):
        table = carole.tabulate(carole.liar, questions=columns["q"], lies=lies, **options)
        columns |= {f"{heading}, k = {k}": column(table, lies=k) for k in lies}
        spelt = f"1..{lies[-1]}" if len(lies) > 1 else "1"
        commands.append(f"liar --questions 1..{most} --lies {spelt} {flag}")
    words = (
        "[The variants](liar-variants.md), with q questions and k lies. With three replies or "
        "half-lies, the value is the most numbers\nthat Paul tells apart. In the pathological "
        "game it is the fewest of which he can keep one alive."
    )
    return section("Variants of the liar game", words, commands, columns)


def every_q(most=8):
    table = carole.tabulate(carole.spencer, questions="all", lies=f"1..{most}")
    columns = {"k": table.ranges["lies"], "q_0": column(table)}
    words = (
        "For every q >= q_0, Paul wins just if n passes Spencer's test, and no smaller q_0 >= k "
        "will do. This rests on\n[a proof](../certificates/spencer.md), formal in Lean, that "
        "reduces it to finitely many certified games. We claim no novelty."
    )
    command = f"spencer --questions all --lies 1..{most}"
    return section("The liar game for every number of questions", words, [command], columns)


def pathological(most=3):
    table = carole.tabulate(carole.spencer, questions="all", lies=f"1..{most}", pathological=True)
    columns = {"k": table.ranges["lies"], "q_0": column(table)}
    words = (
        "For every q >= q_0, Paul keeps one of n numbers alive just if n passes\n"
        "[that game's test](../certificates/spencer.md#the-pathological-game), and no smaller "
        "q_0 >= k will do. This proof is formal in Lean too."
    )
    command = f"spencer --questions all --lies 1..{most} --pathological"
    return section("The pathological game for every number of questions", words, [command], columns)


def totals(table):
    return column(table.show("total"))


def bits(most=12):
    sections, sizes = [], range(1, most + 1)
    for goal, title, figures, words in (
        ("worst", "worst case", column, "The guesses until the secret is known, at the most."),
        ("mean", "total", totals, "The guesses summed over all secrets: 2^n times the mean."),
    ):
        best = carole.tabulate(carole.bits, sizes, minimize=goal)
        columns = {"n": sizes, "optimum": figures(best)}
        for name in DAVIS:
            table = carole.tabulate(carole.bits, sizes, minimize=goal, strategy=name)
            columns[name] = figures(table)
        words += "\nThe optimum is beside [Davis's strategies](strategies.md)."
        words += " For each of those the checker replayed the tree,\nand confirmed every guess."
        command = f"bits 1..{most} --minimize {goal}"
        if figures is totals:
            command += " --show total"
        commands = [command, f"{command} --strategy {DAVIS[0]}"]
        sections.append(section(f"The bit game: {title}", words, commands, columns))
    return "\n\n".join(sections)


def hats(most=8):
    sizes = range(1, most + 1)
    columns = {
        "n": sizes,
        "best chance": column(carole.tabulate(carole.hats, sizes)),
        "K(n,1)": column(carole.tabulate(carole.code.cover, sizes)),
    }
    words = (
        "The best chance for n players in [the hat game](hats.md) is 1 - K(n,1)/2^n, where K(n,1) "
        "is the size of the least\ncovering code."
    )
    return section("Hats", words, [f"hats 1..{most}", f"code cover 1..{most}"], columns)


def lexicodes(most=24):
    lengths = range(8, most + 1)
    table = carole.tabulate(carole.code.lexicode, lengths, "3..8", only="size")
    columns = {"n": lengths} | {f"d = {d}": column(table, d=d) for d in table.ranges["d"]}
    words = "The number of words in the binary [lexicode](codes.md) of length n and distance d."
    return section("Lexicodes", words, [f"code lexicode 8..{most} 3..8 --only size"], columns)


def cards(ranks=13):
    results = carole.cards(ranks=ranks).results
    columns = {"strategy": results}
    for key, heading in (("correct", "correct turns a game"), ("error", "mean error a turn")):
        columns[heading] = [f"{float(getattr(r, key)):.6f}*" for r in results.values()]
    words = (
        f"[The card game](cards.md) on {ranks} ranks in 4 suits: six methods, and the two optima. "
        "These are exact fractions,\nrounded here; `--json` prints them in full."
    )
    return section("Cards", words, [f"cards --ranks {ranks}"], columns)


if __name__ == "__main__":
    sections = [every_q, liar, variants, pathological, bits, hats, lexicodes, cards]
    parts = [INTRODUCTION, *(write() for write in sections)]
    PAGE.write_text("\n\n".join(parts) + "\n", encoding="utf-8")

"""Draw the gallery, and the README's picture: `make gallery`."""

from pathlib import Path

import carole

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"


def main(folder: Path) -> None:
    digits = carole.tree(EXAMPLES / "digits.csv")
    for suffix in (".svg", ".txt", ".html", ".tex", ".mmd"):
        digits.draw(folder / f"digits{suffix}")
    carole.tree(EXAMPLES / "dictionary.txt").draw(folder / "dictionary.svg", direction="down")
    carole.bits(5).draw(folder / "bits.svg")
    carole.mastermind(4, 6).draw(folder / "mastermind.svg")
    carole.liar(16, lies=1).draw(folder / "liar-16.svg")
    two_lies = carole.liar(4, lies=2).certificate
    for notation in ("vectors", "chips"):
        carole.draw(two_lies, folder / f"liar-{notation}.svg", notation=notation, bare=True)
    million = carole.liar(10**6, lies=1).certificate
    for suffix in (".svg", ".html"):
        carole.draw(million, folder / f"liar-million{suffix}")


if __name__ == "__main__":
    main(HERE)

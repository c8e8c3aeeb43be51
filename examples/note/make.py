"""Build a short note from carole's files, with no editing: python make.py FOLDER.

The folder gets the table, the figures, the referee's certificates and note.pdf.
"""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

COMMANDS = [
    'liar "2^(1..20)" --lies 1..8 --bare -o questions.tex --certificate certificates',
    "liar 16 --lies 1 --bare --notation vectors --draw vectors.tex",
    "liar 16 --lies 1 --bare --notation chips --draw chips.tex",
    "verify certificates",
]
LATEX = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "note.tex"]


def make(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).with_name("note.tex"), folder / "note.tex")
    for command in COMMANDS:
        print(f"carole {command}", flush=True)
        words = [sys.executable, "-m", "carole", *shlex.split(command)]
        subprocess.run(words, cwd=folder, check=True)
    for _ in range(2):  # The second run fills in the references.
        subprocess.run(LATEX, cwd=folder, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    make(Path(sys.argv[1]))

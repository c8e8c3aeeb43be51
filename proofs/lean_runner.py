"""Running the checker that is proved sound in Lean. It is built on first use."""

import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from carole.proofs.checker import Rejected
from carole.support.errors import InputError
from carole.support.programs import run_program
from carole.support.wording import printable

SOURCES = Path(__file__).with_name("lean")
PROGRAM = "carole-check.exe" if os.name == "nt" else "carole-check"
ACCEPTED, REJECTED, UNSUPPORTED = "accepted: ", "rejected: ", "not supported: "


def sources() -> dict[str, bytes]:
    """The files from which the program is built, by their names in the Lean project."""
    names = ("lakefile.toml", "lean-toolchain", "*.lean", "Carole/**/*.lean")
    files = sorted(file for name in names for file in SOURCES.glob(name))
    return {file.relative_to(SOURCES).as_posix(): file.read_bytes() for file in files}


def version() -> str:
    """The version of Lean that the sources ask for."""
    return (SOURCES / "lean-toolchain").read_text(encoding="utf-8").strip().rpartition(":v")[2]


def find_lake() -> str | None:
    """Lean's build tool."""
    return shutil.which(os.environ.get("CAROLE_LAKE") or "lake")


@cache
def digest() -> str:
    """A name for these sources, so that a change to them makes a new program."""
    return hashlib.sha256(repr(sources()).encode()).hexdigest()[:16]


def location() -> Path:
    """Where the program for these sources is kept. The installation itself may be read-only."""
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    except RuntimeError:
        raise InputError("Set XDG_CACHE_HOME to a folder for the Lean checker.") from None
    return home.absolute() / "carole" / f"lean-{digest()}" / PROGRAM


def build(target: Path) -> None:
    """Check the proofs and compile. The program appears whole or not at all."""
    if (found := find_lake()) is None:
        raise InputError(
            f"--lean needs Lean {version()}, but its program `lake` was not found. Install it with "
            f"`conda install -c conda-forge lean4={version()}`, or with elan. Then put `lake` on "
            "PATH, or give its path in CAROLE_LAKE."
        )
    lake = Path(found).absolute()
    logging.getLogger("carole").warning("Building the Lean checker: a few minutes, this once.")
    # Lean's C compiler is beside `lake`, in an environment that need not be active.
    path = os.pathsep.join([str(lake.parent), os.environ.get("PATH", os.defpath)])
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        for name, content in sources().items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        done = run_program(
            [lake, "build", "--quiet", "--wfail"],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if done.returncode:
            lines = done.stdout.decode(errors="replace").splitlines() or ["nothing"]
            said = next((line for line in lines if line.startswith(("error", "warning"))), lines[0])
            raise InputError(
                f"The Lean checker could not be built. It needs Lean {version()}, and {lake} "
                f"said: {printable(said)}"
            )
        Path(folder, ".lake", "build", "bin", PROGRAM).replace(target)


def program() -> Path:
    """The path of the program, which is built if it is not there yet."""
    target = location()
    try:
        if not target.exists():
            build(target)
    except OSError as error:
        raise InputError(
            f"The Lean checker could not be built in {target.parent}: {error.strerror}. "
            "XDG_CACHE_HOME chooses another folder."
        ) from None
    return target


def check(data: bytes, jobs: int = 1) -> str:
    """The claim that Lean accepted, in its own words. Raises Rejected, or InputError.

    The lemmas of a game with listed secrets are shared among `jobs` threads.
    """
    path = program()
    environment = os.environ | {"LEAN_NUM_THREADS": str(jobs)}
    try:
        done = run_program([path], input=data, capture_output=True, env=environment)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Delete it, and it is built again.") from None
    line = printable(done.stdout.decode(errors="replace").removesuffix("\n").removesuffix("\r"))
    if done.returncode == 0 and line.startswith(ACCEPTED):
        return line.removeprefix(ACCEPTED)
    if line.startswith(REJECTED):
        raise Rejected(f"by the Lean checker: {line.removeprefix(REJECTED)}")
    if line.startswith(UNSUPPORTED):
        raise InputError(f"Not supported by the Lean checker: {line.removeprefix(UNSUPPORTED)}.")
    raise InputError(
        f"The Lean checker stopped with status {done.returncode} and no verdict. Memory may have "
        f"run out. If {path} is damaged, delete it, and it is built again."
    )

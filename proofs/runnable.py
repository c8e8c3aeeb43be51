"""The checker as one file that Python runs. `carole verify` imports this, so it stays light."""

import io
import zipfile
from importlib.resources import files

CHECKER = "checker.pyz"
START = """import pathlib, sys
from checker.__main__ import main
sys.exit(main(str(pathlib.Path(__file__).parent.parent)))
"""


def runnable_checker() -> bytes:
    """The checker's very files, in a zip archive that Python runs."""
    sources = {
        f"checker/{source.name}": source.read_bytes()
        for source in files("carole.proofs.checker").iterdir()
        if source.name.endswith(".py")
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, source in sorted((sources | {"__main__.py": START.encode()}).items()):
            entry = zipfile.ZipInfo(name)  # with no date, so that the bytes are always the same
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, source)
    return data.getvalue()

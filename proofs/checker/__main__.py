"""`python -I proofs/checker FILE...` checks certificates with nothing installed."""

import argparse
import importlib.util
import os
import sys
from pathlib import Path


def main() -> int:
    # A folder that is run as a program is no package yet, so load it as one.
    spec = importlib.util.spec_from_file_location("checker", Path(__file__).parent / "__init__.py")
    if spec is None or spec.loader is None:
        raise ImportError("the checker's files are incomplete")
    checker = sys.modules["checker"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(checker)

    parser = argparse.ArgumentParser(description="Check certificates and print their claims.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--max-size", type=int, default=checker.MAX_BYTES, metavar="BYTES")
    arguments = parser.parse_args()
    status = 0
    for name in arguments.files:
        try:
            claim = checker.check_file(name, arguments.max_size)
            os.write(1, f"{name!a}: accepted. {claim}\n".encode())
        except checker.Rejected as reason:
            print(f"{name!a}: rejected: {reason}", file=sys.stderr)
            status = max(status, 1)
        except (OSError, MemoryError) as error:
            print(f"{name!a}: no verdict: {str(error) or 'out of memory'}", file=sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    sys.exit(main())

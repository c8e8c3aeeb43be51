"""How large a table may be. One option raises all the limits, in proportion."""

from dataclasses import dataclass

MIB = 2**20
DEFAULT_SIZE = 256 * MIB
DEFAULTS = {"bytes": DEFAULT_SIZE, "rows": 100_000, "columns": 16_384, "cells": 50_000_000}
MARGIN = 100  # rows and columns around a table that are not part of it: titles, headings, notes


@dataclass(frozen=True)
class Limits:
    """The limits on a table, which follow from the largest size of a file."""

    size: int = DEFAULT_SIZE  # of a file, unpacked

    def of(self, unit: str) -> int:
        """The most bytes, rows, columns or cells.

        >>> Limits().of("rows"), Limits(2**30).of("rows"), Limits(2**10).of("rows")
        (100000, 400000, 100000)
        """
        if unit == "bytes":
            return self.size
        return DEFAULTS[unit] * max(self.size, DEFAULT_SIZE) // DEFAULT_SIZE

    def excess(self, **counts: int) -> str | None:
        """The complaint about the first count that is over its limit, if there is one."""
        for unit, count in counts.items():
            if count > (limit := self.of(unit)):
                amount = f"{limit:,} {unit}"
                if unit == "bytes":
                    amount = (
                        f"{amount} unpacked" if limit % MIB else f"{limit // MIB:,} MiB unpacked"
                    )
                enough = max(2 * self.size, -(-count * DEFAULT_SIZE // DEFAULTS[unit]))
                option = f"--max-size {-(-enough // MIB)}M"
                return f"there are over {amount}, which is the limit. {option} raises it."
        return None

    def excess_of_grid(self, height: int, width: int) -> str | None:
        """The complaint about a grid that may yet be transposed, and lose its margins."""
        if width - MARGIN > self.of("rows"):
            return self.excess(columns=width - MARGIN)
        cells = (height - 1) * (width - 1)  # without the headings and the names
        return self.excess(rows=height - MARGIN, cells=cells - cells // MARGIN)

"""The processor for which kernels are compiled, as far as it is known without loading numba."""

import os
import platform

import numpy as np

from carole.support.errors import InputError

WIDTH_SETTING = "CAROLE_VECTOR_BYTES"
TARGET_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")
WIDE_VECTORS = {"AVX512_SKX", "X86_V4"}  # numpy's older and newer names for AVX-512 on bytes


def extensions() -> list[str]:
    """The sets of vector instructions that this processor has."""
    listed = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return [*listed.get("baseline", ()), *listed.get("found", ())]


def vector_bytes() -> int:
    """The width of the dense kernels' vectors. Either width runs anywhere, but not equally fast."""
    if asked := os.environ.get(WIDTH_SETTING):
        if asked not in ("32", "64"):
            raise InputError(f'{WIDTH_SETTING} is "{asked}". Set it to 32 or 64.')
        return int(asked)
    if any(map(os.environ.get, TARGET_SETTINGS)):  # The code is for some other processor.
        return 64 if "+avx512bw" in os.environ.get("NUMBA_CPU_FEATURES", "") else 32
    return 64 if WIDE_VECTORS.intersection(extensions()) else 32


def description() -> str:
    """Words that differ between most processors which cannot share machine code."""
    return repr([platform.machine(), *extensions(), *map(os.environ.get, TARGET_SETTINGS)])


VECTOR_BYTES = vector_bytes()

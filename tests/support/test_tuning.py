import re

import numba
import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from carole.support.jit.compiler import OPTIONS, Tuned


def look_up(values, places):
    total = 0
    for i in range(len(places)):
        total += values[places[i]]
    return total


@pytest.mark.skipif(not get_host_cpu_features().get("avx2"), reason="this processor has no gathers")
def test_a_kernel_has_no_gathers():
    compiled = numba.njit(pipeline_class=Tuned, **OPTIONS)(look_up)
    assert compiled(np.arange(100) * 2, np.arange(100, dtype=np.uint8)) == 9900
    assert "+prefer-no-gather" in compiled.inspect_llvm(compiled.signatures[0])
    assert not re.search(r"\bvp?gather", compiled.inspect_asm(compiled.signatures[0]))

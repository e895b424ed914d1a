"""Passes NumPy and PyTorch arrays to everyfloat, and compares it with torch.sigmoid.

Usage: python compare.py PATH/libeveryfloat.so
"""

import sys
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from everyfloat_dlpack import Library

SIDE = 256


def compare(library: Library, name: str, x: torch.Tensor, dtype: torch.dtype) -> None:
    """Checks one case against sigmoid in f64, and times the two in turns."""
    ours, theirs = (torch.empty(x.shape, dtype=dtype) for _ in range(2))
    calls: list[Callable[[], object]] = [
        library.bind("sigmoid", x, ours),
        partial(torch.sigmoid, x, out=theirs),
    ]
    turns = [[timeit.timeit(call, number=4) for call in calls] for _ in range(60)]
    ns = np.min(turns, axis=0) * 1e9 / (4 * x.numel())

    exact = torch.sigmoid(x.double())
    kind = torch.finfo(dtype)
    torch.testing.assert_close(
        ours.double(), exact, rtol=4 * kind.eps, atol=kind.tiny * kind.eps
    )
    same = (ours == theirs).double().mean()
    print(f"{name:12}{ns[0]:12.3f}{ns[1]:10.3f}{ns[1] / ns[0]:8.1f}x{same:12.1%}")


def main() -> None:
    """Runs a NumPy view through the library, then each PyTorch case."""
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    library = Library(sys.argv[1])

    pixels = np.arange(-6, 6, dtype=np.int8).reshape(3, 4)[::-1, ::2]
    result = np.empty(pixels.shape, np.float32)
    library.bind("sigmoid", pixels, result)()
    np.testing.assert_allclose(
        result, 1 / (1 + np.exp(-pixels.astype(float))), rtol=3e-7
    )

    torch.set_num_threads(1)
    torch.manual_seed(0)
    wide = torch.rand(SIDE, 2 * SIDE) * 20 - 10
    x = wide[:, :SIDE].contiguous()
    print(
        f"{'ns/element':12}{'everyfloat':>12}{'PyTorch':>10}{'ratio':>9}{'same bits':>12}"
    )
    compare(library, "f32", x, torch.float32)
    compare(library, "f16", x.half(), torch.float16)
    compare(library, "bf16", x.bfloat16(), torch.bfloat16)
    compare(library, "f64", x.double(), torch.float64)
    compare(library, "s32 to f32", x.int(), torch.float32)
    compare(library, "stride 2", wide[:, ::2], torch.float32)
    compare(library, "transposed", x.T, torch.float32)


if __name__ == "__main__":
    main()

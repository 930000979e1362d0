#!/usr/bin/env python3
"""Times the Python package from a NumPy array to a new NumPy array, beside CuPy and SciPy.

CuPy is left out where it is not installed. SciPy runs on all cores, and on the smaller arrays on
one too; its faster time counts. Every result is checked against SciPy's in double precision.
"""
import argparse
import functools
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

import texfft

Array = NDArray[Any]
Transform = Callable[[Array], Array]

CASES = [("fft2", "complex64"), ("fft2", "float32"), ("rfft2", "float32"), ("dctn", "float32")]
WIDER = {"float32": "float64", "complex64": "complex128"}


def with_cupy(name: str) -> Transform:
    import cupy
    import cupyx.scipy.fft
    function = getattr(cupyx.scipy.fft, name)
    return lambda x: np.asarray(cupy.asnumpy(function(cupy.asarray(x))))


def median_seconds(call: Callable[[], object], seconds: float, keep: int = 0) -> float:
    """With `keep`, that many calls run, and none may reuse the memory of another's result."""
    times: list[float] = []
    results = []
    while len(times) < keep if keep else len(times) < 5 or sum(times) < seconds:
        start = time.perf_counter()
        results.append(call())
        times.append(time.perf_counter() - start)
        if not keep:
            del results[:-1]
    return statistics.median(times)


def energy(x: Array) -> float:
    """Without BLAS, whose idle threads would spin on every core during the timing that follows."""
    return float(np.square(x.view(x.real.dtype)).sum())


def milliseconds(transform: Transform, x: Array, wanted: Array, seconds: float, keep: int) -> float:
    error = np.sqrt(energy(transform(x) - wanted) / energy(wanted))
    if not error < 2e-6:
        raise SystemExit(f"a result has a relative error of {error:.1e}")
    if keep:
        texfft._memory.clear()
    return 1e3 * median_seconds(lambda: transform(x), seconds, keep)


def compare(name: str, x: Array, seconds: float, keep: int) -> None:
    reference = getattr(scipy.fft, name)
    wanted = reference(x.astype(WIDER.get(x.dtype.name, x.dtype)), workers=-1)
    measure = functools.partial(milliseconds, x=x, wanted=wanted, seconds=seconds, keep=keep)
    texfft.cache_clear()
    ours = measure(getattr(texfft, name))
    cores = [-1, 1] if x.size <= 1 << 20 else [-1]
    scipys = min(measure(functools.partial(reference, workers=count)) for count in cores)
    cupys = measure(with_cupy(name)) if importlib.util.find_spec("cupy") else float("inf")
    print(f"{name:6}{x.dtype.name:11}{len(x):5}{ours:10.2f}{cupys:10.2f}{scipys:10.2f}"
          f"{ours / min(cupys, scipys):8.2f}", flush=True)


def time_small_calls(seconds: float) -> None:
    """The time in Python is that of a call whose one step into the library returns at once."""
    x = np.ones((16, 16), np.complex64)
    library = texfft._library.library()
    execute = library.texfft_python_execute
    for name, array in ("fft", x), ("fft2", x), ("rfft2", x.real.copy()), ("dctn", x.real.copy()):
        call = functools.partial(getattr(texfft, name), array)
        call()
        whole = median_seconds(call, seconds)
        # A function of the same library that does nothing: its arguments are still converted.
        idle = library["texfft_version"]
        idle.restype, idle.argtypes = None, execute.argtypes
        setattr(library, "texfft_python_execute", idle)
        python = median_seconds(call, seconds)
        setattr(library, "texfft_python_execute", execute)
        print(f"{name:6}16x16: {1e6 * whole:.1f} us a call, of which Python {1e6 * python:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[1024, 2048, 4096])
    parser.add_argument("--seconds", type=float, default=0.3, help="to spend on each timing")
    parser.add_argument("--double", action="store_true", help="in double precision")
    parser.add_argument("--keep", type=int, default=0, metavar="N",
                        help="time N calls and keep all their results, so that each needs fresh "
                             "memory; by default each result replaces the one before")
    options = parser.parse_args()

    print(f"texfft {texfft.__version__} on {texfft.devices()[0].name}, SciPy {scipy.__version__}")
    print(f"{'milliseconds':22}{'texfft':>10}{'CuPy':>10}{'SciPy':>10}{'ratio':>8}")
    rng = np.random.default_rng(1)
    for side in options.sides:
        pairs = rng.standard_normal((side, 2 * side), np.float32)
        for name, dtype in CASES:
            x = pairs.view(dtype)[:, :side].astype(WIDER[dtype] if options.double else dtype)
            compare(name, x, options.seconds, options.keep)
    time_small_calls(options.seconds)


if __name__ == "__main__":
    main()

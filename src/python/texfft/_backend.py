"""The uarray protocol, through which scipy.fft hands its calls to a backend.

A call that is declined goes to the next backend, and in the end to SciPy's own.
"""
import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _devices, _fft
from ._library import DeviceError

__ua_domain__ = "numpy.scipy.fft"

_signature = functools.cache(inspect.signature)


@functools.cache
def _scipy_orthogonalises_sines() -> bool:
    """SciPy 1.10 weights the wrong end of the DST of types 2 and 3."""
    import scipy.fft
    with scipy.fft.set_backend("scipy", only=True):
        matrix = scipy.fft.dst(np.eye(2), norm="ortho")
    return bool(np.allclose(matrix @ matrix.T, np.eye(2)))


def _scipy_differs(function: Callable[..., Any], args: Any, kwargs: Any) -> bool:
    """Whether SciPy gives this cosine or sine transform a meaning other than the documented one.
    A change of backend must not change a program's results."""
    if len(args) < 5 and "norm" not in kwargs and "orthogonalize" not in kwargs:
        return False
    call = _signature(function).bind(*args, **kwargs).arguments
    ortho = call.get("norm") == "ortho"
    orthogonalize = ortho if call.get("orthogonalize") is None else bool(call["orthogonalize"])
    if orthogonalize != ortho and np.iscomplexobj(call["x"]):
        return True  # SciPy then ignores the argument.
    return (orthogonalize and "dst" in function.__name__ and call.get("type", 2) in (2, 3)
            and not _scipy_orthogonalises_sines())


def __ua_function__(method: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    name = method.__name__
    function = getattr(_fft, name, None)
    x = args[0] if args else kwargs.get("x")
    # Another library's array is to come back as that library's, which is SciPy's business.
    if function is None or (not isinstance(x, np.ndarray) and hasattr(x, "__dlpack__")):
        return NotImplemented
    if "fft" not in name and _scipy_differs(function, args, kwargs):
        return NotImplemented
    try:
        return function(*args, **kwargs)
    except (NotImplementedError, MemoryError):
        return NotImplemented
    except DeviceError as error:
        _devices.warn_once(f"SciPy takes over from texfft: {error}")
        return NotImplemented

"""The package's own copy of the C library, and the declarations of bridge/bridge.h."""
import ctypes
import enum
import functools
import importlib.resources
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any


class Kind(enum.IntEnum):
    """texfft_kind. Types 2 to 4 of the DCT and the DST follow type 1."""

    FORWARD = 0
    INVERSE = 1
    REAL_TO_COMPLEX = 2
    COMPLEX_TO_REAL = 3
    DCT1 = 6
    DST1 = 10


class Norm(enum.IntEnum):
    """texfft_norm."""

    BACKWARD = 0
    ORTHO = 1
    FORWARD = 2
    NONE = 3


class DeviceError(RuntimeError):
    """There is no usable device: none was found, it was reset, or this is a child of fork."""

    __module__ = "texfft"


# By texfft_status.
_ERRORS: dict[int, type[Exception]] = {
    2: ValueError, 3: NotImplementedError, 4: DeviceError, 5: MemoryError, 6: DeviceError,
}


class DeviceInfo(ctypes.Structure):
    """The start of texfft_device_info."""

    _fields_ = [("vendor", c_char_p), ("renderer", c_char_p), ("version", c_char_p),
                ("software", c_bool), ("compute", c_bool), ("double_precision", c_bool)]


# A python_problem is eight numbers, and five more for each axis.
Problem = c_size_t * (8 + 5 * 3)


class Operation(enum.IntEnum):
    """python_operation."""

    CONVOLVE = 0
    DECONVOLVE = 1
    REGISTER = 2
    SHIFT = 3
    DESCREEN = 4


class Picture(ctypes.Structure):
    """python_picture."""

    _fields_ = [("data", c_void_p), ("shape", c_size_t * 4), ("sample", c_int),
                ("black", c_double), ("white", c_double)]


class Task(ctypes.Structure):
    """python_task."""

    _fields_ = [
        ("operation", c_int), ("edge", c_int),
        ("source", Picture), ("result", Picture), ("other", Picture), ("sigma", c_double * 3),
        ("normalise", c_bool), ("keep_gaps", c_bool),
        ("iterations", c_int), ("balance", c_double), ("background", c_double),
        ("psf_background", c_double),
        ("channel", c_int), ("shift", c_double * 3),
        ("strength", c_double), ("everywhere", c_bool), ("recipe", c_void_p),
        ("found_recipe", c_void_p), ("findings", c_char * 256),
        ("doubtful", c_bool), ("done", c_double), ("cancelled", c_bool),
    ]


# Each function's result, then its arguments.
Functions = dict[str, tuple[Any, ...]]

_FUNCTIONS: Functions = {
    "version": (c_char_p,),
    "last_error": (c_char_p,),
    "device_count": (c_int,),
    "python_touch": (None, c_void_p, c_size_t),
    "python_skip_exit_handlers": (None,),
    "python_open": (c_int, POINTER(c_void_p), c_int),
    "python_close": (None, c_void_p),
    "python_describe": (POINTER(DeviceInfo), c_void_p),
    "python_plan": (c_int, c_void_p, Problem, POINTER(c_void_p), POINTER(c_size_t)),
    "python_destroy_plan": (None, c_void_p, c_void_p),
    "python_execute": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
    "python_mirror": (None, c_void_p, c_void_p, c_size_t, POINTER(c_size_t), POINTER(c_bool),
                      c_bool, c_bool),
    "python_process": (c_int, c_void_p, POINTER(c_void_p), POINTER(Task), POINTER(c_size_t)),
    "python_destroy_imaging": (None, c_void_p, c_void_p),
    "python_free": (None, c_void_p),
}

_RECIPE_FUNCTIONS: Functions = {
    "last_error": (c_char_p,),
    "python_parse_recipe": (c_int, POINTER(c_void_p), c_char_p, c_size_t),
    "python_free_recipe": (None, c_void_p),
}


def _load(stem: str, functions: Functions) -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(importlib.resources.files("texfft") / f"{stem}.abi3.so"))
    for name, (result, *arguments) in functions.items():
        function = getattr(loaded, "texfft_" + name)
        function.restype, function.argtypes = result, arguments
    return loaded


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library at its first use. ctypes releases the GIL during every call."""
    try:
        return _load("libtexfft", _FUNCTIONS)
    except OSError as error:
        raise DeviceError(f"texfft's library cannot be loaded: {error}") from error


@functools.cache
def recipe_library() -> ctypes.CDLL:
    try:
        return _load("librecipe", _RECIPE_FUNCTIONS)
    except OSError as error:
        raise NotImplementedError("reading a recipe needs the Jansson library, both where texfft "
                                  f"is built and where it runs: {error}") from error


def check(status: int, source: ctypes.CDLL | None = None) -> None:
    """Raises what a failed call's status stands for."""
    if status:
        message = (source or library()).texfft_last_error().decode(errors="replace")
        raise _ERRORS.get(status, RuntimeError)(message)

"""Choosing a device, the bound on its plans, and what fork and exit do to it."""
import atexit
import contextlib
import contextvars
import operator
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import NamedTuple

from . import _memory
from ._context import Context, Device
from ._library import DeviceError, library

_lock = threading.RLock()
_contexts: dict[int, Context] = {}
_found: list[Device] = []
_default = 0
_local: contextvars.ContextVar[int | None] = contextvars.ContextVar("texfft.device", default=None)
_limit = 2 << 30
_warned: set[str] = set()
_driver_loaded = False
_refusal = ""  # Why this process can use no device.

_memory.set_limit(_limit)


def warn(message: str) -> None:
    """Warns at the nearest line that is neither this package's nor scipy.fft's."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and f"{frame.f_globals.get('__name__')}.".startswith(("texfft.", "scipy.fft.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


def warn_once(message: str) -> None:
    with _lock:
        if message in _warned:
            return
        _warned.add(message)
    warn(message)


def _load_driver() -> None:
    global _driver_loaded
    if _refusal:
        raise DeviceError(_refusal)
    library()
    _driver_loaded = True


def current() -> Context:
    """The context of this thread's device, which is opened at its first use."""
    index = get_device()
    context = _contexts.get(index)
    if context and context.handle:
        return context
    with _lock:
        context = _contexts.get(index)
        if not context or not context.handle:
            _load_driver()
            context = _contexts[index] = Context(index, _limit)
    if context.device.software:
        warn_once(f"texfft is running in software, on {context.device.name}, where SciPy is faster")
    return context


def _describe(index: int) -> Device:
    if index in _contexts:
        return _contexts[index].device
    context = Context(index, 0)
    context.close()
    return context.device


def devices() -> list[Device]:
    """Lists the devices that texfft can run on, hardware first."""
    with _lock:
        if not _found:
            _load_driver()
            _found.extend([_describe(index) for index in range(library().texfft_device_count())])
        return list(_found)


def _index_of(device: int | Device) -> int:
    index = device.id if isinstance(device, Device) else operator.index(device)
    if index not in _contexts:
        with _lock:
            _load_driver()
            count = library().texfft_device_count()
        if not 0 <= index < count:
            raise ValueError(f"there is no device {index}; texfft.devices() lists {count}")
    return index


def get_device() -> int:
    """The id of the device that this thread's calls run on."""
    index = _local.get()
    return _default if index is None else index


def set_device(device: int | Device) -> None:
    """Chooses the device of the whole process: one of `devices()`, or its id."""
    global _default
    _default = _index_of(device)


@contextlib.contextmanager
def device(device: int | Device) -> Iterator[None]:
    """Chooses the device of this thread, within a ``with`` block."""
    token = _local.set(_index_of(device))
    try:
        yield
    finally:
        _local.reset(token)


class CacheInfo(NamedTuple):
    """The plans of all devices, and the spare host memory."""

    hits: int
    misses: int
    plans: int
    device_bytes: int
    host_bytes: int
    limit: int


def cache_info() -> CacheInfo:
    """Describes what texfft keeps between calls."""
    contexts = list(_contexts.values())
    return CacheInfo(sum(context.hits for context in contexts),
                     sum(context.misses for context in contexts),
                     sum(len(context.plans) for context in contexts),
                     sum(context.bytes for context in contexts), _memory.spare_bytes(), _limit)


def cache_clear() -> None:
    """Frees the plans and the spare host memory."""
    _memory.clear()
    for context in list(_contexts.values()):
        context.shrink(0)


def set_cache_limit(limit: int) -> None:
    """Bounds the bytes that are kept between calls, on each device and on the host."""
    global _limit
    if operator.index(limit) < 0:
        raise ValueError(f"the limit is a number of bytes from 0, not {limit}")
    with _lock:
        _limit = operator.index(limit)
        _memory.set_limit(_limit)
        for context in _contexts.values():
            context.limit = _limit
    for context in list(_contexts.values()):
        context.shrink(_limit)


def _abandon_devices() -> None:
    """A child of fork has the driver's memory but none of its threads, so it must not call it."""
    global _lock, _refusal
    _lock = threading.RLock()
    _contexts.clear()
    if _driver_loaded:
        library().texfft_python_skip_exit_handlers()
        _refusal = ("texfft cannot run in a child of fork once its parent has used a device; start "
                    "processes with multiprocessing.get_context('spawn'), or before the first use")


def _close_devices() -> None:
    """Drivers unload themselves at exit, and no other thread may be inside one then."""
    global _refusal
    with _lock:
        _refusal = _refusal or "texfft cannot run while the interpreter exits"
    for context in list(_contexts.values()):
        context.close()


os.register_at_fork(after_in_child=_abandon_devices)
atexit.register(_close_devices)

"""An open device, and the plans that it keeps."""
import collections
import threading
from collections.abc import Callable
from ctypes import byref, c_bool, c_size_t, c_void_p
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ._library import DeviceError, Problem, Task, check, library

# Even the smallest plan holds shaders and tables.
_PLAN_BYTES = 1 << 20
_MOST_PLANS = 256
# The picture functions' plans and textures are kept together, as one plan with this key.
_IMAGING = ()


class Device(NamedTuple):
    """One device, in the driver's own words."""

    id: int
    name: str
    vendor: str
    version: str
    software: bool
    double_precision: bool


class Context:
    """The library's context on one device. Hold `lock` to use `handle`."""

    def __init__(self, index: int, limit: int) -> None:
        self._library = library()
        self.handle = c_void_p()
        check(self._library.texfft_python_open(byref(self.handle), index))
        info = self._library.texfft_python_describe(self.handle).contents
        name, vendor, version = (text.decode(errors="replace")
                                 for text in (info.renderer, info.vendor, info.version))
        self.device = Device(index, name, vendor, version, info.software, info.double_precision)
        self.lock = threading.RLock()
        self.limit = limit
        self._task: Task | None = None
        self.hits = self.misses = self.bytes = 0
        # Each python_problem's plan and its bytes, from the one that has lain unused the longest.
        self.plans: collections.OrderedDict[tuple[int, ...], tuple[c_void_p, int]]
        self.plans = collections.OrderedDict()

    def check_open(self) -> None:
        if not self.handle:
            raise DeviceError(f"device {self.device.id} has been closed")

    def execute(self, problem: tuple[int, ...], operand_bytes: int, source: int,
                result: int) -> None:
        """Runs a python_problem on the arrays at two addresses."""
        with self.lock:
            try:
                entry = self.plans.get(problem)
                if entry:
                    self.hits += 1
                    self.plans.move_to_end(problem)
                else:
                    entry = self._plan(problem, operand_bytes)
                check(self._library.texfft_python_execute(self.handle, entry[0], source, result))
            except DeviceError:
                self.close()  # It was reset, and the next call opens it afresh.
                raise
            finally:
                if self.bytes > self.limit:
                    self.shrink(self.limit)

    def _plan(self, problem: tuple[int, ...], operand_bytes: int) -> tuple[c_void_p, int]:
        self.check_open()
        self.misses += 1
        self.shrink(self.limit - operand_bytes, _MOST_PLANS - 1)
        plan, scratch = c_void_p(), c_size_t()
        arguments = self.handle, Problem(*problem), byref(plan), byref(scratch)
        self._with_room(self._library.texfft_python_plan, *arguments)
        entry = self.plans[problem] = plan, _PLAN_BYTES + operand_bytes + scratch.value
        self.bytes += entry[1]
        return entry

    def mirror(self, spectrum: NDArray[Any], axes: tuple[int, ...], inverse: bool) -> None:
        """Completes the tight spectrum of real data from its first half."""
        rank = spectrum.ndim
        with self.lock:
            self.check_open()
            self._library.texfft_python_mirror(
                self.handle, spectrum.ctypes.data, rank, (c_size_t * rank)(*spectrum.shape),
                (c_bool * rank)(*[axis in axes for axis in range(rank)]), spectrum.itemsize == 16,
                inverse)

    def process(self, task: Task) -> None:
        """Runs an operation on one picture."""
        with self.lock:
            self.check_open()
            gpu, size = self.plans.pop(_IMAGING, (c_void_p(), 0))
            self.bytes -= size
            kept = c_size_t()
            arguments = self.handle, byref(gpu), byref(task), byref(kept)
            self._task = task
            try:
                self._with_room(self._library.texfft_python_process, *arguments)
            finally:
                if gpu:
                    self.plans[_IMAGING] = gpu, _PLAN_BYTES + kept.value
                    self.bytes += _PLAN_BYTES + kept.value
                self.shrink(self.limit)

    def _with_room(self, call: Callable[..., int], *arguments: object) -> None:
        """If the device's memory runs out, frees the plans and tries again."""
        try:
            check(call(*arguments))
        except MemoryError:
            if not self.plans:
                raise
            self.shrink(0)
            check(call(*arguments))

    def shrink(self, most_bytes: int, most_plans: int = _MOST_PLANS) -> None:
        """Destroys plans, from the one that has lain unused the longest."""
        with self.lock:
            while self.plans and (self.bytes > most_bytes or len(self.plans) > most_plans):
                key, (handle, size) = self.plans.popitem(last=False)
                self.bytes -= size
                if key == _IMAGING:
                    self._library.texfft_python_destroy_imaging(self.handle, handle)
                else:
                    self._library.texfft_python_destroy_plan(self.handle, handle)

    def close(self) -> None:
        if self._task:
            self._task.cancelled = True
        with self.lock:
            self.shrink(0)
            handle, self.handle = self.handle, c_void_p()
            if handle:
                self._library.texfft_python_close(handle)

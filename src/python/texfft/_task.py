"""Runs a long operation so that Ctrl-C can stop it.

Python handles a signal only between its own instructions, on the main thread. So another thread
makes the call into the library, while the caller waits in Python.
"""
import concurrent.futures
import threading
from collections.abc import Callable

from . import _devices
from ._library import Task

Progress = Callable[[float], object] | None

_REPORT_SECONDS = 0.1


def run(task: Task, borrowed: object, progress: Progress = None) -> None:
    """`borrowed` is what the task points into. It is kept alive until the library lets go of it,
    which after an interruption is later than this returns."""
    context = _devices.current()
    outcome: concurrent.futures.Future[object] = concurrent.futures.Future()

    def work() -> None:
        try:
            context.process(task)
            outcome.set_result(borrowed)
        except Exception as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=work, name="texfft").start()
        while concurrent.futures.wait([outcome], _REPORT_SECONDS).not_done:
            if progress:
                progress(task.done)
    except BaseException:
        task.cancelled = True
        raise
    outcome.result()

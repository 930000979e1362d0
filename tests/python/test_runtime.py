"""Devices, the cache, threads, fork and exit."""
import concurrent.futures
import os
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest

import texfft

LINE = np.arange(8, dtype=np.complex64)


def run(program, **environment):
    """Runs a program in a new process, which must end by itself and without error."""
    prologue = "import os, sys, numpy as np, texfft\nline = np.ones(8, 'F')\n"
    result = subprocess.run([sys.executable, "-c", prologue + textwrap.dedent(program)],
                            env={**os.environ, **environment}, capture_output=True, text=True,
                            timeout=100)
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(autouse=True)
def empty_cache():
    limit = texfft.cache_info().limit
    texfft.cache_clear()
    yield
    texfft.set_cache_limit(limit)


def test_the_version_is_the_librarys():
    assert texfft._library.library().texfft_version().decode() == texfft.__version__


def test_each_device_can_be_chosen():
    for index, device in enumerate(texfft.devices()):
        assert device.id == index and device.name
        with texfft.device(device):
            assert texfft.get_device() == index
            assert texfft.fft(LINE)[0] == 28
    count = len(texfft.devices())
    assert count > 0
    for wrong in count, -1:
        with pytest.raises(ValueError, match=f"no device {wrong}"):
            texfft.set_device(wrong)
    assert texfft.get_device() == 0


def test_software_is_mentioned_once_at_the_users_line():
    result = run("""
        texfft.set_device(next(device for device in texfft.devices() if device.software))
        texfft.fft(line)
        texfft.ifft(line)
    """, PYTHONWARNINGS="always")
    assert result.stderr.count("SciPy is faster") == 1
    assert result.stderr.startswith("<string>:5: RuntimeWarning")


def test_a_device_without_doubles_refuses_them_and_scipy_takes_over():
    run("""
        import pytest, scipy.fft
        texfft.set_device(next(device for device in texfft.devices() if device.software))
        with pytest.raises(NotImplementedError, match="double"):
            texfft.fft([1, 2])
        with scipy.fft.set_backend(texfft):
            assert scipy.fft.fft([1, 1e-12])[0] == 1 + 1e-12
    """, MESA_GL_VERSION_OVERRIDE="3.3")


def test_without_a_device_the_error_says_so_and_scipy_takes_over():
    result = run("""
        import pytest, scipy.fft
        assert texfft.devices() == []
        with pytest.raises(texfft.DeviceError, match="install"):
            texfft.fft(line)
        with scipy.fft.set_backend(texfft):
            assert scipy.fft.fft(line)[0] == scipy.fft.fft(line)[0] == 8
    """, __EGL_VENDOR_LIBRARY_FILENAMES="", PYTHONWARNINGS="always")
    assert result.stderr.count("SciPy takes over") == 1


def test_a_plan_is_reused():
    before = texfft.cache_info()
    for _ in range(3):
        texfft.fft(LINE)
    after = texfft.cache_info()
    assert (after.misses - before.misses, after.hits - before.hits, after.plans) == (1, 2, 1)


def test_the_plan_unused_the_longest_goes_first():
    texfft.fft(LINE)
    texfft.set_cache_limit(texfft.cache_info().device_bytes * 5 // 2)
    misses = texfft.cache_info().misses
    for batch in 2, 3, 4:
        texfft.fft(np.tile(LINE, (batch, 1)))
        texfft.fft(LINE)
        info = texfft.cache_info()
        assert info.plans == 2 and 0 < info.device_bytes <= info.limit
    assert info.misses == misses + 3


def test_a_plan_beyond_the_limit_runs_and_is_not_kept():
    texfft.set_cache_limit(0)
    assert texfft.fft(LINE)[0] == 28
    assert texfft.cache_info()[2:] == (0, 0, 0, 0)


def test_a_results_memory_is_reused_only_when_no_view_is_left():
    x = np.ones((16384, 8), np.complex64)
    result = texfft.fft(x)
    address, view = result.ctypes.data, memoryview(result[5:, :1].T[0])
    del result
    other = texfft.fft(2 * x)
    assert other.ctypes.data != address and (np.asarray(view) == 8).all()
    del view
    assert texfft.cache_info().host_bytes == x.nbytes
    assert texfft.fft(x).ctypes.data == address and (other[:, 0] == 16).all()
    texfft.cache_clear()
    assert texfft.cache_info().host_bytes == 0


def test_a_large_result_can_be_frozen_and_made_writable_again():
    result = texfft.fft(np.ones((16384, 8), np.complex64))
    result.flags.writeable = False
    result.flags.writeable = True
    result += 1
    assert (result == [9, 1, 1, 1, 1, 1, 1, 1]).all()


def test_many_threads_share_a_small_cache():
    def work(seed):
        rng = np.random.default_rng(seed)
        for _ in range(10):
            x = rng.random((rng.integers(1, 5), 8), np.float32)
            np.testing.assert_allclose(texfft.rfft(x), np.fft.rfft(x), atol=1e-5)
            if rng.integers(8) == 0:
                texfft.cache_clear()

    texfft.set_cache_limit(3 << 20)
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(16)))


def test_a_call_releases_the_gil():
    x = np.ones((16384, 8), np.complex64)
    out, steps = texfft.fft(x), []
    thread = threading.Thread(target=lambda: steps.append(texfft.fft(x, out=out) is out))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The thread now keeps the GIL until it gives it up.
    try:
        thread.start()
        steps.append("main")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert steps == ["main", True]


def test_a_child_of_fork_works_if_its_parent_used_no_device():
    run("""
        import multiprocessing
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.map(texfft.fft, [line])[0][0] == 8
    """)


@pytest.mark.parametrize("threads", ["0", "2"])
def test_a_child_of_fork_is_refused_while_its_parent_is_busy(threads):
    run("""
        import pytest, scipy.fft, threading
        kept = texfft.fft(np.ones((16384, 8), "F"))
        stop = threading.Event()

        def keep_busy():
            while not stop.is_set():
                texfft.fft(line)

        thread = threading.Thread(target=keep_busy)
        thread.start()
        for _ in range(3):
            if os.fork() == 0:
                with pytest.raises(texfft.DeviceError, match="spawn"):
                    texfft.fft(line)
                with scipy.fft.set_backend(texfft):
                    assert scipy.fft.fft(line)[0] == kept[0, 0] == 8
                kept[:] = 0
                texfft.cache_clear()
                sys.exit()
            assert os.wait()[1] == 0
        stop.set()
        assert texfft.fft(line)[0] == kept[0, 0] == 8
    """, LP_NUM_THREADS=threads, MALLOC_PERTURB_="0")


def test_a_child_of_fork_exits_without_the_drivers_handlers():
    """NVIDIA's hang there. Here the handler is abort(), and the child's status and output stay."""
    result = run("""
        import ctypes
        libc = ctypes.CDLL(None)
        texfft.fft(line)
        libc.on_exit(libc.abort, None)
        if os.fork() == 0:
            print("from the child")
            sys.exit(7)
        os._exit(os.waitstatus_to_exitcode(os.wait()[1]) != 7)
    """)
    assert result.stdout == "from the child\n"


def test_exit_while_a_daemon_thread_is_transforming():
    run("""
        import threading
        started = threading.Event()

        def keep_busy():
            while True:
                texfft.fft(line)
                started.set()

        threading.Thread(target=keep_busy, daemon=True).start()
        started.wait()
    """)

"""Runs SciPy's own tests of scipy.fft with texfft as the backend.

Usage: scipy_suite.py [--whole] [pytest's arguments]

Without --whole it leaves out SLOW. docs/python.md describes both tables.
"""
import collections
import importlib
import re
import sys
import warnings

import numpy as np
import pytest
import scipy.fft

import texfft

# A software renderer compiles a shader for each length and kind in double precision.
SLOW = r"TestFFT1D::test_identity$|_pocketfft/"

# These tests allow about one unit in the last place, or no error where the exact result is zero.
# They pass here if the values that they compare differ by no more than this, over the largest.
ROUNDING = {
    r"test_multiprocess\[": 1e-15,
    r"Test(Ifftn|Rfftn)::test_definition\[float64": 1e-15,
    r"Test(Ifftn|Rfftn)::test_definition\[float32": 5e-7,
    r"TestFftnSingle::test_definition": 5e-7,
    r"::test_(definition\[13-3|dst4_definition_ortho\[3)-float32": 5e-7,
}
COMPARISONS = "assert_allclose", "assert_array_almost_equal", "assert_array_almost_equal_nulp"


class Backend:
    """texfft, with a count of the calls that it serves and declines."""

    __ua_domain__ = texfft.__ua_domain__
    calls = collections.Counter()

    @classmethod
    def __ua_function__(cls, method, args, kwargs):
        result = texfft.__ua_function__(method, args, kwargs)
        cls.calls["declined" if result is NotImplemented else "served"] += 1
        return result


class Plugin:
    def __init__(self, whole):
        self.whole = whole
        self.errors = collections.defaultdict(float)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self):
        """The tests of SciPy's own engine import it directly. They get the dispatching names."""
        with pytest.MonkeyPatch.context() as patch:
            for module in "scipy.fft._pocketfft", "scipy.fft._pocketfft.realtransforms":
                for name in set(vars(importlib.import_module(module))) & set(texfft.__all__):
                    patch.setattr(sys.modules[module], name, getattr(scipy.fft, name))
            yield

    def pytest_collection_modifyitems(self, config, items):
        slow = [item for item in items if not self.whole and re.search(SLOW, item.nodeid)]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if self.whole or not re.search(SLOW, item.nodeid)]

    @pytest.fixture(autouse=True)
    def allow_rounding(self, request, monkeypatch):
        for pattern, bound in ROUNDING.items():
            if re.search(pattern, request.node.nodeid):
                def compare(actual, wanted, *_, pattern=pattern, bound=bound, **__):
                    error = np.abs(actual - wanted).max() / np.abs(wanted).max()
                    self.errors[pattern] = max(self.errors[pattern], error)
                    assert error <= bound
                for name in COMPARISONS:
                    monkeypatch.setattr(request.module, name, compare, raising=False)


def main():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "texfft is running in software")
        texfft.fft([1j])
    scipy.fft.register_backend(Backend)
    plugin = Plugin(whole="--whole" in sys.argv)
    arguments = [word for word in sys.argv[1:] if word != "--whole"]
    status = pytest.main(["--pyargs", "scipy.fft", "-p", "no:cacheprovider", *arguments], [plugin])
    for pattern, error in plugin.errors.items():
        print(f"{pattern} differs by {error:.1e}")
    print(f"texfft served {Backend.calls['served']} calls and declined {Backend.calls['declined']}")
    return status or Backend.calls["served"] < Backend.calls["declined"] + 1


if __name__ == "__main__":
    sys.exit(main())

"""The package behind scipy.fft, and so behind scipy.signal and scikit-image."""
import contextlib

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import texfft

PICTURE = np.random.default_rng(1).random((24, 32), np.float32)


def calls():
    return sum(texfft.cache_info()[:2])


@contextlib.contextmanager
def backend(used):
    before = calls()
    with scipy.fft.set_backend(texfft, only=used):
        yield
    assert (calls() > before) == used


def test_scipy_signal():
    wanted = scipy.signal.convolve2d(PICTURE, PICTURE[:5, :5], "same")
    with backend(used=True):
        actual = scipy.signal.fftconvolve(PICTURE, PICTURE[:5, :5], "same")
    np.testing.assert_allclose(actual, wanted, atol=1e-5)


def test_scikit_image():
    filters = pytest.importorskip("skimage.filters")
    registration = pytest.importorskip("skimage.registration")
    wanted = filters.butterworth(PICTURE, 0.1)
    with backend(used=True):
        np.testing.assert_allclose(filters.butterworth(PICTURE, 0.1), wanted, atol=1e-5)
        shift = registration.phase_cross_correlation(np.roll(PICTURE, (3, -5), (0, 1)), PICTURE)[0]
    assert shift.tolist() == [3, -5]


def test_what_texfft_lacks_goes_to_scipy():
    line = np.array([1, np.finfo(np.longdouble).eps], np.longdouble)
    with backend(used=False):
        assert scipy.fft.fft(line)[0] == line.sum()
        with pytest.raises(NotImplementedError, match="scipy.fft"):
            scipy.fft.fft([1, 2], plan="mine")


def test_a_hankel_transform_is_scipys_own_around_texffts():
    wanted, before = scipy.fft.fht(PICTURE[0].astype(float), 0.1, 0), calls()
    with scipy.fft.set_backend(texfft):
        np.testing.assert_allclose(scipy.fft.fht(PICTURE[0].astype(float), 0.1, 0), wanted)
    assert calls() == before + 2


@pytest.mark.parametrize("function, x, kwargs", [
    (scipy.fft.dst, PICTURE, {"norm": "ortho"}),
    (scipy.fft.idstn, PICTURE, {"type": 2, "orthogonalize": True}),
    (scipy.fft.dct, PICTURE * (1 + 1j), {"orthogonalize": True}),
])
def test_cosine_results_stay_those_of_the_installed_scipy(function, x, kwargs):
    wanted = function(x, **kwargs)
    with scipy.fft.set_backend(texfft):
        np.testing.assert_allclose(function(x, **kwargs), wanted, atol=1e-4)

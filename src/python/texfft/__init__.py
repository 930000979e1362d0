"""Fourier transforms and picture restoration on the GPU, for NumPy arrays.

The transforms are those of scipy.fft, and the module is a backend for it::

    with scipy.fft.set_backend(texfft):
        scipy.signal.fftconvolve(picture, kernel)
"""
from ._backend import __ua_domain__, __ua_function__  # noqa: F401
from ._context import Device
from ._devices import (
    CacheInfo, cache_clear, cache_info, device, devices, get_device, set_cache_limit, set_device,
)
from ._fft import (
    dct, dctn, dst, dstn, fft, fft2, fftn, hfft, hfft2, hfftn, idct, idctn, idst, idstn, ifft,
    ifft2, ifftn, ihfft, ihfft2, ihfftn, irfft, irfft2, irfftn, rfft, rfft2, rfftn,
)
from ._library import DeviceError
from ._pictures import convolve, deconvolve, descreen, register, shift

__version__ = "0.1.0"

__all__ = [
    "fft", "fft2", "fftn", "ifft", "ifft2", "ifftn", "rfft", "rfft2", "rfftn", "irfft", "irfft2",
    "irfftn", "hfft", "hfft2", "hfftn", "ihfft", "ihfft2", "ihfftn", "dct", "dctn", "idct", "idctn",
    "dst", "dstn", "idst", "idstn",
    "convolve", "deconvolve", "descreen", "register", "shift",
    "CacheInfo", "Device", "DeviceError", "cache_clear", "cache_info", "device", "devices",
    "get_device", "set_cache_limit", "set_device",
]

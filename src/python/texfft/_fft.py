"""The transforms of scipy.fft, with its arguments, result types and exceptions.

Each also takes NumPy's `out`. `overwrite_x` and `workers` change nothing: the input is never
written, and the GPU does the work.
"""
from typing import SupportsIndex

from numpy.typing import ArrayLike

from ._arguments import NormName, Shape, many_axes, one_axis
from ._execute import Array
from ._library import Kind
from ._transforms import complex_to_complex, complex_to_real, real_to_complex, real_to_real


def fft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
        norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
        plan: None = None, out: Array | None = None) -> Array:
    """The Fourier transform along one axis, as `scipy.fft.fft`."""
    request = one_axis(x, n, axis, norm, workers, plan)
    return complex_to_complex(request, inverse=False, out=out)


def fft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
         overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
         out: Array | None = None) -> Array:
    """The Fourier transform along two axes, as `scipy.fft.fft2`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return complex_to_complex(request, inverse=False, out=out)


def fftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
         overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
         out: Array | None = None) -> Array:
    """The Fourier transform along any axes, as `scipy.fft.fftn`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return complex_to_complex(request, inverse=False, out=out)


def ifft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
         norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
         plan: None = None, out: Array | None = None) -> Array:
    """The inverse Fourier transform along one axis, as `scipy.fft.ifft`."""
    request = one_axis(x, n, axis, norm, workers, plan)
    return complex_to_complex(request, inverse=True, out=out)


def ifft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The inverse Fourier transform along two axes, as `scipy.fft.ifft2`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return complex_to_complex(request, inverse=True, out=out)


def ifftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The inverse Fourier transform along any axes, as `scipy.fft.ifftn`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return complex_to_complex(request, inverse=True, out=out)


def rfft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
         norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
         plan: None = None, out: Array | None = None) -> Array:
    """The Fourier transform of real data along one axis, as `scipy.fft.rfft`."""
    request = one_axis(x, n, axis, norm, workers, plan)
    return real_to_complex(request, inverse=False, out=out)


def rfft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The Fourier transform of real data along two axes, as `scipy.fft.rfft2`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return real_to_complex(request, inverse=False, out=out)


def rfftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The Fourier transform of real data along any axes, as `scipy.fft.rfftn`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return real_to_complex(request, inverse=False, out=out)


def irfft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
          norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
          plan: None = None, out: Array | None = None) -> Array:
    """The inverse of `rfft` along one axis, as `scipy.fft.irfft`."""
    request = one_axis(x, n, axis, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=True, out=out)


def irfft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array | None = None) -> Array:
    """The inverse of `rfft2` along two axes, as `scipy.fft.irfft2`."""
    request = many_axes(x, s, axes, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=True, out=out)


def irfftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array | None = None) -> Array:
    """The inverse of `rfftn` along any axes, as `scipy.fft.irfftn`."""
    request = many_axes(x, s, axes, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=True, out=out)


def hfft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
         norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
         plan: None = None, out: Array | None = None) -> Array:
    """The Fourier transform of Hermitian data along one axis, as `scipy.fft.hfft`."""
    request = one_axis(x, n, axis, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=False, out=out)


def hfft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The Fourier transform of Hermitian data along two axes, as `scipy.fft.hfft2`."""
    request = many_axes(x, s, axes, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=False, out=out)


def hfftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array | None = None) -> Array:
    """The Fourier transform of Hermitian data along any axes, as `scipy.fft.hfftn`."""
    request = many_axes(x, s, axes, norm, workers, plan, halved=True)
    return complex_to_real(request, inverse=False, out=out)


def ihfft(x: ArrayLike, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
          norm: NormName = None, overwrite_x: bool = False, workers: int | None = None, *,
          plan: None = None, out: Array | None = None) -> Array:
    """The inverse of `hfft` along one axis, as `scipy.fft.ihfft`."""
    request = one_axis(x, n, axis, norm, workers, plan)
    return real_to_complex(request, inverse=True, out=out)


def ihfft2(x: ArrayLike, s: Shape = None, axes: Shape = (-2, -1), norm: NormName = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array | None = None) -> Array:
    """The inverse of `hfft2` along two axes, as `scipy.fft.ihfft2`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return real_to_complex(request, inverse=True, out=out)


def ihfftn(x: ArrayLike, s: Shape = None, axes: Shape = None, norm: NormName = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array | None = None) -> Array:
    """The inverse of `hfftn` along any axes, as `scipy.fft.ihfftn`."""
    request = many_axes(x, s, axes, norm, workers, plan)
    return real_to_complex(request, inverse=True, out=out)


def dct(x: ArrayLike, type: int = 2, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
        norm: NormName = None, overwrite_x: bool = False, workers: int | None = None,
        orthogonalize: bool | None = None, *, out: Array | None = None) -> Array:
    """The cosine transform along one axis, as `scipy.fft.dct`."""
    request = one_axis(x, n, axis, norm, workers)
    return real_to_real(request, Kind.DCT1, type, orthogonalize, inverse=False, out=out)


def dctn(x: ArrayLike, type: int = 2, s: Shape = None, axes: Shape = None, norm: NormName = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
         *, out: Array | None = None) -> Array:
    """The cosine transform along any axes, as `scipy.fft.dctn`."""
    request = many_axes(x, s, axes, norm, workers)
    return real_to_real(request, Kind.DCT1, type, orthogonalize, inverse=False, out=out)


def idct(x: ArrayLike, type: int = 2, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
         norm: NormName = None, overwrite_x: bool = False, workers: int | None = None,
         orthogonalize: bool | None = None, *, out: Array | None = None) -> Array:
    """The inverse cosine transform along one axis, as `scipy.fft.idct`."""
    request = one_axis(x, n, axis, norm, workers)
    return real_to_real(request, Kind.DCT1, type, orthogonalize, inverse=True, out=out)


def idctn(x: ArrayLike, type: int = 2, s: Shape = None, axes: Shape = None, norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
          *, out: Array | None = None) -> Array:
    """The inverse cosine transform along any axes, as `scipy.fft.idctn`."""
    request = many_axes(x, s, axes, norm, workers)
    return real_to_real(request, Kind.DCT1, type, orthogonalize, inverse=True, out=out)


def dst(x: ArrayLike, type: int = 2, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
        norm: NormName = None, overwrite_x: bool = False, workers: int | None = None,
        orthogonalize: bool | None = None, *, out: Array | None = None) -> Array:
    """The sine transform along one axis, as `scipy.fft.dst`."""
    request = one_axis(x, n, axis, norm, workers)
    return real_to_real(request, Kind.DST1, type, orthogonalize, inverse=False, out=out)


def dstn(x: ArrayLike, type: int = 2, s: Shape = None, axes: Shape = None, norm: NormName = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
         *, out: Array | None = None) -> Array:
    """The sine transform along any axes, as `scipy.fft.dstn`."""
    request = many_axes(x, s, axes, norm, workers)
    return real_to_real(request, Kind.DST1, type, orthogonalize, inverse=False, out=out)


def idst(x: ArrayLike, type: int = 2, n: SupportsIndex | None = None, axis: SupportsIndex = -1,
         norm: NormName = None, overwrite_x: bool = False, workers: int | None = None,
         orthogonalize: bool | None = None, *, out: Array | None = None) -> Array:
    """The inverse sine transform along one axis, as `scipy.fft.idst`."""
    request = one_axis(x, n, axis, norm, workers)
    return real_to_real(request, Kind.DST1, type, orthogonalize, inverse=True, out=out)


def idstn(x: ArrayLike, type: int = 2, s: Shape = None, axes: Shape = None, norm: NormName = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
          *, out: Array | None = None) -> Array:
    """The inverse sine transform along any axes, as `scipy.fft.idstn`."""
    request = many_axes(x, s, axes, norm, workers)
    return real_to_real(request, Kind.DST1, type, orthogonalize, inverse=True, out=out)

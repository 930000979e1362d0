"""Every transform against SciPy's, on whatever array a user may hold.

Most cases are in single precision, where a software renderer reuses a few shaders for all sizes.
"""
import inspect
import itertools

import numpy as np
import pytest
import scipy.fft

import texfft

FOURIER = [stem + form for stem in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
           for form in ("", "2", "n")]
COSINE = [stem + form for stem in ("dct", "idct", "dst", "idst") for form in ("", "n")]
NORMS = [None, "backward", "ortho", "forward"]


def noise(shape, dtype, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return (values if np.dtype(dtype).kind in "fc" else np.abs(20 * values)).astype(dtype)


def input_type(name):
    return np.complex64 if name.rstrip("2n") in ("fft", "ifft", "irfft", "hfft") else np.float32


def assert_close(actual, wanted):
    bound = 1e-6 if np.finfo(actual.dtype).bits == 32 else 3e-15
    assert actual.shape == wanted.shape
    assert np.linalg.norm((actual - wanted).ravel()) <= bound * np.linalg.norm(wanted.ravel())


def compare(name, x, *args, **kwargs):
    before = np.array(x)
    actual = getattr(texfft, name)(x, *args, **kwargs)
    assert actual.dtype == getattr(scipy.fft, name)(before, *args, **kwargs).dtype
    assert actual.flags.c_contiguous and actual.flags.writeable
    wide = before.astype(np.clongdouble if before.dtype.kind == "c" else np.longdouble)
    assert_close(actual, getattr(scipy.fft, name)(wide, *args, **kwargs))
    np.testing.assert_array_equal(x, before)


def reference_dst(x, type, axis):
    """The orthogonal DST of type 2 or 3, from its definition. SciPy 1.10's is not orthogonal."""
    n = x.shape[axis]
    matrix = np.sqrt(2 / n) * np.sin(np.pi * np.outer(np.arange(1, n + 1), np.arange(n) + 0.5) / n)
    matrix[-1] /= np.sqrt(2)
    return np.moveaxis(np.tensordot(matrix if type == 2 else matrix.T, x, (1, axis)), 0, axis)


@pytest.mark.parametrize("name", FOURIER + COSINE)
def test_the_arguments_are_scipys(name):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]
    assert parameters(getattr(texfft, name)) == [*parameters(getattr(scipy.fft, name)),
                                                 ("out", None)]


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("name", FOURIER)
def test_each_fourier_transform(name, norm):
    compare(name, noise((3, 4, 6), input_type(name)), norm=norm)
    compare(name, noise((3, 4, 5), np.float32), norm=norm)


@pytest.mark.parametrize("type", [1, 2, 3, 4])
@pytest.mark.parametrize("name", COSINE)
def test_each_cosine_transform(name, type):
    x = noise((4, 5), np.float32)
    for norm, orthogonalize in itertools.product(NORMS, [None, False, True]):
        orthogonal = norm == "ortho" if orthogonalize is None else orthogonalize
        if not (orthogonal and "dst" in name and type in (2, 3)):
            compare(name, x, type, norm=norm, orthogonalize=orthogonalize)
    compare(name, noise((4, 5), np.complex64), type)


@pytest.mark.parametrize("type", [2, 3])
def test_the_orthogonal_cosine_and_sine(type):
    x = noise((4, 5), np.float32)
    assert_close(texfft.dst(x, type, norm="ortho"), reference_dst(x, type, 1))
    assert_close(texfft.dst(x, type, orthogonalize=True), np.sqrt(10) * reference_dst(x, type, 1))
    assert_close(texfft.idstn(x, 5 - type, norm="ortho"),
                 reference_dst(reference_dst(x, type, 0), type, 1))


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "i8", "f2", ">f4", "f8", ">f8", ">c8", "c16",
                                   ">c16"])
def test_types_and_byte_orders(dtype):
    for name in "fft", "irfft":
        compare(name, noise((2, 8), dtype))


@pytest.mark.parametrize("name", ["fft2", "ifft2", "rfft2", "irfft2", "dctn", "idstn"])
def test_doubles_keep_their_precision_in_cosine_and_fourier(name):
    compare(name, noise((4, 6), np.promote_types(input_type(name), np.float64)))


def test_lists_and_subclasses():
    compare("fft", [[1, 2, 3, 4, 5, 6, 7, 8]] * 2)
    compare("fft", np.ma.array(noise((2, 8), np.float32)))


def disguised(array, rng):
    """The same values, in some other arrangement of memory."""
    way = rng.integers(7)
    if way == 0:
        order = rng.permutation(array.ndim)
        array = array.transpose(order).copy().transpose(np.argsort(order))
    elif way == 1:
        array = np.flip(np.flip(array).copy())
    elif way == 2:
        wide = np.full([2 * size + 1 for size in array.shape], np.nan, array.dtype)
        view = wide[(slice(1, None, 2),) * array.ndim]
        view[...] = array
        array = view
    elif way == 3:
        array = np.broadcast_to(array[:1], array.shape)
    elif way == 4:
        records = np.zeros(array.shape, [("pad", rng.choice(["u1", "f4"])), ("x", array.dtype)])
        records["x"] = array
        array = records["x"]
    elif way == 5:
        array = array.astype(array.dtype.newbyteorder())
    array.flags.writeable = False
    return array


def check_a_random_call(names, seed):
    rng = np.random.default_rng(seed)
    name = rng.choice(names)
    shape = rng.integers(1, 5, rng.integers(1, 7))
    x = disguised(noise(shape, rng.choice([input_type(name), np.float32]), seed), rng)
    axes = rng.permutation(x.ndim)[:rng.integers(1, x.ndim + 1)]
    s = rng.integers(2, 6, len(axes)) if rng.integers(2) else None
    type = [rng.integers(2, 5)] if "fft" not in name else []
    compare(name, x, *type, s=s, axes=axes - x.ndim * rng.integers(2),
            norm=rng.choice(["backward", "forward"]))


@pytest.mark.parametrize("seed", range(150))
def test_any_rank_axes_lengths_and_strides(seed):
    check_a_random_call([name for name in FOURIER if name.endswith("n")], seed)


@pytest.mark.parametrize("seed", range(40))
def test_any_cosine_rank_axes_lengths_and_strides(seed):
    check_a_random_call([name for name in COSINE if name.endswith("n")], seed)


@pytest.mark.parametrize("n", [1, 3, 4, 9])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_a_length_crops_or_pads(name, n):
    compare(name, noise((4, 3), input_type(name)), n, 0)


@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "dct"])
def test_empty_arrays(name):
    compare(name, np.zeros((0, 4), np.float32))
    compare(name, np.zeros((2, 0), np.float32), n=4)


def test_no_axes_is_no_transform():
    x = noise(3, np.float32)
    for function in texfft.fftn, texfft.dctn:
        np.testing.assert_array_equal(function(x, axes=()), x)


def test_a_nan_spoils_only_its_own_line():
    x = noise((4, 6), np.float32)
    x[1, 2] = np.nan
    for function in texfft.fft, texfft.rfft:
        assert np.isnan(function(x)).any(axis=1).tolist() == [False, True, False, False]


def test_a_large_real_picture_is_mirrored_by_many_threads():
    compare("ifft2", noise((768, 1024), np.float32))


@pytest.mark.parametrize("name, args, kwargs", [
    ("fft", [3.0], {}), ("fft", [[]], {}), ("fft", [[1, 2], 0], {}), ("fft", [[1, 2], 2.0], {}),
    ("fft", [[1, 2]], {"axis": 1}), ("fft", [[1, 2]], {"axis": 0.0}), ("fft", [["a"]], {}),
    ("fft", [[1, 2]], {"norm": "none"}), ("fft", [[1, 2]], {"workers": 0}),
    ("fft", [[1, 2]], {"workers": -10000}), ("fft", [[1, 2]], {"plan": 1}),
    ("rfft", [[1j]], {}), ("ihfftn", [[1j]], {}), ("irfft", [[1]], {}), ("fft2", [[1, 2]], {}),
    ("fftn", [[[1]]], {"axes": (0, -2)}), ("fftn", [[1]], {"s": (2, 2)}),
    ("fftn", [[[1]]], {"s": (2,), "axes": (0, 1)}), ("fftn", [[1]], {"s": (2.5,)}),
    ("fftn", [[1]], {"s": (0,)}), ("fftn", [[[]]], {}), ("rfftn", [[1]], {"axes": ()}),
    ("irfftn", [[1]], {"axes": ()}), ("dct", [[1, 2], 5], {}), ("idstn", [[1, 2], 0], {}),
    ("dct", [[1, 2], 2.0], {}), ("dct", [[1], 1], {}),
])
def test_wrong_calls_raise_what_scipy_raises(name, args, kwargs):
    with pytest.raises(Exception) as scipys:
        getattr(scipy.fft, name)(*args, **kwargs)
    with pytest.raises(scipys.type):
        getattr(texfft, name)(*args, **kwargs)


@pytest.mark.skipif(np.finfo(np.longdouble).bits == 64, reason="long double is double here")
def test_long_double_is_refused():
    with pytest.raises(NotImplementedError, match="long double"):
        texfft.fft(np.ones(4, np.longdouble))


@pytest.mark.parametrize("name", ["fft2", "rfft2", "irfft2", "ihfft2", "dctn"])
def test_out_of_any_layout(name):
    function, x = getattr(texfft, name), noise((4, 6), input_type(name))
    wanted = function(x)
    frame = np.full((9, 30), 7, wanted.dtype)
    for out in (np.empty_like(wanted), np.empty_like(wanted, order="F"),
                frame[1::2, :wanted.shape[1]][::-1],
                np.empty_like(wanted, dtype=wanted.dtype.newbyteorder()),
                np.empty_like(wanted, dtype=np.complex128)):
        assert function(x, out=out) is out
        np.testing.assert_array_equal(out, wanted)
    assert (frame[::2] == 7).all() and (frame[:, wanted.shape[1]:] == 7).all()


@pytest.mark.parametrize("name", ["fftn", "dctn"])
def test_out_may_be_the_input_or_overlap_it(name):
    function, x = getattr(texfft, name), noise((5, 6), input_type(name))
    wanted = function(x[1:])
    assert_close(function(x[1:], out=x[:-1]), wanted)
    wanted = function(x)
    assert function(x, out=x) is x
    assert_close(x, wanted)


def test_a_wrong_out_is_named():
    frozen = np.zeros(4, complex)
    frozen.flags.writeable = False
    for out, error, words in [(np.zeros(3, complex), ValueError, "shape"),
                              (np.zeros(4, np.complex64), TypeError, "cannot hold"),
                              (frozen, ValueError, "read-only"), ([0] * 4, TypeError, "list")]:
        with pytest.raises(error, match=words):
            texfft.fft(np.ones(4), out=out)

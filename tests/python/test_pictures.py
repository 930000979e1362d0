"""The picture functions, against SciPy, NumPy and the commands."""
import json
import logging
import os
import signal
import subprocess
import threading

import numpy as np
import pytest
from scipy import ndimage

import texfft

RNG = np.random.default_rng(1)
PICTURE = RNG.random((20, 28), np.float32)
VOLUME = RNG.random((6, 10, 12), np.float32)
KERNEL = RNG.random((3, 4))
TEXTURE = ndimage.gaussian_filter(RNG.standard_normal((72, 88)), 1).astype(np.float32)


def assert_close(actual, wanted, bound=3e-6):
    np.testing.assert_allclose(actual, wanted, rtol=0, atol=bound * np.nanmax(np.abs(wanted)))


def command(*words, cwd):
    if "TEXFFT" not in os.environ:
        pytest.skip("TEXFFT does not name the program")
    return subprocess.run([os.environ["TEXFFT"], *words], cwd=cwd, check=True, text=True,
                          capture_output=True).stdout


def circular_lucy(image, psf, iterations):
    estimate = np.ones(image.shape)
    for _ in range(iterations):
        ratio = image / ndimage.convolve(estimate, psf, mode="wrap")
        estimate = estimate * ndimage.correlate(ratio, psf, mode="wrap")
    return estimate


@pytest.mark.parametrize("mode", ["reflect", "nearest", "constant", "wrap"])
@pytest.mark.parametrize("image, kernel", [
    (PICTURE[0], KERNEL[0]), (PICTURE, KERNEL), (VOLUME, RNG.random((3, 2, 5)))], ids="123")
def test_convolve_is_ndimages(image, kernel, mode):
    assert_close(texfft.convolve(image, kernel, mode=mode),
                 ndimage.convolve(image, kernel, mode=mode))


@pytest.mark.parametrize("mode", ["reflect", "nearest", "constant", "wrap"])
def test_a_volume_of_one_plane(mode):
    plane, kernel = PICTURE[None], VOLUME[:2, :3, :4]
    assert_close(texfft.convolve(plane, kernel, mode=mode),
                 ndimage.convolve(plane, kernel, mode=mode))
    assert_close(texfft.convolve(plane, sigma=0.8, mode=mode),
                 ndimage.gaussian_filter(plane, 0.8, mode=mode))


@pytest.mark.parametrize("sigma", [0.8, (0.6, 0, 1.2), (0, 1, 1)])
def test_a_gaussian_is_ndimages(sigma):
    assert_close(texfft.convolve(VOLUME, sigma=sigma), ndimage.gaussian_filter(VOLUME, sigma))


@pytest.mark.parametrize("dtype, result", [("?", "f4"), ("u1", "f4"), (">u2", "f4"), ("i2", "f4"),
                                           ("f2", "f4"), ("i4", "f8"), (">f8", "f8")])
def test_values_are_kept_whatever_their_type_and_layout(dtype, result):
    image = (100 * PICTURE - (50 if "i" in dtype else 0)).round(-1).astype(dtype).T[::-1]
    image.flags.writeable = False
    kernel = np.array([[1, -2, 4]], np.int8)
    actual = texfft.convolve(image, kernel)
    assert actual.dtype == result
    assert_close(actual, ndimage.convolve(image.astype(float), kernel))


def test_doubles_keep_their_detail_on_a_pedestal():
    assert_close(texfft.convolve(1e9 + PICTURE.astype(float), sigma=1) - 1e9,
                 ndimage.gaussian_filter(PICTURE, 1))


def test_other_axes_are_looped_over_and_channels_may_have_their_own_kernels():
    stack, kernels = RNG.random((2, 3, 8, 9), np.float32), RNG.random((1, 3, 3, 3))
    assert_close(texfft.convolve(stack, KERNEL), ndimage.convolve(stack, KERNEL[None, None]))
    wanted = [ndimage.convolve(stack[:, channel], kernels[:, channel]) for channel in range(3)]
    assert_close(texfft.convolve(stack, kernels, channel_axis=1), np.stack(wanted, 1))
    assert texfft.convolve(stack[:0], KERNEL).shape == (0, 3, 8, 9)


def test_a_cube_with_hundreds_of_channels():
    cube = np.random.default_rng(2).random((6, 7, 259), np.float32)
    gains = np.linspace(1, 2, 259)
    wanted = ndimage.convolve(cube, KERNEL[..., None])
    assert_close(texfft.convolve(cube, KERNEL, channel_axis=-1), wanted)
    assert_close(texfft.convolve(cube, KERNEL[..., None] * gains, channel_axis=-1), wanted * gains)
    assert_close(texfft.shift(cube, (1, 2), mode="wrap", channel_axis=-1),
                 np.roll(cube, (1, 2), (0, 1)))


def test_a_colour_picture_is_not_guessed_at():
    colour = RNG.random((8, 9, 3), np.float32)
    with pytest.raises(ValueError, match="channel_axis"):
        texfft.convolve(colour, KERNEL)
    for axis, kernel in (-1, KERNEL[..., None]), (None, KERNEL[None]):
        assert_close(texfft.convolve(colour, KERNEL, channel_axis=axis),
                     ndimage.convolve(colour, kernel))


def test_a_picture_wider_than_any_texture():
    image = RNG.random((3, 40000), np.float32)
    assert_close(texfft.convolve(image, KERNEL), ndimage.convolve(image, KERNEL))


def test_missing_samples_spoil_nothing():
    ramp = np.linspace(1, 2, 28, dtype=np.float32) * np.ones((20, 1), np.float32)
    hole = np.zeros(ramp.shape, bool)
    hole[8:10, 12] = True
    wanted = ndimage.gaussian_filter(ramp, 1)
    for image in np.where(hole, np.nan, ramp), np.ma.array(ramp + 99 * hole, mask=hole):
        assert_close(texfft.convolve(image, sigma=1), np.where(hole, np.nan, wanted), 2e-3)
        assert_close(texfft.convolve(image, sigma=1, keep_nan=False), wanted, 2e-3)


def test_richardson_lucy_of_a_volume_with_backgrounds():
    psf = RNG.random((3, 3, 3))
    actual = texfft.deconvolve(VOLUME + 11, psf + 2, 3, background=10, psf_background=2,
                               mode="wrap")
    assert_close(actual, circular_lucy(VOLUME + 1, psf / psf.sum(), 3), 2e-5)


@pytest.mark.parametrize("flags, kwargs", [(["--lucy", "4"], {"num_iter": 4}),
                                           (["--wiener", "0.01"], {"balance": 0.01})])
def test_deconvolve_is_the_commands(flags, kwargs, tmp_path):
    np.save(tmp_path / "in.npy", PICTURE)
    np.save(tmp_path / "psf.npy", KERNEL)
    command("deconvolve", "in.npy", "psf.npy", "out.npy", *flags, cwd=tmp_path)
    assert_close(texfft.deconvolve(PICTURE, KERNEL, **kwargs), np.load(tmp_path / "out.npy"), 1e-6)


def test_progress_runs_from_frame_to_frame():
    reports = []
    texfft.deconvolve(VOLUME[:4], KERNEL, 2, progress=reports.append)
    assert reports == sorted(reports) and {0.25, 0.5, 0.75, 1} <= set(reports)


def test_ctrl_c_stops_a_deconvolution_and_the_device_stays_usable():
    def interrupt(done):
        if done > 0 and not timer.ident:
            timer.start()

    timer = threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT])
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            texfft.deconvolve(PICTURE, KERNEL, 10 ** 9, progress=interrupt)
    finally:
        signal.signal(signal.SIGINT, former)
    assert_close(texfft.convolve(PICTURE, KERNEL), ndimage.convolve(PICTURE, KERNEL))


def test_pictures_count_towards_the_cache_limit():
    limit = texfft.cache_info().limit
    texfft.cache_clear()
    texfft.convolve(np.ones((400, 400), np.float32), KERNEL)
    kept = texfft.cache_info().device_bytes
    assert kept > (1 << 20) + 2 * 400 * 400 * 4
    texfft.set_cache_limit(kept - 1)
    assert texfft.cache_info().device_bytes == 0
    texfft.set_cache_limit(limit)


def test_register_a_stack_and_shift_it_back():
    offsets = np.array([(0, 0), (3, -5), (-4, 2)])
    stack = np.stack([TEXTURE[8 + y:56 + y, 8 + x:72 + x] for y, x in offsets])
    shifts = texfft.register(stack[0], stack)
    np.testing.assert_allclose(shifts, offsets, atol=0.05)
    inner = np.s_[..., 6:-6, 6:-6]
    assert_close(texfft.shift(stack, shifts)[inner], np.stack(3 * [stack[0]])[inner], 0.02)


def test_register_volumes():
    volume = ndimage.gaussian_filter(RNG.standard_normal((20, 28, 30)), 0.8)
    shift = texfft.register(volume[:16, 3:27, :24], volume[2:18, :24, 4:28])
    np.testing.assert_allclose(shift, (2, -3, 4), atol=0.1)
    assert_close(texfft.shift(volume, (2, -3, 4), mode="wrap"),
                 np.roll(volume, (2, -3, 4), (0, 1, 2)))


def test_register_ignores_what_is_masked():
    reference, moving = TEXTURE[:48, :64].copy(), TEXTURE[5:53, 7:71].copy()
    valid = np.ones(reference.shape, bool)
    valid[:, :36] = False
    reference[~valid] = moving[~valid] = 50 * RNG.standard_normal((~valid).sum())
    np.testing.assert_allclose(texfft.register(reference, moving), (0, 0), atol=0.1)
    shift = texfft.register(reference, moving, reference_mask=valid, moving_mask=valid)
    np.testing.assert_allclose(shift, (5, 7), atol=0.1)
    shifts = texfft.register(reference[None], moving[None, None], channel_axis=0,
                             reference_mask=valid[None], moving_mask=valid)
    np.testing.assert_array_equal(shifts, [shift])


def test_register_one_channel():
    reference = np.stack(2 * [TEXTURE[:48, :64]], -1)
    moving = np.stack([TEXTURE[2:50, :64], TEXTURE[:48, 3:67]], -1)
    for channel, wanted in (0, (2, 0)), (-1, (0, 3)):
        shift = texfft.register(reference, moving, channel_axis=-1, channel=channel)
        np.testing.assert_allclose(shift, wanted, atol=0.05)


def test_a_weak_match_is_a_warning():
    with pytest.warns(RuntimeWarning, match="weak"):
        texfft.register(RNG.random((48, 64)), RNG.random((48, 64)))


@pytest.fixture(scope="module")
def photograph():
    image = pytest.importorskip("PIL.Image")
    with image.open(os.path.join(os.environ["TEXFFT_ASSETS"], "chelsea.png")) as picture:
        return np.uint8(40 + 0.7 * np.asarray(picture.convert("RGB").resize((128, 96))))


def with_wave(picture):
    y, x = np.indices(picture.shape[:2])
    return np.uint8(picture + 25 * np.sin(2 * np.pi * (0.2137 * x - 0.1409 * y))[..., None] + 0.5)


def test_descreen_leaves_a_photograph_alone(photograph):
    for image in photograph, np.float32(photograph / 255):
        result = texfft.descreen(image, channel_axis=-1)
        assert result.dtype == image.dtype
        np.testing.assert_array_equal(result, image)


def test_descreen_is_the_commands_and_its_recipe_serves_both(photograph, tmp_path, caplog):
    from PIL import Image
    wavy = with_wave(photograph)
    with caplog.at_level(logging.INFO, "texfft"):
        result, recipe = texfft.descreen(wavy, channel_axis=-1, return_recipe=True)
    assert "0.2137" in caplog.text and np.std(result - 1.0 * photograph) < 1.5
    assert json.loads(recipe)["notches"]

    Image.fromarray(wavy).save(tmp_path / "in.png")
    command("descreen", "in.png", "out.png", "--save-recipe", "saved.json", cwd=tmp_path)
    with Image.open(tmp_path / "out.png") as written:
        np.testing.assert_array_equal(result, written)
    other = with_wave(photograph[::-1])
    for source in recipe, tmp_path / "saved.json", str(tmp_path / "saved.json"):
        cleaned = texfft.descreen(other, recipe=source, channel_axis=-1)
        assert np.std(cleaned - 1.0 * photograph[::-1]) < 1.5


SMOOTHING = '{"version": 2, "smoothing": {"level": 0.1, "steered": true}}'


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2"])
def test_a_recipes_levels_are_parts_of_the_type_even_under_a_mask(photograph, dtype):
    limits = np.iinfo(dtype)
    step = (limits.max - limits.min) // 255
    image = (limits.min + step * photograph[..., 0].astype(int)).astype(dtype)
    hole = np.zeros(image.shape, bool)
    hole[0, 0] = True
    wanted = texfft.descreen(np.where(hole, np.nan, photograph[..., 0] / 255), recipe=SMOOTHING)
    assert np.nanstd(255 * wanted - photograph[..., 0]) > 1
    actual = texfft.descreen(np.ma.array(image, mask=hole), recipe=SMOOTHING)
    assert_close((actual - limits.min) / (255 * step), wanted, 1e-5)


def test_an_opaque_picture_is_descreened_as_its_colours_are(photograph):
    for image, opaque in (photograph, 255), (np.float32(photograph / 255), 1):
        wanted = np.insert(texfft.descreen(image, recipe=SMOOTHING, channel_axis=-1), 3, opaque, -1)
        actual = texfft.descreen(np.insert(image, 3, opaque, -1), recipe=SMOOTHING, channel_axis=-1)
        assert actual.dtype == image.dtype
        np.testing.assert_array_equal(actual, wanted)


@pytest.mark.parametrize("call, error, words", [
    (lambda: texfft.convolve(PICTURE), TypeError, "weights or sigma"),
    (lambda: texfft.convolve(PICTURE, KERNEL, sigma=1), TypeError, "weights or sigma"),
    (lambda: texfft.convolve(1j * PICTURE, KERNEL), TypeError, "real numbers"),
    (lambda: texfft.convolve(PICTURE, VOLUME), ValueError, "3 axes"),
    (lambda: texfft.convolve(PICTURE, [np.nan]), ValueError, "finite"),
    (lambda: texfft.convolve(PICTURE, []), ValueError, "at least one"),
    (lambda: texfft.convolve(PICTURE, sigma=-1), ValueError, "sigma"),
    (lambda: texfft.convolve(PICTURE, sigma=(1, 1, 1)), ValueError, "2 axes"),
    (lambda: texfft.convolve(VOLUME[None], sigma=1), ValueError, "last three"),
    (lambda: texfft.convolve(PICTURE, KERNEL, mode="mirror"), ValueError, "reflect"),
    (lambda: texfft.convolve(PICTURE, KERNEL, channel_axis=2), ValueError, "channel_axis"),
    (lambda: texfft.convolve(VOLUME, VOLUME[..., :2], channel_axis=2), ValueError, "2 channels"),
    (lambda: texfft.deconvolve(PICTURE, KERNEL), TypeError, "num_iter"),
    (lambda: texfft.deconvolve(PICTURE, KERNEL, 0), ValueError, "num_iter"),
    (lambda: texfft.deconvolve(PICTURE, 0 * KERNEL, 1), ValueError, "zero"),
    (lambda: texfft.register(VOLUME, PICTURE), ValueError, "shape"),
    (lambda: texfft.register(PICTURE, PICTURE, channel=1), ValueError, "channel"),
    (lambda: texfft.register(PICTURE, PICTURE, moving_mask=KERNEL), ValueError, "mask"),
    (lambda: texfft.shift(VOLUME, np.zeros((5, 2))), ValueError, "shape"),
    (lambda: texfft.descreen(PICTURE, strength=0), ValueError, "strength"),
    (lambda: texfft.descreen(PICTURE, recipe='{"version": 1, "x": 1}'), ValueError, "key"),
    (lambda: texfft.descreen(PICTURE, recipe="absent.json"), FileNotFoundError, "absent"),
])
def test_wrong_calls_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()

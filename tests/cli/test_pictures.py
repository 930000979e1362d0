"""The picture commands from file to file, against NumPy, SciPy and scikit-image.

tests/imaging judges the methods. These check that flags, files and metadata reach them."""
import json
import pathlib
import unittest

import numpy as np
import tifffile
from harness import ENGINES, OLD_GL, CommandTest, asset, pixels, psnr
from PIL import Image, ImageCms
from scipy import ndimage
from skimage import filters, restoration

HEIGHT, WIDTH = 48, 60
FY, FX = np.meshgrid(np.fft.fftfreq(HEIGHT), np.fft.fftfreq(WIDTH), indexing="ij")
F = np.hypot(FX, FY)
PHOTO = asset("camera.png")[100:100 + 3 * HEIGHT:3, 150:150 + 3 * WIDTH:3] / 255


class PictureTest(CommandTest):
    def setUp(self):
        super().setUp()
        np.save("in.npy", PHOTO)

    def assert_near(self, expected, tolerance=1e-5):
        np.testing.assert_allclose(np.load("out.npy"), expected, rtol=0, atol=tolerance)


def filtered(gain, mean=1):
    gain = np.where(F == 0, mean, gain)
    return np.fft.ifft2(np.fft.fft2(PHOTO) * gain).real


class Filter(PictureTest):
    def test_butterworth_matches_scikit_image_on_every_engine(self):
        expected = filters.butterworth(PHOTO, 0.125, high_pass=False, order=3)
        for flags, env in (("--engine fragment", None), ("--engine compute", None), ("", OLD_GL)):
            self.texfft(f"filter in.npy out.npy --lowpass 8px --order 3 --edge wrap {flags}",
                        env=env)
            self.assert_near(expected)

    def test_shapes_bands_and_the_mean(self):
        call = "filter in.npy out.npy --edge wrap"
        self.texfft(f"{call} --lowpass 0.2 --highpass 0.05 --shape gaussian")
        self.assert_near(filtered(2 ** -(F / 0.2) ** 2 * (1 - 2 ** -(F / 0.05) ** 2)))
        self.texfft(f"{call} --lowpass 0.111 --shape ideal --drop-mean")
        self.assert_near(filtered(F <= 0.111, mean=0))
        self.assertIn("clip", self.texfft("filter in.npy out.png --edge wrap --drop-mean").stderr)

    def test_a_picture_larger_than_one_transfer_keeps_every_sample_in_place(self):
        samples = self.random.random((1, 5, 530, 500), dtype=np.float32)
        np.save("in.npy", samples)
        pathlib.Path("empty.json").write_text(json.dumps({"version": 1}))
        self.texfft("filter in.npy out.npy --recipe empty.json")
        self.assert_near(samples, tolerance=0)

    def test_a_mask_is_centred(self):
        passes = (np.abs(FX) < 0.21) & (np.abs(FY) < 0.09)
        Image.fromarray(np.fft.fftshift(passes).astype(np.uint8) * 255).save("mask.png")
        self.texfft("filter in.npy out.npy --edge wrap --mask mask.png")
        self.assert_near(filtered(passes))

    def test_notches_and_stripes_have_the_right_axes(self):
        y, x = np.mgrid[:HEIGHT, :WIDTH]
        waves = np.cos(2 * np.pi * (0.2 * x - 0.25 * y)) + np.cos(2 * np.pi * 0.375 * y)
        kept = np.cos(2 * np.pi * 0.3 * x)
        np.save("in.npy", waves + kept)
        self.texfft("filter in.npy out.npy --edge wrap --notch 0.2,-0.25,0.01 --stripes horizontal")
        self.assert_near(kept, 1e-2)

    def test_depth_resolution_and_profile_survive(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        self.noise_picture("in.jpg", (HEIGHT, WIDTH, 3), dpi=(600, 300), icc_profile=profile)
        for name in ("out.jpg", "out.PNG", "out.tif"):
            self.texfft(f"filter in.jpg {name} --lowpass 0.2 --edge wrap")
            with Image.open(name) as image:
                self.assertEqual((image.size, image.mode), ((WIDTH, HEIGHT), "RGB"))
                self.assertEqual([round(dpi) for dpi in image.info["dpi"]], [600, 300])
                self.assertEqual(image.info["icc_profile"], profile)

    def test_a_stack_keeps_its_pages_and_what_is_lost_is_named(self):
        levels = np.array([1000, 40001], np.uint16).reshape(2, 1, 1)
        stack = np.broadcast_to(levels, (2, HEIGHT, WIDTH))
        tifffile.imwrite("in.tif", stack, photometric="minisblack")
        self.texfft("filter in.tif out.tif --lowpass 0.2")
        np.testing.assert_array_equal(tifffile.imread("out.tif"), stack)
        tifffile.imwrite("one.tif", stack[1])
        call = "filter one.tif out.jpg --lowpass 0.2"
        self.assertRegex(self.texfft(call).stderr, "out.jpg: warning: .*16")
        self.assertEqual(self.texfft(f"{call} --quiet").stderr, "")

    def test_pages_that_grow_or_shrink_do_not_overwrite_each_other(self):
        stack = self.random.integers(0, 256, (5, HEIGHT, WIDTH), np.uint8)
        tifffile.imwrite("in.tif", stack, photometric="minisblack")
        np.save("unit.npy", np.ones((1, 1)))
        self.texfft("convolve in.tif unit.npy out.npy")
        self.assert_near(stack / 255)
        self.texfft("spectrum out.npy views.tif --square --depth 8")
        np.save("last.npy", np.load("out.npy")[-1])
        self.texfft("spectrum last.npy view.tif --square --depth 8")
        np.testing.assert_array_equal(tifffile.imread("views.tif")[-1], tifffile.imread("view.tif"))

    def test_floats_that_are_clipped_are_counted(self):
        np.save("in.npy", np.full((HEIGHT, WIDTH), 200.0))
        self.assertIn(f"{HEIGHT * WIDTH} samples outside 0..1",
                      self.texfft("filter in.npy out.png --lowpass 0.2 --values unit").stderr)

    def test_values_at_the_ends_of_single_precision(self):
        np.save("huge.npy", np.where(PHOTO > 0.5, -3.4e38, PHOTO))
        for call in ("filter huge.npy out.png --lowpass 0.2", "mri huge.npy out.png"):
            self.refuses(call, "huge.npy", "3.4e+38", "overflow")
        np.save("large.npy", (PHOTO * 1e25).astype(np.float32))
        self.refuses("convolve large.npy large.npy out.npy", "overflows", "large.npy")
        np.save("psf.npy", np.ones((3, 3)))
        self.texfft("deconvolve in.npy psf.npy out.npy --lucy 5")
        np.save("faint.npy", PHOTO * 1e-28)
        self.texfft("deconvolve faint.npy psf.npy sharp.npy --lucy 5")
        self.assert_near(np.load("sharp.npy") * 1e28)

    def test_verbose_names_the_device_the_plans_and_the_times(self):
        result = self.texfft("filter in.npy out.npy --lowpass 0.2 --edge wrap -v --engine fragment")
        self.assertRegex(result.stderr, r"(?s)device 0: .*fragment engine.*processed in \d+ ms")
        self.assertEqual(result.stdout, "")

    def test_bad_companions(self):
        pathlib.Path("new.json").write_text('{"version": 99}')
        self.refuses("filter in.npy out.npy --recipe new.json", "new.json", "99")
        self.refuses("filter in.npy out.npy --mask missing.png", "missing.png")
        np.save("stack.npy", np.ones((6, 5, 5)))
        self.refuses("convolve in.npy stack.npy out.npy", "stack.npy", "kernel")
        np.save("zero.npy", np.zeros((5, 5)))
        self.refuses("deconvolve in.npy zero.npy out.npy --lucy 2", "zero")


class Kernels(PictureTest):
    def test_convolve_matches_scipy_for_every_edge(self):
        kernel = self.random.standard_normal((4, 5)) / 10
        np.save("kernel.npy", kernel)
        modes = {"mirror": "reflect", "clamp": "nearest", "zero": "constant", "wrap": "wrap"}
        for engine, (edge, mode) in zip(2 * ENGINES, modes.items()):
            self.texfft(f"convolve in.npy kernel.npy out.npy --edge {edge} --engine {engine}")
            self.assert_near(ndimage.convolve(PHOTO, kernel, mode=mode))

    def test_a_kernel_from_a_picture_sums_to_one(self):
        kernel = self.noise_picture("kernel.png", (4, 5))
        self.texfft("convolve in.npy kernel.png out.npy")
        self.assert_near(ndimage.convolve(PHOTO, kernel / kernel.sum()))

    def test_a_kernel_that_will_clip_is_warned_of(self):
        np.save("kernel.npy", np.ones((4, 5)))
        self.noise_picture("in.png")
        self.assertIn("sums to 20", self.texfft("convolve in.png kernel.npy out.png").stderr)
        tifffile.imwrite("counts.tif", np.full((8, 8), 100, "u2"))
        np.save("kernel.npy", [[0.5, 1]])
        self.assertNotIn("clip", self.texfft("convolve counts.tif kernel.npy out.tif").stderr)

    def test_a_signed_kernel_has_no_pedestal(self):
        kernel = np.arange(20, dtype=np.int16).reshape(4, 5)
        tifffile.imwrite("kernel.tif", kernel, photometric="minisblack")
        self.texfft("convolve in.npy kernel.tif out.npy")
        self.assert_near(ndimage.convolve(PHOTO, kernel / kernel.sum()))

    def test_deconvolution(self):
        psf = np.outer([1, 2, 3, 2, 1], [1, 4, 6, 4, 1])
        np.save("psf.npy", psf)
        psf = psf / psf.sum()
        blurred = ndimage.convolve(PHOTO, psf)
        np.save("in.npy", blurred)
        self.texfft("deconvolve in.npy psf.npy out.npy --wiener 0.01 --edge wrap")
        self.assert_near(restoration.wiener(blurred, psf, 0.01, clip=False), 1e-4)
        self.texfft("deconvolve in.npy psf.npy out.npy --lucy 20")
        peer = psnr(restoration.richardson_lucy(blurred, psf, 20), PHOTO)
        self.assertGreater(psnr(np.load("out.npy"), PHOTO), max(peer, psnr(blurred, PHOTO)) + 1)


class Analysis(PictureTest):
    def test_spectrum_and_its_profile(self):
        y, x = np.mgrid[:HEIGHT, :WIDTH]
        noise = 0.01 * self.random.standard_normal(x.shape)
        np.save("in.npy", np.cos(2 * np.pi * (0.2 * x - 0.125 * y)) + noise)
        self.texfft("spectrum in.npy out.png --linear --radial rings.csv")
        view = pixels("out.png")
        self.assertEqual((view.shape, view.dtype), ((HEIGHT, WIDTH), np.uint8))
        self.assertEqual(view[HEIGHT // 2 - 6, WIDTH // 2 + 12], 255)
        self.assertLess(view[HEIGHT // 2 + 6, WIDTH // 2 + 12], 128)
        rings = np.genfromtxt("rings.csv", delimiter=",", names=True)
        self.assertAlmostEqual(rings["frequency"][rings["power"].argmax()], np.hypot(0.2, 0.125),
                               delta=1 / HEIGHT)
        self.texfft("spectrum in.npy out.png --square")
        self.assertEqual(pixels("out.png").shape, (WIDTH, WIDTH))

    def test_register_prints_the_shift_that_aligns(self):
        whole = ndimage.gaussian_filter(asset("camera.png") / 255, 1)
        crop = np.s_[120:215, 200:301]
        np.save("a.npy", whole[crop])
        np.save("b.npy", ndimage.shift(whole, (-3.3, 5.6), order=5)[crop])
        result = self.texfft("register a.npy b.npy --output out.npy")
        np.testing.assert_allclose(list(map(float, result.stdout.split())), [3.3, -5.6], atol=0.02)
        self.assertNotIn("weak", result.stderr)
        inner = np.s_[10:-10, 10:-10]
        self.assertGreater(psnr(np.load("out.npy")[inner], whole[crop][inner]), 45)

        np.save("noise.npy", self.random.random(whole[crop].shape))
        result = self.texfft("register a.npy a.npy noise.npy --out-dir aligned")
        self.assertEqual(result.stdout.splitlines()[0], "0.0000 0.0000 a.npy")
        self.assertRegex(result.stderr, "noise.npy: .*weak")

    def test_a_screen_goes_where_it_lies_or_everywhere(self):
        y, x = np.mgrid[:192, :192]
        dots = np.cos(0.9 * (x + y)) + np.cos(0.9 * (x - y)) + np.sin(0.05 * y) > 0
        marks = np.random.default_rng(1).random(x.shape)[y // 2, x // 2] < 0.1
        ink = np.where(x < 96, dots, marks)
        scan = np.where(ink, 30, 240).astype(np.uint8)
        Image.fromarray(scan).save("page.png")
        self.assertIn("a halftone screen", self.texfft("descreen page.png local.png").stderr)
        np.testing.assert_array_equal(pixels("local.png")[:, 112:], scan[:, 112:])
        self.texfft("descreen page.png all.png --everywhere")
        self.assertLess(pixels("all.png")[:, 112:].std(), 0.8 * scan[:, 112:].std())

    def test_a_saved_recipe_repeats_descreening(self):
        clean = asset("camera.png")[::4, ::4]
        y, x = np.mgrid[:128, :128]
        np.save("in.npy", clean / 255 + 0.2 * np.sin(2 * np.pi * (0.213 * x + 0.117 * y)))
        result = self.texfft("descreen in.npy out.npy --save-recipe found.json")
        self.assertRegex(result.stderr, r"strongest is at -?0\.213\d,-?0\.117\d")
        self.assertGreater(psnr(np.load("out.npy"), clean / 255), 40)
        self.assertEqual(json.loads(pathlib.Path("found.json").read_text())["version"], 2)
        self.texfft("filter in.npy again.npy --recipe found.json")
        np.testing.assert_array_equal(np.load("again.npy"), np.load("out.npy"))

        Image.fromarray(clean).save("clean.png")
        self.assertIn("nothing was found", self.texfft("descreen clean.png same.png").stderr)
        self.refuses("descreen clean.png out.png --strength 0.001", "0.01", status=2)
        np.testing.assert_array_equal(pixels("same.png"), clean)


if __name__ == "__main__":
    unittest.main()

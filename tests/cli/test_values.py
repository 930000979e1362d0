"""Values and axes keep their meaning in every command, against SciPy, tifffile and Pillow."""
import pathlib
import unittest

import numpy as np
import tifffile
from harness import CommandTest, asset, pixels, relative_error
from PIL import Image
from scipy import ndimage

SCENE = ndimage.gaussian_filter(asset("camera.png")[100:292:3, 150:390:3] / 255, 1)
COUNTS = np.round(SCENE * 3000 + 500)
PSF = np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1]) / 256

# Each turns {0} into {1}, and keeps an even area as it is.
LINEAR = ("filter {0} {1} --lowpass 0.2 --notch 0.1,0.2,0.02", "convolve {0} psf.npy {1}",
          "deconvolve {0} psf.npy {1} --wiener 0.1", "register moved.npy {0} -o {1}")
EVERY = (*LINEAR, "filter {0} {1} --stripes both", "deconvolve {0} psf.npy {1} --lucy 3",
         "descreen {0} {1}")


def write_grey(path, samples, **options):
    tifffile.imwrite(path, samples, photometric="minisblack", metadata=None, **options)


class ValuesTest(CommandTest):
    def setUp(self):
        super().setUp()
        np.save("psf.npy", PSF)
        np.save("moved.npy", np.roll(SCENE, (2, -3), (0, 1)))

    def result(self, call, samples, flags=""):
        np.save("in.npy", samples)
        self.texfft(f"{call.format('in.npy', 'out.npy')} {flags}")
        return np.load("out.npy")


class Units(ValuesTest):
    def test_counts_of_any_type_give_counts(self):
        for call in EVERY:
            wanted = self.result(call, COUNTS.astype("f4"))
            for kind in "u2", "i2", "i4":
                with self.subTest(call=call, kind=kind):
                    write_grey("in.tif", COUNTS.astype(kind))
                    self.texfft(call.format("in.tif", "out.npy"))
                    self.assert_close("out.npy", wanted, 2e-5)

    def test_a_zero_edge_is_zero_counts(self):
        write_grey("in.tif", COUNTS.astype("i2"))
        self.texfft("convolve in.tif psf.npy out.tif --edge zero")
        result = tifffile.imread("out.tif")
        self.assertEqual(result.dtype, np.int16)
        wanted = ndimage.convolve(COUNTS, PSF, mode="constant")
        np.testing.assert_allclose(result, wanted, atol=0.51)
        # Smoothing works in the range of the type, whose black is not zero.
        pathlib.Path("smooth.json").write_text('{"version": 1, "smoothing": {"level": 1e-9}}')
        call = "filter {0} {1} --lowpass 0.2 --edge zero"
        self.texfft(call.format("in.tif", "smooth.npy") + " --recipe smooth.json")
        self.assert_close("smooth.npy", self.result(call, COUNTS), 2e-5)

    def test_the_flag_overrides_the_kind_of_file(self):
        write_grey("in.tif", COUNTS.astype("u2"))
        Image.fromarray(COUNTS.astype("u2")).save("in.png")
        pathlib.Path("none.json").write_text('{"version": 2}')
        for words, scale in (("in.tif", 1), ("in.png", 65535), ("in.tif --values unit", 65535),
                             ("in.png --values counts", 1)):
            self.texfft(f"filter {words} out.npy --recipe none.json")
            self.assert_close("out.npy", COUNTS / scale, 1e-6)

    def test_a_result_outgrows_its_integers_unless_it_may_be_a_scan(self):
        edges = np.where(SCENE > 0.3, 65000, 0).astype("u2")
        call = "filter {0} {1} --lowpass 0.2 --shape ideal"
        wanted = self.result(call, edges)
        tifffile.imwrite("stack.tif", edges, imagej=True)
        write_grey("scan.tif", edges)
        self.assertIn("float32", self.texfft(call.format("stack.tif", "out.tif")).stderr)
        np.testing.assert_allclose(tifffile.imread("out.tif"), wanted, atol=0.1)
        for words in "stack.tif --depth 16", "scan.tif":
            result = self.texfft(call.format(words, "out.tif"))
            self.assertRegex(result.stderr, r"\d+ samples were clipped")
            np.testing.assert_allclose(tifffile.imread("out.tif"), wanted.clip(0, 65535), atol=0.6)

    def test_counts_without_their_mean_are_never_clipped(self):
        write_grey("scan.tif", COUNTS.astype("u2"))
        self.texfft("filter scan.tif out.tif --lowpass 0.2 --drop-mean")
        wanted = self.result("filter {0} {1} --lowpass 0.2", COUNTS) - COUNTS.mean()
        np.testing.assert_allclose(tifffile.imread("out.tif"), wanted, atol=0.01)

    def test_counts_stay_integers_for_as_long_as_they_fit(self):
        np.save("sharpen.npy", np.array([[-0.5, 2, -0.5]]))
        for kind, low, high, stored in (("u2", 20000, 30000, "u2"), ("u2", 30000, 60000, "f4"),
                                        ("u2", 100, 3000, "f4"), ("u1", 100, 150, "u1"),
                                        ("u1", 150, 240, "f4")):
            counts = np.where(SCENE > 0.3, high, low)
            tifffile.imwrite("in.tif", counts.astype(kind), imagej=True)
            self.texfft("convolve in.tif sharpen.npy out.tif")
            result = tifffile.imread("out.tif")
            self.assertEqual(result.dtype, stored)
            wanted = ndimage.convolve(counts * 1.0, np.load("sharpen.npy"))
            np.testing.assert_allclose(result, wanted, atol=0.05)

    def test_counts_fill_a_photograph(self):
        write_grey("in.tif", COUNTS.astype("i4"))
        self.assertIn("white is", self.texfft("convolve in.tif psf.npy out.png").stderr)
        wanted = ndimage.convolve(COUNTS, PSF)
        np.testing.assert_allclose(pixels("out.png"), wanted / wanted.max() * 65535, atol=1)

    def test_doubles_keep_their_detail_on_a_pedestal(self):
        for call in (*LINEAR, "filter {0} {1} --stripes both", "descreen {0} {1}"):
            with self.subTest(call):
                np.testing.assert_allclose(self.result(call, SCENE + 1e9) - 1e9,
                                           self.result(call, SCENE), atol=1e-4)

    def test_lucy_keeps_the_detail_of_doubles_on_any_pedestal(self):
        def blurred(picture):
            return ndimage.convolve(picture, PSF, mode="wrap")

        for pedestal in 20, 1e3, 1e6, 1e9:
            picture = SCENE + pedestal
            wanted = np.ones_like(picture)
            for _ in range(3):
                wanted = wanted * blurred(picture / blurred(wanted))
            with self.subTest(pedestal):
                result = self.result("deconvolve {0} psf.npy {1} --lucy 3 --edge wrap", picture)
                np.testing.assert_allclose(result - pedestal, wanted - pedestal, atol=1e-3)

    def test_any_scale_gives_the_same_result(self):
        for call in (*EVERY, "mri {0} {1}"):
            wanted = self.result(call, SCENE)
            for scale, kind in (1e30, "f4"), (1e-30, "f4"):
                with self.subTest(call=call, scale=scale):
                    result = self.result(call, (SCENE * scale).astype(kind))
                    self.assertLess(relative_error(result.astype(float) / scale, wanted), 1e-4)

    def test_floats_that_cannot_hold_a_result_are_refused(self):
        for scale in 1e300, 1e-300:
            result = self.result(LINEAR[0], SCENE * scale)
            self.assertLess(relative_error(result / scale, self.result(LINEAR[0], SCENE)), 1e-6)
            np.save("in.npy", SCENE * scale)
            self.refuses("filter in.npy out.tif --lowpass 0.2 --depth 32", "beyond single")

    def test_a_mask_of_counts_passes_at_white_or_at_one(self):
        np.save("in.npy", SCENE)
        for kind, level in ("u2", 65535), ("u2", 1), ("i2", 32767), ("i2", 1), ("f8", 1):
            write_grey("mask.tif", np.full((8, 8), level, kind))
            self.texfft("filter in.npy out.npy --mask mask.tif --layout YX --values counts")
            self.assert_close("out.npy", SCENE, 1e-6)


class Gaps(ValuesTest):
    HOLE = np.s_[30:34, 20:23]

    def test_every_command_refuses_fills_or_keeps_them(self):
        holed = COUNTS.copy()
        holed[self.HOLE] = np.nan
        for call in EVERY:
            with self.subTest(call):
                wanted, filled = self.result(call, COUNTS), self.result(call, holed, "--fill-nan")
                self.assertLess(relative_error(filled, wanted), 5e-3)
                if "register" not in call:  # It needs no flag to work around them.
                    self.refuses(call.format("in.npy", "out.npy"), "12 ", "--keep-nan")
                kept = self.result(call, holed, "--keep-nan")
                gap = np.roll(holed, (2, -3), (0, 1)) if "register" in call else holed
                self.assertTrue(np.isnan(kept[np.isnan(gap)]).all())
                self.assertLessEqual(np.isnan(kept).sum(), 20 if "register" in call else 12)
                seen = ~np.isnan(kept)
                np.testing.assert_allclose(kept[seen], filled[seen], rtol=1e-5)

    def test_a_declared_value_is_missing_and_stays_so(self):
        for kind in "f4", "i2":
            ground = np.full((40, 50), 1000, kind)
            ground[:20, :20] = -9999
            write_grey("in.tif", ground, extratags=[(42113, "s", 0, "-9999", True)])
            self.refuses("filter in.tif out.tif --lowpass 0.1", "400 ")
            self.texfft("filter in.tif out.tif --lowpass 0.1 --keep-nan")
            np.testing.assert_allclose(tifffile.imread("out.tif"), ground, atol=0.01)
            self.texfft("filter in.tif out.tif --lowpass 0.1 --fill-nan")
            np.testing.assert_allclose(tifffile.imread("out.tif"), 1000, atol=0.01)

    def test_an_array_is_filled_plane_by_plane(self):
        y, x = np.mgrid[:9, :12]
        planes = np.stack([x + 2j * y, 1e6 - y + 0j])
        holed = planes.copy()
        holed[:, 4, 5:7] = complex(np.nan, np.nan)
        np.testing.assert_allclose(self.result("fft {0} {1}", holed, "--fill-nan"),
                                   np.fft.fft2(planes), atol=1e-3)

    def test_an_empty_page_is_filled_from_the_pages_beside_it(self):
        stack = COUNTS + 100 * np.arange(6)[:, None, None]
        holed = stack.copy()
        holed[[0, 2, 3]] = holed[4, 9, 9] = np.nan
        stack[0] = stack[1]
        for call in LINEAR[0], "fft {0} {1}":
            filled = self.result(call, holed, "--fill-nan")
            self.assertLess(relative_error(filled, self.result(call, stack)), 1e-3)
        self.assertTrue(np.isnan(self.result(LINEAR[0], holed, "--keep-nan")[2]).all())

    def test_there_must_be_something_to_fill_from(self):
        np.save("in.npy", np.full((8, 8), np.nan))
        self.refuses("filter in.npy out.npy --lowpass 0.2 --fill-nan", "--fill-value")

    def test_the_flags_exclude_each_other(self):
        self.refuses("descreen a.png b.png --keep-nan --fill-nan", "not both", status=2)


class Transforms(ValuesTest):
    def test_doubles_are_transformed_as_doubles(self):
        for call, transform in ("fft {0} {1}", np.fft.fft2), ("ifft {0} {1}", np.fft.ifft2):
            self.assertLess(relative_error(self.result(call, SCENE), transform(SCENE)), 5e-15)
        wide = COUNTS.astype("u4") + 4_000_000_000
        np.testing.assert_allclose(self.result("fft {0} {1}", wide), np.fft.fft2(wide), atol=0.1)
        np.save("single.npy", SCENE.astype("f4"))
        self.texfft("fft in.npy single.npy --out-dir both")
        self.assertEqual([np.load(f"both/{name}.npy").dtype for name in ("in", "single")],
                         [np.complex128, np.complex64])

    def test_a_pedestal_goes_round_a_transform_in_single_precision(self):
        stack = self.random.random((6, 3, 5)) + 1e9 * np.arange(1, 4)[:, None]
        np.save("in.npy", stack)
        for flags, wanted in (
                ("--axes 0,2 --engine fragment", np.fft.fftn(stack, axes=(0, 2))),
                ("--axes 0 --real --norm ortho --precision single",
                 np.fft.rfft(stack, axis=0, norm="ortho"))):
            result = self.texfft(f"fft in.npy out.npy {flags}")
            self.assertEqual("no double precision" in result.stderr, "fragment" in flags)
            np.testing.assert_allclose(np.load("out.npy"), wanted, rtol=1e-7, atol=1e-5)
        np.save("in.npy", SCENE * 1e-300)
        self.refuses("fft in.npy out.npy --precision single", "--precision double")

    def test_an_unsigned_picture_returns_on_either_scale(self):
        write_grey("in.tif", COUNTS.astype("u2"))
        for flags, scale in ("", 65535), ("--values counts", 1):
            self.texfft(f"fft in.tif out.npy {flags}")
            self.assert_close("out.npy", np.fft.fft2(COUNTS / scale), 1e-6)
            self.texfft(f"ifft out.npy back.tif --depth 16 {flags}")
            np.testing.assert_array_equal(tifffile.imread("back.tif"), COUNTS)


class Axes(ValuesTest):
    def test_channels_last_need_a_layout_and_are_written_back(self):
        colours = np.dstack([SCENE, SCENE ** 2, 1 - SCENE])
        for call in (*LINEAR[:3], "descreen {0} {1}", "fft {0} {1}"):
            with self.subTest(call):
                wanted = self.result(call, np.moveaxis(colours, -1, 0), "--layout CYX")
                result = self.result(call, colours, "--layout YXC")
                np.testing.assert_allclose(np.moveaxis(result, -1, 0), wanted, atol=1e-6)
                self.refuses(call.format("in.npy", "out.npy"), "--layout")
        self.refuses("filter in.npy out.npy --lowpass 0.2 --layout XYY", "TZCYX", status=2)

    def test_three_planes_are_a_guess_only_where_that_matters(self):
        planes = np.stack([SCENE, SCENE ** 2, 1 - SCENE])
        self.assertEqual(self.result(LINEAR[0], planes).shape, planes.shape)
        pathlib.Path("smooth.json").write_text('{"version": 1, "smoothing": {"level": 0.1}}')
        smooth = "filter {0} {1} --recipe smooth.json"
        for call in smooth, "spectrum {0} {1}", "descreen {0} {1}", LINEAR[3]:
            self.refuses(call.format("in.npy", "out.npy"), "--layout")
        self.assertEqual(self.result("spectrum {0} {1}", planes, "--layout CYX").shape, SCENE.shape)
        for call in smooth, "spectrum {0} {1}":
            np.testing.assert_array_equal(self.result(call, planes, "--layout ZYX")[1],
                                          self.result(call, planes[1]))

    def test_a_microscopes_channels_have_their_own_spectra(self):
        stack = self.random.integers(0, 4000, (2, 5, 12, 16)).astype("u2")
        tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TCYX"})
        self.texfft("spectrum in.tif views.npy --square")
        views = np.load("views.npy")
        self.assertEqual(views.shape, (2, 5, 16, 16))
        alone = self.result("spectrum {0} {1}", stack[1, 3], "--square")
        np.testing.assert_allclose(views[1, 3], alone, atol=1e-4)

    def test_more_channels_than_a_texture_holds(self):
        cube = self.random.random((300, 6, 8))
        np.testing.assert_array_equal(self.result(LINEAR[0], cube, "--layout CYX"),
                                      self.result(LINEAR[0], cube, "--layout ZYX"))


class Profile(CommandTest):
    def rings(self, samples, resolution, unit):
        tifffile.imwrite("in.tif", samples, imagej=True, resolution=resolution,
                         metadata={"unit": unit})
        self.texfft("spectrum in.tif --radial rings.csv")
        self.assertEqual(set(self.files()), {"in.tif", "rings.csv"})
        heading = pathlib.Path("rings.csv").read_text(encoding="utf-8").splitlines()[0]
        return heading, np.loadtxt("rings.csv", delimiter=",", skiprows=1).T

    def test_it_is_in_the_files_units(self):
        noise = np.round(self.random.normal(1000, 30, (128, 128))).astype("u2")
        heading, (frequency, power, physical) = self.rings(noise, (8, 8), "nm")
        self.assertEqual(heading, "frequency,power,cycles_per_nm")
        np.testing.assert_allclose(physical, 8 * frequency)
        self.assertAlmostEqual(power[10:].mean() / 30 ** 2, 1, delta=0.05)

    def test_rings_are_round_on_oblong_pixels(self):
        y, x = np.mgrid[:64, :128]
        waves = np.cos(2 * np.pi * 1.25 * x / 8) + np.cos(2 * np.pi * 1.25 * y / 4)
        heading, (_, power, physical) = self.rings(waves.astype("f4"), (8, 4), 'a,"b"')
        self.assertRegex(heading, r"^frequency,power,cycles_per_\w+$")
        np.testing.assert_allclose(physical[power > 1e-6], [1.25])
        self.assertEqual(physical[-1], 2)


if __name__ == "__main__":
    unittest.main()

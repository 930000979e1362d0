"""Measurements keep their values, their missing samples and their axes."""

import itertools
import unittest

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

from harness import NUMBERS, Case, noise, scaled

READERS = {"tif": tifffile.imread, "fits": fits.getdata, "npy": np.load}


class Saved(Case):
    def save(self, extension, samples, **options):
        path = self.folder / f"in.{extension}"
        if extension == "tif":
            tifffile.imwrite(path, samples, **{"photometric": "minisblack", **options})
        elif extension == "fits":
            fits.writeto(path, samples, overwrite=True)
        elif extension == "npy":
            np.save(path, samples)
        else:
            Image.fromarray(samples).save(path)
        return path

    def through(self, source, extension, *options, warning=""):
        path = self.convert(source, f"out.{extension}", *options, warning=warning)
        return READERS[extension](path) if extension in READERS else np.array(Image.open(path))


class Values(Saved):
    def test_which_files_are_measurements(self):
        grey, colour = noise((5, 7), "u2"), noise((5, 7, 3), "u2")
        for extension, samples, options, measured in (
                ("png", grey, {}, False), ("tif", noise((5, 7)), {}, False),
                ("tif", colour, {"photometric": "rgb"}, False), ("tif", grey, {}, True),
                ("tif", noise((5, 7), "i1"), {}, True), ("tif", noise((5, 7), "f4"), {}, True),
                ("tif", noise((5, 7)), {"imagej": True}, True),
                ("tif", noise((5, 7)), {"ome": True}, True),
                ("tif", noise((5, 7)), {"extratags": [(33550, "d", 3, (1, 1, 0))]}, True),
                ("fits", noise((5, 7)), {}, True), ("npy", grey, {}, True)):
            with self.subTest(extension, type=samples.dtype, **options):
                path = self.save(extension, samples, **options)
                for option, counts in (("-", measured), ("values=unit", False),
                                       ("values=counts", True)):
                    facts, got = self.describe(path, option)
                    self.assertEqual(facts["measured"], counts)
                    self.assert_close(got.squeeze(), samples if counts else scaled(samples), 1e-7)

    def test_counts_of_a_photograph_with_an_odd_range(self):
        self.put("a", b"P2 2 1 1000 7 1000")
        self.assert_close(self.describe("a", "values=counts")[1].ravel(), [7, 1000], 0)

    def test_every_type_comes_back_as_it_was(self):
        for code, source, target in itertools.product(NUMBERS, ("tif", "fits"), ("tif", "fits")):
            with self.subTest(code=code, source=source, target=target):
                samples = noise((5, 6, 7), code)
                if code in ("u8", "i8"):
                    samples //= 4096  # A double holds 53 bits.
                self.assert_same(self.through(self.save(source, samples), target, "keep_doubles",
                                              "float", warning=None), samples)

    def test_float_results_are_in_the_units_of_the_input(self):
        for code, source in itertools.product(("u1", "i1", "u2", "i2"), ("fits", "npy")):
            samples = noise((5, 7), code)
            for target in READERS:
                self.assert_same(self.through(self.save(source, samples), target, "depth=32",
                                              warning=None), samples.astype("f4"))

    def test_doubles_stay_doubles(self):
        samples = 1e7 + noise((5, 7), "f8")
        for source, target in itertools.product(READERS, repeat=2):
            self.assert_same(self.through(self.save(source, samples), target, "keep_doubles",
                                          warning=None), samples)

    def test_doubles_that_no_float_holds_are_refused(self):
        for extension in READERS:
            path = self.save(extension, np.full((5, 7), 1e300))
            self.assert_refused(path, "beyond single precision")
            self.assert_refused(path, "beyond single", "keep_doubles", "depth=32", target="no.tif")

    def test_a_result_that_outgrows_its_type(self):
        for code, extension in itertools.product(("u2", "i2", "u4"), ("tif", "fits")):
            top = np.iinfo(code).max
            samples = np.array([[0, 100, top]], code)
            path = self.save(extension, samples)
            self.assert_same(self.through(path, extension, "keep_doubles", "offset=0.4"), samples)
            self.assert_same(self.through(path, extension, "gain=2", warning="float32"),
                             2 * samples.astype("f4"))
            self.assert_same(self.through(path, extension, "keep_doubles", "gain=2", "clip",
                                          warning="1 sample was clipped"),
                             np.array([[0, 200, top]], code))

    def test_a_depth_clips_and_counts(self):
        path = self.save("fits", np.array([[-7, 3, 300, 70000]], "f4"))
        self.assert_same(self.through(path, "fits", "depth=16", warning="2 samples were clipped"),
                         np.array([[0, 3, 300, 65535]], "u2"))
        path = self.save("fits", np.array([[-7, 3]], "i4"))
        self.assert_same(self.through(path, "fits", "depth=16"), np.array([[-7, 3]], "i2"))

    def test_a_depth_clips_the_highlights_of_floats(self):
        scene = np.linspace(0, 1, 35, dtype="f4").reshape(5, 7)
        scene[2, 3] = 40
        tifffile.imwrite(self.folder / "in.tif", scene)
        self.assert_close(self.through("in.tif", "png", "depth=8", warning="1 sample was clipped"),
                          255 * np.minimum(scene, 1), 0.5)
        self.assert_close(self.through("in.tif", "png", warning="scaled to fill") / 65535,
                          scene / 40, 1e-5)
        tifffile.imwrite(self.folder / "in.tif", 1000 * scene)
        self.assert_close(self.through("in.tif", "png", "depth=8", warning="scaled to fill"),
                          255 * scene / 40, 0.501)

    def test_counts_fill_the_format_of_a_photograph(self):
        for samples, black, white in ((np.array([[20, 400, 1000]], "i4"), 0, 1000),
                                      (np.array([[-50, 0, 150]], "i2"), -50, 150),
                                      (1e7 + np.array([[0, 0.25, 1]]), 1e7, 1e7 + 1),
                                      (np.array([[0, 1e-17, 4e-17]]), 0, 4e-17)):
            got = self.through(self.save("fits", samples), "png", "keep_doubles",
                               warning=f"black is {black:.9g} and white is {white:.9g}")
            self.assert_close(got / 65535, (samples - black) / (white - black), 0.51 / 65535)

    def test_what_has_a_white_of_its_own_keeps_it(self):
        scan = noise((5, 7), "u2") // 2
        self.assert_close(self.through(self.save("tif", scan), "png"), scan, 0)
        self.assert_close(self.through("in.tif", "tif", "clip", "depth=8"), scan / 257, 0.5)
        path = self.save("fits", np.array([[0, 100, 200]], "u1"))
        self.assert_close(self.through(path, "png", "gain=2", warning="white is 400"),
                          [[0, 128, 255]])
        self.assert_close(self.through(path, "png", "gain=2", "depth=8", warning="clipped"),
                          [[0, 200, 255]])
        fractions = noise((5, 7)) // 2 / 255
        self.assert_close(self.through(self.save("npy", fractions), "png") / 255, fractions, 1e-7)
        self.assert_close(self.through("in.npy", "tif", "depth=16") / 65535, fractions, 1e-7)

    def test_an_array_of_counts_as_a_picture(self):
        path = self.save("npy", np.array([[0, 3, 200]], "f4"))
        self.assert_close(self.through(path, "png", "array", "values=counts"), [[0, 3, 200]])
        self.assert_close(self.through(path, "tif", "array", "depth=16"), [[0, 3, 200]])
        self.assert_close(self.through(path, "png", "array", warning="scaled"), [[0, 4, 255]])

    def test_min_is_white_measurements_are_taken_as_they_are(self):
        for samples in (noise((5, 7), "f4") + 300, noise((5, 7), "u2")):
            path = self.save("tif", samples, photometric="miniswhite")
            self.assert_close(self.through(path, "npy"), samples, 0)
            with tifffile.TiffFile(self.convert(path, "out.tif", "float")) as got:
                self.assert_same(got.asarray(), samples)
                self.assertEqual(got.pages[0].photometric, tifffile.PHOTOMETRIC.MINISWHITE)
        self.assert_close(self.through(path, "png"), 65535 - samples, 0)

    def test_alpha_anywhere(self):
        for code, planar, place in itertools.product(("u1", "u2", "i2", "f4"), (False, True),
                                                     (1, 2, 3)):
            with self.subTest(code=code, planar=planar, place=place):
                samples = noise((5, 7, 4), code)
                stored = np.moveaxis(samples, 2, 0) if planar else samples
                kinds = ["unassalpha" if k == place else "unspecified" for k in (1, 2, 3)]
                path = self.save("tif", stored, extrasamples=kinds, metadata=None,
                                 planarconfig="separate" if planar else "contig")
                facts, got = self.describe(path)
                data = np.delete(samples, place, 2)
                self.assertTrue(facts["alpha"])
                self.assert_close(got[0, 0, ..., :3], scaled(data) if code == "u1" else data)
                self.assert_close(got[0, 0, ..., 3], scaled(samples[..., place]), 1e-7)
                with tifffile.TiffFile(self.convert(path, "out.tif", "float")) as out:
                    self.assert_same(out.asarray(), stored)
                    self.assertEqual([kind.name.lower() for kind in map(
                        tifffile.EXTRASAMPLE, out.pages[0].extrasamples)], kinds)


class Missing(Saved):
    def test_no_data_is_missing_and_is_written_back(self):
        for code, mark in (("f4", "-9999"), ("f4", "-3.4028234663852886e+38"),
                           ("f4", "-3.40282346639e+38"), ("f4", "nan"), ("f8", "-9999.1"),
                           ("i2", "-32768"), ("u1", "0"), ("u2", "65535"), ("i4", "-2147483647")):
            with self.subTest(code=code, mark=mark):
                samples = np.array([[5, float(mark), 9]]).astype(code)
                path = self.save("tif", samples, extratags=[(42113, "s", 0, mark)], metadata=None)
                self.assert_refused(path, "1 NaN or no-data sample.*--fill-nan.*--keep-nan")
                self.assert_close(self.through(path, "npy", "fill=7", warning="replaced 1"),
                                  [[5, 7, 9]])
                with tifffile.TiffFile(self.convert(path, "out.tif", "keep_nan",
                                                    "keep_doubles")) as got:
                    self.assert_same(got.asarray(), samples)
                    self.assert_same(np.array(float(got.pages[0].tags[42113].value)).astype(code),
                                     samples[0, 1])

    def test_a_result_never_lands_on_the_no_data_value(self):
        path = self.save("tif", np.array([[0, 1, 9]], "u1"), extratags=[(42113, "s", 0, "0")])
        self.assert_close(self.through(path, "tif", "keep_nan", "gain=0.25"), [[0, 1, 2]])

    def test_gaps_survive_a_change_of_type_or_format(self):
        samples = np.array([[1, -9, 3]], "i2")
        path = self.save("tif", samples, extratags=[(42113, "s", 0, "-9")])
        wanted = np.array([[1, np.nan, 3]], "f4")
        self.assert_same(self.through(path, "npy", "keep_nan"), wanted)
        self.assert_same(self.through(path, "fits", "keep_nan", warning="TIFF tags"), wanted)
        self.assert_close(self.through(path, "tif", "keep_nan", "gain=1e5", warning="float32"),
                          [[1e5, -9, 3e5]])
        self.convert(path, "out.png", "keep_nan", warning="1 became black")
        self.assert_same(self.through(self.save("npy", 100 * wanted), "fits", "keep_nan",
                                      "depth=8", warning="clipped"),
                         np.array([[100, np.nan, 254]], "f4"))


class Layout(Saved):
    def test_every_order_of_axes(self):
        lengths = {"T": 2, "Z": 3, "C": 4, "Y": 5, "X": 6}
        orders = ["".join(order) for order in itertools.permutations("TZCYX")]
        for order in orders[::3] + ["ZYX", "YXC", "CYX", "TYX", "XY"]:
            with self.subTest(order):
                whole = noise([lengths[name] if name in order else 1 for name in "TZYXC"], "f4")
                samples = np.einsum(f"TZYXC->{order}", whole)
                for extension in ("npy", "fits"):
                    path = self.save(extension, samples)
                    self.assert_close(self.describe(path, f"layout={order}")[1], whole, 0)
                    self.assert_same(self.through(path, extension, f"layout={order}"), samples)
                with tifffile.TiffFile(self.convert("in.npy", "out.tif", f"layout={order}")) as got:
                    axes = got.series[0].axes.replace("S", "C")
                    self.assert_same(np.einsum(f"{axes}->{order}", got.asarray()), samples)
                for name in ("out.tif", "out.fits"):
                    self.assert_close(self.describe(name)[1], whole, 0)

    def test_three_planes_are_a_guess(self):
        for extension, options in (("npy", {}), ("fits", {}), ("tif", {"photometric": None})):
            path = self.save(extension, noise((3, 5, 7), "f4"), **options)
            self.assertTrue(self.describe(path)[0]["doubtful"])
            self.assert_same(self.through(path, extension), noise((3, 5, 7), "f4"))
            facts, got = self.describe(path, "layout=ZYX")
            self.assertFalse(facts["doubtful"])
            self.assert_close(got[0, ..., 0], noise((3, 5, 7), "f4"), 0)
        self.assertFalse(self.describe(self.save("npy", noise((6, 5, 7))))[0]["doubtful"])

    def test_unnamed_planes_keep_their_shape_in_a_tiff(self):
        for shape in ((2, 5, 7), (2, 6, 5, 7), (3, 2, 5, 7)):
            self.assert_same(self.through(self.save("npy", noise(shape, "f4")), "tif"),
                             noise(shape, "f4"))

    def test_a_hyperstack_returns_from_an_array_page_for_page(self):
        samples = noise((4, 3, 5, 7), "u2")
        self.save("tif", samples, imagej=True, metadata={"axes": "ZCYX"})
        self.assertEqual(self.read("in.tif", "layout=ZCYX").shape, samples.shape)
        self.assert_same(self.through(self.convert("in.tif", "a.npy", "array"), "tif", "array",
                                      "depth=16"), samples.reshape(12, 5, 7))

    def test_a_short_last_axis_is_refused(self):
        for shape in ((8, 9, 1), (8, 9, 2), (8, 9, 3), (2, 8, 9, 4)):
            self.assert_refused(self.save("npy", np.zeros(shape)), "--layout T?YXC")
        self.describe(self.save("npy", np.zeros((3, 3, 3))))

    def test_a_photograph_from_python(self):
        for channels in (3, 4):
            samples = noise((5, 7, channels))
            self.assert_same(self.through(self.save("npy", samples), "png", "layout=YXC"), samples)

    def test_a_layout_names_the_pages_of_colour_pictures(self):
        path = self.save("tif", noise((6, 5, 7, 3)), photometric="rgb", metadata=None)
        for layout, shape in (("TYX", [6, 1, 5, 7, 3]), ("ZYXC", [1, 6, 5, 7, 3])):
            self.assertEqual(self.describe(path, f"layout={layout}")[0]["shape"], shape)

    def test_wrong_layouts(self):
        path = self.save("npy", np.zeros((6, 7, 8)))
        for layout, words in (("YX", "has 3 axes"), ("ZZX", "each once"), ("ABC", "TZCYX")):
            self.assert_refused(path, words, f"layout={layout}")


if __name__ == "__main__":
    unittest.main()

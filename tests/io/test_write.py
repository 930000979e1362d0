"""Has other programs read what texfft wrote, and checks what survives and what is warned of."""

import itertools
import unittest

import numpy as np
import png
import tifffile
from PIL import Image, ImageCms

from harness import Case, noise, planes


def read_png(path):
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    return np.array(list(rows), f"u{info['bitdepth'] // 8}").reshape(height, width, -1)


class Write(Case):
    def tiff(self, samples, **options):
        tifffile.imwrite(self.folder / "in.tif", samples, **options)
        return "in.tif"

    def test_png_keeps_channels_and_depth(self):
        for channels, code in itertools.product((1, 2, 3, 4), ("u1", "u2")):
            samples = noise((9, 13, channels), code)
            self.tiff(samples.squeeze(), photometric="rgb" if channels > 2 else "minisblack",
                      extrasamples=[] if channels % 2 else ["unassalpha"])
            self.assert_same(read_png(self.convert("in.tif", "a.PNG", "float")), samples)

    def test_png_of_many_bands(self):
        samples = noise((1501, 1200, 3)) // 16
        with Image.open(self.convert(self.tiff(samples), "a.png")) as picture:
            self.assertTrue(np.array_equal(picture, samples))
        self.assertTrue(np.array_equal(tifffile.imread(self.convert("a.png", "a.tif")), samples))

    def test_against_pillow(self):
        for name, modes in (("a.tga", "L LA RGB RGBA"), ("a.bmp", "RGB RGBA"), ("a.pnm", "L RGB"),
                            ("a.tiff", "L LA RGB RGBA CMYK")):
            for mode in modes.split():
                with self.subTest(name=name, mode=mode):
                    picture = Image.fromarray(noise((9, 13, 4))).convert(mode)
                    picture.save(self.folder / "in.tif")
                    with Image.open(self.convert("in.tif", name)) as got:
                        self.assertEqual((got.mode, got.tobytes()), (mode, picture.tobytes()))

    def test_jpeg_against_pillow(self):
        for mode in ("L", "RGB", "CMYK"):
            ramp = Image.linear_gradient("L")
            picture = Image.merge("RGB", [ramp, ramp.rotate(90), ramp]).convert(mode)
            picture.save(self.folder / "in.tif")
            with Image.open(self.convert("in.tif", "a.jpeg")) as got:
                self.assertEqual(got.mode, mode)
                self.assert_close(planes(got), planes(picture), 4 / 255)

    def test_netpbm_keeps_its_maxval(self):
        samples = b"2 1\n1000\n\x03\xe8\x01\x23"
        got = self.convert(self.put("in", b"P5\n# A note\n" + samples), "a.pgm").read_bytes()
        self.assertRegex(got, b"^P5\n# texfft .*\n# A note\n" + samples + b"$")
        samples = noise(2, "f4").tobytes()
        got = self.convert(self.put("in", b"Pf\n1 2\n-1.0\n" + samples), "a.pfm").read_bytes()
        kind, sizes, scale, rest = got.split(b"\n", 3)
        self.assertEqual((kind, sizes, float(scale), rest), (b"Pf", b"1 2", -1, samples))

    def test_radiance(self):
        samples = noise((9, 40, 3), "f4")
        self.convert(self.tiff(samples), "a.hdr", warning="negative")
        self.assert_close(self.read("a.hdr"), planes(samples).clip(0), 2 / 256)
        grey = abs(samples[..., 0])
        self.convert(self.tiff(grey), "a.hdr", warning="no grey")
        self.assert_close(self.read("a.hdr"), np.array([grey] * 3), 2 / 256)

    def test_resolution_and_profile_survive_every_pair_of_formats(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        for source, target in itertools.product(("png", "jpg", "tif"), repeat=2):
            with self.subTest(source=source, target=target):
                Image.new("RGB", (8, 8)).save(self.folder / f"in.{source}", dpi=(300, 600),
                                              icc_profile=profile)
                with Image.open(self.convert(f"in.{source}", f"a.{target}", "float")) as got:
                    self.assert_close(np.array(got.info["dpi"], float), (300, 600), 0.0127)
                    self.assertEqual(got.info["icc_profile"], profile)
        with Image.open(self.convert("in.tif", "a.bmp", warning="colour profile")) as got:
            self.assert_close(got.info["dpi"], (300, 600), 0.0127)
        self.convert("in.tif", "a.ppm", warning="resolution")

    def test_losses_are_named(self):
        for samples, options, target, warning in (
                (noise((5, 7), "u2"), {}, "a.jpg", "16-bit samples, so the depth fell to 8"),
                (noise((5, 7), "f4"), {}, "a.png", "point samples, so the depth fell to 16"),
                (noise((5, 7, 4)), {}, "a.jpg", "transparency"),
                (noise((5, 7, 3)), {}, "a.pgm", "grey"),
                (noise((5, 7, 4)), {"photometric": "separated"}, "a.png", "CMYK")):
            self.convert(self.tiff(samples, **options), target, warning=warning)

    def test_pages_and_channels_are_never_dropped(self):
        self.assert_refused(self.tiff(noise((6, 5, 7))), "picture has 6", target="no.jpg")
        self.assert_refused(self.tiff(noise((5, 7, 6)), planarconfig="contig"), "6 channels",
                            target="no.png")

    def test_arrays_as_pictures(self):
        values = np.array([[-1, 0.499 / 255, 0.501 / 255, 1, 7]], "f4")
        np.save(self.folder / "in.npy", values + 1j)
        written = self.convert("in.npy", "a.png", "array", warning="2 samples outside 0..1")
        self.assert_same(read_png(written).ravel(), np.array([0, 0, 1, 255, 255], "u1"))
        self.assert_same(tifffile.imread(self.convert("in.npy", "a.tif", "array")), values)
        for code, depth in (("u1", 8), ("u2", 16)):
            samples = noise((5, 7, 4), code)
            np.save(self.folder / "in.npy", planes(samples))
            written = self.convert("in.npy", "a.png", "array", f"depth={depth}")
            self.assert_same(read_png(written), samples)

    def test_a_filtered_array_keeps_its_shape(self):
        for shape in ((9,), (1, 5, 3000), (2, 5, 7), (6, 5, 7), (2, 1, 6, 5, 7)):
            np.save(self.folder / "in.npy", noise(shape, "f4"))
            self.assert_same(np.load(self.convert("in.npy", "a.npy")), noise(shape, "f4"))

    def test_refusals(self):
        self.tiff(noise((1, 70000)))
        self.assert_refused("in.tif", "use .png, .jpg", target="no.gif")
        self.assert_refused("in.tif", "depth of 32", "depth=32", target="no.png")
        self.assert_refused("in.tif", "at most 65500 pixels", target="no.jpg")
        self.assert_refused("in.tif", "folder does not exist", target="no/a.png")


if __name__ == "__main__":
    unittest.main()

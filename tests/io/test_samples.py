"""Compares every sample file that others made with another decoder's reading of it."""

import unittest

import numpy as np
import png
import tifffile
from PIL import Image, ImageOps

from harness import DATA, Case, planes, scaled

NO_STACK = {"shapes_multi_size.tif": "different sizes"}


def upright(pixels, orientation):
    """Applies a TIFF orientation to the last two axes."""
    if orientation >= 5:
        pixels = np.swapaxes(pixels, -1, -2)
    flips = {1: (), 2: (-1,), 3: (-1, -2), 0: (-2,)}
    return np.flip(pixels, flips[orientation % 4])


@unittest.skipUnless(DATA.is_dir(), "there are no sample files")
class Samples(Case):
    def files(self, pattern):
        paths = sorted(DATA.glob(pattern))
        self.assertTrue(paths)
        return paths

    def test_png_against_pypng(self):
        for path in self.files("*/*.png"):
            with self.subTest(path.name):
                reader = png.Reader(bytes=path.read_bytes())
                reader.preamble()
                reader.sbit = None  # The samples are taken as they are stored.
                width, height, rows, info = reader.asDirect()
                pixels = np.array([list(row) for row in rows]).reshape(height, width, -1)
                self.assert_close(self.read(path), planes(pixels / (2 ** info["bitdepth"] - 1)))

    def test_jpeg_against_pillow(self):
        for path in self.files("*/*.jpg"):
            with self.subTest(path.name), Image.open(path) as picture:
                with Image.open(self.convert(path, "a.tif", warning=None)) as got:
                    self.assertEqual(got.size, (1200, 1800))
                    self.assertTrue(got.tobytes() == ImageOps.exif_transpose(picture).tobytes())

    def test_npy_against_numpy(self):
        for path in self.files("*/*.npy"):
            self.assert_close(self.read(path), np.load(path), 0)

    def tiff_page(self, path, index, page):
        """tifffile's reading, or ImageMagick's where tifffile lacks a codec."""
        try:
            pixels = page.asarray()
        except (ValueError, NotImplementedError):
            return self.tiff_page_by_magick(path, index, page)
        if page.photometric == tifffile.TIFF.PHOTOMETRIC.PALETTE:
            return scaled(page.colormap[:, pixels]), 1e-15
        pixels = scaled(pixels) if page.axes[0] == "S" else planes(pixels)
        return 1 - pixels if page.photometric == 0 else pixels, 1e-15

    def tiff_page_by_magick(self, path, index, page):
        colour = page.photometric not in (0, 1)
        space = ("rgb" if colour else "gray") + ("a" if page.extrasamples else "")
        raw = self.magick(f"{path}[{index}]", "-depth", "16", "-endian", "LSB", f"{space}:-")
        pixels = np.frombuffer(raw, "<u2").reshape(page.imagelength, page.imagewidth, -1)
        return planes(pixels), 1 / 65535

    def test_tiff_against_tifffile(self):
        for path in self.files("*/*.tif*"):
            with self.subTest(path.name), tifffile.TiffFile(path) as tiff:
                if path.name in NO_STACK:
                    self.assert_refused(path, NO_STACK[path.name])
                    continue
                pages, tolerances = zip(*(self.tiff_page(path, index, page)
                                          for index, page in enumerate(tiff.pages)))
                wanted = np.stack(pages) if len(pages) > 1 else pages[0]
                orientation = tiff.pages[0].tags.valueof("Orientation", 1)
                got = self.read(path, "values=unit")
                self.assert_close(got, upright(wanted, orientation), max(tolerances))


if __name__ == "__main__":
    unittest.main()

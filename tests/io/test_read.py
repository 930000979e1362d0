"""Reads files that other programs wrote from known samples."""

import gzip
import io
import itertools
import struct
import subprocess
import unittest

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image, ImageCms, ImageOps

from harness import NUMBERS, Case, noise, planes, scaled


class Npy(Case):
    def test_every_type_and_order(self):
        types = NUMBERS + ["f2", "g", "?", "c8", "c16", "G"]
        for code, byte_order, order in itertools.product(types, "<>", "CF"):
            with self.subTest(code=code, byte_order=byte_order, order=order):
                kind = np.dtype(code).kind
                values = noise((2, 3, 5), code if kind in "iu" else float)
                values = {"c": values + 1j * values[::-1], "b": values > 0}.get(kind, values)
                values = values.astype(np.dtype(code).newbyteorder(byte_order), order=order)
                np.save(self.folder / "a.npy", values)
                wanted = values.astype(complex if kind == "c" else float)
                self.assert_close(self.read("a.npy"), wanted, 0)
                single = np.load(self.convert("a.npy", "b.NPY", "array"))
                self.assert_close(single, wanted.astype("c8" if kind == "c" else "f4"), 0)

    def test_versions_and_ranks(self):
        for version, shape in ((1, ()), (2, (7,)), (3, (1, 2, 1, 2, 1, 2, 1, 2))):
            with open(self.folder / "a.npy", "wb") as file:
                np.lib.format.write_array(file, np.array(noise(shape, float)), (version, 0))
            self.assert_close(self.read("a.npy"), np.atleast_1d(noise(shape, float)), 0)

    def test_refusals(self):
        for values, words in ((np.array(["a"]), "'<U1' is not numeric"),
                              (np.array([None]), "not numeric"),
                              (np.zeros(2, "M8[s]"), "not numeric"),
                              (np.zeros(2, "f4,f4"), "records"),
                              (np.zeros((2, 0)), "no values"),
                              (np.zeros((1,) * 9), "more than 8 axes"),
                              (np.array([1e300]), "beyond single precision"),
                              (np.zeros((2, 2), complex), "complex"),
                              (np.zeros((8, 8, 3)), "--layout YXC")):
            np.save(self.folder / "a.npy", values)
            self.assert_refused("a.npy", words)

    def test_samples_that_are_not_finite(self):
        values = np.array([[[1, np.nan], [3, np.inf]], [[5, 6], [7, -np.inf]]], "f4")
        np.save(self.folder / "a.npy", values)
        tifffile.imwrite(self.folder / "a.tif", values, photometric="minisblack")
        for name in ("a.npy", "a.tif"):
            self.assert_refused(name, "3 NaN or infinite samples.*--fill-nan")
            self.assert_same(self.read(name, "keep_nan"),
                             np.where(np.isfinite(values), values, np.nan).astype(float))
            self.assert_close(self.read(name, "fill=-1", warning="replaced 3").ravel(),
                              [1, -1, 3, -1, 5, 6, 7, -1])


def packed_tiff(codes, bits):
    """A grey TIFF of any depth, which no library at hand writes."""
    rows = ["".join(f"{code:0{bits}b}" for code in row) for row in codes]
    data = b"".join(int(row + "0" * (-len(row) % 8), 2).to_bytes(-(-len(row) // 8), "big")
                    for row in rows)
    tags = {256: len(codes[0]), 257: len(codes), 258: bits, 262: 1, 273: 8, 279: len(data)}
    entries = b"".join(struct.pack(">HHII", tag, 4, 1, value) for tag, value in tags.items())
    return (b"MM\0*" + struct.pack(">I", 8 + len(data)) + data
            + struct.pack(">H", len(tags)) + entries + bytes(4))


class Tiff(Case):
    def write(self, samples, **options):
        tifffile.imwrite(self.folder / "a.tif", samples, **options)
        return "a.tif"

    def test_every_type_and_layout(self):
        for code, order, planar, tile in itertools.product(NUMBERS + ["f2"], "<>", (False, True),
                                                           (None, (16, 32))):
            with self.subTest(code=code, order=order, planar=planar, tile=tile):
                samples = noise((2, 3, 21, 37), code)
                self.write(samples if planar else np.moveaxis(samples, 1, 3), photometric="rgb",
                           planarconfig="separate" if planar else "contig", byteorder=order,
                           tile=tile, rowsperstrip=8, bigtiff=planar)
                self.assert_close(self.read("a.tif", "values=unit"), scaled(samples))
                self.assert_close(self.read("a.tif", "values=counts"), samples.astype(float), 0)

    def test_every_depth(self):
        for bits in range(1, 65):
            with self.subTest(bits):
                codes = [[int(code) >> (64 - bits) for code in row] for row in noise((3, 5), "u8")]
                wanted = [[code / (2 ** bits - 1) for code in row] for row in codes]
                self.assert_close(self.read(self.put("a.tif", packed_tiff(codes, bits))), wanted)

    def test_compressions(self):
        for samples, photometric, schemes in (
                (noise((21, 37, 3)), "rgb", ("lzw", "lzw:2", "zip", "zstd", "lzma", "packbits")),
                (noise((21, 37), "f4"), "minisblack", ("zip:3", "lerc")),
                (noise((21, 37)) > 127, "minisblack", ("g3", "g3:2d", "g4"))):
            self.write(samples, photometric=photometric)
            for scheme in schemes:
                with self.subTest(scheme):
                    subprocess.run(["tiffcp", "-c", scheme, "a.tif", "b.tif"], cwd=self.folder,
                                   check=True)
                    self.assert_close(self.read("b.tif"), planes(samples))

    def test_wide_samples_in_one_compressed_strip(self):
        samples = noise((3, 21, 37), "f8")
        for layout, scheme in itertools.product(("contig", "separate"),
                                                ("lzw", "zip:3", "zstd", "lzma")):
            with self.subTest(layout=layout, scheme=scheme):
                self.write(samples if layout == "separate" else np.moveaxis(samples, 0, 2),
                           photometric="rgb", planarconfig=layout)
                subprocess.run(["tiffcp", "-r", "21", "-c", scheme, "a.tif", "b.tif"],
                               cwd=self.folder, check=True)
                self.assert_close(np.load(self.convert("b.tif", "b.npy")), samples.astype("f4"), 0)

    def test_colour_spaces(self):
        grey, inks, palette = noise((5, 7)), noise((5, 7, 4)), noise((3, 256), "u2")
        self.assert_close(self.read(self.write(grey, photometric="miniswhite")), 1 - scaled(grey))
        self.assert_close(self.read(self.write(grey, colormap=palette)), scaled(palette[:, grey]))
        self.assert_close(self.read(self.write(inks, photometric="separated")), planes(inks))
        self.assert_close(self.read("a.tif", "rgb"), (1 - planes(inks)[:3]) * (1 - planes(inks)[3]),
                          0.5 / 255)
        picture = Image.fromarray(noise((5, 7, 3)))
        picture.convert("YCbCr").save(self.folder / "a.tif")
        self.assert_close(self.read("a.tif"), planes(picture), 3.01 / 255)

    def test_lab_matches_colour_management(self):
        srgb, lab = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB", 5000)
        colours = Image.fromarray(noise((20, 20, 3)) // 2 + 64)
        ImageCms.profileToProfile(colours, srgb, lab, outputMode="LAB").save(self.folder / "a.tif")
        self.assert_close(self.read("a.tif"), planes(colours), 3.01 / 255)
        grey = self.write(np.array([[[32768, 0, 0]]], "u2"), photometric="cielab")
        self.assert_close(self.read(grey).ravel(), [0.46633] * 3, 1e-4)

    def test_premultiplied_alpha_is_divided_out(self):
        self.write(np.array([[[10, 20, 40, 40], [0, 0, 0, 0]]], "u1"), photometric="rgb",
                   extrasamples=["assocalpha"])
        picture = np.load(self.convert("a.tif", "a.npy", "double"))
        self.assert_close(picture[:, 0].T, [[0.25, 0.5, 1, 40 / 255], [0, 0, 0, 0]])
        self.assert_close(self.read("a.tif")[:, 0, 0] * 255, [10, 20, 40, 40], 1e-13)

    def test_pages_of_different_colour_types(self):
        with tifffile.TiffWriter(self.folder / "a.tif") as tiff:
            tiff.write(noise((9, 9)))
            tiff.write(noise((9, 9, 3)))
        self.assert_refused("a.tif", "different colour types")

    def test_thumbnails_are_no_pages(self):
        with tifffile.TiffWriter(self.folder / "a.tif") as tiff:
            for side, kind in ((2, 1), (9, 0), (3, 1), (9, 0)):
                tiff.write(noise((side, side)), subfiletype=kind)
        self.assert_close(self.read("a.tif"), [scaled(noise((9, 9)))] * 2)


class Netpbm(Case):
    def test_any_maxval_raw_and_plain(self):
        for white, channels in itertools.product((1, 15, 100, 255, 256, 4095, 65535), (1, 3)):
            codes = noise((4, 5, channels), "u4") % (white + 1)
            sizes = f" # a comment\r\n5\t4\n#\n{white}\n"
            raw = codes.astype(">u2" if white > 255 else "u1").tobytes()
            plain = " ".join(map(str, codes.ravel())).encode()
            for kind, data in ((5, raw), (2, plain)):
                self.put("a", f"P{kind + channels // 3}{sizes}".encode() + data)
                self.assert_close(self.read("a"), planes(codes / white))

    def test_pictures_that_follow_one_another_are_pages(self):
        self.put("a", b"P5 2 1 255\n\0\xffP5\n# Second\n2 1 255\n\xff\0")
        self.assert_close(self.read(self.convert("a", "b.pgm")), [[[0, 1]], [[1, 0]]])
        self.assert_refused(self.put("a", b"P5 2 1 255 abP5 1 1 255 a"), "differ in size")

    def test_bitmaps(self):
        for content in (b"P1 3 2 010\n1 1 0", b"P4 3 2\n\x40\xc0"):
            self.assert_close(self.read(self.put("a", content)), [[1, 0, 1], [0, 0, 1]])

    def test_floats_start_at_the_bottom(self):
        for (kind, channels), (order, scale) in itertools.product((("f", 1), ("F", 3)),
                                                                  (("<", -1.0), (">", 1.0))):
            samples = noise((4, 5, channels), "f4")
            data = samples[::-1].astype(order + "f4").tobytes()
            self.put("a", f"P{kind}\n5 4\n{scale}\n".encode() + data)
            self.assert_close(self.read("a"), planes(samples))

    def test_refusals(self):
        for content, words in ((b"P2 1 1 9 10", "exceeds its maxval"), (b"P5 1 1 0 a", "maxval"),
                               (b"P5 0 1 255 a", "no pixels"), (b"P2 -1 1 9 1", "malformed")):
            self.assert_refused(self.put("a", content), words)


class Others(Case):
    def test_against_pillow(self):
        colour = Image.fromarray(noise((70, 91, 4)))
        for name, modes, options in (("a.bmp", "1 L P RGB", {}), ("a.gif", "P", {}),
                                     ("a.gif", "P", {"transparency": 15, "interlace": False}),
                                     ("a.tga", "L LA P RGB RGBA", {"orientation": 1}),
                                     ("a.tga", "L P RGB RGBA", {"rle": True}),
                                     ("a.jpg", "L RGB CMYK", {"progressive": True})):
            for mode in modes.split():
                with self.subTest(name=name, mode=mode, **options):
                    source = colour if "A" in mode else colour.convert("RGB")
                    source.convert(mode).save(self.folder / name, **options)
                    with Image.open(self.folder / name) as picture:
                        direct = "RGBA" if "transparency" in options else "RGB"
                        wanted = planes(picture.convert(direct if mode == "P" else mode))
                    if "transparency" in options:
                        wanted[:3] *= wanted[3]
                    self.assert_close(self.read(name), wanted)

    def test_bmp_headers(self):
        samples = noise((5, 7, 3))
        Image.fromarray(samples).save(self.folder / "a.png")
        for version in ("bmp", "bmp2", "bmp3"):
            self.magick("a.png", f"{version}:a.bmp")
            self.assert_close(self.read("a.bmp"), planes(samples))

    def test_bmp_runs(self):
        samples = np.repeat(noise((9, 7)), (1, 1, 1, 1, 260, 2, 5), 1)
        Image.fromarray(samples).save(self.folder / "a.png")
        self.magick("a.png", "-type", "palette", "-compress", "rle", "bmp3:a.bmp")
        self.assertEqual((self.folder / "a.bmp").read_bytes()[30], 1)
        wanted = np.frombuffer(self.magick("a.bmp", "-depth", "8", "gray:-"), "u1")
        self.assert_close(self.read("a.bmp"), planes(wanted.reshape(samples.shape)))

        def coded(bits, runs):
            header = struct.pack("<2s4I2i2H6I", b"BM", 0, 0, 118, 40, 6, 3, 1, bits, 8 // bits,
                                 len(runs), 0, 0, 16, 0)
            return self.put("a.bmp", header + bytes(np.repeat(17 * np.arange(16, dtype="u1"), 4))
                            + bytes(runs))

        wanted = np.array([[0, 0, 0, 9, 0, 0], [7, 0, 0, 0, 0, 0], [1, 2, 1, 3, 4, 5]]) / 15
        rest = [0, 0, 1, 7, 0, 2, 2, 1, 1, 9, 0, 1]
        self.assert_close(self.read(coded(8, [0, 5, 1, 2, 1, 3, 4, 0, 1, 5] + rest)), wanted)
        rest[3], rest[9] = 0x70, 0x90
        self.assert_close(self.read(coded(4, [3, 0x12, 0, 3, 0x34, 0x50] + rest)), wanted)
        for runs in ([9, 1, 0, 1], [0, 2, 0, 3, 1, 1, 0, 1], [0, 0] * 4 + [0, 1], [1, 16, 0, 1]):
            self.assert_refused(coded(8, runs), "corrupt")

    def test_gzip(self):
        samples = noise((700, 900), "u2")
        fits.writeto(self.folder / "a.fits.gz", samples, overwrite=True)
        self.assert_close(self.read("a.fits.gz"), samples)
        members = gzip.compress(b"P5 2 1 ") + gzip.compress(b"255 \0\xff")
        self.assert_close(self.read(self.put("a.gz", members)), [[0, 1]])
        self.assert_refused(self.put("a.gz", members[:-8] + bytes(8)), "gzip file is corrupt")
        self.assert_refused(self.put("a.gz", gzip.compress(bytes(5 << 20))), "--max-pixels",
                            "max_pixels=100")

    def test_radiance_has_no_gamma(self):
        self.put("a", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83")
        self.assert_close(self.read("a").ravel(), [4, 2, 1])

    def test_orientations(self):
        for orientation, name in itertools.product(range(1, 9), ("a.jpg", "a.png", "a.tif")):
            with self.subTest(name=name, orientation=orientation):
                exif = Image.Exif()
                exif[274] = orientation
                picture = Image.fromarray(noise((70, 130, 3)))
                picture.save(self.folder / name, exif=exif, dpi=(100, 200))
                if name == "a.jpg":
                    picture = Image.open(io.BytesIO((self.folder / name).read_bytes()))
                picture.info["exif"] = exif.tobytes()
                with Image.open(self.convert(name, "b.tif")) as got:
                    self.assert_close(planes(got), planes(ImageOps.exif_transpose(picture)))
                    self.assertEqual(got.info["dpi"], (200, 100) if orientation > 4 else (100, 200))


if __name__ == "__main__":
    unittest.main()

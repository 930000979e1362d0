"""FITS against Astropy and fpack: compression, units, headers and world coordinates."""

import gzip
import itertools
import subprocess
import unittest
import warnings
from pathlib import Path

import numpy as np
from astropy.io import fits
from astropy.wcs import WCS

from harness import NUMBERS, Case, noise, scaled

ASTROPY_FILES = Path(fits.__file__).parent / "tests" / "data"


def table():
    return fits.BinTableHDU.from_columns([fits.Column("x", "E", array=[1.0, 2.0])], name="CAT")


def smooth(shape, code):
    """Within the range that every method takes, and with the trouble that floats can have."""
    samples = (abs(noise(shape, "f8")) * 60).astype(code)
    if samples.dtype.kind == "f":
        samples[..., 3, 4], samples[..., 5, :], samples[..., 6, 6] = np.nan, 7, 0
    return samples + (40000 if code == "u2" else 0)


class Fits(Case):
    def write(self, *units, **options):
        fits.HDUList(list(units)).writeto(self.folder / "a.fits", overwrite=True, **options)
        return self.folder / "a.fits"

    def values(self, source, *options, warning=""):
        return self.read(source, "keep_nan", *options, warning=warning)

    def assert_sound(self, path):
        """No fault of form, and no wrong checksum."""
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            with fits.open(path, checksum=True, disable_image_compression=True) as units:
                units.verify("exception")


class Reading(Fits):
    def test_every_type_and_rank(self):
        for code, shape in itertools.product(NUMBERS, ((9,), (5, 7), (3, 5, 7), (1, 6, 5, 7))):
            with self.subTest(code=code, shape=shape):
                samples = noise(shape, code)
                path = self.write(fits.PrimaryHDU(samples))
                self.assert_close(self.read(path), samples.astype(float), 0)
                self.assert_close(self.read(path, "values=unit"), scaled(samples))

    def test_physical_scale_and_blanks(self):
        unit = fits.PrimaryHDU(np.array([[1, 2], [-99, 4]], "i2"))
        unit.header.update(BSCALE=0.5, BZERO=10, BLANK=-99)
        self.assert_refused(self.write(unit), "1 NaN")
        self.assert_same(fits.getdata(self.convert("a.fits", "b.fits", "keep_nan")),
                         np.array([[10.5, 11], [np.nan, 12]], "f4"))

    def test_blanks_are_written_back(self):
        for code, blank in (("u1", 255), ("i2", -99), ("u2", -32768), ("i4", -99)):
            unit = fits.PrimaryHDU(np.array([[1, blank + 32768 * (code == "u2"), 3]], code))
            unit.header["BLANK"] = blank
            self.assert_same(self.values(self.write(unit)), np.array([[1, np.nan, 3]]))
            self.convert("a.fits", "b.fits", "keep_nan")
            (got, header), (wanted, _) = (
                fits.getdata(self.folder / name, header=True, do_not_scale_image_data=True)
                for name in ("b.fits", "a.fits"))
            self.assert_same(got, wanted)
            self.assertEqual(header["BLANK"], blank)

    def test_axes_and_spacing_from_the_header(self):
        sky = {"CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN"}
        for cards, axes, spacing in (
                ({**sky, "CDELT1": -2e-4, "CDELT2": 1e-4, "CTYPE3": "FREQ"}, "ZYX", [2e-4, 1e-4]),
                ({**sky, "CD1_1": 0.3, "CD2_1": 0.4, "CD1_2": -0.8, "CD2_2": 0.6, "CTYPE3": "TIME"},
                 "TYX", [0.5, 1]),
                ({**sky, "CDELT1": 2, "CDELT2": 2, "PC1_1": 0, "PC1_2": 1, "PC2_1": 3, "PC2_2": 0,
                  "CTYPE3": "RGB"}, "SYX", [6, 2])):
            self.write(fits.PrimaryHDU(noise((3, 5, 7)), fits.Header(cards)))
            facts, _ = self.describe("a.fits")
            self.assertEqual((facts["axes"], facts["doubtful"]), (axes, False))
            self.assert_close(facts["spacing"][:2], spacing)
            self.assertEqual(facts["spacing"][3], "deg")


class Compression(Fits):
    def test_what_astropy_writes(self):
        methods = ("RICE_1", "GZIP_1", "GZIP_2", "HCOMPRESS_1", "PLIO_1", "NOCOMPRESS")
        shapes = (((20, 33), None), ((20, 33), (16, 8)), ((3, 20, 33), (33, 20, 1)))
        for code, method, (shape, tile) in itertools.product(
                ("u1", "i2", "u2", "i4", "u4", "f4", "f8"), methods, shapes):
            if method not in fits.hdu.compressed.COMPRESSION_TYPES or (
                    method == "PLIO_1" and code in ("u4", "f4", "f8")):
                continue
            with self.subTest(code=code, method=method, shape=shape, tile=tile):
                samples = smooth(shape, code)
                if tile and method == "HCOMPRESS_1" and len(tile) == 2:
                    tile = (11, 10)
                self.write(fits.PrimaryHDU(),
                           fits.CompImageHDU(samples, compression_type=method, tile_size=tile))
                self.assert_like_astropy("a.fits", samples)

    def assert_like_astropy(self, name, samples, exact=False):
        got = self.values(name)
        if samples.dtype.kind != "f":
            self.assert_close(got, samples, 0)
            self.assert_same(fits.getdata(self.convert(name, "b.fits", "keep_doubles")), samples)
            return
        # Astropy 5.2 has no NaN in quantised tiles: it reads fpack's as a number, and writes none.
        gaps = np.isnan(samples)
        wanted = samples if exact else fits.getdata(self.folder / name)
        np.testing.assert_allclose(got[~gaps], wanted[~gaps], rtol=2e-7, atol=1e-5)
        if name.endswith(".fz"):
            self.assert_same(np.isnan(got), gaps)

    def test_what_fpack_writes(self):
        options = ("-r", "-h", "-g", "-g2", "-p", "-d", "-g -q 0", "-g2 -q 0", "-r -w", "-qz 4",
                   "-q0 4", "-r -t 16,7,2", "-h -t 11,10")
        refused = {"-p": ("u4", "f4", "f8"), "-d": ("u1", "i1", "f8")}
        for code, option in itertools.product(("u1", "i1", "i2", "u2", "i4", "u4", "f4", "f8"),
                                              options):
            if code in refused.get(option, ()):
                continue
            with self.subTest(code=code, option=option):
                samples = smooth((3, 20, 33), code)
                self.write(fits.PrimaryHDU(samples, fits.Header({"OBJECT": "M31"})))
                (self.folder / "a.fits.fz").unlink(missing_ok=True)
                subprocess.run(["fpack", *option.split(), "a.fits"], cwd=self.folder, check=True)
                self.assert_like_astropy("a.fits.fz", samples, exact=option == "-d")
                with fits.open(self.convert("a.fits.fz", "b.fits", "keep_nan")) as got:
                    self.assertEqual(got[1].header["OBJECT"], "M31")
                    self.assertFalse([key for key in got[1].header if key[0] in "ZT"])
                self.assert_sound(self.folder / "b.fits")

    def test_blanks_and_scales_in_tiles(self):
        unit = fits.PrimaryHDU(np.array([[1, 2], [-99, 4]], "i2"))
        unit.header.update(BSCALE=0.5, BZERO=10, BLANK=-99)
        self.write(unit)
        packed = subprocess.check_output(["fpack", "-S", "a.fits"], cwd=self.folder)
        self.assert_same(self.values(self.put("a.fz", packed)),
                         np.array([[10.5, 11], [np.nan, 12]]))

    def test_tiles_that_later_versions_of_astropy_write(self):
        """They are built here by the standard's rules."""
        for code, method in (("i8", "GZIP_1"), ("i8", "GZIP_2"), ("i8", "NOCOMPRESS"),
                             ("u1", "NOCOMPRESS"), ("i2", "NOCOMPRESS"), ("f8", "NOCOMPRESS")):
            with self.subTest(code=code, method=method):
                samples = noise((3, 7), code)
                rows = [row.astype(">" + code).view("u1").reshape(7, -1) for row in samples]
                rows = [(row.T if method == "GZIP_2" else row).tobytes() for row in rows]
                tiles = [list(row if method == "NOCOMPRESS" else gzip.compress(row))
                         for row in rows]
                unit = fits.BinTableHDU.from_columns([fits.Column("COMPRESSED_DATA", "PB()",
                                                                  array=tiles)])
                unit.header.update(ZIMAGE=True, ZCMPTYPE=method, ZNAXIS=2, ZNAXIS1=7, ZNAXIS2=3,
                                   ZBITPIX=fits.PrimaryHDU(samples).header["BITPIX"])
                self.write(fits.PrimaryHDU(), unit)
                self.assert_close(self.read("a.fits"), samples.astype(float), 0)

    def test_quantised_tiles_that_are_merely_stored(self):
        """fpack's gzip tiles are unpacked, and must then read as CFITSIO reads them."""
        for code, option in itertools.product(("f4", "f8"), ("-q", "-qz", "-q0")):
            self.write(fits.PrimaryHDU(smooth((8, 10100), code)[[0, 3, 6]]))
            self.put("a.fz", subprocess.check_output(["fpack", "-g", option, "4", "-S", "a.fits"],
                                                     cwd=self.folder))
            with fits.open(self.folder / "a.fz", disable_image_compression=True) as units:
                data, header = units[1].data, units[1].header
                tiles = [np.frombuffer(gzip.decompress(tile), "u1")
                         for tile in data["COMPRESSED_DATA"]]
                unit = fits.BinTableHDU.from_columns(
                    [fits.Column("COMPRESSED_DATA", "PB()", array=tiles),
                     *(fits.Column(name, "D", array=data[name]) for name in ("ZSCALE", "ZZERO"))])
                unit.header.update({key: header[key] for key in header if key.startswith("Z")})
            unit.header["ZCMPTYPE"] = "NOCOMPRESS"
            self.write(fits.PrimaryHDU(), unit)
            np.testing.assert_allclose(self.values("a.fits"), self.values("a.fz"), atol=1e-9)

    def test_damaged_tiles_are_no_crash(self):
        random = np.random.default_rng(1)
        for method in ("RICE_1", "GZIP_2", "HCOMPRESS_1"):
            self.write(fits.PrimaryHDU(),
                       fits.CompImageHDU(smooth((16, 16), "i2"), compression_type=method))
            content = (self.folder / "a.fits").read_bytes()
            for place in 2 * 2880 + np.arange(0, 20):
                damaged = bytearray(content)
                damaged[place] = 1 + random.integers(255)
                error, _ = self.attempt(self.put("b.fits", damaged), "b.npy")
                self.assertRegex(error, "^$|corrupt|truncated")

    def test_hcompress_of_any_shape_and_content(self):
        random = np.random.default_rng(2)
        for density in 0, 0.002, 0.05, 1:
            for code in "u1", "i2", "i4":
                shape = random.integers(4, 70, 2)
                samples = (random.integers(0, 8, shape) * (random.random(shape) < density))
                samples = samples.astype(code)
                self.write(fits.PrimaryHDU(), fits.CompImageHDU(
                    samples, compression_type="HCOMPRESS_1", tile_size=shape[::-1].tolist()))
                self.assert_close(self.values("a.fits"), samples, 0)

    def test_hcompress_with_more_planes_than_its_bytes_hold(self):
        self.write(fits.PrimaryHDU(),
                   fits.CompImageHDU(smooth((16, 200), "i2"), compression_type="HCOMPRESS_1"))
        content = bytearray((self.folder / "a.fits").read_bytes())
        planes = content.index(b"\xdd\x99", 2 * 2880) + 22
        for count in 30, 255:
            content[planes:] = bytes([count] * 3).ljust(len(content) - planes, b"\0")
            self.assert_refused(self.put("b.fits", content), "corrupt")

    def test_sizes_of_zero_are_no_crash(self):
        self.write(fits.PrimaryHDU(), fits.CompImageHDU(smooth((8, 9), "i2")))
        content = (self.folder / "a.fits").read_bytes()
        for key in b"ZTILE1  =", b"ZTILE2  =", b"ZVAL1   =":
            at = content.index(key) + len(key)
            damaged = content[:at] + b"0".rjust(21) + content[at + 21:]
            self.assert_refused(self.put("b.fits", damaged), "size of zero")

    def test_a_tile_that_is_cut_short_is_not_decoded(self):
        for method, code in (("RICE_1", "u1"), ("RICE_1", "i2"), ("RICE_1", "i4"),
                             ("PLIO_1", "i2"), ("HCOMPRESS_1", "i2"), ("HCOMPRESS_1", "i4"),
                             ("GZIP_1", "i2"), ("GZIP_2", "f4")):
            self.write(fits.PrimaryHDU(),
                       fits.CompImageHDU(smooth((9, 41), code), compression_type=method))
            content = bytearray((self.folder / "a.fits").read_bytes())
            length = slice(2 * 2880, 2 * 2880 + 4)
            whole = int.from_bytes(content[length], "big")
            for shorter in (1, 4, whole // 2, whole - 1):
                content[length] = shorter.to_bytes(4, "big")
                error, _ = self.attempt(self.put("b.fits", content), "b.npy")
                self.assertRegex(error, "wrong size|truncated", (method, code, shorter))


class Units(Fits):
    def many(self):
        primary = fits.PrimaryHDU(header=fits.Header({"EXPTIME": 30.0}))
        return self.write(primary, table(), fits.ImageHDU(noise((5, 7), "u2") // 2, name="SCI"),
                          fits.CompImageHDU(noise((6, 8), "i2") // 2, name="ERR"),
                          fits.ImageHDU(noise((4, 9), "f4"), name="SCI", ver=2), checksum=True)

    def units(self, path):
        with fits.open(path, disable_image_compression=True) as file:
            places = [file.fileinfo(index) for index in range(len(file))]
        return [path.read_bytes()[at["hdrLoc"]:at["datLoc"] + at["datSpan"]] for at in places]

    def test_the_others_are_copied_and_checksums_hold(self):
        source = self.many()
        for choice, index in ((None, 2), ("2", 2), ("err", 3), ("SCI", 2), ("SCI,2", 4)):
            with self.subTest(choice):
                target = self.convert(source, "b.fits", "gain=2", f"hdu={choice}" * bool(choice),
                                      warning="" if choice else "3 images (2 SCI, 3 ERR, 4 SCI)")
                before, after = self.units(source), self.units(target)
                del before[index], after[index]
                self.assertEqual(before, after)
                self.assert_sound(target)
                with fits.open(source) as old, fits.open(target) as new:
                    self.assert_same(new[index].data, 2 * old[index].data)
                    self.assertEqual(new[index].name, old[index].name)
                    self.assertIn("CHECKSUM", new[index].header)

    def test_the_file_itself_can_be_replaced(self):
        source = self.many()
        before = self.units(source)
        self.put("a.gz", gzip.compress(source.read_bytes()))
        for name in ("a.gz", "a.fits"):
            self.assertEqual(self.units(self.convert(name, "a.fits", "hdu=4", "whole"))[:4],
                             before[:4])

    def test_a_primary_image_keeps_its_extensions(self):
        self.write(fits.PrimaryHDU(noise((5, 7))), table(), checksum=True)
        self.assertEqual(self.units(self.convert("a.fits", "b.fits"))[1],
                         self.units(self.folder / "a.fits")[1])
        self.assert_sound(self.folder / "b.fits")
        self.convert("a.fits", "b.tif", warning="the other FITS units")

    def test_refusals(self):
        source = self.many()
        self.assert_refused(source, "no unit; the file's images are 2 SCI, 3 ERR", "hdu=DQ")
        self.assert_refused(source, "no image", "hdu=CAT")
        self.assert_refused(source, "no image", "hdu=0")
        for lost in (1, 2880, 2880 + 100, 2 * 2880 - 4):
            self.assert_refused(self.put("b.fits", source.read_bytes()[:-lost]), "truncated")
        self.assert_refused(self.write(fits.PrimaryHDU(), table()), "holds no image")

    @unittest.skipUnless(ASTROPY_FILES.is_dir(), "Astropy's own files are not installed")
    def test_the_files_of_astropy(self):
        for name in ("arange", "blank", "checksum", "comp", "compressed_image", "fixed-1890",
                     "compressed_float_bzero", "o4sp040b0_raw", "scale", "test0", "test1"):
            source = ASTROPY_FILES / f"{name}.fits"
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                target = self.convert(source, "b.fits", "keep_nan", "keep_doubles", "whole",
                                      warning=None)
                with fits.open(source) as old, fits.open(target) as new:
                    self.assertEqual(len(old), len(new))
                    for was, now in zip(old, new):
                        if was.is_image and was.data is not None:
                            np.testing.assert_allclose(now.data, was.data, rtol=2e-7)
                        lost = set(was.header) - set(now.header)
                        self.assertLessEqual(lost, {"", "BSCALE", "BZERO", "DATAMIN", "DATAMAX",
                                                    "SIMPLE", "EXTEND", "PCOUNT", "GCOUNT"})


class Header(Fits):
    def test_cards_survive_and_history_has_the_command(self):
        header = fits.Header({"OBJECT": "M31", "BUNIT": "adu", "NOTE": "long " * 30 + "end",
                              "HIERARCH ESO DET DIT": 1.5, "ZENITH": 3, "DATAMAX": 9})
        header.add_history("flat-fielded")
        self.write(fits.PrimaryHDU(noise((1, 1, 5, 7), "u2"), header))
        command = "filter " + "a-long-name/" * 12 + "é.fits b.fit"
        data, got = fits.getdata(self.convert("a.fits", "b.fit", "depth=32", f"command={command}"),
                                 header=True)
        self.assert_same(data, noise((1, 1, 5, 7), "u2").astype("f4"))
        for key in ("OBJECT", "BUNIT", "NOTE", "ESO DET DIT", "ZENITH"):
            self.assertEqual(got[key], header[key])
        self.assertFalse({"BZERO", "DATAMAX", "CHECKSUM"} & set(got))
        self.assertEqual(got["HISTORY"][0], "flat-fielded")
        self.assertRegex("".join(line.strip() for line in got["HISTORY"][1:]),
                         r"^texfft [\d.]+: filter (a-long-name/){12}\\xc3\\xa9.fits b.fit$")
        self.assert_sound(self.folder / "b.fit")

    def test_world_coordinates_follow_the_content(self):
        header = fits.Header({"CTYPE1": "RA---TAN-SIP", "CTYPE2": "DEC--TAN-SIP", "CRVAL1": 10,
                              "CRVAL2": 40, "CRPIX2": 4.5, "CD1_1": -1e-3, "CD1_2": 2e-4,
                              "CD2_2": 1e-3, "A_ORDER": 2, "B_ORDER": 2, "A_2_0": 1e-3,
                              "B_1_1": 1e-3, "LTV1": 3})
        header["CRPIX1"] = (3, "the reference column")
        self.write(fits.PrimaryHDU(noise((5, 7)), header))
        got = fits.getheader(self.convert("a.fits", "b.fits", "dy=1.25", "dx=-7"))
        self.assert_close(WCS(got).all_pix2world([[2 - 7, 3 + 1.25]], 0),
                          WCS(header).all_pix2world([[2, 3]], 0), 1e-12)
        self.assertEqual((got.comments["CRPIX1"], got["LTV1"]), ("the reference column", -4))

    def test_other_systems_and_absent_reference_pixels(self):
        self.write(fits.PrimaryHDU(noise((5, 7)), fits.Header({"CTYPE1": "X", "CRVAL1": 1,
                                                               "CRPIX2A": 2})))
        got = fits.getheader(self.convert("a.fits", "b.fits", "dy=1", "dx=3"))
        self.assertEqual({key: got[key] for key in got if key.startswith("CRPIX")},
                         {"CRPIX1": 3, "CRPIX2A": 3})


if __name__ == "__main__":
    unittest.main()

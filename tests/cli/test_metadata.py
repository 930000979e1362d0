"""What a file says beside its pixels goes through every command. tests/io judges each format."""
import unittest

import numpy as np
import tifffile
from astropy.io import fits
from harness import CommandTest, asset
from PIL import Image
from scipy import ndimage

COUNTS = asset("camera.png")[100:292:3, 150:390:3].astype("u2") * 20
PSF = np.outer([1, 2, 1], [1, 2, 1]) / 16
CALLS = ("filter {0} {1} --lowpass 0.2", "descreen {0} {1}", "convolve {0} psf.npy {1}",
         "deconvolve {0} psf.npy {1} --wiener 0.1", "register {0} {0} -o {1}")


class Metadata(CommandTest):
    def setUp(self):
        super().setUp()
        np.save("psf.npy", PSF)

    def test_one_fits_unit_is_worked_on_and_the_others_are_copied(self):
        table = fits.BinTableHDU.from_columns([fits.Column("x", "E", array=np.arange(5.0))])
        fits.HDUList([fits.PrimaryHDU(header=fits.Header([("EXPTIME", 30.0)])),
                      fits.ImageHDU(COUNTS.T, name="SCI"), fits.ImageHDU(COUNTS, name="ERR"),
                      table]).writeto("in.fits")
        for call in CALLS:
            self.texfft(call.format("in.fits", "out.fits") + " --hdu ERR")
            with self.subTest(call), fits.open("out.fits") as units:
                self.assertEqual([unit.name for unit in units], ["PRIMARY", "SCI", "ERR", ""])
                self.assertEqual(units[0].header["EXPTIME"], 30)
                np.testing.assert_array_equal(units["SCI"].data, COUNTS.T)
                np.testing.assert_array_equal(units[3].data["x"], np.arange(5))
                self.assertRegex(str(units["ERR"].header["HISTORY"]),
                                 f"texfft .*{call.split()[0]} in.fits")
        self.texfft("fft in.fits out.npy --hdu 2")
        self.assert_close("out.npy", np.fft.fft2(COUNTS), 1e-6)
        self.refuses("spectrum in.fits out.png --hdu DQ", "DQ")

    def test_compressed_and_scaled_fits_hold_their_values(self):
        scaled = fits.PrimaryHDU(COUNTS * 0.25 - 7)
        scaled.scale("int16", bscale=0.25, bzero=-7)
        for unit in (scaled, fits.CompImageHDU(COUNTS),
                     fits.CompImageHDU(COUNTS.astype("f4"), compression_type="HCOMPRESS_1")):
            unit.writeto("in.fits", overwrite=True)
            self.texfft("convolve in.fits psf.npy out.fits --depth 32")
            wanted = ndimage.convolve(fits.getdata("in.fits") * 1.0, PSF)
            np.testing.assert_allclose(fits.getdata("out.fits"), wanted, atol=0.01)

    def test_a_fits_blank_stays_blank(self):
        samples = np.full((20, 24), 700, "i2")
        samples[5:8, 9] = -99
        fits.writeto("in.fits", samples, fits.Header([("BLANK", -99)]))
        self.texfft("filter in.fits out.fits --lowpass 0.1 --keep-nan")
        np.testing.assert_array_equal(fits.getdata("out.fits"), fits.getdata("in.fits"))

    def test_world_coordinates_follow_a_registration(self):
        header = fits.Header(dict(CTYPE1="RA---TAN", CTYPE2="DEC--TAN", CRPIX1=40, CRPIX2=30))
        fits.writeto("a.fits", COUNTS[4:, :-6], header)
        header["CRPIX1"], header["CRPIX2"] = 34, 34
        fits.writeto("b.fits", COUNTS[:-4, 6:], header)
        self.texfft("register a.fits b.fits -o out.fits")
        moved = fits.getheader("out.fits")
        np.testing.assert_allclose([moved["CRPIX1"], moved["CRPIX2"]], [40, 30], atol=0.02)

    def test_a_hyperstack_keeps_its_axes_and_its_scale(self):
        stack = np.broadcast_to(COUNTS, (2, 3, 2, *COUNTS.shape))
        tifffile.imwrite("in.tif", stack, imagej=True, truncate=True, resolution=(8, 8),
                         metadata={"axes": "TZCYX", "unit": "um", "spacing": 0.5})
        tifffile.imwrite("in.ome.tif", stack, metadata={"axes": "TCZYX", "PhysicalSizeX": 0.125})
        for call in CALLS:
            self.texfft(call.format("in.tif", "out.tif"))
            self.texfft(call.format("in.ome.tif", "out.ome.tif"))
            with self.subTest(call), tifffile.TiffFile("out.tif") as imagej, \
                    tifffile.TiffFile("out.ome.tif") as ome:
                for series, axes in (imagej.series[0], "TZCYX"), (ome.series[0], "TCZYX"):
                    self.assertEqual((series.axes, series.shape), (axes, stack.shape))
                self.assertEqual(imagej.imagej_metadata["spacing"], 0.5)
                self.assertIn('PhysicalSizeX="0.125"', ome.ome_metadata)

    def test_exif_survives(self):
        exif = Image.Exif()
        exif[306], exif[33432] = "1971:05:01 10:00:00", "CC0"
        Image.fromarray(asset("chelsea.png")[:64, :80]).save("in.jpg", exif=exif)
        for call in CALLS:
            self.texfft(call.format("in.jpg", "out.jpg"))
            with self.subTest(call), Image.open("out.jpg") as result:
                self.assertEqual([result.getexif().get(tag) for tag in (306, 33432)],
                                 [exif[306], exif[33432]])


if __name__ == "__main__":
    unittest.main()

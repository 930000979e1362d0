"""Telling originals from results, and replacing a file without losing or exposing any of it."""

import os
import subprocess
import unittest

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

from harness import CONVERT, Case, noise


class Marks(Case):
    def test_every_result_is_marked_and_no_original_is(self):
        picture = Image.fromarray(noise((9, 13, 3)))
        picture.save(self.folder / "in.png")
        for extension in "png jpg tif fits ppm pgm pfm bmp tga hdr npy".split():
            with self.subTest(extension):
                self.assertFalse(self.is_original(
                    self.convert("in.png", f"a.{extension}", warning=None)))
                if extension == "fits":
                    fits.writeto(self.folder / "a.fits", np.asarray(picture), overwrite=True)
                elif extension in ("pfm", "hdr"):
                    self.magick("in.png", f"a.{extension}")
                elif extension == "npy":
                    np.save(self.folder / "a.npy", np.asarray(picture))
                else:
                    picture.save(self.folder / f"a.{extension}")
                self.assertTrue(self.is_original(f"a.{extension}"))

    def test_what_is_absent_or_empty_is_no_original_and_anything_else_is(self):
        self.assertFalse(self.is_original("absent.png"))
        self.assertFalse(self.is_original(self.put("a.png", b"")))
        self.assertTrue(self.is_original(self.put("a.png", b"texfft 0.1.0 is mentioned here")))

    def test_later_work_on_a_result_makes_it_an_original(self):
        fits.HDUList([fits.PrimaryHDU(), fits.ImageHDU(noise((5, 7)))]).writeto(
            self.folder / "in.fits")
        self.assertFalse(self.is_original(self.convert("in.fits", "b.fits", "command=" + "x" * 99)))
        fits.setval(self.folder / "b.fits", "HISTORY", value="stacked by another program", ext=1)
        self.assertTrue(self.is_original("b.fits"))


class Whole(Case):
    def assert_kept(self, name, words, *options):
        before = (self.folder / name).read_bytes()
        self.assertRegex(self.attempt(name, name, "whole", *options)[0], f"--replace.*{words}")
        self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_result_that_holds_less_is_refused(self):
        tifffile.imwrite(self.folder / "a.tif", noise((5, 7), "u2"))
        self.convert("a.tif", "a.tif", "whole")
        self.assert_kept("a.tif", "--depth 8", "depth=8")
        tifffile.imwrite(self.folder / "a.tif", noise((5, 7)),
                         extratags=[(37724, "B", 9, bytes(9))])
        self.assert_kept("a.tif", "private TIFF tags")
        with tifffile.TiffWriter(self.folder / "a.tif") as tiff:
            tiff.write(noise((5, 7)))
            tiff.write(noise((5, 7)) > 99, subfiletype=4, photometric="mask")
        self.assert_kept("a.tif", "masks")
        for tag in (270, 306, 65000):
            with tifffile.TiffWriter(self.folder / "a.tif") as tiff:
                for time in range(2):
                    tiff.write(noise((5, 7)), metadata=None,
                               **{"description": f"t = {time}"} if tag == 270 else
                               {"extratags": [(tag, "s", 0, f"2020:01:01 00:00:0{time}")]})
            self.assert_kept("a.tif", "tags of the later pages")

        picture = Image.fromarray(noise((9, 13, 3)))
        picture.save(self.folder / "a.jpg", "png")
        self.assert_kept("a.jpg", "with loss")
        picture.save(self.folder / "a.jpg", "mpo", save_all=True, append_images=[picture])
        self.assert_kept("a.jpg", "further pictures")
        np.save(self.folder / "a.npy", noise((5, 7), "f8"))
        self.assert_kept("a.npy", "--depth 32", "keep_doubles", "depth=32")


class Access(Case):
    def setUp(self):
        self.path = self.folder / self.id()
        self.path.mkdir()
        self.put("in", b"P5 1 1 255 a")
        self.file = self.path / "a.pgm"
        self.file.write_bytes(b"old")

    def set_list(self, *arguments):
        if subprocess.run(["setfacl", *arguments], capture_output=True).returncode:
            self.skipTest("the file system has no access lists")

    def rights(self):
        return subprocess.check_output(["getfacl", "-np", self.file], text=True)

    def test_an_access_list_survives(self):
        self.file.chmod(0o600)
        self.set_list("-m", "u:4242:rw", self.file)
        os.setxattr(self.file, "user.note", b"kept")
        before = self.rights()
        self.convert("in", self.file)
        self.assertEqual((self.rights(), os.getxattr(self.file, "user.note")), (before, b"kept"))

    def test_the_default_list_of_the_folder_is_not_gained(self):
        self.file.chmod(0o640)
        self.set_list("-d", "-m", "u:4242:rw", self.path)
        before = self.rights()
        self.convert("in", self.file)
        self.assertEqual(self.rights(), before)

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_a_group_that_cannot_be_kept_does_not_pass_its_rights_on(self):
        for place in (self.path, self.file):
            os.chown(place, 4242, 4343)
        self.file.chmod(0o664)
        (self.path / "in").write_bytes(b"P5 1 1 255 a")
        with open(CONVERT, "rb") as program:  # The other user may not reach its folder.
            done = subprocess.run([f"/dev/fd/{program.fileno()}"], input="in\ta.pgm\n", text=True,
                                  pass_fds=[program.fileno()], cwd=self.path, user=4242, group=4242,
                                  extra_groups=[], capture_output=True)
        self.assertEqual(done.stdout, '[""]\n')
        self.assertEqual((self.file.stat().st_gid, self.file.stat().st_mode & 0o777), (4242, 0o644))


if __name__ == "__main__":
    unittest.main()

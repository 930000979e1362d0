"""Files that are cut short, damaged or not pictures at all must be errors."""

import os
import struct
import subprocess
import threading
import gzip
import unittest

import numpy as np
import tifffile
from PIL import Image

from harness import Case, noise, planes


class Damage(Case):
    def whole_files(self):
        picture = Image.fromarray(noise((12, 17, 3)) // 64 * 64)
        for name, options in (("a.png", {}), ("a.jpg", {}), ("b.jpg", {"progressive": True}),
                              ("a.tif", {}), ("b.tif", {"compression": "tiff_lzw"}),
                              ("c.tif", {"compression": "jpeg"}), ("a.gif", {}), ("a.bmp", {}),
                              ("a.ppm", {}), ("a.tga", {}), ("b.tga", {"rle": True})):
            picture.save(self.folder / name, **options)
            content = (self.folder / name).read_bytes()
            yield name, content[:-26] if name.endswith("tga") else content  # Less its footer.
        for name in ("a.npy", "a.pfm", "a.hdr", "a.fits"):
            yield name, self.convert("a.png", name).read_bytes()
        frames = [picture.crop((0, 0, 8, 12)), picture.crop((8, 0, 16, 12))]
        for name in ("b.png", "b.gif"):
            frames[0].save(self.folder / name, save_all=True, append_images=frames[1:])
            yield name, (self.folder / name).read_bytes()
        self.magick("a.png", "-type", "palette", "-compress", "rle", "bmp3:b.bmp")
        yield "b.bmp", (self.folder / "b.bmp").read_bytes()
        yield "a.gz", gzip.compress((self.folder / "a.ppm").read_bytes())
        np.save(self.folder / "stack.npy", noise((5, 4, 6), "f4"))
        yield "stack.tif", self.convert("stack.npy", "stack.tif").read_bytes()

    def test_every_truncation_is_an_error(self):
        for name, content in self.whole_files():
            with self.subTest(name):
                self.read(self.put("whole", content))
                size = len(content)
                for length in {*range(20, size, size // 150 + 1), *range(size - 20, size)}:
                    self.assert_refused(self.put(f"{length}", content[:length]), "truncated")
                for length in range(20):
                    self.assert_refused(self.put("a", content[:length]), "truncated|empty|unknown")

    def test_a_hole_in_compressed_pixels_is_an_error(self):
        picture = Image.fromarray(noise((64, 64, 3)))
        for name, options, patch in (("a.png", {}, bytes(40)), ("a.jpg", {}, b"\xff\xd9"),
                                     ("a.jpg", {}, bytes(400)),
                                     ("a.tif", {"compression": "jpeg"}, b"\xff\xd9"),
                                     ("a.tif", {"compression": "tiff_adobe_deflate"}, bytes(40)),
                                     ("a.tif", {"compression": "tiff_lzw"}, b"\xff" * 40)):
            with self.subTest(name=name, **options):
                picture.save(self.folder / name, **options)
                content = bytearray((self.folder / name).read_bytes())
                content[len(content) // 2:len(content) // 2 + len(patch)] = patch
                self.assert_refused(self.put(name, content), "corrupt")

    def test_a_gif_with_too_few_pixels(self):
        Image.fromarray(noise((8, 9))).save(self.folder / "a.gif")
        content = (self.folder / "a.gif").read_bytes()
        taller = content.replace(struct.pack("<HH", 9, 8), struct.pack("<HH", 9, 9))
        self.assert_refused(self.put("a.gif", taller), "pixels are missing")

    def test_a_damaged_fax(self):
        tifffile.imwrite(self.folder / "a.tif", noise((64, 64)) > 127)
        subprocess.run(["tiffcp", "-c", "g4", "a.tif", "b.tif"], cwd=self.folder, check=True)
        content = bytearray((self.folder / "b.tif").read_bytes())
        content[200:240] = bytes(40)
        self.assert_refused(self.put("b.tif", content), "corrupt")

    def test_a_vast_tile_in_a_small_picture(self):
        tifffile.imwrite(self.folder / "a.tif", noise((5, 9)), tile=(16, 16), compression="zlib")
        with tifffile.TiffFile(self.folder / "a.tif", mode="r+b") as tiff:
            tiff.pages[0].tags["TileWidth"].overwrite(1 << 28)
        self.assert_refused("a.tif", "tiles are far larger")

    def test_what_is_no_picture(self):
        self.assert_refused("absent.png", "no such file")
        self.assert_refused(".", "is a directory")
        self.assert_refused(self.put("a.png", b"Dear reader, this is a letter."), "unknown format")
        self.assert_refused(self.put("a.png", b"RIFF....WEBPVP8 ........"), "WebP")

    def test_the_pixel_limit(self):
        for name, content in self.whole_files():
            with self.subTest(name):
                self.assert_refused(self.put("a", content), "--max-pixels", "max_pixels=119")
                self.read("a", f"max_pixels={12 * 17 * 3}")

    def test_a_pipe_is_read_by_content(self):
        os.mkfifo(self.folder / "pipe.jpg")
        samples = noise((300, 400))
        content = b"P5 400 300 255\n" + samples.tobytes()
        threading.Thread(target=self.put, args=("pipe.jpg", content), daemon=True).start()
        self.assert_close(self.read("pipe.jpg"), planes(samples))


if __name__ == "__main__":
    unittest.main()

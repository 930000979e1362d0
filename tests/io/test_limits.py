"""Vast headers under a cap on the address space, and full disks, in processes of their own."""

import io
import json
import os
import re
import resource
import struct
import subprocess
import unittest
import zlib

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image

from harness import CONVERT, Case, noise


def saved(kind, **options):
    file = io.BytesIO()
    Image.new("RGB", (77, 77)).save(file, kind, **options)
    return file.getvalue()


def vast_files(side):
    """Small files whose headers claim side x side colour pixels."""
    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 6, 0, 0, 1)
    yield saved("png")[:12] + head + struct.pack(">I", zlib.crc32(head)) + saved("png")[33:]
    for kind, layout, options in (("jpeg", ">HH", {}), ("jpeg", ">HH", {"progressive": True}),
                                  ("gif", "<HH", {}), ("tga", "<HH", {"rle": True}),
                                  ("bmp", "<II", {})):
        yield saved(kind, **options).replace(struct.pack(layout, 77, 77),
                                             struct.pack(layout, side, side))
    yield saved("tiff").replace(struct.pack("<II", 1, 77), struct.pack("<II", 1, side))
    yield saved("tiff", compression="tiff_adobe_deflate", strip_size=1 << 30,
                tiffinfo={278: 1 << 30}).replace(struct.pack("<IHH", 1, 77, 0),
                                                 struct.pack("<IHH", 1, side, 0))
    yield f"P6 {side} {side} 65535\n".encode() + bytes(99)
    yield f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {side} +X {side}\n".encode() + bytes(99)
    cards = {"SIMPLE": "T", "BITPIX": -32, "NAXIS": 2, "NAXIS1": side, "NAXIS2": side}
    header = "".join(f"{key:8}= {value:>20}".ljust(80) for key, value in cards.items()) + "END"
    yield header.ljust(2880).encode() + bytes(2880)
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({side}, {side})}}"
    yield b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode()


class Limits(Case):
    def limited(self, limits, source, target):
        def apply():
            for kind, value in limits.items():
                resource.setrlimit(kind, (value, value))

        # Meson's MALLOC_PERTURB_ would touch every byte that is allocated.
        return subprocess.run([CONVERT], input=f"{source}\t{target}\n", cwd=self.folder, text=True,
                              capture_output=True, check=True, preexec_fn=apply,
                              env={**os.environ, "MALLOC_PERTURB_": "0"}).stdout

    def test_vast_headers(self):
        # The kernel ends a process that computes for a second, however busy the machine is.
        limits = {resource.RLIMIT_AS: 4 << 30, resource.RLIMIT_CPU: 1}
        for side, words in ((60000, "--max-pixels"),
                            (31000, "MiB are available|truncated|corrupt")):
            for content in vast_files(side):
                with self.subTest(side=side, start=content[:10]):
                    self.assertRegex(self.limited(limits, self.put("a", content), "a.npy"), words)

    def test_a_true_picture_that_does_not_fit(self):
        with open(self.folder / "a.pgm", "wb") as file:
            file.write(b"P5 20000 20000 255\n")
            file.truncate(20000 * 20001)
        self.assertIn("it needs 382 MiB of memory",
                      self.limited({resource.RLIMIT_AS: 700 << 20}, "a.pgm", "a.npy"))

    def peak_bytes(self, source, target="out.npy", *options):
        with subprocess.Popen([CONVERT], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                              cwd=self.folder) as process:
            print(source, target, *options, sep="\t", file=process.stdin, flush=True)
            self.assertEqual(json.loads(process.stdout.readline())[0], "")
            with open(f"/proc/{process.pid}/status") as status:
                return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])

    def test_a_file_is_not_held_beside_its_picture(self):
        values = np.ones((2000, 2000))
        np.save(self.folder / "tiny.npy", values[:2, :2])
        np.save(self.folder / "wide.npy", values)
        tifffile.imwrite(self.folder / "wide.tif", values)
        fits.writeto(self.folder / "wide.fits", values)
        base = self.peak_bytes("tiny.npy")
        for name in ("wide.npy", "wide.tif", "wide.fits"):
            with self.subTest(name):
                self.assertLess(self.peak_bytes(name) - base, 2.5 * 4 * values.size)

    def test_conversions_need_no_second_copy(self):
        values = np.ones((3, 1100, 1300))
        np.save(self.folder / "tiny.npy", values[0, :2, :2])
        np.save(self.folder / "planes.npy", values)
        np.save(self.folder / "grey.npy", values.reshape(-1, 1300))
        tifffile.imwrite(self.folder / "turned.tif", np.moveaxis(values, 0, 2), photometric="rgb",
                         extratags=[(274, "H", 1, 6)], compression="zlib", rowsperstrip=1100)
        base = self.peak_bytes("tiny.npy", "out.fits")
        for job in ("planes.npy out.fits", "planes.npy out.fits array double", "grey.npy out.hdr",
                    "planes.npy out.pfm array double", "turned.tif out.npy",
                    "turned.tif out.npy array double"):
            with self.subTest(job):
                self.assertLess(self.peak_bytes(*job.split()) - base, 2.9 * 4 * values.size)

    def test_a_full_disk_leaves_the_old_file(self):
        tifffile.imwrite(self.folder / "in.tif", noise((300, 300, 3)))
        for extension in "png jpg tif fits ppm pfm bmp tga hdr npy".split():
            with self.subTest(extension):
                name = self.put(f"old.{extension}", b"precious")
                before = set(self.folder.iterdir())
                self.assertIn(f"{name}: cannot be written: file too large",
                              self.limited({resource.RLIMIT_FSIZE: 20000}, "in.tif", name))
                self.assertEqual((self.folder / name).read_bytes(), b"precious")
                self.assertEqual(set(self.folder.iterdir()), before)


if __name__ == "__main__":
    unittest.main()

"""What the io tests share: a scratch folder, and a running io_convert to give jobs to."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

CONVERT = os.environ["IO_CONVERT"]
DATA = Path(os.environ["TEXFFT_DATA"])
NUMBERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


def noise(shape, dtype=np.uint8):
    """Seeded samples over an integer type's whole range, or from -2 to 2."""
    random = np.random.default_rng(1)
    if np.dtype(dtype).kind == "f":
        return random.uniform(-2, 2, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def scaled(samples):
    """The numbers that a photograph's samples stand for."""
    if samples.dtype.kind in "fb":
        return samples.astype(float)
    limits = np.iinfo(samples.dtype)
    least = limits.min if limits.bits <= 16 else 0
    return (samples.astype(float) - least) / (limits.max - least)


def planes(pixels):
    """Scales (H, W[, C]) samples and orders them as texfft's arrays are."""
    pixels = scaled(np.asarray(pixels))
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        return pixels[..., 0]
    return np.moveaxis(pixels, 2, 0) if pixels.ndim == 3 else pixels


class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.converter = subprocess.Popen([CONVERT], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                         stderr=subprocess.STDOUT, text=True)

    @classmethod
    def tearDownClass(cls):
        # Neither a library's chatter nor a sanitizer's report may appear.
        rest, _ = cls.converter.communicate()
        assert (cls.converter.returncode, rest) == (0, ""), rest

    def attempt(self, source, target, *options):
        """Returns the error, which is empty on success, and the warnings in one string."""
        print(self.folder / source, self.folder / target, *options, sep="\t",
              file=self.converter.stdin, flush=True)
        reply = self.converter.stdout.readline()
        if not reply.startswith("["):
            self.converter.stdin.close()
            self.fail(reply + self.converter.stdout.read())
        error, *warnings = json.loads(reply)
        return error, "; ".join(warnings)

    def convert(self, source, target, *options, warning=""):
        error, warnings = self.attempt(source, target, *options)
        self.assertEqual(error, "")
        if warning:
            self.assertIn(warning, warnings)
        elif warning is not None:
            self.assertEqual(warnings, "")
        return self.folder / target

    def read(self, source, *options, warning=""):
        return np.load(self.convert(source, "read.npy", "array", "double", *options,
                                    warning=warning))

    def describe(self, source, *options, warning=""):
        """The picture as a command gets it: facts, and samples by frame, slice, row, column and
        channel."""
        path = self.convert(source, "described", "describe", *options, warning=warning)
        line, samples = path.read_bytes().split(b"\n", 1)
        facts = json.loads(line)
        return facts, np.frombuffer(samples).reshape(facts["shape"])

    def is_original(self, name):
        return bool(self.attempt(name, "-", "original")[0])

    def put(self, name, content):
        (self.folder / name).write_bytes(content)
        return name

    def assert_close(self, got, wanted, tolerance=1e-15):
        self.assertEqual(np.shape(got), np.shape(wanted))
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance, equal_nan=False)

    def assert_same(self, got, wanted):
        """In type and shape too, and NaN where the other has it."""
        self.assertEqual((got.dtype.newbyteorder("="), got.shape),
                         (wanted.dtype.newbyteorder("="), wanted.shape))
        np.testing.assert_array_equal(got, wanted)

    def assert_refused(self, source, words, *options, target="refused.npy"):
        error, _ = self.attempt(source, target, *options)
        self.assertRegex(error, words)
        self.assertIn(error.split(": ")[0], (str(self.folder / source), str(self.folder / target)))
        self.assertFalse((self.folder / target).exists())

    def magick(self, *arguments):
        return subprocess.run(["convert", "-quiet", *map(str, arguments)], cwd=self.folder,
                              check=True, stdout=subprocess.PIPE).stdout

"""Batches: names, bad files, clashes, progress, and outputs that are whole or untouched."""
import contextlib
import gzip
import os
import pathlib
import pty
import resource
import shutil
import signal
import subprocess
import unittest

import numpy as np
from harness import TEXFFT, CommandTest, pixels

LOWPASS = "--lowpass 0.2 --edge wrap"


class Batch(CommandTest):
    def test_results_equal_those_of_single_calls(self):
        names = [f"{i}.png" for i in range(7)]
        for i, name in enumerate(names):
            self.noise_picture(name, (12, 16) if i % 3 else (16, 12))
        self.texfft(f"filter {LOWPASS} --out-dir deep/er --jobs 3", *names)
        self.assertEqual(sorted(os.listdir("deep/er")), names)
        for name in names[-2:]:
            self.texfft(f"filter {name} single.png {LOWPASS}")
            np.testing.assert_array_equal(pixels(f"deep/er/{name}"), pixels("single.png"))

    def test_names(self):
        for name in ("a.b.JPG", "c.gif"):
            self.noise_picture(name)
        self.texfft(f"filter a.b.JPG c.gif {LOWPASS} --out-dir same")
        self.assertEqual(sorted(os.listdir("same")), ["a.b.JPG", "c.png"])
        self.texfft(f"filter a.b.JPG c.gif {LOWPASS} --out-dir other/ --format .tif")
        self.assertEqual(sorted(os.listdir("other")), ["a.b.tif", "c.tif"])
        pathlib.Path("d.jpg.gz").write_bytes(gzip.compress(pathlib.Path("a.b.JPG").read_bytes()))
        self.texfft(f"filter d.jpg.gz {LOWPASS} --out-dir plain -j2")
        self.assertEqual(os.listdir("plain"), ["d.jpg"])

    def test_it_carries_on_and_lists_the_failures(self):
        for name in ("a.png", "cut.png", "z.png"):
            self.noise_picture(name)
        os.truncate("cut.png", 120)
        result = self.texfft(f"filter {LOWPASS} --out-dir out gone.png a.png cut.png z.png",
                             "\x1b[31m.png", status=1)
        self.assertEqual(sorted(os.listdir("out")), ["a.png", "z.png"])
        self.assertEqual(result.stderr.splitlines()[-4:], [
            "texfft: 3 of 5 files failed:", "texfft:   gone.png", "texfft:   cut.png",
            "texfft:   \\x1b[31m.png"])

    def test_clashes_are_refused_before_any_work(self):
        os.mkdir("sub")
        for name in ("a.png", "a.jpg", "b.png", "sub/a.png"):
            self.noise_picture(name)
        os.symlink("sub", "link")
        for line, phrase in (
                (f"filter b.png a.png sub/a.png --out-dir out {LOWPASS}", "both be written"),
                ("fft a.png a.jpg --out-dir out", "both be written"),
                (f"filter b.png sub/a.png --out-dir link {LOWPASS}", "would replace"),
                (f"filter a.png ./a.png {LOWPASS}", "--replace"),
                ("convolve a.png sub/a.png --out-dir sub --replace", "would replace"),
                ("filter a.png b.png --mask b.png --replace", "would replace"),
                ("spectrum a.png out.png --radial ./out.png", "both be written"),
                (f"filter a.png --out-dir new/.. {LOWPASS}", "would replace"),
                ("descreen --save-recipe a.png b.png out.png", "writes text"),
                ("descreen a.png out.png --save-recipe a.png", "would replace")):
            self.refuses(line, phrase, status=2)
        self.assertFalse(os.path.exists("out"))
        self.refuses(f"filter a.png --out-dir b.png {LOWPASS}", "b.png", "folder")

    def test_a_report_to_standard_output_adds_to_a_log(self):
        self.noise_picture("a.png")
        log = pathlib.Path("log")
        log.write_text("earlier\n")
        with log.open("a") as stream:
            subprocess.run([TEXFFT, *"spectrum a.png b.png -q --radial /dev/stdout".split()],
                           stdout=stream, check=True)
        self.assertEqual(log.read_text().splitlines()[:2], ["earlier", "frequency,power"])

    def test_a_disk_that_is_really_full_and_holds_the_cache(self):
        self.noise_picture("a.png")
        os.mkdir("disk")
        mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4k none disk && "$@"', "-"]
        if not shutil.which("unshare") or subprocess.run([*mount, "true"], check=False).returncode:
            self.skipTest("no file system can be mounted")
        script = (f'echo old > disk/b.png; "$0" filter a.png disk/b.png {LOWPASS} --overwrite; '
                  'cat disk/b.png')
        cache = {"XDG_CACHE_HOME": os.path.abspath("disk"), "MESA_SHADER_CACHE_DISABLE": "true"}
        result = subprocess.run([*mount, "sh", "-c", script, TEXFFT], env={**os.environ, **cache},
                                capture_output=True, text=True, check=True)
        self.assertIn("disk/b.png: cannot be written: no space left", result.stderr)
        self.assertEqual(result.stdout, "old\n")

    def test_replace_works_in_place(self):
        before = self.noise_picture("a.png")
        self.texfft(f"filter a.png --out-dir . --replace {LOWPASS}")
        self.assertLess(pixels("a.png").std(), before.std() / 2)

    def test_progress_shows_only_on_a_terminal(self):
        for name in ("a.png", "b.png"):
            self.noise_picture(name)
        line = f"filter a.png b.png --out-dir out {LOWPASS}"
        self.assertNotIn("1 of 2", self.texfft(line).stderr)
        ours, theirs = pty.openpty()
        subprocess.run([TEXFFT, *line.split()], stderr=theirs, check=True)
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while part := terminal.read(4096):
                shown += part
        self.assertIn(b"] 1 of 2 files", shown)
        self.assertIn(b"wrote 2 files", shown)


class NothingIsLost(CommandTest):
    """Thirty results, each of which would replace an older file."""

    def setUp(self):
        super().setUp()
        os.mkdir("out")
        self.names = [f"{i:02}.npy" for i in range(30)]
        for name in self.names:
            np.save(name, np.ones((256, 256), np.float32))
            pathlib.Path("out", name).write_bytes(b"old")

    def count_whole_results(self):
        count = 0
        for name in self.names:
            if pathlib.Path("out", name).read_bytes() != b"old":
                self.assertEqual(np.load(f"out/{name}")[0, 0], 256 * 256)
                count += 1
        return count

    def test_a_full_disk(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

        # Mesa's own cache is not under test, and maps a file larger than the limit.
        result = self.texfft("fft --out-dir out", *self.names[:3], status=1, preexec_fn=limit_files,
                             env={"MESA_SHADER_CACHE_DISABLE": "true"})
        self.assertIn("3 of 3 files failed", result.stderr)
        self.assertEqual(self.count_whole_results(), 0)
        self.assertEqual(sorted(os.listdir("out")), self.names)

    def stop_midway(self, number):
        # Nothing ever writes to the last input, a pipe, so the batch cannot finish first.
        os.mkfifo("last.npy")
        with subprocess.Popen([TEXFFT, "fft", "--out-dir", "out", "--verbose", "--jobs", "4",
                               *self.names, "last.npy"], stderr=subprocess.PIPE) as process:
            for line in process.stderr:
                if b"written in" in line:
                    break
            process.send_signal(number)
            self.assertEqual(process.wait(timeout=60), -number)
        self.assertGreater(self.count_whole_results(), 0)

    def test_a_kill(self):
        self.stop_midway(signal.SIGKILL)

    def test_an_interrupt_also_leaves_no_temporary_file(self):
        self.stop_midway(signal.SIGTERM)
        self.assertEqual(sorted(os.listdir("out")), self.names)


if __name__ == "__main__":
    unittest.main()

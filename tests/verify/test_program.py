"""texfft-verify as a user runs it. The argument is the program."""
import csv
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)


def verify(*arguments, **environment):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False,
                          env={**os.environ, **environment})


class Program(unittest.TestCase):
    def test_csv_holds_each_check(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "errors.csv"
            run = verify("--engine", "fragment", "--case", "8 laws", "--csv", path)
            rows = list(csv.DictReader(path.read_text().splitlines()))
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertEqual([row["check"] for row in rows],
                         ["fftw", "impulse", "linearity", "shift", "parseval", "round-trip"])
        self.assertTrue(0 < float(rows[0]["error"]) < float(rows[0]["bound"]) == 5e-7)
        self.assertEqual(rows[0]["case"], "forward 8 engine=fragment laws")

    def test_a_miss_prints_a_command_that_repeats_it(self):
        # The laws do not allow for the rounding of a half float.
        run = verify("--case", "16x16 laws out=rg16f engine=fragment")
        self.assertEqual(run.returncode, 1, run.stdout)
        self.assertIn("0 passed, 1 failed", run.stdout)
        command = shlex.split(run.stdout.split("rerun: ")[1].splitlines()[0])
        reason = next(line for line in run.stdout.splitlines() if "the impulse error" in line)
        self.assertIn(reason, verify(*command[1:]).stdout)

    def test_planning_ignores_a_decimal_comma(self):
        with tempfile.TemporaryDirectory() as folder:
            # Only the numbers matter, and a plain character set compiles quickly.
            source = Path(folder) / "comma"
            source.write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\n'
                              "END LC_NUMERIC\n")
            subprocess.run(["localedef", "--force", "-i", source, f"{folder}/comma_XX"],
                           capture_output=True, check=False)
            run = verify("--case", "inverse 5 norm=ortho decimal-comma", LOCPATH=folder, LC_ALL="",
                         LC_NUMERIC="comma_XX")
        self.assertIn("2 passed, 0 failed, 0 skipped", run.stdout)

    def test_seeds_repeat_and_differ(self):
        lists = [verify("--list", "--random", "5", "--seed", seed).stdout for seed in "112"]
        self.assertEqual(len(lists[0].splitlines()), 10)
        self.assertEqual(lists[0], lists[1])
        self.assertNotEqual(lists[0], lists[2])

    def test_long_seeds_stay_apart(self):
        lists = [verify("--list", "--random", "5", "--seed", str(2 ** 60 + i)) for i in (0, 1)]
        self.assertNotEqual(lists[0].stdout, lists[1].stdout)

    def test_verbose_counts(self):
        words = ["--random", "1", "--max-values", "8", "--engine", "fragment"]
        lines = [verify(*words, *flags).stdout.count("\n")
                 for flags in ([], ["-v"], ["-vv"], ["-v", "--verbose"])]
        self.assertTrue(lines[0] < lines[1] < lines[2] == lines[3], lines)

    def test_bad_requests_are_named(self):
        for arguments, words in [
            (["--shard", "9/8"], "from 1 to 8"),
            (["--random", "-1"], "--random"),
            (["--engine", "cuda"], "'cuda'"),
            (["--size"], "needs a value"),
            (["--size", "4x0"], "'4x0'"),
            (["--fast\x1b"], "--fast\\x1b"),
            (["--engine", "fragment", "--case", "8 double"], "no case"),
            (["--case", "8 engine=compute gl=33"], "every case was skipped"),
            (["--size", "8", "--csv", "/"], "cannot write /"),
        ]:
            with self.subTest(arguments):
                run = verify(*arguments)
                self.assertEqual(run.returncode, 2)
                self.assertIn(words, run.stderr)


unittest.main()

"""texfft-bench as a user runs it. The arguments are the program and the folder of its scripts."""
import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, SCRIPTS = sys.argv.pop(1), Path(sys.argv.pop(1))
FIELDS = ["name", "group", "texfft_us", "cufft_us", "vkfft_us", "fftw_us", "copy_us", "error"]


def bench(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


class Program(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name) / "results.json"

    def measure(self, *arguments):
        run = bench("--seconds", "0.001", "--engine", "fragment", "--json", self.path, *arguments)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertNotIn("wrong", run.stdout)
        results = json.loads(self.path.read_text())
        self.assertIn(results["device"], run.stdout)
        for case in results["cases"]:
            self.assertEqual(list(case)[:len(FIELDS)], FIELDS)
            self.assertTrue(case["texfft_us"] > 0 and 0 < case["error"] < 1e-6, case)
        return run.stdout, results["cases"]

    def test_each_kind_in_each_placement(self):
        names = ["forward 8x8 batch=2", "inverse 8x8", "r2c 8x8", "c2r 8x8", "convolve 8x8",
                 "convolve-real 8x8"]
        table, cases = self.measure("--placement", "both", *(f"--size={name}" for name in names))
        self.assertEqual([case["name"] for case in cases], names)
        mean = math.prod(case["texfft_us"] / case["copy_us"] for case in cases) ** (1 / len(cases))
        printed = table.split("geometric mean")[1].splitlines()[0].split()[-1]
        # A large ratio is printed with fewer decimals, and the JSON has six digits.
        rounding = 0.5 * 10 ** -len(printed.partition(".")[2]) + 2e-5 * mean
        self.assertAlmostEqual(float(printed), mean, delta=rounding, msg=table)

    def test_transfer_and_planning(self):
        table, cases = self.measure("--group", "transfer,planning", "--max-values", "2048",
                                    "--peers", "none")
        self.assertEqual([case["group"] for case in cases], 4 * ["transfer"] + ["planning"])
        for case in cases[:4]:
            self.assertAlmostEqual(case["gb_per_s"] * case["texfft_us"], 2048 * 8 / 1000, places=2)
            self.assertEqual([case[field] for field in FIELDS[3:7]], 4 * [None])
        self.assertGreater(cases[4]["cold_us"], 0)
        self.assertIn("were left out", table)

    def test_textures_and_cosines_have_their_own_baselines(self):
        sizes = [f"--size={kind}{number} 4x6" for kind in ("dct", "dst") for number in "1234"]
        _, cases = self.measure("--group", "texture", "--max-values", "600000", "--peers", "none",
                                *sizes)
        self.assertEqual(cases[0]["name"], "rgba32f 256x256 batch=8")
        self.assertGreater(cases[0]["buffer_us"], 0)
        self.assertEqual([case["real_us"] > 0 for case in cases[1:]], 8 * [True])

    def test_the_table_script(self):
        cases = [dict(zip(FIELDS, ["forward 4x4", "pow2", 10, cufft, None, None, 2, 1e-7]))
                 for cufft in (5, 80)]
        cases += [dict(zip(FIELDS, ["forward 5", "random", 10, *peers, None, 2, 1e-7]))
                  for peers in ((40, 20), (5, 80), (10 / 8, None))]
        cases.append({**cases[0], "group": "texture", "buffer_us": 8})
        self.path.write_text(json.dumps({"device": "a GPU", "cases": cases}))
        table = subprocess.check_output([sys.executable, SCRIPTS / "plot_speed.py", self.path],
                                        text=True)
        self.assertRegex(table, r"pow2.*\*\*0.50\*\*")
        self.assertRegex(table, r"random.*\*\*2.00\*\*")
        self.assertRegex(table, r"texture.*\*\*1.25\*\* \| \*\*2.00\*\*")

    def test_bad_requests_are_named(self):
        for arguments, words in [
            (["--group", "pow2,pow3"], "'pow3'"),
            (["--size", "8 in=buffer"], "--size takes"),
            (["--size", "2^31"], "at most 2^30"),
            (["--seconds", "nan"], "--seconds"),
            (["--only", "no such case"], "no case"),
            (["--size", "8", "--json", "/"], "cannot write /"),
        ]:
            with self.subTest(arguments):
                run = bench(*arguments)
                self.assertEqual(run.returncode, 2)
                self.assertIn(words, run.stderr)


unittest.main()

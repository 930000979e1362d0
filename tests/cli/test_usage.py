"""Help, wrong calls, the manual page and the completion."""
import os
import pathlib
import re
import shlex
import subprocess
import unittest

from harness import OLD_GL, TEXFFT, CommandTest

COMMANDS = ("descreen filter spectrum convolve deconvolve register mri fft ifft peak info "
            "tune").split()
GENERATED = pathlib.Path(TEXFFT).parent
MANUAL = pathlib.Path(__file__).resolve().parents[2] / "docs" / "commands.md"


class Help(CommandTest):
    def test_overview_lists_every_command(self):
        text = self.texfft("--help").stdout
        self.assertEqual(re.findall(r"^  (\w+)  ", text, re.MULTILINE), COMMANDS)
        self.assertEqual(self.texfft("", status=2).stderr, text)
        self.assertRegex(self.texfft("--version").stdout, r"^texfft \d+\.\d+\.\d+\n$")

    def test_every_flag_is_in_the_help_the_man_page_and_the_docs(self):
        man_page = (GENERATED / "texfft.1").read_text().replace("\\-", "-")
        docs = MANUAL.read_text()
        for command in COMMANDS:
            text = self.texfft(f"{command} --help").stdout
            self.assertRegex(text, rf"Examples?:\n  texfft {command}")
            self.assertLessEqual(max(map(len, text.splitlines())), 80, command)
            flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
            self.assertLessEqual({"--engine", "--device", "--verbose", "--quiet"}, set(flags))
            for flag in flags:
                self.assertIn(flag, man_page)
                self.assertIn(flag, docs)

    def test_a_wrong_call_exits_with_two(self):
        self.refuses("filtre a.png b.png", "did you mean filter?", status=2)
        self.refuses("filter a.png b.png --lowpas 0.1", "did you mean --lowpass?", status=2)
        self.refuses("filter a.png b.png --precision double", "though fft has", status=2)
        self.refuses("filter a.png b.xyz --lowpass 0.1", "b.xyz", status=2)

    def test_user_text_is_escaped(self):
        for words, status in ((["\x1b[2J"], 2), (["fft", "\x1b[2J\n.png", "out.npy"], 1)):
            message = self.texfft("", *words, status=status).stderr
            self.assertIn("\\x1b[2J", message)
            self.assertNotIn("\x1b", message)

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
    def test_a_result_that_cannot_be_printed_is_a_failure(self):
        with open("/dev/full", "w") as full:
            result = subprocess.run([TEXFFT, "--help"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"standard output", result.stderr)


class Completion(CommandTest):
    def complete(self, *words):
        script = (f"source {shlex.quote(str(GENERATED / 'texfft.bash'))}; "
                  'COMP_WORDS=(texfft "$@") COMP_CWORD=$#; _texfft; echo "${COMPREPLY[@]}"')
        return subprocess.check_output(["bash", "-c", script, "-", *words], text=True).split()

    def test_commands_flags_and_choices(self):
        self.assertEqual(self.complete("de"), ["descreen", "deconvolve"])
        self.assertEqual(self.complete("filter", "--lo"), ["--lowpass"])
        self.assertEqual(self.complete("fft", "--lo"), [])
        self.assertEqual(self.complete("filter", "--edge", ""), ["mirror", "clamp", "zero", "wrap"])
        self.assertEqual(self.complete("filter", "--edge", "=", "w"), ["wrap"])
        self.assertEqual(self.complete("filter", "--lowpass", ""), [])


class Devices(CommandTest):
    def test_info_lists_the_engines(self):
        text = self.texfft("info").stdout
        self.assertRegex(text, r"^Device 0: .+\n")
        self.assertRegex(text, r"Engines +fragment")

    def test_old_gl_has_no_compute_engine(self):
        if "Mesa" not in self.texfft("info --device 0").stdout:
            self.skipTest("only Mesa's version can be lowered")
        self.assertRegex(self.texfft("info --device 0", env=OLD_GL).stdout, r"Engines +fragment\n")
        self.noise_picture("in.png")
        self.refuses("fft in.png out.npy --engine compute", "OpenGL 4.3", env=OLD_GL)
        self.refuses("fft in.png out.npy --precision double", "double", env=OLD_GL)

    def test_a_missing_device_or_driver_is_named(self):
        self.noise_picture("in.png")
        self.refuses("fft in.png out.npy --device 200", "200")
        self.refuses("fft in.png out.npy", "GL",
                     env={"__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"})

    def test_tune_reports_and_remembers(self):
        cache = {"XDG_CACHE_HOME": os.path.abspath("cache")}
        rows = self.texfft("tune 2x1 --engine compute", env=cache).stdout.splitlines()[1:]
        self.assertEqual(len(rows), 13)
        for row in rows:
            self.assertRegex(row, r"^2x1 +[a-z -]+ compute +\d+\.\d +\d+\.\d$")
        again = self.texfft("tune 2x1 --engine compute --only pictures", env=cache)
        self.assertEqual(again.stdout.count("2x1"), 6)
        records = self.files("cache/texfft").values()
        self.assertEqual(sum(b"choice compute tuned" in record for record in records), len(rows))


if __name__ == "__main__":
    unittest.main()

"""Serves the built site on loopback, and opens it in a headless Chromium."""
import functools
import http.server
import os
import pathlib
import shutil
import tempfile
import threading
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

SITE = pathlib.Path(os.environ["TEXFFT_SITE"]).resolve()
PATIENCE = 180  # Seconds. Only a failing test waits this long.
FLAGS = ["--headless", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader"]


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.requests.append((self.command, self.path, int(code)))

    def log_error(self, *_):
        """The record of requests has its code."""


def find(program):
    path = shutil.which(program)
    if not path:
        raise FileNotFoundError(f"{program} is not on the PATH")
    return path


class BrowserCase(unittest.TestCase):
    """One server and one browser for each class of tests."""

    @classmethod
    def setUpClass(cls):
        cls.server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Handler, directory=SITE))
        cls.server.requests = []
        threading.Thread(target=cls.server.serve_forever, daemon=True).start()
        cls.addClassCleanup(cls.server.server_close)
        cls.addClassCleanup(cls.server.shutdown)
        cls.origin = f"http://127.0.0.1:{cls.server.server_port}"

        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        options = webdriver.ChromeOptions()
        options.binary_location = find("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        options.set_capability("unhandledPromptBehavior", "accept")
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in [*FLAGS, f"--user-data-dir={profile.name}", *["--no-sandbox"] * as_root]:
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(service=Service(find("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_script_timeout(PATIENCE)

    def tearDown(self):
        """WebGL reports a wrong call only on the console. Its remarks on speed are no fault."""
        expected = ("Performance", "performance warning", "CONTEXT_LOST_WEBGL", "favicon.ico")
        self.assertEqual([entry["message"] for entry in self.browser.get_log("browser")
                          if not any(words in entry["message"] for words in expected)], [])

    def run_script(self, body, **values):
        """Runs the body of an async function, with the values as constants."""
        outcome = self.browser.execute_async_script(f"""
            const [{{{", ".join(values)}}}, done] = arguments;
            (async () => {{ {body} }})().then(
                (value) => done({{value}}),
                (error) => done({{error: error.stack || `${{error}}`}}));
        """, values)
        self.assertNotIn("error", outcome)
        return outcome.get("value")

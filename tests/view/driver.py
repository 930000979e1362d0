"""Runs texfft-view on a private Xvfb and drives it with xdotool.

Nothing here sleeps. The window queues its input, so events may be sent at any speed, and a test
waits for the line that --verbose prints when an action has taken effect.
"""
import os
import queue
import re
import subprocess
import threading

PATIENCE = 120  # Seconds. Only a failing test waits this long.
PLACE = r"([\d.]+)x([\d.]+)([+-][\d.]+)([+-][\d.]+)"


class Display:
    """An X server on a free display number."""

    def __init__(self):
        read_end, write_end = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1280x800x24", "-nolisten",
             "tcp", "-noreset"], pass_fds=[write_end], stderr=subprocess.DEVNULL)
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            self.name = f":{int(pipe.readline())}"

    def close(self):
        self.server.terminate()
        self.server.wait()


def panes_in(line):
    """Where a frame's line says that each pane's content lies, as (width, height, x, y)."""
    return {name: tuple(map(float, re.search(f"{name} {PLACE}", line).groups()))
            for name in ("picture", "spectrum", "result")}


class Window:
    """One running texfft-view. With no window manager, it lies at the screen's corner."""

    def __init__(self, program, arguments, folder, env):
        self.env = env
        self.log = []
        self.panes = {}
        self.lines = queue.Queue()
        self.process = subprocess.Popen([program, "--verbose", *arguments], cwd=folder, env=env,
                                        stderr=subprocess.PIPE, encoding="utf-8")
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        with self.process.stderr as stream:
            for line in stream:
                self.lines.put(line.rstrip("\n"))
        self.lines.put(None)

    def start(self):
        self.expect("frame 1:")
        self.id = self.send("search", "--onlyvisible", "--class", "texfft-view").split()[-1]
        self.send("windowfocus", "--sync", self.id, "mousemove", 400, 10)

    def expect(self, pattern):
        """Reads on to the next line that matches."""
        while True:
            try:
                line = self.lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            if line is None:
                raise AssertionError(f"no line matched {pattern!r}:\n" + "\n".join(self.log[-40:]))
            self.log.append(line)
            if re.search(r"frame \d+:", line):
                self.panes = panes_in(line)
            if match := re.search(pattern, line):
                return match

    def send(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE).stdout

    def keys(self, *names):
        self.send("key", *names)

    def enter_path(self, shortcut, path):
        self.keys(shortcut)
        self.send("type", "--delay", 2, path)
        self.keys("Return")

    def point(self, fx, fy):
        """The pixel that shows a frequency."""
        width, height, x, y = self.panes["spectrum"]
        return round(x + (fx + 0.5) * width), round(y + (fy + 0.5) * height)

    def read_pixel(self, pane, column, row, size):
        """What the status bar says of one pixel of a picture of that width and height."""
        width, height, x, y = self.panes[pane]
        self.send("mousemove", int(x + (column + 0.5) * width / size[0]),
                  int(y + (row + 0.5) * height / size[1]))
        while True:
            self.expect(f"x,y: {column},{row}$")
            name, values = self.expect(r"(value|result): (.*)").groups()
            if (name == "result") == (pane == "result"):
                return values

    def click(self, pixel):
        self.send("mousemove", *pixel, "click", 1)

    def drag(self, first, *others):
        moves = [word for pixel in others for word in ("mousemove", *pixel)]
        self.send("mousemove", *first, "mousedown", 1, *moves, "mouseup", 1)

    def expect_exit(self):
        status = self.process.wait(PATIENCE)
        last_words = list(iter(self.lines.get, None))
        if status != 0:
            raise AssertionError(f"exit status {status}:\n" + "\n".join(last_words))

    def close(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()

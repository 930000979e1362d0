"""Copies a build's compilation database with one entry a source, and lists those sources.

clang-tidy analyses a file once for each target that compiles it. Usage: BUILD_FOLDER NEW_FOLDER
"""

import json
import sys
from pathlib import Path


def main() -> None:
    build, target = (Path(argument).resolve() for argument in sys.argv[1:])
    entries = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = (build / entry["file"]).resolve()
        if source.is_relative_to(Path.cwd()) and not source.is_relative_to(build):
            # Clang refuses this option of GCC's.
            entry["command"] = entry["command"].replace(" -fvect-cost-model=cheap", "")
            entries[source] = entry
    target.mkdir(exist_ok=True)
    (target / "compile_commands.json").write_text(json.dumps(list(entries.values())))
    # The largest go first, so that no core is left alone with one at the end.
    for source in sorted(entries, key=lambda path: -path.stat().st_size):
        print(source.relative_to(Path.cwd()))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Prints the results of `texfft-bench --json` as Markdown tables, and can plot them."""

import argparse
import json
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Case = dict[str, Any]
NAMES = {"texfft": "texfft", "cufft": "cuFFT", "vkfft": "VkFFT", "fftw": "FFTW", "copy": "Copy",
         "faster": "the faster peer", "buffer": "buffers", "real": "real"}
LIBRARIES = ("texfft", "cufft", "vkfft", "fftw", "copy")
GROUPS = ("pow2", "real", "awkward", "line", "convolution", "small", "volume", "large", "random",
          "custom")
# The groups that compare texfft with itself, and what each is measured against.
OWN_BASELINES = {"texture": ["buffer", "cufft"], "cosine": ["real"]}


def microseconds(value: float | None) -> str:
    return "" if value is None else f"{value:,.{1 if value < 100 else 0}f}"


def ratio(case: Case, baseline: str) -> float | None:
    time = case.get(f"{baseline}_us")
    return float(case["texfft_us"] / time) if time else None


def print_table(cases: list[Case], libraries: list[str], baselines: list[str]) -> None:
    heads = [f"{NAMES[library]} µs" for library in libraries]
    heads += [f"Over {NAMES[baseline]}" for baseline in baselines]
    print(f"| Case | {' | '.join(heads)} |")
    print("|---|" + "--:|" * len(heads))
    for group, members in groupby(cases, key=lambda case: case["group"]):
        rows = list(members)
        means = []
        for baseline in baselines:
            ratios = [value for case in rows if (value := ratio(case, baseline))]
            means.append(f"**{geometric_mean(ratios):.2f}**" if ratios else "")
        print(f"| **{group}** |{' |' * len(libraries)} {' | '.join(means)} |")
        for case in rows:
            cells = [microseconds(case.get(f"{library}_us")) for library in libraries]
            cells += [f"{value:.2f}" if (value := ratio(case, baseline)) else ""
                      for baseline in baselines]
            print(f"| `{case['name']}` | {' | '.join(cells)} |")
    print()


def plot(cases: list[Case], libraries: list[str], baseline: str, device: str, path: Path) -> None:
    from matplotlib.figure import Figure  # type: ignore

    figure = Figure(figsize=(7.5, 1.3 + 0.2 * len(cases)), layout="constrained")
    axes = figure.subplots()
    styles = {"texfft": ("o", "#c2410c"), "cufft": ("s", "#15803d"), "vkfft": ("D", "#2563eb"),
              "copy": ("|", "#555555")}
    for library, (marker, colour) in styles.items():
        if library in libraries and library != baseline:
            points = [(case[f"{library}_us"] / case[f"{baseline}_us"], row)
                      for row, case in enumerate(cases) if case[f"{library}_us"]]
            axes.plot(*zip(*points), marker, color=colour, label=NAMES[library],
                      markersize=4 if marker in "sD" else 6, zorder=3 + (library == "texfft"))
    for row in range(1, len(cases)):
        if cases[row]["group"] != cases[row - 1]["group"]:
            axes.axhline(row - 0.5, color="#999999", linewidth=0.6)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(range(len(cases)), [case["name"] for case in cases], fontsize=8)
    axes.set_ylim(len(cases) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.set_xlabel(f"Time over {NAMES[baseline]}'s (left is faster)")
    axes.grid(color="#eeeeee")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=4, frameon=False)
    figure.suptitle(device, fontsize=10)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the JSON file")
    parser.add_argument("picture", type=Path, nargs="?", help="a PNG or SVG file for the plot")
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_text())
    timed = [case for case in results["cases"] if case["texfft_us"]]
    cases = [case for case in timed if case["group"] in GROUPS]
    for case in cases:
        case["faster_us"] = min(filter(None, (case["cufft_us"], case["vkfft_us"])), default=None)
    libraries = [name for name in LIBRARIES if any(case[f"{name}_us"] for case in cases)]
    own = {group: [case for case in timed if case["group"] == group] for group in OWN_BASELINES}
    if len(libraries) > 1:
        baseline = "faster" if {"cufft", "vkfft"} <= set(libraries) else libraries[1]
        cases = [case for case in cases if case[f"{baseline}_us"]]
        print_table(cases, libraries, [baseline])
        if arguments.picture:
            plot(cases, libraries, baseline, results["device"], arguments.picture)
    elif arguments.picture or not any(own.values()):
        parser.error("the results compare texfft with no other library")
    for group, baselines in OWN_BASELINES.items():
        if own[group]:
            print_table(own[group], ["texfft", *baselines], baselines)


if __name__ == "__main__":
    main()
